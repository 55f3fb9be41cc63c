"""From noisy slopes to effects with intervals, and to verdicts that hold across everyone tested."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr

from footy_dagster.estimates.measures import COMPLETION, COUNTED
from footy_dagster.estimates.shrinkage import Mixture, shrink
from footy_dagster.estimates.slopes import Slopes

FALSE_DISCOVERY_RATE = 0.05

# With less than this, a slope's own error cannot be judged, and the slope counts for nothing.
FEWEST_MATCHES, LEAST_FREEDOM, FEWEST_PEERS = 8, 2, 4

# How many matches' worth of say his peers have in how noisy a player is taken to be.
PEERS_SAY = 8


@dataclass(frozen=True)
class Evidence:
    """Slopes less the typical one. `scale` is the noise of one match's figure among a subject's peers."""

    typical: np.ndarray
    estimate: np.ndarray
    variance: np.ndarray
    freedom: np.ndarray
    scale: np.ndarray

    @property
    def measured(self) -> np.ndarray:
        return np.isfinite(self.variance)

    @property
    def p_value(self) -> np.ndarray:
        return 2 * stdtr(self.freedom, -np.abs(self.estimate) / np.sqrt(self.variance))

    def posterior(self) -> Mixture:
        return shrink(self.estimate, self.variance, self.scale)


def _peer_total(slopes: Slopes, values: np.ndarray) -> np.ndarray:
    return np.bincount(slopes.peers, values)[slopes.peers]


def _peer_ratio(slopes: Slopes, top: np.ndarray, bottom: np.ndarray, otherwise: float = 0.0) -> np.ndarray:
    total = _peer_total(slopes, bottom)
    return np.divide(_peer_total(slopes, top), total, out=np.full(len(top), otherwise), where=total > 0)


def weigh(slopes: Slopes, proportional: bool = False) -> Evidence:
    """If `proportional`, the typical change is a share of each subject's average, as befits a count."""
    measured = (slopes.matches >= FEWEST_MATCHES) & (slopes.freedom >= LEAST_FREEDOM) & (slopes.squares > 0)
    measured &= _peer_total(slopes, measured) >= FEWEST_PEERS
    information, freedom = slopes.information * measured, slopes.freedom * measured
    base = slopes.average if proportional else np.ones(len(measured))
    typical = base * _peer_ratio(slopes, information * slopes.slope, information * base)

    # A player's own error alone is too small if he never scored, and his peers' alone if he once did.
    usual = np.maximum(_peer_ratio(slopes, slopes.squares, slopes.exposure), 1e-12)
    a_match = _peer_ratio(slopes, slopes.exposure, slopes.matches)
    noise = (slopes.squares + PEERS_SAY * a_match * usual) / (slopes.exposure + PEERS_SAY * a_match)
    own = slopes.variance * slopes.information
    expected = noise * _peer_ratio(slopes, freedom * own, freedom * noise, 1.0)
    own_say = freedom / (freedom + PEERS_SAY)
    blended = np.maximum(own_say * own + (1 - own_say) * expected, 1e-30)
    # A goal raises a slope and its error together. Left alone, that would hide real differences.
    correction = _peer_ratio(slopes, measured * own / blended, measured).clip(0.5) * (1 + 2 / (freedom + PEERS_SAY))
    return Evidence(
        typical=typical,
        estimate=(slopes.slope - typical) * measured,
        variance=np.where(measured & (expected > 0), correction * blended / slopes.information, np.inf),
        freedom=np.maximum(freedom, PEERS_SAY) / np.maximum(own_say, 0.5) ** 2,
        scale=np.sqrt(usual / a_match),
    )


def _contribution(whole: Slopes, completion: Slopes) -> tuple[Mixture, np.ndarray]:
    """The posterior and p-value of the effect on contribution, helped by the far steadier one on completion.

    effect = worth x effect on completion + the rest, where `worth` is learned for each position.
    """
    steady = weigh(completion)
    say = whole.freedom * whole.information * steady.measured
    # What a completed move is worth from match to match. Taking it out leaves independent noise.
    face_value = _peer_ratio(whole, say * whole.shared, say * completion.variance)
    rest = weigh(
        whole._replace(
            slope=whole.slope - face_value * completion.slope,
            variance=whole.variance - 2 * face_value * whole.shared + face_value**2 * completion.variance,
        )
    )
    known = steady.posterior()
    # Weights by each player's own variance would mute the very players who scored more.
    information = whole.information * rest.measured
    noise = np.where(rest.measured, rest.variance, 0) * information
    precision = information * _peer_ratio(whole, rest.measured, noise)
    prior_doubt = (rest.scale / steady.scale) ** 2 / 4
    doubt = 1 / (1 / prior_doubt + _peer_total(whole, precision * known.mean**2))
    extra = doubt * _peer_total(whole, precision * known.mean * rest.estimate)
    unexplained = shrink(rest.estimate - extra * known.mean, rest.variance + extra**2 * known.variance, rest.scale)
    p_value = 2 * np.minimum(steady.p_value, weigh(whole).p_value)
    return known.times(face_value + extra, doubt).plus(unexplained), p_value


def posterior(slopes: dict[tuple[str, str], Slopes], measure: str, kind: str) -> tuple[Mixture, np.ndarray]:
    """With the p-value of each subject's own evidence."""
    if measure == "contribution":
        return _contribution(slopes[measure, kind], slopes[COMPLETION, kind])
    evidence = weigh(slopes[measure, kind], measure in COUNTED)
    return evidence.posterior(), evidence.p_value


def discoveries(p_values: np.ndarray, tested: int) -> np.ndarray:
    """Which of them stand, by Benjamini and Hochberg's rule."""
    ordered = np.sort(p_values)[:tested]
    passing = ordered <= FALSE_DISCOVERY_RATE * np.arange(1, tested + 1) / tested
    return p_values <= ordered[passing].max(initial=-1)


def effects(slopes: dict[tuple[str, str], Slopes], measure: str, kind: str) -> pd.DataFrame:
    """A row for each subject. `direction` is 1 or -1 where a verdict is due, and 0 elsewhere."""
    own = slopes[measure, kind]
    evidence = weigh(own, measure in COUNTED)
    belief, p_values = posterior(slopes, measure, kind)
    low, high = belief.quantile(0.05), belief.quantile(0.95)
    stands = discoveries(p_values, evidence.measured.sum())
    return pd.DataFrame(
        {
            "subject": own.subject,
            "matches": own.matches,
            "average": own.average,
            "typical_effect": evidence.typical,
            "effect": belief.mean,
            "effect_low": low,
            "effect_high": high,
            "direction": stands * ((low > 0).astype(int) - (high < 0)),
        }
    )
