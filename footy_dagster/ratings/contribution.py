"""contribution = change in P(scores) - change in P(concedes): VAEP (Decroos et al., 2019)."""

from dataclasses import dataclass

import numpy as np

from footy_dagster.actions.spadl import CORNERS, SHOTS
from footy_dagster.ratings.ends import Ends
from footy_dagster.ratings.features import Situation, as_matrix
from footy_dagster.ratings.forest import Forest
from footy_dagster.ratings.labels import goals_ahead
from footy_dagster.ratings.play import OWN_GOAL, SUCCESS, Floats, Integers, Play, of_type

MOST_ROWS = 220_000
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

LONGEST_GAP = 10.0
FRESH_STARTS = (("shot_penalty",), CORNERS)

# How often a penalty and a corner lead to a goal for and against, worth ten examples beside those in the data.
PRIOR_RATES = np.array([[0.75, 0.002], [0.04, 0.003]])
PRIOR_WEIGHT = 10


@dataclass(frozen=True)
class StateModel:
    scores: Forest
    concedes: Forest
    fresh_start_rates: Floats  # penalty or corner, scores or concedes

    @classmethod
    def fit(cls, play: Play, ends: Ends, shot_chances: Floats) -> "StateModel":
        forests = []
        undecided = np.flatnonzero(~(play.goal | play.own_goal))
        for target in goals_ahead(play, shot_chances):
            # Most rows lead nowhere. A weighted sample keeps the ones that lead to a chance.
            interest = np.sqrt(target[undecided] + 0.3 * target.mean() + 1e-6)
            chance = np.minimum(1, interest * MOST_ROWS / interest.sum())
            kept = play.draws(undecided, 4) < chance
            rows = undecided[kept]
            as_aimed = play.draws(rows, 6) < AS_AIMED_SHARE
            end_x, end_y = np.where(as_aimed, ends.intended(play, rows), [end[rows] for end in play.stop])
            state = Situation.at(play, rows).with_outcome(end_x, end_y, play.result[rows], as_aimed)
            forests.append(Forest.fit(as_matrix(state), target[rows], 1 / chance[kept], **SETTINGS))
        happened = np.array(goals_ahead(play))
        starts = [of_type(play.type, types) for types in FRESH_STARTS]
        goals = np.array([happened[:, start].sum(axis=1) for start in starts])
        cases = np.array([[start.sum()] for start in starts])
        return cls(forests[0], forests[1], (goals + PRIOR_WEIGHT * PRIOR_RATES) / (cases + PRIOR_WEIGHT))

    def value(self, situation: Situation, end: tuple[Floats, Floats], result: Integers, *, as_aimed: bool) -> Floats:
        """P(scores) and P(concedes) after the actions, had they ended so. A goal leaves no doubt."""
        state = as_matrix(situation.with_outcome(*end, result, np.full(len(result), as_aimed)))
        values = np.array([self.scores.predict(state), self.concedes.predict(state)])
        values[:, of_type(situation.play.type[situation.rows], SHOTS) & (result == SUCCESS)] = [[1], [0]]
        values[:, result == OWN_GOAL] = [[0], [1]]
        return values


def contributions(play: Play, p_scores: Floats, p_concedes: Floats, fresh_start_rates: Floats) -> Floats:
    after = p_scores - p_concedes
    before = np.where(play.team == np.roll(play.team, 1), 1, -1) * np.roll(after, 1)
    before[play.kicks_off | (np.diff(play.seconds, prepend=0) > LONGEST_GAP)] = 0
    for types, (scores, concedes) in zip(FRESH_STARTS, fresh_start_rates, strict=True):
        before[of_type(play.type, types)] = scores - concedes
    return after - before
