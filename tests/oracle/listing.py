"""Holding the engine's whole list of matches to the oracle's, in each position of a game."""

from types import SimpleNamespace

from simulator.cards import all_cards, card_name
from simulator.engine.lookups import lookups_for
from simulator.engine.moves import centre_of, earns_bonus, first_of, second_of, third_of
from simulator.running.positions import set_position
from tests.oracle.game import Game
from tests.oracle.moves import Move, height


class ListChecker(Game):
    """It asks what `dossim.legal_matches` does, by a route that is several times quicker."""

    def __init__(self, engine_rules, *arguments):
        super().__init__(*arguments)
        self.engine_rules, new_cards = engine_rules, engine_rules.cards
        self.names = {code: card_name(code, new_cards) for code in all_cards(new_cards)}
        self.codes = {name: code for code, name in self.names.items()}
        raw = lookups_for(engine_rules).raw
        self.lookups = SimpleNamespace(**{name: raw[name] for name in raw.dtype.names})

    def all_matches(self):
        ours = sorted(super().all_matches(), key=height)
        hand, row = ([self.codes[card] for card in cards] for cards in (self.hand, self.row))
        _, theirs = set_position(self.engine_rules, hand, row)
        assert [self.read(move) for move in theirs if move] == ours, (self.hand, self.row)
        self.seen.update({"positions": 1, "matches listed": len(ours)})
        return ours

    def read(self, move):
        played = first_of(move), second_of(move), third_of(move)
        cards = tuple(self.names[code] for code in played if code)
        return Move(self.names[centre_of(move)], cards, earns_bonus(move, self.lookups))
