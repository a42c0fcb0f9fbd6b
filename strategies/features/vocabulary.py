"""What a strategy can know about a move and about the game. Each word is declared once, here.

Python strategies, TOML strategies, the uncompiled mode and the manual all take it from this file: a
word's docstring is its meaning as users read it. A word is worked out only if a strategy reads it.
"""

from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import TypeVar

from simulator.cards import NO_CARD, WILD_DOS_RANK, WILD_NUMBER_RANK, Rank
from simulator.compiler.intrinsics import count_bits, places_above, select, widen
from simulator.compiler.jit import kernel
from simulator.compiler.wide import only
from simulator.engine import scoring
from simulator.engine.choices import target_of
from simulator.engine.effects import conditions
from simulator.engine.listing import other_centres, several_centres
from simulator.engine.moves import (
    cards_shed,
    centre_of,
    earns_bonus,
    first_of,
    highest_of,
    random_key,
    second_of,
    third_of,
)
from simulator.engine.rng import subkey, uniform
from simulator.engine.seats import seat_following
from simulator.engine.state import (
    ACCEPTING,
    ANSWERING,
    DISCARDING,
    JUMPING_IN,
    NOBODY,
    TARGETING,
)
from simulator.engine.turn import STAYS
from strategies.features import foresight
from strategies.features.candidate import CandidateMove
from strategies.features.families import FAMILIES, RANK_NAMES, Owner, is_laying, spent
from strategies.features.lookahead import best_shed_by_card, best_shed_by_rank, reach_lost
from strategies.features.turn_plan import first_of_best_set
from strategies.memory import as_memory

WordFunction = TypeVar("WordFunction", bound=Callable[[CandidateMove], float])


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
def is_match(at: CandidateMove) -> bool:
    """the move is a match"""
    return centre_of(at.move) != NO_CARD


@of_move
def is_double(at: CandidateMove) -> bool:
    """it is a match made with two cards"""
    return (second_of(at.move) != NO_CARD) & (not is_triple(at))


@of_move
def is_triple(at: CandidateMove) -> bool:
    """it is a match made with three cards"""
    return third_of(at.move) != NO_CARD


@of_move
def is_lay(at: CandidateMove) -> bool:
    """it lays a card in the row"""
    return is_laying(at) & (first_of(at.move) != NO_CARD)


@of_move
def is_pass(at: CandidateMove) -> bool:
    """it draws, stops matching or declines; every other word about it is then zero"""
    return (first_of(at.move) == NO_CARD) & (at.detail == 0)


@kernel
def is_chosen_in(at: CandidateMove, phase: int) -> bool:
    return not at.is_plain and at.public.phase == phase and not is_pass(at)


@of_move
def is_target(at: CandidateMove) -> bool:
    """it picks an opponent for an effect to fall on"""
    return is_chosen_in(at, TARGETING)


@of_move
def is_accept(at: CandidateMove) -> bool:
    """it lets an optional effect of yours happen"""
    return is_chosen_in(at, ACCEPTING)


@of_move
def is_answer(at: CandidateMove) -> bool:
    """it answers an effect that is about to fall on you"""
    return is_chosen_in(at, ANSWERING)


@of_move
def is_discard(at: CandidateMove) -> bool:
    """it discards a card, or gives one away, for an effect"""
    return is_chosen_in(at, DISCARDING)


@of_move
def is_jump_in(at: CandidateMove) -> bool:
    """it jumps in, with a match"""
    return is_chosen_in(at, JUMPING_IN)


@of_move
def target_cards(at: CandidateMove) -> int:
    """cards held by the opponent whom it picks, or by the first target of the effect it accepts"""
    seat = target_of(at.detail, at.public) if at.detail else NOBODY
    return 0 if seat == NOBODY else at.public.hand_sizes[seat]


@of_move
def target_score(at: CandidateMove) -> int:
    """that player's score"""
    seat = target_of(at.detail, at.public) if at.detail else NOBODY
    return 0 if seat == NOBODY else at.public.scores[seat]


@of_move
def colour_bonus(at: CandidateMove) -> bool:
    """the match earns a colour bonus"""
    return earns_bonus(at.move, at.lookups)


@of_move
def double_bonus(at: CandidateMove) -> bool:
    """it is a double or triple that earns a colour bonus, which makes the opponents draw"""
    return (second_of(at.move) != NO_CARD) & colour_bonus(at)


