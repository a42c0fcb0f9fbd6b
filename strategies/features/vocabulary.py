"""What a strategy can know about a move and about the game. Each word is declared once, here.

Python strategies, TOML strategies, the uncompiled mode and the manual all take it from this file: a
word's docstring is its meaning as users read it. A word is worked out only if a strategy reads it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from simulator.cards import (
    COLOUR_COUNT,
    NO_CARD,
    WILD_DOS,
    WILD_DOS_RANK,
    WILD_NUMBER_RANK,
    Rank,
    card_of,
    rank_of,
)
from simulator.compiler.intrinsics import select, widen
from simulator.compiler.jit import kernel
from simulator.engine import scoring
from simulator.engine.cardsets import all_but_lowest, left_after, ranks_in
from simulator.engine.moves import cards_shed, centre_of, earns_bonus, first_of, second_of
from simulator.engine.rng import subkey, uniform
from simulator.engine.seats import next_to_play
from simulator.engine.state import (
    MAX_DECK,
    Cards,
    LegalMoves,
    Lookups,
    Move,
    PlayerState,
    PublicState,
    RuleValues,
)
from simulator.names import declare_names
from simulator.rules.options import MAX_PLAYERS
from strategies.features.lookahead import best_next_shed
from strategies.features.turn_plan import first_of_best_set
from strategies.memory import as_memory


class Candidate(NamedTuple):
    """One legal move at one decision, with the player's own cards and all that lies open."""

    me: PlayerState
    public: PublicState
    rules: RuleValues
    lookups: Lookups
    legal: LegalMoves
    move: Move


Owner = Literal["move", "view"]
WordFunction = TypeVar("WordFunction", bound=Callable[[Candidate], float])


@dataclass(frozen=True)
class Word:
    """One thing that a strategy can read, as an attribute of `move` or of `view`."""

    owner: Owner
    meaning: str
    value_type: type
    function: Callable[..., float]
    rank: Rank | None = None  # In a family such as played_7, the function's second argument.


WORDS: dict[str, Word] = {}


def word_of(owner: Owner) -> Callable[[WordFunction], WordFunction]:
    """Make a decorator that declares a function as the word of the same name."""

    def declare(function: WordFunction) -> WordFunction:
        value_type = function.__annotations__["return"]
        WORDS[function.__name__] = Word(owner, str(function.__doc__), value_type, function)
        return kernel(function)

    return declare


of_move, of_view = word_of("move"), word_of("view")


@of_move
def is_match(at: Candidate) -> bool:
    """the move is a match"""
    return centre_of(at.move) != NO_CARD


@of_move
def is_double(at: Candidate) -> bool:
    """it is a match made with two cards"""
    return second_of(at.move) != NO_CARD


@of_move
def is_lay(at: Candidate) -> bool:
    """it lays a card in the row"""
    return (centre_of(at.move) == NO_CARD) & (not is_pass(at))


@of_move
def is_pass(at: Candidate) -> bool:
    """it draws, stops matching or declines a lay; every other word about it is then zero"""
    return first_of(at.move) == NO_CARD


@of_move
def colour_bonus(at: Candidate) -> bool:
    """the match earns a colour bonus"""
    return earns_bonus(at.move, at.lookups)


@of_move
def double_bonus(at: Candidate) -> bool:
    """it is a double that earns a colour bonus, which makes the opponents draw"""
    return is_double(at) & colour_bonus(at)


@of_move
def shed(at: Candidate) -> int:
    """cards played or laid, plus one for a bonus"""
    return cards_shed(at.move, at.lookups)


@of_move
def points(at: Candidate) -> int:
    """the points of the cards played or laid"""
    return at.lookups.points[first_of(at.move)] + at.lookups.points[second_of(at.move)]


@of_move
def wild_dos(at: Candidate) -> int:
    """how many Wild DOS it plays or lays"""
    return (first_of(at.move) == WILD_DOS) + (second_of(at.move) == WILD_DOS)


