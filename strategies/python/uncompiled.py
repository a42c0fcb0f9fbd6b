"""Running a strategy as plain Python, where any construct, print and a debugger work.

Compiled code still works out every word, so a strategy plays the same game in both modes. What it
is given for `view` and `move` is built once for a rule set, or once for a decision, if it can be.
"""

import math
import numbers
from bdb import BdbQuit
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from types import FunctionType
from typing import ClassVar, cast

import numpy as np
from numpy.typing import NDArray

from simulator.cards import CARD_CODES, FIRST_CARD, NO_CARD, RANKS, first_card_of
from simulator.compiler.jit import kernel, objmode
from simulator.compiler.lifetimes import made_once
from simulator.compiler.records import Array
from simulator.config.values import Choice, Flag
from simulator.digests import digest
from simulator.engine.lookups import lookups_for
from simulator.engine.moves import PASS, centre_of, first_of, list_moves, second_of, third_of
from simulator.engine.recording import events
from simulator.engine.state import LegalMoves, Lookups, Move, PlayerState, PublicState, RuleValues
from simulator.errors import InputError, quoted
from simulator.rules.options import OPTIONS, Rules
from simulator.running.tables import ParameterValues
from strategies.features.candidate import CandidateMove, parts_of
from strategies.features.families import FAMILIES, new_card_word
from strategies.features.slots import FIRST_PLAIN_SLOT, SLOT_COUNT, SLOTS, slot_of, word_at
from strategies.features.vocabulary import WORDS, Word
from strategies.memory import as_memory, memory_of
from strategies.policies import Policy, compile_here
from strategies.python import faults, views
from strategies.python.views import (
    KIND_NAMES,
    CardView,
    EventView,
    spellings,
    usual_spelling,
    view_of,
)
from strategies.python.watchdog import Overdue, watchdog

Numbers = NDArray[np.int64]

CODES = np.arange(FIRST_CARD, CARD_CODES)
KEPT = 20_000  # Moves and events that are remembered for each rule set.


class Catalogue:
    """The cards of one rule set, with the moves and events that have been made of them."""

    def __init__(self, rules: Rules) -> None:
        self.lookups = lookups_for(rules)
        self.cards = [view_of(card, self.lookups) for card in range(self.lookups.card_codes)]
        self.new_words = [f"{f.__name__}_{kind.word}" for f in FAMILIES for kind in rules.cards]
        self.slot = cache(lambda word: slot_of(word, self.lookups))
        self.played = lru_cache(KEPT)(self.cards_in)
        self.event = lru_cache(KEPT)(self.event_of)

    def listed(self, codes: Numbers) -> list[CardView]:
        return [self.cards[code] for code in codes.tolist()]

    def cards_in(self, move: Move) -> list[CardView]:
        codes = (first_of(move), second_of(move), third_of(move))
        return [self.cards[code] for code in codes if code != NO_CARD]

    def event_of(self, kind: int, player: int, turn: int, move: Move, to: int) -> EventView:
        parts = (first_of, second_of, third_of, centre_of)
        first, second, third, centre = (self.cards[part(move)] for part in parts)
        name, has_bonus = KIND_NAMES[kind], kind == events.BONUS_MATCH
        return EventView(name, player, turn, first, second, third, centre, has_bonus, to)


catalogue_for = lru_cache(maxsize=64)(Catalogue)


class RulesStandIn:
    """`view.rules`. Each option is read back to the value that Rules would give."""

    def __init__(self, values: RuleValues) -> None:
        self._values = values

    def __getattr__(self, spelling: str) -> object:
        if (key := usual_spelling(spelling)) not in OPTIONS:
            raise AttributeError(faults.misspelt_word("rules", spelling))
        value_type, value = OPTIONS[key].value_type, self._values.raw[key].tolist()
        if isinstance(value_type, Choice):
            return value_type.words[value]
        return bool(value) if isinstance(value_type, Flag) else value

    def __repr__(self) -> str:
        return f"rules({', '.join(f'{key}={getattr(self, key)!r}' for key in OPTIONS)})"


