"""contribution = change in P(scores) - change in P(concedes): VAEP (Decroos et al., 2019)."""

from dataclasses import dataclass

import numpy as np

from footy_dagster.actions.spadl import SHOTS
from footy_dagster.ratings.arrays import OWN_GOAL, SUCCESS, ActionArrays, Floats, Integers, Stream, of_type
from footy_dagster.ratings.ends import IntendedEnds
from footy_dagster.ratings.features import MIDDLE, GameStates, as_matrix
from footy_dagster.ratings.forest import Forest
from footy_dagster.ratings.labels import goals_ahead
from footy_dagster.ratings.sampling import LENGTHWAYS, SIDEWAYS, cells, sample, surprise

MOST_ROWS = 110_000
SETTINGS = {
    "num_iterations": 180,
    "learning_rate": 0.06,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 100,
    "lambda_l2": 20,
}

# A decision is valued without knowing where the ball really went. The models learn that from this share of
# the rows, which show them the intended end in place of the real one.
AS_AIMED_SHARE = 0.35


@dataclass(frozen=True)
class VaepModel:
    scores: Forest
    concedes: Forest

    @classmethod
    def fit(cls, actions: ActionArrays, ends: IntendedEnds, xg: Floats) -> "VaepModel":
        forests = []
        undecided = np.flatnonzero(~(actions.goal | actions.own_goal))
        x, y = actions.stop
        cell = cells((x, LENGTHWAYS), (np.abs(y - MIDDLE), SIDEWAYS), (actions.result == SUCCESS, (0,)))[undecided]
        uniform = actions.uniform(undecided, Stream.VAEP_SAMPLE)
        for target in goals_ahead(actions, xg):
            kept, weights = sample(surprise(target[undecided], cell), MOST_ROWS, uniform)
            rows = undecided[kept]
            as_aimed = actions.uniform(rows, Stream.SHOWN_AS_AIMED) < AS_AIMED_SHARE
            end_x, end_y = np.where(as_aimed, ends.intended(actions, rows), [end[rows] for end in actions.stop])
            state = GameStates.at(actions, rows).with_outcome(end_x, end_y, actions.result[rows], as_aimed)
            forests.append(Forest.fit(as_matrix(state), target[rows], weights, **SETTINGS))
        return cls(*forests)

    def value(self, states: GameStates, end: tuple[Floats, Floats], result: Integers, *, as_aimed: bool) -> Floats:
        """P(scores) and P(concedes) after the actions, had they ended so. A goal leaves no doubt."""
        state = as_matrix(states.with_outcome(*end, result, np.full(len(result), as_aimed)))
        values = np.array([self.scores.predict(state), self.concedes.predict(state)])
        values[:, of_type(states.actions.type[states.rows], SHOTS) & (result == SUCCESS)] = [[1], [0]]
        values[:, result == OWN_GOAL] = [[0], [1]]
        return values


def value_before(actions: ActionArrays, after: Floats, usual: Floats) -> Floats:
    """From each action's P(scores) - P(concedes). Where `usual` is not NaN, play starts afresh from that value."""
    before = np.where(actions.team == np.roll(actions.team, 1), 1, -1) * np.roll(after, 1)
    return np.where(np.isnan(usual), before, usual)
