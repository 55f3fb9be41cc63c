"""A team's season, its line-up and its signings."""

from functools import partial

import numpy as np
import pandas as pd

from footy_dagster.reports import wording
from footy_dagster.reports.figures import rows, timelines
from footy_dagster.reports.figures.style import INK
from footy_dagster.reports.section import Missing, Panel, Question, Section
from footy_dagster.reports.sections.comparison import FORECAST_NOTE, forecast_panel, leader, verdicts
from footy_dagster.reports.sections.estimates import PER_90, band_ratings
from footy_dagster.reports.wording import counted, distinct, number, whole

MOST_SEASONS = 3
MOST_IN_A_POSITION = 8
MOST_SIGNINGS = 12
# A fringe player's forecast is little more than his position's average.
REGULAR_SHARE = 0.15


def season(question: Question) -> Section:
    reader, team = question.reader, question.subject
    fixtures = reader.select(
        "(select m.*, teams.team as opponent, pressure, coach, new_coach from "
        f"{reader.call('team_matches')} as m "
        "join pregame_pressure using (match_id, team_id) join teams on teams.team_id = m.opponent_id)",
        team_id=team.id,
    )
    fixtures = fixtures.dropna(subset="kickoff").sort_values(["kickoff", "match_id"])
    if fixtures.empty:
        raise Missing(f"{team.name} has no match with both a date and event data, so no season to show.")
    margin = np.sign(fixtures["goals_for"] - fixtures["goals_against"])
    fixtures["result"] = margin.map({1: "Won", 0: "Drew", -1: "Lost"})
    fixtures["new_coach"] = fixtures["new_coach"].fillna(False).astype(bool)
    seasons = list(fixtures.groupby(["competition", "season"], sort=False, dropna=False))
    shown = sorted(seasons, key=lambda one: one[1]["kickoff"].max())[-MOST_SEASONS:]
    fixtures = pd.concat(part for _, part in shown)
    peak, changes = fixtures.loc[fixtures["pressure"].idxmax()], fixtures["new_coach"].sum()
    finding = (
        f"Pressure on {team.name} peaked before the match against {peak['opponent']} on "
        f"{wording.day(peak['kickoff'])}, at {number(peak['pressure'])}."
    )
    if changes:
        finding += f" The coach changed {wording.times(changes)}, stand-ins included."
    return Section(
        "Pressure before each match",
        finding,
        [
            Panel(" ".join(map(str, name)), partial(timelines.season, fixtures=part), 3.1, wide=True)
            for name, part in shown
        ],
        "From 0.25 to 1, by what was known before kick-off: ambition, the stakes, form and context. "
        "The ranker behind it learned from model-labelled judgments."
        + (
            f" These are the last {MOST_SEASONS} of {len(seasons)}: --season picks another."
            if len(seasons) > len(shown)
            else ""
        ),
    )


def line_up(question: Question) -> Section:
    reader, team = question.reader, question.subject
    played = band_ratings(question).loc["all", "minutes"]
    squad = reader.select(reader.call("line_up", team.id)).dropna(subset="expected_high_p90")
    squad = squad[squad["minutes"] >= REGULAR_SHARE * played]
    if squad.empty:
        raise Missing(f"No player of {team.name} has a forecast under pressure.")
    lines = dict(list(squad.groupby(squad["position"].fillna("player"), sort=False)))
    leaders = [
        f"{best['player']} of the {position}s"
        for position, line in lines.items()
        if position != "goalkeeper" and (best := leader(line)) is not None
    ]
    return Section(
        "Who to pick when it is tense",
        (f"The highest forecasts are for {wording.listed(leaders)}. " if leaders else "") + verdicts(squad),
        [
            forecast_panel(f"{position.capitalize()}s", line.head(MOST_IN_A_POSITION))
            for position, line in reversed(lines.items())
        ],
        f"Players with at least {REGULAR_SHARE:.0%} of the team's minutes. {FORECAST_NOTE} "
        "Contribution counts what is done on the ball, so it favours a full back over a centre back.",
    )


def signings(question: Question) -> Section:
    reader, club = question.reader, question.joining or question.subject
    targets = [player.id for player in question.subjects] if question.joining else None
    rated = reader.select(reader.call("signings", club.id, targets=targets))
    if rated.empty:
        who = "None of them has" if targets else f"No player of {club.name} has"
        raise Missing(f"{who} earlier league matches for another club in this data.")
    by_band = {band: part.set_index("player_id") for band, part in rated.groupby("pressure_band")}
    overall = by_band["all"].head(MOST_SIGNINGS)
    names = list(distinct(overall["player"]))
    ends = {
        band: rows.ends(*(part.loc[overall.index, column] for column in ("contribution_p90", "contribution_p90_se")))
        for band, part in by_band.items()
    }
    average = rows.Marks("His position's average", overall["position_p90"], INK, "|")
    values, low, high = ends["all"]
    charts = {
        "All minutes at former clubs": [rows.Marks("All minutes", values, low=low, high=high), average],
        "Low and high pressure": [*(rows.band_marks(band, *ends[band]) for band in ("low", "high")), average],
    }
    above, clear = (values > overall["position_p90"]).sum(), (low > overall["position_p90"]).sum()
    unseen = [player.name for player in question.subjects if targets and player.id not in by_band["all"].index]
    return Section(
        "Signings at their former clubs",
        f"Before joining {club.name}, {above} of {counted(len(overall), 'player')} contributed more than the "
        f"average for the position, and {clear or 'none'} by more than chance would give.",
        [
            Panel(
                title,
                partial(rows.intervals, labels=names, marks=marks, unit=PER_90),
                rows.height(len(names)),
            )
            for title, marks in charts.items()
        ],
        "Raw figures with 90% intervals, from league matches for other clubs before a player's first "
        "for this one." + (f" There are none for {wording.listed(unseen)}." if unseen else ""),
        pd.DataFrame(
            {
                "Player": names,
                "Former club": overall["former_club"],
                "Position": overall["position"].str.capitalize(),
                "Minutes there": overall["minutes"].map(whole),
                "Per 90": values.map(number),
                "Position's average": overall["position_p90"].map(number),
            }
        ),
    )
