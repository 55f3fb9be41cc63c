"""Stats Perform: MA1 as XML or JSON, and MA25's lines of text, in metres from the top left."""

import numpy as np

from footy_dagster.actions.calendar import season_named
from footy_dagster.actions.spadl import PITCH_WIDTH
from footy_dagster.errors import BadFile
from footy_dagster.sources.tracking.assemble import Frames, Sightings, assemble, counted_frames, per_frame
from footy_dagster.sources.tracking.match import Fixture, TrackedMatch, utc
from footy_dagster.sources.tracking.metadata import Record, read_metadata
from footy_dagster.sources.tracking.scan import Place, Rows, scan_delimited
from footy_dagster.sources.tracking.squads import AWAY, HOME, Listed, Squads, team
from footy_dagster.sources.tracking.versions import MatchFiles
from footy_dagster.text import whole_name

SIDES = {"home": HOME, "away": AWAY}
# Outfield players, and then keepers. 2 is a referee.
KINDS = {"0": HOME, "1": AWAY, "3": HOME, "4": AWAY}
SECTIONS = [
    Rows({0: float, 1: float, 2: float, 3: float}),  # milliseconds since 1970 and in the period, period, 0 if in play
    Rows({0: str, 1: str, 2: str, 3: Place, 4: Place}),  # kind, id, shirt, x, y
    Rows({0: Place, 1: Place, 2: Place}),
]


def _squads(files: MatchFiles, match: Record) -> Squads:
    contestants = match.all("matchInfo.contestants.contestant", "matchInfo.contestant")
    if len(contestants) != 2:
        raise match.lacks("its two contestants")
    if contestants[0].text("position") == "away" or contestants[1].text("position") == "home":
        contestants.reverse()
    scores = match.one("liveData.matchDetails.scores").one("total", "ft")
    home, away = (
        team(files, side, own.text("id"), own.text("name", "shortName", "officialName"), scores.integer(ground))
        for (ground, side), own in zip(SIDES.items(), contestants, strict=True)
    )
    sides = {own.text("id"): side for side, own in zip(SIDES.values(), contestants, strict=True)}
    sheet = [
        Listed(
            sides.get(line_up.text("contestantId"), 0),
            player.text("playerId"),
            player.text("matchName") or whole_name(player.text("firstName"), player.text("lastName")),
            player.integer("shirtNumber"),
            player.text("subPosition", "position"),
        )
        for line_up in match.all("liveData.lineUp")
        for player in line_up.all("player")
    ]
    day, time = match.text("matchInfo.date"), match.text("matchInfo.time") or ""
    calendar = season_named(match.text("matchInfo.tournamentCalendar.name", "matchInfo.tournamentCalendar"))
    kickoff = utc(day and f"{day.rstrip('Z')} {time}")
    fixture = Fixture(
        home, away, competition=match.text("matchInfo.competition.name"), season=calendar, kickoff=kickoff
    )
    return Squads("statsperform-", fixture, sheet)


def read(files: MatchFiles) -> TrackedMatch:
    metadata, tracking = read_metadata(files.by_role["metadata"][0]), files.by_role["tracking"][0]
    match = metadata.one("match", "")
    if len(metadata.all("match", "")) > 1:
        raise BadFile(metadata.file, f"lists several matches, and {tracking.name} does not say whose it is")
    squads = _squads(files, match)
    header, players, balls = scan_delimited(tracking, "Stats Perform's MA25", SECTIONS)
    timed, frame = np.isfinite(header[0]), np.full(len(header[0]), np.nan)
    times, place = np.unique(header[0][timed], return_inverse=True)
    frame[timed] = counted_frames(times, 1 / np.median(np.diff(times)) if len(times) > 1 else 1)[place]
    x, y, height = (per_frame(len(frame), balls["parent"], balls[place]) for place in range(3))
    frames = Frames(frame, header[2], header[1] / 1000, [x, PITCH_WIDTH - y, height], in_play=1 - np.sign(header[3]))
    who = squads.identify(players[0].map(KINDS), players[1], players[2])
    stated = {
        period.integer("id") or 0: 60 * (period.number("lengthMin") or 0) + (period.number("lengthSec") or 0)
        for period in match.all("liveData.matchDetails.periods.period", "liveData.matchDetails.period")
    }
    seen = Sightings(players["parent"], who, players[3], PITCH_WIDTH - players[4])
    return assemble(tracking, squads, frames, [seen], stated_seconds=stated, origin=(0.0, 0.0))
