"""The seats, the scores and the places where cards lie, kept in step with a game's events."""

from collections import Counter

from tests.oracle.cards import cards_of, deck
from tests.oracle.effects import answers_of, effects_of, firings


class Table:
    """`players` are by name, in the order given. `seen` counts what happened, for coverage."""

    def __init__(self, rules, players, events):
        self.rules, self.events = rules, events
        self.effects, self.answers = effects_of(rules), answers_of(rules)
        self.seating = events[0]["seating"]
        assert sorted(self.seating) == sorted(players)
        self.players = [players[name] for name in self.seating]
        self.seats = list(range(len(players)))
        self.teams = [list(players).index(name) // rules["team_size"] for name in self.seating]
        assert self.teams == self.teams[: max(self.teams) + 1] * rules["team_size"]
        self.cards, self.deck = cards_of(rules), Counter(deck(rules))

    def begin(self, guesses):
        self.at, self.seen, self.guesses, self.guessed = 0, Counter(), guesses, 0
        self.playing, self.scores = set(self.seats), self.first_scores()

    def guess(self):
        """Whether the next event is of this decision, where a later one could have made it."""
        self.guessed += 1
        if self.guessed > len(self.guesses):
            self.guesses.append(True)
        return self.guesses[self.guessed - 1]

    def first_scores(self):
        starts = [max(self.players[s].head_start for s in self.team(seat)) for seat in self.seats]
        if self.rules["scoring"] == "own-hand":
            return [max(starts) - own for own in starts]
        return starts

    def expect(self, event, **fields):
        ours, theirs = {"event": event, **fields}, self.events[self.at]
        assert ours == {key: value for key, value in theirs.items() if key != "game"}, (
            f"Event {self.at} is {theirs} but should be {ours}, with hands {self.hands} and row "
            f"{self.row}, after {self.events[max(self.at - 5, 0) : self.at]}, under {self.rules}"
        )
        self.at += 1
        self.seen[f"{fields['why']} draw" if event == "draw" else event] += 1
        self.past.append((self.turn, theirs))

    @property
    def hand(self):
        return self.hands[self.seat]

    def team(self, seat):
        return [other for other in self.seats if self.teams[other] == self.teams[seat]]

    def others(self, seat):
        """The rest of those in the round, in the order of play after a seat."""
        ring = [(seat + self.direction * step) % len(self.seats) for step in self.seats[1:]]
        return [other for other in ring if other in self.in_round]

    def from_seat(self, seat):
        return [seat] * (seat in self.in_round) + self.others(seat)

    def next_seat(self, seat):
        return [*self.others(seat), seat][0]

    def opponents(self, seat):
        return [other for other in self.others(seat) if self.teams[other] != self.teams[seat]]

    def merit(self, score):
        return -score if self.rules["scoring"] == "own-hand" else score

    def best_score(self, seats):
        return max((self.scores[seat] for seat in seats), key=self.merit)

    def add_score(self, seat, amount):
        for partner in self.team(seat):
            self.scores[partner] += amount

    def off_pile(self, name):
        assert name in self.pile, f"Event {self.at}, {self.events[self.at]}, is no card of the pile"
        self.pile.remove(name)
        return self.cards[name]

    def take_card(self, into, event, **fields):
        """Move the top card of the pile, if there is one to be had."""
        if not self.pile and self.discards:
            self.expect("reshuffle")
            self.pile, self.discards = self.discards, []
        if not self.pile:
            self.seen["nothing to draw"] += 1
            return None
        card = self.off_pile(self.events[self.at].get("card"))
        self.expect(event, card=card, **fields)
        into.append(card)
        return card

    def draw(self, seat, count, why):
        cards = [self.take_card(self.hands[seat], "draw", seat=seat, why=why) for _ in range(count)]
        for card in filter(None, cards):
            self.waiting += firings(self.effects, seat, {"drawn": [card]})
        return cards

    def card_shown(self, hand):
        """The card of a hand that the next event names."""
        name = self.events[self.at].get("card")
        return self.cards[name] if name in hand else hand[0]

    def discard(self, cards, card, seat):
        self.expect("discard", seat=seat, card=card)
        cards.remove(card)
        self.discards.append(card)

    def pass_card(self, seat, to, card):
        self.expect("pass_card", seat=seat, to=to, card=card)
        self.hands[seat].remove(card)
        self.hands[to].append(card)

    def knock_out(self, seat, player):
        self.expect("knock_out", seat=seat)
        self.in_round.remove(seat)
        if len({self.teams[each] for each in self.in_round}) == 1:
            self.winner, self.one_side_left = self.from_seat(player)[0], True

    def judge_going_out(self, player):
        if self.winner is None:
            self.winner = next((s for s in self.from_seat(player) if not self.hands[s]), None)

    def refill(self):
        for _ in range(self.rules["row_size"] - len(self.row)):
            self.take_card(self.row, "refill")

    def discard_row(self):
        self.expect("clear_row")
        self.discards, self.row = self.discards + self.row, []

    def check_no_card_is_lost(self):
        everywhere = [*self.hands, self.row, self.pile, self.discards]
        assert Counter(card for cards in everywhere for card in cards) == self.deck
