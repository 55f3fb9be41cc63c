"""From what the models predict of each action to its ratings."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from footy_dagster.actions.spadl import SHOTS
from footy_dagster.ratings import drift, restarts
from footy_dagster.ratings.arrays import SUCCESS, ActionArrays, Floats, of_type
from footy_dagster.ratings.contribution import value_before
from footy_dagster.ratings.decision import expected, is_usual
from footy_dagster.ratings.defending import threat_stopped
from footy_dagster.ratings.labels import goals_ahead

Columns = dict[str, np.ndarray]

# The scale: what a team adds in 90 minutes, by moving the ball, shooting and defending, in Wyscout's four open leagues.
USUAL_PER_90 = {
    ("pass", "cross", "dribble", "take_on", "bad_touch"): 0.77,
    ("shot",): 0.40,
    ("interception", "tackle", "clearance", "foul"): -0.05,
}


def action_values(actions: ActionArrays, predicted: Columns) -> Columns:
    """The columns of ACTION_VALUES, apart from the keys. A rating that does not apply is NaN."""
    p_success = predicted["p_success"]
    prospect = expected(p_success, predicted["if_success"], predicted["if_failure"])
    restart_value = expected(p_success * of_type(actions.type, restarts.DIRECT_SHOTS), 1, predicted["restart_value"])
    after = predicted["p_scores"] - predicted["p_concedes"]
    before = value_before(actions, after, restart_value)
    # He who fouls seldom had the ball, so a foul is held against the state before it.
    usual = np.where(is_usual(actions), predicted["usual_scores"] - predicted["usual_concedes"], before)
    scores, concedes = goals_ahead(actions)
    return predicted | {
        "contribution": after - before,
        "decision": np.where(actions.chosen, prospect - usual, np.nan),
        "execution": (actions.result == SUCCESS) - p_success,
        "xg": np.where(of_type(actions.type, SHOTS), p_success, np.nan),
        "threat_stopped": threat_stopped(actions, prospect - predicted["if_failure"]),
        "open_play": ~of_type(actions.type, restarts.RESTARTS),
        "scores": scores > 0,
        "concedes": concedes > 0,
    }


def corrected_values(actions: ActionArrays, predicted: Columns, match_ids: pa.ChunkedArray) -> Columns:
    """The same, corrected for the drift of the season that the actions make up.

    Chances are recalibrated, decisions, restarts and finishing average zero, and open play adds up to USUAL_PER_90.
    """
    season, everything = drift.Season.of(actions, match_ids), np.zeros(len(actions), int)
    # Weights go by the shooter's team, and would make a club's own keeper the average of its season.
    unweighted = replace(season, weight=np.ones(len(actions)))
    chances = {
        "p_success": drift.recalibrated(season, predicted["p_success"], actions.result == SUCCESS, actions.type),
        "psxg": drift.recalibrated(unweighted, predicted["psxg"], actions.goal, everything, own_yardstick=True),
    }
    rated = action_values(actions, predicted | chances)
    start = restarts.starts(actions)
    # Whether shots went in is luck or skill, which is never stretched.
    finishing = of_type(actions.type, SHOTS) * rated["execution"] * (rated["if_success"] - rated["if_failure"])
    direct_shots = [restarts.STARTS.index(name) for name in restarts.DIRECT_SHOTS]
    rest = drift.centred(season, rated["contribution"], start, direct_shots) - finishing
    nineties = _nineties(actions, season)
    for types, usual in USUAL_PER_90.items():
        typed = of_type(actions.type, types)
        shortfall = usual * nineties - np.bincount(season.match, typed * rest)
        rest = drift.stretched(season, rest, typed & (start == restarts.CONTINUES), shortfall)
    finishing = drift.centred(season, finishing, np.where(of_type(actions.type, ["shot"]), 0, -1))
    return rated | {"decision": drift.centred(season, rated["decision"], everything), "contribution": rest + finishing}


def _nineties(actions: ActionArrays, season: drift.Season) -> Floats:
    """How long each match's teams played, added up."""
    team, teams = pd.factorize(actions.team)
    seconds = pd.Series(actions.seconds).groupby((season.match * len(teams) + team) * 256 + actions.period)
    played = seconds.max() - seconds.min()
    return np.bincount(played.index // (256 * len(teams)), played) / 5400
