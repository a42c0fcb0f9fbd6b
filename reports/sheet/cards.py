"""What a rule sheet says of the cards: the deck, what matches what, effects and answers.

A sentence is marked as a change if the official sheet lacks it. So each sentence states one rule,
and a rule that is dropped needs a sentence that says so.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from reports.views.replay.board import CardName
from reports.views.replay.story import OPERATORS, Phrase, card_list
from reports.wording import counted, prose_list
from reports.words.additions import WILD_NAMES, answer_sentence, card_matching, effect_sentence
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
from simulator.rules.answers import BONUS, Answer, effects_answered
from simulator.rules.deck import copies_of, deck_of, points_of
from simulator.rules.effects import CardFilter, Effect, cards_passing
from simulator.rules.entries import is_called
from simulator.rules.idle import has_match, opponents_draw, why_never, why_never_given
from simulator.rules.options import ALLOWED, OPERATIONS, Rules
from simulator.rules.terms import MISSED_TURNS, REPLIES, TARGETS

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
    to_take, to_make = taking_out(rules), list(lots(rules, lambda kind: max(0, added(kind, rules))))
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


def added(card: Card, rules: Rules) -> int:
    """Count the copies of a card that the deck has beyond those in its boxes: below 0 if fewer."""
    in_boxes = copies_of(card, Rules(decks=rules.decks)) if card in BOX_CARDS else 0
    return copies_of(card, rules) - in_boxes


def taking_out(rules: Rules) -> list[str]:
    return [*colours_left_out(rules), *lots(rules, lambda kind: max(0, -added(kind, rules)))]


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
    """Explain how the new cards match, with those that are alike together."""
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
        if card.copies:
            names.setdefault(tuple(sentences), []).append(card.name)
    yield from (Passage(prose_list(alike, "or"), list(words)) for words, alike in names.items())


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

NO_NUMBER = "Where a number is called for, a Wild # or a Wild DOS does not count."
NO_COLOUR = "Where a colour is called for, a card that can be any colour does not count."
# Besides those of its terms, each of these is printed if any effect passes its test.
FINE_POINTS: dict[str, Callable[[Effect], object]] = {
    NO_NUMBER: lambda effect: effect.which == "same-number",
    NO_COLOUR: lambda effect: effect.which == "same-colour",
    "If a card that you draw is one that an effect names, show it to everyone.": (
        lambda effect: effect.when == "drawn" and effect.cards
    ),
    MISSED_TURNS: lambda effect: effect.misses_turn,
    "A score may fall below 0.": lambda effect: (effect.amount or 0) < 0,
}


def filter_points(filters: Iterable[CardFilter | None]) -> Iterator[str]:
    for item in (item for card_filter in filters for item in card_filter or ()):
        if isinstance(item, int) or item in COLOUR_WORDS:
            yield NO_NUMBER if isinstance(item, int) else NO_COLOUR


def titles(entries: Iterable[Effect | Answer], conjunction: str = "and") -> str:
    return prose_list([f"“{each.name}”" for each in entries], conjunction)


@lru_cache(maxsize=4)  # It is slow, and every card and paragraph asks.
def effects_in_play(rules: Rules) -> list[Effect]:
    return [effect for effect in rules.effects if not why_never(effect, rules)]


def waiting_effects(rules: Rules, stage: str | None = None) -> list[Effect]:
    """List the effects that wait to be carried out, as all but `lay` do: all, or one stage's."""
    waiting = (effect for effect in effects_in_play(rules) if effect.do != "lay")
    return [effect for effect in waiting if stage in (None, effect.trigger.stage)]


def owner_of(entry: Effect | Answer, rules: Rules) -> NewCard | None:
    """Find the one kind of new card that sets off an effect or gives an answer, if just one."""
    named = entry.cards if isinstance(entry, Effect) else entry.with_
    kinds = {new_card_of(card, rules.cards) for card in cards_passing(named, rules.cards)}
    return kinds.pop() if len(kinds) == 1 else None


def card_uses(rules: Rules) -> Part:
    """State, under each new card, the effects and the answers that are its alone."""
    sentences: list[tuple[Effect | Answer, str]] = [
        *((each, effect_sentence(each, rules.cards)) for each in effects_in_play(rules)),
        *((each, answer_sentence(each, rules)) for each in answers_in_play(rules)),
    ]
    uses: dict[str, list[str]] = {card.name: [] for card in rules.cards}
    for entry, sentence in sentences:
        if card := owner_of(entry, rules):
            is_namesake = is_called(card, entry.name)
            uses[card.name].append(sentence if is_namesake else f"“{entry.name}”: {sentence}")
    return part("What the new cards do", uses)


def effects(rules: Rules) -> Part:
    """State each effect that is no one new card's, and then what players will want to know."""
    in_play = effects_in_play(rules)
    general = [each for each in in_play if not owner_of(each, rules)]
    passages = [
        *(Passage(each.name, [effect_sentence(each, rules.cards)]) for each in general),
        Passage("Out of the round", list(knock_outs(in_play, rules))),
        Passage("Their order", list(order_of_effects(in_play))),
        Passage("Going out", list(going_out(rules))),
        Passage("Fine points", list(fine_points(in_play, rules)), is_list=True),
    ]
    return Part("Effects", [each for each in passages if each.sentences])


