"""Synchronisation, on passages small enough to check by hand."""

from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.ndimage import gaussian_filter1d

from footy_dagster import synchronise
from footy_dagster.actions.plain import plain_actions
from footy_dagster.control.linking import alignment
from footy_dagster.control.linking.actions import find_frames, link_actions
from footy_dagster.control.linking.synchronise import synchronised_matches
from footy_dagster.errors import FootyError
from tests.tracking.scripted import scripted_tracks

HOME, AWAY = {"a": (20, 30), "b": (40, 30), "c": (40, 50)}, {"x": (60, 50), "y": (90, 30)}
# a passes at 2 s. b has it from 3 s to 5 s, c plays it first time at 6 s, and x cuts it out at 7 s and clears at 9 s.
BALL = {0: (20, 30), 2: (20, 30), 3: (40, 30), 5: (40, 30), 6: (40, 50), 7: (60, 50), 9: (60, 50), 12: (60, 77)}
TOUCHES = [("a", "pass", 2), ("b", "pass", 5), ("c", "pass", 6), ("x", "interception", 7), ("x", "clearance", 9)]
ANNOTATED = Path(__file__).parents[3] / "shared" / "data" / "idsse" / "synchronised"
SIDE = np.array([1, 1, 1, -1, -1])


def passage(rate=25, late=(0.9, -1.4, 0.3, 1.5, -0.8)):
    seconds = np.arange(12 * rate) / rate
    ball = np.column_stack([np.interp(seconds, list(BALL), axis) for axis in zip(*BALL.values(), strict=True)])
    tracks = scripted_tracks(HOME, AWAY, ball, frames=len(ball), rate=rate, in_play=ball[:, 1] <= 68)
    actions = pd.DataFrame(TOUCHES, columns=["player_id", "action_type", "seconds"])
    places = np.array([(HOME | AWAY)[player] for player in actions["player_id"]])
    actions[["start_x", "start_y"]] = actions[["end_x", "end_y"]] = np.where(
        SIDE[:, None] == 1, places, (105, 68) - places
    )
    return tracks, actions.assign(
        match_id="m", action_id=range(5), period=1, seconds=actions["seconds"] + np.array(late)
    )


def link(tracks, actions):
    return link_actions(tracks, actions, SIDE[: len(actions)], "fernandez", numbered=False)


@pytest.mark.parametrize("rate", [5, 10, 25, 50])
@pytest.mark.parametrize("offset", [0, -35])
def test_kicks_are_last_touches_and_receptions_first_ones_whatever_the_clock_says(rate, offset):
    tracks, actions = passage(rate)
    links = link(tracks, actions.assign(seconds=actions["seconds"] + offset))
    assert list(links["frame"] / rate) == [2, 5, 6, 7, 9]
    assert list(links["receive_frame"].fillna(-rate)) == [3 * rate, 6 * rate, 7 * rate, -rate, 11 * rate + 1]
    assert (links["confidence"] > 0.9).all()


def test_a_player_who_is_not_in_the_tracking_is_his_teams_nearest():
    tracks, actions = passage()
    assert list(link(tracks, actions.assign(player_id=None))["frame"] / 25) == [2, 5, 6, 7, 9]


def test_a_touch_that_the_tracking_does_not_show_is_doubtful_and_has_no_control():
    tracks, actions = passage()
    actions.loc[3, "player_id"] = "y"
    links = link(tracks, actions)
    assert list(links["linked_by"] == "clock") == list(links["start_control"].isna()) == [0, 0, 0, 1, 0]
    assert links["frame"].is_monotonic_increasing


def test_an_action_in_a_cut_of_the_footage_does_not_move_the_others():
    tracks, actions = passage(late=0)
    links = link(tracks[(tracks.seconds < 4) | (tracks.seconds > 5.7)], actions)
    assert list(links["frame"].fillna(-25) / 25) == [2, -1, 6, 7, 9]
    assert tuple(links.loc[1, ["linked_by", "confidence"]]) == ("not tracked", 0)


@pytest.mark.parametrize("frames", [1, 2, 300])
def test_with_no_ball_only_the_clock_is_left(frames):
    tracks, actions = passage(late=0)
    tracks.ball[:] = np.nan
    links = link(tracks[50 : 50 + frames], actions[:1])
    assert tuple(links.loc[0, ["frame", "linked_by", "confidence"]]) == (50, "clock", 0)


