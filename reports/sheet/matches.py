"""What matches what, and what earns a colour bonus."""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement

from reports.sheet.components import is_plain
from reports.sheet.effects import effects_of
from reports.sheet.passages import Part, Passage
from reports.views.replay.phrases import CardName, Phrase, card_list
from reports.views.replay.story import OPERATORS
from reports.wording import prose_list
from reports.words.additions import card_matching
from reports.words.options import ARITHMETIC
from simulator.cards import card_name, card_of, rank_of
from simulator.rules.deck import deck_of
from simulator.rules.idle import has_match
from simulator.rules.options import ALLOWED, OPERATIONS, Rules

SINGLES = {
    "number": "One card with the same number as the centre card, in any colour.",
    "number-or-colour": "One card with the same number or the same colour as the centre card.",
    "off": "One card on its own cannot match by its number.",
}
DOUBLE_NOTES = {
    "difference": "To subtract, take the smaller number from the larger.",
    "quotient": "To divide, the smaller number must go into the larger exactly.",
}
BONUS_LIMITS = {
    "both": [],
    "single": ["Only a single can earn one."],
    "double": ["A single cannot earn one."],
}


def allows(match: str, rules: Rules) -> bool:
    """Say whether the deck can make a kind of match, named as in an effect's `match`."""
    deck = set(deck_of(rules))
    return has_match(match, deck, deck, rules)


def matching(rules: Rules) -> Part:
    """Explain each kind of match and each special card."""
    passages = [
        Passage("", ["You match a centre card by playing cards from your hand on it."]),
        single(rules),
        double(rules),
        *triple(rules),
        *wilds(rules),
        *new_cards(rules),
        colour_bonus(rules),
    ]
    return Part("Matching", passages)


def single(rules: Rules) -> Passage:
    shown = [] if rules.single_match == "off" else illustration(rules, 1, sum)
    return Passage("Single", [SINGLES[rules.single_match]], shown)


def double(rules: Rules) -> Passage:
    operations = ALLOWED[rules.double_match]
    if not operations:
        return Passage("Double", ["Two cards cannot make a match."])
    ways = prose_list([ARITHMETIC[each] for each in operations], "or")
    return Passage(
        "Double",
        [
            f"Two cards, of any colours, that make the centre card's number by {ways}.",
            *(DOUBLE_NOTES[each] for each in operations if each in DOUBLE_NOTES),
        ],
        [shown for each in operations for shown in double_illustration(rules, each)],
    )


def double_illustration(rules: Rules, operation: str) -> list[Phrase]:
    return illustration(rules, 2, lambda pair: OPERATIONS[operation](*pair), OPERATORS[operation])


def triple(rules: Rules) -> Iterator[Passage]:
    if rules.triple_match:
        sentence = "Three cards, of any colours, that add up to the centre card's number."
        yield Passage("Triple", [sentence], illustration(rules, 3, sum))


def wilds(rules: Rules) -> Iterator[Passage]:
    sentences = []
    if rules.wild_number_copies:
        sentences.append("A Wild # is any number from 1 to 10, in its own colour.")
    if rules.wild_dos_copies:
        sentences.append("A Wild DOS is a 2, in any one colour.")
    if sentences:
        choice = "Whoever makes the match chooses, whether the wild is in their hand or in the row."
        yield Passage("Wilds", [*sentences, choice])


def new_cards(rules: Rules) -> Iterator[Passage]:
    """Explain each new card. Those that match and act in the same way share a passage."""
    names: dict[tuple[str, ...], list[str]] = {}
    for card in rules.cards:
        sentences = [card_matching(card)]
        if card.number is None:
            sentences.append("In the row, it is matched in the same way.")
            sentences.append("It has no number, so it takes part only in singles.")
        elif card.wild:
            sentences.append("It is any one colour, chosen by whoever makes the match.")
        if card.number not in (None, *range(1, 11)) and rules.wild_number_copies:
            sentences.append(f"A Wild # cannot stand for {card.number}.")
        sentences += effects_of(card, rules)
        if card.copies:
            names.setdefault(tuple(sentences), []).append(card.name)
    return (Passage(prose_list(alike, "or"), list(words)) for words, alike in names.items())


def colour_bonus(rules: Rules) -> Passage:
    lead = "Colour bonus"
    if not allows("bonus", rules):
        return Passage(lead, ["There is no colour bonus."])
    sentences = [
        "You earn one when the centre card and every card that you play on it are the same colour.",
        *BONUS_LIMITS[rules.colour_bonus],
    ]
    if rules.single_match == "number-or-colour" and rules.colour_bonus != "double":
        sentences.append("A single must have the same number too.")
    if allows("double-bonus", rules):
        kinds = "double or a triple" if rules.triple_match else "double"
        sentences.append(
            f"A {kinds} that earns one is a double colour match."
            if rules.bonus_draw
            else f"Opponents draw nothing when a {kinds} earns one."
        )
    return Passage(lead, sentences, bonus_illustration(rules))


def bonus_illustration(rules: Rules) -> list[Phrase]:
    if rules.colour_bonus != "single" and "sum" in ALLOWED[rules.double_match]:
        return illustration(rules, 2, sum, one_colour=True)
    return []


def illustration(
    rules: Rules,
    size: int,
    result: Callable[[tuple[int, ...]], int | None],
    joint: str = " and ",
    one_colour: bool = False,
) -> list[Phrase]:
    """Show a match of `size` number cards whose `result` is in the deck too, if there is one."""
    numbers = sorted({rank_of(card) for card in deck_of(rules) if is_plain(card)}, reverse=True)
    matches = [
        (*played, centre)
        for played in combinations_with_replacement(numbers, size)
        if (centre := result(played)) is not None and centre in numbers
    ]
    if not matches:
        return []
    # The clearest has the fewest numbers repeated, and then the fewest 1s.
    clearest = min(
        matches, key=lambda match: (-len(set(match)), match.count(1), abs(match[-1] - 7))
    )
    colours = 1 if one_colour else rules.colours
    *cards, on = (card_name(card_of(n, at % colours), ()) for at, n in enumerate(clearest))
    return [[*card_list(cards, joint), " on ", CardName(on)]]
