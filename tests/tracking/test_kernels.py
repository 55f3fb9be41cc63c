import subprocess
import sys

import numba
import numpy as np
import pytest

from footy_dagster.control import pitch_control, spearman_control
from tests.tracking import plain_models as plain
from tests.tracking.scripted import scripted_tracks

NO_BALL = [[np.nan, np.nan]]


def random_frame(random, pitch, crowded=False):
    """Sprinters, still and absent players, some far off the pitch, and now and then no ball."""
    players = random.integers(1, 30)
    spread = 0.02 if crowded else 0.4
    positions = random.normal(0.5, spread, (players, 2)) * pitch
    velocities = random.normal(0, 1, (players, 2)) * random.choice([0, 1, 3, 6, 9, 40], (players, 1))
    ball = positions[0] + random.normal(0, 2, 2) if random.random() < 0.8 else np.full(2, np.nan)
    positions[random.random(players) < 0.1] = np.nan
    velocities[random.random(players) < 0.1] = np.nan
    return positions, velocities, random.random(players) < 0.5, ball


def one_frame(model, positions, velocities, is_home, ball, **options):
    return model(positions[None], velocities[None], is_home, ball[None], **options)[0]


@pytest.mark.parametrize(
    "cells", [(105, 68), (1, 1), (3, 2), (16, 69), (17, 9), (50, 32), (210, 140), (5, 700), (700, 5)]
)
def test_the_kernel_is_within_a_ten_thousandth_of_the_formula(cells):
    random = np.random.default_rng(cells)
    for trial in range(12):
        pitch = [(105, 68), (120, 90), (40, 20), (91.5, 55.3)][trial % 4]
        frame = random_frame(random, pitch, crowded=trial % 3 == 0)
        expected = plain.fernandez(plain.cell_centres(pitch, cells), *frame)
        control = one_frame(pitch_control, *frame, pitch=pitch, cells=cells)
        assert control.dtype == np.float32
        np.testing.assert_allclose(control, expected, rtol=0, atol=1e-4)


@pytest.mark.parametrize("speed", [0, 5, 8, 12.5])
def test_a_whole_team_in_one_spot_loses_nothing_in_its_tails(speed):
    frame = (
        np.full((11, 2), 40.2),
        np.tile([0.6 * speed, 0.8 * speed], (11, 1)),
        np.ones(11, bool),
        np.zeros(2),
    )
    expected = plain.fernandez(plain.cell_centres((105, 68), (105, 68)), *frame)
    np.testing.assert_allclose(one_frame(pitch_control, *frame), expected, rtol=0, atol=1e-4)


def test_a_lone_player_has_logistic_one_where_he_stands_and_an_empty_pitch_is_even():
    positions = [[[20.5, 10.5]], [[np.nan, np.nan]]]
    control = pitch_control(positions, np.full((2, 1, 2), 3.0), [True], NO_BALL * 2)
    assert control[0, 10, 20] == pytest.approx(0.7311, abs=1e-4)
    assert control[0, 12, 22] > control[0, 10, 20]
    assert (control[1] == 0.5).all()


@pytest.mark.parametrize("cells", [(120, 80), (200, 200), (20, 69)])
def test_a_player_at_the_top_of_one_frame_leaves_no_trace_in_the_next(cells):
    control = pitch_control([[[50, 67]], [[np.nan, np.nan]]], np.zeros((2, 1, 2)), [True], NO_BALL * 2, cells=cells)
    assert control[0].max() > 0.7
    assert (control[1] == 0.5).all()


def test_the_curvature_of_a_runners_influence_is_the_published_one():
    step = 0.6030151
    control = pitch_control([[[1, 0]]], [[[0.9496970, -0.5575758]]], [True], NO_BALL, pitch=(3 * step, 1), cells=(3, 1))
    influence = np.log(control / (1 - control))
    assert np.diff(np.log(influence.ravel()), 2)[0] == pytest.approx(-0.014445, abs=1e-4)


@pytest.mark.parametrize("model", [pitch_control, spearman_control])
def test_frames_and_threads_do_not_affect_each_other(model, monkeypatch):
    random = np.random.default_rng(0)
    positions, velocities = random.uniform(0, 70, (600, 4, 2)), random.normal(0, 4, (600, 4, 2))
    arrays = positions, velocities, np.arange(4) < 2, positions[:, 0]
    monkeypatch.setattr(numba, "get_num_threads", lambda: 3)
    together = model(*arrays)
    for frame in (0, 279, 280, 599):
        alone = one_frame(model, positions[frame], velocities[frame], arrays[2], positions[frame, 0])
        np.testing.assert_array_equal(together[frame], alone)
    assert model(positions[:0], velocities[:0], arrays[2], positions[:0, 0]).shape == (0, 68, 105)


