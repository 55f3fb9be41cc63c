"""The Python calls on kloppy's datasets, and on coordinates that are not metres."""

from pathlib import Path

import kloppy
import numpy as np
import pytest
from kloppy import pff, tracab
from kloppy.domain import Ground

from footy_dagster.control import pitch_control, spearman_control

FILES = Path(kloppy.__file__).parent / "tests" / "files"


def sample(**options):
    return tracab.load(FILES / "tracab_meta.xml", FILES / "tracab_raw.dat", only_alive=False, **options)


def test_a_kloppy_dataset_gives_the_surface_of_its_players_in_metres():
    dataset = sample(coordinates="tracab", limit=1)
    frame, size = dataset.frames[0], dataset.metadata.pitch_dimensions
    pitch = size.pitch_length, size.pitch_width
    points = [*(data.coordinates for data in frame.players_data.values()), frame.ball_coordinates]
    metres = np.array([[(point.x, point.y) for point in points]]) / 100 + np.divide(pitch, 2)
    is_home = [player.team.ground == Ground.HOME for player in frame.players_data]
    expected = pitch_control(metres[:, :-1], 0 * metres[:, :-1], is_home, metres[:, -1], pitch=pitch)
    assert np.ptp(expected) > 0.4
    np.testing.assert_allclose(pitch_control(dataset), expected, atol=1e-4)


@pytest.mark.parametrize("model", [pitch_control, spearman_control])
@pytest.mark.parametrize("coordinates", ["kloppy", "secondspectrum", "opta", "statsbomb"])
def test_a_datasets_coordinates_do_not_change_its_surfaces(model, coordinates):
    own = sample(coordinates="tracab")
    pitch = own.metadata.pitch_dimensions.pitch_length, own.metadata.pitch_dimensions.pitch_width
    control = model(sample(coordinates=coordinates), pitch=pitch if coordinates in ("opta", "statsbomb") else None)
    assert control.shape == (len(own), 68, 105)
    np.testing.assert_allclose(control, model(own), atol=0.01)


def test_a_dataset_that_follows_the_ball_keeps_its_view_and_its_velocities():
    fixed = sample().transform(to_orientation="STATIC_HOME_AWAY")
    away = np.array([frame.ball_owning_team.ground == Ground.AWAY for frame in fixed])
    assert away.any()
    expected = pitch_control(fixed)
    expected[away] = expected[away, ::-1, ::-1]
    np.testing.assert_allclose(pitch_control(fixed.transform(to_orientation="BALL_OWNING_TEAM")), expected, atol=1e-3)


@pytest.mark.parametrize("model", [pitch_control, spearman_control])
@pytest.mark.parametrize(
    ("low", "high", "said"), [(-0.03, 1.03, "run from 0 to 1"), ((-52, -34), (52, 34), "around the centre spot")]
)
def test_coordinates_that_are_plainly_not_metres_from_a_corner_are_refused(model, low, high, said):
    positions = np.random.default_rng(0).uniform(low, high, (3, 22, 2))
    with pytest.raises(ValueError, match=said):
        model(positions, 0 * positions, np.arange(22) < 11, positions[:, 0])


def test_coordinates_from_0_to_100_are_warned_of():
    positions = np.random.default_rng(0).uniform(0, 100, (3, 22, 2))
    with pytest.warns(UserWarning, match="from 0 to 100"):
        pitch_control(positions, np.zeros_like(positions), np.arange(22) < 11, positions[:, 0])


def test_pffs_extra_time_is_the_same_in_kloppys_coordinates_as_in_its_own():
    files = [FILES / f"pff_{name}" for name in ("metadata_10517.json", "rosters_10517.json", "10517.jsonl")]
    usual, own = pff.load_tracking(*files), pff.load_tracking(*files, coordinates="pff")
    assert usual.frames[-1].period.id == 4
    np.testing.assert_allclose(pitch_control(usual), pitch_control(own), atol=0.01)
