"""The position to advise on: checking it, describing it, and giving it to the engine."""

import re
from collections import Counter
from dataclasses import dataclass

from simulator.cards import NO_CARD, Card, card_name, parse_cards, rank_of
from simulator.config.values import as_list
from simulator.engine.moves import (
    PASS,
    centre_of,
    first_of,
    highest_of,
    move_of,
    second_of,
    third_of,
    triple_of,
)
from simulator.engine.state import LAYING, GameState, Move
from simulator.errors import InputError, Location, located, quoted
from simulator.rules.deck import copies_of, deck_of
from simulator.rules.options import MAX_PLAYERS, Rules
from simulator.running.positions import has_bonus, legal_moves, make_moves, set_position
from simulator.running.replays import cards_played
from simulator.running.tables import check_teams
from strategies.learning.network import Network
from strategies.learning.rounds import seat_learners
from strategies.search.turns import Turn

MATCHED_EXAMPLE = '--matched "R3 R4 on R7"'


@dataclass(frozen=True)
class Position:
    """What a player can see at one decision. `opponents` are hand sizes, next player first."""

    rules: Rules
    hand: list[Card]
    row: list[Card]
    discards: list[Card]
    drawn: list[Card]
    matched: list[Move]  # So far this turn. Their cards have left the hand and the row.
    opponents: list[int]
    lays: int
    scores: list[int]  # By player or by team, from the player's own on. Without any, all are 0.
    round: int  # Of the game, from 1.

    @property
    def size(self) -> int:
        return 1 + len(self.opponents)

    def names(self, cards: list[Card]) -> str:
        return " ".join(card_name(card, self.rules.cards) for card in cards)

    @property
    def played(self) -> list[Card]:
        """The cards that have left the hand in this turn's matches."""
        return [card for move in self.matched for card in cards_in_match(move)[1:]]

    @property
    def centres(self) -> list[Card]:
        """The cards that have left the row in this turn's matches."""
        return [centre_of(move) for move in self.matched]

    @property
    def staying(self) -> list[Card]:
        """The cards played this turn that join the row once the matching is over."""
        return [highest_of(move) for move in self.matched if self.rules.played_card == "stays"]

    @property
    def all_discards(self) -> list[Card]:
        """Those that were given, and those of this turn's matches."""
        end = -1 if self.staying else None
        return self.discards + [
            card for move in self.matched for card in cards_in_match(move)[:end]
        ]

    @property
    def seen(self) -> list[Card]:
        """Every card that is neither in the pile nor in another player's hand."""
        return self.hand + self.row + self.all_discards + ([] if self.lays else self.staying)

    @property
    def unmatched(self) -> int:
        """Count the centre cards left unmatched. A row that was refilled had the usual length."""
        if not self.lays:
            return len(self.row)
        matches = len(self.matched) or int(not self.drawn)
        is_replaced = self.rules.played_card == "stays" or len(self.row) <= self.rules.row_size
        return max(0, len(self.row) - matches * is_replaced)

    def check_turn(self) -> None:
        """Refuse a point in the turn that the rules could not lead to."""
        if not self.hand:
            raise InputError("The hand is empty. Give its cards, such as 'R7 B10'.")
        if len(self.drawn) > 1 or not set(self.drawn) <= set(self.hand + self.played):
            raise InputError("drawn must be one card, and the hand must include it.")
        if self.matched:
            return  # The engine judges them, in `set_turn`.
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
        seen = Counter(self.seen)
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

    def check_row(self) -> None:
        """Refuse a row that is too short, unless there is no card left to refill it with."""
        length = len(self.row) + (0 if self.lays else len(self.matched))
        is_exhausted = len(self.seen) + sum(self.opponents) == len(deck_of(self.rules))
        if length >= self.rules.row_size or (is_exhausted and not self.discards):
            return
        least = f"at least {self.rules.row_size} {'card' if self.rules.row_size == 1 else 'cards'}"
        if self.lays:
            raise InputError(
                f"The row is refilled to {least} before you lay, and this one has {length}. Give "
                f"the refilled row, or leave out --lays and give your matches: {MATCHED_EXAMPLE}."
            )
        counting = ", with what you matched," if self.matched else ""
        raise InputError(
            f"A turn starts with {least} in the row, and this one{counting} has {length}. If you "
            f"are in the middle of a turn, give each match that you have made: {MATCHED_EXAMPLE}. "
            "Otherwise give the whole row."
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
            f"You hold {self.names(self.hand)}, the row is {self.names(self.row) or 'empty'}, "
            f"and the {others} {', '.join(map(str, self.opponents))} {cards}."
        ]
        if self.drawn:
            drew = "drew" if self.matched else "have just drawn"
            sentences.append(f"You {drew} {self.names(self.drawn)}.")
        if self.matched:
            sentences.append(f"You have played {self.matches_text()}.")
        if self.lays:
            sentences.append(f"You have {self.lays} to lay.")
        if self.scores:
            others = ", ".join(map(str, self.scores[1:]))
            sentences.append(f"Your score is {self.scores[0]}, against {others}.")
        if self.round > 1:
            sentences.append(f"It is round {self.round}.")
        return " ".join(sentences)

    def set_turn(self) -> GameState:
        """Return the engine's state at this point of the turn, by replaying what led to it."""
        drawn, row = self.drawn[0] if self.drawn else NO_CARD, self.row[: self.unmatched]
        game, _ = set_position(self.rules, self.hand + self.played, self.centres + row, drawn)
        for move in self.matched:
            if move not in legal_moves(game):
                raise impossible(
                    f"these rules do not let you play {self.match_text(move)} in this turn. "
                    "Check matched."
                )
            make_moves(game, [move])
        if self.lays:
            self.set_lays(game)
        return game

    def set_lays(self, game: GameState) -> None:
        """End the matching, and put down the row as it is after refilling."""
        public = game.public
        if self.matched or self.drawn:
            make_moves(game, [PASS])
        if self.matched and self.lays > public.lays:
            raise impossible(f"what you matched earns {public.lays} to lay, not {self.lays}.")
        public.phase, public.lays, public.unmatched = LAYING, self.lays, self.unmatched
        public.matched |= not self.drawn
        public.row = set_position(self.rules, self.hand, self.row)[0].public.row

    def set_out(self, network: Network) -> GameState:
        """Return the engine's state in this position, ready for rollouts."""
        game, discards = self.set_turn(), self.all_discards
        public = game.public
        seat_learners(game, self.size, network)
        public.scores[: self.size] = self.scores * self.rules.team_size or [0] * self.size
        public.rounds = self.round - 1
        public.discarded = len(discards)
        public.hand_sizes[: public.players] = [len(self.hand), *self.opponents]
        public.discards[: len(discards)] = discards
        return game

    def match_text(self, move: Move) -> str:
        cards = " + ".join(cards_played(move, self.rules.cards))
        return f"{cards} on {self.names([centre_of(move)])}"

    def matches_text(self) -> str:
        return ", ".join(map(self.match_text, self.matched))

    def move_text(self, move: Move) -> str:
        if move == PASS and self.lays:
            return "Lay nothing"
        if move == PASS and self.matched:
            return "Make no more matches"
        if move == PASS:
            return "Make no match" if self.drawn else "Draw a card"
        if centre_of(move) == NO_CARD:
            return f"Lay {self.names([first_of(move)])}"
        bonus = " (colour bonus)" if has_bonus(move, self.rules) else ""
        return f"Play {self.match_text(move)}{bonus}"

    def turn_text(self, turn: Turn) -> str:
        """Write a turn: "Play R3 + R4 on R7 (colour bonus), then B5 on G5, then lay Y1"."""
        matches = [self.move_text(move) for move in turn.moves if centre_of(move) != NO_CARD]
        laid = [first_of(move) for move in turn.moves if move and centre_of(move) == NO_CARD]
        steps = matches[:1] + [text.removeprefix("Play ") for text in matches[1:]]
        if not steps and not (self.lays and laid):
            steps.append(self.move_text(PASS))
        if laid:
            steps.append(f"{'lay' if steps else 'Lay'} {self.names(laid)}")
        elif turn.lays:
            cards = "a card" if turn.lays == 1 else f"{turn.lays} cards"
            steps.append(f"{'you may ' if turn.may_keep else ''}lay {cards}")
        elif turn.may_keep and not self.lays:
            steps.append("lay nothing")
        return ", then ".join(steps) + (", and go out" if turn.goes_out else "")


