"""A seeded simulator of one tracked match."""

from footy_dagster.demo.tracking.writer import write_tracked_match

__all__ = ["write_tracked_match"]
