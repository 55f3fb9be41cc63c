"""A home's own models of passes and shots. Where it has too few of either, the physical ones stand in.

Each of four sets rates a quarter of the matches, and was fitted on others. None is ever shipped.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from footy_dagster.ratings.arrays import SUCCESS, Flags, Floats, Integers, of_type
from footy_dagster.ratings.features import Features, as_matrix
from footy_dagster.ratings.folds import fold_of
from footy_dagster.ratings.forest import Forest
from footy_dagster.ratings.options import physical
from footy_dagster.ratings.options.aims import Aims, aim_features
from footy_dagster.ratings.options.linear import Weights, fit_weights, log_odds
from footy_dagster.ratings.options.network import Network, Training
from footy_dagster.ratings.options.passes import OPEN_PLAY_PASSES, TELLING, Passes
from footy_dagster.ratings.options.scenes import Scenes
from footy_dagster.ratings.options.shots import Shots, goal_in_view
from footy_dagster.ratings.rater import Rater

Result = TypeVar("Result")

# A multiple of the event models' two, so that one of those serves a whole fold.
FOLDS = 4
# Goals are few and their model is quick to fit, so it leaves out fewer matches at a time.
XG_FOLDS = 4 * FOLDS
FEWEST_PASSES, FEWEST_SHOTS = 3_000, 600
SHOTS_IN_PLAY = ("shot", "shot_freekick")
TRAINING = {
    "choice": Training((64, 32), 12, 8e-3, 0.4),
    "aim": Training((32, 16), 6, 1e-2, 0.1),
}
SUCCESS_SETTINGS = {
    "num_iterations": 200,
    "learning_rate": 0.07,
    "num_leaves": 24,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 60,
    "lambda_l2": 10,
    "bin_construct_sample_cnt": 10_000,
}
# Passes that nobody tried are rated too, so the trees may never learn that an opponent helps.
HELPS = ("lane_metres", "lane_radians", "lane_lead", "lane_clear", "room", "second_room")
HINDERS = ("lane_crowd", "end_pressure", "offside_by")
# The ridge times the number of shots: the fewer they are, the closer xG keeps to the physical model.
XG_RIDGE = 30_000
# How a pass was played, where that is not known.
UNPLAYED = -2


def only(features: Features, rows: Integers | Flags) -> Features:
    return {name: values[rows] for name, values in features.items()}


def fit_success(features: Features, succeeded: Flags, *, ordered: bool = True) -> Forest:
    signs = [ordered * ((name in HELPS) - (name in HINDERS)) for name in features]
    return Forest.fit(as_matrix(features), succeeded, monotone_constraints=signs, **SUCCESS_SETTINGS)


def _as_played(passes: Passes, rows: Integers, played: Flags) -> Features:
    how = only(passes.how_played, passes.scene[rows])
    features = only(passes.lanes | {name: passes.features[name] for name in ("x", *TELLING)}, rows)
    return features | {name: np.where(played, values, UNPLAYED) for name, values in how.items()}


@dataclass(frozen=True)
class OptionModels:
    networks: dict[str, Network] = field(default_factory=dict)
    forests: dict[str, Forest] = field(default_factory=dict)
    xg_weights: dict[str, Weights] = field(default_factory=dict)  # By the number of the fold among XG_FOLDS.

    def p_receiver(self, passes: Passes) -> Floats:
        """Each teammate's chance of being passed to, if anyone in view is."""
        if not self.networks:
            return physical.p_receiver(passes)
        return self.networks["choice"].predict(passes.features, passes.scene)

    def aims(self, passes: Passes, p_receiver: Floats) -> Aims:
        if not self.networks:
            return Aims(passes, {}, np.isin(np.arange(len(passes)), passes.aimed_at(p_receiver)).astype(float))
        features = aim_features(passes, p_receiver)
        return Aims(passes, features, self.networks["aim"].predict(features, passes.scene))

    def p_success(self, passes: Passes, chosen: Integers) -> Floats:
        """Of a pass meant for each teammate. It knows how high the `chosen` ones were played, but not how truly."""
        if not self.forests:
            return physical.p_success(passes)
        rows = np.arange(len(passes))
        return self.forests["success"].predict(as_matrix(_as_played(passes, rows, np.isin(rows, chosen))))

    def xg(self, shots: Shots) -> Floats:
        """Defenders may stand where the camera did not look, so a goal out of view is never an open one."""
        odds, terms = logit(physical.xg(shots.event_xg, shots.view)), shots.terms
        folds = option_fold(shots.scenes, XG_FOLDS)
        chance = expit(odds + sum(log_odds(own, terms) * (folds == int(n)) for n, own in self.xg_weights.items()))
        return np.where(goal_in_view(shots.scenes), chance, np.minimum(chance, shots.event_xg))

    def save(self, folder: Path) -> None:
        folder.mkdir()
        (folder / "xg.json").write_text(json.dumps(self.xg_weights))
        for name, network in self.networks.items():
            network.save(folder / f"{name}.npz")
        for name, forest in self.forests.items():
            (folder / f"{name}.txt").write_text(forest.booster)

    @classmethod
    def load(cls, folder: Path) -> "OptionModels":
        if not folder.exists():
            return cls()
        forests = {file.stem: Forest(file.read_text()) for file in folder.glob("*.txt")}
        networks = {file.stem: Network.load(file) for file in folder.glob("*.npz")}
        return cls(networks, forests, json.loads((folder / "xg.json").read_text()))


