"""A Monte Carlo strategy simulator and house-rule lab for the card game DOS.

The names in `__all__` are the public interface. Everything else, here and in the packages
`simulator`, `strategies` and `reports`, is internal and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dossim.shadowing import check_not_shadowed

check_not_shadowed()

from simulator.errors import DossimError, InputError  # noqa: E402
from simulator.rules.options import Rules  # noqa: E402
from simulator.version import VERSION as __version__  # noqa: E402, F401
from strategies.python.marker import strategy  # noqa: E402

if TYPE_CHECKING:
    from dossim.batches.playing import batch
    from dossim.queries import legal_matches, replay
    from dossim.resuming import resume
    from dossim.running.result import Result, load
    from dossim.studies.advise.planner import advise
    from dossim.studies.compare.planner import compare
    from dossim.studies.handicap.planner import handicap
    from dossim.studies.run.planner import run
    from dossim.studies.sweep.planner import sweep
    from dossim.studies.tournament.planner import tournament
    from dossim.studies.tune.planner import tune

__all__ = [
    "DossimError",
    "InputError",
    "Result",
    "Rules",
    "advise",
    "batch",
    "compare",
    "handicap",
    "legal_matches",
    "load",
    "replay",
    "resume",
    "run",
    "strategy",
    "sweep",
    "tournament",
    "tune",
]

# These import numba or pandas, which `dossim --help` should not wait for.
_HOMES = {
    "Result": "running.result",
    "load": "running.result",
    "batch": "batches.playing",
    "resume": "resuming",
    "legal_matches": "queries",
    "replay": "queries",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'dossim' has no attribute {name!r}")
    return getattr(import_module(f"dossim.{_HOMES.get(name, f'studies.{name}.planner')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
