"""Finds the tables at which the game breaks down, so that a report can say so before anything else.

Each table is judged alone: pooled with healthy ones, a broken table would look merely unusual.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reports.page import Block, Cell, Finding, Grid
from reports.stats.estimates import rate, ratio, read_counter
from reports.stats.statistic import Statistic
from reports.studies.captions import INTERVALS_NOTE, changes_in_brief
from reports.studies.cautions import too_many_stalls
from reports.studies.naming import full_name, handicaps_of, namesake_key, without_copies
from reports.wording import counted, estimate_cell, format_value, join_sentences, prose_list
from simulator.results.saved_study import PlayedTable
from simulator.rules.options import Rules

TROUBLE_GRID = "trouble"

# Each of these is beyond what the built-in strategies reach under the official rules, even at a
# table of ten, where the pile is at its thinnest.
MAX_HAND_GROWTH = 18  # Cards, above the largest hand that is dealt.
MAX_ROW_GROWTH = 10  # Cards, above the size that the row is refilled to.
MAX_RESHUFFLES_PER_PLAYER = 5  # In a round.

NO_GUIDE = (
    "Where the game breaks down, the playing time and the other figures are no guide to how it "
    "would feel to play."
)
STALLS_NOTE = "They count as games that nobody won, so win rates and lengths are understated."


@dataclass(frozen=True)
class Trouble:
    """One way in which a game can break down."""

    heading: str  # Of its column in the grid.
    counter: str
    per: str  # The counter that it is divided by.
    limit: Callable[[PlayedTable], float]
    opening: str
    evidence: str  # Has a {} for the figure.

    @property
    def is_stalling(self) -> bool:
        return self.counter == "unfinished"

    def measure(self, table: PlayedTable) -> Statistic:
        counter, per = (read_counter(table.tally, f"game.{n}") for n in (self.counter, self.per))
        return (rate if self.is_stalling else ratio)(counter, per, table.tally.deals)

    def affects(self, table: PlayedTable) -> bool:
        """Say whether a table is shown to be over the limit. One stalled game shows it."""
        measured, limit = self.measure(table), self.limit(table)
        return measured.value > limit and (self.is_stalling or (measured.estimate.low or 0) > limit)


def largest_hand_dealt(table: PlayedTable) -> float:
    return max(handicaps_of(each).get("cards", table.rules.hand_size) for each in table.players)


STALLING = Trouble(
    heading="Unfinished games",
    counter="unfinished",
    per="games",
    limit=lambda table: 0,
    opening="Games stall",
    evidence="{} ended with no winner",
)
EXCESSES = (
    Trouble(
        heading="Largest hand in a game",
        counter="largest_hand",
        per="games",
        limit=lambda table: largest_hand_dealt(table) + MAX_HAND_GROWTH,
        opening="Hands pile up",
        evidence="the largest hand of a game averages {} cards",
    ),
    Trouble(
        heading="Reshuffles in a round",
        counter="reshuffles",
        per="rounds",
        limit=lambda table: MAX_RESHUFFLES_PER_PLAYER * len(table.players),
        opening="The pile keeps running out",
        evidence="the discards are reshuffled {} times in an average round",
    ),
    Trouble(
        heading="Longest row in a game",
        counter="largest_row",
        per="games",
        limit=lambda table: table.rules.row_size + MAX_ROW_GROWTH,
        opening="The centre row grows very long",
        evidence="the longest row of a game averages {} cards",
    ),
)
TROUBLES = (STALLING, *EXCESSES)


def breaks_down(table: PlayedTable) -> bool:
    """Say whether a table is in such trouble that its other figures describe no playable game."""
    stalls = too_many_stalls(STALLING.measure(table).value)
    return stalls or any(trouble.affects(table) for trouble in EXCESSES)


def trouble_warnings(tables: Sequence[PlayedTable], baseline: Rules) -> list[Finding]:
    """Give one warning for each kind of trouble, with figures for the table that has it worst."""
    warnings, named = [], None
    for trouble in TROUBLES:
        if affected := [table for table in tables if trouble.affects(table)]:
            worst = max(affected, key=lambda table: trouble.measure(table).value)
            place = "that same table" if worst is named else table_phrase(worst, tables, baseline)
            warnings.append(warning(trouble, worst, place, len(affected), len(tables)))
            named = worst
    if len(tables) > 1 and any(map(breaks_down, tables)):
        warnings.append(Finding(NO_GUIDE, [TROUBLE_GRID]))
    return warnings


def warning(trouble: Trouble, worst: PlayedTable, place: str, affected: int, total: int) -> Finding:
    """Say what goes wrong and where, given the worst table and the words that name it."""
    where = "" if total == 1 else f" at {place}"
    if affected > 1:
        which = f"all {total} tables" if affected == total else f"{affected} of the {total} tables"
        where = f" at {which}. It is worst at {place}"
    figure = format_value(trouble.measure(worst).estimate, percent=trouble.is_stalling)
    text = f"{trouble.opening}{where}: {trouble.evidence.format(figure)}."
    if trouble.is_stalling:
        text = join_sentences(text, limits_sentence(worst), STALLS_NOTE)
    return Finding(text, [TROUBLE_GRID])


def limits_sentence(table: PlayedTable) -> str:
    """Say which of the rules' two limits ended a table's unfinished games."""
    tally, rules = table.by_team.tally, table.rules
    stalled_rounds = tally["game.rounds"].sum() - tally["player.round_wins"].sum()
    limits = []
    if stalled_rounds:
        limits.append(f"turn_limit={rules.turn_limit}")
    if stalled_rounds < tally["game.unfinished"].sum():
        limits.append(f"round_limit={rules.round_limit}")
    return f"They were given up at {prose_list(limits, 'or')}."


def table_phrase(table: PlayedTable, tables: Sequence[PlayedTable], baseline: Rules) -> str:
    """Name a table by its players, and by its rules if the study's tables differ in those."""
    rules = rules_clause(table, tables, baseline)
    return f"the table of {players_phrase(table)}{rules and ','}{rules}"


