"""Analyses a saved study, with the subpackage that is named after its kind.

Each subpackage has a saved.py, which declares what the study saves, and a report.py, whose
`analyse` makes the report from that. They are found by name, so a new study registers nothing here.
Subpackages never import each other: what they share is in the modules beside this one.
"""

import pkgutil
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from simulator.errors import unknown
from simulator.results.arguments import Arguments
from simulator.results.saved_study import SavedStudy

if TYPE_CHECKING:  # It brings in pandas, which importing a study's saved.py should not.
    from reports.analysis import Analysis


def analyse(study: SavedStudy) -> "Analysis":
    """Work out a study's estimates, frames and page from what it saved, without playing."""
    analysis: Analysis = study_module(study.kind, "report").analyse(study.pooled())
    return analysis


def arguments_of(study: SavedStudy) -> Arguments:
    """Read a study's arguments, as the subclass of Arguments that its saved.py declares."""
    saved = study_module(study.kind, "saved")
    (declared,) = (
        each
        for each in vars(saved).values()
        if isinstance(each, type)
        and issubclass(each, Arguments)
        and each.__module__ == saved.__name__
    )
    return declared.from_json(study.arguments)


def study_module(kind: str, name: str) -> ModuleType:
    """Import one module of a study's subpackage.

    The kind may come from a file, which must not get to choose what is imported. So it has to be
    the name of one of the subpackages that are really here.
    """
    kinds = [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]
    if kind not in kinds:
        raise unknown("kind of study", kind, kinds)
    return import_module(f"{__name__}.{kind}.{name}")
