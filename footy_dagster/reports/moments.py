"""Moments of a tracked match: players and ball from the warehouse, and surfaces from the home."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from footy_dagster.actions.clock import FIRST_MINUTES
from footy_dagster.errors import FootyError
from footy_dagster.reports.reader import literal
from footy_dagster.reports.section import Missing, Question


@dataclass(frozen=True)
class Moment:
    """`state` is its row of tracked_frames, and `control` is the home team's."""

    state: pd.Series
    players: pd.DataFrame
    control: np.ndarray

    @property
    def clock(self) -> str:
        period = self.state["period"]
        minutes, seconds = divmod(int(FIRST_MINUTES[period] * 60 + max(self.state["seconds"], 0)), 60)
        return f"{minutes}:{seconds:02}, {('first half', 'second half', 'extra time', 'extra time')[period - 1]}"


def tracked_match(question: Question) -> pd.Series:
    """By its own id, or by that of the same fixture in the event tables."""
    found = question.reader.query(
        "select tracked_matches.*, home.team as home, away.team as away from tracked_matches "
        "join teams as home on home.team_id = home_team_id join teams as away on away.team_id = away_team_id "
        f"where {literal(question.subject.id)} in (match_id, event_match_id) order by match_id"
    )
    if found.empty:
        raise Missing("This match has no tracking data, so it has no pitch control or space.")
    return found.iloc[0]


def chosen_frame(question: Question, match: pd.Series, *, onwards: bool = False) -> pd.Series:
    """The frame nearest the minute asked for or, if `onwards`, the next one.

    With no minute, live play with many players in view and the ball about 30 m from goal.
    """
    own, minute, period = f"match_id = {literal(match['match_id'])}", question.minute, question.period
    if minute is None:
        query = f"""select tracked_frames.* from tracked_frames
            join (select frame, count(*) as seen from positions where {own} group by frame) using (frame)
            where {own} and period = coalesce({literal(period)}, period)
            order by
                not (in_play and possession is not null and ball_x is not null),
                abs(if((possession = 'home') = home_attacks_right, {match["pitch_length"]} - ball_x,
                    ball_x) - 30) / 3
                    + abs(ball_y - {match["pitch_width"]} / 2) / 10 - least(seen, 22)"""
    else:
        played = question.reader.query(f"select distinct period from tracked_frames where {own}")["period"]
        period = period or max((number for number in played if FIRST_MINUTES[number] <= minute), default=1)
        gap = f"seconds - {literal(60 * (minute - FIRST_MINUTES[period]))}"
        query = f"""select * from tracked_frames
            where {own} and period = {period} and {gap} between {0 if onwards else -60} and 60 order by
                abs({gap})"""
    found = question.reader.query(f"{query}, frame limit 1")
    if found.empty:
        raise FootyError("This match has no tracked frame within a minute of that moment.")
    return found.iloc[0]


def read_moments(question: Question, first: pd.Series, seconds: float = 0, rate: int = 1) -> list[Moment]:
    """`rate` moments a second from the frame `first` on, up to the period's end."""
    from footy_dagster.control import read_control

    reader, match_id = question.reader, first["match_id"]
    frames = reader.query(
        f"select * from tracked_frames where match_id = {literal(match_id)} and period = {first['period']} "
        f"and frame >= {first['frame']} and seconds <= {first['seconds'] + seconds + 1e-6} order by frame"
    )
    clock = frames["seconds"].to_numpy()
    frames = frames.iloc[np.searchsorted(clock, np.arange(clock[0], clock[-1] + 1e-6, 1 / rate) + 1e-6) - 1]
    start, end = (int(frame) for frame in frames["frame"].iloc[[0, -1]])
    players = reader.query(
        "select positions.*, shirt, is_home from positions join tracks using (match_id, track) "
        f"where match_id = {literal(match_id)} and frame between {start} and {end} order by frame, track"
    ).set_index("frame")
    try:
        span = read_control(match_id, start, end, home=question.home)
    except FootyError as error:
        raise Missing("The match's pitch control is not in the home. Run `footy build`.") from error
    places = np.searchsorted(span.frames, frames["frame"])
    return [
        Moment(state, players.loc[[state["frame"]]], span.control[place])
        for (_, state), place in zip(frames.iterrows(), places, strict=True)
    ]


def value_surface(question: Question, match: pd.Series, moment: Moment) -> np.ndarray:
    """What each cell is worth to the team with the ball."""
    from footy_dagster.control.kernels.surfaces import cell_centres
    from footy_dagster.control.value.lookup import as_attacking, surface_from_rows, value_at

    state, pitch = moment.state, (match["pitch_length"], match["pitch_width"])
    right = np.array([(state["possession"] == "home") == state["home_attacks_right"]])
    cells = as_attacking(cell_centres(pitch, moment.control.shape[::-1])[None], right, pitch)
    ball = as_attacking(state[["ball_x", "ball_y"]].to_numpy(float)[None, None], right, pitch)[0]
    surface = surface_from_rows(question.reader.select("pitch_value"))
    return value_at(surface, ball, cells).reshape(moment.control.shape)
