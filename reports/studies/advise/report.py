"""Ranks the moves in one position by how often each goes on to win the game."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypedDict

import numpy as np

from reports.analysis import Analysis
from reports.frames import to_frame, to_json
from reports.page import Cell, Finding, Grid, Page, Section
from reports.stats.estimates import independent_means
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import shown_signs
from reports.studies.advise.saved import SampledMove, notes_of
from reports.studies.captions import INTERVALS_NOTE, subtitle
from reports.studies.cautions import incomplete_warnings
from reports.studies.closing import reproduction_blocks
from reports.studies.learning import failure_of
from reports.wording import counted, estimate_cell, format_win_rate, join_sentences
from simulator.results.saved_study import SavedStudy

Measure = Literal["wins_game", "wins_round", "points"]

MOVES_GRID = "moves"
HEADINGS: dict[Measure, str] = {
    "wins_game": "Wins the game",
    "wins_round": "Wins the round",
    "points": "Points",
}
CARDS_NOTE = (
    "Each row is only the next move: its chances include any further matches that it leaves open. "
    "W2 is Wild DOS, and # is Wild #."
)
PLAY_NOTE = (
    "The chances assume that the unseen cards are dealt at random, and that everyone then plays {}."
)
LEARNER_PLAY, FORMER_PLAY = "like someone who has learnt these rules (learner)", "as tuned does"
POINTS_NOTE = "Points are how far the round moves your lead over your best opponent, on average."
FORMER_POINTS_NOTE = "Points are what you score if you win the round, or else minus the winner's."


class MoveRow(TypedDict):
    """How one move did in its rollouts."""

    text: str
    rollouts: int
    wins_game: Statistic
    wins_round: Statistic
    points: Statistic


def analyse(study: SavedStudy) -> Analysis:
    """Report on `advise`. It plays no tables, so its page lacks the sections on them."""
    notes = notes_of(study)
    moves = ranked_moves([move for move in notes.get("moves", []) if move["rollouts"]])
    shown = measures_shown(study)
    failure = "exam" in notes and failure_of(notes["exam"], 1 / notes["teams"])
    doubt = f"The learner that played these moves out {failure}, so this advice may be poor."
    page = Page(
        title=notes.get("situation") or "What to play",
        subtitle=subtitle(study, rollouts_phrase(moves)),
        findings=[*findings(moves, shown)],
        sections=[
            Section("The moves", [moves_grid(moves, shown, is_former(study))]),
            *method(study),
        ],
        warnings=[*incomplete_warnings(study), *([doubt] if failure else [])],
    )
    frame = to_frame(moves, ["text", "rollouts"], "wins_round", "points", "wins_game")
    summary = {"moves": moves, "findings": [*map(str, page.findings)]}
    return Analysis(to_json(summary), {"moves": frame}, page)


def method(study: SavedStudy) -> list[Section]:
    """Say how to get the advice again, unless it is of a kind that is no longer given."""
    return [] if is_former(study) else [Section("Method", reproduction_blocks(study))]


def is_former(study: SavedStudy) -> bool:
    """Say whether the advice is from dossim 0.1, which looked no further than the round."""
    return not study.versions


def measures_shown(study: SavedStudy) -> list[Measure]:
    """List what is known of the moves and means something, with what ranks them first."""
    if study.rules.single_round:
        return ["wins_round"]
    return ["wins_round", "points"] if is_former(study) else list(HEADINGS)


def mean_of_each(moves: Sequence[SampledMove], total: str, squares: str) -> list[Statistic]:
    """Measure a mean for each move, given the keys of its total and of its squares' total."""
    rollouts = np.array([move["rollouts"] for move in moves], float)
    means, mean_squares = (
        np.array([move.get(key, np.nan) for move in moves], float) / rollouts
        for key in (total, squares)
    )
    measured = independent_means(means, mean_squares - means**2, rollouts)
    return [each if each.known else UNKNOWN for each in measured]


