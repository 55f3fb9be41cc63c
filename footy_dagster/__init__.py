"""Pitch control and performance under pressure, built by Dagster into DuckDB."""
