"""Reports on variants against a baseline: what each house rule changes, and for whom."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from reports.analysis import Analysis, Row, to_frame, with_caveats
from reports.measurement.changes import Change
from reports.measurement.figures import TYPICAL
from reports.measurement.metrics import JUDGED_METRICS, SKILL
from reports.measurement.players import player_of
from reports.page import MAX_FINDINGS, Block, Code, Page, Prose, ReplayBlock, Section
from reports.studies.captions import expert_notes, pace_note, simulation_note, subtitle
from reports.studies.cautions import lone_learner_warnings
from reports.studies.closing import BASELINE_RULES, finish_analysis
from reports.studies.compare.additions import addition_blocks
from reports.studies.compare.alarms import (
    Alarm,
    alarm_advice,
    alarm_blocks,
    alarm_warning,
    alarms_in,
)
from reports.studies.compare.blocks import (
    changed_options_grid,
    charts,
    habit_blocks,
    main_metrics,
    scorecard,
    target_grids,
    verdict_grids,
)
from reports.studies.compare.brief import brief_of
from reports.studies.compare.comparison import BASELINE, Comparison, Variant
from reports.studies.compare.findings import findings, next_step, retuning_clauses, variant_phrase
from reports.studies.compare.ranking import ranking_blocks
from reports.studies.compare.saved import (
    BASELINE_REPLAY,
    VARIANT_REPLAY,
    LevelSkillTable,
    looks_of,
    notes_of,
)
from reports.studies.naming import skill_notes
from reports.studies.tables import total_games
from reports.wording import prose_list
from simulator.results.saved_study import Replay, SavedStudy

MAX_VARIANTS_IN_TITLE = 3
METHOD = (
    "Each measure has a smallest change that matters. The verdict is higher or lower when the "
    "change is shown to be larger than that, same when it is shown to be smaller, and otherwise "
    "undecided. Holm's correction keeps the chance of any wrong verdict on a variant below 5%."
)
STOPPING_NOTE = (
    "Play stopped once the verdicts on length, skill, fairness and stalls were settled, or were "
    "too near a limit to settle. The verdicts allow for that, and the ranges do not. For narrower "
    "ranges, and fewer verdicts left undecided, give a number such as --games 100k."
)
LEVELS_NOTE = (
    "Children play as child, casual players as casual, experts as {} and those who never plan as "
    "greedy. "
    "JSON and CSV call the first three novice, typical and skilled."
)
KEYS, STATISTICS = ("variant", "table", "players"), ("before", "after", "difference")


def analyse(study: SavedStudy) -> Analysis:
    """Report on `compare`."""
    comparison = Comparison.of(study)
    study, alarms = comparison.study, alarms_in(comparison)
    rows = result_rows(comparison)
    summary = {
        "games": total_games(study.tables),
        "baseline": comparison.sides[BASELINE].name if comparison.variants else None,
        "variants": [*map(variant_row, comparison.variants)],
        **rows,
    }
    analysis = finish_analysis(
        study,
        build_page(comparison, alarms),
        summary,
        build_frames(rows),
        method=method_notes(comparison),
        rules_title=BASELINE_RULES,
        alarms=[*map(alarm_warning, alarms)],
    )
    brief = brief_of(comparison, analysis.page, analysis.summary["warnings"])
    return replace(analysis, brief=brief)


def variant_row(variant: Variant) -> Row:
    side = variant.side
    old, new = variant.baseline.rules.to_dict(), side.rules.to_dict()
    return {
        "name": variant.name,
        "differs": {
            key: {"before": old[key], "after": new[key]} for key in variant.changed_options
        },
        "changed_no_game": variant.changed_no_game,
        "identical": [[side.entrants[k] for k in group] for group in side.identical],
    }


def result_rows(comparison: Comparison) -> dict[str, list[Row]]:
    """List the rows that are both keys of the JSON and frames."""
    rows: dict[str, list[Row]] = {
        name: [] for name in ("changes", "ranking", "win_rates", "strong_player", "habits")
    }
    for variant in comparison.variants:
        rows["changes"] += [change_row(each, "metric", "games") for each in variant.changes]
        rows["habits"] += [change_row(each, habit=each.metric.name) for each in variant.habits]
        for each in variant.wins:
            name = each.before.table.names[player_of(each.metric.name) or 0]
            rows["win_rates"].append(change_row(each, name=name))
        for each in variant.changes.where(metric=SKILL.name):
            if strong := each.before.case.strong:
                name = strong.table.names[strong.place]
                rows["strong_player"].append(change_row(each.in_wins, name=name))
        before, after = variant.baseline.ratings, variant.side.ratings
        for name, old, new in zip(variant.side.entrants, before, after, strict=True):
            ratings = dict(zip(STATISTICS, (old, new, new - old), strict=True))
            rows["ranking"].append({"variant": variant.name, "name": name, **ratings})
    return rows | {"targets": [each.record(*KEYS) | each.row for each in comparison.judgements]}


def change_row(change: Change, *columns: str, **own: str) -> Row:
    return change.record(*KEYS, *columns, *STATISTICS, "verdict", "caveat") | own


def build_frames(rows: Mapping[str, Sequence[Row]]) -> dict[str, pd.DataFrame]:
    """Make the frames, by name. In that of the targets, `low` and `high` are an interval's."""

    def frame(name: str, columns: Sequence[str], *statistics: str) -> pd.DataFrame:
        return with_caveats(to_frame(rows[name], [*KEYS, *columns], *statistics), rows[name])

    ends = {
        column: pd.Series([row[end] for row in rows["targets"]], dtype=float)
        for column, end in (("at_least", "low"), ("at_most", "high"))
    }
    strong_verdicts = [str(row["verdict"]) for row in rows["strong_player"]]
    targets = to_frame(rows["targets"], [*KEYS, "metric", "meets"], "estimate").assign(**ends)
    return {
        "changes": frame("changes", ["metric", "verdict"], *STATISTICS),
        "win_rates": frame("win_rates", ["name", "verdict"], *STATISTICS),
        "strong_player": frame("strong_player", ["name"], *STATISTICS).assign(
            verdict=strong_verdicts
        ),
        "ranking": to_frame(rows["ranking"], ["variant", "name"], *STATISTICS),
        "targets": with_caveats(targets, rows["targets"]),
        "habits": frame("habits", ["habit", "verdict"], *STATISTICS),
    }


