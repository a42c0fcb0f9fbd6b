"""Scripted deals: ordering the deck so that the engine's own shuffle brings up chosen cards."""

import numpy as np

from simulator.cards import parse_cards
from simulator.engine.rng import deal_key, next_shuffle, randbelow, shuffle_key
from simulator.rules.deck import deck_of
from simulator.running.replays import events_of
from simulator.running.tables import TableSetup


def scripted_events(table, cards):
    """One game with the players seated in order, and these cards first off the pile.

    Hands are dealt seat by seat, then the row.
    """
    seating = next(events_of(table, 0))["seating"]
    players = [table.players[seating.index(player.name)] for player in table.players]
    wanted, rest = parse_cards(cards, table.rules.cards), deck_of(table.rules)
    for card in wanted:
        rest.remove(card)
    deck = stacked(wanted + rest, table.seed)
    return list(events_of(TableSetup(table.rules, players, table.seed), 0, deck))


@np.errstate(over="ignore")
def stacked(order, seed):
    places, deck = list(range(len(order))), list(order)
    key = shuffle_key(deal_key(seed, 0), 0)
    for card in order:
        key = next_shuffle(key)
        at = randbelow(key, len(places))
        deck[places[at]] = card
        places[at] = places[-1]
        places.pop()
    return deck
