"""Several players or teams side by side."""

from dataclasses import replace
from functools import partial

import pandas as pd

from footy_dagster.reports import wording
from footy_dagster.reports.figures import rows
from footy_dagster.reports.figures.style import GREY, INK, Z90
from footy_dagster.reports.reader import Value, literal
from footy_dagster.reports.section import Missing, Panel, Question, Section
from footy_dagster.reports.sections import form, standing
from footy_dagster.reports.sections.estimates import PER_90
from footy_dagster.reports.sections.shifts import FEWEST_ACTIONS, FEWEST_MINUTES, MEASURES, RAW
from footy_dagster.reports.wording import counted, distinct, interval, number, whole

FORECAST_NOTE = (
    "The forecast is contribution per 90 under high pressure, from all matches and the steadier parts of play. "
    "Lines are 90% intervals."
)
SHORT_NAMES = {"Interceptions": "Intercepts"}
MOST_SAID = 3
# Goals per 90. Less is no lead to speak of.
WORTH_SAYING = 0.02


def forecast_panel(title: str, estimates: pd.DataFrame, name: str = "player", *extra: rows.Marks) -> Panel:
    marks = [*extra, rows.forecast_marks(estimates)]
    unit = "Goals per 90 under high pressure"
    draw = partial(rows.intervals, labels=list(distinct(estimates[name])), marks=marks, unit=unit)
    return Panel(title, draw, rows.height(len(estimates), 0.3))


def leader(estimates: pd.DataFrame) -> pd.Series | None:
    """The row with the highest forecast. With little data, everyone has the same and nobody leads."""
    top = estimates[estimates["expected_high_p90"] > estimates["expected_high_p90"].max() - 1e-6]
    return top.iloc[0] if len(top) == 1 else None


def verdicts(estimates: pd.DataFrame, name: str = "player") -> str:
    clear = estimates[estimates["verdict"].isin(["shines", "chokes"])]
    if clear.empty:
        return "The data does not show that any of them chokes or shines under pressure."
    return f"{wording.listed(clear[name] + ' ' + clear['verdict'])} under pressure, beyond what chance explains."


def _of_subjects(question: Question, source: str, gives: str, columns: str, **equal: Value) -> pd.DataFrame:
    key, ids = f"{question.kind}_id", [one.id for one in question.subjects]
    return question.reader.select(source, gives, f"{key}, {columns}", **{key: ids}, **equal).set_index(key)


def names_of(question: Question) -> pd.Series:
    return distinct(pd.Series({one.id: one.name for one in question.subjects}))


def estimates_of(question: Question) -> pd.DataFrame:
    """A row for each subject, in their order."""
    columns = "expected_high_p90, expected_high_low, expected_high_high, ruled_out_below, ruled_out_above, verdict"
    found = _of_subjects(question, f"{question.kind}_under_pressure", "Forecasts and verdicts", columns)
    return found.reindex((names := names_of(question)).index).assign(name=names)


def people_columns(profiles: pd.DataFrame) -> dict[str, pd.Series]:
    roles = profiles["role"].map(wording.role).str.capitalize()
    columns = {"Club": profiles["team"], "Role": roles, "Age": profiles["age"].map(whole)}
    return columns | {"Minutes": profiles["minutes"].map(whole)}


def age_note(question: Question) -> str:
    reader = question.reader.unlisted
    days = reader.query(f"select distinct age_on from {reader.call('player_profiles')}")
    return "".join(f" Ages are on {wording.day(day)}, the last day of the data." for day in days["age_on"].dropna())


def _leads(rivals: pd.DataFrame) -> str:
    """Who is best of these rows of one measure."""
    first, second = (row for _, row in rivals.nlargest(2, "per_90").iterrows())
    measure = standing.MEASURES[first["measure"]]
    brief = f" in only {counted(first['minutes'], 'minute')}" if pd.isna(first["place"]) else ""
    return (
        f"Of these, {first['name']} {measure.said(3)}: {measure.number(first['per_90'])} {measure.unit}{brief}, "
        f"against {measure.number(second['per_90'])} for {second['name']} and "
        f"{measure.number(first['role_per_90'])} for the average {wording.role(first['role'])}."
    )


