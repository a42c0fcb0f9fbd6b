"""Ranks the turns open in one position, and the next moves, by how often each wins the game."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NotRequired, TypedDict

import numpy as np

from reports.analysis import Analysis, to_frame, to_json
from reports.measurement.trouble import failure_of
from reports.page import Cell, Grid, Page, PositionBlock, Prose, Section, cited
from reports.stats.estimates import independent_means, rate, ratio
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import shown_signs
from reports.studies.advise.saved import MOST_TURNS, PooledMove, SampledMove, SampledTurn, notes_of
from reports.studies.captions import INTERVALS_NOTE, subtitle
from reports.studies.cautions import incomplete_warnings
from reports.studies.closing import reproduction_blocks
from reports.wording import counted, estimate_cell, format_win_rate, join_sentences, prose_list
from reports.words.additions import action_clause
from simulator.cards import card_name, parse_cards
from simulator.digests import digest
from simulator.results.saved_study import SavedStudy
from simulator.rules.effects import Effect
from simulator.rules.options import Rules

Measure = Literal["wins_game", "wins_round", "points"]

ROWS_IN_LEAD = 4
HEADINGS: dict[Measure, str] = {
    "wins_game": "Wins the game",
    "wins_round": "Wins the round",
    "points": "Points",
}
MOVES_NOTE = (
    "Each row is only the next move: its chances include any further matches that it leaves open."
)
CUT_NOTE = f"No more than {MOST_TURNS} turns are played out: those that look best."
CARDS_NOTE = (
    "R7 is a red 7, and G, B and Y are green, blue and yellow. W2 is Wild DOS, and # is Wild #."
)
PLAY_NOTE = (
    "The chances assume that the hidden hands are like those of the same size in simulated games, "
    "and that everyone then plays like a program that has practised these rules."
)
POINTS_NOTE = "Points are how far the round moves your lead over your best opponent, on average."


class Row(TypedDict):
    """How one move or one turn did in its rollouts. Only a turn has the last three."""

    text: str
    rollouts: int
    wins_game: Statistic
    wins_round: Statistic
    points: Statistic
    goes_out: NotRequired[bool]  # For certain.
    chance_out: NotRequired[Statistic]  # Of going out in this turn, which may hang on a draw.
    does: NotRequired[str]


def analyse(study: SavedStudy) -> Analysis:
    """Report on `advise`. It plays no tables, so its page lacks the sections on them."""
    notes = notes_of(study)
    turns = ranked([turn_row(turn, study.rules) for turn in notes.get("turns", [])])
    turns = sure_way_out_first(turns, measures_shown(study)[0])
    pooled = pooled_rows([move for move in notes.get("moves", []) if move["rollouts"]])
    moves = ranked(pooled or [move_row(move) for move in notes.get("next_moves", [])])
    leading, noun = (turns, "turn") if turns else (moves, "move")
    failure = "exam" in notes and failure_of(notes["exam"], 1 / notes["teams"])
    doubt = f"The program that played these moves out {failure}, so this advice may be poor."
    shown, situation = measures_shown(study), notes.get("situation", "").removesuffix(".")
    note, cut = "" if turns else MOVES_NOTE, CUT_NOTE if len(turns) == MOST_TURNS else ""
    main = chances_grid(leading, shown, noun, caption(study, shown, note or cut))
    chances = [each for each in shown if each != "points"]
    best = chances_grid(leading[:ROWS_IN_LEAD], chances, noun, caption(study, chances, note))
    best = replace(best, title=f"The best {noun}s")
    main = replace(main, in_terminal=True)
    page = Page(
        title="DOS: what should you play?",
        subtitle=subtitle(study, situation, rollouts_phrase(leading, noun)),
        findings=list(findings(leading, shown, noun)) if leading else ["No move has been tried."],
        sections=[
            Section(
                "Every way to play the whole turn", [main, doings_grid(turns)] if turns else []
            ),
            Section(
                "Only the next match or lay",
                [chances_grid(moves, shown, "move", MOVES_NOTE) if turns else main],
            ),
            *method(study),
        ],
        warnings=[*incomplete_warnings(study), *([doubt] if failure else [])],
        lead=[position_of(study), *([best] if leading else [])],
        next_step=next_step(leading, shown[0]) if leading else "",
        notes=[CARDS_NOTE],
    )
    estimates = "wins_round", "points", "wins_game"
    frames = {
        "turns": to_frame(
            turns, ["text", "goes_out", "does", "rollouts"], *estimates, "chance_out"
        ),
        "moves": to_frame(moves, ["text", "rollouts"], *estimates),
    }
    plain = [{**turn, "does": str(turn["does"])} for turn in turns]
    summary = {"turns": plain, "moves": moves, "findings": [*map(str, page.findings)]}
    return Analysis(to_json(summary), frames, page)


def position_of(study: SavedStudy) -> PositionBlock:
    """Set out the cards that the player chooses from."""
    new_cards = study.rules.cards
    groups = {
        title: [card_name(card, new_cards) for card in parse_cards(study.arguments[key], new_cards)]
        for key, title in {"hand": "Your hand", "row": "The centre row"}.items()
    }
    return PositionBlock(groups, new_cards)


def method(study: SavedStudy) -> list[Section]:
    """Say how to get the advice again, unless it is of a kind that is no longer given."""
    return [] if "moves" in notes_of(study) else [Section("Method", reproduction_blocks(study))]


def measures_shown(study: SavedStudy) -> list[Measure]:
    """List what is known of the moves and means something, with what ranks them first."""
    if study.rules.single_round:
        return ["wins_round"]
    knows_game = all("games" in move for move in notes_of(study).get("moves", []))
    return list(HEADINGS) if knows_game else ["wins_round", "points"]


def mean_of_each(moves: Sequence[PooledMove], total: str, squares: str) -> list[Statistic]:
    """Measure a mean for each move, given the keys of its total and of its squares' total."""
    rollouts = np.array([move["rollouts"] for move in moves], float)
    means, mean_squares = (
        np.array([move.get(key, np.nan) for move in moves], float) / rollouts
        for key in (total, squares)
    )
    statistics = independent_means(means, mean_squares - means**2, rollouts)
    return [each if each.known else UNKNOWN for each in statistics]


