"""How users call `tournament`: from Python, and from the shell."""

from typing import Unpack

from click import Command

from dossim.hints import (
    Count,
    Number,
    Players,
    SharedOptions,
)
from dossim.running.kinds import study
from dossim.running.result import Result
from dossim.studies import flags
from dossim.studies.calling import play_study

COMMAND = Command(
    "tournament",
    short_help="Which strategy is best?",
    help="Which strategy is best? With no players: the built-in heuristics.",
    epilog=flags.PLAYER_HELP,
    params=[
        flags.PLAYERS,
        flags.table_size("2"),
        *flags.games_or_precision("20k, or 10k with over 50 tables"),
        *flags.SHARED,
        flags.SAVE_GAMES,
    ],
)


@study(COMMAND, players_advice="Name the strategies, or give one table size: players = 4.")
def tournament(
    players: Players | None = None,
    *,
    table_size: Count = 2,
    games: Count | None = None,
    precision: Number | None = None,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Rank some strategies, by default the built-in heuristics.

    Tables of two play a round robin. Larger ones seat each strategy equally often.
    """
    return play_study(
        "tournament",
        players=players,
        table_size=table_size,
        games=games,
        precision=precision,
        **shared,
    )
