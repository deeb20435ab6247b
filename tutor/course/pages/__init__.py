"""One module for each kind of page, which names its struct as PAGE. Its view is in `ui/lesson`."""
