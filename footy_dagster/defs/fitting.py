"""What the assets share that hold until the next refit: the fitted models, and their scores."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import dagster as dg
from threadpoolctl import threadpool_limits

from footy_dagster.actions.tables import ACTIONS
from footy_dagster.defs.parts import Parts
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.staleness import fingerprint
from footy_dagster.storage.freshness import input_digest
from footy_dagster.storage.models import Model, is_outgrown, update_model
from footy_dagster.storage.store import WHOLE, Store, cursor

# No model sees who acted, so a renamed player corrects nothing.
ACTION_DIGEST = "sum(hash(*columns(* exclude (match_id, player_id))))"

Item = TypeVar("Item")
Result = TypeVar("Result")


def two_at_a_time(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    # BLAS on one thread gives the same sums on any machine. Each thread here may hold a season in memory.
    with threadpool_limits(1), ThreadPoolExecutor(2) as pool:
        yield from pool.map(work, items)


def action_digests(store: Store, season: str | None = None) -> dict[str, int]:
    """A number for each match with actions, which changes when the match is corrected."""
    digests: dict[str, int] = {}
    for part in store.parts(ACTIONS) if season is None else [season]:
        digests |= _action_digests(store.query(ACTIONS, [part]), input_digest([store.file(ACTIONS, part)]))
    return digests


@lru_cache(maxsize=256)
def _action_digests(actions: str, state: str) -> dict[str, int]:
    """`state` is only there to expire the cache."""
    with cursor() as connection:
        return dict(connection.sql(f"select match_id, {ACTION_DIGEST} from ({actions}) group by match_id").fetchall())


def fit_when_due(
    context: dg.AssetExecutionContext,
    home: HomeResource,
    matches: Mapping[str, object],
    fewest_matches: int,
    fit: Callable[[Path], None],
) -> Model:
    """See `update_model`. A new code version, a setting or a refit upstream makes a fit due at once."""
    asset = context.assets_def
    upstream = [key for key in asset.dependency_keys if key.path[0] in ("settings", "models")]

    def fit_and_say(folder: Path) -> None:
        context.log.info(f"Fitting the {asset.op.name.replace('_', ' ')}")
        fit(folder)

    model = update_model(
        home.home.models / asset.key.path[-1],
        matches,
        fewest_matches=fewest_matches,
        fit=fit_and_say,
        version=fingerprint(home.home, asset, upstream),
        refit=home.refit,
    )
    context.add_asset_metadata({"trained on": model.trained_on, "folder": dg.MetadataValue.path(model.folder)})
    return model


def when_outgrown(
    context: dg.AssetExecutionContext, home: HomeResource, matches: dict[str, Any] | None = None
) -> Iterator[None]:
    """Yields once if the asset's tables are due by the rule for models, and else not at all.

    It is for scores and other figures about all matches, which a match day hardly moves. Give the asset the
    `op_tags` HELD. `matches` are those that count, each with its state, if not all do.
    """
    whole, matches = Parts(context, home, [WHOLE]), action_digests(home.store) if matches is None else matches
    if whole.stale or home.refit or is_outgrown(whole.notes()[WHOLE], matches):
        yield
        whole.finish(WHOLE, matches)
