"""Which files make up a tracked match at each provider, and how each is known by its first bytes."""

import bz2
import codecs
import gzip
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from footy_dagster.sources.tracking.remembered import remembered, state

HEAD_BYTES = 65_536
DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}


@dataclass(frozen=True)
class Role:
    """One kind of file. Every one of `marks` matches in its head.

    `name_hint` knows it by its name when the user has named the provider. `match_key` finds the provider's
    match id in its head. `many` files of the kind make one match, and a `shared` one serves several.
    """

    name: str
    marks: tuple[str, ...]
    name_hint: str
    match_key: str | None = None
    required: bool = True
    many: bool = False
    shared: bool = False


@dataclass(frozen=True)
class Layout:
    """A set of files. The first role names the match; `shared_with_events` if event feeds use it too."""

    name: str
    provider: str
    roles: tuple[Role, ...]
    shared_with_events: bool = False


_METRICA_COLUMNS = r"(?i)period\W+frame\W+time"
_SPORTEC_ID = r'MatchId="([^"]+)"'
_HAWKEYE_ID = r'"match"\s*:\s*\{\s*"id"\s*:\s*\{[^}]*?"heId"\s*:\s*"([^"]+)"'
# A line of headings, or else the name of a Parquet file that is cut off and so has lost them.
_PLAIN_COLUMNS = r"(?im)^(?=[^{<\n]*\bframe\b)(?=.*\bplayer.?id\b)(?=.*\bx\b)(?!.*action.?type)|\A\0.*tracking"

LAYOUTS = (
    Layout("metrica_csv", "metrica", (
        Role("home", (_METRICA_COLUMNS,), r"home.*\.csv$"),
        Role("away", (_METRICA_COLUMNS,), r"away.*\.csv$"),
        Role("events", (r"(?i)\bsubtype\b", r"(?i)start.frame"), r"event.*\.csv$", required=False),
    )),
    Layout("metrica_epts", "metrica", (
        Role("metadata", ("<GlobalConfig", "<Sessions"), r"\.xml$"),
        Role("tracking", (r"\A\s*\d+:[-\d.NaEe]*,[-\d.NaEe,]*[;:]",), r"\.txt$"),
        Role("events", ('"subtypes"', '"frame"', '"from"'), r"\.json$", required=False),
    )),
    Layout("skillcorner", "skillcorner", (
        Role("metadata", ('"trackable_object"|"pitch_length"|"team_id"', r'"home_team"\s*:\s*\{', r'"players"\s*:'),
             r"(match|meta).*\.json$"),
        Role("tracking", (r'"frame"\s*:', '"period"', r'"(player_)?data"\s*:',
                          '"possession"|"trackable_object"|"player_data"'), r"\.jsonl?$"),
    )),
    Layout("tracab", "tracab", (
        Role("metadata", ("<(Tracab|Opta)MetaData|Phase\\dStartFrame",), r"meta|\.xml$",
             r'(?:<match\s[^>]*?iId="|GameID\W+)(\w+)'),
        Role("tracking", (r'(?m)^\d+:(-?\d*,){5}[\d.]*;|"FrameData"',), r"\.(dat|json)$"),
    )),
    Layout("secondspectrum", "secondspectrum", (
        Role("metadata", (r'"startFrame(Clock|Idx)"|"(home)?[sS]siId"|<MetaData[^>]*>\s*<match\s',
                          r'\A(?![\s\S]*"frameIdx")'), r"\.(json|xml)$"),
        Role("tracking", ('"frameIdx"', '"homePlayers"'), r"\.jsonl$"),
    )),
    Layout("sportec", "sportec", (
        Role("metadata", ("<MatchInformation",), r"meta|information", _SPORTEC_ID),
        Role("tracking", ("<Positions", "<FrameSet"), r"position", _SPORTEC_ID),
    ), shared_with_events=True),
    Layout("hawkeye", "hawkeye", (
        Role("ball", (r'"samples"\s*:\s*\{\s*"ball"',), r"\.ball", _HAWKEYE_ID, many=True),
        Role("players", ('"heId"', '"jerseyNumber"|"centroid"'), r"\.centroids", _HAWKEYE_ID, many=True),
        Role("metadata", (r'"KickOffTime"|<kickOffTime>|"PitchLength"|<stadium>\s*<pitch>',), r"\.(json|xml)$",
             required=False),
    )),
    Layout("pff", "pff", (
        Role("metadata", ('"homeTeam"', '"awayTeam"', '"homeTeamStartLeft"|"pitches"|"fps"',
                          r'\A(?![\s\S]*"(gameEventId|gameEvents)")'), r"meta"),
        Role("roster", ('"shirtNumber"', r'"team"\s*:\s*\{', '"positionGroupType"|"started"|"nickname"',
                        r'\A(?![\s\S]*"(gameEventId|gameEvents)")'), r"roster"),
        Role("tracking", ('"frameNum"', '"homePlayers(Smoothed)?"'), r"\.jsonl$"),
    )),
    Layout("statsperform", "statsperform", (
        Role("metadata", ("matchInfo", "lineUp"), r"\.(json|xml)$", r'matchInfo\W+id\W+(\w+)'),
        Role("tracking", (r"\A\s*\d+;\d+,\d+,\d*:",), r"\.txt$"),
    ), shared_with_events=True),
    Layout("signality", "signality", (
        Role("metadata", ('"team_home_(players|name)"',), r"meta"),
        Role("venue", ('"pitch_size"',), r"venue", shared=True),
        Role("tracking", ('"match_time"', '"utc_time"|"home_team"'), r"\.json$", many=True),
    )),
    Layout("plain", "plain", (
        Role("tracking", (_PLAIN_COLUMNS,), r"tracking.*\.(parquet|csv)$", many=True),
    )),
)  # fmt: skip

