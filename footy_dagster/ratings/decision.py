"""decision = E[contribution | state, action] - E[contribution | state].

Both terms start from the same state, which cancels: what is left is the expected value of the state after this
action, less that after whatever players usually do from here without fouling.
"""

from dataclasses import dataclass

import numpy as np

from footy_dagster.ratings.arrays import FAIL, SUCCESS, ActionArrays, Flags, Floats, Integers, Stream, of_type
from footy_dagster.ratings.contribution import VaepModel
from footy_dagster.ratings.features import MIDDLE, GameStates, as_matrix
from footy_dagster.ratings.forest import Forest
from footy_dagster.ratings.sampling import sample, surprise

# So many rows are valued, and each forest learns from so many of those.
VALUED_ROWS, MOST_ROWS = 240_000, 80_000
SETTINGS = {"num_iterations": 90, "learning_rate": 0.13, "feature_fraction": 0.6, "lambda_l2": 3}

CELL_METRES = 3
CELLS = 36, 12


def both_results(states: GameStates, aim: tuple[Floats, Floats], vaep: VaepModel) -> list[Floats]:
    """P(scores) and P(concedes) if each action succeeds, and if it fails. The real result is never read."""
    return [vaep.value(states, aim, np.full(len(states.rows), result), as_aimed=True) for result in (SUCCESS, FAIL)]


def expected(p_success: Floats, if_success: Floats | float, if_failure: Floats | float) -> Floats:
    return p_success * if_success + (1 - p_success) * if_failure


def _cells(states: GameStates) -> Integers:
    x, y = states.features["x"].clip(0, 105), states.features["y"].clip(0, MIDDLE)
    return (x // CELL_METRES).astype(int) * CELLS[1] + (y // CELL_METRES).astype(int)


def is_usual(actions: ActionArrays) -> Flags:
    """A foul's own time and place give it away, and any other action in a state like it would earn a penalty saved."""
    return ~of_type(actions.type, ["foul"])


def training_sample(actions: ActionArrays) -> tuple[Integers, Floats]:
    """Rows and their weights. Values vary most near the goals, so more rows come from there."""
    rows = np.flatnonzero(is_usual(actions))
    x = actions.start_x[rows]
    interest = 1 + 30 * np.exp((x - 105) / 12) + 8 * np.exp(-x / 12)
    kept, weights = sample(interest, VALUED_ROWS, actions.uniform(rows, Stream.NEXT_STATE_SAMPLE))
    return rows[kept], weights


@dataclass(frozen=True)
class NextStateModel:
    scores: Forest
    concedes: Forest
    means_by_location: Floats  # the baseline: scores or concedes, cell

    @classmethod
    def fit(cls, states: GameStates, values: Floats, weights: Floats) -> "NextStateModel":
        matrix = as_matrix(states.features)
        cells, size = _cells(states), CELLS[0] * CELLS[1]
        uniform = states.actions.uniform(states.rows, Stream.VALUED_SAMPLE)

        def forest(target: Floats) -> Forest:
            kept, thinning = sample(weights * surprise(target, cells), MOST_ROWS, uniform)
            return Forest.fit(matrix.only(kept), target[kept], weights[kept] * thinning, **SETTINGS)

        scores, concedes = map(forest, values)
        # One average row in every cell stands in where no action was seen.
        sums = [np.bincount(cells, weights * target, size) + np.average(target, weights=weights) for target in values]
        return cls(scores, concedes, np.array(sums) / (np.bincount(cells, weights, size) + 1))

    def predict(self, states: GameStates) -> Floats:
        matrix = as_matrix(states.features)
        return np.array([self.scores.predict(matrix), self.concedes.predict(matrix)])

    def by_location(self, states: GameStates) -> Floats:
        return self.means_by_location[:, _cells(states)]
