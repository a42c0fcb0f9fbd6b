"""Players, and the tables that they sit at."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol, cast

from simulator.digests import digest
from simulator.engine.state import PlayerState
from simulator.errors import DossimError, InputError
from simulator.results.saved_study import Entrant, Learnt, Settings
from simulator.rules.deck import deck_of
from simulator.rules.options import MAX_PLAYERS, Rules, starting_scores
from simulator.running.training import LearningStrategy, TrainingJob

ParameterValues = Mapping[str, float]

# The traits that imitate a person's mistakes. Each has a {} for its chance.
MISTAKES = {
    "slip": "Picks at random at {} of decisions.",
    "overlook": "Overlooks {} of the doubles on offer.",
    "forget": 'Forgets {} of "DOS!" calls.',
    "colour_blind": "Chooses {} of moves as if there were no colour bonus.",
}


class Strategy(Protocol):
    """All that the simulator knows of a strategy."""

    @property
    def name(self) -> str: ...

    @property
    def about(self) -> str:
        """One line on how it plays."""

    @property
    def fingerprint(self) -> str:
        """Text that changes whenever its play, for the same parameter values, might."""

    @property
    def conditions(self) -> list[str]:
        """The conditions of its `when` clauses, whose use is counted."""

    @property
    def heeds_effects(self) -> bool:
        """Whether it can tell what a house rule's effects would do."""

    def install(self, player: PlayerState, parameters: ParameterValues, rules: Rules) -> None:
        """Compile its policy if need be, and write that and its data into a player's record."""

    def uncompiled(self) -> "Strategy":
        """Return the same strategy, run by Python if a user wrote it in Python."""

    def failure(self, error: Exception) -> DossimError:
        """Explain an exception that the compiled policy raised and the uncompiled one does not."""


@dataclass(frozen=True)
class Traits:
    """What any player may have, whatever their strategy. strategies/settings.py explains each."""

    slip: float = 0
    overlook: float = 0
    forget: float = 0
    cards: int | None = None
    head_start: int = 0
    colour_blind: float = 0
    pace: float | None = None

    def non_defaults(self) -> dict[str, float]:
        return {name: value for name, value in vars(self).items() if value != getattr(Traits, name)}


@dataclass(frozen=True)
class Player:
    """A strategy with values for its parameters, and traits."""

    name: str
    spec: str  # As typed, such as "wild-hoarder:release_at=3".
    strategy: Strategy
    parameters: ParameterValues = field(default_factory=dict)
    traits: Traits = Traits()
    changes: ParameterValues = field(default_factory=dict)  # What the spec's settings altered.

    @property
    def identity(self) -> str:
        """Text that is the same for players who differ only in name or pace, and so play alike."""
        parameters = {name: float(value) for name, value in self.parameters.items() if value}
        in_play = replace(self.traits, pace=None).non_defaults()
        traits = {name: float(value) for name, value in in_play.items()}
        return digest(self.strategy.fingerprint, sorted(parameters.items()), sorted(traits.items()))

    @property
    def about(self) -> str:
        """One line on how they play: their strategy, and the mistakes that they make."""
        about, traits = self.strategy.about, self.traits.non_defaults()
        mistakes = [
            words.format(f"{100 * traits[key]:g}%")
            for key, words in MISTAKES.items()
            if key in traits
        ]
        stop = "." if mistakes and about and about[-1] not in ".!?" else ""
        return " ".join([about + stop, *mistakes]).strip()

    @property
    def entrant(self) -> Entrant:
        strategy = self.strategy
        traits, changes = self.traits.non_defaults(), dict(self.changes)
        settings = Settings(traits=traits, changes=changes, heeds_effects=strategy.heeds_effects)
        if isinstance(strategy, LearningStrategy) and strategy.learnt:
            settings["exam"] = strategy.learnt["exam"]
        conditions = strategy.conditions
        return Entrant(self.name, self.spec, self.identity, self.about, conditions, settings)

    def hand_size(self, rules: Rules) -> int:
        return self.traits.cards or rules.hand_size


def sizes_fitting(*rule_sets: Rules) -> list[int]:
    """List the table sizes that make two or more whole teams under each of some rule sets."""
    return [
        size
        for size in range(2, MAX_PLAYERS + 1)
        if all(rules.fits_teams(size) for rules in rule_sets)
    ]


def check_teams(rules: Rules, size: int) -> None:
    if size not in (sizes := sizes_fitting(rules)):
        raise InputError(
            f"{size} players do not make two or more whole teams of {rules.team_size}. Seat "
            f"{' or '.join(map(str, sizes))} players, with partners named one after the other."
        )


@dataclass(frozen=True)
class TableSetup:
    """Players, their rules and a seed: all that decides a table's games. Making one checks it."""

    rules: Rules
    players: list[Player]
    seed: int
    counts_cards: bool = False  # Its tally also says what became of each card. That is slower.

    def __post_init__(self) -> None:
        rules, size = self.rules, len(self.players)
        if not 2 <= size <= MAX_PLAYERS:
            remedy = "Add another; a strategy may be named twice." if size < 2 else "Remove some."
            raise InputError(f"A table seats 2 to {MAX_PLAYERS} players, not {size}. {remedy}")
        check_teams(rules, size)
        needed = sum(player.hand_size(rules) for player in self.players) + rules.row_size
        if needed > len(deck_of(rules)):
            raise InputError(
                f"The deck is too small: {size} hands and the row take {needed} cards, and it has "
                f"{len(deck_of(rules))}. Deal fewer cards (hand_size) or add a deck (decks=2)."
            )
        for player in self.players:
            if player.traits.head_start >= rules.target_score and not rules.rounds:
                raise InputError(
                    f"{player.name} has a head start of {player.traits.head_start}, which already "
                    f"reaches the target of {rules.target_score}. Lower head_start."
                )

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

    @property
    def starting_scores(self) -> list[int]:
        return starting_scores([player.traits.head_start for player in self.players], self.rules)

    @cached_property
    def rotations(self) -> int:
        """The games in a deal. Where all players are alike, rotating would only repeat a game."""
        alike = len({player.identity for player in self.players}) == 1
        return 1 if alike else len(self.players)

    def deals_for(self, games: int) -> int:
        """Return the fewest whole deals that give this many games."""
        return -(-games // self.rotations)

    def training_job_for(self, player: Player) -> TrainingJob | None:
        """Return what a player has yet to learn in order to sit here, if anything."""
        strategy = player.strategy
        if not isinstance(strategy, LearningStrategy) or strategy.learnt:
            return None
        return strategy.training_job(player.parameters, self.rules, len(self.players))

    @property
    def training_jobs(self) -> list[TrainingJob]:
        return [job for player in self.players if (job := self.training_job_for(player))]

    def trained(self, learn: Callable[[TrainingJob], Learnt]) -> "TableSetup":
        """Return this table, with each learner given the outcome of its training job."""
        players = list(self.players)
        for index, player in enumerate(players):
            if job := self.training_job_for(player):
                strategy = cast(LearningStrategy, player.strategy).having_learnt(learn(job))
                players[index] = replace(player, strategy=cast(Strategy, strategy))
        return replace(self, players=players) if self.training_jobs else self

    def uncompiled(self) -> "TableSetup":
        players = [replace(each, strategy=each.strategy.uncompiled()) for each in self.players]
        return replace(self, players=players)
