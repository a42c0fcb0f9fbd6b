"""`view` and `move` as compiled strategies see them: a CandidateMove, whose attributes are words.

Besides the vocabulary they have cards, hand sizes, history and rules, which no word can give.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from simulator.cards import (
    COLOURS,
    FIRST_CARD,
    FIRST_NEW_RANK,
    NO_CARD,
    WILD_DOS,
    WILD_NUMBER_RANK,
    Card,
    colour_of,
    name_key,
    rank_of,
)
from simulator.compiler.intrinsics import view_at
from simulator.compiler.jit import cold_kernel, kernel, kernel_from
from simulator.compiler.proxies import Proxy, ProxyType, Target, compile_properties
from simulator.config.values import Choice, Flag, IntList
from simulator.engine.moves import centre_of, first_of, lay_of, second_of, third_of
from simulator.engine.recording import events
from simulator.engine.seats import is_in_round
from simulator.engine.state import (
    ALL_COLOURS,
    HISTORY_LENGTH,
    NO_NUMBER,
    Cards,
    History,
    Lookups,
    Move,
    PublicState,
    RuleValues,
    Seat,
)
from simulator.rules.options import OPTIONS
from strategies.features.candidate import CandidateMove
from strategies.features.families import new_card_word, rank_with_key
from strategies.features.vocabulary import WORDS, Word

COLOUR_LETTERS = tuple(COLOURS)
RANK_SIGNS = ("#", *map(str, range(1, 11)))  # by a card's number
EVENT_KINDS = {
    events.MATCH: "match",
    events.BONUS_MATCH: "match",
    events.LAY: "lay",
    events.TURN_DRAW: "draw",
    events.BONUS_DRAW: "penalty",
    events.UNMATCHED_DRAW: "penalty",
    events.CALL_DRAW: "penalty",
    events.TURNED_UP: "refill",
    events.REFILL: "refill",
    events.RESHUFFLE: "reshuffle",
    events.EFFECT_DRAW: "penalty",
    events.EFFECT: "effect",
    events.ROW_CLEARED: "clear_row",
    events.SKIP: "skip",
    events.ANSWER: "answer",
    events.DISCARD: "discard",
    events.ROW_DISCARD: "discard",
    events.PASS_CARD: "pass_card",
    events.KNOCK_OUT: "knock_out",
    events.JUMP_IN: "jump_in",
}
NOBODYS = sum(
    1 << kind
    for kind in (
        events.TURNED_UP,
        events.REFILL,
        events.RESHUFFLE,
        events.ROW_CLEARED,
        events.ROW_DISCARD,
    )
)
KIND_NAMES = tuple(EVENT_KINDS.get(kind, "") for kind in range(max(EVENT_KINDS) + 1))
NO_PLAYER = -1

history_at = view_at(History)


class CardView(NamedTuple):
    """A card, as a Python strategy sees it."""

    number: int  # 2 for Wild DOS; 0 for Wild #, and for a new card without one
    colour: str  # "R", "G", "B" or "Y"; "" for Wild DOS and a wild new card
    points: int
    is_wild_dos: bool
    is_wild_number: bool
    has_number: bool
    new_name: str  # "" for a card from the box, whose name is put together only if it is read

    @property
    def name(self) -> str:
        if self.new_name:
            return self.new_name
        if self.colour:
            return self.colour + RANK_SIGNS[self.number]
        return "W2" if self.is_wild_dos else ""

    @property
    def color(self) -> str:
        return self.colour


class EventView(NamedTuple):
    """Something that everyone saw happen, as a Python strategy sees it."""

    kind: str  # one of EVENT_KINDS
    player: int  # 0 for oneself, 1 for the next player and so on; or NO_PLAYER
    turn: int
    card: CardView
    second_card: CardView
    third_card: CardView
    centre: CardView
    colour_bonus: bool
    to: int  # who got a card that was passed, as `player` counts them

    @property
    def cards(self) -> list[CardView]:
        played = (self.card, self.second_card, self.third_card)
        return [card for card in played if card.number or card.colour or card.new_name]

    @property
    def center(self) -> CardView:
        return self.centre

    @property
    def color_bonus(self) -> bool:
        return self.colour_bonus


@cold_kernel
def new_name_of(card: Card, lookups: Lookups) -> str:
    name, text = lookups.new_names[rank_of(card) - FIRST_NEW_RANK], ""
    for place in range(name.length):
        text += chr(name.letters[place])
    return text


@cold_kernel
def view_of(card: Card, lookups: Lookups) -> CardView:
    number, colours = as_int(lookups.number[card]), lookups.colours_of[card]
    return CardView(
        max(number, 0),
        "" if colours == ALL_COLOURS or card == NO_CARD else COLOUR_LETTERS[colour_of(card)],
        as_int(lookups.points[card]),
        card == WILD_DOS,
        rank_of(card) == WILD_NUMBER_RANK,
        number != NO_NUMBER,
        new_name_of(card, lookups) if card > WILD_DOS else "",
    )


@kernel
def as_int(narrow: int) -> int:
    """Do as `widen` does, in a form that also works when Python runs these kernels."""
    return int(np.int64(narrow))


@kernel
def views_of(cards: Cards, lookups: Lookups) -> list[CardView]:
    codes = range(FIRST_CARD, lookups.card_codes)
    return [view_of(card, lookups) for card in codes for _ in range(cards.count[card])]


@kernel
def hand(at: CandidateMove) -> list[CardView]:
    return views_of(at.me.hand, at.lookups)


@kernel
def row(at: CandidateMove) -> list[CardView]:
    return views_of(at.public.row, at.lookups)


@kernel
def discards(at: CandidateMove) -> list[CardView]:
    public = at.public
    return [view_of(as_int(public.discards[i]), at.lookups) for i in range(public.discarded)]


@kernel
def cards(at: CandidateMove) -> list[CardView]:
    played = (first_of(at.move), second_of(at.move), third_of(at.move))
    return [view_of(card, at.lookups) for card in played if card != NO_CARD]


@kernel
def centre(at: CandidateMove) -> CardView:
    return view_of(centre_of(at.move), at.lookups)


@kernel
def seats_in_order(public: PublicState) -> list[Seat]:
    """List the seats in the round in the order of play, from the one that is deciding."""
    seats = [as_int(public.decider)]
    for _ in range(public.in_play - 1):
        seats.append(as_int(public.following[seats[-1]]))
    return seats


@kernel
def hand_sizes(at: CandidateMove) -> list[int]:
    sizes = [as_int(at.public.hand_sizes[seat]) for seat in seats_in_order(at.public)]
    sizes[0] = at.me.hand.size
    return sizes


@kernel
def place_in_order(seat: Seat, public: PublicState) -> int:
    """Count the places from the deciding seat to another, in the order of play."""
    places, other = 0, as_int(public.decider)
    if not is_in_round(seat, public):
        return NO_PLAYER
    while other != seat:
        places, other = places + 1, as_int(public.following[other])
    return places


@kernel
def event_fields(at: CandidateMove, past: History, place: int) -> tuple[int, int, int, Move, int]:
    """Return an event's kind, player and turn, its cards in the form of a move, and its `to`."""
    kind, value = as_int(past.kinds[place]), as_int(past.values[place])
    player = (
        NO_PLAYER if 1 << kind & NOBODYS else place_in_order(as_int(past.seats[place]), at.public)
    )
    detail, card = divmod(value, 1 << events.DETAIL_SHIFT)
    to = place_in_order(detail, at.public) if kind == events.PASS_CARD else NO_PLAYER
    if kind == events.PASS_CARD and player != 0 and to != 0:
        card = NO_CARD
    move = value if kind in (events.MATCH, events.BONUS_MATCH) else lay_of(card)
    return kind, player, as_int(past.turns[place]), move, to


