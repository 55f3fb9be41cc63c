import subprocess
import sys
from collections import Counter
from pathlib import Path

import kloppy
import numpy as np
import pandas as pd
import pytest
from kloppy import statsbomb, wyscout

from footy_dagster import rate
from footy_dagster.actions.given import as_table
from footy_dagster.actions.plain import plain_actions
from footy_dagster.errors import FootyError
from tests.ratings.moves import move, passage, table

MOVES = [
    move("goalkick", (5, 34), (40, 20)),
    move(start=(40, 20), end=(70, 10), result="fail"),
    move("interception", (35, 58), (40, 50), team="b"),
    move(start=(40, 50), end=(90, 40), team="b"),
    move("shot", (90, 40), (103, 34), "fail", "b"),
    move("keeper_save", (2, 34), (20, 30), body_part="other"),
    move(start=(20, 30), end=(96, 34)),
    move("shot", (96, 34), (105, 36.5)),
]
ACTIONS = table(*MOVES).drop(columns=["technique", "inferred"])


def test_the_ratings_are_those_of_the_shipped_models(raters):
    rated = rate(ACTIONS)
    assert any(
        rated["contribution"].tolist() == pytest.approx(own.rate(passage(*MOVES))["contribution"]) for own in raters
    )
    assert rated["contribution"].idxmax() == 7
    assert rated["xg"].dropna().index.tolist() == [4, 7]
    assert rated["xt"].dropna().index.tolist() == [1, 3, 6]


@pytest.mark.parametrize("dropped", [[], ["action_id"], ["end_x", "end_y", "body_part", "match_id"]])
def test_rows_may_come_in_any_order_and_under_any_index(dropped):
    actions, order, index = ACTIONS.drop(columns=dropped), [5, 0, 7, 2, 1, 6, 3, 4], list("aabbccdd")
    shuffled = actions.iloc[order].set_axis(index)
    pd.testing.assert_frame_equal(rate(shuffled), rate(actions).iloc[order].set_axis(index))
    assert shuffled.equals(actions.iloc[order].set_axis(index))


def test_without_ends_a_ball_ends_where_it_is_next_played():
    ends = plain_actions(ACTIONS.drop(columns=["end_x", "end_y"]))[["end_x", "end_y"]]
    np.testing.assert_array_equal(ends, ACTIONS[["end_x", "end_y"]].mask(ACTIONS["action_type"] == "shot"))


@pytest.mark.parametrize(("before", "x", "part"), [("cross", 98, "head"), ("cross", 85, "foot"), ("pass", 98, "foot")])
def test_without_body_parts_a_close_shot_from_a_cross_is_a_header(before, x, part):
    actions = pd.DataFrame({"action_type": [before, "shot"], "start_x": [92, x], "start_y": [8, 34]})
    actions = actions.assign(period=1, seconds=[1, 3], team_id="a", result=["success", "fail"])
    pd.testing.assert_frame_equal(rate(actions), rate(actions.assign(body_part=["foot", part])))


def test_rows_that_are_no_play_get_no_ratings():
    extra = table(move("shot_penalty", (94, 34), period=5), move(start=(None, None))).drop(columns="technique")
    rated = rate(pd.concat([extra, ACTIONS]))
    assert rated[:2].isna().all(axis=None)
    pd.testing.assert_frame_equal(rated[2:], rate(ACTIONS))
    assert rate(ACTIONS[:0]).shape == (0, rated.shape[1])


@pytest.mark.parametrize("away_attacks_left", [True, False])
def test_socceractions_spadl_is_rated_whichever_way_the_away_team_attacks(away_attacks_left):
    spadl = ACTIONS.rename(columns={"match_id": "game_id", "period": "period_id", "seconds": "time_seconds"})
    spadl = spadl.drop(columns=["action_type", "result", "body_part"]).assign(
        type_id=[22, 0, 10, 0, 11, 14, 0, 11], result_id=[1, 0, 1, 1, 0, 1, 1, 1], bodypart_id=[0, 4, 5, 0, 0, 2, 0, 0]
    )
    if away_attacks_left:
        away, spots = spadl["team_id"] == "b", ["start_x", "start_y", "end_x", "end_y"]
        spadl.loc[away, spots] = [105, 68, 105, 68] - spadl.loc[away, spots]
    pd.testing.assert_frame_equal(rate(spadl), rate(ACTIONS))


