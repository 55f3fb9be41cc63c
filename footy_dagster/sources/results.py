"""Results CSVs, with football-data.co.uk's headings or plain ones."""

from pathlib import Path

import pandas as pd

from footy_dagster.sources.spreadsheets import Layout, find_header, read_sheet
from footy_dagster.text import plain

MOST_GOALS = 200
FIXTURE_COLUMNS = {"date": ("match date",), "home_team": ("home", "HT")}
LAYOUT = Layout(
    {
        **FIXTURE_COLUMNS,
        "away_team": ("away", "AT"),
        "home_goals": ("FTHG", "HG", "home score"),
        "away_goals": ("FTAG", "AG", "away score"),
    },
    optional={"div": ()},
)


def recognise(path: Path) -> bool:
    return find_header(path, LAYOUT) is not None


def read_results(file: Path) -> pd.DataFrame:
    """date, home_team, away_team, home_goals and away_goals of each match that has been played."""
    sheet = read_sheet(file, LAYOUT)
    goals = pd.DataFrame({side: sheet.counts(side, MOST_GOALS) for side in ("home_goals", "away_goals")})
    played = goals.notna().any(axis=1)
    for side in goals:
        sheet.refuse(played & goals[side].isna(), side, "is empty, and the other side has a score")
    # The Div column marks football-data.co.uk's files, whose dates are day first.
    dates = sheet.where(played | sheet.cells["date"].ne("")).dates("date", day_first=sheet.cells["div"].any())
    sheet = sheet.where(played)
    home, away = sheet.names("home_team"), sheet.names("away_team")
    sheet.refuse(home.map(plain) == away.map(plain), "home_team", "plays itself")
    games = pd.concat([dates, home, away, goals], axis=1).loc[home.index]
    return games.astype({"home_goals": int, "away_goals": int})
