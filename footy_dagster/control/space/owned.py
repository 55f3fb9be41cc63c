"""Who owns valuable space, and which team holds each part of the pitch (Fernández and Bornn, 2018).

owned space Q = the team's control x the pitch's value, where the player stands
"""

import numpy as np
import pandas as pd

from footy_dagster.control.kernels.influence import weigh_influence
from footy_dagster.control.kernels.lanes import in_lanes
from footy_dagster.control.kernels.surfaces import in_spans
from footy_dagster.control.motion.tracks import ControlModel, Tracks
from footy_dagster.control.motion.velocity import frame_step
from footy_dagster.control.value.lookup import CELLS, CENTRES, as_attacking, value_at

SPELL_SECONDS = 10
# Whole-pitch figures change slowly, and are sampled this often.
SAMPLE_SECONDS = 0.2
TRANSITION_SECONDS = 5.0
SPAN_FRAMES = 4096

PHASES = {
    (True, False): "in_possession",
    (True, True): "attacking_transition",
    (False, True): "defensive_transition",
    (False, False): "out_of_possession",
}
THIRDS = ("defensive", "middle", "attacking")
CHANNELS = ("right", "centre", "left")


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
    """Each attacker's share of the valued pitch, and home control of 3 x 3 zones, from the home side."""
    shares, zones = np.empty(tracks.positions.shape[:2], np.float32), np.empty((len(tracks), 3, 3))
    cells = (CENTRES[None] * tracks.pitch).astype(np.float32)
    points, (columns, rows) = in_lanes(cells), CELLS

    def fill(span: slice) -> None:
        part = tracks[span]
        home = part.surfaces(model, CELLS).reshape(len(part), -1)
        facing = np.where(part.home_attacks_right[:, None], home, home[:, ::-1])
        zones[span] = facing.reshape(-1, 3, rows // 3, 3, columns // 3).mean(axis=(2, 4))
        attackers = (part.squad.side == part.possession[:, None]) & part.seen
        values = worth(part, surface, part.possession, cells)
        held = np.where(part.possession[:, None] == 1, home, 1 - home) * values
        held /= values.sum(axis=1, keepdims=True).clip(min=1e-9)
        per_influence = np.zeros((len(part), points.shape[2]), np.float32)
        per_influence[:, : held.shape[1]] = held / part.influence(cells, attackers).clip(min=1e-36)
        shares[span] = weigh_influence(points, per_influence, attackers, *part.motion)

    in_spans(fill, len(tracks), SPAN_FRAMES)
    return shares, zones


def spells_and_zones(
    tracks: Tracks, owned: np.ndarray, surface: np.ndarray, model: ControlModel
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of space_spells and zone_control."""
    step, live = frame_step(tracks.period, tracks.seconds), tracks.live
    sampled = np.flatnonzero(live)[:: max(1, round(SAMPLE_SECONDS / step))]
    shares, zones = _whole_pitch(tracks[sampled], surface, model)
    # Each live frame takes the figures of the sample at or before it.
    sample_of = np.searchsorted(sampled, np.flatnonzero(live), side="right") - 1
    share = np.zeros_like(owned)
    share[live] = shares[sample_of]
    return _spells(tracks, owned, share, step), _zones(tracks, zones[sample_of], step)


def _spells(tracks: Tracks, owned: np.ndarray, share: np.ndarray, step: float) -> pd.DataFrame:
    changes = (np.diff(tracks.seconds // SPELL_SECONDS) != 0) | (np.diff(tracks.period) != 0)
    first = np.flatnonzero(np.r_[True, changes])
    last = np.r_[first[1:], len(tracks)] - 1
    seen = tracks.seen & tracks.live[:, None]
    attacking = seen & (tracks.squad.side == tracks.possession[:, None])
    amounts = {
        "seconds_tracked": tracks.seen,
        "seconds_seen": seen,
        "seconds_attacking": attacking,
        "owned_space_sum": np.where(attacking, owned, 0),
        "valued_share_sum": np.where(attacking, share, 0),
    }
    sums = {name: np.add.reduceat(amount, first, dtype=float) * step for name, amount in amounts.items()}
    spell, track = np.nonzero(sums["seconds_tracked"] * pd.notna(tracks.squad.player_id))
    return pd.DataFrame(
        {
            "period": tracks.period[first][spell],
            "seconds": ((tracks.seconds[first] + tracks.seconds[last]) / 2)[spell],
            "team_id": tracks.squad.team_id[track],
            "player_id": tracks.squad.player_id[track],
            **{name: total[spell, track] for name, total in sums.items()},
        }
    )


def _in_transition(tracks: Tracks) -> np.ndarray:
    """For each live frame: whether the ball changed hands in open play within the last few seconds."""
    live = np.flatnonzero(tracks.live)
    seconds, possession, period = tracks.seconds[live], tracks.possession[live], tracks.period[live]
    stoppages = np.cumsum(~tracks.in_play)[live]
    carried_on = (np.diff(stoppages) == 0) & (np.diff(period) == 0) & (np.diff(seconds) <= TRANSITION_SECONDS)
    changed = pd.Series(np.nan, range(len(live)))
    changed[1:] = np.where(carried_on, np.where(np.diff(possession) != 0, seconds[1:], np.nan), -np.inf)
    return seconds - changed.ffill().to_numpy() < TRANSITION_SECONDS


def _zones(tracks: Tracks, home_control: np.ndarray, step: float) -> pd.DataFrame:
    rows, transition, possession = [], _in_transition(tracks), tracks.possession[tracks.live]
    for side, control in ((1, home_control), (-1, 1 - home_control[:, ::-1, ::-1])):
        team_id = tracks.squad.team_id[tracks.squad.side == side][0]
        for (has_ball, changing), phase in PHASES.items():
            frames = control[((possession == side) == has_ball) & (transition == changing)]
            for (channel, third), mean in np.ndenumerate(frames.mean(axis=0) if len(frames) else []):
                rows.append((team_id, phase, THIRDS[third], CHANNELS[channel], len(frames) * step, mean))
    return pd.DataFrame(rows, columns=["team_id", "phase", "third", "channel", "seconds", "control"])
