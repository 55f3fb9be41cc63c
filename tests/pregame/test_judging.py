from itertools import islice

import lightgbm
import numpy as np
import pandas as pd
import pytest
import typer
from typer.testing import CliRunner

from footy_dagster.actions.tables import MATCHES, TEAMS
from footy_dagster.commands.judge import judge
from footy_dagster.commands.reference import reference
from footy_dagster.errors import FootyError
from footy_dagster.pressure.pregame import rating
from footy_dagster.pressure.pregame.judgments import agreement, agreement_between_judges
from footy_dagster.pressure.pregame.questions import questions
from footy_dagster.pressure.pregame.ranker import fit_ranker, load_ranker, ranker_inputs, save_ranker
from footy_dagster.pressure.pregame.tables import PREGAME_FEATURES
from footy_dagster.sources.club_inputs import Inputs, read_own_judgments
from footy_dagster.sources.judgments import read_judgments
from footy_dagster.storage.home import Home
from footy_dagster.storage.store import Store
from tests.pregame.leagues import build, club_names, event_tables, season

NOW = season(club_names(12), 2020)


@pytest.fixture(scope="module")
def fixtures(tmp_path_factory):
    return build(tmp_path_factory.mktemp("league"), NOW, [season(club_names(12), 2019)], simulated=True)[0]


def random_pairs(taste, count, seed=0):
    a, b = np.random.default_rng(seed).integers(len(taste), size=(2, count))
    first = taste[a] > taste[b]
    return pd.DataFrame({"more": np.where(first, a, b), "less": np.where(first, b, a)})[a != b]


def own_judgments(folder, fixtures, pairs, judge="Ann"):
    a, b = (fixtures.loc[pairs[side]].reset_index() for side in ("more", "less"))
    rows = {"date_a": a["date"], "team_a": a["team"], "date_b": b["date"], "team_b": b["team"]}
    pd.DataFrame({"judge": judge, **rows, "more_pressure": "a"}).to_csv(folder / "own.csv", index=False)
    return read_own_judgments([folder / "own.csv"])


def test_the_ranker_learns_a_taste_and_survives_saving(tmp_path, fixtures):
    inputs = ranker_inputs(fixtures)
    taste = (10 * inputs["importance"] - inputs["form_against_elo"]).to_numpy()
    ranker = fit_ranker(inputs, random_pairs(taste, 400))
    assert agreement(ranker.scores(inputs), random_pairs(taste, 400, seed=1)) > 0.9
    assert np.quantile(ranker.pressure(inputs), [0, 0.5, 1]) == pytest.approx([0.25, 0.625, 1], abs=0.03)
    save_ranker(ranker, tmp_path)
    assert np.array_equal(load_ranker(tmp_path).pressure(inputs), ranker.pressure(inputs))


def rate(fixtures, own):
    ranker, metrics = rating.Judged.of(fixtures, own).ranker()
    return rating.pressure_of(ranker, fixtures), metrics


def test_compiled_trees_send_missing_values_where_lightgbm_does(fixtures):
    inputs = ranker_inputs(fixtures)
    inputs = inputs.mask(np.random.default_rng(0).random(inputs.shape) < 0.2)
    shipped = load_ranker(rating.SHIPPED_RANKER)
    for ranker in (shipped, fit_ranker(inputs, random_pairs(inputs.isna().sum(axis=1).to_numpy(), 400))):
        booster = lightgbm.Booster(model_str=ranker.stages[0][1].booster)
        expected = booster.predict(inputs[booster.feature_name()].to_numpy(np.float32))
        assert ranker.scores(inputs) == pytest.approx(expected, abs=1e-4)


def test_another_league_gets_the_reference_ranker_and_says_so(fixtures):
    pressure, metrics = rate(fixtures, Inputs())
    assert metrics["trained_on"][0].startswith("reference ranker")
    stakes = ranker_inputs(fixtures)["top_stake"]
    assert pressure[stakes > 0.3].mean() > pressure[stakes == 0].mean() + 0.3
    assert not rating.Judged.of(fixtures, Inputs()).match_ids


