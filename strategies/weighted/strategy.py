"""TOML strategies: weights and `when` clauses. They are data, and are never run as Python.

Users know a clause as a "rule", under [[rules]]. In the code, rules are the game's.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

from simulator.config import expressions as op
from simulator.config.expressions import Step, parse_expression
from simulator.config.toml_files import TomlTable, toml_lines
from simulator.config.values import FloatRange, Name, read_value
from simulator.digests import digest
from simulator.engine.lookups import lookups_for
from simulator.engine.recording.counters import MAX_CLAUSES
from simulator.engine.state import PlayerState
from simulator.errors import InputError, located, quoted
from simulator.rules.options import Rules
from simulator.running.tables import ParameterValues
from strategies.card_mentions import CardMention
from strategies.features.families import new_card_word
from strategies.features.slots import SLOT_COUNT, slot_of
from strategies.features.vocabulary import EFFECT_WORDS, MOVE_WORDS, WORDS, choices_made_with
from strategies.memory import MAX_CLAUSE_NUMBERS, MAX_PROGRAM, memory_of
from strategies.settings import Parameter
from strategies.weighted.interpreter import policy_for


@lru_cache(maxsize=1_000)  # A strategy is installed afresh for each chunk of games.
def steps_in(expression: str) -> list[Step]:
    return parse_expression(expression, WORDS, new_card_word)


@dataclass(frozen=True)
class Clause:
    """Something to add to the score of each move for which a condition holds."""

    when: str
    add: float | str  # A number, or arithmetic such as "2 * points".

    @property
    def steps(self) -> tuple[list[Step], list[Step]]:
        """The condition and the amount, in postfix order."""
        add = self.add
        amount: list[Step] = steps_in(add) if isinstance(add, str) else [(op.NUMBER, add)]
        return steps_in(self.when), amount

    @property
    def words(self) -> list[str]:
        return [word for part in self.steps for _, word in part if isinstance(word, str)]


def is_move_word(name: str) -> bool:
    """Say whether a word can have a weight, under these rules or under some with new cards."""
    word = new_card_word(name)
    return name in MOVE_WORDS or bool(word and word.owner == "move")


def clause_parameter(index: int) -> str:
    """Name the parameter that is the amount of one clause: rule_1 for the first."""
    return f"rule_{index + 1}"


@dataclass(frozen=True)
class WeightedStrategy:
    """A strategy that scores a move by a weighted sum of words, plus its clauses."""

    name: str
    about: str
    weights: dict[str, float]
    clauses: tuple[Clause, ...] = ()
    mentions: tuple[CardMention, ...] = field(default=(), compare=False)
    set_words: tuple[str, ...] = ()  # Those that a player's settings give a weight.

    @cached_property
    def fingerprint(self) -> str:
        return digest(sorted(self.weights.items()), [clause.steps for clause in self.clauses])

    @property
    def conditions(self) -> list[str]:
        return [clause.when for clause in self.clauses]

    @property
    def words(self) -> set[str]:
        """The words that it has a weight for, or reads in a clause."""
        in_clauses = (word for clause in self.clauses for word in clause.words)
        return {*self.weights, *self.set_words, *in_clauses}

    @property
    def heeds_effects(self) -> bool:
        return any(word in EFFECT_WORDS or word not in WORDS for word in self.words)

    @property
    def parameters(self) -> dict[str, Parameter]:
        """A weight for every word of a move, and each clause's amount where that is a number."""
        amounts = {clause_parameter(i): clause.add for i, clause in enumerate(self.clauses)}
        values = dict.fromkeys([*MOVE_WORDS, *self.set_words], 0.0) | self.weights | amounts
        return {name: Parameter(v) for name, v in values.items() if not isinstance(v, str)}

    def with_words(self, keys: Iterable[str], place: str) -> Self:
        """Take those of a player's settings that are words as its own, new cards' included."""
        words = tuple(filter(is_move_word, keys))
        new = [CardMention(it.card, place, word) for word in words if (it := new_card_word(word))]
        return replace(self, set_words=words, mentions=(*self.mentions, *new))

    def with_values(self, parameters: ParameterValues) -> Self:
        """Return this strategy with some parameter values written into it."""
        weights = self.weights | {
            k: v for k, v in parameters.items() if k in WORDS or new_card_word(k)
        }
        clauses = tuple(
            replace(clause, add=parameters.get(clause_parameter(index), clause.add))
            for index, clause in enumerate(self.clauses)
        )
        return replace(self, weights={k: v for k, v in weights.items() if v}, clauses=clauses)

    def install(self, player: PlayerState, parameters: ParameterValues, rules: Rules) -> None:
        played, memory = self.with_values(parameters), memory_of(player)
        for name, weight in played.weights.items():
            if (slot := slot_of(name, lookups_for(rules))) is not None:
                memory.numbers[slot] = weight
        program, numbers = assemble(played.clauses, rules)
        memory.program[: len(program)] = program
        memory.numbers[SLOT_COUNT : SLOT_COUNT + len(numbers)] = numbers
        player.policy = policy_for(self.weights | played.weights, bool(self.clauses)).address
        player.own_choices = choices_made_with(self.words | played.words)

    def uncompiled(self) -> Self:
        return self

    def failure(self, error: Exception) -> InputError:
        return InputError(f"{self.name} overflowed while scoring a move. Use smaller numbers.")

    def as_lines(self) -> list[str]:
        """Write its weights, in the order of the vocabulary, and its clauses as TOML."""
        words = [word for word in (*WORDS, *self.weights) if word in self.weights]
        lines = toml_lines({word: self.weights[word] for word in words}, "[weights]")
        for clause in self.clauses:
            lines += toml_lines(vars(clause), "[[rules]]")
        return lines


