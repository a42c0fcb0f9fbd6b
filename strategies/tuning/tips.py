"""Reading a tuned strategy as habits that a person could follow.

Weights overlap, so their size says little about what matters. Each habit therefore comes with the
strategy as it would be without it, and the study plays the two against each other.
"""

import re
import statistics
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from simulator.cards import (
    FIRST_NEW_RANK,
    WILD_DOS_RANK,
    WILD_NUMBER_RANK,
    first_card_of,
    plain_name,
)
from simulator.config.values import written
from simulator.rules.deck import points_of, ranks_in_deck
from simulator.rules.options import Rules
from simulator.running.tables import Player
from strategies.features.families import rank_names
from strategies.features.vocabulary import WORDS
from strategies.weighted.strategy import WeightedStrategy, clause_parameter

# What a weight above zero means, and one below. Nobody needs telling to shed cards or go out.
WORD_TIPS = {
    "is_double": ("Prefer doubles to singles.", "Do not play a double just because you can."),
    "colour_bonus": ("Go for colour bonuses.", "Do not go out of your way for a colour bonus."),
    "double_bonus": (
        "Prize double colour matches, which make the others draw.",
        "Do not go out of your way for a double colour match.",
    ),
    "sets_up": (
        "Lay a card that you could match yourself next turn.",
        "Lay a card that you cannot match.",
    ),
    "narrows_hand": (
        "Use up your most versatile cards first.",
        "Keep a hand that can match many numbers.",
    ),
    "urgent_points": (
        "Dump costly cards once an opponent is down to two cards.",
        "Do not dump costly cards when an opponent is nearly out.",
    ),
    "follow_up": (
        "Pick the match that leaves you a good second match this turn.",
        "Do not plan for a second match.",
    ),
    "planned": ("Plan the whole turn before you match.", "Take one match at a time."),
    "eases_row": (
        "Leave easy cards in the row.",
        "Leave the row hard for the next player to match.",
    ),
    "is_triple": ("Prefer triples.", "Do not play a triple just because you can."),
    "effects_fired": (
        "Set off effects when you can.",
        "Do not set off an effect for its own sake.",
    ),
    "cards_given": (
        "Make the others draw when you can.",
        "Do not go out of your way to make the others draw.",
    ),
    "cards_gained": (
        "Do not mind an effect that adds to your hand.",
        "Use effects to shrink your hand, and avoid those that add to it.",
    ),
    "turns_gained": (
        "Take extra turns, and skip the others.",
        "Do not go out of your way for an extra turn.",
    ),
}
SLOPE_TIPS = {
    "played": (
        "Match with your high numbers, and keep the low ones.",
        "Match with low numbers first.",
    ),
    "laid": ("Lay your high numbers in the row, and keep the low ones.", "Lay low numbers first."),
    "matched": ("Match the highest centre card first.", "Match the lowest centre card first."),
}
# Words whose weight can be moved into the families, each with a pattern for those that take it.
FOLDED = {
    "points": "played_|laid_",
    "centre_points": "matched_",
    "wild_numbers": "(played|laid)_wild_number",
    "wild_dos": "(played|laid)_wild_dos",
}
WILD_NAMES = {WILD_NUMBER_RANK: "Wild #", WILD_DOS_RANK: "Wild DOS"}


@dataclass(frozen=True)
class Habit:
    """Something that a strategy does, in words for a person."""

    tip: str
    without: dict[str, float]  # The parameters of the strategy that lacks it.


