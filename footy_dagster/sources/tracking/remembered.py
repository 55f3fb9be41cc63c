"""Answers about a home's raw files, which every build would else read the files again for."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from footy_dagster.storage.freshness import code_digest, digest
from footy_dagster.storage.home import Home


@cache
def _folder(raw: Path) -> Path | None:
    home = Home(raw.parent)
    is_home = home.raw == raw and home.format_file.exists()
    return home.built / "answers" / code_digest("sources/tracking") if is_home else None


def remembered(file: Path, question: object, answer: Callable[[], Any]) -> Any:
    """`answer()`, which JSON must be able to hold. `question` has all that it rests on.

    It is kept in the home that `file` is a raw file of, if any, until the code that reads tracking changes.
    """
    if not (folder := _folder(file.parent.parent)):
        return answer()
    note = folder / digest(question)
    with suppress(FileNotFoundError, json.JSONDecodeError):  # Another process may be writing it.
        return json.loads(note.read_bytes())[0]
    found = answer()
    with suppress(OSError):  # A home that is only read need not be writable.
        if not folder.exists():
            shutil.rmtree(folder.parent, ignore_errors=True)
            folder.mkdir(parents=True)
        note.write_text(json.dumps([found]))
    return found


def state(file: Path) -> tuple[object, ...]:
    """It changes when the file does."""
    status = file.stat()
    return file.parent.name, file.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns
