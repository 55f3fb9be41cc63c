"""Space that is won, lost and made for others, over windows of three seconds (Fernández and Bornn, 2018).

gain G = the mean over the window of Q(t') - Q(t)
"""

import numpy as np
import pandas as pd

from footy_dagster.actions.spadl import STANDARD_PITCH
from footy_dagster.control.kernels.lanes import compiled
from footy_dagster.control.motion.possession import ball_carrier, squared_metres
from footy_dagster.control.motion.tracks import Tracks
from footy_dagster.control.value.lookup import as_attacking

WINDOW_SECONDS = 3.0
ACTIVE_SPEED = 1.5
MARKING_METRES = 5.0
DRAWN_METRES = 3.0


def find_windows(tracks: Tracks) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first and last row of each window, and the track that has the ball as it opens.

    The ball is in play and in sight throughout, and one window ends before, or as, the next one opens.
    """
    carrier = ball_carrier(tracks.positions, tracks.ball, tracks.squad.side == tracks.possession[:, None])
    usable = tracks.in_play & np.isfinite(tracks.ball[:, 0])
    passage = tracks.stretch + np.cumsum(~usable)
    clock = tracks.period * 1e5 + tracks.seconds
    starts = np.flatnonzero(usable & (carrier >= 0))
    ends = np.searchsorted(clock, clock[starts] + WINDOW_SECONDS - 1e-6)
    whole = np.r_[passage, -1][ends] == passage[starts]
    starts, ends = starts[whole], ends[whole]
    chosen: list[int] = []
    at = 0
    while at < len(starts):
        chosen.append(at)
        at = int(np.searchsorted(starts, ends[at]))
    return starts[chosen], ends[chosen], carrier[starts[chosen]]


@compiled
def _means(values: np.ndarray, seconds: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Of (frames, tracks) over each window's time. A frame stands for the time since the one before."""
    means = np.zeros((len(starts), values.shape[1]))
    for window in range(len(starts)):
        for row in range(starts[window] + 1, ends[window] + 1):
            weight = (seconds[row] - seconds[row - 1]) / (seconds[ends[window]] - seconds[starts[window]])
            for track in range(values.shape[1]):
                means[window, track] += weight * values[row, track]
    return means


def gains_and_generations(tracks: Tracks, owned: np.ndarray, threshold: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of space_windows and space_generations. A player counts if he is seen all through a window."""
    starts, ends, carriers = find_windows(tracks)
    gain = _means(owned, tracks.seconds, starts, ends) - owned[starts]
    speed = _means(np.fmax(tracks.speeds, 0), tracks.seconds, starts, ends)
    opening, closing = tracks[starts], tracks[ends]
    attacking = tracks.squad.side == opening.possession[:, None]
    off_the_ball = attacking & np.isfinite(gain) & (np.arange(owned.shape[1]) != carriers[:, None])

    def about(window: np.ndarray, track: np.ndarray) -> pd.DataFrame:
        when = {name: getattr(opening, name)[window] for name in ("frame", "period", "seconds")}
        return pd.DataFrame(when | {"team_id": tracks.squad.team_id[track]})

    window, track = np.nonzero(off_the_ball)
    right = opening.attacks_right(opening.possession)
    places = (as_attacking(closing.positions, right, tracks.pitch) * STANDARD_PITCH)[window, track]
    gains = about(window, track).assign(
        player_id=tracks.squad.player_id[track],
        gain=gain[window, track],
        speed=speed[window, track],
        outcome=lambda rows: np.select(
            [rows["gain"] >= threshold, rows["gain"] <= -threshold], ["gain", "loss"], "neither"
        ),
        is_active=speed[window, track] > ACTIVE_SPEED,
        x=places[:, 0],
        y=places[:, 1],
    )

    followed, left = drawn_away(
        opening.positions, closing.positions, attacking & np.isfinite(gain), ~attacking & np.isfinite(gain)
    )
    made = (followed @ left.transpose(0, 2, 1)) & off_the_ball[:, None, :]
    window, generator, receiver = np.nonzero(made)
    won = np.where(gain >= threshold, gain, 0)
    generations = about(window, generator).assign(
        generator_id=tracks.squad.player_id[generator],
        receiver_id=tracks.squad.player_id[receiver],
        credit=won[window, receiver] / made.sum(axis=1)[window, receiver],
    )
    return gains, generations


def drawn_away(
    before: np.ndarray, after: np.ndarray, attackers: np.ndarray, opponents: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Whether each opponent followed each attacker, and whether he left him: both (windows, attacker, opponent)."""
    was, now = (np.sqrt(squared_metres(at[:, :, None], at[:, None])) for at in (before, after))
    pairs = attackers[:, :, None] & opponents[:, None, :]
    followed = pairs & (now <= MARKING_METRES) & (was - now >= DRAWN_METRES)
    left = pairs & (was <= MARKING_METRES) & (now > MARKING_METRES)
    return followed, left
