"""A game in the terminal, turn by turn, with coloured cards."""

from collections.abc import Iterable
from typing import IO

from rich.text import Text

from reports.views.replay import story
from reports.views.replay.board import Board, CardName
from reports.views.replay.story import Phrase, card_list
from reports.views.terminal import Screen
from reports.words.additions import legend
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
    screen, board = Screen(file), Board(head_starts)
    for event in board.follow(events):
        match event["event"]:
            case "deal":
                if board.round == 1:
                    show_opening(screen, board, rules, event.get("game"))
                show_deal(screen, board, rules)
            case "end_opening":
                screen.paragraph(coloured(screen, story.whole_opening(board, rules)), INDENT)
            case "begin_turn":
                screen.paragraph(before_turn(screen, board), f"{board.turn:>3}. ")
            case "end_turn":
                screen.paragraph(coloured(screen, story.whole_turn(board, rules)), INDENT)
            case "skip":
                missed = [*story.describe([event], board, rules), "."]
                screen.paragraph(coloured(screen, missed), INDENT)
            case "end_round":
                screen.paragraph(screen.literal(story.round_result(event, board, rules), "bold"))
                if not rules.single_round:
                    screen.paragraph(scores(screen, board), "Scores: ")
            case "end_game":
                screen.line()
                screen.paragraph(screen.literal(story.game_result(event, board, rules), "bold"))
                screen.line()


def show_opening(screen: Screen, board: Board, rules: Rules, game: int | None) -> None:
    title = "A game" if game is None else f"Game {game}"
    screen.paragraph(screen.literal(f"{title}: {', '.join(board.names)}", "bold"))
    screen.paragraph(screen.literal(KEY, "dim"))
    for line in filter(None, [*legend(rules), story.goal(rules)]):
        screen.paragraph(screen.literal(line, "dim"))
    if board.has_partners:
        screen.paragraph(screen.literal(", ".join(board.team_names.values())), "Teams: ")
    if any(board.scores) and not rules.single_round:
        # Where the lowest score wins, a head start is given as points to everyone else.
        lead = "Starting scores: " if rules.scoring == "own-hand" else "Head starts: "
        screen.paragraph(scores(screen, board), lead)


def show_deal(screen: Screen, board: Board, rules: Rules) -> None:
    screen.line()
    screen.paragraph(screen.literal(story.round_opening(board, rules), "bold"))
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
        f"{name} {board.scores[seat]}{' (has left)' * (seat not in board.playing)}"
        for seat, name in board.team_names.items()
    )
    return screen.literal(", ".join(entries))


def spread(screen: Screen, cards: list[CardName]) -> Text:
    return coloured(screen, card_list(cards, " ") or ["empty"])


def coloured(screen: Screen, phrase: Phrase) -> Text:
    styles = [CARD_STYLES[part[0]] if isinstance(part, CardName) else "" for part in phrase]
    return Text.assemble(*map(screen.literal, phrase, styles))
