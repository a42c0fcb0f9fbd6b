"""Planning `cards`: a table for each level of play, and another for each card with an effect."""

from dataclasses import replace
from itertools import groupby

from dossim.execution.planning import Arguments, StudyContext, StudyPlan
from dossim.execution.stopping import StoppingRule, TaggedTable
from dossim.limits import DEFAULT_GAMES
from dossim.studies.seating import repeated_to, usual_size
from reports.measurement.cards import kinds_in
from reports.measurement.figures import CUSTOM, SKILLED, TYPICAL
from reports.studies.cards.saved import DeckTable, NoEffectTable
from simulator.errors import InputError
from simulator.rules.card_effects import without_effect
from simulator.running.runner import Runner


def plan(context: StudyContext, given: Arguments) -> StudyPlan:
    """Check the options of `cards`, and say what to play."""
    rules, specs = context.rules, context.roster.specs_of(given.play)
    size = given.table_size or (len(specs) if len(specs) > 1 else usual_size(4, [rules]))
    if size < len(specs):
        raise InputError(
            f"--play names {len(specs)} players, which a table of {size} cannot seat. "
            "Name fewer, or raise --players."
        )
    skilled = context.checked_spec(given.skilled)
    levels = {CUSTOM: specs} if specs else {TYPICAL: ["casual"], SKILLED: [skilled]}
    tables: list[TaggedTable] = []
    for level, players in levels.items():
        table = replace(context.table(repeated_to(players, size)), counts_cards=True)
        tables.append((DeckTable(level), table))
        for kind in kinds_in(rules):
            if plain := without_effect(kind.rank, rules):
                tables.append((NoEffectTable(level, kind.key), replace(table, rules=plain)))
    stopping = StoppingRule.read(given, DEFAULT_GAMES, judges_rules=True)
    arguments = given.replace(
        rules=None, play=specs, table_size=size, skilled=skilled, **stopping.arguments
    )

    def play(runner: Runner) -> None:
        """Play what is quickest first, so that anyone who watches has some figures early."""
        for _, group in groupby(sorted(tables, key=slowness), slowness):
            stopping.play(runner, list(group))

    return StudyPlan(arguments, play, [table for _, table in tables], trains_later=True)


def slowness(tagged: TaggedTable) -> tuple[bool, bool]:
    tags, table = tagged
    return bool(table.training_jobs), isinstance(tags, NoEffectTable)
