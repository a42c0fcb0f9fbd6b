"""Puts measured figures, their changes and their caveats into words, cells and marks."""

from collections.abc import Iterable, Sequence

from reports.measurement.changes import Change
from reports.measurement.figures import Caveat, Figure
from reports.measurement.metrics import SKILL, Metric
from reports.measurement.players import in_sentence
from reports.measurement.skill import is_handicapped
from reports.measurement.targets import (
    MISSED,
    PERHAPS,
    SURELY,
    Judgement,
    overall_status,
)
from reports.page import Cell, Mark, Prose, cited
from reports.stats.verdicts import HIGHER, LOWER, SAME, UNDECIDED
from reports.wording import (
    GRID_DIGITS,
    decimal_places,
    estimate_cell,
    format_distinctly,
    format_number,
    format_value,
    join_sentences,
    metric_heading,
    prose_list,
    unit_after,
)
from reports.words.targets import range_phrase, shared_decimals

WHY_UNJUDGED = {
    Caveat.INAPPLICABLE: "it does not apply under these rules",
    Caveat.STALLS: "games get stuck, which distorts the figures",
    Caveat.BROKEN: "the game breaks down",
    Caveat.UNLEARNT: "the experts failed to learn the rules",
    Caveat.OUTPLAYED: "the expert plays these rules badly, and can win less than a fair share",
    Caveat.TEAMS: "a team's figure cannot be compared with one player's",
    Caveat.UNUSED: "these players never use the rule",
    Caveat.LENGTH: "it may only follow the number of rounds",
}
CAVEAT_SIGNS = dict(zip(Caveat, "–!!††*○~", strict=True))
BREAKDOWNS = (Caveat.STALLS, Caveat.BROKEN)
MARKS: dict[str, Mark] = {
    HIGHER: Mark("▲", "higher, by enough to notice", "higher"),
    LOWER: Mark("▼", "lower, by enough to notice", "lower"),
    SAME: Mark("=", "about the same"),
    UNDECIDED: Mark("?", "may or may not have changed enough to notice"),
    SURELY: Mark("✓", "meets the target", "good"),
    MISSED: Mark("✗", "misses the target", "bad"),
    PERHAPS: Mark("≈", "too near the edge of the target to tell"),
} | {
    caveat: Mark(
        CAVEAT_SIGNS[caveat], f"not judged: {why}", "bad" if caveat in BREAKDOWNS else "plain"
    )
    for caveat, why in WHY_UNJUDGED.items()
}


def figure_cell(figure: Figure, strong: bool = False) -> Cell:
    """Give a figure with its range, or else the reason why it would mislead."""
    if figure.caveat:
        return Cell(figure.caveat.value, anchor=figure.anchor)
    estimate, is_rate = figure.statistic.estimate, figure.metric.is_rate
    return estimate_cell(estimate, is_rate, strong=strong, anchor=figure.anchor)


def score_cell(figure: Figure, topic: Sequence[Judgement] = (), is_cited: bool = True) -> Cell:
    """Give a figure in a scorecard, marked against its targets or else against any baseline.

    `topic` has the judgements of its metric in every case.
    """
    judgements = [each for each in topic if each.case is figure.case]
    own = figure.after if isinstance(figure, Change) else figure
    outcome: str = figure.caveat or ""
    if judgements and not own.caveat:
        outcome = overall_status(judgements)
    elif isinstance(figure, Change) and (figure.caveat or figure.difference.known):
        outcome = figure.outcome
    mark = MARKS.get(outcome)
    if own.caveat:
        return Cell("", mark=mark)
    text = format_value(own.statistic.estimate, own.metric.is_rate)
    if judgements and own.statistic.known:
        aligned = format_number(own.statistic.value, shared_decimals(topic), own.metric.is_rate)
        text = max(aligned, text, key=lambda each: len(each.partition(".")[2]))
    return Cell(cited(text, figure.anchor) if is_cited else text, own.statistic.value, mark=mark)


