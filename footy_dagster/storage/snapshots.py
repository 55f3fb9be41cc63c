"""Publishes finished databases by switching a link, so that readers never block a build or see half of one."""

import fcntl
import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import duckdb

from footy_dagster.errors import FootyError
from footy_dagster.storage.home import Home

FILE_NAME = "footy.duckdb"
LOG_NAME = f"{FILE_NAME}.wal"
CHECKSUM_NAME = "sha256"
KEPT_PREFIX = "kept-"
# So that older clients can open the warehouse.
STORAGE: dict[str, Any] = {"storage_compatibility_version": "v1.4.0"}


def connect(home: Home) -> duckdb.DuckDBPyConnection:
    """A read-only connection to the newest build."""
    if not home.warehouse.exists():
        raise FootyError(f"{home.root} has no warehouse yet. Run `footy demo`, or `footy add` and `footy build`.")
    try:
        return duckdb.connect(home.warehouse.resolve(), read_only=True)
    except duckdb.IOException as error:
        raise FootyError(
            f"{home.warehouse} could not be opened. If another program has it open for writing, close that, "
            f"or run `footy build` for a new snapshot.\n{error}"
        ) from None


def _checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _state(file: Path) -> str:
    return f"{file.stat().st_size}@{file.stat().st_mtime_ns}"


def _marks(database: Path) -> str:
    """Puts it on the disk, and returns what tells later that it is untouched: its state, or in a copy its checksum."""
    with ThreadPoolExecutor(1) as pool:
        checksum = pool.submit(_checksum, database)
        flush(database)
        return f"{checksum.result()}\n{_state(database)}"


def flush(file: Path) -> None:
    with file.open("rb") as stream:
        os.fsync(stream.fileno())


def new_name() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"


def draft_folder(database: Path) -> Path:
    """What is put here is sealed with the database."""
    folder = database.with_name("snapshot")
    folder.mkdir(exist_ok=True)
    return folder


def seal(home: Home, database: Path, name: str | None = None) -> Path:
    """Move a finished database into a snapshot of its own, which nobody sees yet."""
    draft = draft_folder(database)
    (draft / CHECKSUM_NAME).write_text(_marks(database))
    database.rename(draft / FILE_NAME)
    home.snapshots.mkdir(exist_ok=True)
    return draft.rename(home.snapshots / (name or new_name())) / FILE_NAME


def amend(database: Path, draft: Path) -> None:
    """Swap a sealed database for one with the same tables. Both checksums hold, so a kill between them is harmless."""
    with database.with_name(CHECKSUM_NAME).open("a") as checksums:
        checksums.write(f"\n{_marks(draft)}")
    draft.replace(database)


def is_in_use(home: Home, database: Path) -> bool:
    """Whether someone has it open for writing, or left changes in its log."""
    try:
        duckdb.connect(database, read_only=True).close()
    except duckdb.Error:
        return True
    is_published = database == home.warehouse.resolve()
    return database.with_name(LOG_NAME).exists() or (is_published and _stray_log(home).exists())


def _stray_log(home: Home) -> Path:
    """Older clients put their log beside the link, where it would be replayed into the next snapshot."""
    return home.root / LOG_NAME


def is_untouched(home: Home, snapshot: Path) -> bool:
    database = snapshot / FILE_NAME
    if not database.exists():
        return True
    if is_in_use(home, database):
        return False
    marks = (snapshot / CHECKSUM_NAME).read_text().split()
    return _state(database) in marks or _checksum(database) in marks


def _has_readers(snapshot: Path) -> bool:
    """A DuckDB client holds a lock for as long as it is connected, and opens the Parquet files at each query."""
    try:
        with (snapshot / FILE_NAME).open("r+b") as stream:
            fcntl.lockf(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def publish(home: Home, database: Path) -> None:
    """Point the warehouse at a sealed snapshot, and clear away the old ones that nobody changed or reads."""
    previous = home.warehouse.resolve()
    if previous == database:
        return
    if home.warehouse.is_file() and not home.warehouse.is_symlink():
        # A copy of the home turned the link into a file, and it may have been changed since.
        previous = home.snapshots / f"{KEPT_PREFIX}{new_name()}" / FILE_NAME
        previous.parent.mkdir()
        previous.hardlink_to(home.warehouse)
    if _stray_log(home).exists() and previous.exists():
        _stray_log(home).rename(previous.with_name(LOG_NAME))
    elif _stray_log(home).exists():
        _stray_log(home).rename(home.snapshots / f"{KEPT_PREFIX}{new_name()}.wal")
    link = home.built / "link"
    link.unlink(missing_ok=True)
    link.symlink_to(database.relative_to(home.root))
    link.replace(home.warehouse)
    # The previous one stays, for a reader who followed the link a moment ago.
    for snapshot in home.snapshots.glob("[0-9]*/"):
        is_recent = snapshot in (database.parent, previous.parent)
        if not is_recent and not _has_readers(snapshot) and is_untouched(home, snapshot):
            (snapshot / FILE_NAME).unlink(missing_ok=True)
            shutil.rmtree(snapshot)


def kept(home: Home) -> list[Path]:
    """The older snapshots that someone changed, or still has open for writing. They are never cleared away."""
    older = [file for file in sorted(home.snapshots.glob(f"*/{FILE_NAME}")) if file != home.warehouse.resolve()]
    return [file for file in older if file.parent.name.startswith(KEPT_PREFIX) or not is_untouched(home, file.parent)]
