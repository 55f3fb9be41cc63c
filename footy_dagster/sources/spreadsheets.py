"""CSV files as people and spreadsheets save them: any separator, titles above the header, empty rows."""

import csv
import io
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import pandas as pd

from footy_dagster.errors import BadFile
from footy_dagster.text import plain

SUFFIXES = (".csv", ".tsv", ".txt")
SEPARATORS = ",;\t|"
MAX_BYTES = 100_000_000
HEAD_CHARACTERS = 32_000
HEAD_ROWS = 30

PLAIN_DATES = ("%Y %m %d", "%Y%m%d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
DAY_FIRST_DATES = ("%d %m %Y", "%d %m %y")
MONTH_FIRST_DATES = ("%m %d %Y", "%m %d %y")
SERIAL_DATES_START = "1899-12-30"


@dataclass(frozen=True)
class Layout:
    """A kind of sheet: each column's name, with the other headings that it goes by."""

    required: Mapping[str, Sequence[str]]
    optional: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def locate(self, row: Sequence[str]) -> dict[str, int] | None:
        """Where each column is, if this row is the header."""
        headings = [plain(cell) for cell in row]
        places = {}
        for column, others in {**self.required, **self.optional}.items():
            found = [headings.index(name) for name in map(plain, (column, *others)) if name in headings]
            if found:
                places[column] = found[0]
        return places if places.keys() >= self.required.keys() else None


@dataclass(frozen=True)
class Header:
    separator: str
    line: int
    width: int
    places: dict[str, int]


@dataclass(frozen=True)
class Sheet:
    """Trimmed text cells, indexed by line number. An optional column that the file lacks is empty."""

    file: Path
    cells: pd.DataFrame

    def where(self, rows: pd.Series) -> "Sheet":
        return Sheet(self.file, self.cells[rows])

    def refuse(self, wrong: pd.Series, column: str, problem: str) -> None:
        if wrong.any():
            line = wrong.idxmax()
            raise BadFile(self.file, f"line {line}: {column} {self.cells[column][line][:60]!r} {problem}")

    def names(self, column: str) -> pd.Series:
        text = self.cells[column]
        self.refuse(text.str.contains("\ufffd"), column, "is not UTF-8 text. Save the file as CSV UTF-8")
        self.refuse(text.isin([name for name in text.unique() if not plain(name)]), column, "is not a name")
        return text

    def amounts(self, column: str) -> pd.Series:
        """Numbers from zero up, with a decimal point or comma and any grouping. An empty cell is NaN."""
        text = self.cells[column].str.replace(r"[ '’€£$]", "", regex=True)  # noqa: RUF001
        point = text.str.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?|\d*\.?\d+([eE][+-]?\d+)?|")
        comma = text.str.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?|\d*,?\d+([eE][+-]?\d+)?|")
        self.refuse(~point & ~comma, column, "is not a number from zero up")
        if point.all() and comma.all():
            self.refuse(text.str.contains("[.,]"), column, "could have decimals or thousands. Drop the mark")
        elif not point.all():
            self.refuse(~comma, column, "has a decimal point where other rows have a decimal comma")
            text = text.str.replace(".", "").str.replace(",", ".")
        return pd.to_numeric(text.str.replace(",", "")).astype(float)

    def counts(self, column: str, most: int) -> pd.Series:
        """Whole numbers, in which a mark before three digits can only group thousands."""
        text = self.cells[column].str.replace(r"^([1-9]\d{0,2})[.,](\d{3})$", r"\1\2", regex=True)
        numbers = Sheet(self.file, text.to_frame()).amounts(column)
        self.refuse((numbers % 1 > 0) | (numbers > most), column, f"is not a whole number up to {most}")
        return numbers

    def dates(self, *columns: str, day_first: bool = False) -> pd.DataFrame:
        """Days. The order of day and month is the one that fits every row, else `day_first`, else a fault."""
        text = pd.concat({column: self.cells[column] for column in columns})
        parts = text.str.replace(r"[T ]\d{1,2}:\d\d.*$|^[A-Za-z]+day|^[A-Za-z]{3},", "", regex=True)
        parts = parts.str.replace(r"(\d)(?:st|nd|rd|th)\b", r"\1", regex=True)
        parts = parts.str.replace(r"[-/., ]+", " ", regex=True).str.strip()
        serials = pd.to_numeric(text.where(text.str.fullmatch(r"\d{5}(\.\d+)?"))) // 1
        known = _parse(parts, PLAIN_DATES, pd.to_datetime(serials, unit="D", origin=SERIAL_DATES_START))
        days, months = _parse(parts, DAY_FIRST_DATES, known), _parse(parts, MONTH_FIRST_DATES, known)

        def refuse(wrong: pd.Series, problem: str) -> None:
            if wrong.any():
                column = wrong.idxmax()[0]
                self.refuse(wrong[column], column, f"{problem}. Write dates like 2024-01-31")

        refuse(days.isna() & months.isna(), "is not a date")
        if days.isna().any():
            refuse(months.isna(), "has the day first where other rows have the month first")
            days = months
        elif months.notna().all() and not day_first:
            # No country writes the month first with dots.
            refuse((days != months) & ~text.str.match(r"\d+\."), "could have the day or the month first")
        return days.unstack(0).reindex(columns=list(columns)).astype("datetime64[s]")


def _parse(parts: pd.Series, formats: Sequence[str], dates: pd.Series) -> pd.Series:
    dates = dates.astype("datetime64[s]")
    for spelling in formats:
        if dates.isna().any():
            parsed = pd.to_datetime(parts, format=spelling, errors="coerce")
            dates = dates.fillna(parsed.where(parsed.dt.year.between(1850, 2200)))
    return dates


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader)


def _text(file: Path, characters: int = -1) -> str:
    with file.open(encoding="utf-8-sig", errors="replace") as stream:
        return stream.read(characters)


def find_header(file: Path, layout: Layout) -> Header | None:
    """The layout's header among the file's first rows. Only the start of the file is read."""
    if file.suffix.lower() not in SUFFIXES:
        return None
    head = _text(file, HEAD_CHARACTERS)
    for separator in SEPARATORS:
        for line, row in islice(_rows(head, separator), HEAD_ROWS):
            if len(row) >= len(layout.required) and (places := layout.locate(row)):
                return Header(separator, line, len(row), places)
    return None


def read_sheet(file: Path, layout: Layout) -> Sheet:
    header = find_header(file, layout)
    if header is None:
        raise BadFile(file, f"has no header row with the columns {', '.join(layout.required)}")
    if file.stat().st_size > MAX_BYTES:
        raise BadFile(file, f"is larger than {MAX_BYTES // 10**6} MB. Split it")
    records = {}
    needed = max(header.places[column] for column in layout.required) + 1
    try:
        for line, row in _rows(_text(file), header.separator):
            if line <= header.line or not "".join(row).strip():
                continue
            if len(row) < needed or "".join(row[header.width :]).strip():
                raise BadFile(file, f"line {line} has {len(row)} cells, and the header has {header.width}")
            row += [""] * (header.width - len(row))
            records[line] = [
                " ".join(unicodedata.normalize("NFKC", row[place]).split()) for place in header.places.values()
            ]
    except csv.Error as error:
        raise BadFile(file, f"is not a CSV file ({error}). Look for an unclosed quote") from None
    if not records:
        raise BadFile(file, "has a header but no rows")
    cells = pd.DataFrame(list(records.values()), index=list(records), columns=list(header.places), dtype="str")
    return Sheet(file, cells.assign(**{column: "" for column in layout.optional if column not in cells}))