def rules_clause(table: PlayedTable, tables: Sequence[PlayedTable], baseline: Rules) -> str:
    """Name a table's rules, after a space, if the study's tables differ in those."""
    if table.rules != baseline:
        return f" under {changes_in_brief(baseline, table.rules)}"
    return " under the baseline rules" if any(each.rules != baseline for each in tables) else ""


def players_phrase(table: PlayedTable) -> str:
    """List who sits at a table, counting the copies of a player: "tuned and 3 casual players"."""
    copies = Counter(map(namesake_key, table.players))
    counts = {full_name(each): copies[namesake_key(each)] for each in without_copies(table.players)}
    return prose_list(
        name if count == 1 else counted(count, f"{name} player") for name, count in counts.items()
    )


def trouble_blocks(tables: Sequence[PlayedTable], baseline: Rules) -> list[Block]:
    """List the tables that are in trouble in a grid, if there are any."""
    rows = [
        [
            Cell(table_phrase(table, tables, baseline).removeprefix("the table of ")),
            *(trouble_cell(trouble, table) for trouble in TROUBLES),
        ]
        for table in tables
        if any(trouble.affects(table) for trouble in TROUBLES)
    ]
    columns = ["Table", *(trouble.heading for trouble in TROUBLES)]
    caption = join_sentences("Bold marks the trouble. Sizes are averages.", INTERVALS_NOTE)
    return [Grid("Tables in trouble", columns, rows, caption, slug=TROUBLE_GRID)] if rows else []


def trouble_cell(trouble: Trouble, table: PlayedTable) -> Cell:
    estimate = trouble.measure(table).estimate
    return estimate_cell(estimate, trouble.is_stalling, strong=trouble.affects(table))
