"""A strategy's parameters: the numbers that a player's settings, a sweep or tuning may change."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from simulator.config.values import FloatRange, ValueType
from simulator.running.tables import Strategy


@dataclass(frozen=True)
class Parameter:
    default: Any
    kind: ValueType = field(default_factory=FloatRange)

    def argument(self, value: Any) -> Any:
        """A parameter whose default is a whole number stays one until it is given a fraction."""
        return int(value) if type(self.default) is int and value == int(value) else value


class Playable(Strategy, Protocol):
    """A strategy as this package knows it."""

    @property
    def parameters(self) -> dict[str, Parameter]: ...
