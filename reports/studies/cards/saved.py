"""What `cards` saves for its report: the tags of its tables."""

from dataclasses import dataclass

from simulator.results.tags import Tags


@dataclass(frozen=True)
class DeckTable(Tags):
    role = "main"
    table: str  # The level of play.


@dataclass(frozen=True)
class NoEffectTable(Tags):
    """The same players and deck, with one kind of card doing nothing."""

    role = "no effect"
    table: str
    card: str
