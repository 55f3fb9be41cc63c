import base64
import html
import re
import shutil
import subprocess
import sys
from datetime import date

import duckdb
import pytest
from PIL import Image

from footy_dagster.commands.plot import Figure
from footy_dagster.commands.report import Report
from footy_dagster.errors import FootyError
from footy_dagster.reports.asking import Typed, ask
from footy_dagster.reports.catalogue import PLOTS, REPORTS
from footy_dagster.reports.credit import PROVIDERS, credit
from footy_dagster.reports.names import Named
from footy_dagster.reports.reader import Reader
from footy_dagster.reports.section import Question
from footy_dagster.reports.sections import match
from footy_dagster.reports.writing import write_plot, write_report
from footy_dagster.sources import kinds
from footy_dagster.storage.snapshots import connect
from tests.running import footy, query

ODD_NAME = "<b>O'Neil & $x^$ {{7}}</b>"


@pytest.fixture
def page(tmp_path):
    def written(home, kind, *words, **options):
        return write_report(home, kind, Typed(words, **options), tmp_path / "page.html")[0].read_text()

    return written


def pictures(page):
    return [base64.b64decode(data).decode() for data in re.findall(r'svg\+xml;base64,([^"]+)', page)]


def titles(page):
    return re.findall("<h2>(.*?)</h2>", page)


def lead(page):
    return html.unescape(re.search('class="lead">(.*?)</p>', page)[1])


def test_the_commands_offer_all_that_there_is_and_load_nothing_heavy():
    assert (set(Report), set(Figure)) == (set(REPORTS), set(PLOTS))
    code = "import sys, footy_dagster.cli; print({'pandas', 'matplotlib', 'duckdb'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("kind", "subjects", "sections"),
    [
        ("player", ["player"], ["His game", "Under pressure", "Contribution, decisions and execution"]),
        ("player", ["runner"], ["Space won", "Who makes space for whom"]),
        (
            "team",
            ["team"],
            ["Results and chances", "Pressure before each match", "Throw-ins", "Who to pick when it is tense"],
        ),
        ("match", ["tracked"], ["How it went", "Chances", "Pitch control", "The value of space", "Space won"]),
        ("replace", ["player"], ["Replacements", "How they play", "Low pressure against high"]),
        ("compare", ["team", "side"], ["Under high pressure"]),
        ("talents", [], ["Young players"]),
        ("pressure", [], ["Players as a whole"]),
        ("fatigue", [], ["Pressure or fatigue"]),
    ],
)
def test_each_report_has_its_sections_and_says_everywhere_that_it_is_simulated(
    page, demo_home, ids, kind, subjects, sections
):
    text = page(demo_home, kind, *(ids[subject] for subject in subjects), max_age=40 if kind == "talents" else None)
    assert set(sections) <= set(titles(text))
    assert "(simulated)" in re.search("<title>.*</title>", text)[0]
    assert "model-labelled" in text
    assert pictures(text)
    assert all("Simulated data" in picture for picture in pictures(text))
    words = re.sub(r'base64,[^"]+|<pre>.*?</pre>', "", text, flags=re.S)
    assert not re.search(r"\b(nan|None|NA|NaT|inf)\b", words)


@pytest.mark.parametrize(("verdict", "words"), [("unclear", "does not show"), ("chokes", "chokes under pressure")])
def test_the_opening_finding_is_the_warehouses_verdict_and_forecast(edited, ids, tmp_path, verdict, words):
    home = edited(f"update player_under_pressure set verdict = '{verdict}', expected_high_p90 = 0.777")
    picture = write_plot(home, "verdict", Typed([ids["player"]]), tmp_path / "verdict.svg").read_text()
    assert words in picture
    assert "0.78" in picture
    assert "Simulated data" in picture