@of_move
def shed(at: CandidateMove) -> int:
    """cards that it takes from your hand, plus one for a bonus"""
    return cards_shed(at.move, at.lookups)


@of_move
def points(at: CandidateMove) -> int:
    """the points of those cards"""
    worth = at.lookups.points
    two = worth[first_of(at.move)] + worth[second_of(at.move)]
    return two + worth[third_of(at.move)] if is_triple(at) else two


@of_move
def wild_dos(at: CandidateMove) -> int:
    """how many Wild DOS it plays or lays"""
    return spent(at, WILD_DOS_RANK)


@of_move
def wild_numbers(at: CandidateMove) -> int:
    """how many Wild # it plays or lays"""
    return spent(at, WILD_NUMBER_RANK)


@of_move
def centre_points(at: CandidateMove) -> int:
    """the points of the centre card matched"""
    return widen(at.lookups.points[centre_of(at.move)])


@kernel
def cards_kept(at: CandidateMove) -> int:
    """Count the cards that a move and the lays then owed leave in the hand, or how many too few."""
    kept = at.me.hand.size - (shed(at) + at.public.lays - is_lay(at))
    return (
        kept - foresight.lays_earned(at)
        if foresight.may_fire(at) & at.lookups.earning_lays
        else kept
    )


@of_move
def goes_out(at: CandidateMove) -> bool:
    """with the lays then owed, it empties the hand"""
    return (first_of(at.move) != NO_CARD) & (cards_kept(at) <= 0)


@of_move
def follow_up(at: CandidateMove) -> int:
    """the largest `shed` of one further match this turn"""
    if not is_match(at) or at.public.matches_left < 2:
        return 0
    if not (at.is_plain or at.lookups.goes_by_rank):
        centres = other_centres(at.legal, at.public.row, centre_of(at.move), at.lookups)
        return best_shed_by_card(at, centres)
    others = at.legal.centres & (at.public.row.twice | ~(1 << centre_of(at.move)))
    return best_shed_by_rank(at, others) if others else 0


@of_move
def sets_up(at: CandidateMove) -> int:
    """for a lay, the largest `shed` of a match that the cards you keep could make on that card"""
    if not is_lay(at):
        return 0
    if not (at.is_plain or at.lookups.goes_by_rank):
        return best_shed_by_card(at, only(first_of(at.move)))
    return best_shed_by_rank(at, 1 << first_of(at.move))


@of_move
def narrows_hand(at: CandidateMove) -> float:
    """how far it lowers the share of the deck that your hand could match, leaving out pairs"""
    return reach_lost(at)


@of_move
def urgent_points(at: CandidateMove) -> int:
    """its `points` if an opponent holds two cards or fewer, and otherwise 0"""
    close_to_out = ~places_above(at.public.hand_sizes, 2, 0)
    return points(at) * (close_to_out & at.public.opponents[at.public.decider] != 0)


@of_move
def planned(at: CandidateMove) -> bool:
    """several centre cards can be matched, and it begins the set of matches that sheds most"""
    legal, public, plan = at.legal, at.public, as_memory(at.me.memory).plan
    if not several_centres(legal, public.row, at.lookups):
        return False
    if not plan.is_known:
        plan.first = first_of_best_set(plan, legal, at.me.hand, public, at.lookups)
        plan.is_known = True
    return at.move == plan.first


@of_move
def eases_row(at: CandidateMove) -> float:
    """how much easier it makes the row to match, from −1 to 1: negative if it makes it harder"""
    ease = at.lookups.ease
    refill = select(at.public.row.size <= at.rules.row_size, at.lookups.mean_ease, 0.0)
    if not at.is_plain and not (is_match(at) or is_lay(at)):
        return 0.0
    if not at.is_plain and at.rules.played_card == STAYS:
        refill = ease[highest_of(at.move)]
    return select(is_match(at), refill - ease[centre_of(at.move)], ease[first_of(at.move)])


@of_move
def effects_fired(at: CandidateMove) -> int:
    """how many times it fires the effects of a house rule"""
    return foresight.count_firings(at) if foresight.may_fire(at) else 0


@of_move
def cards_given(at: CandidateMove) -> int:
    """cards that the opponents will draw for it, all together, through its bonus or its effects"""
    opponents = count_bits(at.public.opponents[at.public.decider])
    for_bonus = double_bonus(at) * at.rules.bonus_draw * opponents
    return for_bonus + (foresight.cards_forced(at) if foresight.may_fire(at) else 0)


