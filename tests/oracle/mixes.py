"""Random house rules and tables, to be played by the engine and held to the oracle."""

from dataclasses import dataclass
from functools import cached_property

import dossim
from tests.oracle.cards import deck
from tests.oracle.effects import USUAL_WHO, effects_of

OPTIONS = {
    "hand_size": [1, 2, 3, 3, 5, 12, 30],
    "row_size": [1, 3, 4, 10],
    "target_score": [1, 3, 50, 120],
    "single_round": [True],
    "rounds": [1, 2, 4],
    "scoring": ["own-hand", "rounds-won"],
    "elimination": [True],
    "team_size": [2, 2, 3, 4, 5],
    "next_starter": ["rotate", "winner", "lowest-score"],
    "decks": [2, 4],
    "colours": [1, 2, 3],
    "number_copies": [[1] * 10, [3, 2, 1, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1, 1, 1, 1, 1]],
    "wild_number_copies": [0, 1, 10],
    "wild_dos_copies": [0, 1, 48],
    "wild_dos_points": [0, 5, 1_000],
    "wild_number_points": [0, 5, 1_000],
    "single_match": ["number-or-colour", "off"],
    "double_match": [
        *["difference", "either", "off", "product", "quotient", "sum+product"],
        *["difference+quotient", "sum+difference+product+quotient"],
    ],
    "triple_match": [True],
    "played_card": ["stays"],
    "max_matches": [1, 2, 3],
    "must_match": [True],
    "colour_bonus": ["single", "double", "off"],
    "bonus_lay": ["optional"],
    "bonus_draw": [0, 2, 10],
    "turn_draw": [2, 3, 10],
    "draw_until_match": [True],
    "after_draw": ["drawn-card", "none"],
    "lay_after_draw": [False],
    "unmatched_draw": [1, 5],
    "clear_row_after": [1, 2, 3],
    "jump_in": [True],
    "opening_row": ["numbers"],
    "call_at": [1, 3],
    "call_penalty": [0, 1, 10],
    "turn_limit": [10, 25],
    "round_limit": [1, 3],
}
TRAITS = {"forget": [1], "overlook": [1], "cards": [1, 2, 9], "head_start": [1, 10, 40]}
SHORT = {"turn_limit": 40, "round_limit": 5}
CARD_NAMES = ["Skip", "Swap", "Zero"]
MORE_NAMES = ["Draw Two", "Nope", "Bomb", "Discard All", "Épée", "Стоп", "Joker", "Tax", "Ace 1"]
CARD_FIELDS = {
    "copies": [0, 1, 4, 10],
    "points": [0, 7, 1_000],
    "number": [0, 0, 1, 2, 7, 12, 20],
    "wild": [True],
}
OF_A_CARD = ["played", "matched", "laid", "drawn", "turned-up", "last-card"]
WHEN = [*OF_A_CARD, "row-cleared", "no-match", "turn-end"]
EARN_LAYS = ["played", "matched", "row-cleared", "no-match"]
MATCH = ["single", "double", "triple", "bonus", "double-bonus"]
ONE_OTHER = ["next", "previous", "fewest-cards", "most-cards", "leader", "chosen", "chosen"]
OTHERS = [*ONE_OTHER, "others", "next-two"]
BETWEEN_HANDS = {"swap-hands": ONE_OTHER, "give": OTHERS, "steal": OTHERS}
DO = [*USUAL_WHO, "draw", "reverse", "play-again", "pass-hands", "clear-row", "lay", "count"]
AMOUNTS = {
    **dict.fromkeys(["draw", "discard", "give", "steal"], (1, 2, 3)),
    "lay": [1, 2, 10],
    "score": [1, 10, 1_000, -1, -10, -1_000],
}
CONDITIONS = [
    *["players == 2", "players > 3", "cards_held >= 4", "cards_held < next_cards"],
    *["fewest_cards <= 2", "cards_in_row != 2 or turn < 3", "not 30 < cards_in_pile <= 80"],
    *["score >= best_other_score", "2 * turn - score > 4 and next_cards > 1"],
]
FILTER_ITEMS = [0, 1, 2, 3, 7, 12, "red", "green", "yellow", "R1", "G7", "B#", "#", "W2"]


@dataclass
class Mix:
    """A table. Its options are as a user would write them, with defaults left out."""

    seats: list[tuple[object, dict]]  # Each is a strategy and its traits.
    options: dict

    @cached_property
    def rules(self):
        return dossim.Rules(**self.options)

    @property
    def oracle_rules(self):
        """The oracle fills in the defaults of cards and effects for itself."""
        return dossim.Rules().to_dict() | self.options


