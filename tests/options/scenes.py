"""Moments of play, written by hand. The acting team attacks to the right."""

import duckdb
import pandas as pd
import pyarrow as pa

from footy_dagster.control.tables import PLACES
from footy_dagster.ratings.options.choices import rate_places
from footy_dagster.ratings.options.models import PHYSICAL_MODELS
from footy_dagster.ratings.rate import _shipped
from footy_dagster.sources.events.source import arrow_schema
from tests.ratings.moves import move, table

WHOLE_PITCH = (0, 105, 105, 0), (0, 0, 68, 68)


def frame(ball, teammates, opponents, keeper=(103, 34), area=WHOLE_PITCH, **keys):
    players = [ball, *teammates, *opponents, *([keeper] if keeper else [])]
    return {
        "source": "tracking",
        **keys,
        **dict(zip(("area_x", "area_y"), area, strict=True)),
        **dict(zip("xy", zip(*players, strict=True), strict=True)),
        "teammate": [slot <= len(teammates) for slot in range(len(players))],
        "keeper": [player is keeper for player in players],
        "actor": [slot == 0 for slot in range(len(players))],
    }


def places_of(frames):
    return pa.Table.from_pylist(frames, arrow_schema(PLACES))


def judged(ball, end, teammates, opponents, action_type="pass", result="success", **picture):
    """The action's ratings, and its options."""
    actions = table(move(start=(ball[0] - 8, ball[1]), end=ball), move(action_type, ball, end, result))
    places = places_of([frame(ball, teammates, opponents, **picture, match_id="m", action_id=1)])
    values, options = rate_places(duckdb.from_df(actions), places, _shipped(), PHYSICAL_MODELS)
    return values.iloc[0], options


def passes_to(options):
    return set(pd.MultiIndex.from_frame(options.loc[options["kind"] == "pass", ["x", "y"]]))
