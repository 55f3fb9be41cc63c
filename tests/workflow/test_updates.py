"""One update of the demo's warehouse: a match is corrected, another goes, and the club adds models of its own."""

import shutil

import duckdb
import pyarrow.parquet as pq
import pytest

from footy_dagster.storage import changes, dbt, warehouse
from footy_dagster.storage.home import Home
from footy_dagster.storage.store import replacing
from tests.running import query

CLUB = {
    "regulars.sql": "select player_id from {{ ref('player_ratings') }} where eligible and pressure_band = 'all'",
    "twice.sql": "select 1 as id union all select 1",
    "twice.yml": "models: [{ name: twice, columns: [{ name: id, data_tests: [unique] }] }]",
    "wrong.sql": "select no_such_column from {{ ref('matches') }}",
    "garbled.sql": "select {{ ref('matches' }}",
    "tests/no_matches.sql": "select * from {{ ref('matches') }}",
}


@pytest.fixture(scope="module")
def matches(demo_home):
    return [match for (match,) in query(demo_home, "select match_id from matches where not has_tracking limit 2")]


@pytest.fixture(scope="module")
def home(demo_home, matches, tmp_path_factory):
    home = Home.at(shutil.copytree(demo_home.root, tmp_path_factory.mktemp("it's") / "[home]", symlinks=True))
    corrected, gone = matches
    for file in home.tables.glob("*/*.parquet"):
        with duckdb.connect() as connection, file.open("rb") as stream:
            rows = connection.from_arrow(pq.read_table(stream))
            if "match_id" in rows.columns and len(rows.filter(f"match_id = '{gone}'")):
                kept = rows.filter(f"match_id is distinct from '{gone}'")
                if file.parent.name == "action_values":
                    kept = kept.select(f"* replace (if(match_id = '{corrected}', 0, contribution) as contribution)")
                with replacing(file) as draft:
                    pq.write_table(kept.to_arrow_table(), draft)
    for name, text in CLUB.items():
        (home.club_models / name).parent.mkdir(parents=True, exist_ok=True)
        (home.club_models / name).write_text(text)
    assert warehouse.is_stale(home)
    warehouse.update(home)
    assert not warehouse.is_stale(home)
    return home


def test_the_changed_matches_are_redone_and_the_others_stay(home, demo_home, matches):
    corrected, gone = matches
    totals = "select match_id, sum(contribution::decimal(18, 9)) from {} group by 1"
    for table in ("action_ratings", "match_action_totals where action_type != 'keeper_save'"):
        expected = dict(query(demo_home, totals.format(table))) | {corrected: 0}
        del expected[gone]
        assert dict(query(home, totals.format(table))) == expected
    before, now = warehouse.published(demo_home), warehouse.published(home)
    changed = changes.changed_matches(home.tables, before.hashes, now.hashes)
    assert (changed["action_values"], changed["actions"], changed["runs"]) == ({corrected, gone}, {gone}, set())


def test_a_mart_whose_inputs_did_not_change_is_not_built(home, demo_home):
    before, now = (warehouse.published(each).results for each in (demo_home, home))
    for mart in ("pitch_value", "runs", "player_space_by_band", "player_space_ratings"):
        assert now[f"model.footy.{mart}"] == before[f"model.footy.{mart}"]
    assert now["model.footy.player_ratings"]["version"] != before["model.footy.player_ratings"]["version"]


def test_positions_are_shared_by_snapshots_and_outlive_a_move_and_the_built_folder(home, demo_home, tmp_path):
    [shared] = home.warehouse.resolve().parent.glob("tables/track_positions/*")
    assert shared.samefile(home.tables / "track_positions" / shared.name)
    count = "select count(*) from positions where x > 50"
    moved = Home.at(shutil.copytree(home.root, tmp_path / "first", symlinks=True))
    warehouse.follow_move(moved)
    shutil.rmtree(moved.built)
    with duckdb.connect() as notebook:
        notebook.execute(f"attach '{moved.warehouse}' as attached (read_only)")
        assert notebook.sql(count.replace("positions", "attached.positions")).fetchall() == query(demo_home, count)
    assert query(Home.at(moved.root.rename(tmp_path / "second")), count) == query(demo_home, count)


def test_the_clubs_sound_models_are_published_and_each_fault_names_its_file(home):
    eligible = "select count(*) from player_ratings where eligible and pressure_band = 'all'"
    assert query(home, "select count(*) from regulars") == query(home, eligible) != [(0,)]
    assert query(home, "from duckdb_tables() where table_name in ('twice', 'wrong', 'garbled')") == []
    faults = "\n".join(warehouse.published(home).club_faults)
    for named in ("models/twice.yml", "models/wrong.sql", "models/garbled.sql", "models/tests/no_matches.sql"):
        assert named in faults
    assert "regulars" not in faults


def test_the_declared_types_are_the_warehouses_and_marts_read_staging(demo_home):
    models = [node for node in dbt.parsed().manifest["nodes"].values() if node["resource_type"] == "model"]
    marts = [node for node in models if node["fqn"][1] == "marts"]
    declared = {(node["name"], name, column["data_type"]) for node in marts for name, column in node["columns"].items()}
    built = "select table_name, column_name, lower(data_type) from duckdb_columns() where not internal"
    assert declared == set(query(demo_home, built))
    assert [node["name"] for node in marts if node["sources"]] == []
