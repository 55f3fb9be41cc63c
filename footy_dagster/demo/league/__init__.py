"""A seeded simulator of leagues."""

from footy_dagster.demo.league.writer import write_league

__all__ = ["write_league"]
