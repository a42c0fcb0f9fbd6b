"""How a game is won, and how each round opens and ends, in words that suit the rules."""

from reports.views.replay.board import Board
from reports.wording import counted, join_sentences, prose_list
from simulator.results.saved_study import Event
from simulator.rules.options import Rules

SCORING_WORDS = {
    "winner-takes": "",
    "own-hand": "The cards left in a hand count against it, and the lowest score wins.",
    "rounds-won": "A round won scores 1 point.",
}


def goal(rules: Rules) -> str:
    """Say how the game is won, where that is not by reaching a target with opponents' cards."""
    if rules.single_round:
        return "The first player out wins the game."
    target = counted(rules.target_score, "point")
    return join_sentences(
        f"The game has {counted(rules.rounds, 'round')}." if rules.rounds else "",
        SCORING_WORDS[rules.scoring],
        f"Whoever reaches {target} leaves the game." if rules.elimination else "",
    )


def round_name(board: Board) -> str:
    planned = board.rules.rounds
    return f"Round {board.round}" + f" of {planned}" * (board.round <= planned)


def round_opening(board: Board) -> str:
    leavers = prose_list(board.names[seat] for seat in board.leavers)
    verb = "leaves" if len(board.leavers) == 1 else "leave"
    return join_sentences(
        f"{leavers} {verb} the game." if leavers else "",
        "The best score is shared, so the game goes on." if is_tie_break(board) else "",
        f"{round_name(board)} is dealt; {board.names[board.to_play]} starts.",
    )


def is_tie_break(board: Board) -> bool:
    """Say whether the round just dealt is played only because nobody leads."""
    rules = board.rules
    if rules.rounds:
        return board.round > rules.rounds
    # The official rules have no ties. They also stand for a replay saved without its own target.
    if rules == Rules() or board.round == 1:
        return False
    scores = [board.scores[seat] for seat in board.playing]
    best = min(scores) if rules.scoring == "own-hand" else max(scores)
    return max(scores) >= rules.target_score and scores.count(best) > rules.team_size


def team_verb(board: Board, verb: str) -> str:
    return verb if board.rules.team_size > 1 else f"{verb}s"


def round_result(event: Event, board: Board) -> str:
    if (winner := event["winner"]) is None:
        return f"Round {board.round} reaches the turn limit with no winner."
    wins = f"{board.team_name(winner)} {team_verb(board, 'win')} round {board.round}"
    if board.rules.single_round:
        return f"{wins}."
    if board.rules.scoring != "own-hand":
        return f"{wins} and {team_verb(board, 'score')} {counted(board.gains[winner], 'point')}."
    gains = [(board.team_name(seat), board.gains[seat]) for seat in board.teams]
    added = prose_list(f"{gain:,} for {name}" for name, gain in gains if gain)
    return f"{wins}. The cards left in hand add {added or 'nothing'}."


def game_result(event: Event, board: Board) -> str:
    rules, rounds = board.rules, counted(board.round, "round")
    if (winner := event["winner"]) is None:
        return f"The game is unfinished after {rounds}: nobody wins."
    wins = f"{board.team_name(winner)} {team_verb(board, 'win')} the game"
    points = counted(board.scores[winner], "point")
    if rules.single_round:
        return f"{wins} by going out first."
    if rules.elimination:
        return f"{wins} as the last one left, with {points} after {rounds}."
    if rules.scoring == "own-hand":
        return f"{wins} with the lowest score, {points}, after {rounds}."
    return f"{wins} with {points} after {rounds}."
