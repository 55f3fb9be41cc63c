import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from footy_dagster.control.frame_runs import match_players
from footy_dagster.control.places import Places, tracked_places
from footy_dagster.control.tables import PLACES
from footy_dagster.defs.options import places
from footy_dagster.storage.store import Store
from tests.providers import writers
from tests.providers.homes import SAMPLES, Club
from tests.steps import call
from tests.tracking.scripted import run, scripted_tracks


def stored(club):
    call(places, club.build().home)
    return Store(club.home.tables).read(PLACES)


def frame(event, actor, *others):
    players = [(actor, True, True), *((place, False, False) for place in others)]
    return {
        "event_uuid": event["id"],
        "visible_area": [20, 0, 100, 0, 80, 80, 40, 80, 20, 0],
        "freeze_frame": [{"teammate": t, "actor": a, "keeper": False, "location": p} for p, t, a in players],
    }


def test_360_frames_and_a_shots_own_reach_their_actions_in_metres(tmp_path):
    files = writers.statsbomb()
    events = files["events/7298.json"]
    first, second, _, third, *_ = (event for event in events if event["type"]["name"] == "Pass")
    shot = next(event for event in events if "shot" in event)
    shot["shot"]["freeze_frame"] = [{"location": [120, 40], "teammate": False, "position": {"name": "Goalkeeper"}}]
    club = Club(tmp_path).add(files)
    assert list(stored(club)["source"]) == ["shot"]

    # The second frame is of another moment, and the third is seen from the other team's side.
    frames = [
        frame(first, [60, 40], [80, 20]),
        frame(second, [9, 9]),
        frame(third, [64, 35], [120, 80]),
        frame(shot, shot["location"]),
    ]
    rows = stored(club.add({"any name.json": frames}, "later"))
    assert list(rows["source"]) == ["three_sixty", "shot", "three_sixty"]
    kick_off, shot, turned = rows.itertuples()
    assert (list(turned.x), list(turned.y)) == ([49, 0], [29.75, 68])
    assert (kick_off.action_id, list(kick_off.x), list(kick_off.y)) == (0, [52.5, 70], [34, 51])
    assert list(zip(kick_off.area_x, kick_off.area_y, strict=True))[:3] == [(17.5, 68), (87.5, 68), (70, 0)]
    assert (list(shot.x), list(shot.keeper), list(shot.actor)) == (pytest.approx([105, 90], 0.01), [1, 0], [0, 1])
    assert club.problems == []


def test_a_receipts_frame_shows_who_has_run_and_a_failed_ones_whom_it_was_for(tmp_path):
    files = writers.statsbomb()
    events = files["events/7298.json"]
    own = [event for event in events if event["type"]["name"] == "Pass"][1]
    own["pass"] |= {"aerial_won": True, "body_part": None, "outcome": {"name": "Incomplete"}}
    at, (x, y) = events.index(own), own["location"]
    earlier = f"{(pd.Timestamp(own['timestamp']) - pd.Timedelta(seconds=0.5)):%H:%M:%S.%f}"

    def beside(name, kind, **changes):
        return {key: own[key] for key in own if key != "pass"} | {"id": name, "type": {"name": kind}} | changes

    receipt = beside("receipt", "Ball Receipt*", timestamp=earlier)
    carry = beside("carry", "Carry", timestamp=earlier, duration=0.5)
    events[at : at + 1] = [receipt, carry, own, beside("waiting", "Ball Receipt*", location=[80, 20])]
    for index, event in enumerate(events):
        event["index"] = index
    frames = [frame(receipt, [x, y], [8, 8], [40, 60]), frame(own, [x, y], [100, 70], [42, 60])]
    club = Club(tmp_path).add(files | {"three-sixty/7298.json": frames})
    (row,) = stored(club).itertuples()
    assert (row.run_seconds, row.held_seconds, row.meant_x, row.meant_y) == (0.5, 0.5, 70, 51)
    np.testing.assert_allclose(np.ma.filled(row.run_x, np.nan), [0, np.nan, 1.75])
    assert club.column(f"select body_part from actions where action_id = {row.action_id}") == ["head"]


def test_a_line_of_players_that_steps_up_is_not_taken_for_each_other():
    before = np.array([[0, 4, 8, 12, 5j, np.nan]], np.complex64)
    now, is_ours = before + 3, np.arange(6) == 4
    runs = match_players(now[:, ::-1], before, (is_ours[::-1, None] == is_ours)[None], np.ones(1))
    np.testing.assert_allclose(runs[0], [np.nan, 3, 3, 3, 3, 3])


def test_frames_without_their_events_and_cut_off_ones_are_named(tmp_path):
    lost = [frame({"id": "elsewhere"}, [60, 40])]
    club = Club(tmp_path).add(
        writers.statsbomb() | {"three-sixty/1.json": lost, "three-sixty/2.json": '[{"event_uuid"'}
    )
    assert stored(club).empty
    assert [problem[:35] for problem in club.problems] == [
        "1.json: These 360 frames are of no ",
        "2.json: is cut off or is not StatsB",
    ]


def test_a_real_match_has_places_at_most_passes(tmp_path):
    club = Club(tmp_path).add({file.name: file.read_bytes() for file in SAMPLES.glob("statsbomb_3788741_*")})
    placed = set(stored(club)["action_id"])
    assert (
        np.mean([own in placed for own in club.column("select action_id from actions where action_type = 'pass'")])
        > 0.8
    )


def test_tracking_is_turned_for_the_acting_team_and_doubtful_links_are_left_out():
    tracks = scripted_tracks(
        {"h": (30, 10)}, {"a": run((40, 20), (34, 20), 31), "b": (50, 40)}, (37, 20), broadcast=True
    )
    links = pd.DataFrame({"match_id": "m", "action_id": [0, 1], "frame": 15, "confidence": [0.9, 0.2]})
    found = tracked_places(tracks, links.assign(tracked_player_id=None), np.array([-1, -1]))
    (row,) = found.to_pylist()
    assert (row["x"], row["y"]) == (pytest.approx([75, 68, 55]), pytest.approx([58, 48, 28]))
    assert row["vx"] == pytest.approx([0, 2, 0], abs=0.05)
    assert (row["teammate"], row["actor"]) == ([False, True, True], [False, True, False])
    # A camera shows only the grass around the players.
    assert list(Places.of(found).inside_by(np.array([[(68, 48), (10, 10)]]))[0] > 0) == [True, False]


def test_only_edges_with_grass_behind_them_hide_anyone():
    empty = {name: [[]] * 2 for name in ("x", "y", "vx", "vy")}
    rows = pa.table({"area_x": [[50, 105, 105, 50], []], "area_y": [[0, 0, 68, 68], []], **empty})
    rows = rows.cast(pa.schema(dict.fromkeys(rows.column_names, pa.list_(pa.float32()))))
    for name in ("teammate", "keeper", "actor"):
        rows = rows.append_column(name, pa.array([[], []], pa.list_(pa.bool_())))
    depth = Places.of(
        rows.append_column("height", pa.nulls(2, pa.string())).append_column("source", [["", ""]])
    ).inside_by(np.array([[(104, 1), (45, 30)]] * 2))
    assert list(depth[0]) == [54, -5]
    assert (depth[1] < 0).all()
