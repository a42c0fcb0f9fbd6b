"""Rounds and whole games: the deal, whose turn it is, scoring and endings."""

from collections import Counter

from tests.oracle.cards import in_order, new_kind, points
from tests.oracle.choices import card_jumped_in_with
from tests.oracle.effects import firings
from tests.oracle.turn import TooManyEffectsError, Turns

UP = 1
MOST_ATTEMPTS = 200


class Game(Turns):
    def check(self):
        """Hold the events to the rules, and return the counts of what happened.

        To decline leaves no event, so what `random` did is now and then a guess. If the events
        then disagree, the game is gone through again with the latest guess changed.
        """
        guesses, failures = [], {}
        for _ in range(MOST_ATTEMPTS):
            try:
                return self.follow(guesses)
            except AssertionError as failure:
                failures.setdefault(self.at, failure)
            while guesses and not guesses[-1]:
                guesses.pop()
            if not guesses:
                break
            guesses[-1] = False
        raise failures[max(failures)]

    def follow(self, guesses):
        self.begin(guesses)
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
        return min(self.playing, key=lambda seat: (seat - named) % len(self.seats))

    def play_round(self, starter):
        self.deal(starter)
        self.seat, self.direction, self.skips, self.quiet_turns = starter, UP, Counter(), 0
        self.in_round, self.winner, self.one_side_left = set(self.playing), None, False
        try:
            self.play_turns()
        except TooManyEffectsError:
            self.seen["out of effects"] += 1
            self.winner = None
        self.check_no_card_is_lost()
        if self.winner is None:
            self.expect("end_round", winner=None, points=0, scores=self.scores)
        else:
            self.score_round(self.winner)
        return self.winner

    def play_turns(self):
        self.forget_turn()
        self.fire(firings(self.effects, self.seat, {"turned-up": in_order(self.row)}))
        self.carry_out_waiting_effects()
        while self.winner is None and self.turn < self.rules["turn_limit"]:
            jumped_with = self.pass_turn_on()
            self.turn += 1
            self.play_turn(jumped_with)
            self.check_no_card_is_lost()
        self.seen["out of turns"] += self.winner is None
        self.seen["won before a turn"] += not self.turn
        self.seen["won out of turn"] += self.winner not in (None, self.seat)

    def pass_turn_on(self):
        """Give someone the turn. If they jump in, return their card."""
        is_again, missed = self.again is not None, []
        if is_again:
            seat = self.from_seat(self.again)[0]
        else:
            seat = self.next_seat(self.seat) if self.turn else self.from_seat(self.seat)[0]
        while missed.count(seat) < self.skips[seat]:
            missed.append(seat)
            seat = self.next_seat(seat)
        self.forget_turn()
        if self.rules["jump_in"] and self.turn and not is_again and (card := self.jump_in(seat)):
            return card
        for each in missed:
            self.expect("skip", seat=each)
        self.seat, self.skips = seat, self.skips - Counter(missed)
        return None

    def jump_in(self, due):
        for seat in self.others(self.seat):
            if seat != due and not self.skips[seat] and (card := card_jumped_in_with(self, seat)):
                self.expect("jump_in", seat=seat)
                self.seat = seat
                return card
        return None

    def score_round(self, winner):
        losers = [seat for seat in self.seats if seat not in self.team(winner)]
        held = sum(points(self.hands[seat]) for seat in losers)
        if self.rules["scoring"] == "own-hand":
            for seat in losers if self.one_side_left else self.seats:
                self.add_score(seat, points(self.hands[seat]))
        else:
            self.add_score(winner, held if self.rules["scoring"] == "winner-takes" else 1)
        self.seen["one side left"] += self.one_side_left
        self.seen["score below 0"] += min(self.scores) < 0
        best, reached = self.standings()
        eliminates = self.rules["elimination"] and not self.rules["single_round"]
        out = {"eliminated": sorted(reached - best)} if eliminates and reached - best else {}
        self.expect("end_round", winner=winner, points=held, scores=self.scores, **out)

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
        if self.rules["opening_row"] == "numbers":
            self.replace_opening_row()

    def replace_opening_row(self):
        def unfit(cards):
            return in_order(card for card in cards if card.is_wild or card.number is None)

        while unfit(self.row) and len(unfit(self.pile)) < len(self.pile):
            self.discard(self.row, unfit(self.row)[0], None)
            self.refill()
            self.seen["first card replaced"] += 1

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
