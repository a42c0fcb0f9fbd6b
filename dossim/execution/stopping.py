"""How much to play at each table: a number of games, or until the win rates are precise enough.

Learners of equal strength play differently. So a study that judges rules shares a learner's games
between several, each with another training seed and other deals, and its report pools them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from dossim import limits
from dossim.execution.planning import Arguments
from reports.stats.estimates import win_rates
from simulator.config.values import read_value
from simulator.digests import derived_seed
from simulator.errors import InputError
from simulator.results.tags import Tags
from simulator.results.tallies import Tally
from simulator.running.runner import Job, Runner
from simulator.running.tables import Player, TableSetup
from strategies.builtin.learners import TRAINING_SEED
from strategies.specs import with_settings

TaggedTable = tuple[Tags, TableSetup]

FIRST_CHECK = 256  # Games. Fewer would give too rough an idea of the interval's width.

FEWEST_LEARNERS, MOST_LEARNERS = 4, 25  # With fewer, too little is known of their spread.
GAMES_EACH = 10_000  # These take about a quarter of the time that training does.


@dataclass(frozen=True)
class StoppingRule:
    """Either --games or --precision, or neither for a study that has a rule of its own."""

    games: int | None
    precision: float | None
    # The default number of games is a budget, which a table that stalls is not worth. It goes by
    # the number, since that is all that a saved study and its command keep.
    is_default: bool = False
    # A study that judges rules shares a learner's games between several. To any other study, a
    # learner is one player, as it was named.
    judges_rules: bool = False

    @classmethod
    def read(cls, given: Arguments, default_games: int | None, judges_rules: bool = False) -> Self:
        games, precision = given.games, given.precision
        if precision is None:
            wanted = games or default_games
            return cls(wanted, None, wanted == default_games, judges_rules)
        if games is not None:
            raise InputError("Give either games or precision, not both.")
        points = precision.strip().removesuffix("%") if isinstance(precision, str) else precision
        return cls(None, read_value("precision", limits.PRECISION, points), False, judges_rules)

    @property
    def arguments(self) -> dict[str, object]:
        """Its options, as a study saves them."""
        return {"games": self.games, "precision": self.precision}

    def play(
        self, runner: Runner, tables: Sequence[TaggedTable], label: str = "Playing"
    ) -> list[Tally]:
        """Play these tables until the rule says to stop, and return their tallies."""
        games = self.games or FIRST_CHECK
        jobs = [Job(tags, table, games, may_give_up=self.is_default) for tags, table in tables]
        if self.precision is None:
            return self.play_jobs(runner, jobs, label)[0]
        with runner.stage(f"{label} to ±{self.precision:g}", None):
            return self.play_until_precise(runner, jobs, self.precision / 100)

    def play_jobs(
        self, runner: Runner, jobs: list[Job], label: str = "Playing"
    ) -> tuple[list[Tally], bool]:
        """Return the jobs' tallies, and whether those have no more games than were asked for."""
        parts = among_learners(jobs) if self.judges_rules else jobs
        played = list(zip(parts, runner.play(parts, label), strict=True))
        tallies: list[Tally] = []
        for part, tally in played:
            tallies.append(tallies.pop() + tally if part.learner else tally)
        return tallies, all(tally.deals == part.deals for part, tally in played)

    def play_until_precise(self, runner: Runner, jobs: list[Job], margin: float) -> list[Tally]:
        """Play on until the luck of the deals leaves every win rate within the margin.

        Widths are checked at fixed numbers of games, so that chunking cannot move where a run
        stops. The spread of a few learners is left out, or play would stop when it was small by
        chance.
        """
        while True:
            # A resumed study is already past its earlier checks.
            tallies, at_check = self.play_jobs(runner, jobs)
            games = jobs[0].games
            widest = max(map(widest_margin, tallies)) if at_check else 1.0
            if widest <= margin or games >= limits.GAMES.high:
                return tallies
            jobs = [replace(job, games=min(games + games // 6, limits.GAMES.high)) for job in jobs]


def widest_margin(tally: Tally) -> float:
    """Return the furthest that any player's interval reaches from their win rate."""
    return max(
        1.0
        if rate.value is None or rate.low is None or rate.high is None
        else max(rate.value - rate.low, rate.high - rate.value)
        for rate in win_rates(tally)
    )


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
    alike = replace(job, speed_group=job.speed_key)
    return [
        replace(alike, table=table_for(job.table, learner), games=games, learner=learner)
        for learner, games in enumerate(games_by_learner(job.games))
    ]


def table_for(table: TableSetup, learner: int) -> TableSetup:
    if not learner:
        return table
    players = [retrained(p, learner) if table.training_job_for(p) else p for p in table.players]
    return replace(table, players=players, seed=seed_for(table.seed, learner))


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
