"""A Monte Carlo strategy simulator and house-rule lab for the card game DOS.

The names in `__all__` are the public interface. Everything else, here and in the packages
`simulator`, `strategies` and `reports`, is internal and may change.
"""

# ruff: noqa: E402
from dossim.interruptions import started_as_command, stop_on_signals

if started_as_command():  # A program that imports dossim keeps its own handling of Ctrl-C.
    stop_on_signals()

from importlib import import_module
from typing import TYPE_CHECKING

from dossim.shadowing import check_not_shadowed

check_not_shadowed()

from dossim.cli.hints import hint_table
from dossim.execution.result import Result, load
from dossim.functions import advise, cards, compare, design, handicap, run, sweep, tournament, tune
from simulator.errors import DossimError, InputError
from simulator.names import hint_tables
from simulator.rules.options import Rules
from simulator.version import VERSION
from strategies.python.marker import strategy

hint_tables.append(hint_table)

__version__ = VERSION
__all__ = ["DossimError", "Game", "InputError", "Result", "Rules", "strategy"]
__all__ += ["batch", "card_sheet", "legal_matches", "load", "replay", "resume", "rule_sheet"]
__all__ += ["advise", "cards", "compare", "design", "handicap", "run", "sweep"]
__all__ += ["tournament", "tune"]

if TYPE_CHECKING:
    from dossim.batches import batch
    from dossim.game import Game
    from dossim.queries import legal_matches, replay
    from dossim.resuming import resume
    from dossim.sheets import card_sheet, rule_sheet
else:
    # These import numba or pandas, which `dossim --help` should not wait for.
    _MODULES = {
        "Game": "dossim.game",
        "batch": "dossim.batches",
        "card_sheet": "dossim.sheets",
        "legal_matches": "dossim.queries",
        "replay": "dossim.queries",
        "resume": "dossim.resuming",
        "rule_sheet": "dossim.sheets",
    }

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'dossim' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