PHYSICAL_MODELS = [OptionModels()] * FOLDS


def option_fold(scenes: Scenes, folds: int = FOLDS) -> Integers:
    return fold_of(scenes.actions, folds)[scenes.rows]


def open_play(scenes: Scenes, types: Sequence[str]) -> Scenes:
    return scenes[of_type(scenes.actions.type[scenes.rows], types) & ~scenes.actions.kicks_off[scenes.rows]]


def by_fold(scenes: Scenes, models: Sequence[OptionModels]) -> Iterator[tuple[Flags, OptionModels]]:
    """Which scenes each set of models may rate."""
    folds = option_fold(scenes)
    return ((folds == fold, models[fold]) for fold in np.unique(folds))


def _fit_passes(passes: Passes, own: Flags) -> OptionModels:
    """On the `own` rows, which are whole scenes."""
    known, meant = passes.meant()
    if (own & meant).sum() < FEWEST_PASSES:
        return OptionModels()
    scene, succeeded = passes.scene, passes.succeeded
    in_view = own & np.isin(scene, scene[meant])
    choice = Network.fit(only(passes.features, in_view), scene[in_view], meant[in_view], TRAINING["choice"])
    features, known = aim_features(passes, choice.predict(passes.features, scene)), own & known
    aim = Network.fit(only(features, known), scene[known], meant[known], TRAINING["aim"])
    # Success is learnt for the receiver that the direction names. The known one is more often known if it arrived.
    rows = Aims(passes, features, aim.predict(features, scene)).sure
    rows = rows[own[rows]]
    # Every other pass hides how it was played, so that one model serves those that were not.
    success = fit_success(_as_played(passes, rows, np.arange(len(rows)) % 2 == 0), succeeded[rows])
    return OptionModels({"choice": choice, "aim": aim}, {"success": success})


def fit_models(scenes: Scenes, raters: Sequence[Rater]) -> list[OptionModels]:
    passes, shots = Passes.of(open_play(scenes, OPEN_PLAY_PASSES)), Shots.of(open_play(scenes, SHOTS_IN_PLAY), raters)
    pass_folds, shot_folds = option_fold(passes.scenes)[passes.scene], option_fold(shots.scenes, XG_FOLDS)
    offset, terms = logit(physical.xg(shots.event_xg, shots.view)), shots.terms
    scored = scenes.actions.result[shots.scenes.rows] == SUCCESS

    def fit(fold: int) -> OptionModels:
        weights: dict[str, Weights] = {}
        for own in range(fold, XG_FOLDS, FOLDS):
            if len(rows := np.flatnonzero(shot_folds != own)) >= FEWEST_SHOTS:
                # The physical model is the prior.
                weights[str(own)] = fit_weights(only(terms, rows), scored[rows], XG_RIDGE / len(rows), offset[rows])
        return replace(_fit_passes(passes, pass_folds != fold), xg_weights=weights)

    return for_each_fold(fit)


def for_each_fold(work: Callable[[int], Result]) -> list[Result]:
    # BLAS on one thread gives the same sums whatever the number of cores.
    with threadpool_limits(1), ThreadPoolExecutor() as pool:
        return list(pool.map(work, range(FOLDS)))


def save_models(models: Sequence[OptionModels], folder: Path) -> None:
    for fold, own in enumerate(models):
        own.save(folder / f"fold-{fold}")


def load_models(folder: Path) -> list[OptionModels]:
    return [OptionModels.load(folder / f"fold-{fold}") for fold in range(FOLDS)]
