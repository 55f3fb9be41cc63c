"""Which marts a change makes due."""

import duckdb

from footy_dagster.storage.changes import EVERY_MATCH
from footy_dagster.storage.plan import Mart, due_matches, is_changed

MARTS = [
    Mart("actions", {"actions"}, by_match=True, matches_in=()),
    Mart("ratings", {"actions", "values"}, by_match=True, matches_in=()),
    Mart("per_90", {"actions", "values", "players"}, by_match=False, matches_in=()),
    Mart("space", {"tracks", "values", "surface"}, by_match=False, matches_in=["tracks"]),
]
HASHES = [{"tracks/gone.parquet": {"gone": "1"}}, {"tracks/tracked.parquet": {"tracked": "2"}}]


def due(*others, **changed):
    return due_matches(MARTS, {*others, *changed}, {"actions": set(), "values": set()} | changed, HASHES)


def test_a_mart_is_due_for_the_matches_that_changed_in_its_own_tables():
    assert due(actions={"new"}, values={"new", "old"}) == {
        "actions": {"new"},
        "ratings": {"new", "old"},
        "per_90": {EVERY_MATCH},
    }
    assert due("players") == {"per_90": {EVERY_MATCH}}
    assert due() == {}


def test_a_tracking_mart_is_due_for_a_match_that_is_or_was_tracked_and_for_a_table_of_no_match():
    assert "space" in due(values={"tracked"})
    assert "space" in due(tracks={"gone"})
    assert "space" in due("surface")
    assert "space" not in due(values={"new"})


def test_each_mart_is_told_of_its_own_matches_and_a_test_of_all():
    with duckdb.connect() as connection:
        body = is_changed(MARTS, due(actions={"it's new"}, values={"old"}))
        connection.execute(f"create macro is_changed(node, match_id) as {body}")
        matches = "select list(m) filter (is_changed(?, m)) from unnest(['it''s new', 'old', 'other']) as listed(m)"
        told = [connection.execute(matches, [node]).fetchone()[0] for node in ("actions", "ratings", "a_test")]
    assert told == [["it's new"], ["it's new", "old"], ["it's new", "old"]]
