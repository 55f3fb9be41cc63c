"""Groups a home's raw files into tracked matches, as a rule from their beginnings alone."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from footy_dagster.errors import BadFile
from footy_dagster.sources.library import Batch, fingerprint, named_provider
from footy_dagster.sources.tracking import metrica_csv, metrica_epts
from footy_dagster.sources.tracking.layouts import PROVIDERS, Layout, Role, classify, plain_name, read_head
from footy_dagster.sources.tracking.match import safe_id
from footy_dagster.sources.tracking.metadata import read_metadata
from footy_dagster.sources.tracking.newest import is_same_game
from footy_dagster.sources.tracking.versions import MatchFiles, sort_out
from footy_dagster.storage.freshness import digest

# Words that say what a file is, and not which match it belongs to.
ROLE_WORDS = re.compile(
    r"(raw|tracking|events?|meta|data|match|information|home|away|team|structured|extrapolated|positions?"
    r"|positional|rosters?|venue|ma\d+|[pv]\d)+"
)


@dataclass(frozen=True)
class _File:
    path: Path
    role: Role
    key: str | None
    words: tuple[str, ...]

    @classmethod
    def of(cls, path: Path, role: Role) -> "_File":
        key = re.search(role.match_key, read_head(path)) if role.match_key else None
        words = re.findall(r"[^\W_]+", plain_name(path).rsplit(".", 1)[0])
        return cls(path, role, key and key[1], tuple(w for w in words if not ROLE_WORDS.fullmatch(w)))

    @cached_property
    def numbers(self) -> set[str]:
        return set(re.findall(r"\d+", " ".join(self.words)))

    def likeness(self, other: "_File") -> float:
        """Above zero if the two can belong to one match: by the id in both, or else by their names."""
        if self.key and other.key:
            return 3.0 * (self.key == other.key)
        if not (self.numbers <= other.numbers or other.numbers <= self.numbers):
            return 0.0
        shared = len({*self.words} & {*other.words}) / max(1, len({*self.words, *other.words}))
        return 2.0 if self.words == other.words else 0.5 + shared


def find_matches(files: Sequence[Path]) -> tuple[list[MatchFiles], list[BadFile]]:
    """The matches among `files` (oldest first), each with all its versions, and the files left over."""
    folders: dict[tuple[Path, Layout], list[_File]] = defaultdict(list)
    for path in files:
        if kind := classify(path, _tracking_provider(path.parent)):
            folders[path.parent, kind[0]].append(_File.of(path, kind[1]))
    sets, faults = [], []
    for (_, layout), found in folders.items():
        results = list(_plain_sets(layout, found) if layout.name == "plain" else _sets(layout, found))
        faults += [result for result in results if isinstance(result, BadFile)]
        sets += sorted((result for result in results if isinstance(result, MatchFiles)), key=lambda s: s.position_files)
    matches, set_faults = sort_out(sets, is_same_game)
    return sorted(matches, key=lambda match: match.match_id), _standing([*faults, *set_faults], matches, files)


def _standing(faults: Sequence[BadFile], matches: Sequence[MatchFiles], files: Sequence[Path]) -> list[BadFile]:
    """Each fault once, unless its file, or a newer one of its name from the same place, is now part of a match."""
    age = {file: index for index, file in enumerate(files)}
    origin = cache(lambda folder: Batch.load(folder).origin)
    used = defaultdict(list)
    for file in (file for match in matches for file in match.all_files):
        used[file.name].append(file)

    def mended(file: Path) -> bool:
        newer = (other for other in used[file.name] if age[other] > age[file])
        return any(
            origin(other.parent) == origin(file.parent) or fingerprint(other) == fingerprint(file) for other in newer
        )

    return list({(f.file.name, fingerprint(f.file)): f for f in faults if not mended(f.file)}.values())


def _tracking_provider(folder: Path) -> str | None:
    name = named_provider(folder)
    return name if name in PROVIDERS else None


def _sets(layout: Layout, found: list[_File]) -> Iterator[MatchFiles | BadFile]:
    first, *others = layout.roles
    # The same match's metadata can come as both XML and JSON. The larger says more, and goes first.
    groups: dict[str, list[_File]] = defaultdict(list)
    for file in sorted(found, key=lambda file: -file.path.stat().st_size):
        if file.role == first:
            groups[file.key or Path(plain_name(file.path)).stem].append(file)
    anchors = [group[0] for group in groups.values()]
    offers: dict[tuple[_File, Role], list[tuple[float, Path]]] = defaultdict(list)
    for file in (file for file in found if file.role != first):
        scores = [file.likeness(anchor) + file.role.shared for anchor in anchors]
        top = max(scores, default=0)
        best = [anchor for anchor, score in zip(anchors, scores, strict=True) if score == top > 0]
        if not best:
            yield BadFile(file.path, f"has no {layout.provider} {first.name} file beside it")
        elif len(best) > 1 and not file.role.shared:
            names = " or ".join(anchor.path.name for anchor in best[:3])
            yield BadFile(file.path, f"could go with {names}. Put each match in a folder of its own")
        else:
            for anchor in best:
                offers[anchor, file.role].append((top, file.path))

    for anchor, group in zip(anchors, groups.values(), strict=True):
        paths = [file.path for file in group]
        by_role = {first.name: sorted(paths) if first.many else paths}
        for role in others:
            ranked = [path for _, path in sorted(offers[anchor, role], key=lambda offer: -offer[0])]
            if ranked:
                by_role[role.name] = sorted(ranked) if role.many else ranked[:1]
            for spare in ranked[1:] if role.required and not (role.many or role.shared) else ():
                yield BadFile(spare, f"is left out, as {ranked[0].name} goes with {anchor.path.name}")
        missing = [role.name for role in others if role.required and role.name not in by_role]
        if not missing:
            try:
                own = _provider_id(layout, anchor)
                match_id = f"{layout.provider}-{safe_id(own or _made_id(layout, anchor))}"
                yield MatchFiles(match_id, layout, by_role, bool(own))
            except BadFile as error:
                yield error
        elif not layout.shared_with_events:
            yield BadFile(anchor.path, f"has no {layout.provider} {' or '.join(missing)} file beside it")


def _plain_sets(layout: Layout, found: list[_File]) -> Iterator[MatchFiles | BadFile]:
    """A table may hold many matches, and a match may be spread over several tables."""
    from footy_dagster.sources.tracking.plain_files import match_ids

    tables = defaultdict(list)
    for path in sorted(file.path for file in found):
        try:
            for own in match_ids(path):
                tables[own].append(path)
        except BadFile as error:
            yield error
    for own, paths in sorted(tables.items()):
        yield MatchFiles(safe_id(own), layout, {"tracking": paths}, within=own)


def _made_id(layout: Layout, anchor: _File) -> str:
    """A name with a digest of what sets this game apart."""
    if layout.name == "metrica_csv":
        return "-".join([*anchor.words, digest(metrica_csv.opening_numbers(anchor.path))[:8]])
    if layout.name == "metrica_epts":
        fixture = metrica_epts.read_fixture(anchor.path)
        teams = [(team.team_id, team.name) for team in (fixture.home, fixture.away)]
        if fixture.kickoff:
            return f"{fixture.kickoff:%Y%m%d}-{digest(fixture.kickoff, teams)[:8]}"
    return digest(anchor.path.read_bytes())[:8]


def _provider_id(layout: Layout, anchor: _File) -> str | None:
    own = anchor.key
    if not own and plain_name(anchor.path).endswith(".json"):
        own = read_metadata(anchor.path).text("id", "ssiId")
    return own if own and own != "0" else None
