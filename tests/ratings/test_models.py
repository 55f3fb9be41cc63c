import lightgbm
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import average_precision_score, roc_auc_score

from footy_dagster.actions.tables import ACTIONS
from footy_dagster.ratings import folds, metrics
from footy_dagster.ratings.arrays import ActionArrays
from footy_dagster.ratings.forest import SETTINGS, FeatureMatrix, Forest
from footy_dagster.ratings.sampling import cells, sample, surprise
from footy_dagster.storage.models import update_model
from footy_dagster.storage.store import Store


@pytest.mark.parametrize(("leaves", "rows"), [(2, 1), (7, 256), (7, 257), (32, 3000)])
def test_a_forest_predicts_what_lightgbm_does(leaves, rows):
    random = np.random.default_rng(leaves)
    matrix = random.normal(size=(6, 3000)).round(1).astype(np.float32)
    target = random.random(3000) < 1 / (1 + np.exp(matrix[0] * matrix[1] - matrix[2]))
    data = lightgbm.Dataset(matrix.T, target, feature_name=list("abcdef"))
    booster = lightgbm.train(SETTINGS | {"num_leaves": leaves}, data, 30)
    matrix[random.random(matrix.shape) < 0.02] = np.nan
    matrix[:, 5:7] = [np.inf, -np.inf]
    reordered = FeatureMatrix(list("fedcba"), np.ascontiguousarray(matrix[::-1, :rows]))
    expected = booster.predict(matrix.T[:rows], num_threads=1)
    assert Forest(booster.model_to_string()).predict(reordered) == pytest.approx(expected, abs=1e-5)


def test_a_forest_with_nothing_to_split_on_gives_the_mean():
    matrix = FeatureMatrix(["a"], np.arange(4, dtype=np.float32)[None])
    assert Forest.fit(matrix, np.array([1, 0, 0, 0])).predict(matrix) == pytest.approx([0.25] * 4)
    assert len(Forest.fit(matrix, np.ones(4)).predict(matrix.only(np.zeros(4, bool)))) == 0


def test_lightgbm_reads_the_shipped_boosters_and_agrees_with_them(rater):
    for forest in (rater.vaep.scores, rater.next_state.concedes, *rater.success.forests.values()):
        booster = lightgbm.Booster(model_str=forest.booster)
        assert "start_goal_distance" in booster.feature_name()
        values = np.random.default_rng(0).normal(5, 20, (booster.num_feature(), 600)).round().astype(np.float32)
        found = forest.predict(FeatureMatrix(booster.feature_name(), values))
        assert found == pytest.approx(booster.predict(values.T, num_threads=1), abs=1e-5)


def test_a_sample_prefers_surprises_and_its_weights_undo_that():
    random = np.random.default_rng(0)
    place = random.random(200_000)
    target = random.random(len(place)) < place / 20
    kept, weights = sample(surprise(target, cells((place, (0.3, 0.6)))), 20_000, random.random(len(place)))
    assert kept.sum() == pytest.approx(20_000, rel=0.03)
    assert kept[target].mean() > 0.9
    assert weights.sum() == pytest.approx(len(place), rel=0.03)
    assert np.average(target[kept], weights=weights) == pytest.approx(target.mean(), rel=0.05)


def test_aucs_are_those_of_the_chances_one_by_one():
    random = np.random.default_rng(0)
    chances = np.append(expit(random.normal(-3, 3, 50_000)), [0, 1]).astype(np.float32)
    happened = random.random(len(chances)) < chances
    assert metrics.auc(happened, chances) == pytest.approx(roc_auc_score(happened, chances), abs=1e-5)
    assert metrics.auc_pr(happened, chances) == pytest.approx(average_precision_score(happened, chances), abs=1e-4)


def test_a_match_is_rated_by_models_that_never_saw_it(demo_home, tmp_path):
    """Spoiling one match's results changes the predictions for the other half of the matches, and not of its own."""
    with Store(demo_home.tables).connect(ACTIONS) as connection:
        matches = [
            match for (match,) in connection.sql("select distinct match_id from actions order by 1 limit 8").fetchall()
        ]
        actions = connection.sql(f"from actions where match_id in {matches} order by match_id, action_id")
        spoilt = actions.select(
            f"* replace (if(match_id = '{matches[0]}' and action_type = 'pass', 'fail', result) as result)"
        )
        rated = []
        for training in (actions, spoilt):
            folds.fit_folds(ActionArrays.of(training), tmp_path)
            rated.append(pd.DataFrame(folds.predict(ActionArrays.of(actions), folds.load_folds(tmp_path))))
        match_ids = actions.select("match_id").df()["match_id"]
    changed = (rated[0].fillna(0) != rated[1].fillna(0)).any(axis=1).groupby(match_ids).any()
    assert not changed[matches[0]]
    assert changed.any()


def test_models_are_shipped_then_fitted_then_kept_until_the_data_has_grown(tmp_path):
    fits = []

    def choose(matches, version="1", **options):
        keys = dict.fromkeys(map(str, range(matches)))
        fit = lambda folder: fits.append(matches)  # noqa: E731
        return update_model(tmp_path / "ratings", keys, fewest_matches=10, fit=fit, version=version, **options)

    assert choose(9).is_reference
    assert choose(10).trained_on == choose(12).trained_on == "this home's 10 matches"
    choose(13)
    choose(14, refit=True)
    choose(14, version="2")
    assert fits == [10, 13, 14, 14]
