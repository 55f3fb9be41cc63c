"""The one shape that every provider's tracking is read into."""

import csv
import json
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from xml.etree.ElementTree import ParseError

import numpy as np
import pandas as pd
import pyarrow as pa

from footy_dagster.actions.spadl import STANDARD_PITCH
from footy_dagster.errors import BadFile
from footy_dagster.storage.freshness import digest

LAST_PERIOD = 4
# Anything further off the pitch is a provider's marker for "not seen".
SURROUND_METRES = 15.0
# Three hours at 60 frames a second, and two squads with room for unidentified players.
MOST_FRAMES = 650_000
MOST_TRACKS = 100
KEEPER_METRES = 22.0
# Tracking may stop this long before the final whistle that its metadata gives.
EARLY_END_SECONDS = 30.0
PARSER_ERRORS = (json.JSONDecodeError, ParseError, csv.Error, pa.ArrowInvalid, UnicodeDecodeError, EOFError, zlib.error)


@dataclass(frozen=True)
class Team:
    team_id: str
    name: str
    goals: int | None = None


@dataclass(frozen=True)
class Player:
    """Whose a track is. Unidentified players have only a side."""

    is_home: bool
    player_id: str | None = None
    name: str | None = None
    full_name: str | None = None
    position: str | None = None
    birth_date: str | None = None
    shirt: int | None = None
    role: str | None = None


@dataclass(frozen=True)
class Fixture:
    """`kickoff` is in UTC, and `pitch` is the length and width in metres."""

    home: Team
    away: Team
    pitch: tuple[float, float] = STANDARD_PITCH
    competition: str | None = None
    season: str | None = None
    kickoff: datetime | None = None
    simulated: bool = False


