"""Whose each sighting is: by the provider's id, or else by team and shirt, or else nobody's."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from footy_dagster.actions.positions import position_group, spelt_out, stated_role
from footy_dagster.sources.tracking.match import Fixture, Player, Team
from footy_dagster.sources.tracking.metadata import as_integer
from footy_dagster.sources.tracking.scan import Texts
from footy_dagster.sources.tracking.versions import MatchFiles
from footy_dagster.text import plain

HOME, AWAY = 1, -1
# The places in `Squads.players` of the two teams' unidentified players, and the mark of one who is no player.
UNIDENTIFIED = {HOME: 0, AWAY: 1}
NOBODY = -1
NO_IDS = {"", "0", "-1", "null", "none", "nan", "unknown"}


@dataclass(frozen=True)
class Listed:
    """A line of a team sheet. `keys` are what the tracking may call him, if not just his id."""

    side: int
    own_id: str | None
    name: str | None = None
    shirt: int | None = None
    position: str | None = None
    keys: tuple[str | None, ...] = ()
    birth_date: str | None = None


def _real(own_id: str | None) -> str | None:
    return None if own_id is None or own_id.strip().lower() in NO_IDS else own_id.strip()


def team(files: MatchFiles, side: int, own_id: str | None, name: str | None, goals: int | None = None) -> Team:
    """One with no id belongs to its match alone."""
    ground, own_id = "home" if side == HOME else "away", _real(own_id)
    team_id = f"{files.layout.provider}-{own_id}" if own_id else f"{files.match_id}-{ground}"
    return Team(team_id, name or own_id or ground, goals)


class Squads:
    """Both teams' players: those on the team sheet, and then those whom only the tracking has.

    An id, name or shirt that two on the sheet share tells nobody apart, and is not used.
    """

    def __init__(self, prefix: str, fixture: Fixture, sheet: Iterable[Listed] = ()) -> None:
        self.prefix, self.fixture = prefix, fixture
        self.players = [Player(side == HOME) for side in UNIDENTIFIED]
        self._known: dict[object, int] = {}
        lines = [line for line in dict.fromkeys(sheet) if line.side in UNIDENTIFIED]
        marks = [{*(line.keys or [line.own_id]), (line.side, line.shirt)} - {None, (line.side, None)} for line in lines]
        counts = Counter(mark for own in marks for mark in own)
        ids, names = Counter(line.own_id for line in lines), Counter(plain(line.name or "") for line in lines)
        for line, own in zip(lines, marks, strict=True):
            line = line if ids[line.own_id] == 1 else replace(line, own_id=None)
            name = plain(line.name or "")
            self._add(line, name if names[name] == 1 else "", [mark for mark in own if counts[mark] == 1])
        self._listed = len(self.players)

    def _add(self, line: Listed, stand_in: str, marks: list[object]) -> int:
        own_team, own_id = self.fixture.home if line.side == HOME else self.fixture.away, _real(line.own_id)
        stand_in = stand_in or ("" if (line.side, line.shirt) not in marks else str(line.shirt))
        number = UNIDENTIFIED[line.side]
        if own_id or stand_in:
            player_id = f"{self.prefix}{own_id}" if own_id else f"{own_team.team_id}-{stand_in}"
            name = line.name or (own_id if line.shirt is None else f"{own_team.name} {line.shirt}")
            words = spelt_out(line.position)
            facts = position_group(words), line.birth_date, line.shirt, stated_role(words)
            number = len(self.players)
            self.players.append(Player(line.side == HOME, player_id, name, name, *facts))
        self._known |= dict.fromkeys(marks, number)
        return number

    def find(self, side: int, own_id: str | None, shirt: int | None = None) -> int:
        """A place in `players`. Someone with no side who is not on the sheet is a referee."""
        if own_id in self._known:
            return self._known[own_id]
        if side not in UNIDENTIFIED:
            return NOBODY
        own_id, wearer = _real(own_id), self._known.get((side, shirt))
        if wearer is not None and (not own_id or wearer < self._listed):
            return wearer
        shirt = shirt if shirt is not None and shirt >= (0 if own_id else 1) else None
        marks: list[object] = [mark for mark in (own_id, shirt and wearer is None and (side, shirt)) if mark]
        return self._add(Listed(side, own_id, shirt=shirt), "", marks)

    def identify(self, side: int | np.ndarray, ids: Texts | None = None, shirts: Texts | None = None) -> np.ndarray:
        """`find` for whole columns, asked once for each combination."""
        columns = [texts for texts in (ids, shirts) if texts]
        # The smallest type that holds every key, as a match has millions of them.
        kind = np.min_scalar_type(-3 * math.prod(len(texts.values) for texts in columns) - 1)
        key = np.asarray(side).astype(kind) + 1
        for texts in columns:
            key = key * len(texts.values) + texts.codes.astype(kind) + 1
        which, keys = pd.factorize(key, size_hint=1024)
        found = []
        for rest in keys.tolist():
            shirt = own_id = None
            if shirts:
                rest, code = divmod(rest, len(shirts.values))
                shirt = as_integer(shirts.values[code - 1])
            if ids:
                rest, code = divmod(rest, len(ids.values))
                own_id = ids.values[code - 1]
            found.append(self.find(rest - 1, own_id, shirt))
        return np.array(found, np.int32).take(which)