@dataclass
class Position:
    """What a player can see at one decision, copied out of the engine."""

    catalogue: Catalogue
    rules: RulesStandIn
    hand_counts: Numbers  # by card
    row_counts: Numbers
    discard_codes: Numbers
    hand_sizes: Numbers
    events: Numbers  # A column for each, with its `event_fields`.

    @cached_property
    def hand(self) -> list[CardView]:
        return self.catalogue.listed(CODES.repeat(self.hand_counts[FIRST_CARD:]))

    @cached_property
    def row(self) -> list[CardView]:
        return self.catalogue.listed(CODES.repeat(self.row_counts[FIRST_CARD:]))

    @cached_property
    def discards(self) -> list[CardView]:
        return self.catalogue.listed(self.discard_codes)

    @cached_property
    def history(self) -> list[EventView]:
        return list(map(self.catalogue.event, *self.events.tolist()))


class StandIn:
    """`view` or `move`, for one move. Printing one shows the words that are not zero.

    Its own attributes begin with _, to leave every other name free for a word.
    """

    _owner: ClassVar[str]

    def __init__(self, position: Position, move: Move, values: Sequence[float]) -> None:
        self._position, self._move, self._values = position, move, values

    def __getattr__(self, name: str) -> int:
        """Read a word about a new card. Every other is a property."""
        if not self._is_about_new_card(name):
            raise AttributeError(faults.misspelt_word(self._owner, name))
        slot = self._position.catalogue.slot(name)
        return 0 if slot is None else int(self._values[slot])

    @classmethod
    @cache
    def _is_about_new_card(cls, name: str) -> bool:
        word = new_card_word(name)
        return word is not None and word.owner == cls._owner

    def __repr__(self) -> str:
        names = [name for name, word in WORDS.items() if word.owner == self._owner]
        names += filter(self._is_about_new_card, self._position.catalogue.new_words)
        shown = (f"{name}={value:.3g}" for name in names if (value := getattr(self, name)))
        return f"{self._owner}({', '.join(shown)})"


class ViewStandIn(StandIn):
    _owner = "view"


class MoveStandIn(StandIn):
    _owner = "move"


Getter = Callable[[StandIn], object]

# Each reading gives a list of its own, which the strategy may change, as it does when compiled.
CARD_GETTERS: dict[str, dict[str, Getter]] = {
    "view": {
        "hand": lambda view: view._position.hand.copy(),
        "row": lambda view: view._position.row.copy(),
        "discards": lambda view: view._position.discards.copy(),
        "hand_sizes": lambda view: view._position.hand_sizes.tolist(),
        "history": lambda view: view._position.history.copy(),
        "rules": lambda view: view._position.rules,
    },
    "move": {
        "cards": lambda move: move._position.catalogue.played(move._move).copy(),
        "centre": lambda move: move._position.catalogue.cards[centre_of(move._move)],
    },
}


def word_getter(word: Word, slot: int) -> Getter:
    value_type = word.value_type
    return lambda stand_in: value_type(stand_in._values[slot])


def add_properties(kind: type[StandIn]) -> None:
    own = {name: word for name, word in WORDS.items() if word.owner == kind._owner}
    getters = {name: word_getter(word, SLOTS[name]) for name, word in own.items()}
    for name, getter in (getters | CARD_GETTERS[kind._owner]).items():
        for spelling in spellings(name):
            setattr(kind, spelling, property(getter))


add_properties(ViewStandIn)
add_properties(MoveStandIn)


Choices = list[tuple[ViewStandIn, MoveStandIn]]


@dataclass(frozen=True)
class Scorer:
    """A user's function, as one player at one table uses it."""

    function: FunctionType
    arguments: ParameterValues
    catalogue: Catalogue

    def scores(self, choices: Choices) -> list[float]:
        """Score each move of one decision. If that fails, say where."""
        try:
            scores = watchdog.run(
                lambda: [self.function(*each, **self.arguments) for each in choices]
            )
        except BdbQuit:
            raise KeyboardInterrupt from None
        except Overdue as error:
            raise faults.overdue_fault(error, self.function) from None
        except RecursionError as error:
            raise faults.recursion_fault(error, self.function) from None
        except (Exception, SystemExit) as error:
            file = self.function.__code__.co_filename
            raise faults.raised_fault(error, file, self.function.__name__) from None
        return [self.number(score, move) for score, (_, move) in zip(scores, choices, strict=True)]

    def number(self, score: object, move: MoveStandIn) -> float:
        if not isinstance(score, NUMBERS) or math.isnan(score):
            raise InputError(
                f"{faults.place_of(self.function)}: {self.function.__name__} returned "
                f"{'NaN' if isinstance(score, float) else quoted(score)} for {move}. "
                "It must return a number for every move."
            )
        return float(score)


