"""The figures of docs/validation.md.

    python benchmarks/pregame.py DATA HOME

DATA holds results/ and fivethirtyeight/. HOME is a home built from Wyscout's open data.
"""

import argparse
import time
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from checks import require
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from footy_dagster.actions.tables import MATCHES, TEAMS
from footy_dagster.pressure.pregame import history, metrics, rating
from footy_dagster.pressure.pregame.features import pregame_features, team_names
from footy_dagster.pressure.pregame.judgments import agreement, fixtures_of
from footy_dagster.pressure.pregame.linking import both_sides, link_clubs
from footy_dagster.pressure.pregame.questions import questions
from footy_dagster.pressure.pregame.ranker import FLOOR, fit_ranker, ranker_inputs
from footy_dagster.pressure.tables import ACTION_TIME_BINS, TIME_BIN_PRESSURE
from footy_dagster.sources.club_inputs import Inputs, read_own_results
from footy_dagster.storage.home import Home
from footy_dagster.storage.settings import Bands, Places
from footy_dagster.storage.store import Store

TUNED_BEFORE = "2018-03-01"
CARETAKER_MATCHES = 3
USUAL_PLACES = {"French first division": Places()}
FIVETHIRTYEIGHT = {"team1": "home_team", "team2": "away_team", "score1": "home_goals", "score2": "away_goals"}


def ranker_figures(fixtures: pd.DataFrame, inputs: pd.DataFrame, held_out: np.ndarray) -> None:
    pairs = rating.shipped_pairs("judgments", fixtures)
    print(f"Ranker, {len(pairs)} training pairs, cross-validated by fixture: {agreement(held_out, pairs):.3f}")
    print(f"  importance alone: {agreement(inputs['importance'].to_numpy(), pairs):.3f}")
    _, figures = rating.Judged.of(fixtures, Inputs()).default_ranker()
    print(figures[["metric", "value", "baseline", "tested_rows"]].to_string())


def importance_figures(fixtures: pd.DataFrame, matches: pd.DataFrame, teams: pd.DataFrame, data: Path) -> None:
    theirs = pd.read_csv(data / "fivethirtyeight" / "spi_matches.csv").rename(columns=FIVETHIRTYEIGHT)
    theirs = history.result_games(theirs.assign(source=0, date=theirs["date"].astype("datetime64[s]")))
    clubs = link_clubs(history.match_games(matches), team_names(matches, teams), theirs, None).by_team_id
    sides = both_sides(theirs)
    sides["yardstick"] = sides["importance1"].where(sides["is_home"], sides["importance2"])
    ours = fixtures.assign(club=fixtures["team_id"].map(clubs), opponent=fixtures["opponent_id"].map(clubs))
    both = ours.merge(sides[["club", "opponent", "is_home", "yardstick"]].dropna())
    early = both["date"] < TUNED_BEFORE
    parts = [("whole season", both), ("before March (tuned on)", both[early]), ("from March", both[~early])]
    for name, part in [*parts, *both.groupby("competition")]:
        print(f"  {name}: {spearmanr(part['importance'], part['yardstick']).statistic:.3f} ({len(part)})")


def coach_figures(fixtures: pd.DataFrame, matches: pd.DataFrame, scores: np.ndarray) -> None:
    """A last match is one after which the coach is never seen again in two or more remaining matches."""
    rows = fixtures.assign(score=scores).merge(matches[["match_id", "home_coach_id", "away_coach_id"]])
    rows = rows[~rows["is_cup"] & rows["has_context"]]
    coach = rows["home_coach_id"].where(rows["is_home"], rows["away_coach_id"])
    spell = rows.groupby(["team_id", coach])
    last = spell.cumcount(ascending=False).eq(0) & (rows["matches_left"] > 2)
    caretaker = spell["match_id"].transform("size") <= CARETAKER_MATCHES
    plain = rows["importance"].rank() - rows["form_against_elo"].rank()
    print("\nAUC for a coach's last match")
    for name, wanted in (
        ("every spell", last),
        (f"spells over {CARETAKER_MATCHES} matches", last & ~caretaker),
    ):
        draws = np.random.default_rng(0).integers(len(rows), size=(500, len(rows)))
        auc = roc_auc_score(wanted, rows["score"])
        spread = np.std([roc_auc_score(wanted.iloc[draw], rows["score"].iloc[draw]) for draw in draws])
        print(
            f"  {name} ({wanted.sum()}): pressure {auc:.3f} (s.e. {spread:.3f}), "
            f"importance and form {roc_auc_score(wanted, plain):.3f}"
        )


