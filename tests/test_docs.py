"""The manual's examples give what they promise. Those of queries.md are in reports/test_macros.py."""

import re
import runpy
from pathlib import Path

import pytest

from footy_dagster.storage.settings import Settings, read_settings
from footy_dagster.storage.snapshots import connect

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    pattern = re.compile(rf"```{language}\n(.*?)```", re.DOTALL)
    pages = (page for page in PAGES if page.name != "queries.md")
    return [pytest.param(text, id=page.name) for page in pages for text in pattern.findall(page.read_text())]


# What a reader would take each column to mean, on the demo's data.
PLAUSIBLE = {
    "pressure": "0.25 <= pressure <= 1",
    "p_home": "abs(p_home + p_draw + p_away - 1) < 1e-6",
    "effect": "effect_low <= effect <= effect_high",
    "expected_rate": "0.5 < rate_low < expected_rate < rate_high <= 1",
    "game_state": "game_state in ('chasing', 'level', 'protecting') and actions > 1000",
    "mean_speed": "1 < mean_speed < 5",
    "best_share": "0 <= best_share <= 1 and 0 <= physical_pressure_avg <= 1",
    "owned_space": "0 < owned_space < 1",
    "dangerous_space": "0 < dangerous_space < 1 and 0.2 < territory < 0.8",
    "danger_opened": "0 < danger_opened < 0.3",
    "at_start": "0.3 < at_start < 1",
    "split_half_correlation": "~(abs(split_half_correlation) > 1)",
    "linked_by": "(linked_by == 'own id') == (provider_id == id)",
    "role_percentile": "0 <= role_percentile <= 100",
    "baseline": "0 < value <= 1 and tested_rows > 0",
}
# The examples name real teams and matches.
IN_THE_DEMO = {
    "'Everton'": "(select min(team) from team_ratings)",
    "'wyscout-2499820'": "(select max(match_id) from win_probability)",
}


@pytest.mark.parametrize("sql", blocks("sql"))
def test_each_query_gives_rows_with_plausible_values(demo_home, sql):
    for real, simulated in IN_THE_DEMO.items():
        sql = sql.replace(real, simulated)
    with connect(demo_home) as connection:
        rows = connection.sql(sql).df()
    assert len(rows)
    assert list(rows.columns[rows.isna().all()]) == []
    rules = [rule for column, rule in PLAUSIBLE.items() if column in rows]
    assert rules, "Add a rule for one of this query's columns"
    assert [rule for rule in rules if not rows.eval(rule).all()] == []


@pytest.mark.parametrize("text", blocks("toml"))
def test_each_example_of_settings_is_valid(tmp_path, text):
    (tmp_path / "footy.toml").write_text(text)
    settings = read_settings(tmp_path / "footy.toml")
    assert settings.model_fields_set
    if "[eligibility]" in text:
        assert settings.model_dump(exclude={"places"}) == Settings().model_dump(exclude={"places"})


def test_the_data_dictionary_is_that_of_dbt():
    script = runpy.run_path(ROOT / "docs" / "data_dictionary.py")
    assert script["PAGE"].read_text() == script["page"](), "Run python docs/data_dictionary.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text()):
        headings = re.findall(r"^#+ (.+)", (page.parent / (target or page.name)).read_text(), re.M)
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
