"""Ranks the moves in one position by how often each goes on to win the round."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypedDict

import numpy as np

from reports.analysis import Analysis
from reports.frames import to_frame, to_json
from reports.page import Cell, Grid, Page, Section
from reports.stats.estimates import independent_means
from reports.stats.statistic import Statistic
from reports.stats.verdicts import shown_signs
from reports.studies.advise.saved import SampledMove, notes_of
from reports.studies.captions import INTERVALS_NOTE, subtitle
from reports.studies.cautions import incomplete_warnings
from reports.wording import counted, estimate_cell, format_value, format_win_rate, join_sentences
from simulator.results.saved_study import SavedStudy

POINTS_NOTE = "Points are the round's: plus what you score if you win it, minus what you give away."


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
    page = Page(
        title=notes.get("situation") or "What to play",
        subtitle=subtitle(study, rollouts_phrase(moves)),
        findings=findings(moves),
        sections=[Section("The moves", [moves_grid(moves)])],
        warnings=incomplete_warnings(study),
    )
    frames = {"moves": to_frame(moves, ["text", "rollouts"], "wins_round", "points")}
    return Analysis(to_json({"moves": moves, "findings": page.findings}), frames, page)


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
    """Say how many rollouts every move has had, or nothing if no move has been tried."""
    if not moves:
        return ""
    return f"{counted(min(move['rollouts'] for move in moves), 'rollout')} a move"


def moves_grid(moves: Sequence[MoveRow]) -> Grid:
    """List the moves, each with its chance of winning the round and its average points."""
    rows = [
        [
            Cell(move["text"]),
            estimate_cell(move["wins_round"].estimate, percent=True),
            estimate_cell(move["points"].estimate, signed=True),
        ]
        for move in moves
    ]
    caption = join_sentences(POINTS_NOTE, INTERVALS_NOTE)
    return Grid("Moves", ["Move", "Wins the round", "Points"], rows, caption, in_terminal=True)


def findings(moves: Sequence[MoveRow]) -> list[str]:
    """Say which of the ranked moves to play, and whether another is better for points."""
    if not moves:
        return ["No move has been tried."]
    if len(moves) == 1:
        text, wins = moves[0]["text"], win_chance(moves[0])
        return [f"There is only one move: {text}. It wins the round {wins} of the time."]
    return [best_move_finding(moves), *points_findings(moves)]


def best_move_finding(moves: Sequence[MoveRow]) -> str:
    """Name the move that wins most often, or say that the top moves are too close to call."""
    best = moves[0]
    best_wins = f"“{best['text']}” wins the round {win_chance(best)} of the time"
    close = not_shown_worse(best, moves, "wins_round")
    if not close:
        return f"Best: {best_wins}, against {win_chance(moves[1])} for the next best."
    more = f" ({len(close) + 1} moves cannot be told apart)" if len(close) > 1 else ""
    return f"Too close to call: {best_wins} and “{close[0]['text']}” {win_chance(close[0])}{more}."


def points_findings(moves: Sequence[MoveRow]) -> list[str]:
    """Name the move with the most points, if it is shown to get more than the top-ranked move."""
    best, most_points = moves[0], max(moves, key=lambda move: move["points"].value)
    if most_points is best or best in not_shown_worse(most_points, moves, "points"):
        return []
    gain = format_value((most_points["points"] - best["points"]).estimate)
    return [f"Points favour “{most_points['text']}”, which does about {gain} better a round."]


def not_shown_worse(
    leader: MoveRow, moves: Sequence[MoveRow], key: Literal["wins_round", "points"]
) -> list[MoveRow]:
    """List the other moves that `leader` is not shown to beat on one statistic."""
    others = [move for move in moves if move is not leader]
    signs = shown_signs([leader[key] - move[key] for move in others])
    return [move for move, sign in zip(others, signs, strict=True) if sign <= 0]


def win_chance(move: MoveRow) -> str:
    return format_win_rate(move["wins_round"].estimate)