def topic_cell(metric: Metric, judgements: Sequence[Judgement] = ()) -> Cell:
    """Head a scorecard's rows with their metric, what it means, and what is wanted of it."""
    ranges = dict.fromkeys(range_phrase(each.target) for each in judgements)
    wanted = f"Wanted: {prose_list(ranges)}." if ranges else ""
    return Cell(metric_heading(metric), note=join_sentences(metric.definition, wanted))


def gaps_note(figures: Iterable[Figure]) -> str:
    """Account for the figures that a chart leaves out."""
    reasons = dict.fromkeys(WHY_UNJUDGED[each.caveat] for each in figures if each.caveat)
    return f"Nothing is drawn where {prose_list(reasons, 'or')}." if reasons else ""


def cite(figure: Figure, unit: str = "") -> Prose:
    """Write a figure for a sentence, with any unit."""
    text = format_value(figure.statistic.estimate, figure.metric.is_rate)
    return Prose(cited(text, figure.anchor), unit and f" {unit_after(text, unit)}")


def both_values(change: Change) -> tuple[str, str]:
    """Write the values before and after, so that they differ if the change matters."""
    before, after, is_rate = change.before.statistic, change.statistic, change.metric.is_rate
    if change.matters:
        return format_distinctly(before, after, is_rate)
    return format_value(before.estimate, is_rate), format_value(after.estimate, is_rate)


def instead_of(change: Change, baseline_anchor: str = "") -> Prose:
    """Give a change in figures: "34 minutes instead of 24". Both are in one row unless told."""
    old, new = both_values(change)
    unit = unit_after(new, change.metric.unit_words)
    before = cited(old, baseline_anchor or change.anchor)
    return Prose(cited(new, change.anchor), f" {unit} instead of ", before)


def direction_phrase(change: Change) -> str:
    """Say which way a change that matters went: "games take longer"."""
    metric, rose = change.metric, change.verdict == HIGHER
    plain = f"{in_sentence(metric.label)} {'rises' if rose else 'falls'}"
    phrase = (metric.rise_phrase if rose else metric.fall_phrase) or plain
    if metric is not SKILL:
        return phrase
    if is_handicapped(change.table):
        return f"{phrase} against the handicap"
    if is_handicapped(change.before.table):
        return f"{phrase} (the handicap does not count under these rules)"
    # One who wins less than a fair share is not the strong player under those rules.
    if min(change.before.statistic.value, change.statistic.value) < 0:
        return "a different kind of play is rewarded"
    return phrase


def verdict_cell(change: Change) -> Cell:
    """Give a verdict, with the reason for any that its range might seem to contradict."""
    if change.caveat:
        return Cell(change.outcome, note=WHY_UNJUDGED[change.caveat])
    if not change.difference.known:
        return Cell("not measured")
    return Cell(change.verdict, note=verdict_note(change), strong=change.matters)


def verdict_note(change: Change) -> str:
    difference, is_rate = change.difference.estimate, change.metric.is_rate
    if difference.low is None or difference.high is None:
        return "too few games to tell"
    # The reader compares the bounds as they are printed.
    places = decimal_places(difference, is_rate, GRID_DIGITS) + 2 * is_rate
    low, high = round(difference.low, places), round(difference.high, places)
    band = change.metric.band.half_width(change.before.statistic.value)
    is_beyond, is_inside = low > band or high < -band, -band < low and high < band
    is_real = low * high > 0
    if change.verdict == UNDECIDED:
        if is_beyond or is_inside:
            return "too near the least change that matters to be sure, among so many verdicts"
        doubt = "a real change, but it may" if is_real else "any change may"
        return f"{doubt} be too small to matter; more games would tell"
    if not (is_inside if change.verdict == SAME else is_beyond):
        return "only just, as the unrounded figures show"
    return "a real change, but too small to matter" if is_real and is_inside else ""