def question_figures(fixtures: pd.DataFrame, inputs: pd.DataFrame) -> None:
    """Simulated judges, each with the default taste plus a random one of their own, in sittings of 25."""
    default = rating.Judged.of(fixtures, Inputs()).default_ranker()[0]
    standard = ((inputs - inputs.mean()) / inputs.std()).fillna(0).clip(-3, 3).to_numpy()
    shares = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        taste = default.scores(inputs) + standard @ rng.normal(0, 0.5, standard.shape[1])

        def answer(asked: np.ndarray, taste: np.ndarray = taste, noise: float = 1, rng=rng) -> pd.DataFrame:
            low, high = np.sort(asked).T
            first = taste[low] - taste[high] > noise * rng.logistic(size=len(low))
            pairs = {"more": np.where(first, low, high), "less": np.where(first, high, low)}
            return pd.DataFrame({"judge": "simulated", "low": low, "high": high, **pairs})

        unseen = answer(rng.integers(len(inputs), size=(5000, 2)), noise=0)
        random, chosen = answer(rng.integers(len(inputs), size=(200, 2))), unseen.head(0)
        while len(chosen) < len(random):
            scores = rating.with_own(default, inputs, chosen).scores(inputs)
            asked = list(islice(questions(inputs, scores, chosen, "simulated", rng), 25))
            chosen = pd.concat([chosen, answer(np.array(asked))])
        rankers = [default, *(rating.with_own(default, inputs, pairs) for pairs in (random, chosen))]
        shares.append([agreement(ranker.scores(inputs), unseen) for ranker in rankers])
    print("\nAgreement with simulated judges: default ranker, 200 random pairs, 200 chosen pairs")
    print(" ", np.mean(shares, axis=0).round(3))


def scale_figures(store: Store) -> None:
    with store.connect(ACTION_TIME_BINS, TIME_BIN_PRESSURE) as connection:
        actions = connection.sql("from action_time_bins join time_bin_pressure using (match_id, time_bin, team_id)")
        in_game, pregame = actions.select("in_game_pressure", "pregame_pressure").fetchnumpy().values()

    def bands(pressure: np.ndarray) -> np.ndarray:
        return np.digitize(pressure, np.quantile(pressure, [Bands().low_share, 1 - Bands().high_share]))

    percentile = (pregame - FLOOR) / (1 - FLOOR)
    print("\nActions that change band under another scale")
    for floor in (0.0, 0.5, 1.0):
        moved = np.abs(bands(in_game * (floor + (1 - floor) * percentile)) - bands(in_game * pregame))
        print(f"  from {floor} to 1: {np.mean(moved > 0):.1%}, between high and low {np.mean(moved == 2):.2%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("home", type=Home.at)
    arguments = parser.parse_args()
    store = Store(arguments.home.tables)
    matches, teams = store.read(MATCHES), store.read(TEAMS)

    start = time.process_time()
    results = read_own_results(sorted((arguments.data / "results").rglob("*.csv")))
    fixtures = fixtures_of(pregame_features(matches, teams, results, {}).rows, matches, teams)
    fixtures["pressure"] = rating.pressure_of(rating.Judged.of(fixtures, Inputs()).ranker()[0], fixtures)
    seconds, rated = time.process_time() - start, fixtures["pressure"].between(FLOOR, 1).sum()
    require(rated == 2 * len(matches), "both teams of every match must have a pressure within its range")
    print(f"{len(matches):,} matches in {seconds:.1f} CPU seconds\n")

    inputs, pairs = ranker_inputs(fixtures), rating.shipped_pairs("judgments", fixtures)
    held_out = metrics.held_out_scores(inputs, pairs, lambda others: fit_ranker(inputs, others))
    ranker_figures(fixtures, inputs, held_out)
    print(pd.DataFrame(metrics.elo_rows(fixtures))[["metric", "value", "baseline"]])
    print("\nRank correlation of importance with FiveThirtyEight's")
    importance_figures(fixtures, matches, teams, arguments.data)
    print("\nThe same, with the other leagues' places for France too")
    placed = pregame_features(matches, teams, results, USUAL_PLACES).rows
    importance_figures(fixtures_of(placed, matches, teams), matches, teams, arguments.data)
    # A fixture that the ranker was trained on is scored by a ranker that was not.
    coach_figures(fixtures, matches, np.where(np.isnan(held_out), fit_ranker(inputs, pairs).scores(inputs), held_out))
    question_figures(fixtures, inputs)
    everton = fixtures[fixtures["team"] == "Everton"].set_index(np.arange(1, 39))
    print(
        everton[["date", "opponent", "position", "last_five", "coach", "pressure"]].round({"pressure": 2}).to_string()
    )
    scale_figures(store)


if __name__ == "__main__":
    main()
