"""The position to advise on: checking it, describing it, and giving it to the engine."""

from collections import Counter
from dataclasses import dataclass

from simulator.cards import NO_CARD, Card, card_name, rank_of
from simulator.engine.moves import PASS, centre_of
from simulator.engine.state import GameState, Move
from simulator.errors import InputError, located
from simulator.rules.deck import copies_of, deck_of
from simulator.rules.options import MAX_PLAYERS, Rules
from simulator.running.positions import has_bonus, set_position
from simulator.running.replays import cards_played
from simulator.running.tables import check_teams
from strategies.learning.network import Network
from strategies.learning.rounds import seat_learners


@dataclass(frozen=True)
class Position:
    """What a player can see at one decision. `opponents` are hand sizes, next player first."""

    rules: Rules
    hand: list[Card]
    row: list[Card]
    discards: list[Card]
    drawn: list[Card]
    opponents: list[int]
    lays: int
    scores: list[int]  # By player or by team, from the player's own on. Without any, all are 0.
    round: int  # Of the game, from 1.

    @property
    def size(self) -> int:
        return 1 + len(self.opponents)

    def names(self, cards: list[Card]) -> str:
        return " ".join(card_name(card, self.rules.cards) for card in cards)

    def check_turn(self) -> None:
        """Refuse a point in the turn that the rules could not lead to."""
        for name, cards in (("hand", self.hand), ("row", self.row)):
            if not cards:
                raise InputError(f"The {name} is empty. Give its cards, such as 'R7 B10'.")
        if len(self.drawn) > 1 or not set(self.drawn) <= set(self.hand):
            raise InputError("drawn must be one card, and the hand must include it.")
        if any(effect.do == "lay" for effect in self.rules.effects):
            return  # Any number of lays may be owed.
        if self.drawn and self.lays > self.rules.lay_after_draw:
            owed = "one lay" if self.rules.lay_after_draw else "no lay under these rules"
            raise impossible(
                f"a player who draws and makes no match owes {owed}. For the lays that a colour "
                "bonus earns, leave out drawn."
            )
        if self.lays and not self.drawn and self.rules.colour_bonus == "off":
            raise impossible(
                "these rules have no colour bonus, so a lay is owed only after a draw. Give drawn."
            )

    def check_cards(self) -> None:
        """Refuse cards that the deck could not supply."""
        if len(self.opponents) >= MAX_PLAYERS:
            raise InputError(
                f"There can be {MAX_PLAYERS - 1} opponents at most, not {len(self.opponents)}."
            )
        with located("With you and the hand sizes in opponents, partners' included"):
            check_teams(self.rules, self.size)
        seen = Counter(self.hand + self.row + self.discards)
        for card, count in seen.items():
            if count > (copies := copies_of(card, self.rules)):
                is_two = rank_of(card) == 2 and not copies
                raise impossible(
                    f"it shows {count} of {self.names([card])}, "
                    f"and the deck has {copies or 'none'}. "
                    + ("Did you mean Wild DOS, W2?" if is_two else "Check the cards.")
                )
        if sum(self.opponents) > (unseen := len(deck_of(self.rules)) - seen.total()):
            raise impossible(
                f"the opponents hold {sum(self.opponents)} cards, and only {unseen} are out of "
                "sight. Check their hand sizes."
            )

    def check_scores(self) -> None:
        """Refuse scores that do not fit the table, or under which the game would be over."""
        rules, scores, teams = self.rules, self.scores, self.size // self.rules.team_size
        if self.round > rules.round_limit:
            raise impossible(f"a game is given up after round {rules.round_limit}. Lower round.")
        if scores and len(scores) != teams:
            side = "team" if teams < self.size else "player"
            raise InputError(
                f"Give {teams} scores, not {len(scores)}: one for each {side}, with yours first "
                "and the others in the order of play."
            )
        if rules.rounds or rules.single_round or any(e.do == "score" for e in rules.effects):
            return
        best = (min if rules.scoring == "own-hand" else max)(scores, default=0)
        is_tied = scores.count(best) > 1 and not (rules.elimination and max(scores) > best)
        if max(scores, default=0) >= rules.target_score and not is_tied:
            outcome = "that player is out" if rules.elimination else "the game is over"
            raise impossible(
                f"a score of {max(scores)} has reached the target of {rules.target_score}, so "
                f"{outcome}. Check the scores, or set target_score."
            )

    def in_words(self) -> str:
        others = "opponent holds" if len(self.opponents) == 1 else "opponents hold"
        others = "others, partners included, hold" if self.rules.team_size > 1 else others
        cards = "card" if self.opponents == [1] else "cards"
        sentences = [
            f"You hold {self.names(self.hand)}, the row is {self.names(self.row)}, "
            f"and the {others} {', '.join(map(str, self.opponents))} {cards}."
        ]
        if self.drawn:
            sentences.append(f"You have just drawn {self.names(self.drawn)}.")
        if self.lays:
            sentences.append(f"You have {self.lays} to lay.")
        if self.scores:
            others = ", ".join(map(str, self.scores[1:]))
            sentences.append(f"Your score is {self.scores[0]}, against {others}.")
        if self.round > 1:
            sentences.append(f"It is round {self.round}.")
        return " ".join(sentences)

    def set_out(self, network: Network) -> tuple[GameState, list[Move]]:
        """Return the engine's state in this position, ready for rollouts, and the legal moves."""
        drawn = self.drawn[0] if self.drawn else NO_CARD
        game, moves = set_position(self.rules, self.hand, self.row, drawn, self.lays)
        public = game.public
        seat_learners(game, self.size, network)
        public.scores[: self.size] = self.scores * self.rules.team_size or [0] * self.size
        public.rounds = self.round - 1
        public.discarded = len(self.discards)
        public.hand_sizes[: public.players] = [len(self.hand), *self.opponents]
        public.discards[: len(self.discards)] = self.discards
        return game, moves

    def move_text(self, move: Move) -> str:
        if move == PASS:
            return "Lay nothing" if self.lays else "Make no match" if self.drawn else "Draw a card"
        cards = " + ".join(cards_played(move, self.rules.cards))
        if centre_of(move) == NO_CARD:
            return f"Lay {cards}"
        bonus = " (colour bonus)" if has_bonus(move, self.rules) else ""
        return f"Play {cards} on {self.names([centre_of(move)])}{bonus}"


def impossible(why: str) -> InputError:
    return InputError(f"That position is impossible: {why}")
