"""One exercise, and a learner's way through it."""
