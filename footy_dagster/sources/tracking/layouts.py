"""Which files make up a tracked match at each provider, and how each is known by its first bytes."""

import bz2
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

HEAD_BYTES = 65_536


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
_HAWKEYE_ID = r'"match":\s*\{\s*"id":\s*\{[^}]*?"heId":\s*"([^"]+)"'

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
        Role("metadata", ('"trackable_object"', '"home_team"'), r"(match|meta).*\.json$"),
        Role("tracking", ('"possession"', '"frame"', '"(player_)?data"'), r"\.jsonl?$"),
    )),
    Layout("tracab", "tracab", (
        Role("metadata", ("<(Tracab|Opta)MetaData|PitchShortSide",), r"meta|\.xml$",
             r'(?:<match\s[^>]*?iId="|GameID\W+)(\w+)'),
        Role("tracking", (r'\A\d+:-?\d+,-?\d+,-?\d+,-?\d+,-?\d+,[\d.]+;|"FrameData"',), r"\.(dat|json)$"),
    )),
    Layout("secondspectrum", "secondspectrum", (
        Role("metadata", (r'"startFrameClock"|<MetaData[^>]*>\s*<match\s',), r"\.(json|xml)$"),
        Role("tracking", ('"frameIdx"', '"homePlayers"'), r"\.jsonl$"),
    )),
    Layout("sportec", "sportec", (
        Role("metadata", ("<MatchInformation",), r"meta|information", _SPORTEC_ID),
        Role("tracking", ("<Positions", "<FrameSet"), r"position", _SPORTEC_ID),
    ), shared_with_events=True),
    Layout("hawkeye", "hawkeye", (
        Role("ball", (r'"heId"', r'"samples":\s*\{\s*"ball"'), r"\.ball", _HAWKEYE_ID, many=True),
        Role("players", (r'"heId"', '"jerseyNumber"'), r"\.centroids", _HAWKEYE_ID, many=True),
        Role("metadata", (r'"KickOffTime"|<kickOffTime>', '"Stadium"|<stadium>'), r"\.(json|xml)$",
             required=False),
    )),
    Layout("pff", "pff", (
        Role("metadata", ('"homeTeamStartLeft"', '"stadium"'), r"meta"),
        Role("roster", ('"positionGroupType"', '"shirtNumber"', '"started"'), r"roster"),
        Role("tracking", ('"frameNum"', '"homePlayers"'), r"\.jsonl(\.bz2)?$"),
    )),
    Layout("statsperform", "statsperform", (
        Role("metadata", ("matchInfo", "lineUp"), r"\.(json|xml)$", r'matchInfo\W+id\W+(\w+)'),
        Role("tracking", (r"\A\d+;\d+,\d+,\d+:",), r"\.txt$"),
    ), shared_with_events=True),
    Layout("signality", "signality", (
        Role("metadata", ('"team_home_players"',), r"meta"),
        Role("venue", ('"pitch_size"',), r"venue", shared=True),
        Role("tracking", ('"utc_time"', '"match_time"'), r"\.json$", many=True),
    )),
)  # fmt: skip

PROVIDERS = tuple(dict.fromkeys(layout.provider for layout in LAYOUTS))


def read_head(path: Path) -> str:
    if path.name.endswith(".jsonl.bz2"):  # as PFF ships its tracking
        with suppress(OSError, EOFError), bz2.open(path) as packed:
            return packed.read(HEAD_BYTES).decode(errors="replace")
    with path.open("rb") as file:
        return file.read(HEAD_BYTES).decode("utf-8-sig", errors="replace")


def classify(path: Path, provider: str | None = None) -> tuple[Layout, Role] | None:
    """The file's layout and role. With a `provider`, its name decides where its contents do not."""
    head = read_head(path)
    kinds = [(lay, role) for lay in LAYOUTS if provider in (None, lay.provider) for role in lay.roles]
    marked = [kind for kind in kinds if all(re.search(mark, head) for mark in kind[1].marks)]
    candidates = marked or (kinds if provider else [])
    named = [kind for kind in candidates if re.search(kind[1].name_hint, path.name.lower())]
    # Metrica's two team files differ only in the team's name on their first line.
    sided = [kind for kind in marked if kind[1].name in ("home", "away") and kind[1].name in head.lower()]
    return next(iter(sided if len(sided) == 1 else named or marked), None)


def recognise(path: Path) -> str | None:
    """The provider's name if this file belongs to a tracked match."""
    kind = classify(path)
    return kind[0].provider if kind else None
