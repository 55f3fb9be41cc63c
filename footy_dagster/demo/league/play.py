"""Passages of simulated play. The constants are set so that a match has Wyscout's rates of each event."""

import math

import numba
import numpy as np

from footy_dagster.demo.league import codes
from footy_dagster.demo.league.match import (
    CORNER,
    CUT_OUT,
    FOULED,
    FREE_KICK,
    GOAL_KICK,
    HEADER,
    IN_THE_AIR,
    KEEPER,
    LOOSE,
    NOBODY,
    OPEN_PLAY,
    OUT,
    SHOT,
    THROW_IN,
    Float,
    Int,
    Match,
    accuracy,
    around,
    chance,
    edge,
    form,
    go_on,
    log,
    nearest,
    score,
    succeeds,
)


@numba.njit((Match,), cache=True)
def goal_distance(match: np.record) -> float:
    """Metres to the goal, stretched across the pitch, as a wide angle is worth less."""
    return math.sqrt((1.05 * (100 - match.x)) ** 2 + (0.95 * (match.y - 50)) ** 2)


@numba.njit((Match, Int, Int, Float, Float, Float), cache=True)
def send(match: np.record, kind: int, tags: int, x: float, y: float, ease: float) -> None:
    """Play the ball towards a teammate. `ease` is the log odds that a short sideways ball would arrive."""
    side, forward = match.side, x - match.x
    length = math.sqrt((1.05 * forward) ** 2 + (0.68 * (y - match.y)) ** 2)
    crowding = max(0.0, x - 62) * (1 - abs(y - 50) / 75)
    arrives = succeeds(ease - 0.022 * forward - 0.022 * length - 0.04 * crowding + 0.17 * edge(match))
    lofted = kind != codes.SIMPLE_PASS and kind != codes.SMART_PASS and length > 17
    wait, phase, taker = 2.15 + length / 16, OPEN_PLAY, side
    if not arrives and chance(0.38 if abs(y - 50) > 30 else 0.02):
        phase, y = OUT, 0.0 if y < 50 else 100.0
    elif lofted and chance(0.32):
        phase, taker = IN_THE_AIR, side if arrives else 1 - side
    elif not arrives:
        phase, taker = CUT_OUT if chance(0.62) else OPEN_PLAY, 1 - side
    elif x > 86 and lofted and abs(y - 50) < 15 and chance(0.2):
        phase = HEADER
    log(match, side, match.slot, kind, tags | (0 if kind == codes.GOAL_KICK else accuracy(arrives)), x, y)
    go_on(match, phase, taker, NOBODY, x, y, wait)
    if not arrives and phase != OUT and forward > 10 and x > 65 and chance(0.09) and kind >= codes.CROSS:
        log(match, side, nearest(match, side, match.x, match.y, KEEPER), codes.OFFSIDE, 0, match.x, match.y)
        go_on(match, FREE_KICK, 1 - side, NOBODY, match.x, match.y, 22.0)


@numba.njit((Match, Int), cache=True)
def play_pass(match: np.record, tags: int) -> None:
    side, keeper = match.side, match.slot == KEEPER
    # A team that is behind goes forward more.
    urge = match.directness[side, match.line_up[side, match.slot]]
    urge += 0.3 * (match.goals[side] < match.goals[1 - side])
    kind, forward, spread, ease = codes.SIMPLE_PASS, 8.5 - 0.115 * match.x + 1.7 * urge, 10.5, 3.05
    if tags & codes.HEAD:
        kind, tags, forward, spread, ease = codes.HEAD_PASS, tags ^ codes.HEAD, forward + 3, 8.0, 1.1
    elif chance((0.5 if keeper else 0.2 - 0.002 * match.x) * math.exp(0.25 * urge)):
        kind = codes.LAUNCH if match.x < 30 and chance(0.6) else codes.HIGH_PASS
        forward, ease = 0.47 * (100 - match.x), 1.9
    elif keeper and chance(0.3):
        kind, forward = codes.HAND_PASS, 18.0
    elif 55 < match.x < 82 and chance(0.06):
        kind, tags, forward, spread, ease = codes.SMART_PASS, tags | codes.THROUGH, 17.0, 5.0, 0.8
    send(match, kind, tags, around(match.x + forward, spread), around(match.y, 23.0), ease)


