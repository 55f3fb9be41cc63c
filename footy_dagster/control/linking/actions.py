"""Finds each action's frame, and the control at its start and its target."""

import numpy as np
import pandas as pd

from footy_dagster.actions.spadl import PITCH_LENGTH, PITCH_WIDTH
from footy_dagster.control.motion.tracks import ControlModel, Tracks

# The two providers' clocks may disagree by this much over a period, and by a little more for one action.
CLOCK_OFFSETS = np.arange(-60, 60.1, 0.2)
ACTION_OFFSETS = np.arange(-3, 3.01, 0.04)
METRES_PER_SECOND_OFF = 2.0
# What a ball that is missing, or far from the action, costs.
FAR_METRES = 20.0
FEWEST_FOR_OFFSET = 5
NEAREST_FRAME_SECONDS = 0.5


def _nearest_rows(seconds: np.ndarray, moments: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The row nearest each moment, and whether it is near enough to show it."""
    rows = np.searchsorted((seconds[1:] + seconds[:-1]) / 2, moments)
    return rows, np.abs(seconds[rows] - moments) <= NEAREST_FRAME_SECONDS


def _ball_distances(period: Tracks, moments: np.ndarray, places: np.ndarray) -> np.ndarray:
    """For moments (actions, options): how far the ball was from each action's place."""
    rows, shown = _nearest_rows(period.seconds, moments)
    distances = np.linalg.norm(period.ball[rows] - places[:, None], axis=-1)
    return np.fmin(np.where(shown, distances, np.nan), FAR_METRES)


def _moments(period: Tracks, seconds: np.ndarray, places: np.ndarray, one_clock: bool) -> np.ndarray:
    """When, on the tracking's clock, the ball was nearest each action's start at about the right time."""
    if not one_clock:
        distances = _ball_distances(period, seconds[:, None] + CLOCK_OFFSETS, places)
        best = (distances.mean(axis=0) + 1e-4 * np.abs(CLOCK_OFFSETS)).argmin()
        if (distances[:, best] < FAR_METRES).sum() >= FEWEST_FOR_OFFSET:
            seconds = seconds + CLOCK_OFFSETS[best]
    distances = _ball_distances(period, seconds[:, None] + ACTION_OFFSETS, places)
    return seconds + ACTION_OFFSETS[(distances + METRES_PER_SECOND_OFF * np.abs(ACTION_OFFSETS)).argmin(axis=1)]


def link_actions(
    tracks: Tracks, actions: pd.DataFrame, side: np.ndarray, model: ControlModel, *, numbered: bool
) -> pd.DataFrame:
    """A row for each action, given in order of play. `side` is 1 where the tracked home team acts.

    `numbered` actions, dribbles aside, have the time of the provider's own frame number.
    """
    rows, points = np.full(len(actions), -1), np.full((len(actions), 2, 2), np.nan)
    fractions = actions[["start_x", "start_y", "end_x", "end_y"]].to_numpy(float).reshape(-1, 2, 2)
    fractions = fractions / (PITCH_LENGTH, PITCH_WIDTH)
    exact = (actions["action_type"] != "dribble").to_numpy() & numbered
    for number in np.intersect1d(actions["period"], tracks.period):
        first, stop = np.searchsorted(tracks.period, [number, number + 1])
        period, chosen = tracks[first:stop], (actions["period"] == number).to_numpy()
        right = (side[chosen] == 1) == period.home_attacks_right[0]
        points[chosen] = np.where(right[:, None, None], fractions[chosen], 1 - fractions[chosen]) * tracks.pitch
        seconds = actions["seconds"].to_numpy()[chosen]
        moments = np.where(exact[chosen], seconds, _moments(period, seconds, points[chosen, 0], numbered))
        # An action never gets an earlier frame than the one before it, and a numbered one keeps its own.
        moments = np.minimum(moments, np.minimum.accumulate(np.where(exact[chosen], seconds, np.inf)[::-1])[::-1])
        nearest, shown = _nearest_rows(period.seconds, np.maximum.accumulate(moments))
        rows[chosen] = np.where(shown, first + nearest, -1)

    found = rows >= 0
    frames = tracks[rows[found]]
    home = frames.control_at(model, points[found])
    control = np.where(side[found, None] == 1, home, 1 - home)
    distance = np.linalg.norm(frames.ball - points[found, 0], axis=1)
    linked = {
        "frame": frames.frame,
        "linked_by": np.select([exact[found], distance < FAR_METRES], ["frame number", "clock and ball"], "clock"),
        "ball_distance": distance,
        "start_control": control[:, 0],
        "target_control": control[:, 1],
    }
    return actions[["match_id", "action_id"]].join(pd.DataFrame(linked, index=actions.index[found]))
