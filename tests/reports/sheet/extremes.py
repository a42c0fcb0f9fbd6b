"""Rules whose cards are as hard to print as any can be."""

from simulator.rules.options import Rules

WIDEST = "W" * 30
BUSY = "W" * 10 + " " + "M" * 10 + " " + "W" * 8
EFFECT = {"when": "played", "match": "double-bonus", "do": "draw", "who": "fewest-cards"}
WORDY = EFFECT | {"if": "players > 2 and cards_held < 9", "misses_turn": True, "optional": True}

EXTREME = Rules(
    name="W" * 80,
    cards=[
        {"name": WIDEST, "copies": 1, "points": 1000, "number": 20, "text": "W" * 140},
        {"name": BUSY, "copies": 1, "points": 1000, "number": 9},
        {"name": "龍" * 30, "wild": True, "copies": 1, "text": "龍" * 140},
        {"name": "Wow Wow", "wild": True, "copies": 1, "text": " ".join(["W" * 11] * 11)},
        {"name": "Busy", "wild": True, "copies": 1},
        {"name": "Tag", "wild": True, "copies": 1, "text": "<script>alert(1)</script> & <b>so</b>"},
        {"name": "Discard Everything", "wild": True, "copies": 1, "number": 6},
    ],
    effects=[
        *[WORDY | {"cards": [BUSY]}] * 16,
        *[{"when": "played", "cards": ["Busy"], "do": "reverse"}] * 16,
    ],
)
