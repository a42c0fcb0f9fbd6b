"""What `tournament` saves for its report: its arguments, the tags of its tables, and its notes."""

from dataclasses import dataclass, field
from typing import TypedDict, cast

from simulator.results.arguments import Arguments
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Tags

FIRST_HEURISTICS = (
    *("random", "greedy", "early-double", "wild-hoarder"),
    *("colour-first", "planner", "points-dumper", "blocker"),
)


@dataclass(frozen=True, kw_only=True)
class TournamentArguments(Arguments):
    """The defaults here are for studies saved without the field, and must never change."""

    players: list[str] = field(default_factory=lambda: list(FIRST_HEURISTICS))
    table_size: int = 2
    games: int | None = 20_000
    precision: float | None = None


@dataclass(frozen=True)
class MatchupTable(Tags):
    role = "matchup"
    entrants: list[int]  # For each player at the table, their place in the notes' `entrants`.


class TournamentNotes(TypedDict):
    entrants: list[str]  # names


def notes_of(study: SavedStudy) -> TournamentNotes:
    return cast(TournamentNotes, study.notes)