def build_page(comparison: Comparison, alarms: Sequence[Alarm]) -> Page:
    """Lay out the scorecard and the findings, and then the sections down to every verdict."""
    study, variants, played = comparison.study, comparison.variants, comparison.played
    title, about = page_title(variants), subtitle(study, rules_prefix="compared with ")
    if not played:
        return Page(title, about, findings(comparison), [])
    additions = [block for each in played for block in addition_blocks(each)]
    pointers = [block for block in additions if isinstance(block, str)][:1]
    habits = [block for each in played for block in habit_blocks(each)]
    everything = scorecard(comparison, JUDGED_METRICS, is_lead=False)
    sections = [
        Section("Why the game breaks", [block for each in alarms for block in alarm_blocks(each)]),
        Section("The rules that differ", [changed_options_grid(variants)]),
        Section("The new cards and effects", additions),
        Section("The targets", target_grids(comparison)),
        Section("Everything that was measured", [everything]),
        Section("Charts of length, skill and scoring", charts(comparison)),
        Section("How good play changes", habits),
        Section("Which strategies gain", ranking_blocks(comparison)),
        Section("One deal under each set of rules", replay_blocks(study.replays, variants)),
        Section("Strategies tuned afresh", retuning_blocks(comparison)),
        *(Section(f"Every figure for “{each.name}”", verdict_grids(each)) for each in played),
    ]
    return Page(
        title=title,
        subtitle=about,
        findings=[*findings(comparison)[: MAX_FINDINGS - len(pointers)], *pointers],
        sections=sections,
        players=notes_of(study).get("entrants", []),
        warnings=lone_learner_warnings(study.tables),
        lead=[scorecard(comparison, main_metrics(comparison))],
        next_step=alarm_advice(alarms[0]) if alarms else next_step(comparison),
        notes=[simulation_note(study), *expert_notes(study.tables)],
    )


def page_title(variants: Sequence[Variant]) -> str:
    """Ask what changes, naming the variants if there are only a few."""
    if len(variants) == 1:
        return f"DOS: what changes with {variant_phrase(variants[0])}?"
    names = prose_list((f"“{variant.name}”" for variant in variants), "or")
    is_short = 0 < len(variants) <= MAX_VARIANTS_IN_TITLE
    return f"DOS: what changes with {names if is_short else 'each of these rules'}?"


def method_notes(comparison: Comparison) -> list[str]:
    """Explain the verdicts and the pace, and whichever levels and skill tables were played."""
    study = comparison.study
    notes = [METHOD, *([STOPPING_NOTE] if looks_of(study) else []), pace_note(study)]
    if any(lineup.level == TYPICAL for lineup in comparison.lineups):
        notes.append(LEVELS_NOTE.format(study.arguments["skilled"]))
    return notes + skill_notes(table for _, table in study.tables_of(LevelSkillTable))


def replay_blocks(replays: Sequence[Replay], variants: Sequence[Variant]) -> list[Block]:
    """Show one deal under the baseline and under each variant, marking where they first differ."""
    kept = {(replay.tags["side"], replay.role): replay for replay in replays}
    blocks: list[Block] = []
    for variant in variants:
        before, after = (
            kept.get((variant.side.number, role)) for role in (BASELINE_REPLAY, VARIANT_REPLAY)
        )
        if before and after:
            events = enumerate(zip(before.play, after.play, strict=False))
            mark = next((index for index, (old, new) in events if old != new), None)
            blocks.append(ReplayBlock(f"Before: {variant.baseline.name}", before, mark))
            deal = "the same deal" if mark != 0 else "other cards, since the deal itself changes,"
            blocks.append(ReplayBlock(f"After: {deal} with {variant.name}", after, mark))
    return blocks


def retuning_blocks(comparison: Comparison) -> list[Block]:
    """Say what retuning does, and show one strategy that it found for each side and size."""
    sentences = [
        Prose(f"With “{variant.name}”, ", clause, ".")
        for variant in comparison.played
        for clause in retuning_clauses(variant)
    ]
    files = [
        Code(f"For {comparison.sides[each['side']].name}, {each['players']} players", each["toml"])
        for each in notes_of(comparison.study).get("retuned", [])
    ]
    return [*sentences, *files]
