"""The rule options and the presets.

Each option is declared once, here; checking, help and the engine's copy follow.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import combinations
from typing import TypeVar

from simulator.cards import NewCard
from simulator.config.values import (
    Choice,
    Flag,
    IntList,
    IntRange,
    IntSet,
    Name,
    ValueType,
    as_list,
    plain_key,
    plain_word,
    read_value,
    settings_text,
)
from simulator.errors import InputError, Location, located, unknown
from simulator.rules.additions import Additions, addition_differences, is_addition, read_additions
from simulator.rules.answers import Answer, narrowed
from simulator.rules.effects import Effect
from simulator.rules.entries import Fields, FieldValue, fields_of, without_text

MAX_PLAYERS = 10
MAX_TURNS_IN_GAME = 10_000_000
ELIMINATION_NEEDS = {"scoring": "own-hand", "rounds": 0, "team_size": 1}
TABLE_SIZE = IntRange(2, MAX_PLAYERS)
TABLE_SIZES = IntSet(TABLE_SIZE)

# What a rule set says of itself besides its name. None of it changes a game.
DESCRIPTION_TYPES: dict[str, ValueType[object]] = {
    "players": TABLE_SIZES,
    "ages": Name(20),
    "about": Name(300),
}


Value = TypeVar("Value")
# As JSON holds it. A switch is a bool, which is an int.
OptionValue = FieldValue | list[int] | list[Fields]


def quotient(one: int, other: int) -> int | None:
    """Divide the larger number by the smaller, if that can be done exactly."""
    smaller, larger = sorted((one, other))
    return larger // smaller if smaller and larger % smaller == 0 else None


OPERATIONS: dict[str, Callable[[int, int], int | None]] = {
    "sum": lambda one, other: one + other,
    "difference": lambda one, other: abs(one - other),
    "product": lambda one, other: one * other,
    "quotient": quotient,
}
SHORT_WORDS = {"sum+difference": "either", "": "off"}
# Each word for a value of double_match, with the operations that it allows.
ALLOWED = {
    SHORT_WORDS.get("+".join(names), "+".join(names)): names
    for size in (1, 2, 3, 4, 0)
    for names in combinations(OPERATIONS, size)
}


@dataclass(frozen=True)
class Operations(Choice):
    """Some operations joined by +, in any order. Each set of them is given its one word."""

    words: tuple[str, ...] = tuple(ALLOWED)

    @property
    def allowed(self) -> str:
        return "sum, difference, product, quotient, several of those joined by +, either or off"

    def convert(self, value: object) -> str | None:
        typed = "+".join(map(str, as_list(value))).strip("[]").replace(",", "+")
        words = [Choice.convert(self, plain_word(part)) for part in typed.split("+")]
        if None in words or ("off" in words and len(words) > 1):
            return None
        names = {name for word in words for name in ALLOWED[str(word)]}
        return next(word for word, each in ALLOWED.items() if set(each) == names)


class CombinationError(InputError):
    """Some options cannot go together. `keys` names them, so that a file can give their line."""

    def __init__(self, keys: list[str], reason: str) -> None:
        super().__init__(reason, Location(field=keys[0]))
        self.keys = keys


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
    rounds: int = option(
        0, IntRange(0, 1_000), "rounds in a game, whatever the scores; set 0 to play for points"
    )
    scoring: str = choice(
        "winner-takes own-hand rounds-won", "what a round scores; with own-hand the lowest wins"
    )
    elimination: bool = option(
        False, Flag(), "whoever reaches the target leaves, and the last one left wins"
    )
    team_size: int = option(1, IntRange(1, 5), "partners in a team, who share one score")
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
    single_match: str = choice(
        "number number-or-colour off", "what one card must share with a centre card to match it"
    )
    double_match: str = option("sum", Operations(), "how two cards make a number")
    triple_match: bool = option(False, Flag(), "three cards may add up to a centre card")
    played_card: str = choice(
        "discarded stays", "what becomes of the highest card played in a match; stays joins the row"
    )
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
    turn_draw: int = option(1, IntRange(1, 10), "cards drawn by a player who makes no match")
    draw_until_match: bool = option(
        False, Flag(), "a player who draws goes on drawing until they can match"
    )
    after_draw: str = choice(
        "any drawn-card none",
        "matches allowed after drawing; drawn-card is one match, which must use that card",
    )
    lay_after_draw: bool = option(True, Flag(), "a player who draws and makes no match lays a card")
    unmatched_draw: int = option(
        0, IntRange(0, 5), "cards drawn for each centre card left unmatched"
    )
    clear_row_after: int = option(
        0, IntRange(0, 20), "turns running with no match that get the row replaced; 0 is never"
    )
    jump_in: bool = option(
        False, Flag(), "a player who holds the very card that is in the row may take the next turn"
    )
    opening_row: str = choice(
        "any numbers", "what a round's first row may hold; numbers replaces any other card"
    )
    call_at: int = option(2, IntRange(1, 3), 'the hand size at which "DOS!" must be called')
    call_penalty: int = option(2, IntRange(0, 10), 'cards drawn when caught without calling "DOS!"')
    turn_limit: int = option(
        1_000,
        IntRange(10, 100_000),
        "turns in a round, all players together, before it is given up",
    )
    round_limit: int = option(1_000, IntRange(1, 100_000), "rounds in a game before it is given up")
    cards: tuple[NewCard, ...] = ()
    effects: tuple[Effect, ...] = ()
    answers: tuple[Answer, ...] = ()
    name: str | None = field(default=None, compare=False)
    players: tuple[int, ...] | None = field(default=None, compare=False)  # The sizes it is for.
    ages: str | None = field(default=None, compare=False)
    about: str | None = field(default=None, compare=False)

    def __init__(self, /, *, name: str | None = None, **options: object) -> None:
        description = take_description(options)
        given = read_options(options)
        values = {key: given[key] for key in OPTIONS if key in given}
        values |= read_additions(given)._asdict()
        if name is not None:
            values["name"] = read_value("name", Name(), name)
        vars(self).update(values | description)
        self.check_combination()

    def check_combination(self) -> None:
        """Refuse options that are each allowed, but cannot go together."""
        if self.turn_limit * self.round_limit > MAX_TURNS_IN_GAME:
            raise CombinationError(
                ["turn_limit", "round_limit"],
                f"turn_limit × round_limit is {self.turn_limit * self.round_limit:,}, above the "
                f"limit of {MAX_TURNS_IN_GAME:,} turns in a game. Lower one of them.",
            )
        if self.draw_until_match and self.after_draw == "none":
            raise CombinationError(
                ["draw_until_match", "after_draw"],
                "draw_until_match cannot go with after_draw=none, which allows no match after a "
                "draw. Remove one of them.",
            )
        if self.rounds and self.single_round:
            raise CombinationError(
                ["rounds", "single_round"],
                "rounds cannot go with single_round, since each says when the game ends. "
                "Set rounds=0 or single_round=false.",
            )
        unmet = {key: v for key, v in ELIMINATION_NEEDS.items() if getattr(self, key) != v}
        if self.elimination and unmet:
            raise CombinationError(
                ["elimination", *unmet],
                "Under elimination, players leave one by one as they reach the target, until one "
                f"is left. Set {settings_text(unmet, ' and ')}, or else elimination=false.",
            )
        for size in self.players or ():
            if size not in self.table_sizes:
                raise CombinationError(["players"], self.why_unfit(size))

    def fits_teams(self, size: int) -> bool:
        """Say whether so many players make two or more whole teams."""
        return size % self.team_size == 0 and size > self.team_size

    @property
    def table_sizes(self) -> list[int]:
        """The numbers of players that make whole teams, and for which the deck has cards enough."""
        coloured = sum(card.copies for card in self.cards if not card.wild)
        coloured += sum(self.number_copies) + self.wild_number_copies
        wild = sum(card.copies for card in self.cards if card.wild) + self.wild_dos_copies
        most = (self.decks * (self.colours * coloured + wild) - self.row_size) // self.hand_size
        return [size for size in range(2, min(most, MAX_PLAYERS) + 1) if self.fits_teams(size)]

    def why_unfit(self, size: int) -> str:
        cause = f"{size} players do not make two or more whole teams of {self.team_size}"
        if self.fits_teams(size):
            cause = f"the deck is too small to deal {size} hands of {self.hand_size} and the row"
        remedy = f"Choose among {self.table_sizes}" if self.table_sizes else "Lower hand_size"
        return f"players includes {size}, but {cause}. {remedy}."

    def __repr__(self) -> str:
        changed = differences(Rules(), self)
        return f"Rules({', '.join(f'{key}={value!r}' for key, value in changed.items())})"

    def entries(self, key: str) -> Sequence[NewCard | Effect | Answer]:
        """Return the cards, effects or answers: those that a key such as cards.Skip is about."""
        return Additions(self.cards, self.effects, self.answers)._asdict()[key.partition(".")[0]]

    def to_dict(self, described: bool = False) -> dict[str, OptionValue]:
        """Return every option and its value, as JSON holds them.

        If `described`, any players, ages, about and cards' text are there too.
        """
        keys = [*(key for key in DESCRIPTION_TYPES if described and getattr(self, key)), *OPTIONS]
        values = {key: getattr(self, key) for key in keys}
        return {key: list(v) if isinstance(v, tuple) else v for key, v in values.items()} | {
            key: [
                fields_of(each if described else without_text(each)) for each in self.entries(key)
            ]
            for key in Additions._fields
        }

    def replace(self, /, *, name: str | None = None, **options: object) -> "Rules":
        """Return these rules with some options changed. A removed effect is no longer answered.

        They keep their description, less any numbers of players that they can no longer seat.
        """
        description: dict[str, object] = {"players": None, "ages": self.ages, "about": self.about}
        inherited = None if "players" in options else self.players
        description |= take_description(options)
        changes = read_options(options)
        given = self.to_dict(described=True) | changes
        is_renaming = any(key.startswith("effects.") and key.endswith(".name") for key in changes)
        if self.answers and "answers" not in changes and not is_renaming:
            options = {key: value for key, value in given.items() if key in OPTIONS}
            given = options | read_additions(given, self.effects)._asdict()
        new = Rules(name=name, **given | description)
        if inherited:
            vars(new)["players"] = tuple(n for n in new.table_sizes if n in inherited) or None
        return new


OPTIONS: dict[str, Option] = {f.name: f.metadata["option"] for f in fields(Rules) if f.metadata}
MEANINGS = {key: each.meaning for key, each in OPTIONS.items()} | {
    "cards": "new kinds of card",
    "effects": "what happens when certain cards are played, matched, laid or drawn",
    "answers": "the cards with which a player can cancel an effect, or send it elsewhere",
}


def is_rule(key: str) -> bool:
    """Say whether a key is an option, or is about the new cards, effects or answers."""
    return key in OPTIONS or is_addition(key)


def take_description(given: dict[str, object]) -> dict[str, object]:
    """Remove any players, ages and about from some options, and check them. None clears one."""
    taken = {key: given.pop(key) for key in DESCRIPTION_TYPES if key in given}
    return {
        key: None if value is None else read_value(key, DESCRIPTION_TYPES[key], value)
        for key, value in taken.items()
    }


def read_options(typed: Mapping[str, object]) -> dict[str, object]:
    """Check some options, in any spelling, and return them in their proper form.

    Cards, effects and answers are passed on as they are, since they can only be checked together.
    """
    options = {}
    for spelling, value in typed.items():
        key = plain_key(spelling)
        if not is_rule(key):
            with located(Location(field=key)):
                raise unknown("rule", spelling, MEANINGS, MEANINGS, value)
        if key in options:
            raise InputError(f"{key} is given twice. Keep one.", Location(field=key))
        options[key] = read_value(key, OPTIONS[key].value_type, value) if key in OPTIONS else value
    return options


def starting_scores(head_starts: Sequence[int], rules: Rules) -> list[int]:
    """Give each player a first score: the team's largest head start, or that far below the rest."""
    size = rules.team_size
    shared = [max(head_starts[at - at % size :][:size]) for at in range(len(head_starts))]
    return [max(shared) - own for own in shared] if rules.scoring == "own-hand" else shared


