"""A game in words, for the transcript, the viewer and the rule sheet's example."""

from collections.abc import Iterable, Iterator
from itertools import groupby, permutations, product
from typing import NamedTuple

from reports.views.replay.board import Board, CardName
from reports.wording import counted, join_sentences, prose_list
from reports.words.additions import action_phrase, added_phrase, effect_title
from simulator.cards import NewCards, new_card_of, numbers_of
from simulator.results.saved_study import Event
from simulator.rules.answers import BONUS
from simulator.rules.options import ALLOWED, OPERATIONS, Rules

# Phrases. Their cards are told apart from their words, so that each view can show them its own way.

Phrase = list[str]  # words and CardNames, to be run together


def interleaved(phrases: Iterable[Phrase], separator: str) -> Phrase:
    return [part for phrase in phrases for part in (separator, *phrase)][1:]


def card_list(cards: Iterable[str], separator: str) -> Phrase:
    return interleaved(([CardName(card)] for card in cards), separator)


def in_words(phrase: Phrase, new_cards: NewCards) -> str:
    return "".join(p.in_words(new_cards) if isinstance(p, CardName) else p for p in phrase)


# The events of a turn

DRAW_REASONS = {
    "turn": "",
    "bonus": " for the double colour match",
    "unmatched": " for what is left unmatched",
    "call": " for not calling “DOS!”",
    "effect": "",  # The effect has just been told.
}
OPERATORS = {
    "sum": " and ",
    "difference": " minus ",
    "product": " times ",
    "quotient": " divided by ",
}
TOLD_TOGETHER = ("draw", "refill", "lay", "discard", "pass_card")


def describe(events: list[Event], board: Board, rules: Rules, implied: int | None = None) -> Phrase:
    """Describe one event, or a run of like ones. The seat that is `implied` goes unnamed."""

    def who(seat: int) -> Phrase:
        return [] if seat == implied else [board.names[seat], " "]

    event = events[0]
    match event["event"]:
        case "match":
            return [*who(event["seat"]), *match_words(event, board, rules)]
        case "draw":
            by_seat = groupby(events, lambda each: each["seat"])
            draws = [[*who(seat), "draws ", *cards_of(own)] for seat, own in by_seat]
            return [*interleaved(draws, ", "), DRAW_REASONS[event["why"]]]
        case "lay":
            return [*who(event["seat"]), "lays ", *cards_of(events)]
        case "refill":
            return ["the row gets ", *cards_of(events)]
        case "effect":
            return [effect_words(event, board, rules)]
        case "answer":
            return [*who(event["seat"]), *answer_words(event, board, rules)]
        case "discard" if event["seat"] is None:
            return ["the first row loses ", *cards_of(events)]
        case "discard":
            return [*who(event["seat"]), "discards ", *cards_of(events)]
        case "pass_card":
            taker = f" to {board.names[event['to']]}"
            return [*who(event["seat"]), "hands ", *cards_of(events), taker]
        case "knock_out":
            return [*who(event["seat"]), "is knocked out"]
        case "jump_in":
            return [*who(event["seat"]), "jumps in"]
        case "clear_row":
            return [clearing_words(event, board, rules)]
        case "skip":
            return [*who(event["seat"]), "misses a turn"]
    return ["the discards are shuffled into a new pile"]


def match_words(event: Event, board: Board, rules: Rules) -> Phrase:
    centre, cards = event["on"], event["cards"]
    bonus = [" for a colour bonus"] if event["bonus"] else []
    stays = [", and ", CardName(event["stays"]), " stays in the row"] if "stays" in event else []
    is_single = len(cards) == 1
    played = (
        single_words(centre, cards, board)
        if is_single
        else arithmetic_words(centre, cards, board, rules)
    )
    return ["matches ", CardName(centre), " with ", *played, *bonus, *stays]


def single_words(centre: str, cards: list[str], board: Board) -> Phrase:
    """Name the card of a single, and say so if it has only its colour to match by."""
    pair, new_cards = [board.cards[name] for name in (centre, *cards)], board.new_cards
    one, other = (new_card_of(card, new_cards) for card in pair)
    by_number = numbers_of(pair[0], new_cards) & numbers_of(pair[1], new_cards)
    return [CardName(cards[0]), *([] if by_number or (one and one == other) else [" by colour"])]


class Arithmetic(NamedTuple):
    """How the cards of a double or a triple make the centre card's number."""

    operation: str
    cards: tuple[str, ...]  # In the order that the operation takes them.
    numbers: tuple[int, ...]  # What they stand for.
    result: int


