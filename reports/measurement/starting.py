"""How often the starter wins the game, from far fewer games than counting them would take.

Among players who are all alike, starting counts only through the first round. What follows depends
on who won that round and by how much, and is the same from every seat. So each game's sequel can be
joined to the first round of every other game that was won by as much, and most of the luck of the
later rounds cancels.
"""

from dataclasses import replace

import numpy as np

from reports.stats.estimates import jackknife, leave_one_out_totals, rate
from reports.stats.statistic import Statistic
from simulator.results.saved_study import PlayedTable


def first_round_sets_the_scene(table: PlayedTable) -> bool:
    """Say whether a first round leaves nothing behind but its winner and their score."""
    rules = table.rules
    return (
        len({player.identity for player in table.players}) == 1
        and rules.next_starter != "rotate"
        and rules.scoring != "own-hand"
        and not any(effect.do == "score" for effect in rules.effects)
        # Scores are told apart by the way to the target, which set rounds do not have.
        and not (rules.rounds and rules.scoring == "winner-takes")
    )


def pooled_starter_wins(table: PlayedTable) -> Statistic:
    """Measure the starter's share of the games, pooling their later rounds where that is sound."""
    tally = table.tally
    games = tally["game.games"]
    if "first_round.wins" not in tally.counts or not first_round_sets_the_scene(table):
        return rate(tally["game.starter_game_wins"], games, tally.deals)
    first_wins, game_wins_after = (
        leave_one_out_totals(tally[f"first_round.{name}"][:, :, : table.teams])
        for name in ("wins", "game_wins_after")
    )
    # From a winner who sits k sides after the starter, the starter is −k sides on.
    back_to_starter = game_wins_after[:, :, -np.arange(table.teams)]
    pairs_won = (first_wins * back_to_starter).sum(axis=2)
    wins = (pairs_won / np.maximum(first_wins.sum(axis=2), 1)).sum(axis=1)
    with np.errstate(invalid="ignore"):
        shares = wins / leave_one_out_totals(games)
    return replace(jackknife(shares, games > 0, tally.deals), limits=(0.0, 1.0))
