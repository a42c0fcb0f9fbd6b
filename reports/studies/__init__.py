"""Analyses a saved study, with the subpackage that is named after its kind.

Each subpackage has a saved.py, which declares what the study saves, and a report.py, whose
`analyse` makes the report from that. Subpackages never import each other: what they share is in the
modules beside this one.
"""

from typing import TYPE_CHECKING

from simulator.errors import InputError, quoted
from simulator.results.saved_study import SavedStudy

if TYPE_CHECKING:  # It brings in pandas, which importing a study's saved.py should not.
    from reports.analysis import Analysis


def analyse(study: SavedStudy) -> "Analysis":
    """Work out a study's estimates, frames and page from what it saved, without playing."""
    match study.kind:  # Importing every report would slow each study's start.
        case "run":
            from reports.studies.run.report import analyse
        case "compare":
            from reports.studies.compare.report import analyse
        case "cards":
            from reports.studies.cards.report import analyse
        case "sweep":
            from reports.studies.sweep.report import analyse
        case "design":
            from reports.studies.design.report import analyse
        case "handicap":
            from reports.studies.handicap.report import analyse
        case "tournament":
            from reports.studies.tournament.report import analyse
        case "tune":
            from reports.studies.tune.report import analyse
        case "advise":
            from reports.studies.advise.report import analyse
        case _:
            raise InputError(f"Unknown kind of study {quoted(study.kind)}. Upgrade dossim.")
    return analyse(study.pooled())
