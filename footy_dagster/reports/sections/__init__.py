"""Each section answers one question from the warehouse, in words and panels. Pages and plots share them."""