@of_move
def cards_gained(at: CandidateMove) -> int:
    """cards that your own hand gains through its effects: negative for a swap to a smaller hand"""
    return foresight.change_in_hand(at, max(cards_kept(at), 0)) if foresight.may_fire(at) else 0


@of_move
def turns_gained(at: CandidateMove) -> int:
    """turns that its effects give you or make opponents miss, less any that you will miss"""
    return foresight.change_in_turns(at) if foresight.may_fire(at) and not goes_out(at) else 0


@of_move
def effects_worth(at: CandidateMove) -> int:
    """what its effects are plainly worth to you, in hundredths of a card shed"""
    return foresight.worth_of_effects(at, cards_kept(at)) if foresight.may_fire(at) else 0


@of_view
def cards_held(at: CandidateMove) -> int:
    """cards in your hand"""
    return at.me.hand.size


@of_view
def points_held(at: CandidateMove) -> int:
    """the points in your hand"""
    return at.me.hand.points


@of_view
def cards_in_row(at: CandidateMove) -> int:
    """cards in the centre row"""
    return at.public.row.size


@of_view
def cards_in_pile(at: CandidateMove) -> int:
    """cards left to draw before the discards are shuffled"""
    return conditions.cards_in_pile(at.me, widen(at.public.decider), at.public, at.lookups)


@of_view
def lays_owed(at: CandidateMove) -> int:
    """cards that you have still to lay this turn, for bonuses and effects or after a draw"""
    return at.public.lays


@of_view
def fewest_cards(at: CandidateMove) -> int:
    """cards in the smallest opposing hand"""
    return conditions.fewest_cards(widen(at.public.decider), at.public)


@of_view
def next_cards(at: CandidateMove) -> int:
    """cards in the next player's hand"""
    return at.public.hand_sizes[seat_following(at.public.decider, at.public)]


@of_view
def score(at: CandidateMove) -> int:
    """your score"""
    return at.public.scores[at.public.decider]


@of_view
def best_other_score(at: CandidateMove) -> int:
    """the best opposing score: the highest, or the lowest where low scores win"""
    return scoring.best_other_score(at.public, at.public.decider)


@of_view
def turn(at: CandidateMove) -> int:
    """the number of this turn in the round, from 1, counting every player's"""
    return at.public.turns


@of_view
def players(at: CandidateMove) -> int:
    """players at the table, leaving out any who have been eliminated or knocked out"""
    return at.public.in_play


@of_view
def has_drawn(at: CandidateMove) -> bool:
    """you have drawn this turn"""
    return at.public.drew


@of_view
def has_matched(at: CandidateMove) -> bool:
    """you have made a match this turn"""
    return at.public.matched


@of_view
def random(at: CandidateMove) -> float:
    """a random number from 0 to 1, new for each move; it follows the seed"""
    return uniform(subkey(at.public.player_rng, random_key(at.move + at.detail)))


WORDS |= {
    f"{family.__name__}_{name}": Word(owner, meaning, int, family, rank)
    for family, (owner, meaning) in FAMILIES.items()
    for rank, name in RANK_NAMES.items()
}
MOVE_WORDS = [name for name, word in WORDS.items() if word.owner == "move"]
EFFECT_WORDS = {"effects_fired", "cards_given", "cards_gained", "turns_gained", "effects_worth"}
# A strategy that reads one of these makes that kind of choice itself.
CHOICE_WORDS = {
    "is_target": TARGETING,
    "is_accept": ACCEPTING,
    "is_answer": ANSWERING,
    "is_discard": DISCARDING,
    "is_jump_in": JUMPING_IN,
}
RANKS_IN_WORDS = "N is 1 to 10, wild_number, wild_dos or a new card's name"


def choices_made_with(words: Container[object]) -> int:
    """Return a player's `own_choices`, given the words that their strategy reads."""
    return sum(1 << phase for word, phase in CHOICE_WORDS.items() if word in words)


def glossary(owner: Owner) -> dict[str, str]:
    """Return the meaning of each word of `move` or of `view`, with a family as one entry."""
    own = {name: word for name, word in WORDS.items() if word.owner == owner}
    plain = {name: word.meaning for name, word in own.items() if not word.rank}
    return plain | {
        f"{word.function.__name__}_N": f"{word.meaning} ({RANKS_IN_WORDS})"
        for word in own.values()
        if word.rank
    }
