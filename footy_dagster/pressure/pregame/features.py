"""All that was known about each team before each kick-off."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from footy_dagster.pressure.pregame import context, coverage, history
from footy_dagster.pressure.pregame.elo import START, elo_ratings, outcome_chances, venue_advantage
from footy_dagster.pressure.pregame.form import form_features
from footy_dagster.pressure.pregame.league import MOST_TEAMS, USUAL_SIZE, FinalTable, final_table, league_features
from footy_dagster.pressure.pregame.linking import Clubs, both_sides, link_clubs
from footy_dagster.pressure.pregame.simulation import KNOWN_PLACES
from footy_dagster.pressure.pregame.tables import PREGAME_FEATURES
from footy_dagster.sources.club_facts import MEASURES, read_facts
from footy_dagster.sources.club_inputs import Inputs, Problem
from footy_dagster.storage.models import REFERENCE
from footy_dagster.storage.settings import Places

STAGE_IMPORTANCE = {
    "group": 0.25,
    "early_round": 0.25,
    "round_of_16": 0.45,
    "quarter_final": 0.6,
    "semi_final": 0.8,
    "third_place": 0.1,
    "final": 1.0,
}
EARLIER_SEASONS = 3
FORM = ["last_five", "form_points", "form_against_elo", "winless_run"]
# All that the earlier seasons settle, when the present one's table is unknown.
FROM_EARLIER = ["ambition", "desired_position", "last_season_position", "promoted"]

League = Callable[[pd.DataFrame, list[FinalTable], dict[str, pd.DataFrame], Places | None], pd.DataFrame]


@dataclass(frozen=True)
class Features:
    """`rows` has the columns of PREGAME_FEATURES."""

    rows: pd.DataFrame
    problems: list[Problem]


def pregame_features(
    matches: pd.DataFrame,
    teams: pd.DataFrame,
    inputs: Inputs,
    places: Mapping[str, Places],
    league: League = league_features,
) -> Features:
    """A match without a date has no past, so it gets no context."""
    matches = matches.sort_values("match_id")
    undated = matches["kickoff"].isna()
    found = _dated_features(matches[~undated].reset_index(drop=True), teams, inputs, places, league)
    if not undated.any():
        return found
    sides = both_sides(history.match_games(matches[undated]))
    bare = sides[["match_id", "is_home"]].assign(
        team_id=sides["club"], opponent_id=sides["opponent"], has_context=False, elo=START, opponent_elo=START
    )
    return Features(pd.concat([found.rows, bare], ignore_index=True), found.problems)


def _dated_features(
    matches: pd.DataFrame, teams: pd.DataFrame, inputs: Inputs, places: Mapping[str, Places], league: League
) -> Features:
    problems = list(inputs.problems)
    if matches.empty:
        return Features(PREGAME_FEATURES.empty(), problems)
    names = team_names(matches, teams)
    matches, results = history.match_games(matches), inputs.get("results")
    results = None if results is None else history.result_games(results)
    clubs = link_clubs(matches, names, results, inputs.get("names"))
    problems += [
        (
            None,
            f"{names[team]} ({team}) is in no results file. If it is, link it in a CSV of team, results_name",
        )
        for team in clubs.unlinked
    ]
    problems += [
        (None, f"The settings give places for {name!r}, which is no competition here")
        for name in sorted(set(places) - set(matches["competition"]))
    ]
    games = history.all_games(matches, results, clubs)
    previous = history.previous_seasons(games)
    sides = _sides(games.join(elo_ratings(games, previous)))

    given = {kind: _given(inputs, kind, clubs, problems) for kind in ("rivalries", "attendance", "coaches")}
    facts = {
        measure: rows.pivot_table("value", "date", "club", aggfunc="last").ffill()
        for measure in MEASURES
        if (rows := _given(inputs, measure, clubs, problems)) is not None
    }
    rivalries = read_facts(REFERENCE / "pregame" / "rivalries.csv", "rivalries").apply(clubs.resembling)
    if given["rivalries"] is not None:
        rivalries = pd.concat([rivalries, given["rivalries"][["team", "rival"]].apply(clubs.named)])

    leagues = sides[~sides["is_cup"]].groupby("league_season")
    sides["table_known"], form = True, form_features(sides).astype({"played": float, "winless_run": float})
    for _, season in leagues:
        sides.loc[season.index, "table_known"] = known = coverage.table_known(season, USUAL_SIZE)
        if not known.all():
            form.loc[season.index[~known], ["played", "season_against_elo"]] = np.nan
            form.loc[season.index[~known & ~coverage.form_known(season)], FORM] = np.nan

    rows = sides[sides["match_id"].notna()].drop(columns="points").join(form)
    rows = rows.join(context.coach_features(rows, given["coaches"]))
    rows = rows.join(_leagues(sides, previous, facts, places, league, problems))
    rows["rivalry"] = context.is_rivalry(rows, rivalries)
    if given["attendance"] is not None:
        rows["attendance"] = context.attendance(rows, given["attendance"])
    rows = rows.reindex(columns=list(dict.fromkeys([*rows.columns, *PREGAME_FEATURES.columns])))
    rows["team_id"] = rows["home_team_id"].where(rows["is_home"], rows["away_team_id"])
    rows["opponent_id"] = rows["away_team_id"].where(rows["is_home"], rows["home_team_id"])
    stage = rows["stage"].map(STAGE_IMPORTANCE).astype(float)
    rows["importance"] = stage.where(rows["is_cup"], rows["importance"])
    informed = rows["has_history"] | rows["rivalry"]
    rows["has_context"] = (rows["is_cup"] | informed) & rows["importance"].notna()
    return Features(rows[PREGAME_FEATURES.columns].reset_index(drop=True), problems)


def team_names(matches: pd.DataFrame, teams: pd.DataFrame) -> dict[str, str]:
    named = teams.dropna(subset="team").set_index("team_id")["team"].to_dict()
    return {team: named.get(team, team) for team in sorted({*matches["home_team_id"], *matches["away_team_id"]})}


def _sides(games: pd.DataFrame) -> pd.DataFrame:
    sides = both_sides(games)
    home = sides["is_home"]
    sides["elo"] = sides["home_elo"].where(home, sides["away_elo"])
    sides["opponent_elo"] = sides["away_elo"].where(home, sides["home_elo"])
    sides["elo_after"] = sides["elo"] + sides["elo_change"].where(home, -sides["elo_change"])
    sides["margin"] = sides["scored"] - sides["conceded"]
    sides["points"] = np.select([sides["margin"] > 0, sides["margin"] == 0], [3, 1], 0)
    win, draw, _ = outcome_chances((sides["elo"] - sides["opponent_elo"]).to_numpy() + venue_advantage(sides))
    sides["expected_points"] = 3 * win + draw
    sides["has_history"] = sides["club"].duplicated().groupby(sides["game"]).transform("any")
    return sides


def _given(inputs: Inputs, kind: str, clubs: Clubs, problems: list[Problem]) -> pd.DataFrame | None:
    """The user's facts of one kind, by club. Names that match no club are reported."""
    rows = inputs.get(kind)
    if rows is None:
        return None
    for column in rows.columns.intersection(["team", "rival"]):
        for file, unknown in rows[clubs.named(rows[column]).isna()].groupby("path")[column]:
            problems.append((file, f"No team is called {', '.join(sorted(set(unknown))[:20])}"))
    rows = rows.assign(club=clubs.named(rows["team"])).dropna(subset="club")
    return rows if len(rows) else None


