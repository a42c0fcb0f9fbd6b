"""What each study's Python function calls."""

from dossim.running.plans.kinds import STUDIES
from dossim.running.results.result import Result


def play_study(kind: str, /, **options: object) -> Result:
    """Plan and play a study. numba and pandas are imported only now, to keep start-up quick."""
    from dossim.running.execution import plan_and_execute

    return plan_and_execute(STUDIES[kind], options)
