"""Small simulated leagues, as event data's tables and as results files."""

import numpy as np
import pandas as pd

from footy_dagster.pressure.pregame.features import pregame_features
from footy_dagster.pressure.pregame.judgments import fixtures_of
from footy_dagster.pressure.pregame.league import league_features
from footy_dagster.sources.club_inputs import read_own_facts, read_own_results


def club_names(count, prefix="Town"):
    return [f"{prefix} {number:02}" for number in range(count)]


def season(clubs, year, legs=1):
    """Weekly rounds over Saturday and Sunday from August. Earlier clubs in the list are stronger."""
    rng, size = np.random.default_rng(year), len(clubs)
    rounds = []
    for turn in range(size - 1):
        order = [0, *np.roll(np.arange(1, size), turn)]
        rounds.append([(order[i], order[-1 - i])[:: (-1) ** turn] for i in range(size // 2)])
    rounds = (rounds + [[pair[::-1] for pair in pairs] for pairs in rounds]) * legs
    return pd.DataFrame(
        {
            "date": pd.Timestamp(year, 8, 5) + pd.Timedelta(days=7 * week + slot % 2),
            "home_team": clubs[home],
            "away_team": clubs[away],
            "home_goals": rng.poisson(1.5 * np.exp((away - home) / size)),
            "away_goals": rng.poisson(1.1 * np.exp((home - away) / size)),
        }
        for week, pairs in enumerate(rounds)
        for slot, (home, away) in enumerate(pairs)
    )


def event_tables(games, rename=str, **columns):
    """MATCHES and TEAMS for the games. A team's id is its name in `games`, after "x-"."""
    defaults = {"competition": "League", "season": "now", "is_cup": False, "stage": None, "neutral": False}
    defaults |= {"winner_team_id": None, "gameweek": None}
    coaches = dict.fromkeys(["home_coach_id", "away_coach_id", "home_coach", "away_coach"])
    matches = games.assign(
        match_id="x-" + games["date"].astype(str) + games["home_team"],
        kickoff=games["date"] + pd.Timedelta(hours=15),
        home_team_id="x-" + games["home_team"],
        away_team_id="x-" + games["away_team"],
        **{name: value for name, value in (defaults | coaches | columns).items() if name not in games},
    )
    names = sorted({*games["home_team"], *games["away_team"]})
    teams = pd.DataFrame({"team_id": [f"x-{name}" for name in names], "team": map(rename, names)})
    return matches.drop(columns=["date", "home_team", "away_team"]), teams


def build(folder, games, files=(), places=None, rename=str, league=league_features, **columns):
    """The fixtures and the problems of a home with event data for `games`, and a CSV for each of `files`."""
    paths = [folder / f"{number}.csv" for number in range(len(files))]
    for path, content in zip(paths, files, strict=True):
        path.write_text(content if isinstance(content, str) else content.to_csv(index=False))
    matches, teams = event_tables(games, rename, **columns)
    found = pregame_features(matches, teams, read_own_results(paths) | read_own_facts(paths), places or {}, league)
    return fixtures_of(found.rows, matches, teams), [problem for _, problem in found.problems]
