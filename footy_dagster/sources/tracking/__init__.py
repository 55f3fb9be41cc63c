"""Tracking providers: knowing their files, grouping them into matches, and reading them."""

from footy_dagster.sources.tracking.layouts import PROVIDERS, recognise

__all__ = ["PROVIDERS", "recognise"]
