"""Answers "what does this house rule change?" in a few short sentences.

Each variant lists what it has to say, the most important first, as clauses in lower case.
The variants then take turns until the room is used up, so each clause must stand alone.
The scorecard has the rest.
"""

from collections.abc import Sequence
from itertools import zip_longest

from reports.measurement.changes import Change, Finding, example_change, largest_findings
from reports.measurement.figures import (
    CUSTOM,
    NOVICE,
    RETUNED,
    SKILLED,
    TYPICAL,
    Caveat,
    Lineup,
    Measurement,
)
from reports.measurement.metrics import (
    HEADLINES,
    MINUTES,
    SKILL,
    STARTER_WINS,
    STRONG_WINS,
    UNFINISHED,
)
from reports.measurement.players import in_sentence
from reports.measurement.skill import all_alike, is_handicapped
from reports.measurement.targets import MISSED, PERHAPS, SURELY
from reports.measurement.trouble import TROUBLES
from reports.page import MAX_FINDINGS, Prose
from reports.stats.statistic import ALPHA, ENOUGH_DEALS
from reports.stats.verdicts import HIGHER, LOWER, SAME, UNDECIDED, shown_signs
from reports.studies.captions import NOTHING_PLAYED
from reports.studies.compare.comparison import Comparison, Side, Variant
from reports.studies.compare.ranking import twin_clauses
from reports.studies.naming import evidence_phrase
from reports.wording import capitalise, format_value, joined, prose_list, unit_after
from reports.words.changes import rule_changes
from reports.words.figures import WHY_UNJUDGED, direction_phrase, instead_of
from reports.words.options import HABITS
from reports.words.targets import overrun_sentences, wanted_phrase

LEVEL_NAMES = {
    NOVICE: "children",
    TYPICAL: "casual players",
    SKILLED: "experts",
    CUSTOM: "your players",
    RETUNED: "retuned players",
}
SUBJECTS = {
    MINUTES: "the length of a game",
    SKILL: "the reward for skill",
    STARTER_WINS: "the first player's chance of winning",
}
SIMILAR = 0.75  # Two changes are much the same if the smaller is at least this share of the larger.


def findings(comparison: Comparison) -> list[str]:
    """Say who meets any targets, and then speak of the variants from the one that changes most."""
    if not comparison.played:
        return [NOTHING_PLAYED]
    answers = target_sentences(comparison)
    if len(comparison.variants) == 1:
        (variant,) = comparison.played
        first, *others = clauses_on(variant)
        clauses = [Prose(f"with {variant_phrase(variant)}, ", first), *others]
    else:
        by_variant = [
            [Prose(f"with “{variant.name}”, ", clause) for clause in clauses_on(variant)]
            for variant in sorted(comparison.played, key=reading_order)
        ]
        clauses = [clause for turn in zip_longest(*by_variant) for clause in turn if clause]
    return [*answers, *map(sentence, clauses)][:MAX_FINDINGS]


def first_figures(comparison: Comparison) -> list[str]:
    """Give each variant's playing time, with no verdict, to be read while the rest is played."""
    if not (lineup := comparison.example):
        return []
    lines = []
    for variant in comparison.played:
        figures = [side.cases[lineup].figure(MINUTES) for side in (variant.baseline, variant.side)]
        if not any(each.caveat for each in figures):
            before, after = (format_value(each.statistic.estimate) for each in figures)
            lines.append(
                f"So far, {lineup_phrase(lineup)}: about {after} {unit_after(after, 'minutes')} "
                f"a game with “{variant.name}”, and {before} without."
            )
    return lines


def sentence(clause: str) -> Prose:
    return Prose(capitalise(clause), ".")


def reading_order(variant: Variant) -> tuple[bool, float]:
    """Sort variants under which the game breaks down first, and then by their largest change."""
    is_broken = bool(breakdown_clauses(variant))
    return not is_broken, -max((finding.importance for finding in variant.findings), default=0)


def variant_phrase(variant: Variant) -> str:
    """Say what a variant is, in words that follow "with": its one or two changes, or its name."""
    changes = rule_changes(variant.baseline.rules, variant.side.rules)
    most = 2 if "=" in variant.name else 1  # A name that was chosen says more than a list does.
    if not 0 < len(changes) <= most or any(each.detail for each in changes):
        return f"“{variant.name}”"
    return prose_list(each.phrase for each in changes)


