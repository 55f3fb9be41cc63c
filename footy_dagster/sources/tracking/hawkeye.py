"""Hawk-Eye: for each minute a JSON file of the ball and one of people, whose samples have times and no numbers."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from footy_dagster.actions.clock import FIRST_MINUTES
from footy_dagster.actions.spadl import STANDARD_PITCH
from footy_dagster.errors import BadFile
from footy_dagster.sources.tracking.assemble import Frames, Sightings, assemble, counted_frames, per_frame, stated_pitch
from footy_dagster.sources.tracking.match import Fixture, Team, TrackedMatch, utc
from footy_dagster.sources.tracking.metadata import Record, as_integer, read_metadata
from footy_dagster.sources.tracking.scan import THREADS, Place, Rows, Texts, scan_json
from footy_dagster.sources.tracking.squads import AWAY, HOME, NOBODY, Listed, Squads, team
from footy_dagster.sources.tracking.versions import MatchFiles

# Everything has an id of Hawk-Eye's, and may have one of the competition's, which is the one to keep.
IDS = {"fifaId": str, "uefaId": str, "heId": str}
PLACE = {0: Place, 1: Place, 2: Place}
MINUTE = Rows(
    details={
        "teams": Rows(id=IDS, name=str, home=float),
        "players": Rows(id=IDS, teamId=IDS, jerseyNumber=str, role={"name": str}),
    },
    samples={
        "ball": Rows(time=float, pos=PLACE, play=str, possession={"teamId": IDS}),
        "people": Rows(
            personId=IDS, teamId=IDS, trackId=float, role={"name": str}, centroid=Rows(time=float, pos=PLACE)
        ),
    },
    sequences={"segment": float, "match-minute": float},
    time={"startUTC": str},
    segments=Rows(segment=float, startTimeUTC=str),
)
PLAYING = {"outfielder": 1, "goalkeeper": 1, "": 1}
# Samples closer in time than this are of one frame, at any rate that cameras have.
SAME_FRAME_SECONDS = 0.004
USUAL_RATE = 50


@dataclass(frozen=True)
class _Minute:
    """One file. `start` is in seconds from the start of its period, and `times` are those of its frames."""

    file: Path
    records: Any
    period: int
    start: float
    times: np.ndarray


def _ids(columns: dict[str, Texts]) -> list[tuple[str | None, ...]]:
    return list(zip(*(columns[name].tolist() for name in IDS), strict=True))


def _best(ids: tuple[str | None, ...]) -> str | None:
    return next(filter(None, ids), None)


def _best_column(columns: dict[str, Texts]) -> Texts:
    fifa, uefa, own = (columns[name] for name in IDS)
    codes = own.codes
    for better in (uefa, fifa):
        codes = np.where(better.map({"": 0}, 1) == 1, better.codes, codes)
    return Texts(codes, own.values)


def _distinct(times: np.ndarray) -> np.ndarray:
    times = np.unique(times[np.isfinite(times)])
    return times[np.diff(times, prepend=-np.inf) > SAME_FRAME_SECONDS]


def _read_minute(file: Path) -> _Minute:
    records = scan_json(file, MINUTE)
    period, minute = (as_integer(str(np.fmax.reduce(own, initial=-1))) for own in records["sequences"].values())
    if period is None or minute is None or min(period, minute) < 0:
        raise BadFile(file, "lacks its segment or its match-minute")
    start = 60.0 * (minute - 1 - FIRST_MINUTES.get(period, 0))
    if minute == FIRST_MINUTES.get(period + 1):  # added time may all be called the period's last minute
        segments = dict(zip(records["segments"]["segment"], records["segments"]["startTimeUTC"].tolist(), strict=True))
        began, kick_off = utc(records["time"]["startUTC"].tolist()[0]), utc(segments.get(period))
        if began and kick_off:
            start = max(start, 60.0 * round((began - kick_off).total_seconds() / 60))
    samples = records["samples"]
    times = _distinct(np.r_[samples["ball"]["time"], samples["people"]["centroid"]["time"]])
    return _Minute(file, records, period, start, start + times)


def _squads(files: MatchFiles, minutes: list[_Minute]) -> tuple[Squads, dict[str, int]]:
    """The squads, and the side of each of the teams' ids."""
    metadata = Record(minutes[0].file, None)
    if "metadata" in files.by_role:
        metadata = read_metadata(files.by_role["metadata"][0])
    pitch = stated_pitch(metadata, "Stadium.PitchLength", "Stadium.PitchWidth")
    pitch = pitch or stated_pitch(metadata, "stadium.pitch.length", "stadium.pitch.width") or STANDARD_PITCH
    teams, sides, sheet = dict[int, Team](), dict[str, int](), dict[object, Listed]()
    for minute in minutes:
        own = minute.records["details"]["teams"]
        for ids, name, home in zip(_ids(own["id"]), own["name"].tolist(), own["home"], strict=True):
            side = HOME if home == 1 else AWAY
            teams.setdefault(side, team(files, side, _best(ids), name))
            sides |= {own_id.lower(): side for own_id in ids if own_id}
    if len(teams) < 2:
        raise BadFile(minutes[0].file, "lacks a home team or an away team")
    for minute in minutes:
        own = minute.records["details"]["players"]
        facts = _best_column(own["teamId"]).map(sides), own["jerseyNumber"].tolist(), own["role"]["name"].tolist()
        for ids, side, shirt, role in zip(_ids(own["id"]), *facts, strict=True):
            sheet.setdefault(ids[-1] or ids, Listed(int(side), _best(ids), None, as_integer(shirt), role, keys=ids))
    fixture = Fixture(teams[HOME], teams[AWAY], pitch, kickoff=utc(metadata.text("KickOffTime.DateTime")))
    return Squads("hawkeye-", fixture, sheet.values()), sides


