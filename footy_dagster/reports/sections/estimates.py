"""The verdict on a player or team. Only these sections say that pressure changes anyone."""

from dataclasses import dataclass
from functools import partial

import pandas as pd

from footy_dagster.reports import wording
from footy_dagster.reports.figures import rows
from footy_dagster.reports.figures.style import BAND_COLOURS, GREY, Canvas
from footy_dagster.reports.reader import Cut, literal
from footy_dagster.reports.section import Missing, Panel, Question, Section
from footy_dagster.reports.wording import counted, interval, number, whole

PER_90 = "Contribution, in goals per 90 minutes"
ALL_MATCHES = "The forecast and the verdict draw on all matches, whatever the cut."


@dataclass(frozen=True)
class Habit:
    """`scale` multiplies it on the page. `rise` and `fall` say a change, with room for its size."""

    label: str
    scale: int
    digits: int
    rise: str
    fall: str


def _count(noun: str, digits: int = 2) -> Habit:
    return Habit(f"{noun.capitalize()} per 90", 1, digits, f"{{}} more {noun} per 90", f"{{}} fewer {noun} per 90")


HABITS = {
    "decision": Habit(
        "Decisions, goals per 100", 100, 3, "choices better by {} goals per 100", "choices worse by {} goals per 100"
    ),
    "execution_pass": Habit(
        "Passes completed in 100, above expected",
        100,
        2,
        "{} more passes completed in 100",
        "{} fewer passes completed in 100",
    ),
    "execution_shot": Habit(
        "Goals from 100 shots, above xG", 100, 1, "{} more goals from 100 shots", "{} fewer goals from 100 shots"
    ),
    "pass_forward": Habit(
        "Metres forward a pass", 1, 2, "passes that go {} m further forward", "passes that go {} m less far forward"
    ),
    "actions": _count("actions", 1),
    "shots": _count("shots"),
    "take_ons": _count("take-ons"),
    "crosses": _count("crosses"),
    "fouls": _count("fouls"),
}
NOT_FOR_KEEPERS = ["execution_shot", "shots", "take_ons", "crosses"]


def change(measure: str, effect: float) -> str:
    habit = HABITS[measure]
    return (habit.rise if effect > 0 else habit.fall).format(number(abs(habit.scale * effect), habit.digits))


def own_rows(question: Question, source: str, gives: str, columns: str, **equal: str) -> pd.DataFrame:
    return question.reader.select(source, gives, columns, **{f"{question.kind}_id": question.subject.id}, **equal)


def band_ratings(question: Question, *, listed: bool = False) -> pd.DataFrame:
    """The subject's row for each band. Without one, nothing else about his actions can be said either."""
    reader = question.reader if listed else question.reader.unlisted
    rated = reader.select(
        reader.call(f"{question.kind}_ratings_in"),
        "Minutes and contribution in each band",
        "pressure_band, minutes, eligible, contribution_p90, contribution_p90_se",
        **{f"{question.kind}_id": question.subject.id},
    ).set_index("pressure_band")
    if rated.empty or not rated.loc["all", "minutes"] > 0:
        why = ". They come from event data" if reader.cut == Cut() else " in this cut"
        raise Missing(f"{question.subject.name} has no rated minutes{why}.")
    return rated


def peers_of(question: Question) -> str:
    """What one of the subject's peers is called."""
    if question.kind == "team":
        return "team"
    return wording.role(question.reader.unlisted.select("players", player_id=question.subject.id)["role"].iloc[0])


def _shortfall(question: Question, rated: pd.DataFrame) -> str:
    if rated.loc["all", "eligible"]:
        return ""
    needed, minutes = question.reader.unlisted.select("minutes_needed").iloc[0], rated["minutes"]
    return (
        f"{question.subject.name} is not ranked by band: that takes {whole(needed['minutes'])} minutes, with "
        f"{whole(needed['band_minutes'])} under each of high and low pressure, and there are "
        f"{whole(minutes['all'])}, with {whole(minutes['high'])} and {whole(minutes['low'])}."
    )


def _estimate(question: Question) -> pd.Series | None:
    kind = question.kind
    same_role = " and role is not distinct from own.role" if kind == "player" else ""
    found = question.reader.query(
        f"""select
            verdict, minutes, expected_high_p90, expected_high_low, expected_high_high,
            effect, effect_low, effect_high, ruled_out_below, ruled_out_above,
            (
                select weighted_avg(expected_high_p90, minutes) from {kind}_under_pressure
                where minutes > 0{same_role}
            ) as average_forecast
        from {kind}_under_pressure as own
        where {kind}_id = {literal(question.subject.id)} and expected_high_p90 is not null""",
        "The verdict, the forecast and what is ruled out",
    )
    return None if found.empty else found.iloc[0]


def _ruled_out(estimate: pd.Series, kind: str) -> str:
    below, above = estimate["ruled_out_below"], estimate["ruled_out_above"]
    if pd.isna(below):
        return "There are too few matches to rule anything out."
    whose, whom = ("His", "him") if kind == "player" else ("Their", "them")
    if below >= 0 or above <= 0:
        return (
            f"{whose} own matches lean towards a {'gain' if below >= 0 else 'loss'}, of at most "
            f"{number(max(above, -below))} goals per 90"
            + (", but luck does that to one in ten." if estimate["verdict"] == "unclear" else ".")
        )
    return (
        f"{whose} matches rule out that pressure costs {whom} more than {number(-below)} goals per 90, "
        f"or adds more than {number(above)}."
    )


