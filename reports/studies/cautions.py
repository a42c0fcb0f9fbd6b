"""The warnings that any report may carry: of an interruption, trouble, or a failure to learn."""

from collections.abc import Iterable, Sequence

from reports.measurement.metrics import has_several_rounds
from reports.measurement.players import HANDICAPS, handicaps_of
from reports.measurement.skill import is_skill_table
from reports.measurement.trouble import TROUBLES, Trouble, breaks_down, failures_at
from reports.page import Cell, Grid, Prose, cited
from reports.stats.estimates import read_counter
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.naming import (
    distinct_names,
    players_phrase,
    rules_clause,
    rules_name,
    table_phrase,
)
from reports.studies.tables import total_games
from reports.wording import counted, estimate_cell, format_value, join_sentences, prose_list
from simulator.invocation import command_line
from simulator.results.saved_study import Entrant, PlayedTable, SavedStudy
from simulator.results.tallies import VALUE_EDGES
from simulator.rules.options import Rules


def incomplete_warnings(study: SavedStudy) -> list[str]:
    """Warn that a study was stopped early, if it was, and say how to finish it."""
    if study.complete:
        return []
    games = total_games(study.tables)
    after_games = f" after {counted(games, 'game')}" if games else ""
    resume = command_line(["resume", study.output.get("directory") or "DIR"])
    return [
        f"This study is incomplete: it was stopped{after_games}, and what follows rests on the "
        f"part that was played. To finish it, run: {resume}"
    ]


def head_start_warnings(tables: Sequence[PlayedTable]) -> list[str]:
    """Warn of each head start that was given at a table where one round settles the game."""
    warnings = (
        idle_head_start_warning(name, table.rules.single_round)
        for table in tables
        if table.tally.deals and first_out_wins(table)
        for name in distinct_names(p for p in table.players if "head_start" in handicaps_of(p))
    )
    return list(dict.fromkeys(warnings))


def first_out_wins(table: PlayedTable) -> bool:
    """Say whether every game went to the winner of its first round, whatever the head starts."""
    rules = table.rules
    if any("score" in (effect.if_ or "") for effect in rules.effects):
        return False  # A head start may then decide who wins that round.
    only_winners_score = rules.scoring != "own-hand" and all(e.do != "score" for e in rules.effects)
    to_target = only_winners_score and not rules.rounds
    return rules.single_round or (to_target and not has_several_rounds(table))


def idle_head_start_warning(name: str, single_round: bool) -> str:
    """Explain why a player's head start cannot win them a game."""
    why = "cannot make up for losing a round when every game ends after the first"
    if single_round:
        why = "does not count with single_round=true, since the round's winner wins the game"
    return f"The head start of {name} {why}. To help them, deal them fewer cards."


def makes_mistakes(player: Entrant) -> bool:
    """Say whether a player has a trait that imitates a person's mistakes."""
    traits = player.settings["traits"]
    return any(value for key, value in traits.items() if key not in (*HANDICAPS, "pace"))


def people_caution(tables: Iterable[PlayedTable]) -> str:
    """Say that the players who stand in for people are assumptions, or nothing if none played."""
    names = prose_list(distinct_names(p for t in tables for p in t.players if makes_mistakes(p)))
    if not names:
        return ""
    return f"The mistakes of {names} are assumptions about people, not measurements of them."


NO_GUIDE = "Where the game breaks down, its other figures are no guide to how it would play."
STALLS_NOTE = "They count as games that nobody won, so win rates and lengths are understated."


