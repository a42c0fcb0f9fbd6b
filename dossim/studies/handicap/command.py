"""How users call `handicap`: from Python and from the shell, with today's defaults."""

from typing import Unpack

from click import Argument, Command, Option

from dossim.hints import (
    Count,
    Number,
    PlayerLike,
    SharedOptions,
)
from dossim.running.kinds import study
from dossim.running.result import Result
from dossim.studies import flags
from dossim.studies.calling import play_study

DEFAULT_GAMES = 40_000

COMMAND = Command(
    "handicap",
    short_help="What head start or hand size makes this an even game?",
    help="What head start or hand size for the WEAK player makes an even game against the STRONG?",
    epilog=flags.PLAYER_HELP,
    params=[
        Argument(["weak"]),
        Argument(["strong"]),
        Option(["--by"], metavar="head-start|cards", help="Use only this. [default: either]"),
        *flags.games_or_precision(f"{DEFAULT_GAMES:,}"),
        *flags.SHARED,
    ],
)


@study(COMMAND)
def handicap(
    weak: PlayerLike,
    strong: PlayerLike,
    *,
    by: str = "either",
    games: Count | None = None,
    precision: Number | None = None,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Find the head start, or failing that the hand size, that gives two players an even game."""
    return play_study(
        "handicap", weak=weak, strong=strong, by=by, games=games, precision=precision, **shared
    )
