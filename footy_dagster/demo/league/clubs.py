"""Invented clubs, players and coaches."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from footy_dagster.demo.league.match import SQUAD

# The first eleven fill the formation's slots, and the rest are their understudies.
ROLES = np.array([0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 0, 1, 1, 2, 2, 3, 3])
STYLES = ("directness", "shooting", "dribbling", "crossing", "fouling")
CLUB_SPREAD = 0.7

TOWN_PARTS = (
    "Ald Brin Cald Dun Elm Fen Gart Hol Isk Jor Kel Lorn Mar Nor Osk Pen Quen Rud Sel Tarn Ulm Ves Wyn Yar",
    "a en i o er",
    "bury combe dale fleet gate haven holt mere minster moor stead vale wick worth",
)
SURNAME_PARTS = (
    "Ab Bel Cor Dav Esk Fal Gor Hal Ib Jan Kov Lum Mor Nev Orl Pav Quil Ros Sab Tol Ur Val Wen Zor",
    "a e i o u ar en il or é",
    "bek dano gren kin lund mont nez quist rez sky tti vic wa xo",
)
FIRST_NAMES = "Aldo Bram Ciro Dario Emil Finn Goran Hugo Ivo Jonas Kofi Luc Milo Nico Otto Pau Rui Sami Teo Yann"
CLUB_ENDINGS = "Albion Athletic City Rangers Rovers Town United Wanderers"


@dataclass(frozen=True)
class Planted:
    """Effects in standard deviations of skill among teammates, and the share of players who have each."""

    pressure_effect: float
    score_effect: float
    share: float


def invent(parts: tuple[str, ...], count: int, rng: np.random.Generator) -> list[str]:
    """Names that repeat only once every one has been used."""
    names = ["".join(pieces) for pieces in product(*(part.split() for part in parts))]
    return np.resize(rng.permutation(names), count).tolist()


def invent_people(count: int, first_id: int, rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "id": first_id + np.arange(count),
            "first_name": rng.choice(FIRST_NAMES.split(), count),
            "last_name": invent(SURNAME_PARTS, count, rng),
        }
    )


def invent_clubs(count: int, first_id: int, rng: np.random.Generator) -> pd.DataFrame:
    clubs = pd.DataFrame({"id": first_id + np.arange(count), "town": invent(TOWN_PARTS, count, rng)})
    return clubs.assign(name=clubs.town + " " + rng.choice(CLUB_ENDINGS.split(), count))


def invent_players(
    clubs: pd.DataFrame, first_id: int, year: int, planted: Planted, rng: np.random.Generator
) -> pd.DataFrame:
    """A squad for each club, in the order of ROLES. What is planted changes nothing else about them."""
    count = len(clubs) * SQUAD
    players = invent_people(count, first_id, rng)
    players["team_id"] = np.repeat(clubs.id.to_numpy(), SQUAD)
    players["role"] = np.tile(ROLES, len(clubs))
    age = pd.to_timedelta(rng.integers(18 * 365, 33 * 365, count), unit="D")
    players["birth_date"] = (pd.Timestamp(year, 8, 1) - age).strftime("%Y-%m-%d")
    players["skill"] = np.repeat(rng.normal(0, CLUB_SPREAD, len(clubs)), SQUAD) + rng.normal(size=count)
    for style in STYLES:
        players[style] = rng.normal(size=count)
    # One draw decides both, so that nobody responds to pressure and to the score.
    lot, sign = rng.random(count), rng.choice([-1.0, 1.0], count)
    players["pressure_effect"] = np.where(lot < planted.share, sign * planted.pressure_effect, 0) + 0.0
    players["score_effect"] = np.where(lot >= 1 - planted.share, sign * planted.score_effect, 0) + 0.0
    return players
