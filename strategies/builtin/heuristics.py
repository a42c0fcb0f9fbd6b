"""The built-in heuristics. Each scores one move, and the move with the highest score is played."""

from typing import Protocol

from strategies.python.marker import strategy


class Words(Protocol):
    """`view` or `move`, whose attributes are declared in features/vocabulary.py."""

    def __getattr__(self, name: str) -> float: ...


@strategy
def random(view: Words, move: Words) -> float:
    """Makes any match that it can, lays any card, and makes any other choice at random."""
    if move.is_target or move.is_accept or move.is_answer or move.is_discard or move.is_jump_in:
        return 2 * view.random - 2  # As often below a pass as above it.
    return -1 if move.is_pass else view.random


@strategy
def greedy(view: Words, move: Words) -> float:
    """Sheds the most cards it can with each match, allowing for effects, then the most points."""
    cards = 100 * move.shed + move.effects_worth
    # The factors keep that order of priority even when wilds are worth 1,000 points.
    return (cards * 4096 + move.points) * 1024 + move.centre_points


@strategy
def early_double(view: Words, move: Words, large_hand: int = 4, with_wilds: bool = True) -> float:
    """Prefers doubles while its hand is large, and then gets rid of points."""
    is_wanted = move.is_double and (with_wilds or move.wild_dos + move.wild_numbers == 0)
    doubles_first = 10_000 * is_wanted * (view.cards_held >= large_hand)
    return doubles_first + move.points + 10 * move.shed


@strategy
def wild_hoarder(view: Words, move: Words, release_at: int = 2, all_wilds: bool = False) -> float:
    """Keeps Wild DOS until it is needed, or until someone is close to going out."""
    if move.is_pass:
        return -100_000
    hoarding = min(view.fewest_cards, view.cards_held) > release_at
    wild_dos_value = -10_000 if hoarding else 100
    wild_number_value = -12_000 if all_wilds else 0
    wilds = wild_dos_value * move.wild_dos + wild_number_value * move.wild_numbers
    return 100 * move.shed + move.points + wilds + 30_000 * move.goes_out


@strategy
def colour_first(view: Words, move: Words) -> float:
    """Puts colour bonuses first, and otherwise plays as greedy does."""
    return 2**45 * move.colour_bonus + greedy(view, move)


@strategy
def planner(view: Words, move: Words) -> float:
    """Weighs the whole row, and picks the set of matches that sheds most this turn."""
    return 2**30 * move.planned + 4096 * move.shed + move.points


@strategy
def points_dumper(view: Words, move: Words) -> float:
    """Gets rid of the costliest cards first."""
    return 4 * move.points + move.shed


@strategy
def blocker(view: Words, move: Words) -> float:
    """Leaves the row as hard to match as it can."""
    return -1000 if move.is_pass else -100 * move.eases_row + move.shed / 100