def some_of(choices, share, chance):
    return {key: chance.choice(each) for key, each in choices.items() if chance.random() < share}


def mixed_cards(chance):
    count = chance.choice([0, 1, 2, 3, 3, 6, 12])
    names = chance.sample(CARD_NAMES + MORE_NAMES * (count > 3), count)
    return [{"name": name, **some_of(CARD_FIELDS, 0.5, chance)} for name in names]


def mixed_filter(chance, cards):
    new = [card["name"] for card in cards]
    coloured = [f"R-{card['name']}" for card in cards if not card.get("wild")]
    return chance.sample(FILTER_ITEMS + new * 2 + coloured, chance.randint(1, 4))


def mixed_effect(chance, cards):
    do = chance.choice([*DO, *USUAL_WHO])
    when = chance.choice(EARN_LAYS if do == "lay" else WHEN)
    usual, rare = {}, {"if": CONDITIONS, "optional": [True]}
    if when in OF_A_CARD:
        usual["cards"] = [mixed_filter(chance, cards)]
    if when in ("played", "matched"):
        usual["match"] = MATCH
    if do in USUAL_WHO:
        usual["who"] = BETWEEN_HANDS.get(do, ["me", *OTHERS])
    if do in AMOUNTS:
        measures = [("amount", AMOUNTS[do])]
        if do == "draw":
            measures += [("until", [mixed_filter(chance, cards)]), ("up_to", [2, 5, 7])]
            rare["misses_turn"] = [True]
        if do == "discard" and when in OF_A_CARD:
            measures += [("which", ["same-colour", "same-number"])]
        usual |= [chance.choice(measures)]
    return {"when": when, "do": do} | some_of(usual, 0.7, chance) | some_of(rare, 0.25, chance)


def mixed_answer(chance, cards, effects):
    do, bonus = chance.choice(["cancel", "reflect", "pass-on"]), {"name": "bonus", "amount": 1}
    answerable = [bonus] + [
        effect
        for effect in effects_of({"effects": effects})
        if effect["who"]
        if do == "cancel" or (effect["who"] != "me" and effect["do"] not in BETWEEN_HANDS)
    ]
    answered = chance.sample(answerable, min(len(answerable), chance.choice([1, 2, 4, 8])))
    answer = {"to": [each["name"] for each in answered], "with": mixed_filter(chance, cards)}
    may_add = do != "cancel" and any("amount" in each for each in answered)
    return answer | {"do": do} | some_of({"add": [1, 2, 10]}, 0.6 * may_add, chance)


def mixed_options(chance, choices):
    """Some options, cards, effects and answers, less whatever cannot go with the rest."""
    options = some_of(choices, chance.choice([0.15, 0.3, 0.6]), chance)
    if options.get("elimination"):
        options |= {"scoring": "own-hand", "rounds": 0, "team_size": 1}
    if options.get("rounds"):
        options.pop("single_round", None)
    if options.get("after_draw") == "none":
        options.pop("draw_until_match", None)
    cards = mixed_cards(chance)
    effects = [mixed_effect(chance, cards) for _ in range(chance.choice([0, 1, 2, 3, 6, 12, 32]))]
    answers = [mixed_answer(chance, cards, effects) for _ in range(chance.choice([0, 0, 1, 3, 8]))]
    return options | {"cards": cards, "effects": effects, "answers": answers}


def is_playable(mix):
    rules, size = mix.oracle_rules, len(mix.seats)
    dealt = rules["row_size"] + sum(own.get("cards", rules["hand_size"]) for _, own in mix.seats)
    ahead = max(own.get("head_start", 0) for _, own in mix.seats)
    teams_fit = size % rules["team_size"] == 0 and size > rules["team_size"]
    fair_start = rules["rounds"] or ahead < rules["target_score"]
    return teams_fit and fair_start and dealt <= len(deck(rules))


def mixed_table(chance, strategies, choices=OPTIONS, base=SHORT, traits=TRAITS):
    """Draw seats and rules until the game can be played."""
    while True:
        size = chance.choice([2, 2, 3, 3, 4, 4, 4, 5, 6, 6, 7, 8, 9, 10])
        seats = [(chance.choice(strategies), some_of(traits, 0.25, chance)) for _ in range(size)]
        mix = Mix(seats, base | mixed_options(chance, choices))
        if is_playable(mix):
            return mix
