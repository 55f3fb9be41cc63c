"""Reads a match from its newest files that are whole. Lines of text can be cut off and still be read."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

from footy_dagster.errors import BadFile
from footy_dagster.sources.library import is_start_of, raw_name
from footy_dagster.sources.tracking.match import TrackedMatch
from footy_dagster.sources.tracking.metrica_events import with_events
from footy_dagster.sources.tracking.readers import read_match
from footy_dagster.sources.tracking.remembered import remembered
from footy_dagster.sources.tracking.versions import EventFile, MatchFiles

# A correction may lose this share of the tracking's time, or of the time up to the last event.
TRIMMED_TRACKING, TRIMMED_EVENTS = 0.01, 0.05
# The median distance from the ball of events that are surely this game's, and of those that surely are not.
NEAR_METRES, FAR_METRES = 3, 10
# Over this many seconds or more, two versions of one game have the ball this alike.
COMPARED_SECONDS, LEAST_CORRELATION = 300, 0.4
# And no two games have it this alike.
SURE_SECONDS, SURE_CORRELATION = 20, 0.95


def read_newest(files: MatchFiles) -> tuple[TrackedMatch, list[BadFile]]:
    """The match, and why its newest files were passed over. Raises BadFile if no version can be read."""
    best: tuple[MatchFiles, TrackedMatch] | None = None
    faults: list[BadFile] = []
    # Of versions that differ only in an optional or a shared file, the newest that can be read is enough.
    for _, alike in groupby((*files.older, files.with_events(())), lambda version: version.parts):
        faults = []
        for version in reversed(list(alike)):
            try:
                match = read_match(version)
                if best:
                    _check_whole(version, match, *best)
            except BadFile as error:
                faults = faults or [error]
            else:
                best = version, match
                break
    if best is None:
        raise faults[0]
    faults = [BadFile(fault.file, f"{fault.problem}. The older version counts") for fault in faults]
    match, event_faults = _with_newest_events(best[1], files.event_files)
    return match, faults + event_faults


def _cut_off(new: Path, old: Path) -> BadFile:
    return BadFile(new, f"is cut off: it has less than {raw_name(old)}. If it is right, `footy remove` that one")


def _seconds(match: TrackedMatch) -> float:
    return sum(float(np.ptp(match.seconds[match.period == period])) for period in np.unique(match.period))


def _ball_correlation(one: TrackedMatch, other: TrackedMatch, fewest_seconds: int) -> float:
    """Of the ball's distance from the centre in each second, which survives a correction that turns the pitch."""
    distances = [
        pd.Series(np.linalg.norm(match.ball - np.divide(match.fixture.pitch, 2), axis=1))
        .groupby([match.period, match.seconds.round()])
        .mean()
        for match in (one, other)
    ]
    return pd.concat(distances, axis=1).corr(min_periods=fewest_seconds).iloc[0, 1]


def _plays_alike(old: MatchFiles, new: MatchFiles) -> bool:
    # A cut-off file may not read, and its whole copy is the same game too.
    if all(is_start_of(*pair) for pair in zip(old.position_files, new.position_files, strict=False)):
        return True
    try:
        return bool(_ball_correlation(read_match(old), read_match(new), SURE_SECONDS) > SURE_CORRELATION)
    except BadFile:
        return False


def is_same_game(old: MatchFiles, new: MatchFiles) -> bool:
    """Whether the ball surely goes the same way in both."""
    return remembered(new.files[0], (sorted(old.parts), sorted(new.parts)), lambda: _plays_alike(old, new))


def _check_whole(new: MatchFiles, match: TrackedMatch, old: MatchFiles, old_match: TrackedMatch) -> None:
    pairs = list(zip(new.position_files, old.position_files, strict=False))
    for pair in pairs:
        if is_start_of(*pair):
            raise _cut_off(*pair)
    if new.positions == old.positions:
        return
    if _ball_correlation(match, old_match, COMPARED_SECONDS) < LEAST_CORRELATION:
        problem = f"has the ball elsewhere than {raw_name(old.position_files[0])}, and waits for its own game's files"
        raise BadFile(new.position_files[0], problem)
    if _seconds(match) < (1 - TRIMMED_TRACKING) * _seconds(old_match):
        raise _cut_off(*min(pairs, key=lambda pair: pair[0].stat().st_size - pair[1].stat().st_size))


def _metres_from_ball(match: TrackedMatch) -> float:
    """The events' median distance from the ball. NaN if the ball is unseen or still, and so says nothing."""
    assert match.events is not None
    ball = match.ball[match.events["row"]]
    apart = np.linalg.norm(match.events[["start_x", "start_y"]].to_numpy() - ball, axis=1)
    known = np.isfinite(apart)
    moves = known.sum() >= 3 and np.ptp(ball[known], axis=0).max() > NEAR_METRES
    return float(np.median(apart[known])) if moves else np.nan


def _last_row(match: TrackedMatch) -> int:
    return -1 if match.events is None else int(match.events["row"].max())


def _with_newest_events(bare: TrackedMatch, files: Sequence[EventFile]) -> tuple[TrackedMatch, list[BadFile]]:
    """Where the ball was settles whose events they are. Failing that, the order of arrival does."""
    best, best_file = bare, None
    faults: list[BadFile] = []
    for file in files:
        match = with_events(bare, file.path)
        if match.events is None:
            if file.own:
                faults = [BadFile(file.path, match.problems[-1].removeprefix(f"{file.path.name} "))]
        elif (metres := _metres_from_ball(match)) > FAR_METRES:
            if not file.shared:
                problem = f"has events {metres:.0f} m from the tracked ball, and waits for the tracking of its own game"
                faults = [BadFile(file.path, problem)]
        elif file.own or metres < NEAR_METRES:
            ends_early = _last_row(match) < _last_row(best) - TRIMMED_EVENTS * len(bare.frame)
            if best_file and (ends_early or is_start_of(file.path, best_file)):
                faults = [_cut_off(file.path, best_file)]
            else:
                best, best_file, faults = match, file.path, []
    return best, faults
