"""One game, in which the caller plays some seats and strategies play the rest."""

from dataclasses import dataclass, replace
from typing import Literal

from dossim.execution.planning import StudyContext
from dossim.options import Count, Players, Settings
from dossim.queries import trained
from simulator.cards import card_name
from simulator.config.values import IntRange, read_value
from simulator.engine import state
from simulator.engine.choices import target_of
from simulator.engine.games import begin_game, begin_round, compiled_step, end_round
from simulator.engine.moves import PASS, centre_of
from simulator.engine.observing import Observation, observe
from simulator.engine.play import is_round_over
from simulator.engine.seats import deciding_player
from simulator.errors import DossimError, InputError, quoted
from simulator.results.saved_study import Event
from simulator.rules.files import RuleSource
from simulator.running.chunks import new_game
from simulator.running.positions import compiled, has_bonus, legal_moves
from simulator.running.replays import LogReader, cards_played
from simulator.running.tables import Player, TableSetup
from strategies.builtin.fixed import heuristic
from strategies.features.candidate import parts_of
from strategies.players import Roster, Source

HUMAN = "human"
CHOOSING_TRAITS = ("slip", "overlook", "colour_blind")
Kind = Literal[
    "match", "lay", "draw", "pass", "target", "accept", "answer", "discard", "give", "jump-in"
]


@dataclass(frozen=True)
class Move:
    """A match, a lay, a draw, one of the choices that house rules add, or a pass.

    A pass ends the matching or the laying, or declines.
    """

    kind: Kind
    cards: tuple[str, ...] = ()  # From the hand.
    on: str | None = None  # The centre card of a match or a jump-in.
    bonus: bool = False
    target: int | None = None  # The seat that is picked.
    name: str | None = None  # Of an answer.

    def __str__(self) -> str:
        cards = " + ".join(self.cards)
        if self.kind == "match":
            return f"{cards} on {self.on}"
        parts = (self.kind, self.name, cards, self.target)
        return " ".join(str(part) for part in parts if part not in (None, ""))