def clauses_on(variant: Variant) -> list[str]:
    """List all that is worth saying of one variant."""
    if not variant.changed_options:
        return ["nothing changes, because these are the very same rules"]
    deals = max(after.table.tally.deals for _, after in variant.pairs)
    if not variant.findings and deals < ENOUGH_DEALS:
        return ["too few games were played to judge length, skill or fairness"]
    headlines = [variant.finding_on(metric) for metric in HEADLINES]
    shifted = [finding for finding in headlines if finding.shifts]
    stalls = [finding for finding in variant.findings if finding.metric is UNFINISHED]
    others = [each for each in variant.findings if each.metric not in (*HEADLINES, UNFINISHED)]
    return [
        *([*map(shift_clause, stalls)] or breakdown_clauses(variant)),
        *unused_clauses(variant),
        *gain_clauses(variant),
        *(twin_clauses(variant) if variant.study.arguments["play"] else []),
        *(clause for finding in shifted for clause in shift_clauses(finding)),
        *retuning_clauses(variant)[:1],
        *steady_clauses([finding for finding in headlines if not finding.shifts]),
        *(clause for finding in others for clause in shift_clauses(finding)),
    ]


def breakdown_clauses(variant: Variant) -> list[str]:
    """Say for whom the game breaks down, if it does for anyone."""
    lengths = variant.finding_on(MINUTES).changes
    broken = [each for each in lengths if each.case.breakdown]
    if not broken:
        return []
    too = ", as it does without the change" if all(e.before.case.breakdown for e in broken) else ""
    clause = scoped("the game breaks down", broken, lengths)
    how = next(each.opening for each in TROUBLES if each.breaks(broken[0].table))
    return [f"{clause}{too}: {in_sentence(how)}"]


def shift_clauses(finding: Finding) -> list[str]:
    """Say which way a metric shifts, and then where it shifts the other way, if it does."""
    return [shift_clause(finding, each) for each in finding.shifts]


def shift_clause(finding: Finding, shift: Sequence[Change] = ()) -> Prose:
    """Say what changes and for whom, with an example in figures."""
    shift = shift or finding.shifts[0]
    shown = example_change(shift)
    evidence = evidence_phrase(shown)
    if len(shift) > 1 and shown.quoted.metric is not STRONG_WINS:  # That names its players.
        evidence = Prose(evidence, f" {lineup_phrase(shown.case.lineup)}")
    return Prose(headline(finding, shift), ": ", evidence)


def headline(finding: Finding, shift: Sequence[Change]) -> str:
    """Say what changes and for whom, without figures: "games take longer for experts"."""
    return scoped(direction_phrase(shift[0]), shift, finding.changes)


def lineup_phrase(lineup: Lineup) -> str:
    if lineup.level == CUSTOM:
        return f"with {lineup.size} players"
    return f"for {lineup.size} {LEVEL_NAMES[lineup.level]}"


def scoped(clause: str, some: Sequence[Change], every: Sequence[Change]) -> str:
    """End a clause that holds of some changes by saying for whom, unless it holds of every one."""
    scope = scope_phrase([each.case.lineup for each in some], [each.case.lineup for each in every])
    return joined([clause, scope], " ")


def scope_phrase(some: Sequence[Lineup], every: Sequence[Lineup], in_full: bool = False) -> str:
    """Name some line-ups by what they have in common, or say nothing if they are all there are.

    If they have nothing in common, they are listed only when they are wanted `in_full`.
    """
    if len(some) == len(every):
        return ""
    if len(some) == 1:
        return lineup_phrase(some[0])
    levels, sizes = dict.fromkeys(each.level for each in some), sorted({each.size for each in some})
    who, how_many = prose_list(LEVEL_NAMES[level] for level in levels), prose_list(sizes, "or")
    if sum(each.size in sizes for each in every) == len(some):
        return f"with {how_many} players"
    if sum(each.level in levels for each in every) == len(some):
        return f"for {who}"
    if len(levels) * len(sizes) == len(some):
        return f"for {how_many} {who}"
    if in_full:
        counts = {own: [each.size for each in some if each.level == own] for own in levels}
        groups = (f"{prose_list(counts[own], 'or')} {LEVEL_NAMES[own]}" for own in levels)
        return f"for {prose_list(groups)}"
    return f"in {'most' if 2 * len(some) > len(every) else 'some'} cases"


def steady_clauses(steady: Sequence[Finding]) -> list[str]:
    """Speak of the headline metrics that are not shown to shift, together where they are alike."""
    alike: dict[tuple[str, str], list[str]] = {}
    for finding in steady:
        if forms := steady_forms(finding):
            alike.setdefault(forms, []).append(SUBJECTS[finding.metric])
    return [forms[len(own) > 1].format(prose_list(own)) for forms, own in alike.items()]


