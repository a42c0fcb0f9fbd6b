"""How users call `tournament`: from Python and from the shell, with today's defaults."""

from typing import Unpack

from click import Command

from dossim.argument_types import (
    Count,
    Number,
    Players,
    SharedOptions,
)
from dossim.running.plans.kinds import study
from dossim.running.results.result import Result
from dossim.studies import flags
from dossim.studies.calling import play_study

DEFAULT_GAMES = 20_000
MANY_TABLES = 50  # Beyond this, each gets half as many games by default.

COMMAND = Command(
    "tournament",
    short_help="Which strategy is best?",
    help="Which strategy is best? With no players: the built-in heuristics.",
    epilog=flags.PLAYER_HELP,
    params=[
        flags.PLAYERS,
        flags.table_size("2, or two teams"),
        *flags.games_or_precision(f"{DEFAULT_GAMES:,}, or half with over {MANY_TABLES} tables"),
        *flags.SHARED,
        flags.SAVE_GAMES,
    ],
)


@study(COMMAND, batch_players_hint="Name the strategies, or give one table size: players = 4.")
def tournament(
    players: Players | None = None,
    *,
    table_size: Count | None = None,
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
