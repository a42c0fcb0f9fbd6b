"""Reports what head starts and hand sizes give each player a fair share of the games."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

import pandas as pd

from reports.analysis import Analysis, Row, to_frame, with_caveats
from reports.measurement.players import HANDICAPS
from reports.page import (
    Block,
    Cell,
    ColumnGroup,
    Grid,
    Intervals,
    Mark,
    Page,
    Scorecard,
    Section,
    Series,
    Topic,
    cited,
)
from reports.stats.estimates import win_rate
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import HIGHER, LOWER, SAME, UNDECIDED
from reports.studies.captions import INTERVALS_NOTE, NOTHING_PLAYED, subtitle
from reports.studies.closing import finish_analysis
from reports.studies.handicap.evenness import EVEN_WITHIN, Attempt, SearchResult
from reports.studies.handicap.findings import (
    cited_share,
    findings,
    next_step,
    setup_anchor,
    sheet_command,
    unaided_label,
)
from reports.studies.handicap.saved import notes_of
from reports.studies.naming import conditions_of
from reports.studies.tables import total_games
from reports.wording import count_cell, format_exact_share, join_sentences, player_cell, prose_list
from reports.words.figures import MARKS, figure_cell, gaps_note
from simulator.results.saved_study import SavedStudy

METHOD = (
    "A handicap is a head start in points, a smaller hand, or both. The search tries head starts "
    "first, and other hand sizes only if none will do. Its closest handicaps are then played on "
    "fresh deals, since the best of many tries looks better than it is. A game is even when each "
    "player's share of the games that finish is within 2 percentage points of a fair share."
)
SEARCH_NOTE = "The closest of many tries may be flattered by luck: trust the result above."
STAND_INS = (
    "Each name is that of a computer player, which stands in for a person; any mistakes that it "
    "makes are our guess at people's. If someone still wins too often, give the "
    "others more help."
)
CHANGED = Mark("★", "not as in the usual rules", "higher")
SHARE_MARKS = {
    SAME: Mark("✓", "fair, to within 2 games in 100", "good"),
    HIGHER: Mark("▲", "more than a fair share", "bad"),
    LOWER: Mark("▼", "less than a fair share", "bad"),
    UNDECIDED: Mark("?", "too few simulated games to be sure whether it is fair"),
}
MOST_NAMED = 4  # In the title.
RATES = ("win_rate", "share_of_finished")
NO_ANSWER = dict.fromkeys([*HANDICAPS, "caveat"]) | dict.fromkeys(RATES, UNKNOWN)


class SideRow(TypedDict):
    """One side's handicap and wins at one table."""

    name: str
    cards: int
    head_start: int
    win_rate: Statistic
    share_of_finished: Statistic
    caveat: str | None


def analyse(study: SavedStudy) -> Analysis:
    """Report on `handicap`."""
    outcome = SearchResult.of(study)
    sides = range(outcome.unaided.sides.teams if outcome.trials else 0)
    players = [player_row(outcome.unaided, outcome.answer, side) for side in sides]
    trials = [trial_row(outcome, *each) for each in reported_shares(outcome)]
    summary = {
        "games": total_games(study.tables),
        "even": bool(outcome.answer and outcome.answer.is_even),
        **(weak_player_keys(outcome, players) if outcome.is_pair else {}),
        "players": players,
        "trials": trials,
    }
    page, frames = build_page(outcome), build_frames(players, trials)
    tables = [each.case.table for each in outcome.shown]
    return finish_analysis(study, page, summary, frames, method=[METHOD], tables=tables)


def side_row(trial: Attempt, side: int) -> SideRow:
    return SideRow(
        name=trial.sides.names[side],
        cards=trial.tags.cards[side],
        head_start=trial.tags.head_starts[side],
        win_rate=win_rate(trial.sides.tally, side),
        share_of_finished=trial.shares[side].statistic,
        caveat=trial.caveat,
    )


