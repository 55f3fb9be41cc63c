"""Where things are in a home: the one folder with a user's raw files and all that is built from them."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock

from footy_dagster.errors import FootyError
from footy_dagster.text import printable

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def at(cls, root: Path | str | None = None) -> "Home":
        """The home at `root`, else at FOOTY_HOME, else at ./footy-data. Nothing is created."""
        home = cls(Path(root or os.environ.get("FOOTY_HOME") or "footy-data").expanduser().resolve())
        # Dagster takes the path for part of a URL, and DuckDB for a pattern.
        if unsafe := re.search(r"[?*]|%[0-9a-fA-F]{2}", str(home.root)):
            raise FootyError(f"A home's path cannot have {unsafe[0]} in it, as {home.root} does.")
        if printable(str(home.root)) != str(home.root):
            raise FootyError(f"A home's path must be UTF-8 text, and {home.root} is not.")
        if home.format_file.exists():
            version = home.format_file.read_text().strip()
            if version != str(FORMAT_VERSION):
                raise FootyError(
                    f"{home.root} has format version {version}, and this release reads version "
                    f"{FORMAT_VERSION}. Upgrade footy to open it."
                )
        return home

    def create(self) -> None:
        for folder in (self.raw, self.inbox, self.built):
            folder.mkdir(parents=True, exist_ok=True)
        if not self.format_file.exists():
            draft = self.built / f"format-{os.getpid()}"
            draft.write_text(f"{FORMAT_VERSION}\n")
            draft.replace(self.format_file)

    def clear_first_release(self) -> None:
        """Call with the lock held. What release 0.1 built has another layout, and is all made again."""
        if (self.built / "stamps" / "files_and_settings").exists():
            for name in ("tensors", "tables", "models", "event_cache", "event_readings", "stamps"):
                shutil.rmtree(self.built / name, ignore_errors=True)

    def lock(self) -> BaseFileLock:
        """Whoever changes the home holds this. One thread can take it again, and it dies with its process."""
        self.create()
        return FileLock(self.root / ".lock", is_singleton=True)

    @property
    def format_file(self) -> Path:
        return self.root / "format-version"

    @property
    def settings_file(self) -> Path:
        return self.root / "footy.toml"

    @property
    def judgments_file(self) -> Path:
        return self.root / "judgments.csv"

    @property
    def club_models(self) -> Path:
        """The user's own dbt models and tests."""
        return self.root / "models"

    @property
    def raw(self) -> Path:
        return self.root / "raw"

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def removed(self) -> Path:
        """What `footy remove` took out of raw, until it is put back or this folder is deleted."""
        return self.root / "removed"

    @property
    def built(self) -> Path:
        """Everything in here can be deleted: the next build makes it again."""
        return self.root / "built"

    @property
    def tables(self) -> Path:
        return self.built / "tables"

    @property
    def models(self) -> Path:
        return self.built / "models"

    @property
    def dbt_project(self) -> Path:
        """Where dbt works when it is run by hand."""
        return self.built / "dbt"

    @property
    def snapshots(self) -> Path:
        return self.root / "snapshots"

    @property
    def warehouse(self) -> Path:
        """A link to the newest finished snapshot."""
        return self.root / "footy.duckdb"

    @property
    def dagster(self) -> Path:
        return self.root / "dagster"
