"""Tags, which say what part a table plays in its study, and the tags and notes of a tuning search.

Each study declares a subclass of Tags for each role, in reports/studies/STUDY/saved.py.
"""

from dataclasses import asdict, dataclass, fields
from typing import Any, ClassVar, NotRequired, Self, TypedDict

from simulator.rules.options import Rules

Json = dict[str, Any]

# Where several learners share a table's games, each has a table of its own. All but the first have
# their number under this key, beside the first one's tags.
LEARNER = "learner"


def shared_tags(tags: Json) -> Json:
    """Return the tags that all the learners of one table have in common."""
    return {key: value for key, value in tags.items() if key != LEARNER}


@dataclass(frozen=True)
class Tags:
    """Identifies one table of a study. It is saved as its `role` and its fields."""

    role: ClassVar[str]

    def to_json(self) -> Json:
        return {"role": self.role} | asdict(self)

    @classmethod
    def from_json(cls, saved: Json) -> Self:
        return cls(**{each.name: saved[each.name] for each in fields(cls)})

    def variant(self, rules: Rules) -> str:
        """Name the table in the `variant` column of --save-games. `rules` are the table's."""
        return ""


@dataclass(frozen=True)
class Training(Tags):
    """A table of a tuning search. Its games are no part of the results, and it is not kept."""

    role = "training"
    search: str
    generation: int
    candidate: int
    rival: int


class Generation(TypedDict):
    """What is kept of one generation of a tuning search."""

    generation: int  # from 1
    games: int
    win_rate: float  # of all its candidates together
    fitness: list[float]  # of each candidate
    found: NotRequired[list[float]]  # in the last generation, the point at which the search ended