def side_by_side(question: Question) -> Section:
    if question.kind == "team":
        return form.side_by_side(question)
    names = names_of(question)
    found = standing.standings(question, list(names.index))
    if found.empty:
        raise Missing("None of them has rated minutes.")
    found["name"] = found["player_id"].map(names)
    key = pd.concat(standing.key_rows(own) for _, own in found.groupby("player_id"))
    players = key.drop_duplicates("player_id")
    if len(players) > 1 and len({frozenset(standing.measures_of(role)[0]) for role in players["role"]}) == 1:
        said = [_leads(key.loc[[name]]) for name in standing.MEASURES if (key.index == name).sum() > 1]
        said[1:] = [text.removeprefix("Of these, ") for text in said[1:]]
    else:
        # Their roles ask for different things, so each is held against his own.
        players = players.sort_values("percentile", ascending=False, kind="stable")
        said = [standing.sentence(row["name"], row) for _, row in players.iterrows()]
    said = said[:MOST_SAID]
    if (found["role"] == "centre_back").any():
        said.append("Events miss most of a centre back's defending, so none of this ranks them as defenders.")
    profiles = _of_subjects(
        question, question.reader.call("player_profiles"), "Clubs, ages and minutes", "team, role, age, minutes"
    ).reindex(names.index)
    columns = {"Player": names} | people_columns(profiles)
    for name, measure in standing.MEASURES.items():
        if name in key.index:
            values = found[found["measure"] == name].set_index("player_id")["per_90"].reindex(names.index)
            columns[f"{measure.label} per 90"] = values.map(measure.number)
    return Section(
        "Side by side",
        " ".join(said),
        standing.percentile_grid(found, names),
        f"Only regulars have percentiles. Nothing adjusts for a league's strength.{age_note(question)}"
        + (f" {standing.UNSEEN}" if "ball_wins" in key.index else ""),
        pd.DataFrame(columns),
    )


def forecasts(question: Question) -> Section:
    estimates = estimates_of(question).dropna(subset="expected_high_p90")
    if estimates.empty:
        raise Missing("None of them has a forecast under pressure. That needs event data.")
    estimates = estimates.sort_values("expected_high_p90", ascending=False, kind="stable")
    finding = "The forecasts under high pressure put nobody ahead."
    if (best := leader(estimates)) is not None:
        finding = (
            f"In tense minutes, expect most from {best['name']}: "
            f"{number(best['expected_high_p90'])} goals of contribution per 90"
        )
        for _, rival in estimates.iloc[1:2].iterrows():
            reach = sum((one["expected_high_high"] - one["expected_high_p90"]) ** 2 for one in (best, rival)) ** 0.5
            close = best["expected_high_p90"] - rival["expected_high_p90"] < reach
            finding += f", against {number(rival['expected_high_p90'])} from {rival['name']}"
            finding += ", which is too close to call" if close else ""
        finding += "."
    raw = _of_subjects(
        question,
        f"{question.kind}_ratings",
        "What happened under high pressure",
        "contribution_p90",
        pressure_band="high",
    )
    happened = rows.Marks("What happened", raw["contribution_p90"].reindex(estimates.index), GREY)
    return Section(
        "Under high pressure",
        f"{finding} {verdicts(estimates, 'name')}",
        [replace(forecast_panel("The forecast, and what happened", estimates, "name", happened), wide=True)],
        f"{FORECAST_NOTE} What happened in those few minutes is mostly luck. The table's range rules out any "
        "larger effect of pressure. No cut changes these.",
        pd.DataFrame(
            {
                question.kind.capitalize(): estimates["name"],
                "Forecast per 90": estimates["expected_high_p90"].map(number),
                "90% interval": estimates["expected_high_low"].combine(
                    estimates["expected_high_high"], partial(interval, signed=False)
                ),
                "Effect of pressure lies within": estimates["ruled_out_below"].combine(
                    estimates["ruled_out_above"], interval
                ),
                "Verdict": estimates["verdict"].map(wording.VERDICTS),
            }
        ),
        gist=verdicts(estimates, "name"),
    )


def _band_panel(title: str, names: pd.Series, rated: pd.DataFrame, measure: str, *extra: rows.Marks) -> list[Panel]:
    _, unit, scale = MEASURES[measure]
    if measure.endswith("_avg"):
        rated = rated[rated["actions"] >= FEWEST_ACTIONS]
    rated = rated.dropna(subset=f"{measure}_se")
    if not extra:
        names = names[names.index.isin(rated.index[rated.index.duplicated()])]
    if rated.empty or names.empty:
        return []
    marks = []
    for band in ("low", "high"):
        side = rated[rated["pressure_band"] == band].reindex(names.index)
        marks.append(rows.band_marks(band, *rows.ends(scale * side[measure], scale * side[f"{measure}_se"])))
    draw = partial(rows.intervals, labels=list(names), marks=[*marks, *extra], unit=unit)
    return [Panel(title, draw, rows.height(len(names)))]


