"""What the replay viewer shows at each event of a game. Its script knows no rules."""

import base64
import gzip
import json
from collections.abc import Iterator

from reports.views.replay import story
from reports.views.replay.story import Board, CardName, Phrase
from reports.views.text import one_line
from simulator.results.saved_study import Event, Replay
from simulator.results.tags import Json


def packed_steps(replay: Replay) -> str:
    """Pack a game's steps for a page. They are much alike, so they compress to a few per cent."""
    text = json.dumps(list(steps(replay)), separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def steps(replay: Replay) -> Iterator[Json]:
    """Yield what the viewer shows after each event."""
    board = Board(replay.head_starts)
    for event in board.follow(replay.events):
        kind = event["event"]
        if kind == story.TURN_BEGINS:
            continue
        yield {
            "event": kind,
            "sentence": one_line(sentence(event, board)),
            "round": board.round,
            "turn": board.turn,
            "active": event.get("winner", board.to_play),
            "hands": [board.hand(seat) for seat in range(len(board.names))],
            "row": list(board.row),
            "scores": list(board.scores),
            "matched": [event["on"], *event["cards"]] if kind == "match" else [],
            "arrived": event.get("card"),
            "drawn_by": event["seat"] if kind == "draw" else None,
        }


def sentence(event: Event, board: Board) -> str:
    match event["event"]:
        case "deal":
            return story.round_opening(board)
        case "end_turn":
            turn = in_words(story.whole_turn(board))
            return f"{board.names[board.to_play]}’s turn in full: {turn}"
        case "end_round":
            return story.round_result(event, board)
        case "end_game":
            return story.game_result(event, board)
    words = in_words(story.describe([event], board)) + "."
    return words if "seat" in event else words[0].upper() + words[1:]


def in_words(phrase: Phrase) -> str:
    return "".join(part.in_words if isinstance(part, CardName) else part for part in phrase)
