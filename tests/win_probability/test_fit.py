import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

from footy_dagster.pressure.win_probability import design as priors
from footy_dagster.pressure.win_probability import fit as fitting
from footy_dagster.pressure.win_probability.posterior import METRICS_FILE, Posterior
from footy_dagster.pressure.win_probability.states import FEATURES
from footy_dagster.pressure.win_probability.training import train

MATCHES = 600
HOME_ADVANTAGE, PER_ELO_POINT = 0.3, 0.003


def draw_season(read_tables, per_elo_point):
    """Matches drawn from a known model, with no cards or actions at all."""
    rng = np.random.default_rng(1)
    ids = pd.DataFrame({"match_id": [f"m{number:03}" for number in range(MATCHES)]})
    elo = rng.normal(0, 120, MATCHES)
    theta = expit(-4.3 + (elo[:, None, None] * per_elo_point + HOME_ADVANTAGE / 2) * [[1], [-1]])
    scored = rng.random((MATCHES, 2, 100)) < theta
    match, side, time_bin = np.nonzero(scored)
    home_goals, away_goals = scored.sum(axis=2).T
    goals = {"period": time_bin // 50 + 1, "seconds": time_bin % 50 * 54 + 1, "team_id": np.take(["h", "a"], side)}
    return read_tables(
        {
            "matches": ids.assign(home_team_id="h", away_team_id="a", home_goals=home_goals, away_goals=away_goals),
            "periods": pd.concat([ids.assign(period=period, length=2700) for period in (1, 2)]),
            "incidents": ids.iloc[match].assign(kind="goal", **goals),
            "pregame_features": pd.concat([ids.assign(team_id="h", elo=elo), ids.assign(team_id="a", elo=0)]),
        }
    )


@pytest.fixture(scope="module")
def season(read_tables):
    return draw_season(read_tables, PER_ELO_POINT)


@pytest.fixture(scope="module")
def fitted(season):
    return fitting.fit(season)


def at_half_time(posterior, feature):
    row = posterior.weights().set_index(["feature", "frame"]).loc[feature, 50]
    return row.to_numpy() / posterior.scale[FEATURES.index(feature)]


def test_advi_converges_on_the_true_weights(fitted):
    assert fitted.drift <= fitting.SETTLED
    for feature, truth in {"home": HOME_ADVANTAGE, "elo_difference": PER_ELO_POINT, "goals": 0}.items():
        weight, sd = at_half_time(fitted.posterior, feature)
        assert abs(weight - truth) < 3 * sd


def test_a_weight_can_change_through_the_match(read_tables):
    season = draw_season(read_tables, np.linspace(-0.008, 0.008, 100))
    weight = fitting.fit(season).posterior.mean[:, FEATURES.index("elo_difference")]
    assert weight[90] > weight[0] + 0.3


def test_each_goal_counts_once(season, fitted):
    """A log ratio of two counts of goals has this standard error. Unweighted rows would give far less."""
    home, away = season.matches[["home_goals", "away_goals"]].sum()
    assert at_half_time(fitted.posterior, "home")[1] == pytest.approx(np.sqrt(1 / home + 1 / away), rel=0.2)


def test_a_feature_that_never_varies_has_no_weight(fitted):
    assert at_half_time(fitted.posterior, "red_cards")[0] == pytest.approx(0, abs=0.01)


def test_a_fit_that_has_not_settled_says_so(season, monkeypatch):
    monkeypatch.setattr(fitting, "ROUNDS", (1, 30))
    assert fitting.fit(season).drift > fitting.SETTLED


def test_training_saves_the_same_posterior_every_time_with_held_out_figures(season, fitted, tmp_path):
    train(season, tmp_path)
    assert Posterior.load(tmp_path).weights().equals(fitted.posterior.weights())
    rps = pd.read_csv(tmp_path / METRICS_FILE, index_col="metric").loc["rps"]
    assert rps.value < rps.baseline
    assert rps.tested_rows == 0.3 * MATCHES * 100


def test_the_gradient_is_that_of_the_model_as_it_is_written(season):
    design = priors.Design.of(season)
    start = priors.laplace(design)

    def log_posterior(variables):
        sigma = np.exp(variables[-1])
        parameters = (start.mode + start.root @ variables[:-1]).reshape(priors.PRIOR_SD.shape)
        weights = parameters[0] + sigma * priors.WALKS * (priors.WALK[priors.FITTED_BINS] @ parameters[1:])
        theta = expit(np.einsum("trf,tf->tr", design.features, weights))
        likelihood = priors.ROW_WEIGHT * stats.binom.logpmf(design.goals, priors.TRIALS, theta).sum()
        prior = stats.norm.logpdf(parameters, 0, priors.PRIOR_SD).sum()
        return likelihood + prior + stats.halfnorm.logpdf(sigma, 0, priors.SIGMA_PRIOR) + np.log(sigma)

    at, *directions = np.random.default_rng(0).normal(size=(5, start.mode.size + 1))
    at[-1] = np.log(0.01)
    gradient = fitting.log_posterior_gradient(design, start, at)
    for direction in (*directions, np.eye(len(at))[-1]):
        slope = (log_posterior(at + 1e-4 * direction) - log_posterior(at - 1e-4 * direction)) / 2e-4
        assert gradient @ direction == pytest.approx(slope, rel=1e-4)
