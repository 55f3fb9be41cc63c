"""Finds the frame of each action of a period, and of each reception, with a hidden Markov model.

An action's moment is weighed by how much it looks like the named player's touch, by the ball's distance from
the action's place, and by the action's clock. The order of play ties the actions together.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.ndimage import uniform_filter1d

from footy_dagster.actions.spadl import PASSES, SHOTS
from footy_dagster.control.linking.touches import FAR_METRES, Period, team_track

KICKS = (*PASSES, *SHOTS, "clearance", "keeper_punch")
FIRST_TOUCHES = ("interception", "tackle", "dribble", "keeper_save", "keeper_claim", "keeper_pick_up")
DUELS = ("tackle", "take_on", "bad_touch", "foul")
OPEN_PLAY = ("pass", "cross", "shot", "clearance", "keeper_punch", "take_on", "bad_touch", *FIRST_TOUCHES)

# The two clocks may disagree by this much over a period, and by a little more for one action.
CLOCK_OFFSETS = np.arange(-60, 60.1, 0.5)
WINDOW_SECONDS = 6.0
FEWEST_FOR_OFFSET = 5
# A clock's error drifts, and is followed over this many actions.
NEIGHBOURS = 21
NEAREST_FRAME_SECONDS = 0.5

# Log odds lost for each second off the clock, for each metre off the place, and by a dead ball.
PER_SECOND, PER_METRE, DEAD_BALL = 1.0, 0.3, 3.0
# Log odds that the tracking does not show an action's touch, and that both sides of a duel are one touch.
UNSEEN, ONE_DUEL = -13.0, 3.0
# Kicks by two players, or two by one, are at least this far apart.
BETWEEN_KICKS_SECONDS = 0.2
# Not quite impossible, so that one action with a wrong time cannot leave the others without a place.
OUT_OF_ORDER = 1e-14

# A link's confidence is the chance that the action's touch is seen this near to its frame.
CONFIDENCE_SECONDS = 0.2
LEAST_CONFIDENCE = 0.5
LONGEST_FLIGHT_SECONDS = 8.0
# As the end of a kick, a stoppage counts as much as a faint touch.
STOPPAGE = -10.0


class Actions(NamedTuple):
    """In order of play. `place` is on the tracking's pitch. `exact` ones have the time of their frame."""

    action_type: np.ndarray
    side: np.ndarray
    track: np.ndarray
    seconds: np.ndarray
    place: np.ndarray
    exact: np.ndarray


class Alignment(NamedTuple):
    """Rows of the period, which are -1 where there is none."""

    row: np.ndarray
    confidence: np.ndarray
    receive_row: np.ndarray


def align(period: Period, actions: Actions) -> Alignment:
    clock = actions.seconds if actions.exact.any() else actions.seconds + _clock_offsets(period, actions)
    # Every action's moments lie on one grid, which has the frames on it if their rate is steady.
    reach, origin = round(WINDOW_SECONDS / period.step), period.seconds[0]
    starts = np.rint((clock - origin) / period.step).astype(int) - reach
    moments = origin + (starts[:, None] + np.arange(2 * reach + 1)) * period.step
    seen, ties = _evidence(period, actions, moments), _ties(actions, period.step)

    weights = seen + np.exp(UNSEEN / period.temperature)
    # The first round's links show how late the clock runs around each action.
    for _ in range(2):
        on_time = np.exp(-PER_SECOND * np.abs(moments - clock[:, None]))
        on_time[actions.exact] = np.arange(2 * reach + 1) == reach
        chances = _posterior(weights * on_time, starts, *ties)
        chosen, confidence = _choose(chances, chances * seen / weights, starts, actions.exact, period.step)
        found = origin + chosen * period.step
        lateness = pd.Series(found - actions.seconds).where(confidence >= LEAST_CONFIDENCE)
        usual = lateness.rolling(NEIGHBOURS, min_periods=FEWEST_FOR_OFFSET, center=True).median()
        clock = np.where(usual.notna(), actions.seconds + usual, clock)

    rows = period.rows_at(np.where(actions.exact, actions.seconds, found))[0]
    rows = np.where(np.abs(period.seconds[rows] - found) <= NEAREST_FRAME_SECONDS, rows, -1)
    # Some actions fit any tracking by chance, so a link among mostly doubtful ones is doubtful too.
    sure = pd.Series(confidence >= LEAST_CONFIDENCE, dtype=float).where(rows >= 0)
    share = sure.rolling(2 * NEIGHBOURS, min_periods=1, center=True).mean().fillna(0).to_numpy()
    confidence = confidence * np.where(actions.exact, 1, np.minimum(2 * share, 1) ** 2)
    return Alignment(rows, confidence, _receptions(period, actions, rows))


def _off_place(period: Period, rows: np.ndarray, place: np.ndarray) -> np.ndarray:
    return np.hypot(period.ball[rows, 0] - place[:, :1], period.ball[rows, 1] - place[:, 1:])


def _clock_offsets(period: Period, actions: Actions) -> np.ndarray:
    """What to add to each action's time for the ball to be near its player and its place, and its neighbours'."""
    rows, shown = period.rows_at(actions.seconds[:, None] + CLOCK_OFFSETS)
    metres = period.distances[actions.track[:, None], rows], _off_place(period, rows, actions.place) / 2
    fit = sum(1 - np.fmin(distance / FAR_METRES, 1) for distance in metres) * shown
    best = (fit.mean(axis=0) - 1e-5 * np.abs(CLOCK_OFFSETS)).argmax()
    if (fit[:, best] > 0.5).sum() < FEWEST_FOR_OFFSET:
        return np.zeros(len(fit))
    local = uniform_filter1d(fit, 2 * NEIGHBOURS, axis=0, mode="constant")
    return CLOCK_OFFSETS[(local - 0.01 * np.sqrt(np.abs(CLOCK_OFFSETS - CLOCK_OFFSETS[best]))).argmax(axis=1)]