@pytest.mark.parametrize(
    "wrong",
    [
        {"positions": np.zeros((2, 2))},
        {"velocities": np.zeros((1, 3, 2))},
        {"is_home": [True]},
        {"is_home": ["home", "away"]},
        {"ball": np.zeros(2)},
        {"pitch": (105, 0)},
        {"cells": (10.5, 4)},
    ],
)
def test_a_bad_argument_is_named(wrong):
    good = {
        "positions": np.zeros((1, 2, 2)),
        "velocities": np.zeros((1, 2, 2)),
        "is_home": [1, 0],
        "ball": NO_BALL,
    }
    with pytest.raises(ValueError, match=f"^{next(iter(wrong))} must"):
        pitch_control(**good | wrong)


def test_the_python_call_does_not_import_dagster():
    code = "import sys; from footy_dagster.control import *; sys.exit('dagster' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("seed", range(8))
def test_spearman_is_within_a_hundredth_of_fine_steps(seed):
    random, pitch, cells = np.random.default_rng(seed), (100, 64), (13, 9)
    positions, velocities, is_home, ball = random_frame(random, pitch, crowded=seed % 2)
    present = np.isfinite(positions[:, 0])
    frame = positions[present], velocities[present], is_home[present], ball
    expected = plain.spearman(plain.cell_centres(pitch, cells), *frame, rates=4.3)
    control = one_frame(spearman_control, positions, velocities, is_home, ball, pitch=pitch, cells=cells)
    np.testing.assert_allclose(control, expected, rtol=0, atol=0.01)


@pytest.mark.parametrize(("home_has_it", "right"), [(True, True), (True, False), (False, True)])
def test_spearman_leaves_out_offside_attackers_and_speeds_up_the_defending_keeper(home_has_it, right):
    #                     passer     onside     offside    defender   keeper
    positions = np.array([(60, 34), (79, 20), (90, 40), (80, 30), (98, 34)], float)
    if home_has_it != right:
        positions = (105, 68) - positions
    is_home, still = (np.arange(5) < 3) == home_has_it, np.zeros((5, 2))
    state = {
        "possession": 1 if home_has_it else -1,
        "home_attacks_right": right,
        "is_keeper": np.arange(5) == 4,
    }
    control = one_frame(spearman_control, positions, still, is_home, positions[0], cells=(21, 7), **state)
    kept, points = [0, 1, 3, 4], plain.cell_centres((105, 68), (21, 7))
    rates = 4.3 * np.array([1, 1, 1, 3])
    expected = plain.spearman(points, positions[kept], still[kept], is_home[kept], positions[0], rates)
    np.testing.assert_allclose(control, expected, rtol=0, atol=0.01)


@pytest.mark.parametrize("model", ["fernandez", "spearman"])
def test_control_at_points_agrees_with_the_grid(model):
    tracks = scripted_tracks({"a": (40, 30), "b": (50, 50)}, {"x": (55, 40), "y": (70, 30)}, (41, 30), frames=1)
    points = plain.cell_centres((105, 68), (9, 5)).reshape(1, -1, 2)
    np.testing.assert_allclose(
        tracks.control_at(model, points), tracks.surfaces(model, (9, 5)).reshape(1, -1), atol=2e-3
    )


def test_spearman_keeps_a_distant_crowd_for_as_long_as_it_matters():
    gaps = np.arange(0, 22.0)
    positions = np.full((len(gaps), 12, 2), 34.0)
    positions[:, 1:, 0] += gaps[:, None]
    still, is_home, ball = np.zeros((12, 2)), np.arange(12) < 1, np.full(2, 34.0)
    control = spearman_control(positions, 0 * positions, is_home, positions[:, 0])[:, 32:36, 24:44]
    points = plain.cell_centres((105, 68), (105, 68))[32:36, 24:44]
    expected = [plain.spearman(points, frame, still, is_home, ball, rates=4.3) for frame in positions]
    np.testing.assert_allclose(control, expected, rtol=0, atol=0.005)


@pytest.mark.parametrize("possession", [2, [False], np.nan])
def test_possession_that_names_no_side_is_refused(possession):
    with pytest.raises(ValueError, match=r"^possession must"):
        spearman_control(np.zeros((1, 2, 2)), np.zeros((1, 2, 2)), [1, 0], NO_BALL, possession=possession)
