"""Finds the swept values that changed no game, because the players never used the difference."""

from collections.abc import Sequence

from reports.page import Finding
from reports.studies.sweep.cells import SweepCell, setting_values
from reports.studies.sweep.players import lineup
from reports.studies.sweep.saved import Axis
from reports.studies.sweep.slugs import OVERVIEW
from reports.wording import prose_list
from simulator.config.values import written
from simulator.rules.options import OPTIONS

# Cells play the same deals. If these counts agree in every bucket, they played the same games.
OUTCOMES = ("game.turns", "game.rounds", "game.points", "player.wins", "player.turns")


def outcomes(cell: SweepCell) -> bytes:
    return b"".join(cell.table.tally[name].tobytes() for name in OUTCOMES)


def changes_no_game(cells: Sequence[SweepCell]) -> bool:
    return len(set(map(outcomes, cells))) == 1


def unused_findings(cells: Sequence[SweepCell], axes: Sequence[Axis]) -> list[Finding]:
    """Say of each setting which of its values gave the very same games, if any did."""
    return [
        unused_finding(axis["key"], values, lineup(cells[0].table, axes))
        for axis in axes
        if len(values := values_alike(cells, axes, axis)) > 1
    ]


def values_alike(cells: Sequence[SweepCell], axes: Sequence[Axis], axis: Axis) -> list[str]:
    """List the most values of one setting that give the same games, whatever the other is."""
    others = [each for each in axes if each is not axis]
    games: dict[str, set[tuple[tuple[str, ...], bytes]]] = {}
    for cell in cells:
        played = setting_values(cell, others), outcomes(cell)
        games.setdefault(written(cell.settings[axis["key"]]), set()).add(played)
    alike: dict[frozenset[tuple[tuple[str, ...], bytes]], list[str]] = {}
    for value, own in games.items():
        alike.setdefault(frozenset(own), []).append(value)
    return max(alike.values(), key=len)


def unused_finding(key: str, values: Sequence[str], players: str) -> Finding:
    what = "rule" if key in OPTIONS else "setting"
    text = (
        f"Whether {key} is {prose_list(values, 'or')} changed no game played by {players}, because "
        f"these players never used that difference in the {what}. It may still matter to others."
    )
    return Finding(text, [OVERVIEW])
