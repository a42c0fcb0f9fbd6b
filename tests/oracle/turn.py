"""One turn, in the steps that docs/rules.md gives."""

from tests.oracle.cards import without
from tests.oracle.effects import carry_out, effects_of, fired_by, outlasts_going_out
from tests.oracle.moves import PASS, Move, height, matches
from tests.oracle.table import Table


class Turns(Table):
    """A table at which turns can be played."""

    def __init__(self, rules, players, events):
        super().__init__(rules, players, events)
        self.effects = effects_of(rules)

    def play_turn(self):
        self.made, self.staying, self.waiting, self.lays = [], [], [], 0
        self.drew, self.drawn, self.call_due, self.again = False, None, False, False
        self.match_cards()
        if not self.made:
            self.draw_and_match()
        unmatched = len(self.row)
        self.settle_row()
        self.refill()
        self.lay_cards()
        self.make_opponents_draw()
        self.carry_out_waiting_effects()
        if self.hand:
            self.draw(self.seat, unmatched * self.rules["unmatched_draw"], "unmatched")
            self.miss_call(self.seat, self.call_due)
        self.expect("end_turn", seat=self.seat)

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
        self.fire(fired_by(move, self.effects))
        self.note_unusual(move)

    def note_unusual(self, move):
        by_number = move.on.kind.numbers & move.cards[0].kind.numbers
        self.seen["triple"] += len(move.cards) == 3
        self.seen["single by colour"] += len(move.cards) == 1 and not by_number
        self.seen["new card played"] += "-" in move.cards[-1]

    def settle_row(self):
        """Step 3."""
        happened = {"row-cleared": self.made and not self.row, "no-match": not self.made}
        self.fire([effect for effect in self.effects if happened.get(effect["when"])])
        self.row += self.staying
        self.quiet_turns = 0 if self.made else self.quiet_turns + 1
        if 0 < self.rules["clear_row_after"] == self.quiet_turns:
            self.discard_row()
            self.quiet_turns = 0
            self.seen["stale row"] += 1

    def lay_cards(self):
        optional = self.made and self.rules["bonus_lay"] == "optional"
        while self.lays and self.hand:
            move = self.choose([Move(cards=(card,)) for card in set(self.hand)], may_pass=optional)
            if move == PASS:
                return
            self.expect("lay", seat=self.seat, card=move.cards[0])
            self.give_up(move.cards)
            self.row += move.cards
            self.lays -= 1
            self.fire(fired_by(move, self.effects))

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
        self.offered = [*moves, PASS] if may_pass else moves
        best = max(self.offered, key=lambda move: (score(self, move), height(move)))
        self.seen["declined match" if moves[0].on else "declined lay"] += best == PASS
        return best

    def fire(self, effects):
        for effect in effects:
            if effect["do"] == "lay":
                carry_out(self, effect)
            else:
                self.waiting.append(effect)

    def carry_out_waiting_effects(self):
        for effect in self.waiting:
            if self.hand or outlasts_going_out(effect):
                carry_out(self, effect)
            else:
                self.seen["effect dropped"] += 1

    def make_opponents_draw(self):
        doubles = sum(move.bonus and len(move.cards) > 1 for move in self.made)
        if count := doubles * self.rules["bonus_draw"]:
            for seat in self.opponents():
                self.draw(seat, count, "bonus")
                self.miss_call(seat, due=len(self.hands[seat]) == self.rules["call_at"])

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
