"""Says in plain words what each value of each rule option means.

Each phrase can follow "with": "with no colour bonus", "with hands of 5 cards".
"""

from collections.abc import Callable

from reports.wording import counted, prose_list
from simulator.config.values import settings_text
from simulator.rules.options import ALLOWED, OptionValue


def cards(count: int) -> str:
    return counted(count, "card")


def points(count: int) -> str:
    return counted(count, "point")


def number_cards_phrase(copies: list[int]) -> str:
    """Describe the number cards of one colour, given the copies of each number from 1 to 10."""
    by_count: dict[int, list[int]] = {}
    for number, count in enumerate(copies, 1):
        if count:
            by_count.setdefault(count, []).append(number)
    parts = [
        f"{counted(count, 'copy', 'copies')} of {prose_list(numbers)}"
        for count, numbers in by_count.items()
    ]
    return f"new number cards (in each colour, {'; '.join(parts)})" if parts else "no number cards"


def doubles_phrase(operations: tuple[str, ...]) -> str:
    return f"doubles made by {prose_list([ARITHMETIC[each] for each in operations], 'or')}"


ARITHMETIC = {
    "sum": "adding",
    "difference": "subtracting",
    "product": "multiplying",
    "quotient": "dividing",
}

# The words for each value of a choice or a switch, and for a number that means something special.
VALUE_PHRASES: dict[str, dict[int | str, str]] = {
    "single_round": {
        True: "a single round deciding the game",
        False: "rounds played until someone reaches the target",
    },
    "rounds": {0: "no fixed number of rounds"},
    "scoring": {
        "winner-takes": "the winner of a round scoring the other hands",
        "own-hand": "everyone scoring their own hand and the lowest score winning",
        "rounds-won": "one point for each round won",
    },
    "elimination": {
        True: "players leaving the game as they reach the target",
        False: "everyone staying in to the end",
    },
    "team_size": {1: "no teams"},
    "next_starter": {
        "after-winner": "the player after the winner starting the next round",
        "rotate": "players taking turns to start a round",
        "winner": "the winner starting the next round",
        "lowest-score": "the lowest scorer starting the next round",
    },
    "wild_number_copies": {0: "no Wild # cards"},
    "wild_dos_copies": {0: "no Wild DOS cards"},
    "single_match": {
        "number": "singles matched by number only",
        "number-or-colour": "singles matched by number or by colour",
        "off": "no single matches",
    },
    "double_match": {
        **{word: doubles_phrase(operations) for word, operations in ALLOWED.items()},
        "sum": "doubles made by adding two cards",
        "difference": "doubles made by subtracting one card from another",
        "off": "no double matches",
    },
    "triple_match": {True: "triples made by adding three cards", False: "no triple matches"},
    "played_card": {
        "discarded": "played cards discarded",
        "stays": "the highest card of each match staying in the row",
    },
    "max_matches": {0: "no limit on matches in a turn"},
    "must_match": {True: "compulsory matching", False: "optional matching"},
    "colour_bonus": {
        "both": "a colour bonus for single and double matches",
        "single": "a colour bonus for single matches only",
        "double": "a colour bonus for double matches only",
        "off": "no colour bonus",
    },
    "bonus_lay": {
        "required": "a compulsory lay for each colour bonus",
        "optional": "an optional lay for each colour bonus",
    },
    "bonus_draw": {0: "no draw for opponents after a double colour match"},
    "draw_until_match": {
        True: "players drawing until they can match",
        False: "a fixed number of cards drawn",
    },
    "after_draw": {
        "any": "any match allowed after drawing",
        "drawn-card": "only the drawn card able to match after drawing",
        "none": "no match allowed after drawing",
    },
    "lay_after_draw": {
        True: "a card laid after a draw that brings no match",
        False: "no card laid after a draw that brings no match",
    },
    "unmatched_draw": {0: "no penalty for unmatched centre cards"},
    "clear_row_after": {0: "a jammed row left as it is"},
    "jump_in": {
        True: "players jumping in with a card that is identical to a centre card",
        False: "no jumping in",
    },
    "opening_row": {
        "any": "any card allowed in a round's first row",
        "numbers": "only number cards in a round's first row",
    },
    "call_penalty": {0: 'no penalty for a missed "DOS!" call'},
}

NUMBER_PHRASES: dict[str, Callable[[int], str]] = {
    "hand_size": lambda n: f"hands of {cards(n)}",
    "row_size": lambda n: f"a centre row of {cards(n)}",
    "target_score": lambda n: f"a finishing score of {points(n)}",
    "rounds": lambda n: f"a game of {counted(n, 'round')}",
    "team_size": lambda n: f"teams of {n}",
    "decks": lambda n: counted(n, "deck"),
    "colours": lambda n: f"{counted(n, 'colour')} in the deck",
    "wild_number_copies": lambda n: f"{counted(n, 'Wild # card')} in each colour",
    "wild_dos_copies": lambda n: counted(n, "Wild DOS card"),
    "wild_dos_points": lambda n: f"Wild DOS worth {points(n)}",
    "wild_number_points": lambda n: f"Wild # worth {points(n)}",
    "max_matches": lambda n: f"at most {counted(n, 'match', 'matches')} a turn",
    "bonus_draw": lambda n: f"opponents drawing {cards(n)} for a double colour match",
    "unmatched_draw": lambda n: f"a penalty of {cards(n)} for each unmatched centre card",
    "turn_draw": lambda n: f"{cards(n)} drawn for want of a match",
    "clear_row_after": lambda n: f"the row replaced after {counted(n, 'turn')} without a match",
    "call_at": lambda n: f'"DOS!" called at {cards(n)}',
    "call_penalty": lambda n: f'a penalty of {cards(n)} for a missed "DOS!" call',
    "turn_limit": lambda n: f"a round given up after {counted(n, 'turn')}",
    "round_limit": lambda n: f"a game given up after {counted(n, 'round')}",
}

# These options matter only to a player who does something that many never do. It follows "who".
HABITS = {
    "must_match": "pass up a match",
    "bonus_lay": "decline a lay",
    "call_at": 'forget to call "DOS!"',
    "call_penalty": 'forget to call "DOS!"',
}


def rule_phrase(key: str, value: OptionValue) -> str:
    """Describe one option's value. An option that has no words yet is written as it is typed."""
    if isinstance(value, list):
        if key == "number_copies":
            return number_cards_phrase([each for each in value if isinstance(each, int)])
    elif value in VALUE_PHRASES.get(key, {}):
        return VALUE_PHRASES[key][value]
    elif isinstance(value, int) and key in NUMBER_PHRASES:
        return NUMBER_PHRASES[key](value)
    return settings_text({key: value})
