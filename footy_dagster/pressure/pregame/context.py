"""What surrounds a match: rivalry, the crowd and the coach."""

import pandas as pd

from footy_dagster.pressure.pregame.history import SAME_GAME

# A coach who is back within this time never left: someone stood in for him.
LONGEST_ABSENCE = pd.Timedelta(days=150)


def is_rivalry(sides: pd.DataFrame, rivalries: pd.DataFrame) -> pd.Series:
    pairs = set(zip(rivalries["team"], rivalries["rival"], strict=True))
    meetings = zip(sides["club"], sides["opponent"], strict=True)
    return pd.Series([(one, other) in pairs or (other, one) in pairs for one, other in meetings], sides.index)


def attendance(sides: pd.DataFrame, crowds: pd.DataFrame) -> pd.Series:
    crowds = crowds.drop_duplicates(["club", "date"], keep="last").sort_values("date")
    found = pd.merge_asof(
        sides[["date", "home"]],
        crowds[["date", "club", "attendance"]],
        on="date",
        left_by="home",
        right_by="club",
        direction="nearest",
        tolerance=SAME_GAME / 2,
    )
    return found["attendance"].set_axis(sides.index)


def coach_features(sides: pd.DataFrame, appointments: pd.DataFrame | None) -> pd.DataFrame:
    """The coach, his days in the job, and whether this is his first match, for sides in order of play.

    Without appointments, a coach's time starts at his first match, and is unknown for a club's first coach.
    """
    club, date = sides["club"], sides["date"]
    named = sides["home_coach"].where(sides["is_home"], sides["away_coach"]).astype("str")
    ids = sides["home_coach_id"].where(sides["is_home"], sides["away_coach_id"]).astype("str")
    who = named.fillna(ids).groupby(club).ffill()
    coach = named.groupby([club, who]).ffill()
    follows = who.groupby(club).shift()
    away_for = date - date.groupby([club, who]).shift()
    arrives = who.notna() & follows.notna() & (who != follows) & ~(away_for <= LONGEST_ABSENCE)
    since = date.where(arrives).groupby([club, who]).ffill()
    if appointments is not None:
        given = pd.merge_asof(
            sides[["date", "club"]],
            appointments.sort_values("appointed", kind="stable"),
            left_on="date",
            right_on="appointed",
            by="club",
        ).set_axis(sides.index)
        # A list that has not been kept up gives way to a change that the line-ups show.
        holds = given["appointed"].notna() & ~(since - given["appointed"] > LONGEST_ABSENCE)
        coach, since = given["coach"].where(holds, coach), given["appointed"].where(holds, since)
        arrives = (given["appointed"] > date.groupby(club).shift()).where(holds, arrives)
    return pd.DataFrame({"coach": coach, "coach_days": (date - since).dt.days, "new_coach": arrives})
