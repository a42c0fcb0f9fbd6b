"""Reading a TOML strategy's weights and `when` clauses from its file."""

from pathlib import Path

from simulator.config.toml_files import TomlTable
from simulator.config.values import FloatRange, Name, read_value
from simulator.errors import InputError, located, quoted
from simulator.rules.options import Rules
from strategies.card_mentions import CardMention
from strategies.features.families import new_card_word
from strategies.features.vocabulary import MOVE_WORDS
from strategies.weighted.expressions import parse_expression
from strategies.weighted.strategy import Clause, WeightedStrategy, assemble, is_move_word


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
    entries, weights = table_in(file, "weights"), {}
    entries.only(dict.fromkeys([*MOVE_WORDS, *filter(is_move_word, entries)]), "weight")
    for name, weight in entries.items():
        with located(entries.where(name)):
            weights[name] = read_value(name, FloatRange(), weight)
    return weights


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
                parse_expression(str(entries[key]))
    number = FloatRange().convert(entries["add"])
    return Clause(str(entries["when"]), str(entries["add"]) if number is None else number)
