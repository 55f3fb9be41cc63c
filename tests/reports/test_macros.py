"""The table macros, on a league small enough to check by hand."""

import re
import shutil
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

from footy_dagster.sources import events
from tests.running import query

QUERIES = re.findall(r"```sql\n(.*?)```", (Path(__file__).parents[2] / "docs/queries.md").read_text(), re.S)

# P plays twice for B and then moves to A. Q is always with A. Each band lasts 30 minutes.
LEAGUE = """
insert into teams by name select unnest(['A', 'B']) as team_id, team_id as team;
insert into players by name
    select unnest(['P', 'Q']) as player_id, player_id as player, 'forward' as position,
        unnest(['2000-03-02', '2000-03-01'])::date as birth_date;
insert into matches by name
    select unnest(['1', '2', '3']) as match_id, unnest(['2020-01-01', '2020-02-01', '2020-03-01
        20:00'])::timestamp as kickoff,
        'L' as competition, unnest(['old', 'old', 'new']) as season, 'A' as home_team_id, 'B' as away_team_id;
insert into appearances by name
    select match_id, player_id, if(player_id = 'P' and match_id < '3', 'B', 'A') as team_id, 90 as minutes
    from matches, players;
insert into player_band_minutes by name
    select match_id, player_id, team_id, unnest(['low', 'normal', 'high', 'all']) as pressure_band,
        unnest([30, 30, 30, 90]) as minutes
    from appearances;
create temp table play as
    select row_number() over () as action_id, * from (values
        ('1', 'P', 'foul', 'high', 100, 34, null, null, -0.2, -0.02),
        ('2', 'P', 'foul', 'high', 95, 30, null, null, -0.4, -0.04),
        ('2', 'P', 'foul', 'high', 95, 30, null, null, 0, -0.005),
        ('2', 'P', 'bad_touch', 'high', 95, 30, null, null, 0, null),
        ('3', 'P', 'shot', 'low', 95, 30, null, null, 0.9, 0.1),
        ('1', 'Q', 'throw_in', 'high', 95, 0, 98, 30, 0.3, 0),
        ('1', 'Q', 'throw_in', 'high', 50, 0, 60, 5, 0.3, 0),
        ('2', 'Q', 'throw_in', 'high', 50, 68, 65, 60, 0.3, 0),
        ('2', 'Q', 'throw_in', 'high', 50, 68, 51, 50, 0, 0),
        ('2', 'P', 'throw_in', 'high', 50, 68, 40, 60, 0, 0)
    ) v (match_id, player_id, action_type, pressure_band, start_x, start_y, end_x, end_y, contribution,
        decision)
    join (select match_id, player_id, team_id from appearances) using (match_id, player_id);
insert into actions by name select * exclude (pressure_band, contribution, decision) from play;
insert into action_ratings by name
    select match_id, action_id, pressure_band, contribution, decision, decision as event_decision from play;
insert into match_action_totals by name
    select match_id, team_id, player_id, pressure_band, action_type, count(*) as actions,
        sum(contribution) as contribution, sum(decision) as decision
    from play group by all;
insert into minutes_needed values (0, 0);
insert into player_ratings from player_ratings_in(competition := 'L');
insert into player_action_ratings from player_action_ratings_in(competition := 'L');
"""


@pytest.fixture
def league(demo_home, tmp_path):
    with duckdb.connect(shutil.copy(demo_home.warehouse, tmp_path / "league.duckdb")) as connection:
        for (table,) in connection.sql("select table_name from duckdb_tables()").fetchall():
            connection.execute(f"truncate {table}")
        yield connection.execute(LEAGUE)


def row(connection, sql):
    (only,) = connection.sql(sql).fetchall()
    return only


@pytest.mark.parametrize(
    ("cut", "minutes", "per_90"),
    [
        ("", 270, 0.1),
        ("club := 'B'", 180, -0.3),
        ("season := 'new'", 90, 0.9),
        ("since := '2020-02-01', until := '2020-03-01'", 180, 0.25),
    ],
)
def test_a_player_who_moved_is_one_player_and_can_be_cut(league, cut, minutes, per_90):
    sql = (
        f"select minutes, contribution_p90 from player_ratings_in({cut}) where player_id = 'P' and "
        "pressure_band = 'all'"
    )
    assert row(league, sql) == pytest.approx((minutes, per_90))


