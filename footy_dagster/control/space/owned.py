"""Who owns valuable space, and which team holds each part of the pitch (Fernández and Bornn, 2018).

owned space Q = the team's control x the pitch's value, where the player stands
"""

import numpy as np
import pandas as pd

from footy_dagster.control.kernels.influence import weigh_influence
from footy_dagster.control.kernels.lanes import compiled, in_lanes
from footy_dagster.control.kernels.surfaces import in_spans
from footy_dagster.control.motion.tracks import ControlModel, Tracks
from footy_dagster.control.motion.velocity import frame_step
from footy_dagster.control.space.phases import (
    CHANNELS,
    PHASES,
    SPELL_SECONDS,
    THIRDS,
    in_transition,
    samples,
    zone_sums,
)
from footy_dagster.control.value.lookup import CELLS, CENTRES, as_attacking, value_at

SPAN_FRAMES = 4096


def owned_space(tracks: Tracks, surface: np.ndarray, model: ControlModel) -> np.ndarray:
    """Q for both teams, each valuing the goal that it attacks: (frames, tracks), NaN where unknown."""
    owned = np.full(tracks.positions.shape[:2], np.nan, np.float32)
    rows = np.flatnonzero(tracks.in_play & np.isfinite(tracks.ball[:, 0]))

    def fill(span: slice) -> None:
        part = tracks[rows[span]]
        home = part.control_at(model, part.positions)
        control = np.where(part.squad.is_home, home, 1 - home)
        for side in (1, -1):
            team = part.squad.side == side
            control[:, team] *= worth(part, surface, side, part.positions[:, team])
        owned[rows[span]] = control

    in_spans(fill, len(rows), SPAN_FRAMES)
    return owned


def worth(tracks: Tracks, surface: np.ndarray, side: np.ndarray | int, points: np.ndarray) -> np.ndarray:
    """The value to `side` of (frames or 1, points, 2) in metres."""
    right = tracks.attacks_right(side)
    ball = as_attacking(tracks.ball[:, None], right, tracks.pitch)[:, 0]
    return value_at(surface, ball, as_attacking(points, right, tracks.pitch))


def _whole_pitch(tracks: Tracks, surface: np.ndarray, model: ControlModel) -> tuple[np.ndarray, np.ndarray]:
    """Each attacker's share of the valued pitch, and each zone's cells in view and home control of them."""
    shares, zones = np.empty(tracks.positions.shape[:2], np.float32), np.empty((len(tracks), 2, 3, 3))
    cells = (CENTRES[None] * tracks.pitch).astype(np.float32)
    points = in_lanes(cells)

    def fill(span: slice) -> None:
        part = tracks[span]
        home, shown = part.surfaces(model, CELLS).reshape(len(part), -1), part.shows(cells)
        zones[span] = np.stack([zone_sums(part, amount, CELLS) for amount in (shown, home * shown)], axis=1)
        attackers = (part.squad.side == part.possession[:, None]) & part.seen
        values = worth(part, surface, part.possession, cells)
        held = np.where(part.possession[:, None] == 1, home, 1 - home) * values * shown
        held /= values.sum(axis=1, keepdims=True).clip(min=1e-9)
        per_influence = np.zeros((len(part), points.shape[2]), np.float32)
        per_influence[:, : held.shape[1]] = held / part.influence(cells, attackers).clip(min=1e-36)
        shares[span] = weigh_influence(points, per_influence, attackers, *part.motion)

    in_spans(fill, len(tracks), SPAN_FRAMES)
    return shares, zones


