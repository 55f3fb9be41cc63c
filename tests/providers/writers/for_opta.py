"""Opta's F24 and F7, and Stats Perform's MA3 and MA1."""

from dataclasses import replace

from tests.providers.script import EVENTS, KICKOFF, LENGTHS, SCORE, TEAMS, Event, name, squad, starts
from tests.providers.writers.shapes import SHOTS, beaten, element, scaled, wall_time


def _events(events):
    """Each event with its type, outcome and qualifiers."""
    for period in sorted({event.period for event in events}):
        yield Event(period, 0, 100, ""), 32, 1, {}
        for event in (event for event in events if event.period == period):
            if event.kind in ("pass", "goalkick"):
                end = dict(zip((140, 141), scaled(event.end, 100, 100), strict=True))
                yield event, 1, 1, end | ({124: ""} if event.kind == "goalkick" else {})
            elif event.kind in (*SHOTS, "own_goal"):
                own = {28: ""} if event.kind == "own_goal" else {}
                yield event, {"saved": 15, "miss": 13}.get(event.kind, 16), 1, {102: 48} | own
            elif event.kind == "take_on":
                yield from ((event, 3, 1, {}), (beaten(event), 45, 0, {}))
            elif event.kind == "red_foul":
                yield from ((event, 4, 0, {}), (replace(event, start=None), 17, 1, {33: ""}))
            else:
                yield from ((event, 18, 1, {}), (replace(event, player=event.other), 19, 1, {}))
        yield Event(period, LENGTHS.get(period, 120), 100, ""), 30, 1, {}


def _rows(events, keys, zone=""):
    for number, (event, kind, outcome, qualifiers) in enumerate(_events(events)):
        time = f"{wall_time(event.period, event.seconds):%Y-%m-%dT%H:%M:%S}.000{zone}"
        spot = scaled(event.start, 100, 100) if event.start else (0, 0)
        values = number, kind, event.period, *event.clock, str(event.team), str(event.player), time, time
        row = dict(zip(keys.split(), values, strict=True))
        yield row | {"id": number, "outcome": outcome, "x": spot[0], "y": spot[1]}, qualifiers


def opta(events=EVENTS, score=SCORE):
    keys = "event_id type_id period_id min sec team_id player_id timestamp last_modified"
    rows = "".join(
        element("Event", "".join(element("Q", qualifier_id=q, value=v) for q, v in qualifiers.items()), **row)
        for row, qualifiers in _rows(events, keys)
    )
    halves = ("first_half", "second_half", "first_half_extra", "second_half_extra")
    data = element(
        "MatchInfo", f"<Date>{KICKOFF:%Y%m%dT%H%M%S}+0000</Date>" + element("Result", Type="PenaltyShootout")
    )
    for period, half in enumerate(halves, 1):
        data += element("Stat", f"{wall_time(period, 0):%Y%m%dT%H%M%S}+0000", Type=f"{half}_start")
    teams = ""
    for team, side in ((1, "Home"), (2, "Away")):
        places = "".join(
            element(
                "MatchPlayer",
                PlayerRef=f"p{p}",
                ShirtNumber=p % 100,
                Formation_Place=p % 100 * starts(p),
                Status="Start" if starts(p) else "Sub",
            )
            for p in squad(team)
        )
        lineup = element("PlayerLineUp", places)
        data += element("TeamData", lineup, Formation=442, Score=score[team - 1], Side=side, TeamRef=f"t{team}")
        names = "<PersonName><First>{}</First><Last>{}</Last></PersonName>"
        players = "".join(element("Player", names.format(*name(p)), uID=f"p{p}") for p in squad(team))
        teams += element("Team", f"<Name>{TEAMS[team]} FC</Name>{players}", uID=f"t{team}")
    document = "<Competition><Name>Coast League</Name></Competition>" + element("MatchData", data) + teams
    return {
        "f24-8-2020-55-eventdetails.xml": element("Games", element("Game", rows, id=55)),
        "srml-8-2020-f55-matchresults.xml": element("SoccerFeed", element("SoccerDocument", document, uID="f55")),
    }


def statsperform(events=EVENTS, score=SCORE):
    keys = "eventId typeId periodId timeMin timeSec contestantId playerId timeStamp lastModified"
    about = {
        "id": "abc",
        "date": f"{KICKOFF:%Y-%m-%d}Z",
        "competition": {"name": "Coast League"},
        "contestant": [{"id": str(t), "name": TEAMS[t], "position": side} for t, side in ((1, "home"), (2, "away"))],
    }
    periods = [
        {"id": period} | {key: f"{wall_time(period, at).isoformat()}Z" for key, at in (("start", 0), ("end", length))}
        for period, length in (LENGTHS | {5: 120}).items()
    ]
    lineups = [
        {
            "contestantId": str(team),
            "formationUsed": "442",
            "player": [
                {"playerId": str(p), "shirtNumber": p % 100, "matchName": name(p)[1]}
                | dict(zip(("firstName", "lastName"), name(p), strict=True))
                | ({"formationPlace": p % 100} if starts(p) else {})
                for p in squad(team)
            ],
        }
        for team in TEAMS
    ]
    details = {"period": periods, "scores": {"total": {"home": score[0], "away": score[1]}}}
    rows = [
        row | {"qualifier": [{"qualifierId": q, "value": str(v)} for q, v in qualifiers.items()]}
        for row, qualifiers in _rows(events, keys, "Z")
    ]
    return {
        "ma1.json": {"matchInfo": about, "liveData": {"matchDetails": details, "lineUp": lineups}},
        "ma3.json": {"matchInfo": about, "liveData": {"event": rows}},
    }
