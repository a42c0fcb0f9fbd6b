"""What a rule sheet says of the cards: the deck, what matches what, and the effects.

A sentence is marked as a change if the official sheet lacks it. So each sentence states one rule,
and a rule that is dropped needs a sentence that says so.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from typing import NamedTuple

from reports.views.replay.board import CardName
from reports.views.replay.story import OPERATORS, Phrase, card_list
from reports.wording import counted, prose_list
from reports.words.additions import WILD_NAMES, card_matching, effect_sentence
from reports.words.options import ARITHMETIC, cards
from simulator.cards import (
    BOX_CARDS,
    COLOUR_WORDS,
    WILD_DOS,
    Card,
    NewCard,
    all_cards,
    card_name,
    card_of,
    colour_of,
    new_card_of,
    printed_colour,
    printed_number,
    rank_of,
)
from simulator.rules.deck import copies_of, deck_of, points_of
from simulator.rules.effects import Effect, cards_passing
from simulator.rules.idle import has_match, why_never
from simulator.rules.options import ALLOWED, OPERATIONS, Rules

# What the text is made of


@dataclass(frozen=True)
class Passage:
    """A paragraph, or one step of a list."""

    lead: str  # The words in bold that open it, if any.
    sentences: list[str]
    illustrations: list[Phrase] = field(default_factory=list)
    is_list: bool = False  # Whether each sentence has a line of its own.


@dataclass(frozen=True)
class Part:
    """Some passages under a heading."""

    title: str
    passages: list[Passage]
    is_numbered: bool = False
    has_deck: bool = False  # Whether the table of cards follows the passages.


def part(title: str, sentences: Mapping[str, Iterable[str]], is_numbered: bool = False) -> Part:
    """Make a part from the sentences for each lead, leaving out the leads that have none."""
    passages = (Passage(lead, list(each)) for lead, each in sentences.items())
    return Part(title, [each for each in passages if each.sentences], is_numbered)


# The deck, and how to get it from the box

ITS_NUMBER = "its number"
MAKING = "To make a card, write on a spare one with the same back, such as one from another box."


class CardRow(NamedTuple):
    """A row of the table of cards."""

    name: str
    each_colour: str
    in_all: str
    points: str


def card_rows(rules: Rules) -> list[CardRow]:
    """List the deck. Numbers of which there are equally many share a row."""
    return [
        CardRow(
            name=kinds_name(kinds, rules),
            each_colour=str(copies) if is_coloured(kinds[0], rules) else "–",
            in_all=f"{total(kinds, copies, rules):,}",
            points=ITS_NUMBER if is_plain(kinds[0]) else f"{points_of(kinds[0], rules):,}",
        )
        for kinds, copies in grouped(rules, lambda kind: copies_of(kind, rules))
    ]


def preparing(rules: Rules) -> Part:
    """Say how to turn the cards in the box into this deck."""
    box = Rules(decks=rules.decks)

    def added(kind: Card) -> int:
        return copies_of(kind, rules) - (copies_of(kind, box) if kind in BOX_CARDS else 0)

    to_take = [*colours_left_out(rules), *lots(rules, lambda kind: max(0, -added(kind)))]
    to_make = list(lots(rules, lambda kind: max(0, added(kind))))
    passages = [
        Passage("", [boxes_needed(rules), *score_pad(rules)]),
        Passage("Take out", to_take, is_list=True),
        Passage("Make", to_make, is_list=True),
        Passage("", [MAKING] if to_make else []),
        Passage(
            "", [f"The deck then has {cards(len(deck_of(rules)))}."] if to_take + to_make else []
        ),
    ]
    return Part("What you need", [each for each in passages if each.sentences], has_deck=True)


def boxes_needed(rules: Rules) -> str:
    size = len(deck_of(Rules(decks=rules.decks)))
    return f"The {size} cards from {counted(rules.decks, 'box', 'boxes')} of DOS."


def score_pad(rules: Rules) -> list[str]:
    return [] if rules.single_round else ["Pencil and paper, for the scores."]


def colours_in_deck(rules: Rules) -> list[str]:
    return list(COLOUR_WORDS)[: rules.colours]


def colours_left_out(rules: Rules) -> Iterator[str]:
    if colours := list(COLOUR_WORDS)[rules.colours :]:
        yield f"Every {prose_list(colours)} card."


def lots(rules: Rules, count: Callable[[Card], int]) -> Iterator[str]:
    """Describe some cards to take out or to make, given how many of each kind in one colour."""
    for kinds, copies in grouped(rules, count):
        colours = colours_in_deck(rules)
        each = f"{copies} of each number" if len(kinds) > 1 else str(copies)
        spread = f": {each} in {'each of ' if len(colours) > 1 else ''}{prose_list(colours)}"
        if not is_coloured(kinds[0], rules):
            spread = "" if kinds == [WILD_DOS] else ", wild in colour"
        yield f"{cards_called(kinds, total(kinds, copies, rules), rules)}{spread}."


def cards_called(kinds: list[Card], count: int, rules: Rules) -> str:
    """Name some cards with their count: "8 cards numbered 2", "4 Wild # cards"."""
    if is_plain(kinds[0]):
        return f"{counted(count, 'card')} numbered {kinds_name(kinds, rules)}"
    new = new_card_of(kinds[0], rules.cards)
    number = "" if not new or new.number is None else f" numbered {new.number}"
    return counted(count, f"{kinds_name(kinds, rules)} card") + number


def grouped(rules: Rules, count: Callable[[Card], int]) -> list[tuple[list[Card], int]]:
    """Count each kind of card, known by its red one. Numbers with equal counts go together."""
    groups: dict[tuple[Card | None, int], list[Card]] = {}
    for kind in all_cards(rules.cards):
        if colour_of(kind) == 0 and count(kind):
            groups.setdefault((None if is_plain(kind) else kind, count(kind)), []).append(kind)
    return [(kinds, copies) for (_, copies), kinds in groups.items()]


def kinds_name(kinds: list[Card], rules: Rules) -> str:
    if is_plain(kinds[0]):
        return prose_list(printed_number(kind, ()) for kind in kinds)
    if new := new_card_of(kinds[0], rules.cards):
        return new.name
    return WILD_NAMES["W2" if kinds[0] == WILD_DOS else "#"]


def total(kinds: list[Card], copies: int, rules: Rules) -> int:
    return len(kinds) * copies * (rules.colours if is_coloured(kinds[0], rules) else 1)


def is_plain(card: Card) -> bool:
    """Say whether a card is one of the numbers 1 to 10, and neither a wild nor a new card."""
    return card in BOX_CARDS and printed_number(card, ()) is not None


def is_coloured(card: Card, rules: Rules) -> bool:
    return printed_colour(card, rules.cards) is not None


# What matches what, and what earns a colour bonus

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


# Effects, and the fine points that arise from them

USES = {"played": "Playing it", "matched": "Matching it in the row", "laid": "Laying it"}
# Each is printed if any effect passes its test.
FINE_POINTS: dict[str, Callable[[Effect], object]] = {
    "To play a card is to use it from your hand in a match; laying it in the row, or matching it "
    "there, is not playing it.": lambda effect: effect.when == "played",
    "An effect happens once for each card that sets it off.": (lambda effect: effect.trigger.use),
    "A Wild # or a Wild DOS does not set off the effect of the number that it stands for.": (
        lambda effect: any(isinstance(item, int) for item in effect.cards or ())
    ),
    "A card that can be any colour does not set off the effect of a colour.": (
        lambda effect: any(item in COLOUR_WORDS for item in effect.cards or ())
    ),
    "A player who draws and then matches has made a match.": lambda effect: (
        effect.when == "no-match"
    ),
    "A player who is due to miss a turn is still the next player, and missed turns add up.": (
        lambda effect: effect.do == "skip"
    ),
    "One turn can earn only one more turn.": lambda effect: effect.do == "play-again",
    "Who is next depends on which way play is going at that moment.": (
        lambda effect: effect.do == "reverse"
    ),
    "If opponents tie for an effect, it falls on the first of them in the order of play.": (
        lambda effect: effect.who in ("fewest-cards", "most-cards", "leader")
    ),
}


def effects_in_play(rules: Rules) -> list[Effect]:
    return [effect for effect in rules.effects if not why_never(effect, rules)]


def waiting_effects(rules: Rules) -> list[Effect]:
    """List the effects that are carried out at the end of a turn, as all but `lay` are."""
    return [effect for effect in effects_in_play(rules) if effect.do != "lay"]


def effects_of(card: NewCard, rules: Rules) -> Iterator[str]:
    """Point from a new card to the effects that single out cards of its kind."""
    own = {each for each in deck_of(rules) if new_card_of(each, rules.cards) == card}
    for effect in effects_in_play(rules):
        passing = cards_passing(effect.cards, rules.cards) if effect.cards else []
        if setting_off := own.intersection(passing):
            sets = "sets" if setting_off == own and not effect.match else "can set"
            yield f"{USES[effect.when]} {sets} off “{effect.name}”: see Effects."


def effects(rules: Rules) -> Part:
    """State each effect, and then what players will want to know of them."""
    in_play = effects_in_play(rules)
    passages = [Passage(each.name, [effect_sentence(each, rules.cards)]) for each in in_play]
    if points := [*fine_points(in_play, rules), *going_out(waiting_effects(rules))]:
        passages.append(Passage("Fine points", points, is_list=True))
    return Part("Effects", passages)


def fine_points(in_play: list[Effect], rules: Rules) -> Iterator[str]:
    yield from (point for point, arises in FINE_POINTS.items() if any(map(arises, in_play)))
    if len(in_play) > 1:
        yield "Effects that are set off together happen in the order above."
    if rules.team_size > 1 and any(effect.do == "score" for effect in in_play):
        yield "A team gets an effect's points once, and not once for each partner."
    if any(effect.do in ("skip", "reverse") for effect in in_play) and not rules.single_round:
        yield "Each new round starts afresh, with play to the left and no turns to miss."


def outlasts_going_out(effect: Effect) -> bool:
    """Say what the engine's function of this name does."""
    return effect.do in ("score", "count") or (effect.do == "draw" and effect.who != "me")


def going_out(waiting: list[Effect]) -> Iterator[str]:
    lasting = [f"“{effect.name}”" for effect in waiting if outlasts_going_out(effect)]
    opening = "Once your hand is empty"
    if len(lasting) < len(waiting):
        exception = f" except {prose_list(lasting)}" if lasting else ""
        yield f"{opening}, carry out no effect{exception}."
    elif lasting:
        yield f"{opening}, you still carry out that turn's effects."
