"""Finds a kind of table in a spreadsheet as people save it: any separator, titles above the header, empty rows."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path

import pandas as pd

from footy_dagster.errors import BadFile
from footy_dagster.sources import grids
from footy_dagster.sources.cells import Sheet
from footy_dagster.text import plain

SEPARATORS = ",;\t|"
HEAD_BYTES = 32_000
HEAD_ROWS = 30

# The first rows of each worksheet, or of a text with each separator: title, separator and rows.
Head = list[tuple[str, str, list[grids.Row]]]


@dataclass(frozen=True)
class Layout:
    """A kind of sheet: each column's name, with the other headings that it goes by."""

    required: Mapping[str, Sequence[str]]
    optional: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @cached_property
    def headings(self) -> set[str]:
        return {plain(name) for column, others in self.required.items() for name in (column, *others)}

    def missing(self, row: Sequence[str]) -> list[str]:
        places = self.locate(row)
        return [column for column in self.required if column not in places]

    def locate(self, row: Sequence[str]) -> dict[str, int]:
        """Where each column is, taking this row for the header."""
        headings = [plain(cell) for cell in row]
        places = {}
        for column, others in {**self.required, **self.optional}.items():
            found = [headings.index(name) for name in map(plain, (column, *others)) if name in headings]
            if found:
                places[column] = found[0]
        return places


@dataclass(frozen=True)
class Header:
    separator: str
    line: int
    width: int
    places: dict[str, int]


def _head(file: Path) -> Head:
    state = file.stat()
    return _cached_head(file, state.st_size, state.st_mtime_ns, state.st_ctime_ns)


@lru_cache(maxsize=256)
def _cached_head(file: Path, *state: int) -> Head:
    if grids.is_workbook(file):
        return [(title, "", rows) for title, rows in grids.worksheets(file, HEAD_ROWS).items()]
    if not grids.is_text(file):
        return []
    text = grids.read_text(file, HEAD_BYTES)[0]
    return [("", mark, list(islice(grids.text_rows(file, text, mark), HEAD_ROWS))) for mark in SEPARATORS]


def _headers(file: Path, layout: Layout) -> dict[str, Header]:
    """By worksheet. A CSV file's has no title."""
    found: dict[str, Header] = {}
    for title, separator, rows in _head(file):
        for line, row in rows:
            if title not in found and len(row) >= len(layout.required) and not layout.missing(row):
                found[title] = Header(separator, line, len(row), layout.locate(row))
    return found


def find_header(file: Path, layout: Layout) -> Header | None:
    """The layout's header among the file's first rows. Only the start of the file is read."""
    try:
        return next(iter(_headers(file, layout).values()), None)
    except BadFile:
        return None


def lacking(file: Path, layouts: Mapping[str, Layout]) -> str | None:
    """The columns that the file lacks, if it has most of a layout's, or a fact with no team."""
    near = [
        (len(missing) - len(layout.required), len(missing), name, missing)
        for _, _, rows in _head(file)
        for _, row in rows
        for name, layout in layouts.items()
        if 0 < 2 * len(missing := layout.missing(row)) < len(layout.required) or missing == ["team"]
    ]
    if not near:
        return None
    *_, name, missing = min(near)
    return f"looks like a sheet of {name}, but the column {' and the column '.join(missing)} is missing"


def read_sheets(file: Path, layout: Layout) -> list[Sheet]:
    """A CSV file, or each worksheet that has the layout's header."""
    headers = _headers(file, layout)
    if not headers:
        raise BadFile(file, f"has no header row with the columns {', '.join(layout.required)}")
    if grids.is_workbook(file):
        rows = grids.worksheets(file)
        found = [_sheet(file, title, layout, header, rows[title]) for title, header in headers.items()]
    else:
        lines = grids.text_rows(file, grids.read_text(file)[0], headers[""].separator)
        found = [_sheet(file, "", layout, headers[""], _whole_rows(file, layout, headers[""], lines))]
    if not any(len(sheet.cells) for sheet in found):
        raise BadFile(file, "has a header but no rows")
    return [sheet for sheet in found if len(sheet.cells)]


def read_sheet(file: Path, layout: Layout) -> Sheet:
    return read_sheets(file, layout)[0]


def _whole_rows(file: Path, layout: Layout, header: Header, rows: Iterable[grids.Row]) -> Iterator[grids.Row]:
    """A CSV file's rows, none of which is cut off or has run into others."""
    needed = max(header.places[column] for column in layout.required) + 1
    for line, row in rows:
        if line <= header.line or not (text := "".join(row).strip()):
            continue
        # A note may have several lines, but they do not look like rows.
        if "\n" in text and any(cell.partition("\n")[2].count(header.separator) >= needed - 1 for cell in row):
            raise grids.unclosed_quote(file, line)
        if len(row) < needed or "".join(row[header.width :]).strip():
            raise BadFile(file, f"line {line} has {len(row)} cells, and the header has {header.width}")
        yield line, row


def _sheet(file: Path, title: str, layout: Layout, header: Header, rows: Iterable[grids.Row]) -> Sheet:
    records = {}
    for line, row in rows:
        padded = row + [""] * header.width
        texts = [" ".join(unicodedata.normalize("NFKC", padded[place]).split()) for place in header.places.values()]
        # Files that were joined end to end have the header again.
        if line > header.line and any(texts) and (plain(texts[0]) not in layout.headings or layout.missing(row)):
            records[line] = texts
    cells = pd.DataFrame(list(records.values()), index=list(records), columns=list(header.places), dtype="str")
    return Sheet(file, cells.assign(**{column: "" for column in layout.optional if column not in cells}), title)
