"""The seats, the scores and the places where cards lie, kept in step with a game's events."""

from collections import Counter

from tests.oracle.cards import cards_of, deck


class Table:
    """`players` are by name, in the order given. `seen` counts what happened, for coverage."""

    def __init__(self, rules, players, events):
        self.rules, self.events, self.at = rules, events, 0
        self.seating = events[0]["seating"]
        assert sorted(self.seating) == sorted(players)
        self.players = [players[name] for name in self.seating]
        self.seats = list(range(len(players)))
        self.playing = set(self.seats)
        self.teams = [list(players).index(name) // rules["team_size"] for name in self.seating]
        assert self.teams == self.teams[: max(self.teams) + 1] * rules["team_size"]
        self.scores = self.first_scores()
        self.cards, self.deck = cards_of(rules), Counter(deck(rules))
        self.seen = Counter()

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

    def seats_after(self, seat, direction):
        """Once round those still playing, ending with this seat."""
        ring = [(seat + direction * (step + 1)) % len(self.seats) for step in self.seats]
        return [other for other in ring if other in self.playing]

    def next_seat(self, seat):
        return self.seats_after(seat, self.direction)[0]

    def opponents(self):
        """Those of the player whose turn it is, in the order of play."""
        team = self.team(self.seat)
        return [seat for seat in self.seats_after(self.seat, self.direction) if seat not in team]

    def best_score(self, seats):
        best = min if self.rules["scoring"] == "own-hand" else max
        return best(self.scores[seat] for seat in seats)

    def add_score(self, seats, amount):
        """Add once to each team that has any of these seats."""
        for partner in {partner for seat in seats for partner in self.team(seat)}:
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
        return [self.take_card(self.hands[seat], "draw", seat=seat, why=why) for _ in range(count)]

    def refill(self):
        for _ in range(self.rules["row_size"] - len(self.row)):
            self.take_card(self.row, "refill")

    def discard_row(self):
        self.expect("clear_row")
        self.discards, self.row = self.discards + self.row, []

    def check_no_card_is_lost(self):
        everywhere = [*self.hands, self.row, self.pile, self.discards]
        assert Counter(card for cards in everywhere for card in cards) == self.deck
