"""The aim, what a round scores, and how a game ends. These follow simulator/engine/scoring.py."""

from collections.abc import Iterator

from reports.sheet.effects import effects_in_play
from reports.sheet.passages import Part, part
from reports.wording import counted
from reports.words.options import points
from simulator.rules.options import Rules

OFFICIAL = Rules()
SCORING = {
    "winner-takes": "Whoever went out scores the points of the cards left in all opponents' hands.",
    "own-hand": "Everyone adds the points of the cards left in their own hand to their own score.",
    "rounds-won": "Whoever went out scores 1 point, and the cards left in the hands score nothing.",
}
TEAM_SCORING = {
    "winner-takes": "The cards that their partners still hold do not count.",
    "own-hand": "That includes the partners of whoever went out.",
    "rounds-won": "",
}
STARTERS = {
    "after-winner": "The player to the left of whoever went out starts.",
    "rotate": "The player to the left of whoever started the last round starts.",
    "winner": "Whoever went out starts.",
    "lowest-score": (
        "The player with the lowest score starts: among equals, the first to the left of whoever "
        "went out."
    ),
}


def counts_cards(rules: Rules) -> bool:
    """Say whether the points of the cards left in a hand ever matter."""
    return not rules.single_round and rules.scoring != "rounds-won"


def aim(rules: Rules) -> Part:
    opening = (
        "Be the first to get rid of your cards, by matching the cards in the middle of the table."
    )
    return part("The aim", {"": [opening, goal(rules)]})


def goal(rules: Rules) -> str:
    if rules.single_round:
        return "Whoever does that wins."
    if rules.elimination:
        return "Cards that you are left with count against you, and the last one in the game wins."
    if rules.scoring == "own-hand":
        return "Cards that you are left with count against you, and the lowest score wins."
    if rules.rounds:
        return f"That wins you points, and the game has {counted(rules.rounds, 'round')}."
    return f"That wins you points, and the game is played to {points(rules.target_score)}."


def scoring(rules: Rules) -> Part:
    if rules.single_round:
        winner = "wins the game for their team" if rules.team_size > 1 else "wins the game"
        ending = [f"The first player to go out {winner}.", "There is one round, and no scoring."]
        return part("Winning", {"": ending, "Giving up": giving_up(rules)})
    passages = {
        "After each round": round_score(rules),
        "The end of the game": game_end(rules),
        "The next round": next_round(rules),
        "Giving up": giving_up(rules),
    }
    return part("Scoring and winning", passages)


def round_score(rules: Rules) -> Iterator[str]:
    yield SCORING[rules.scoring]
    if rules.team_size > 1:
        yield from filter(None, [TEAM_SCORING[rules.scoring], "Partners share one score."])
    if counts_cards(rules):
        yield "The table of cards gives the points of each."


def game_end(rules: Rules) -> Iterator[str]:
    target = points(rules.target_score)
    if rules.elimination:
        yield f"After a round, whoever has {target} or more leaves, unless nobody has fewer."
        yield "The last player left wins."
        return
    if rules.rounds:
        yield f"The game ends after {counted(rules.rounds, 'round')}."
    else:
        yield f"The game ends after a round in which a score has reached {target}."
    yield f"The {'lowest' if rules.scoring == 'own-hand' else 'highest'} score wins."
    if can_tie(rules):
        yield "For as long as that score is shared, everyone plays another round."


def can_tie(rules: Rules) -> bool:
    """Say whether a game can end level. It cannot if one side at a time scores towards a target."""
    by_effect = any(effect.do == "score" for effect in effects_in_play(rules))
    return bool(rules.rounds) or rules.scoring == "own-hand" or by_effect


def next_round(rules: Rules) -> Iterator[str]:
    yield "Gather all the cards, shuffle, and deal the hands and the row again."
    yield STARTERS[rules.next_starter]
    if rules.elimination:
        yield "Those who have left are dealt nothing, and are passed over."


def giving_up(rules: Rules) -> Iterator[str]:
    """State any limit that was chosen. The usual ones only stop a simulation that never ends."""
    if rules.turn_limit != OFFICIAL.turn_limit:
        turns = counted(rules.turn_limit, "turn")
        yield f"If nobody has gone out after {turns} in all, the game ends with no winner."
    if rules.round_limit != OFFICIAL.round_limit and not rules.single_round:
        rounds = counted(rules.round_limit, "round")
        yield f"If nobody has won the game after {rounds}, it ends with no winner."
