"""Reports the fewest changes that meet some targets, or which targets conflict."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import product

import pandas as pd

from reports.analysis import Analysis, Row, to_frame, with_caveats
from reports.measurement.figures import Case, Choice
from reports.measurement.metrics import METRICS, STRONG_WINS, Metric, distinct
from reports.measurement.players import wins_of
from reports.measurement.skill import is_skill_table
from reports.measurement.targets import MISSED, SURELY, UNMEASURED, metric_of, overrun_metrics
from reports.page import (
    Block,
    Cell,
    Code,
    ColumnGroup,
    Grid,
    Intervals,
    Page,
    Scorecard,
    Section,
    Series,
    Topic,
)
from reports.studies.axes import setting_columns, setting_notes
from reports.studies.captions import (
    INTERVALS_NOTE,
    expert_notes,
    pace_note,
    simulation_note,
    subtitle,
)
from reports.studies.cautions import lone_learner_warnings
from reports.studies.closing import BASELINE_RULES, finish_analysis
from reports.studies.design.candidates import BASELINE, Candidate, Design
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
from reports.wording import (
    count_cell,
    counted,
    join_sentences,
    metric_axis,
    metric_cell,
    prose_list,
)
from reports.words.figures import BREAKDOWNS, figure_cell, gaps_note, score_cell, topic_cell
from reports.words.targets import TARGETS_NOTE, status_cell, target_guides, target_phrase
from simulator.config.values import settings_text
from simulator.results.saved_study import Entrant, SavedStudy

MAX_CHARTS, MOST_SIDE_EFFECTS = 6, 3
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


def games_played(study: SavedStudy) -> int:
    """Count the games of screening, whose tables are not kept, and those on fresh deals."""
    roles = (FinalistTable, FinalistSkillTable)
    fresh = total_games(table for role in roles for _, table in study.tables_of(role))
    return fresh + sum(trial["played"] for trial in notes_of(study)["trials"])


def summarise(study: SavedStudy, design: Design) -> Row:
    """Gather the JSON."""
    notes, outcome = notes_of(study), design.outcome
    conflicts = outcome["conflicts"] if outcome else []
    return {
        "games": games_played(study),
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
    games = counted(games_played(study), "simulated game")
    notes, has_answer = notes_of(study), design.best and design.best[0].status == SURELY
    is_saved = "directory" in study.output
    sheet = sheet_command(study, design.best[0]) if has_answer and is_saved else ""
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


def label_of(candidate: Candidate) -> str:
    return candidate.name.replace(BASELINE, "No change").replace("Miss", "Near miss")


def by_size(design: Design) -> dict[str, tuple[Case, ...]]:
    """Group the cases shown under a label for their table size, which is empty if there is one."""
    labels = [f"{size} players" for size in design.sizes] or [""]
    return dict(zip(labels, zip(*(each.cases for each in design.shown), strict=True), strict=True))


def scorecard(design: Design) -> list[Block]:
    """Set the finalists against each target, and show the first one's largest side effects."""
    if not design.shown:
        return []
    effects = {(each.case, each.metric.name): each for each in design.side_effects}
    judgements = [each for candidate in design.shown for each in candidate.judgements]

    def topic(metric: Metric) -> Topic:
        judged = [each for each in judgements if each.metric.name == metric.name]
        rows = []
        for size, cases in by_size(design).items():
            figures = (effects.get((case, metric.name)) or case.figure(metric) for case in cases)
            rows.append([Cell(size), *(score_cell(figure, judged) for figure in figures)])
        return Topic(topic_cell(metric, judged), rows)

    others = (each.metric for each in design.largest_side_effects[:MOST_SIDE_EFFECTS])
    columns = [
        Cell(label_of(each), note=each.phrase(design.rules) if each.changes else "")
        for each in design.shown
    ]
    topics = [*map(topic, distinct([*wanted_metrics(design), *others]))]
    return [Scorecard([ColumnGroup(Cell(""), columns)], topics, "candidates")]


def wanted_metrics(design: Design) -> list[Metric]:
    return [*map(metric_of, design.targets), *overrun_metrics(design.targets)]