KINDS = [(layout, role) for layout in LAYOUTS for role in layout.roles]
PROVIDERS = tuple(dict.fromkeys(layout.provider for layout in LAYOUTS))


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in DECOMPRESSORS


def open_bytes(path: Path) -> BufferedIOBase:
    return DECOMPRESSORS.get(path.suffix.lower(), open)(path, "rb")


def plain_name(path: Path) -> str:
    """Its name in small letters, without .gz or .bz2."""
    return (path.stem if is_compressed(path) else path.name).lower()


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() == ".parquet"


def _parquet_head(path: Path) -> str:
    import pyarrow.parquet

    try:
        return ",".join(pyarrow.parquet.read_schema(path).names)
    except (pyarrow.ArrowInvalid, OSError):
        return f"\0{path.name}"


def read_head(path: Path) -> str:
    """Of a Parquet file, its columns' names. Of a damaged compressed one, as much as can be unpacked."""
    if is_parquet(path):
        return _parquet_head(path)
    head = b""
    with open_bytes(path) as file, suppress(*(OSError, EOFError, zlib.error) if is_compressed(path) else ()):
        while len(head) < HEAD_BYTES and (more := file.read1(HEAD_BYTES - len(head))):
            head += more
    return head.decode("utf-16" if head.startswith(codecs.BOM_UTF16) else "utf-8-sig", errors="replace")


def classify(path: Path, provider: str | None = None) -> tuple[Layout, Role] | None:
    """The file's layout and role. With a `provider`, its name decides where its contents do not."""
    number = _kind_number(path, provider, state(path))
    return None if number is None else KINDS[number]


@lru_cache(maxsize=2**16)
def _kind_number(path: Path, provider: str | None, version: tuple[object, ...]) -> int | None:
    """A build asks several times about each file. `version` makes one that has changed be read again."""

    def number() -> int | None:
        return KINDS.index(kind) if (kind := _classified(path, provider)) else None

    return remembered(path, (version, provider), number)


def _classified(path: Path, provider: str | None) -> tuple[Layout, Role] | None:
    head = read_head(path)
    kinds = [kind for kind in KINDS if provider in (None, kind[0].provider)]
    marked = [kind for kind in kinds if all(re.search(mark, head) for mark in kind[1].marks)]
    candidates = marked or (kinds if provider else [])
    named = [kind for kind in candidates if re.search(kind[1].name_hint, plain_name(path))]
    # Metrica's two team files differ only in the team's name on their first line.
    sided = [kind for kind in marked if kind[1].name in ("home", "away") and kind[1].name in head.lower()]
    return next(iter(sided if len(sided) == 1 else named or marked), None)


def recognise(path: Path) -> str | None:
    """The provider's name if this file belongs to a tracked match."""
    kind = classify(path)
    return kind[0].provider if kind else None
