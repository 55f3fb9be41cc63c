"""Wyscout's codes for the events and tags that the simulator uses."""

AIR_DUEL, ATTACKING_DUEL, DEFENDING_DUEL, LOOSE_BALL_DUEL = 10, 11, 12, 13
FOUL = 20
CORNER, FREE_KICK, FREE_KICK_CROSS, FREE_KICK_SHOT, GOAL_KICK, PENALTY, THROW_IN = range(30, 37)
LEAVING_LINE, BALL_OUT, OFFSIDE = 40, 50, 60
ACCELERATION, CLEARANCE, TOUCH = 70, 71, 72
CROSS, HAND_PASS, HEAD_PASS, HIGH_PASS, LAUNCH, SIMPLE_PASS, SMART_PASS = range(80, 87)
REFLEXES, SAVE_ATTEMPT = 90, 91
SHOT = 100

# A kind's tens are its eventId, and the kind itself is its subEventId. An offside has none.
EVENT_NAMES = {
    1: "Duel",
    2: "Foul",
    3: "Free Kick",
    4: "Goalkeeper leaving line",
    5: "Interruption",
    6: "Offside",
    7: "Others on the ball",
    8: "Pass",
    9: "Save attempt",
    10: "Shot",
}
SUB_EVENT_NAMES = {
    AIR_DUEL: "Air duel",
    ATTACKING_DUEL: "Ground attacking duel",
    DEFENDING_DUEL: "Ground defending duel",
    LOOSE_BALL_DUEL: "Ground loose ball duel",
    FOUL: "Foul",
    CORNER: "Corner",
    FREE_KICK: "Free Kick",
    FREE_KICK_CROSS: "Free kick cross",
    FREE_KICK_SHOT: "Free kick shot",
    GOAL_KICK: "Goal kick",
    PENALTY: "Penalty",
    THROW_IN: "Throw in",
    LEAVING_LINE: "Goalkeeper leaving line",
    BALL_OUT: "Ball out of the field",
    OFFSIDE: "",
    ACCELERATION: "Acceleration",
    CLEARANCE: "Clearance",
    TOUCH: "Touch",
    CROSS: "Cross",
    HAND_PASS: "Hand pass",
    HEAD_PASS: "Head pass",
    HIGH_PASS: "High pass",
    LAUNCH: "Launch",
    SIMPLE_PASS: "Simple pass",
    SMART_PASS: "Smart pass",
    REFLEXES: "Reflexes",
    SAVE_ATTEMPT: "Save attempt",
    SHOT: "Shot",
}

# An event's tags are bits of one integer, in the order in which the publisher lists them.
TAG_IDS = (
    *(101, 102, 401, 402, 403, 503, 504, 801, 901, 1302, 1401, 1601, 2101, 201),
    *(1201, 1205, 1212, 1216, 1701, 1702, 1703, 701, 702, 703, 1801, 1802),
)
(
    GOAL, OWN_GOAL, LEFT_FOOT, RIGHT_FOOT, HEAD, TAKE_ON_LEFT, TAKE_ON_RIGHT, HIGH, THROUGH, MISSED_BALL,
    INTERCEPTION, SLIDING_TACKLE, BLOCKED, OPPORTUNITY, GOAL_LOW_CENTRE, GOAL_LOW_LEFT, WIDE_LEFT,
    WIDE_HIGH_RIGHT, RED_CARD, YELLOW_CARD, SECOND_YELLOW, LOST, NEUTRAL, WON, ACCURATE, INACCURATE,
) = (1 << bit for bit in range(len(TAG_IDS)))  # fmt: skip
