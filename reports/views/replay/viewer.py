"""What the replay viewer shows at each event of a game. Its script knows no rules."""

import base64
import gzip
import json
from collections.abc import Iterator

from reports.views.replay import story
from reports.views.replay.story import Board, CardName, Phrase
from reports.views.text import one_line
from simulator.results.saved_study import Replay
from simulator.results.tags import Json


def packed_steps(replay: Replay) -> str:
    """Neighbouring steps are nearly alike, so a long game compresses to a few per cent."""
    text = json.dumps(list(steps(replay)), separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def steps(replay: Replay) -> Iterator[Json]:
    position = Board(replay.head_starts)
    for event in replay.events:
        position.apply(event)
        kind = event["event"]
        yield {
            "event": kind,
            "sentence": one_line(sentence(event, position)),
            "round": position.round,
            "turn": position.turn,
            "active": event.get("winner", position.to_play),
            "hands": [position.hand(seat) for seat in range(len(position.names))],
            "row": list(position.row),
            "scores": list(position.scores),
            "matched": [event["on"], *event["cards"]] if kind == "match" else [],
            "arrived": event.get("card"),
            "drawn_by": event["seat"] if kind == "draw" else None,
        }


def sentence(event: Json, position: Board) -> str:
    match event["event"]:
        case "deal":
            return story.round_opening(position)
        case "end_turn":
            turn = in_words(story.whole_turn(position))
            return f"{position.names[position.to_play]}’s turn in full: {turn}"
        case "end_round":
            return story.round_result(event, position)
        case "end_game":
            return story.game_result(event, position)
    words = in_words(story.clause([event], position)) + "."
    return words if "seat" in event else words[0].upper() + words[1:]


def in_words(phrase: Phrase) -> str:
    return "".join(part.in_words if isinstance(part, CardName) else part for part in phrase)
