"""Finds the events that Wyscout recorded as the other team saw them, turned half round the centre spot.

They come in three ways: the second side of a duel, a stretch of one team's or both teams' play, and a lone event.
The rules are ours. Positions are Wyscout's, from 0 to 100 as the acting team sees them.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from footy_dagster.actions.spadl import PITCH_LENGTH, PITCH_WIDTH

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]

# `place` names an event, `half` numbers its period of its match, and `player` is 0 for nobody.
COLUMNS = ["place", "half", "seconds", "team", "player", "kind", "sub", "x", "y", "end_x", "end_y"]
DUEL, SET_PIECE, LEAVES_LINE, TOUCH, PASS, SAVE, SHOT = 1, 3, 4, 7, 8, 9, 10
CORNER, GOAL_KICK, PENALTY, THROW_IN, CLEARANCE, CROSS = 30, 34, 35, 36, 71, 80

# Beyond this a keeper is at the wrong end, and as far back a shot, a corner or a penalty.
FAR = 70
# The ball is within reach of its last spot by this many metres, and as many again each second.
REACH = 20
# A lone event is turned if that shortens the ball's way to and from it by this many metres.
DETOUR = 50
# Keepers come forward only this near the end of a period. Earlier, half the detour on one side is enough.
CLOSING_SECONDS = 360
# The costs that a stretch is judged by: an event at the wrong end, a ball out of reach, and the stretch's own ends.
WRONG_END, OUT_OF_REACH, SWITCH = 6.0, 1.5, 10.0
# Whether the first team and the second are turned.
STATES = np.array([(False, False), (True, False), (False, True), (True, True)])


@dataclass(frozen=True)
class Spots:
    """Events that have a position. `spot` is metres from the centre as a complex number, so that minus turns it."""

    half: NDArray[np.int64]
    seconds: Floats
    second_team: Flags
    spot: NDArray[np.complex128]
    # 1 for an event that belongs at the opponent's end, -1 at the team's own, and otherwise 0.
    belongs: NDArray[np.int64]

    def __getitem__(self, rows: Flags) -> "Spots":
        return Spots(*(column[rows] for column in vars(self).values()))

    def at_wrong_end(self, turned: Flags) -> Flags:
        return np.where(turned, -1, 1) * self.spot.real * self.belongs < -PITCH_LENGTH * (FAR - 50) / 100

    def as_played(self, turned: Flags) -> NDArray[np.complex128]:
        """As the first team sees them."""
        return np.where(turned != self.second_team, -self.spot, self.spot)


def _stretches(half: Spots) -> Flags:
    """The likeliest state of both teams at each event of a period, by Viterbi's algorithm."""
    turned = STATES[:, half.second_team.astype(int)].T
    wrong = np.stack([half.at_wrong_end(column) for column in turned.T], axis=1)
    played = np.stack([half.as_played(column) for column in turned.T], axis=1)
    reach = REACH * (1 + np.diff(half.seconds))
    jumps = np.abs(played[1:, None, :] - played[:-1, :, None]) > reach[:, None, None]
    steps = OUT_OF_REACH * jumps + SWITCH * (1 - np.eye(len(STATES))) + WRONG_END * wrong[1:, None, :]
    costs, came_from = SWITCH * STATES.any(axis=1) + WRONG_END * wrong[0], []
    for step in steps:
        ways = costs[:, None] + step
        costs = ways.min(axis=0)
        came_from.append(ways.argmin(axis=0))
    path = [int(costs.argmin())]
    for best in reversed(came_from):
        path.append(int(best[path[-1]]))
    return turned[np.arange(len(path)), path[::-1]]


