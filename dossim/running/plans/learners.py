"""Sharing a table's games between several learners, to measure the luck of their training.

Learners of equal strength play differently. So a study that judges rules plays a learner's table
several times over, each time with another training seed and other deals, and its report pools them.
"""

from collections.abc import Sequence
from dataclasses import replace

from simulator.digests import derived_seed
from simulator.running.runner import Job
from simulator.running.tables import Player, TableSetup
from strategies.builtin.learners import TRAINING_SEED
from strategies.specs import with_settings

FEWEST_LEARNERS, MOST_LEARNERS = 4, 25  # With fewer, too little is known of their spread.
GAMES_EACH = 10_000  # These take about a quarter of the time that training does.


def games_by_learner(games: int) -> list[int]:
    """Share some games equally, rounding up. More games never give any learner fewer."""
    learners = min(max(-(-games // GAMES_EACH), FEWEST_LEARNERS), MOST_LEARNERS)
    each = -(-games // learners)
    return [max(each, GAMES_EACH) if learners > FEWEST_LEARNERS else each] * learners


def among_learners(jobs: Sequence[Job]) -> list[Job]:
    """Divide each job whose table seats a learner, and leave the others as they are."""
    return [part for job in jobs for part in (divided(job) if job.table.training_jobs else [job])]


def divided(job: Job) -> list[Job]:
    """Make a job for each learner. The first is played by the very players that were named."""
    return [
        replace(job, table=table_for(job.table, learner), games=games, learner=learner)
        for learner, games in enumerate(games_by_learner(job.games))
    ]


def table_for(table: TableSetup, learner: int) -> TableSetup:
    if not learner:
        return table
    players = [retrained(p, learner) if table.training_job_for(p) else p for p in table.players]
    return TableSetup(table.rules, players, seed_for(table.seed, learner))


def seed_for(seed: int, learner: int) -> int:
    """Give each learner a seed of its own. Counting up would share learners between seeds."""
    return derived_seed(seed, "learner", learner) if learner else seed


def retrained(player: Player, learner: int) -> Player:
    """Give a player another training seed."""
    first = int(player.parameters["training_seed"])
    setting = {"training_seed": seed_for(first, learner) % TRAINING_SEED.high}
    return replace(
        player,
        spec=with_settings(player.spec, setting),
        parameters={**player.parameters, **setting},
        changes={**player.changes, **setting},
    )
