"""Elo ratings, and the chances of a win, a draw and a loss that follow from them."""

from collections import defaultdict
from statistics import fmean

import numpy as np
import pandas as pd
from scipy.special import expit

from footy_dagster.pressure.pregame.history import NO_SEASON

START = 1500.0
K = 10.0
UPDATE_HOME_ADVANTAGE = 65.0
CLUBS_EXCHANGED = 3

# An ordered logit fitted once, on four leagues from 2010/11 to 2016/17. It is not refitted in a home, where
# later results would reach earlier matches through it.
SLOPE = 0.0042
HOME_ADVANTAGE = 106.0
DRAW_WIDTH = 0.618


def outcome_chances(advantage: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """P(win), P(draw) and P(loss) at an Elo advantage that includes the venue's."""
    win, loss = expit(SLOPE * advantage - DRAW_WIDTH), expit(-SLOPE * advantage - DRAW_WIDTH)
    return win, 1 - win - loss, loss


def venue_advantage(sides: pd.DataFrame) -> np.ndarray:
    return np.where(sides["neutral"], 0, np.where(sides["is_home"], HOME_ADVANTAGE, -HOME_ADVANTAGE))


def elo_ratings(games: pd.DataFrame, previous: dict[int, int]) -> pd.DataFrame:
    """Each game's home_elo and away_elo before kick-off, and the home side's `elo_change`.

    change = 10 (1 + goal margin) (score - expected score)
    """
    ratings: dict[str, float] = {}
    season_of: dict[str, int] = {}
    closing: dict[int, dict[str, float]] = defaultdict(dict)

    def rating(club: str, season: int) -> float:
        if season != NO_SEASON and season_of.get(club) != season:
            league = closing[previous[season]] if season in previous else {}
            if league and club not in league:
                ratings[club] = _entry_rating(league, _came_down(club, closing, season_of, previous[season]))
            season_of[club] = season
        return ratings.get(club, START)

    rows = []
    columns = ["home", "away", "home_goals", "away_goals", "neutral", "league_season"]
    for home, away, scored, conceded, neutral, season in zip(*(games[c].tolist() for c in columns), strict=True):
        home_elo, away_elo = rating(home, season), rating(away, season)
        lead = home_elo - away_elo + (0 if neutral else UPDATE_HOME_ADVANTAGE)
        score = (scored > conceded) + (scored == conceded) / 2
        change = K * (1 + abs(scored - conceded)) * (score - 1 / (1 + 10 ** (-lead / 400)))
        ratings[home] = closing[season][home] = home_elo + change
        ratings[away] = closing[season][away] = away_elo - change
        rows.append((home_elo, away_elo, change))
    return pd.DataFrame(rows, columns=["home_elo", "away_elo", "elo_change"], index=games.index)


def _came_down(club: str, closing: dict[int, dict[str, float]], season_of: dict[str, int], last: int) -> bool:
    """Whether the club has just been among the weaker half of another division."""
    if club not in season_of:
        return False
    own = closing[season_of[club]]
    # Two seasons of one league share most clubs, and two divisions of one year share none.
    return own.keys().isdisjoint(closing[last]) and own[club] < fmean(own.values())


def _entry_rating(league: dict[str, float], came_down: bool) -> float:
    """A newcomer is as strong as the clubs whose place it takes."""
    return fmean(sorted(league.values(), reverse=came_down)[:CLUBS_EXCHANGED])
