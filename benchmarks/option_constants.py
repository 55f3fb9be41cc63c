"""Fits the constants of the physical models of options, and writes them into the package.

    python benchmarks/option_constants.py HOME

HOME is built from openly licensed data alone: Wyscout's, SkillCorner's, Metrica's and IDSSE's. A tracked match with
no events has its passes read from the tracking.
"""

import sys
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
from pass_receivers import find_passes
from scipy.special import logit

from footy_dagster.actions.spadl import STANDARD_PITCH
from footy_dagster.actions.tables import ACTIONS
from footy_dagster.control.motion.possession import ball_carrier
from footy_dagster.control.places import Places, tracked_places
from footy_dagster.control.tables import PLACES, TRACKED_MATCHES
from footy_dagster.defs.tracking_jobs import load_tracks
from footy_dagster.ratings.arrays import SUCCESS, ActionArrays, of_type
from footy_dagster.ratings.options import physical
from footy_dagster.ratings.options.choices import CHOICES, SHOOTING_RANGE
from footy_dagster.ratings.options.linear import LEVEL, fit_weights, log_odds
from footy_dagster.ratings.options.models import only, open_play
from footy_dagster.ratings.options.passes import OPEN_PLAY_PASSES, Passes
from footy_dagster.ratings.options.scenes import FAR_AWAY, GOAL, Scenes
from footy_dagster.ratings.options.shots import goal_in_view, goal_view
from footy_dagster.storage.home import Home
from footy_dagster.storage.store import Store

RIDGE = 2.0
# A pass is taken to be played this long before the ball is out of its player's reach.
KICK_SECONDS = 0.2


def placed(tracks, match_id, rows, players):
    """PLACES in those rows of the tracks, each seen by its player."""
    side = tracks.squad.side[players]
    links = pd.DataFrame({"frame": tracks.frame[rows], "tracked_player_id": tracks.squad.player_id[players]})
    return tracked_places(tracks, links.assign(match_id=match_id, action_id=links.index, confidence=1), side)


def passes_in(tracks, match_id):
    kick, reception, passer, receiver = find_passes(tracks)
    side = tracks.squad.side[passer]
    right = tracks[kick].attacks_right(side)[:, None]
    start, end = (tracks.ball[rows] / tracks.pitch for rows in (kick, reception))
    spots = np.hstack([np.where(right, spot, 1 - spot) * STANDARD_PITCH for spot in (start, end)])
    actions = pd.DataFrame(spots, columns=["start_x", "start_y", "end_x", "end_y"]).assign(
        match_id=match_id,
        action_id=range(len(kick)),
        period=tracks.period[kick],
        seconds=tracks.seconds[kick],
        team_id=side.astype(str),
        action_type="pass",
        result=np.where(side == tracks.squad.side[receiver], "success", "fail"),
        body_part="foot",
        technique="none",
        inferred=False,
    )
    return actions, placed(tracks, match_id, kick - round(KICK_SECONDS / np.median(np.diff(tracks.seconds))), passer)


def tracked_passes(store):
    with store.connect(PLACES) as connection:
        places = connection.sql("from places where source = 'tracking'").to_arrow_table()
    actions, found = [store.read(ACTIONS).loc[lambda rows: rows["match_id"].isin(places["match_id"].to_pylist())]], []
    for match_id in set(store.parts(TRACKED_MATCHES)) - set(store.parts(PLACES)):
        own, frames = passes_in(load_tracks(store, match_id), match_id)
        actions.append(own)
        found.append(frames)
    rows = duckdb.from_df(pd.concat(actions)).order("match_id, action_id")
    places = pa.concat_tables([places, *found], promote_options="permissive")
    return Passes.of(open_play(Scenes.of(rows, places), OPEN_PLAY_PASSES))