def test_a_homes_own_judgments_are_never_shipped(tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTY_HOME", str(tmp_path))
    Home.at().judgments_file.touch()
    with pytest.raises(FootyError, match="without judgments of its own"):
        reference(tmp_path / "shipped")
    assert not (tmp_path / "shipped").exists()


def test_own_judgments_take_over_as_they_grow(tmp_path, fixtures):
    contrary = fixtures["form_against_elo"].to_numpy()
    unseen = random_pairs(contrary, 1000, seed=1)
    counts = 5, 20, 150, 600
    rated = [rate(fixtures, own_judgments(tmp_path, fixtures, random_pairs(contrary, count))) for count in counts]
    pressures = [pressure for pressure, _ in rated]
    shares = [agreement(pressure, unseen) for pressure in pressures]
    assert shares == sorted(shares)
    assert np.array_equal(pressures[0], rate(fixtures, Inputs())[0])
    assert np.corrcoef(pressures[0], pressures[1])[0, 1] > 0.9
    assert shares[3] > 0.9
    assert "agreement with judge ann" in rated[3][1]["metric"].tolist()


def test_an_adapted_ranker_is_saved_whole_and_holds_until_what_it_learnt_from_changes(tmp_path, fixtures):
    pairs = random_pairs(fixtures["form_against_elo"].to_numpy()[:100], 50)
    own = own_judgments(tmp_path, fixtures, pairs)
    (judged := rating.Judged.of(fixtures, own)).fit(tmp_path)
    assert np.array_equal(rating.pressure_of(load_ranker(tmp_path), fixtures), rate(fixtures, own)[0])
    assert rating.Judged.of(fixtures[:150], own).state == judged.state
    assert rating.Judged.of(fixtures.assign(ambition=1), own).state != judged.state
    pairs.iloc[0] = pairs.iloc[0].to_numpy()[::-1].copy()
    assert rating.Judged.of(fixtures, own_judgments(tmp_path, fixtures, pairs)).state != judged.state


def test_judgments_at_random_earn_no_held_out_agreement(tmp_path, fixtures):
    noise = random_pairs(np.random.default_rng(0).random(len(fixtures)), 300)
    _, metrics = rate(fixtures, own_judgments(tmp_path, fixtures, noise))
    assert metrics.set_index("metric")["value"]["agreement with this home's judges"] < 0.6


def test_judgments_of_unknown_fixtures_are_reported(tmp_path, fixtures):
    own = own_judgments(tmp_path, fixtures.assign(team="Elsewhere"), pd.DataFrame({"more": [0], "less": [9]}))
    ((file, problem),) = rating.unknown_fixtures(rating.own_pairs(own, fixtures))
    assert file.name == "own.csv"
    assert problem.endswith("1, from line 2")


def test_agreement_between_judges_counts_each_two_answers_to_a_pair():
    pairs = pd.DataFrame({"low": [0, 0, 0, 2], "high": [1, 1, 1, 3], "more": [0, 0, 1, 2]})
    assert agreement_between_judges(pairs) == (pytest.approx(1 / 3), 3)


def test_questions_are_new_close_calls_with_some_from_another_judge(fixtures):
    inputs = ranker_inputs(fixtures)
    scores = load_ranker(rating.SHIPPED_RANKER).scores(inputs)
    others = pd.DataFrame({"judge": "bo", "low": [0], "high": [200]})
    asked = np.sort(list(islice(questions(inputs, scores, others, "ann", np.random.default_rng(0)), 30)))
    assert len(np.unique(asked, axis=0)) == 30
    assert asked[4].tolist() == [0, 200]
    assert np.median(np.abs(np.diff(scores[asked]))) < scores.std() / 2


def test_stopping_the_command_loses_no_answer(tmp_path, monkeypatch, fixtures):
    monkeypatch.setenv("FOOTY_HOME", str(tmp_path))
    home, app = Home.at(), typer.Typer()
    app.command()(judge)
    assert "no fixtures to judge" in str(CliRunner().invoke(app, ["--name", "Ann"]).exception)
    for table, rows in zip(
        (MATCHES, TEAMS, PREGAME_FEATURES), (*event_tables(NOW, simulated=True), fixtures), strict=True
    ):
        Store(home.tables).write(table, rows)
    shown = CliRunner().invoke(app, ["--name", "Ann"], input="1\nwhat\ns\n2\n")
    CliRunner().invoke(app, [], input="Bo\n1\nq\n")
    assert "league match" in shown.output
    saved = read_judgments(home.judgments_file)
    assert saved[["judge", "more_pressure"]].to_numpy().tolist() == [["Ann", "a"], ["Ann", "b"], ["Bo", "a"]]
    assert rating.own_pairs(read_own_judgments([home.judgments_file]), fixtures)["found"].all()


def test_no_validation_fixture_is_among_the_training_fixtures():
    def judged(name):
        rows = read_judgments(rating.SHIPPED_JUDGMENTS / f"{name}.csv")
        return {(row[f"date_{side}"], row[f"team_{side}"]) for _, row in rows.iterrows() for side in "ab"}

    assert len(judged("validation")) == 20
    assert judged("validation").isdisjoint(judged("judgments"))
