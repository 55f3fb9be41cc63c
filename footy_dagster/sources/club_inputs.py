"""A club's spreadsheets of results, facts and judgments, with a problem in place of each bad one."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pandas as pd

from footy_dagster.errors import BadFile
from footy_dagster.sources import club_facts, grids, judgments, overrules, results
from footy_dagster.sources.corrections import corrected, is_cut_off
from footy_dagster.sources.library import Batch, raw_files
from footy_dagster.sources.spreadsheets import lacking
from footy_dagster.storage.home import Home
from footy_dagster.text import plain

# The file, if one is to blame, and what is wrong.
Problem = tuple[Path | None, str]
Reader = Callable[[Path], pd.DataFrame]


@dataclass
class Inputs:
    """Rows by kind, oldest file first. Each row has its file's `path` and `source` number, and its `line`."""

    rows: dict[str, pd.DataFrame] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def get(self, kind: str) -> pd.DataFrame | None:
        return self.rows.get(kind)

    def __or__(self, other: "Inputs") -> "Inputs":
        return Inputs(self.rows | other.rows, self.problems + other.problems)

    def renamed(self, names: dict[str, str]) -> "Inputs":
        """With other names for teams, given by their plain forms. Results have their own way of being linked."""
        rows = dict(self.rows)
        for kind, sheet in rows.items():
            for column in sheet.columns.intersection(["team", "rival", "team_a", "team_b"]) if names else ():
                rows[kind] = rows[kind].assign(**{column: sheet[column].map(plain).map(names).fillna(sheet[column])})
        return Inputs(rows, self.problems)


def kind_of(file: Path) -> str | None:
    readers = {"results": results, "judgments": judgments, "club facts": club_facts, "identities": overrules}
    return next((kind for kind, reader in readers.items() if reader.recognise(file)), None)


def why_not(file: Path) -> str | None:
    """What keeps a spreadsheet from being of one of our kinds, if that can be told."""
    if file.suffix.lower() in (".xls", ".xlsb", ".ods", ".numbers"):
        return "is a kind of workbook that footy does not read. Save it as .xlsx or CSV"
    layouts = {"results": results.LAYOUT, "judgments": judgments.LAYOUT, **club_facts.LAYOUTS}
    try:
        return lacking(file, layouts)
    except BadFile as error:
        return error.problem


def sheets(home: Home) -> list[Path]:
    return [file for file in raw_files(home) if grids.is_text(file) or grids.is_workbook(file)]


def judgment_files(home: Home) -> list[Path]:
    """The added files of judgments, then the one that `footy judge` writes."""
    added = [file for file in sheets(home) if judgments.recognise(file)]
    return [*added, home.judgments_file] if home.judgments_file.exists() else added


def read_own_results(files: Sequence[Path]) -> Inputs:
    """The results among the files. Files of other kinds are passed over."""
    inputs = Inputs()
    _add(inputs, "results", list(filter(results.recognise, files)), results.read_results)
    return inputs


def read_own_facts(files: Sequence[Path]) -> Inputs:
    by_kind, inputs = defaultdict(list), Inputs()
    for file in files:
        for kind in club_facts.kinds_in(file):
            by_kind[kind].append(file)
    for kind, own in by_kind.items():
        _add(inputs, kind, own, partial(club_facts.read_facts, kind=kind))
    return inputs


def read_own_judgments(files: Sequence[Path]) -> Inputs:
    inputs = Inputs()
    _add(inputs, "judgments", files, judgments.read_judgments)
    return inputs


def read_own_overrules(files: Sequence[Path]) -> tuple[pd.DataFrame, list[Problem]]:
    """The overrules among the files, if any, and what was wrong with them."""
    inputs = Inputs()
    _add(inputs, "identities", list(filter(overrules.recognise, files)), overrules.read_overrules)
    return inputs.rows.get("identities", pd.DataFrame(columns=[*overrules.COLUMNS, "path", "line"])), inputs.problems


def _add(inputs: Inputs, kind: str, files: Sequence[Path], read: Reader) -> None:
    """Files that came from one folder under one name are versions of one another."""
    # It is tomorrow somewhere.
    today = pd.Timestamp.now("UTC").tz_localize(None).normalize() + pd.Timedelta(days=1)
    versions: dict[tuple[str, str], dict[int, Path]] = defaultdict(dict)
    for source, file in enumerate(files):
        versions[Batch.load(file.parent).origin, file.name][source] = file
    found = []
    for own in versions.values():
        rows, problems = _latest(kind, own, read, today)
        inputs.problems += problems
        found += [] if rows is None else [rows]
    if not found:
        return
    rows = pd.concat(found).sort_values("source", kind="stable", ignore_index=True)
    if kind == "results":
        for file, early in rows[rows["date"] > today].groupby("path"):
            first = f"line {early['line'].iloc[0]}, {early['date'].iloc[0]:%Y-%m-%d}"
            inputs.problems.append((file, f"Results left out for a date in the future: {len(early)}, from {first}"))
        rows = rows[rows["date"] <= today].reset_index(drop=True)
    if len(rows):
        inputs.rows[kind] = rows


def _latest(
    kind: str, versions: dict[int, Path], read: Reader, today: pd.Timestamp
) -> tuple[pd.DataFrame | None, list[Problem]]:
    """The rows that stand. A version that is read whole makes up for what was wrong with those before it."""
    held: pd.DataFrame | None = None
    last: pd.DataFrame | None = None
    problems: list[Problem] = []
    for source, file in versions.items():
        try:
            if last is not None and is_cut_off(file, last["path"].iloc[0]):
                raise BadFile(file, "is cut off in its last line, so the version before it stands")
            rows = read(file).assign(path=file, source=source).rename_axis("line").reset_index()
        except BadFile as error:
            problems.append((file, error.problem))
            continue
        problems = []
        if len(rows):
            kept = [] if held is None else [held[~corrected(kind, held, last, rows, today)]]
            held, last = pd.concat([*kept, rows], ignore_index=True), rows
    return held, problems