def assemble(clauses: tuple[Clause, ...], rules: Rules) -> tuple[list[int], list[float]]:
    """Lay clauses out as pairs of an operation and its argument, and list their numbers.

    A word's argument is its slot, and a number's is its place after the weights.
    """
    program: list[int] = []
    numbers: list[float] = []
    for index, clause in enumerate(clauses):
        condition, amount = clause.steps
        end = len(program) + 2 * (len(condition) + len(amount) + 2)
        for operation, argument in [*condition, (op.WHEN, end), *amount, (op.ADD, index)]:
            if isinstance(argument, str):
                slot = slot_of(argument, lookups_for(rules))
                operation, argument = (op.NUMBER, 0.0) if slot is None else (op.WORD, slot)
            if operation == op.NUMBER:
                numbers.append(argument)
                argument = SLOT_COUNT + len(numbers) - 1
            program += [operation, int(argument)]
    too_long = len(program) >= MAX_PROGRAM or len(numbers) > MAX_CLAUSE_NUMBERS
    if too_long or len(clauses) > MAX_CLAUSES:
        raise InputError(
            f"A strategy may have {MAX_CLAUSES} rules, with about {MAX_PROGRAM // 2:,} words, "
            "numbers and signs in all. Remove some, or write it in Python."
        )
    return program, numbers


def read_weighted(file: TomlTable) -> WeightedStrategy:
    """Read the weights and clauses of a file, but not its traits."""
    file.only(["name", "about", "weights", "rules", "traits", "based_on"])
    weights, clauses = read_weights(file), tuple(map(read_clause, clause_tables(file)))
    with located(file.where()):
        if not weights and not clauses:
            raise InputError("The strategy is empty. Add [weights] and under it, say, shed = 1.")
        assemble(clauses, Rules())  # To refuse too long a program now.
    return WeightedStrategy(
        name_in(file), about_in(file), weights, clauses, mentions_in(file, clauses)
    )


def mentions_in(file: TomlTable, clauses: tuple[Clause, ...]) -> tuple[CardMention, ...]:
    """List the new cards that the file's words name."""
    weights = table_in(file, "weights")
    places = {name: str(weights.where(name)) for name in weights}
    for clause, entries in zip(clauses, clause_tables(file), strict=True):
        places |= dict.fromkeys(clause.words, str(entries.where("when")))
    found = {name: new_card_word(name) for name in places}
    return tuple(CardMention(word.card, places[name], name) for name, word in found.items() if word)


def name_in(file: TomlTable) -> str:
    with located(file.where("name")):
        return read_value("name", Name(), file.get("name", Path(str(file.where())).stem[:80]))


def about_in(file: TomlTable) -> str:
    return " ".join(str(file.get("about", "")).split())


def table_in(file: TomlTable, key: str) -> TomlTable:
    """Return the entries under the heading [key], of which there may be none."""
    entries = file.get(key, TomlTable(file.where()))
    if not isinstance(entries, TomlTable):
        raise InputError(f"Write [{key}] on a line of its own.", file.where(key))
    return entries


def read_weights(file: TomlTable) -> dict[str, float]:
    entries = table_in(file, "weights")
    entries.only(dict.fromkeys([*MOVE_WORDS, *filter(is_move_word, entries)]), "weight")
    return {name: entries.read(name, FloatRange()) for name in entries}


def clause_tables(file: TomlTable) -> list[TomlTable]:
    found = file.get("rules", [])
    items = found if isinstance(found, list) else [found]
    tables = [each for each in items if isinstance(each, TomlTable)]
    if len(tables) < len(items):
        raise InputError("Begin each rule with [[rules]] on its own line.", file.where("rules"))
    return tables


def read_clause(entries: TomlTable) -> Clause:
    entries.only(["when", "add"])
    for key in ("when", "add"):
        with located(entries.where(key)):
            if key not in entries:
                raise InputError(f'The rule has no {key}. Write when = "is_double" and add = 5.')
            if not isinstance(entries[key], str | int | float):
                raise InputError(f"{key} must be text or a number, not {quoted(entries[key])}.")
            if key == "when" or FloatRange().convert(entries[key]) is None:
                steps_in(str(entries[key]))
    number = FloatRange().convert(entries["add"])
    return Clause(str(entries["when"]), str(entries["add"]) if number is None else number)
