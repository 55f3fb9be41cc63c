"""`footy_dagster.rate`: ratings in a notebook, with no home."""

from functools import cache
from typing import TYPE_CHECKING

import duckdb
import numpy as np
import pandas as pd

from footy_dagster.actions.given import as_table, checked
from footy_dagster.ratings import folds
from footy_dagster.ratings.rater import Rater
from footy_dagster.storage.models import REFERENCE

if TYPE_CHECKING:
    from kloppy.domain import EventDataset, TrackingDataset

COLUMNS = {
    **dict.fromkeys(("p_scores", "p_concedes", "p_success", "contribution", "decision", "execution"), "float32"),
    **dict.fromkeys(("xg", "xt", "threat_stopped"), "float32"),
    "open_play": "boolean",
}
WITH_PLACES = ["decision", "xg", "physical_pressure", "regret"]


@cache
def _shipped() -> list[Rater]:
    return folds.load_folds(REFERENCE / "ratings")


def _with_places(rated: pd.DataFrame, rows: pd.DataFrame, tracking: "pd.DataFrame | TrackingDataset") -> pd.DataFrame:
    from footy_dagster.control.linking.synchronise import synchronised_matches
    from footy_dagster.control.places import tracked_places
    from footy_dagster.ratings.options.choices import rate_places
    from footy_dagster.ratings.options.models import PHYSICAL_MODELS

    found = [pd.DataFrame(columns=WITH_PLACES)]
    for match in synchronised_matches(rows, tracking):
        # The user's ids may repeat, so the rows' positions stand in.
        actions = match.actions.assign(action_id=match.actions.index)
        links = match.links.join(actions[["match_id", "action_id"]]).assign(tracked_player_id=actions["player_id"])
        seen = ~actions["inferred"].to_numpy()
        places = tracked_places(match.tracks, links[seen], match.side[seen])
        with duckdb.connect() as connection:
            values, _ = rate_places(connection.from_df(actions), places, _shipped(), PHYSICAL_MODELS)
        found.append(values.set_index("action_id")[WITH_PLACES])
    placed = pd.concat(part.astype("float32") for part in found).reindex(rated.index)
    kinds = [placed["decision"].notna(), rated["decision"].notna()]
    return rated.assign(
        **{name: placed[name].fillna(rated.get(name, np.nan)) for name in WITH_PLACES},
        decision_kind=pd.array(np.select(kinds, ["options", "events"], np.array(None)), "string"),
        event_decision=rated["decision"],
    )


def rate(
    actions: "pd.DataFrame | EventDataset", tracking: "pd.DataFrame | TrackingDataset | None" = None
) -> pd.DataFrame:
    """VAEP contribution, decision, execution, xG and xT from the shipped models, row for row.

    `actions` has the columns of the `actions` table, in metres on 105 x 68 with the acting team attacking to the
    right. Only period, seconds, team_id, action_type, result, start_x and start_y are needed, and match_id for
    several matches. It may also be socceraction's SPADL, or a kloppy event dataset, which gives a row for each event.
    Rows that are no actions get no ratings.

    The matches are corrected for drift together, or by `competition` and `season` if there are such columns.

    `tracking` is as for `synchronise`. Where it shows an action, the decision is judged against the options that the
    player had, and xG sees who stood in the way. It adds physical_pressure, regret, decision_kind and event_decision.
    """
    table = as_table(actions)
    rows = checked(table)
    seasons = table.reindex(columns=["competition", "season"]).astype("string").reset_index(drop=True).loc[rows.index]
    rated = [pd.DataFrame(columns=list(COLUMNS))]
    with duckdb.connect() as connection:
        for _, season in rows.groupby([seasons[name] for name in seasons], dropna=False):
            values = folds.rate_actions(connection.from_df(season), _shipped())
            rated.append(values.select(list(COLUMNS)).to_pandas().set_axis(season.index))
    every_row = pd.concat(part.astype(COLUMNS) for part in rated).reindex(range(len(table)))
    return (every_row if tracking is None else _with_places(every_row, rows, tracking)).set_axis(table.index)
