"""Plain models of xG and pass success, straight from StatsBomb's files and with none of Footy's code.

    python benchmarks/option_baselines.py PREMIER_LEAGUE_FOLDER WORLD_CUP_FOLDER

Each folder is in StatsBomb's layout. Lengths are in its yards, and each quarter of the matches is scored by the rest.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

GOAL, MOST_PLAYERS = 120 + 40j, 24
RESTARTS = ("Throw-in", "Goal Kick", "Corner", "Free Kick", "Kick Off")


def framed(folder, kind):
    """Each shot or pass that has a freeze frame."""
    for file in sorted(folder.glob("events/*.json")):
        other, began = folder / "three-sixty" / file.name, {}
        frames = json.loads(other.read_text()) if other.exists() else []
        frames = {frame["event_uuid"]: frame["freeze_frame"] for frame in frames}
        for event in json.loads(file.read_text()):
            seconds = 60 * event["minute"] + float(event["timestamp"][6:])
            began.setdefault(event["possession"], seconds)
            if (own := event.get(kind)) and (players := own.get("freeze_frame") or frames.get(event["id"])):
                yield {key: value["name"] for key, value in own.items() if isinstance(value, dict)} | {
                    "match": file.stem,
                    "ball": complex(*event["location"][:2]),
                    "end": complex(*own["end_location"][:2]),
                    "players": players,
                    "pressed": "under_pressure" in event,
                    "xg": own.get("statsbomb_xg"),
                    "duration": event.get("duration", 0),
                    "possession_seconds": seconds - began[event["possession"]],
                }


def places(rows, wanted):
    """From the ball, padded with a spot far away."""
    found = np.full((len(rows), MOST_PLAYERS), -999 - 999j)
    for row, players in zip(found, rows["players"], strict=True):
        own = [complex(*player["location"]) for player in players if wanted(player)][:MOST_PLAYERS]
        row[: len(own)] = own
    return found - rows["ball"].to_numpy()[:, None]


def predict(model, features, happened, rows):
    matrix = pd.DataFrame(features).to_numpy(float)
    return cross_val_predict(model, matrix, happened, groups=rows["match"], cv=GroupKFold(4), method="predict_proba")[
        :, 1
    ]


def is_keeper(player):
    return player["position"]["name"] == "Goalkeeper"


def shots(folder):
    rows = pd.DataFrame(framed(folder, "shot")).query("type != 'Penalty'")
    goal, scored = GOAL - rows["ball"].to_numpy(), rows["outcome"] == "Goal"
    low, high = np.angle(goal - 4j), np.angle(goal + 4j)
    others = places(rows, lambda player: not player["teammate"] and not is_keeper(player))
    keeper = places(rows, lambda player: not player["teammate"] and is_keeper(player))[:, 0]
    keeper = np.where(abs(keeper) < 200, keeper, goal)
    plain = {"distance": abs(goal), "log": np.log(abs(goal)), "mouth": high - low}
    plain |= {"head": (rows["body_part"] == "Head").to_numpy(), "free_kick": (rows["type"] != "Open Play").to_numpy()}
    frame = {
        "in_the_way": ((np.angle(others) > low[:, None]) & (np.angle(others) < high[:, None])).sum(axis=1),
        "nearest": abs(others).min(axis=1).clip(max=10),
        "keeper_out": abs(keeper - goal),
        "keeper_distance": abs(keeper),
        "keeper_in_the_way": (np.angle(keeper) > low) & (np.angle(keeper) < high),
    }
    technique = {name: (rows["technique"] == name).to_numpy() for name in rows["technique"].unique()}
    print(f"xG on {len(rows):,} shots, AUC\n{roc_auc_score(scored, rows['xg']):.3f} StatsBomb's own")
    logistic = make_pipeline(StandardScaler(), LogisticRegression())
    for name, own in {
        "no frame": plain,
        "the frame": plain | frame,
        "the frame and the technique": plain | frame | technique,
    }.items():
        print(f"{roc_auc_score(scored, predict(logistic, own, scored, rows)):.3f} a logistic, with {name}")


def lane(target, teammates, opponents, name=""):
    turned = opponents * np.exp(-1j * np.angle(target))[:, None]
    beside = (turned.real > 0) & (turned.real < abs(target)[:, None])
    return {
        f"{name}lane": np.where(beside, abs(turned.imag), 30).min(axis=1),
        f"{name}lane_angle": np.where(beside, abs(np.angle(turned)), 3).min(axis=1),
        f"{name}in_the_lane": (beside & (abs(turned.imag) < 3)).sum(axis=1),
        f"{name}room": abs(opponents - target[:, None]).min(axis=1).clip(max=30),
        f"{name}teammate": abs(teammates - target[:, None]).min(axis=1).clip(max=30),
        "presser": abs(opponents).min(axis=1).clip(max=30),
    }


def passes(folder):
    rows = pd.DataFrame(framed(folder, "pass"))
    rows = rows[~rows["type"].isin(RESTARTS)]
    rows = rows[abs(places(rows, lambda player: player["teammate"] and not player["actor"])[:, 0]) < 200]
    teammates = places(rows, lambda player: player["teammate"] and not player["actor"])
    opponents, ball = places(rows, lambda player: not player["teammate"]), rows["ball"].to_numpy()
    move, completed = rows["end"].to_numpy() - ball, rows["outcome"].isna().to_numpy()
    off = np.where(abs(teammates) < 200, abs(np.angle(teammates * move.conj()[:, None])), 9)
    target, off = teammates[np.arange(len(rows)), off.argmin(axis=1)], off.min(axis=1)

    def events(aim):
        tags = {name: pd.factorize(rows[name], sort=True)[0] for name in ("height", "body_part", "type", "pressed")}
        spots = {"x": ball.real, "y": ball.imag, "end_x": (ball + aim).real, "end_y": (ball + aim).imag}
        return tags | spots | {"length": abs(aim), "angle": np.angle(aim)}

    placed = events(target) | lane(target, teammates, opponents)
    line = lane(abs(target) * np.exp(1j * np.angle(move)), teammates, opponents, "real_")
    struck, ended = placed | line | {"off": off, "way": np.angle(move)}, events(move) | lane(move, teammates, opponents)
    # StatsBomb starts a possession with a pass only if it arrives.
    possession = {"possession_seconds": rows["possession_seconds"].to_numpy()}
    flight = {"duration": rows["duration"].to_numpy(), "speed": abs(move) / rows["duration"].to_numpy().clip(0.01)}
    trees = LGBMClassifier(n_estimators=150, learning_rate=0.08, max_bin=63, n_jobs=1, verbose=-1)
    near = off < np.radians(20)
    print(f"\nSuccess of {len(rows):,} passes, and of the {near.sum():,} within 20 degrees of a teammate, AUC")
    for name, own in {
        "aimed at the teammate best in line, without the opponents": events(target),
        "with them": placed,
        "and the ball's real line": struck,
        "and the possession's clock, which leaks the result": struck | possession,
        "with recorded ends": ended,
        "and the possession's clock and the flight time, which leak it": ended | possession | flight,
    }.items():
        chance = predict(trees, own, completed, rows)
        print(f"{roc_auc_score(completed, chance):.3f} {roc_auc_score(completed[near], chance[near]):.3f} {name}")


if __name__ == "__main__":
    shots(Path(sys.argv[1]))
    passes(Path(sys.argv[2]))