def player_row(unaided: Attempt, answer: Attempt | None, side: int) -> Row:
    """Describe one side with the closest handicaps, once they are known, and as it was given."""
    before, table = side_row(unaided, side), unaided.case.table
    spec = answer.case.table.players[side * table.rules.team_size].spec if answer else None
    return {
        **(side_row(answer, side) if answer else NO_ANSWER),
        "name": before["name"],
        "player": spec if answer and answer.is_even else None,
        "closest": spec,
        "starting_score": answer.starting_scores[side] if answer else None,
        "unaided_win_rate": before["win_rate"],
        "unaided_share_of_finished": before["share_of_finished"],
    }


def weak_player_keys(outcome: SearchResult, players: Sequence[Row]) -> Row:
    """Repeat the first of two players' keys for the top of the JSON, with a handicap if found."""
    rates = (*RATES, "unaided_win_rate")
    blank = dict.fromkeys(["player", "closest", *HANDICAPS]) | dict.fromkeys(rates, UNKNOWN)
    known = {key: weak[key] for weak in players[:1] for key in blank}
    return blank | known | ({} if outcome.confirming else dict.fromkeys(HANDICAPS))


def reported_shares(outcome: SearchResult) -> Iterator[tuple[int, Attempt, int]]:
    """Yield each table's number, the table and each of its sides. Of two, the first says all."""
    for number, trial in enumerate(outcome.trials):
        for side in range(1 if outcome.is_pair else trial.sides.teams):
            yield number, trial, side


def trial_row(outcome: SearchResult, number: int, trial: Attempt, side: int) -> Row:
    """Describe one side at one table. The unaided table of two players has no handicap."""
    stage = {"stage": trial.tags.role, "trial": number, "games": trial.sides.tally.games}
    is_blank = outcome.is_pair and trial is outcome.unaided
    return {**stage, **side_row(trial, side), **dict.fromkeys(HANDICAPS if is_blank else ())}


def build_frames(players: Sequence[Row], trials: Sequence[Row]) -> dict[str, pd.DataFrame]:
    """Make the frames, by name. In that of the trials, the win rate is the plain estimate."""
    rates = (name for rate in RATES for name in (rate, f"unaided_{rate}"))
    by_player = to_frame(players, ["name", "cards", "head_start", "starting_score"], *rates)
    by_trial = to_frame(trials, ["stage", "trial", "name", "cards", "head_start", "games"], *RATES)
    names = {"win_rate": "value", "win_rate_low": "low", "win_rate_high": "high"}
    return {
        "players": with_caveats(by_player, players),
        "trials": with_caveats(by_trial.rename(columns=names), trials),
    }


def build_page(outcome: SearchResult) -> Page:
    """Lay out the scorecard and the findings, and then the result and the search."""
    study = outcome.study
    if not outcome.trials:
        return Page("DOS: what makes an even game?", subtitle(study), [NOTHING_PLAYED], [])
    names, seated = outcome.unaided.sides.names, outcome.unaided.case.table.names
    who = f"these {len(seated)} players" if names[MOST_NAMED:] else prose_list(names)
    helped = outcome.helped
    retries = [
        f"The first search left some doubt, so it was made again with {games:,} games for each try."
        for games in notes_of(study).get("retries", [])[-1:]
    ]
    return Page(
        title=f"DOS: what makes an even game for {who}?",
        subtitle=subtitle(study),
        findings=findings(outcome),
        sections=[
            Section("The result", result_blocks(outcome)),
            Section("The search", search_blocks(outcome)),
        ],
        players=seated,
        lead=[scorecard(outcome)],
        next_step=next_step(outcome),
        next_command=sheet_command(study, helped) if helped and not helped.caveat else "",
        notes=[STAND_INS, *retries],
    )


def labelled(outcome: SearchResult) -> dict[str, Attempt]:
    """Name the tables before and after any help."""
    labels = (unaided_label(outcome.unaided), "with this help" if outcome.helped else "again")
    return dict(zip(labels, outcome.shown, strict=False))


