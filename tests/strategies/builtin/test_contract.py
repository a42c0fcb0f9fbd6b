"""What every built-in and example strategy must do."""

import random

import pytest

import dossim
from simulator.rules.files import load_rules
from strategies.builtin.catalogue import NAMES
from strategies.players import read_players
from tests import oracle
from tests.strategies.playing import EXAMPLES, first_turn

FILES = [
    path
    for folder in ("strategies", "tips")
    for path in sorted((EXAMPLES / folder).iterdir())
    if path.is_file()
]
SPECS = {name: name for name in NAMES} | {path.name: str(path) for path in FILES}
SPECS |= {"learner": "learner:training=500", "expert": "expert:rollouts=6,training=500"}

NEW_CARDS = [{"name": "Skip"}, {"name": "Swap", "wild": True}, {"name": "Zero", "number": 0}]
EFFECTS = [
    {"when": "played", "cards": ["Skip"], "do": "skip"},
    {"when": "played", "cards": ["Swap", 7], "do": "swap-hands", "who": "fewest-cards"},
    {"when": "played", "cards": ["red"], "do": "reverse"},
    {"when": "played", "cards": [1], "do": "lay"},
    {"when": "matched", "match": "double", "do": "draw", "who": "leader"},
    {"when": "matched", "cards": [3], "do": "play-again"},
    {"when": "laid", "cards": [10], "do": "pass-hands"},
    {"when": "row-cleared", "do": "score", "amount": 5},
    {"when": "no-match", "do": "clear-row"},
]
ELIMINATION = {"scoring": "own-hand", "elimination": True, "target_score": 25}
SHOWDOWN = load_rules(EXAMPLES / "rules" / "showdown.toml").to_dict()

# Table sizes and rules. Between them they change every option that bears on a decision.
TABLES = [
    (2, {}),
    (4, {"must_match": True, "after_draw": "drawn-card", "lay_after_draw": False}),
    (3, {"bonus_lay": "optional", "double_match": "either", "row_size": 4, "bonus_draw": 2}),
    (10, {"hand_size": 4, "decks": 2, "max_matches": 1, "colour_bonus": "single"}),
    (2, {"colours": 1, "double_match": "difference", "unmatched_draw": 1, "after_draw": "none"}),
    (5, {"hand_size": 3, "double_match": "off", "wild_dos_points": 1000, "single_round": True}),
    (2, {"hand_size": 12, "row_size": 1, "colour_bonus": "off", "wild_number_points": 0}),
    (4, {"cards": NEW_CARDS, "effects": EFFECTS, "team_size": 2, "triple_match": True}),
    (5, {"hand_size": 4, "effects": EFFECTS[2:], "played_card": "stays", **ELIMINATION}),
    (3, {"single_match": "number-or-colour", "scoring": "rounds-won", "rounds": 2, "call_at": 1}),
    (2, {"single_match": "off", "double_match": "product+quotient", "draw_until_match": True}),
    (2, {"turn_draw": 2, "after_draw": "drawn-card", "clear_row_after": 1}),
    (4, SHOWDOWN),
    (2, SHOWDOWN),
]


class Referee(oracle.Game):
    """Lets each player make whichever legal move the events show."""

    def may_overlook(self):
        return self.seating[self.seat] in ("child", "casual")

    def seen_matches(self):
        draws_on = self.may_overlook() and self.events[self.at]["event"] in ("draw", "reshuffle")
        return [move for move in self.legal_matches() if len(move.cards) == 1 or not draws_on]

    def choose(self, moves, may_pass):
        event = self.events[self.at]
        if moves and event["event"] == ("match" if moves[0].on else "lay"):
            shown = event.get("on"), tuple(event.get("cards", [event.get("card")]))
            legal = [move for move in moves if move[:2] == shown]
            assert legal, f"{event} is not among {moves}"
            return legal[0]
        noticed = [move for move in moves if not (self.may_overlook() and len(move.cards) > 1)]
        assert may_pass or not noticed, f"It passed over {moves}"
        return oracle.PASS


def check_legal_and_reproducible(specs, rules):
    events, again = (list(dossim.replay(specs, rules=rules, seed=5)) for _ in range(2))
    assert events == again
    players = {p.name: oracle.Player(None, forget=p.traits.forget) for p in read_players(specs)}
    return Referee(rules.to_dict(), players, events).check()["match"]


def check_blind(specs, rules, chance):
    """Only the cards that the first turn can turn up are the same in both piles."""
    deck = oracle.deck(rules.to_dict())
    chance.shuffle(deck)
    size, others = rules.hand_size, rules.hand_size * (len(specs) - 1)
    draws_on = rules.draw_until_match or rules.opening_row == "numbers"
    shown = 2 * rules.row_size + (40 if draws_on else rules.turn_draw)
    hand, seen, hidden = deck[:size], deck[size : size + shown], deck[size + shown :]
    turns = []
    for _ in range(2):
        chance.shuffle(hidden)
        events = first_turn(specs, " ".join(hand + hidden[:others] + seen + hidden[others:]), rules)
        turns.append([event for event in events if event["event"] in ("match", "lay")])
    assert turns[0] == turns[1]
    return len(turns[0])


@pytest.mark.parametrize("spec", SPECS.values(), ids=SPECS)
def test_legal_reproducible_and_blind_to_hidden_cards(spec):
    chance, matches, compared = random.Random(1), 0, 0
    for size, options in TABLES:
        specs = [spec, *["greedy"] * (size - 1)]
        matches += check_legal_and_reproducible(
            specs, dossim.Rules(**options | {"turn_limit": 30, "round_limit": 2})
        )
        brief = dossim.Rules(**options | {"turn_limit": 10, "round_limit": 1})
        compared += sum(check_blind(specs, brief, chance) for _ in range(3))
    assert matches > 50
    assert compared > 10


def test_the_referee_refuses_a_pass_that_the_rules_forbid():
    specs = ["greedy", "wild-hoarder"]
    rules = dossim.Rules(max_matches=1, after_draw="none", round_limit=50, target_score=10_000)
    events = list(dossim.replay(specs, rules=rules, seed=1))
    players = dict.fromkeys(specs, oracle.Player(None))
    assert Referee(rules.to_dict(), players, events).check()["turn draw"] > 0
    stricter = rules.to_dict() | {"after_draw": "any", "must_match": True}
    with pytest.raises(AssertionError, match="passed over"):
        Referee(stricter, players, events).check()
