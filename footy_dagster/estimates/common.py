"""What pressure does to players as a whole: one slope that they share, with each player's own controls."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from footy_dagster.estimates.measures import COMPLETION

FEWEST_MATCHES = 30
# Where fewer matches than this carry the information, the slope fits them so well that it seems to have no error.
FEWEST_CASES = 5


def common_effects(sums: pd.DataFrame, steps: Mapping[str, float]) -> pd.DataFrame:
    """From the positions' `season_sums` of any seasons. The errors take whole matches as the independent cases."""
    rows = sums.groupby(["measure", "pressure_kind", "position"], as_index=False).sum(numeric_only=True)
    rows["step"] = rows["pressure_kind"].map(steps).astype(float)
    varies = rows["surviving"] > 1e-4 * rows["exposure"] * rows["step"] ** 2
    rows = rows[varies & (rows["matches"] >= FEWEST_MATCHES) & (rows["measure"] != COMPLETION)]
    step, slope = rows["step"], rows["product"] / rows["information"]
    errors = rows["product_squares"] - 2 * slope * rows["product_information"] + slope**2 * rows["information_squares"]
    # As few matches as carry the information, for the degrees of freedom.
    cases = (rows["information"] ** 2 / rows["information_squares"]).clip(2)
    variance = errors / (rows["information"] * rows["surviving"]) * cases / (cases - 1)
    margin = stdtrit(cases - 1, 0.95) * np.sqrt(variance.clip(0))
    return rows.assign(
        average=rows["total"] / rows["exposure"],
        effect=step * slope,
        effect_low=step * (slope - margin),
        effect_high=step * (slope + margin),
    )[(errors > 0) & (cases >= FEWEST_CASES)]
