"""Finds the swept values that changed no game, because the players never used the difference."""

from collections.abc import Sequence

from reports.page import Finding
from reports.stats.estimates import ratio
from reports.stats.statistic import ALPHA, Statistic
from reports.stats.verdicts import SAME, Band, change_claim
from reports.studies.axes import Axis
from reports.studies.sweep.cells import SweepCell, setting_values
from reports.studies.sweep.players import lineup
from reports.studies.sweep.slugs import OVERVIEW
from reports.wording import prose_list
from simulator.config.values import written
from simulator.rules.options import is_rule

# Cells play the same deals. If these counts agree in every bucket, they played the same games.
OUTCOMES = ("game.turns", "game.rounds", "game.points", "player.wins", "player.turns")
SAME_LAYS = Band(0, 0.03)
ELSEWHERE = "It may still matter with other players or other rules."


def outcomes(cell: SweepCell) -> bytes:
    return b"".join(cell.table.tally[name].tobytes() for name in OUTCOMES)


def changes_no_game(cells: Sequence[SweepCell]) -> bool:
    return len(set(map(outcomes, cells))) == 1


def unused_findings(cells: Sequence[SweepCell], axes: Sequence[Axis]) -> list[Finding]:
    """Say of each setting which of its values gave the very same games, if any did."""
    findings, players = [], lineup(cells[0].table, axes)
    for axis in axes:
        if axis["key"].endswith(".pace"):  # It changes no game, only the time that one takes.
            continue
        if len(values := values_alike(cells, axes, axis)) > 1:
            findings.append(unused_finding(axis["key"], values, players))
        elif axis["key"] == "bonus_lay" and lays_alike(cells, axes):
            text = (
                f"These players ({players}) seldom if ever decline a lay, so bonus_lay=optional is "
                f"a rule that they do not use. {ELSEWHERE}"
            )
            findings.append(Finding(text, [OVERVIEW]))
    return findings


def lays_alike(cells: Sequence[SweepCell], axes: Sequence[Axis]) -> bool:
    """Say whether making lays optional is shown to leave as many lays for each match made.

    Merely having the choice uses up a player's random numbers, so those who make mistakes play
    different games even if they never decline.
    """
    others = [axis for axis in axes if axis["key"] != "bonus_lay"]
    pairs: dict[tuple[str, ...], list[Statistic]] = {}
    for cell in cells:
        tally = cell.table.tally
        lays, matches = (tally[f"player.{name}"].sum(axis=1) for name in ("lays", "matches"))
        pairs.setdefault(setting_values(cell, others), []).append(ratio(lays, matches, tally.deals))
    if any(len(pair) != 2 for pair in pairs.values()):
        return False
    claims = (change_claim(one, other, SAME_LAYS) for one, other in pairs.values())
    return all(claim.verdict == SAME and claim.p_value < ALPHA for claim in claims)


def values_alike(cells: Sequence[SweepCell], axes: Sequence[Axis], axis: Axis) -> list[str]:
    """List the most values of one setting that give the same games, whatever the other is."""
    others = [each for each in axes if each is not axis]
    games: dict[str, set[tuple[tuple[str, ...], bytes]]] = {}
    for cell in cells:
        played = setting_values(cell, others), outcomes(cell)
        games.setdefault(written(cell.settings[axis["key"]], axis["key"]), set()).add(played)
    alike: dict[frozenset[tuple[tuple[str, ...], bytes]], list[str]] = {}
    for value, own in games.items():
        alike.setdefault(frozenset(own), []).append(value)
    return max(alike.values(), key=len)


def unused_finding(key: str, values: Sequence[str], players: str) -> Finding:
    what = "rule" if is_rule(key) else "setting"
    text = (
        f"Whether {key} is {prose_list(values, 'or')} changed no game between these players "
        f"({players}), because they never used that difference in the {what}. {ELSEWHERE}"
    )
    return Finding(text, [OVERVIEW])
