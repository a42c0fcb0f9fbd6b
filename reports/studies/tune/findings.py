"""Says in sentences whether tuning helped, and which habits a person could copy."""

from collections.abc import Sequence

from reports.studies.tune.gains import StrengthRow, TipRow, gain_signs
from reports.wording import format_exact_share, format_value, format_win_rate

TIPS_IN_FINDINGS, OPPONENTS_IN_FINDINGS = 2, 3
NOT_MEASURED = "The tuned strategy has not been tried on fresh deals, so its strength is unknown."
NO_GAIN = "Keep the original, or search again with more --generations or --trial-games."
NO_TIPS = "No single habit is shown to be worth anything on its own."


def findings(
    strength: Sequence[StrengthRow], tips: Sequence[TipRow], fair_share: float, tips_tried: bool
) -> list[str]:
    """Give the tuned player's strength, and then the best tips."""
    if not strength:
        return [NOT_MEASURED]
    sentences = [strength_finding(strength, fair_share)]
    if 1 not in gain_signs(strength):
        sentences.append(NO_GAIN)
    sentences += [tip_finding(tip) for tip in tips[:TIPS_IN_FINDINGS]]
    if tips_tried and not tips:
        sentences.append(NO_TIPS)
    return sentences


def headline(strength: Sequence[StrengthRow]) -> str:
    """Say whether tuning helped, in few enough words for a chart's title."""
    signs = gain_signs(strength)
    if signs == {1}:
        return "Tuning made the strategy stronger"
    if signs == {0}:
        return "Tuning is not shown to have helped"
    if 1 not in signs:
        return "Tuning made the strategy weaker"
    return "Tuning is shown to help against some opponents only"


def strength_finding(strength: Sequence[StrengthRow], fair_share: float) -> str:
    """Give the win rates against the first few opponents, and the fair share if it is not half."""
    results = "; ".join(
        f"{format_win_rate(row['after'].estimate)} of games against {row['opponent']} "
        f"(before tuning, {format_value(row['before'].estimate, percent=True)})"
        for row in strength[:OPPONENTS_IN_FINDINGS]
    )
    if fair_share < 0.5:
        results += f", where a fair share is {format_exact_share(fair_share)}"
    return f"{headline(strength)}: on fresh deals it wins {results}."


def tip_finding(tip: TipRow) -> str:
    """Give one tip, with its worth in games out of 100."""
    worth = format_value(tip["worth"].scaled(100).estimate)
    return f"{tip['tip'].rstrip('.')}: that is worth about {worth} games in 100."