def arithmetic_of(centre: str, cards: list[str], board: Board, rules: Rules) -> Arithmetic | None:
    numbers = {name: numbers_of(board.cards[name], board.new_cards) for name in (centre, *cards)}
    operations = ALLOWED[rules.double_match] if len(cards) == 2 else ("sum",)
    for name, ordered in product(operations, permutations(cards)):
        for values in product(*map(numbers.__getitem__, ordered)):
            result = sum(values) if name == "sum" else OPERATIONS[name](*values)
            in_order = values[0] >= values[1] or name in ("sum", "product")
            if in_order and result is not None and result in numbers[centre]:
                return Arithmetic(name, ordered, values, result)
    return None


def arithmetic_words(centre: str, cards: list[str], board: Board, rules: Rules) -> Phrase:
    """Join the cards of a double or a triple by what is done with them: "R8 divided by W2"."""
    found = arithmetic_of(centre, cards, board, rules)
    return (
        card_list(found.cards, OPERATORS[found.operation]) if found else card_list(cards, " and ")
    )


def effect_words(event: Event, board: Board, rules: Rules) -> str:
    effect = next(each for each in rules.effects if each.name == event["name"])
    name_of = board.team_name if effect.do == "score" else board.names.__getitem__
    names = list(dict.fromkeys(map(name_of, event["targets"])))
    who = "each of " * (len(names) > 1) + prose_list(names)
    action = action_phrase(effect, rules.cards, who, board.names[event["seat"]])
    return f"“{effect.name}”: {action}" + ", unless that is answered" * ("answered" in event)


def answer_words(event: Event, board: Board, rules: Rules) -> Phrase:
    effect = next((each for each in rules.effects if each.name == event["effect"]), BONUS)
    outcome = "falls on nobody" if event["to"] is None else f"goes to {board.names[event['to']]}"
    if "add" in event and event["to"] is not None:
        outcome += f" with {added_phrase(abs(event['add']), effect)}"
    card = CardName(event["card"])
    return ["answers with ", card, f" (“{event['name']}”), so {effect_title(effect)} {outcome}"]


def clearing_words(event: Event, board: Board, rules: Rules) -> str:
    """Say that the row is discarded, and why, unless an effect has just been told as the cause."""
    causes = (each for each in board.turn_events if each is event or each.get("do") == "clear-row")
    turns = counted(rules.clear_row_after, "turn")
    return "the row is discarded" + f" after {turns} with no match" * (next(causes) is event)


def cards_of(events: Iterable[Event]) -> Phrase:
    return card_list((event["card"] for event in events if event["card"]), " and ") or ["nothing"]


def like_runs(events: list[Event]) -> Iterator[list[Event]]:
    """Group the cards that move in one way, to be told together. Anything else stands alone."""

    def way(event: Event) -> tuple[object, ...]:
        # A run of draws names each of its players.
        return event["event"], event.get("why") or event.get("seat"), event.get("to")

    for (kind, *_), run in groupby(events, way):
        alike = list(run)
        yield from [alike] if kind in TOLD_TOGETHER else ([event] for event in alike)


def clauses(board: Board, rules: Rules, player: int | None) -> tuple[list[Phrase], bool]:
    """Describe the latest events. `player` goes unnamed until something else is the subject.

    Also say whether they still are the subject.
    """
    parts, implied = list[Phrase](), True
    for run in like_runs(board.turn_events):
        words = describe(run, board, rules, player if implied else None)
        if parts and "seat" not in run[0]:
            parts[-1] = with_aside(parts[-1], words)
        else:
            parts.append(words)
        implied &= all(e.get("seat", player) == player and e["event"] != "effect" for e in run)
    return parts, implied


def whole_opening(board: Board, rules: Rules) -> Phrase:
    """Describe what has happened between the deal and the first turn."""
    return ["Before the first turn, ", *interleaved(clauses(board, rules, None)[0], "; "), "."]


def whole_turn(board: Board, rules: Rules) -> Phrase:
    """Describe the latest turn, and how it leaves its player."""
    player = board.to_play
    parts, implied = clauses(board, rules, player)
    parts = parts or [["passes"]]
    if player not in board.knocked_out:
        held = len(board.hands[player])
        # Of several who have no cards, only the end of the round says who has gone out.
        is_out = [seat for seat in board.order_of_play if not board.hands[seat]] == [player]
        who = [] if implied else [board.names[player], " "]
        parts.append([*who, "goes out" if is_out else f"has {counted(held, 'card')} left"])
    return [*interleaved(parts, "; "), "."]


