"""Whether a piece of work is up to date, judged by its code, its settings and the files it read and wrote."""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from footy_dagster.storage.store import replacing

PACKAGE = Path(__file__).parents[1]


def digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


@cache
def code_digest(*places: str | Path) -> str:
    """A digest of files and whole folders, given relative to the package."""
    found = (file for place in places for file in [PACKAGE / place, *sorted((PACKAGE / place).rglob("*"))])
    files = [file for file in found if file.is_file() and "__pycache__" not in file.parts]
    return digest(*(hashlib.sha256(file.read_bytes()).digest() for file in files))


def _state(file: Path | str) -> list[int] | None:
    try:
        status = os.stat(file)  # noqa: PTH116
    except (FileNotFoundError, NotADirectoryError):
        return None
    return [status.st_size, status.st_mtime_ns]


def file_states(files: Iterable[Path | str], root: Path) -> dict[str, list[int] | None]:
    """Sizes and times of change of files under `root`. Names are relative, so that a home can be moved."""
    # On plain text, as a season of tracking has this asked of 100,000 paths.
    prefix = f"{root}/"
    return {str(file).removeprefix(prefix): _state(file) for file in files}


def input_digest(files: Iterable[Path]) -> str:
    """Folders are left out, so that a raw file which moves to a newer folder unchanged makes no work."""
    return digest(*({file.name: _state(file)} for file in files))


@dataclass(frozen=True)
class Stamp:
    """The record of one finished piece of work, held against the fingerprint of what it would read now."""

    file: Path
    root: Path
    fingerprint: str

    def _record(self) -> dict[str, Any]:
        """Empty unless the outputs are as the work left them."""
        record = json.loads(self.file.read_text()) if self.file.exists() else {"outputs": {}}
        outputs = file_states((f"{self.root}/{name}" for name in record["outputs"]), self.root)
        return record if record["outputs"] == outputs else {}

    @property
    def fresh(self) -> bool:
        return self._record().get("fingerprint") == self.fingerprint

    @property
    def matches(self) -> dict[str, str]:
        """What each match in the outputs was made from, if the work said."""
        return self._record().get("matches") or {}

    @property
    def notes(self) -> dict[str, Any]:
        return json.loads(self.file.read_text())["notes"]

    def save(
        self, outputs: Iterable[Path | str], notes: dict[str, Any] | None = None, matches: dict[str, str] | None = None
    ) -> None:
        record = {"fingerprint": self.fingerprint, "outputs": file_states(outputs, self.root)}
        with replacing(self.file) as draft:
            draft.write_text(json.dumps(record | {"notes": notes, "matches": matches}))