def cards_in_match(move: Move) -> list[Card]:
    """List the centre card, and then the cards played from the lowest up."""
    cards = centre_of(move), first_of(move), second_of(move), third_of(move)
    return [card for card in cards if card != NO_CARD]


def read_matches(typed: object, rules: Rules) -> list[Move]:
    """Read matches as advice writes them, or nearly: "R3 + R4 on R7, blue 5 on G5"."""
    text = ", ".join(map(str, as_list(typed)))
    if not text.strip():
        return []
    unclear = InputError(
        f"Cannot read {quoted(text)} as matches. For each, give the cards that you played, `on` "
        f"and the centre card: {MATCHED_EXAMPLE}."
    )
    parts = re.split(r"\son\s", text.replace("+", ","), flags=re.IGNORECASE)
    if len(parts) == 1:
        raise unclear
    with located(Location(field="matched", label="matched")):
        played, *later = (parse_cards(part, rules.cards) for part in parts)
    matches = []
    for cards in later:  # A centre card, and then the cards of the next match.
        if not (cards and 1 <= len(played) <= 3):
            raise unclear
        first, second, third, *_ = [*sorted(played), NO_CARD, NO_CARD]
        matches.append(triple_of(move_of(cards[0], first, second), third))
        played = cards[1:]
    if played:
        raise unclear
    return matches


def impossible(why: str) -> InputError:
    return InputError(f"That position is impossible: {why}")
