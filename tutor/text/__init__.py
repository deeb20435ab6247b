"""Styled rows, prose and printed numbers. Nothing here knows of networks or of screens."""