def differences(before: Rules, after: Rules) -> dict[str, OptionValue]:
    """Return the changes that turn one rule set into another, as `replace` and --set take them."""
    old, new = before.to_dict(), after.to_dict()
    options = {key: new[key] for key in OPTIONS if new[key] != old[key]}
    by_heading = {
        key: changes
        for key in Additions._fields
        if (changes := addition_differences(key, before.entries(key), after.entries(key)))
    }
    left = (narrowed(answer, before.effects, after.effects) for answer in before.answers)
    if tuple(answer for answer in left if answer.to) == after.answers:
        by_heading.pop("answers", None)  # Removing the effects sees to that.
    if len(by_heading) > 1 and any(heading in changes for heading, changes in by_heading.items()):
        # A new list is read before any field is changed, and might not suit another, old list.
        needed = [*by_heading, *(["answers"] if before.answers else [])]
        return options | {heading: new[heading] for heading in needed}
    return options | {key: value for each in by_heading.values() for key, value in each.items()}


PRESETS = {
    "official": Rules(name="official"),
    "no-colour-bonus": Rules(name="no-colour-bonus", colour_bonus="off"),
    "first-out": Rules(name="first-out", single_round=True),
    "simplified": Rules(
        name="simplified",
        number_copies=(3, 2, 3, 3, 3, 2, 2, 2, 2, 2),
        wild_number_copies=0,
        must_match=True,
        after_draw="drawn-card",
        lay_after_draw=False,
    ),
}

PRESET_MEANINGS = {
    "official": "Mattel's first edition (2018)",
    "no-colour-bonus": "the usual house rule for young children",
    "first-out": "one round, with no scoring",
    "simplified": "the game as short summaries teach it",
}
