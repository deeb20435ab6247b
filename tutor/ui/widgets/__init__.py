"""The parts that several screens draw."""
