"""Reports how often each effect and answer of a house rule happened, and what limits that."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypedDict

import numpy as np
import pandas as pd

from reports.analysis import Row, to_frame
from reports.measurement.players import has_knock_outs
from reports.page import Cell, Grid, Section
from reports.stats.estimates import Numbers, ratio
from reports.stats.statistic import Statistic
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.naming import distinct_names, rules_name
from reports.wording import (
    capitalise,
    count_cell,
    counted,
    estimate_cell,
    join_sentences,
    prose_list,
)
from reports.words.additions import answer_clause, effect_clause
from simulator.engine.recording.counters import BUCKETS
from simulator.results.saved_study import Entrant, PlayedTable
from simulator.rules.answers import Answer
from simulator.rules.effects import Effect
from simulator.rules.idle import idle_warnings, why_never, why_never_given, why_nobody_jumps_in
from simulator.rules.options import Rules

MOST_NAMED = 4  # Players in one sentence.
POOLING_NOTE = (
    "Each row pools all the games whose rules have it. The last column gives the fewest and the "
    "most times a round for any one set of players and rules."
)


@dataclass(frozen=True)
class Happening:
    """Something that a house rule makes possible. Two of one name that differ are not equal."""

    name: str
    declared: Effect | Answer | None
    clause: str = field(compare=False)  # Says what it is.
    counter: str = field(compare=False)
    columns: slice = field(compare=False)  # Those of the counter that add up to its count.
    advice: str = field(compare=False)  # For when it never happened, unless it is known why.

    @property
    def meaning(self) -> str:
        return f"{capitalise(self.clause)}."

    def times(self, table: PlayedTable) -> Numbers:
        """Count it by bucket, at a table under the rules that it came from."""
        return table.tally[self.counter][:, self.columns].sum(axis=1)


def effects_of(rules: Rules, players: int) -> Iterator[Happening]:
    for place, effect in enumerate(rules.effects):
        keys = prose_list(["when", "cards", "match", *(["if"] if effect.if_ else [])])
        advice = (
            f"Check its {keys}{'; or these players always decline it' * bool(effect.optional)}."
        )
        yield Happening(
            effect.name,
            effect,
            effect_clause(effect, rules.cards),
            "effects.fired",
            slice(place, place + 1),
            "" if why_never(effect, rules, players) else advice,
        )


def answers_of(rules: Rules, players: int) -> Iterator[Happening]:
    advice = "Check that its effects happen, and that their targets can hold its cards."
    for place, answer in enumerate(rules.answers):
        yield Happening(
            answer.name,
            answer,
            answer_clause(answer, rules),
            "answers.given",
            slice(place, place + 1),
            "" if why_never_given(answer, rules, players) else advice,
        )


def incidents_of(rules: Rules, players: int) -> Iterator[Happening]:
    if rules.jump_in:
        clause = (
            "a player takes a turn out of order, with a card that is identical to a centre card"
        )
        advice = "" if why_nobody_jumps_in(rules, players) else "Check that the players want to."
        yield Happening("Jump-in", None, clause, "player.jump_ins", slice(None), advice)
    if has_knock_outs(rules):  # If there is none, the effects are warned of.
        clause = "an effect puts a player out of the round"
        yield Happening("Knock-out", None, clause, "player.knock_outs", slice(None), "")


class CountRow(TypedDict):
    """How often one thing happened, over all the tables whose rules have it."""

    name: str
    meaning: str
    times: int
    games: int
    per_game: Statistic
    per_round: Statistic
    tables: int
    least_per_round: float  # At any one of those tables.
    most_per_round: float


@dataclass(frozen=True)
class Kind:
    """One kind of happening: how it is found in the rules, and how reports show its counts."""

    noun: str
    of: Callable[[Rules, int], Iterator[Happening]]  # Given the number of players.
    times_key: str  # What JSON and CSV call the count.
    heading: str
    title: str
    note: str

    @property
    def key(self) -> str:
        """The key of the JSON, and the name of the frame."""
        return f"{self.noun}s"

    def grouped(self, tables: Sequence[PlayedTable]) -> list[list[tuple[Happening, PlayedTable]]]:
        """For each happening, list the tables that have it and have games."""
        groups: dict[Happening, list[tuple[Happening, PlayedTable]]] = {}
        settings = {(table.rules, len(table.players)) for table in tables}
        happenings = {setting: [*self.of(*setting)] for setting in settings}
        for table in tables:
            for each in happenings[table.rules, len(table.players)] if table.tally.deals else ():
                groups.setdefault(each, []).append((each, table))
        return list(groups.values())

    def rows(self, tables: Sequence[PlayedTable]) -> list[CountRow]:
        return [*map(count_row, self.grouped(main_tables(tables)))]

    def records(self, rows: Sequence[CountRow]) -> list[Row]:
        return [{self.times_key if k == "times" else k: v for k, v in r.items()} for r in rows]

    def frame(self, rows: Sequence[CountRow]) -> pd.DataFrame:
        columns = ["name", "meaning", self.times_key, "games"]
        return to_frame(self.records(rows), columns, "per_game", "per_round")

    def section(self, rows: Sequence[CountRow]) -> Section:
        """Show the counts in a grid."""
        is_pooled = any(row["tables"] > 1 for row in rows)
        columns = [self.noun.title(), "Times", "In a game", "In a round", "Lowest to highest"]
        columns = columns if is_pooled else columns[:-1]
        names = [row["name"] for row in rows]
        cells = [count_cells(row, names.count(row["name"]) > 1)[: len(columns)] for row in rows]
        pooling = POOLING_NOTE if is_pooled else ""
        caption = join_sentences(pooling, self.note, INTERVALS_NOTE)
        grid = Grid(self.title, columns, cells, caption, not is_pooled, csv=self.key)
        return Section(self.heading, [grid])

    def never_warnings(self, tables: Sequence[PlayedTable]) -> Iterator[str]:
        """Warn of each that the rules allow but that never happened."""
        for group in self.grouped(tables):
            advice, row = max(each.advice for each, _ in group), count_row(group)
            if advice and not row["times"]:
                name = f"The {self.noun} “{row['name']}”" if group[0][0].declared else "A jump-in"
                yield (
                    f"{name} never happened in {counted(row['games'], 'game')}, so these results "
                    f"say nothing of it. {advice}"
                )


# fmt: off
EFFECTS = Kind(
    "effect", effects_of, "fired", "How often each effect happened", "Effects in play",
    "An effect that is declined or dropped, as after going out, is not counted. One that is "
    "answered is counted once, even if it is cancelled.")
ANSWERS = Kind(
    "answer", answers_of, "given", "How often each answer was given", "Answers in play",
    "Each card that is discarded to answer counts once.")
INCIDENTS = Kind(
    "incident", incidents_of, "times", "How often players jumped in or were knocked out",
    "Jump-ins and knock-outs", "All players are counted together.")
# fmt: on
KINDS = (EFFECTS, ANSWERS, INCIDENTS)


def main_tables(tables: Sequence[PlayedTable]) -> Sequence[PlayedTable]:
    """Leave out tables that only rank strategies or measure skill: nobody asked about those."""
    return [table for table in tables if table.tags["role"] == "main"] or tables


def count_row(group: Sequence[tuple[Happening, PlayedTable]]) -> CountRow:
    """Measure one happening. Each count here is by table and bucket."""
    tables = [table for _, table in group]
    times = np.array([each.times(table) for each, table in group])
    games, rounds = (np.array([t.tally[f"game.{n}"] for t in tables]) for n in ("games", "rounds"))
    # A learner's games stay together, so there are only as many buckets as the fewest learners.
    buckets = min(len(t.tally.learners) or BUCKETS for t in tables)
    folding = np.arange(BUCKETS)[:, None] % buckets == np.arange(BUCKETS)
    times, games, rounds = times @ folding, games @ folding, rounds @ folding
    deals, by_table = max(t.tally.deals for t in tables), times.sum(axis=1) / rounds.sum(axis=1)
    return CountRow(
        name=group[0][0].name,
        meaning=group[0][0].meaning,
        times=int(times.sum()),
        games=int(games.sum()),
        per_game=ratio(times.sum(axis=0), games.sum(axis=0), deals),
        per_round=ratio(times.sum(axis=0), rounds.sum(axis=0), deals),
        tables=len(tables),
        least_per_round=float(by_table.min()),
        most_per_round=float(by_table.max()),
    )


def count_cells(row: CountRow, shares_name: bool) -> list[Cell]:
    """Make one row of the grid. Where the name does not tell it from another, its meaning does."""
    name, meaning = row["name"], row["meaning"]
    ends = dict.fromkeys(f"{row[end]:,.2f}" for end in ("least_per_round", "most_per_round"))
    return [
        Cell(f"{name}: {meaning}") if shares_name else Cell(name, note=meaning),
        count_cell(row["times"]),
        estimate_cell(row["per_game"].estimate),
        estimate_cell(row["per_round"].estimate),
        Cell(" to ".join(ends)),
    ]


def rule_warnings(tables: Sequence[PlayedTable], baseline: Rules) -> list[str]:
    """Warn of rules that cannot matter, what never happened, and players blind to effects."""
    return [
        *idle_rule_warnings(tables, baseline),
        *(warning for kind in KINDS for warning in kind.never_warnings(tables)),
        *heedless_warnings(main_tables(tables)),
    ]


def idle_rule_warnings(tables: Sequence[PlayedTable], baseline: Rules) -> list[str]:
    """Say what cannot matter at any size of table, naming the rules unless it holds of all."""
    sizes: dict[Rules, set[int]] = {}
    for table in tables:
        sizes.setdefault(table.rules, set()).add(len(table.players))
    under: dict[str, list[Rules]] = {}
    for rules, own_sizes in sizes.items():
        first, *others = (idle_warnings(rules, size) for size in own_sizes)
        for warning in first:
            if all(warning in each for each in others):
                under.setdefault(warning, []).append(rules)
    return [
        warning if len(own) == len(sizes) else f"{warning} {which_rules(own, baseline)}"
        for warning, own in under.items()
    ]


def which_rules(rule_sets: Sequence[Rules], baseline: Rules) -> str:
    name = rules_name(rule_sets[0], baseline)
    others = f", and {counted(len(rule_sets) - 1, 'other rule set')}" if len(rule_sets) > 1 else ""
    return f"That is under {name}{others}."


def heeds_effects(player: Entrant) -> bool:
    return player.settings.get("heeds_effects", False)


def heedless_warnings(tables: Sequence[PlayedTable]) -> list[str]:
    """Say which of the players who met effects choose their moves with no regard to them."""
    with_effects = [t for t in tables if any(effect.do != "count" for effect in t.rules.effects)]
    players = [player for table in with_effects for player in table.players]
    heedless = distinct_names(player for player in players if not heeds_effects(player))
    if not heedless:
        return []
    who = f"{prose_list(heedless)} {'take' if len(heedless) > 1 else 'takes'}"
    if len(heedless) > MOST_NAMED:
        heedful = distinct_names(filter(heeds_effects, players))
        who = (
            f"Apart from {prose_list(heedful)}, the players take" if heedful else "The players take"
        )
    choices = dict.fromkeys(each for table in with_effects for each in choices_at(table))
    sense = (
        f"Unless a player has its own way of deciding {prose_list(choices, 'or')}, fixed rules of "
        "common sense decide for it."
    )
    return [
        join_sentences(
            f"{who} no account of effects when choosing a move.",
            sense if choices else "",
            "People who save or aim their effects may get other results.",
        )
    ]


def choices_at(table: PlayedTable) -> list[str]:
    """List the kinds of decision that a table's rules add to choosing a move."""
    rules, effects, is_group = table.rules, table.rules.effects, len(table.players) > 2
    kinds = {
        "whom to aim at": is_group and any(effect.who == "chosen" for effect in effects),
        "what to decline": any(effect.optional for effect in effects),
        "what to part with": any(e.do in ("discard", "give") and e.amount for e in effects),
        "when to answer": rules.answers,
        "when to jump in": is_group and rules.jump_in,
    }
    return [kind for kind in kinds if kinds[kind]]
