"""A player's two kinds of setting: traits, which any player takes, and a strategy's parameters."""

from dataclasses import dataclass, field
from typing import Protocol

from simulator.config.values import FloatRange, IntRange, Name, ValueType
from simulator.results.pace import SECONDS
from simulator.running.tables import Strategy
from strategies.card_mentions import CardMention


@dataclass(frozen=True)
class Trait:
    value_type: ValueType[object]
    meaning: str


MAX_HEAD_START = 10_000
CHANCE = FloatRange(0, 1)

# All but the label are fields of Traits. Those that bear on play are in PlayerState too.
TRAITS = {
    "slip": Trait(CHANCE, "chance, from 0 to 1, of playing as `random` at a decision"),
    "overlook": Trait(CHANCE, "chance of not seeing a given double or triple during a turn"),
    "forget": Trait(CHANCE, 'chance of being caught without calling "DOS!"'),
    "colour_blind": Trait(CHANCE, "chance of choosing a move as if there were no colour bonus"),
    "cards": Trait(IntRange(1, 30), "own hand size"),
    "head_start": Trait(IntRange(0, MAX_HEAD_START), "points at the start of a game"),
    "pace": Trait(SECONDS, "own seconds a turn, in place of --pace"),
    "label": Trait(Name(), "the name shown"),
}


@dataclass(frozen=True)
class Parameter:
    """One number of a strategy. A switch is a bool, which is a number too."""

    default: float
    value_type: ValueType[float] = field(default_factory=FloatRange)
    is_tunable: bool = True

    def argument(self, value: float) -> float:
        """Return a value as the strategy is given it: whole, if it and the default both are."""
        return int(value) if type(self.default) is int and value == int(value) else value


class Configurable(Strategy, Protocol):
    """A strategy that says what its parameters are. Every one in this package does."""

    @property
    def parameters(self) -> dict[str, Parameter]: ...

    @property
    def mentions(self) -> tuple[CardMention, ...]:
        """The places where it names a new card."""