def pooled_rows(moves: Sequence[PooledMove]) -> list[Row]:
    """Measure moves that were saved without buckets."""
    games = mean_of_each(moves, "games", "games_squared")
    rounds = mean_of_each(moves, "wins", "wins")
    points = mean_of_each(moves, "points", "points_squared")
    return [
        Row(
            text=move["text"],
            rollouts=move["rollouts"],
            wins_game=replace(games[index], limits=(0.0, 1.0)),
            wins_round=replace(rounds[index], limits=(0.0, 1.0)),
            points=points[index],
        )
        for index, move in enumerate(moves)
    ]


def move_row(move: SampledMove) -> Row:
    """Measure a move. All meet the same deals in each bucket, so their differences are paired."""
    totals = move["totals"]
    trials, count = np.array(totals["rollouts"]), sum(totals["rollouts"])
    return Row(
        text=move["text"],
        rollouts=count,
        wins_game=rate(np.array(totals["games_won"]), trials, count),
        wins_round=rate(np.array(totals["rounds_won"]), trials, count),
        points=ratio(np.array(totals["points"]), trials, count),
    )


def turn_row(turn: SampledTurn, rules: Rules) -> Row:
    """Measure a turn, and say what it does."""
    row, totals = move_row(turn), turn["totals"]
    out = rate(np.array(totals["out_at_once"]), np.array(totals["rollouts"]), row["rollouts"])
    row["goes_out"], row["chance_out"] = turn["goes_out"], out
    row["does"] = consequences(turn, out, rules)
    return row


def consequences(turn: SampledTurn, chance_out: Statistic, rules: Rules) -> str:
    """Say what a turn does, as a phrase that can follow "It"."""
    parts = [f"leaves you {' '.join(turn['hand'])}" if turn["hand"] else "empties your hand"]
    if turn["draws"]:
        out = cited(format_win_rate(chance_out.estimate), anchor_of(turn["text"], "chance_out"))
        return Prose(
            parts[0], " and what you draw, and goes out in this turn ", out, " of the time"
        )
    if not turn["goes_out"] and any(
        changes_own_hand(rules.effects[index]) for index in turn["effects"]
    ):
        parts[0] += " until its effects happen"
    if turn["lays"]:
        parts[0] += " (choose what to lay once the row is refilled)"
    if turn["opponents_draw"]:
        parts.append(f"makes each opponent draw {counted(turn['opponents_draw'], 'card')}")
    for index, times in Counter(turn["effects"]).items():
        effect, often = rules.effects[index], f" {times} times" * (times > 1)
        parts.append(f"sets off {effect.name}{often} ({action_clause(effect, rules.cards)})")
    if turn["penalty"]:
        parts.append(f"makes you draw {counted(turn['penalty'], 'card')} for what is unmatched")
    return prose_list([*parts, "wins the round"] if turn["goes_out"] else parts)


def changes_own_hand(effect: Effect) -> bool:
    action = effect.action
    return action.changes_hands and (action.is_between_hands or effect.who in ("me", None))


def ranked(rows: Sequence[Row]) -> list[Row]:
    """Sort by the game, then by the round, then by going out, and then by points."""

    def merits(row: Row) -> list[float]:
        game, round, points = (row[key].value if row[key].known else 0 for key in HEADINGS)
        return [-game, -round, -row.get("goes_out", False), -points]

    return sorted(rows, key=merits)


def sure_way_out_first(turns: list[Row], key: Measure) -> list[Row]:
    """Put the best turn that surely goes out first, unless another is shown to be better."""
    way_out = next((turn for turn in turns if turn["goes_out"]), None)
    if not way_out or way_out is turns[0]:
        return turns
    if not any(turn is way_out for turn in not_shown_worse(turns[0], turns, key)):
        return turns
    return [way_out, *(turn for turn in turns if turn is not way_out)]


