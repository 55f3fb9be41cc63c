"""Plain tables of tracking as Parquet or CSV files, of which one may hold many matches."""

from functools import lru_cache
from pathlib import Path
from typing import Any
from uuid import UUID

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.dataset

from footy_dagster.errors import BadFile
from footy_dagster.sources.grids import decoded, read_text
from footy_dagster.sources.spreadsheets import Layout, find_header
from footy_dagster.sources.tracking.layouts import HEAD_BYTES, is_parquet
from footy_dagster.sources.tracking.match import MOST_FRAMES, reading

NEEDED = ("match_id", "period", "frame", "seconds", "team_id", "player_id", "x", "y")
OPTIONAL = ("z", "in_play")
IDS = ("match_id", "team_id", "player_id")
LABELS = ("team_id", "player_id", "in_play")
WHAT = "a table of tracking"
MOST_ROWS = 23 * MOST_FRAMES
UUID_BYTES = pa.binary(16)


def id_text(value: Any) -> str | None:
    """A column of whole numbers with gaps is often saved as decimals."""
    text = "" if pd.isna(value) else str(decoded(value)[0] if isinstance(value, bytes) else value).strip()
    return (text.removesuffix(".0") if text.removesuffix(".0").isdigit() else text) or None


def _id_texts(values: pa.Array) -> list[str | None]:
    is_uuid = values.type == UUID_BYTES
    return [id_text(UUID(bytes=value) if is_uuid and value else value) for value in values.to_pylist()]


def _read_as(kind: pa.DataType) -> pa.DataType:
    """Arrow can neither filter views of text nor compare UUIDs."""
    return pa.string() if kind == pa.string_view() else UUID_BYTES if kind == pa.uuid() else kind


def _opened(file: Path) -> tuple[pyarrow.dataset.Dataset, dict[str, str]]:
    """The table, and its own name for each of our columns."""
    if is_parquet(file):
        fields = pyarrow.dataset.dataset(file, format="parquet").schema
        schema = pa.schema([own.with_type(_read_as(own.type)) for own in fields])
        table = pyarrow.dataset.dataset(file, schema, format="parquet")
        names = {name.strip().lower(): name for name in table.schema.names}
    else:
        header = find_header(file, Layout(dict.fromkeys(NEEDED, ()), dict.fromkeys(OPTIONAL, ())))
        if header is None:
            raise BadFile(file, f"has no header row with {', '.join(NEEDED)}")
        columns, encoding = list(map(str, range(header.width))), read_text(file, HEAD_BYTES)[1]
        names = {name: str(place) for name, place in header.places.items()}
        # The start of a file may have no accent to tell its encoding by, so the few different ids are decoded later.
        types = dict.fromkeys(columns, pa.string()) | {names[name]: pa.binary() for name in IDS if name in names}
        csv = pyarrow.dataset.CsvFileFormat(
            pyarrow.csv.ParseOptions(delimiter=header.separator),
            read_options=pyarrow.csv.ReadOptions(skip_rows=header.line, column_names=columns, encoding=encoding),
            convert_options=pyarrow.csv.ConvertOptions(column_types=types, strings_can_be_null=True),
        )
        table = pyarrow.dataset.dataset(file, format=csv)
    if missing := [name for name in NEEDED if name not in names]:
        raise BadFile(file, f"has no column {', '.join(missing)}")
    return table, {name: names[name] for name in (*NEEDED, *OPTIONAL) if name in names}


@lru_cache(maxsize=2**12)
def _match_ids(file: Path, version: tuple[int, int]) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {}
    with reading(file, WHAT, pa.ArrowNotImplementedError):
        table, names = _opened(file)
        batches = table.to_batches(columns=[names["match_id"]], batch_readahead=1, use_threads=False)
        column = table.schema.field(names["match_id"])
        values = pa.chunked_array([batch.column(0).unique() for batch in batches], column.type).unique()
    for value, own in zip(values.to_pylist(), _id_texts(values), strict=True):
        if own:
            found.setdefault(own, []).append(value)
    if not found:
        raise BadFile(file, "has no row with a match_id")
    return found


def match_ids(file: Path) -> dict[str, list[Any]]:
    """Each match's id, and the ways in which the file writes it."""
    status = file.stat()
    return _match_ids(file, (status.st_size, status.st_ctime_ns))


def _labels(column: pa.Array) -> pa.Array:
    """A few texts are repeated millions of times."""
    coded = column.dictionary_encode()
    texts = pa.array(_id_texts(coded.dictionary), pa.string()).dictionary_encode()
    return texts.take(coded.indices)


def _compact(batch: pa.RecordBatch) -> pa.Table:
    columns = zip(batch.column_names, batch.columns, strict=True)
    return pa.table({name: _labels(own) if name in LABELS else own for name, own in columns})


def match_rows(file: Path, match_id: str) -> pd.DataFrame:
    parts, rows = [], 0
    with reading(file, WHAT, pa.ArrowNotImplementedError):
        table, names = _opened(file)
        columns = {name: pyarrow.dataset.field(own) for name, own in names.items()}
        chosen = columns.pop("match_id").isin(match_ids(file)[match_id])
        for batch in table.to_batches(columns=columns, filter=chosen, batch_readahead=1, use_threads=False):
            parts.append(_compact(batch))
            if (rows := rows + len(batch)) > MOST_ROWS:
                raise BadFile(file, f"has more than {MOST_ROWS:,} rows of the match {match_id}")
    return pa.concat_tables(parts).to_pandas()
