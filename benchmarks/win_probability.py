"""The figures of docs/validation.md.

    python benchmarks/win_probability.py HOME [--nuts] [--threshold [--unlike OTHER_HOME]]

HOME is a home built from Wyscout's open data and the earlier results. OTHER_HOME holds football of another
kind, such as 1,520 simulated matches.
"""

import argparse
import time
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
from checks import require

from footy_dagster.defs.win_probability import READS
from footy_dagster.evaluation import calibration_bins, calibration_error
from footy_dagster.pressure.win_probability import design as priors
from footy_dagster.pressure.win_probability.design import Design, Start, laplace
from footy_dagster.pressure.win_probability.fit import fit, summarise
from footy_dagster.pressure.win_probability.posterior import Posterior
from footy_dagster.pressure.win_probability.predict import RESULTS, result_probabilities
from footy_dagster.pressure.win_probability.scoring import (
    BASELINES,
    poisson_forecast,
    ranked_probability_scores,
    results,
)
from footy_dagster.pressure.win_probability.states import States, read_states
from footy_dagster.storage.home import Home
from footy_dagster.storage.store import Store

SPLIT = "2018-03-01"
NUTS_MATCHES = 300
OWN_MATCHES = (50, 100, 200, 300, 500)
SAMPLES = 3


def load(root: Path) -> States:
    with Store(Home.at(root).tables).connect(*READS) as connection:
        return read_states(connection)


def match_scores(forecast: np.ndarray, tested: States) -> np.ndarray:
    return ranked_probability_scores(forecast, results(tested)).reshape(len(tested.matches), -1).mean(axis=1)


def score(posterior: Posterior, tested: States) -> float:
    return match_scores(result_probabilities(posterior, tested)[0], tested).mean()


def standard_split(training: States, tested: States) -> Posterior:
    began = time.process_time()
    fitted = fit(training)
    seconds = time.process_time() - began
    forecast, happened = result_probabilities(fitted.posterior, tested)[0], results(tested)
    ours = match_scores(forecast, tested)
    usual = match_scores(np.broadcast_to(happened.mean(axis=0), forecast.shape), tested)
    require(ours.mean() < 0.8 * usual.mean(), "the fit must forecast far better than the results' usual shares")
    print(f"Trained on {len(training.matches)} matches and tested on {len(tested.matches)}")
    print(f"ADVI: {fitted.steps} steps, {seconds:.1f} s, drift {fitted.drift:.3f}")
    rivals = {name: poisson_forecast(training, tested, features) for name, features in BASELINES.items()}
    for name, rival in {"Footy": forecast, **rivals}.items():
        theirs = match_scores(rival, tested)
        each = [calibration_error(calibration_bins(rival[:, i], happened[:, i])) for i in range(len(RESULTS))]
        print(
            f"  {name}: RPS {theirs.mean():.4f}, behind ours by {(theirs - ours).mean():.4f} "
            f"(s.e. {(theirs - ours).std() / np.sqrt(len(ours)):.4f}), "
            f"calibration error {calibration_error(calibration_bins(rival, happened)):.4f}, "
            f"by result {np.round(each, 4)}"
        )
    return fitted.posterior


def hard_cases(posterior: Posterior, tested: States, neutral: States) -> None:
    """How often one side was expected to win or draw, and how often it did."""
    time_bin, lead = tested.time_bins.time_bin.to_numpy()[:, None], tested.lead
    a_man_down = tested.other_features["red_cards"] > tested.other_features["opponent_red_cards"]
    cases = {
        "one ahead in the last 10 time bins": (tested, (time_bin >= 90) & (lead == 1)),
        "level in the last 10 time bins, at home": (tested, (time_bin >= 90) & (lead == 0) & [True, False]),
        "a man down": (tested, a_man_down),
        "first named at a neutral ground": (neutral, np.tile([True, False], (len(neutral.time_bins), 1))),
    }
    for name, (states, sides) in cases.items():
        forecast, happened = (
            np.stack([values, values[:, ::-1]], axis=1)[sides][:, :2].mean(axis=0)
            for values in (result_probabilities(posterior, states)[0], results(states))
        )
        matches = states.time_bins.match_id[sides.any(axis=1)].nunique()
        print(f"  {name} ({matches} matches): win, draw expected {forecast.round(3)}, seen {happened.round(3)}")