@of_move
def wild_numbers(at: Candidate) -> int:
    """how many Wild # it plays or lays"""
    return spent(at, WILD_NUMBER_RANK)


@of_move
def centre_points(at: Candidate) -> int:
    """the points of the centre card matched"""
    return widen(at.lookups.points[centre_of(at.move)])


@of_move
def goes_out(at: Candidate) -> bool:
    """with the lays then owed, it empties the hand"""
    return (not is_pass(at)) & (shed(at) + at.public.lays - is_lay(at) >= at.me.hand.size)


@of_move
def follow_up(at: Candidate) -> int:
    """the largest `shed` of one further match this turn"""
    others = at.legal.centres & (at.public.row.twice | ~(1 << centre_of(at.move)))
    if not is_match(at) or others == 0 or at.public.matches_left < 2:
        return 0
    return best_next_shed(at.move, at.me.hand, others, at.lookups)


@of_move
def sets_up(at: Candidate) -> int:
    """for a lay, the largest `shed` of a match that the cards you keep could make on that card"""
    if not is_lay(at):
        return 0
    return best_next_shed(at.move, at.me.hand, 1 << first_of(at.move), at.lookups)


@of_move
def narrows_hand(at: Candidate) -> float:
    """how far it lowers the share of the deck that your hand could match, leaving out pairs"""
    hand, coverage = at.me.hand, at.lookups.coverage
    kept, _ = left_after(hand, first_of(at.move), second_of(at.move))
    return coverage[ranks_in(hand.held)] - coverage[ranks_in(kept)]


@of_move
def urgent_points(at: Candidate) -> int:
    """its `points` if an opponent holds two cards or fewer, and otherwise 0"""
    return points(at) * (fewest_cards(at) <= 2)


@of_move
def planned(at: Candidate) -> bool:
    """several centre cards can be matched, and it begins the set of matches that sheds most"""
    legal, public, plan = at.legal, at.public, as_memory(at.me.memory).plan
    several = all_but_lowest(legal.centres) | legal.centres & public.row.twice
    if not several:
        return False
    if not plan.is_known:
        plan.first = first_of_best_set(plan, legal, at.me.hand, public, at.lookups)
        plan.is_known = True
    return at.move == plan.first


@of_move
def eases_row(at: Candidate) -> float:
    """how much easier it makes the row to match, from −1 to 1: negative if it makes it harder"""
    ease = at.lookups.ease
    refill = select(at.public.row.size <= at.rules.row_size, at.lookups.mean_ease, 0.0)
    return select(is_match(at), refill - ease[centre_of(at.move)], ease[first_of(at.move)])


@of_view
def cards_held(at: Candidate) -> int:
    """cards in your hand"""
    return at.me.hand.size


@of_view
def points_held(at: Candidate) -> int:
    """the points in your hand"""
    return at.me.hand.points


@of_view
def cards_in_row(at: Candidate) -> int:
    """cards in the centre row"""
    return at.public.row.size


@of_view
def cards_in_pile(at: Candidate) -> int:
    """cards left to draw before the discards are shuffled"""
    public = at.public
    left = at.lookups.deck_size - widen(public.discarded) - public.row.size - at.me.hand.size
    for seat in range(public.players):
        left -= select(seat == public.seat, 0, public.hand_sizes[seat])
    return left


@of_view
def lays_owed(at: Candidate) -> int:
    """cards that you have still to lay this turn, for the bonuses so far or after a draw"""
    return at.public.lays


@of_view
def fewest_cards(at: Candidate) -> int:
    """cards in the smallest opposing hand"""
    public, fewest = at.public, MAX_DECK
    for seat in range(MAX_PLAYERS):  # A fixed length lets the compiler do this once a decision.
        is_opponent = (seat < public.players) & (seat != public.seat)
        fewest = min(fewest, select(is_opponent, public.hand_sizes[seat], MAX_DECK))
    return fewest


@of_view
def next_cards(at: Candidate) -> int:
    """cards in the next player's hand"""
    return at.public.hand_sizes[next_to_play(at.public)]


