"""Rounds and whole games: the deal, whose turn it is, scoring and endings."""

from collections import Counter

from tests.oracle.cards import new_kind, points
from tests.oracle.turn import Turns

UP = 1


class Game(Turns):
    def check(self):
        """Hold the events to the rules, and return the counts of what happened."""
        self.expect("end_game", winner=self.play_rounds(), scores=self.scores)
        assert self.at == len(self.events)
        return self.seen

    def play_rounds(self):
        """Return the lowest seat of the winning team, or None if the game is unfinished."""
        starter = 0
        for played in range(1, self.rules["round_limit"] + 1):
            winner = self.play_round(starter)
            if winner is None:
                return None
            champion = winner if self.rules["single_round"] else self.champion(played)
            if champion is not None:
                return self.team(champion)[0]
            starter = self.next_starter(starter, winner)
        self.seen["out of rounds"] += 1
        return None

    def standings(self):
        """Of those still playing, who have the best score, and who have reached the target."""
        best = {s for s in self.playing if self.scores[s] == self.best_score(self.playing)}
        return best, {s for s in self.playing if self.scores[s] >= self.rules["target_score"]}

    def champion(self, played):
        rules = self.rules
        best, reached = self.standings()
        if rules["elimination"]:
            self.playing -= reached - best
            self.seen["eliminated"] += len(reached - best)
            self.seen["spared"] += len(reached & best)
            return min(self.playing) if len(self.playing) == 1 else None
        is_over = played >= rules["rounds"] if rules["rounds"] else bool(reached)
        is_shared = len(best) > rules["team_size"]
        self.seen["tie played off"] += is_over and is_shared
        return min(best) if is_over and not is_shared else None

    def next_starter(self, starter, winner):
        after_winner = [(winner + 1 + step) % len(self.seats) for step in self.seats]
        named = {
            "after-winner": after_winner[0],
            "rotate": (starter + 1) % len(self.seats),
            "winner": winner,
            "lowest-score": min(after_winner, key=lambda seat: self.scores[seat]),
        }[self.rules["next_starter"]]
        self.seen["starter had left"] += named not in self.playing
        return named if named in self.playing else self.seats_after(named, UP)[0]

    def play_round(self, starter):
        self.deal(starter)
        self.seat, self.direction, self.skips, self.quiet_turns = starter, UP, Counter(), 0
        while self.turn < self.rules["turn_limit"]:
            if self.turn:
                self.pass_turn_on()
            self.turn += 1
            self.play_turn()
            self.check_no_card_is_lost()
            if not self.hand:
                self.score_round()
                return self.seat
        self.expect("end_round", winner=None, points=0, scores=self.scores)
        self.seen["out of turns"] += 1
        return None

    def pass_turn_on(self):
        if not self.again:
            self.seat = self.next_seat(self.seat)
        while self.skips[self.seat]:
            self.expect("skip", seat=self.seat)
            self.skips[self.seat] -= 1
            self.seat = self.next_seat(self.seat)

    def score_round(self):
        held = sum(points(self.hands[seat]) for seat in self.opponents())
        if self.rules["scoring"] == "own-hand":
            for seat in self.seats:
                self.add_score([seat], points(self.hands[seat]))
        else:
            self.add_score([self.seat], held if self.rules["scoring"] == "winner-takes" else 1)
        best, reached = self.standings()
        eliminates = self.rules["elimination"] and not self.rules["single_round"]
        out = {"eliminated": sorted(reached - best)} if eliminates and reached - best else {}
        self.expect("end_round", winner=self.seat, points=held, scores=self.scores, **out)

    def deal(self, starter):
        dealt, self.turn, self.past = self.events[self.at], 0, []
        self.pile, self.discards = list(self.deck.elements()), []
        self.hands = [[self.off_pile(card) for card in hand] for hand in dealt["hands"]]
        self.row = [self.off_pile(card) for card in dealt["row"]]
        sizes = [
            (player.cards or self.rules["hand_size"]) * (seat in self.playing)
            for seat, player in enumerate(self.players)
        ]
        assert [*map(len, self.hands), len(self.row)] == [*sizes, self.rules["row_size"]]
        fields = {"hands": self.hands, "row": self.row, "seating": self.seating}
        self.expect("deal", starter=starter, **fields, **({} if self.at else self.setup()))

    def setup(self):
        """What the first deal says of the partners and the new cards, if there are any."""
        keys = {}
        if self.rules["team_size"] > 1:
            keys["teams"] = [self.team(seat) for seat in self.seats if self.team(seat)[0] == seat]
        for fields in self.rules["cards"]:
            kind = new_kind(**fields)
            card = {key: getattr(kind, key) for key in ("name", "copies", "points", "wild")}
            keys.setdefault("new_cards", []).append(card | {"number": fields.get("number")})
        return keys