@numba.njit((Match, Int, Int), cache=True)
def cross(match: np.record, kind: int, tags: int) -> None:
    if kind == codes.CROSS and succeeds(-1.5 - 0.1 * edge(match)):
        log(match, match.side, match.slot, kind, tags | codes.BLOCKED | codes.INACCURATE, 100.0, 100.0)
        go_on(match, CUT_OUT, 1 - match.side, NOBODY, around(match.x + 2, 2.0), match.y, 0.8)
    else:
        x = around(90.0, 3.8)
        # The nearer the goal it drops, the likelier the keeper is to take it.
        ease = (1.35 if kind == codes.CROSS else 1.9) - 0.15 * (x - 90)
        send(match, kind, tags | codes.HIGH, x, around(50.0, 11.0), ease)


@numba.njit((Match, Int, Int), cache=True)
def shoot(match: np.record, kind: int, tags: int) -> None:
    side, distance = match.side, goal_distance(match)
    quality = 1.15 if kind == codes.PENALTY else -0.3 - 0.135 * distance - 0.7 * (tags == codes.HEAD)
    goal = succeeds(quality + 0.13 * edge(match) - 0.08 * form(match, 1 - side, KEEPER))
    saved = not goal and chance(0.29)
    blocked = not (goal or saved) and kind != codes.PENALTY and chance(0.38)
    outcome = codes.WIDE_LEFT if chance(0.5) else codes.WIDE_HIGH_RIGHT
    if goal or saved:
        outcome = codes.GOAL | codes.GOAL_LOW_LEFT if goal else codes.GOAL_LOW_CENTRE
    tags |= (codes.BLOCKED if blocked else outcome) | (codes.OPPORTUNITY if distance < 24 else 0)
    corner_flag = 100.0 * side
    log(match, side, match.slot, kind, tags | accuracy(goal or saved), corner_flag, corner_flag)
    if blocked:
        go_on(match, CUT_OUT, 1 - side, NOBODY, around(match.x + 4, 2.0), match.y, 0.7)
        return
    x, y = around(94.0, 3.0), around(50.0, 10.0)
    go_on(match, OUT, side, match.slot, 100.0, around(50.0, 8.0), 1.5)
    if goal or saved:
        save = codes.REFLEXES if goal or chance(0.48) else codes.SAVE_ATTEMPT
        log(match, 1 - side, KEEPER, save, outcome | accuracy(saved), x, y)
        if goal:
            score(match, side)
        elif chance(0.55):
            go_on(match, OPEN_PLAY, 1 - side, KEEPER, x, y, 9.0)
        elif chance(0.6):
            go_on(match, OUT, 1 - side, KEEPER, 100.0, y, 2.0)
        else:
            go_on(match, LOOSE, side, NOBODY, x, y, 2.0)


@numba.njit((Match, Int, Int), cache=True)
def duel(match: np.record, kind: int, tags: int) -> None:
    """A contest for the ball, recorded once for each player at one spot."""
    side, other, on_ground = match.side, 1 - match.side, kind == codes.ATTACKING_DUEL
    rival = nearest(match, other, match.x, match.y, KEEPER)
    gap = edge(match) + match.strength[other] - form(match, other, rival)
    kept = succeeds((0.85 - 0.025 * max(0.0, match.x - 65) if on_ground else 0.4) + 0.17 * gap)
    x, y = around(match.x + (4.0 if tags and kept else 0.0), 3.5), around(match.y, 5.0)
    won, lost = codes.WON | codes.ACCURATE, codes.LOST | codes.INACCURATE
    mine, theirs = (won, lost) if kept else (lost, won)
    undecided = not tags and chance(0.27 if on_ground else 0.12)
    if undecided:
        mine = theirs = codes.NEUTRAL | codes.ACCURATE
    if on_ground and chance(0.08):
        theirs |= codes.SLIDING_TACKLE
    log(match, side, match.slot, kind, tags | mine, x, y)
    # The publisher often does not say who the second player was.
    log(match, other, NOBODY if chance(0.15) else rival, kind + on_ground, theirs, x, y)
    recklessness = math.exp(0.35 * match.fouling[other, match.line_up[other, rival]])
    in_box = x > 84 and abs(y - 50) < 30
    if kept and chance((0.017 if in_box else 0.125) * recklessness):
        go_on(match, FOULED, other, rival, x, y, 1.3)
    elif abs(y - 50) > 36 and chance(0.3):
        go_on(match, OUT, other if kept else side, NOBODY, x, 0.0 if y < 50 else 100.0, 2.0)
    elif kept and kind == codes.AIR_DUEL and x > 85 and abs(y - 50) < 16 and chance(0.4):
        go_on(match, HEADER, side, match.slot, x, y, 0.6)
    elif undecided and chance(0.75):
        go_on(match, LOOSE, side if kept else other, NOBODY, x, y, 1.5)
    else:
        go_on(match, OPEN_PLAY, side if kept else other, match.slot if kept else rival, x, y, 1.5)


