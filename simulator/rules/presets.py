"""The rule sets that have a name."""

from simulator.rules.options import Rules

PRESETS = {
    "official": Rules(name="official"),
    "no-colour-bonus": Rules(name="no-colour-bonus", colour_bonus="off"),
    "first-out": Rules(name="first-out", single_round=True),
    "simplified": Rules(
        name="simplified",
        number_copies=(3, 2, 3, 3, 3, 2, 2, 2, 2, 2),
        wild_number_copies=0,
        must_match=True,
        after_draw="drawn-card",
        lay_after_draw=False,
    ),
}

PRESET_MEANINGS = {
    "official": "Mattel's first edition (2018)",
    "no-colour-bonus": "the usual house rule for young children",
    "first-out": "one round, with no scoring",
    "simplified": "the game as short summaries teach it",
}
