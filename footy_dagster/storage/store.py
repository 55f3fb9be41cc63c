"""Tables on disk: a folder of Parquet parts for each, replaced whole or not at all."""

import filecmp
import uuid
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias
from urllib.parse import quote, unquote

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from footy_dagster.storage.tables import Table

Rows: TypeAlias = pd.DataFrame | pa.Table | duckdb.DuckDBPyRelation

WHOLE = "all"  # The one part of a table that is not split.
# No part has this name, as parts' names are quoted.
PLACEHOLDER = "@empty.parquet"


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Yield a draft path that becomes `file` on success.

    The same bytes leave the old file in place, so that what depends on it stays fresh.
    """
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f"{file.name}.draft")
    try:
        yield draft
        filecmp.clear_cache()
        if not (file.exists() and filecmp.cmp(draft, file, shallow=False)):
            draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def sql_text(value: object) -> str:
    """A SQL string literal, for the statements that take no parameters."""
    return "'" + str(value).replace("'", "''") + "'"


@lru_cache(maxsize=3)
def _database(spill: Path | None = None) -> duckdb.DuckDBPyConnection:
    """Shared, as a database takes 30 ms to open, and a build would open hundreds."""
    limits = {"memory_limit": "2GB", "temp_directory": str(spill)} if spill else {}
    return duckdb.connect(config={"enable_external_file_cache": False, **limits})


def cursor(spill: Path | None = None) -> duckdb.DuckDBPyConnection:
    """For queries that create nothing."""
    connection = _database(spill).cursor()
    connection.execute("set enable_progress_bar = false")
    return connection


@dataclass(frozen=True)
class Store:
    folder: Path

    def file(self, table: Table, part: str = WHOLE) -> Path:
        return self.folder / table.name / f"{quote(part, safe='')}.parquet"

    def files(self, table: Table) -> list[Path]:
        return sorted(file for file in (self.folder / table.name).glob("*.parquet") if file.name != PLACEHOLDER)

    def parts(self, table: Table) -> list[str]:
        return [unquote(file.stem) for file in self.files(table)]

    def write(self, table: Table, rows: Rows, part: str = WHOLE, kept: Sequence[str] = ()) -> None:
        """Write exactly the table's columns, in its types. NaN in a data frame is stored as null.

        The rows that the part has of the `kept` matches stay, and all are then in the order of their matches' ids.
        """
        with cursor() as connection, replacing(self.file(table, part)) as draft:
            if isinstance(rows, pd.DataFrame):
                rows = connection.from_df(rows) if len(rows) else connection.sql(table.empty_query)
            elif isinstance(rows, pa.Table):
                rows = connection.from_arrow(rows)
            rows = rows.select(table.casts)
            if kept:
                both = pa.concat_tables([self.of_matches(table, part, kept), rows.to_arrow_table()])
                rows = connection.from_arrow(both.sort_by("match_id"))
            rows.write_parquet(str(draft))

    def of_matches(self, table: Table, part: str, matches: Sequence[str]) -> pa.Table:
        """In their stored order, which the join that DuckDB makes of a long `in` would not keep."""
        with cursor() as connection:
            rows = connection.sql(self.query(table, [part])).to_arrow_table()
        return rows.filter(pc.is_in(rows["match_id"], pa.array(matches, pa.string())))

    def keep_parts(self, table: Table, parts: Collection[str]) -> None:
        for part in set(self.parts(table)) - set(parts):
            self.file(table, part).unlink()

    def ensure(self, tables: Iterable[Table]) -> None:
        """Give each table that has no parts a file with no rows, so that dbt finds its columns."""
        with cursor() as connection:
            for table in tables:
                placeholder = self.folder / table.name / PLACEHOLDER
                if self.files(table):
                    placeholder.unlink(missing_ok=True)
                else:
                    with replacing(placeholder) as draft:
                        connection.sql(table.empty_query).write_parquet(str(draft))

    def query(self, table: Table, parts: Collection[str] | None = None) -> str:
        """SQL for the table's rows. A table that was never written has none."""
        files = [file for file in self.files(table) if parts is None or unquote(file.stem) in parts]
        if not files:
            return table.empty_query
        return f"from read_parquet([{', '.join(map(sql_text, files))}], hive_partitioning = false)"

    @contextmanager
    def connect(self, *tables: Table, parts: Collection[str] | None = None) -> Iterator[duckdb.DuckDBPyConnection]:
        """An empty database in memory, but for a view of each table under its own name."""
        name = f"scratch_{uuid.uuid4().hex}"
        with cursor(self.folder.parent / "spill") as connection:
            connection.execute(f"attach ':memory:' as {name}; use {name}")
            try:
                for table in tables:
                    connection.execute(f"create view {table.name} as {self.query(table, parts)}")
                yield connection
            finally:
                connection.execute(f"use memory; detach {name}")

    def read(
        self, table: Table, columns: Sequence[str] | None = None, parts: Collection[str] | None = None
    ) -> pd.DataFrame:
        with cursor() as connection:
            rows = connection.sql(self.query(table, parts)).select(*(columns or table.columns))
            return rows.to_arrow_table().to_pandas(date_as_object=False)
