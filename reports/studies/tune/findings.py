"""Says in sentences whether tuning helped, and which habits a person could copy."""

from collections.abc import Sequence
from typing import Literal

from reports.page import Finding
from reports.studies.naming import conditions_of, full_name
from reports.studies.tune.gains import Strength, TipRow
from reports.wording import format_exact_share, format_value, format_win_rate, prose_list

STRENGTH_GRID, TIPS_GRID = "strength-on-fresh-deals", "habits-worth-copying"
TIPS_IN_FINDINGS, OPPONENTS_IN_FINDINGS = 2, 3
NOT_MEASURED = "The tuned strategy has not been tried on fresh deals, so its strength is unknown."
NO_GAIN = "Keep the original, or search again with more --generations or --trial-games."
SEARCH_LONGER = "To gain more, search again with more --generations or --trial-games."
START_UNKNOWN = (
    "The weights that the search began from were not measured, so part of any gain may be theirs."
)
NO_TIPS = "No single habit is shown to be worth anything on its own."


def findings(strength: Strength | None, tips: Sequence[TipRow], tips_tried: bool) -> list[Finding]:
    """Give the tuned player's strength, where that came from, and then the best tips."""
    if not strength:
        return [Finding(NOT_MEASURED)]
    sentences = [strength_finding(strength), origin_finding(strength)]
    if 1 not in strength.whole_gains:
        sentences.append(Finding(NO_GAIN))
    elif strength.start_is_known and 1 not in strength.search_gains:
        sentences.append(Finding(SEARCH_LONGER))
    sentences += [tip_finding(tip) for tip in tips[:TIPS_IN_FINDINGS]]
    if tips_tried and not tips:
        sentences.append(Finding(NO_TIPS))
    return sentences


def headline(strength: Strength) -> str:
    """Say whether the search helped, in few enough words for a chart's title.

    If its starting point was not measured, only the result and the original can be compared.
    """
    signs, subject, baseline = strength.search_gains, "The search", "its starting point"
    if not strength.start_is_known:
        signs, subject, baseline = strength.whole_gains, "The tuned strategy", "the original"
    if signs == {0}:
        return f"{subject} is not shown to have improved on {baseline}"
    outcome = "improved on" if 1 in signs else "did worse than"
    return f"{subject} {outcome} {baseline}{' against some opponents' if len(signs) > 1 else ''}"


def strength_finding(strength: Strength) -> Finding:
    """Give the tuned player's win rates, and the fair share if it is not half."""
    conditions = conditions_of(strength.player, without=strength.adjusted)
    tuned = f"the tuned strategy (with {conditions})" if conditions else "the tuned strategy"
    text = f"{headline(strength)}. On fresh deals, {tuned} wins {wins_phrase(strength, 'after')}"
    if strength.fair_share < 0.5:
        text += f", where a fair share is {format_exact_share(strength.fair_share)}"
    return Finding(f"{text}.", [STRENGTH_GRID])


def origin_finding(strength: Strength) -> Finding:
    """Say how the player did as given, and how the search's starting weights did if they differ."""
    name = full_name(strength.player)
    text = f"Untuned, {name} wins {wins_phrase(strength, 'before')}."
    if strength.began_elsewhere:
        text = (
            f"The search began from dossim's own starting weights, which already win "
            f"{wins_phrase(strength, 'start')}. {text}"
        )
    elif not strength.start_is_known:
        text += f" {START_UNKNOWN}"
    return Finding(text, [STRENGTH_GRID])


def wins_phrase(strength: Strength, stage: Literal["before", "start", "after"]) -> str:
    """Give the win rates at one stage of tuning, against the first few opponents."""
    return prose_list(
        f"{format_win_rate(row[stage].estimate)} of games against "
        f"{full_name(strength.opponents[row['opponent']])}"
        for row in strength.rows[:OPPONENTS_IN_FINDINGS]
    )


def tip_finding(tip: TipRow) -> Finding:
    """Give one tip, with what the tuned player loses by dropping it."""
    worth = format_value(tip["worth"].scaled(100).estimate)
    text = (
        f"{tip['tip'].rstrip('.')}. Dropping that habit costs the tuned strategy about {worth} in "
        "every 100 games against copies that keep it."
    )
    return Finding(text, [TIPS_GRID])
