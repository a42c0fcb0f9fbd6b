"""Who sits where, who is on whose side, whose turn is next, and who starts a round."""

from simulator.compiler.intrinsics import select, widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.engine.recording import events
from simulator.engine.recording.events import NO_VALUE, log
from simulator.engine.rng import randbelow, seating_key, subkey
from simulator.engine.state import (
    GameState,
    Key,
    PlayerState,
    PublicState,
    RuleValues,
    Seat,
    SeatSet,
    choice_code,
)

AFTER_WINNER, ROTATE, WINNER = (
    choice_code("next_starter", word) for word in ("after-winner", "rotate", "winner")
)
OWN_HAND = choice_code("scoring", "own-hand")


@kernel
def player_at(game: GameState, seat: Seat) -> PlayerState:
    return game.players[game.seating[seat]]


@kernel
def deciding_player(game: GameState) -> PlayerState:
    return player_at(game, game.public.decider)


@kernel
def seat_above(seat: Seat, public: PublicState) -> Seat:
    """Return the next seat up, going round the table, whether or not it is still playing."""
    return select(seat + 1 == public.players, 0, seat + 1)


@kernel
def seat_following(seat: Seat, public: PublicState) -> Seat:
    """Return the next seat in the order of play."""
    return widen(public.following[seat])


@kernel
def seat_before(seat: Seat, public: PublicState) -> Seat:
    """Return the previous seat in the order of play."""
    before = seat
    while seat_following(before, public) != seat:
        before = seat_following(before, public)
    return before


@kernel
def is_playing(seat: Seat, public: PublicState) -> bool:
    return public.playing >> seat & 1 != 0


@kernel
def is_in_round(seat: Seat, public: PublicState) -> bool:
    return public.in_round >> seat & 1 != 0


@kernel
def first_among(seats: SeatSet, after: Seat, public: PublicState) -> Seat:
    """Return the first of some seats in the round to come after one, in the order of play."""
    seat = seat_following(after, public)
    while not seats >> seat & 1:
        seat = seat_following(seat, public)
    return seat


@kernel
def is_opponent(other: Seat, seat: Seat, public: PublicState) -> bool:
    """Say whether another seat is still in the round, and is not on this seat's side."""
    return public.opponents[seat] >> other & 1 != 0


@kernel
def is_ally(other: Seat, seat: Seat, public: PublicState) -> bool:
    """Say whether a seat is this one, or a partner's."""
    return public.sides[seat] >> other & 1 != 0


@kernel
def order_play(public: PublicState, step: int) -> None:
    """Make play go up the seats (a step of 1) or down (−1), passing over those who are out."""
    public.direction = step
    for seat in range(public.players):
        other = (seat + step) % public.players
        while not is_in_round(other, public):
            other = (other + step) % public.players
        public.following[seat] = other


@cold_kernel
def reverse_play(public: PublicState) -> None:
    order_play(public, -public.direction)


@kernel
def keep_in_round(public: PublicState, seats: SeatSet) -> None:
    """Make these the seats that are in the round."""
    public.in_round, public.in_play = seats, 0
    for seat in range(public.players):
        public.opponents[seat] = seats & ~public.sides[seat]
        public.in_play += seats >> seat & 1
    order_play(public, public.direction)


@cold_kernel
def keep_playing(public: PublicState, seats: SeatSet) -> None:
    """Make these the seats that are in the game, and all of them in the round."""
    public.playing, public.direction = seats, 1
    keep_in_round(public, seats)


def arrange_table(public: PublicState, rules: RuleValues, players: int) -> None:
    """Set out a table's sides and its order of play. Python does this once, before any game."""
    public.players, public.teams = players, players // rules.team_size
    public.score_sign = -1 if rules.scoring == OWN_HAND else 1
    for seat in range(players):
        partners = range(seat % public.teams, players, public.teams)
        public.sides[seat] = sum(1 << partner for partner in partners)
    keep_playing(public, (1 << players) - 1)


