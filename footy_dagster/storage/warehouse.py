"""Brings the warehouse up to date: dbt redoes what has changed in a copy of the last snapshot, which is published."""

import glob
import json
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import duckdb

from footy_dagster.errors import FootyError
from footy_dagster.storage import changes, dbt, plan, snapshots, views
from footy_dagster.storage.freshness import digest, file_states
from footy_dagster.storage.home import Home
from footy_dagster.storage.store import PLACEHOLDER, replacing, sql_text

RECORD_NAME = "record.json"
DRAFT_NAME = "draft"
# Raise it when a snapshot or its record changes its layout.
LAYOUT = 2
FAILED = ("error", "fail")
_COPIER = ThreadPoolExecutor(1)


@dataclass(frozen=True)
class Record:
    """What a snapshot was made from, and how each of dbt's nodes last did. It is kept in the snapshot's folder."""

    project: str = ""
    club: str = ""
    root: str = ""
    files: dict[str, Any] = field(default_factory=dict)
    hashes: changes.Hashes = field(default_factory=dict)
    results: dbt.Results = field(default_factory=dict)
    club_faults: list[str] = field(default_factory=list)


class BuildFailedError(FootyError):
    def __init__(self, causes: Iterable[str], results: dbt.Results) -> None:
        super().__init__("\n".join(["Nothing was published, as Footy's own dbt project failed:", *causes]))
        self.results = results


def _stored_files(home: Home) -> dict[str, Any]:
    return file_states((file for file in home.tables.glob("*/*.parquet") if file.name != PLACEHOLDER), home.tables)


def _project_version() -> str:
    return digest(LAYOUT, dbt.project_digest())


def _record(home: Home) -> Record:
    database = home.warehouse.resolve()
    if not (database.exists() and database.with_name(RECORD_NAME).exists()):
        return Record()
    fields = json.loads(database.with_name(RECORD_NAME).read_text())
    return Record(**fields) if fields["project"] == _project_version() else Record()


def published(home: Home) -> Record:
    """The record of the published snapshot, or an empty one if there is none that a build can start from."""
    record = _record(home)
    return record if record.project and snapshots.is_untouched(home, home.warehouse.resolve().parent) else Record()


def _is_current(home: Home, record: Record) -> bool:
    return record.club == digest(dbt.club_files(home)) and record.files == _stored_files(home)


def is_stale(home: Home) -> bool:
    """Whether the stored tables, or Footy's or the club's models, are other than those that were published."""
    return not _is_current(home, published(home))


def follow_move(home: Home) -> None:
    """A snapshot names its home's path for clients that attach it, which must be put right in a moved home."""
    if _record(home).root == str(home.root) or not (record := published(home)).project:
        return
    database = home.warehouse.resolve()
    draft = _start_draft(home, record)
    with duckdb.connect(draft, config=snapshots.STORAGE) as connection:
        views.read_from_snapshot(connection, home, database.parent.name)
    snapshots.amend(database, draft)
    _save(home, record, database.parent)


def update(home: Home) -> Record:
    """Build and test what has changed, and publish it. Every stored table must have a file: see `Store.ensure`."""
    follow_move(home)
    last = published(home)
    if _is_current(home, last):
        return last
    club, files = dbt.club_files(home), _stored_files(home)
    project = dbt.parsed(club)
    nodes, draft = project.manifest["nodes"], _start_draft(home, last)
    ours = {key: node for key, node in nodes.items() if node["package_name"] != dbt.CLUB}
    marts = {key: plan.Mart.of(project.manifest, key) for key, node in ours.items() if _is_relation(node)}
    due, hashes = _plan(home, last, files, list(marts.values()))
    with duckdb.connect(draft, config=snapshots.STORAGE) as connection:
        views.read_from(connection, sql_text(glob.escape(str(home.tables))))
        connection.execute(f"create macro is_changed(node, match_id) as {plan.is_changed(marts.values(), due)}")
        # The club's models are all made again, so that none that failed or was deleted lives on.
        views.drop(connection, lambda schema, name: schema != "main" or f"model.footy.{name}" not in marts)

    selections = [["--select", *sorted(due), "--exclude", f"package:{dbt.CLUB}"]] if due else []
    # Apart, so that the club's tests cannot hold up Footy's tables.
    selections += [["--select", f"package:{dbt.CLUB}"]] if len(ours) < len(nodes) else []
    results, output = dbt.build(project, draft.parent, selections) if selections else ({}, "")
    results = {key: result | {"version": snapshots.new_name()} for key, result in results.items()}
    failures = [f"{ours[key]['name']}: {_why(results[key])}" for key in ours if _has_failed(results, key)]
    if failures or any(mart.name in due and key not in results for key, mart in marts.items()):
        raise BuildFailedError(failures or [output[-4000:]], results)

    theirs = {key: node for key, node in nodes.items() if key not in ours}
    faults = _settle_club(draft, theirs, results, output)
    faults += [f"models/{name} was left out, as dbt cannot parse it: {why}" for name, why in project.left_out.items()]
    results = {key: result for key, result in last.results.items() if key in ours} | results
    record = Record(_project_version(), digest(club), files=files, hashes=hashes, results=results, club_faults=faults)
    return _publish(home, draft, record)


