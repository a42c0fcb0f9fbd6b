"""Reports on variants against a baseline: what each house rule changes, and for whom."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from reports.analysis import Analysis, Row, to_frame, with_caveats
from reports.measurement.changes import Change
from reports.measurement.figures import TYPICAL, Measurement
from reports.measurement.metrics import JUDGED_METRICS, SKILL, STRONG_WINS
from reports.measurement.players import player_of
from reports.page import MAX_FINDINGS, Block, Code, Page, Prose, ReplayBlock, Section
from reports.studies.captions import expert_notes, pace_note, simulation_note, subtitle
from reports.studies.cautions import lone_learner_warnings
from reports.studies.closing import BASELINE_RULES, finish_analysis
from reports.studies.compare.additions import Additions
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
from reports.studies.compare.ranking import Ranking, ranking_blocks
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
    rankings = [Ranking.of(study, side) for side in comparison.sides]
    rows = result_rows(comparison, rankings)
    summary = {
        "games": total_games(study.tables),
        "baseline": comparison.sides[BASELINE].name if comparison.variants else None,
        "variants": [variant_row(each, rankings[each.side.number]) for each in comparison.variants],
        **rows,
    }
    analysis = finish_analysis(
        study,
        build_page(comparison, alarms, rankings),
        summary,
        build_frames(rows),
        method=method_notes(comparison),
        rules_title=BASELINE_RULES,
        alarms=[*map(alarm_warning, alarms)],
    )
    return replace(
        analysis, brief=brief_of(comparison, analysis.page, analysis.summary["warnings"])
    )


def variant_row(variant: Variant, ranking: Ranking) -> Row:
    old, new = variant.baseline.rules.to_dict(), variant.side.rules.to_dict()
    entrants = notes_of(variant.study).get("entrants", [])
    return {
        "name": variant.name,
        "differs": {
            key: {"before": old[key], "after": new[key]} for key in variant.changed_options
        },
        "changed_no_game": variant.changed_no_game,
        "identical": [[entrants[k] for k in group] for group in ranking.identical],
    }


def result_rows(comparison: Comparison, rankings: Sequence[Ranking]) -> dict[str, list[Row]]:
    """List the rows that are both keys of the JSON and frames."""
    entrants = notes_of(comparison.study).get("entrants", [])
    rows: dict[str, list[Row]] = {
        name: [] for name in ("changes", "ranking", "win_rates", "strong_player", "habits")
    }
    for variant in comparison.variants:
        skills = variant.changes.where(metric=SKILL.name)
        strong = Measurement.of(each.in_wins for each in skills if each.before.case.strong)
        rows["changes"] += change_rows(variant.changes, "metric", "games")
        rows["habits"] += change_rows(variant.habits, habit="metric")
        rows["win_rates"] += player_rows_of(variant.wins)
        rows["strong_player"] += player_rows_of(strong)
        before, after = rankings[BASELINE].ratings, rankings[variant.side.number].ratings
        rows["ranking"] += [
            {
                "variant": variant.name,
                "name": name,
                "before": old,
                "after": new,
                "difference": new - old,
            }
            for name, old, new in zip(entrants, before, after, strict=True)
        ]
    wanted = comparison.judgements.records(
        *KEYS, "metric", "low", "high", "estimate", "meets", "caveat"
    )
    labels = (each.target for each in comparison.judgements)
    return rows | {"targets": [{**row, **label} for row, label in zip(wanted, labels, strict=True)]}


def change_rows(changes: Measurement[Change], *columns: str, **renamed: str) -> list[Row]:
    shared = ("before", "difference", "verdict", "caveat")
    return [*changes.records(*KEYS, *columns, *shared, after="estimate", **renamed)]


def player_rows_of(wins: Measurement[Change]) -> list[Row]:
    """List changes in wins, each with the name of the player whose they are."""

    def name_in(change: Change) -> str:
        strong = change.before.case.strong
        is_strong = strong and change.metric is STRONG_WINS
        place = strong.place if strong and is_strong else player_of(change.metric.name) or 0
        return change.before.table.names[place]

    pairs = zip(change_rows(wins), wins, strict=True)
    return [{**row, "name": name_in(change)} for row, change in pairs]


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


def build_page(
    comparison: Comparison, alarms: Sequence[Alarm], rankings: Sequence[Ranking]
) -> Page:
    """Lay out the scorecard and the findings, and then the sections down to every verdict."""
    study, variants, played = comparison.study, comparison.variants, comparison.played
    title, about = page_title(variants), subtitle(study, rules_prefix="compared with ")
    if not played:
        return Page(title, about, findings(comparison), [])
    additions = [found for each in played if (found := Additions.of(each))]
    pointers = [each.sentence for each in additions[:1]]
    everything = scorecard(comparison, JUDGED_METRICS, is_lead=False)
    sections = [
        Section("Why the game breaks", [block for each in alarms for block in alarm_blocks(each)]),
        Section("The rules that differ", [changed_options_grid(variants)]),
        Section("The new cards and effects", [b for each in additions for b in each.blocks]),
        Section("The targets", target_grids(comparison)),
        Section("Everything that was measured", [everything]),
        Section("Charts of length, skill and scoring", charts(comparison)),
        Section(
            "How good play changes", [block for each in played for block in habit_blocks(each)]
        ),
        Section("Which strategies gain", ranking_blocks(comparison, rankings)),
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