@dataclass(frozen=True)
class TrackedMatch:
    """Arrays with a row for each frame, in metres from the bottom left, with NaN for what was not seen.

    `positions` is (frames, players, 2), and `seconds` count from the period's start. `possession` (1 home,
    -1 away, 0 unknown), `in_play` and `ball_height` are None unless the provider gives them. So are `guessed`,
    which is (frames, players), and `ball_guessed`: true for a place that the provider filled in without seeing it.
    A match that is `cut_short` shows a sign of being cut off. `given_frame` has the numbers from before `tidy`.
    """

    fixture: Fixture
    players: list[Player]
    frame: np.ndarray
    period: np.ndarray
    seconds: np.ndarray
    positions: np.ndarray
    ball: np.ndarray
    possession: np.ndarray | None = None
    in_play: np.ndarray | None = None
    events: pd.DataFrame | None = None
    problems: list[str] = field(default_factory=list)
    ball_height: np.ndarray | None = None
    guessed: np.ndarray | None = None
    ball_guessed: np.ndarray | None = None
    cut_short: bool = False
    given_frame: np.ndarray | None = None

    @property
    def is_home(self) -> np.ndarray:
        return np.array([player.is_home for player in self.players], bool)

    @property
    def is_keeper(self) -> np.ndarray:
        return np.array([player.position == "goalkeeper" for player in self.players], bool)

    @property
    def seen(self) -> np.ndarray:
        return np.isfinite(self.positions[..., 0])

    def rows(self, chosen: np.ndarray) -> "TrackedMatch":
        arrays = {name: value[chosen] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return replace(self, **arrays)


@contextmanager
def reading(file: Path, what: str, *others: type[Exception]) -> Iterator[None]:
    """What a library's parser or decompressor says of a broken file becomes a BadFile. Other errors are Footy's."""
    try:
        yield
    except (*PARSER_ERRORS, *others, OSError) as error:
        if isinstance(error, OSError) and error.errno:  # the disk's fault, where a decompressor's has no number
            raise
        detail = "it is cut off" if isinstance(error, EOFError) else str(error).partition("\n")[0][:200]
        raise BadFile(file, f"cannot be read as {what}: {detail}") from error


def safe_id(own: str) -> str:
    """A match's id as it can name a file. Different ones stay different."""
    safe = re.sub(r"[^A-Za-z0-9-]+", "_", own)[:60]
    return safe if safe == own else f"{safe}-{digest(own)[:8]}"


def utc(moment: object) -> datetime | None:
    stamp = pd.to_datetime(moment, utc=True, errors="coerce")
    return None if pd.isna(stamp) else stamp.tz_localize(None).to_pydatetime(warn=False)


def empty_positions(file: Path, frames: int, tracks: int) -> np.ndarray:
    if frames > MOST_FRAMES or tracks > MOST_TRACKS:
        raise BadFile(
            file,
            f"has {frames:,} frames of {tracks} players, and the limit is {MOST_FRAMES:,} of {MOST_TRACKS}",
        )
    return np.full((frames, tracks, 2), np.nan, np.float32)


def check_pitch(file: Path, pitch: tuple[float, float]) -> tuple[float, float]:
    if not (20 <= pitch[0] <= 130 and 10 <= pitch[1] <= 100):
        raise BadFile(file, f"is for a pitch of {pitch[0]:g} x {pitch[1]:g}, which cannot be metres")
    return pitch


def noting_early_end(
    match: TrackedMatch, file: Path, period: np.ndarray, seconds: np.ndarray, stated_seconds: Mapping[int, float]
) -> TrackedMatch:
    """Notices a file that is cut off between two records, by the length that the metadata gives each period.

    Where it gives none, a provider's file is still of a whole match.
    """
    stated = {number: length for number, length in stated_seconds.items() if 0 < number <= LAST_PERIOD and length > 0}
    last = max(stated, default=1)
    reached = np.fmax.reduce(seconds[period == last], initial=0)
    if stated and stated[last] - reached > EARLY_END_SECONDS:
        sign = f"it lacks the last {(stated[last] - reached) / 60:.1f} minutes of period {last}"
    elif not stated and reached > EARLY_END_SECONDS and not (period > 1).any():
        sign = f"it stops after {reached / 60:.1f} minutes of period 1"
    else:
        return match
    return cut_off(match, file, sign)


def cut_off(match: TrackedMatch, file: Path, sign: str) -> TrackedMatch:
    return replace(match, cut_short=True, problems=[*match.problems, f"{file.name} may be cut off: {sign}."])


def _clear_strays(points: np.ndarray, pitch: tuple[float, float]) -> tuple[np.ndarray, int]:
    """Blanks what is far off the pitch in (frames, n, 2). It returns which points stay, and how many went."""
    # Whole rows are compared at once, and each pair of flags read as one number, as numpy is slow on pairs.
    flat = points.reshape(len(points), 2 * points.shape[1])
    high = np.tile(np.add(pitch, SURROUND_METRES), points.shape[1]).astype(np.float32)
    near = ((flat >= -SURROUND_METRES) & (flat <= high)).view(np.uint16) == 0x0101
    strays = (np.isnan(flat).view(np.uint16) != 0x0101) & ~near
    if count := int(np.count_nonzero(strays)):
        points[strays] = np.nan
    return near, count


def tidy(match: TrackedMatch, file: Path) -> TrackedMatch:
    """Only frames of play with players, once each and in order; only players who are seen; keepers named."""
    pitch = check_pitch(file, match.fixture.pitch)
    match = replace(match, positions=np.ascontiguousarray(match.positions), ball=np.ascontiguousarray(match.ball))
    _clear_strays(match.ball[:, None], pitch)
    seen, strays = _clear_strays(match.positions, pitch)
    if strays > np.count_nonzero(seen):
        raise BadFile(file, "has most players far off the pitch, so its coordinates are in another unit")

    played = (match.period >= 1) & (match.period <= LAST_PERIOD) & np.isfinite(match.seconds)
    rows = np.flatnonzero(played & seen.any(axis=1))
    if not len(rows):
        raise BadFile(file, "has no frames with players in a period of play")
    rows = rows[np.lexsort((match.frame[rows], match.period[rows]))]
    rows = rows[np.r_[True, (np.diff(match.frame[rows]) != 0) | (np.diff(match.period[rows]) != 0)]]
    if not np.array_equal(rows, np.arange(len(seen))):
        match, seen = match.rows(rows), seen[rows]
    if not (used := seen.any(axis=0)).all():
        match = replace(
            match,
            players=[match.players[track] for track in np.flatnonzero(used)],
            positions=match.positions.compress(used, axis=1),
            guessed=None if match.guessed is None else match.guessed.compress(used, axis=1),
        )
    frame = _numbered_once(match.frame.clip(-(2**53), 2**53).astype(np.int64), match.period)
    match = replace(match, frame=frame, given_frame=match.frame, period=match.period.astype(np.int32))
    _check(match, file)
    return with_keepers(match)


def _numbered_once(frame: np.ndarray, period: np.ndarray) -> np.ndarray:
    """The provider's frame numbers, moved up where a period starts counting again."""
    for start in np.flatnonzero(np.diff(period)) + 1:
        frame[start:] += max(0, frame[start - 1] + 1 - frame[start])
    return frame


def _check(match: TrackedMatch, file: Path) -> None:
    backwards = np.flatnonzero((np.diff(match.seconds) < 0) & (np.diff(match.period) == 0))
    if len(backwards):
        raise BadFile(file, f"has a clock that runs backwards at frame {match.frame[backwards[0] + 1]}")
    if match.frame[0] < 0 or match.frame[-1] >= 2**31:
        raise BadFile(file, "has frame numbers that are negative or above two billion")
    if match.is_home.all() or not match.is_home.any():
        raise BadFile(file, "shows the players of only one team")


def _mean_x(x: np.ndarray, axis: int | None = None) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return np.nansum(x, axis=axis, dtype=float) / np.isfinite(x).sum(axis=axis)


def home_attacks_right(match: TrackedMatch) -> np.ndarray:
    """For each frame. It goes by where keepers, or else teams, stand: metadata can be wrong about ends."""
    right = np.ones(len(match.frame), bool)
    home, keeper = match.is_home, match.is_keeper
    for period in np.unique(match.period):
        x = match.positions[match.period == period, :, 0] - match.fixture.pitch[0] / 2
        home_end = _mean_x(x[:, keeper] * np.where(home[keeper], 1, -1))
        if np.isnan(home_end):
            home_end = _mean_x(x[:, home]) - _mean_x(x[:, ~home])
        right[match.period == period] = not home_end > 0
    return right


def with_keepers(match: TrackedMatch) -> TrackedMatch:
    """In a team with no stated keeper, one who stays near his goal and is nearly always last man is one."""
    if match.is_keeper[match.is_home].any() and match.is_keeper[~match.is_home].any():
        return match
    players, length = list(match.players), match.fixture.pitch[0]
    sample = match.rows(np.arange(0, len(match.frame), 1 + len(match.frame) // 5000))
    right = home_attacks_right(sample)[:, None] == match.is_home
    depth = np.where(right, sample.positions[..., 0], length - sample.positions[..., 0])
    for side in (match.is_home, ~match.is_home):
        if not match.is_keeper[side].any():
            last_man = depth == np.fmin.reduce(depth[:, side], axis=1, keepdims=True)
            mostly_last = last_man.sum(axis=0) > 0.8 * sample.seen.sum(axis=0)
            for track in np.flatnonzero(side & mostly_last & (_mean_x(depth, axis=0) < KEEPER_METRES)):
                if players[track].player_id and not players[track].position:
                    players[track] = replace(players[track], position="goalkeeper")
    return replace(match, players=players)