class Game:
    """A game in which each player given as "human" is played by the caller.

    The other players move at once, so it is always over or waiting for a human. It has the seats
    and the shuffles of the first game that a run with the same seed plays.
    """

    def __init__(
        self,
        players: Players,
        *,
        rules: RuleSource = None,
        set: Settings | None = None,
        seed: Count | None = None,
    ) -> None:
        self._table = trained(table_of(players, rules, set, seed), None)
        self._state = new_game(self._table)
        self._state.logging = True
        self._reader = LogReader(self._table.names, self._table.rules, 0)
        self._events: list[Event] = []
        compiled(begin_game)(self._state, self.seed, 0, 0)
        compiled(begin_round)(self._state)
        seated = [self._table.players[at] for at in self._state.seating[: len(self._table.players)]]
        self._humans = [seat for seat, each in enumerate(seated) if is_human(each)]
        self._play_on(PASS)

    @property
    def seed(self) -> int:
        return self._table.seed

    @property
    def seating(self) -> list[str]:
        """The players' names, by seat."""
        return list(self._reader.seating)

    @property
    def events(self) -> list[Event]:
        """All that has happened, as `replay` gives it. So it shows every hand."""
        return list(self._events)

    @property
    def over(self) -> bool:
        return bool(self._events) and self._events[-1]["event"] == "end_game"

    @property
    def winner(self) -> int | None:
        """The winner's seat, or a team's lowest. It is None until then, and if the game stalls."""
        return None if self._state.winner == state.NOBODY else self._state.winner

    def view(self, seat: Count | None = None) -> Observation:
        """Return what a seat may see: by default the human who must decide, or else the first."""
        if seat is None:
            seat = min(self._humans, default=0) if self.over else self._state.public.decider
        seat = read_value("seat", IntRange(0, len(self.seating) - 1), seat)
        return observe(self._state, seat, self._table.rules)

    def moves(self) -> list[Move]:
        """List the legal moves of the human who must decide."""
        return list(self._moves())

    def play(self, move: Move | str, *, forget: bool = False) -> None:
        """Make one of `moves()`, which may be given as its text, and let the others play on.

        With `forget`, the player does not call "DOS!" if this move makes that due.
        """
        if self.over:
            raise InputError("The game is over. Start another with dossim.Game.")
        for legal, code in self._moves().items():
            if move in (legal, str(legal)):
                return self._play_on(code, forget)
        choices = ", ".join(map(str, self.moves()))
        raise InputError(f"{quoted(str(move))} is not a legal move now. Choose from: {choices}.")

    def _moves(self) -> dict[Move, state.Move]:
        codes = [] if self.over else legal_moves(self._state)
        return {self._described(code): code for code in codes}

    def _described(self, code: state.Move) -> Move:
        rules, public = self._table.rules, self._state.public
        move, detail = parts_of(code, public)
        cards, phase = tuple(cards_played(move, rules.cards)), public.phase
        if code == PASS:
            is_draw = phase <= state.MATCHING and not (public.matched or public.drew)
            return Move("draw" if is_draw else "pass")
        match phase:
            case state.LAYING:
                return Move("lay", cards)
            case state.TARGETING:
                return Move("target", target=target_of(detail, public))
            case state.ACCEPTING:
                return Move("accept")
            case state.ANSWERING:
                return Move("answer", cards, name=rules.answers[detail - 1].name)
            case state.DISCARDING:
                is_gift = rules.effects[public.pending.effect].do == "give"
                return Move("give" if is_gift else "discard", cards)
        on, bonus = card_name(centre_of(move), rules.cards), has_bonus(move, rules)
        return Move("jump-in" if phase == state.JUMPING_IN else "match", cards, on, bonus)

    def _play_on(self, move: state.Move, forget: bool = False) -> None:
        """Make a move, and play on until a human must decide or the game is over."""
        game = self._state
        while True:
            move, forget = self._step_forgetting(move) if forget else self._step(move), False
            is_decision = not is_round_over(game.public)
            if not is_decision and not compiled(end_round)(game):
                compiled(begin_round)(game)
            self._read_log()
            if self.over or (is_decision and game.public.decider in self._humans):
                return

    def _step_forgetting(self, move: state.Move) -> state.Move:
        player = deciding_player(self._state)
        usual = player.has_lapses, player.forget
        player.has_lapses, player.forget = True, 1.0
        try:
            return self._step(move)
        finally:
            player.has_lapses, player.forget = usual

    def _step(self, move: state.Move) -> state.Move:
        step = compiled_step()
        try:
            return step(self._state, move)
        except DossimError:
            raise
        except Exception as error:
            culprit = self._table.players[deciding_player(self._state).index]
            raise culprit.strategy.failure(error) from None

    def _read_log(self) -> None:
        game = self._state
        if game.logged > state.LOG_WINDOW:
            raise DossimError("A turn set off too many effects to follow. Use fewer effects.")
        entries, game.logged = game.raw["log"][: game.logged].tolist(), 0
        self._events += filter(None, (self._reader.read(*entry) for entry in entries))


def is_human(player: Player) -> bool:
    return player.strategy.fingerprint == HUMAN


def table_of(players: Players, rules: object, changes: object, seed: object) -> TableSetup:
    """Read a game's players and rules.

    The engine asks a strategy for a human's moves too, and is given the caller's in their place. So
    the other players meet the same random numbers as they would in a run.
    """
    roster = Roster()
    roster.sources[HUMAN] = Source(replace(heuristic("greedy"), name=HUMAN, fingerprint=HUMAN))
    context = StudyContext.read(roster, rules, changes, seed)
    table = context.table(roster.specs_of(players))
    roster.check_new_cards([context.rules])
    for player in table.players:
        traits = [key for key in CHOOSING_TRAITS if getattr(player.traits, key)]
        if traits and is_human(player):
            raise InputError(f"A human chooses their own moves, and has no {traits[0]}. Remove it.")
    return table