def steady_forms(finding: Finding) -> tuple[str, str] | None:
    """Word what holds of a metric that does not shift, for one subject and for several."""
    same, unsure = finding.with_outcome(SAME), finding.with_outcome(UNDECIDED)
    if same:
        rest = "; for the rest it is too close to call" if unsure else ""
        one, several = (scoped(f"{{}} hardly change{s}", same, finding.changes) for s in ("s", ""))
        return one + rest, several + rest
    way, *other_ways = {sure_direction(each, len(unsure)) for each in unsure} or {""}
    if way and not other_ways:
        doubt = ", but it is too close to call whether by enough to notice"
        return f"{{}} {way}s{doubt}", f"{{}} {way}{doubt}"
    if unsure:
        doubt = "it is too close to call whether {} change"
        return f"{doubt}s enough to notice", f"{doubt} enough to notice"
    caveats = [each.caveat for each in finding.changes if each.caveat]
    if set(caveats) == {Caveat.UNUSED}:
        return None
    why = "no player is shown to be the strongest"
    if any(is_handicapped(each.before.table) for each in finding.changes):
        why = "the handicap hides who plays better"
    why = next((WHY_UNJUDGED[each] for each in caveats if each is not Caveat.UNUSED), why)
    return (f"{{}} cannot be judged, because {why}",) * 2


def sure_direction(change: Change, among: int) -> str:
    """Say which way a figure is shown to move, by however little, or nothing if it is not."""
    if change.difference.p_value(0) > ALPHA * change.look.share / among:
        return ""
    return "rise" if change.difference.value > 0 else "fall"


def gain_clauses(variant: Variant) -> list[str]:
    """Say whom the variant helps and whom it hurts most, if those given with --play differ."""
    differing = Measurement.of(each for each in variant.wins if not all_alike(each.table.by_team))
    players = sorted(map(Finding, differing.by("metric")), key=lambda each: -each.importance)
    helped, hurt = (
        [shift_clause(each) for each in players if each.shifts and each.shifts[0][0].verdict == way]
        for way in (HIGHER, LOWER)
    )
    outcomes = {each.outcome for each in differing if each.is_sound}
    if helped or hurt or not outcomes:
        return [*helped[:1], *hurt[:1]]
    if outcomes == {SAME}:
        return ["nobody gains enough to notice"]
    return ["it is too close to call whether anybody gains enough to notice"]


def unused_clauses(variant: Variant) -> list[str]:
    """Say where the rule makes no difference because the players never use it, if anywhere."""
    lengths = variant.finding_on(MINUTES)
    unused, options = lengths.with_outcome(Caveat.UNUSED), variant.changed_options
    habits = ""
    if set(options) <= HABITS.keys():
        habits = prose_list((HABITS[key] for key in options), "or")
    if not unused:
        return [f"the rule matters only to players who {habits}"] if habits else []
    lead = scoped("nothing changes", unused, lengths.changes)
    if habits:
        return [f"{lead}, but only because these players never {habits}; people may"]
    return [f"{lead}, because the rule never came into play"]


def retuning_clauses(variant: Variant) -> list[str]:
    """Say what becomes of each large change among retuned players, the most altered first."""
    retuned = variant.changes.where(table=RETUNED)
    if not retuned:
        return []
    checks = []
    for finding in variant.findings:
        # Skill among the players given with --play is measured against other opponents.
        levels = (SKILLED,) if finding.metric is SKILL else (SKILLED, CUSTOM)
        own = [
            (*retuning_outcome(old, new), old, new)
            for old in finding.changes
            if old.matters and old.case.level in levels
            for new in retuned.where(metric=finding.metric.name, players=old.case.lineup.size)
            if new.is_sound
        ]
        checks += sorted(own, key=lambda check: check[0])[:1]
    lead = "among players tuned afresh for each set of rules"
    clauses = [
        Prose(
            f"{lead}, the change in {in_sentence(old.metric.label)} {outcome}: ",
            instead_of(new),
            f" with {new.case.lineup.size} players",
        )
        for _, outcome, old, new in sorted(checks, key=lambda check: check[0])
    ]
    known = {finding.metric.group for finding in variant.findings}
    unseen = [
        each for each in largest_findings(retuned.by("metric")) if each.metric.group not in known
    ]
    clauses[1:1] = [Prose(f"{lead}, ", shift_clause(each)) for each in unseen[:1]]
    return [*clauses] or [f"{lead}, no further change is shown"]