def test_a_profile_has_the_latest_club_and_the_age_on_the_last_day(league):
    assert league.sql("select team, age from player_profiles() order by player_id").fetchall() == [
        ("A", 19),
        ("A", 20),
    ]
    assert row(league, "select distinct player from young_players(max_age := 19)") == ("P",)


def test_signings_are_rated_at_their_former_clubs_only(league):
    columns = "player, former_club, minutes, contribution_p90, position_p90"
    found = row(league, f"select {columns} from signings('A') where pressure_band = 'all'")
    assert found == ("P", "B", 180, pytest.approx(-0.3), pytest.approx(0.2))
    assert row(league, "select minutes from signings('B', targets := ['Q']) where pressure_band = 'all'") == (270,)
    assert league.sql("from signings('B')").fetchall() == []


def test_poor_decisions_leave_out_small_costs_and_bad_touches(league):
    sql = "select action_type, zone, times, times_p90, cost_p90 from poor_decisions('P') where pressure_band = 'high'"
    assert row(league, sql) == ("foul", "opposing box", 2, 2, pytest.approx(0.06))
    shares = "select decisions, share, expected_times_p90 from poor_decisions('P') where pressure_band = 'high'"
    assert row(league, shares) == pytest.approx((3, 2 / 3, 2))
    low, high = row(league, "select times_p90_low, times_p90_high from poor_decisions('P') where pressure_band = 'low'")
    assert (low, high) == pytest.approx((0, 1.645**2))


def test_throw_ins_are_shared_out_by_direction_beside_the_other_teams(league):
    sql = "select direction, share, league_share from throw_ins('A') where third = 'all'"
    assert league.sql(sql).fetchall() == [
        ("back", 0, 1),
        ("forward", 0.5, 0),
        ("into the box", 0.25, 0),
        ("square", 0.25, 0),
    ]


def test_a_shift_is_high_less_low_with_both_errors_in_its_interval(league):
    columns = "low, high, change, change_high - change, typical_change"
    sql = f"select {columns} from player_shifts('P') where action_type = 'all' and measure = 'contribution_p90'"
    # Per 90 by match, P has 0, 0 and 2.7 when it is low, and -0.6, -1.2 and 0 when it is high. Q gains 0.9.
    # In the high band his variance of 0.12 is blended with its mean with Q's, 0.195.
    margin = 1.645 * (0.81 + (90 * 0.12 + 900 * 0.195) / 990) ** 0.5
    assert row(league, sql) == pytest.approx((0.9, -0.6, -1.5, margin, -0.3))


def test_a_players_double_is_his_best_replacement_unless_filtered_out(edited, ids):
    player = ids["player"]
    copies = (
        f"insert into {table} select * replace ('double' as player_id) from {table} where player_id = '{player}';"
        for table in ("players", "appearances", "player_action_ratings")
    )
    home = edited("".join(copies))
    found = query(home, f"select player_id, likeness, position from replacements('{player}')")
    assert found[0][:2] == ("double", 100)
    assert found[1][1] < 100
    assert not {"goalkeeper", player} & {value for one in found for value in one}
    assert query(home, f"select distinct position from replacements('{player}', plays_as := 'defender')") == [
        ("defender",)
    ]
    assert query(home, f"from replacements('{player}', max_age := 5)") == []


@pytest.mark.parametrize(
    ("shared", "noise", "finding"), [(1, 1, "alike"), (0, 1, "different"), (1, 6, "cannot decide")]
)
def test_the_fatigue_test_allows_for_noise(league, shared, noise, finding):
    random = np.random.default_rng(0)
    skill, other = random.normal(size=(2, 1000))
    truths = {"high": skill, "late": skill if shared else other}
    planted = pd.concat(
        pd.DataFrame(
            {
                "player_id": range(1000),
                "phase": phase,
                "contribution_p90": truth + random.normal(0, noise, 1000),
            }
        )
        for phase, truth in truths.items()
    ).assign(minutes=100, contribution_p90_se=noise)
    league.register("planted", planted)
    cut = "season := null, competition := null, club := null, since := null, until := null"
    league.execute(f"create or replace macro fatigue_ratings({cut}) as table from planted")
    correlation, found = row(league, "select correlation, finding from fatigue_test()")
    assert correlation < 0.6
    assert found == finding


