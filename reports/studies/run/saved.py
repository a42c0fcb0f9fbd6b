"""What `run` saves for its report: its arguments, and the tags of its one table."""

from dataclasses import dataclass

from simulator.results.arguments import Arguments
from simulator.results.tags import Tags

# The roles of its replays. The last two are also the names of the extremes that pick them.
TYPICAL_GAME, LONGEST_GAME, BIGGEST_COMEBACK = "typical", "longest", "comeback"


@dataclass(frozen=True, kw_only=True)
class RunArguments(Arguments):
    players: list[str]
    games: int | None
    precision: float | None
    pace: float
    round_pace: float
    card_pace: float


@dataclass(frozen=True)
class OnlyTable(Tags):
    role = "main"
