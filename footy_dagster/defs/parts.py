"""The same rule of staleness for one season or one tracked match, so that cost follows what changed."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import dagster as dg
import pandas as pd

from footy_dagster.actions.tables import MATCHES
from footy_dagster.defs import reporting
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import key_of, stored_tables
from footy_dagster.defs.staleness import fingerprint
from footy_dagster.storage.freshness import Stamp, digest, input_digest
from footy_dagster.storage.store import WHOLE, Store
from footy_dagster.storage.tables import Table


class Parts:
    """Iterate over it for the stale parts, and write each in turn. Stored parts that it lacks are deleted.

        for season in Parts(context, home, store.parts(ACTIONS)):
            store.write(SHOTS, find_shots(store.read(ACTIONS, parts=[season])), season)

    A part rests on the asset's settings and models, on its tables that are stored whole, and on the part of the
    same name of the others. A mapping gives each part whatever else it rests on.
    """

    def __init__(
        self,
        context: dg.AssetExecutionContext,
        home: HomeResource,
        parts: Collection[str] | Mapping[str, object],
        tables: Sequence[Table] | None = None,
        digested: Collection[Table] = (),
    ) -> None:
        """`tables` are those that each part writes, if not all of the asset's.

        A `digested` table is stored whole, but the mapping stands for each part's own rows of it.
        """
        asset, self._context, self._home = context.assets_def, context, home
        self._tables = tables or stored_tables(asset)
        deps = sorted(asset.dependency_keys - set(map(key_of, digested)))
        read = [home.home.tables / key.path[-1] for key in deps if key.path[0] == "built"]
        shared = fingerprint(
            home.home, asset, [k for k in asset.dependency_keys if k.path[0] not in ("built", "files")]
        )
        folder = home.home.built / "stamps" / asset.op.name / self._tables[0].name
        self._shared, self._stamps = shared, {}
        self._matches: dict[str, dict[str, str]] = {}
        root, wholes = home.home.root, input_digest(table / f"{WHOLE}.parquet" for table in read)
        for part in parts:
            name = quote(part, safe="")
            own = input_digest(table / f"{name}.parquet" for table in read)
            rests_on = digest(shared, wholes, own, parts[part] if isinstance(parts, Mapping) else None)
            self._stamps[part] = Stamp(folder / f"{name}.json", root, rests_on)
        if home.part is None:
            self.stale = [part for part, stamp in self._stamps.items() if not stamp.fresh]
            self._delete_others()
        else:
            self.stale = [part for part in parts if part == home.part]

    def __iter__(self) -> Iterator[str]:
        for part in self.stale:
            yield part
            self.finish(part)

    def unchanged_matches(self, part: str, matches: Mapping[str, object]) -> list[str]:
        """Those whose rows in a stale part need not be made again. Each is given with all that it rests on."""
        self._matches[part] = now = {match: digest(self._shared, state) for match, state in matches.items()}
        before = self._stamps[part].matches if self._home.part is None else {}
        return [match for match, state in now.items() if before.get(match) == state]

    def finish(self, part: str, notes: dict[str, Any] | None = None) -> None:
        """For work that does not iterate: the part is written. `notes` are kept until it is made again."""
        self._stamps[part].save(self._files(part), notes, self._matches.get(part))
        reporting.report_part(self._context, self._home.store, self._tables, part)

    def notes(self) -> dict[str, dict[str, Any]]:
        return {part: stamp.notes for part, stamp in self._stamps.items() if stamp.file.exists()}

    def _files(self, part: str) -> list[Path]:
        return [self._home.store.file(table, part) for table in self._tables]

    def _delete_others(self) -> None:
        for table in self._tables:
            self._home.store.keep_parts(table, self._stamps)


def write_by_season(store: Store, table: Table, rows: pd.DataFrame) -> None:
    """For work on all matches at once. A season whose rows stay the same then makes no work downstream."""
    for season in store.parts(MATCHES):
        matches = store.read(MATCHES, ["match_id"], [season])["match_id"]
        store.write(table, rows[rows["match_id"].isin(matches)], season)
    store.keep_parts(table, store.parts(MATCHES))
