"""A spreadsheet's cells as text: from CSV, plain or gzipped, or from each worksheet of a workbook."""

import csv
import gzip
import io
import logging
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from footy_dagster.errors import BadFile

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
# Excel writes one of these, and marks UTF-16 in the file's first bytes.
ENCODINGS = ("utf-8", "windows-1252")
MAX_BYTES = 100_000_000

# The line that a row starts on, and its cells.
Row = tuple[int, list[str]]

# They tell of styles and extensions, which we do not read.
warnings.filterwarnings("ignore", module=r"openpyxl\.")
# A name with a letter that could not be decoded is refused by its line.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def is_text(file: Path) -> bool:
    return file.name.lower().removesuffix(".gz").endswith(TEXT_SUFFIXES)


def is_workbook(file: Path) -> bool:
    return file.suffix.lower() in WORKBOOK_SUFFIXES


def _too_large(limit: int) -> str:
    return f"is larger than {limit // 10**6:,} MB. Split it"


def read_text(file: Path, most_bytes: int | None = None, *, limit: int = MAX_BYTES) -> tuple[str, str]:
    """The text of a file or of its start, and its encoding. A file above the `limit` is refused."""
    try:
        with gzip.open(file) if file.suffix.lower() == ".gz" else file.open("rb") as stream:
            data = stream.read(most_bytes or limit + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise BadFile(file, "is cut off, or is not a gzip file") from None
    if len(data) > limit:
        raise BadFile(file, _too_large(limit))
    if len(data) == most_bytes and b"\0" not in data:
        data = data[: data.rfind(b"\n") + 1] or data  # half a letter would not pass for UTF-8
    return decoded(data)


def decoded(data: bytes) -> tuple[str, str]:
    """The text and its encoding."""
    from bs4.dammit import UnicodeDammit

    found = UnicodeDammit(data, user_encodings=ENCODINGS)
    return found.unicode_markup or "", found.original_encoding or ENCODINGS[0]


def text_rows(file: Path, text: str, separator: str) -> Iterator[Row]:
    reader, line = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise unclosed_quote(file, line) from None


def unclosed_quote(file: Path, line: int) -> BadFile:
    return BadFile(file, f"line {line} has an unclosed quote, which takes in the rows after it")


def worksheets(file: Path, most_rows: int | None = None) -> dict[str, list[Row]]:
    """The rows of each visible worksheet, by its title. A formula gives its last value."""
    import openpyxl

    try:
        with zipfile.ZipFile(file) as parts:
            if sum(part.file_size for part in parts.infolist()) > MAX_BYTES:
                raise BadFile(file, f"unpacked {_too_large(MAX_BYTES)}")
        found = {}
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as workbook:
            for sheet in workbook.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some programs state them wrongly
                    rows = enumerate(islice(sheet.values, most_rows), 1)
                    found[sheet.title] = [(line, list(map(_cell_text, row))) for line, row in rows]
        return found
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, SyntaxError, TypeError, ValueError):
        raise BadFile(file, "is cut off, has a password, or is not an Excel workbook") from None


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        # With just three decimals, the point could be taken to group thousands.
        return f"{value:.0f}" if value.is_integer() else f"{value:.12f}"
    return "" if value is None else str(value)
