"""The DuckDB warehouse: dbt builds a private draft, which is published as a snapshot and read by users."""
