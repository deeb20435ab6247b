"""A lesson's live figures: knobs, and the values that the engine finds for them."""
