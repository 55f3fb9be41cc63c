"""The space that players own, win and make."""
