"""pressure = pre-game pressure x in-game pressure, and its low, normal and high bands."""

from pathlib import Path

import duckdb
import numpy as np

from footy_dagster.storage.settings import Bands

# A few matches are no yardstick for what high pressure is, so smaller homes take the reference's limits.
FEWEST_MATCHES = 80
SCALE_FILE = "quantiles.txt"
LEVELS = np.linspace(0, 1, 201)

ACTION_TIME_BINS = """
select actions.match_id, action_id, team_id, frame as time_bin
from actions
asof join win_probability as bins
    on bins.match_id = actions.match_id and bins.period = actions.period and start_seconds <= seconds
order by actions.match_id, action_id
"""

TEAM_TIME_BINS = """
with sides as (
    select match_id, home_team_id as team_id, true as at_home from matches
    union all
    select match_id, away_team_id, false from matches
)
select
    match_id, frame as time_bin, team_id, period, start_seconds, end_seconds,
    elapsed_before + start_seconds as elapsed_start,
    elapsed_before + end_seconds as elapsed_end,
    if(at_home, 1, -1) * (home_goals - away_goals + coalesce(first_leg_lead, 0)) as goal_difference,
    pregame.pressure as pregame_pressure,
    if(at_home, home_pressure, away_pressure) as scoring_pressure,
    if(at_home, home_defending_pressure, away_defending_pressure) as defending_pressure,
    {in_game} as in_game_pressure,
    pregame.pressure * in_game_pressure as pressure
from win_probability
join sides using (match_id)
join periods using (match_id, period)
join (select match_id, team_id, pressure from pregame_pressure) as pregame using (match_id, team_id)
"""

IN_GAME = {
    "scoring_or_conceding": "if(goal_difference > 0, greatest(scoring_pressure, defending_pressure), scoring_pressure)",
    "paper": "scoring_pressure",
}


def action_time_bins(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyRelation:
    """From `actions` and `win_probability`."""
    return connection.sql(ACTION_TIME_BINS)


def pressure_scale(connection: duckdb.DuckDBPyConnection, in_game: str) -> np.ndarray:
    """The quantiles of pressure over all actions, at LEVELS. `in_game` names the formula."""
    bins = connection.sql(f"""
        select pressure, actions
        from ({TEAM_TIME_BINS.format(in_game=IN_GAME[in_game])})
        join (select match_id, time_bin, team_id, count(*) as actions from action_time_bins group by all)
            using (match_id, time_bin, team_id)
    """).fetchnumpy()
    return np.quantile(bins["pressure"], LEVELS, weights=bins["actions"], method="inverted_cdf")


def save_scale(connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
    """A column for each formula, so that the shipped scale serves either setting."""
    scales = np.column_stack([pressure_scale(connection, formula) for formula in IN_GAME])
    np.savetxt(folder / SCALE_FILE, scales, fmt="%.17g", header=" ".join(IN_GAME))


def band_limits(folder: Path, bands: Bands) -> tuple[float, float]:
    """Where the low band ends and the high one begins, on a saved scale."""
    scale = np.genfromtxt(folder / SCALE_FILE, names=True)[bands.in_game]
    low, high = np.interp([bands.low_share, 1 - bands.high_share], LEVELS, scale)
    return low, high


def time_bin_pressure(
    connection: duckdb.DuckDBPyConnection, in_game: str, low: float, high: float
) -> duckdb.DuckDBPyRelation:
    band = f"case when pressure <= {low:.17e} then 'low' when pressure > {high:.17e} then 'high' else 'normal' end"
    bins = TEAM_TIME_BINS.format(in_game=IN_GAME[in_game])
    return connection.sql(f"select *, {band} as pressure_band from ({bins}) order by match_id, time_bin, team_id")
