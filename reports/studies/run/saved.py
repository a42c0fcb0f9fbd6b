"""What `run` saves for its report: its arguments, and the tags of its one table."""

from dataclasses import dataclass, field

from simulator.results.arguments import Arguments
from simulator.results.tags import Tags

# The roles of its replays. The last two are also the names of the extremes that pick them.
TYPICAL_GAME, LONGEST_GAME, BIGGEST_COMEBACK = "typical", "longest", "comeback"


@dataclass(frozen=True, kw_only=True)
class RunArguments(Arguments):
    """The defaults here are for studies saved without the field, and must never change."""

    players: list[str] = field(
        default_factory=lambda: ["early-double", "wild-hoarder", "colour-first", "greedy"]
    )
    games: int | None = 1_000_000
    precision: float | None = None
    pace: float = 10.0
    round_pace: float = 45.0
    card_pace: float = 0.0


@dataclass(frozen=True)
class OnlyTable(Tags):
    role = "main"
