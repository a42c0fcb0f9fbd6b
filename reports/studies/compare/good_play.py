"""Says how good play changes, from the habits of the learners on the two sides."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from reports.page import Block, Cell, Finding, Grid
from reports.stats.estimates import Numbers, rate, read_counter, with_learners
from reports.stats.statistic import Statistic
from reports.stats.verdicts import HIGHER, LOWER, Band, Verdict, change_claim, verdicts
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.compare.changes import TableKind, TablePair, Variant, example_table_kind
from reports.studies.compare.grids import verdict_note
from reports.studies.compare.saved import LevelTable
from reports.studies.learning import failures_at
from reports.studies.trouble import breaks_down
from reports.wording import estimate_cell, format_distinctly, join_sentences
from simulator.results.saved_study import PlayedTable
from simulator.rules.options import Rules

BAND = Band(0.03)
MOST_TOLD = 2
NOTE = "A change matters beyond 3 percentage points. A habit that the rule dictates is left out."

Counter = Callable[[str], Numbers]  # Reads a counter by bucket, added up over the players.


class Habit(NamedTuple):
    """Something that a player does in a share of their chances."""

    label: str
    phrase: str  # Has a {} for the figure.
    counts: Callable[[Counter], tuple[Numbers, Numbers]]  # The times, and the chances.
    compares: Callable[[Rules, Rules], bool]  # Whether it is open to choice under both.


def same_wilds(before: Rules, after: Rules) -> bool:
    """Say whether both decks have the same wilds. Otherwise the deck sets the habit."""
    old, new = ((each.wild_dos_copies, each.wild_number_copies) for each in (before, after))
    return any(old) and old == new


HABITS = (
    Habit(
        "Draws by choice, in turns with a match on offer",
        "draws by choice in {} of the turns that offer a match",
        lambda count: (
            count("player.draws") - count("game.turns_without_match"),
            count("game.turns") - count("game.turns_without_match"),
        ),
        lambda before, after: not (before.must_match or after.must_match),
    ),
    Habit(
        "Turns that end with a wild kept in hand",
        "keeps a wild in hand at the end of {} of its turns",
        lambda count: (count("player.wilds_kept"), count("player.turns")),
        same_wilds,
    ),
    Habit(
        "Doubles, among matches",
        "makes {} of its matches with doubles",
        lambda count: (count("player.doubles"), count("player.matches")),
        lambda *sides: all("off" not in (s.double_match, s.single_match) for s in sides),
    ),
    Habit(
        "Colour bonuses, among matches",
        "earns a colour bonus with {} of its matches",
        lambda count: (count("player.bonuses"), count("player.matches")),
        lambda before, after: before.colour_bonus == after.colour_bonus != "off",
    ),
)


class HabitChange(NamedTuple):
    habit: Habit
    before: Statistic
    after: Statistic
    verdict: Verdict


class GoodPlay(NamedTuple):
    """How a variant changes the learners' habits at one kind of table."""

    kind: TableKind
    changes: list[HabitChange]
    slug: str


def measure(habit: Habit, table: PlayedTable) -> Statistic:
    def count(name: str) -> Numbers:
        by_bucket = read_counter(table.tally, name)
        return by_bucket.sum(axis=1) if by_bucket.ndim > 1 else by_bucket

    return with_learners(rate(*habit.counts(count), table.tally.deals), table.tally)


def shows_good_play(table: PlayedTable) -> bool:
    """Say whether a table is all learners who passed evaluation and have no trait but a pace."""
    learnt = all(
        each.evaluation and each.settings["traits"].keys() <= {"pace"} for each in table.players
    )
    return learnt and not failures_at(table) and not breaks_down(table)


def good_play(variant: Variant) -> GoodPlay | None:
    """Compare the habits at the middle one of the tables of learners, if there are any."""
    pairs: dict[TableKind, TablePair] = {
        TableKind(pair.tags.table, pair.tags.players): pair
        for pair in variant.table_pairs
        if isinstance(pair.tags, LevelTable)
        and all(map(shows_good_play, (pair.before, pair.after)))
    }
    if not pairs:
        return None
    kind = example_table_kind(list(pairs))
    before, after = pairs[kind].before, pairs[kind].after
    habits = [habit for habit in HABITS if habit.compares(before.rules, after.rules)]
    values = [(measure(habit, before), measure(habit, after)) for habit in habits]
    share = pairs[kind].look.share
    judged = verdicts([change_claim(old, new, BAND)._replace(share=share) for old, new in values])
    changes = [
        HabitChange(h, *v, verdict) for h, v, verdict in zip(habits, values, judged, strict=True)
    ]
    return GoodPlay(kind, changes, f"good-play-{variant.side_number}") if changes else None


def good_play_finding(variant: Variant) -> Finding | None:
    """Give the habits that change most, if any is shown to."""
    if not (play := good_play(variant)) or variant.changed_no_game:
        return None
    moved = [each for each in play.changes if each.verdict in (HIGHER, LOWER)]
    moved.sort(key=lambda each: -abs(each.after.value - each.before.value))
    if not moved:
        return None
    first, *others = map(change_phrase, moved[:MOST_TOLD])
    who = f"at a table of {play.kind.size}, a player who has learnt the rules"
    text = f"good play changes: {who} {first}"
    return Finding(". It ".join([text, *others]), [play.slug])


def change_phrase(change: HabitChange) -> str:
    old, new = format_distinctly(change.before, change.after, percent=True)
    return f"{change.habit.phrase.format(new)}, instead of {old}"


def good_play_grids(variants: Sequence[Variant]) -> list[Block]:
    """List the learners' habits before and after each variant."""
    columns, caption = (
        ["Habit", "Before", "After", "Change", "Verdict"],
        join_sentences(INTERVALS_NOTE, NOTE),
    )
    return [
        Grid(
            f"Habits with {variant.name}, at a {play.kind}",
            columns,
            [*map(habit_cells, play.changes)],
            caption,
            slug=play.slug,
            ends_in_verdict=True,
        )
        for variant in variants
        if (play := good_play(variant))
    ]


def habit_cells(change: HabitChange) -> list[Cell]:
    habit, before, after, verdict = change
    difference = (after - before).estimate
    note = verdict_note(verdict, difference, BAND.half_width(before.value), percent=True)
    return [
        Cell(habit.label),
        estimate_cell(before.estimate, percent=True),
        estimate_cell(after.estimate, percent=True),
        estimate_cell(difference, percent=True, signed=True),
        Cell(verdict, note=note, strong=verdict in (HIGHER, LOWER)),
    ]
