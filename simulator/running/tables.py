"""Players, and tables at which they play."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol

from simulator.digests import digest
from simulator.errors import DossimError, InputError
from simulator.results.saved_study import Entrant
from simulator.rules.options import MAX_PLAYERS, Rules, deck_of

Settings = Mapping[str, Any]


class Strategy(Protocol):
    """All that the engine knows of a strategy."""

    @property
    def name(self) -> str: ...

    @property
    def about(self) -> str: ...

    @property
    def fingerprint(self) -> str:
        """Changes whenever the strategy's play might."""

    @property
    def when_rules(self) -> list[str]: ...

    def install(self, record: Any, parameters: Settings) -> None:
        """Compile if need be, and write the chooser and its data into a PLAYER record."""

    def uncompiled(self) -> "Strategy":
        """The same strategy, run by Python where a user wrote it in Python."""

    def failure(self, error: Exception) -> DossimError:
        """What to tell the user when the compiled strategy raises, and Python shows no cause."""


@dataclass(frozen=True)
class Traits:
    slip: float = 0
    overlook: float = 0
    forget: float = 0
    cards: int | None = None
    head_start: int = 0


@dataclass(frozen=True)
class Player:
    name: str
    spec: str
    strategy: Strategy
    parameters: Settings = field(default_factory=dict)
    traits: Traits = Traits()

    @property
    def identity(self) -> str:
        settings = dict(self.parameters) | {f"trait {k}": v for k, v in vars(self.traits).items()}
        numbers = {key: float(value) for key, value in settings.items() if value is not None}
        return digest(self.strategy.fingerprint, sorted(numbers.items()))

    @property
    def entrant(self) -> Entrant:
        strategy = self.strategy
        return Entrant(self.name, self.spec, self.identity, strategy.about, strategy.when_rules)

    def hand_size(self, rules: Rules) -> int:
        return self.traits.cards or rules.hand_size


@dataclass(frozen=True)
class TableSetup:
    """A table that can be played: making one checks it."""

    rules: Rules
    players: list[Player]
    seed: int

    def __post_init__(self) -> None:
        rules, size = self.rules, len(self.players)
        if not 2 <= size <= MAX_PLAYERS:
            remedy = "Add another; a strategy may be named twice." if size < 2 else "Remove some."
            raise InputError(f"A table seats 2 to {MAX_PLAYERS} players, not {size}. {remedy}")
        needed = sum(player.hand_size(rules) for player in self.players) + rules.row_size
        if needed > len(deck_of(rules)):
            raise InputError(
                f"The deck is too small: {size} hands and the row take {needed} cards, and it has "
                f"{len(deck_of(rules))}. Deal fewer cards (hand_size) or add a deck (decks=2)."
            )
        for player in self.players:
            if player.traits.head_start >= rules.target_score:
                raise InputError(
                    f"{player.name} has a head start of {player.traits.head_start}, which already "
                    f"reaches the target of {rules.target_score}. Lower head_start."
                )

    @cached_property
    def rotations(self) -> int:
        """Games to a deal. Where all players are alike, rotating would only repeat a game."""
        alike = len({player.identity for player in self.players}) == 1
        return 1 if alike else len(self.players)

    def deals_for(self, games: int) -> int:
        return -(-games // self.rotations)

    def uncompiled(self) -> "TableSetup":
        players = [replace(each, strategy=each.strategy.uncompiled()) for each in self.players]
        return replace(self, players=players)
