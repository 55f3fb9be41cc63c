import shutil

import duckdb
import pytest

from footy_dagster.storage.home import Home
from tests.running import query


@pytest.fixture
def edited(demo_home, tmp_path):
    """Makes a home whose warehouse is the demo's after some SQL."""

    def edit(sql):
        home = Home.at(tmp_path / "home")
        home.built.mkdir(parents=True)
        home.tables.symlink_to(demo_home.tables)
        home.models.symlink_to(demo_home.models)
        # The tracking views read Parquet files of the snapshot.
        (home.root / "snapshots").symlink_to(demo_home.root / "snapshots")
        shutil.copy(demo_home.warehouse, home.warehouse)
        with duckdb.connect(home.warehouse) as connection:
            connection.execute(sql)
        return home

    return edit


@pytest.fixture(scope="session")
def ids(demo_home):
    """A ranked player, his team, one of its matches, another player, and the tracked match."""
    (player, team), (other, _) = query(
        demo_home,
        """select player_id, team_id from player_profiles()
        semi join (from player_ratings where eligible) using (player_id)
        where position = 'forward' order by minutes desc, player_id limit 2""",
    )
    [(match,)] = query(demo_home, f"select min(match_id) from team_matches(club := '{team}')")
    [(tracked,)] = query(demo_home, "select match_id from tracked_matches")
    [(runner, side)] = query(
        demo_home, "select generator_id, team_id from space_pairs order by generations desc, 1 limit 1"
    )
    return {
        "player": player,
        "other": other,
        "team": team,
        "match": match,
        "tracked": tracked,
        "runner": runner,
        "side": side,
    }
