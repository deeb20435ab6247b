"""The lab on screen."""
