"""A game in the terminal, turn by turn, with coloured cards."""

from collections.abc import Iterable
from typing import IO

from rich.text import Text

from reports.views.console import Screen
from reports.views.replay import story
from reports.views.replay.story import Board, CardName, Phrase
from simulator.results.tags import Json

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


def show(events: Iterable[Json], head_starts: list[int], file: IO[str] | None = None) -> None:
    screen, position = Screen(file), Board(head_starts)
    facing = Text()
    for event in events:
        position.apply(event)
        match event["event"]:
            case "deal":
                if position.round == 1:
                    show_opening(screen, position, event.get("game"))
                show_deal(screen, position)
            case "end_turn":
                screen.paragraph(facing, f"{position.turn:>3}. ")
                screen.paragraph(coloured(screen, story.whole_turn(position)), INDENT)
            case "end_round":
                screen.paragraph(screen.literal(story.round_result(event, position), "bold"))
                screen.paragraph(scores(screen, position), "Scores: ")
            case "end_game":
                screen.line()
                screen.paragraph(screen.literal(story.game_result(event, position), "bold"))
                screen.line()
        if position.between_turns:
            facing = before_turn(screen, position)


def show_opening(screen: Screen, position: Board, game: int | None) -> None:
    title = "A game" if game is None else f"Game {game}"
    screen.paragraph(screen.literal(f"{title}: {', '.join(position.names)}", "bold"))
    screen.paragraph(screen.literal(KEY, "dim"))
    if any(position.scores):
        screen.paragraph(scores(screen, position), "Head starts: ")


def show_deal(screen: Screen, position: Board) -> None:
    screen.line()
    screen.paragraph(screen.literal(story.round_opening(position), "bold"))
    names = [screen.literal(name) for name in position.names]
    column = min(max(name.cell_len for name in names), screen.width // 3)
    for seat, name in enumerate(names):
        name.pad_right(max(0, column - name.cell_len) + 2)
        screen.paragraph(name + spread(screen, position.hand(seat)), INDENT)


def before_turn(screen: Screen, position: Board) -> Text:
    """The hand and row that the next player faces."""
    seat = position.next_to_play
    return Text.assemble(
        screen.literal(position.names[seat], "bold"),
        ("  hand ", "dim"),
        spread(screen, position.hand(seat)),
        ("  row ", "dim"),
        spread(screen, position.row),
    )


def scores(screen: Screen, position: Board) -> Text:
    pairs = zip(position.names, position.scores, strict=True)
    return screen.literal(", ".join(f"{name} {score}" for name, score in pairs))


def spread(screen: Screen, cards: list[CardName]) -> Text:
    return coloured(screen, story.listed(cards, " ") or ["empty"])


def coloured(screen: Screen, phrase: Phrase) -> Text:
    styles = [CARD_STYLES[part[0]] if isinstance(part, CardName) else "" for part in phrase]
    return Text.assemble(*map(screen.literal, phrase, styles))