def _lone(spots: Spots, turned: Flags, suspect: Flags) -> Flags:
    """A keeper who is up for a late corner has the ball near him before and after, and a mirrored one has not."""
    played = spots.as_played(turned)
    same_half = np.diff(spots.half) == 0
    saved = np.where(same_half, np.abs(np.diff(played)) - np.abs(played[1:] + played[:-1]), 0)
    before, after = np.r_[0, saved], np.r_[saved, 0]
    too_fast = same_half & (np.abs(np.diff(played)) > REACH * (1 + np.diff(spots.seconds)))
    impossible = np.r_[False, too_fast] | np.r_[too_fast, False]
    far = np.where(turned, -1, 1) * spots.spot.real > PITCH_LENGTH / 2 - 16.5
    by_others = suspect & far & impossible & (np.minimum(before, after) > DETOUR)
    time_left = pd.Series(spots.seconds).groupby(spots.half).transform("max").to_numpy() - spots.seconds
    by_keeper = (spots.belongs < 0) & (time_left > CLOSING_SECONDS) & (np.maximum(before, after) > DETOUR / 2)
    return (spots.at_wrong_end(turned) & (by_keeper | (before + after > DETOUR))) | by_others


def mirrored_starts(events: pd.DataFrame) -> Flags:
    half, seconds, team, player, kind, sub, x, y = (
        events[column].to_numpy() for column in ("half", "seconds", "team", "player", "kind", "sub", "x", "y")
    )
    # Whoever makes saves or takes most of a half's goal kicks is its keeper.
    duties = events[np.isin(kind, (LEAVES_LINE, SAVE)) | (sub == GOAL_KICK)].query("player > 0")
    busiest = duties.groupby(["half", "team", "player"]).size().sort_values(ascending=False, kind="stable")
    keepers = busiest.reset_index().drop_duplicates(["half", "team"])
    by_keeper = events[["half", "team"]].merge(keepers, how="left")["player"].to_numpy() == player
    attacking = (kind == SHOT) | np.isin(sub, (CORNER, PENALTY))
    placeholder = (x == y) & np.isin(x, (0, 100)) & (sub != THROW_IN) & (sub != CORNER)
    located = np.isfinite(x + y) & ~placeholder & ~np.isin(kind, (LEAVES_LINE, SAVE)) & (sub != GOAL_KICK)

    duel = (kind == DUEL) & located
    same = (np.diff(half) == 0) & (np.diff(seconds) == 0) & (np.diff(x) == 0) & (np.diff(y) == 0)
    turned = np.r_[False, duel[1:] & duel[:-1] & same & (np.diff(team) != 0)]

    spot = (PITCH_LENGTH * (x - 50) + 1j * PITCH_WIDTH * (y - 50)) / 100
    second_team = team != events.groupby("half")["team"].transform("min").to_numpy()
    belongs = np.select([attacking, by_keeper], [1, -1])
    spots = Spots(half, seconds, second_team, np.where(turned, -spot, spot), belongs)
    found = np.zeros(len(events), bool)
    suspects, counts = np.unique(half[located & spots.at_wrong_end(found)], return_counts=True)
    for number in suspects[counts * WRONG_END > SWITCH]:
        rows = located & (half == number)
        found[rows] = _stretches(spots[rows])
    played = ((kind == PASS) & (sub != CROSS)) | (sub == CLEARANCE)
    found[located] ^= _lone(spots[located], found[located], played[located])
    return turned ^ found


def _mirrored_ends(events: pd.DataFrame, starts: Flags) -> Flags:
    """An event's end is as a rule the next one's start, and then it is mirrored if that is."""
    following = events[["half", "team", "x", "y"]].shift(-1)
    seen = following[["x", "y"]].where(following["team"] == events["team"], 100 - following[["x", "y"]])
    leads_on = (np.abs(seen.to_numpy() - events[["end_x", "end_y"]].to_numpy()).max(axis=1) <= 1) & (
        following["half"] == events["half"]
    )
    return np.where(leads_on, np.r_[starts[1:], False], starts)


def find_mirrored(events: pd.DataFrame) -> pd.DataFrame:
    """Of events with COLUMNS in the order of play, the `place` of each whose `start` or `finish` is to be turned."""
    starts = mirrored_starts(events) if len(events) else np.zeros(0, bool)
    ends = _mirrored_ends(events, starts) if len(events) else starts
    return events[["place"]].assign(start=starts, finish=ends)[starts | ends]
