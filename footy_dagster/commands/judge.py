"""footy judge: collect a club's own judgments of pre-game pressure."""

from typing import TYPE_CHECKING, Annotated

import typer

from footy_dagster.errors import FootyError
from footy_dagster.storage.home import Home

if TYPE_CHECKING:
    import pandas as pd
    from rich.table import Table

ANSWERS = {"1": "a", "2": "b"}
SKIP, QUIT = "s", "q"


def judge(
    name: Annotated[str, typer.Option(prompt="Your name", help="The judge's name, saved with each answer.")],
    competition: Annotated[str | None, typer.Option(help="Ask only about this competition.")] = None,
) -> None:
    """Say which of two teams was under more pressure before kick-off. The next build learns from it."""
    import numpy as np
    from rich.console import Console

    from footy_dagster.actions.tables import MATCHES, TEAMS
    from footy_dagster.pressure.pregame import rating
    from footy_dagster.pressure.pregame.judgments import fixtures_of, judge_name
    from footy_dagster.pressure.pregame.questions import questions
    from footy_dagster.pressure.pregame.tables import PREGAME_FEATURES
    from footy_dagster.sources.club_inputs import judgment_files, read_own_judgments
    from footy_dagster.sources.judgments import append_judgment
    from footy_dagster.storage.store import Store

    if not judge_name(name):
        raise FootyError("The name needs a letter or a digit.")
    home, console = Home.at(), Console()
    fixtures = fixtures_of(*map(Store(home.tables).read, (PREGAME_FEATURES, MATCHES, TEAMS)))
    shown = _choose(fixtures, competition)
    own = read_own_judgments(judgment_files(home))
    for file, problem in own.problems:
        if file == home.judgments_file:
            raise FootyError(f"{file}: {problem}")

    judged = rating.Judged.of(fixtures, own)
    inputs, pairs = judged.inputs, judged.own
    ranker = rating.with_own(judged.default_ranker()[0], inputs, pairs)
    pairs = pairs[pairs["low"].isin(shown) & pairs["high"].isin(shown)]
    inputs, saved = inputs.loc[shown], 0
    for first, second in questions(inputs, ranker.scores(inputs), pairs, judge_name(name), np.random.default_rng()):
        console.print(_cards(fixtures, first, second))
        answer = _ask()
        if answer == QUIT:
            break
        if answer != SKIP:
            judgment = {"judge": name, "more_pressure": ANSWERS[answer]}
            for side, row in (("a", fixtures.loc[first]), ("b", fixtures.loc[second])):
                judgment |= {f"date_{side}": f"{row['date']:%Y-%m-%d}", f"team_{side}": row["team"]}
            append_judgment(home.judgments_file, judgment)
            saved += 1
    typer.echo(f"\nAnswers added to {home.judgments_file}: {saved}. `footy build` learns from them.")


def _choose(fixtures: "pd.DataFrame", competition: str | None) -> "pd.Index":
    from footy_dagster.text import plain

    shown = fixtures[fixtures["has_context"].eq(True)]
    if len(shown) < 2:
        raise FootyError("There are no fixtures to judge yet. Run `footy add` and `footy build` first.")
    if competition is None:
        return shown.index
    names = sorted(shown["competition"].unique())
    wanted = [name for name in names if plain(competition) in plain(name)]
    if not wanted:
        raise FootyError(f"No competition is called {competition!r}. This home has: {', '.join(names)}.")
    return shown.index[shown["competition"].isin(wanted)]


def _ask() -> str:
    while True:
        try:
            answer = typer.prompt("Who was under more pressure? 1, 2, s to skip, q to stop").strip().lower()
        except typer.Abort:
            return QUIT
        if answer in (*ANSWERS, SKIP, QUIT):
            return answer


def _cards(fixtures: "pd.DataFrame", *rows: int) -> "Table":
    from rich.table import Table
    from rich.text import Text

    from footy_dagster.pressure.pregame.cards import card

    cards = [card(fixtures, row) for row in rows]
    table = Table("")
    for key, row in zip(ANSWERS, rows, strict=True):
        table.add_column(Text(f"{key}: {fixtures['team'][row]}"))
    for label in cards[0]:
        if any(lines[label] for lines in cards):
            table.add_row(label, *(Text(lines[label]) for lines in cards))
    return table