def test_the_phases_of_the_fatigue_test_add_up_to_a_players_whole(demo_home):
    [(players, minutes, goals)] = query(
        demo_home,
        """select count(*), max(abs(parts.minutes - whole.minutes)),
            max(abs(goals - contribution_p90 * whole.minutes))
        from (select player_id, sum(minutes) as minutes, sum(contribution_p90 * minutes) as goals from
            fatigue_ratings() group by 1) parts
        join player_ratings as whole using (player_id) where pressure_band = 'all'""",
    )
    assert players > 10
    assert (minutes, goals) == pytest.approx((0, 0), abs=0.01)


def test_a_cut_that_leaves_none_of_his_matches_out_gives_his_stored_rows(demo_home, ids):
    columns = "pressure_band, action_type, eligible, actions, round(contribution_p90_se, 6)"
    stored, cut = (
        query(demo_home, f"select {columns} from {source} where player_id = '{ids['player']}' order by all")
        for source in ("player_action_ratings", "player_action_ratings_in(since := '1900-01-01')")
    )
    assert stored
    assert stored == cut


@pytest.mark.parametrize("sql", QUERIES, ids=range(len(QUERIES)))
def test_each_query_in_the_docs_answers_in_a_renamed_and_attached_file(demo_home, ids, tmp_path, sql):
    [(season, competition)] = query(
        demo_home, f"select season, competition from matches where match_id = '{ids['match']}'"
    )
    stand_ins = {
        r"wyscout-(1611|1612|1631|3159)": ids["team"],
        r"wyscout-(26150|40810|370)": ids["player"],
        r"wyscout-(49872|207143)": ids["other"],
        "2017/18": season,
        r"\w+ first division": competition,
        "mahrez": "a",
        r"max_age := \d+": "max_age := 40",
        "2018-01-01": "1900-01-01",
    }
    sql = re.sub(
        "|".join(stand_ins),
        lambda found: next(text for form, text in stand_ins.items() if re.fullmatch(form, found[0])),
        sql,
    )
    shutil.copy(demo_home.warehouse, tmp_path / "renamed.duckdb")
    with duckdb.connect() as connection:
        connection.execute(f"attach '{tmp_path}/renamed.duckdb' as club_data (read_only); use club_data")
        assert connection.sql(sql).fetchall()


def test_the_macros_avoid_the_one_function_that_duckdb_1_4_cannot_read_back(demo_home):
    bodies = query(demo_home, "select macro_definition from duckdb_functions() join use_cases on macro = function_name")
    assert len(bodies) > 20
    assert not [body for (body,) in bodies if re.search(r'\bif"?\(', body, re.I)]


def test_styles_know_each_event_provider_and_take_plain_tables_for_one():
    source = (Path(__file__).parents[2] / "dbt_project/macros/use_cases/recruitment.sql").read_text()
    (call,) = re.findall(r"regexp_extract\(match_id.*", source)
    ids = [*(f"{name}-1" for name in events.PROVIDERS if name != "plain"), "J03WMX", "2024-05-01"]
    found = duckdb.execute(f"select {call} from unnest(?) as given (match_id)", [ids]).fetchall()
    assert [name for (name,) in found] == [own.removesuffix("-1") for own in ids[:-2]] + ["", ""]


def test_any_providers_id_or_name_finds_the_same_rows(league):
    league.execute("""
        insert into identities by name select unnest(['player', 'team']) as kind, 'other-1' as provider_id,
            unnest(['P', 'B']) as id;
        insert into competition_names values ('Liga', 'L', 'user')""")
    for ours, theirs in {
        "poor_decisions('P')": "poor_decisions('other-1')",
        "player_shifts('P')": "player_shifts('other-1')",
        "signings('A', targets := ['P'])": "signings('A', targets := ['other-1'])",
        "team_matches(club := 'B', competition := 'L')": "team_matches(club := 'other-1', competition := 'Liga')",
    }.items():
        found = league.sql(f"from {ours} order by all").fetchall()
        assert found
        assert league.sql(f"from {theirs} order by all").fetchall() == found


def test_a_young_regular_is_listed_whatever_his_minutes_in_the_bands(league):
    league.execute("update minutes_needed set band_minutes = 1000; update players set role = 'striker'")
    ranked = "select player, pressure_band from young_players(plays_as := 'striker', competition := 'L')"
    assert sorted(league.sql(f"{ranked} where contribution_percentile is not null").fetchall()) == [
        (player, band) for player in "PQ" for band in ("all", "normal")
    ]


