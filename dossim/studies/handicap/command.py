"""How users call `handicap`: from Python and from the shell, with today's defaults."""

from typing import Unpack

from click import Argument, Command, Option

from dossim.argument_types import (
    Count,
    Number,
    PlayerLike,
    SharedOptions,
)
from dossim.running.plans.kinds import study
from dossim.running.results.result import Result
from dossim.studies import flags
from dossim.studies.calling import play_study

DEFAULT_GAMES = 40_000

COMMAND = Command(
    "handicap",
    short_help="What head start or hand size makes this an even game?",
    help="""What head start or hand size for the WEAK player makes an even game against the STRONG?

    With three or more players, in any order: what gives each of them the same share of the games?
    """,
    epilog=flags.PLAYER_HELP,
    params=[
        Argument(["weak"]),
        Argument(["strong"]),
        flags.PLAYERS,
        Option(["--by"], metavar="head-start|cards", help="Use only this. [default: either]"),
        *flags.games_or_precision(f"{DEFAULT_GAMES:,}"),
        *flags.SHARED,
    ],
)


@study(COMMAND, batch_players_hint='Name them: players = ["child", "casual", "planner"].')
def handicap(
    weak: PlayerLike,
    strong: PlayerLike,
    *players: PlayerLike,
    by: str = "either",
    games: Count | None = None,
    precision: Number | None = None,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Find the head starts, or failing those the hand sizes, that make an even game.

    Of two players, the weak one is helped. Three or more may be given in any order.
    """
    return play_study(
        "handicap",
        weak=weak,
        strong=strong,
        players=players,
        by=by,
        games=games,
        precision=precision,
        **shared,
    )
