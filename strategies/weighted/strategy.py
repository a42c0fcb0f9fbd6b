"""TOML strategies: weights and `when` rules. They are read as data and never run as Python."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from simulator.compiler.jit import address_of
from simulator.config.toml_files import TomlTable
from simulator.config.values import FloatRange, Name, read_value, written
from simulator.digests import digest
from simulator.engine.state import MAX_PROGRAM
from simulator.errors import InputError, located, quoted
from simulator.results.tallies import MAX_WHEN_RULES
from simulator.rules.files import as_toml
from simulator.rules.options import OPTIONS
from simulator.running.tables import Settings
from strategies.features.vocabulary import MOVE_WORDS, WORDS
from strategies.parameters import Parameter
from strategies.weighted import opcodes as op
from strategies.weighted.expressions import Step, parse_expression
from strategies.weighted.interpreter import chooser_for


@dataclass(frozen=True)
class Clause:
    when: str
    add: float | str  # A number, or arithmetic such as "2 * points".

    @property
    def steps(self) -> tuple[list[Step], list[Step]]:
        add = self.add
        amount = parse_expression(add) if isinstance(add, str) else [(op.NUMBER, add)]
        return parse_expression(self.when), amount


@dataclass(frozen=True)
class WeightedStrategy:
    name: str
    about: str
    weights: dict[str, float]
    rules: tuple[Clause, ...] = ()

    @cached_property
    def fingerprint(self) -> str:
        return digest(sorted(self.weights.items()), [rule.steps for rule in self.rules])

    @property
    def when_rules(self) -> list[str]:
        return [rule.when for rule in self.rules]

    @property
    def parameters(self) -> dict[str, Parameter]:
        """Every weight, and as rule_1, rule_2... what each rule adds, where that is a number."""
        amounts = {f"rule_{number}": rule.add for number, rule in enumerate(self.rules, 1)}
        values = {name: self.weights.get(name, 0.0) for name in MOVE_WORDS} | amounts
        return {name: Parameter(v) for name, v in values.items() if not isinstance(v, str)}

    def settled(self, parameters: Settings) -> Self:
        """This strategy with these values written into it."""
        weights = self.weights | {k: v for k, v in parameters.items() if k in WORDS}
        rules = tuple(
            replace(rule, add=parameters.get(f"rule_{number}", rule.add))
            for number, rule in enumerate(self.rules, 1)
        )
        return replace(self, weights={k: v for k, v in weights.items() if v}, rules=rules)

    def install(self, record: Any, parameters: Settings) -> None:
        settled = self.settled(parameters)
        for name, weight in settled.weights.items():
            record["parameters"][op.SLOTS[name]] = weight
        program, numbers = assemble(settled.rules)
        record["program"][: len(program)] = program
        record["parameters"][op.FIRST_NUMBER : op.FIRST_NUMBER + len(numbers)] = numbers
        record["chooser"] = address_of(
            chooser_for(self.weights | settled.weights, bool(self.rules))
        )

    def uncompiled(self) -> Self:
        return self

    def failure(self, error: Exception) -> InputError:
        return InputError(f"{self.name} overflowed while scoring a move. Use smaller numbers.")

    def as_file(self) -> str:
        lines = [f"name = {as_toml(self.name)}"]
        lines += [f"about = {as_toml(self.about)}"] * bool(self.about)
        lines += ["", "[weights]"]
        lines += [
            f"{name} = {written(self.weights[name])}" for name in WORDS if name in self.weights
        ]
        for rule in self.rules:
            add = as_toml(rule.add) if isinstance(rule.add, str) else written(rule.add)
            lines += ["", "[[rules]]", f"when = {as_toml(rule.when)}", f"add = {add}"]
        return "\n".join(lines) + "\n"


def assemble(rules: tuple[Clause, ...]) -> tuple[list[int], list[float]]:
    """The program, and the numbers that it reads."""
    program: list[int] = []
    numbers: list[float] = []

    def emit(steps: list[Step]) -> None:
        for operation, argument in steps:
            if operation == op.NUMBER:
                numbers.append(argument)
                argument = op.FIRST_NUMBER + len(numbers) - 1
            program.extend((operation, int(argument)))

    for number, rule in enumerate(rules):
        condition, amount = rule.steps
        end = len(program) + 2 * (len(condition) + len(amount) + 2)
        emit([*condition, (op.WHEN, end), *amount, (op.ADD, number)])
    too_long = len(program) >= MAX_PROGRAM or op.FIRST_NUMBER + len(numbers) > op.ROLLOUTS
    if too_long or len(rules) > MAX_WHEN_RULES:
        raise InputError(
            f"A strategy may have {MAX_WHEN_RULES} rules, with about {MAX_PROGRAM // 2:,} words, "
            "numbers and signs in all. Remove some, or write it in Python."
        )
    return program, numbers


def name_in(file: TomlTable) -> str:
    with located(file.where("name")):
        return str(read_value("name", Name(), file.get("name", Path(file.where()).stem[:80])))


def about_in(file: TomlTable) -> str:
    return " ".join(str(file.get("about", "")).split())


def is_choice_of_bonus(file: TomlTable) -> bool:
    """colour_bonus is both a rule and a word. As a weight it would be a number."""
    return FloatRange().convert(file.get("colour_bonus", 0)) is None


def read_weighted(file: TomlTable) -> WeightedStrategy:
    if set(file) & ({"extends", *OPTIONS} - set(MOVE_WORDS)) or is_choice_of_bonus(file):
        raise InputError(f"{file.where()} is a rule file, not a strategy. Give it with --rules.")
    for key in file:
        if key in MOVE_WORDS:
            raise InputError(
                f"{file.where(key)}: {key} is a weight. Put a line with [weights] above it."
            )
    file.only(["name", "about", "weights", "rules", "traits", "based_on"])
    weights, rules = read_weights(file), read_rules(file)
    with located(file.where()):
        if not weights and not rules:
            raise InputError("The strategy is empty. Add [weights] and under it, say, shed = 1.")
        assemble(rules)
    return WeightedStrategy(name_in(file), about_in(file), weights, rules)


def section_in(file: TomlTable, key: str) -> TomlTable:
    section = file.get(key, TomlTable(file.file))
    if not isinstance(section, TomlTable):
        raise InputError(f"{file.where(key)}: Write [{key}] on a line of its own.")
    return section


def read_weights(file: TomlTable) -> dict[str, float]:
    section, weights = section_in(file, "weights"), {}
    section.only(WORDS, "word")
    for name, weight in section.items():
        with located(section.where(name)):
            if name == "random":
                raise InputError('random takes no weight. Write a rule with add = "5 * random".')
            if name not in MOVE_WORDS:
                raise InputError(
                    f"{name} is the same for every move, so a weight on it changes nothing. Use "
                    f'it in a rule, such as when = "{name} > 3 and is_double".'
                )
            weights[name] = read_value(name, FloatRange(), weight)
    return weights


def read_rules(file: TomlTable) -> tuple[Clause, ...]:
    sections = file.get("rules", [])
    sections = [sections] if isinstance(sections, TomlTable) else sections
    if not isinstance(sections, list) or not all(isinstance(each, TomlTable) for each in sections):
        raise InputError(f"{file.where('rules')}: Begin each rule with [[rules]] on its own line.")
    return tuple(map(read_rule, sections))


def read_rule(section: TomlTable) -> Clause:
    section.only(["when", "add"])
    for key in ("when", "add"):
        with located(section.where(key)):
            if key not in section:
                raise InputError(f'The rule has no {key}. Write when = "is_double" and add = 5.')
            if not isinstance(section[key], str | int | float):
                raise InputError(f"{key} must be text or a number, not {quoted(section[key])}.")
            if key == "when" or FloatRange().convert(section[key]) is None:
                parse_expression(str(section[key]))
    number = FloatRange().convert(section["add"])
    return Clause(str(section["when"]), str(section["add"]) if number is None else number)
