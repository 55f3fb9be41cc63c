"""From a provider's frames and sightings, in any order, to a match's arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numba import njit

from footy_dagster.actions.spadl import STANDARD_PITCH
from footy_dagster.errors import BadFile
from footy_dagster.sources.tracking.match import (
    LAST_PERIOD,
    MOST_TRACKS,
    Player,
    TrackedMatch,
    check_pitch,
    empty_positions,
    noting_early_end,
)
from footy_dagster.sources.tracking.metadata import Record
from footy_dagster.sources.tracking.squads import UNIDENTIFIED, Squads

# A ball this far below the grass is a provider's marker for "not seen".
BURIED_METRES = -5.0
# One player twice in a frame, this far apart, is two people.
TWO_PEOPLE_METRES = 0.5
# An unidentified player is the one of the frame before only if he is this near.
SAME_PERSON_METRES = 2.0


@dataclass(frozen=True)
class Frames:
    """A row for each record of the file, with NaN for what it does not say. `ball` is x, y and height in metres.

    `possession` is 1 for home, -1 for away and 0 for neither. It and `in_play` hold until a record says otherwise.
    """

    frame: np.ndarray
    period: np.ndarray
    seconds: np.ndarray
    ball: Sequence[np.ndarray]
    possession: np.ndarray | None = None
    in_play: np.ndarray | None = None
    ball_guessed: np.ndarray | None = None


@dataclass(frozen=True)
class Sightings:
    """`row` indexes the frames and `who` the squads' players. `run` is the tracker's own number for a body."""

    row: np.ndarray
    who: np.ndarray
    x: np.ndarray
    y: np.ndarray
    run: np.ndarray | None = None
    guessed: np.ndarray | None = None


def stated_pitch(metadata: Record, length: str, width: str, per_metre: float = 1) -> tuple[float, float] | None:
    sides = metadata.number(length), metadata.number(width)
    if not (sides[0] and sides[1]):
        return None
    return check_pitch(metadata.file, (sides[0] / per_metre, sides[1] / per_metre))


def pitch_problems(metadata: Path, pitch: tuple[float, float] | None) -> list[str]:
    length, width = STANDARD_PITCH
    return [] if pitch else [f"{metadata.name} gives no size of the pitch, which is taken as {length:g} x {width:g}."]


def per_frame(count: int, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Values that only some frames have, with NaN in the others."""
    spread = np.full(count, np.nan, np.float32)
    spread[rows[::-1]] = values[::-1]
    return spread


def counted_frames(times: np.ndarray, rate: float) -> np.ndarray:
    """How many frames each of these rising times comes after the first.

    Each step is rounded by itself: a clock may drift, or start again between two frames, and no two may get one number.
    """
    return np.r_[0, np.maximum(np.diff(times) * rate, 1).round().cumsum()]