def trouble_warnings(tables: Sequence[PlayedTable], baseline: Rules) -> list[str]:
    """Give one warning for each kind of trouble, with figures for the table that has it worst."""
    warnings: list[str] = []
    for trouble in TROUBLES:
        if not (affected := [table for table in tables if trouble.affects(table)]):
            continue
        by_size = sorted(affected, key=lambda table: -trouble.measure(table).value)
        # A table that only measures skill is not one that the reader knows from the scorecard.
        worst = next((table for table in by_size if not is_skill_table(table)), by_size[0])
        where = "" if len(tables) == 1 else f" for {table_phrase(worst, tables, baseline)}"
        if len(affected) > 1:
            names = list(dict.fromkeys(rules_name(each.rules, baseline) for each in affected))
            under = rules_clause(worst, tables, baseline) and f" under {places_phrase(names)}"
            example = where if names[1:] else f" for {players_phrase(worst)}"
            where = f"{under}, {'most of all' if worst is by_size[0] else 'for example'}{example}"
        figure = format_value(trouble.measure(worst).estimate, percent=trouble.is_stalling)
        before, after = trouble.evidence.split("{}")
        anchor = trouble_anchor(trouble, worst, tables)
        text = Prose(f"{trouble.opening}{where}: {before}", cited(figure, anchor), f"{after}.")
        stalls = [limits_sentence(worst), STALLS_NOTE] if trouble.is_stalling else []
        warnings.append(join_sentences(text, *stalls))
    return [*warnings, NO_GUIDE] if len(tables) > 1 and any(map(breaks_down, tables)) else warnings


def trouble_anchor(trouble: Trouble, table: PlayedTable, tables: Sequence[PlayedTable]) -> str:
    place = next(index for index, each in enumerate(tables) if each is table)
    return f"trouble-{place}-{trouble.counter}"


def limits_sentence(table: PlayedTable) -> str:
    """Say which of the limits ended a table's unfinished games."""
    tally, rules = table.by_team.tally, table.rules
    stalled_rounds = tally["game.rounds"].sum() - tally["player.round_wins"].sum()
    # The first bin of those counted may also hold rounds that were a little shorter.
    long_rounds = read_counter(table.tally, "histogram.round_turns")[
        VALUE_EDGES[1:] > rules.turn_limit
    ].sum()
    limits = []
    if stalled_rounds and (long_rounds or not rules.effects):
        limits.append(f"turn_limit={rules.turn_limit}")
    if rules.effects and stalled_rounds > long_rounds:
        limits.append("the limit of 1,000 effects in one turn")
    if stalled_rounds < tally["game.unfinished"].sum():
        limits.append(f"round_limit={rules.round_limit}")
    return f"They were given up at {prose_list(limits, 'or')}."


def trouble_grid(tables: Sequence[PlayedTable], baseline: Rules) -> Grid:
    """List the tables that are in trouble."""

    def cell(trouble: Trouble, table: PlayedTable) -> Cell:
        estimate, anchor = trouble.measure(table).estimate, trouble_anchor(trouble, table, tables)
        is_shown = trouble.affects(table)
        return estimate_cell(estimate, trouble.is_stalling, strong=is_shown, anchor=anchor)

    rows = [
        [Cell(table_phrase(table, tables, baseline)), *(cell(each, table) for each in TROUBLES)]
        for table in tables
        if any(trouble.affects(table) for trouble in TROUBLES)
    ]
    columns = ["Players", *(trouble.heading for trouble in TROUBLES)]
    caption = join_sentences("Bold marks the trouble. Sizes are averages.", INTERVALS_NOTE)
    return Grid("Games in trouble", columns, rows, caption)


MOST_NAMED = 3
TRAINING = (
    "A player that learns is trained for each rule set and table size, with the same allowance of "
    "practice. Where rounds are very long, that makes fewer rounds. It is then tested: learning "
    "has failed unless it is shown to beat greedy, or if it is shown to lose to planner, or stalls "
    "when it plays itself."
)
SEVERAL = (
    "Learners differ by the luck of their training, so each of their tables is shared between {} "
    "of them, trained apart. Intervals and verdicts cover that luck as well as the deals'."
)
ONE = "The figures are those of that one player, and another training_seed makes another."
ONE_TO_JUDGE = (
    "This study was played with only one learner for each rule set, so what it says of their "
    "tables may be the luck of training. Run it again, and several will be trained."
)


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
        f"Learning failed {places_phrase(list(own))}: the learner, which practises the rules to "
        f"play as an expert, {failure}. Nothing should be "
        "concluded from its play there. More training, as in learner:training=2m, may help; or "
        "these rules may leave little to learn."
        for failure, own in places.items()
    ]


def places_phrase(places: list[str]) -> str:
    named, rest = places[:MOST_NAMED], len(places) - MOST_NAMED
    return prose_list([*named, counted(rest, "other")] if rest > 0 else named)
