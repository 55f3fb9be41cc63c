"""What the layouts have in common."""

from dataclasses import replace
from datetime import timedelta

from tests.providers.script import KICKOFF

SHOTS = ("saved", "goal", "miss", "penalty")


def scaled(spot, length, width, y_down=False):
    return [spot[0] / 105 * length, (68 - spot[1] if y_down else spot[1]) / 68 * width]


def turned(spot):
    return 105 - spot[0], 68 - spot[1]


def beaten(event):
    return replace(event, player=event.other, start=turned(event.start))


def wall_time(period, seconds):
    return KICKOFF + timedelta(hours=period - 1, seconds=seconds)


def element(tag, children="", **attributes):
    listed = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f"<{tag}{listed}>{children}</{tag}>"
