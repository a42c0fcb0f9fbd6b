"""One turn, in the steps that docs/rules.md gives."""

from tests.oracle.cards import without
from tests.oracle.effects import BONUS, carry_out, falls, fired_by, firings
from tests.oracle.moves import PASS, Move, earns_bonus, height, matches
from tests.oracle.table import Table

MOST_EFFECTS = 1_000


class TooManyEffectsError(Exception):
    """The round has stalled."""


class Turns(Table):
    """A table at which turns can be played."""

    def forget_turn(self):
        self.made, self.staying, self.waiting, self.last_cards = [], [], [], []
        self.lays = self.optional_lays = self.effects_taken = 0
        self.drew, self.drawn, self.call_due, self.again = False, None, False, None

    def play_turn(self, jumped_with):
        if card := jumped_with:
            self.make_match(Move(card, (card,), earns_bonus(card, [card], self.rules)))
        self.match_cards()
        if not self.made:
            self.draw_and_match()
        unmatched = len(self.row)
        self.settle_row()
        self.refill()
        self.lay_cards()
        try:
            self.finish_turn(unmatched)
        except TooManyEffectsError:
            self.expect("end_turn", seat=self.seat)
            raise
        self.expect("end_turn", seat=self.seat)

    def finish_turn(self, unmatched):
        """All that comes after step 5."""
        doubles = sum(move.bonus and len(move.cards) > 1 for move in self.made)
        self.made, self.drew, self.lays = [], False, 0  # As strategies read them from here on.
        for firing in self.last_cards:
            self.take_up(firing)
        self.seen["kept in by a last card"] += bool(self.last_cards and self.hand)
        self.judge_going_out(self.seat)
        if self.seat in self.in_round:
            self.make_opponents_draw(doubles)
            self.judge_going_out(self.seat)
        self.carry_out_waiting_effects()
        if self.winner is None and self.seat in self.in_round:
            self.draw(self.seat, unmatched * self.rules["unmatched_draw"], "unmatched")
            self.miss_call(self.seat, self.call_due)
            self.carry_out_waiting_effects()
        if self.winner is None:
            self.fire(firings(self.effects, self.seat, {"turn-end": [None]}))
            self.carry_out_waiting_effects()

    def draw_and_match(self):
        self.drew = True
        *_, self.drawn = self.draw(self.seat, self.rules["turn_draw"], "turn")
        while self.rules["draw_until_match"] and self.drawn and not self.seen_matches():
            [self.drawn] = self.draw(self.seat, 1, "turn")
            self.seen["drew on"] += 1
        self.call_due |= len(self.hand) == self.rules["call_at"]
        self.match_cards()
        self.lays += not self.made and self.rules["lay_after_draw"]

    def matches_left(self):
        if self.drew and self.rules["after_draw"] != "any":
            return (self.rules["after_draw"] == "drawn-card") - len(self.made)
        limit = self.rules["max_matches"]
        return limit - len(self.made) if limit else len(self.row)

    def all_matches(self):
        return matches(self.hand, self.row, self.rules)

    def legal_matches(self):
        moves = self.all_matches() if self.matches_left() else []
        if self.drew and self.rules["after_draw"] == "drawn-card":
            return [move for move in moves if self.drawn in move.cards]
        return moves

    def seen_matches(self):
        overlooks = self.players[self.seat].overlook
        return [move for move in self.legal_matches() if len(move.cards) == 1 or not overlooks]

    def match_cards(self):
        while self.matches_left():
            moves = self.seen_matches()
            move = self.choose(moves, may_pass=self.made or not self.rules["must_match"])
            if move == PASS:
                return
            self.make_match(move)

    def make_match(self, move):
        staying = move.cards[-1:] if self.rules["played_card"] == "stays" else []
        fields = {"on": move.on, "cards": [*move.cards], "bonus": move.bonus}
        self.expect("match", seat=self.seat, **fields, **({"stays": staying[0]} if staying else {}))
        self.give_up(move.cards)
        self.row.remove(move.on)
        self.staying += staying
        self.discards += [move.on, *without(move.cards, staying)]
        self.made.append(move)
        self.lays += move.bonus
        self.fire_for(move)
        self.note_unusual(move)

    def note_unusual(self, move):
        by_number = move.on.kind.numbers & move.cards[0].kind.numbers
        self.seen["triple"] += len(move.cards) == 3
        self.seen["single by colour"] += len(move.cards) == 1 and not by_number
        self.seen["new card played"] += "-" in move.cards[-1]

    def settle_row(self):
        """Step 3."""
        happened = {"row-cleared": self.made and not self.row, "no-match": not self.made}
        causes = {when: [None] for when in happened if happened[when]}
        self.fire(firings(self.effects, self.seat, causes))
        self.row += self.staying
        self.quiet_turns = 0 if self.made else self.quiet_turns + 1
        if 0 < self.rules["clear_row_after"] == self.quiet_turns:
            self.discard_row()
            self.quiet_turns = 0
            self.seen["stale row"] += 1

    def lay_cards(self):
        optional = self.made and self.rules["bonus_lay"] == "optional"
        while self.lays and self.hand:
            lays = [Move(cards=(card,)) for card in set(self.hand)]
            move = self.choose(lays, may_pass=optional or self.lays <= self.optional_lays)
            if move == PASS:
                return
            self.expect("lay", seat=self.seat, card=move.cards[0])
            self.give_up(move.cards)
            self.row += move.cards
            self.lays -= 1
            self.fire_for(move)

    def give_up(self, cards):
        self.hands[self.seat] = without(self.hand, cards)
        self.call_due |= len(self.hand) == self.rules["call_at"]

    def choose(self, moves, may_pass):
        if not moves:
            return PASS
        score = self.players[self.seat].score
        if score is None:
            event = self.events[self.at]
            shown = event.get("on"), tuple(event.get("cards", [event.get("card")]))
            return next((move for move in moves if move[:2] == shown), moves[0])
        self.deciding, self.offered = self.seat, [*moves, PASS] if may_pass else moves
        best = max(self.offered, key=lambda move: (score(self, move), height(move)))
        self.seen["declined match" if moves[0].on else "declined lay"] += best == PASS
        return best

    def fire_for(self, move):
        self.fire(fired_by(self, move))
        if not self.hand:
            self.last_cards = firings(self.effects, self.seat, {"last-card": move.cards})

    def fire(self, fired):
        for firing in fired:
            if firing.effect["do"] == "lay":
                carry_out(self, firing)
            else:
                self.waiting.append(firing)

    def take_up(self, firing):
        self.effects_taken += 1
        if self.effects_taken > MOST_EFFECTS:
            raise TooManyEffectsError
        carry_out(self, firing)

    def carry_out_waiting_effects(self):
        while self.waiting:
            firing = self.waiting.pop(0)
            self.take_up(firing)
            self.judge_going_out(firing.player)

    def make_opponents_draw(self, doubles):
        if count := doubles * self.rules["bonus_draw"]:
            bonus, opponents = BONUS | {"amount": count}, self.opponents(self.seat)
            targets = [seat for seat in opponents if seat != self.winner]
            for seat, amount in falls(self, bonus, self.seat, targets):
                self.draw(seat, amount, "bonus")
                is_due = len(self.hands[seat]) == self.rules["call_at"] and seat in opponents
                self.miss_call(seat, is_due)

    def miss_call(self, seat, due):
        chance = self.players[seat].forget if due else 0
        caught = chance == 1
        if 0 < chance < 1:
            event = next(e for e in self.events[self.at :] if e["event"] != "reshuffle")
            caught = (event.get("why"), event.get("seat")) == ("call", seat)
            self.seen["caught"] += caught
            self.seen["at risk"] += 1
        if caught:
            self.draw(seat, self.rules["call_penalty"], "call")
