"""A strategy's parameters: the numbers that a player's settings, a sweep or tuning may change."""

from dataclasses import dataclass, field
from typing import Protocol, cast

from simulator.config.values import FloatRange, ValueType
from simulator.running.tables import Player, Strategy
from strategies.card_mentions import CardMention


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


def parameters_of(player: Player) -> dict[str, Parameter]:
    return cast(Configurable, player.strategy).parameters
