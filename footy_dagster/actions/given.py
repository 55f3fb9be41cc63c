"""The actions that users hand to the Python calls."""

from typing import Any

import pandas as pd

from footy_dagster.actions.from_socceraction import from_socceraction, is_socceraction
from footy_dagster.errors import FootyError


def as_table(given: Any) -> pd.DataFrame:
    """A plain table for `plain_actions`, with a row for each of the given actions or events, under their index."""
    if isinstance(given, pd.DataFrame):
        if {"event_type", "coordinates_x"} <= set(given) and "action_type" not in given:
            raise FootyError("This table is kloppy's, which has lost its units. Give the dataset, without to_df().")
        return from_socceraction(given).set_axis(given.index) if is_socceraction(given) else given

    from kloppy.domain import EventDataset

    from footy_dagster.actions.from_kloppy import from_kloppy

    if not isinstance(given, EventDataset):
        raise FootyError(f"Actions are a pandas DataFrame or a kloppy EventDataset, and not a {type(given).__name__}.")
    return from_kloppy(given)