def _numbered(period: int, seconds: np.ndarray, rate: float) -> np.ndarray:
    return round((60 * FIRST_MINUTES.get(period, 0) + seconds[0]) * rate) + counted_frames(seconds, rate)


def read(files: MatchFiles) -> TrackedMatch:
    with ThreadPoolExecutor(THREADS) as pool:
        balls, people = (list(pool.map(_read_minute, files.by_role[role])) for role in ("ball", "players"))
    minutes = [minute for minute in balls + people if len(minute.times)]
    if not minutes:
        raise BadFile(people[0].file, "has no samples")
    squads, sides = _squads(files, balls + people)
    clocks = {
        period: _distinct(np.concatenate([minute.times for minute in minutes if minute.period == period]))
        for period in sorted({minute.period for minute in minutes})
    }
    steps = np.concatenate([np.diff(clock) for clock in clocks.values()])
    rate = max(round(1 / np.median(steps)), 1) if len(steps) else USUAL_RATE
    period = np.concatenate([np.full(len(clock), number) for number, clock in clocks.items()])

    def rows(minute: _Minute, times: np.ndarray) -> np.ndarray:
        inside = np.searchsorted(clocks[minute.period], minute.start + times + 1e-9, side="right") - 1
        return np.where(np.isfinite(times), np.searchsorted(period, minute.period) + inside, -1).astype(np.int32)

    groups, samples, teamless = [], [], 0
    for minute in minutes:
        ball, persons = minute.records["samples"].values()
        owner = _best_column(ball["possession"]["teamId"]).map(sides)
        alive = ball["play"].map({"in": 1, "out": 0}, np.nan)
        samples.append([rows(minute, ball["time"]), *ball["pos"].values(), owner, alive])
        who = squads.identify(_best_column(persons["teamId"]).map(sides), _best_column(persons["personId"]))
        playing = persons["role"]["name"].map(PLAYING) == 1
        teamless += int(np.count_nonzero((who == NOBODY) & playing))
        seen, who = persons["centroid"], np.where(playing, who, NOBODY)
        person, (x, y, _) = seen["parent"], seen["pos"].values()
        groups.append(Sightings(rows(minute, seen["time"]), who[person], x, y, run=persons["trackId"][person]))
    row, *columns = np.concatenate(samples, axis=1)
    x, y, height, owner, alive = (per_frame(len(period), row[row >= 0].astype(int), own[row >= 0]) for own in columns)
    frame = np.concatenate([_numbered(number, clock, rate) for number, clock in clocks.items()])
    frames = Frames(frame, period, np.concatenate(list(clocks.values())), [x, y, height], owner, alive)

    problems = [f"{teamless:,} positions are left out, as their player's team is not given."] if teamless else []
    if lone := len({(own.period, own.start) for own in balls} ^ {(own.period, own.start) for own in people}):
        problems.append(f"Minutes with a file of the ball or one of the players, and not both: {lone}.")
    if skipped := sum(int((np.diff(clock) // 59).sum()) for clock in clocks.values()):
        problems.append(f"Minutes with no files: {skipped}.")
    return assemble(people[0].file, squads, frames, groups, problems=problems)