def test_a_match_whose_events_lack_a_goal_is_not_said_to_have_been_level_to_the_end(edited, ids, tmp_path):
    own = f"match_id = '{ids['match']}'"
    home = edited(f"""delete from incidents where {own};
        update win_probability set home_goals = 0, away_goals = 0 where {own};
        update matches set home_goals = 1, away_goals = 0, winner_team_id = home_team_id where {own}""")
    with connect(home) as connection:
        assert match.story(ask(connection, home, "match", Typed([ids["match"]]))).finding.endswith("1\N{EN DASH}0.")


def test_a_second_legs_page_says_who_led_from_the_first(edited, ids):
    home = edited("update win_probability set first_leg_lead = -2")
    with connect(home) as connection:
        question = ask(connection, home, "match", Typed([ids["match"]]))
        assert f"second leg, which {match.fixture(question)['away']} began 2 goals up" in match.story(question).note


def test_a_return_match_that_starts_level_may_be_a_replay(edited, ids):
    home = edited("update win_probability set first_leg_lead = 0")
    with connect(home) as connection:
        question = ask(connection, home, "match", Typed([ids["match"]]))
        assert "a second leg or a replay, which began level" in match.story(question).note


def test_real_data_is_credited(page, edited, ids):
    text = page(edited("update matches set simulated = false"), "match", ids["match"])
    assert "Pappalardo" in text
    assert "Metrica" not in text
    assert "imulated data" not in text + "".join(pictures(text))


def test_the_ids_of_plain_tables_are_not_taken_for_providers():
    connection = duckdb.connect()
    connection.execute("""
        create table matches as select 'J03WMX' as match_id, false as simulated, true as has_events;
        create table tracked_matches as select 'tracab-1' as match_id, 'J03WMX' as event_match_id, false as simulated;
        create table player_ratings as select 'DFL-OBJ-1' as player_id, true as eligible""")
    question = Question(Reader(connection), None, "match", [Named("J03WMX", "")])
    assert credit(question) == "Data: Tracab; the user's own tables. Made with Footy."


def test_every_provider_has_a_name_to_credit():
    assert {*PROVIDERS, "plain"} == set(kinds.PROVIDERS)


def test_a_short_cut_says_who_is_not_ranked_and_what_cannot_be_shown(page, demo_home, ids):
    [(day,)] = query(
        demo_home,
        f"select min(kickoff)::date from appearances join matches using (match_id) where player_id = '{ids['player']}'",
    )
    text = page(demo_home, "player", ids["player"], until=day)
    assert "is not ranked" in text
    assert "at least two matches" in text
    empty = page(demo_home, "team", ids["team"], until=date(1900, 1, 1))
    assert "no rated minutes in this cut" in lead(empty)


