"""Finishes a study's analysis with the warnings and closing sections that every report has."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import pandas as pd

from reports.analysis import Analysis, Row, to_json
from reports.measurement.trouble import STALLING
from reports.page import Block, Cell, Code, Grid, Page, Section
from reports.studies.captions import TEAMS_NOTE
from reports.studies.cautions import (
    head_start_warnings,
    incomplete_warnings,
    learning_notes,
    learning_warnings,
    people_caution,
    trouble_grid,
    trouble_warnings,
)
from reports.studies.clauses import clause_frame, clause_grid, clause_rows, clause_warnings
from reports.studies.effects import KINDS, rule_warnings
from reports.studies.naming import entrant_cell
from reports.studies.stalls import Stalls, given_up_warnings
from reports.wording import join_sentences, prose_list
from reports.words.additions import answer_sentence, card_sentence, effect_sentence
from reports.words.changes import rule_changes
from simulator.config.values import written
from simulator.invocation import program
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.rules.options import OPTIONS, Rules

SHARED_METHOD = (
    "Each deal is played once for every rotation of the seats, so that every player has every seat "
    "equally often; where all players are alike, each game has a deal of its own. Ranges are 95% "
    "intervals that treat the deal, not the game, as the unit of luck. Rules that are compared "
    "play the same deals. Unfinished games count as games that nobody won."
)
EFFECT_TIMING = (
    "Effects happen at the end of the turn, in the order in which they were set off, but an extra "
    "lay is owed at once. Once a player has gone out, only points and other players' draws count."
)
OTHER_TIMINGS = {
    "turned-up": "Those of the first row happen before the first turn.",
    "last-card": "Those of a last card come first, and may keep its player from going out.",
}
ANSWER_NOTE = (
    "An answer is not a turn, and its card sets off no effect. An effect that is sent on to "
    "another player may be answered again."
)
FINISH_FIRST = "Resume the study, as the warning above says, before you act on it."
RULES_PLAYED = "The rules played"
BASELINE_RULES = "The unchanged rules"  # The title for a study that varies the rules.


def finish_analysis(
    study: SavedStudy,
    page: Page,
    summary: Row,
    frames: dict[str, pd.DataFrame],
    *,
    method: Sequence[str] = (),
    tables: Sequence[PlayedTable] | None = None,
    rules_title: str = RULES_PLAYED,
    alarms: Sequence[str] = (),
) -> Analysis:
    """Add to a study's own page, summary and frames what all studies have in common.

    `method` holds the study's own paragraphs for the Method section. The players, trouble,
    effects and clauses reported are those at `tables`, which by default are all of the study's.
    `alarms` go before all other warnings. Empty grids and sections are dropped.
    """
    if tables is None:
        tables = study.tables
    clauses = clause_rows(tables)
    if clauses:
        summary = {**summary, "when_rules": clauses}
        frames = frames | {"when_rules": clause_frame(clauses)}
    counts = {kind: rows for kind in KINDS if (rows := kind.rows(tables))}
    summary = {**summary, **{kind.key: kind.records(rows) for kind, rows in counts.items()}}
    frames = frames | {kind.key: kind.frame(rows) for kind, rows in counts.items()}
    if any(table.rules.team_size > 1 for table in tables):
        method = [TEAMS_NOTE, *method]
    stalls = Stalls.of(study) if any(map(STALLING.affects, tables)) else None
    if stalls:
        summary = {**summary, "stalls": stalls.summary}
    sections = [
        Section("Where the game runs into trouble", [trouble_grid(tables, study.rules)]),
        Section("Why games stall", stalls.blocks if stalls else []),
        *page.sections,
        *(kind.section(rows) for kind, rows in counts.items()),
        Section("How often each when rule applied", [clause_grid(clauses)]),
        Section("The players", [players_grid(tables)]),
        Section("The rules", [*additions_grids(study.rules), rules_grid(study.rules, rules_title)]),
        Section(
            "Method", [SHARED_METHOD, *method, *learning_notes(tables), *reproduction_blocks(study)]
        ),
    ]
    troubles = trouble_warnings(tables, study.rules)
    warnings = [
        *alarms,
        *troubles[:1],  # Stalls come first, if there are any.
        *(stalls.warnings if stalls else []),
        *given_up_warnings(tables),
        *troubles[1:],
        *learning_warnings(tables, study.rules),
        *head_start_warnings(tables),
        *rule_warnings(tables, study.rules),
        *page.warnings,
        *clause_warnings(clauses),
    ]
    page = replace(
        page,
        sections=[each for each in map(without_empty_grids, sections) if each.blocks],
        warnings=[*incomplete_warnings(study), *warnings],
    )
    if not study.complete:
        page = replace(page, next_step=FINISH_FIRST, next_command="")
    # The warning that a study is incomplete names its folder. The JSON has `complete` instead.
    sentences = {"warnings": [*map(str, warnings)], "findings": [*map(str, page.findings)]}
    return Analysis(to_json({**summary, **sentences}), frames, page)


def without_empty_grids(section: Section) -> Section:
    kept = [block for block in section.blocks if not isinstance(block, Grid) or block.rows]
    return Section(section.title, kept)


def players_grid(tables: Sequence[PlayedTable]) -> Grid:
    """Describe the players in a grid, with one row for each spec that was played."""
    rows: dict[str, list[Cell]] = {}
    for table in tables:
        for player in table.players:
            note = f"Given as {player.spec}" if player.spec != player.name else ""
            about = Cell(player.about or "(no description)", note=note)
            rows.setdefault(player.spec, [entrant_cell(player), about])
    return Grid("Who they are", ["Name", "Play"], list(rows.values()), people_caution(tables))


def additions_grids(rules: Rules) -> list[Grid]:
    """Describe the new cards, the effects and the answers."""
    cards = [[Cell(card.name), Cell(card_sentence(card))] for card in rules.cards]
    effects = [
        [Cell(each.name), Cell(effect_sentence(each, rules.cards))] for each in rules.effects
    ]
    answers = [[Cell(each.name), Cell(answer_sentence(each, rules))] for each in rules.answers]
    timings = dict.fromkeys(OTHER_TIMINGS.get(effect.when, "") for effect in rules.effects)
    timing = join_sentences(EFFECT_TIMING, *timings)
    return [
        Grid("New cards", ["Card", "What it is"], cards),
        Grid("Effects", ["Effect", "What happens"], effects, timing),
        Grid("Answers", ["Answer", "What happens"], answers, ANSWER_NOTE),
    ]


def rules_grid(rules: Rules, title: str) -> Grid:
    """List every rule option beside its official value, with the changed ones first and bold."""
    changed = [change.key for change in rule_changes(Rules(), rules)]
    values = rules.to_dict()
    rows = [
        [
            Cell(key, note=OPTIONS[key].meaning, strong=key in changed),
            Cell(written(values[key]), strong=key in changed),
            Cell(written(OPTIONS[key].default)),
        ]
        for key in sorted(OPTIONS, key=lambda key: key not in changed)
    ]
    caption = "These are the official rules."
    if changed:
        caption = f"These differ from the official rules in {prose_list(changed)}."
    return Grid(title, ["Option", "Value", "Official"], rows, caption)


def reproduction_blocks(study: SavedStudy) -> list[Block]:
    """Say how to get the same results again: the seed, and the command if one was saved."""
    proviso = ", as long as the players that learn have learnt the same" if study.learnt else ""
    blocks: list[Block] = [
        f"The seed was {study.seed}. With engine version {study.engine}, the same seed gives the "
        f"same results on any machine{proviso}."
    ]
    if command := study.output.get("command"):
        blocks.append(Code("To reproduce this study", program() + command.removeprefix("dossim")))
        if saved := study.output.get("saved"):
            blocks.append(
                f"That command saves {PurePath(saved).name}. To keep the file that is there, give "
                "--save another name; to replace it, add --overwrite."
            )
    return blocks
