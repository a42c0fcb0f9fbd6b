"""The new cards that a strategy names, checked against the rules that it is to play by.

A word such as played_Skip is zero where there is no Skip, as on one side of a comparison. But if no
table has one, the name is more likely a slip, and would go unnoticed.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from simulator.cards import name_key
from simulator.errors import InputError, quoted
from simulator.names import did_you_mean
from simulator.rules.new_cards import is_card_name
from simulator.rules.options import Rules


@dataclass(frozen=True)
class CardMention:
    """One place where a strategy names a new card."""

    card: str
    place: str  # The file and line.
    word: str = ""  # The word that it is part of. Without one, it is compared as exact text.


def check_mentions(
    mentions: Iterable[CardMention], rule_sets: Iterable[Rules], words: Iterable[str]
) -> None:
    """Refuse a name that none of the rule sets has. `words` are all the usual ones."""
    names = {kind.name for rules in rule_sets for kind in rules.cards}
    for mention in mentions:
        if mention.word and name_key(mention.card) not in map(name_key, names):
            family = mention.word.partition("_")[0]
            remedy = did_you_mean(mention.word, [*words, *(f"{family}_{name}" for name in names)])
            raise not_in_rules(mention, f"Unknown word {quoted(mention.word)}.", remedy)
        if not mention.word and mention.card not in names:
            problem = f'A card\'s name is never "{mention.card}" here.'
            remedy = name_and_colour_advice(mention.card) or did_you_mean(mention.card, names)
            raise not_in_rules(mention, problem, remedy)


def name_and_colour_advice(text: str) -> str:
    """Say how to test for a new card that is written as in replays, such as R-Skip, if it is."""
    parts = re.fullmatch(r"([RGBY])-(\w+)", text)
    if not (parts and is_card_name(parts[2])):
        return ""
    return f'Write card.name == "{parts[2]}" and card.colour == "{parts[1]}".'


def not_in_rules(mention: CardMention, problem: str, remedy: str) -> InputError:
    otherwise = f"If {quoted(mention.card)} is a new card, give the rules that declare it."
    return InputError(f"{mention.place}: {' '.join(filter(None, [problem, remedy, otherwise]))}")
