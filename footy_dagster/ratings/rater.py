"""All the rating models, fitted together on one set of matches."""

from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from footy_dagster.actions.spadl import SHOTS
from footy_dagster.ratings import decision
from footy_dagster.ratings.contribution import StateModel, contributions
from footy_dagster.ratings.decision import NextStateModel
from footy_dagster.ratings.drift import shifted
from footy_dagster.ratings.ends import Ends
from footy_dagster.ratings.execution import SuccessModel
from footy_dagster.ratings.features import Situation, as_matrix
from footy_dagster.ratings.forest import Forest
from footy_dagster.ratings.labels import goals_ahead
from footy_dagster.ratings.play import SUCCESS, Floats, Integers, Play, of_type

# Few enough that their features stay in the CPU's cache.
ROWS_AT_ONCE = 16_000


def _aims_and_chances(situation: Situation, ends: Ends, success: SuccessModel) -> tuple[tuple[Floats, Floats], Floats]:
    aim = ends.intended(situation.play, situation.rows)
    return aim, success.predict(situation.play.type[situation.rows], as_matrix(situation.with_choice(*aim)))


@dataclass(frozen=True)
class Rater:
    ends: Ends
    success: SuccessModel
    states: StateModel
    next_state: NextStateModel

    @classmethod
    def fit(cls, play: Play) -> "Rater":
        ends = Ends.fit(play)
        success = SuccessModel.fit(play, ends)

        shots = np.flatnonzero(of_type(play.type, SHOTS))
        shot_chances = np.zeros(len(play), np.float32)
        _, shot_chances[shots] = _aims_and_chances(Situation.at(play, shots), ends, success)
        states = StateModel.fit(play, ends, shot_chances)

        rows, weights = decision.training_sample(play)
        situation = Situation.at(play, rows)
        expected = decision.expected_values(situation, *_aims_and_chances(situation, ends, success), states)
        return cls(ends, success, states, NextStateModel.fit(situation, expected, weights))

    def rate(self, play: Play, log_odds: Floats | None = None) -> dict[str, np.ndarray]:
        """The columns of ACTION_VALUES, apart from the keys. `log_odds` move each chance of success."""
        chunks = np.array_split(np.arange(len(play)), len(play) // ROWS_AT_ONCE + 1)
        rated = [self._rate_rows(play, rows, log_odds) for rows in chunks]
        columns = {name: np.concatenate([chunk[name] for chunk in rated]) for name in rated[0]}
        columns["contribution"] = contributions(
            play, columns["p_scores"], columns["p_concedes"], self.states.fresh_start_rates
        )
        columns["execution"] = (play.result == SUCCESS) - columns["p_success"]
        columns["scores"], columns["concedes"] = (goals > 0 for goals in goals_ahead(play))
        return columns

    def _rate_rows(self, play: Play, rows: Integers, log_odds: Floats | None) -> dict[str, Floats]:
        situation = Situation.at(play, rows)
        aim, p_success = _aims_and_chances(situation, self.ends, self.success)
        if log_odds is not None:
            p_success = shifted(p_success, log_odds[rows])
        actual = self.states.value(
            situation, (play.stop[0][rows], play.stop[1][rows]), play.result[rows], as_aimed=False
        )
        expected = decision.expected_values(situation, aim, p_success, self.states)
        usual = self.next_state.predict(situation)
        columns = {"p_success": p_success, "decision": (expected[0] - expected[1]) - (usual[0] - usual[1])}
        columns["base_success"] = self.success.base_rates[play.type[rows]]
        for name, pair in (
            ("p", actual),
            ("usual", usual),
            ("location", self.next_state.by_location(situation)),
        ):
            columns[f"{name}_scores"], columns[f"{name}_concedes"] = pair
        return columns

    def save(self, file: Path) -> None:
        np.savez_compressed(file, allow_pickle=False, **_flatten(self))

    @classmethod
    def load(cls, file: Path) -> "Rater":
        saved: dict[str, Any] = {}
        with np.load(file, allow_pickle=False) as arrays:
            for path, array in arrays.items():
                *parents, name = path.split(".")
                branch = saved
                for parent in parents:
                    branch = branch.setdefault(parent, {})
                branch[name] = array

        def with_forests(part: dict[str, Any]) -> dict[str, Any]:
            return {name: Forest(**item) if isinstance(item, dict) else item for name, item in part.items()}

        return cls(
            Ends(**saved["ends"]),
            SuccessModel(saved["success"]["base_rates"], with_forests(saved["success"].get("forests", {}))),
            StateModel(**with_forests(saved["states"])),
            NextStateModel(**with_forests(saved["next_state"])),
        )


def _flatten(model: Any, prefix: str = "") -> dict[str, Any]:
    if isinstance(model, np.ndarray):
        return {prefix[:-1]: model}
    parts = {field.name: getattr(model, field.name) for field in fields(model)} if is_dataclass(model) else model
    return {path: array for name, part in parts.items() for path, array in _flatten(part, f"{prefix}{name}.").items()}
