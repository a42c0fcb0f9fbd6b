"""Reports the fewest changes that meet some targets, or which targets conflict."""

from dataclasses import replace
from typing import TypedDict

import pandas as pd

from reports.analysis import Analysis
from reports.frames import Row, to_frame
from reports.metrics import MetricValues
from reports.page import Code, Page, Section
from reports.studies.axes import Axis, Choice, as_column
from reports.studies.captions import pace_findings, subtitle, varied_pace_note
from reports.studies.closing import BASELINE_RULES, finish_analysis
from reports.studies.design.blocks import candidate_blocks, search_blocks, side_effect_blocks
from reports.studies.design.candidates import Candidate, Design
from reports.studies.design.findings import findings, stand_in_warnings
from reports.studies.design.rule_files import rule_files
from reports.studies.design.saved import DesignNotes, FinalistSkillTable, FinalistTable, notes_of
from reports.studies.learning import lone_learner_warnings
from reports.studies.skill import skill_lineup, skill_notes
from reports.studies.tables import PlayerRow, player_rows, total_games
from reports.studies.trouble import players_phrase
from reports.targets.status import MISSED, SURELY, UNMEASURED, TargetRow, TargetStatus
from reports.targets.wanted import Target
from reports.wording import counted
from simulator.results.saved_study import SavedStudy
from simulator.rules.options import OptionValue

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


class CandidateRow(TypedDict):
    """Everything that was measured for one finalist, or for the baseline."""

    name: str
    changes: Choice  # The settings that differ from the baseline.
    settings: Choice  # Its value on every axis.
    rules: dict[str, OptionValue]
    play: list[str]  # Its players, as they are typed.
    games: int
    players: list[PlayerRow]
    metrics: MetricValues
    meets: TargetStatus
    targets: list[TargetRow]


class DesignSummary(TypedDict):
    """The keys that `design` adds to the JSON."""

    games: int
    axes: list[Axis]
    targets: list[Target]
    combinations: int
    tried: int
    meets: TargetStatus  # Whether the first of `best` does.
    best: list[CandidateRow]
    undecided: list[Choice]
    conflicts: list[list[Target]]
    nearest: list[CandidateRow]
    baseline: CandidateRow | None


def analyse(study: SavedStudy) -> Analysis:
    """Report on `design`."""
    design, notes = Design.from_study(study), notes_of(study)
    files, summary = rule_files(study, design), summarise(study, design)
    lineups = (skill_lineup(each.skill_table) for each in design.shown if each.skill_table)
    method = [METHOD, STAND_IN_NOTE] if notes["approximated"] else [METHOD]
    analysis = finish_analysis(
        study,
        build_page(study, design, files),
        summary,
        build_frames(design, notes),
        method=[*method, pace_sentence(study, design), *skill_notes(lineups)],
        tables=design.tables,
        rules_title=BASELINE_RULES,
    )
    return replace(analysis, rule_files=files)


def screening_games(design: Design) -> int:
    return sum(trial["played"] for trial in design.trials)


def fresh_games(study: SavedStudy) -> int:
    roles = (FinalistTable, FinalistSkillTable)
    return total_games(table for role in roles for _, table in study.tables_of(role))


def summarise(study: SavedStudy, design: Design) -> DesignSummary:
    """Gather the JSON."""
    notes, outcome = notes_of(study), design.outcome
    conflicts = outcome["conflicts"] if outcome else []
    return DesignSummary(
        games=screening_games(design) + fresh_games(study),
        axes=notes["axes"],
        targets=design.targets,
        combinations=design.combinations,
        tried=design.tried,
        meets=design.best[0].status if design.best else MISSED if outcome else UNMEASURED,
        best=[candidate_row(each, notes) for each in design.best],
        undecided=outcome["undecided"] if outcome else [],
        conflicts=[[design.targets[index] for index in each] for each in conflicts],
        nearest=[candidate_row(each, notes) for each in design.nearest],
        baseline=candidate_row(design.baseline, notes) if design.baseline else None,
    )


def candidate_row(candidate: Candidate, notes: DesignNotes) -> CandidateRow:
    table = candidate.table
    return CandidateRow(
        name=candidate.name,
        changes=candidate.changes,
        settings=settings_with(candidate.changes, notes),
        rules=table.rules.to_dict(),
        play=candidate.specs,
        games=table.tally.games,
        players=player_rows(table),
        metrics=candidate.metrics,
        meets=candidate.status,
        targets=[each.row for each in candidate.judgements],
    )


def settings_with(changes: Choice, notes: DesignNotes) -> Choice:
    """Give a candidate's value on every axis, changed or not."""
    settings = notes["baseline"] | changes
    following = {key: other for key, other in notes["follows"].items() if key not in changes}
    return settings | {key: settings.get(other, settings[key]) for key, other in following.items()}


def setting_columns(changes: Choice, notes: DesignNotes) -> Row:
    return {key: as_column(value) for key, value in settings_with(changes, notes).items()}


def build_frames(design: Design, notes: DesignNotes) -> dict[str, pd.DataFrame]:
    """Make the frames, by name. Each has a column for each setting that may change."""
    keys, by_metric, by_player = [axis["key"] for axis in notes["axes"]], [], []
    for each in design.shown:
        own = {"candidate": each.name, **setting_columns(each.changes, notes), "meets": each.status}
        figures = each.metrics | {one.metric.name: one.value for one in each.judgements}
        by_metric += [{**own, "metric": name, "estimate": value} for name, value in figures.items()]
        by_player += [{**own, **player} for player in player_rows(each.table)]
    names = [target["metric"] for target in design.targets]
    screened = [
        {
            **setting_columns(trial["changes"], notes),
            "games": trial["games"],
            "metric": name,
            **figure,
        }
        for trial in design.latest_trials
        if not trial["refusal"]
        for name, figure in zip(names, trial["figures"], strict=True)
    ]
    return {
        "candidates": to_frame(by_metric, ["candidate", *keys, "meets", "metric"], "estimate"),
        "win_rates": to_frame(by_player, ["candidate", *keys, "name", "wins"], "win_rate"),
        "screening": to_frame(screened, [*keys, "games", "metric", "value", "low", "high"]),
    }


def pace_sentence(study: SavedStudy, design: Design) -> str:
    players = design.baseline.table.players if design.baseline else []
    return varied_pace_note(study, players, notes_of(study)["axes"])


def title_of(design: Design) -> str:
    if not design.best:
        return "DOS: a search for rules"
    verb = "meet" if design.best[0].status == SURELY else "may or may not meet"
    return f"DOS: rules that {verb} the {'targets' if design.targets[1:] else 'target'}"


def build_page(study: SavedStudy, design: Design, files: dict[str, str]) -> Page:
    """Lay out the findings, the finalists, their rule files, their other figures and the search."""
    found = findings(design)
    played_by = f"Played by {players_phrase(design.baseline.table)}" if design.baseline else ""
    screened = counted(screening_games(design), "game")
    games = f"{screened} to screen, and {fresh_games(study):,} on fresh deals"
    return Page(
        title=title_of(design),
        subtitle=subtitle(study, played_by, games=games, rules_prefix="baseline: "),
        findings=[*found, *pace_findings(found, pace_sentence(study, design))],
        sections=[
            Section("The finalists", candidate_blocks(design)),
            Section("The rule files", [Code(name, text) for name, text in files.items()]),
            Section("What else changes", side_effect_blocks(design)),
            Section("The search", search_blocks(design)),
        ],
        warnings=[
            *lone_learner_warnings(design.tables),
            *stand_in_warnings(design, notes_of(study)["approximated"]),
        ],
    )
