"""The control surfaces of a home's matches. Working one out is quicker than reading it, so only the tracks are kept."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from footy_dagster.control import tables
from footy_dagster.control.motion.stored import read_tracks
from footy_dagster.errors import FootyError
from footy_dagster.storage.home import Home
from footy_dagster.storage.settings import read_settings
from footy_dagster.storage.store import Store


class ControlSpan(NamedTuple):
    """Frame numbers, and home control as float32 (frames, cells y, cells x) from the bottom left."""

    frames: np.ndarray
    control: np.ndarray


def read_control(
    match_id: str, first: int, last: int | None = None, *, home: Home | Path | str | None = None
) -> ControlSpan:
    """The surfaces from frame `first` to frame `last`, both included, or of `first` alone, by the home's settings.

    Frames are numbered as in `team_control`. Those without players are not stored, so a span can have gaps.
    """
    home = home if isinstance(home, Home) else Home.at(home)
    store, last = Store(home.tables), first if last is None else last
    files = {table: store.file(table, match_id) for table in tables.MOTION_TABLES}
    if not all(file.exists() for file in files.values()):
        raise FootyError(f"{home.root} has no pitch control for {match_id!r}. Add its tracking, then build.")
    tracks = read_tracks(files, first, last)
    if not len(tracks):
        frames = store.read(tables.TRACKED_FRAMES, ["frame"], [match_id])["frame"]
        wanted = f"frame {first}" if first == last else f"frames from {first} to {last}"
        raise FootyError(
            f"{match_id} has no {wanted} with players. Its frames run from {frames.min()} to {frames.max()}."
        )
    settings = read_settings(home.settings_file).control
    return ControlSpan(tracks.frame, tracks.surfaces(settings.model, settings.cells))
