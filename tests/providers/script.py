"""One small match, with each fault that converters are known for. `writers` saves it in every layout.

Positions are metres, with the acting team attacking to the right. Team 1 is at home: players 101 to 114.
"""

from dataclasses import dataclass
from datetime import datetime

KICKOFF = datetime(2021, 3, 6, 15)
LENGTHS = {1: 2820, 2: 2760, 3: 900, 4: 900}
FIRST_MINUTE = {1: 0, 2: 45, 3: 90, 4: 105, 5: 120}
TEAMS = {1: "Harbour Town", 2: "Valley Rovers"}


@dataclass(frozen=True)
class Event:
    """`other` is the beaten opponent of a take-on, or the player who comes on."""

    period: int
    seconds: int
    player: int
    kind: str
    start: tuple[float, float] | None = None
    end: tuple[float, float] | None = None
    other: int | None = None

    @property
    def team(self):
        return self.player // 100

    @property
    def clock(self):
        return divmod(60 * FIRST_MINUTE[self.period] + self.seconds, 60)


EVENTS = [
    Event(1, 0, 109, "pass", (52.5, 34), (30, 60)),
    Event(1, 3, 103, "pass", (30, 60), (70, 55)),  # the left back
    Event(1, 9, 111, "take_on", (70, 55), other=202),
    Event(1, 14, 111, "saved", (90, 40)),
    Event(1, 17, 109, "goal", (99, 30)),  # a rebound, and no kick-off after it
    Event(1, 100, 201, "goalkick", None, (40, 20)),  # with a placeholder for its start
    Event(1, 900, 204, "red_foul", (50, 30)),
    Event(1, 2790, 110, "pass", (50, 30), (55, 30)),
    Event(1, 2800, 110, "substitution", other=112),  # in stoppage time
    Event(1, 2820, 112, "pass", (50, 30), (45, 30)),
    Event(2, 2, 109, "pass", (52.5, 34), (30, 60)),
    Event(2, 5, 103, "pass", (35, 60), (60, 60)),  # after a run of 5 m
    Event(2, 600, 104, "own_goal", (4, 34)),
    Event(2, 1200, 112, "substitution", other=113),  # the substitute is replaced
    Event(2, 1300, 209, "miss", (85, 30)),
    Event(2, 2760, 205, "pass", (50, 30), (45, 30)),
    Event(3, 1, 209, "pass", (52.5, 34), (40, 34)),
    Event(3, 400, 209, "goal", (95, 34)),
    Event(3, 900, 105, "pass", (50, 30), (45, 30)),
    Event(4, 1, 109, "pass", (52.5, 34), (40, 34)),
    Event(4, 500, 113, "goal", (92, 38)),
    Event(4, 900, 205, "pass", (50, 30), (45, 30)),
    Event(5, 30, 109, "penalty", (94, 34)),
    Event(5, 60, 209, "penalty", (94, 34)),
    Event(5, 90, 111, "penalty", (94, 34)),
]
SCORE = (2, 2)


def squad(team):
    return range(100 * team + 1, 100 * team + 15)


def starts(player):
    return player % 100 <= 11


def name(player):
    """A first name and a last name."""
    return "Sam", f"Player{player}"
