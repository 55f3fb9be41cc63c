"""Win probability through a match, and the in-game pressure that follows from it."""
