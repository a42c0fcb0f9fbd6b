"""The families of words, such as played_N, which have a word for each rank and each new card."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from simulator.cards import (
    COLOUR_COUNT,
    FIRST_NEW_RANK,
    MAX_NEW_CARDS,
    NO_CARD,
    WILD_DOS_RANK,
    WILD_NUMBER_RANK,
    Rank,
    card_of,
    name_key,
    rank_of,
)
from simulator.compiler.intrinsics import widen
from simulator.compiler.jit import kernel
from simulator.config.values import plain_key
from simulator.engine.moves import centre_of, first_of, second_of, third_of
from simulator.engine.state import LAYING, Cards, Lookups
from simulator.rules.new_cards import is_card_name
from simulator.rules.options import OPTIONS, Rules
from strategies.features.candidate import CandidateMove

Owner = Literal["move", "view"]
Family = Callable[..., float]  # Of a candidate and a rank.

NO_RANK = 0


@kernel
def spent(at: CandidateMove, rank: Rank) -> int:
    """Count the cards of one rank that a move plays or lays."""
    count = (rank_of(first_of(at.move)) == rank) + (rank_of(second_of(at.move)) == rank)
    return count + (rank_of(third_of(at.move)) == rank)


@kernel
def is_laying(at: CandidateMove) -> bool:
    """Say whether a move is a lay, given that it has a card."""
    return centre_of(at.move) == NO_CARD if at.is_plain else at.public.phase == LAYING


@kernel
def played(at: CandidateMove, rank: Rank) -> int:
    return spent(at, rank) * (not is_laying(at))


@kernel
def laid(at: CandidateMove, rank: Rank) -> int:
    return spent(at, rank) * is_laying(at)


@kernel
def matched(at: CandidateMove, rank: Rank) -> int:
    return int(rank_of(centre_of(at.move)) == rank)


@kernel
def count_of_rank(cards: Cards, rank: Rank) -> int:
    count = 0
    for colour in range(COLOUR_COUNT):
        count += widen(cards.count[card_of(rank, colour)])
    return count


@kernel
def held(at: CandidateMove, rank: Rank) -> int:
    return count_of_rank(at.me.hand, rank)


@kernel
def row(at: CandidateMove, rank: Rank) -> int:
    return count_of_rank(at.public.row, rank)


@kernel
def discarded(at: CandidateMove, rank: Rank) -> int:
    count = 0
    for place in range(at.public.discarded):
        count += rank_of(widen(at.public.discards[place])) == rank
    return count


FAMILIES: dict[Family, tuple[Owner, str]] = {
    played: ("move", "how many cards of rank N it plays in a match, answers with or parts with"),
    laid: ("move", "the card laid is of rank N"),
    matched: ("move", "the centre card matched is of rank N"),
    held: ("view", "cards of rank N in your hand"),
    row: ("view", "cards of rank N in the centre row"),
    discarded: ("view", "cards of rank N discarded since the last shuffle"),
}
RANK_NAMES = {number: str(number) for number in range(1, 11)}
RANK_NAMES |= {WILD_NUMBER_RANK: "wild_number", WILD_DOS_RANK: "wild_dos"}


def rank_names(rules: Rules) -> dict[Rank, str]:
    """Return what stands for N in a family's word, for every rank under some rules."""
    return RANK_NAMES | dict(enumerate((plain_key(k.word) for k in rules.cards), FIRST_NEW_RANK))


class NewCardWord(NamedTuple):
    """A word such as played_Skip. It is zero under rules that have no card of that name."""

    family: Family
    card: str

    @property
    def owner(self) -> Owner:
        return FAMILIES[self.family][0]


def new_card_word(name: str) -> NewCardWord | None:
    """Read a word as one about a new card, if some rules could make it so."""
    prefix, _, card = name.partition("_")
    family = next((each for each in FAMILIES if each.__name__ == prefix), None)
    is_new = is_card_name(card.replace("_", " ")) and card not in RANK_NAMES.values()
    return NewCardWord(family, card) if family and is_new and name not in OPTIONS else None


@kernel
def rank_with_key(key: int, lookups: Lookups) -> Rank:
    """Return the rank of the new card whose name has this `name_key`, or NO_RANK."""
    for place in range(MAX_NEW_CARDS):
        if lookups.new_names[place].key == key:
            return FIRST_NEW_RANK + place
    return NO_RANK


def rank_named(card: str, lookups: Lookups) -> Rank:
    return rank_with_key(name_key(card), lookups)
