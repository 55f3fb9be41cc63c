"""What each source held when it was read, kept so that no file is read twice.

Sources that are read together are stored together, as one part of each table: thousands of small files would
be slow to write and to scan. Each row has the key of its source.
"""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from footy_dagster.errors import BadFile
from footy_dagster.sources.events.source import SOURCE_TABLES, Source, as_arrow, rows_of
from footy_dagster.sources.library import Batch
from footy_dagster.storage.freshness import digest
from footy_dagster.storage.store import Store, replacing
from footy_dagster.storage.tables import Table
from footy_dagster.text import printable

BUNDLE_BYTES = 128 * 2**20
# A season of Wyscout's events takes about 600 MB to convert.
MOST_THREADS = 4

# A bundle is finished once it has its part of this table.
LEDGER = Table("ledger", "The sources of each bundle.", "source varchar, bundle varchar, problem varchar")
STORED = {table: replace(table, schema=f"{table.schema}, source varchar") for table in SOURCE_TABLES}


def _keys(sources: Sequence[Source], version: str) -> Iterator[tuple[str, str]]:
    """Each source's key and lineage.

    A key lasts as long as the files and the code do, in whichever folder the files lie. A lineage is
    what the versions of a file share: the place that it was added from, and its name.
    """
    origin = cache(lambda folder: Batch.load(folder).origin)

    @cache
    def state(file: Path) -> tuple[str, int, int]:
        return f"{origin(file.parent)}/{file.name}", (found := file.stat()).st_size, found.st_mtime_ns

    for source in sources:
        yield (
            digest(version, state(source.file), sorted(set(map(state, source.other_files)))),
            state(source.file)[0],
        )


def _read(source: Source) -> tuple[dict[Table, pa.Table], str | None]:
    """Only BadFile is the file's fault. Any other exception stops the build, and nothing of it is stored."""
    try:
        return {table: as_arrow(table, rows) for table, rows in source.read().items()}, None
    except BadFile as error:
        return {}, error.problem if error.file == source.file else f"needs {error.file.name}, which {error.problem}"


def _bundles(sources: dict[str, Source]) -> Iterator[dict[str, Source]]:
    bundle, size = {}, 0
    for key, source in sources.items():
        bundle[key], size = source, size + source.file.stat().st_size
        if size >= BUNDLE_BYTES:
            yield bundle
            bundle, size = {}, 0
    if bundle:
        yield bundle


@dataclass(frozen=True)
class CachedSource:
    source: str
    file: Path
    lineage: str
    bundle: str
    problem: str | None


@dataclass(frozen=True)
class SourceCache:
    store: Store

    def update(self, sources: Sequence[Source], version: str, log: Callable[[str], None]) -> list[CachedSource]:
        """Read the sources that are new, and forget those that are gone. The order stays."""
        keys = list(_keys(sources, version))
        keyed = {key: source for (key, _), source in zip(keys, sources, strict=True)}
        known = self._ledger()
        new = {key: source for key, source in keyed.items() if key not in known}
        with ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1)) as pool:
            done = 0
            for count in pool.map(self._store, _bundles(new)):
                log(f"Read {(done := done + count):,} of {len(new):,} event files")
        known = self._ledger()
        cached = [CachedSource(key, keyed[key].file, lineage, *known[key]) for key, lineage in dict(keys).items()]
        for table in (LEDGER, *STORED.values()):
            self.store.keep_parts(table, {source.bundle for source in cached})
        return cached

    @contextmanager
    def connect(self, bundles: Collection[str] | None = None) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection with a view `stored_NAME` of each table."""
        with self.store.connect() as connection:
            for table in STORED.values():
                connection.execute(f"create view stored_{table.name} as {self.store.query(table, bundles)}")
            yield connection

    def _ledger(self) -> dict[str, tuple[str, str | None]]:
        with self.store.connect(LEDGER) as connection:
            return {key: (bundle, problem) for key, bundle, problem in connection.table("ledger").fetchall()}

    def _store(self, sources: dict[str, Source]) -> int:
        bundle = digest(*sources)
        found: dict[Table, list[pa.Table]] = {}
        ledger = []
        for key, source in sources.items():
            tables, problem = _read(source)
            ledger.append((key, bundle, problem and printable(problem)))
            for table, rows in tables.items():
                if len(rows):
                    found.setdefault(table, []).append(rows.append_column("source", pa.repeat(key, len(rows))))
        for table, pieces in (found | {LEDGER: [rows_of(LEDGER, ledger)]}).items():
            texts = [field.name for field in pieces[0].schema if field.type == pa.string()]
            with replacing(self.store.file(table, bundle)) as draft:
                pq.write_table(pa.concat_tables(pieces), draft, use_dictionary=texts, write_statistics=False)
        return len(sources)