def order_of_effects(in_play: list[Effect]) -> Iterator[str]:
    moments = ["match" if each.trigger.is_match else each.when for each in in_play]
    if shared := [each for each, at in zip(in_play, moments, strict=True) if moments.count(at) > 1]:
        yield f"Effects that are set off together happen in this order: {titles(shared)}."
    if any(effect.when == "drawn" for effect in in_play):
        yield "An effect that a draw sets off waits until the earlier effects are done."
    if any(effect.if_ for effect in in_play):
        yield "Test an “if” only when its effect comes to be carried out."


def knock_outs(in_play: list[Effect], rules: Rules) -> Iterator[str]:
    if not any(effect.do == "knock-out" for effect in in_play):
        return
    yield "A player who is out takes no more turns, draws nothing, and is passed over by effects."
    yield "The rest of their turn, and any effects that they set off, are dropped."
    if rules.team_size > 1:
        yield (
            "When only one team has players left, it wins the round, as if one had gone out: the "
            "first in the order of play, counting from whoever set the effect off."
        )
    else:
        yield "When only one player is left, they win the round, as if they had gone out."
    if counts_cards(rules):
        yield "The winning side's own cards count for nothing, and all other hands count as usual."


def counts_cards(rules: Rules) -> bool:
    """Say whether the points of the cards left in a hand ever matter."""
    return not rules.single_round and rules.scoring != "rounds-won"


def fine_points(in_play: list[Effect], rules: Rules) -> Iterator[str]:
    points = [point for effect in in_play for term in effect.terms for point in term.fine_points]
    points += filter_points(each for effect in in_play for each in (effect.cards, effect.until))
    points += [point for point, arises in FINE_POINTS.items() if any(map(arises, in_play))]
    yield from dict.fromkeys(points)
    if rules.team_size > 1 and any(effect.do == "score" for effect in in_play):
        yield "A team gets an effect's points once, and not once for each partner."
    changes_turns = any(each.do in ("skip", "reverse") or each.misses_turn for each in in_play)
    if changes_turns and not rules.single_round:
        yield "Each new round starts afresh, with play to the left and no turns to miss."


def going_out(rules: Rules) -> Iterator[str]:
    if waiting := waiting_effects(rules, "step 6"):
        yield "If your hand is empty when you come to the step “Effects”, you have gone out."
    if any(effect.action.sheds for effect in effects_in_play(rules)):
        yield (
            "Anyone whose hand is empty after an effect has gone out. If several are, it is the "
            "player who set it off, or else the first after them."
        )
    lasting = [effect for effect in waiting if effect.action.outlasts_going_out]
    opening = "Once a player has gone out"
    if len(lasting) < len(waiting):
        yield f"{opening}, carry out no effect{f' except {titles(lasting)}' if lasting else ''}."
    elif lasting:
        yield f"{opening}, still carry out that turn's effects."
    if any(effect.do == "draw" for effect in lasting):
        yield "A player who has gone out draws nothing."


# Answers


@lru_cache(maxsize=4)
def answers_in_play(rules: Rules) -> list[Answer]:
    """List the answers that can be given, each to just those effects that the sheet has."""
    names = {effect.name for effect in effects_in_play(rules) + [BONUS] * opponents_draw(rules)}
    return [
        replace(answer, to=tuple(name for name in answer.to if name in names))
        for answer in rules.answers
        if not why_never_given(answer, rules)
    ]


def answers(rules: Rules) -> Part:
    """State each answer that is no one new card's, and then how answering goes."""
    in_play = answers_in_play(rules)
    general = [each for each in in_play if not owner_of(each, rules)]
    passages = [Passage(each.name, [answer_sentence(each, rules)]) for each in general]
    if in_play:
        passages.append(Passage("Fine points", list(answering(in_play, rules)), is_list=True))
    return Part("Answers", passages)


def answering(in_play: list[Answer], rules: Rules) -> Iterator[str]:
    answered = [each for answer in in_play for each in effects_answered(answer, rules.effects)]
    yield "You never have to answer, or to say that you could."
    yield "An answer is not a turn. Its card goes on the discards, and sets off no effect."
    yield from dict.fromkeys(filter_points(answer.with_ for answer in in_play))
    if any(REPLIES[answer.do].redirects for answer in in_play):
        yield "Whoever an answer sends the effect to may answer in turn."
    if any(answer.add for answer in in_play):
        yield "What each answer adds stays on the effect, until it falls on someone."
    yield from dict.fromkeys(point for each in in_play for point in REPLIES[each.do].fine_points)
    if any(TARGETS[effect.who or "me"].is_several for effect in answered):
        yield "An effect for several players falls on one at a time, and each answers apart."
    if BONUS in answered:
        yield "All that you would draw for one turn's double colour matches is answered together."
        yield "You cannot answer that draw if the hand of the player who caused it is empty."
    if rules.team_size > 1 and any(effect.do == "score" for effect in answered):
        yield "Only the first of a team's players on whom points fall may answer them."
    yield "If you answer with your last card, and hold none once that effect is done, you go out."
    yield "Nobody answers once a player has gone out."
