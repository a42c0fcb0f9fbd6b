"""Says when a player failed to learn a table's rules, so that its play is not trusted."""

import math
from collections.abc import Sequence

from reports.studies.cautions import too_many_stalls
from reports.studies.trouble import rules_clause
from reports.wording import counted, prose_list
from simulator.results.learnt import Evaluation
from simulator.results.saved_study import PlayedTable
from simulator.rules.options import Rules

SURE = 2  # Standard errors above a fair share, for a learner to have beaten `greedy`.
MOST_NAMED = 3
TRAINING = (
    "A player that learns is trained for each rule set and table size, with the same allowance of "
    "practice. Where rounds are very long, that makes fewer rounds."
)
SEVERAL = (
    "Learners differ by the luck of their training, so each of their tables is shared between {} "
    "of them, trained apart. Intervals and verdicts cover that luck as well as the deals'."
)
ONE = "The figures are those of that one player, and another training_seed makes another."
ONLY_LEARNERS = (
    "These figures are for these very learners. Others, trained with another training_seed, differ "
    "by more than the intervals show. To judge the rules, use compare, which trains several."
)
ONE_TO_JUDGE = (
    "This study was played with only one learner for each rule set, so what it says of their "
    "tables may be the luck of training. Run it again, and several will be trained."
)


def failure_of(evaluation: Evaluation, fair_share: float) -> str:
    """Say what a learner did wrong in its evaluation, or nothing if it passed."""
    if too_many_stalls(evaluation["own_stalls"] / evaluation["own_games"]):
        return "stalls when it plays itself"
    error = math.sqrt(fair_share * (1 - fair_share) / evaluation["games"])
    passed = evaluation["wins"] / evaluation["games"] > fair_share + SURE * error
    return "" if passed else "is not shown to beat greedy"


def failures_at(table: PlayedTable) -> set[str]:
    """Say how learning failed for a table's players, if it did for any."""
    evaluations = filter(None, (player.evaluation for player in table.players))
    return {failure for each in evaluations if (failure := failure_of(each, table.fair_share))}


def learner_counts(tables: Sequence[PlayedTable]) -> set[int]:
    """Count the learners that shared each table at which one sat."""
    learnt = (table for table in tables if any(player.evaluation for player in table.players))
    return {len(table.tally.learners) or 1 for table in learnt}


def learning_notes(tables: Sequence[PlayedTable]) -> list[str]:
    """Explain training for the Method, if any player had some."""
    if not (counts := learner_counts(tables)):
        return []
    how_many = " to ".join(map(str, sorted({min(counts), max(counts)})))
    return [f"{TRAINING} {ONE if counts == {1} else SEVERAL.format(how_many)}"]


def lone_learner_warnings(tables: Sequence[PlayedTable]) -> list[str]:
    """Warn if a study that judges rules rests on one learner, as a stored one may."""
    return [ONE_TO_JUDGE] if 1 in learner_counts(tables) else []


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
