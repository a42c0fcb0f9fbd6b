"""How users call `run`: from Python and from the shell, with today's defaults."""

from typing import Unpack

from click import Command

from dossim.argument_types import (
    Count,
    Number,
    Players,
    SharedOptions,
)
from dossim.limits import CARD_PACE, DEFAULT_TABLE, PACE, ROUND_PACE
from dossim.running.plans.kinds import study
from dossim.running.results.result import Result
from dossim.studies import flags
from dossim.studies.calling import play_study

DEFAULT_GAMES = 1_000_000

COMMAND = Command(
    "run",
    short_help="Who wins at this table, and how do the games go?",
    help="""Who wins at this table, and how do the games go?

    With no players: early-double wild-hoarder colour-first greedy.
    """,
    epilog=flags.PLAYER_HELP,
    params=[
        flags.PLAYERS,
        *flags.games_or_precision(f"{DEFAULT_GAMES:,}"),
        *flags.SHARED,
        flags.SAVE_GAMES,
        *flags.PACES,
    ],
)


@study(COMMAND, batch_players_hint='Name them: players = ["greedy", "random"].')
def run(
    players: Players = DEFAULT_TABLE,
    *,
    games: Count | None = None,
    precision: Number | None = None,
    pace: Number = PACE,
    round_pace: Number = ROUND_PACE,
    card_pace: Number = CARD_PACE,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Find who wins at a table, and how the games go. It plays a million games unless told."""
    return play_study(
        "run",
        players=players,
        games=games,
        precision=precision,
        pace=pace,
        round_pace=round_pace,
        card_pace=card_pace,
        **shared,
    )
