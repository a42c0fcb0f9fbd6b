"""Listing the whole turns open to seat 0, for advice.

A turn is spelt out as far as the first hidden card that it turns up: a draw, or the refill that
comes before the lays. What the player does after seeing that card is left to the learner.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations

from simulator.cards import Card
from simulator.engine.decisions import OPTIONAL
from simulator.engine.effects import firing
from simulator.engine.effects.firing import last_card_effects
from simulator.engine.moves import PASS, lay_of
from simulator.engine.observing import cards_of
from simulator.engine.recording import events
from simulator.engine.state import LAYING, EffectData, GameState, Move
from simulator.rules.effects import MAX_EFFECTS
from simulator.running.positions import legal_moves, make_moves
from strategies.learning.choosing import compiled_learner
from strategies.learning.plans import ROOT, LearnerMemory
from strategies.search.worlds import NO_MOMENT

BEAM = 50  # The most unfinished turns that are taken a move further.
MOVE_HANDS = firing.SWAP_HANDS, firing.PASS_HANDS

Moves = tuple[Move, ...]


@dataclass(frozen=True)
class Turn:
    """Some moves, and how the turn stands after them. A whole turn ends with PASS."""

    moves: Moves
    position: Hashable  # The same for all moves that lead to the same position.
    hand: list[Card]
    draws: bool  # It ends in a draw, of which the other fields know nothing.
    lays: int  # To be chosen once the row is refilled.
    may_keep: bool  # Lays were earned, and need not be made.
    effects: list[int]  # That it sets off, by their places in the rules.
    opponents_draw: int
    penalty: int
    goes_out: bool  # For certain.
    value: int = 0  # To the learner.


def changes(one: EffectData, other: EffectData, players: int) -> bool:
    """Say whether carrying out one effect first can change what another does."""
    if any(each.do > firing.COUNT or each.step_count or each.answers for each in (one, other)):
        return True  # They may, and working out whether they do would gain little.
    if one.do in MOVE_HANDS and other.do in (*MOVE_HANDS, firing.DRAW):
        return True
    if players == 2:  # The target is the same whatever happens.
        return False
    who = other.who if other.has_targets else firing.ME
    if one.do == firing.REVERSE:
        return other.do == firing.PASS_HANDS or who not in (firing.ME, firing.OTHERS)
    if one.do == firing.SCORE:
        return who == firing.LEADER
    return one.do in (*MOVE_HANDS, firing.DRAW) and who in (firing.FEWEST_CARDS, firing.MOST_CARDS)


def outlasts_going_out(effect: EffectData) -> bool:
    return effect.outlasts_going_out and (effect.do, effect.who) != (firing.DRAW, firing.ME)


def may_keep_in(effect: EffectData) -> bool:
    """Say whether a last-card effect could keep its player from going out."""
    if effect.is_optional:
        return False
    is_own = effect.who == firing.ME and effect.do in (firing.DRAW, firing.KNOCK_OUT)
    return is_own or effect.do in (*MOVE_HANDS, firing.STEAL) or bool(effect.answers)


class Explorer:
    """Tries moves from one position, on the engine's state."""

    def __init__(self, game: GameState) -> None:
        self.game, self.public, self.me = game, game.public, game.players[0]
        self.start = self.public.raw.copy(), self.me.hand.raw.copy()
        self.effects, self.memory = game.lookups.effects, LearnerMemory.within(self.me.memory)
        game.logging = True  # An effect that earns a lay leaves no other trace.

    def go_to(self, moves: Moves) -> None:
        self.game.raw["public"], self.me.raw["hand"] = self.start
        self.game.logged = 0
        make_moves(self.game, moves)

    def turn_here(self, moves: Moves, draws: bool = False) -> Turn:
        """Describe the position as it stands."""
        public, rules, hand = self.public, self.game.rules, cards_of(self.me.hand)
        emptying = 0 if hand else int(last_card_effects(public.last_move, self.game.lookups))
        last = [index for index in range(MAX_EFFECTS) if emptying >> index & 1]
        # Such an effect may leave the player with cards, or put them out of the round.
        goes_out = not hand and not any(may_keep_in(self.effects[index]) for index in last)
        fired = public.raw["waiting"]["effect"][: public.waiting_count].tolist()
        kept = (each for each in fired if not goes_out or outlasts_going_out(self.effects[each]))
        waiting = [index for index in (*last, *kept) if self.effects[index].do != firing.COUNT]
        orders = tuple(
            tuple(index for index in waiting if index in (one, other))
            for one, other in permutations(sorted(set(waiting)), 2)
            if changes(self.effects[one], self.effects[other], public.players)
        )
        log = self.game.raw["log"][: self.game.logged]
        lays, given = min(public.lays, len(hand)), public.double_bonuses * rules.bonus_draw
        cards = [tuple(cards_of(each)) for each in (self.me.hand, public.row, public.staying)]
        # Once the player is out and nothing more can fire, the cards make no difference.
        is_laying = public.phase == LAYING
        table = (*cards, lays, is_laying, public.matched) if hand or not is_laying else ()
        return Turn(
            moves,
            (table, given, tuple(sorted(waiting)), orders),
            hand,
            draws,
            lays,
            may_keep=bool(lays and public.matched and rules.bonus_lay == OPTIONAL),
            effects=[*log["value"][log["kind"] == events.EFFECT].tolist(), *waiting],
            opponents_draw=given,
            penalty=rules.unmatched_draw * public.unmatched * bool(hand),
            goes_out=goes_out,
        )

    def consult_learner(self) -> tuple[list[Move], int, int]:
        """Return the moves that it considers here, its value of passing, and of its best plan."""
        game, legal = self.game, self.game.legal
        legal_moves(game)
        self.memory.intention.moment = NO_MOMENT
        compiled_learner()(self.me, self.public, game.rules, game.lookups, legal)
        values = self.memory.raw["plans"]["value"]
        moves = [PASS] * legal.may_pass + [int(move) for move in legal.moves[: legal.count]]
        return moves, int(values[ROOT]), int(values[self.memory.best])

    def steps_from(self, moves: Moves) -> Iterator[tuple[Turn, bool]]:
        """Yield what each further move leads to, and whether that is a whole turn."""
        self.go_to(moves)
        open_moves, value_of_passing, _ = self.consult_learner()
        for move in open_moves:
            self.go_to(moves)
            if move == PASS and (turn := self.end_with_pass(moves)):
                yield replace(turn, value=value_of_passing), True
                continue
            self.go_to((*moves, move))
            yield replace(self.turn_here((*moves, move)), value=self.consult_learner()[2]), False

    def end_with_pass(self, moves: Moves) -> Turn | None:
        """Pass, and return the whole turn, unless there are lays to choose with nothing hidden."""
        public, moves = self.public, (*moves, PASS)
        if public.phase == LAYING:
            return replace(self.turn_here(moves), lays=0)
        if not (public.matched or public.drew):
            return self.turn_here(moves, draws=True)
        make_moves(self.game, [PASS])
        turn = self.turn_here(moves)
        if turn.lays and turn.lays == len(turn.hand):
            lays = [lay_of(card) for card in turn.hand]
            make_moves(self.game, lays)
            return self.turn_here((*moves, *lays, PASS))
        return None if turn.lays and public.row.size >= self.game.rules.row_size else turn


def best_of(turns: dict[Hashable, Turn], most: int) -> list[Turn]:
    """Keep the turns that go out, and then those that the learner values most."""
    return sorted(turns.values(), key=lambda turn: (turn.lays < len(turn.hand), -turn.value))[:most]


def list_turns(game: GameState, most: int) -> list[Turn]:
    """List one turn for each position that seat 0 can reach, or the `most` that look best.

    It is a beam search, guided by the learner in that seat. The state is left changed.
    """
    explorer = Explorer(game)
    whole: dict[Hashable, Turn] = {}
    beam: list[Moves] = [()]
    while beam:
        unfinished: dict[Hashable, Turn] = {}
        for moves in beam:
            for turn, is_whole in explorer.steps_from(moves):
                (whole if is_whole else unfinished).setdefault(turn.position, turn)
        beam = [turn.moves for turn in best_of(unfinished, BEAM)]
    return best_of(whole, most)
