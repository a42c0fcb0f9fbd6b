"""A slow, plain DOS that shares no logic with the engine, to check the engine against.

It follows a game's events, taking from them only what chance decided, and works out the rest for
itself. Cards are their names, rules are a dict of options, and a pile is a list in no order.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

NUMBERS = range(1, 11)
ALL_CARDS = [colour + str(rank) for rank in [*NUMBERS, "#"] for colour in "RGBY"] + ["W2"]
ORDER = {card: place for place, card in enumerate(ALL_CARDS)}


class Move(NamedTuple):
    """A match has a centre card, a lay has only the card laid, and a pass has neither."""

    on: str | None = None
    cards: tuple[str, ...] = ()
    bonus: bool = False


PASS = Move()


def in_order(cards):
    return sorted(cards, key=ORDER.get)


def without(cards, taken):
    rest = list(cards)
    for card in taken:
        rest.remove(card)
    return rest


def numbers(card):
    return set(NUMBERS) if card[1:] == "#" else {int(card[1:])}


def points(cards, rules):
    wilds = {"W2": rules["wild_dos_points"]} | {
        c + "#": rules["wild_number_points"] for c in "RGBY"
    }
    return sum(wilds[card] if card in wilds else int(card[1:]) for card in cards)


def deck(rules):
    cards = ["W2"] * rules["wild_dos_copies"]
    for colour in "RGBY"[: rules["colours"]]:
        cards += [colour + "#"] * rules["wild_number_copies"]
        for number, copies in zip(NUMBERS, rules["number_copies"], strict=True):
            cards += [f"{colour}{number}"] * copies
    return cards * rules["decks"]


@cache
def fits(on, cards, double_match):
    if len(cards) == 1:
        return bool(numbers(on) & numbers(cards[0]))
    pairs = [(one, other) for one in numbers(cards[0]) for other in numbers(cards[1])]
    adds = any(one + other in numbers(on) for one, other in pairs)
    subtracts = any(abs(one - other) in numbers(on) for one, other in pairs)
    ways = {"sum": adds, "difference": subtracts, "either": adds or subtracts, "off": False}
    return ways[double_match]


def earns_bonus(on, cards, colour_bonus):
    colours = {card[0] for card in (on, *cards) if card != "W2"}
    return len(colours) <= 1 and colour_bonus in ("both", "single" if len(cards) == 1 else "double")


def matches(hand, row, rules):
    """Every distinct match."""
    plays = {*combinations(hand, 1), *combinations(in_order(hand), 2)}
    return [
        Move(on, cards, earns_bonus(on, cards, rules["colour_bonus"]))
        for on in set(row)
        for cards in plays
        if fits(on, cards, rules["double_match"])
    ]


def height(move):
    """Equal scores go to the highest move."""
    return [ORDER.get(move.on, -1), *(ORDER[card] for card in move.cards)]


@dataclass
class Player:
    score: Any  # score(game, move), or None for a player who chooses at random
    forget: float = 0
    overlook: int = 0
    cards: int | None = None
    head_start: int = 0


def greedy(game, move):
    centre = [move.on] if move.on else []
    return len(move.cards) + move.bonus, points(move.cards, game.rules), points(centre, game.rules)


class Game:
    """One game. `seen` counts what happened in it, so that tests can tell what they covered."""

    def __init__(self, rules, players, events):
        self.rules, self.events, self.at = rules, events, 0
        self.seating = events[0]["seating"]
        assert sorted(self.seating) == sorted(players)
        self.players = [players[name] for name in self.seating]
        self.scores = [player.head_start for player in self.players]
        self.deck = Counter(deck(rules))
        self.seen = Counter()

    def expect(self, event, **fields):
        ours, theirs = {"event": event, **fields}, self.events[self.at]
        assert ours == {key: value for key, value in theirs.items() if key != "game"}, (
            f"Event {self.at} is {theirs} but should be {ours}, with hands {self.hands} and row "
            f"{self.row}, after {self.events[max(self.at - 5, 0) : self.at]}, under {self.rules}"
        )
        self.at += 1
        self.seen[fields.get("why", event)] += 1
        self.past.append((self.turn, theirs))

    def check(self):
        rules, starter, champion = self.rules, 0, None
        for _ in range(rules["round_limit"]):
            winner = self.play_round(starter)
            if winner is None:
                break
            if rules["single_round"] or self.scores[winner] >= rules["target_score"]:
                champion = winner
                break
            starter = self.next_starter(starter, winner)
        else:
            self.seen["out of rounds"] += 1
        self.expect("end_game", winner=champion, scores=self.scores)
        assert self.at == len(self.events)
        return self.seen

    def seats_after(self, seat):
        """Once round the table, ending with this seat."""
        return [(seat + step) % len(self.players) for step in range(1, len(self.players) + 1)]

    def next_starter(self, starter, winner):
        return {
            "after-winner": self.seats_after(winner)[0],
            "rotate": self.seats_after(starter)[0],
            "winner": winner,
            "lowest-score": min(self.seats_after(winner), key=lambda seat: self.scores[seat]),
        }[self.rules["next_starter"]]

    def play_round(self, starter):
        self.deal(starter)
        self.seat = starter
        while self.turn < self.rules["turn_limit"]:
            self.turn += 1
            self.play_turn()
            everywhere = [*self.hands, self.row, self.pile, self.discards]
            assert Counter(card for cards in everywhere for card in cards) == self.deck
            if not self.hand:
                won = sum(points(hand, self.rules) for hand in self.hands)
                self.scores[self.seat] += won
                self.expect("end_round", winner=self.seat, points=won, scores=self.scores)
                return self.seat
            self.seat = self.seats_after(self.seat)[0]
        self.expect("end_round", winner=None, points=0, scores=self.scores)
        self.seen["out of turns"] += 1
        return None

    def deal(self, starter):
        dealt, self.turn, self.past = self.events[self.at], 0, []
        self.pile, self.discards = list(self.deck.elements()), []
        self.hands = [
            [self.off_pile(card) for card in hand[: player.cards or self.rules["hand_size"]]]
            for player, hand in zip(self.players, dealt["hands"], strict=True)
        ]
        self.row = [self.off_pile(card) for card in dealt["row"]]
        sizes = [player.cards or self.rules["hand_size"] for player in self.players]
        assert [*map(len, self.hands), len(self.row)] == [*sizes, self.rules["row_size"]]
        self.expect("deal", starter=starter, hands=self.hands, row=self.row, seating=self.seating)

    def off_pile(self, card):
        assert card in self.pile, f"Event {self.at}, {self.events[self.at]}, is no card of the pile"
        self.pile.remove(card)
        return card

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

    @property
    def hand(self):
        return self.hands[self.seat]

    def play_turn(self):
        rules = self.rules
        self.made, self.drew, self.lays, self.call_due = [], False, 0, False
        self.match_cards()
        if not self.made:
            self.draw_and_match()
        unmatched = len(self.row)
        for _ in range(rules["row_size"] - len(self.row)):
            self.take_card(self.row, "refill")
        self.lay_cards()
        self.make_opponents_draw()
        if self.hand:
            self.draw(self.seat, unmatched * rules["unmatched_draw"], "unmatched")
            self.miss_call(self.seat, self.call_due)
        self.expect("end_turn", seat=self.seat)

    def draw_and_match(self):
        [drawn] = self.draw(self.seat, 1, "turn")
        self.drew = True
        self.call_due |= len(self.hand) == 2
        if self.rules["after_draw"] == "any":
            self.match_cards()
        elif self.rules["after_draw"] == "drawn-card":
            self.match_cards(allowed=lambda move: drawn in move.cards)
        if not self.made and self.rules["lay_after_draw"]:
            self.lays = 1

    def matches_left(self):
        if self.drew and self.rules["after_draw"] == "drawn-card":
            return 1 - len(self.made)
        limit = self.rules["max_matches"]
        return limit - len(self.made) if limit else len(self.row)

    def match_cards(self, allowed=lambda move: True):
        while self.matches_left():
            moves = list(filter(allowed, matches(self.hand, self.row, self.rules)))
            if self.players[self.seat].overlook:
                moves = [move for move in moves if len(move.cards) == 1]
            move = self.choose(moves, may_pass=self.made or not self.rules["must_match"])
            if move == PASS:
                return
            self.expect("match", seat=self.seat, on=move.on, cards=[*move.cards], bonus=move.bonus)
            self.give_up(move.cards)
            self.row.remove(move.on)
            self.discards += [move.on, *move.cards]
            self.made.append(move)
            self.lays += move.bonus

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

    def give_up(self, cards):
        self.hands[self.seat] = without(self.hand, cards)
        self.call_due |= len(self.hand) == 2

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

    def make_opponents_draw(self):
        doubles = sum(move.bonus and len(move.cards) == 2 for move in self.made)
        if count := doubles * self.rules["bonus_draw"]:
            for seat in self.seats_after(self.seat)[:-1]:
                self.draw(seat, count, "bonus")
                self.miss_call(seat, due=len(self.hands[seat]) == 2)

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