def scorecard(outcome: SearchResult) -> Scorecard:
    """Give each side a column: how to set the game up, and then who wins it."""
    sides, found = outcome.unaided.sides, outcome.helped
    conditions = (conditions_of(each, without=HANDICAPS) for each in sides.players)
    columns = [Cell(name, note=note) for name, note in zip(sides.names, conditions, strict=True)]
    fair = Cell(format_exact_share(sides.fair_share))
    rows = [[Cell(label), *share_cells(trial)] for label, trial in labelled(outcome).items()]
    wins = Topic(
        Cell("Games won", note="Of the simulated games that had a winner."),
        [*rows, [Cell("fair share"), *[fair] * sides.teams]],
    )
    setup = setup_topics(found) if found and not found.caveat else []
    return Scorecard([ColumnGroup(Cell(""), columns)], [*setup, wins], "players")


def share_cells(trial: Attempt) -> list[Cell]:
    if trial.caveat:
        return [Cell("", mark=MARKS[trial.caveat])] * trial.sides.teams
    return [
        Cell(cited_share(share), share.statistic.value, mark=SHARE_MARKS[verdict])
        for share, verdict in zip(trial.shares, trial.verdicts, strict=True)
    ]


def setup_topics(found: Attempt) -> list[Topic]:
    """Give each side's starting score, if one is kept, and the size of its hands."""

    def row(what: str, amounts: Sequence[int], usual: int) -> list[Cell]:
        cells = (
            Cell(cited(f"{n:,}", setup_anchor(what, side)), n, mark=CHANGED if n != usual else None)
            for side, n in enumerate(amounts)
        )
        return [Cell(""), *cells]

    rules = found.sides.rules
    score = Cell("Starting score", note="Write it on the score sheet before the first round.")
    cards = Cell(
        "Cards", note="Deal each player this many, every round. Fewer are easier to get rid of."
    )
    hands = Topic(cards, [row("cards", found.tags.cards, rules.hand_size)])
    if rules.single_round:
        return [hands]
    return [Topic(score, [row("score", found.starting_scores, 0)]), hands]


def result_blocks(outcome: SearchResult) -> list[Block]:
    """Show each side's share as given, and with the closest handicaps on fresh deals."""
    trials, last = labelled(outcome), outcome.shown[-1]
    columns = {"Player": [*map(player_cell, last.sides.names)]}
    for heading, what, amounts in (
        ("Starting score", "score", last.starting_scores),
        ("Cards", "cards", last.tags.cards),
    ):
        columns[heading] = [count_cell(n, setup_anchor(what, at)) for at, n in enumerate(amounts)]
    columns |= {f"Won {label}": [*map(figure_cell, each.shares)] for label, each in trials.items()}
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    grid = Grid("Finished games won", list(columns), rows, INTERVALS_NOTE, True, csv="players")
    if last.caveat:
        return [grid]
    fair = last.sides.fair_share
    chart = Intervals(
        slug="handicap",
        title="Each player's share of the games",
        alt=f"Each player's share of the finished games, {' and '.join(trials)}.",
        caption=gaps_note(outcome.unaided.shares),
        percent=True,
        labels=last.sides.names,
        series=[
            Series(label, [share.sound.estimate for share in each.shares])
            for label, each in trials.items()
        ],
        axis="share of finished games won",
        reference=(fair, "fair share"),
        band=(fair - EVEN_WITHIN, fair + EVEN_WITHIN, "even"),
    )
    return [grid, chart]


def search_blocks(outcome: SearchResult) -> list[Block]:
    """List every try, in the order played."""
    rows = [
        [
            Cell(f"Try {number}"),
            player_cell(trial.sides.names[side]),
            *map(count_cell, (*trial.tags.handicaps[side], trial.sides.tally.games)),
            figure_cell(trial.shares[side]),
        ]
        for number, trial, side in reported_shares(outcome)
        if trial not in outcome.shown
    ]
    columns = ["", "Player", "Cards", "Head start", "Games", "Finished games won"]
    caption = join_sentences(SEARCH_NOTE, INTERVALS_NOTE)
    return [Grid("Every handicap tried", columns, rows, caption, csv="trials")] if rows else []
