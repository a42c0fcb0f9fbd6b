"""Cards, hand sizes and history as Python strategies see them, which no word can give."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from simulator.cards import (
    CARD_CODES,
    COLOURS,
    FIRST_CARD,
    FIRST_NEW_RANK,
    NO_CARD,
    WILD_DOS,
    WILD_NUMBER_RANK,
    Card,
    colour_of,
    rank_of,
)
from simulator.compiler.intrinsics import view_at
from simulator.compiler.jit import cold_kernel, kernel
from simulator.engine.moves import centre_of, first_of, lay_of, second_of, third_of
from simulator.engine.recording import events
from simulator.engine.state import (
    ALL_COLOURS,
    HISTORY_LENGTH,
    NO_NUMBER,
    Cards,
    History,
    Lookups,
    Move,
    PublicState,
    Seat,
)
from strategies.features.candidate import Candidate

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
}
NOBODYS = sum(
    1 << kind for kind in (events.TURNED_UP, events.REFILL, events.RESHUFFLE, events.ROW_CLEARED)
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


TUPLES: dict[str, type[CardView | EventView]] = {"card": CardView, "event": EventView}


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
    codes = range(FIRST_CARD, CARD_CODES)
    return [view_of(card, lookups) for card in codes for _ in range(cards.count[card])]


@kernel
def hand(at: Candidate) -> list[CardView]:
    return views_of(at.me.hand, at.lookups)


@kernel
def row(at: Candidate) -> list[CardView]:
    return views_of(at.public.row, at.lookups)


@kernel
def discards(at: Candidate) -> list[CardView]:
    public = at.public
    return [view_of(as_int(public.discards[i]), at.lookups) for i in range(public.discarded)]


@kernel
def cards(at: Candidate) -> list[CardView]:
    played = (first_of(at.move), second_of(at.move), third_of(at.move))
    return [view_of(card, at.lookups) for card in played if card != NO_CARD]


@kernel
def centre(at: Candidate) -> CardView:
    return view_of(centre_of(at.move), at.lookups)


@kernel
def seats_in_order(public: PublicState) -> list[Seat]:
    """List the seats still playing in the order of play, from the one whose turn it is."""
    seats = [as_int(public.decider)]
    for _ in range(public.in_play - 1):
        seats.append(as_int(public.following[seats[-1]]))
    return seats


@kernel
def hand_sizes(at: Candidate) -> list[int]:
    sizes = [as_int(at.public.hand_sizes[seat]) for seat in seats_in_order(at.public)]
    sizes[0] = at.me.hand.size
    return sizes


@kernel
def place_in_order(seat: Seat, public: PublicState) -> int:
    """Count the places from the seat whose turn it is to another, in the order of play."""
    places, other = 0, as_int(public.decider)
    while other != seat:
        places, other = places + 1, as_int(public.following[other])
    return places


@kernel
def event_fields(at: Candidate, past: History, place: int) -> tuple[int, int, int, Move]:
    """Return an event's kind, player and turn, and its cards in the form of a move."""
    kind, value = as_int(past.kinds[place]), as_int(past.values[place])
    return (
        kind,
        NO_PLAYER if 1 << kind & NOBODYS else place_in_order(as_int(past.seats[place]), at.public),
        as_int(past.turns[place]),
        value if kind in (events.MATCH, events.BONUS_MATCH) else lay_of(value),
    )


@kernel
def event_at(at: Candidate, past: History, place: int) -> EventView:
    kind, player, turn, move = event_fields(at, past, place)
    return EventView(
        KIND_NAMES[kind],
        player,
        turn,
        view_of(first_of(move), at.lookups),
        view_of(second_of(move), at.lookups),
        view_of(third_of(move), at.lookups),
        view_of(centre_of(move), at.lookups),
        kind == events.BONUS_MATCH,
    )


@kernel
def places_kept(past: History) -> list[int]:
    """List where the history's events are, oldest first."""
    kept = range(max(past.count - HISTORY_LENGTH, 0), past.count)
    return [number % HISTORY_LENGTH for number in kept]


@kernel
def history(at: Candidate) -> list[EventView]:
    past = history_at(at.me.history)
    return [event_at(at, past, place) for place in places_kept(past)]


# What only Python strategies can read. stand_ins.py has the same for the uncompiled mode.
CARD_WORDS: dict[str, dict[str, Callable[[Candidate], object]]] = {
    "view": {
        "hand": hand,
        "row": row,
        "discards": discards,
        "hand_sizes": hand_sizes,
        "history": history,
    },
    "move": {"cards": cards, "centre": centre},
}
