"""What a rule sheet says of play: setting up, a turn, the call, scoring and winning.

These follow turn.py and scoring.py in simulator/engine. As in cards.py, a sentence states one rule.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reports.sheet.cards import (
    Part,
    Passage,
    allows,
    answers_in_play,
    colours_in_deck,
    counts_cards,
    effects_in_play,
    part,
    titles,
    waiting_effects,
)
from reports.wording import counted
from reports.words.options import cards, points
from simulator.rules.idle import opponents_draw
from simulator.rules.options import Rules

# Setting up, the steps of a turn, and the call

AFTER_DRAW = {
    "any": "You {may} then match as in step 1{if_able}.",
    "drawn-card": "You {may} then make one match{if_able}, and it has to use {drawn}.",
    "none": "You cannot match after drawing.",
}


def setting_up(rules: Rules) -> Part:
    steps = [
        list(teams(rules)),
        [f"Shuffle, and deal {cards(rules.hand_size)} to each player.", "Keep your hand hidden."],
        [
            f"Turn {cards(rules.row_size)} face up in the middle, as the centre row.",
            "The rest go face down as the pile, with room beside it for discards.",
            *first_row(rules),
        ],
        ["Choose at random who starts.", "Play passes to the left."],
        list(first_effects(rules)),
    ]
    return Part("Setting up", [Passage("", step) for step in steps if step], is_numbered=True)


def first_row(rules: Rules) -> Iterator[str]:
    if rules.opening_row == "numbers":
        yield (
            "Discard any wild, and any card with no number, from this first row, and turn up "
            "another, until the row has only number cards."
        )


def first_effects(rules: Rules) -> Iterator[str]:
    if first := waiting_effects(rules, "start"):
        yield (
            f"Before the first turn, carry out {titles(first)}, if the row sets that off. Whoever "
            "starts counts as having set it off."
        )


def teams(rules: Rules) -> Iterator[str]:
    if rules.team_size > 1:
        yield f"Form teams of {rules.team_size}."
        places = "opposite each other" if rules.team_size == 2 else "evenly apart"
        yield f"Partners sit {places}, so that the teams take turns in order."
        yield "Your opponents are the players in the other teams."
        yield "Partners may not see each other's cards."


def taking_a_turn(rules: Rules) -> Part:
    steps = {
        "Match": match_step(rules),
        "Draw": draw_step(rules),
        "Discard": discard_step(rules),
        "Refill": refill_step(rules),
        "Lay": lay_step(rules),
        "Last card": last_card_step(rules),
        "Opponents draw": opponents_step(rules),
        "Effects": effects_step(rules),
        "Finish": last_step(rules),
    }
    return part("Your turn", steps, is_numbered=True)


def match_step(rules: Rules) -> Iterator[str]:
    if rules.max_matches:
        yield f"Match no more than {counted(rules.max_matches, 'centre card')}."
    else:
        yield "Match as many of the centre cards as you like."
    yield "Each can be matched only once."
    if rules.must_match:
        yield "If you can match, you must make at least one match."
    else:
        yield "You need not match, even if you can."


def draw_step(rules: Rules) -> Iterator[str]:
    yield f"If you made no match, draw {cards(rules.turn_draw)}."
    last = "last " if rules.turn_draw > 1 or rules.draw_until_match else ""
    drawn = f"the {last}card that you drew"
    if rules.draw_until_match:
        using = f" using {drawn}" if rules.after_draw == "drawn-card" else ""
        yield f"Go on drawing, one card at a time, until you could make a match{using}."
    may, if_able = ("must", " if you can") if rules.must_match else ("may", "")
    yield AFTER_DRAW[rules.after_draw].format(may=may, if_able=if_able, drawn=drawn)
    if not rules.lay_after_draw:
        yield "Drawing does not make you lay a card in the row."


def discard_step(rules: Rules) -> Iterator[str]:
    yield "Discard the centre cards that you matched, and the cards that you played on them."
    if rules.played_card == "stays":
        yield "But the highest card that you played in each match stays, and joins the row."
        yield f"From low to high, the order is {order_of_cards(rules)}."
        if rules.colours > 1:
            yield f"Among equals, from low to high, it is {', '.join(colours_in_deck(rules))}."
    if rules.clear_row_after == 1:
        yield "If you have still made no match, discard the whole row."
    elif rules.clear_row_after:
        yield (
            f"If {rules.clear_row_after} turns running have now had no match, whoever took them, "
            "discard the whole row and start that count again."
        )


def order_of_cards(rules: Rules) -> str:
    copies = {"Wild #": rules.wild_number_copies, "Wild DOS": rules.wild_dos_copies}
    copies |= {card.name: card.copies for card in rules.cards}
    return ", ".join(["1 to 10", *(name for name, count in copies.items() if count)])


def refill_step(rules: Rules) -> Iterator[str]:
    if rules.row_size == 1:
        yield "If the row is empty, turn up a card from the pile."
    else:
        yield f"If the row has fewer than {cards(rules.row_size)}, top it up from the pile."


def lay_step(rules: Rules) -> Iterator[str]:
    has_bonus = allows("bonus", rules)
    by_effect = any(effect.do == "lay" for effect in effects_in_play(rules))
    reasons = {
        "Lay 1 card for each colour bonus that you earned.": has_bonus,
        "Lay 1 card if you drew and still made no match.": rules.lay_after_draw,
        "Lay any cards that an effect tells you to.": by_effect,
    }
    yield from (sentence for sentence, applies in reasons.items() if applies)
    if rules.bonus_lay == "optional" and (has_bonus or by_effect):
        yield "In a turn in which you matched, you may lay fewer cards, or none."
    if any(reasons.values()):
        yield (
            "To lay a card, choose any from your hand, if you have one, and add it face up to the "
            "row, which grows longer."
        )


def last_card_step(rules: Rules) -> Iterator[str]:
    if last := waiting_effects(rules, "step 5"):
        yield f"If your hand is now empty, carry out {titles(last)}, if you set that off."
        if any(effect.action.changes_hands for effect in last):
            yield "If you then hold cards, you have not gone out."


def opponents_step(rules: Rules) -> Iterator[str]:
    if opponents_draw(rules):
        yield (
            "For each double colour match that you made, every opponent draws "
            f"{cards(rules.bonus_draw)}, even if your hand is now empty."
        )


def effects_step(rules: Rules) -> Iterator[str]:
    if waiting_effects(rules, "step 6"):
        others = "other " if waiting_effects(rules, "step 5") else ""
        yield (
            f"Carry out the {others}effects that this turn set off, in the order that it set them "
            "off."
        )


def last_step(rules: Rules) -> Iterator[str]:
    yield "If your hand is empty, you have gone out, and the round is over."
    if rules.unmatched_draw:
        yield (
            f"If not, draw {cards(rules.unmatched_draw)} as a penalty for each card that was in "
            "the row when your turn began and that you did not match."
        )
    has_penalties = rules.unmatched_draw or rules.call_penalty
    if has_penalties and any(effect.when == "drawn" for effect in effects_in_play(rules)):
        yield "If you draw a penalty now, carry out any effects that its cards set off."
    if closing := waiting_effects(rules, "step 7"):
        yield f"Unless the round is over, end your turn by carrying out {titles(closing)}."
    yield "Unless you have gone out, the next player takes a turn."


def jumping_in(rules: Rules) -> Part:
    if not rules.jump_in:
        return Part("Jumping in", [])
    in_play = effects_in_play(rules)
    sentences = [
        "Between turns, if you hold a card identical to a centre card, you may jump in and take "
        "the next turn.",
        "It begins with that single match, and goes on as any turn does.",
        "Play then passes to the player after you.",
    ]
    limits = {
        "You cannot jump in with a wild, or before a round's first turn.": True,
        "You cannot jump in if you have just played, or if the next turn is yours anyway.": True,
        "You cannot jump in with a card that makes no single.": rules.single_match == "off",
        "You cannot jump in while you are due to miss a turn.": any(
            effect.do == "skip" or effect.misses_turn for effect in in_play
        ),
        "Nobody jumps in on a player who has earned another turn.": any(
            effect.do == "play-again" for effect in in_play
        ),
        "If several want to, it is the first of them in the order of play.": True,
    }
    points = [sentence for sentence, applies in limits.items() if applies]
    return Part(
        "Jumping in", [Passage("", sentences), Passage("Fine points", points, is_list=True)]
    )


def during_play(rules: Rules) -> Part:
    return part(
        "At any time",
        {
            "Call “DOS!”": calling(rules),
            "If you forget": forgetting(rules),
            "If the pile runs out": [
                "When a card is needed, shuffle the discards to make a new pile.",
                "If there are none, stop drawing and play on.",
            ],
        },
    )


def calling(rules: Rules) -> Iterator[str]:
    left = f"you are left with exactly {cards(rules.call_at)}"
    if not rules.call_penalty:
        yield f"This is just for fun: you may call it when {left}, but you do not have to."
        return
    yield f"Call it whenever {left}, even in mid-turn."
    yield "No call is needed after the deal."
    yield "Nor is one needed after drawing a penalty."
    causes = {"an effect": waiting_effects(rules), "an answer": answers_in_play(rules)}
    if after := [cause for cause, in_play in causes.items() if in_play]:
        yield f"Nor is one needed after {' or '.join(after)}."


def forgetting(rules: Rules) -> Iterator[str]:
    if not rules.call_penalty:
        return
    yield f"If another player catches you, draw {cards(rules.call_penalty)} as a penalty."
    yield (
        "In your own turn, draw at the end of it, only once, and not at all if you have gone out."
    )
    if opponents_draw(rules):
        yield "In someone else's turn, draw at once."


# The aim, what a round scores, and how a game ends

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


# Head starts and hand sizes


class Start(NamedTuple):
    """How one player starts."""

    name: str
    score: int
    cards: int


def handicap_phrases(starts: Sequence[Start], rules: Rules) -> list[str]:
    """Name the kinds of handicap among some players, in words that can follow "with"."""
    kinds = {
        "head starts": has_head_starts(starts, rules),
        "players' own hand sizes": has_own_hands(starts, rules),
    }
    return [phrase for phrase, applies in kinds.items() if applies]


def has_head_starts(starts: Sequence[Start], rules: Rules) -> bool:
    return not rules.single_round and any(start.score for start in starts)


def has_own_hands(starts: Sequence[Start], rules: Rules) -> bool:
    return any(start.cards != rules.hand_size for start in starts)


def handicaps(starts: Sequence[Start], rules: Rules) -> Part:
    """Say how each player starts, unless all of them start as the rules say."""

    def sentences(start: Start) -> Iterator[str]:
        if has_head_starts(starts, rules):
            yield f"Starts the game with {points(start.score)}."
        if start.cards != rules.hand_size:
            yield f"Is dealt {cards(start.cards)} in each round, in place of {rules.hand_size}."
        elif has_own_hands(starts, rules):
            yield f"Is dealt the usual {cards(start.cards)}."

    passages = (Passage(start.name, list(sentences(start))) for start in starts)
    return Part("How each player starts", [each for each in passages if each.sentences])
