"""What a player or team does under low pressure and under high, as it happened."""

from functools import partial

import pandas as pd

from footy_dagster.reports import wording
from footy_dagster.reports.figures import rows
from footy_dagster.reports.figures.style import MUTED
from footy_dagster.reports.section import Missing, Panel, Question, Section
from footy_dagster.reports.sections.estimates import PER_90, band_ratings, own_rows, shortfall
from footy_dagster.reports.wording import interval, number, whole

# Each measure's title, unit, and what multiplies it on the page.
MEASURES = {
    "actions_p90": ("How often", "Actions per 90 minutes", 1),
    "contribution_p90": ("Contribution", PER_90, 1),
    "decision_avg": ("Decisions", "Goals per 100, above the usual choice", 100),
    "execution_avg": ("Execution", "Points of success above expected", 100),
}
# A mean of fewer actions has a standard error that cannot be trusted.
FEWEST_ACTIONS = 8
FEWEST_MINUTES = 90
CHOICES = ["cross", "dribble", "take_on", "shot"]
GROUPS = {"offensive": "Attack", "passes": "Passing", "defensive": "Defence"}
RAW = (
    "Raw figures with 90% intervals. The bands also differ in the score, as high pressure mostly "
    "means needing "
    "a goal, so a gap here is not proof of nerve."
)


def _shifts(question: Question) -> pd.DataFrame:
    minutes = band_ratings(question)["minutes"]
    shifts = question.reader.select(question.reader.call(f"{question.kind}_shifts", question.subject.id))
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
    reading = (
        "a gap that chance alone could give"
        if not whole_game["change_low"] * whole_game["change_high"] > 0
        else f"and the typical gap is {number(whole_game['typical_change'], signed=True)}"
    )
    return Section(
        "Contribution, decisions and execution",
        f"{question.subject.name} contributed {number(whole_game['low'])} goals per 90 under low "
        "pressure and "
        f"{number(whole_game['high'])} under high: {number(whole_game['change'], signed=True)} "
        f"({interval(whole_game['change_low'], whole_game['change_high'])}), {reading}.",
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
    more, name = rates[rates["change_low"] > 0], question.subject.name
    rises = [
        f"{wording.actions(kind).lower()} ({number(row['low'], 1)} to {number(row['high'], 1)} per 90)"
        for kind, row in more.head(2).iterrows()
    ]
    finding = (
        f"Under high pressure {name} made more {wording.listed(rises)}."
        if rises
        else f"{name} did nothing clearly more often under high pressure."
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
        f"{RAW} A dribble is a run with the ball, and a take-on is an attempt to beat a man.",
    )


def _what_pays(shifts: pd.DataFrame) -> str:
    paid = shifts.reindex([("contribution_p90", kind) for kind in CHOICES]).droplevel(0)
    said = [
        f"{wording.listed(wording.actions(kind).lower() for kind in paid.index[chosen])} paid {word}"
        for word, chosen in (("more", paid["change_low"] > 0), ("less", paid["change_high"] < 0))
        if chosen.any()
    ]
    if not said:
        return "Crosses, dribbles, take-ons and shots paid the same in both bands, as far as the data can tell."
    return f"Per 90, {' and '.join(said)} than under low pressure."


def profile(question: Question) -> Section:
    rated, reader = band_ratings(question), question.reader
    types = own_rows(question, reader.call("player_action_ratings_in"), pressure_band="all")
    if types.empty:
        raise Missing(f"{question.subject.name} has no rated actions.")
    types = types.loc[types["contribution_p90"].abs().nlargest(7).index].sort_values(
        "contribution_p90", ascending=False
    )
    labels = list(map(wording.actions, types["action_type"]))
    draw = partial(rows.bars, labels=labels, values=types["contribution_p90"], unit=PER_90)
    panels = [Panel("Where his value comes from", draw, 2.7)]
    best = [label.lower() for label, value in zip(labels[:2], types["contribution_p90"], strict=False) if value > 0]
    finding = f"He adds most through {wording.listed(best)}." if best else "No type of action has added value."
    if rated.loc["all", "eligible"]:
        groups = own_rows(question, reader.call("player_group_ratings_in"), pressure_band="all")
        ranks = groups.set_index("action_group")["contribution_percentile"].reindex(list(GROUPS))
        ranks = pd.Series([rated.loc["all", "contribution_percentile"], *ranks], ["Overall", *GROUPS.values()])
        ranked = partial(rows.percentiles, labels=list(ranks.index), values=ranks)
        panels.append(Panel("Among ranked players of every position", ranked, 2.7))
    return Section("His game", finding, panels, shortfall(question, rated))
