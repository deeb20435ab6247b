"""A student's own assignment: its file, its form and its check."""
