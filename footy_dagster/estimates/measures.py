"""What is measured, against which kinds of pressure, and with what allowed for."""

import numpy as np
import pandas as pd

from footy_dagster.actions.spadl import ACTION_TYPES, SHOTS
from footy_dagster.estimates.spells import IN_GAME, Panel

# Moves completed beyond expectation, per 90. It is not published, but steadies the estimate for contribution.
COMPLETION = "completion"
MOVES = tuple(kind for kind in ACTION_TYPES if kind not in SHOTS)
COUNTED = {
    "actions": (),
    "shots": ("shot",),
    "take_ons": ("take_on",),
    "crosses": ("cross",),
    "fouls": ("foul",),
}
EXECUTED = (
    "pass", "cross", "take_on", "tackle", "shot", "throw_in", "goalkick", "corner_crossed", "corner_short",
    "freekick_crossed", "freekick_short", "shot_freekick", "shot_penalty",
)  # fmt: skip

KINDS = ("total", "high_band", "pregame", "chasing", "defending", "score")

# The shares of the time that may count as high pressure.
SHARES = np.arange(1, 51) / 100

# How many of the `controls` each kind has: the setting, then the score, then the usual course of a lead.
ALLOWED = np.array([9, 9, 9, 11, 11, 5])


def measures(panel: Panel) -> list[tuple[np.ndarray, dict[str, np.ndarray]]]:
    """Each measure is a ratio of sums over cells. Returns the denominators, each with its numerators."""
    per_90 = {
        "contribution": panel.by_cell("contribution"),
        COMPLETION: panel.by_cell("execution", *MOVES),
        **{name: panel.by_cell("actions", *types) for name, types in COUNTED.items()},
    }
    return [
        (panel.cells["minutes"].to_numpy() / 90, per_90),
        (panel.by_cell("decisions"), {"decision": panel.by_cell("decision")}),
        (panel.by_cell("passes"), {"pass_forward": panel.by_cell("forward")}),
        *(
            (panel.by_cell("executed", kind), {f"execution_{kind}": panel.by_cell("execution", kind)})
            for kind in EXECUTED
        ),
    ]


def _usual(spells: pd.DataFrame, values: np.ndarray, by: np.ndarray | int = 0) -> np.ndarray:
    """The season's mean in each spell's stretch, among the spells that agree in `by`."""
    minutes, stretch = spells["minutes"].to_numpy(), spells["stretch"].to_numpy()
    group = by * (stretch.max() + 1) + stretch
    return (np.bincount(group, minutes * values) / np.bincount(group, minutes).clip(1e-9))[group]


def controls(spells: pd.DataFrame) -> np.ndarray:
    """What each player or team has a response of its own to, by spell.

    All sides attack more the longer they trail, and sit deeper the longer they lead. Without the last two controls,
    anything that rises with the clock would seem to be the cause of that, whether or not it was pressure.
    """
    lead = spells["goal_difference"].to_numpy()
    strengths = (spells[["elo", "opponent_elo"]].to_numpy().T - 1500) / 100
    setting = [np.ones(len(spells)), spells["clock"] - 0.5, spells["venue"], *strengths]
    kinds = dict(zip(KINDS, pressures(spells).T, strict=True))
    course = [_usual(spells, kinds[kind], np.sign(lead) + 1) for kind in ("chasing", "defending")]
    return np.column_stack([*setting, lead < 0, lead > 0, lead < -1, lead > 1, *course])


def pressures(spells: pd.DataFrame, prefix: str = "") -> np.ndarray:
    """The KINDS of each time bin, or at the start of each spell. With the prefix `mean_`, over the whole spell."""
    lead = np.sign(spells["goal_difference"].to_numpy())
    total, scoring, defending = (spells[prefix + name] for name in IN_GAME)
    in_game = [scoring * (lead < 0), defending * (lead > 0)]
    return np.column_stack([total, spells["is_high"], spells["pregame_pressure"], *in_game, lead])


def beyond_the_clock(spells: pd.DataFrame) -> np.ndarray:
    """The `pressures`, the first two less their mean in that stretch: what all matches do late is no effect."""
    found = pressures(spells)
    for kind in found.T[:2]:
        kind -= _usual(spells, kind)
    return found


def steps_to_high(time_bins: pd.DataFrame) -> dict[str, list[float]]:
    """The unit of each kind, for each of the SHARES: how far its mean over that most pressed share of the time is
    above its mean over all of it. For the score it is the step from behind to level, or from level to ahead.

    `lead` is how far the sign of the score is, in the same moments, from its own mean.
    """
    minutes, kinds = time_bins["minutes"].to_numpy(), dict(zip(KINDS, pressures(time_bins).T, strict=True))

    def beyond_mean(values: np.ndarray, order: np.ndarray) -> np.ndarray:
        share = np.cumsum(minutes[order]) / minutes.sum()
        total = np.cumsum((minutes * values)[order]) / minutes.sum()
        return np.interp(SHARES, share, total) / SHARES - total[-1]

    steps = {"high_band": 1 - SHARES, "score": np.ones(len(SHARES))}
    for kind in sorted(kinds.keys() - steps.keys()):
        order = np.argsort(-kinds[kind], kind="stable")
        step = beyond_mean(kinds[kind], order)
        steps[kind] = np.where(step > 1e-9, step, 1)
        if kind == "total":
            steps["lead"] = beyond_mean(kinds["score"], order)
    return {kind: step.tolist() for kind, step in steps.items()}
