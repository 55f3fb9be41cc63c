"""Seasons and cup stages, under the same names for every provider."""

import re
from datetime import datetime

import pandas as pd

UNKNOWN_SEASON = "unknown"
KNOCKOUT_STAGES = {2: "final", 4: "semi_final", 8: "quarter_final", 16: "round_of_16"}


def season_name(kickoffs: pd.Series, *, tournament: bool = False) -> str:
    """ "2018" for a tournament or a season that runs through the summer, and otherwise "2017/18"."""
    first, last = kickoffs.min(), kickoffs.max()
    if first.year == last.year and (tournament or first.month <= 6 < last.month):
        return str(first.year)
    start = first.year if first.month > 6 or first.year < last.year else first.year - 1
    return f"{start}/{(start + 1) % 100:02}"


def season_named(text: str | None, kickoff: datetime | None) -> str:
    """ "2017/18" for "Season 2017/2018" or "17/18", and "2018" for "2018". The date stands in for no name."""
    if years := re.search(r"(\d\d)?(\d\d) ?[/-] ?(?:\d\d)?(\d\d)\b", text or ""):
        return f"{years[1] or 20}{years[2]}/{years[3]}"
    if year := re.search(r"\b\d{4}\b", text or ""):
        return year[0]
    return season_name(pd.Series([kickoff])) if kickoff else UNKNOWN_SEASON


def knockout_stages(matches: pd.DataFrame) -> pd.Series:
    """The stage of each match of one cup, from `round`, `in_group`, `kickoff` and the two team ids.

    A round is named by the number of its teams. Of two last rounds with two teams, the first is for third place.
    """
    stages = pd.Series("group", index=matches.index)
    knockout = matches[~matches["in_group"]].sort_values("kickoff")
    for _, ties in knockout.groupby("round", sort=False, dropna=False):
        stage = KNOCKOUT_STAGES.get(len({*ties["home_team_id"], *ties["away_team_id"]}), "early_round")
        if stage == "final":
            stages[stages == "final"] = "third_place"
        stages[ties.index] = stage
    return stages
