"""Contribution, execution and decision ratings of every action."""
