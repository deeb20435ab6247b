"""A lesson on screen. Each kind of page has the module of its own name."""
