import gzip
from uuid import UUID

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from footy_dagster.actions.identities import Identities
from footy_dagster.actions.tables import IDENTITIES
from footy_dagster.control.linking.fixtures import link_fixtures
from footy_dagster.errors import BadFile
from footy_dagster.sources.kinds import kind_of
from footy_dagster.sources.tracking.catalogue import find_matches
from footy_dagster.sources.tracking.plain import match_from_table
from footy_dagster.sources.tracking.readers import read_match
from tests.tracking.scripted import read_folder
from tests.tracking.writers import RATE, simulated_game

GAME = simulated_game()
CENTRE = (52.5, 34)


def table(match_id="m1"):
    rows = []
    for period, step, seen, ball, _, alive in GAME.frames():
        people = [
            (side, str(own), x, y) for side, team in zip("AÖ", seen.values(), strict=True) for *_, own, x, y in team
        ]
        for team, own, x, y in [*people, (None, "ball", *ball)]:
            rows.append((match_id, period, step, step / RATE, team, own, x + CENTRE[0], y + CENTRE[1], alive))
    return pd.DataFrame(rows, columns="match_id period frame seconds team_id player_id x y in_play".split())  # noqa: SIM905


def assert_is_game(match):
    assert [(player.player_id, player.is_home) for player in match.players] == [
        (str(own), side == "home") for side, _, own in GAME.squad
    ]
    assert (match.fixture.home.team_id, match.fixture.away.team_id) == ("A", "Ö")
    np.testing.assert_allclose(match.positions, GAME.places + CENTRE, atol=1e-4)
    np.testing.assert_allclose(match.ball, GAME.ball + CENTRE, atol=1e-4)
    np.testing.assert_allclose(match.seconds, GAME.step / RATE)
    assert list(match.in_play) == list(GAME.alive)


@pytest.mark.parametrize("words", [("Alive", "Dead"), ("Y", "N"), (1.0, 0.0)])
def test_in_play_may_be_in_other_words(words):
    rows = table()
    assert_is_game(match_from_table(rows.assign(in_play=np.where(rows["in_play"], *words))))


def test_an_unknown_word_for_in_play_is_named():
    with pytest.raises(BadFile, match="has 'on' for in_play"):
        match_from_table(table().assign(in_play="on"))


def test_rows_may_come_in_any_order_and_twice():
    assert_is_game(match_from_table(pd.concat([table(), table()]).sample(frac=1, random_state=0)))


SAVED_AS = {
    "t.parquet": lambda rows: rows.astype({"team_id": "category", "match_id": "category"}).to_parquet(),
    "t.csv": lambda rows: rows.to_csv().encode(),
    "t.csv.gz": lambda rows: gzip.compress(rows.to_csv(index=False).encode()),
    "excel.csv": lambda rows: ("Saturday\n" + rows.to_csv(sep=";", decimal=",", index=False) + ";" * 8).encode(
        "cp1252"
    ),
    "unicode.txt": lambda rows: rows.rename(columns=str.upper).to_csv(sep="\t", index=False).encode("utf-16"),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED_AS[name](table()))
    assert kind_of(tmp_path / name) == "plain tracking"
    assert_is_game(read_folder(tmp_path))


def test_a_parquet_column_may_be_empty_or_have_nan_for_its_gaps(tmp_path):
    rows = table().assign(in_play=None)
    teams = pa.array(rows.pop("team_id").map({"A": 1.0, "Ö": 2.0}).to_numpy())
    pyarrow.parquet.write_table(pa.table(rows).append_column("team_id", teams), tmp_path / "t.parquet")
    match = read_folder(tmp_path)
    assert (match.fixture.home.team_id, match.fixture.away.team_id, match.in_play) == ("1", "2", None)
    np.testing.assert_allclose(match.positions, GAME.places + CENTRE, atol=1e-4)


def test_a_parquet_files_texts_may_be_views(tmp_path):
    rows = pa.table(pd.concat([table(), table("m2")], ignore_index=True))
    kinds = [own.with_type(pa.string_view()) if own.name.endswith("_id") else own for own in rows.schema]
    pyarrow.parquet.write_table(rows.cast(pa.schema(kinds)), tmp_path / "t.parquet")
    assert_is_game(read_match(find_matches([tmp_path / "t.parquet"])[0][0]))


def test_a_databases_uuids_are_ids_as_it_writes_them(tmp_path):
    game, other, home, away = (str(UUID(int=2**100 + number)) for number in range(4))
    rows = pd.concat([table(game), table(other)[:9]]).replace({"A": home, "Ö": away})
    typed = duckdb.from_df(rows).select("* replace (match_id::uuid as match_id, team_id::uuid as team_id)")
    typed.to_parquet(str(tmp_path / "t.parquet"))
    match = read_match({own.match_id: own for own in find_matches([tmp_path / "t.parquet"])[0]}[game])
    assert (match.fixture.home.team_id, match.fixture.away.team_id) == (home, away)
    np.testing.assert_allclose(match.positions, GAME.places + CENTRE, atol=1e-4)