def ranked_moves(moves: Sequence[SampledMove]) -> list[MoveRow]:
    """Measure the moves, and sort them by the game, then by the round, and then by points."""
    games = mean_of_each(moves, "games", "games_squared")
    rounds = mean_of_each(moves, "wins", "wins")
    points = mean_of_each(moves, "points", "points_squared")
    rows = [
        MoveRow(
            text=move["text"],
            rollouts=move["rollouts"],
            wins_game=replace(games[index], limits=(0.0, 1.0)),
            wins_round=replace(rounds[index], limits=(0.0, 1.0)),
            points=points[index],
        )
        for index, move in enumerate(moves)
    ]
    return sorted(rows, key=lambda row: [-row[key].value for key in HEADINGS if row[key].known])


def rollouts_phrase(moves: Sequence[MoveRow]) -> str:
    """Say how often every move has been played out, or nothing if no move has been tried."""
    if not moves:
        return ""
    return f"each move played out {counted(min(move['rollouts'] for move in moves), 'time')}"


def moves_grid(moves: Sequence[MoveRow], shown: Sequence[Measure], former: bool) -> Grid:
    """List the moves, each with its chances and any points that count."""
    rows = [[Cell(move["text"]), *(measure_cell(move, key) for key in shown)] for move in moves]
    points = FORMER_POINTS_NOTE if former else POINTS_NOTE
    caption = join_sentences(
        PLAY_NOTE.format(FORMER_PLAY if former else LEARNER_PLAY),
        points if "points" in shown else "",
        CARDS_NOTE,
        INTERVALS_NOTE,
    )
    columns = ["Move", *(HEADINGS[key] for key in shown)]
    return Grid("Moves", columns, rows, caption, in_terminal=True, slug=MOVES_GRID)


def measure_cell(move: MoveRow, key: Measure) -> Cell:
    return estimate_cell(move[key].estimate, percent=key != "points", signed=key == "points")


def findings(moves: Sequence[MoveRow], shown: Sequence[Measure]) -> list[Finding]:
    """Say which of the ranked moves to play, and whether another is better by the next measure."""
    if not moves:
        return [Finding("No move has been tried.")]
    sentences = [
        best_move_sentence(moves, shown[0]),
        *(rival_sentence(moves, k) for k in shown[1:2]),
    ]
    return [Finding(sentence, [MOVES_GRID]) for sentence in sentences if sentence]


def best_move_sentence(moves: Sequence[MoveRow], key: Measure) -> str:
    """Name the move that wins most often, or say that the top moves are too close to call."""
    best, *others = moves
    wins = f"{HEADINGS[key].lower()} {chance(best, key)} of the time"
    if not others:
        return f"There is only one move: {best['text']}. It {wins}."
    close = not_shown_worse(best, moves, key)
    if not close:
        return f"Best: “{best['text']}” {wins}, against {chance(others[0], key)} for the next best."
    rival = f"“{close[0]['text']}” {chance(close[0], key)}"
    more = f" In all, {len(close) + 1} moves could be the best." if len(close) > 1 else ""
    return f"Too close to call: “{best['text']}” {wins} and {rival}.{more}"


def rival_sentence(moves: Sequence[MoveRow], key: Measure) -> str:
    """Name the move that does best on a lesser measure, if it is shown to beat the top move."""
    best, rival = moves[0], max(moves, key=lambda move: move[key].value)
    if rival is best or best in not_shown_worse(rival, moves, key):
        return ""
    if key == "points":
        return (
            f"Points favour “{rival['text']}”: it averages {measure_cell(rival, key).text} for "
            f"the round, against {measure_cell(best, key).text} for “{best['text']}”."
        )
    return (
        f"If only this round mattered, “{rival['text']}” would be better: it wins the round "
        f"{chance(rival, key)} of the time, against {chance(best, key)} for “{best['text']}”."
    )


def not_shown_worse(leader: MoveRow, moves: Sequence[MoveRow], key: Measure) -> list[MoveRow]:
    """List the other moves that `leader` is not shown to beat on one statistic."""
    others = [move for move in moves if move is not leader]
    signs = shown_signs([leader[key] - move[key] for move in others])
    return [move for move, sign in zip(others, signs, strict=True) if sign <= 0]


def chance(move: MoveRow, key: Measure) -> str:
    return format_win_rate(move[key].estimate)
