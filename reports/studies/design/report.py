"""Reports the fewest changes that meet some targets, or which targets conflict."""

from dataclasses import replace

import pandas as pd

from reports.analysis import Analysis, Row, to_frame, with_caveats
from reports.measurement.figures import Choice
from reports.measurement.metrics import METRICS, distinct
from reports.measurement.skill import is_skill_table
from reports.measurement.targets import (
    MISSED,
    SURELY,
    UNMEASURED,
    metric_of,
)
from reports.page import Code, Page, Section
from reports.studies.axes import setting_columns, setting_notes
from reports.studies.captions import expert_notes, pace_note, simulation_note, subtitle
from reports.studies.cautions import lone_learner_warnings
from reports.studies.closing import BASELINE_RULES, finish_analysis
from reports.studies.design.blocks import (
    candidate_blocks,
    scorecard,
    search_blocks,
    side_effect_blocks,
)
from reports.studies.design.candidates import Candidate, Design
from reports.studies.design.findings import (
    coverage_sentence,
    findings,
    next_step,
    stand_in_warnings,
)
from reports.studies.design.rule_files import rule_files, sheet_command
from reports.studies.design.saved import DesignNotes, FinalistSkillTable, FinalistTable, notes_of
from reports.studies.naming import players_phrase, skill_notes
from reports.studies.tables import case_row, judgements_row, player_rows, total_games
from reports.wording import counted, prose_list
from simulator.results.saved_study import Entrant, SavedStudy

METHOD = (
    "Candidates were screened with a few games each, and the promising ones with more. Those with "
    "fewer changes from the baseline were preferred, and then those with smaller changes, each "
    "measured as a share of the range of values given. The figures shown are from deals that "
    "screening never saw."
)
STAND_IN_NOTE = (
    "No learner was trained for screening. tuned took its place there, and its figures were "
    "corrected by how they differed from the learner's at the most similar finalist."
)


def analyse(study: SavedStudy) -> Analysis:
    """Report on `design`."""
    design, notes = Design.from_study(study), notes_of(study)
    files, summary = rule_files(study, design), summarise(study, design)
    method = [METHOD, STAND_IN_NOTE] if notes["approximated"] else [METHOD]
    pace = pace_note(study, baseline_players(design))
    analysis = finish_analysis(
        study,
        build_page(study, design, files),
        summary,
        build_frames(design, notes),
        method=[*method, pace, *skill_notes(filter(is_skill_table, design.tables))],
        tables=design.tables,
        rules_title=BASELINE_RULES,
    )
    return replace(analysis, rule_files=files)


def screening_games(design: Design) -> int:
    return sum(trial["played"] for trial in design.trials)


def fresh_games(study: SavedStudy) -> int:
    roles = (FinalistTable, FinalistSkillTable)
    return total_games(table for role in roles for _, table in study.tables_of(role))


def summarise(study: SavedStudy, design: Design) -> Row:
    """Gather the JSON."""
    notes, outcome = notes_of(study), design.outcome
    conflicts = outcome["conflicts"] if outcome else []
    return {
        "games": screening_games(design) + fresh_games(study),
        "axes": notes["axes"],
        "targets": design.targets,
        "combinations": design.combinations,
        "tried": design.tried,
        "meets": design.best[0].status if design.best else MISSED if outcome else UNMEASURED,
        "best": [candidate_row(each, notes) for each in design.best],
        "undecided": outcome["undecided"] if outcome else [],
        "conflicts": [[design.targets[index] for index in each] for each in conflicts],
        "nearest": [candidate_row(each, notes) for each in design.nearest],
        "baseline": design.baseline and candidate_row(design.baseline, notes),
    }


def candidate_row(candidate: Candidate, notes: DesignNotes) -> Row:
    """Describe a candidate at its smallest table, and at each of several under `sizes`."""
    rows = [case_row(case, [*map(case.figure, METRICS.values())]) for case in candidate.cases]
    sizes = [
        {"table_size": case.lineup.size, **row}
        for case, row in zip(candidate.cases, rows, strict=True)
    ]
    return {
        "name": candidate.name,
        "changes": candidate.changes,
        "settings": settings_with(candidate.changes, notes),
        "rules": candidate.table.rules.to_dict(),
        "play": candidate.specs,
        **rows[0],
        **({"sizes": sizes} if sizes[1:] else {}),
        **judgements_row(candidate.judgements),
    }