def test_a_parquet_column_that_can_hold_no_ids_is_the_files_fault(tmp_path):
    table().assign(team_id=lambda rows: [[1]] * len(rows)).to_parquet(tmp_path / "t.parquet")
    with pytest.raises(BadFile, match="cannot be read as a table of tracking"):
        read_folder(tmp_path)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_first_accent_may_come_late_in_a_csv(tmp_path, encoding):
    rows = pd.concat([table("early").replace("Ö", "B").assign(note="x" * 1000), table("Köln")])
    rows.to_csv(tmp_path / "t.csv", encoding=encoding)
    assert (tmp_path / "t.csv").read_bytes()[: 2**17].isascii()
    matches = {files.within: files for files in find_matches([tmp_path / "t.csv"])[0]}
    assert_is_game(read_match(matches["Köln"]))


def test_a_first_copy_that_is_cut_off_between_two_rows_is_named(tmp_path):
    table().to_csv(tmp_path / "t.csv")
    assert read_folder(tmp_path).problems == []
    table()[:-4].to_csv(tmp_path / "t.csv")
    assert read_folder(tmp_path).problems == ["t.csv may be cut off: its last frame has 5 of the 8 players."]


def test_a_file_may_hold_several_matches_and_a_match_lie_in_several_files(tmp_path):
    rows = pd.concat([table(1), table(2)])
    for period, part in rows.groupby("period"):
        part.to_parquet(tmp_path / f"{period}.parquet")
    matches, problems = find_matches(sorted(tmp_path.iterdir()))
    assert ([match.match_id for match in matches], problems) == (["1", "2"], [])
    for match in matches:
        assert_is_game(read_match(match))


def test_it_is_linked_to_the_actions_of_its_id_whichever_team_they_put_first(tmp_path):
    table("2024/25 final").to_parquet(tmp_path / "t.parquet")
    (files,), _ = find_matches([tmp_path / "t.parquet"])
    tracked = pd.DataFrame({"match_id": [files.match_id], "home_team_id": "A", "away_team_id": "B"})
    events = pd.DataFrame({"match_id": ["2024/25 final"], "home_team_id": "B", "away_team_id": "A", "kickoff": pd.NaT})
    links = link_fixtures(tracked, events, Identities(IDENTITIES.empty()))
    assert links.iloc[:, 1:].to_numpy().tolist() == [["A", "2024/25 final", "A"], ["B", "2024/25 final", "B"]]


def test_players_with_no_id_or_with_one_that_both_teams_use_never_merge():
    rows = table().replace({"player_id": {"101": "1", "201": "1", "102": None, "103": None}})
    match = match_from_table(rows)
    assert (match.seen.sum(axis=1) == 8).all()
    assert {"A-1", "Ö-1", None} < {player.player_id for player in match.players}


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda rows: rows.drop(columns="seconds"), "no column seconds"),
        (lambda rows: rows.assign(x=rows["x"] - 52.5, y=rows["y"] - 34), "from the bottom left"),
        (lambda rows: rows.assign(x=rows["x"] / 105, y=rows["y"] / 68), "in metres"),
        (lambda rows: rows.assign(x=rows["x"] / 1.05, y=rows["y"] / 0.68), "in metres"),
        (lambda rows: rows.assign(seconds=rows["seconds"] + 2700 * (rows["period"] - 1)), "from the period's start"),
        (lambda rows: rows.assign(y="left"), "y must be numbers"),
        (lambda rows: rows[rows["team_id"] != "A"], "two teams"),
        (lambda rows: rows[:0], "two teams"),
    ],
)
def test_a_table_that_cannot_be_right_is_refused_with_the_cause(spoil, problem):
    with pytest.raises(BadFile, match=problem):
        match_from_table(spoil(table()))


@pytest.mark.parametrize("name", ["t.parquet", "t.csv"])
def test_a_file_that_is_cut_off_is_named(tmp_path, name):
    file = tmp_path / f"tracking-{name}"
    file.write_bytes(SAVED_AS[name](table())[:-20])
    matches, (problem,) = find_matches([file])
    assert (matches, problem.file) == ([], file)


def test_the_real_twenty_minutes(shared_data):
    match = read_folder(shared_data / "idsse" / "twenty-minutes")
    assert (match.positions.shape, match.problems) == ((15_000, 22, 2), [])
    assert match.seen.all()
    assert (match.is_keeper.sum(), np.nanmax(match.ball_height)) == (2, pytest.approx(20.49))
