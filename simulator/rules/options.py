"""The rule options. Each is declared once, here; checking, help and the engine's copy follow."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import TypeVar

from simulator.config.settings import refuse_range
from simulator.config.values import (
    Choice,
    Flag,
    IntList,
    IntRange,
    Name,
    ValueType,
    plain_key,
    read_value,
)
from simulator.errors import InputError, unknown

MAX_PLAYERS = 10
MAX_TURNS_IN_GAME = 10_000_000
TABLE_SIZE = IntRange(2, MAX_PLAYERS)


Value = TypeVar("Value")
OptionValue = int | str | list[int]  # As JSON holds it. A switch is a bool, which is an int.


@dataclass(frozen=True)
class Option:
    """What is known of one option: its official value, what it may be, and what it means."""

    default: object
    value_type: ValueType[object]
    meaning: str


def option(default: Value, value_type: ValueType[Value], meaning: str) -> Value:
    """Declare a field of Rules. The default must be the official rule, and can never change."""
    return field(default=default, metadata={"option": Option(default, value_type, meaning)})


def choice(words: str, meaning: str) -> str:
    """Declare an option that is one of some words, of which the first is the official rule."""
    return option(words.split()[0], Choice(tuple(words.split())), meaning)


@dataclass(frozen=True, init=False, repr=False)
class Rules:
    """A rule set: the official rules, but for the options given, as in Rules(hand_size=5)."""

    hand_size: int = option(7, IntRange(1, 30), "cards dealt to each player")
    row_size: int = option(2, IntRange(1, 10), "the centre row is refilled to this many cards")
    target_score: int = option(200, IntRange(1, 10_000), "points that win the game")
    single_round: bool = option(False, Flag(), "the first player out wins the game")
    next_starter: str = choice(
        "after-winner rotate winner lowest-score", "who starts each round after the first"
    )
    decks: int = option(1, IntRange(1, 4), "copies of the whole deck")
    colours: int = option(4, IntRange(1, 4), "colours in the deck, taken in the order R G B Y")
    number_copies: tuple[int, ...] = option(
        (3, 0, 3, 3, 3, 2, 2, 2, 2, 2),
        IntList(10, IntRange(0, 10)),
        "copies per colour of the numbers 1 to 10",
    )
    wild_number_copies: int = option(2, IntRange(0, 10), "copies per colour of Wild #")
    wild_dos_copies: int = option(12, IntRange(0, 48), "copies of Wild DOS")
    wild_dos_points: int = option(20, IntRange(0, 1_000), "what a Wild DOS left in a hand scores")
    wild_number_points: int = option(40, IntRange(0, 1_000), "what a Wild # left in a hand scores")
    double_match: str = choice("sum difference either off", "how two cards make a number")
    max_matches: int = option(0, IntRange(0, 20), "matches allowed in a turn; 0 is no limit")
    must_match: bool = option(
        False, Flag(), "a player who has made no match this turn may not decline one"
    )
    colour_bonus: str = choice("both single double off", "which matches can earn a colour bonus")
    bonus_lay: str = choice(
        "required optional", "laying for a bonus; declining gives up the turn's remaining lays"
    )
    bonus_draw: int = option(
        1, IntRange(0, 10), "cards each opponent draws per double colour match"
    )
    after_draw: str = choice(
        "any drawn-card none",
        "matches allowed after drawing; drawn-card is one match, which must use that card",
    )
    lay_after_draw: bool = option(True, Flag(), "a player who draws and makes no match lays a card")
    unmatched_draw: int = option(
        0, IntRange(0, 5), "cards drawn for each centre card left unmatched"
    )
    call_penalty: int = option(2, IntRange(0, 10), 'cards drawn when caught without calling "DOS!"')
    turn_limit: int = option(
        1_000,
        IntRange(10, 100_000),
        "turns in a round, all players together, before it is given up",
    )
    round_limit: int = option(1_000, IntRange(1, 100_000), "rounds in a game before it is given up")
    name: str | None = field(default=None, compare=False)

    def __init__(self, /, *, name: str | None = None, **options: object) -> None:
        for key, value in read_options(options).items():
            object.__setattr__(self, key, value)
        if name is not None:
            object.__setattr__(self, "name", read_value("name", Name(), name))
        if self.turn_limit * self.round_limit > MAX_TURNS_IN_GAME:
            raise InputError(
                f"turn_limit × round_limit is {self.turn_limit * self.round_limit:,}, above the "
                f"limit of {MAX_TURNS_IN_GAME:,} turns in a game. Lower one of them."
            )

    def __repr__(self) -> str:
        changed = differences(Rules(), self)
        return f"Rules({', '.join(f'{key}={value!r}' for key, value in changed.items())})"

    def to_dict(self) -> dict[str, OptionValue]:
        """Return every option and its value, as JSON holds them."""
        values = {key: getattr(self, key) for key in OPTIONS}
        return {key: list(v) if isinstance(v, tuple) else v for key, v in values.items()}

    def replace(self, /, *, name: str | None = None, **options: object) -> "Rules":
        """Return these rules with some options changed."""
        return Rules(name=name, **(self.to_dict() | read_options(options)))


OPTIONS: dict[str, Option] = {f.name: f.metadata["option"] for f in fields(Rules) if f.metadata}
MEANINGS = {key: each.meaning for key, each in OPTIONS.items()}


def read_options(typed: Mapping[str, object]) -> dict[str, object]:
    """Check some options, in any spelling, and return them in their proper form."""
    options = {}
    for spelling, value in typed.items():
        key = plain_key(spelling)
        if key not in OPTIONS:
            raise unknown("rule", spelling, OPTIONS, MEANINGS, value)
        if key in options:
            raise InputError(f"{key} is given twice. Keep one.")
        refuse_range(key, value)
        options[key] = read_value(key, OPTIONS[key].value_type, value)
    return options


def differences(before: Rules, after: Rules) -> dict[str, OptionValue]:
    """Return the options that differ, with their values in `after`."""
    old = before.to_dict()
    return {key: value for key, value in after.to_dict().items() if value != old[key]}
