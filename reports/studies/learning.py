"""Says when a player failed to learn a table's rules, so that its play is not trusted."""

import math
from collections.abc import Sequence

from reports.studies.cautions import too_many_stalls
from reports.studies.trouble import rules_clause
from reports.wording import counted, prose_list
from simulator.results.learnt import Exam
from simulator.results.saved_study import Entrant, PlayedTable
from simulator.rules.options import Rules

SURE = 2  # Standard errors above a fair share, for a learner to have beaten `greedy`.
MOST_NAMED = 3
METHOD = (
    "A player that learns is trained for each rule set and table size, with the same allowance of "
    "practice. Where rounds are very long, that makes fewer rounds. Intervals cover the luck of "
    "the deals, and not the luck of training."
)


def failure_of(exam: Exam, fair_share: float) -> str:
    """Say what a learner did wrong in its exam, or nothing if it passed."""
    if too_many_stalls(exam["own_stalls"] / exam["own_games"]):
        return "stalls when it plays itself"
    error = math.sqrt(fair_share * (1 - fair_share) / exam["games"])
    passed = exam["wins"] / exam["games"] > fair_share + SURE * error
    return "" if passed else "is not shown to beat greedy"


def exam_of(player: Entrant) -> Exam | None:
    return player.settings.get("exam") if player.settings else None


def failures_at(table: PlayedTable) -> set[str]:
    """Say how learning failed for a table's players, if it did for any."""
    exams = filter(None, map(exam_of, table.players))
    return {failure for exam in exams if (failure := failure_of(exam, table.fair_share))}


def learning_notes(tables: Sequence[PlayedTable]) -> list[str]:
    """Explain training for the Method, if any player had some."""
    return [METHOD] if any(exam_of(each) for table in tables for each in table.players) else []


def learning_warnings(tables: Sequence[PlayedTable], baseline: Rules) -> list[str]:
    """Give one warning for each way in which learning failed, which says where."""
    places: dict[str, dict[str, None]] = {}
    for table in tables:
        for failure in sorted(failures_at(table)):
            place = f"with {len(table.players)} players{rules_clause(table, tables, baseline)}"
            places.setdefault(failure, {})[place] = None
    return [
        f"Learning failed {places_phrase(list(own))}: the learner {failure}. Nothing should be "
        "concluded from its play there. More training, as in learner:training=2m, may help; or "
        "these rules may leave little to learn."
        for failure, own in places.items()
    ]


def places_phrase(places: list[str]) -> str:
    named, rest = places[:MOST_NAMED], len(places) - MOST_NAMED
    return prose_list([*named, f"in {counted(rest, 'other case')}"] if rest > 0 else named)