def spells_and_zones(
    tracks: Tracks, owned: np.ndarray, danger: np.ndarray, surface: np.ndarray, model: ControlModel
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of space_spells and zone_control. `danger` is each track's, in each of the match's samples."""
    step, (sampled, sample_of) = frame_step(tracks.period, tracks.seconds), samples(tracks)
    shares, zones = _whole_pitch(tracks[sampled], surface, model)
    sample_row = np.zeros(len(tracks), int)
    sample_row[tracks.live] = sample_of
    amounts = {
        "owned_space_sum": (owned, np.arange(len(tracks))),
        "valued_share_sum": (shares, sample_row),
        "danger_offered_sum": (danger, sample_row),
    }
    return _spells(tracks, amounts, step), _zones(tracks, zones, sample_of, step)


@compiled
def _totals(amounts: np.ndarray, rows: np.ndarray, counted: np.ndarray, spells: np.ndarray) -> np.ndarray:
    """(spells, tracks): the sum of `amounts[rows]` where it is `counted`. Each frame has a row and a spell."""
    totals = np.zeros((spells[-1] + 1, counted.shape[1]))
    for frame in range(len(counted)):
        for track in range(counted.shape[1]):
            if counted[frame, track]:
                totals[spells[frame], track] += amounts[rows[frame], track]
    return totals


def _spells(tracks: Tracks, in_attack: dict[str, tuple[np.ndarray, np.ndarray]], step: float) -> pd.DataFrame:
    """`in_attack` has amounts for each track, and each frame's row of them."""
    changes = (np.diff(tracks.seconds // SPELL_SECONDS) != 0) | (np.diff(tracks.period) != 0)
    first = np.flatnonzero(np.r_[True, changes])
    last = np.r_[first[1:], len(tracks)] - 1
    tracked, live, has_ball = tracks.seen, tracks.live[:, None], tracks.squad.side == tracks.possession[:, None]
    attacking, row = tracked & live & has_ball, np.arange(len(tracks), dtype=np.int32)[:, None]
    # He is on the pitch from his first sighting to his last, whether or not a camera shows him.
    came, left = tracked.argmax(axis=0).astype(np.int32), tracked[::-1].argmax(axis=0).astype(np.int32)
    playing = (row >= came) & (row < len(tracks) - left) & tracked.any(axis=0) & live
    times = {
        "seconds_tracked": tracked,
        "seconds_seen": tracked & live,
        "seconds_attacking": attacking,
        "seconds_played": playing,
        "seconds_team_attacking": playing & has_ball,
    }
    once, spells = (np.ones((1, tracked.shape[1]), np.float32), np.zeros(len(tracks), int)), np.r_[0, changes.cumsum()]
    sums = {name: _totals(*once, counted, spells) * step for name, counted in times.items()}
    sums |= {name: _totals(*amounts, attacking, spells) * step for name, amounts in in_attack.items()}
    spell, track = np.nonzero((sums["seconds_tracked"] + sums["seconds_played"]) * pd.notna(tracks.squad.player_id))
    return pd.DataFrame(
        {
            "period": tracks.period[first][spell],
            "seconds": ((tracks.seconds[first] + tracks.seconds[last]) / 2)[spell],
            "team_id": tracks.squad.team_id[track],
            "player_id": tracks.squad.player_id[track],
            **{name: total[spell, track] for name, total in sums.items()},
        }
    )


def _zones(tracks: Tracks, zones: np.ndarray, sample_of: np.ndarray, step: float) -> pd.DataFrame:
    live, (shown, home) = tracks[tracks.live], zones.swapaxes(0, 1)
    rows, transition = [], in_transition(live, np.cumsum(~tracks.in_play)[tracks.live])
    for side, control in ((1, home), (-1, shown - home)):
        team_id = tracks.squad.team_id[tracks.squad.side == side][0]
        for (has_ball, changing), phase in PHASES.items():
            frames = ((live.possession == side) == has_ball) & (transition == changing)
            weights = np.bincount(sample_of[frames], minlength=len(zones))[:, None, None]
            held, cells = ((amount * weights).sum(axis=0)[::side, ::side] for amount in (control, shown))
            for (channel, third), mean in np.ndenumerate(held / np.where(cells, cells, np.nan) if frames.any() else []):
                rows.append((team_id, phase, THIRDS[third], CHANNELS[channel], frames.sum() * step, mean))
    return pd.DataFrame(rows, columns=["team_id", "phase", "third", "channel", "seconds", "control"])
