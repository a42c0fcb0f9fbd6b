"""The worked example: the first turns and the end of a round that the engine has played."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from string import ascii_uppercase

from reports.sheet.scoring import counts_cards
from reports.views.replay import outcomes, story
from reports.views.replay.board import Board
from reports.views.replay.phrases import CardName, Phrase, card_list
from reports.wording import capitalise
from reports.words.options import cards, points
from simulator.results.saved_study import Event
from simulator.rules.deck import points_of
from simulator.rules.options import Rules

FIRST_TURNS = 4
EFFECT_WEIGHT = 3
MOST_SENTENCES = 24  # About as many as fit on a page.
NO_BREAK = "\N{NO-BREAK SPACE}"
SIGNS = {"sum": " + ", "difference": " − ", "product": " × ", "quotient": " ÷ "}
ENDINGS = {("lay", None): " in the row", ("draw", "turn"): ", having made no match"}
OWN_MOVES = {("match", None), ("lay", None), ("draw", "turn")}
CALLED_AFTER = {*OWN_MOVES, ("draw", "bonus")}  # A call of "DOS!" can be due after these.


@dataclass
class Turn:
    """One turn: what its player has before them, and what happens."""

    number: int
    player: str
    hand: list[CardName]
    row: list[CardName]
    sentences: list[Phrase] = field(default_factory=list)
    topics: set[object] = field(default_factory=set)  # What a reader can learn from it.


@dataclass
class Example:
    """Some turns of a round and, unless it stalled, its last turn and its scoring."""

    players: list[str] = field(default_factory=list)
    teams: list[str] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    ending: list[Phrase] = field(default_factory=list)

    @property
    def merit(self) -> tuple[bool, int, int]:
        """A good example ends, shows many rules after a simple first turn, and is short."""
        topics = {topic for turn in self.turns for topic in turn.topics}
        lengths = [len(turn.sentences) for turn in self.turns]
        excess = max(0, sum(lengths) - MOST_SENTENCES)
        return bool(self.ending), len(topics) - lengths[0] - excess, -sum(lengths)


def best_example(rounds: Iterable[list[Event]], rules: Rules) -> Example:
    """Tell the most instructive of some rounds, each of which is the first of its game."""
    return max((example_of(events, rules) for events in rounds), key=lambda each: each.merit)


def example_of(events: list[Event], rules: Rules) -> Example:
    deal, *rest = events
    names = [f"Player {letter}" for letter in ascii_uppercase[: len(deal["seating"])]]
    board, example = Board([], rules), Example(names)
    held: list[int] = []  # After each event of the turn, the cards of whoever it concerns.
    for event in board.follow([deal | {"seating": names}, *rest]):
        match event["event"]:
            case "deal":
                example.teams = [*map(board.team_name, board.teams)] if rules.team_size > 1 else []
            case "begin_turn":
                seat, held = board.to_play, []
                example.turns.append(Turn(board.turn, names[seat], board.hand(seat), [*board.row]))
            case "end_turn":
                tell_turn(example.turns[-1], board, held)
            case "skip":
                example.turns[-1].sentences.append(sentence([event], board))
            case "end_round" if event["winner"] is not None:
                example.ending = list(ending(event, board))
            case _:
                held.append(len(board.hands[event.get("seat", board.to_play)]))
    last = example.turns[FIRST_TURNS:][-1:] if example.ending else []
    example.turns = example.turns[:FIRST_TURNS] + last
    return example


def kind_of(event: Event) -> tuple[str, str | None]:
    return event["event"], event.get("why")


def runs(events: list[Event]) -> Iterator[list[Event]]:
    """Group one player's draws, or the row's. A call may come between any other two events."""
    for ((kind, _), _), run in groupby(events, lambda event: (kind_of(event), event.get("seat"))):
        alike = list(run)
        yield from [alike] if kind in ("draw", "refill") else ([event] for event in alike)


def tell_turn(turn: Turn, board: Board, held: list[int]) -> None:
    """Put the turn that has just ended into words, with the calls, which the events leave out."""
    told, call_at = 0, board.rules.call_at
    for run in runs(board.turn_events):
        event, told = run[0], told + len(run)
        turn.sentences.append(sentence(run, board))
        turn.topics.update(topics_of(event, board))
        if kind_of(event) in CALLED_AFTER and held[told - 1] == call_at:
            who = "Has" if event["seat"] == board.to_play else f"{board.names[event['seat']]} has"
            turn.sentences.append([f"{who} {cards(call_at)}, and calls “DOS!”"])
            turn.topics.add("call")
    if not any(event["event"] == "match" for event in board.turn_events):
        turn.topics.add("no match")
    if not board.turn_events:
        turn.sentences.append(["Makes no match, and there is no card to draw."])
    if not board.hands[board.to_play]:
        turn.sentences.append([f"{turn.player} has no cards left, and so has gone out."])


def sentence(run: list[Event], board: Board) -> Phrase:
    """Tell some events. The player goes unnamed in their own moves, which come first in a turn."""
    event = run[0]
    implied = board.to_play if kind_of(event) in OWN_MOVES else None
    first, *rest = story.describe(run, board, implied)
    return [capitalise(first), *rest, ENDINGS.get(kind_of(event), working(event, board)), "."]


def working(event: Event, board: Board) -> str:
    """Write out the arithmetic of a double or a triple, which shows what any wilds stand for."""
    is_sum = event["event"] == "match" and len(event["cards"]) > 1
    found = story.arithmetic_of(event["on"], event["cards"], board) if is_sum else None
    if not found:
        return ""
    equation = f"{SIGNS[found.operation].join(map(str, found.numbers))} = {found.result}"
    return f" ({equation.replace(' ', NO_BREAK)})"


def topics_of(event: Event, board: Board) -> Iterator[object]:
    """List what an event shows: its kind and, for a match, its arithmetic and special cards."""
    yield kind_of(event)
    if event["event"] == "effect":  # Being new to every reader, it counts several times over.
        yield from ((event["name"], time) for time in range(EFFECT_WEIGHT))
    if event["event"] == "match":
        yield len(event["cards"]), event["bonus"]
        for words in story.match_words(event, board):
            # Whatever its colour and number, a card is known by the rest of its name.
            yield words[1:].strip("0123456789") if isinstance(words, CardName) else words


def ending(event: Event, board: Board) -> Iterator[Phrase]:
    """Count what is left in each hand, and say what the round has won."""
    if counts_cards(board.rules):
        holders = [seat for seat in board.playing if board.hands[seat]]
        yield from (left_in_hand(seat, event["winner"], board) for seat in holders)
    result = outcomes.game_result if board.rules.single_round else outcomes.round_result
    yield [result(event, board)]


def left_in_hand(seat: int, winner: int, board: Board) -> Phrase:
    hand = board.hand(seat)
    values = [points_of(board.cards[card], board.rules) for card in hand]
    terms = f"{' + '.join(f'{value:,}' for value in values)} = " if len(values) > 1 else ""
    worth = f": {terms}{points(sum(values))}."
    if seat in board.team_of(winner) and board.rules.scoring == "winner-takes":
        worth = ", but a partner's cards do not count."
    return [f"{board.names[seat]} is left with ", *card_list(hand, " "), worth]