def with_aside(phrase: Phrase, aside: Phrase) -> Phrase:
    """Add some words in brackets, or to the brackets that a phrase already ends with."""
    opening = [*phrase[:-1], "; "] if phrase[-1] == ")" else [*phrase, " ("]
    return [*opening, *aside, ")"]


# How a game is won, and how each round opens and ends

SCORING_WORDS = {
    "winner-takes": "",
    "own-hand": "The cards left in a hand count against it, and the lowest score wins.",
    "rounds-won": "A round won scores 1 point.",
}


def goal(rules: Rules) -> str:
    """Say how the game is won, where that is not by reaching a target with opponents' cards."""
    if rules.single_round:
        return "Whoever wins the one round wins the game."
    target = counted(rules.target_score, "point")
    return join_sentences(
        f"The game has {counted(rules.rounds, 'round')}." if rules.rounds else "",
        SCORING_WORDS[rules.scoring],
        f"Whoever reaches {target} leaves the game." if rules.elimination else "",
    )


def round_name(board: Board, rules: Rules) -> str:
    return f"Round {board.round}" + f" of {rules.rounds}" * (board.round <= rules.rounds)


def round_opening(board: Board, rules: Rules) -> str:
    return join_sentences(
        "The best score is shared, so the game goes on." if is_tie_break(board, rules) else "",
        f"{round_name(board, rules)} is dealt; {board.names[board.to_play]} starts.",
    )


def is_tie_break(board: Board, rules: Rules) -> bool:
    """Say whether the round just dealt is played only because nobody leads."""
    if rules.rounds:
        return board.round > rules.rounds
    if board.round == 1:
        return False
    scores = [board.scores[seat] for seat in board.playing]
    best = min(scores) if rules.scoring == "own-hand" else max(scores)
    return max(scores) >= rules.target_score and scores.count(best) > rules.team_size


def team_verb(board: Board, verb: str) -> str:
    return verb if board.has_partners else f"{verb}s"


def round_result(event: Event, board: Board, rules: Rules) -> str:
    """Say who has won a round, what it scores, and whom it puts out of the game."""
    leavers = [board.names[seat] for seat in event.get("eliminated", [])]
    verb = "leaves" if len(leavers) == 1 else "leave"
    return join_sentences(
        unusual_ending(event["winner"], board),
        round_score(event, board, rules),
        f"{prose_list(leavers)} {verb} the game." if leavers else "",
    )


def is_last_side(seat: int, board: Board) -> bool:
    return bool(board.knocked_out) and set(board.order_of_play) <= set(board.team_of(seat))


def unusual_ending(winner: int | None, board: Board) -> str:
    """Say how a round was won, unless it was by going out in one's own turn."""
    if winner is None:
        return ""
    if is_last_side(winner, board):
        return f"Every opponent of {board.team_name(winner)} is knocked out."
    if board.hands[winner] or (board.turn and winner == board.to_play):
        return ""
    when = f"in {board.names[board.to_play]}’s turn" if board.turn else "before the first turn"
    return f"{board.names[winner]} has no cards left, and so goes out {when}."


def round_score(event: Event, board: Board, rules: Rules) -> str:
    if (winner := event["winner"]) is None:
        if rules.effects and board.turn < rules.turn_limit:
            return f"Round {board.round} is given up with no winner: one turn has too many effects."
        return f"Round {board.round} reaches the turn limit with no winner."
    wins = f"{board.team_name(winner)} {team_verb(board, 'win')} round {board.round}"
    if rules.single_round:
        return f"{wins}."
    if rules.scoring != "own-hand":
        return f"{wins} and {team_verb(board, 'score')} {counted(board.gains[winner], 'point')}."
    gains = [(name, board.gains[seat]) for seat, name in board.team_names.items()]
    added = prose_list(f"{gain:,} for {name}" for name, gain in gains if gain)
    return f"{wins}. The cards left in hand add {added or 'nothing'}."


def game_result(event: Event, board: Board, rules: Rules) -> str:
    rounds = counted(board.round, "round")
    if (winner := event["winner"]) is None:
        return f"The game is unfinished after {rounds}: nobody wins."
    wins = f"{board.team_name(winner)} {team_verb(board, 'win')} the game"
    points = counted(board.scores[winner], "point")
    if rules.single_round:
        return f"{wins} by {'staying in' if is_last_side(winner, board) else 'going out first'}."
    if rules.elimination:
        return f"{wins} as the last one left, with {points} after {rounds}."
    if rules.scoring == "own-hand":
        return f"{wins} with the lowest score, {points}, after {rounds}."
    return f"{wins} with {points} after {rounds}."
