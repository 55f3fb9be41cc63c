"""One list of games from the event data and the results files, sorted into league seasons."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from footy_dagster.pressure.pregame.linking import Clubs, both_sides
from footy_dagster.text import plain

NO_SEASON = -1
SAME_GAME = pd.Timedelta(days=2)
GAME_COLUMNS = ["date", "home", "away", "home_goals", "away_goals"]


def match_games(matches: pd.DataFrame) -> pd.DataFrame:
    return matches.assign(
        date=matches["kickoff"].dt.normalize().astype("datetime64[s]"),
        home=matches["home_team_id"],
        away=matches["away_team_id"],
        is_cup=matches["is_cup"].eq(True),
        neutral=matches["neutral"].eq(True),
    )


def result_games(results: pd.DataFrame) -> pd.DataFrame:
    """The results, less each row that a newer file has again within the days that it covers."""
    clubs = {name: plain(name) for name in {*results["home_team"], *results["away_team"]}}
    games = results.assign(home=results["home_team"].map(clubs), away=results["away_team"].map(clubs))
    days = games.groupby("source")["date"]
    spans = games[["home", "away", "source"]].assign(
        first=days.transform("min") - SAME_GAME, last=days.transform("max") + SAME_GAME
    )
    pairs = games[["home", "away", "source", "date"]].reset_index()
    pairs = pairs.merge(spans.drop_duplicates(), on=["home", "away"], suffixes=("", "_other"))
    replaced = (pairs["source_other"] > pairs["source"]) & pairs["date"].between(pairs["first"], pairs["last"])
    return games.drop(pairs.loc[replaced, "index"]).drop_duplicates(["date", "home", "away"], keep="last")


def all_games(matches: pd.DataFrame, results: pd.DataFrame | None, clubs: Clubs) -> pd.DataFrame:
    """Every game once, by date, with its `league_season`. Only the event data's have a match_id."""
    games = matches.assign(
        home=matches["home"].map(clubs.by_team_id).astype("str"),
        away=matches["away"].map(clubs.by_team_id).astype("str"),
        source=-1 - matches.groupby(["competition", "season"], dropna=False).ngroup(),
    ).sort_values("date")
    if results is not None:
        twins = pd.merge_asof(
            games[["date", "home", "away"]],
            results[["date", "home", "away"]].assign(row=results.index, day=results["date"]).sort_values("date"),
            on="date",
            by=["home", "away"],
            direction="nearest",
            tolerance=SAME_GAME,
        )
        # The earlier day, so that a game played at the same hour never counts as known.
        games["date"] = twins[["date", "day"]].min(axis=1).to_numpy()
        others = results.drop(twins["row"].dropna())[[*GAME_COLUMNS, "source"]]
        games = pd.concat([games, others.assign(is_cup=False, neutral=False)])
    games = games.sort_values(["date", "home", "away", "match_id"], ignore_index=True)
    seasons = _league_seasons(games[~games["is_cup"]])
    return games.assign(league_season=seasons.reindex(games.index, fill_value=NO_SEASON))


def _league_seasons(games: pd.DataFrame) -> pd.Series:
    """Clubs that meet are in one league, so a season is a connected group of clubs' campaigns."""
    if games.empty:
        return pd.Series([], dtype=int)
    sides = both_sides(games[[*GAME_COLUMNS, "source"]])
    campaigns = _campaigns(sides)
    home, away = campaigns[::2], campaigns[1::2]
    # The event data names its seasons, which joins clubs that have not met yet.
    source = games["source"].to_numpy()
    named = np.where(source < 0, campaigns.max() - source, away)
    nodes = max(named.max(), campaigns.max()) + 1
    edges = coo_array((np.ones(2 * len(games)), (np.r_[home, home], np.r_[away, named])), (nodes, nodes))
    return pd.Series(pd.factorize(connected_components(edges, directed=False)[1][home])[0], games.index)


def _campaigns(sides: pd.DataFrame) -> np.ndarray:
    """Number each club's runs of games, with a new run after each close season."""
    days = sides["date"].to_numpy().astype("datetime64[D]").astype(int).tolist()
    sources, opponents = sides["source"].tolist(), sides["opponent"].tolist()
    campaigns, campaign = np.zeros(len(sides), dtype=int), 0
    for rows in sides.groupby("club").indices.values():
        run: list[int] = []
        for row in rows.tolist():
            if run:
                gap, age = days[row] - days[run[-1]], days[row] - days[run[0]]
                other_source = sources[row] != sources[run[-1]]
                if max(sources[row], sources[run[-1]]) < 0:
                    ended = other_source
                else:
                    # A winter break can be as long as a close season, so a gap alone settles little.
                    ended = gap >= 25 and (
                        gap > 150
                        or age >= 320
                        or (gap >= 60 and other_source)
                        or (age >= 200 and len(run) >= 2 * len({opponents[earlier] for earlier in run}))
                    )
                if ended:
                    run, campaign = [], campaign + 1
            run.append(row)
            campaigns[row] = campaign
        campaign += 1
    return campaigns


def previous_seasons(games: pd.DataFrame) -> dict[int, int]:
    """For each league season, the one that most of its clubs came from."""
    sides = both_sides(games.loc[~games["is_cup"], [*GAME_COLUMNS, "league_season"]])
    entries = sides.drop_duplicates(["club", "league_season"])
    came_from = entries.groupby("club")["league_season"].shift().dropna()
    return {
        season: previous
        for season, origins in came_from.groupby(entries["league_season"])
        if (previous := int(origins.mode().iloc[0])) < season
    }