def rollouts_phrase(rows: Sequence[Row], noun: str) -> str:
    """Say how often every row has been played out, or nothing if none has been tried."""
    if not rows:
        return ""
    return f"each {noun} tried in {counted(min(row['rollouts'] for row in rows), 'simulated deal')}"


def anchor_of(text: str, key: str) -> str:
    """Name the cell that holds one figure of the move or turn with this text."""
    return f"{key}-{digest(text)[:8]}"


def caption(study: SavedStudy, shown: Sequence[Measure], note: str) -> str:
    """Say what the figures assume and mean, with a note on the rows."""
    points = POINTS_NOTE if "points" in shown else ""
    assumptions = notes_of(study).get("assumptions") or join_sentences(PLAY_NOTE, points)
    return join_sentences(assumptions, note, INTERVALS_NOTE)


def chances_grid(rows: Sequence[Row], shown: Sequence[Measure], noun: str, notes: str) -> Grid:
    """List the turns or the moves, best first, each with its chances and any points that count."""
    cells = [
        [Cell(row["text"], strong=row is rows[0]), *(measure_cell(row, key) for key in shown)]
        for row in rows
    ]
    columns = [noun.title(), *(HEADINGS[key] for key in shown)]
    return Grid(f"{noun.title()}s", columns, cells, notes, csv=f"{noun}s")


def doings_grid(turns: Sequence[Row]) -> Grid:
    rows = [[Cell(t["text"]), Cell(t["does"]), measure_cell(t, "chance_out")] for t in turns]
    return Grid("What each turn does", ["Turn", "What it does", "Goes out"], rows, csv="turns")


def measure_cell(row: Row, key: Literal[Measure, "chance_out"]) -> Cell:
    is_points, anchor = key == "points", anchor_of(row["text"], key)
    return estimate_cell(row[key].estimate, not is_points, signed=is_points, anchor=anchor)


def findings(rows: Sequence[Row], shown: Sequence[Measure], noun: str) -> Iterator[str]:
    """Say what to play, what that does, and whether another wins more rounds."""
    yield best_sentence(rows, shown[0], noun)
    if "does" in rows[0]:
        yield Prose("The one listed first ", rows[0]["does"], ".")
    if "wins_game" in shown:
        yield from rival_findings(rows)


def next_step(rows: Sequence[Row], key: Measure) -> str:
    """Give the top row as an instruction, and say how to be surer if others are close."""
    if not not_shown_worse(rows[0], rivals_of(rows), key):
        return f"{rows[0]['text']}."
    more = f"--rollouts {10 * rows[0]['rollouts']}"
    return f"{rows[0]['text']}; or, to be surer, ask again with more deals, by adding {more}."


def rivals_of(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if not comes_to_the_same(rows[0], row)]


def comes_to_the_same(one: Row, other: Row) -> bool:
    """Say whether two rows went out in every rollout, or had the same results in them."""
    both_go_out = all(row.get("chance_out", UNKNOWN).value == 1 for row in (one, other))
    return both_go_out or all(one[key].estimate == other[key].estimate for key in HEADINGS)


def best_sentence(rows: Sequence[Row], key: Measure, noun: str) -> str:
    """Name the row that wins most often, or say that the top ones are too close to call."""
    best, others = rows[0], rivals_of(rows)
    wins = Prose(f"“{best['text']}” {HEADINGS[key].lower()} ", cite(best, key), " of the time")
    if len(rows) == 1:
        return Prose(f"There is only one {noun}: ", wins, ".")
    if not others:
        return Prose("Best: ", wins, f", and no other {noun} does better.")
    close = not_shown_worse(best, others, key)
    if not close:
        that = " that may not go out" if best.get("chance_out", UNKNOWN).value == 1 else ""
        return Prose(
            "Best: ", wins, ", against ", cite(others[0], key), f" for the next best{that}."
        )
    rival = Prose(f" and “{close[0]['text']}” ", cite(close[0], key))
    more = f" In all, {len(close) + 1} ways to play could be the best." if len(close) > 1 else ""
    return Prose("Too close to call: ", wins, rival, f".{more}")


def rival_findings(rows: Sequence[Row]) -> Iterator[str]:
    """Name the row that wins the most rounds, if it is shown to win more than the top one."""
    best, rival = rows[0], max(rows, key=lambda row: row["wins_round"].value)
    if rival is not best and best not in not_shown_worse(rival, rows, "wins_round"):
        yield Prose(
            f"If only this round mattered, “{rival['text']}” would be better: it wins the round ",
            cite(rival, "wins_round"),
            " of the time, against ",
            cite(best, "wins_round"),
            f" for “{best['text']}”.",
        )


def not_shown_worse(leader: Row, rows: Sequence[Row], key: Measure) -> list[Row]:
    """List the other rows that `leader` is not shown to beat on one statistic."""
    others = [row for row in rows if row is not leader]
    signs = shown_signs([leader[key] - row[key] for row in others])
    return [row for row, sign in zip(others, signs, strict=True) if sign <= 0]


def cite(row: Row, key: Measure) -> Prose:
    """Write one of a row's chances for a sentence."""
    return cited(format_win_rate(row[key].estimate), anchor_of(row["text"], key))
