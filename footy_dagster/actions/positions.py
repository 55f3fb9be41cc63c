"""The four positions, and the words that providers have for them."""

_POSITION_WORDS = {
    "goalkeeper": ("goalkeeper",),
    "defender": ("back", "defender"),
    "midfielder": ("midfield",),
    "forward": ("forward", "wing", "striker", "attacker"),
}
POSITIONS = tuple(_POSITION_WORDS)


def position_group(role: object) -> str | None:
    text = str(role).lower()
    return next((group for group, words in _POSITION_WORDS.items() if any(w in text for w in words)), None)
