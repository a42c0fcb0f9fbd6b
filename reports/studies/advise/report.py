"""Ranks the moves in one position by how often each goes on to win the round."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypedDict

import numpy as np

from reports.analysis import Analysis
from reports.frames import to_frame, to_json
from reports.page import Cell, Finding, Grid, Page, Section
from reports.stats.estimates import independent_means
from reports.stats.statistic import Statistic
from reports.stats.verdicts import shown_signs
from reports.studies.advise.saved import SampledMove, notes_of
from reports.studies.captions import INTERVALS_NOTE, subtitle
from reports.studies.cautions import incomplete_warnings
from reports.wording import counted, estimate_cell, format_win_rate, join_sentences
from simulator.results.saved_study import SavedStudy

MOVES_GRID = "moves"
PLAY_NOTE = (
    "The chances assume that the unseen cards are dealt at random, and that everyone then plays "
    "like a well-practised adult (the strategy tuned). W2 is Wild DOS, and # is Wild #."
)
POINTS_NOTE = "Points are how far the round moves your lead over your best opponent, on average."


class MoveRow(TypedDict):
    """How one move did in its rollouts."""

    text: str
    rollouts: int
    wins_round: Statistic
    points: Statistic


def analyse(study: SavedStudy) -> Analysis:
    """Report on `advise`. It plays no tables, so its page has none of the closing sections."""
    notes = notes_of(study)
    moves = ranked_moves([move for move in notes.get("moves", []) if move["rollouts"]])
    points_count = not study.rules.single_round
    page = Page(
        title=notes.get("situation") or "What to play",
        subtitle=subtitle(study, rollouts_phrase(moves)),
        findings=[*findings(moves, points_count)],
        sections=[Section("The moves", [moves_grid(moves, points_count)])],
        warnings=incomplete_warnings(study),
    )
    frames = {"moves": to_frame(moves, ["text", "rollouts"], "wins_round", "points")}
    summary = {"moves": moves, "findings": [*map(str, page.findings)]}
    return Analysis(to_json(summary), frames, page)


def ranked_moves(moves: Sequence[SampledMove]) -> list[MoveRow]:
    """Measure the moves, and sort them by their chance of winning the round and then by points."""
    rollouts = np.array([move["rollouts"] for move in moves], float)
    wins = np.array([move["wins"] for move in moves], float) / rollouts
    points = np.array([move["points"] for move in moves], float) / rollouts
    squares = np.array([move["points_squared"] for move in moves], float) / rollouts
    win_rates = independent_means(wins, wins * (1 - wins), rollouts)
    mean_points = independent_means(points, squares - points**2, rollouts)
    rows = [
        MoveRow(
            text=move["text"],
            rollouts=move["rollouts"],
            wins_round=replace(win_rate, limits=(0.0, 1.0)),
            points=mean,
        )
        for move, win_rate, mean in zip(moves, win_rates, mean_points, strict=True)
    ]
    return sorted(rows, key=lambda row: (-row["wins_round"].value, -row["points"].value))


def rollouts_phrase(moves: Sequence[MoveRow]) -> str:
    """Say how often every move has been played out, or nothing if no move has been tried."""
    if not moves:
        return ""
    return f"each move played out {counted(min(move['rollouts'] for move in moves), 'time')}"


def moves_grid(moves: Sequence[MoveRow], points_count: bool) -> Grid:
    """List the moves, each with its chance of winning the round and any points that count."""
    rows = [
        [
            Cell(move["text"]),
            estimate_cell(move["wins_round"].estimate, percent=True),
            points_cell(move),
        ]
        for move in moves
    ]
    columns = ["Move", "Wins the round", "Points"]
    if not points_count:
        columns, rows = columns[:-1], [row[:-1] for row in rows]
    caption = join_sentences(PLAY_NOTE, POINTS_NOTE if points_count else "", INTERVALS_NOTE)
    return Grid("Moves", columns, rows, caption, in_terminal=True, slug=MOVES_GRID)


def points_cell(move: MoveRow) -> Cell:
    return estimate_cell(move["points"].estimate, signed=True)


def findings(moves: Sequence[MoveRow], points_count: bool) -> list[Finding]:
    """Say which of the ranked moves to play, and whether another is better for points."""
    if not moves:
        return [Finding("No move has been tried.")]
    sentences = [best_move_sentence(moves), points_sentence(moves) if points_count else ""]
    return [Finding(sentence, [MOVES_GRID]) for sentence in sentences if sentence]


def best_move_sentence(moves: Sequence[MoveRow]) -> str:
    """Name the move that wins most often, or say that the top moves are too close to call."""
    best = moves[0]
    wins = f"wins the round {win_chance(best)} of the time"
    if len(moves) == 1:
        return f"There is only one move: {best['text']}. It {wins}."
    close = not_shown_worse(best, moves, "wins_round")
    if not close:
        return f"Best: “{best['text']}” {wins}, against {win_chance(moves[1])} for the next best."
    rival = f"“{close[0]['text']}” {win_chance(close[0])}"
    more = f" In all, {len(close) + 1} moves could be the best." if len(close) > 1 else ""
    return f"Too close to call: “{best['text']}” {wins} and {rival}.{more}"


def points_sentence(moves: Sequence[MoveRow]) -> str:
    """Name the move with the most points, if it is shown to get more than the top-ranked move."""
    best, most_points = moves[0], max(moves, key=lambda move: move["points"].value)
    if most_points is best or best in not_shown_worse(most_points, moves, "points"):
        return ""
    return (
        f"Points favour “{most_points['text']}”: it averages {points_cell(most_points).text} for "
        f"the round, against {points_cell(best).text} for “{best['text']}”."
    )


def not_shown_worse(
    leader: MoveRow, moves: Sequence[MoveRow], key: Literal["wins_round", "points"]
) -> list[MoveRow]:
    """List the other moves that `leader` is not shown to beat on one statistic."""
    others = [move for move in moves if move is not leader]
    signs = shown_signs([leader[key] - move[key] for move in others])
    return [move for move, sign in zip(others, signs, strict=True) if sign <= 0]


def win_chance(move: MoveRow) -> str:
    return format_win_rate(move["wins_round"].estimate)
