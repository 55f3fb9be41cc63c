"""A team's season and its line-up."""

from functools import partial

import numpy as np
import pandas as pd

from footy_dagster.reports import wording
from footy_dagster.reports.figures import rows, timelines
from footy_dagster.reports.figures.style import INK
from footy_dagster.reports.reader import literal
from footy_dagster.reports.section import Missing, Panel, Question, Section
from footy_dagster.reports.sections import form
from footy_dagster.reports.sections.comparison import FORECAST_NOTE, forecast_panel, verdicts
from footy_dagster.reports.sections.estimates import band_ratings
from footy_dagster.reports.wording import number

MOST_SEASONS = 3
MOST_IN_A_POSITION = 8
# A fringe player's forecast is little more than his role's average.
REGULAR_SHARE, REGULAR_MINUTES = 0.15, 540


def season(question: Question) -> Section:
    reader, team = question.reader, question.subject
    fixtures = reader.query(
        f"""select m.competition, m.season, kickoff, teams.team as opponent, goals_for, goals_against, coach, new_coach,
            pressure, median(pressure) over () as usual_pressure
        from {reader.call("team_matches")} as m
        join pregame_pressure using (match_id, team_id)
        join teams on teams.team_id = m.opponent_id
        where m.team_id = {literal(team.id)} and kickoff is not null order by kickoff, match_id""",
        "The pressure before each match",
    )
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
        f"The match that weighed most on {team.name} was against {peak['opponent']} on "
        f"{wording.day(peak['kickoff'])}: {number(peak['pressure'])} on a scale that ends at 1, where their usual "
        f"was {number(peak['usual_pressure'])}."
    )
    if fixtures["pressure"].nunique() == 1:
        raise Missing(f"The data cannot tell which matches weighed most on {team.name}.")
    if changes:
        finding += f" The coach changed {wording.times(changes)}, stand-ins included."
    return Section(
        "Pressure before each match",
        finding,
        [
            Panel(form.title(part.iloc[0]), partial(timelines.season, fixtures=part), 3.1, wide=True)
            for _, part in shown
        ],
        "From 0.25 to 1, by what was known before kick-off: ambition, the stakes, form and context. "
        "The ranker behind it learned from model-labelled judgments."
        + (
            f" These are the last {MOST_SEASONS} of {len(seasons)}: --season picks another."
            if len(seasons) > len(shown)
            else ""
        ),
    )


def _absence(player: pd.Series) -> str:
    if pd.notna(player["left_for"]):
        return f"{player['player']} (left for {player['left_for']})"
    return f"{player['player']} (last played on {wording.day(player['last_played'])})"


def line_up(question: Question) -> Section:
    reader, team = question.reader, question.subject
    played = band_ratings(question).loc["all", "minutes"]
    squad = reader.query(
        f"""select player, position, role, minutes, available, left_for, last_played, verdict,
            expected_high_p90, expected_high_low, expected_high_high, role_forecast
        from {reader.call("line_up", team.id, everyone=True)}
        left join (
            select role, weighted_avg(expected_high_p90, minutes) as role_forecast
            from player_under_pressure group by role
        ) using (role)
        where expected_high_p90 is not null order by expected_high_p90 desc, player_id""",
        "Each player's forecast under high pressure, and his role's",
    )
    # Over several seasons, a share of all the team's minutes would pass over every newcomer.
    squad = squad[squad["minutes"] >= min(REGULAR_SHARE * played, REGULAR_MINUTES)]
    gone = squad[~squad["available"]].nlargest(MOST_IN_A_POSITION, "last_played")
    squad = squad[squad["available"]]
    if squad.empty:
        raise Missing(f"No player of {team.name} has a forecast under pressure.")
    finding, best = verdicts(squad), squad[~squad["position"].isin(["goalkeeper", "defender"])].head(3)
    if best["expected_high_p90"].round(6).nunique() > 1:
        first = best.iloc[0]
        finding = (
            f"When a goal is needed, expect most from {wording.listed(best['player'])}. {first['player']} should add "
            f"{number(first['expected_high_p90'])} goals per 90, against {number(first['role_forecast'])} from the "
            f"average {wording.role(first['role'])}. {finding}"
        )
    lines = dict(list(squad.groupby(squad["position"].fillna("player"))))
    panels = []
    for position in filter(lines.__contains__, ("forward", "midfielder", "defender", "goalkeeper", "player")):
        line = lines[position].head(MOST_IN_A_POSITION)
        average = rows.Marks("Role's average", line["role_forecast"], INK, "|")
        title = "Defenders, on the ball only" if position == "defender" else f"{position.capitalize()}s"
        panels.append(forecast_panel(title, line, "player", average))
    return Section(
        "Who to pick when it is tense",
        finding,
        panels,
        (f"Left out: {wording.listed(gone.apply(_absence, axis=1))}. " if len(gone) else "")
        + f"Fringe players are not shown. {FORECAST_NOTE} It counts what is done on the ball, so do not pick "
        "defenders or ball-winners by it.",
    )
