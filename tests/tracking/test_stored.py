from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from footy_dagster.control import read_control, tables
from footy_dagster.control.motion import stored
from footy_dagster.control.motion.tracks import Tracks
from footy_dagster.defs.tracking_jobs import load_tracks
from footy_dagster.errors import FootyError
from footy_dagster.sources.tracking.match import Fixture, Player, Team, TrackedMatch
from footy_dagster.storage.home import Home
from footy_dagster.storage.store import Store

FRAMES = 10 + 2 * np.arange(2 * stored.BLOCK_FRAMES + 50)


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    """Three blocks of frames, with players who come and go and velocities that are unknown."""
    random, count = np.random.default_rng(0), len(FRAMES)
    points = (random.random((6, 2)) * 60 + random.normal(0, 0.02, (count, 6, 2)).cumsum(axis=0)).astype(np.float32)
    points[:, 1:][random.random((count, 5)) < 0.2] = points[:9000, 2] = np.nan
    players = [Player(number < 2, f"p{number}", shirt=number) for number in range(5)]
    fixture, period = Fixture(Team("h", "Home"), Team("a", "Away"), (100, 64)), np.ones(count, np.int32)
    read = TrackedMatch(fixture, players, FRAMES, period, FRAMES / 50, points[:, :5].copy(), points[:, 5].copy())
    tracks, home = Tracks.of(read), Home.at(tmp_path_factory.mktemp("home"))
    store = Store(home.tables)
    for table, rows in stored.match_tables("m-1", "plain", read, tracks).items():
        store.write(table, rows, "m-1")
    (home.tables / "track_positions").mkdir()
    stored.write_positions(store.file(tables.TRACK_POSITIONS, "m-1"), "m-1", tracks)
    return home, tracks


def test_the_positions_are_the_table_that_the_store_would_write(match, tmp_path):
    home, tracks = match
    row, track = np.nonzero(tracks.seen)
    motion = np.concatenate([tracks.positions, tracks.velocities], axis=-1)[row, track]
    rows = pd.DataFrame(motion, columns=stored.MOTION).assign(match_id="m-1", frame=FRAMES[row], track=track)
    Store(tmp_path).write(tables.TRACK_POSITIONS, rows)
    order = [("frame", "ascending"), ("track", "ascending")]
    ours, plain = (
        Store(folder).of_matches(tables.TRACK_POSITIONS, part, ["m-1"]).sort_by(order)
        for folder, part in ((home.tables, "m-1"), (tmp_path, "all"))
    )
    assert ours.equals(plain)
    assert ours["vx"].null_count


def test_the_tracks_come_back_as_they_were(match):
    home, tracks = match
    back, given = (
        vars(replace(own, squad=vars(own.squad))) for own in (load_tracks(Store(home.tables), "m-1"), tracks)
    )
    np.testing.assert_equal(back, given)


@pytest.mark.parametrize(("first", "last"), [(0, 0), (700, 700), (8191, 8192), (8100, 8500), (16433, 16433)])
def test_any_span_has_its_frames_surfaces(match, first, last):
    home, tracks = match
    span = read_control("m-1", FRAMES[first] - 1, FRAMES[last], home=home.root)
    np.testing.assert_array_equal(span.frames, FRAMES[first : last + 1])
    np.testing.assert_array_equal(span.control, tracks[first : last + 1].surfaces("fernandez", (105, 68)))


@pytest.mark.parametrize(("model", "cells"), [("fernandez", (105, 68)), ("spearman", (400, 7)), ("fernandez", (1, 1))])
def test_the_home_shares_are_the_surfaces_means(match, model, cells):
    tracks = match[1][:500]
    means = tracks.surfaces(model, cells).mean(axis=(1, 2), dtype=float)
    np.testing.assert_allclose(tracks.home_shares(model, cells), means, atol=1e-6)


def test_an_unknown_match_or_frame_is_named(match):
    for unknown in ("m-2", "../tracks/m-1"):
        with pytest.raises(FootyError, match=f"no pitch control for '{unknown}'"):
            read_control(unknown, 10, home=match[0])
    with pytest.raises(FootyError, match=r"no frame 11 with players\. Its frames run from 10 to 32876"):
        read_control("m-1", 11, home=match[0])
    with pytest.raises(FootyError, match="no frames from 20 to 12"):
        read_control("m-1", 20, 12, home=match[0])
