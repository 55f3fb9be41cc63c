"""What a player or team does under low pressure and under high, as it happened."""

from functools import partial

import pandas as pd

from footy_dagster.reports import wording
from footy_dagster.reports.figures import rows
from footy_dagster.reports.figures.style import MUTED
from footy_dagster.reports.section import Missing, Panel, Question, Section
from footy_dagster.reports.sections.estimates import PER_90, band_ratings, peers_of
from footy_dagster.reports.wording import number, whole

# Each measure's title, unit, and what multiplies it on the page.
MEASURES = {
    "actions_p90": ("How often", "Actions per 90 minutes", 1),
    "contribution_p90": ("Contribution", PER_90, 1),
    "decision_avg": ("Decisions", "Goals per 100, above the usual choice", 100),
    "execution_avg": ("Execution", "Successes in 100, above expected", 100),
}
# A mean of fewer actions has a standard error that cannot be trusted.
FEWEST_ACTIONS = 8
FEWEST_MINUTES = 90
CHOICES = ["cross", "dribble", "take_on", "shot"]
RAW = (
    "Raw figures with 90% intervals. The bands also differ in the score and the clock, so a gap is not proof of nerve."
)


def _shifts(question: Question) -> pd.DataFrame:
    minutes = band_ratings(question)["minutes"]
    shifts = question.reader.select(
        question.reader.call(f"{question.kind}_shifts", question.subject.id),
        "Low pressure against high, for each type of action",
    )
    if minutes[["low", "high"]].min() < FEWEST_MINUTES or shifts["change_low"].isna().all():
        raise Missing(
            f"{question.subject.name} has {whole(minutes['low'])} minutes under low pressure and "
            f"{whole(minutes['high'])} under high. Comparing them takes {FEWEST_MINUTES} of each, in "
            "at least two matches."
        )
    return shifts.set_index(["measure", "action_type"])


def _panel(shifts: pd.DataFrame, measure: str, types: list[str]) -> list[Panel]:
    title, unit, scale = MEASURES[measure]
    shown = shifts.reindex([(measure, kind) for kind in types]).dropna(subset="change_low").droplevel(0)
    if measure.endswith("_avg"):
        shown = shown[shown[["low_actions", "high_actions"]].min(axis=1) >= FEWEST_ACTIONS]
    if shown.empty:
        return []
    marks = [
        rows.band_marks(band, *rows.ends(scale * shown[band], scale * shown[f"{band}_se"])) for band in ("low", "high")
    ]
    draw = partial(rows.intervals, labels=list(map(wording.actions, shown.index)), marks=marks, unit=unit)
    return [Panel(title, draw, rows.height(len(shown)))]


def _commonest(shifts: pd.DataFrame, count: int) -> list[str]:
    actions = shifts.loc["actions_p90"].drop(["all", "bad_touch"], errors="ignore")
    return list((actions["low_actions"] + actions["high_actions"]).nlargest(count).index)


def shifts(question: Question) -> Section:
    found = _shifts(question)
    types, whole_game = _commonest(found, 6), found.loc[("contribution_p90", "all")]
    clear = whole_game["change_low"] * whole_game["change_high"] > 0
    reading = "Luck could explain a gap of that size."
    if clear:
        reading = (
            f"The gap is more than luck usually gives, and the typical {peers_of(question)}'s is "
            f"{number(whole_game['typical_change'], signed=True)}."
        )
    return Section(
        "Contribution, decisions and execution",
        f"{question.subject.name} added {number(whole_game['high'])} goals per 90 in tense minutes and "
        f"{number(whole_game['low'])} in calm ones. {reading}",
        [
            *_panel(found, "contribution_p90", ["all", *types]),
            *_panel(found, "decision_avg", ["all", *types]),
            *_panel(
                found,
                "execution_avg",
                [kind for kind in types if kind not in ("dribble", "foul", "clearance")],
            ),
            *_panel(found, "actions_p90", [kind for kind in types if kind != "pass"]),
        ],
        f"{RAW} A mean needs {FEWEST_ACTIONS} actions in each band to be shown.",
    )


def tactics(question: Question) -> Section:
    found = _shifts(question)
    types = [kind for kind in _commonest(found, 10) if kind != "pass"]
    rates = found.loc["actions_p90"].loc[types].dropna(subset="change_low").sort_values("change", ascending=False)
    if rates.empty:
        raise Missing(f"{question.subject.name} has too few actions to compare.")
    name = question.subject.name
    # As a share of the usual number, or the commonest type would always be named.
    more = rates[rates["change_low"] > 0].assign(rise=rates["change"] / (rates["low"] + rates["high"]))
    finding = f"{name} did nothing clearly more often in tense minutes than in calm ones."
    for kind, row in more.nlargest(1, "rise").iterrows():
        finding = (
            f"When it was tense, {name} made more {wording.actions(kind).lower()}: {number(row['high'], 1)} per 90, "
            f"against {number(row['low'], 1)} when it was calm. The typical team's change is "
            f"{number(row['typical_change'], 1, signed=True)}."
        )
    change = rows.Marks(name, rates["change"], low=rates["change_low"], high=rates["change_high"])
    draw = partial(
        rows.intervals,
        labels=list(map(wording.actions, rates.index)),
        marks=[change, rows.Marks("A typical team", rates["typical_change"], MUTED, "|")],
        unit="High less low pressure, actions per 90",
    )
    return Section(
        "What it does more, and what pays",
        f"{finding} {_what_pays(found)}",
        [
            Panel("How much more often", draw, rows.height(len(rates))),
            *_panel(found, "contribution_p90", list(rates.index)),
        ],
        f"{RAW} A carry is a run with the ball, and a take-on is an attempt to beat a man.",
    )


def _what_pays(shifts: pd.DataFrame) -> str:
    paid = shifts.reindex([("contribution_p90", kind) for kind in CHOICES]).droplevel(0)
    said = [
        f"{wording.listed(wording.actions(kind).lower() for kind in paid.index[chosen])} paid {word}"
        for word, chosen in (("more", paid["change_low"] > 0), ("less", paid["change_high"] < 0))
        if chosen.any()
    ]
    if not said:
        return "Luck could explain any change in what crosses, carries, take-ons and shots paid."
    return f"{' and '.join(said).capitalize()} than in calm minutes."