def _gaps(rated: pd.DataFrame, names: pd.Series) -> str:
    rated = rated[rated["minutes"] >= FEWEST_MINUTES]
    low, high = (rated[rated["pressure_band"] == band].reindex(names.index) for band in ("low", "high"))
    error = (low["contribution_p90_se"] ** 2 + high["contribution_p90_se"] ** 2) ** 0.5
    strength = ((high["contribution_p90"] - low["contribution_p90"]).abs() / error).dropna()
    if strength.empty:
        raise Missing(
            f"Comparing low and high pressure takes {FEWEST_MINUTES} minutes of each, in at least two matches, and "
            "none of them has that."
        )
    one = strength.idxmax()
    figures = (
        f"{number(high.loc[one, 'contribution_p90'])} goals per 90 in tense minutes and "
        f"{number(low.loc[one, 'contribution_p90'])} in calm ones"
    )
    if strength[one] < Z90:
        return (
            "Nobody here played clearly better or worse when it was tense. Luck could explain even the swing of "
            f"{names[one]}: {figures}."
        )
    return (
        f"The clearest swing is that of {names[one]}, with {figures}. The score may explain it, and luck gives one "
        "in ten such a swing."
    )


def bands(question: Question) -> Section:
    reader, names, both = question.reader, names_of(question), ["low", "high"]
    rated = _of_subjects(
        question,
        reader.call(f"{question.kind}_ratings_in"),
        "Contribution and decisions by band",
        "pressure_band, minutes, actions, contribution_p90, contribution_p90_se, decision_avg, decision_avg_se",
        pressure_band=both,
    )
    types = _of_subjects(
        question,
        reader.call(f"{question.kind}_action_ratings_in"),
        "Execution by band",
        "pressure_band, action_type, actions, execution_avg, execution_avg_se",
        pressure_band=both,
        action_type=["pass", "shot"],
    )
    finding, extra = _gaps(rated, names), []
    if question.kind == "player":
        averages = reader.query(
            f"""select player_id, role_p90 from players join {reader.call("role_averages")} using (role)
            where player_id in {literal(list(names.index))} and pressure_band = 'all'""",
            "The average in each one's role",
        ).set_index("player_id")
        extra.append(rows.Marks("Role's average", averages["role_p90"].reindex(names.index), INK, "|"))
    panels = [
        *_band_panel("Contribution", names, rated, "contribution_p90", *extra),
        *_band_panel("Decisions", names, rated, "decision_avg"),
        *_band_panel("Pass execution", names, types[types["action_type"] == "pass"], "execution_avg"),
        *_band_panel("Shot execution", names, types[types["action_type"] == "shot"], "execution_avg"),
    ]
    note = f"{RAW} A mean needs {FEWEST_ACTIONS} actions in each band to be shown."
    return Section("Low pressure against high", finding, panels, note)


def _strengths(values: pd.DataFrame) -> str:
    """Who leads the group in a type of action, where that is a gain and a real lead."""
    said: list[str] = []
    for kind, column in values.items():
        top = column.dropna().nlargest(2)
        if len(top) == 2 and top.iloc[0] - max(top.iloc[1], 0) >= WORTH_SAYING:
            said.append(
                f"{top.index[0]} gets more out of "
                f"{wording.actions(str(kind)).lower()} than the others: "
                f"{number(top.iloc[0])}{'' if said else ' goals per 90'}, "
                f"against {number(top.iloc[1])} for {top.index[1]}."
            )
    return " ".join(said[:2]) or "No type of action sets one of them apart."


def styles(question: Question) -> Section:
    names = names_of(question)
    types = _of_subjects(
        question,
        question.reader.call(f"{question.kind}_action_ratings_in"),
        "Each type of action, per 90",
        "action_type, actions_p90, contribution_p90",
        pressure_band="all",
    )
    types = types[types["action_type"] != "bad_touch"]
    if types.empty:
        raise Missing("None of them has a rated action.")
    values, counts = (
        types.pivot(columns="action_type", values=column).fillna(0) for column in ("contribution_p90", "actions_p90")
    )
    chosen = values.abs().mean().nlargest(5).index
    values, counts = (cells[chosen].reindex(names.index).set_axis(list(names)) for cells in (values, counts))
    finding = _strengths(values)
    labels = [SHORT_NAMES.get(label, label) for label in map(wording.actions, chosen)]
    values, counts = (cells.set_axis(labels, axis=1) for cells in (values, counts))
    reach, height = values.abs().max(axis=None), 0.6 + 0.3 * len(names)
    return Section(
        "How they play",
        finding,
        [
            Panel(PER_90, partial(rows.grid, cells=values, shades=0.5 + values / (2 * reach), digits=2), height),
            Panel(
                "Actions per 90 minutes",
                partial(rows.grid, cells=counts, shades=0.5 + counts / (2 * counts.max()), digits=1),
                height,
            ),
        ],
        "Over all minutes, for the five types of action that count for most.",
    )
