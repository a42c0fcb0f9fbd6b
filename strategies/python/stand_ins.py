"""`view` and `move` as uncompiled strategies see them.

Whatever can be is built once for a rule set, or once for a decision, and shared by its moves.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from simulator.cards import CARD_CODES, FIRST_CARD, NO_CARD
from simulator.config.values import Choice, Flag
from simulator.engine.lookups import lookups_for
from simulator.engine.moves import centre_of, first_of, second_of, third_of
from simulator.engine.recording import events
from simulator.engine.state import Move, RuleValues
from simulator.rules.options import OPTIONS, Rules
from strategies.features.families import FAMILIES, new_card_word
from strategies.features.slots import SLOTS, slot_of
from strategies.features.vocabulary import WORDS, Word
from strategies.python.card_views import KIND_NAMES, CardView, EventView, view_of
from strategies.python.explaining.faults import misspelt_word
from strategies.python.proxies import spellings, usual_spelling

Numbers = NDArray[np.int64]

CODES = np.arange(FIRST_CARD, CARD_CODES)
KEPT = 20_000  # Moves and events that are remembered for each rule set.


class Catalogue:
    """The cards of one rule set, with the moves and events that have been made of them."""

    def __init__(self, rules: Rules) -> None:
        self.lookups = lookups_for(rules)
        self.cards = [view_of(card, self.lookups) for card in range(CARD_CODES)]
        self.new_words = [f"{f.__name__}_{kind.name}" for f in FAMILIES for kind in rules.cards]
        self.slot = cache(lambda word: slot_of(word, self.lookups))
        self.played = lru_cache(KEPT)(self.cards_in)
        self.event = lru_cache(KEPT)(self.event_of)

    def listed(self, codes: Numbers) -> list[CardView]:
        return [self.cards[code] for code in codes.tolist()]

    def cards_in(self, move: Move) -> list[CardView]:
        codes = (first_of(move), second_of(move), third_of(move))
        return [self.cards[code] for code in codes if code != NO_CARD]

    def event_of(self, kind: int, player: int, turn: int, move: Move) -> EventView:
        parts = (first_of, second_of, third_of, centre_of)
        first, second, third, centre = (self.cards[part(move)] for part in parts)
        name, has_bonus = KIND_NAMES[kind], kind == events.BONUS_MATCH
        return EventView(name, player, turn, first, second, third, centre, has_bonus)


catalogue_for = lru_cache(maxsize=64)(Catalogue)


class RulesStandIn:
    """`view.rules`. Each option is read back to the value that Rules would give."""

    def __init__(self, values: RuleValues) -> None:
        self._values = values

    def __getattr__(self, spelling: str) -> object:
        if (key := usual_spelling(spelling)) not in OPTIONS:
            raise AttributeError(misspelt_word("rules", spelling))
        value_type, value = OPTIONS[key].value_type, self._values.raw[key].tolist()
        if isinstance(value_type, Choice):
            return value_type.words[value]
        return bool(value) if isinstance(value_type, Flag) else value

    def __repr__(self) -> str:
        return f"rules({', '.join(f'{key}={getattr(self, key)!r}' for key in OPTIONS)})"


@dataclass
class Decision:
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

    def __init__(self, decision: Decision, move: Move, values: Sequence[float]) -> None:
        self._decision, self._move, self._values = decision, move, values

    def __getattr__(self, name: str) -> int:
        """Read a word about a new card. Every other is a property."""
        if not self._is_about_new_card(name):
            raise AttributeError(misspelt_word(self._owner, name))
        slot = self._decision.catalogue.slot(name)
        return 0 if slot is None else int(self._values[slot])

    @classmethod
    @cache
    def _is_about_new_card(cls, name: str) -> bool:
        word = new_card_word(name)
        return word is not None and word.owner == cls._owner

    def __repr__(self) -> str:
        names = [name for name, word in WORDS.items() if word.owner == self._owner]
        names += filter(self._is_about_new_card, self._decision.catalogue.new_words)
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
        "hand": lambda view: view._decision.hand.copy(),
        "row": lambda view: view._decision.row.copy(),
        "discards": lambda view: view._decision.discards.copy(),
        "hand_sizes": lambda view: view._decision.hand_sizes.tolist(),
        "history": lambda view: view._decision.history.copy(),
        "rules": lambda view: view._decision.rules,
    },
    "move": {
        "cards": lambda move: move._decision.catalogue.played(move._move).copy(),
        "centre": lambda move: move._decision.catalogue.cards[centre_of(move._move)],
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
