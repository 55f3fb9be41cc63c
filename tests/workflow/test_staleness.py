"""What makes work stale, and when a model is fitted again."""

import json
from dataclasses import replace

import dagster as dg
import numpy as np
import pandas as pd
import pytest

from footy_dagster.actions.tables import ACTIONS
from footy_dagster.defs.fitting import action_digests, when_outgrown
from footy_dagster.defs.parts import Parts
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import setting, table_specs, version
from footy_dagster.defs.staleness import HELD, unless_fresh
from footy_dagster.storage.home import Home
from footy_dagster.storage.models import REFERENCE, update_model
from footy_dagster.storage.store import Store
from footy_dagster.storage.tables import Table
from tests.steps import call

GOALS = Table("goals", "Goals.", "goals integer")
DOUBLED = Table("doubled", "Twice the goals.", "goals integer")


def doubling(table=DOUBLED, code_version="1"):
    @dg.multi_asset(specs=table_specs(table, deps=[GOALS, setting("bands.high_share")]), code_version=code_version)
    @unless_fresh
    def doubled(context: dg.AssetExecutionContext, home: HomeResource) -> None:
        for season in Parts(context, home, home.store.parts(GOALS)):
            context.log.info(season)
            home.store.write(table, 2 * home.store.read(GOALS, parts=[season]), season)

    return doubled


def test_work_is_redone_only_where_something_that_it_rests_on_changed(tmp_path, monkeypatch):
    home = Home.at(tmp_path)
    store = Store(home.tables)

    def score(season, goals):
        store.write(GOALS, pd.DataFrame({"goals": [goals]}), season)

    score("2025/26", 1)
    score("2026/27", 2)
    both = ["2025/26", "2026/27"]
    assert call(doubling(), home) == both
    score("2025/26", 1)
    home.settings_file.write_text("[bands]\nlow_share = 0.1")
    assert call(doubling(), home) == []
    score("2026/27", 3)
    assert call(doubling(), home) == ["2026/27"]
    store.file(DOUBLED, "2025/26").unlink()
    assert call(doubling(), home) == ["2025/26"]
    home.settings_file.write_text("[bands]\nhigh_share = 0.1")
    assert call(doubling(), home) == both

    assert call(doubling(replace(DOUBLED, schema="goals double")), home) == both
    assert call(doubling(code_version=version(1, "kloppy")), home) == both
    monkeypatch.setattr("importlib.metadata.version", lambda name: "99")
    assert call(doubling(code_version=version(1, "kloppy")), home) == both

    store.keep_parts(GOALS, ["2026/27"])
    call(doubling(), home)
    assert list(store.read(DOUBLED)["goals"]) == [6]


@pytest.mark.parametrize(
    ("now", "fitted"),
    [
        (dict.fromkeys(range(12), 0), False),
        (dict.fromkeys(range(13), 0), True),
        (dict.fromkeys(range(7), 0), True),
        (dict.fromkeys(range(10), 0) | dict.fromkeys(range(2), 1), False),
        (dict.fromkeys(range(10), 0) | dict.fromkeys(range(3), 1), True),
    ],
    ids=["two added", "three added", "three removed", "two corrected", "three corrected"],
)
def test_a_model_holds_until_over_a_fifth_of_its_ten_matches_change(tmp_path, now, fitted):
    fits = []
    for matches in (dict.fromkeys(range(10), 0), now):
        named = {str(match): state for match, state in matches.items()}
        update_model(tmp_path / "bands", named, fewest_matches=5, fit=fits.append, version="1")
    assert len(fits) == 1 + fitted


def test_a_home_that_shrinks_takes_the_shipped_model_and_an_older_record_is_refitted(tmp_path):
    folder = tmp_path / "bands"
    folder.mkdir()
    (folder / "training.json").write_text(json.dumps({"version": "older", "matches": ["a", "b"]}))
    own = update_model(folder, {"a": 0, "b": 0}, fewest_matches=2, fit=lambda draft: None, version="1")
    assert own.trained_on == "this home's 2 matches"
    assert update_model(folder, {"a": 0}, fewest_matches=2, fit=pytest.fail, version="1").is_reference
    assert (folder / "quantiles.txt").read_bytes() == (REFERENCE / "bands" / "quantiles.txt").read_bytes()


@pytest.mark.parametrize("correction", [{"result": "success"}, {"body_part": "head"}, {"team_id": "other"}])
def test_a_corrected_action_changes_its_match_and_a_renamed_player_does_not(tmp_path, correction):
    store = Store(tmp_path)
    rows = [dict.fromkeys(ACTIONS.columns) | {"match_id": match, "action_id": 0, "result": "fail"} for match in "ab"]
    store.write(ACTIONS, pd.DataFrame(rows))
    before = action_digests(store)
    store.write(ACTIONS, pd.DataFrame([rows[0] | {"player_id": "new"}, rows[1] | correction]))
    assert [action_digests(store)[match] == before[match] for match in "ab"] == [True, False]


def test_a_large_seasons_kept_matches_keep_the_order_of_their_rows(tmp_path):
    """It takes several of Parquet's row groups, which threads read side by side."""
    table, store = Table("rows", "", "match_id varchar, action_id integer"), Store(tmp_path)
    ids = [f"match-{number:03}" for number in range(380)]
    rows = pd.DataFrame({"match_id": np.repeat(ids, 1300), "action_id": np.arange(380 * 1300)})
    store.write(table, rows, "season")
    assert np.array_equal(store.of_matches(table, "season", ids[:-1])["action_id"], rows["action_id"][:-1300])
    store.write(table, rows[-1300:], "season", kept=ids[:-1])
    assert np.array_equal(store.read(table)["action_id"], rows["action_id"])


def test_scores_hold_until_the_matches_outgrow_them(tmp_path):
    @dg.multi_asset(specs=table_specs(GOALS, deps=[ACTIONS]), code_version="1", op_tags=HELD)
    @unless_fresh
    def scores(context: dg.AssetExecutionContext, home: HomeResource) -> None:
        for _ in when_outgrown(context, home):
            home.store.write(GOALS, pd.DataFrame({"goals": [len(home.store.read(ACTIONS))]}))

    home, scored = Home.at(tmp_path), []
    store = Store(home.tables)
    for matches in (10, 12, 13):
        rows = [dict.fromkeys(ACTIONS.columns) | {"match_id": str(match)} for match in range(matches)]
        store.write(ACTIONS, pd.DataFrame(rows), "season")
        call(scores, home)
        scored.append(store.read(GOALS)["goals"].item())
    assert scored == [10, 10, 13]
