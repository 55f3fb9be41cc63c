"""What the providers say of who played where, and the groups of their ids that are one and the same."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from footy_dagster.actions.identities.names import Name, sections

DAY = 24 * 3600
# Kick-offs are local at some providers, and only a day at others.
KICKOFF_SLACK = 30 * 3600

# How strong the evidence is, and two ids of different providers.
Candidate = tuple[Any, str, str]


@dataclass(eq=False)
class Side:
    """A team in a match. `kickoff` is in seconds since 1970, and `score` has its own goals first."""

    match_id: str
    provider: str
    team_id: str
    competition: str
    season: str
    is_cup: bool
    kickoff: float | None
    score: tuple[int, int] | None
    players: list[str]
    opponent: "Side" = field(init=False, repr=False)


@dataclass
class Team:
    name: str
    sides: list[Side] = field(default_factory=list)

    @property
    def provider(self) -> str:
        return self.sides[0].provider

    @cached_property
    def squad(self) -> set[str]:
        return {player for side in self.sides for player in side.players}

    @cached_property
    def sections(self) -> frozenset[str]:
        """Serie B is no youth league, so only a team's own name counts for that."""
        return sections(self.name) | sections(*{side.competition for side in self.sides}) & {"women"}


@dataclass
class Player:
    name: Name
    position: str | None
    born: float | None
    sides: list[Side] = field(default_factory=list)

    @property
    def provider(self) -> str:
        return self.sides[0].provider


@dataclass(frozen=True)
class Records:
    """Teams and players are in the order in which they first came."""

    sides: list[Side]
    teams: dict[str, Team]
    players: dict[str, Player]

    @classmethod
    def of(cls, matches: pd.DataFrame, teams: pd.DataFrame, players: pd.DataFrame, lineups: pd.DataFrame) -> "Records":
        squads = defaultdict(list)
        for match_id, team_id, player_id in sorted(set(_rows(lineups, "match_id team_id player_id"))):
            squads[match_id, team_id].append(player_id)
        names = dict(_rows(teams, "team_id team"))
        known = {row[0]: row[1:] for row in _rows(players, "player_id player full_name position birth_date")}
        records = cls([], {}, {})
        for match, provider, competition, season, is_cup, kickoff, *ids, home_goals, away_goals in _rows(
            matches,
            "match_id provider competition season is_cup kickoff home_team_id away_team_id home_goals away_goals",
        ):
            score = None if None in (home_goals, away_goals) else (home_goals, away_goals)
            about = competition or "", season or "", bool(is_cup), _seconds(kickoff)
            home, away = (
                Side(match, provider, team, *about, goals, squads[match, team])
                for team, goals in zip(ids, (score, score and score[::-1]), strict=True)
            )
            home.opponent, away.opponent = away, home
            records.sides.extend((home, away))
        for side in records.sides:
            records.teams.setdefault(side.team_id, Team(names.get(side.team_id) or "")).sides.append(side)
            for own in side.players:
                if own not in records.players:
                    short, full, position, born = known.get(own, (None,) * 4)
                    name = Name.of(*("" if text in (None, own) else text for text in (short, full)))
                    records.players[own] = Player(name, position, _seconds(born))
                records.players[own].sides.append(side)
        return records


def kickoffs(sides: Iterable[Side]) -> list[float]:
    return [side.kickoff for side in sides if side.kickoff is not None]


def time_apart(a: Iterable[Side], b: Iterable[Side]) -> float:
    """From the last match of one to the first of the other. At most 0 if they overlap or have no dates."""
    ours, theirs = kickoffs(a), kickoffs(b)
    return max(min(ours) - max(theirs), min(theirs) - max(ours)) if ours and theirs else 0


def _rows(frame: pd.DataFrame, columns: str) -> Iterable[Any]:
    return zip(*(frame[column].to_numpy(object, na_value=None).tolist() for column in columns.split()), strict=True)


def _seconds(moment: Any) -> float | None:
    return None if pd.isna(moment) else pd.Timestamp(moment).timestamp()


class Groups:
    """Ids that stand for one player, team or competition. Each group goes by the id that came first."""

    def __init__(self, providers: Mapping[str, Collection[str]]) -> None:
        """`providers` has those that use each id, in the order in which the ids came."""
        self.linked_by: dict[str, str] = {}
        self._rank = {own: rank for rank, own in enumerate(providers)}
        self._id = {own: own for own in providers}
        self._members = {own: [own] for own in providers}
        self._providers = {own: set(users) for own, users in providers.items()}
        self._apart: set[str] = set()

    def __getitem__(self, own: str) -> str:
        return self._id[own]

    def __contains__(self, own: str) -> bool:
        return own in self._id

    def members(self, own: str) -> list[str]:
        return self._members[self[own]]

    def keep_apart(self, own: str) -> None:
        self._apart.add(own)

    def prefer(self, own: str) -> None:
        """Let its group go by this id. To be said before it is joined."""
        self._rank[own] -= len(self._rank) * 2

    def may_join(self, a: str, b: str) -> bool:
        """A provider does not give one person two ids."""
        return not {a, b} & self._apart and not self._providers[self[a]] & self._providers[self[b]]

    def join(self, a: str, b: str, linked_by: str) -> None:
        first, later = sorted((self[a], self[b]), key=self._rank.__getitem__)
        if first != later:
            self.linked_by[later] = linked_by
            self._id |= dict.fromkeys(self._members[later], first)
            self._members[first] += self._members.pop(later)
            self._providers[first] |= self._providers.pop(later)

    def join_best(self, candidates: Iterable[Candidate], linked_by: str) -> None:
        """Join those who are each other's one best candidate among their providers' ids, the surest first."""
        pairs = {(strength, *sorted(ids)) for strength, *ids in candidates if self.may_join(*ids)}
        rivals = defaultdict(list)
        for strength, a, b in pairs:
            for own, other in ((a, b), (b, a)):
                for provider in self._providers[self[other]]:
                    rivals[self[own], provider].append((strength, self[other]))
        best = [
            (strength, a, b)
            for strength, a, b in pairs
            if all(
                rival == self[other] or theirs < strength
                for own, other in ((a, b), (b, a))
                for provider in self._providers[self[other]]
                for theirs, rival in rivals[self[own], provider]
            )
        ]
        for _, a, b in sorted(best, reverse=True):
            if self.may_join(a, b):
                self.join(a, b, linked_by)
