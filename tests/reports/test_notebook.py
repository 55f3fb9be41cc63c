import re
from pathlib import Path

import kloppy
import numpy as np
import pytest
from kloppy import tracab
from matplotlib import pyplot
from matplotlib.figure import Figure

from footy_dagster.control import pitch_control
from footy_dagster.figures import draw, draw_control, draw_frame
from tests.running import query

PAGE = Path(__file__).parents[2] / "docs" / "notebook.md"


def test_the_examples_give_the_values_that_they_assert_and_draw_them(demo_home, ids, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FOOTY_HOME", str(demo_home.root))
    pyplot.switch_backend("agg")
    made = {}
    for example in re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.S):
        exec(example.replace("mahrez", ids["player"]), made)
    pyplot.close("all")
    np.testing.assert_array_equal(made["right"].images[0].get_array(), made["control"][25])
    gains, losses = (marks.get_offsets().tolist() for marks in made["left"].collections[-2:])
    assert [92, 8] in gains
    assert [97, 33] in losses
    likeness = [value for (value,) in query(demo_home, f"select likeness from replacements('{ids['player']}') limit 5")]
    assert [bar.get_width() for bar in made["axes"][0].patches] == pytest.approx([100, *likeness])
    assert {axes.get_title("right") for axes in made["axes"]} == {"Simulated data"}


def test_a_figure_of_two_charts_stays_within_the_axes_that_it_is_given(demo_home, ids):
    figure = Figure()
    mine, other = figure.subplots(2)
    assert draw("match", ids["match"], ax=mine, home=demo_home.root) == [mine]
    assert (figure.axes, figure.legends, other.has_data()) == ([mine, other], [], False)
    assert [chart.get_ylabel() for chart in mine.child_axes] == ["Chance of each result", "Pressure"]


def test_control_is_drawn_with_one_frames_players():
    axes = draw_control(np.full((68, 105), 0.5), [[30, 34], [60, 20]], is_home=[True, False], ax=Figure().subplots())
    assert [team.get_offsets().tolist() for team in axes.collections[-3:-1]] == [[[30, 34]], [[60, 20]]]
    with pytest.raises(ValueError, match="one frame"):
        draw_control(np.zeros((5, 68, 105)))


@pytest.mark.parametrize("orientation", ["AWAY_HOME", "BALL_OWNING_TEAM"])
def test_a_frame_of_a_kloppy_dataset_is_drawn_as_the_dataset_has_it(orientation):
    files = Path(kloppy.__file__).parent / "tests" / "files"
    dataset = tracab.load(files / "tracab_meta.xml", files / "tracab_raw.dat", only_alive=False)
    dataset = dataset.transform(to_orientation=orientation)
    for index in (0, -1):
        axes, ball = draw_frame(dataset, index, ax=Figure().subplots()), dataset.frames[index].ball_coordinates
        np.testing.assert_allclose(axes.images[0].get_array(), pitch_control(dataset)[index], atol=1e-6)
        np.testing.assert_allclose(axes.collections[-1].get_offsets(), [[105 * ball.x, 68 * (1 - ball.y)]], atol=0.3)
