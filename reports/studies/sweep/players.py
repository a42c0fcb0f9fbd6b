"""Names a sweep's players, with their handicaps and traits apart from those that are swept."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reports.studies.naming import full_name, handicaps_of
from reports.studies.sweep.cells import SweepCell
from reports.studies.sweep.saved import Axis
from reports.wording import prose_list
from simulator.results.saved_study import PlayedTable

COPY_NUMBER = re.compile(r" \(\d+\)$")  # "casual (2)"


def swept_settings(axes: Sequence[Axis]) -> list[tuple[int, str]]:
    """List the players' settings that are swept, each with its player's index: "2.slip" has 1."""
    parts = (axis["key"].partition(".") for axis in axes)
    return [(int(place) - 1, key) for place, _, key in parts if place.isdigit()]


def player_name(table: PlayedTable, index: int, axes: Sequence[Axis]) -> str:
    """Name a player in a way that holds in every cell."""
    swept = {key for place, key in swept_settings(axes) if place == index}
    return full_name(table.players[index], without=swept)


def lineup(table: PlayedTable, axes: Sequence[Axis], leaving_out: int | None = None) -> str:
    """List the kinds of player at a table, each once however many seats it has."""
    players = [replace(each, name=COPY_NUMBER.sub("", each.name)) for each in table.players]
    unnumbered = replace(table, players=players)
    seated = (index for index in range(len(players)) if index != leaving_out)
    return prose_list(dict.fromkeys(player_name(unnumbered, index, axes) for index in seated))


def strong_player_phrase(cell: SweepCell, axes: Sequence[Axis]) -> str:
    """Say whose wins measure skill in a cell, and against whom: "tuned, playing casual,"."""
    table, index = cell.strong.table, cell.strong.index_at_table
    return f"{player_name(table, index, axes)}, playing {lineup(table, axes, index)},"


def strong_players_note(cells: Sequence[SweepCell], axes: Sequence[Axis]) -> str:
    """Say in a sentence who the strong player is, in all the cells that have one."""
    measured = [cell.strong for cell in cells if cell.strong.win_rate.known]
    names = dict.fromkeys(player_name(each.table, each.index_at_table, axes) for each in measured)
    varies = ", depending on the setting" if len(names) > 1 else ""
    return f"The strong player is {prose_list(names, 'or')}{varies}."


def wins_measure_skill(cells: Sequence[SweepCell], axes: Sequence[Axis]) -> bool:
    """Say whether a change in the strong player's wins is a change in the reward for skill.

    It is not if someone has a handicap, or if the sweep changes a player and not the game.
    """
    players = (player for cell in cells for player in cell.table.players)
    return not swept_settings(axes) and not any(map(handicaps_of, players))
