"""Impect's events, line-ups and lists."""

from tests.providers.script import EVENTS, KICKOFF, TEAMS, squad, starts


def impect(events=EVENTS):
    def time(event):
        clock = "{:02}:{:02}.0000".format(*event.clock)
        return {"gameTime": clock, "gameTimeInSec": 10_000 * (event.period - 1) + event.seconds}

    def place(spot):
        return spot and {"adjCoordinates": {"x": spot[0] - 52.5, "y": spot[1] - 34}}

    types = {"pass": "PASS", "goalkick": "GOAL_KICK", "take_on": "DRIBBLE", "own_goal": "OWN_GOAL"}
    rows = [
        {
            "id": f"{number}{action}",
            "gameTime": time(event),
            "periodId": event.period,
            "squadId": event.team,
            "currentAttackingSquadId": event.team,
            "player": {"id": event.player},
            "actionType": action,
            "action": None,
            "start": place(event.start),
            "end": place(event.end),
            "duration": 1,
            "result": "FAIL" if event.kind in ("saved", "miss") else "SUCCESS",
            "bodyPartExtended": "FOOT",
            "pass": {"receiver": None},
            "shot": {"targetPoint": None if event.period == 4 else {"y": -1, "z": 3 * (event.kind == "miss")}},
        }
        for number, event in enumerate(events)
        if event.kind != "substitution"
        for action in (("FOUL", "RED_CARD") if event.kind == "red_foul" else (types.get(event.kind, "SHOT"),))
    ]
    centre, back = {"positionSide": "CENTRE"}, "CENTRAL_DEFENDER"
    squads = [
        {
            "id": team,
            "startingFormation": "4-4-2",
            "players": [{"id": p, "shirtNumber": p % 100} for p in squad(team)],
            "startingPositions": [{"playerId": p, "position": back} | centre for p in squad(team) if starts(p)],
            "substitutions": [
                {"gameTime": time(event), "playerId": player, "fromPosition": before, "toPosition": after} | centre
                for event in events
                if event.team == team and event.kind in ("substitution", "red_foul")
                for player, before, after in ((event.player, back, "BANK"), (event.other, "BANK", back))
                if player
            ],
        }
        for team in TEAMS
    ]
    lineups = {
        "id": 9,
        "dateTime": f"{KICKOFF.isoformat()}Z",
        "iterationId": 3,
        "squadHome": squads[0],
        "squadAway": squads[1],
    }
    return {
        "events/events_9.json": rows,
        "lineups/lineups_9.json": lineups,
        "squads/squads_3.json": [{"id": team, "name": TEAMS[team], "countryId": 1, "type": "CLUB"} for team in TEAMS],
        "iterations.json": [{"id": 3, "season": "20/21", "competition": {"name": "Coast League"}, "dataVersion": "V3"}],
    }
