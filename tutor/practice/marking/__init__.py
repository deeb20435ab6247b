"""Whether a typed number is right, and if not, what gives it. Start at `marker`."""
