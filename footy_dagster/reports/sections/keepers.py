"""A keeper's shot-stopping."""

from functools import partial

import pandas as pd

from footy_dagster.reports import wording
from footy_dagster.reports.figures import rows
from footy_dagster.reports.figures.style import Z90
from footy_dagster.reports.section import Missing, Panel, Question, Section
from footy_dagster.reports.sections.estimates import own_rows
from footy_dagster.reports.wording import number, whole

BANDS = ["all", "low", "normal", "high"]


def shot_stopping(question: Question, standing: pd.DataFrame, sources: list[Panel]) -> Section:
    """`standing` is his rows of player_standings()."""
    name = question.subject.name
    rated = own_rows(
        question,
        question.reader.call("keeper_ratings_in"),
        "Shots on target, and goals against an average keeper's",
        "pressure_band, minutes, shots_faced, goals_conceded, save_share, psxg, goals_prevented, "
        "goals_prevented_p90, goals_prevented_p90_se",
    )
    rated = rated.set_index("pressure_band").filter(BANDS, axis=0)
    if rated.empty or not rated.loc["all", "shots_faced"]:
        raise Missing(f"{name} faced no shot on target.")
    total, place = rated.loc["all"], standing[standing["measure"] == "goals_prevented"].iloc[0]
    gap = total["goals_prevented"]
    saved = (
        "about as many goals as"
        if abs(gap) < 1
        else f"{number(abs(gap), 1)} {'fewer' if gap > 0 else 'more'} goals than"
    )
    finding = (
        f"{name} let in {saved} an average keeper would have from the same shots: "
        f"{whole(total['goals_conceded'])} of {whole(total['shots_faced'])} on target."
    )
    if pd.notna(place["place"]) and place["regulars"] > 1:
        finding += f" Per 90, that is {wording.ordinal(place['place'])} of {whole(place['regulars'])} regular keepers."
    # One match has no standard error.
    if abs(gap) >= 1 and not abs(total["goals_prevented_p90"]) >= Z90 * total["goals_prevented_p90_se"]:
        finding += " Luck alone could give a gap of that size."
    labels = ["All minutes" if band == "all" else f"{band.capitalize()} pressure" for band in rated.index]
    values, low, high = rows.ends(rated["goals_prevented_p90"], rated["goals_prevented_p90_se"])
    marks = [rows.Marks("", values, low=low, high=high)]
    draw = partial(rows.intervals, labels=labels, marks=marks, unit="Goals prevented per 90 minutes")
    return Section(
        "Shot-stopping",
        finding,
        [Panel("Against an average keeper", draw, 2.7), *sources],
        "A shot on target is worth its chance of beating an average keeper, from where it was struck and placed. "
        "Its pace and height do not count, nor does how well he commands his box. Lines are 90% intervals.",
        pd.DataFrame(
            {
                "When": labels,
                "Minutes": rated["minutes"].map(whole),
                "Shots on target": rated["shots_faced"].map(whole),
                "Saved": rated["save_share"].map(wording.percent),
                "Goals": rated["goals_conceded"].map(whole),
                "An average keeper's": rated["psxg"].map(partial(number, digits=1)),
                "Prevented": rated["goals_prevented"].map(partial(number, digits=1, signed=True)),
            }
        ),
        {
            "Goals prevented": number(gap, 1, signed=True),
            "Goals prevented per 90": number(total["goals_prevented_p90"], signed=True),
            "Shots on target saved": wording.percent(total["save_share"]),
            "Minutes": whole(total["minutes"]),
        },
    )
