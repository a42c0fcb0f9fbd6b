"""Reports how often each effect of a house rule happened, and what limits that."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
import pandas as pd

from reports.analysis import to_frame
from reports.page import Block, Cell, Grid, Prose, cited
from reports.stats.estimates import ratio
from reports.stats.statistic import Statistic
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.naming import distinct_names, rules_name
from reports.wording import (
    count_cell,
    counted,
    estimate_cell,
    format_value,
    join_sentences,
    prose_list,
)
from reports.words.additions import effect_sentence
from simulator.engine.recording.counters import BUCKETS
from simulator.results.saved_study import Entrant, PlayedTable
from simulator.rules.effects import Effect
from simulator.rules.idle import idle_warnings, why_never
from simulator.rules.options import Rules

MOST_NAMED = 4  # Effects or players in one sentence.
COUNTING_NOTE = "An effect that is dropped because its player went out is not counted."
POOLING_NOTE = (
    "The averages pool all the games whose rules have the effect. The last column gives the fewest "
    "and the most times a round for any one set of players and rules."
)


class EffectRow(TypedDict):
    """How often one effect was carried out, over all the tables that have it."""

    name: str
    meaning: str
    fired: int
    games: int
    per_game: Statistic
    per_round: Statistic
    tables: int
    least_per_round: float  # At any one of those tables.
    most_per_round: float


def tables_by_effect(tables: Sequence[PlayedTable]) -> dict[Effect, list[PlayedTable]]:
    """Group the tables that have games. Effects of one name that differ at all are kept apart."""
    by_effect: dict[Effect, list[PlayedTable]] = {}
    for table in tables:
        for effect in table.rules.effects if table.tally.deals else ():
            by_effect.setdefault(effect, []).append(table)
    return by_effect


def main_tables(tables: Sequence[PlayedTable]) -> Sequence[PlayedTable]:
    """Leave out tables that only rank strategies or measure skill: nobody asked about those."""
    return [table for table in tables if table.tags["role"] == "main"] or tables


def effect_rows(tables: Sequence[PlayedTable]) -> list[EffectRow]:
    by_effect = tables_by_effect(main_tables(tables))
    return [effect_row(effect, own) for effect, own in by_effect.items()]


def effect_row(effect: Effect, tables: Sequence[PlayedTable]) -> EffectRow:
    """Measure one effect. Each count here is by table and bucket."""
    fired = np.array([t.tally["effects.fired"][:, t.rules.effects.index(effect)] for t in tables])
    games, rounds = (np.array([t.tally[f"game.{n}"] for t in tables]) for n in ("games", "rounds"))
    # A learner's games stay together, so there are only as many buckets as the fewest learners.
    buckets = min(len(t.tally.learners) or BUCKETS for t in tables)
    folding = np.arange(BUCKETS)[:, None] % buckets == np.arange(BUCKETS)
    fired, games, rounds = fired @ folding, games @ folding, rounds @ folding
    deals, by_table = max(t.tally.deals for t in tables), fired.sum(axis=1) / rounds.sum(axis=1)
    return EffectRow(
        name=effect.name,
        meaning=effect_sentence(effect, tables[0].rules.cards),
        fired=int(fired.sum()),
        games=int(games.sum()),
        per_game=ratio(fired.sum(axis=0), games.sum(axis=0), deals),
        per_round=ratio(fired.sum(axis=0), rounds.sum(axis=0), deals),
        tables=len(tables),
        least_per_round=float(by_table.min()),
        most_per_round=float(by_table.max()),
    )


def effect_frame(rows: Sequence[EffectRow]) -> pd.DataFrame:
    return to_frame(rows, ["name", "meaning", "fired", "games"], "per_game", "per_round")


def effect_blocks(rows: Sequence[EffectRow]) -> list[Block]:
    """Show the effects in a grid, if there are any."""
    if not rows:
        return []
    is_pooled = any(row["tables"] > 1 for row in rows)
    columns = ["Effect", "Times", "In a game", "In a round", "Lowest to highest"]
    columns = columns if is_pooled else columns[:-1]
    names = [row["name"] for row in rows]
    cells = [
        effect_cells(row, place, names.count(row["name"]) > 1)[: len(columns)]
        for place, row in enumerate(rows)
    ]
    caption = join_sentences(POOLING_NOTE if is_pooled else "", COUNTING_NOTE, INTERVALS_NOTE)
    grid = Grid("Effects in play", columns, cells, caption, not is_pooled, csv="effects")
    return [grid] if is_pooled else [*commonest_effects(rows), grid]


def effect_cells(row: EffectRow, place: int, shares_name: bool) -> list[Cell]:
    """Make one effect's row. Where the name does not tell it from another, its meaning does."""
    name, meaning = row["name"], row["meaning"]
    ends = dict.fromkeys(f"{row[end]:,.2f}" for end in ("least_per_round", "most_per_round"))
    return [
        Cell(f"{name}: {meaning}") if shares_name else Cell(name, note=meaning),
        count_cell(row["fired"]),
        estimate_cell(row["per_game"].estimate, anchor=f"effect-{place}"),
        estimate_cell(row["per_round"].estimate),
        Cell(" to ".join(ends)),
    ]


