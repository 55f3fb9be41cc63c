import duckdb
import pytest

from footy_dagster.pressure import bands
from footy_dagster.storage.models import REFERENCE
from footy_dagster.storage.settings import Bands

# The home team is level, then a goal up early, and then a goal up at the end.
MATCH = """
create table matches as select 'm' as match_id, 'home' as home_team_id, 'away' as away_team_id;
create table periods as select 'm' as match_id, 1 as period, 0 as elapsed_before;
create table pregame_pressure as select 'm' as match_id, unnest(['home', 'away']) as team_id, 0.5 as pressure;
create table win_probability as
select 'm' as match_id, 1 as period, frame as start_seconds, frame + 1 as end_seconds, 0 as away_goals, *,
    away_pressure as home_defending_pressure, home_pressure as away_defending_pressure,
    null::integer as first_leg_lead
from (values (0, 0, 0.3, 0.4), (1, 1, 0.4, 0.2), (2, 1, 0.02, 0.9))
    as bins(frame, home_goals, home_pressure, away_pressure)
"""


@pytest.mark.parametrize(("formula", "last", "band"), [("scoring_or_conceding", 0.45, "high"), ("paper", 0.01, "low")])
def test_only_a_team_that_leads_feels_what_it_has_to_lose(formula, last, band):
    connection = duckdb.connect()
    connection.execute(MATCH)
    limits = bands.band_limits(REFERENCE / "bands", Bands(in_game=formula))
    rows = bands.time_bin_pressure(connection, formula, *limits).df().set_index("team_id")
    assert rows.loc["home", "pressure"].tolist() == pytest.approx([0.15, 0.2, last])
    assert rows.loc["away", "pressure"].tolist() == pytest.approx([0.2, 0.1, 0.45])
    assert rows.loc["home", "pressure_band"].tolist() == ["normal", "normal", band]
