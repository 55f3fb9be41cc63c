"""Plays simulated leagues, season by season, into a folder of the providers' own formats."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import numpy as np
import pandas as pd

from footy_dagster.actions.positions import POSITIONS
from footy_dagster.demo.league import files
from footy_dagster.demo.league.clubs import (
    STYLES,
    Planted,
    invent_clubs,
    invent_people,
    invent_players,
)
from footy_dagster.demo.league.season import play_season
from footy_dagster.errors import FootyError

LAST_SEASON = 2024
MOST_TEAMS, MOST_SEASONS, MOST_LEAGUES = 30, 50, 50
# Above the ids of the real open data. Coaches' ids leave room for each club's changes.
FIRST_ID = 9_000_000
COACHES_A_CLUB = 1000


@dataclass(frozen=True)
class League:
    number: int
    clubs: pd.DataFrame
    players: pd.DataFrame

    @property
    def name(self) -> str:
        return f"Simulated League {self.number}"


def write_league(
    folder: Path | str,
    *,
    seed: int = 0,
    teams: int = 10,
    seasons: int = 1,
    leagues: int = 1,
    matches: int | None = None,
    earlier_seasons: int = 3,
    pressure_effect: float = 0.0,
    score_effect: float = 0.0,
    planted_share: float = 0.2,
) -> pd.DataFrame:
    """Write `simulated-wyscout/` and `simulated-results/` in `folder`; return each player's truth.

    Each league plays `earlier_seasons` with results only, then `seasons` with events too. `matches` asks for
    exactly that many with events: it sets the number of leagues, and the last one stops part of the way.

    `planted_share` of the players gain or lose `pressure_effect` standard deviations of skill for each
    standard deviation of pressure. As many others gain or lose `score_effect` when ahead, and the opposite
    when behind.
    """
    a_league = teams * (teams - 1) * seasons
    if teams % 2 or not 4 <= teams <= MOST_TEAMS:
        raise FootyError(f"A simulated league has an even number of teams from 4 to {MOST_TEAMS}, not {teams}.")
    if not (1 <= seasons <= MOST_SEASONS and 0 <= earlier_seasons <= MOST_SEASONS):
        raise FootyError(f"Simulate 1 to {MOST_SEASONS} seasons, after at most {MOST_SEASONS} earlier ones.")
    matches = leagues * a_league if matches is None else matches
    leagues = math.ceil(matches / a_league)
    if not 1 <= leagues <= MOST_LEAGUES:
        raise FootyError(
            f"That takes {leagues} leagues, and the simulator makes 1 to {MOST_LEAGUES}. "
            "For more matches, ask for more teams or seasons."
        )
    if not 0 <= planted_share <= 0.5:
        raise FootyError(f"The share of players with each planted effect is 0 to 0.5, not {planted_share}.")

    wyscout, results = Path(folder) / "simulated-wyscout", Path(folder) / "simulated-results"
    for written in (wyscout, results):
        if written.exists():
            raise FootyError(f"{written} exists already. Remove it, or simulate into another folder.")
    wyscout.mkdir(parents=True)
    rng = np.random.default_rng(seed)
    first_year = LAST_SEASON - seasons + 1
    clubs = invent_clubs(leagues * teams, FIRST_ID, rng)
    planted = Planted(pressure_effect, score_effect, planted_share)
    players = invent_players(clubs, FIRST_ID, first_year, planted, rng)

    competitions, changes, match_ids = [], [], count(FIRST_ID)
    for index in range(leagues):
        members = clubs[index * teams : (index + 1) * teams]
        league = League(index + 1, members, players[players.team_id.isin(members.id)])
        years = range(first_year - earlier_seasons, LAST_SEASON + 1)
        ids = list(islice(match_ids, min(a_league, matches - index * a_league)))
        changes.append(_write_seasons(league, years, first_year, ids, wyscout, results, rng))
        competitions.append(files.competition_record(FIRST_ID + league.number, league.name))

    files.write_json(wyscout / "competitions.json", competitions)
    files.write_json(wyscout / "teams.json", [files.team_record(club) for club in clubs.itertuples()])
    files.write_json(wyscout / "players.json", [files.player_record(row) for row in players.itertuples()])
    files.write_json(wyscout / "coaches.json", list(_coach_records(clubs, np.concatenate(changes), rng)))
    return _truth(players)


def _write_seasons(
    league: League,
    years: range,
    first_with_events: int,
    match_ids: list[int],
    wyscout: Path,
    results: Path,
    rng: np.random.Generator,
) -> np.ndarray:
    """Play and write a league until its match ids run out. Returns each club's changes of coach."""
    clubs, team_ids, player_ids = (
        list(league.clubs.itertuples()),
        league.clubs.id.to_numpy(),
        league.players.id.to_numpy(),
    )
    changes, unused = np.zeros(len(clubs), dtype=int), match_ids[::-1]
    results /= f"simulated-league-{league.number}"
    results.mkdir(parents=True)
    for year in years:
        season_id = FIRST_ID + league.number * 10_000 + year
        season = {"roundId": season_id, "seasonId": season_id, "competitionId": FIRST_ID + league.number}
        rows, records, events = [], [], []
        for played in play_season(league.players, changes, year, rng):
            rows.append(files.result_row(played, clubs))
            if year >= first_with_events:
                match_id = unused.pop()
                coach_ids = _coach_id(team_ids[played.clubs], played.coaches)
                records.append(files.match_record(played, clubs, player_ids, coach_ids) | season | {"wyId": match_id})
                events.append(files.event_columns(played, match_id, team_ids, player_ids))
                if not unused:
                    break
        files.write_results(results / f"simulated-season-{year}-{year + 1}.csv", rows)
        if records:
            name = f"Simulated_League_{league.number}_{year}.json"
            files.write_json(wyscout / f"matches_{name}", records)
            files.write_events(wyscout / f"events_{name}", events)
        if not unused:
            break
    return changes


def _coach_id(team_id: np.ndarray, changes: np.ndarray) -> np.ndarray:
    return FIRST_ID + (team_id - FIRST_ID) * COACHES_A_CLUB + changes


def _coach_records(clubs: pd.DataFrame, changes: np.ndarray, rng: np.random.Generator) -> Iterator[files.Record]:
    team_ids = np.repeat(clubs.id.to_numpy(), changes + 1)
    turns = np.concatenate([np.arange(changed + 1) for changed in changes])
    coaches = invent_people(len(turns), FIRST_ID, rng).assign(id=_coach_id(team_ids, turns), team_id=team_ids)
    return map(files.person_record, coaches.itertuples())


def _truth(players: pd.DataFrame) -> pd.DataFrame:
    """Under the ids that the players have in the warehouse."""
    truth = players.assign(
        player_id="wyscout-" + players.id.astype(str),
        team_id="wyscout-" + players.team_id.astype(str),
        player=players.first_name + " " + players.last_name,
        position=np.take(POSITIONS, players.role),
    )
    return truth[["player_id", "player", "team_id", "position", "skill", *STYLES, "pressure_effect", "score_effect"]]