def distinct_frames(period: np.ndarray, frame: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For files with a record for each sighting: each one's row among the frames, and each frame's first record."""
    with np.errstate(invalid="ignore"):  # whole numbers hash several times faster, and NaN is one like any other
        row, keys = pd.factorize((frame * 16 + period).astype(np.int64))
    first = np.empty(len(keys), np.int64)
    first[row[::-1]] = np.arange(len(row) - 1, -1, -1)
    return row.astype(np.int32), first


@njit(cache=True, nogil=True)
def _mark(peopled: np.ndarray, sighted: np.ndarray, row: np.ndarray, who: np.ndarray, x: np.ndarray) -> None:
    for one in range(len(row)):
        if who[one] >= 0 and np.isfinite(x[one]):
            peopled[row[one]] = sighted[who[one]] = True


@njit(cache=True, nogil=True)
def _place(
    positions: np.ndarray,
    guessed: np.ndarray,
    slots: np.ndarray,
    tracks: np.ndarray,
    sightings: tuple[np.ndarray, ...],
    origin: tuple[float, float],
) -> np.ndarray:
    """Fills in identified players. It marks the others, and those whose place in the frame is taken by another."""
    row, who, x, y, guesses = sightings
    left_over = np.zeros(len(row), np.bool_)
    for one in range(len(row)):
        slot, track = slots[row[one]], tracks[who[one]]
        place_x, place_y = x[one] + origin[0], y[one] + origin[1]
        if slot < 0 or who[one] < 0 or not np.isfinite(place_x + place_y):
            continue
        if track >= 0 and np.isnan(positions[slot, track, 0]):
            positions[slot, track, 0], positions[slot, track, 1] = place_x, place_y
            if len(guesses):
                guessed[slot, track] = guesses[one]
        else:
            left_over[one] = track < 0 or (
                abs(positions[slot, track, 0] - place_x) + abs(positions[slot, track, 1] - place_y) > TWO_PEOPLE_METRES
            )
    return left_over


@njit(cache=True, nogil=True)
def _share_tracks(slots: np.ndarray, runs: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A track for each sighting of one team, given in order of time: thousands of strangers fit in a few.

    A track rests for a frame between two of them, so that they are never taken for one run.
    """
    tracks, latest, count = np.empty(len(slots), np.int64), np.empty(MOST_TRACKS + 1, np.int64), 0
    for one in range(len(slots)):
        best, nearest = count, np.inf
        for track in range(count):
            last = latest[track]
            waited, apart = slots[one] - slots[last], np.hypot(x[one] - x[last], y[one] - y[last])
            if waited > 1:
                apart = SAME_PERSON_METRES
            elif runs[one] != runs[last] or apart >= (SAME_PERSON_METRES if waited else 1e-6):
                continue
            if apart < nearest:
                best, nearest = track, apart
        tracks[one] = best = min(best, MOST_TRACKS)
        latest[best], count = one, max(count, best + 1)
    return tracks


def _timed(frames: Frames) -> np.ndarray:
    """The seconds, with those that a frame lacks worked out from its number."""
    seconds, numbered = frames.seconds.astype(float), np.isfinite(frames.frame)
    for period in range(1, LAST_PERIOD + 1):
        inside = (frames.period == period) & numbered
        lacking, known = inside & np.isnan(seconds), inside & np.isfinite(seconds)
        if lacking.any():
            numbers, first = np.unique(frames.frame[known], return_index=True)
            if len(numbers) > 1:
                times, wanted = seconds[known][first], frames.frame[lacking]
                beyond = wanted - wanted.clip(numbers[0], numbers[-1])
                step = np.median(np.diff(times) / np.diff(numbers))
                seconds[lacking] = np.interp(wanted, numbers, times) + beyond * step
    return seconds


def _held(values: np.ndarray | None, period: np.ndarray) -> np.ndarray | None:
    if values is None or np.isnan(values).all():
        return None
    return pd.Series(values).groupby(period).ffill().fillna(0).to_numpy() if np.isnan(values).any() else values


def _with_strangers(file: Path, match: TrackedMatch, strangers: pd.DataFrame) -> TrackedMatch:
    strangers, players = strangers.sort_values("slot", kind="stable"), list(match.players)
    slot, track = strangers["slot"].to_numpy(), np.zeros(len(strangers), np.int64)
    for is_home in (True, False):
        chosen = strangers["is_home"].to_numpy() == is_home
        shared = _share_tracks(*(strangers[name].to_numpy(float)[chosen] for name in ("slot", "run", "x", "y")))
        track[chosen] = len(players) + shared
        players += [Player(is_home)] * (shared.max(initial=-1) + 1)
    positions, guessed = empty_positions(file, len(match.frame), len(players)), match.guessed
    positions[:, : len(match.players)], positions[slot, track] = match.positions, strangers[["x", "y"]]
    if guessed is not None:
        guessed = np.pad(guessed, [(0, 0), (0, len(players) - len(match.players))])
        guessed[slot, track] = strangers["guessed"]
    return replace(match, players=players, positions=positions, guessed=guessed)


def _in_order(frames: Frames, seconds: np.ndarray, peopled: np.ndarray) -> np.ndarray:
    """The records to use: those of play with players, in order, and the first of any that repeat a frame."""
    rows = np.flatnonzero(peopled & np.isin(frames.period, range(1, LAST_PERIOD + 1)))
    rows = rows[(np.abs(frames.frame[rows]) < 2**53) & (np.abs(seconds[rows]) < 2**53)]
    rows = rows[np.lexsort((frames.frame[rows], frames.period[rows]))]
    return rows[(np.diff(frames.frame[rows], prepend=-np.inf) != 0) | (np.diff(frames.period[rows], prepend=0) != 0)]


def assemble(
    file: Path,
    squads: Squads,
    frames: Frames,
    groups: Sequence[Sightings],
    *,
    stated_seconds: Mapping[int, float] | None = None,
    problems: Sequence[str] = (),
    origin: tuple[float, float] | None = None,
    by_shirt: bool = False,
) -> TrackedMatch:
    """Places are metres from `origin`, which is the centre spot unless given. `file` is named for any fault.

    Where players are known `by_shirt`, a second wearer of one in a frame is another person, and not a repeat.
    """
    seconds, pitch = _timed(frames), squads.fixture.pitch
    origin = origin or (pitch[0] / 2, pitch[1] / 2)
    # Each has a last entry for the -1 of a sighting that is of nobody, or in no frame.
    peopled, sighted = np.zeros(len(seconds) + 1, bool), np.zeros(len(squads.players) + 1, bool)
    for group in groups:
        _mark(peopled, sighted, group.row, group.who, group.x)
    rows = _in_order(frames, seconds, peopled[:-1])
    if not len(rows):
        raise BadFile(file, "has no frames with a number, a time and players in a period of play")
    sighted[[*UNIDENTIFIED.values(), -1]] = False
    slots, tracks = np.full(len(peopled), -1), np.where(sighted, np.cumsum(sighted) - 1, -1)
    slots[rows] = np.arange(len(rows))

    positions = empty_positions(file, len(rows), int(sighted.sum()))
    guessed, strangers = np.zeros(positions.shape[:2], bool), []
    is_home = np.array([player.is_home for player in squads.players])
    for group in groups:
        guesses = np.zeros(0, bool) if group.guessed is None else group.guessed
        left_over = _place(positions, guessed, slots, tracks, (group.row, group.who, group.x, group.y, guesses), origin)
        left = np.flatnonzero(left_over)
        left = left if by_shirt else left[tracks[group.who[left]] < 0]
        columns = {
            "slot": slots[group.row[left]],
            "is_home": is_home[group.who[left]],
            "run": 0 if group.run is None else np.nan_to_num(group.run[left]),
            "x": group.x[left] + origin[0],
            "y": group.y[left] + origin[1],
            "guessed": False if group.guessed is None else group.guessed[left],
        }
        strangers += [pd.DataFrame(columns)] if len(left) else []

    x, y, height = (np.asarray(values[rows], np.float32) for values in frames.ball)
    ball, buried = np.column_stack([x + origin[0], y + origin[1]]), height < BURIED_METRES
    ball[buried] = height[buried] = np.nan
    possession, in_play = (_held(values, frames.period) for values in (frames.possession, frames.in_play))
    untimed = peopled[:-1] & (frames.period >= 1) & ~np.isfinite(seconds + frames.frame)
    if untimed.any():
        problems = [*problems, f"{untimed.sum():,} frames have no number or no time, and are left out."]
    match = TrackedMatch(
        squads.fixture,
        [squads.players[number] for number in np.flatnonzero(sighted)],
        frames.frame[rows],
        frames.period[rows],
        seconds[rows].round(6),
        positions,
        ball,
        None if possession is None else possession[rows].astype(np.int8),
        None if in_play is None else in_play[rows] == 1,
        problems=list(problems),
        ball_height=None if np.isnan(height).all() else height,
        guessed=guessed if any(group.guessed is not None and group.guessed.any() for group in groups) else None,
        ball_guessed=None if frames.ball_guessed is None else frames.ball_guessed[rows],
    )
    match = _with_strangers(file, match, pd.concat(strangers)) if strangers else match
    return match if stated_seconds is None else noting_early_end(match, file, frames.period, seconds, stated_seconds)
