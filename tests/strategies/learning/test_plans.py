"""The plans that the learner lists, against sets of matches worked out with plain counters."""

import random
from collections import Counter

import pytest

from simulator.engine.lookups import lookups_for
from simulator.engine.moves import PASS, centre_of, earns_bonus, first_of, second_of, third_of
from simulator.engine.seats import arrange_table
from simulator.rules.deck import deck_of
from simulator.rules.options import Rules
from simulator.running.positions import set_position
from strategies.learning.choosing import compiled_learner
from strategies.learning.network import Network
from strategies.learning.plans import MOST_MATCHES, ROOT
from strategies.learning.rounds import install_learner

BLANK = Network.zeroed()


def played(move):
    return Counter(card for card in (first_of(move), second_of(move), third_of(move)) if card)


def decided(rules, hand, row):
    """The legal matches, the learner's memory, and its plans by their moves."""
    game, moves = set_position(rules, hand, row)
    arrange_table(game.public, game.rules, 2)
    me = game.players[0]
    memory = install_learner(me, BLANK)
    if moves == [PASS]:
        return [], memory, {}
    compiled_learner()(me, game.public, game.rules, game.lookups, game.legal)
    plans, sets = memory.plans[: memory.plan_count], [()]
    for plan in plans[ROOT + 1 :]:
        sets.append((*sets[plan.parent], plan.move))
    assert len(set(sets)) == len(sets)
    return moves[1:], memory, dict(zip(sets, plans, strict=True))


def sets_of(moves, hand, row, made=()):
    yield made, hand, row
    for place, move in enumerate(moves):
        if played(move) <= hand and row[centre_of(move)]:
            left = hand - played(move), row - Counter([centre_of(move)])
            yield from sets_of(moves[place:], *left, (*made, move))


def mask(cards, copies):
    return sum(1 << card for card, count in cards.items() if count >= copies)


@pytest.mark.parametrize("rules", [Rules(), Rules(colours=1), Rules(colours=2, triple_match=True)])
def test_every_plan_can_be_made_and_none_is_missed_unless_it_says_so(rules):
    chance, whole = random.Random(1), 0
    for _ in range(60):
        cards = chance.sample(deck_of(rules), 9)
        hand, row = cards[: chance.randint(2, 6)], cards[6:]
        moves, memory, plans = decided(rules, hand, row)
        sets = {made: left for made, *left in sets_of(moves, Counter(hand), Counter(row))}
        assert plans.keys() <= sets.keys()
        if moves and memory.saw_every_plan:
            whole += 1
            for made, (kept, centres) in sets.items():
                plan = plans[made]
                assert (plan.held, plan.twice) == (mask(kept, 1), mask(kept, 2))
                assert (plan.cards, plan.unmatched) == (kept.total(), centres.total())
    assert whole >= 15


def test_of_very_many_matches_it_keeps_those_that_shed_most():
    rules, chance = Rules(triple_match=True), random.Random(2)
    cards = chance.sample(deck_of(rules), 22)
    moves, memory, plans = decided(rules, cards[:18], cards[18:])
    kept = {made[0] for made in plans if len(made) == 1}

    def shed(move):
        return played(move).total() + earns_bonus(move, lookups_for(rules))

    assert len(kept) == MOST_MATCHES and not memory.saw_every_plan
    assert min(map(shed, kept)) >= max(map(shed, set(moves) - kept)) > min(map(shed, moves))