def habits_of(tuned: Player, start: Player, rules: Rules) -> list[Habit]:
    """List a tuned player's habits: for a Python strategy, the parameters that tuning changed."""
    if not isinstance(tuned.strategy, WeightedStrategy):
        return [
            Habit(
                f"Set {name} to {written(value)}, not {written(old)}.",
                {**tuned.parameters, name: old},
            )
            for name, value in tuned.parameters.items()
            if (old := start.parameters[name]) != value
        ]
    weights = by_rank(tuned.parameters, rules)
    # Where a clause also has a say, a weight's sign does not tell what the strategy really does.
    disputed = words_in_clauses(tuned.strategy, weights, rules)
    changes = [
        (tip, change)
        for tip, change in (*word_habits(weights), *rank_habits(weights, rules))
        if not disputed & set(change)
    ]
    for index, clause in enumerate(tuned.strategy.clauses):
        if amount := weights.get(clause_parameter(index)):
            verb = "Favour" if amount > 0 else "Avoid"
            changes.append((f"{verb} a move when {clause.when}.", {clause_parameter(index): 0.0}))
    return [Habit(tip, weights | change) for tip, change in changes if weights | change != weights]


def usual_word(word: str, rules: Rules) -> str:
    """Spell a word as `rank_names` does. A new card's may be typed otherwise: played_draw_two."""
    family, _, card = word.partition("_")
    usual = (name for name in rank_names(rules).values() if plain_name(name) == plain_name(card))
    return word if word in WORDS else f"{family}_{next(usual, card)}"


def words_in_clauses(strategy: WeightedStrategy, known: Iterable[str], rules: Rules) -> set[str]:
    """Return the words that the clauses read, and the `known` ones that those are folded into."""
    read = {usual_word(word, rules) for clause in strategy.clauses for word in clause.words}
    folded = {name for word in read & set(FOLDED) for name in known if re.match(FOLDED[word], name)}
    return read | folded


def by_rank(given: Mapping[str, float], rules: Rules) -> dict[str, float]:
    """Rewrite a strategy's weights, with those on points and on wilds moved into the ranks."""
    weights = dict.fromkeys(given, 0.0) | {usual_word(k, rules): v for k, v in given.items()}
    spent = {WILD_NUMBER_RANK: weights["wild_numbers"], WILD_DOS_RANK: weights["wild_dos"]}
    for rank, name in rank_names(rules).items():
        for family in SLOPE_TIPS:
            weights.setdefault(f"{family}_{name}", 0.0)
        worth = points_of(first_card_of(rank), rules)
        weights[f"matched_{name}"] += weights["centre_points"] * worth
        for family in ("played", "laid"):
            weights[f"{family}_{name}"] += weights["points"] * worth + spent.get(rank, 0)
    return weights | dict.fromkeys(FOLDED, 0.0)


def word_habits(weights: dict[str, float]) -> Iterator[tuple[str, dict[str, float]]]:
    """Yield a tip for each plain word, with the change of weight that removes the habit."""
    for word, (above, below) in WORD_TIPS.items():
        yield above if weights[word] > 0 else below, {word: 0.0}


def rank_habits(weights: dict[str, float], rules: Rules) -> Iterator[tuple[str, dict[str, float]]]:
    """Yield tips on high and low numbers and on wilds, each with the change that removes it."""
    ranks = set(ranks_in_deck(rules))
    special = WILD_NAMES | dict(enumerate((kind.name for kind in rules.cards), FIRST_NEW_RANK))
    numbers = sorted(ranks - set(special))
    if len(numbers) < 2:
        return
    usual = {}
    for family, (rising, falling) in SLOPE_TIPS.items():
        values = {f"{family}_{number}": weights[f"{family}_{number}"] for number in numbers}
        usual[family] = statistics.fmean(values.values())
        slope = statistics.covariance(numbers, list(values.values()))
        yield rising if slope > 0 else falling, dict.fromkeys(values, usual[family])
    for rank in sorted(ranks & set(special)):
        wild, name = special[rank], rank_names(rules)[rank]
        play, lay = f"played_{name}", f"laid_{name}"
        keeps, hides = weights[play] < usual["played"], weights[lay] < usual["laid"]
        yield (
            f"Keep {wild} until you need it." if keeps else f"Match with {wild} early.",
            {play: usual["played"]},
        )
        yield (
            f"Avoid laying {wild} in the row." if hides else f"Lay {wild} in the row when you can.",
            {lay: usual["laid"]},
        )
