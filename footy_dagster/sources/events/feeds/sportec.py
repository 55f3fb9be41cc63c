"""Sportec's events with their match information."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from pydantic import PositiveFloat

from footy_dagster.actions.positions import spelt_out
from footy_dagster.actions.spadl import PITCH_LENGTH, PITCH_WIDTH
from footy_dagster.errors import BadFile
from footy_dagster.sources.events.fields import (
    Fields,
    Instant,
    Number,
    at,
    checked,
    last_versions,
    read_xml,
)
from footy_dagster.sources.events.match import SHOOT_OUT, Event, Match, Player, Side, Spot
from footy_dagster.sources.records import as_record, given
from footy_dagster.storage.store import Rows
from footy_dagster.storage.tables import Table
from footy_dagster.text import whole_name

LAYOUT = "Sportec's"
CLAIMS = {"InterceptedBall": "interception", "BallHeld": "keeper_pick_up"}
RESTARTS = {"ThrowIn": "throw_in", "GoalKick": "goalkick", "CornerKick": "corner", "FreeKick": "freekick"}
SHOT_KINDS = {"Penalty": "shot_penalty", "FreeKick": "shot_freekick", "CornerKick": "shot_freekick"}
SHOT_RESULTS = {"SuccessfulShot": "success", "SavedShot": "saved", "BlockedShot": "blocked"}
RESULTS = {"successfullyCompleted": "success", "successful": "success", "unsuccessful": "fail"}
CARDS = {"yellow": "yellow_card", "yellowRed": "red_card", "red": "red_card"}
# A touch this soon after an opponent played the ball cut it out. After that it was lying loose.
CUT_OUT_SECONDS = 3
# A tackle is recorded twice, as a duel and as a touch, in either order.
SAME_TOUCH_SECONDS = 1


class SportecEvent(Fields):
    """`parts` has the attributes of each element within it. The source position is where the player got the ball."""

    id: str | None = at("EventId")
    match: str | None = at("MatchId")
    time: Instant | None = at("EventTime")
    x: Number | None = at("X-Position")
    y: Number | None = at("Y-Position")
    source_x: Number | None = at("X-Source-Position")
    source_y: Number | None = at("Y-Source-Position")
    parts: dict[str, dict[str, str]]

    def first(self, words: dict[str, str]) -> str | None:
        return next((word for tag, word in words.items() if tag in self.parts), None)

    def said(self, *keys: str) -> str | None:
        """By the outermost element that has one of these attributes."""
        return next((part[key] for part in self.parts.values() for key in keys if key in part), None)


class Person(Fields):
    id: str | None = at("PersonId")
    name: str | None = at("Shortname")
    first: str | None = at("FirstName")
    last: str | None = at("LastName")
    starts: bool = at("Starting", default=False)
    position: str | None = at("PlayingPosition")
    role: str | None = at("Role")


class Team(Fields):
    id: str = at("TeamId", default=...)
    name: str | None = at("TeamName")
    role: str | None = at("Role")
    players: list[Person] = at("Players", 0, "Player", default=[])
    staff: list[Person] = at("TrainerStaff", 0, "Trainer", default=[])


class Information(Fields):
    id: str | None = at("General", 0, "MatchId")
    competition: str | None = at("General", 0, "CompetitionName")
    season: str | None = at("General", 0, "Season")
    type: str = at("General", 0, "Type", default="Ligabetrieb")
    match_day: str | None = at("General", 0, "MatchDay")
    neutral: bool | None = at("Environment", 0, "NeutralVenue")
    kickoff: Instant | None = at("General", 0, "KickoffTime")
    result: str = at("General", 0, "Result", default="")
    length: PositiveFloat = at("Environment", 0, "PitchX", default=PITCH_LENGTH)
    width: PositiveFloat = at("Environment", 0, "PitchY", default=PITCH_WIDTH)
    teams: list[Team] = at("Teams", 0, "Team", default=[])

    def spot(self, x: float | None, y: float | None) -> Spot | None:
        return None if x is None or y is None else (x / self.length * PITCH_LENGTH, y / self.width * PITCH_WIDTH)


def _duel(duel: dict[str, str], event: Event) -> Iterator[Event]:
    winner, loser = (
        replace(event, team=duel.get(f"{side}Team"), player=duel.get(side)) for side in ("Winner", "Loser")
    )
    on_ground, result = duel.get("Type") != "air", duel.get("WinnerResult")
    if on_ground and result == "dribbledAround":
        yield replace(winner, kind="take_on", result="success")
        yield replace(loser, kind="tackle", result="fail")
    elif on_ground and duel.get("WinnerRole") == "withoutBallControl" and result != "fouled":
        if "DribbleEvaluation" in duel:
            yield replace(loser, kind="take_on", result="fail")
        yield replace(winner, kind="tackle", result="success")
    else:
        yield replace(winner, won_duel=True)


def _play(raw: SportecEvent, event: Event) -> Event:
    play, kind = raw.parts["Play"], raw.first(RESTARTS) or "pass"
    crossed = {"pass": "cross", "freekick": "freekick_crossed"} if "Cross" in raw.parts else {}
    return replace(
        event,
        kind=crossed.get(kind, kind),
        result=RESULTS.get(play.get("Evaluation", "")),
        body_part="other" if play.get("GoalKeeperAction") == "throwOut" else None,
        technique="lofted" if crossed or play.get("Height") == "high" else None,
    )


def _events_of(raw: SportecEvent, event: Event, opponent: str | None) -> Iterator[Event]:
    parts = raw.parts
    if "TacklingGame" in parts:
        yield from _duel(parts["TacklingGame"], event)
    elif "ShotAtGoal" in parts:
        body_part = "head" if raw.said("TypeOfShot") == "head" else None
        kind, result = raw.first(SHOT_KINDS) or "shot", raw.first(SHOT_RESULTS) or "fail"
        yield replace(event, kind=kind, result=result, body_part=body_part)
        if "SavedShot" in parts:
            yield Event(event.period, event.seconds, opponent, raw.said("GoalKeeper"), "keeper_save")
    elif "Play" in parts:
        yield _play(raw, event)
    elif "OtherBallAction" in parts:
        yield replace(event, kind="clearance" if raw.said("DefensiveClearance") == "true" else "touch")
    elif "BallClaiming" in parts:
        yield replace(event, kind=CLAIMS.get(raw.said("Type") or "", "recovery"))
    elif "Caution" in parts:
        yield replace(event, card=CARDS.get(raw.said("CardColor") or ""))
    elif "Substitution" in parts:
        yield replace(event, change=(raw.said("PlayerIn"), raw.said("PlayerOut")))
    elif other := raw.first({"Foul": "foul", "OwnGoal": "own_goal", "Offside": "offside"}):
        yield replace(event, kind=other)


def _is_tackle_of(touch: Event, later: Event) -> bool:
    is_his = (later.kind, later.result, later.player, later.period) == ("tackle", "success", touch.player, touch.period)
    return is_his and (later.seconds or 0) - (touch.seconds or 0) <= SAME_TOUCH_SECONDS


def _read_touches(events: list[Event]) -> Iterator[Event]:
    """Sportec has one name for every touch that is no pass or shot. What came before tells defending from the rest."""
    last = None
    for place, event in enumerate(events):
        # The beaten player's take-on may come between the two.
        if event.kind == "touch" and any(_is_tackle_of(event, later) for later in events[place + 1 : place + 3]):
            event = replace(event, kind="recovery")
        elif event.kind == "touch" and last and last.period == event.period:
            just_played = (event.seconds or 0) - (last.seconds or 0) <= CUT_OUT_SECONDS
            if last.team != event.team:
                cut_out = just_played and last.kind not in ("clearance", "tackle", "block")
                event = replace(event, kind="block" if cut_out else "recovery")
            elif last.kind in ("tackle", "block", "recovery", "keeper_save") and just_played:
                event = replace(event, kind="recovery")
        if event.kind and not (event.kind == "tackle" and event.result == "fail"):
            last = event
        yield event


def _left_teams(kickoffs: list[SportecEvent], opponents: dict[str, str], file: Path) -> list[str]:
    """The team that attacks to the right in each period. Unless a kick-off says so, ends are changed."""
    left = [raw.said("TeamLeft") or opponents.get(raw.said("TeamRight") or "") for raw in kickoffs]
    neighbours = list(pairwise(range(len(left))))
    for known, other in neighbours + [pair[::-1] for pair in reversed(neighbours)]:
        left[other] = left[other] or opponents.get(left[known] or "")
    if not left or not all(left):
        raise BadFile(file, "has no kick-off that says which way the teams play")
    return [str(team) for team in left]


def _match(file: Path, raws: list[SportecEvent], about: Information) -> Match:
    """The file's order is not always that of play. A deleted event is a `Delete`, which gives nothing."""
    raws = sorted(last_versions(raws), key=lambda raw: raw.time.timestamp() if raw.time else 0)
    first, second = (team.id for team in about.teams)
    opponents = {first: second, second: first}
    # A period opens with the kick-off that names it, or else with the first one after a whistle.
    starts: dict[float, SportecEvent] = {}
    whistles: dict[int, float] = {}
    for raw, time in ((raw, raw.time.timestamp()) for raw in raws if raw.time):
        if "FinalWhistle" in raw.parts and starts:
            whistles.setdefault(len(starts), time - max(starts))
        elif "KickOff" in raw.parts and "penalt" not in (section := raw.said("GameSection") or "").lower():
            named = section and section not in (other.said("GameSection") for other in starts.values())
            if named or not starts or len(starts) in whistles:
                starts[time] = raw
    left, times = _left_teams(list(starts.values()), opponents, file), list(starts)
    teams = {player.id: team.id for team in about.teams for player in team.players if player.id}

    events = []
    for place, raw in enumerate(raws):
        player = raw.said("Player", "Fouler")
        team = raw.said("Team", "TeamFouler") or teams.get(player or raw.said("PlayerIn", "PlayerOut") or "")
        period = max(bisect_right(times, raw.time.timestamp()), 1) if raw.time else 1
        seconds = round(raw.time.timestamp() - times[period - 1], 3) if raw.time else None
        event = Event(period, seconds, team, player, start=about.spot(raw.x, raw.y))
        # Changes and cards in a break count from the whistle, and kicks after it are a shoot-out's.
        if seconds and seconds > whistles.get(period, seconds):
            kick = "Penalty" in raw.parts
            event = replace(event, period=SHOOT_OUT) if kick else replace(event, seconds=whistles[period])
        following = next((later for later in raws[place + 1 : place + 4] if later.source_x is not None), None)
        if following and following.said("Team") == team and RESULTS.get(raw.said("Evaluation") or "") == "success":
            received = not (following.first(RESTARTS) or "KickOff" in following.parts or "Penalty" in following.parts)
            event = replace(event, end=about.spot(following.source_x, following.source_y) if received else None)
        found = _events_of(raw, event, opponents.get(team or ""))
        events += [event if event.team == left[period - 1] else event.turned() for event in found]
    number = about.id or next((raw.match for raw in raws if raw.match), None)
    if not number:
        raise BadFile(file, "does not give the match's id")
    return Match(file, "sportec", number, list(_read_touches(list(dict.fromkeys(events)))), whistles)


