import duckdb
import pandas as pd
import pytest

from footy_dagster.defs.win_probability import READS
from footy_dagster.pressure.win_probability.states import read_states


def match_tables(lengths=(2700, 2700), incidents=(), actions=(), score=None, neutral=False, elo=0, match_id="m"):
    """One match between teams "h" and "a". An incident is (period, seconds, team, kind)."""
    goals = [sum(team == side and "goal" in kind for _, _, team, kind in incidents) for side in "ha"]
    home_goals, away_goals = score or goals
    match = {"kickoff": "2020-01-01", "home_team_id": "h", "away_team_id": "a", "neutral": neutral}
    moment = ["period", "seconds", "team_id"]
    tables = {
        "matches": pd.DataFrame([match | {"home_goals": home_goals, "away_goals": away_goals}]),
        "periods": pd.DataFrame(enumerate(lengths, 1), columns=["period", "length"]),
        "incidents": pd.DataFrame(incidents, columns=[*moment, "kind"]),
        "actions": pd.DataFrame(actions, columns=[*moment, "action_type", "result", "start_x", "end_x"]),
        "pregame_features": pd.DataFrame({"team_id": ["h", "a"], "elo": [1500 + elo, 1500]}),
    }
    return {name: rows.assign(match_id=match_id) for name, rows in tables.items()}


def states_from(tables):
    with duckdb.connect() as connection:
        for table in READS:
            connection.execute(f"create table {table.name} as {table.empty_query}")
            if len(rows := tables.get(table.name, [])):
                connection.register("given", rows).execute(f"insert into {table.name} by name from given")
        return read_states(connection)


@pytest.fixture(scope="session")
def read_tables():
    return states_from


@pytest.fixture(scope="session")
def one_match():
    return lambda **match: states_from(match_tables(**match))
