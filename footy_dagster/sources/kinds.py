"""What kind of file a file is, from its name and its first bytes."""

import re
from pathlib import Path

from footy_dagster.sources import club_inputs, events, tracking
from footy_dagster.sources.events.source import head

PROVIDERS = sorted({*events.PROVIDERS, *tracking.PROVIDERS})

# These are read wherever they lie. Other kinds need the rest of their match's files in the same folder.
STANDALONE = {"results", "club facts", "judgments", "identities", "wyscout events", "statsbomb events", "plain events"}

DATA_SUFFIXES = {
    *(".csv", ".tsv", ".txt", ".json", ".jsonl", ".xml", ".dat", ".parquet", ".xls", ".xlsx", ".ods"),
    *(".gz", ".bz2", ".zip", ".tar", ".tgz", ".7z", ".rar", ".xz"),
}

OPTA_JSON = r'[\[{].*"(OptaFeed|SoccerFeed|Games)"\s*:\s*\{'


def kind_of(file: Path) -> str | None:
    if provider := tracking.recognise(file):
        return f"{provider} tracking"
    if provider := events.recognise(file):
        return f"{provider} events"
    return club_inputs.kind_of(file)


def why_not(file: Path) -> str:
    """Why a file is of no kind."""
    if not file.stat().st_size:
        return "is empty"
    if re.match(OPTA_JSON, head(file), re.S):
        return "is Opta's F24 or F9 as JSON. footy reads the F24 and the F7 as XML, and the MA3 and the MA1"
    return club_inputs.why_not(file) or "is not in a layout that footy reads"


def may_be_data(name: str) -> bool:
    """Whether a file in a folder is worth a word if we cannot read it."""
    return Path(name).suffix.lower() in DATA_SUFFIXES and not is_clutter(name)


def is_clutter(name: str) -> bool:
    """What publishers and file managers leave beside data."""
    return re.match(r"(?i)licen[cs]e|readme|thumbs\.db$|desktop\.ini$", name) is not None
