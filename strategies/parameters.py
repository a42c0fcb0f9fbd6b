"""A strategy's parameters: the numbers that a player's settings, a sweep or tuning may change."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from simulator.table import Strategy
from simulator.values import Kind, Real


@dataclass(frozen=True)
class Parameter:
    default: Any
    kind: Kind = field(default_factory=Real)


class Playable(Strategy, Protocol):
    """A strategy as this package knows it."""

    @property
    def parameters(self) -> dict[str, Parameter]: ...
