"""Copies users' files into a home's raw folder. The originals are only ever read."""

import filecmp
import os
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from footy_dagster.errors import BadFile, FootyError
from footy_dagster.sources import kinds, retiring
from footy_dagster.sources.archives import gunzip, unpack
from footy_dagster.sources.library import (
    PROVIDER_FILE,
    Batch,
    absolute,
    all_batches,
    is_retired,
    is_simulated,
    next_number,
    safe_name,
)
from footy_dagster.storage.home import Home

MOST_FILES = 100_000
NEEDS_OWN_HOME = "is simulated, and this home has real data. Simulated matches need a home of their own"


@dataclass
class Added:
    """How many files of each kind were new, how many the home had already, and those that were refused."""

    new: Counter[str] = field(default_factory=Counter)
    unchanged: int = 0
    refused: list[BadFile] = field(default_factory=list)


@dataclass(frozen=True)
class _Offer:
    """`source` is what the user gave, and `file` has the bytes: another file, if it came in an archive."""

    origin: Path
    source: Path
    file: Path
    kind: str | None
    problem: str = ""
    simulated: bool = False

    @property
    def name(self) -> str:
        return safe_name(self.file.name)


def add(home: Home, paths: Sequence[Path], provider: str | None = None, *, insist: bool = True) -> Added:
    """Take every file that we can read among `paths`. If there is none and we `insist`, that is an error."""
    if provider is not None and provider not in kinds.PROVIDERS:
        raise FootyError(f"There is no provider {provider!r}. Choose from: {', '.join(kinds.PROVIDERS)}.")
    files = [found for path in paths for found in _walk(home, absolute(path))]
    scratch = home.raw / ".adding"
    with home.lock():
        shutil.rmtree(scratch, ignore_errors=True)
        try:
            offers = [
                offer
                for number, (file, named) in enumerate(dict(files).items())
                for offer in _offers(file, named, provider, scratch / str(number))
            ]
            if any(offer.simulated for offer in offers) and any(b.has_real_matches for b in all_batches(home)):
                offers = [
                    _Offer(offer.origin, offer.source, offer.file, None, NEEDS_OWN_HOME) if offer.simulated else offer
                    for offer in offers
                ]
            if insist and not any(offer.kind for offer in offers):
                causes = [f"{offer.origin / offer.file.name}: {offer.problem}" for offer in offers[:10]]
                raise FootyError("\n".join(causes) or f"There are no data files in {', '.join(map(str, paths))}.")
            return _take(home, offers, provider, scratch)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _walk(home: Home, path: Path) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether the user named it himself."""
    if path.is_file():
        yield path, True
        return
    if not path.is_dir():
        raise BadFile(path, "does not exist")
    count, seen = 0, {home.root}
    for folder, children, names in os.walk(path, followlinks=True):
        seen.add(Path(folder).resolve())
        children[:] = sorted(c for c in children if not c.startswith(".") and Path(folder, c).resolve() not in seen)
        count += len(names)
        if count > MOST_FILES:
            raise BadFile(path, f"has more than {MOST_FILES:,} files. Add its folders one by one")
        files = (Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from ((file, False) for file in files if file.is_file())


def _offers(source: Path, named: bool, provider: str | None, scratch: Path) -> Iterator[_Offer]:
    try:
        is_archive = source.suffix.lower() == ".zip"
        members = unpack(source, scratch) if is_archive else {PurePath(source.name): source}
        for number, (name, file) in enumerate(members.items()):
            expected = kinds.may_be_data(file.name) or (named and not is_archive)
            # Tracking and spreadsheets are read as they are, and event files unpacked.
            if file.name.lower().endswith((".json.gz", ".xml.gz")) and not kinds.kind_of(file):
                packed, file = file, scratch / f"gz-{number}" / file.stem
                try:
                    gunzip(packed, file)
                except BadFile as error:
                    yield _Offer(source.parent / name.parent, source, file, None, error.problem)
                    continue
            kind = provider if provider and expected else kinds.kind_of(file)
            if kind or expected:
                problem = "" if kind else kinds.why_not(file)
                yield _Offer(
                    source.parent / name.parent, source, file, kind, problem, bool(kind) and is_simulated(file)
                )
    except BadFile as error:
        yield _Offer(source.parent, source, source, None, error.problem)
    except FileNotFoundError:
        yield _Offer(source.parent, source, source, None, "was moved or deleted while it was being added")
    except PermissionError:
        yield _Offer(source.parent, source, source, None, "may not be read by this user")


def _take(home: Home, offers: list[_Offer], provider: str | None, scratch: Path) -> Added:
    batches, added = all_batches(home), Added()
    demo_stands = any(batch.simulated for batch in batches) and not is_retired(batches)
    # One folder's files stay together, except where two archives in it have members of one name.
    groups: dict[tuple[Path, int, bool], list[_Offer]] = defaultdict(list)
    repeats: Counter[Path] = Counter()
    for offer in offers:
        groups[offer.origin, repeats[offer.origin / offer.name], offer.simulated].append(offer)
        repeats[offer.origin / offer.name] += 1

    for (origin, repeat, simulated), group in groups.items():
        draft = Batch(scratch / "batch", _portable(home, origin) + "#" * repeat, simulated)
        earlier = [batch for batch in batches if (batch.origin, batch.simulated) == (draft.origin, simulated)]
        draft.folder.mkdir(parents=True)
        for offer in group:
            _copy(home, offer, earlier, draft, added)
        if draft.sources:
            if provider:
                (draft.folder / PROVIDER_FILE).write_text(provider)
            if demo_stands and draft.has_real_matches:
                draft.held_back = dict.fromkeys(draft.kinds, retiring.WAITS)
            label = re.sub(r"[^\w-]+", "_", origin.name)[:40]
            _commit(draft, home.raw / f"{next_number(home):04}-{label}", earlier)
            batches.append(draft)
        shutil.rmtree(scratch / "batch", ignore_errors=True)
    if demo_stands or any(offer.simulated for offer in offers):
        retiring.settle(home)
    return added


def _portable(home: Home, path: Path) -> str:
    """Places inside the home are recorded relative to it, as it may be moved."""
    return str(path.relative_to(home.root) if path.is_relative_to(home.root) else path)


def _copy(home: Home, offer: _Offer, earlier: list[Batch], draft: Batch, added: Added) -> None:
    name = offer.name
    last = next((batch for batch in reversed(earlier) if name in batch.sources), None)
    if not offer.kind:
        added.refused.append(BadFile(offer.origin / name, offer.problem))
        if last and last.refused.get(name) == offer.problem:
            return
        draft.refused[name] = offer.problem
    elif last and last.kinds.get(name) == offer.kind and filecmp.cmp(offer.file, last.folder / name, False):
        added.unchanged += 1
        return
    else:
        (shutil.copyfile if offer.file == offer.source else shutil.move)(offer.file, draft.folder / name)
        draft.kinds[name] = offer.kind
        added.new[offer.kind] += 1
    draft.sources[name] = _portable(home, offer.source)


def _commit(draft: Batch, folder: Path, earlier: list[Batch]) -> None:
    """Give the draft its name. Files that are read together follow their new companions into it."""

    def paired(batch: Batch) -> list[str]:
        return [name for name, kind in batch.kinds.items() if kind not in kinds.STANDALONE]

    last = next((batch for batch in reversed(earlier) if paired(batch)), None) if paired(draft) else None
    carried = [name for name in paired(last) if name not in draft.kinds] if last else []
    if last:
        for name in carried:
            (draft.folder / name).hardlink_to(last.folder / name)
            draft.kinds[name], draft.sources[name] = last.kinds[name], last.sources[name]
            if name in last.held_back and draft.held_back:
                draft.held_back[name] = last.held_back[name]
    draft.save()
    draft.folder = draft.folder.rename(folder)
    # If a name came again, it may be another match's file, and the older folder must stay whole.
    if last and carried == paired(last):
        last.drop(carried)
