"""What the replay viewer shows at each event of a game. Its script knows no rules."""

import base64
import gzip
import json
from collections.abc import Iterator

from reports.views.replay import outcomes, story
from reports.views.replay.board import Board
from reports.views.replay.phrases import in_words
from reports.views.text import one_line
from reports.wording import capitalise, counted, prose_list
from simulator.results.saved_study import Event, Replay
from simulator.results.tags import Json


def packed_steps(replay: Replay) -> str:
    """Pack a game's steps for a page. They are much alike, so they compress to a few per cent."""
    rules = replay.rules
    game = {
        "goal": outcomes.goal(rules),
        "numbers": [(kind.name, kind.number) for kind in rules.cards],
        "steps": list(steps(replay)),
    }
    text = json.dumps(game, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def steps(replay: Replay) -> Iterator[Json]:
    """Yield what the viewer shows after each event."""
    board = Board(replay.head_starts, replay.rules)
    for event in board.follow(replay.events):
        kind, seats = event["event"], range(len(board.names))
        if kind == "begin_turn":
            continue
        yield {
            "event": kind,
            "sentence": one_line(sentence(event, board)),
            "where": where(board),
            "direction": direction(board),
            "active": active_seats(event, board),
            "hands": [board.hand(seat) for seat in seats],
            "notes": [seat_note(seat, event, board) for seat in seats],
            "row": list(board.row),
            "scores": [] if board.rules.single_round else list(board.scores),
            "matched": [event["on"], *event["cards"]] if kind == "match" else [],
            "arrived": event.get("card") or board.card_staying(event),
            "drawn_by": event["seat"] if kind == "draw" else None,
        }


def sentence(event: Event, board: Board) -> str:
    match event["event"]:
        case "deal":
            return outcomes.round_opening(board)
        case "end_turn":
            turn = in_words(story.whole_turn(board))
            return f"{board.names[board.to_play]}’s turn in full: {turn}"
        case "end_round":
            return outcomes.round_result(event, board)
        case "end_game":
            return outcomes.game_result(event, board)
    words = in_words(story.describe([event], board)) + "."
    return words if "seat" in event else capitalise(words)


def where(board: Board) -> str:
    return outcomes.round_name(board) + f", turn {board.turn}" * (board.turn > 0)


def direction(board: Board) -> str:
    """Say which way play is going, under rules that can change it."""
    if all(effect.do != "reverse" for effect in board.rules.effects):
        return ""
    seats = " → ".join(str(seat + 1) for seat in board.order_of_play)
    return f"Order of play{', reversed' * board.is_reversed}: seats {seats}"


def active_seats(event: Event, board: Board) -> list[int]:
    """List the seats to mark: the winners', or else that of the player whose turn it is."""
    if "winner" in event:
        return [] if event["winner"] is None else list(board.team_of(event["winner"]))
    return [event["seat"] if event["event"] == "skip" else board.to_play]


def seat_note(seat: int, event: Event, board: Board) -> str:
    """Say what there is to know of a seat besides its cards and its score."""
    notes = []
    if partners := [each + 1 for each in board.team_of(seat) if each != seat]:
        notes.append(f"partner of seat{'s' * (len(partners) > 1)} {prose_list(partners)}")
    if seat not in board.playing:
        notes.append("has left the game")
    if event["event"] == "skip" and event["seat"] == seat:
        notes.append("misses this turn")
    if board.skips[seat]:
        notes.append(f"will miss {counted(board.skips[seat], 'turn')}")
    return " · ".join(notes)
