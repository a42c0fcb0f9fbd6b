"""How users call `advise`: from Python and from the shell, with today's defaults."""

from collections.abc import Iterable
from typing import Unpack

from click import Command, Option

from dossim.argument_types import (
    Cards,
    Count,
    SharedOptions,
)
from dossim.running.plans.kinds import study
from dossim.running.results.result import Result
from dossim.studies import flags
from dossim.studies.calling import play_study

COMMAND = Command(
    "advise",
    short_help="What should I play here?",
    help="What should I play here? Ranks whole turns by their chance of winning the game.",
    params=[
        flags.ListOption(
            ["--hand"], required=True, metavar="CARDS", help='Your cards: "R7 b3, green 10, Y# W2".'
        ),
        flags.ListOption(["--row"], required=True, metavar="CARDS", help="The centre row."),
        flags.ListOption(
            ["--opponents"],
            metavar="N,N...",
            help="Their hand sizes, next player first. [default: one full hand]",
        ),
        flags.ListOption(
            ["--discards"], metavar="CARDS", help="Cards that you know to be discarded."
        ),
        Option(["--drawn"], metavar="CARD", help="You have just drawn this card of your hand."),
        flags.ListOption(
            ["--matched"],
            metavar="MATCHES",
            help='What you have matched this turn: "R3 R4 on R7, B5 on G5". Leave those cards out '
            "of the hand and the row.",
        ),
        Option(["--lays"], metavar="N", help="The row is refilled, and you have N cards to lay."),
        flags.ListOption(
            ["--scores"], metavar="N,N...", help="The scores, yours first. [default: all 0]"
        ),
        Option(
            ["--round"], metavar="N", help="Which round it is, if `rounds` is set. [default: 1]"
        ),
        Option(["--rollouts"], metavar="N", help="Rounds played out for each turn. [default: 20k]"),
        *flags.RULES_AND_SEED,
        Option(["--out"], metavar="DIR", help="A results folder. [default: save nothing]"),
        flags.OVERWRITE,
        *flags.RUNNING,
        flags.UNCOMPILED,
    ],
)


@study(COMMAND, always_saved=False)
def advise(
    hand: Cards,
    row: Cards,
    *,
    opponents: Count | Iterable[Count] | None = None,
    discards: Cards | None = None,
    drawn: str | None = None,
    matched: Cards | None = None,
    lays: Count = 0,
    scores: Count | Iterable[Count] | None = None,
    round: Count = 1,
    rollouts: Count = 20_000,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Rank the turns open in a position. `opponents` are their hand sizes, next player first.

    It is the start of the turn, unless the card `drawn` has just been drawn (it is in the hand),
    some cards are already `matched` ("R3 R4 on R7"; they are in neither hand nor row) or the player
    owes `lays`. `scores` has one for each player or team, with the player's own first.
    """
    return play_study(
        "advise",
        hand=hand,
        row=row,
        opponents=opponents,
        discards=discards,
        drawn=drawn,
        matched=matched,
        lays=lays,
        scores=scores,
        round=round,
        rollouts=rollouts,
        **shared,
    )