def settings_with(changes: Choice, notes: DesignNotes) -> Choice:
    """Give a candidate's value on every axis, changed or not."""
    settings = notes["baseline"] | changes
    following = {key: other for key, other in notes["follows"].items() if key not in changes}
    return settings | {key: settings.get(other, settings[key]) for key, other in following.items()}


def build_frames(design: Design, notes: DesignNotes) -> dict[str, pd.DataFrame]:
    """Make the frames, by name. Each has a column for each setting that may change."""
    keys, by_metric, by_player = [axis["key"] for axis in notes["axes"]], [], []
    for each in design.shown:
        settings = setting_columns(settings_with(each.changes, notes))
        own = {"candidate": each.name, **settings, "meets": each.status}
        metrics = distinct([*METRICS.values(), *map(metric_of, design.targets)])
        for case in each.cases:
            by_metric += [case.figure(metric).columns() | own for metric in metrics]
            by_player += [
                {"players": case.lineup.size, **own, **row} for row in player_rows(case.table)
            ]
    keys += ["players"] if design.sizes else []
    screened = [
        {
            "players": target.get("players"),
            **setting_columns(settings_with(trial["changes"], notes)),
            "games": trial["games"],
            "metric": target["metric"],
            **figure,
        }
        for trial in design.latest_trials
        if not trial["refusal"]
        for target, figure in zip(design.targets, trial["figures"], strict=True)
    ]
    candidates = to_frame(by_metric, ["candidate", *keys, "meets", "metric"], "estimate")
    return {
        "candidates": with_caveats(candidates, by_metric),
        "win_rates": to_frame(by_player, ["candidate", *keys, "name", "wins"], "win_rate"),
        "screening": to_frame(screened, [*keys, "games", "metric", "value", "low", "high"]),
    }


def baseline_players(design: Design) -> list[Entrant]:
    return design.baseline.table.players if design.baseline else []


def title_of(design: Design) -> str:
    if not design.best:
        return "DOS: a search for rules"
    verb = "meet" if design.best[0].status == SURELY else "may or may not meet"
    return f"DOS: rules that {verb} the {'targets' if design.wanted[1:] else 'target'}"


def build_page(study: SavedStudy, design: Design, files: dict[str, str]) -> Page:
    """Lay out the scorecard and the findings, then the finalists, their files and the search."""
    played_by = f"Played by {players_phrase(design.baseline.table)}" if design.baseline else ""
    if design.baseline and design.sizes:
        played_by += f", and likewise with {prose_list(design.sizes[1:])} at the table"
    games = counted(screening_games(design) + fresh_games(study), "simulated game")
    notes, has_answer = notes_of(study), design.best and design.best[0].status == SURELY
    sheet = (
        sheet_command(study, design.best[0]) if has_answer and "directory" in study.output else ""
    )
    return Page(
        title=title_of(design),
        subtitle=subtitle(study, played_by, games=games, rules_prefix="starting from "),
        findings=findings(design),
        sections=[
            Section("The finalists", candidate_blocks(design)),
            Section("The rule files", [Code(name, text) for name, text in files.items()]),
            Section("What else changes", side_effect_blocks(design)),
            Section("The search", search_blocks(design)),
        ],
        warnings=[
            *lone_learner_warnings(design.tables),
            *stand_in_warnings(design, notes["approximated"]),
        ],
        lead=scorecard(design),
        next_step=next_step(design) + (" To print the rules, run:" if sheet else ""),
        next_command=sheet,
        notes=[
            *([coverage_sentence(design)] if design.outcome else []),
            simulation_note(study, baseline_players(design)),
            *setting_notes(axis["key"] for axis in notes["axes"]),
            *expert_notes(design.tables),
        ],
    )
