"""Names the card or effect that matters most among those that a variant adds."""

from collections.abc import Sequence

from reports.measurement.cards import CardKind, counts_cards, dealt_edge, kinds_added, kinds_in
from reports.measurement.changes import example_lineup
from reports.measurement.figures import Case
from reports.page import Block, Cell, Code, Grid, Prose, cited
from reports.stats.estimates import ratio
from reports.stats.statistic import Statistic
from reports.stats.verdicts import best_first, contenders, shown_ahead, shown_signs
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.compare.comparison import Variant
from reports.studies.effects import EFFECTS
from reports.studies.naming import players_phrase
from reports.wording import estimate_cell, format_value, join_sentences
from simulator.invocation import command_line
from simulator.rules.changes import changes_text
from simulator.rules.options import Rules

GAIN_NOTE = "For a card that the unchanged rules have too, it is the change in that figure."


def addition_blocks(variant: Variant) -> list[Block]:
    """Say in a sentence which addition matters most, if any does, and show the figures.

    That goes by the cards' worth to whoever is dealt them, or else by how often effects happen.
    """
    lineup = example_lineup(after.lineup for _, after in variant.pairs)
    before, after = variant.baseline.cases[lineup], variant.side.cases[lineup]
    if not (blocks := by_worth(variant, before, after) or by_frequency(variant, after)):
        return []
    changes = changes_text(Rules(), variant.side.rules)
    command = command_line(["cards", *(["--set", changes] if changes else [])])
    return [*blocks, Code(f"To see what each card is worth with “{variant.name}”", command)]


def gain_of(kind: CardKind, before: Case, after: Case) -> Statistic:
    """Measure a kind's dealt edge, less any that it had before, in rounds in 100."""
    edge = dealt_edge(after.table, kind)
    for former in kinds_in(before.table.rules):
        if former.key == kind.key:
            edge -= dealt_edge(before.table, former)
    return edge.scaled(100)


def foremost(sizes: Sequence[Statistic]) -> list[int]:
    """List the largest, and any that are not shown to be smaller."""
    return contenders(best_first(sizes), shown_ahead(sizes))


def superlative(sizes: Sequence[Statistic], noun: str, verb: str) -> str:
    """Say that the largest is so, or that it is among them if that is all that is shown."""
    is_alone = len(foremost(sizes)) == 1
    return (
        f"is the {noun} that {verb}s most" if is_alone else f"is among the {noun}s that {verb} most"
    )


def ending(variant: Variant, after: Case) -> str:
    """Say whose figure was given, if there is a choice, and where to learn more."""
    whose = f", among {players_phrase(after.table)}" if len(variant.pairs) > 1 else ""
    return f"{whose}; the cards command tells more."


def by_worth(variant: Variant, before: Case, after: Case) -> list[Block]:
    if any(case.breakdown or not counts_cards(case.table) for case in (before, after)):
        return []
    kinds = kinds_added(variant.baseline.rules, variant.side.rules)
    gains = [gain_of(kind, before, after) for kind in kinds]
    signs = shown_signs(gains)
    sizes = [gain.scaled(-1 if gain.value < 0 else 1) for gain in gains]
    if not any(signs) or not signs[first := foremost(sizes)[0]]:
        return []
    anchors = [f"card-{variant.side.number}-{kind.rank}" for kind in kinds]
    are_old = [any(kind.key == k.key for k in kinds_in(before.table.rules)) for kind in kinds]
    than = " than before" * are_old[first]
    figure = cited(format_value(sizes[first].estimate), anchors[first])
    holder = f"whoever is dealt {kinds[first].phrase}"
    if kinds[1:]:
        rank = superlative(sizes, "new or changed card" if any(are_old) else "new card", "matter")
        holder = f"{kinds[first].phrase} {rank}: whoever is dealt it"
    sentence = Prose(
        f"In “{variant.name}”, {holder} wins ",
        figure,
        f" {'more' if signs[first] > 0 else 'fewer'} rounds in 100{than}",
        ending(variant, after),
    )
    rows = [
        [Cell(kinds[k].name), estimate_cell(gains[k].estimate, signed=True, anchor=anchors[k])]
        for k in best_first(gains)
    ]
    title = f"Being dealt a card of “{variant.name}”, for {players_phrase(after.table)}"
    caption = join_sentences(GAIN_NOTE, INTERVALS_NOTE)
    return [sentence, Grid(title, ["Card", "Extra rounds won in 100"], rows, caption)]


def by_frequency(variant: Variant, after: Case) -> list[Block]:
    table, tally = after.table, after.table.tally
    added = [
        (each.name, ratio(each.times(table), tally["game.games"], tally.deals))
        for each in EFFECTS.of(table.rules, len(table.players))
        if each.declared not in variant.baseline.rules.effects
    ]
    counts = [count for _, count in added]
    if not any(count.value > 0 for count in counts):
        return []
    first, anchor = foremost(counts)[0], f"added-{variant.side.number}"
    sentence = Prose(
        f"In “{variant.name}”, “{added[first][0]}” ",
        f"{superlative(counts, 'new effect', 'happen')}: " if added[1:] else "happens ",
        cited(format_value(counts[first].estimate), anchor),
        " times a game",
        ending(variant, after),
    )
    rows = [
        [Cell(added[k][0]), estimate_cell(counts[k].estimate, anchor=anchor)]
        for k in best_first(counts)
    ]
    title = f"The new effects of “{variant.name}”, for {players_phrase(table)}"
    return [sentence, Grid(title, ["Effect", "Times in a game"], rows, INTERVALS_NOTE)]
