"""Actions as arrays, each with the actions that led up to it."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import duckdb
import numpy as np
from numpy.typing import NDArray

from footy_dagster.actions import spadl

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Flags = NDArray[np.bool_]

# Trees split the type's code like any number, so like types stand side by side.
TYPES = (
    *("shot_penalty", "shot_freekick", "shot", "cross", "corner_crossed", "freekick_crossed", "corner_short"),
    *("freekick_short", "throw_in", "goalkick", "pass", "dribble", "take_on", "interception", "tackle"),
    *("keeper_pick_up", "keeper_claim", "keeper_save", "keeper_punch", "clearance", "bad_touch", "foul"),
)
FAIL, SUCCESS, OWN_GOAL = map(spadl.RESULTS.index, ("fail", "success", "owngoal"))
DUEL_SECONDS = 2.0


class Stream(IntEnum):
    """Independent streams of random numbers, one for each use."""

    SHORTENED_PASS = 0
    BLOCKED_END_X = 1
    BLOCKED_END_Y = 2
    SUCCESS_SAMPLE = 3
    VAEP_SAMPLE = 4
    NEXT_STATE_SAMPLE = 5
    SHOWN_AS_AIMED = 6
    RESTART_SAMPLE = 7
    VALUED_SAMPLE = 8


def of_type(types: Integers, names: Iterable[str]) -> Flags:
    return np.isin(TYPES, list(names))[types]


def match_key(match_id: str) -> int:
    """A number that belongs to the match alone, so that folds and draws do not depend on the other matches."""
    return zlib.crc32(match_id.encode())


@dataclass(frozen=True)
class ActionArrays:
    """Whole matches in order of play. An end that is not known is NaN."""

    match_key: Integers
    action_id: Integers
    period: Integers
    seconds: Floats
    team: Integers
    type: Integers
    result: Integers
    body_part: Integers
    technique: Integers
    inferred: Flags
    start_x: Floats
    start_y: Floats
    end_x: Floats
    end_y: Floats

    @classmethod
    def of(cls, rows: duckdb.DuckDBPyRelation) -> "ActionArrays":
        """From rows shaped like the `actions` table, each match's together and in order."""

        def code(column: str, names: tuple[str, ...]) -> str:
            return f"coalesce(enum_code(try_cast({column} as enum {names}))::tinyint, -1)::tinyint"

        table = rows.select(f"""
            match_id, action_id, period::tinyint as period, seconds::float as seconds, hash(team_id) as team,
            {code("action_type", TYPES)} as type, {code("result", spadl.RESULTS)} as result,
            {code("body_part", spadl.BODY_PARTS)} as body_part, {code("technique", spadl.TECHNIQUES)} as technique,
            coalesce(inferred, false) as inferred,
            start_x::float as start_x, start_y::float as start_y,
            coalesce(end_x::float, 'nan') as end_x, coalesce(end_y::float, 'nan') as end_y
        """).to_arrow_table()
        matches = table["match_id"].combine_chunks().dictionary_encode()
        keys = np.array([match_key(match) for match in matches.dictionary.to_pylist()], np.uint32)
        columns = {name: table[name].to_numpy() for name in table.column_names[1:]}
        return cls(keys[matches.indices.to_numpy()], **columns)

    def __len__(self) -> int:
        return len(self.type)

    def only(self, matches: Flags) -> "ActionArrays":
        """The chosen rows, which must be whole matches."""
        return ActionArrays(**{name: getattr(self, name)[matches] for name in self.__dataclass_fields__})

    @cached_property
    def goal(self) -> Flags:
        return of_type(self.type, spadl.SHOTS) & (self.result == SUCCESS)

    @cached_property
    def own_goal(self) -> Flags:
        return self.result == OWN_GOAL

    @cached_property
    def chosen(self) -> Flags:
        """Which actions are decisions. Nobody chooses a bad touch, and nobody was seen to make an inferred dribble."""
        return ~(of_type(self.type, ["bad_touch"]) | self.inferred)

    @cached_property
    def kicks_off(self) -> Flags:
        """The first action of a period or after a goal. Nothing looks back or ahead past one."""
        new_period = (np.diff(self.period, prepend=-1) != 0) | (self.match_key != np.roll(self.match_key, 1))
        return new_period | np.roll(self.goal | self.own_goal, 1)

    @cached_property
    def previous(self) -> Integers:
        """The row of the action before, or the row itself if there is none.

        A tackle looks past the take-on that it answers, whose result would give its own away.
        """
        rows = np.arange(len(self), dtype=np.int32)
        before = rows - ~self.kicks_off
        answers = (
            (self.type == TYPES.index("tackle"))
            & (self.type[before] == TYPES.index("take_on"))
            & (self.team != self.team[before])
            & (self.seconds - self.seconds[before] < DUEL_SECONDS)
        )
        return np.where(answers, np.where(self.kicks_off[before], rows, before - 1), before)

    @cached_property
    def stop(self) -> tuple[Floats, Floats]:
        """Where each action left the ball: at its start, if its end is not known."""
        unknown = np.isnan(self.end_x + self.end_y)
        return np.where(unknown, self.start_x, self.end_x), np.where(unknown, self.start_y, self.end_y)

    def uniform(self, rows: Integers, stream: Stream) -> Floats:
        """A uniform number for each row, fixed by its match and action (the SplitMix64 mix)."""
        bits = (self.match_key[rows].astype(np.uint64) << 32) + self.action_id[rows].astype(np.uint64)
        bits += stream.value << 24
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
        return ((bits ^ (bits >> 31)) >> 11) / 2**53