def retuning_outcome(original: Change, retuned: Change) -> tuple[int, str]:
    """Say what retuning does to a change that matters, with a rank: 0 is the most surprising."""
    kept = retuned.difference.value / original.difference.value
    if retuned.verdict == SAME:
        return 1, "is too small to notice"
    if retuned.matters and kept < 0:
        return 0, "reverses"
    if SIMILAR <= kept <= 1 / SIMILAR and retuned.matters:
        return 4, "is much the same"
    differs = shown_signs([retuned.difference - original.difference]) != [0]
    if differs and kept > 0 and not SIMILAR <= kept <= 1 / SIMILAR:
        return 2, "is smaller" if kept < 1 else "is larger"
    return 3, "is too close to call"


def target_sentences(comparison: Comparison) -> list[str]:
    """Say who meets the targets, and how many of the first one's games overrun."""
    if not (comparison.targets and (lineup := comparison.example)):
        return []
    baseline, *sides = comparison.sides
    surely, perhaps = (
        [side for side in sides if comparison.status_of(side) == status]
        for status in (SURELY, PERHAPS)
    )
    wanted = "the targets" if comparison.targets[1:] else wanted_phrase(comparison.targets)
    names = prose_list(f"“{side.name}”" for side in surely)
    answer = f"{names} {'meet' if surely[1:] else 'meets'} {wanted}"
    if not surely:
        is_settled = all(comparison.status_of(side) == MISSED for side in sides)
        verb = "meet" if is_settled else "surely meet"
        answer = f"none of the variants {verb}s {wanted}"
        if len(sides) == 1:
            answer = f"“{sides[0].name}” does not {verb} {wanted}"
    if perhaps:
        names = prose_list(f"“{side.name}”" for side in perhaps)
        answer += f"; {names} may, but it is too close to call"
    if comparison.status_of(baseline) == SURELY:
        answer += f"; the unchanged rules {'do too' if surely else 'do'}"
    answer = f"{capitalise(lineup_phrase(lineup))}, {answer}."
    overruns = (
        overrun_sentences(side.cases[lineup], comparison.targets, f"“{side.name}”")
        for side in surely
    )
    others = [side for side in sides if side not in surely]
    return [answer, *elsewhere_sentences(comparison, others), *next(overruns, [])]


def elsewhere_sentences(comparison: Comparison, sides: Sequence[Side]) -> list[str]:
    """Say in one sentence for whom some sides do meet the targets, if any of them does."""
    names: dict[str, list[str]] = {}
    for side in sides:
        if where := where_met(comparison, side):
            only = "" if PERHAPS in comparison.statuses_of(side).values() else "only "
            names.setdefault(only + where, []).append(f"“{side.name}”")
    wanted = "the targets" if comparison.targets[1:] else "the target"
    clauses = (
        f"{prose_list(own)} {'meet' if own[1:] else 'meets'} {wanted} {where}"
        for where, own in names.items()
    )
    return [sentence("; ".join(clauses))] if names else []


def where_met(comparison: Comparison, side: Side) -> str:
    """Name the line-ups for which a side surely meets every target, if there are any."""
    statuses = comparison.statuses_of(side)
    if not (met := [lineup for lineup, status in statuses.items() if status == SURELY]):
        return ""
    return scope_phrase(met, list(statuses), in_full=True) or "for all these players"


def next_step(comparison: Comparison) -> str:
    """Say what a designer might do with the answer."""
    if not comparison.played:
        return ""
    if not (variants := [each for each in comparison.played if each.changed_options]):
        return "Change at least one rule, and compare again."
    sides = [variant.side for variant in variants]
    if all(any(case.breakdown for case in side.cases.values()) for side in sides):
        return "Change the rules so that the game does not break down, and compare again."
    if comparison.targets and not any(comparison.status_of(side) == SURELY for side in sides):
        step = "try other rules, or let the design command search for some"
        if any(where_met(comparison, side) for side in sides):
            step = f"try with people any rules that are on target for your players; or else {step}"
        return sentence(step)
    if not any(variant.findings for variant in variants) and any(
        each.outcome == UNDECIDED and each.difference.known and each.is_main
        for variant in variants
        for each in variant.changes
    ):
        return "For a surer answer, compare again with more games, such as --games 100k."
    which = "Try the rules you like best" if sides[1:] else "If you like these changes, try them"
    return f"{which} with people."