def test_with_only_tracking_a_match_says_what_is_missing(page, edited, ids):
    tables = ("actions", "action_ratings", "win_probability", "appearances", "player_ratings")
    home = edited("update matches set has_events = false;" + "".join(f"truncate {table};" for table in tables))
    text = page(home, "match", ids["tracked"])
    assert titles(text)[0] == "Who controlled the match"
    assert "has no event data" in text
    assert "gained space" in lead(page(home, "player", ids["runner"]))


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_a_report_opens_offline_fits_a_phone_and_keeps_names_as_text(edited, ids, tmp_path):
    from playwright.sync_api import sync_playwright

    name = ODD_NAME.replace("'", "''")
    home = edited(
        f"update teams set team = '{name}' where team_id = '{ids['team']}'; update players set player = '{name}'"
    )
    assert "Wrote" in footy(home, "report", "team", ODD_NAME, "--out", tmp_path / "team.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab, fetched = browser.new_context(offline=True).new_page(), []
        tab.on("request", lambda request: fetched.append(request.url))
        for width in (360, 1200):
            tab.set_viewport_size({"width": width, "height": 800})
            tab.goto((tmp_path / "team.html").as_uri())
            assert tab.inner_text("h1") == ODD_NAME
            assert ODD_NAME in tab.inner_text(".lead")
            assert tab.evaluate("document.documentElement.scrollWidth") <= width
            # Each picture has loaded, and is shown at no less than two thirds of its size.
            scales = tab.evaluate("[...document.images].map(one => one.naturalWidth && one.width / one.naturalWidth)")
            assert len(scales) > 5
            assert min(scales) > 0.66
        assert re.search(rb"/MediaBox \[0 0 59[45]\S* 84[12]", tab.pdf(prefer_css_page_size=True))
        browser.close()
    assert {url for url in fetched if not url.startswith("data:")} == {(tmp_path / "team.html").as_uri()}


def test_the_sql_on_a_page_runs_and_a_page_is_the_same_every_time(page, demo_home, ids):
    text = page(demo_home, "compare", ids["player"], ids["other"], joining=ids["side"])
    assert titles(text)[0] == "Signings at their former clubs"
    assert text == page(demo_home, "compare", ids["player"], ids["other"], joining=ids["side"])
    for sql in re.findall("<pre>(.*?)</pre>", text, re.S):
        assert query(demo_home, html.unescape(sql))
    assert text.count("<h3>") == text.count("<pre>") > 4


def test_control_is_drawn_at_the_minute_asked_for(demo_home, ids, tmp_path):
    def plot(file, **options):
        return write_plot(demo_home, "control", Typed([ids["tracked"]], **options), tmp_path / file)

    assert "At 1:30, first half" in plot("control.svg", minute=1.5).read_text()
    assert Image.open(plot("control.PNG")).format == "PNG"
    with pytest.raises(FootyError, match="no tracked frame"):
        plot("late.png", minute=30)


def test_an_animation_runs_in_real_time(demo_home, ids, tmp_path):
    gif = Image.open(write_plot(demo_home, "control", Typed([ids["tracked"]], minute=1), tmp_path / "a.gif", 0.5))
    assert (gif.n_frames, gif.info["duration"]) == (5, 100)
    with pytest.raises(FootyError, match="can last"):
        write_plot(demo_home, "control", Typed([ids["tracked"]]), tmp_path / "b.gif", 5000)


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_an_mp4_is_written(demo_home, ids, tmp_path):
    file = write_plot(demo_home, "control", Typed([ids["tracked"]], minute=1), tmp_path / "a.mp4", 0.2)
    assert file.read_bytes()[4:8] == b"ftyp"


@pytest.mark.parametrize(
    ("write", "name", "subject", "option", "said"),
    [
        (write_report, "player", "player", {"max_age": 21}, "for replace and talents"),
        (write_report, "team", "team", {"top": 8}, "for replace and talents"),
        (write_report, "match", "untracked", {"minute": 10}, "this match has none"),
        (write_plot, "match", "tracked", {"minute": 1}, "are for"),
        (write_plot, "forecasts", "player", {"since": date(2000, 1, 1)}, "all matches"),
    ],
)
def test_an_option_that_would_change_nothing_is_refused(demo_home, ids, write, name, subject, option, said):
    [(untracked,)] = query(demo_home, "select min(match_id) from matches where not has_tracking")
    with pytest.raises(FootyError, match=said):
        write(demo_home, name, Typed([ids.get(subject, untracked)], **option))


def test_equal_forecasts_put_nobody_ahead(edited, ids, tmp_path):
    home = edited("update player_under_pressure set expected_high_p90 = 0.1")
    file = write_plot(home, "forecasts", Typed([ids["player"], ids["other"]]), tmp_path / "equal.svg")
    assert "put nobody ahead" in file.read_text()


def test_a_file_of_another_kind_is_never_written_over(demo_home, ids, tmp_path):
    notes = tmp_path / "notes.csv"
    notes.write_text("mine")
    for write, name in ((write_report, "player"), (write_plot, "profile")):
        with pytest.raises(FootyError, match="must end in"):
            write(demo_home, name, Typed([ids["player"]]), notes)
    assert notes.read_text() == "mine"
