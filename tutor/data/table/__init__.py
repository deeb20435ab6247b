"""A learner's table, from bytes to a dataset. Start at `reading`."""
