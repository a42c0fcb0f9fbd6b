"""Finds the strong player, whose win rate the `skill` metric is made from.

Where the players differ, it is whoever wins most, unless a handicap may be why. Where they are all
alike, a study may play a skill table as well, at which one strong player, the first, sits among
weak ones. With teams, it is the first partner of the strong team.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from reports.measurement.players import handicaps_of
from reports.stats.estimates import rate, read_counter, win_rate
from reports.stats.statistic import Statistic
from reports.stats.verdicts import HIGHER, LOWER, lone_verdict
from simulator.results.saved_study import Entrant, PlayedTable

# A head start moves a player's share of the rounds by less than this.
MIN_ROUND_LEAD = 0.01
MIN_SHORTFALL = 0.01  # So that luck does not fail an expert who is only as good as the rest.


def all_alike(table: PlayedTable) -> bool:
    """Say whether a table's players differ in name only."""
    return len({player.identity for player in table.players}) == 1


def is_skill_table(table: PlayedTable) -> bool:
    return table.tags.get("role") == "skill"


def best_player(table: PlayedTable) -> int:
    """Return the index of the player who won the most games."""
    return int(table.tally["player.wins"].sum(axis=0).argmax())


def hand_sizes(table: PlayedTable) -> list[float]:
    return [handicaps_of(player).get("cards", table.rules.hand_size) for player in table.players]


def head_starts(table: PlayedTable) -> list[float]:
    """List the head starts that count. None does if the first player out wins."""
    if table.rules.single_round:
        return [0] * len(table.players)
    return [handicaps_of(player).get("head_start", 0) for player in table.players]


def is_handicapped(table: PlayedTable) -> bool:
    """Say whether the players start on unequal terms."""
    return len(set(hand_sizes(table))) > 1 or len(set(head_starts(table))) > 1


def strong_player(table: PlayedTable) -> int | None:
    """Return the index of the player who plays best, or None if the table cannot show who does."""
    team = strong_side(table.by_team)
    return None if team is None else team * table.rules.team_size


def strong_side(table: PlayedTable) -> int | None:
    """Find the strong player at a table without partners.

    Whoever wins most without help is the one. If they had help, the rounds decide, since a head
    start hardly moves who wins those. A smaller hand does, so its holder is never chosen.
    """
    if all_alike(table):
        return None
    hands, starts, best = hand_sizes(table), head_starts(table), best_player(table)
    if hands[best] == max(hands) and starts[best] == min(starts):
        return best
    best = int(read_counter(table.tally, "player.round_wins").sum(axis=0).argmax())
    return best if hands[best] == max(hands) and leads_in_rounds(table, best) else None


def leads_in_rounds(table: PlayedTable, player: int) -> bool:
    """Say whether a player is shown to win more rounds than the one who wins fewest."""
    tally, wins = table.tally, read_counter(table.tally, "player.round_wins")
    own, fewest = (
        rate(wins[:, each], tally["game.rounds"], tally.deals)
        for each in (player, wins.sum(axis=0).argmin())
    )
    return lone_verdict(own - fewest, MIN_ROUND_LEAD) == HIGHER


class StrongPlayer(NamedTuple):
    """The player whose wins measure the reward for skill, and the table where they do."""

    table: PlayedTable
    place: int  # Among the table's players.
    win_rate: Statistic
    is_outplayed: bool = False  # Whether an expert is shown to win less than a fair share.


def strong_at(table: PlayedTable, chosen_at: PlayedTable | None = None) -> StrongPlayer | None:
    """Follow, at `table`, whoever is the strong player there or at another, if anyone is.

    Luck may have helped that player to be chosen, so the bounds are widened.
    """
    place = strong_player(chosen_at or table)
    if place is None:
        return None
    return StrongPlayer(table, place, replace(win_rate(table.tally, place), best_of=table.teams))


def strong_beside(skill_table: PlayedTable | None) -> StrongPlayer | None:
    """Follow the strong player at a skill table, if there is one."""
    if not skill_table:
        return None
    wins = win_rate(skill_table.tally, 0)
    is_outplayed = lone_verdict(wins.scaled(1, -skill_table.fair_share), MIN_SHORTFALL) == LOWER
    return StrongPlayer(skill_table, 0, wins, is_outplayed)


def distinct_players(players: Iterable[Entrant]) -> list[Entrant]:
    """Keep the first of any players who differ in name only."""
    first: dict[str, Entrant] = {}
    for player in players:
        first.setdefault(player.identity, player)
    return list(first.values())