def _side(team: Team, goals: str | None) -> Side:
    players = [
        Player(person.id, person.name, whole_name(person.first, person.last), spelt_out(person.position), person.starts)
        for person in team.players
    ]
    coach = next((person for person in team.staff if person.role == "headcoach"), Person())
    return Side(team.id, team.name, int(goals) if goals else None, players, (coach.id, coach.name))


def read_sheet(file: Path) -> Information:
    about = checked(Information, as_record(read_xml(file)).get("MatchInformation", [{}])[0], file, LAYOUT)
    if len(about.teams) != 2:
        raise BadFile(file, f"has {len(about.teams)} teams, not two")
    return about


def read_match(events: Path, sheet: Path) -> dict[Table, Rows]:
    records = [
        given(event.attrib) | {"parts": {part.tag: given(part.attrib) for part in event.iterfind(".//*")}}
        for event in read_xml(events).iterfind("Event")
    ]
    raws = checked(list[SportecEvent], records, events, LAYOUT)
    about = read_sheet(sheet)
    home, away = sorted(about.teams, key=lambda team: (team.role == "guest") - (team.role == "home"))
    result = re.match(r"(\d\d?):(\d\d?)\b", about.result)
    return _match(events, raws, about).tables(
        _side(home, result[1] if result else None),
        _side(away, result[2] if result else None),
        competition=about.competition,
        season=about.season,
        kickoff=about.kickoff or min((raw.time for raw in raws if raw.time), default=None),
        is_cup=about.type != "Ligabetrieb",
        round_id=about.match_day,
        gameweek=about.match_day,
        neutral=about.neutral,
    )
