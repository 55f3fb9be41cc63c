"""The models that every home has: a few physical terms, weighted by constants that were fitted on open data."""

import csv
from collections import defaultdict
from functools import cache

import numpy as np
from scipy.special import expit, logit

from footy_dagster.ratings.arrays import Flags, Floats
from footy_dagster.ratings.features import Features
from footy_dagster.ratings.options.linear import Weights, log_odds, shares
from footy_dagster.ratings.options.passes import Passes
from footy_dagster.storage.models import REFERENCE

CONSTANTS_FILE = REFERENCE / "options" / "constants.csv"
# The open data has too few offsides to fit these on: the log odds of looking for a teammate who seems offside, and
# the chance that the flag stays down.
OFFSIDE_CHOICE, OFFSIDE_STANDS = -2.0, 0.4
# Metres that a header and a kick go with ease.
EASY_REACH = 15, 30
# An opponent may stand this near outside the picture.
UNSEEN_MARKER_METRES = 3.0
# The share of a goal that counts as open however well it is covered: shots go over and through.
NEVER_COVERED = 0.25


@cache
def constants() -> dict[str, Weights]:
    found: dict[str, dict[str, float]] = defaultdict(dict)
    with CONSTANTS_FILE.open() as file:
        for row in csv.DictReader(file):
            found[row["model"]][row["term"]] = float(row["weight"])
    return dict(found)


def _room(features: Features) -> Floats:
    return np.log1p(np.minimum(features["room"], features["in_view_by"].clip(0) + UNSEEN_MARKER_METRES).clip(max=15))


def success_terms(features: Features) -> Features:
    return {
        "lane_lead": features["lane_lead"].clip(-1, 1),
        "room": _room(features),
        "pressure": features["pressure"],
        "direction": features["direction"],
    }


def reach_terms(length: Floats, by_head: Flags) -> Features:
    """What events tell of a pass's chance. Headers and long balls are rare in the open tracking."""
    return {"too_far": (length - np.where(by_head, *EASY_REACH)).clip(0), "by_head": by_head}


def reach_odds(passes: Passes) -> Floats:
    reach = reach_terms(passes.lanes["length"], passes.lanes["by_head"])
    return log_odds(constants()["reach"], reach)


def choice_terms(features: Features) -> Features:
    return {
        "lane_lead": features["lane_lead"].clip(-1, 1),
        "lane_radians": features["lane_radians"].clip(max=0.6),
        "room": _room(features),
        "length": features["length"],
        "too_near": (8 - features["length"]).clip(0),
        "direction": features["direction"],
    }


def p_success(passes: Passes) -> Floats:
    odds = log_odds(constants()["success"], success_terms(passes.lanes)) + reach_odds(passes)
    return expit(odds) * np.where(passes.offside, OFFSIDE_STANDS, 1)


def p_receiver(passes: Passes) -> Floats:
    odds = log_odds(constants()["choice"], choice_terms(passes.lanes))
    return shares(odds + OFFSIDE_CHOICE * passes.offside, passes.scene)


def openness(view: Features) -> Floats:
    return np.log(view["open_goal"] + NEVER_COVERED)


def place_terms(view: Features, by_head: Flags) -> Features:
    return {"distance": view["goal_distance"], "mouth": np.log(view["goal_mouth"] + 0.02), "by_head": by_head}


def xg_by_place(view: Features, by_head: Flags) -> Floats:
    """Whoever stands in the way."""
    return expit(log_odds(constants()["xg_by_place"], place_terms(view, by_head)))


def xg(usual_xg: Floats, view: Features) -> Floats:
    """The odds of scoring grow in step with the open share of the goal, against what is usually open from there."""
    usually = log_odds(constants()["openness"], {"distance": np.log(view["goal_distance"].clip(5, 30))})
    return expit(logit(usual_xg) + openness(view) - usually)


def p_shoots(chance: Floats) -> Floats:
    """How often a player who has that chance of scoring takes it."""
    return expit(log_odds(constants()["shoots"], {"xg": logit(chance)}))
