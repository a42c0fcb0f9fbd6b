"""How users call `sweep`: from Python and from the shell, with today's defaults."""

from typing import Unpack

from click import Argument, Command, Option

from dossim.argument_types import (
    Count,
    Number,
    PlayerLike,
    Players,
    Settings,
    SharedOptions,
)
from dossim.limits import CARD_PACE, MAX_CELLS_LEARNT, PACE, ROUND_PACE
from dossim.running.plans.kinds import study
from dossim.running.results.result import Result
from dossim.studies import flags
from dossim.studies.calling import play_study

DEFAULT_GAMES = 20_000

COMMAND = Command(
    "sweep",
    short_help="How does the game respond to one or two settings?",
    help="""How does the game respond to one or two settings?

    \b
    Such as: hand_size=5..9   bonus_draw=0,1,2   target_score=100..500:50
             players=2..6     1.slip=0,0.1 (a setting of the first player)
    """,
    epilog=flags.PLAYER_HELP,
    params=[
        Argument(["settings"], nargs=-1, required=True, metavar="KEY=VALUES [KEY=VALUES]"),
        Option(["--play"], multiple=True, metavar="PLAYER", help="Seat these. [default: casual]"),
        flags.table_size("4, or as many as --play names"),
        flags.want("List the settings that meet this."),
        flags.skilled(f"learner; but tuned past {MAX_CELLS_LEARNT} cells, unless skill is wanted"),
        *flags.games_or_precision(f"{DEFAULT_GAMES:,}"),
        *flags.SHARED,
        flags.SAVE_GAMES,
        *flags.PACES,
    ],
)


@study(
    COMMAND,
    batch_players_hint='Give one table size, or sweep "players=2,3". Name strategies with play.',
)
def sweep(
    settings: Settings,
    *,
    play: Players = (),
    table_size: Count | None = None,
    want: Settings = (),
    skilled: PlayerLike | None = None,
    games: Count | None = None,
    precision: Number | None = None,
    pace: Number = PACE,
    round_pace: Number = ROUND_PACE,
    card_pace: Number = CARD_PACE,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Find how the game responds to one or two settings, such as {"hand_size": range(5, 10)}."""
    return play_study(
        "sweep",
        settings=settings,
        play=play,
        table_size=table_size,
        want=want,
        skilled=skilled,
        games=games,
        precision=precision,
        pace=pace,
        round_pace=round_pace,
        card_pace=card_pace,
        **shared,
    )
