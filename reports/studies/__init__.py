"""The analysis of each kind of study, in a module of its name."""

from importlib import import_module

from reports.analysis import Analysis
from simulator.errors import unknown
from simulator.results.saved_study import SavedStudy

KINDS = ("run", "tournament", "compare", "sweep", "handicap", "tune", "advise")


def analyse(record: SavedStudy) -> Analysis:
    """Estimates, frames and findings, from the record alone."""
    # The kind may come from a file, which must not get to choose what is imported.
    if record.kind not in KINDS:
        raise unknown("kind of study", record.kind, KINDS)
    analysis: Analysis = import_module(f"{__name__}.{record.kind}.report").analyse(record)
    return analysis