@kernel
def event_at(at: CandidateMove, past: History, place: int) -> EventView:
    kind, player, turn, move, to = event_fields(at, past, place)
    return EventView(
        KIND_NAMES[kind],
        player,
        turn,
        view_of(first_of(move), at.lookups),
        view_of(second_of(move), at.lookups),
        view_of(third_of(move), at.lookups),
        view_of(centre_of(move), at.lookups),
        kind == events.BONUS_MATCH,
        to,
    )


@kernel
def places_kept(past: History) -> list[int]:
    """List where the history's events are, oldest first."""
    kept = range(max(past.count - HISTORY_LENGTH, 0), past.count)
    return [number % HISTORY_LENGTH for number in kept]


@kernel
def history(at: CandidateMove) -> list[EventView]:
    past = history_at(at.me.history)
    return [event_at(at, past, place) for place in places_kept(past)]


# What only Python strategies can read. uncompiled.py has the same for plain Python.
CARD_WORDS: dict[str, dict[str, Callable[[CandidateMove], object]]] = {
    "view": {
        "hand": hand,
        "row": row,
        "discards": discards,
        "hand_sizes": hand_sizes,
        "history": history,
    },
    "move": {"cards": cards, "centre": centre},
}


Getter = Callable[[Proxy[CandidateMove]], object]

