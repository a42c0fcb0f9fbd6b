"""What strategies expect of a move's effects. These are assumptions, and not rules.

So this alone follows the source: strategies/features/foresight.py.
"""

from tests.oracle.cards import is_among, without
from tests.oracle.choices import HARM, sensible_target
from tests.oracle.effects import alike, condition_words, firings, targets_of
from tests.oracle.moves import PASS


class Foresight:
    """Each effect is taken by itself, with the table as it stands before the move."""

    def __init__(self, game, move, fires=True):
        self.game, self.me = game, game.deciding
        self.left = without(game.hands[self.me], move.cards)
        self.fired = self.fired_by(move) if fires and move != PASS and game.effects else []
        self.effects = [effect for effect in game.effects if self.times(effect)]
        self.lays = sum(each.effect["amount"] for each in self.fired if each.effect["do"] == "lay")
        is_lay = fires and move.on is None and move != PASS
        self.kept = len(self.left) - (game.lays + move.bonus - is_lay + self.lays)

    def fired_by(self, move):
        game = self.game
        causes = {"played": move.cards, "matched": [move.on]} if move.on else {"laid": move.cards}
        causes["row-cleared"] = [None] * ([move.on] == game.row)
        causes["last-card"] = [] if self.left else move.cards
        return [
            each
            for each in firings(game.effects, self.me, causes, move)
            if "if" not in each.effect
            or eval(
                each.effect["if"], condition_words(game, self.me) | {"cards_held": len(self.left)}
            )
        ]

    def times(self, effect):
        return sum(each.effect is effect for each in self.fired)

    def targets(self, effect):
        seats = targets_of(self.game, self.me, effect["who"])
        is_chosen = effect["who"] == "chosen"
        return [sensible_target(self.game, effect, self.me, seats)] if is_chosen else seats

    def opponents_hit(self, effect):
        return [seat for seat in self.targets(effect) if seat in self.game.opponents(self.me)]

    def cards_moved(self, effect, seats):
        """How many cards an effect is likely to have some players draw, or part with."""
        sizes, deck = [len(self.game.hands[seat]) for seat in seats], self.game.deck
        if "up_to" in effect:
            return sum(max(effect["up_to"] - size, 0) for size in sizes)
        if "until" in effect:
            wanted = sum(deck[card] for card in deck if is_among(card, effect["until"]))
            return (deck.total() // (1 + wanted) + 1) * len(seats)
        if effect["do"] == "draw":
            return effect["amount"] * len(seats)
        return sum(min(effect.get("amount", size // 4), size) for size in sizes)

    def cards_forced(self):
        draws = [each.effect for each in self.fired if each.effect["do"] == "draw"]
        return sum(self.cards_moved(effect, self.opponents_hit(effect)) for effect in draws)

    def hand_after(self, effect, times, kept):
        """The size of the player's hand, once an effect has happened so many times."""
        game, targets = self.game, self.targets(effect)
        match effect["do"] if times else None, effect["who"]:
            case "draw", "me" if "up_to" in effect:
                return max(kept, effect["up_to"])
            case "draw", "me":
                return kept + times * self.cards_moved(effect, targets)
            case "discard", "me" if "which" in effect:
                card = next(each.card for each in self.fired if each.effect is effect)
                return max(kept - len(alike(self.left, card, effect["which"])), 0)
            case ("discard", "me") | ("give", _):
                return max(kept - times * effect["amount"] * len(targets), 0)
            case "steal", _:
                return kept + times * self.cards_moved(effect, targets)
            case "swap-hands", _ if times % 2:
                return len(game.hands[targets[0]])
            case "pass-hands", _ if places := times % len(game.in_round):
                return len(game.hands[game.others(self.me)[-places]])
        return kept

    def cards_gained(self):
        kept, total = max(self.kept, 0), 0
        for effect in self.effects:
            if kept or effect["when"] == "last-card":
                gain = self.hand_after(effect, self.times(effect), kept) - kept
                total += min(gain, 0) if effect.get("optional") else gain
        return total

    def times_waiting(self, do):
        return sum(each.effect["do"] == do for each in self.game.waiting)

    def turns_gained(self):
        plays_again = any(effect["do"] == "play-again" for effect in self.effects)
        return (plays_again and not self.times_waiting("play-again")) + sum(
            len(self.opponents_hit(effect)) - (effect["who"] == "me" and not effect.get("optional"))
            for effect, _, _ in self.fired
            if effect["do"] == "skip" or effect.get("misses_turn")
        )

    def worth_of(self, effect):
        rules, do, times = self.game.rules, effect["do"], self.times(effect)
        if do == "score":
            point = {"winner-takes": 10, "own-hand": -10, "rounds-won": 400}[rules["scoring"]]
            worth = effect["amount"] * point * (10 if effect["who"] == "me" else -3) // 10
            return 0 if rules["single_round"] else times * worth
        if self.kept <= 0:
            return 0
        if do == "knock-out":
            return -1_000 if effect["who"] == "me" else 300 * len(self.opponents_hit(effect))
        earlier = self.times_waiting(do)
        before, after = (self.hand_after(effect, n, self.kept) for n in (earlier, earlier + times))
        theirs = 0
        if do in ("discard", "give", "steal"):
            theirs = HARM[do] * times * self.cards_moved(effect, self.opponents_hit(effect))
        return 100 * (before - after) + 30 * theirs

    def worth(self):
        if not self.fired:
            return 0
        worth = 30 * self.cards_forced() + sum(
            max(self.worth_of(effect), 0) if effect.get("optional") else self.worth_of(effect)
            for effect in self.effects
        )
        if self.kept <= 0:
            return 100 * self.lays + max(worth, 0)
        return 100 * self.lays + min(worth + 80 * self.turns_gained(), 100 * self.kept - 1)