NUMBERS = (int, float, np.bool_, numbers.Real)  # The last covers the first two, but slowly.

# Compiled code can pass on only a number, so a player's record holds a key to this.
installed: dict[int, Scorer] = {}


def choose_in_python(
    key: int, rules: RuleValues, moves: Numbers, values: NDArray[np.float64], *seen: Numbers
) -> int:
    """Return the place of the last move with the highest score, given their cards and words."""
    scorer, listed = installed[key], moves.tolist()
    # Leaving compiled code has made the record a bare numpy one, which needs its view again.
    options = RulesStandIn(RuleValues(cast(np.void, rules)))
    position = Position(scorer.catalogue, options, *seen)
    choices = [
        (ViewStandIn(position, move, words), MoveStandIn(position, move, words))
        for move, words in zip(listed, (row.data for row in values), strict=True)
    ]
    return max(zip(scorer.scores(choices), range(len(listed)), strict=True))[1]


@kernel
def event_columns(at: CandidateMove) -> Numbers:
    past = views.history_at(at.me.history)
    places = views.places_kept(past)
    columns = np.empty((5, len(places)), np.int64)
    for index, place in enumerate(places):
        for row, field in enumerate(views.event_fields(at, past, place)):
            columns[row, index] = field
    return columns


def python_policy(
    me: PlayerState, public: PublicState, rules: RuleValues, lookups: Lookups, legal: LegalMoves
) -> Move:
    """Work out every word for every legal move, and let Python choose."""
    as_memory(me.memory).plan.is_known = False
    list_moves(legal, me.hand, lookups)
    moves = np.full(legal.may_pass + legal.count, PASS)
    cards, values = moves.copy(), np.zeros((len(moves), SLOT_COUNT))
    for index in range(legal.count):
        moves[legal.may_pass + index] = legal.moves[index]
    for index, move in enumerate(moves):
        cards[index], detail = parts_of(move, public)
        at = CandidateMove(
            me, public, rules, lookups, legal, cards[index], detail, lookups.is_plain
        )
        for slot in range(SLOT_COUNT):
            if slot >= FIRST_PLAIN_SLOT or first_card_of(slot % RANKS) < lookups.card_codes:
                values[index, slot] = word_at(at, slot)
    # Python is given copies, since a strategy may keep a view for longer than the game lasts.
    at = CandidateMove(me, public, rules, lookups, legal, PASS, 0, lookups.is_plain)
    hand, row = copied(me.hand.count), copied(public.row.count)
    discards, sizes = copied(public.discards[: public.discarded]), copied(views.hand_sizes(at))
    key, events = as_memory(me.memory).function_key, event_columns(at)
    with objmode(chosen="int64"):
        chosen = choose_in_python(key, rules, cards, values, hand, row, discards, sizes, events)
    return int(moves[chosen])


@kernel
def copied(items: Array[int] | list[int]) -> Numbers:
    copy = np.empty(len(items), np.int64)
    for index in range(len(items)):
        copy[index] = items[index]
    return copy


@made_once
def compiled_bridge() -> Policy:
    return compile_here(python_policy, "what plain Python strategies need", releases_gil=False)


def install_uncompiled(
    player: PlayerState, function: FunctionType, arguments: ParameterValues, rules: Rules
) -> None:
    """Make a player's policy call a Python function."""
    key = int(digest(id(function), arguments, rules.to_dict())[:15], 16)
    installed[key] = Scorer(function, arguments, catalogue_for(rules))
    memory_of(player).function_key = key
    player.policy, player.reads_history = compiled_bridge().address, True
