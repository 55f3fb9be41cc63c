"""How much was at stake: before a match, and at each moment of it."""