def test_socceractions_constant_results_are_told_from_who_has_the_ball_next():
    play = [
        ("clearance", "a", "success", "fail"),
        ("interception", "b", "success", "success"),
        ("tackle", "a", "fail", "fail"),
        ("shot", "b", "fail", "fail"),
        ("keeper_save", "a", "fail", "success"),
        ("clearance", "a", "success", "success"),
        ("foul", "b", "fail", "fail"),
        ("interception", "b", "success", "fail"),
        ("shot", "a", "success", "success"),
        ("keeper_save", "b", "fail", "fail"),
    ]
    spadl = pd.DataFrame(play, columns=["type_name", "team_id", "result_name", "wanted"])
    spadl = spadl.assign(period_id=1, time_seconds=spadl.index, original_event_id="e", start_x=50, end_x=50)[::-1]
    assert as_table(spadl)["result"].tolist() == spadl["wanted"].tolist()
    spadl.loc[5, "result_name"] = "fail"
    assert as_table(spadl)["result"][[0, 5]].tolist() == ["success", "fail"]


def test_matches_are_told_apart_by_the_index_too_and_never_rated_as_one():
    both = pd.concat([ACTIONS, ACTIONS.assign(match_id="other", team_id=ACTIONS["team_id"] + "2")])
    indexed = both.set_index(["match_id", "action_id"])
    pd.testing.assert_frame_equal(rate(indexed), rate(both).set_axis(indexed.index))
    with pytest.raises(FootyError, match="by 4 teams"):
        rate(both.drop(columns="match_id"))


@pytest.mark.parametrize(("kind", "x", "result"), [("shot_penalty", 94, "success"), ("shot_freekick", 84, "fail")])
def test_a_few_set_shots_that_all_went_one_way_keep_their_worth(kind, x, result):
    shot = table(move(kind, (x, 34), (105, 36), result))
    matches = [shot.assign(match_id=f"m{number}") for number in range(6)]
    alone = [rate(match)["contribution"].item() for match in matches]
    assert rate(pd.concat(matches))["contribution"].tolist() == pytest.approx(alone, abs=1e-3)


def test_a_kloppy_dataset_gets_a_row_for_each_event_in_any_coordinates():
    files = Path(kloppy.__file__).parent / "tests" / "files"
    dataset = statsbomb.load(files / "statsbomb_event.json", files / "statsbomb_lineup.json", coordinates="statsbomb")
    dataset = dataset.filter(lambda event: event.period.id == 2)
    rated = rate(dataset)
    assert rated.index.tolist() == [event.event_id for event in dataset.events]
    shots = [shot for shot in dataset.find_all("shot") if shot.result.name != "OWN_GOAL"]
    assert rated["xg"].dropna().index.tolist() == [shot.event_id for shot in shots]
    assert rated["contribution"].idxmax() in [goal.event_id for goal in dataset.find_all("shot.goal")]
    turned = rate(dataset.transform(to_orientation="STATIC_AWAY_HOME", to_coordinate_system="kloppy"))
    assert turned["xg"].dropna().tolist() == pytest.approx(rated["xg"].dropna().tolist(), abs=0.01)


def test_through_kloppy_not_each_side_of_wyscouts_ground_duels_is_a_tackle():
    dataset = wyscout.load(Path(kloppy.__file__).parent / "tests/files/wyscout_events_v2.json", data_version="V2")
    types = as_table(dataset)["action_type"].fillna("").tolist()
    sides = Counter((kind, event.raw_event["subEventId"]) for kind, event in zip(types, dataset.events, strict=True))
    attacking, defending = 11, 12
    assert sides["tackle", attacking] == sides["take_on", defending] == 0
    assert 20 < sides["take_on", attacking] < sides["tackle", defending] < 100


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        (ACTIONS.drop(columns="result"), "no column result"),
        (ACTIONS.assign(action_type="header"), "no action_type 'header'"),
        (ACTIONS.assign(seconds="10:03"), "seconds must be numbers"),
        (ACTIONS.assign(start_x=ACTIONS["start_x"] / 105, start_y=ACTIONS["start_y"] / 68), "Give metres"),
        (ACTIONS.assign(start_x=ACTIONS["start_x"] - 52.5), "Give metres"),
        (ACTIONS.assign(start_x=105 - ACTIONS["start_x"]), "a attacks to the left"),
        ([], "not a list"),
        (pd.DataFrame(columns=["event_type", "coordinates_x"]), "without to_df"),
    ],
)
def test_bad_actions_are_refused_with_the_cause(actions, cause):
    with pytest.raises(FootyError, match=cause):
        rate(actions)


def test_it_needs_neither_dagster_nor_lightgbm():
    code = "import sys; from footy_dagster import rate; assert not {'dagster', 'lightgbm'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
