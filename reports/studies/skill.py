"""Finds the strong player, whose win rate the `skill` metric is made from.

Where the players differ, it is whoever wins most, unless a handicap may be why. Where they are all
alike, a study may play a skill table as well, at which one strong player, the first, sits among
weak ones. With teams, it is the first partner of the strong team.
"""

from collections.abc import Iterable
from dataclasses import replace

from reports.stats.estimates import rate, read_counter, win_rate
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import HIGHER, lone_verdict
from reports.studies.naming import full_name, handicaps_of, without_copies
from reports.wording import prose_list
from simulator.results.saved_study import Entrant, PlayedTable

# A head start moves a player's share of the rounds by less than this.
MIN_ROUND_LEAD = 0.01


def all_alike(table: PlayedTable) -> bool:
    """Say whether a table's players differ in name only."""
    return len({player.identity for player in table.players}) == 1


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
    best = best_at_rounds(table)
    return best if hands[best] == max(hands) and leads_in_rounds(table, best) else None


def best_at_rounds(table: PlayedTable) -> int:
    return int(read_counter(table.tally, "player.round_wins").sum(axis=0).argmax())


def leads_in_rounds(table: PlayedTable, player: int) -> bool:
    """Say whether a player is shown to win more rounds than the one who wins fewest."""
    tally, wins = table.tally, read_counter(table.tally, "player.round_wins")
    own, fewest = (
        rate(wins[:, each], tally["game.rounds"], tally.deals)
        for each in (player, wins.sum(axis=0).argmin())
    )
    return lone_verdict(own - fewest, MIN_ROUND_LEAD) == HIGHER


def best_player_win_rate(table: PlayedTable, chosen_at: PlayedTable) -> Statistic:
    """Measure, at `table`, the win rate of the player who is the strong one at `chosen_at`.

    Luck may have helped that player to be chosen, so the bounds are widened. Where there is no
    strong player, the win rate is unknown.
    """
    strong = strong_player(chosen_at)
    if strong is None:
        return UNKNOWN
    return replace(win_rate(table.tally, strong), best_of=table.teams)


def skill_table_win_rate(skill_table: PlayedTable) -> Statistic:
    """Measure the win rate of the strong player at a skill table."""
    return win_rate(skill_table.tally, 0)


def distinct_players(players: Iterable[Entrant]) -> list[Entrant]:
    """Keep the first of any players who differ in name only."""
    first: dict[str, Entrant] = {}
    for player in players:
        first.setdefault(player.identity, player)
    return list(first.values())


def strong_player_phrase(table: PlayedTable, strong: int) -> str:
    """Name a player and their opposition: "tuned, among casual players"."""
    others = list(table.by_team.players)
    name = full_name(others.pop(strong // table.rules.team_size))
    names = prose_list(map(full_name, without_copies(others)))
    if len(others) > 1 and names == others[0].name and table.rules.team_size == 1:
        return f"{name}, among {names} players"
    return f"{name}, against {names}"


def skill_lineup(skill_table: PlayedTable) -> str:
    """Say who sits at a skill table: "one tuned among casual players"."""
    strong, weak = (
        full_name(skill_table.players[index]) for index in (0, skill_table.rules.team_size)
    )
    team = "team of " if skill_table.rules.team_size > 1 else ""
    return f"one {team}{strong} among {weak} players"


def skill_notes(lineups: Iterable[str]) -> list[str]:
    """Explain the skill tables in one sentence, given who sits at each, or in none if none do."""
    distinct = "; ".join(dict.fromkeys(lineups))
    if not distinct:
        return []
    return [
        f"Where all players are alike, reward for skill is measured at a further table: {distinct}."
    ]
