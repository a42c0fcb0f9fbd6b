"""Playing a stalled game again, to see how things stood when it was given up."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations_with_replacement

from simulator.cards import Card, card_name, rank_of
from simulator.engine.observing import cards_of
from simulator.engine.state import WENT_OUT
from simulator.results.stalls import StalledPosition
from simulator.rules.deck import deck_of
from simulator.rules.matching import matches_under, matching_of
from simulator.rules.options import Rules
from simulator.running.chunks import new_game, play
from simulator.running.tables import TableSetup


def stalled_position(table: TableSetup, number: int) -> StalledPosition:
    """Play a game that is known to stall, and describe its last position."""
    game, rules, size = new_game(table), table.rules, len(table.players)
    play(table, game, number, 1)
    public, seating = game.public, [int(index) for index in game.seating[:size]]
    row = cards_of(public.row)
    hands = [cards_of(each.hand) for each in game.players[:size]]
    to_draw = Counter(deck_of(rules)) - Counter(chain(row, *hands))

    def names(cards: Sequence[Card]) -> list[str]:
        return [card_name(card, rules.cards) for card in cards]

    return StalledPosition(
        game=number,
        limit="round_limit" if public.phase == WENT_OUT else "turn_limit",
        row=names(row),
        hands=[*map(names, hands)],
        scores=[int(public.scores[seating.index(player)]) for player in range(size)],
        to_draw=names(sorted(to_draw.elements())),
        is_dead=not any(holds_match(hand, row, rules) for hand in hands),
    )


def holds_match(hand: Sequence[Card], row: Sequence[Card], rules: Rules) -> bool:
    """Say whether a hand can match any centre card. Asking the engine would mean compiling."""
    matches, ranks = matches_under(matching_of(rules)), Counter(map(rank_of, hand))
    return any(matches.singles[centre, card] for centre in row for card in hand) or any(
        by_ranks[rank_of(centre), *played]
        for size, by_ranks in ((2, matches.doubles), (3, matches.triples))
        for played in combinations_with_replacement(ranks, size)
        if Counter(played) <= ranks
        for centre in set(row)
    )
