"""The raw folder of a home: numbered folders, each with what one `add` took from one place.

A higher number is newer, and no file in them is ever changed.
"""

import hashlib
import json
import os
import re
import shutil
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path

from footy_dagster.storage.home import Home
from footy_dagster.text import CONTROL_CHARACTERS

RECORD_FILE = ".added.json"
PROVIDER_FILE = ".provider"
BATCH_FOLDERS = "[0-9][0-9][0-9][0-9]*-*/"

# These say nothing about which matches were played, so they can stand beside the demo's.
SIDE_KINDS = {"club facts", "judgments", "identities"}
SAMPLE_BYTES = 65_536


@dataclass
class Batch:
    """By file name: `kinds` for the files taken, `refused` with why for the others, and the `sources` of both.

    Real files that cannot retire the demo's yet are `held_back`, each with why.
    """

    folder: Path
    origin: str = ""
    simulated: bool = False
    kinds: dict[str, str] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)
    held_back: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path) -> "Batch":
        record = folder / RECORD_FILE
        batch = cls(folder, **(json.loads(record.read_text()) if record.exists() else {"origin": folder.name}))
        # Release 0.1 went by the name of the folder that the files came from.
        batch.simulated = batch.simulated and any(map(is_simulated, batch.files))
        return batch

    def save(self) -> None:
        record = asdict(self)
        del record["folder"]
        if not self.held_back:
            del record["held_back"]
        draft = self.folder / f"{RECORD_FILE}.draft"
        draft.write_text(json.dumps(record, indent=1))
        draft.replace(self.folder / RECORD_FILE)

    def drop(self, names: list[str]) -> None:
        """Delete these files, and the folder if it has no others."""
        if self.names <= set(names):
            gone = self.folder.with_name(".removing")
            shutil.rmtree(gone, ignore_errors=True)
            shutil.rmtree(self.folder.rename(gone))
            for record in self.records:
                record.clear()
            return
        for name in names:
            (self.folder / name).unlink(missing_ok=True)
            for record in self.records:
                record.pop(name, None)
        self.save()

    @property
    def records(self) -> tuple[dict[str, str], ...]:
        return self.kinds, self.refused, self.sources, self.held_back

    @property
    def names(self) -> set[str]:
        return {file.name for file in self.files} | set(self.refused)

    @property
    def number(self) -> int:
        return int(self.folder.name.partition("-")[0])

    @property
    def files(self) -> list[Path]:
        return sorted(self.folder.glob("[!.]*"))

    @property
    def has_real_matches(self) -> bool:
        return not self.simulated and any(self.kinds.get(file.name) not in SIDE_KINDS for file in self.files)


def batches_in(folder: Path) -> list[Batch]:
    """Oldest first."""
    return sorted(map(Batch.load, folder.glob(BATCH_FOLDERS)), key=lambda batch: batch.number)


def all_batches(home: Home) -> list[Batch]:
    return batches_in(home.raw)


def next_number(home: Home) -> int:
    """Removed folders keep their numbers, as they may be put back."""
    folders = [*home.raw.glob(BATCH_FOLDERS), *home.removed.glob(f"*/{BATCH_FOLDERS}")]
    return 1 + max((Batch(folder).number for folder in folders), default=0)


def is_retired(found: list[Batch]) -> bool:
    """Whether real matches have taken the place of any simulated ones."""
    return any(batch.has_real_matches and not batch.held_back for batch in found)


def batches(home: Home) -> list[Batch]:
    """The ones to build from. Real matches retire the simulated ones."""
    found = all_batches(home)
    retired = is_retired(found)
    return [batch for batch in found if not (retired and batch.simulated)]


def raw_files(home: Home) -> list[Path]:
    """Oldest first. A file that a newer folder carries over unchanged may be listed in both."""
    return [file for batch in batches(home) for file in batch.files if file.name not in batch.held_back]


def named_provider(folder: Path) -> str | None:
    """The provider that the user named when adding this folder's files."""
    mark = folder / PROVIDER_FILE
    return mark.read_text().strip() if mark.exists() else None


def raw_name(file: Path) -> str:
    """As `data_problems` and `footy remove` name a raw file."""
    return f"{file.parent.name}/{file.name}"


def absolute(path: Path) -> Path:
    """A link to a file keeps its own name, which may say what the file is."""
    path = path.expanduser()
    return path.parent.resolve() / path.name if path.is_file() else path.resolve()


def safe_name(name: str) -> str:
    """Control characters, and bytes that are not UTF-8, are written as ~ and their code: DuckDB cannot open them."""
    return re.sub(f"{CONTROL_CHARACTERS}|[\t\n\udc80-\udcff]", lambda found: f"~{os.fsencode(found[0]).hex()}", name)


def mend_names(home: Home) -> None:
    """Release 0.1 stored such names as they came. Call with the lock held."""
    for batch in all_batches(home):
        odd = {name for name in {*batch.names, *batch.sources} if name != safe_name(name)}
        for name in odd:
            if (batch.folder / name).exists():
                (batch.folder / name).rename(batch.folder / safe_name(name))
            for record in batch.records:
                if name in record:
                    record[safe_name(name)] = record.pop(name)
        if odd:
            batch.save()


def is_simulated(file: Path) -> bool:
    """The simulator's files say so in their names, and its lists of teams and people in their country."""
    if re.match(r"(?i)((events|matches)_)?simulated[-_ ]", file.name):
        return True
    if file.suffix != ".json":
        return False
    with file.open("rb") as stream:
        return re.search(rb'[aA]rea":\s*\{\s*"name":\s*"Simulated"', stream.read(1024)) is not None


def fingerprint(file: Path) -> str:
    """The same for copies of a file. Its size, start, middle and end tell it from others without a long read."""
    status = file.stat()
    return _fingerprint(file, status.st_size, (status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=2**16)
def _fingerprint(file: Path, size: int, version: tuple[int, int]) -> str:
    """`version` makes a file that has changed be read again."""
    sample = hashlib.sha256(str(size).encode())
    with file.open("rb") as stream:
        for place in (0, size // 2, max(0, size - SAMPLE_BYTES)):
            stream.seek(place)
            sample.update(stream.read(SAMPLE_BYTES))
    return sample.hexdigest()


def is_start_of(new: Path, old: Path) -> bool:
    """Whether `new` is a cut-off copy of `old`."""
    with new.open("rb") as ours, old.open("rb") as theirs:
        while piece := ours.read(2**20):
            if piece != theirs.read(len(piece)):
                return False
        return bool(theirs.read(SAMPLE_BYTES).strip())
