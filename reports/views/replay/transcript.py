"""A game in the terminal, turn by turn, with coloured cards."""

from collections.abc import Iterable
from typing import IO

from rich.text import Text

from reports.views.console import Screen
from reports.views.replay import outcomes, story
from reports.views.replay.board import Board
from reports.views.replay.phrases import CardName, Phrase, card_list
from reports.words.legend import legend
from simulator.results.saved_study import Event
from simulator.rules.options import PRESETS, Rules

# Backgrounds, because yellow or blue letters vanish on one terminal theme or another.
CARD_STYLES = {
    "R": "bold bright_white on red3",
    "G": "bold bright_white on dark_green",
    "B": "bold bright_white on dodger_blue3",
    "Y": "grey0 on gold1",
    "W": "bold bright_white on purple4",
}
KEY = "R, G, B and Y are red, green, blue and yellow. G# is the green Wild #; W2 is Wild DOS."
INDENT = " " * 5


def show(
    events: Iterable[Event],
    head_starts: list[int],
    file: IO[str] | None = None,
    rules: Rules = PRESETS["official"],
) -> None:
    """Print a game as its events arrive."""
    screen, board = Screen(file), Board(head_starts, rules)
    for event in board.follow(events):
        match event["event"]:
            case "deal":
                if board.round == 1:
                    show_opening(screen, board, event.get("game"))
                show_deal(screen, board)
            case "begin_turn":
                screen.paragraph(before_turn(screen, board), f"{board.turn:>3}. ")
            case "end_turn":
                screen.paragraph(coloured(screen, story.whole_turn(board)), INDENT)
            case "skip":
                screen.paragraph(coloured(screen, [*story.describe([event], board), "."]), INDENT)
            case "end_round":
                screen.paragraph(screen.literal(outcomes.round_result(event, board), "bold"))
                if not rules.single_round:
                    screen.paragraph(scores(screen, board), "Scores: ")
            case "end_game":
                screen.line()
                screen.paragraph(screen.literal(outcomes.game_result(event, board), "bold"))
                screen.line()


def show_opening(screen: Screen, board: Board, game: int | None) -> None:
    title = "A game" if game is None else f"Game {game}"
    screen.paragraph(screen.literal(f"{title}: {', '.join(board.names)}", "bold"))
    screen.paragraph(screen.literal(KEY, "dim"))
    for line in filter(None, [*legend(board.rules), outcomes.goal(board.rules)]):
        screen.paragraph(screen.literal(line, "dim"))
    if board.rules.team_size > 1:
        screen.paragraph(screen.literal(", ".join(map(board.team_name, board.teams))), "Teams: ")
    if any(board.scores) and not board.rules.single_round:
        # Where the lowest score wins, a head start is given as points to everyone else.
        lead = "Starting scores: " if board.rules.scoring == "own-hand" else "Head starts: "
        screen.paragraph(scores(screen, board), lead)


def show_deal(screen: Screen, board: Board) -> None:
    screen.line()
    screen.paragraph(screen.literal(outcomes.round_opening(board), "bold"))
    names = {seat: screen.literal(board.names[seat]) for seat in board.playing}
    column = min(max(name.cell_len for name in names.values()), screen.width // 3)
    for seat, name in names.items():
        name.pad_right(max(0, column - name.cell_len) + 2)
        screen.paragraph(name + spread(screen, board.hand(seat)), INDENT)


def before_turn(screen: Screen, board: Board) -> Text:
    """Show the hand and row that a player begins their turn with."""
    seat = board.to_play
    return Text.assemble(
        screen.literal(board.names[seat], "bold"),
        ("  hand ", "dim"),
        spread(screen, board.hand(seat)),
        ("  row ", "dim"),
        spread(screen, board.row),
        ("  play is reversed" if board.is_reversed else "", "dim"),
    )


def scores(screen: Screen, board: Board) -> Text:
    entries = (
        f"{board.team_name(seat)} {board.scores[seat]}{' (has left)' * (seat not in board.playing)}"
        for seat in board.teams
    )
    return screen.literal(", ".join(entries))


def spread(screen: Screen, cards: list[CardName]) -> Text:
    return coloured(screen, card_list(cards, " ") or ["empty"])


def coloured(screen: Screen, phrase: Phrase) -> Text:
    styles = [CARD_STYLES[part[0]] if isinstance(part, CardName) else "" for part in phrase]
    return Text.assemble(*map(screen.literal, phrase, styles))
