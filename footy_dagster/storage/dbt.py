"""The dbt project of a home, which is Footy's with the club's own models as a package, and how it is run."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from footy_dagster.errors import FootyError
from footy_dagster.storage.freshness import PACKAGE, code_digest, digest
from footy_dagster.storage.home import Home
from footy_dagster.storage.snapshots import FILE_NAME

# Inside the package when installed from a wheel, and beside it in a checkout.
PROJECT = next(folder for folder in (PACKAGE / "dbt_project", PACKAGE.parent / "dbt_project") if folder.exists())
PARTS = ("dbt_project.yml", "profiles.yml", "models", "macros", "tests")
CLUB = "club"
CLUB_PROJECT = f"""name: {CLUB}
models:
  +materialized: table
  +persist_docs: {{ relation: true, columns: true }}
"""
DBT = [sys.executable, "-c", "from dbt.cli.main import cli; cli(prog_name='footy dbt')"]
PARSE_FILE = Path("target", "partial_parse.msgpack")
KEPT_PARSES = 8

Results = dict[str, dict[str, Any]]


def project_digest() -> str:
    return digest(code_digest(*(PROJECT / part for part in PARTS)), metadata.version("dbt-core"))


def club_files(home: Home) -> dict[str, bytes]:
    """By their names within the home's `models`. Hidden files are editors' drafts."""
    files = {file.relative_to(home.club_models).as_posix(): file for file in sorted(home.club_models.rglob("*"))}
    return {name: file.read_bytes() for name, file in files.items() if file.is_file() and "/." not in f"/{name}"}


def assemble(folder: Path, club: dict[str, bytes]) -> None:
    """Write an ordinary dbt project. It is a copy, so that dbt never writes where Footy is installed."""
    package = folder / "dbt_packages" / CLUB
    shutil.rmtree(package, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    for part in PARTS:
        shutil.rmtree(folder / part, ignore_errors=True)
    ours = (file for part in PARTS for file in [PROJECT / part, *(PROJECT / part).rglob("*")] if file.is_file())
    files = {folder / file.relative_to(PROJECT): file.read_bytes() for file in ours}
    for name, content in club.items():
        files[package / ("" if name.startswith(("tests/", "macros/", "seeds/")) else "models") / name] = content
    if club:
        files[package / "dbt_project.yml"] = CLUB_PROJECT.encode()
    for file, content in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


def environment(project: Path, inherited: Iterable[tuple[str, str]], **settings: str) -> dict[str, str]:
    ours = {"PROJECT_DIR": str(project), "PROFILES_DIR": str(project)} | settings
    return dict(inherited) | {f"DBT_{name}": value for name, value in ours.items()} | {"DO_NOT_TRACK": "1"}


def _build_environment(project: Path) -> dict[str, str]:
    """A build ignores the dbt settings that the user has for other projects."""
    others = ((name, value) for name, value in os.environ.items() if not name.startswith("DBT_"))
    ours = environment(project, others, TARGET="publish", USE_COLORS="false", LOG_LEVEL_FILE="none")
    return ours | {"FOOTY_DRAFT": FILE_NAME}


@dataclass(frozen=True)
class Project:
    """A parsed project in the user's cache."""

    folder: Path

    def lock(self) -> FileLock:
        return FileLock(f"{self.folder}.lock")

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return json.loads((self.folder / "target" / "manifest.json").read_text())

    @property
    def left_out(self) -> dict[str, str]:
        """The club's files that dbt could not parse, and why."""
        return json.loads((self.folder / "left_out.json").read_text())


def parsed(club: dict[str, bytes] | None = None) -> Project:
    """Parsed once for all homes with these files."""
    projects = user_cache_path("footy", ensure_exists=True)
    folder = projects / f"dbt-{digest(project_digest(), sys.prefix, club or {})}"
    with Project(folder).lock():
        if not (folder / "left_out.json").exists():
            (folder / PARSE_FILE).parent.mkdir(parents=True, exist_ok=True)
            (folder / "left_out.draft").write_text(json.dumps(_parse(folder, dict(club or {}))))
            (folder / "left_out.draft").replace(folder / "left_out.json")
            for old in sorted(projects.glob("dbt-*/"), key=os.path.getmtime)[:-KEPT_PARSES]:
                shutil.rmtree(old, ignore_errors=True)
        folder.touch()
    return Project(folder)


def _parse(folder: Path, club: dict[str, bytes]) -> dict[str, str]:
    """dbt stops at its first error, so the club's files that it names are left out until the rest parses."""
    left_out: dict[str, str] = {}
    while True:
        assemble(folder, club)
        run = subprocess.run(
            [*DBT, "parse", "--quiet"],
            cwd=folder,
            env=_build_environment(folder),
            capture_output=True,
            text=True,
            check=False,
        )
        if not run.returncode:
            return left_out
        message = re.sub(r"(?m)^\d\d:\d\d:\d\d +(Encountered an error:\n)?", "", run.stdout + run.stderr).strip()
        if not club:
            raise FootyError(f"dbt could not parse Footy's own project:\n{message}")
        named = [name for name in club if re.search(rf"(?<![\w/-])(models/)?{re.escape(name)}", message)]
        for name in named or list(club):
            left_out[name] = message
            del club[name]


@cache
def _waiting(project: Path) -> subprocess.Popen[str]:
    """dbt runs in a process of its own, because its adapter keeps the database open."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("dbt_process.py"))]
    streams: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, cwd=project, env=_build_environment(project), text=True, **streams)


def start_early(home: Home) -> None:
    """Let dbt load while the Python assets are made."""
    _waiting(parsed(club_files(home)).folder)


def build(project: Project, folder: Path, selections: Sequence[Sequence[str]]) -> tuple[Results, str]:
    """Run `dbt build` on the database in `folder` with each selection in turn, until one fails.

    Returns each node's status and message by its id, and what dbt printed.
    """
    process = _waiting(project.folder)
    _waiting.cache_clear()
    try:
        output = process.communicate(json.dumps({"folder": str(folder), "selections": selections}))[0]
    finally:
        process.kill()
    files = sorted(folder.glob("results-*.json"))
    return {node: result for file in files for node, result in json.loads(file.read_text()).items()}, output
