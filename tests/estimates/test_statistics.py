import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import norm

from footy_dagster.estimates.effects import discoveries
from footy_dagster.estimates.shrinkage import Mixture, fit_prior, shrink
from footy_dagster.estimates.slopes import Slopes, regress


def clustered(players, matches, rng):
    """Pressure and noise that both last a whole match in part, and no effect."""
    subject, match, _ = np.indices((players, matches, 6)).reshape(3, -1)

    def lasting():
        return rng.normal(size=(players, matches))[subject, match] + rng.normal(size=len(subject))

    controls = np.column_stack([np.ones(len(subject)), lasting()])
    return subject, match, np.ones(len(subject)), controls, lasting()[:, None], lasting()[:, None]


def own_slopes(*cells):
    return Slopes.of(regress(*cells, np.array([2]))[0])._asdict()


def posterior(*estimates):
    return shrink(*estimates, fit_prior(*estimates))


def test_a_slope_is_that_of_the_players_own_weighted_regression():
    rng = np.random.default_rng(0)
    subject, match, _, controls, pressure, rate = clustered(3, 10, rng)
    weight = rng.uniform(0.1, 2, len(subject))
    found = own_slopes(subject, match, weight, controls, pressure, rate * weight[:, None])
    root = np.sqrt(weight * (subject == 1))[:, None]
    expected = np.linalg.lstsq(np.hstack([controls, pressure]) * root, rate * root)[0][-1]
    assert found["slope"][1, 0] == pytest.approx(expected)


def test_each_pressure_has_its_own_controls_and_errors():
    rng = np.random.default_rng(5)
    subject, match, _ = np.indices((2, 12, 6)).reshape(3, -1)
    controls, pressures, rates = np.split(rng.normal(size=(len(subject), 8)) + 1, [4, 6], axis=1)
    found = regress(subject, match, np.ones(len(subject)), controls, pressures, rates, np.array([4, 2]))[0]
    for kind, width in enumerate([4, 2]):
        own = controls[subject == 1, :width]
        leave = np.eye(len(own)) - own @ np.linalg.pinv(own)
        pressure, rate = leave @ pressures[subject == 1, kind], leave @ rates[subject == 1, 0]
        slope = pressure @ rate / (pressure @ pressure)
        by_match = pressure * (match[subject == 1] == np.arange(12)[:, None])
        after_all = leave - np.outer(pressure, pressure) / (pressure @ pressure)
        expected = {
            "product": pressure @ rate,
            "information": pressure @ pressure,
            "error_squares": ((by_match @ (rate - slope * pressure)) ** 2).sum(),
            "surviving": np.trace(by_match @ after_all @ by_match.T),
        }
        assert {name: found[name][1, kind, 0] for name in expected} == pytest.approx(expected, rel=1e-5)


def test_variances_allow_for_noise_that_lasts_a_match():
    found = own_slopes(*clustered(2000, 20, np.random.default_rng(1)))
    assert found["variance"].mean() == pytest.approx(found["slope"].var(), rel=0.15)
    as_if_independent = (2 / found["information"]).mean()
    assert found["variance"].mean() > 1.7 * as_if_independent


@pytest.mark.parametrize("sds", [[0.3], [1.0], [0.1] * 19 + [3.0]])
def test_intervals_cover_nine_in_ten(sds):
    rng = np.random.default_rng(2)
    covered = []
    for _ in range(10):
        truth, error = rng.normal(0, rng.choice(sds, 1000)), rng.uniform(0.2, 0.8, 1000)
        distribution = posterior(rng.normal(truth, error), error**2, np.ones(1000))
        covered.append((distribution.quantile(0.05) < truth) & (truth < distribution.quantile(0.95)))
    assert 0.85 < np.mean(covered) < 0.95


def test_one_large_effect_among_none_is_not_shrunk_away():
    estimates = np.append(np.random.default_rng(3).normal(0, 0.3, 500), 3.0)
    means = posterior(estimates, np.full(501, 0.09), np.ones(501)).mean
    assert means[-1] > 2.5
    assert means[:-1].std() < 0.05


def test_quantiles_of_a_sum_of_normals():
    def normal(mean, variance):
        return Mixture(np.ones((1, 1)), np.array([[mean]]), np.array([[variance]]))

    total = normal(1.0, 2.25).times(np.array([2.0]), np.zeros(1)).plus(normal(-1.0, 16.0))
    assert total.quantile(0.95) == pytest.approx(norm.ppf(0.95, 1, 5), abs=0.01)


@pytest.mark.parametrize("level", [0.05, 0.95])
def test_quantiles_of_lumpy_mixtures_are_those_of_a_plain_search(level):
    rng = np.random.default_rng(4)
    weights, means, sds = rng.dirichlet([0.3] * 6, 40), rng.normal(0, 3, (40, 6)), 2.0 ** rng.integers(-5, 3, (40, 6))
    found = Mixture(weights, means, sds**2).quantile(level)
    for row, quantile in enumerate(found):
        plain = [
            brentq(lambda x, p=p, row=row: weights[row] @ norm.cdf(x, means[row], sds[row]) - p, -50, 50)
            for p in (level - 2e-4, level + 2e-4)
        ]
        assert plain[0] <= quantile <= plain[1]


def test_what_would_pass_alone_does_not_pass_among_many():
    assert discoveries(np.array([0.01]), 1).tolist() == [True]
    assert not discoveries(np.array([0.01, *np.linspace(0.1, 1, 99)]), 100).any()
    # 0.02 misses its own limit of 0.05 / 4, and passes because 0.024 meets 2 x 0.05 / 4.
    assert discoveries(np.array([0.9, 0.024, 0.02, 0.3]), 4).tolist() == [False, True, True, False]
