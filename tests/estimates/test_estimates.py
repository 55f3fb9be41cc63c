from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from footy_dagster.actions.tables import SEASON_ROLES
from footy_dagster.defs import estimates as defs
from footy_dagster.estimates import tables
from footy_dagster.estimates.common import common_effects
from footy_dagster.estimates.estimate import Estimator, Evidence
from footy_dagster.estimates.measures import KINDS, steps_to_high
from footy_dagster.estimates.slopes import season_sums
from footy_dagster.storage.home import Home
from footy_dagster.storage.models import REFERENCE, Model
from tests.estimates import homes
from tests.running import query
from tests.steps import materialise

SHINER, CHOKER, FRONT_RUNNER = "p-03", "p-17", "p-26"
ASSETS = [defs.season_sums, defs.effect_priors, defs.forecast_model, defs.estimates, defs.half_estimates]
NO_ROLES = pd.Series(dtype=str)


def by_subject(panel, values):
    return np.bincount(panel.cells["subject"], values, len(panel.subjects))


def panel_of(folder, played, subject="player"):
    return defs.season_panels(homes.write(folder, played), "season")[subject]


def fitted(played, evidence):
    time_bins = played["time_bin_pressure"].assign(minutes=1, is_high=lambda rows: rows["pressure_band"] == "high")
    return Estimator.fit(evidence, steps_to_high(time_bins))


def estimate(folder, played, subject="player"):
    evidence = Evidence.of(panel_of(folder, played, subject), NO_ROLES)
    return fitted(played, evidence).estimate(evidence)


def in_matches(played, match_ids):
    return {
        name: rows[rows["match_id"].isin(match_ids)] if "match_id" in rows else rows for name, rows in played.items()
    }


def on_contribution(effects, kind):
    return effects[(effects["measure"] == "contribution") & (effects["pressure_kind"] == kind)].set_index("id")


def verdicts(rows):
    return rows["direction"][rows["direction"] != 0].to_dict()


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    played = homes.play(nerve={3: 0.2, 17: -0.2}, score={26: 0.05}, noise=0.005)
    evidence = Evidence.of(panel_of(tmp_path_factory.mktemp("planted"), played), NO_ROLES)
    estimator = fitted(played, evidence)
    return played, (estimator, evidence), *estimator.estimate(evidence)


def test_only_those_who_respond_to_pressure_shine_or_choke(planted):
    assert verdicts(on_contribution(planted[2], "total")) == {SHINER: 1, CHOKER: -1}


def test_a_response_to_the_score_is_kept_apart_although_pressure_follows_the_score(planted):
    response = on_contribution(planted[2], "score").loc[FRONT_RUNNER]
    assert response["effect"] == pytest.approx(0.05 * homes.BINS, rel=0.1)
    pressure = on_contribution(planted[2], "total").loc[FRONT_RUNNER]
    assert pressure["effect_low"] < 0 < pressure["effect_high"]