def _evidence(period: Period, actions: Actions, moments: np.ndarray) -> np.ndarray:
    """The odds, (actions, moments), that the tracking shows the action at that moment."""
    rows = period.rows_at(moments)[0]
    odds = period.touch_odds(moments, actions.track, np.isin(actions.action_type, FIRST_TOUCHES)) / period.temperature
    odds -= PER_METRE * np.nan_to_num(_off_place(period, rows, actions.place) - 3).clip(0, 15)
    soon = (rows + round(0.5 / period.step)).clip(max=len(period.seconds) - 1)
    odds -= DEAD_BALL * ~(period.in_play[rows] | period.in_play[soon])
    return np.exp(odds, dtype=float)


def _ties(actions: Actions, step: float) -> tuple[np.ndarray, np.ndarray]:
    """For each action and the next: the fewest steps between them, and the odds that they are one touch instead."""
    kick, duel = np.isin(actions.action_type, KICKS), np.isin(actions.action_type, DUELS)
    two_kicks = kick[:-1] & kick[1:] & ~(actions.exact[:-1] & actions.exact[1:])
    one_duel = duel[:-1] & duel[1:] & (actions.side[:-1] != actions.side[1:])
    gaps = np.where(two_kicks, max(1, round(BETWEEN_KICKS_SECONDS / step)), 1)
    return gaps, np.select([two_kicks, one_duel], [0, np.exp(ONE_DUEL)], 1)


def _posterior(weights: np.ndarray, starts: np.ndarray, gaps: np.ndarray, together: np.ndarray) -> np.ndarray:
    """Each action's chance of each of its moments, the first of which is step `starts`, given all the actions."""
    shifts = np.diff(starts)
    before = _forward(weights, shifts, gaps, together)
    after = _forward(weights[::-1, ::-1], shifts[::-1], gaps[::-1], together[::-1])[::-1, ::-1]
    chances = before * weights * after
    return chances / chances.sum(axis=1, keepdims=True)


def _forward(weights: np.ndarray, shifts: np.ndarray, gaps: np.ndarray, together: np.ndarray) -> np.ndarray:
    """How well the earlier actions can be placed, for each moment of each action."""
    messages, steps = np.ones(weights.shape), np.arange(weights.shape[1]) + 1
    padded = np.zeros(weights.shape[1] + 2)
    for action, shift in enumerate(shifts):
        belief = messages[action] * weights[action]
        padded[1:-1] = belief / belief.sum()
        earlier = padded.cumsum().take(steps + (shift - gaps[action]), mode="clip")
        messages[action + 1] = earlier + together[action] * padded.take(steps + shift, mode="clip") + OUT_OF_ORDER
    return messages


def _choose(
    chances: np.ndarray, seen: np.ndarray, starts: np.ndarray, exact: np.ndarray, step: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each action's likeliest step, in order of play, and its confidence."""
    near = uniform_filter1d(seen, size := 2 * round(CONFIDENCE_SECONDS / step) + 1, mode="constant") * size
    actions, best = np.arange(len(chances)), (chances * uniform_filter1d(chances, size, mode="constant")).argmax(axis=1)
    chosen, sure = starts + best, exact | (near[actions, best] >= LEAST_CONFIDENCE)
    # Where two choices cross, the doubtful one gives way.
    latest = np.minimum.accumulate(np.where(sure, chosen, chosen.max())[::-1])[::-1]
    chosen = np.where(exact, chosen, np.maximum.accumulate(np.where(sure, chosen, np.minimum(chosen, latest))))
    best = (chosen - starts).clip(0, chances.shape[1] - 1)
    return chosen, np.where(exact, 1, near[actions, best].clip(0, 1) * (best == chosen - starts))


def _receptions(period: Period, actions: Actions, rows: np.ndarray) -> np.ndarray:
    """Where each kick ends: at the first touch of the next player to act, or where play stops."""
    kicks = np.flatnonzero(np.isin(actions.action_type, KICKS) & (rows >= 0))
    following, coming = np.r_[rows, -1][kicks + 1, None], np.r_[actions.action_type, [""]][kicks + 1]
    flight = np.arange(round(LONGEST_FLIGHT_SECONDS / period.step) + 1) * period.step
    moments = period.seconds[rows[kicks], None] + flight
    options, shown = period.rows_at(moments)
    odds = np.where(~period.in_play[options] & period.in_play[options - 1], STOPPAGE, -np.inf)
    # Before a tackle or a foul, a teammate may have had the ball with no action to show for it.
    for chosen, track in (
        (np.isin(coming, OPEN_PLAY), np.roll(actions.track, -1)),
        (np.isin(coming, ("tackle", "foul", "")), team_track(actions.side)),
    ):
        touch = period.touch_odds(moments[chosen], track[kicks[chosen]], np.ones(chosen.sum(), bool))
        odds[chosen] = np.maximum(odds[chosen], touch)
    possible = shown & (options > rows[kicks, None]) & ((options <= following) | (following < 0))
    odds = np.where(possible, odds - PER_SECOND / 2 * flight, -np.inf)
    best, received = (np.arange(len(kicks)), odds.argmax(axis=1)), np.full(len(rows), -1)
    received[kicks] = np.where(odds[best] > UNSEEN - 2, options[best], -1)
    return received
