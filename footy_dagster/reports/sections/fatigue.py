"""Whether the figure under high pressure is only one for tired legs."""

from functools import partial

import pandas as pd

from footy_dagster.reports.figures import rows
from footy_dagster.reports.figures.style import GREY, INK
from footy_dagster.reports.section import Missing, Panel, Question, Section
from footy_dagster.reports.wording import interval, number, whole

PHASES = {"late": "The last quarter", "earlier": "Earlier in the match"}
FINDINGS = {
    "different": "Doing well under pressure is not just having fresher legs late on.",
    "alike": "The players who do well under pressure are those who do well late in any match.",
    "cannot decide": "This data cannot tell doing well under pressure from having fresher legs late on.",
}


def fatigue(question: Question) -> Section:
    reader = question.reader
    tests = (
        reader.select(reader.call("fatigue_test"), "The correlations").set_index("phase").dropna(subset="correlation")
    )
    if "late" not in tests.index:
        raise Missing("The test needs ranked players with an hour both under high pressure and late in matches.")
    late, labels = tests.loc["late"], [PHASES[phase] for phase in tests.index]
    players = reader.select(reader.call("fatigue_ratings"), "Each player in each phase").query("minutes >= 60").dropna()
    players = players.pivot(index="player_id", columns="phase", values="contribution_p90")
    marks = [
        rows.Marks("As measured", tests["correlation"], GREY),
        rows.Marks("Ceiling", tests["ceiling"], INK, "|"),
        rows.Marks("Noise allowed for", tests["corrected"], INK, "D", tests["corrected_low"], tests["corrected_high"]),
    ]
    units = ("Last quarter, goals per 90", "High pressure, goals per 90")
    wrapped = [label.replace(" in ", " in\n").replace(" quarter", "\nquarter") for label in labels]
    return Section(
        "Pressure or fatigue",
        f"{FINDINGS[late['finding']]} Players' figures for the two agree at {number(late['correlation'])}, where 1 is "
        f"perfect. So much of each is luck that they would reach only about {number(late['ceiling'])} if they "
        "measured the very same thing.",
        [
            Panel(
                f"{whole(late['players'])} ranked players",
                partial(rows.scatter, x=players["late"], y=players["high"], units=units),
            ),
            Panel(
                "Correlation with high pressure",
                partial(rows.intervals, labels=wrapped, marks=marks, unit="Correlation"),
            ),
        ],
        "Contribution per 90, with high-pressure minutes left out of the other two phases. The ceiling is what noise "
        "would leave of a perfect correlation. Reliability is the share of the spread between players that is not "
        "noise. Allowing for noise is an estimate and can pass 1. Its 90% interval must lie wholly below or above 0.7 "
        "for a finding. Good players are good in every phase, so earlier play is the yardstick.",
        pd.DataFrame(
            {
                "High pressure against": labels,
                "Correlation": tests["correlation"].map(number),
                "Reliability, high": tests["high_reliability"].map(number),
                "Reliability, other": tests["phase_reliability"].map(number),
                "Noise allowed for": tests["corrected_low"].combine(
                    tests["corrected_high"], partial(interval, signed=False)
                ),
                "Finding": tests["finding"].str.capitalize(),
            }
        ),
    )
