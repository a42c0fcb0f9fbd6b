"""What the replay viewer shows at each event of a game. Its script knows no rules."""

import base64
import gzip
import json
from collections.abc import Iterator

from reports.views.replay import story
from reports.views.replay.board import Board
from reports.views.text import one_line
from reports.wording import capitalise, counted, prose_list
from simulator.results.saved_study import Event, Replay
from simulator.results.tags import Json
from simulator.rules.options import Rules

SPENT_AS = {"match": "Just matched", "answer": "Just answered with", "discard": "Just discarded"}


def packed_steps(replay: Replay) -> str:
    """Pack a game's steps for a page. They are much alike, so they compress to a few per cent."""
    game = {"goal": story.goal(replay.rules), "steps": list(steps(replay))}
    text = json.dumps(game, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def steps(replay: Replay) -> Iterator[Json]:
    """Yield what the viewer shows after each event."""
    board, rules = Board(replay.head_starts), replay.rules
    for event in board.follow(replay.events):
        kind, seats = event["event"], range(len(board.names))
        if kind in ("begin_turn", "end_opening"):
            continue
        yield {
            "event": kind,
            "sentence": one_line(sentence(event, board, rules)),
            "where": where(board, rules),
            "direction": direction(board, rules),
            "active": active_seats(event, board),
            "left": [seat for seat in seats if seat not in board.order_of_play],
            "hands": [board.hand(seat) for seat in seats],
            "notes": [seat_note(seat, event, board) for seat in seats],
            "row": list(board.row),
            "scores": [] if rules.single_round else list(board.scores),
            "spent_as": SPENT_AS.get(kind, ""),
            "spent": cards_spent(event),
            "arrived": event.get("stays") if kind in SPENT_AS else event.get("card"),
            "taken_by": {"draw": event.get("seat"), "pass_card": event.get("to")}.get(kind),
        }


def cards_spent(event: Event) -> list[str]:
    """List the cards that an event takes off the table, which are shown beside the row."""
    if event["event"] == "match":
        return [event["on"], *event["cards"]]
    return [event["card"]] if event["event"] in SPENT_AS else []


def sentence(event: Event, board: Board, rules: Rules) -> str:
    match event["event"]:
        case "deal":
            return story.round_opening(board, rules)
        case "end_turn":
            turn = story.in_words(story.whole_turn(board, rules), board.new_cards)
            return f"{board.names[board.to_play]}’s turn in full: {turn}"
        case "end_round":
            return story.round_result(event, board, rules)
        case "end_game":
            return story.game_result(event, board, rules)
    words = story.in_words(story.describe([event], board, rules), board.new_cards) + "."
    return capitalise(words) if event.get("seat") is None else words


def where(board: Board, rules: Rules) -> str:
    return story.round_name(board, rules) + f", turn {board.turn}" * (board.turn > 0)


def direction(board: Board, rules: Rules) -> str:
    """Say which way play is going, under rules that can change it."""
    if all(effect.do != "reverse" for effect in rules.effects):
        return ""
    seats = " → ".join(str(seat + 1) for seat in board.order_of_play)
    return f"Order of play{', reversed' * board.is_reversed}: seats {seats}"


def active_seats(event: Event, board: Board) -> list[int]:
    """List the seats to mark: the winners', or else that of the player whose turn it is."""
    if "winner" in event:
        return [] if event["winner"] is None else board.team_of(event["winner"])
    return [event["seat"] if event["event"] == "skip" else board.to_play]


def seat_note(seat: int, event: Event, board: Board) -> str:
    """Say what there is to know of a seat besides its cards and its score."""
    notes = []
    if partners := [each + 1 for each in board.team_of(seat) if each != seat]:
        notes.append(f"partner of seat{'s' * (len(partners) > 1)} {prose_list(partners)}")
    if seat not in board.playing:
        notes.append("has left the game")
    elif seat in board.knocked_out:
        notes.append("knocked out of this round")
    if event["event"] == "skip" and event["seat"] == seat:
        notes.append("misses this turn")
    if board.skips[seat]:
        notes.append(f"will miss {counted(board.skips[seat], 'turn')}")
    return " · ".join(notes)
