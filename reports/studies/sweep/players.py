"""Names a sweep's players, with their handicaps and traits apart from those that are swept."""

from collections.abc import Sequence
from dataclasses import replace

from reports.studies.axes import Axis
from reports.studies.naming import COPY_NUMBER, full_name, handicaps_of
from reports.studies.sweep.cells import SweepCell
from reports.wording import prose_list
from simulator.results.saved_study import PlayedTable


def swept_settings(axes: Sequence[Axis]) -> list[tuple[int, str]]:
    """List the players' settings that are swept, each with its player's index: "2.slip" has 1."""
    parts = (axis["key"].partition(".") for axis in axes)
    return [(int(place) - 1, key) for place, _, key in parts if place.isdigit()]


def player_name(table: PlayedTable, index: int, axes: Sequence[Axis]) -> str:
    """Name a player in a way that holds in every cell."""
    swept = {key for place, key in swept_settings(axes) if place == index}
    return full_name(table.players[index], without=swept)


def side_name(table: PlayedTable, index: int, axes: Sequence[Axis]) -> str:
    """Name a player, or with partners the team."""
    if table.rules.team_size == 1:
        return player_name(table, index, axes)
    return f"a team of {lineup(table, axes, side_of(table, index))}"


def side_of(table: PlayedTable, index: int) -> range:
    """List a player and any partners."""
    first = index - index % table.rules.team_size
    return range(first, first + table.rules.team_size)


def lineup(table: PlayedTable, axes: Sequence[Axis], only: Sequence[int] = ()) -> str:
    """List the kinds of player at a table, or among `only` some, however many seats each has."""
    players = [replace(each, name=COPY_NUMBER.sub("", each.name)) for each in table.players]
    unnumbered = replace(table, players=players)
    seated = only or range(len(players))
    return prose_list(dict.fromkeys(player_name(unnumbered, index, axes) for index in seated))


def opposition(table: PlayedTable, index: int, axes: Sequence[Axis]) -> str:
    others = [each for each in range(len(table.players)) if each not in side_of(table, index)]
    return lineup(table, axes, others)


def tables_phrase(cells: Sequence[SweepCell], axes: Sequence[Axis]) -> str:
    """Say who played, and how many at a time: "Played by casual, at tables of 4"."""
    sizes = prose_list(sorted({len(cell.table.players) for cell in cells}), "or")
    return f"Played by {lineup(cells[0].table, axes)}, at tables of {sizes}"


def strong_player_phrase(cell: SweepCell, axes: Sequence[Axis]) -> str:
    """Say whose wins measure skill in a cell, and against whom: "tuned, against casual,"."""
    table, index = cell.strong.table, cell.strong.index_at_table
    return f"{side_name(table, index, axes)}, against {opposition(table, index, axes)},"


def strong_players_note(cells: Sequence[SweepCell], axes: Sequence[Axis]) -> str:
    """Say in a sentence who the strong player is, in all the cells that have one."""
    measured = [cell.strong for cell in cells if cell.strong.win_rate.known]
    names = dict.fromkeys(side_name(each.table, each.index_at_table, axes) for each in measured)
    varies = ", depending on the setting" if len(names) > 1 else ""
    return f"The strong player is {prose_list(names, 'or')}{varies}."


def wins_measure_skill(cells: Sequence[SweepCell], axes: Sequence[Axis]) -> bool:
    """Say whether a change in the strong player's wins is a change in the reward for skill.

    It is not if someone has a handicap, or if the sweep changes a player and not the game.
    """
    players = (player for cell in cells for player in cell.table.players)
    return not swept_settings(axes) and not any(map(handicaps_of, players))
