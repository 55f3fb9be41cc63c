"""Held-out figures of the pre-game models, as rows of PREGAME_METRICS."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from footy_dagster.pressure.pregame.elo import outcome_chances, venue_advantage
from footy_dagster.pressure.pregame.judgments import agreement, agreement_between_judges
from footy_dagster.pressure.pregame.ranker import Ranker

FOLDS = 10
FEWEST_MATCHES = 100
MOST_JUDGES = 20

Row = dict[str, object]


def held_out_scores(inputs: pd.DataFrame, pairs: pd.DataFrame, fit: Callable[[pd.DataFrame], Ranker]) -> np.ndarray:
    """Each judged fixture's score from a ranker that saw no pair with that fixture in it."""
    judged = np.unique(pairs[["more", "less"]])
    scores = np.full(len(inputs), np.nan)
    for fold in np.array_split(np.random.default_rng(0).permutation(judged), min(FOLDS, len(judged))):
        others = pairs[~pairs["more"].isin(fold) & ~pairs["less"].isin(fold)]
        scores[fold] = fit(others).scores(inputs.iloc[fold])
    return scores


def agreement_row(whom: str, scores: np.ndarray, inputs: pd.DataFrame, pairs: pd.DataFrame) -> Row:
    return {
        "model": "pregame_ranker",
        "metric": f"agreement with {whom}",
        "value": agreement(scores, pairs),
        "baseline": agreement(inputs["importance"].to_numpy(), pairs),
        "baseline_model": "importance alone",
        "better": "higher",
        "tested_rows": len(pairs),
    }


def judge_rows(scores: np.ndarray, inputs: pd.DataFrame, pairs: pd.DataFrame) -> list[Row]:
    """Agreement with all the home's judges, with each of the busiest, and between them."""
    busiest = pairs["judge"].value_counts().index[:MOST_JUDGES]
    return [
        agreement_row("this home's judges", scores, inputs, pairs),
        *(agreement_row(f"judge {judge}", scores, inputs, pairs[pairs["judge"] == judge]) for judge in busiest),
        *between_rows("this home's judges", pairs),
    ]


def between_rows(whom: str, pairs: pd.DataFrame) -> list[Row]:
    share, comparisons = agreement_between_judges(pairs)
    row = {"model": "pregame_judgments", "metric": f"agreement between {whom}", "value": share}
    chance = {"baseline": 0.5, "baseline_model": "a coin", "better": "higher", "tested_rows": comparisons}
    return [{**row, **chance}] if comparisons else []


def elo_rows(fixtures: pd.DataFrame) -> list[Row]:
    games = fixtures[fixtures["is_home"] & fixtures["has_context"]]
    if len(games) < FEWEST_MATCHES:
        return []
    margin = (games["home_goals"] - games["away_goals"]).to_numpy()

    def ranked_probability_score(lead: np.ndarray | float) -> float:
        win, _, loss = outcome_chances(lead + venue_advantage(games))
        return float(np.mean((win - (margin > 0)) ** 2 + (loss - (margin < 0)) ** 2) / 2)

    return [
        {
            "model": "elo",
            "metric": "ranked probability score",
            "value": ranked_probability_score((games["elo"] - games["opponent_elo"]).to_numpy()),
            "baseline": ranked_probability_score(0.0),
            "baseline_model": "home advantage alone",
            "better": "lower",
            "tested_rows": len(games),
            "trained_on": "the results before each match",
        }
    ]
