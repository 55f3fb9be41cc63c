"""The match clock."""

# The minute at which each period starts, and so the one before it ends. The fifth is a shoot-out.
FIRST_MINUTES = {1: 0, 2: 45, 3: 90, 4: 105, 5: 120}