def test_an_effect_is_in_goals_per_90_from_an_average_moment_to_the_top_fifth(planted):
    pressure = planted[0]["time_bin_pressure"]["pressure"]
    step = pressure.nlargest(len(pressure) // 5).mean() - pressure.mean()
    effects = on_contribution(planted[2], "total")["effect"]
    assert (effects[SHINER] - effects[CHOKER]) / 2 == pytest.approx(0.2 * homes.BINS * step, rel=0.1)


def test_an_effect_follows_the_share_of_pressure_that_counts_as_high(planted):
    pressure = planted[0]["time_bin_pressure"]["pressure"]
    step = pressure.nlargest(len(pressure) // 20).mean() - pressure.mean()
    estimator, evidence = planted[1]
    effects = on_contribution(replace(estimator, high_share=0.05).estimate(evidence)[0], "total")["effect"]
    assert (effects[SHINER] - effects[CHOKER]) / 2 == pytest.approx(0.2 * homes.BINS * step, rel=0.1)


def test_the_forecast_finds_each_players_level_and_adds_his_effect(planted):
    forecasts = planted[3].set_index("id")
    ordinary = forecasts.drop([SHINER, CHOKER, FRONT_RUNNER])
    truth = homes.level(ordinary.index.str[2:].astype(int).to_numpy())
    assert np.abs(ordinary["expected_high_p90"] - truth).mean() < 0.06
    gain = forecasts["expected_high_p90"] - forecasts["expected_p90"]
    assert gain[SHINER] > 0.4
    assert gain[CHOKER] < -0.4


def test_the_forecasts_interval_covers_the_true_level_and_is_of_use(tmp_path):
    forecasts = estimate(tmp_path, homes.play(teams=40, seed=3))[1]
    truth = homes.level(forecasts["id"].str[2:].astype(int))
    low, high = forecasts["expected_high_low"], forecasts["expected_high_high"]
    assert truth.between(low, high).mean() > 0.85
    assert (high - low).median() / 2 < 1.645 * truth.std()


def test_a_players_own_matches_rule_out_what_he_has_not_and_leave_what_he_has(planted):
    effects = on_contribution(planted[2], "total")
    size = (effects.loc[SHINER, "effect"] - effects.loc[CHOKER, "effect"]) / 2
    assert effects.index[effects["ruled_out_above"] > size / 2].tolist() == [SHINER]
    assert effects.index[effects["ruled_out_below"] < -size / 2].tolist() == [CHOKER]
    ordinary = effects.drop([SHINER, CHOKER])
    assert 0.8 < ((ordinary["ruled_out_below"] < 0) & (ordinary["ruled_out_above"] > 0)).mean() < 1


def test_two_seasons_add_up_to_about_what_one_long_one_gives(planted, tmp_path):
    played, (estimator, _), whole, forecasts = planted
    ids = played["matches"]["match_id"]
    seasons = [Evidence.of(panel_of(tmp_path, in_matches(played, part)), NO_ROLES) for part in (ids[:100], ids[100:])]
    effects, found = estimator.estimate(Evidence.joined(seasons))
    assert found["expected_p90"].to_numpy() == pytest.approx(forecasts["expected_p90"].to_numpy())
    columns = ["matches", "effect", "ruled_out_below", "ruled_out_above"]
    pd.testing.assert_frame_equal(*(on_contribution(rows, "total")[columns] for rows in (effects, whole)), atol=0.1)


def test_what_pressure_does_to_all_defenders_is_found_and_the_score_is_not_taken_for_it(planted, tmp_path):
    played = homes.play(seed=4, nerve=dict.fromkeys(range(0, 60, 2), -0.05), score=dict.fromkeys(range(60), 0.05))
    number = played["players"]["player_id"].str[2:].astype(int)
    played["players"] = played["players"].assign(position=np.where(number % 2, "forward", "defender"))
    steps = planted[1][0].steps
    rows = common_effects(season_sums(panel_of(tmp_path, played), by_position=True)[1], steps)
    rows = rows.query("measure == 'contribution' and pressure_kind == 'total'").set_index("position")
    truth = pd.Series({"all": -0.025, "defender": -0.05, "forward": 0}) * homes.BINS * steps["total"]
    margin = rows["effect_high"] - rows["effect"]
    assert ((rows["effect"] - truth).abs() < 1.5 * margin).all()
    assert rows.loc["defender", "effect_high"] < rows.loc["forward", "effect_low"]


def shared_slopes(folder, pressure, worth):
    """Of all players' contribution, by kind. Both functions take the time bins or the actions."""
    played = homes.play(seed=5, matches=120, noise=0.002)
    for name in ("time_bin_pressure", "action_values"):
        played[name] = played[name].assign(pressure=pressure, scoring_pressure=pressure, defending_pressure=pressure)
    played["action_values"]["contribution"] += worth(played["action_values"]).to_numpy() / homes.BINS
    rows = common_effects(season_sums(panel_of(folder, played), by_position=True)[1], dict.fromkeys(KINDS, 1))
    return rows.query("measure == 'contribution' and position == 'all'").set_index("pressure_kind")


@pytest.mark.parametrize(("kind", "leads"), [("total", [-1, 0, 1]), ("chasing", [-1]), ("defending", [1])])
def test_a_slope_is_the_true_one_although_pressure_rises_within_a_spell(tmp_path, kind, leads):
    def pressure(rows):
        return rows["pregame_pressure"] * np.where(rows["time_bin"] % 10, 0.6, 0.4)

    found = shared_slopes(
        tmp_path, pressure, lambda rows: rows["pressure"] * np.sign(rows["goal_difference"]).isin(leads)
    )
    assert found.loc[kind, "effect"] == pytest.approx(1, abs=0.04)


def test_what_all_sides_do_late_when_behind_or_ahead_is_no_effect_of_pressure(tmp_path):
    def late(rows):
        return np.sign(rows["goal_difference"]) * (rows["time_bin"] / 100) ** 2

    found = shared_slopes(tmp_path, lambda rows: rows["pregame_pressure"] * late(rows).abs(), late)
    assert found.loc[["chasing", "defending"], "effect"].tolist() == pytest.approx([0, 0], abs=0.06)


def test_what_follows_a_spells_start_does_not_change_its_pressure(tmp_path):
    played = homes.play(teams=2, matches=1)
    bins = played["time_bin_pressure"].assign(goal_difference=0, pressure_band="normal")
    played["time_bin_pressure"] = bins.assign(pressure=bins["time_bin"] / 100)
    spells = panel_of(tmp_path, played).spells.query("team_id == 't-0'")
    assert spells["pressure"].tolist() == pytest.approx([*np.arange(10) / 10, 0.95])


def test_one_lucky_goal_under_pressure_is_no_verdict(tmp_path):
    played = homes.play(seed=1, noise=0.005)
    actions = played["action_values"] = played["actions"].reset_index(drop=True)
    actions.loc[actions["pressure"][actions["player_id"] == SHINER].idxmax(), "contribution"] = 1.0
    assert verdicts(on_contribution(estimate(tmp_path, played)[0], "total")) == {}


def test_a_team_whose_players_all_choke_chokes(tmp_path):
    played = homes.play(seed=2, nerve=dict.fromkeys(range(homes.SIDE), -0.1))
    effects, _ = estimate(tmp_path, played, "team")
    assert verdicts(on_contribution(effects, "total")) == {"t-0": -1}


def test_a_substitute_has_his_own_minutes_and_actions(tmp_path):
    played = homes.play(teams=2, matches=1)
    played["appearances"].loc[played["appearances"]["player_id"] == "p-00", "elapsed_on"] = 54 * 60
    panel = panel_of(tmp_path, played)
    assert by_subject(panel, panel.cells["minutes"])[:2] == pytest.approx([36, 90])
    assert by_subject(panel, panel.by_cell("actions"))[:2].tolist() == [8, 20]
    assert by_subject(panel, panel.by_cell("forward"))[:2].tolist() == [40, 100]


def test_goals_prevented_count_in_a_keepers_contribution_and_are_no_actions(tmp_path):
    played = homes.play(teams=2, matches=1)
    before = panel_of(tmp_path, played)
    shot = played["actions"].query("team_id == 't-1'")[:1]
    played["shots_faced"] = shot.assign(team_id="t-0", player_id="p-00", goals_prevented=0.25)
    after = panel_of(tmp_path, played)
    gain = by_subject(after, after.by_cell("contribution") - before.by_cell("contribution"))
    assert gain == pytest.approx([0.25, *[0] * 9], abs=1e-6)
    assert after.by_cell("actions").tolist() == before.by_cell("actions").tolist()


@pytest.mark.parametrize("matches", [1, 3])
def test_in_a_tiny_home_everyone_has_a_row_and_nobody_a_verdict(tmp_path, matches):
    shipped = Estimator.load(REFERENCE / defs.PRIORS, REFERENCE / defs.FORECAST, 0.2)["player"]
    panel = panel_of(tmp_path, homes.play(teams=2, matches=matches, nerve={3: 5}))
    effects, forecasts = shipped.estimate(Evidence.of(panel, NO_ROLES))
    assert len(forecasts) == len(on_contribution(effects, "total")) == 2 * homes.SIDE
    assert np.isfinite(forecasts["expected_high_p90"]).all()
    assert ((effects["effect_low"] < 0) & (effects["effect_high"] > 0) & (effects["direction"] == 0)).all()


def test_an_empty_home_builds(tmp_path):
    store = materialise(Home.at(tmp_path), ASSETS)
    assert store.files(tables.OWN_EFFECTS)
    assert store.read(tables.OWN_EFFECTS).empty


def build(folder, seasons, **options):
    home = Home.at(folder)
    for season, played in seasons.items():
        store = homes.write(home.tables, played, season)
        store.write(SEASON_ROLES, played["players"].assign(role="striker", stated=True, actions=1), season)
    store = materialise(home, ASSETS, **options)
    return {
        table: store.read(table) for table in (tables.PRESSURE_FORECASTS, tables.OWN_EFFECTS, tables.HALF_ESTIMATES)
    }


def add_a_cup(folder, league):
    """The forecasts of the league must stay as they are. Returns the cup."""
    cup = homes.play(teams=2, matches=2, seed=1, noise=1)
    cup = {name: rows.replace({"^([mtp])-": r"\1-cup-"}, regex=True) for name, rows in cup.items()}
    before, after = build(folder, {"league": league}), build(folder, {"cup": cup})
    forecasts = after[tables.PRESSURE_FORECASTS]
    is_new = forecasts["id"].str.contains("cup")
    assert is_new.sum() == 12
    pd.testing.assert_frame_equal(forecasts[~is_new].reset_index(drop=True), before[tables.PRESSURE_FORECASTS])
    pd.testing.assert_frame_equal(after[tables.HALF_ESTIMATES], before[tables.HALF_ESTIMATES])
    return cup


def test_unrelated_matches_move_no_forecast_in_a_small_home(tmp_path):
    add_a_cup(tmp_path, homes.play(teams=2, matches=14))
    assert Model(Home.at(tmp_path).models / defs.FORECAST).is_reference


def test_a_homes_own_models_hold_until_a_refit_which_gives_a_fresh_homes_results(tmp_path):
    league = homes.play(teams=2, matches=30)
    cup = add_a_cup(tmp_path / "grown", league)
    assert not Model(Home.at(tmp_path / "grown").models / defs.FORECAST).is_reference
    fresh = build(tmp_path / "fresh", {"league": league, "cup": cup})
    for table, rows in build(tmp_path / "grown", {}, refit=True).items():
        pd.testing.assert_frame_equal(rows, fresh[table], check_exact=True)


def test_the_estimates_rest_on_the_same_figures_as_the_ratings(demo_home):
    [(players, worst)] = query(
        demo_home,
        """
        select count(*), max(abs(average - contribution_p90))
        from player_pressure_effects join player_ratings using (player_id)
        where measure = 'contribution' and pressure_kind = 'total' and pressure_band = 'all' and minutes > 900
        """,
    )
    assert players > 50
    assert worst < 0.02


def test_volume_repeats_better_than_the_papers_figure(demo_home):
    repeats = dict(
        query(
            demo_home,
            """
            select rating, split_half_correlation from rating_reliability
            where subject = 'player' and pressure_band = 'high' and detail = 'all'
            """,
        )
    )
    assert repeats["actions_p90"] > repeats["contribution_p90"] + 0.2