def verdict(question: Question) -> Section:
    name, rated, estimate = question.subject.name, band_ratings(question, listed=True), _estimate(question)
    panels = [Panel("What happened in each band", partial(_bands, rated=rated, estimate=estimate), 2.5)]
    notes, peer = [_shortfall(question, rated), "Lines are 90% intervals."], peers_of(question)
    if estimate is None:
        finding = f"There is too little data to say how {name} will do under pressure."
        return Section("Under pressure", finding, panels, " ".join(filter(None, notes)))
    gist = {
        "shines": f"{name} shines under pressure, beyond what chance explains.",
        "chokes": f"{name} chokes under pressure, beyond what chance explains.",
        "unclear": f"The data does not show that {name} chokes or shines under pressure.",
    }[estimate["verdict"]]
    if question.kind == "team":
        gist = gist.replace("chokes", "choke").replace("shines", "shine")
    finding = (
        f"{gist} {_ruled_out(estimate, question.kind)} In tense minutes, expect "
        f"{number(estimate['expected_high_p90'])} goals of contribution per 90 "
        f"({interval(estimate['expected_high_low'], estimate['expected_high_high'], signed=False)}), against "
        f"{number(estimate['average_forecast'])} from the average {peer}."
    )
    if pd.notna(estimate["ruled_out_below"]):
        panels.append(
            Panel(f"The effect of pressure, beyond a typical {peer}'s", partial(_effects, estimate=estimate), 2.5)
        )
        notes.append(
            "The effect allows for the score, the clock, the venue and both teams' strength. The best estimate also "
            f"draws on how little {question.kind}s differ in it, and so lies nearer to none."
        )
    if question.reader.cut != Cut():
        notes.append(ALL_MATCHES)
    return Section("Under pressure", finding, panels, " ".join(filter(None, notes)), gist=gist)


def _bands(canvas: Canvas, rated: pd.DataFrame, estimate: pd.Series | None) -> None:
    bands = rated.loc[list(BAND_COLOURS)]
    labels = [f"{band.capitalize()}\n{counted(minutes, 'min', 'min')}" for band, minutes in bands["minutes"].items()]
    values, low, high = rows.ends(bands["contribution_p90"], bands["contribution_p90_se"])
    marks = [rows.Marks("Raw figure", values, GREY, low=low, high=high)]
    if estimate is not None:
        marks.append(rows.forecast_marks(estimate.to_frame("high").T.reindex(bands.index)))
    rows.intervals(canvas, labels, marks, PER_90)


def _effects(canvas: Canvas, estimate: pd.Series) -> None:
    low, high = (
        estimate[columns].astype(float)
        for columns in (["ruled_out_below", "effect_low"], ["ruled_out_above", "effect_high"])
    )
    values = pd.Series([(low.iloc[0] + high.iloc[0]) / 2, estimate["effect"]], dtype=float)
    labels = ["Own matches\nalone", "Best\nestimate"]
    rows.intervals(canvas, labels, [rows.Marks("", values, low=low, high=high)], "Change, in goals per 90 minutes")


def habits(question: Question) -> Section:
    band_ratings(question)
    name, peer = question.subject.name, peers_of(question)
    effects = own_rows(
        question,
        f"{question.kind}_pressure_effects",
        "The effect of pressure on each measure",
        "measure, matches, average, typical_effect, effect, ruled_out_below, ruled_out_above, verdict",
        pressure_kind="total",
    )
    effects = effects.dropna(subset="ruled_out_below").set_index("measure").filter(list(HABITS), axis=0)
    if peer == "goalkeeper":
        effects = effects.drop(NOT_FOR_KEEPERS, errors="ignore")
    if effects.empty:
        raise Missing(f"There is too little data to estimate how pressure changes the game of {name}.")
    lines = []
    for measure, row in effects.iterrows():
        habit = HABITS[measure]
        usual, typical, below, above = (
            habit.scale * row[["average", "typical_effect", "ruled_out_below", "ruled_out_above"]]
        )
        lines.append(
            {
                "Measure": habit.label,
                "Usually": number(usual, habit.digits),
                f"A typical {peer}'s change": number(typical, habit.digits, signed=True),
                "Own change on top lies within": interval(below, above, habit.digits),
                "Verdict": wording.VERDICTS[row["verdict"]],
            }
        )
    clear = [change(measure, effect) for measure, effect in effects["effect"][effects["verdict"] != "unclear"].items()]
    return Section(
        "What pressure itself changes",
        f"Beyond what it does to other {peer}s, pressure brings {wording.listed(clear)} from {name}."
        if clear
        else f"Pressure changes the game of {name} no more than that of other {peer}s, as far as "
        f"{counted(effects['matches'].max(), 'match', 'matches')} can show.",
        table=pd.DataFrame(lines),
        note="Changes from an average moment to one of high pressure, with the score and the clock allowed for, over "
        "all matches. The range is a 90% interval from these matches alone, so it rules out anything larger. One "
        "range in ten misses zero by luck, and the verdict allows for that.",
    )
