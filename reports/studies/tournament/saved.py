"""What `tournament` saves for its report: the tags of its tables, and its notes."""

from dataclasses import dataclass
from typing import TypedDict, cast

from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Tags


@dataclass(frozen=True)
class MatchupTable(Tags):
    role = "matchup"
    entrants: list[int]  # For each player at the table, their place in the notes' `entrants`.


class TournamentNotes(TypedDict):
    entrants: list[str]  # names


def notes_of(study: SavedStudy) -> TournamentNotes:
    return cast(TournamentNotes, study.notes)
