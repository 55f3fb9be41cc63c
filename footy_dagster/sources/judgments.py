"""Judgments CSVs: which of two teams, each in one match, was under more pressure."""

import csv
import io
import os
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from footy_dagster.errors import BadFile
from footy_dagster.sources.spreadsheets import Layout, find_header, read_sheet
from footy_dagster.text import plain, spreadsheet_text

COLUMNS = ("judge", "date_a", "team_a", "date_b", "team_b", "more_pressure")
LAYOUT = Layout(dict.fromkeys(COLUMNS, ()))


def recognise(path: Path) -> bool:
    return find_header(path, LAYOUT) is not None


def read_judgments(file: Path) -> pd.DataFrame:
    """The file's COLUMNS by line number, with `more_pressure` as "a" or "b"."""
    sheet = read_sheet(file, LAYOUT)
    answers = sheet.cells["more_pressure"].map(plain)
    sheet.refuse(~answers.isin(["a", "b"]), "more_pressure", "is neither a nor b")
    names = {column: sheet.names(column) for column in ("judge", "team_a", "team_b")}
    return sheet.dates("date_a", "date_b").assign(**names, more_pressure=answers)[list(COLUMNS)]


def append_judgment(file: Path, judgment: Mapping[str, str]) -> None:
    """Add one row in the file's own separator and column order, and see it onto the disk."""
    with file.open("a+b") as stream:
        if stream.tell() == 0:
            stream.write(f"{','.join(COLUMNS)}\n".encode())
        stream.seek(-1, os.SEEK_END)
        line = io.StringIO()
        if stream.read(1) not in b"\r\n":
            line.write("\n")
        header = find_header(file, LAYOUT)
        if header is None:
            raise BadFile(file, f"has no header row with the columns {', '.join(COLUMNS)}")
        cells = [""] * header.width
        for column, place in header.places.items():
            cells[place] = spreadsheet_text(" ".join(judgment[column].split()))
        csv.writer(line, delimiter=header.separator, lineterminator="\n").writerow(cells)
        stream.write(line.getvalue().encode())
        stream.flush()
        os.fsync(stream.fileno())
