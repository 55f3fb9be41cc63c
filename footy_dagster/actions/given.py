"""The actions that users hand to the Python calls."""

from typing import Any

import pandas as pd

from footy_dagster.actions.from_socceraction import from_socceraction, is_socceraction
from footy_dagster.actions.plain import plain_actions
from footy_dagster.errors import FootyError


def as_table(given: Any) -> pd.DataFrame:
    """A plain table for `plain_actions`, with a row for each of the given actions or events, under their index.

    Named levels of the index count as columns.
    """
    if isinstance(given, pd.DataFrame):
        if {"event_type", "coordinates_x"} <= set(given) and "action_type" not in given:
            raise FootyError("This table is kloppy's, which has lost its units. Give the dataset, without to_df().")
        table = given.assign(
            **{
                str(name): given.index.get_level_values(name)
                for name in given.index.names
                if name and name not in given
            }
        )
        return from_socceraction(table).set_axis(given.index) if is_socceraction(table) else table

    from kloppy.domain import EventDataset

    from footy_dagster.actions.from_kloppy import from_kloppy

    if not isinstance(given, EventDataset):
        raise FootyError(f"Actions are a pandas DataFrame or a kloppy EventDataset, and not a {type(given).__name__}.")
    return from_kloppy(given)


def checked(table: pd.DataFrame) -> pd.DataFrame:
    """Its `plain_actions`, unless several matches pass for one."""
    rows = plain_actions(table)
    if (teams := rows.groupby("match_id")["team_id"].nunique().max()) > 2:
        raise FootyError(f"The actions of one match are by {teams} teams. Give each match its match_id.")
    return rows