PRINTED = "<{}: add --uncompiled to see its words>"


class RulesOnly(NamedTuple):
    """What `view.rules` holds. Its getter copies that, and a CandidateMove is too large to."""

    rules: RuleValues


VIEW, MOVE = (ProxyType(name, CandidateMove, PRINTED.format(name)) for name in ("view", "move"))
RULES = ProxyType("rules", RulesOnly, PRINTED.format("rules"))
PROXIES = {"view": VIEW, "move": MOVE}
as_view, as_move, as_rules = VIEW.wrap, MOVE.wrap, RULES.wrap


def word_getter(word: Word) -> Getter:
    """Make the getter of a word. It widens the value, which would wrap round in a user's sums."""
    function, rank = word.function, word.rank
    convert = np.int64 if word.value_type is int else word.value_type
    if rank:
        return lambda proxy: convert(function(proxy._target, rank))
    return lambda proxy: convert(function(proxy._target))


def getter_calling(function: Callable[[CandidateMove], object]) -> Getter:
    return lambda proxy: function(proxy._target)


def option_getter(key: str) -> Callable[[Proxy[RulesOnly]], object]:
    """Make the getter of `view.rules.KEY`, which gives the value that Rules would."""
    value_type, value = OPTIONS[key].value_type, f"at.rules.{key}"
    if isinstance(value_type, Choice):
        value = f"{value_type.words!r}[{value}]"
    elif isinstance(value_type, Flag):
        value = f"{value} != 0"
    elif isinstance(value_type, IntList):
        value = f"[number for number in {value}]"
    read = kernel_from(f"option_{key}", "at", [f"return {value}"])
    return lambda proxy: read(proxy._target)


def spellings(name: str) -> set[str]:
    return {name, name.replace("colour", "color").replace("centre", "center")}


def usual_spelling(name: str) -> str:
    return name.replace("color", "colour").replace("center", "centre")


def add_attribute(
    proxy: ProxyType[Target], name: str, getter: Callable[[Proxy[Target]], object]
) -> None:
    for spelling in spellings(name):
        proxy.add_attribute(spelling, getter)


@cache
def add_new_card_word(name: str) -> None:
    """Let compiled strategies read a word such as played_Skip. Its rank is found as they play."""
    word = new_card_word(name)
    assert word
    family, key = word.family, name_key(word.card)
    body = [f"rank = rank_with_key({key}, at.lookups)", "return family(at, rank) if rank else 0"]
    read = kernel_from(
        f"{family.__name__}_{key}", "at", body, family=family, rank_with_key=rank_with_key
    )
    PROXIES[word.owner].add_attribute(name, getter_calling(read))


def add_attributes() -> None:
    for name, word in WORDS.items():
        add_attribute(PROXIES[word.owner], name, word_getter(word))
    for owner, functions in CARD_WORDS.items():
        for name, function in functions.items():
            add_attribute(PROXIES[owner], name, getter_calling(function))
    VIEW.add_attribute("rules", lambda proxy: as_rules(RulesOnly(proxy._target.rules)), "always")
    for key in OPTIONS:
        add_attribute(RULES, key, option_getter(key))
    for kind in (CardView, EventView):
        compile_properties(kind, [k for k, v in vars(kind).items() if isinstance(v, property)])


add_attributes()
