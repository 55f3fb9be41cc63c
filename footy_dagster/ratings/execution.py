"""execution = [succeeded] - P(success), with one classifier for each type that can go either way."""

from dataclasses import dataclass

import numpy as np

from footy_dagster.ratings.arrays import SUCCESS, TYPES, ActionArrays, Floats, Integers, Stream
from footy_dagster.ratings.ends import IntendedEnds
from footy_dagster.ratings.features import GameStates, as_matrix
from footy_dagster.ratings.forest import FeatureMatrix, Forest
from footy_dagster.ratings.sampling import LENGTHWAYS, cells, sample, surprise

# A type learns from this many rows and four for each of its rarer results, up to the limit.
FEWEST_ROWS, MOST_ROWS = 15_000, 180_000
FEWEST_OF_EACH_RESULT = 10
SETTINGS = {"min_data_in_leaf": 30, "lambda_l2": 10}

# Nothing that events record tells one penalty from another, so they all get the base rate.
UNPREDICTABLE = ("shot_penalty",)

# Free-kick goals are too few to learn more from than where they were taken.
PLACE = ("x", "y", "start_goal_distance", "start_goal_mouth")


def _settings(rarer_results: int) -> dict[str, float]:
    """Smaller, more cautious trees where there are fewer examples."""
    if rarer_results < 400:
        return {"num_iterations": 120, "learning_rate": 0.03, "num_leaves": 4, "extra_trees": True}
    if rarer_results < 6_000:
        return {"num_iterations": 200, "learning_rate": 0.04, "num_leaves": 8}
    if rarer_results < 20_000:
        return {"num_iterations": 250, "learning_rate": 0.035, "num_leaves": 20, "min_data_in_leaf": 60}
    if rarer_results < 50_000:
        return {"num_iterations": 100, "learning_rate": 0.16}
    return {"num_iterations": 140, "learning_rate": 0.135}


@dataclass(frozen=True)
class SuccessModel:
    base_rates: Floats
    forests: dict[str, Forest]

    @classmethod
    def fit(cls, actions: ActionArrays, ends: IntendedEnds) -> "SuccessModel":
        base_rates = np.ones(len(TYPES), np.float32)
        forests = {}
        for code, name in enumerate(TYPES):
            rows = np.flatnonzero(actions.type == code)
            if not len(rows):
                continue
            succeeded = actions.result[rows] == SUCCESS
            base_rates[code] = succeeded.mean()
            rarer = min(succeeded.sum(), (~succeeded).sum())
            if rarer < FEWEST_OF_EACH_RESULT or name in UNPREDICTABLE:
                continue
            end_x, end_y = ends.intended(actions, rows)
            forward = end_x - actions.start_x[rows]
            cell = cells((end_x, LENGTHWAYS), (forward, (0, 12, 25)), (actions.body_part[rows], (0,)))
            size, uniform = min(FEWEST_ROWS + 4 * rarer, MOST_ROWS), actions.uniform(rows, Stream.SUCCESS_SAMPLE)
            kept, weights = sample(surprise(succeeded, cell), size, uniform)
            features = GameStates.at(actions, rows[kept]).with_choice(end_x[kept], end_y[kept])
            matrix = as_matrix(features)
            if name == "shot_freekick":
                matrix.values[[feature not in PLACE for feature in features]] = 0
            forests[name] = Forest.fit(matrix, succeeded[kept], weights, **SETTINGS | _settings(rarer))
        return cls(base_rates, forests)

    def predict(self, types: Integers, choices: FeatureMatrix) -> Floats:
        chances = self.base_rates[types]
        for name, forest in self.forests.items():
            chosen = types == TYPES.index(name)
            chances[chosen] = forest.predict(choices.only(chosen))
        return chances
