"""Runs off the ball in attack.

danger opened = the most by which the team's danger exceeds what it would be, had the runner stayed where he was
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from footy_dagster.actions.spadl import STANDARD_PITCH
from footy_dagster.control.kernels.surfaces import in_spans
from footy_dagster.control.motion.tracks import Tracks
from footy_dagster.control.motion.velocity import frame_step
from footy_dagster.control.space.windows import drawn_away
from footy_dagster.control.territory.ground import attackers, centres, danger, depths, last_line
from footy_dagster.control.value.lookup import as_attacking

# A run lasts while he is faster than a jog, and has a second at 15 km/h.
JOG_SPEED, RUN_SPEED, RUN_SECONDS = 3.5, 15 / 3.6, 1.0
BALL_COMES_SECONDS = 2.0
LINE_METRES, FORWARD_METRES, PASS_METRES = 1.0, 5.0, 30.0
LOOKS, SPAN_RUNS = 6, 128


def _bursts(tracks: Tracks, speed: np.ndarray, touching: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each run's track, and its first and last row. Whoever last played the ball is running with it."""
    changed = np.r_[True, np.diff(tracks.possession) != 0] | ~tracks.in_play
    last = pd.Series(touching).where((touching >= 0) | changed).ffill().to_numpy()
    moving = attackers(tracks) & ~tracks.squad.is_keeper & (speed >= JOG_SPEED) & tracks.live[:, None]
    moving &= last[:, None] != np.arange(speed.shape[1])
    moving[1:] &= (np.diff(tracks.stretch) == 0)[:, None]
    edges = np.diff(moving.T.astype(np.int8), prepend=np.int8(0), append=np.int8(0))
    (track, start), stop = np.nonzero(edges == 1), np.nonzero(edges == -1)[1]
    fast = np.pad((speed >= RUN_SPEED).T.cumsum(axis=1, dtype=np.int32), [(0, 0), (1, 0)])
    long = (fast[track, stop] - fast[track, start]) * frame_step(tracks.period, tracks.seconds) >= RUN_SECONDS - 1e-6
    order = np.argsort(start[long], kind="stable")
    return track[long][order], start[long][order], stop[long][order] - 1


def _markers(opening: Tracks, closing: Tracks, track: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The opponent who left a teammate to follow each runner, and that teammate, or -1 for both."""
    throughout, each = opening.seen & closing.seen, np.arange(len(track))
    ours = attackers(opening) & throughout
    followed, left = drawn_away(opening.positions, closing.positions, ours, ~ours & throughout)
    pairs = followed[each, track][:, None] & left
    freed, marker = np.divmod(pairs.reshape(len(track), ours.shape[1] ** 2).argmax(axis=1), ours.shape[1])
    found = pairs.any(axis=(1, 2))
    return np.where(found, marker, -1), np.where(found, freed, -1)


def _opened(tracks: Tracks, threat: np.ndarray, runs: pd.DataFrame) -> np.ndarray:
    """Judged at a few moments of each run. A marker whom he drew stays with the teammate instead."""
    rows = np.linspace(runs["start"], runs["end"], LOOKS + 1, axis=1)[:, 1:].round().astype(int).ravel()
    start, track, marker, freed = runs[["start", "track", "marker", "freed"]].to_numpy().repeat(LOOKS, axis=0).T
    real, each, drew = tracks[rows], np.arange(len(rows)), marker >= 0
    positions, velocities = real.positions.copy(), real.velocities.copy()
    positions[each, track], velocities[each, track] = tracks.positions[start, track], 0
    beside = real.positions[each, freed] + tracks.positions[start, marker] - tracks.positions[start, freed]
    drew &= real.seen[each, freed] & real.seen[each, marker]
    positions[drew, marker[drew]], velocities[drew, marker[drew]] = beside[drew], real.velocities[drew, freed[drew]]
    shown = real.shows(centres(real))
    without = replace(real, positions=positions, velocities=velocities)
    rise = danger(real, threat, shown).sum(axis=1) - danger(without, threat, shown).sum(axis=1)
    return rise.reshape(-1, LOOKS).max(axis=1).clip(min=0)


def _ball_came(tracks: Tracks, touching: np.ndarray, track: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Whether he plays the ball soon after the run, which ends if he gets it sooner."""
    clock = tracks.stretch * 1e5 + tracks.seconds
    stop = np.searchsorted(clock, clock[end] + BALL_COMES_SECONDS, side="right")
    return np.array([own in touching[first:last] for own, first, last in zip(track, end, stop, strict=True)], bool)


def find_runs(tracks: Tracks, touching: np.ndarray, threat: np.ndarray) -> pd.DataFrame:
    """The rows of runs. One that is of none of the kinds only keeps up with play, and is left out."""
    speed = tracks.speeds
    track, start, end = _bursts(tracks, speed, touching)
    opening, closing, each = tracks[start], tracks[end], np.arange(len(track))
    marker, freed = _markers(opening, closing, track)
    bursts = pd.DataFrame({"track": track, "start": start, "end": end, "marker": marker, "freed": freed})
    opened = np.concatenate([[], *in_spans(lambda span: _opened(tracks, threat, bursts[span]), len(track), SPAN_RUNS)])

    path = np.stack([opening.positions[each, track], closing.positions[each, track]], axis=1)
    (began, ended), line = depths(opening, path).T, last_line(closing)
    # The defence drops as he runs, so he is in behind once he is level with it, and past where it stood.
    behind = (ended >= line - LINE_METRES) & (ended > last_line(opening).clip(min=0)) & np.isfinite(line)
    behind &= (ended - began >= FORWARD_METRES) & (depths(opening, opening.ball[:, None])[:, 0] < last_line(opening))
    in_range = np.linalg.norm(path[:, 1] - closing.ball, axis=1) <= PASS_METRES
    places = as_attacking(path, opening.attacks_right(opening.possession), tracks.pitch) * STANDARD_PITCH
    runs = pd.DataFrame(
        {
            **{name: getattr(opening, name) for name in ("frame", "period", "seconds")},
            "end_seconds": closing.seconds,
            "team_id": tracks.squad.team_id[track],
            "player_id": tracks.squad.player_id[track],
            "kind": np.select([behind, marker >= 0, in_range], ["in_behind", "draw_marker", "to_receive"], ""),
            "danger_opened": opened,
            "ball_came": _ball_came(tracks, touching, track, end),
            "freed_player_id": np.where(freed >= 0, tracks.squad.player_id[freed], None),
            "top_speed": [
                speed[first : last + 1, own].max() for own, first, last in zip(track, start, end, strict=True)
            ],
            **dict(zip(("start_x", "start_y", "end_x", "end_y"), places.reshape(-1, 4).T, strict=True)),
        }
    )
    return runs[runs["kind"] != ""].reset_index(drop=True)
