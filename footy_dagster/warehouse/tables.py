"""The settings that dbt reads."""

from footy_dagster.tables import Table

ELIGIBILITY = Table(
    "eligibility",
    "The minutes that make a player eligible: in all, and in each of the high and low bands.",
    "minutes double, band_minutes double",
)