@numba.njit((Match,), cache=True)
def cut_out(match: np.record) -> None:
    """A defender gets to an opponent's ball: he clears it, deflects it or plays on."""
    side, slot, deep = match.side, match.slot, match.x < 22
    if match.x < 11 and abs(match.y - 50) < 18 and chance(0.009):
        log(match, side, slot, codes.TOUCH, codes.OWN_GOAL, 0.0, 50.0)
        go_on(match, OUT, side, slot, 0.0, 50.0, 1.0)
        log(
            match,
            side,
            KEEPER,
            codes.REFLEXES,
            codes.GOAL | codes.GOAL_LOW_LEFT | codes.INACCURATE,
            50.0,
            50.0,
        )
        score(match, 1 - side)
    elif slot == KEEPER:
        log(match, side, slot, codes.LEAVING_LINE, 0, match.x, match.y)
        go_on(match, OPEN_PLAY, side, slot, match.x, match.y, 8.0)
    elif deep and chance(0.75):
        x, y = around(match.x + 20, 11.0), around(match.y, 22.0)
        out = chance(0.75 - match.x / 40)  # The nearer his own goal, the likelier he is to put it out.
        if out:
            x, y = (0.0, y) if chance(0.55) else (x, 0.0 if y < 50 else 100.0)
        kept = not out and chance(0.35)
        log(match, side, slot, codes.CLEARANCE, codes.INTERCEPTION | accuracy(kept), x, y)
        go_on(match, OUT if out else OPEN_PLAY, side if out or kept else 1 - side, NOBODY, x, y, 2.8)
    elif chance(0.52):
        x, y, phase = around(match.x, 6.0), around(match.y, 8.0), LOOSE if chance(0.4) else OPEN_PLAY
        if match.x < 14 and chance(0.55):
            x, phase = 0.0, OUT
        log(match, side, slot, codes.TOUCH, codes.INTERCEPTION, x, y)
        go_on(match, phase, side, slot, x, y, 1.7)
    else:
        play_pass(match, codes.INTERCEPTION | (codes.HEAD if chance(0.45) else 0))


@numba.njit((Match,), cache=True)
def ball_out(match: np.record) -> None:
    """The team that did not touch it last restarts."""
    other, x, y = 1 - match.side, match.x, match.y
    log(match, match.side, NOBODY, codes.BALL_OUT, 0, 100.0, 100.0)
    if x == 0:
        go_on(match, CORNER, other, NOBODY, 0.0, 0.0 if y < 50 else 100.0, 24.0)
    elif x > 90:
        go_on(match, GOAL_KICK, other, KEEPER, 95.0, 50.0, 24.0)
    else:
        go_on(match, THROW_IN, other, NOBODY, x, y, 13.0)


@numba.njit((Match,), cache=True)
def on_the_ball(match: np.record) -> None:
    """The player with the ball chooses what to do, by where he is and by his style."""
    side, slot, x, y = match.side, match.slot, match.x, match.y
    player = match.line_up[side, slot]
    if slot == KEEPER:
        play_pass(match, 0)
    elif succeeds(0.95 - 0.13 * goal_distance(match) + 0.3 * match.shooting[side, player]) and x > 66:
        match.phase = SHOT
    elif x > 74 and abs(y - 50) > 21 and succeeds(0.09 * (x - 89) + 0.35 * match.crossing[side, player]):
        cross(match, codes.CROSS, codes.LEFT_FOOT if y < 50 else codes.RIGHT_FOOT)
    elif chance(0.055 + 0.0017 * x):
        take_on = succeeds(-2.3 + 0.02 * x + 0.5 * match.dribbling[side, player])
        duel(match, codes.ATTACKING_DUEL, take_on * (codes.TAKE_ON_LEFT if y < 50 else codes.TAKE_ON_RIGHT))
    elif x < 78 and chance(0.014 * math.exp(0.4 * match.dribbling[side, player])):
        x, y = around(x + 16, 5.0), around(y, 8.0)
        log(match, side, slot, codes.ACCELERATION, codes.ACCURATE, x, y)
        go_on(match, OPEN_PLAY, side, slot, x, y, 3.5)
    elif chance(0.07):
        x, y, missed = around(x + 1, 4.0), around(y, 5.0), succeeds(-2.0 - 0.2 * edge(match))
        log(match, side, slot, codes.TOUCH, codes.MISSED_BALL if missed else 0, x, y)
        go_on(match, OPEN_PLAY, 1 - side if missed else side, NOBODY if missed else slot, x, y, 1.7)
    else:
        play_pass(match, codes.HEAD if chance(0.05) else 0)
