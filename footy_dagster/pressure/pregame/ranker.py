"""The gradient-boosted ranker that turns features into pre-game pressure."""

from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from footy_dagster.pressure.pregame.simulation import OUTCOMES
from footy_dagster.ratings.features import as_matrix
from footy_dagster.ratings.forest import Forest

FLOOR = 0.25
MEDIAN_PRESSURE = FLOOR + (1 - FLOOR) / 2
ROUNDS = 400
PARAMETERS = {
    "max_depth": 4,
    "learning_rate": 0.15,
    "min_data_in_leaf": 3,
    "lambda_l2": 3.0,
    # Random cuts make a few hundred pairs yield smooth responses, not a few big steps.
    "extra_trees": True,
    "feature_fraction": 0.5,
    "max_bin": 63,
    "min_data_in_bin": 1,
    "feature_pre_filter": False,
    "num_threads": 1,
    "deterministic": True,
    "force_row_wise": True,
    "verbose": -1,
}
STAKES = [f"{outcome}_importance" for outcome in OUTCOMES]
URGENCIES = [f"{outcome}_urgency" for outcome in (*OUTCOMES, "top")]
# What can only raise pressure, and what can only lower it, until a home's own judges say otherwise.
RAISES = {
    *STAKES,
    *URGENCIES,
    "importance",
    "top_stake",
    "ambition",
    "position_gap",
    "fall",
    "winless_run",
    "rivalry",
}
LOWERS = {"form_points", "form_against_elo", "season_against_elo", "last_result", "last_season_position"}
AS_STORED = [
    *STAKES,
    "importance",
    "ambition",
    "relegation_chance",
    "form_points",
    "form_against_elo",
    "season_against_elo",
    "winless_run",
    "expected_points",
    "rivalry",
    "is_home",
    "is_cup",
    "attendance",
]
SETTLED_COACH_DAYS = 365
# The variance that one round adds to the gap in points between two teams.
GAP_VARIANCE = 3.24
# With this many judgments of its own, a home gives the default ranker half its weight.
HALFWAY_JUDGMENTS = 150


def ranker_inputs(fixtures: pd.DataFrame) -> pd.DataFrame:
    """Places are shares of the league, so that one ranker serves leagues of any size."""
    counts = "league_size", "position", "played", "matches_left"
    size, position, played, left = (fixtures[column].astype(float) for column in counts)
    last_season = fixtures["last_season_position"].astype(float).mask(fixtures["promoted"].eq(True), size)
    inputs = fixtures[AS_STORED].astype(float)
    # People read a table, not a simulation: a narrow gap with few rounds left is tense, whatever the odds.
    for outcome in OUTCOMES:
        margin = fixtures[f"{outcome}_margin"].astype(float)
        inputs[f"{outcome}_urgency"] = np.exp(-(margin**2) / (2 * GAP_VARIANCE * left)) / np.sqrt(left)
    main_races = inputs[["title_urgency", "champions_league_urgency", "survival_urgency"]]
    return inputs.assign(
        top_urgency=main_races.max(axis=1).fillna(inputs["importance"]),
        top_stake=inputs[[*STAKES, "importance"]].max(axis=1),
        position=position / size,
        position_gap=fixtures["position_gap"].astype(float) / size,
        last_season_position=(last_season / size).fillna(0.5),
        fall=((position - last_season) / size).fillna(0),
        progress=played / (played + left),
        last_result=fixtures["last_five"].astype("str").str[-1:].map({"W": 3, "D": 1, "L": 0}).astype(float),
        coach_days=fixtures["coach_days"].astype(float).fillna(np.inf).clip(upper=SETTLED_COACH_DAYS),
    )


@dataclass(frozen=True)
class Ranker:
    """A weighted sum of tree models, and the sorted scores of the fixtures that fix its percentiles."""

    stages: tuple[tuple[float, Forest], ...]
    scale: np.ndarray

    def scores(self, inputs: pd.DataFrame) -> np.ndarray:
        """The difference of two scores is the log-odds that a judge picks the first."""
        matrix = as_matrix({name: inputs[name].to_numpy() for name in inputs})
        return np.sum([weight * trees.scores(matrix).astype(float) for weight, trees in self.stages], axis=0)

    def pressure(self, inputs: pd.DataFrame) -> np.ndarray:
        """0.25 + 0.75 x the score's percentile."""
        levels, counts = np.unique(self.scale, return_counts=True)
        percentiles = (counts.cumsum() - counts / 2) / counts.sum()
        return FLOOR + (1 - FLOOR) * np.interp(self.scores(inputs), levels, percentiles, left=0, right=1)

    def scaled_on(self, inputs: pd.DataFrame) -> "Ranker":
        return Ranker(self.stages, np.sort(self.scores(inputs)))


def fit_ranker(inputs: pd.DataFrame, pairs: pd.DataFrame) -> Ranker:
    """Learn from pairs of rows of `inputs`, in which `more` had more pressure than `less`."""
    directions = [(column in RAISES) - (column in LOWERS) for column in inputs]
    trees = _boost(inputs, pairs, np.zeros(len(inputs)), ROUNDS, {"monotone_constraints": directions})
    return Ranker(((1.0, trees),), np.empty(0)).scaled_on(inputs.iloc[np.unique(pairs[["more", "less"]])])


def adapt_ranker(default: Ranker, inputs: pd.DataFrame, pairs: pd.DataFrame) -> Ranker:
    """Boost on from the default ranker, whose weight fades as a home's own judgments grow."""
    weight = 1 / (1 + (len(pairs) / HALFWAY_JUDGMENTS) ** 2)
    trees = _boost(inputs, pairs, weight * default.scores(inputs), ceil((1 - weight) * ROUNDS / 2), {})
    faded = tuple((weight * share, stage) for share, stage in default.stages)
    return Ranker((*faded, (1.0, trees)), default.scale)


def _boost(inputs: pd.DataFrame, pairs: pd.DataFrame, start: np.ndarray, rounds: int, extra: dict) -> Forest:
    """Minimise the sum of -ln logistic(score of more - score of less), with one row for each fixture."""
    import lightgbm as lgb

    rows, places = np.unique(pairs[["more", "less"]].to_numpy(), return_inverse=True)
    more, less = places.reshape(-1, 2).T

    def pairwise_loss(scores: np.ndarray, _: lgb.Dataset) -> tuple[np.ndarray, np.ndarray]:
        wrong = expit(scores[less] - scores[more])
        both = np.r_[more, less]
        return np.bincount(both, np.r_[-wrong, wrong]), np.bincount(both, np.tile(wrong * (1 - wrong), 2))

    fixtures = lgb.Dataset(inputs.iloc[rows], init_score=start[rows])
    return Forest.of(lgb.train({**PARAMETERS, **extra, "objective": pairwise_loss}, fixtures, rounds))


def save_ranker(ranker: Ranker, folder: Path) -> None:
    for number, (_, trees) in enumerate(ranker.stages):
        (folder / f"stage-{number}.txt").write_text(trees.booster)
    np.savetxt(folder / "weights.txt", [weight for weight, _ in ranker.stages], fmt="%.17g")
    np.savetxt(folder / "scale.txt", ranker.scale, fmt="%.17g")


def load_ranker(folder: Path) -> Ranker:
    weights = enumerate(np.loadtxt(folder / "weights.txt", ndmin=1))
    stages = tuple((weight, Forest((folder / f"stage-{number}.txt").read_text())) for number, weight in weights)
    return Ranker(stages, np.loadtxt(folder / "scale.txt", ndmin=1))
