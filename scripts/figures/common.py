"""Playing the games for a figure, and writing them as a table."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Unpack

import dossim
from dossim.options import SharedOptions
from simulator.results.tags import Json

DOCS = Path(__file__).resolve().parents[2] / "docs"
SEED = 2026  # `tuned` was not tuned on it.
SHARED = SharedOptions(seed=SEED, progress=True)


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def percent(estimate: dict[str, float]) -> str:
    value, low, high = (100 * estimate[key] for key in ("value", "low", "high"))
    digits = 0 if high - low > 3 else 1
    return f"{value:.{digits}f}% ({low:.{digits}f} to {high:.{digits}f})"


def run(players: list[str], games: int, **options: Unpack[SharedOptions]) -> Json:
    return dossim.run(players, games=games, **options | SHARED).to_dict()


def first_wins(players: list[str], games: int, **options: Unpack[SharedOptions]) -> str:
    return percent(run(players, games, **options)["players"][0]["win_rate"])
