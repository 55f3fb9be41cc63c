"""The pressure on each team before kick-off: what was known, and how judges would rank it."""