def test_replacements_share_his_role_and_stay_on_the_scale(demo_home, ids):
    player = ids["player"]
    found = query(demo_home, f"select list(distinct role), min(likeness), max(likeness) from replacements('{player}')")
    [(roles, least, most)] = found
    assert [tuple(roles)] == query(demo_home, f"select role from players where player_id = '{player}'")
    assert 0 < least < most < 100


def test_a_provider_that_records_more_dribbles_does_not_change_a_style(edited, ids):
    copies = "".join(
        f"""insert into {table} select * replace ('other-' || player_id as player_id{changes}) from {table};"""
        for table, changes in {
            "players": "",
            "appearances": ", 'other-' || match_id as match_id",
            "match_action_totals": ", 'other-' || match_id as match_id, "
            "if(action_type = 'dribble', 3, 1) * actions as actions",
            "player_action_ratings": ", if(action_type = 'dribble', 3, 1) * actions_p90 as actions_p90",
        }.items()
    )
    home = edited(f"{copies} insert into matches select * replace ('other-' || match_id as match_id) from matches")
    [(nearest, likeness)] = query(home, f"select player_id, likeness from replacements('{ids['player']}') limit 1")
    assert (nearest, likeness) == (f"other-{ids['player']}", pytest.approx(100))


def test_a_player_who_left_is_not_picked_but_was_while_he_was_there(league):
    league.execute("update appearances set team_id = 'B' where player_id = 'P' and match_id < '3'")
    assert league.sql("select player from line_up('B')").fetchall() == []
    assert row(league, "select player, left_for from line_up('B', everyone := true)") == ("P", "A")
    assert row(league, "select player from line_up('B', until := '2020-02-15')") == ("P",)
    league.execute("update matches set is_cup = true where match_id = '3'")
    assert row(league, "select player from line_up('B')") == ("P",)


def test_something_rare_that_he_never_did_has_no_narrow_interval(league):
    # P's one shot came under low pressure. Q, given one in another band, has the same nothing in every low spell.
    league.execute("""insert into match_action_totals by name select '1' as match_id, 'A' as team_id, 'Q' as player_id,
        'high' as pressure_band, 'shot' as action_type, 1 as actions, 0 as contribution""")
    sql = """select contribution_p90_se, actions_p90_se from player_action_ratings_in(competition := 'L')
        where player_id = 'Q' and action_type = 'shot' and pressure_band = 'low'"""
    # P's error is 0.9 and Q's own is 0, each from 90 minutes, and their mean variance counts as 900.
    assert row(league, sql) == pytest.approx(((0.81 / 2 * 900 / 990) ** 0.5, 2**0.5))


def test_a_standing_is_his_place_among_the_regulars_in_his_role(league):
    league.execute("update match_action_totals set open_play = if(action_type = 'throw_in', 0, contribution)")
    sql = """select player, per_90, role_per_90, place, regulars from player_standings(competition := 'L')
        where measure = 'open_play' order by place"""
    assert league.sql(sql).fetchall() == [
        ("P", pytest.approx(0.1), pytest.approx(0.05), 1, 2),
        ("Q", 0, pytest.approx(0.05), 2, 2),
    ]


@pytest.mark.parametrize("kind", ["player", "team"])
def test_chasing_level_and_protecting_add_up_to_the_high_band(demo_home, ids, kind):
    parts = f"select sum(minutes), weighted_avg(contribution_p90, minutes) from {kind}_game_states('{ids[kind]}')"
    whole = f"select minutes, contribution_p90 from {kind}_ratings where {kind}_id = '{ids[kind]}'"
    [found], [expected] = query(demo_home, parts), query(demo_home, f"{whole} and pressure_band = 'high'")
    assert found == pytest.approx(expected, abs=0.01)
    assert len(query(demo_home, f"from {kind}_game_states('{ids[kind]}', band := 'all')")) == 3


@pytest.mark.parametrize(("table", "figure"), [("keeper", "goals_prevented"), ("defending", "adjusted_ball_wins_p90")])
def test_keeping_and_defending_can_be_cut(demo_home, table, figure):
    dated = "player_id in (select player_id from player_profiles(since := '1900-01-01'))"
    stored, same, none = (
        query(demo_home, f"select player_id, round({figure}, 6) from {table}_ratings{cut} where {dated} order by all")
        for cut in ("", "_in(since := '1900-01-01')", "_in(until := '1900-01-01')")
    )
    assert stored == same != none == []
