"""Reports what head starts or hand sizes make a game even."""

from reports.analysis import Analysis
from reports.studies.handicap.group import report as group
from reports.studies.handicap.pair import report as pair
from simulator.results.saved_study import SavedStudy


def analyse(study: SavedStudy) -> Analysis:
    """Report on `handicap`."""
    is_group = bool(study.arguments["players"])
    return group.analyse(study) if is_group else pair.analyse(study)