def candidate_blocks(design: Design) -> list[Block]:
    """Show what each finalist changes, and how it does against each target."""
    if not design.shown:
        return []
    rows = [
        [
            Cell(label_of(each)),
            Cell(settings_text(each.changes) or "none"),
            status_cell(each.judgements),
        ]
        for each in design.shown
    ]
    columns = ["Candidate", "Changes", "Meets target"]
    title = "The nearest misses" if design.nearest else "The best candidates"
    grid = Grid(title, columns, rows, TARGETS_NOTE, True, ends_in_verdict=True, csv="candidates")
    figures = figures_grid(design, "The targets, on fresh deals", distinct(wanted_metrics(design)))
    return [grid, figures, *target_charts(design)]


def figures_grid(
    design: Design, title: str, metrics: Iterable[Metric], csv: str = "candidates"
) -> Grid:
    """List some metrics for each finalist, leaving out any that has nothing to show."""
    rows = []
    for metric, (size, cases) in product(metrics, by_size(design).items()):
        own = [case.figure(metric) for case in cases]
        if any(each.is_shown for each in own) or metric in map(metric_of, design.targets):
            rows.append([metric_cell(metric), *[Cell(size)] * bool(size), *map(figure_cell, own)])
    columns = ["Measure", *["Table"] * bool(design.sizes), *map(label_of, design.shown)]
    return Grid(title, columns, rows, INTERVALS_NOTE, csv=csv)


def target_charts(design: Design) -> list[Intervals]:
    """Draw the finalists against each of the first few targets that has any figure."""
    charts = []
    for index, target in enumerate(design.wanted[:MAX_CHARTS]):
        metric, step = metric_of(target), len(design.wanted)
        sizes = list(zip(*(each.judgements[index::step] for each in design.shown), strict=True))
        own = [each for size in sizes for each in size]
        if any(each.sound.known for each in own):
            reference, band = target_guides(target)
            chart = Intervals(
                slug=f"target-{index + 1}-{re.sub('[._]', '-', metric.name)}",
                title=f"Wanted: {target_phrase(target)}",
                alt=f"{metric.label} for each finalist and with no change, against the target.",
                caption=join_sentences(metric.definition, gaps_note(own)),
                percent=metric.is_rate,
                labels=[*map(label_of, design.shown)],
                series=[
                    Series(label or metric.label, [each.sound.estimate for each in size])
                    for label, size in zip(by_size(design), sizes, strict=True)
                ],
                axis=metric_axis(metric),
                reference=reference,
                band=band,
            )
            charts.append(chart)
    return charts


def side_effect_blocks(design: Design) -> list[Block]:
    """Show each player's wins and every metric, so that what a change costs can be seen."""
    if not design.shown:
        return []
    names = max((each.cases[-1].table.names for each in design.shown), key=len)
    wins = (wins_of(*each) for each in enumerate(names))
    return [
        figures_grid(design, "Who wins", wins, "win_rates"),
        figures_grid(design, "Everything that was measured", [*METRICS.values(), STRONG_WINS]),
    ]


def search_blocks(design: Design) -> list[Block]:
    """Say which candidates were dropped, and show how many reached each level of screening."""
    blocks: list[Block] = []
    if broken := [each for each in design.latest_trials if {*BREAKDOWNS} & {*each["left_out"]}]:
        first = settings_text(broken[0]["changes"]) or "no change"
        blocks.append(f"The game breaks down with {len(broken):,} of those tried, such as {first}.")
    if refused := [each for each in design.latest_trials if each["refusal"]]:
        first = f"With {settings_text(refused[0]['changes'])}: {refused[0]['refusal']}"
        blocks.append(f"Of those tried, {len(refused):,} could not be played. {first}")
    levels = Counter(trial["games"] for trial in design.trials if not trial["refusal"])
    rows = [[count_cell(games), count_cell(levels[games])] for games in sorted(levels)]
    grid = Grid("Screening", ["Games for each", "Candidates"], rows, csv="screening")
    return [*blocks, grid] if rows else blocks
