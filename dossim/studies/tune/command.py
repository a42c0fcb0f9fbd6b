"""How users call `tune`: from Python and from the shell, with today's defaults."""

from typing import Unpack

from click import Argument, Command, Option

from dossim.argument_types import (
    Count,
    FilePath,
    Number,
    PlayerLike,
    Players,
    SharedOptions,
)
from dossim.running.plans.kinds import study
from dossim.running.results.result import Result
from dossim.studies import flags
from dossim.studies.calling import play_study

DEFAULT_GAMES, DEFAULT_TRIAL_GAMES = 20_000, 250
DEFAULT_GENERATIONS = 100

COMMAND = Command(
    "tune",
    short_help="What is the best simple strategy under these rules?",
    help="""What is the best simple strategy under these rules?

    Tunes PLAYER's weights or parameters, or with no PLAYER a weight for each useful word. The
    result is then measured on fresh deals, with --games at each table.
    """,
    epilog=flags.PLAYER_HELP,
    params=[
        Argument(["player"], required=False),
        Option(["--save"], required=True, metavar="FILE", help="The TOML file to save it in."),
        Option(
            ["--against"],
            multiple=True,
            metavar="PLAYER",
            help="[default: greedy and its own earlier versions]",
        ),
        flags.table_size("2, or two teams"),
        Option(["--generations"], metavar="N", help="Rounds of the search. [default: 100]"),
        Option(
            ["--trial-games"],
            metavar="N",
            help=f"Games for each candidate. [default: {DEFAULT_TRIAL_GAMES}, or --games if fewer]",
        ),
        *flags.games_or_precision(f"{DEFAULT_GAMES:,}"),
        *flags.SHARED,
    ],
)


@study(
    COMMAND,
    batch_players_hint="Give one table size: players = 4. Name strategies with player and against.",
)
def tune(
    player: PlayerLike | None = None,
    *,
    against: Players = (),
    save: FilePath | None = None,
    table_size: Count | None = None,
    generations: Count = DEFAULT_GENERATIONS,
    trial_games: Count | None = None,
    games: Count | None = None,
    precision: Number | None = None,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Search for a player's best weights or parameters; with none, for each useful word's weight.

    Each candidate of each generation plays `trial_games`. The result is then measured on fresh
    deals, with `games` at each table.
    """
    return play_study(
        "tune",
        player=player,
        against=against,
        save=save,
        table_size=table_size,
        generations=generations,
        trial_games=trial_games,
        games=games,
        precision=precision,
        **shared,
    )
