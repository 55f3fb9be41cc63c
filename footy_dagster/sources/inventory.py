"""The raw files as a table, and what is wrong with them before any is read."""

import filecmp
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from footy_dagster.sources.library import Batch, fingerprint, raw_name
from footy_dagster.sources.tables import FILE_PROBLEMS, RAW_FILES
from footy_dagster.text import printable


def inventory(batches: Sequence[Batch]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """RAW_FILES and FILE_PROBLEMS."""
    entries = [(batch, name) for batch in batches for name in sorted(batch.sources)]
    newest = {(batch.origin, name): batch for batch, name in entries}
    files = [
        (
            f"{batch.folder.name}/{name}",
            batch.kinds.get(name),
            printable(batch.sources[name]),
            newest[batch.origin, name] is not batch,
        )
        for batch, name in entries
    ]
    refused = [
        (batch.folder / name, why)
        for (_, name), batch in newest.items()
        if (why := batch.refused.get(name) or batch.held_back.get(name))
    ]
    # The event readers name repeated matches themselves, and their lists of teams and players are often the same.
    others = [
        batch.folder / name
        for (_, name), batch in newest.items()
        if name in batch.kinds and not batch.kinds[name].endswith("events")
    ]
    problems = [(raw_name(file), None, printable(why)) for file, why in [*refused, *_copies(others)]]
    return pd.DataFrame(files, columns=RAW_FILES.columns), pd.DataFrame(problems, columns=FILE_PROBLEMS.columns)


def _copies(files: Sequence[Path]) -> Iterator[tuple[Path, str]]:
    by_fingerprint: dict[str, list[Path]] = defaultdict(list)
    for file in files:
        alike = by_fingerprint[fingerprint(file)]
        if original := next((other for other in alike if filecmp.cmp(file, other, shallow=False)), None):
            yield file, f"is a duplicate of {raw_name(original)}, and counts once"
        else:
            alike.append(file)