def commonest_effects(rows: Sequence[EffectRow]) -> list[str]:
    """Say how often the commonest effects happen, if any do."""
    happened = sorted(enumerate(rows), key=lambda each: -each[1]["fired"])
    parts = [
        Prose(
            f"“{row['name']}” happens ",
            cited(format_value(row["per_game"].estimate), f"effect-{place}"),
            " times",
        )
        for place, row in happened[:MOST_NAMED]
        if row["fired"]
    ]
    return [Prose("In an average game, ", prose_list(parts), ".")] if parts else []


def rule_warnings(tables: Sequence[PlayedTable], baseline: Rules) -> list[str]:
    """Warn of rules that cannot matter, effects that never happened, and players blind to them."""
    return [
        *idle_rule_warnings(tables, baseline),
        *never_fired_warnings(tables),
        *heedless_warnings(main_tables(tables)),
    ]


def idle_rule_warnings(tables: Sequence[PlayedTable], baseline: Rules) -> list[str]:
    """Say what cannot matter even at the largest table, naming the rules unless it holds of all."""
    largest: dict[Rules, int] = {}
    for table in tables:
        largest[table.rules] = max(largest.get(table.rules, 0), len(table.players))
    under: dict[str, list[Rules]] = {}
    for rules, size in largest.items():
        for warning in idle_warnings(rules, size):
            under.setdefault(warning, []).append(rules)
    return [
        warning if len(own) == len(largest) else f"{warning} {which_rules(own, baseline)}"
        for warning, own in under.items()
    ]


def which_rules(rule_sets: Sequence[Rules], baseline: Rules) -> str:
    name = rules_name(rule_sets[0], baseline)
    others = f", and {counted(len(rule_sets) - 1, 'other rule set')}" if len(rule_sets) > 1 else ""
    return f"That is under {name}{others}."


def never_fired_warnings(tables: Sequence[PlayedTable]) -> list[str]:
    """Warn of each effect that the rules allow but that never happened."""
    rows = [
        effect_row(effect, own)
        for effect, own in tables_by_effect(tables).items()
        if not all(why_never(effect, table.rules) for table in own)
    ]
    return [
        f"The effect “{row['name']}” never happened in {counted(row['games'], 'game')}, so these "
        "results say nothing of it. Check its when, cards and match."
        for row in rows
        if not row["fired"]
    ]


def heeds_effects(player: Entrant) -> bool:
    return player.settings.get("heeds_effects", False)


def heedless_warnings(tables: Sequence[PlayedTable]) -> list[str]:
    """Say which of the players who met effects choose their moves with no regard to them."""
    with_effects = (t for t in tables if any(effect.do != "count" for effect in t.rules.effects))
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
    return [
        f"{who} no account of effects when choosing a move. People who save or aim their effects "
        "may get other results."
    ]