def _leagues(
    sides: pd.DataFrame,
    previous: dict[int, int],
    facts: dict[str, pd.DataFrame],
    places: Mapping[str, Places],
    league: League,
    problems: list[Problem],
) -> pd.DataFrame:
    columns = ["date", "club", "match_id", "competition", "elo", "elo_after", "points", "margin", "table_known"]
    seasons = dict(iter(sides.loc[~sides["is_cup"], columns].groupby(sides["league_season"])))
    tables: dict[int, FinalTable] = {}
    found = [pd.DataFrame(index=sides.index[:0])]
    for number, season in seasons.items():
        competitions = season["competition"].dropna()
        if competitions.empty:
            continue
        name = competitions.iloc[0]
        if season["club"].nunique() > MOST_TEAMS:
            problems.append((None, f"{name} has over {MOST_TEAMS} teams in a season, so it gets median pressure"))
            continue
        earlier: list[FinalTable] = []
        while len(earlier) < EARLIER_SEASONS and (number := previous.get(number)) is not None:
            if seasons[number]["club"].nunique() > MOST_TEAMS or not seasons[number]["table_known"].iloc[-1]:
                break
            earlier.append(tables.get(number) or tables.setdefault(number, final_table(seasons[number])))
        rows = league(season, earlier, facts, places.get(name, KNOWN_PLACES.get(name)))
        if not (known := season["table_known"][rows.index]).all():
            rows = pd.concat([rows[known], rows.loc[~known, FROM_EARLIER if earlier else []]])
        found.append(rows)
    return pd.concat(found)
