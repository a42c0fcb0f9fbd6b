"""How users call `compare`: from Python and from the shell, with today's defaults."""

from collections.abc import Iterable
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
from dossim.limits import CARD_PACE, PACE, ROUND_PACE
from dossim.running.plans.kinds import study
from dossim.running.results.result import Result
from dossim.studies import flags
from dossim.studies.calling import play_study
from simulator.rules.files import RuleSource

COMMAND = Command(
    "compare",
    short_help="What does this house rule change?",
    help="""What does this house rule change?

    A VARIANT is a preset, a rule file or KEY=VALUE[,KEY=VALUE]. Each is played on the same deals
    as the baseline (--rules), at novice, typical and skilled tables. --set applies to both sides.
    Beside the report, brief.html sets the variants side by side on one printed page.
    """,
    epilog=flags.PLAYER_HELP,
    params=[
        Argument(["variants"], nargs=-1, required=True, metavar="VARIANT..."),
        Option(
            ["--play"],
            multiple=True,
            metavar="PLAYER",
            help="Seat these, in place of the three usual tables.",
        ),
        flags.ListOption(
            ["--players", "table_sizes"], metavar="N,N...", help="Table sizes. [default: 2,3,4]"
        ),
        flags.want("Judge each variant against this target."),
        flags.skilled("learner"),
        Option(
            ["--retune"], is_flag=True, help="Also play a strategy tuned afresh for each rule set."
        ),
        *flags.games_or_precision("until length, skill and fairness are settled"),
        *flags.SHARED,
        flags.SAVE_GAMES,
        *flags.PACES,
    ],
)


@study(
    COMMAND,
    batch_players_hint="Give table sizes: players = [2, 3]. Name strategies with play.",
)
def compare(
    variants: RuleSource | Iterable[RuleSource],
    *,
    play: Players = (),
    table_sizes: Count | Iterable[Count] | None = None,
    want: Settings = (),
    skilled: PlayerLike = "learner",
    retune: bool = False,
    games: Count | None = None,
    precision: Number | None = None,
    pace: Number = PACE,
    round_pace: Number = ROUND_PACE,
    card_pace: Number = CARD_PACE,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Find what a house rule changes, by playing each variant and `rules` on the same deals."""
    return play_study(
        "compare",
        variants=variants,
        play=play,
        table_sizes=table_sizes,
        want=want,
        skilled=skilled,
        retune=retune,
        games=games,
        precision=precision,
        pace=pace,
        round_pace=round_pace,
        card_pace=card_pace,
        **shared,
    )
