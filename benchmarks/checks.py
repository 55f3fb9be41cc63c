"""Checks that the timed work gives right values. A benchmark prints no time for work that fails its check."""

import sys
from pathlib import Path

import numpy as np

from footy_dagster.storage.snapshots import connect

sys.path.append(str(Path(__file__).parents[1]))

TOLERANCE = {"fernandez": 1e-4, "spearman": 0.005}
FRAMES_CHECKED = 12

# Each is true of any warehouse built from the open data or the simulator's.
WAREHOUSE = {
    "nearly every match's actions must give its score": """
        select avg((goals = home_goals + away_goals)::int) > 0.99 from matches join (
            select match_id, count(*) filter (result = 'owngoal' or action_type like 'shot%' and result = 'success')
                as goals
            from actions group by 1) using (match_id)""",
    "every action must have a contribution": """
        select count(*) filter (isfinite(contribution)) = (select count(*) from actions) from action_ratings""",
    "goals must contribute far more than other actions": """
        select avg(contribution) > 0.5 from action_ratings join actions a using (match_id, action_id)
        where a.action_type = 'shot' and a.result = 'success'""",
    "the chances of the results must add up to 1": """
        select max(abs(p_home + p_draw + p_away - 1)) < 1e-4 from win_probability""",
}


def require(condition, rule: str) -> None:
    if not condition:
        raise SystemExit(f"Wrong values, so no time is given: {rule}")


def check_control(model, control, plain_at, pitch) -> None:
    """Frames from all over a batch against the plain version, `plain_at(row, points)`.

    Fernández and Bornn's model is checked in every cell, and Spearman's, whose twin is slow, in 300.
    """
    from tests.tracking.plain_models import cell_centres

    random, points = np.random.default_rng(0), cell_centres(pitch, control.shape[:0:-1]).reshape(-1, 2)
    for row in np.unique(np.linspace(0, len(control) - 1, FRAMES_CHECKED, dtype=int)):
        cells = random.permutation(len(points))[: None if model == "fernandez" else 300]
        error = np.abs(control[row].ravel()[cells] - plain_at(row, points[cells])).max()
        require(error <= TOLERANCE[model], f"{model}'s control is off by {error:.4f} in row {row}")


def check_surfaces(model, control, tracks) -> None:
    from tests.tracking import plain_models as plain

    check_control(model, control, lambda row, at: plain.control(model, tracks, row, at), tracks.pitch)


def check_warehouse(home) -> tuple[int, ...]:
    """Returns the numbers of matches and of actions, and a hash of the actions with their ratings."""
    with connect(home) as connection:
        for rule, query in WAREHOUSE.items():
            require(connection.sql(query).fetchall()[0][0], rule)
        return connection.sql(
            """select count(distinct match_id), count(*), sum(hash(actions, contribution, decision, pressure_band))
            from actions join action_ratings using (match_id, action_id)"""
        ).fetchall()[0]