def sights_of_goal(store):
    """What players on the ball within 30 m saw of the goal, twice a second."""
    for match_id in store.parts(TRACKED_MATCHES):
        tracks = load_tracks(store, match_id)
        carrier = ball_carrier(tracks.positions, tracks.ball)
        rows = np.flatnonzero((carrier >= 0) & tracks.in_play & (np.diff(tracks.seconds // 0.5, prepend=0) != 0))
        places = Places.of(placed(tracks, match_id, rows, carrier[rows]))
        scenes = Scenes(None, np.arange(len(places)), places)
        scenes = scenes[(np.abs(GOAL - scenes.ball) < 30) & goal_in_view(scenes)]
        yield pd.DataFrame(goal_view(scenes.ball, scenes.opponents_now, scenes.is_keeper))


def from_events(store):
    with store.connect(ACTIONS) as connection:
        actions = ActionArrays.of(connection.sql("from actions where match_id like 'wyscout-%'"))
    spot, choice = actions.start_x + 1j * actions.start_y, of_type(actions.type, CHOICES)
    near = np.flatnonzero(choice & (np.abs(GOAL - spot) < SHOOTING_RANGE))
    view = goal_view(spot[near], np.full((len(near), 2), FAR_AWAY), np.zeros((len(near), 2), bool))
    terms, shot = physical.place_terms(view, actions.body_part[near] > 0), of_type(actions.type[near], ["shot"])
    by_place = fit_weights(only(terms, shot), actions.goal[near][shot], RIDGE)
    print(f"{shot.sum():,} shots among {len(near):,} choices within range")
    length = np.abs(actions.end_x + 1j * actions.end_y - spot)
    passes = np.flatnonzero(of_type(actions.type, ["pass"]) & (length > 0))
    reach = physical.reach_terms(length[passes], actions.body_part[passes] > 0)
    reach = fit_weights(reach, actions.result[passes] == SUCCESS, RIDGE)
    return {
        "reach": {term: weight for term, weight in reach.items() if term != LEVEL},
        "xg_by_place": by_place,
        "shoots": fit_weights({"xg": log_odds(by_place, terms)}, shot, RIDGE),
        "keep": {"share": of_type(actions.type, ["take_on"]).sum() / choice.sum()},
    }


def write(constants):
    rows = [(model, term, weight) for model, weights in constants.items() for term, weight in weights.items()]
    table = pd.DataFrame(rows, columns=["model", "term", "weight"])
    table.to_csv(physical.CONSTANTS_FILE, index=False, float_format="%.3g")
    physical.constants.cache_clear()


def main(home):
    store = Store(Home.at(home).tables)
    constants, view = from_events(store), pd.concat(sights_of_goal(store))
    # Each sight counts by how likely a shot is from it.
    chance = log_odds(constants["xg_by_place"], physical.place_terms(view, np.zeros(len(view))))
    weight = np.exp(constants["shoots"]["xg"] * np.minimum(chance, logit(0.1)) / 2)
    slope, level = np.polyfit(np.log(view["goal_distance"].clip(5, 30)), physical.openness(view), 1, w=weight)
    constants["openness"] = {"distance": slope, LEVEL: level}

    passes = tracked_passes(store)
    receivers = passes.receivers()
    rows = np.flatnonzero(np.isin(passes.scene, passes.scene[receivers]))
    terms, offside = only(physical.choice_terms(passes.lanes), rows), passes.offside[rows] * physical.OFFSIDE_CHOICE
    constants["choice"] = fit_weights(terms, np.isin(rows, receivers), RIDGE, offside, passes.scene[rows])
    write(constants)

    aimed = passes.aimed_at(physical.p_receiver(passes))
    aimed = aimed[~passes.offside[aimed]]
    terms, known = physical.success_terms(passes.lanes), physical.reach_odds(passes)
    constants["success"] = fit_weights(only(terms, aimed), passes.succeeded[aimed], RIDGE, known[aimed])
    write(constants)
    print(f"{len(view):,} sights of goal, {len(aimed):,} passes and {len(receivers):,} receivers")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
