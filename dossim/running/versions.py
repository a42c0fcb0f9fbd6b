"""Going on with an unfinished study after one of its strategies, or advice, has been improved.

These have versions apart from the engine's, so that only what they played is played again.
"""

import logging
from dataclasses import replace

from reports.wording import counted, prose_list
from simulator.results.saved_study import PlayedTable, SavedStudy
from strategies.specs import split_spec

ADVICE = "advice"  # Among a study's versions, beside the sources of its strategies.


def without_outdated(earlier: SavedStudy, new: SavedStudy) -> SavedStudy:
    """Drop from an unfinished study whatever another version played, and say so."""
    changed = [name for name, now in new.versions.items() if earlier.versions.get(name, 1) != now]
    tables = [table for table in earlier.tables if not seats_any(table, changed)]
    notes, log = dict(earlier.notes), logging.getLogger("dossim")
    if dropped := len(earlier.tables) - len(tables):
        log.warning(
            f"{prose_list(changed)} has been improved since the study began, so dossim is playing "
            f"{counted(dropped, 'table')} again."
        )
    if ADVICE in changed and notes.pop("moves", None):
        log.warning("Advice has been improved since the study began, so it is starting again.")
    return replace(earlier, tables=tables, notes=notes)


def seats_any(table: PlayedTable, sources: list[str]) -> bool:
    return any(split_spec(player.spec)[0] in sources for player in table.players)
