"""Ties a tracked match to its events: the fixture, the players and each action's frame."""
