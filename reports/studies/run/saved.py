"""What `run` saves for its report: the tags of its one table."""

from dataclasses import dataclass

from simulator.results.tags import Tags

# The roles of its replays. The last two are also the names of the extremes that pick them.
TYPICAL_GAME, LONGEST_GAME, BIGGEST_COMEBACK = "typical", "longest", "comeback"


@dataclass(frozen=True)
class OnlyTable(Tags):
    role = "main"
