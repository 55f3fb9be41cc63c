"""What to work on: a player's poor decisions, and a team's throw-ins."""

from functools import partial

import pandas as pd

from footy_dagster.reports import wording
from footy_dagster.reports.figures import pitches, rows
from footy_dagster.reports.figures.style import BAND_COLOURS, MUTED
from footy_dagster.reports.reader import literal
from footy_dagster.reports.section import Missing, Panel, Question, Section
from footy_dagster.reports.sections.estimates import band_ratings, peers_of
from footy_dagster.reports.sections.shifts import FEWEST_ACTIONS, RAW
from footy_dagster.reports.wording import counted, percent, whole

COST = 0.01
FEWEST_THROWS = 20
DIRECTIONS = ["into the box", "forward", "square", "back"]
BANDS = ("low", "high")


def _place(zone: str) -> str:
    return f"his {zone}" if zone.startswith("own") else f"the {zone}"


def _conclusion(habit: pd.Series) -> str:
    """A few choices can neither show a habit nor rule one out."""
    if habit["times_p90_low"] > habit["expected_times_p90"]:
        return ", so they are worth watching."
    if habit["share"] > habit["role_share"]:
        return ". Luck could explain the gap from the average."
    return ", so it is nothing unusual."


def poor_decisions(question: Question) -> Section:
    reader, player, minutes = question.reader, question.subject, band_ratings(question, listed=True)["minutes"]
    counts = reader.select(
        reader.call("poor_decisions", player.id, cost=COST), "His poor decisions, by type, zone and band"
    )
    counts["habit"] = counts["action_type"].map(wording.actions).astype(str) + ",\n" + counts["zone"].astype(str)
    high = counts[(counts["pressure_band"] == "high") & (counts["times"] >= 2)].head(5).set_index("habit")
    if high.empty:
        raise Missing(
            f"{player.name} repeated no poor decision in {counted(minutes['high'], 'minute')} under high pressure."
        )
    low = counts[counts["pressure_band"] == "low"].set_index("habit").reindex(high.index)
    worst, calm = high.iloc[0], low.iloc[0]
    finding = (
        f"In tense minutes, the poor choices that cost him most were {whole(worst['times'])} "
        f"{wording.actions(worst['action_type']).lower()} in {_place(worst['zone'])}. That is "
        f"{percent(worst['share'])} of his {whole(worst['decisions'])} there, against {percent(worst['role_share'])} "
        f"for the average {peers_of(question)}"
    )
    if calm["decisions"] >= FEWEST_ACTIONS:
        finding += f" and his own {percent(calm['share'])} when it was calm"
    finding += _conclusion(worst)
    spots = reader.query(
        f"select action_type, pressure_band, start_x, start_y, event_decision as decision\n"
        f"from {reader.call('rated_actions')}\n"
        f"where player_id = {literal(player.id)} and event_decision <= -{COST}\n"
        "and action_type != 'keeper_save' order by match_id, action_id",
        "Where he made them",
    )
    types = list(high["action_type"].unique()[:3])
    panels = [
        Panel(
            f"{band.capitalize()} pressure, in {counted(minutes[band], 'minute')}",
            partial(
                pitches.costly_spots,
                poor=spots[spots["pressure_band"] == band],
                types=types,
                colour=BAND_COLOURS[band],
            ),
        )
        for band in BANDS
    ]
    marks = [
        rows.band_marks(band, side["times_p90"], side["times_p90_low"], side["times_p90_high"])
        for band, side in zip(BANDS, (low, high), strict=True)
    ]
    marks.append(rows.Marks("His role, from as many", high["expected_times_p90"], MUTED, "|"))
    draw = partial(rows.intervals, labels=list(high.index), marks=marks, unit="Poor decisions per 90 minutes")
    return Section(
        "Poor decisions",
        finding,
        [
            *panels,
            Panel("The poor choices that cost most under high pressure", draw, rows.height(len(high), 0.42), wide=True),
        ],
        f"A poor decision is a choice that was expected to be at least {COST} goals worse than the usual one from "
        "there, however it turned out. Larger marks cost more. Lines are 90% intervals. The costliest habits are "
        "picked after the fact, which overstates them: take them as clips to watch.",
    )


def throw_ins(question: Question) -> Section:
    reader, team = question.reader, question.subject
    band_ratings(question)
    shares = reader.select(reader.call("throw_ins", team.id), "Where its throw-ins go, and the league's", third="all")
    by_band = {
        band: shares[shares["pressure_band"] == band].set_index("direction").reindex(DIRECTIONS) for band in BANDS
    }
    if absent := [band for band, side in by_band.items() if side["throws"].sum() < FEWEST_THROWS]:
        raise Missing(f"{team.name} took fewer than {FEWEST_THROWS} throw-ins under {' or '.join(absent)} pressure.")
    throws = reader.query(
        f"select pressure_band, start_x, start_y, end_x, end_y from {reader.call('rated_actions')} "
        f"where team_id = {literal(team.id)} and action_type = 'throw_in' order by match_id, action_id",
        "Each throw-in",
    )
    maps, charts = [], []
    for band, side in by_band.items():
        title = f"{band.capitalize()} pressure"
        draw = partial(pitches.throws, throw_ins=throws[throws["pressure_band"] == band], colour=BAND_COLOURS[band])
        maps.append(Panel(f"{title}: {counted(side['throws'].sum(), 'throw-in')}", draw, 3.0))
        marks = [
            rows.band_marks(band, side["share"], side["share_low"], side["share_high"]),
            rows.Marks("The rest of the league", side["league_share"], MUTED, "|"),
        ]
        labels = [direction.capitalize() for direction in DIRECTIONS]
        top = shares[["share_high", "league_share"]].max(axis=None)
        draw = partial(rows.intervals, labels=labels, marks=marks, unit="Share of throw-ins", top_share=top)
        charts.append(Panel(f"{title}: where they go", draw, 2.2))
    low, high = by_band.values()
    apart = (low["share_low"] > high["share_high"]) | (high["share_low"] > low["share_high"])
    direction = (high["share"] - low["share"]).abs()[apart].idxmax() if apart.any() else high["share"].idxmax()
    own, league = (
        [percent(side[column].fillna(0)[direction]) for side in (low, high)] for column in ("share", "league_share")
    )
    finding = (
        f"When it was tense, {team.name} threw {direction} {own[1]} of the time, against {own[0]} when it was calm. "
        f"The rest of the league went from {league[0]} to {league[1]}."
        if apart.any()
        else f"{team.name} took throw-ins much the same way whatever the pressure. In tense minutes {own[1]} went "
        f"{direction}, against {league[1]} for the rest of the league."
    )
    return Section(
        "Throw-ins",
        finding,
        [*maps, *charts],
        f"{RAW} The league is every other team in its competitions.",
    )