def pymc_model(design: Design, start: Start):
    """The same model in the same coordinates, with PyMC's own gradients."""
    import pymc as pm
    import pytensor.tensor as pt

    with pm.Model() as model:
        sigma = pm.HalfNormal("sigma", priors.SIGMA_PRIOR, initval=start.sigma)
        whitened = pm.Flat("whitened", shape=start.mode.size)
        parameters = (start.mode + whitened @ start.root.T).reshape(priors.PRIOR_SD.shape)
        pm.Potential("prior", -((parameters / priors.PRIOR_SD) ** 2).sum() / 2)
        weights = parameters[:1] + sigma * priors.WALKS * (priors.WALK[priors.FITTED_BINS] @ parameters[1:])
        log_odds = pt.stack([pt.dot(rows, weights[time_bin]) for time_bin, rows in enumerate(design.features)])
        binomial = design.goals * log_odds - priors.TRIALS * pt.log1p(pt.exp(log_odds))
        pm.Potential("goals_to_come", priors.ROW_WEIGHT * binomial.sum())
    return model


def against_nuts(training: States, tested: States) -> None:
    import nutpie

    subset = training.regulation_time(training.matches.match_id.sample(NUTS_MATCHES, random_state=0))
    began = time.process_time()
    advi = fit(subset)
    advi_seconds = time.process_time() - began
    design = Design.of(subset)
    start = laplace(design)
    compiled = nutpie.compile_pymc_model(pymc_model(design, start))
    began = time.process_time()
    trace = nutpie.sample(compiled, draws=1000, tune=400, chains=2, cores=1, seed=0, progress_bar=False)
    nuts_seconds = time.process_time() - began
    sigma = trace.posterior["sigma"].to_numpy().ravel()
    whitened = trace.posterior["whitened"].to_numpy().reshape(len(sigma), -1)
    nuts = summarise(design, start, np.column_stack([whitened, np.log(sigma)]))
    ours, theirs = advi.posterior.weights(), nuts.weights()
    gap, ratio = (ours.weight - theirs.weight).abs() / theirs.weight_sd, ours.weight_sd / theirs.weight_sd
    moved = np.abs(result_probabilities(advi.posterior, tested)[0] - result_probabilities(nuts, tested)[0])
    require(moved.mean() < 0.01, "ADVI and NUTS must give the same forecasts")
    print(f"\nOn {NUTS_MATCHES} matches: ADVI {advi_seconds:.1f} s, NUTS {nuts_seconds:.1f} s")
    print(f"  divergences: {int(trace.sample_stats['diverging'].sum())}")
    print(f"  sigma {advi.sigma:.4f} and {sigma.mean():.4f}")
    print(f"  weights apart by {gap.mean():.2f} standard deviations, at most {gap.max():.2f}")
    print(f"  ratio of standard deviations: {ratio.mean():.2f} ({ratio.min():.2f} to {ratio.max():.2f})")
    print(f"  probabilities apart by {moved.mean():.4f}, at most {moved.max():.4f}")
    print(f"  RPS {score(advi.posterior, tested):.4f} and {score(nuts, tested):.4f}")


def own_against(reference: Posterior, home: States) -> pd.Series:
    """The RPS of models of some of the home's first 70% of matches, less the reference's, on the rest."""
    ids = home.matches.match_id
    earlier, tested = ids[: int(0.7 * len(ids))], home.regulation_time(ids[int(0.7 * len(ids)) :])
    own = {
        (size, seed): score(fit(home.regulation_time(earlier.sample(size, random_state=seed))).posterior, tested)
        for size, seed in product(OWN_MATCHES, range(SAMPLES))
        if size <= len(earlier)
    }
    return pd.Series(own).groupby(level=0).mean() - score(reference, tested)


def threshold(leagues: States, unlike: Path | None) -> None:
    """Each pair of leagues is a home in turn, with a reference fitted on the other leagues."""
    ids, competition = leagues.matches.match_id, leagues.matches.competition
    homes = [competition.isin(pair) for pair in combinations(competition.unique(), 2)]
    gaps = pd.DataFrame(
        own_against(fit(leagues.regulation_time(ids[~home])).posterior, leagues.regulation_time(ids[home]))
        for home in homes
    )
    print("\nA home's own RPS less the reference's, by its number of matches")
    print(gaps.agg(["mean", "sem"]).round(4))
    if unlike:
        print("The other home:", own_against(fit(leagues).posterior, load(unlike)).round(4).to_dict())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("--nuts", action="store_true")
    parser.add_argument("--threshold", action="store_true")
    parser.add_argument("--unlike", type=Path)
    arguments = parser.parse_args()
    states = load(arguments.home)
    ids, neutral, early = states.matches.match_id, states.matches.neutral, states.matches.kickoff < SPLIT
    training, tested = (states.regulation_time(ids[~neutral & part]) for part in (early, ~early))
    posterior = standard_split(training, tested)
    hard_cases(posterior, tested, states.regulation_time(ids[neutral]))
    if arguments.nuts:
        against_nuts(training, tested)
    if arguments.threshold:
        threshold(states.regulation_time(ids[~neutral]), arguments.unlike)


if __name__ == "__main__":
    main()
