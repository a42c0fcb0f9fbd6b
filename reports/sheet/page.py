"""A rule sheet as HTML: its text with the changes marked, and a round that the engine played."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from string import ascii_uppercase

from reports.sheet.cards import (
    Part,
    answers,
    answers_in_play,
    card_rows,
    card_uses,
    counts_cards,
    effects,
    effects_in_play,
    matching,
    preparing,
    titles,
)
from reports.sheet.play import (
    OFFICIAL,
    Start,
    aim,
    during_play,
    handicap_phrases,
    handicaps,
    jumping_in,
    scoring,
    setting_up,
    taking_a_turn,
)
from reports.views.html import document, read_assets
from reports.views.replay import story
from reports.views.replay.board import Board, CardName
from reports.views.replay.story import Phrase, card_list
from reports.wording import audience_phrase, capitalise, prose_list
from reports.words.changes import rule_changes
from reports.words.options import cards, points
from simulator.results.saved_study import Event
from simulator.rules.deck import points_of
from simulator.rules.options import OPTIONS, Rules

# The example: the first turns of a round, and its end

FIRST_TURNS = 4
EFFECT_WEIGHT = 3
MOST_SENTENCES = 24  # About as many as fit on a page.
NO_BREAK = "\N{NO-BREAK SPACE}"
SIGNS = {"sum": " + ", "difference": " − ", "product": " × ", "quotient": " ÷ "}
ENDINGS = {("lay", None): " in the row", ("draw", "turn"): ", having made no match"}
OWN_MOVES = {("match", None), ("lay", None), ("draw", "turn")}
CALLED_AFTER = {*OWN_MOVES, ("draw", "bonus")}  # A call of "DOS!" can be due after these.
JUMP_IN = ("jump_in", None)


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
    opening: list[Phrase] = field(default_factory=list)  # What happens before the first turn.
    turns: list[Turn] = field(default_factory=list)
    ending: list[Phrase] = field(default_factory=list)

    @property
    def merit(self) -> tuple[bool, int, int]:
        """A good example ends, shows many rules after a simple first turn, and is short."""
        topics = {topic for turn in self.turns for topic in turn.topics}
        lengths = [len(turn.sentences) for turn in self.turns]
        excess = max(0, sum(lengths) - MOST_SENTENCES)
        return bool(self.ending), len(topics) - sum(lengths[:1]) - excess, -sum(lengths)


def best_example(rounds: Iterable[list[Event]], rules: Rules) -> Example:
    """Tell the most instructive of some rounds, each of which is the first of its game."""
    return max((example_of(events, rules) for events in rounds), key=lambda each: each.merit)


def example_of(events: list[Event], rules: Rules) -> Example:
    deal, *rest = events
    names = [f"Player {letter}" for letter in ascii_uppercase[: len(deal["seating"])]]
    board, example = Board([]), Example(names)
    held: list[int] = []  # After each event of the turn, the cards of whoever it concerns.
    for event in board.follow([deal | {"seating": names}, *rest]):
        match event["event"]:
            case "deal":
                example.teams = [*board.team_names.values()] if board.has_partners else []
            case "begin_turn":
                seat, held = board.to_play, []
                example.turns.append(Turn(board.turn, names[seat], board.hand(seat), [*board.row]))
            case "end_turn":
                tell_turn(example.turns[-1], board, rules, held)
            case "end_opening":
                example.opening.append(story.whole_opening(board, rules))
            case "skip":
                told = example.turns[-1].sentences if example.turns else example.opening
                told.append(sentence([event], board, rules))
            case "end_round" if event["winner"] is not None:
                if board.turn and not story.unusual_ending(event["winner"], board):
                    gone = f"{names[event['winner']]} has no cards left, and so has gone out."
                    example.turns[-1].sentences.append([gone])
                example.ending = list(ending(event, board, rules))
            case _ if board.turn:
                held.append(len(board.hands[event.get("seat", board.to_play)]))
    last = example.turns[FIRST_TURNS:][-1:] if example.ending else []
    example.turns = example.turns[:FIRST_TURNS] + last
    return example


def kind_of(event: Event) -> tuple[str, str | None]:
    return event["event"], event.get("why")


def runs(events: list[Event]) -> Iterator[list[Event]]:
    """Group events as a replay does, but for lays and different players' draws.

    A call may come between those.
    """
    for run in story.like_runs(events):
        if run[0]["event"] == "lay":
            yield from ([event] for event in run)
        else:
            yield from (list(own) for _, own in groupby(run, lambda event: event.get("seat")))


def tell_turn(turn: Turn, board: Board, rules: Rules, held: list[int]) -> None:
    """Put the turn that has just ended into words, with the calls, which the events leave out."""
    told, call_at = 0, rules.call_at
    for run in runs(board.turn_events):
        event, told = run[0], told + len(run)
        turn.sentences.append(sentence(run, board, rules))
        turn.topics.update(topics_of(event, board, rules))
        if kind_of(event) in CALLED_AFTER and held[told - 1] == call_at:
            who = "Has" if event["seat"] == board.to_play else f"{board.names[event['seat']]} has"
            turn.sentences.append([f"{who} {cards(call_at)}, and calls “DOS!”"])
            turn.topics.add("call")
    if not any(event["event"] == "match" for event in board.turn_events):
        turn.topics.add("no match")
    if not board.turn_events:
        turn.sentences.append(["Makes no match, and there is no card to draw."])


def sentence(run: list[Event], board: Board, rules: Rules) -> Phrase:
    """Tell some events. The player goes unnamed in their own moves, which come first in a turn."""
    event = run[0]
    implied = board.to_play if kind_of(event) in {*OWN_MOVES, JUMP_IN} else None
    first, *rest = story.describe(run, board, rules, implied)
    return [
        capitalise(first),
        *rest,
        ENDINGS.get(kind_of(event), working(event, board, rules)),
        ".",
    ]


def working(event: Event, board: Board, rules: Rules) -> str:
    """Write out the arithmetic of a double or a triple, which shows what any wilds stand for."""
    is_sum = event["event"] == "match" and len(event["cards"]) > 1
    found = story.arithmetic_of(event["on"], event["cards"], board, rules) if is_sum else None
    if not found:
        return ""
    equation = f"{SIGNS[found.operation].join(map(str, found.numbers))} = {found.result}"
    return f" ({equation.replace(' ', NO_BREAK)})"


def topics_of(event: Event, board: Board, rules: Rules) -> Iterator[object]:
    """List what an event shows: its kind and, for a match, its arithmetic and special cards."""
    yield kind_of(event)
    if event["event"] in ("effect", "answer", "jump_in"):  # New to every reader, so worth more.
        yield from ((event["event"], event.get("name"), time) for time in range(EFFECT_WEIGHT))
    if event["event"] == "match":
        yield len(event["cards"]), event["bonus"]
        for words in story.match_words(event, board, rules):
            # Whatever its colour and number, a card is known by the rest of its name.
            yield words[1:].strip("0123456789") if isinstance(words, CardName) else words


def ending(event: Event, board: Board, rules: Rules) -> Iterator[Phrase]:
    """Count what is left in each hand, and say what the round has won."""
    if rules.single_round and (how := story.unusual_ending(event["winner"], board)):
        yield [how]
    if counts_cards(rules):
        holders = [seat for seat, hand in enumerate(board.hands) if hand]
        yield from (left_in_hand(seat, event["winner"], board, rules) for seat in holders)
    result = story.game_result if rules.single_round else story.round_result
    yield [result(event, board, rules)]


def left_in_hand(seat: int, winner: int, board: Board, rules: Rules) -> Phrase:
    hand = board.hand(seat)
    values = [points_of(board.cards[card], rules) for card in hand]
    terms = f"{' + '.join(f'{value:,}' for value in values)} = " if len(values) > 1 else ""
    worth = f": {terms}{points(sum(values))}."
    if seat in board.team_of(winner) and story.is_last_side(winner, board):
        worth = ", but the cards of the last side left do not count."
    elif seat in board.team_of(winner) and rules.scoring == "winner-takes":
        worth = ", but a partner's cards do not count."
    return [f"{board.names[seat]} is left with ", *card_list(hand, " "), worth]


# The page

BEFORE_PLAY = (aim, preparing, setting_up)
IN_PLAY = (matching, taking_a_turn, card_uses, effects, answers, jumping_in, during_play, scoring)
# Rules longer than this do not fit on one side, so the sheet is set smaller to fit on two.
ONE_SIDE = 2_700  # Characters.


def parts_of(rules: Rules, starts: Sequence[Start] = ()) -> list[Part]:
    before, after = ([write(rules) for write in each] for each in (BEFORE_PLAY, IN_PLAY))
    return [part for part in (*before, handicaps(starts, rules), *after) if part.passages]


def sentences_of(rules: Rules, starts: Sequence[Start] = ()) -> list[str]:
    parts = parts_of(rules, starts)
    return [each for part in parts for it in part.passages for each in it.sentences]


def changes(rules: Rules) -> list[str]:
    """List the changes as reports do, but for cards, effects and answers that nobody will meet."""
    phrases = [each.phrase for each in rule_changes(OFFICIAL, rules) if each.key in OPTIONS]
    if names := [card.name for card in rules.cards if card.copies]:
        phrases.append(f"{prose_list(names)} cards")
    for kind, entries in ("effect", effects_in_play(rules)), ("answer", answers_in_play(rules)):
        if entries:
            phrases.append(f"the {kind}{'s' * (len(entries) > 1)} {titles(entries)}")
    return phrases


def edition(rules: Rules) -> str:
    if rules.name and rules.name != "official":
        return rules.name
    return "The official rules" if rules == OFFICIAL else "House rules"


def render(
    rules: Rules, sizes: Sequence[int], starts: Sequence[Start], rounds: Iterable[list[Event]]
) -> bytes:
    """Render the sheet for tables of these sizes, with one of the `rounds` as its example."""
    return document(
        "sheet.html",
        read_assets("sheet.css", "cards.css"),
        edition=edition(rules),
        audience=audience_phrase(sizes, rules.ages),
        about=rules.about,
        changes=[*changes(rules), *handicap_phrases(starts, rules)],
        has_handicaps=bool(handicap_phrases(starts, rules)),
        parts=parts_of(rules, starts),
        is_long=len("".join(sentences_of(rules, starts))) > ONE_SIDE,
        card_rows=card_rows(rules),
        counts_cards=counts_cards(rules),
        official={*sentences_of(OFFICIAL), *card_rows(OFFICIAL)},
        example=best_example(rounds, rules),
        new_cards=rules.cards,
        is_card=lambda words: isinstance(words, CardName),
    )