@of_view
def score(at: Candidate) -> int:
    """your score"""
    return at.public.scores[at.public.seat]


@of_view
def best_other_score(at: Candidate) -> int:
    """the highest opposing score"""
    return scoring.best_other_score(at.public, at.public.seat)


@of_view
def turn(at: Candidate) -> int:
    """the number of this turn in the round, from 1, counting every player's"""
    return at.public.turns


@of_view
def players(at: Candidate) -> int:
    """players at the table"""
    return at.public.players


@of_view
def has_drawn(at: Candidate) -> bool:
    """you have drawn this turn"""
    return at.public.drew


@of_view
def has_matched(at: Candidate) -> bool:
    """you have made a match this turn"""
    return at.public.matched


@of_view
def random(at: Candidate) -> float:
    """a random number from 0 to 1, new for each move; it follows the seed"""
    return uniform(subkey(at.public.player_rng, at.move))


@kernel
def spent(at: Candidate, rank: Rank) -> int:
    """Count the cards of one rank that a move plays or lays."""
    return (rank_of(first_of(at.move)) == rank) + (rank_of(second_of(at.move)) == rank)


@kernel
def played(at: Candidate, rank: Rank) -> int:
    return spent(at, rank) * is_match(at)


@kernel
def laid(at: Candidate, rank: Rank) -> int:
    return spent(at, rank) * is_lay(at)


@kernel
def matched(at: Candidate, rank: Rank) -> int:
    return int(rank_of(centre_of(at.move)) == rank)


@kernel
def count_of_rank(cards: Cards, rank: Rank) -> int:
    count = 0
    for colour in range(COLOUR_COUNT):
        count += widen(cards.count[card_of(rank, colour)])
    return count


@kernel
def held(at: Candidate, rank: Rank) -> int:
    return count_of_rank(at.me.hand, rank)


@kernel
def row(at: Candidate, rank: Rank) -> int:
    return count_of_rank(at.public.row, rank)


@kernel
def discarded(at: Candidate, rank: Rank) -> int:
    count = 0
    for place in range(at.public.discarded):
        count += rank_of(widen(at.public.discards[place])) == rank
    return count


# A family is a word for each rank.
RANK_NAMES = {number: str(number) for number in range(1, 11)}
RANK_NAMES |= {WILD_NUMBER_RANK: "wild_number", WILD_DOS_RANK: "wild_dos"}
FAMILIES: dict[Callable[..., float], tuple[Owner, str]] = {
    played: ("move", "how many cards of rank N the match plays"),
    laid: ("move", "the card laid is of rank N"),
    matched: ("move", "the centre card matched is of rank N"),
    held: ("view", "cards of rank N in your hand"),
    row: ("view", "cards of rank N in the centre row"),
    discarded: ("view", "cards of rank N discarded since the last shuffle"),
}
WORDS |= {
    f"{family.__name__}_{name}": Word(owner, meaning, int, family, rank)
    for family, (owner, meaning) in FAMILIES.items()
    for rank, name in RANK_NAMES.items()
}
MOVE_WORDS = [name for name, word in WORDS.items() if word.owner == "move"]

declare_names(
    MOVE_WORDS, "{name} belongs to move: write move.{name} in Python, or give it under [weights]."
)
declare_names(
    [name for name in WORDS if name not in MOVE_WORDS],
    "{name} belongs to view, and takes no weight: write view.{name} in Python, or use it in the "
    "`when` or `add` of a TOML strategy's [[rules]].",
)


def glossary(owner: Owner) -> dict[str, str]:
    """Return the meaning of each word of `move` or of `view`, with a family as one entry."""
    own = {name: word for name, word in WORDS.items() if word.owner == owner}
    plain = {name: word.meaning for name, word in own.items() if not word.rank}
    return plain | {
        f"{word.function.__name__}_N": f"{word.meaning} (N is 1 to 10, wild_number or wild_dos)"
        for word in own.values()
        if word.rank
    }