def _is_relation(node: Mapping[str, Any]) -> bool:
    return node["resource_type"] in ("model", "seed") and node["config"]["materialized"] != "ephemeral"


def _plan(
    home: Home, last: Record, files: Mapping[str, Any], marts: Collection[plan.Mart]
) -> tuple[dict[str, set[str]], changes.Hashes]:
    """The marts that are due with their changed matches, and the hashes for the next build to compare with."""
    new_files = {name for name in {*files, *last.files} if files.get(name) != last.files.get(name)}
    hashed = plan.hashed_tables(marts)
    known = {name: hashes for name, hashes in last.hashes.items() if name not in new_files}
    hashes = changes.hash_matches(home.tables, [name for name in files if changes.table_of(name) in hashed], known)
    if not last.project:
        return {mart.name: {changes.EVERY_MATCH} for mart in marts}, hashes
    changed = changes.changed_matches(home.tables, last.hashes, hashes)
    return plan.due_matches(marts, set(map(changes.table_of, new_files)), changed, [last.hashes, hashes]), hashes


def _has_failed(results: dbt.Results, key: str) -> bool:
    return key in results and results[key]["status"] in FAILED


def _why(result: Mapping[str, Any]) -> str:
    return " ".join((result["message"] or "it rests on something that failed").split())


def _settle_club(draft: Path, theirs: Mapping[str, Any], results: dbt.Results, output: str) -> list[str]:
    """Withdraw each of the club's tables that failed a test, and say what went wrong."""
    faults, withdrawn = [], set()
    for key, node in theirs.items():
        is_test = node["resource_type"] == "test"
        if not (is_test or _is_relation(node)):
            continue
        result = results.setdefault(key, {"status": "error", "message": f"dbt stopped. {output[-500:]}"})
        if result["status"] in FAILED or (result["status"] == "skipped" and not is_test):
            file = f"models/{node['original_file_path'].removeprefix('models/')}"
            faults.append(f"The {node['resource_type']} {node['name']} in {file} failed: {_why(result)}")
            tested = [node["attached_node"]] if node.get("attached_node") else node["depends_on"].get("nodes", [])
            withdrawn |= {other for other in (tested if is_test else [key]) if other in theirs}
    for key in sorted(withdrawn):
        if results.get(key, {}).get("status") == "success":
            results[key] = {"status": "error", "message": "It failed a test."}
            faults.append(f"So {theirs[key]['name']} was not published.")
    if withdrawn:
        names = {(theirs[key]["schema"], theirs[key]["alias"]) for key in withdrawn}
        with duckdb.connect(draft, config=snapshots.STORAGE) as connection:
            views.drop(connection, lambda *name: name in names)
    return faults


@contextmanager
def started_early(home: Home) -> Iterator[None]:
    """Lets dbt load, and the last snapshot be copied, while the Python assets are made. Hold the home's lock."""
    follow_move(home)
    dbt.start_early(home)
    draft = _draft(home, _origin(home, published(home)))
    try:
        yield
    finally:
        _draft.cache_clear()
        wait([draft])
        shutil.rmtree(home.built / DRAFT_NAME, ignore_errors=True)


def _origin(home: Home, last: Record) -> Path | None:
    return home.warehouse.resolve() if last.project else None


@lru_cache(maxsize=1)
def _draft(home: Home, origin: Path | None) -> Future[Path]:
    def copy() -> Path:
        draft = home.built / DRAFT_NAME / snapshots.FILE_NAME
        shutil.rmtree(draft.parent, ignore_errors=True)
        draft.parent.mkdir(parents=True)
        if origin:
            snapshots.flush(shutil.copyfile(origin, draft))
        return draft

    return _COPIER.submit(copy)


def _start_draft(home: Home, last: Record) -> Path:
    draft = _draft(home, _origin(home, last))
    _draft.cache_clear()
    return draft.result()


def _save(home: Home, record: Record, folder: Path) -> None:
    with replacing(folder / RECORD_NAME) as file:
        file.write_text(json.dumps(vars(record) | {"root": str(home.root)}))


def _publish(home: Home, draft: Path, record: Record) -> Record:
    name, folder = snapshots.new_name(), snapshots.draft_folder(draft)
    home.dbt_project.mkdir(exist_ok=True)  # Plain dbt makes no folder for its database.
    with duckdb.connect(draft, config=snapshots.STORAGE) as connection:
        connection.execute("drop macro if exists is_changed")
        views.link_files(connection, home, folder)
        views.read_from_snapshot(connection, home, name)
    _save(home, record, folder)
    snapshots.publish(home, snapshots.seal(home, draft, name))
    return record