@cold_kernel
def next_after_effects(game: GameState) -> Seat:
    """Pass the turn on while somebody is owed another turn, or owes one."""
    public = game.public
    seat = public.next_player if public.plays_again else seat_following(public.to_play, public)
    if not is_in_round(seat, public):
        seat = seat_following(seat, public)
    public.turns_owed -= public.plays_again
    public.plays_again = False
    while public.skips[seat]:
        public.skips[seat] -= 1
        public.turns_owed -= 1
        log(game, events.SKIP, seat, NO_VALUE)
        seat = seat_following(seat, public)
    return seat


@kernel
def next_to_play(game: GameState) -> Seat:
    """Pass the turn on, and return the seat that gets it. Nothing else works that out."""
    public = game.public
    return next_after_effects(game) if public.turns_owed else seat_following(public.to_play, public)


@kernel
def seats_that_may_jump_in(public: PublicState) -> SeatSet:
    """Return those in the round, but for the last to play, the next, and any who owe a skip."""
    seats = 0
    seat = following = seat_following(public.to_play, public)
    for _ in range(public.in_play):
        seats |= (public.skips[seat] == 0) << seat
        # The turn goes round, and each pays a skip, until it meets one who has no more.
        following = select(public.skips[seat] < public.skips[following], seat, following)
        seat = seat_following(seat, public)
    return seats & ~(1 << following | 1 << widen(public.to_play))


@kernel
def begin_order_of_play(public: PublicState) -> None:
    """Undo what the last round's effects did to the order of play."""
    if public.direction < 0 or public.in_round != public.playing:
        keep_playing(public, public.playing)
    if public.turns_owed:
        public.turns_owed, public.plays_again = 0, False
        for seat in range(public.players):
            public.skips[seat] = 0


@cold_kernel
def seat_partners(game: GameState, key: Key) -> None:
    """Turn an order of the teams into one of their players, with partners evenly apart."""
    teams, size = game.public.teams, game.rules.team_size
    for place in range(teams):
        first = widen(game.order[place]) * size
        for member in range(size):
            other = place + teams * randbelow(subkey(key, teams + first + member), member + 1)
            game.order[place + teams * member] = game.order[other]
            game.order[other] = first + member


@kernel
def seat_players(game: GameState, deal: Key, rotation: int) -> None:
    """Put the players in this deal's order round the table, turned by `rotation` seats.

    Each deal has an order of its own, since what a player leaves in the row goes to the next one.
    """
    public, key = game.public, seating_key(deal)
    for team in range(public.teams):
        place = randbelow(subkey(key, team), team + 1)
        game.order[team] = game.order[place]
        game.order[place] = team
    if public.teams < public.players:
        seat_partners(game, key)
    for seat in range(public.players):
        game.seating[seat] = game.order[rotation]
        rotation = seat_above(rotation, public)


@kernel
def lowest_scorer(public: PublicState, winner: Seat) -> Seat:
    """Return the seat with the lowest score: among equals, the first after the round's winner."""
    lowest = seat = seat_above(winner, public)
    while seat != winner:
        seat = seat_above(seat, public)
        if public.scores[seat] < public.scores[lowest]:
            lowest = seat
    return lowest


@kernel
def named_starter(game: GameState, starter: Seat, winner: Seat) -> Seat:
    """Return the seat that the rule next_starter names, given who started and won a round."""
    rule = game.rules.next_starter
    if rule == AFTER_WINNER:
        return seat_above(winner, game.public)
    if rule == ROTATE:
        return seat_above(starter, game.public)
    if rule == WINNER:
        return winner
    return lowest_scorer(game.public, winner)


@kernel
def next_starter(game: GameState, starter: Seat, winner: Seat) -> Seat:
    """Return the seat that starts the next round: the one named, or the next still playing."""
    seat = named_starter(game, starter, winner)
    while not is_playing(seat, game.public):
        seat = seat_above(seat, game.public)
    return seat