def plain_tables():
    tracks, actions = passage()
    points = np.concatenate([tracks.positions, tracks.ball[:, None]], axis=1)
    row, track = np.indices(points.shape[:2]).reshape(2, -1)
    tracking = pd.DataFrame(points.reshape(-1, 2), columns=["x", "y"]).assign(
        match_id="m",
        period=1,
        frame=row,
        seconds=row / 25,
        team_id=np.take(["h", "h", "h", "g", "g", None], track),
        player_id=np.take([*HOME, *AWAY, "ball"], track),
    )
    return actions.assign(team_id=np.where(SIDE == 1, "h", "g")), tracking


def test_synchronise_answers_row_for_row_in_each_periods_and_matchs_own_frame_numbers():
    actions, tracking = plain_tables()
    parts = [{"period": 1}, {"period": 2}, {"match_id": "n"}]
    tracking = pd.concat([tracking.assign(**part) for part in parts]).sample(frac=1, random_state=0)
    actions = pd.concat([actions.assign(**part) for part in [*parts, {"match_id": "untracked"}]])
    actions = actions.assign(true=[50, 125, 150, 175, 225] * 3 + [-1] * 5).sample(frac=1, random_state=0)
    found = synchronise(actions, tracking)
    assert found.index.equals(actions.index)
    assert list(found["frame"].fillna(-1)) == list(actions["true"])
    assert list(found["confidence"] > 0.5) == list(actions["true"] > 0)
    assert synchronise(actions[:0], tracking).shape == (0, 3)


@pytest.mark.parametrize("names", [{"h": "1", "g": "2"}, {"h": "2", "g": "1"}])
def test_synchronise_finds_the_sides_of_another_providers_teams(names):
    actions, tracking = plain_tables()
    theirs = actions.assign(match_id=7, player_id=None, team_id=actions["team_id"].map(names))
    assert list(synchronise(theirs, tracking)["frame"]) == [50, 125, 150, 175, 225]


def test_synchronise_names_tables_that_do_not_belong_together():
    actions, tracking = plain_tables()
    with pytest.raises(FootyError, match="no match_id in common"):
        synchronise(actions.assign(match_id=[*"aabbb"]), tracking)
    with pytest.raises(FootyError, match="in metres"):
        synchronise(actions, tracking.assign(x=tracking["x"] / 105, y=tracking["y"] / 68))


@pytest.mark.skipif(not ANNOTATED.exists(), reason="needs the shared data")
def test_real_actions_land_within_two_frames_of_their_annotated_ones():
    actions, true = (pd.read_csv(ANNOTATED / name) for name in ("actions.csv", "true_frames.csv"))
    found = synchronise(actions, pd.read_parquet(ANNOTATED / "tracking.parquet"))[: len(true)]
    assert ((found["frame"] - true["frame"]).abs() <= 2).mean() > 0.9
    assert ((found["receive_frame"].astype(float) - true["receive_frame"]).abs() <= 2).sum() >= 22


@pytest.mark.skipif(not ANNOTATED.exists(), reason="needs the shared data")
@pytest.mark.parametrize(("metres", "frames"), [(0.5, 0.1), (1.2, 9)], ids=["jitter", "drift"])
def test_with_a_noisy_ball_the_confidence_is_the_share_of_links_that_are_right(metres, frames):
    actions, true = (pd.read_csv(ANNOTATED / name) for name in ("actions.csv", "true_frames.csv"))
    match = next(synchronised_matches(plain_actions(actions), pd.read_parquet(ANNOTATED / "tracking.parquet")))
    random, found = np.random.default_rng(0), []
    for _ in range(10):
        noise = gaussian_filter1d(random.normal(size=match.tracks.ball.shape), frames, axis=0)
        noisy = replace(match.tracks, ball=match.tracks.ball + metres * noise / noise.std())
        found.append(find_frames(noisy, match.actions, match.side)[: len(true)])
    found = pd.concat(found)
    right = (found["frame"] - true["frame"][found.index]).abs() <= 5
    assert right[found["confidence"] >= 0.5].mean() > 0.83
    assert right.mean() - 0.1 < found["confidence"].mean() < right.mean() + 0.05


@pytest.mark.parametrize("seed", range(6))
def test_the_posterior_is_that_of_listing_every_order_of_play(seed):
    random = np.random.default_rng(seed)
    weights, starts = random.random((4, 5)), random.integers(-1, 5, 4).cumsum()
    gaps, together = random.integers(1, 3, 3), random.choice([0, 1, 20], 3)
    expected = np.zeros(weights.shape)
    for moments in product(range(5), repeat=4):
        apart = np.array([b - a for a, b in pairwise(starts + moments)])
        ties = (apart >= gaps) + together * (apart == 0) + alignment.OUT_OF_ORDER
        expected[range(4), moments] += weights[range(4), moments].prod() * ties.prod()
    expected /= expected.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(alignment._posterior(weights, starts, gaps, together), expected, atol=1e-9)
