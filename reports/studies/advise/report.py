"""The moves in one position, ranked by how often each goes on to win the round."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reports.analysis import Analysis
from reports.frames import frame, plain
from reports.page import Cell, Grid, Page, Section
from reports.stats.estimates import Statistic, independent
from reports.stats.verdicts import signs
from reports.studies.common import INTERVALS, incomplete, subtitle
from reports.wording import cell, counted, figure, joined, percentage
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Json

MEANING = "Points are the round's: plus what you score if you win it, minus what you give away."


def analyse(record: SavedStudy) -> Analysis:
    moves = ranked([move for move in record.notes.get("moves", []) if move["rollouts"]])
    rows = [
        [
            Cell(move["text"]),
            cell(move["wins_round"].estimate, percent=True),
            cell(move["points"].estimate, signed=True),
        ]
        for move in moves
    ]
    table = Grid(
        "Moves", ["Move", "Wins the round", "Points"], rows, joined(MEANING, INTERVALS), True
    )
    tries = [f"{counted(min(m['rollouts'] for m in moves), 'rollout')} a move"] if moves else []
    page = Page(
        record.notes.get("situation") or "What to play",
        subtitle(record, *tries),
        findings(moves),
        [Section("The moves", [table])],
        warnings=incomplete(record),
    )
    frames = {"moves": frame(moves, ["text", "rollouts"], "wins_round", "points")}
    return Analysis(plain({"moves": moves, "findings": page.findings}), frames, page)


def ranked(moves: Sequence[Json]) -> list[Json]:
    rollouts = np.array([move["rollouts"] for move in moves], float)
    wins, points, squares = (
        np.array([move[key] for move in moves], float) / rollouts
        for key in ("wins", "points", "points_squared")
    )
    rates = [replace(m, limits=(0.0, 1.0)) for m in independent(wins, wins * (1 - wins), rollouts)]
    means = independent(points, squares - points**2, rollouts)
    rows = [
        {"text": move["text"], "rollouts": move["rollouts"], "wins_round": rate, "points": mean}
        for move, rate, mean in zip(moves, rates, means, strict=True)
    ]
    return sorted(rows, key=lambda row: (-row["wins_round"].value, -row["points"].value))


def level_with(best: Json, moves: Sequence[Json], key: str) -> list[Json]:
    """The other moves that this one is not shown to beat."""
    others = [move for move in moves if move is not best]
    gaps: list[Statistic] = [best[key] - move[key] for move in others]
    return [move for move, sign in zip(others, signs(gaps), strict=True) if sign <= 0]


def findings(moves: Sequence[Json]) -> list[str]:
    if not moves:
        return ["No move has been tried."]
    best, wins = moves[0], [percentage(move["wins_round"].estimate) for move in moves]
    if len(moves) == 1:
        return [f"There is only one move: {best['text']}. It wins the round {wins[0]} of the time."]
    close = level_with(best, moves, "wins_round")
    if close:
        more = f" ({len(close) + 1} moves cannot be told apart)" * (len(close) > 1)
        said = (
            f"Too close to call: “{best['text']}” wins the round {wins[0]} of the time and "
            f"“{close[0]['text']}” {wins[moves.index(close[0])]}{more}."
        )
    else:
        said = (
            f"Best: “{best['text']}” wins the round {wins[0]} of the time, against {wins[1]} for "
            "the next best."
        )
    richest = max(moves, key=lambda move: move["points"].value)
    if richest is best or best in level_with(richest, moves, "points"):
        return [said]
    gain = figure((richest["points"] - best["points"]).estimate)
    return [said, f"Points favour “{richest['text']}”, which does about {gain} better a round."]
