"""Recent results, within the present season or cup."""

import pandas as pd

RECENT = 5


def form_features(sides: pd.DataFrame) -> pd.DataFrame:
    """Form before each game, from sides in order of play with their points and expected_points."""
    run = sides.groupby(["club", "league_season", sides["source"].where(sides["is_cup"], 0)]).ngroup()
    surprise = sides["points"] - sides["expected_points"]
    letter = sides["points"].map({3: "W", 1: "D", 0: "L"}).astype("str")

    def recent(values: pd.Series) -> pd.DataFrame:
        return pd.concat([values.groupby(run).shift(back) for back in range(RECENT, 0, -1)], axis=1)

    def so_far(values: pd.Series) -> pd.Series:
        return values.groupby(run).shift(fill_value=0).groupby(run).cumsum()

    wins = so_far(sides["points"].eq(3).astype(int))
    return pd.DataFrame(
        {
            "played": run.groupby(run).cumcount(),
            "last_five": list(map("".join, recent(letter).fillna("").to_numpy())),
            "form_points": recent(sides["points"]).mean(axis=1),
            "form_against_elo": recent(surprise).sum(axis=1),
            "season_against_elo": so_far(surprise),
            "winless_run": run.groupby([run, wins]).cumcount(),
        }
    )
