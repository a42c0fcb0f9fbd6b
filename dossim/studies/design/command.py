"""How users call `design`: from Python and from the shell, with today's defaults."""

from typing import Unpack

from click import Argument, Command, Option

from dossim.argument_types import Count, Number, PlayerLike, Players, Settings, SharedOptions
from dossim.limits import CARD_PACE, PACE, ROUND_PACE
from dossim.running.plans.kinds import study
from dossim.running.results.result import Result
from dossim.studies import flags
from dossim.studies.calling import play_study

DEFAULT_GAMES, DEFAULT_CANDIDATES = 20_000, 2_000

COMMAND = Command(
    "design",
    short_help="Which rules meet these targets with the fewest changes?",
    help="""Which rules meet these targets with the fewest changes?

    Searches any number of settings, written as for sweep. The best few candidates are confirmed on
    fresh deals, with --games at each table, and saved as rule files: 1.toml first.

    \b
    Such as: hand_size=4..9 target_score=50..300:10 1.head_start=0..100:5
             --want minutes=14..16 --want short_rounds=..10% --want 1.wins=30%..
    """,
    epilog=flags.PLAYER_HELP,
    params=[
        Argument(["settings"], nargs=-1, required=True, metavar="KEY=VALUES..."),
        flags.want("A target to meet. Give at least one."),
        Option(["--play"], multiple=True, metavar="PLAYER", help="Seat these. [default: casual]"),
        flags.table_size("4, or as many as --play names"),
        flags.skilled("learner, if skill is wanted"),
        Option(
            ["--candidates"],
            metavar="N",
            help=f"The most combinations to try. [default: {DEFAULT_CANDIDATES:,}]",
        ),
        *flags.games_or_precision(f"{DEFAULT_GAMES:,}"),
        *flags.SHARED,
        *flags.PACES,
    ],
)


@study(
    COMMAND,
    batch_players_hint='Give one table size, or vary "players=2,3". Name strategies with play.',
)
def design(
    settings: Settings,
    *,
    want: Settings = (),
    play: Players = (),
    table_size: Count | None = None,
    skilled: PlayerLike | None = None,
    candidates: Count = DEFAULT_CANDIDATES,
    games: Count | None = None,
    precision: Number | None = None,
    pace: Number = PACE,
    round_pace: Number = ROUND_PACE,
    card_pace: Number = CARD_PACE,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Search some settings for the fewest and smallest changes that meet every target in `want`.

    At most `candidates` combinations are tried. The best few are confirmed on fresh deals, with
    `games` at each table.
    """
    return play_study(
        "design",
        settings=settings,
        want=want,
        play=play,
        table_size=table_size,
        skilled=skilled,
        candidates=candidates,
        games=games,
        precision=precision,
        pace=pace,
        round_pace=round_pace,
        card_pace=card_pace,
        **shared,
    )
