"""The simulator. All that it writes is simulated."""
