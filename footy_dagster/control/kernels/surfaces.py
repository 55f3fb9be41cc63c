"""Control surfaces from arrays: checked shapes, spread over all cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import ArrayLike

from footy_dagster.control.kernels.grid import fill_control
from footy_dagster.control.kernels.lanes import in_lanes
from footy_dagster.control.kernels.spearman import fill_spearman

# Below this many cells, starting a thread costs more than it saves.
CELLS_PER_TASK = 2_000_000
TILE_CELLS = 4

Result = TypeVar("Result")


def in_spans(work: Callable[[slice], Result], frames: int, span: int) -> list[Result]:
    """Run `work` on each span of frames, on as many threads as numba is set to use.

    Plain threads, because numba's own pool is unsafe after a fork or when two threads call it at once.
    """
    spans = [slice(start, min(start + span, frames)) for start in range(0, frames, span)]
    if len(spans) < 2 or numba.get_num_threads() == 1:
        return list(map(work, spans))
    with ThreadPoolExecutor(numba.get_num_threads()) as pool:
        return list(pool.map(work, spans))


def side_by_side(*jobs: Callable[[], Any]) -> list[Any]:
    """Each job's result. While one is in a part that takes a single core, the others use the rest."""
    return in_spans(lambda span: jobs[span.start](), len(jobs), 1)


def pitch_control(
    positions: ArrayLike,
    velocities: ArrayLike,
    is_home: ArrayLike,
    ball: ArrayLike,
    *,
    pitch: tuple[float, float] = (105.0, 68.0),
    cells: tuple[int, int] = (105, 68),
) -> np.ndarray:
    """Fernández and Bornn's model. `control.calls` describes the arrays of both models."""
    out, p, v, home, b = _checked(positions, velocities, is_home, ball, pitch, cells)
    _fill(out, lambda s: fill_control(out[s], p[s], v[s], b[s], home, float(pitch[0]), float(pitch[1])))
    return out


def spearman_control(
    positions: ArrayLike,
    velocities: ArrayLike,
    is_home: ArrayLike,
    ball: ArrayLike,
    *,
    possession: ArrayLike = 0,
    home_attacks_right: ArrayLike = True,
    is_keeper: ArrayLike = False,
    pitch: tuple[float, float] = (105.0, 68.0),
    cells: tuple[int, int] = (105, 68),
) -> np.ndarray:
    out, p, v, home, b = _checked(positions, velocities, is_home, ball, pitch, cells)
    if np.asarray(possession).dtype == bool or not np.isin(possession, (1, 0, -1)).all():
        raise ValueError("possession must be 1 for home, -1 for away or 0 if unknown")
    owner = _shaped("possession", possession, (len(p),), np.int8, repeat=True)
    right = _shaped("home_attacks_right", home_attacks_right, (len(p),), np.bool_, repeat=True)
    keeper = _shaped("is_keeper", is_keeper, home.shape, np.bool_, repeat=True)
    if cells[0] < TILE_CELLS:
        centres = cell_centres(pitch, cells)[None]
        return spearman_at(centres, p, v, b, home, keeper, owner, right, length=pitch[0]).reshape(out.shape)
    flat, (points, places) = out.reshape(len(out), out.shape[1] * out.shape[2]), _tiles(*pitch, *cells)

    def fill(s: slice) -> None:
        fill_spearman(flat[s], points, places, p[s], v[s], b[s], home, keeper, owner[s], right[s], float(pitch[0]))

    _fill(out, fill)
    return out


def spearman_at(points: np.ndarray, positions: np.ndarray, *others: np.ndarray, length: float) -> np.ndarray:
    """Home control at (frames or 1, points, 2). The arrays are as `fill_spearman` takes them."""
    padded = in_lanes(points)
    out, places = np.empty((len(positions), padded.shape[2]), np.float32), np.arange(0, padded.shape[2], TILE_CELLS)
    fill_spearman(out, padded, places.reshape(-1, TILE_CELLS), positions, *others, float(length))
    return np.ascontiguousarray(out[:, : points.shape[1]])


def cell_centres(pitch: tuple[float, float], cells: tuple[int, int]) -> np.ndarray:
    """(cells y x cells x, 2), row by row from the bottom left."""
    x, y = ((np.arange(count) + 0.5) * side / count for side, count in zip(pitch, cells, strict=True))
    return np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)


@lru_cache(maxsize=4)
def _tiles(length: float, width: float, columns: int, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The cells in squares of 4 x 4, where few players matter, and where each square's rows start in the grid.

    The last squares each way overlap those before them.
    """
    columns, rows, within = int(columns), int(rows), np.arange(TILE_CELLS)
    left = np.arange(0, columns, TILE_CELLS).clip(max=columns - TILE_CELLS)
    row = (np.arange(0, rows, TILE_CELLS)[:, None, None] + within).clip(max=rows - 1)
    places = (row * columns + left[:, None]).reshape(-1, TILE_CELLS)
    cells = (places[..., None] + within).ravel()
    return in_lanes(cell_centres((length, width), (columns, rows))[None, cells]), places


def _fill(out: np.ndarray, work: Callable[[slice], None]) -> None:
    frames, rows, columns = out.shape
    in_spans(work, frames, max(1, CELLS_PER_TASK // (rows * columns)))


def _shaped(name: str, values: ArrayLike, shape: tuple[int, ...], dtype: type, repeat: bool = False) -> np.ndarray:
    array = np.asarray(values)
    if repeat and array.ndim == 0:
        array = np.full(shape, array)
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape} to go with positions, not {array.shape}")
    if dtype is np.bool_ and array.dtype != dtype and not np.isin(array, (0, 1)).all():
        raise ValueError(f"{name} must hold only true and false")
    # One layout and one type, so that each kernel is compiled once.
    return np.require(array, dtype, ["C", "W"])


def _checked(
    positions: ArrayLike,
    velocities: ArrayLike,
    is_home: ArrayLike,
    ball: ArrayLike,
    pitch: tuple[float, float],
    cells: tuple[int, int],
) -> tuple[np.ndarray, ...]:
    """An empty result, and the arrays as the kernels take them."""
    shape = np.shape(positions)
    if len(shape) != 3 or shape[2] != 2:
        raise ValueError(f"positions must have shape (frames, players, 2), not {shape}")
    if np.shape(pitch) != (2,) or not all(0 < side < np.inf for side in pitch):
        raise ValueError(f"pitch must be a positive length and width in metres, not {pitch}")
    if np.shape(cells) != (2,) or not all(count >= 1 and count % 1 == 0 for count in cells):
        raise ValueError(f"cells must be two whole numbers of at least 1, not {cells}")
    return (
        np.empty((shape[0], int(cells[1]), int(cells[0])), np.float32),
        _shaped("positions", positions, shape, np.float64),
        _shaped("velocities", velocities, shape, np.float64),
        _shaped("is_home", is_home, shape[1:2], np.bool_),
        _shaped("ball", ball, (shape[0], 2), np.float64),
    )
