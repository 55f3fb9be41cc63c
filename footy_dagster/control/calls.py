"""`pitch_control` and `spearman_control` as users call them: on arrays in metres, or on a kloppy dataset."""

import warnings
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from footy_dagster.actions.spadl import STANDARD_PITCH
from footy_dagster.control.kernels import surfaces

if TYPE_CHECKING:
    from kloppy.domain import TrackingDataset

FRAMES_LOOKED_AT = 100


def pitch_control(
    positions: "ArrayLike | TrackingDataset",
    velocities: ArrayLike | None = None,
    is_home: ArrayLike | None = None,
    ball: ArrayLike | None = None,
    *,
    pitch: tuple[float, float] | None = None,
    cells: tuple[int, int] = (105, 68),
) -> np.ndarray:
    """The home team's control by Fernández and Bornn's model, as float32 (frames, cells y, cells x).

    `positions` and `velocities` are (frames, players, 2), in metres from the bottom left and metres a
    second. `is_home` is (players,) and `ball` is (frames, 2). NaN marks an absent player, an unknown
    velocity or a ball that is not tracked. `pitch` is 105 x 68 unless given.

    Or give a kloppy tracking dataset alone, in any coordinates, for a surface for each of its frames.
    """
    if _is_dataset(positions, velocities, is_home, ball):
        return _of_dataset("fernandez", positions, pitch, cells, {})
    arrays: Any = _in_metres(positions, pitch), velocities, is_home, ball
    return surfaces.pitch_control(*arrays, pitch=STANDARD_PITCH if pitch is None else pitch, cells=cells)


def spearman_control(
    positions: "ArrayLike | TrackingDataset",
    velocities: ArrayLike | None = None,
    is_home: ArrayLike | None = None,
    ball: ArrayLike | None = None,
    *,
    possession: ArrayLike | None = None,
    home_attacks_right: ArrayLike | None = None,
    is_keeper: ArrayLike | None = None,
    pitch: tuple[float, float] | None = None,
    cells: tuple[int, int] = (105, 68),
) -> np.ndarray:
    """The home team's control by Spearman's model, from arrays or a dataset as for `pitch_control`.

    `possession` (1 home, -1 away, 0 unknown) and `home_attacks_right` are one value, or one for each frame.
    With `is_keeper` (players,) they decide who is offside and which keeper defends. With arrays they are 0, true
    and false unless given. A dataset has its own, of which the first two can be overruled.
    """
    given = {"possession": possession, "home_attacks_right": home_attacks_right, "is_keeper": is_keeper}
    state: Any = {name: value for name, value in given.items() if value is not None}
    if _is_dataset(positions, velocities, is_home, ball):
        if is_keeper is not None:
            raise ValueError("is_keeper must be left out for a kloppy dataset, whose keepers are found")
        return _of_dataset("spearman", positions, pitch, cells, state)
    arrays: Any = _in_metres(positions, pitch), velocities, is_home, ball
    return surfaces.spearman_control(*arrays, **state, pitch=STANDARD_PITCH if pitch is None else pitch, cells=cells)


def _is_dataset(positions: object, *others: object) -> bool:
    is_dataset = hasattr(positions, "metadata")
    if any((other is None) != is_dataset for other in others):
        raise ValueError("give positions, velocities, is_home and ball, or else a kloppy tracking dataset alone")
    return is_dataset


def _in_metres(positions: Any, pitch: Any) -> np.ndarray:
    positions = np.asarray(positions)
    if positions.ndim != 3 or positions.shape[2] != 2:
        return positions
    sample = positions[:: 1 + len(positions) // FRAMES_LOOKED_AT].astype(float)
    seen = np.isfinite(sample).all(axis=2)
    points, advice = sample[seen], "Give metres from the bottom left, or the kloppy dataset itself"
    several = seen.any(axis=0).sum() > 1 and np.ptp(points, axis=0).any()
    if several and (np.abs(points - 0.5) <= 0.7).all(axis=1).mean() > 0.9:
        raise ValueError(f"positions must be in metres, and these run from 0 to 1. {advice}")
    if len(points) >= 20 and (points < 0).any(axis=1).mean() > 0.6 and (np.abs(points) < (60, 40)).mean() > 0.95:
        raise ValueError(f"positions must start at a corner, and these lie around the centre spot. {advice}")
    # Only a warning, as people can stand beside a pitch.
    width = max(pitch[1], STANDARD_PITCH[1]) if np.shape(pitch) == (2,) else STANDARD_PITCH[1]
    beside = len(points) >= 20 and (points[:, 1] > width + 5).mean() > 0.1
    if beside and (np.abs(points - 50) <= 55).all():
        warnings.warn(f"Many positions are off the pitch, and they may run from 0 to 100. {advice}.", stacklevel=3)
    return positions


def _of_dataset(
    model: Any, dataset: Any, pitch: tuple[float, float] | None, cells: tuple[int, int], state: dict[str, Any]
) -> np.ndarray:
    # Arrays need not wait for kloppy and pandas.
    from footy_dagster.control.motion.tracks import Tracks
    from footy_dagster.sources.tracking.from_kloppy import match_from_kloppy, turned_frames

    tracks, turned = Tracks.of(match_from_kloppy(dataset, pitch)), turned_frames(dataset)
    if "possession" in state:
        tracks = replace(tracks, possession=np.broadcast_to(state["possession"], len(tracks)))
    if "home_attacks_right" in state:
        tracks = replace(tracks, home_attacks_right=np.asarray(state["home_attacks_right"]) != turned)
    control = tracks.surfaces(model, cells)
    control[turned] = control[turned, ::-1, ::-1]
    return control
