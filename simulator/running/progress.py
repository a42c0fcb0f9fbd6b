"""What a runner tells those who watch a study."""

from collections.abc import Callable
from typing import NamedTuple


class Progress(NamedTuple):
    """How far one stage of a study has got."""

    stage: str
    unit: str = "games"
    total: int | None = None  # If it is known.
    done: int = 0
    played: int = 0  # Those of `done` that took time: not from a checkpoint, and not given up.
    seconds: float = 0.0  # Since the stage began.
    is_over: bool = False


ProgressCallback = Callable[[Progress], object]
