"""Each study as users call it, and the one place where its options are declared.

A parameter with its `StudyOption` gives the Python argument, the flag, the key in a batch file, the
check and the saved argument. The planner, in studies/, gets them all. Nothing slow is imported.
"""

from collections.abc import Iterable, Mapping
from typing import Annotated, Unpack

from dossim import limits
from dossim.execution.result import Result
from dossim.kinds import STUDIES, study
from dossim.options import (
    Cards,
    Count,
    FilePath,
    Number,
    OptionsBesideRules,
    PlayerLike,
    Players,
    Settings,
    SharedOptions,
    StudyOption,
)
from simulator.config.values import Choice, Flag, IntRange
from simulator.results.pace import SECONDS
from simulator.rules.files import RuleSource
from simulator.rules.options import TABLE_SIZE, TABLE_SIZES


def play_study(name: str, arguments: Mapping[str, object]) -> Result:
    """Play a study from its function's `locals()`. Only now are numba and pandas imported."""
    from dossim.studies import plan_and_execute

    return plan_and_execute(STUDIES[name], arguments)


def games_option(default: object) -> StudyOption:
    shown = f"{default:,}" if isinstance(default, int) else default
    return StudyOption("N", f"Games at each table: 250k, 1e6... [default: {shown}]", limits.GAMES)


def size_option(default: str) -> StudyOption:
    return StudyOption("N", f"Seats at the table. [default: {default}]", TABLE_SIZE, flag="players")


def skilled_option(default: str) -> StudyOption:
    return StudyOption("PLAYER", f"The player by whom skill is measured. [default: {default}]")


def want_option(meaning: str) -> StudyOption:
    return StudyOption("METRIC=LOW..HIGH", meaning, form="repeated")


def pace_option(meaning: str) -> StudyOption:
    return StudyOption("SECONDS", meaning, SECONDS, omit_default=True)


PLAYERS = StudyOption("[PLAYER]...", form="words")

Games = Annotated[Count | None, games_option(limits.DEFAULT_GAMES)]
Precision = Annotated[
    Number | None,
    StudyOption("P", "In place of --games: play until win rates are within ±P percentage points."),
]
Seated = Annotated[Players, StudyOption("PLAYER", "Seat these. [default: casual]", form="repeated")]
SeatedSize = Annotated[Count | None, size_option("4, or as many as --play names")]
DesignSizes = Annotated[
    Count | Iterable[Count] | None,
    StudyOption(
        "N,N...",
        "Meet the targets at each of these table sizes. [default: the rules' own, or 4]",
        TABLE_SIZES,
        form="list",
        flag="players",
    ),
]
DuelSize = Annotated[Count | None, size_option("2, or two teams")]
TurnPace = Annotated[Number, pace_option("Time a turn takes at a real table.")]
RoundPace = Annotated[Number, pace_option("Time to shuffle, deal and score.")]
CardPace = Annotated[
    Number, pace_option("Time added for each card played, laid or drawn. [default: 0]")
]


@study(
    "Who wins at this table, and how do the games go?",
    f"With no players: {' '.join(limits.DEFAULT_TABLE)}.",
    batch_players_hint='Name them: players = ["greedy", "random"].',
    saves_games=True,
)
def run(
    players: Annotated[Players, PLAYERS] = limits.DEFAULT_TABLE,
    *,
    games: Annotated[Count | None, games_option(limits.RUN_GAMES)] = None,
    precision: Precision = None,
    pace: TurnPace = limits.PACE,
    round_pace: RoundPace = limits.ROUND_PACE,
    card_pace: CardPace = limits.CARD_PACE,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Find who wins at a table, and how the games go. It plays a million games unless told."""
    return play_study("run", locals())


@study(
    "What does this house rule change?",
    """A VARIANT is a preset, a rule file or KEY=VALUE[,KEY=VALUE]. Each is played on the same deals
    as the baseline (--rules), by children, casual players and experts. --set applies to both.
    Beside the report, brief.html sets the variants side by side on one printed page.
    """,
    batch_players_hint="Give table sizes: players = [2, 3]. Name strategies with play.",
    saves_games=True,
)
def compare(
    variants: Annotated[RuleSource | Iterable[RuleSource], StudyOption("VARIANT...", form="words")],
    *,
    play: Annotated[
        Players,
        StudyOption("PLAYER", "Seat these, in place of the three usual tables.", form="repeated"),
    ] = (),
    table_sizes: Annotated[
        Count | Iterable[Count] | None,
        StudyOption(
            "N,N...",
            "Table sizes. [default: as many as --play names if several, the rules' own, or 2,3,4]",
            form="list",
            flag="players",
        ),
    ] = None,
    want: Annotated[Settings, want_option("Judge each variant against this target.")] = (),
    skilled: Annotated[
        PlayerLike, StudyOption("PLAYER", "The player by whom skill is measured.")
    ] = "learner",
    retune: Annotated[
        bool,
        StudyOption(
            "", "Also play a strategy tuned afresh for each rule set.", Flag(), form="switch"
        ),
    ] = False,
    games: Annotated[
        Count | None, games_option("until length, skill and fairness are settled")
    ] = None,
    precision: Precision = None,
    pace: TurnPace = limits.PACE,
    round_pace: RoundPace = limits.ROUND_PACE,
    card_pace: CardPace = limits.CARD_PACE,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Find what a house rule changes, by playing each variant and `rules` on the same deals."""
    return play_study("compare", locals())


@study(
    "What is each card worth, and how much does the deal decide?",
    """RULES is a preset or a rule file. For casual players and for experts, it finds how being
    dealt each kind of card moves the chance of winning the round.
    """,
    batch_players_hint="Give one table size: players = 4. Name strategies with play.",
)
def cards(
    rules: Annotated[RuleSource | None, StudyOption("[RULES]", form="word")] = None,
    *,
    play: Annotated[
        Players,
        StudyOption("PLAYER", "Seat these, in place of the two usual tables.", form="repeated"),
    ] = (),
    table_size: SeatedSize = None,
    skilled: Annotated[PlayerLike, StudyOption("PLAYER", "Who plays the experts.")] = "learner",
    games: Games = None,
    precision: Precision = None,
    **shared: Unpack[OptionsBesideRules],
) -> Result:
    """Find what each kind of card is worth to whoever is dealt it, and the luck of the deal."""
    return play_study("cards", locals())


@study(
    "How does the game respond to one or two settings?",
    """\b
    Such as: hand_size=5..9   bonus_draw=0,1,2   target_score=100..500:50
             players=2..6     1.slip=0,0.1 (a setting of the first player)
    """,
    batch_players_hint='Give one table size, or sweep "players=2,3". Name strategies with play.',
    saves_games=True,
)
def sweep(
    settings: Annotated[Settings, StudyOption("KEY=VALUES [KEY=VALUES]", form="words")],
    *,
    play: Seated = (),
    table_size: SeatedSize = None,
    want: Annotated[Settings, want_option("List the settings that meet this.")] = (),
    skilled: Annotated[
        PlayerLike | None,
        skilled_option(
            f"learner; but tuned past {limits.MAX_CELLS_LEARNT} cells, unless skill is wanted"
        ),
    ] = None,
    games: Games = None,
    precision: Precision = None,
    pace: TurnPace = limits.PACE,
    round_pace: RoundPace = limits.ROUND_PACE,
    card_pace: CardPace = limits.CARD_PACE,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Find how the game responds to one or two settings, such as {"hand_size": range(5, 10)}."""
    return play_study("sweep", locals())


@study(
    "Which rules meet these targets with the fewest changes?",
    """Searches any number of settings, written as for sweep. The best few candidates are confirmed
    on fresh deals, with --games at each table, and saved as rule files: 1.toml first.

    \b
    Such as: hand_size=4..9 target_score=50..300:10 1.head_start=0..100:5
             --want minutes=14..16 --want short_rounds=..10% --want 1.wins=30%..
    """,
    batch_players_hint="Give table sizes: players = [3, 4]. Name strategies with play.",
)
def design(
    settings: Annotated[Settings, StudyOption("KEY=VALUES...", form="words")],
    *,
    want: Annotated[Settings, want_option("A target to meet. Give at least one.")] = (),
    play: Seated = (),
    table_size: DesignSizes = None,
    skilled: Annotated[PlayerLike | None, skilled_option("learner, if skill is wanted")] = None,
    candidates: Annotated[
        Count, StudyOption("N", "The most combinations to try.", IntRange(10, 50_000))
    ] = 2_000,
    games: Games = None,
    precision: Precision = None,
    pace: TurnPace = limits.PACE,
    round_pace: RoundPace = limits.ROUND_PACE,
    card_pace: CardPace = limits.CARD_PACE,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Search some settings for the fewest and smallest changes that meet every target in `want`.

    At most `candidates` combinations are tried. The best few are confirmed on fresh deals, with
    `games` at each table.
    """
    return play_study("design", locals())


@study(
    "What head start or hand size makes this an even game?",
    """Of two players, the WEAK one is helped against the STRONG.

    With three or more players, in any order: what gives each of them the same share of the games?
    """,
    batch_players_hint='Name them: players = ["child", "casual", "planner"].',
)
def handicap(
    weak: Annotated[PlayerLike, StudyOption("WEAK", form="word")],
    strong: Annotated[PlayerLike, StudyOption("STRONG", form="word")],
    *players: Annotated[PlayerLike, PLAYERS],
    by: Annotated[
        str,
        StudyOption(
            "head-start|cards", "Use only this.", Choice(("either", "head-start", "cards"))
        ),
    ] = "either",
    games: Annotated[Count | None, games_option(limits.HANDICAP_GAMES)] = None,
    precision: Precision = None,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Find the head starts, or failing those the hand sizes, that make an even game.

    Of two players, the weak one is helped. Three or more may be given in any order.
    """
    return play_study("handicap", locals())


@study(
    "Which strategy is best?",
    "With no players: the built-in heuristics.",
    batch_players_hint="Name the strategies, or give one table size: players = 4.",
    saves_games=True,
)
def tournament(
    players: Annotated[Players | None, PLAYERS] = None,
    *,
    table_size: DuelSize = None,
    games: Annotated[
        Count | None,
        games_option(f"{limits.DEFAULT_GAMES:,}, or half with over {limits.MANY_TABLES} tables"),
    ] = None,
    precision: Precision = None,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Rank some strategies, by default the built-in heuristics.

    Tables of two play a round robin. Larger ones seat each strategy equally often.
    """
    return play_study("tournament", locals())


@study(
    "What is the best simple strategy under these rules?",
    """Tunes PLAYER's weights or parameters, or with no PLAYER a weight for each useful word. The
    result is then measured on fresh deals, with --games at each table.
    """,
    batch_players_hint="Give one table size: players = 4. Name strategies with player and against.",
)
def tune(
    player: Annotated[PlayerLike | None, StudyOption("[PLAYER]", form="word")] = None,
    *,
    against: Annotated[
        Players,
        StudyOption("PLAYER", "[default: greedy and its own earlier versions]", form="repeated"),
    ] = (),
    save: Annotated[
        FilePath | None, StudyOption("FILE", "The TOML file to save it in.", required=True)
    ] = None,
    table_size: DuelSize = None,
    generations: Annotated[
        Count, StudyOption("N", "Rounds of the search.", IntRange(1, 10_000))
    ] = limits.DEFAULT_GENERATIONS,
    trial_games: Annotated[
        Count | None,
        StudyOption(
            "N",
            f"Games for each candidate. [default: {limits.TRIAL_GAMES}, or --games if fewer]",
            limits.GAMES,
        ),
    ] = None,
    games: Games = None,
    precision: Precision = None,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Search for a player's best weights or parameters; with none, for each useful word's weight.

    Each candidate of each generation plays `trial_games`. The result is then measured on fresh
    deals, with `games` at each table.
    """
    return play_study("tune", locals())


@study(
    "What should I play here?",
    "Ranks whole turns by their chance of winning the game.",
    epilog="",
    always_saved=False,
)
def advise(
    hand: Annotated[
        Cards, StudyOption("CARDS", 'Your cards: "R7 b3, green 10, Y# W2".', form="list")
    ],
    row: Annotated[Cards, StudyOption("CARDS", "The centre row.", form="list")],
    *,
    opponents: Annotated[
        Count | Iterable[Count] | None,
        StudyOption(
            "N,N...", "Their hand sizes, next player first. [default: one full hand]", form="list"
        ),
    ] = None,
    discards: Annotated[
        Cards | None, StudyOption("CARDS", "Cards that you know to be discarded.", form="list")
    ] = None,
    drawn: Annotated[
        str | None, StudyOption("CARD", "You have just drawn this card of your hand.")
    ] = None,
    matched: Annotated[
        Cards | None,
        StudyOption(
            "MATCHES",
            'What you have matched this turn: "R3 R4 on R7, B5 on G5". Leave those cards out of '
            "the hand and the row.",
            form="list",
        ),
    ] = None,
    lays: Annotated[
        Count,
        StudyOption("N", "The row is refilled, and you have N cards to lay.", IntRange(0, 100)),
    ] = 0,
    scores: Annotated[
        Count | Iterable[Count] | None,
        StudyOption("N,N...", "The scores, yours first. [default: all 0]", form="list"),
    ] = None,
    round: Annotated[
        Count, StudyOption("N", "Which round it is, if `rounds` is set.", IntRange(1, 100_000))
    ] = 1,
    rollouts: Annotated[
        Count, StudyOption("N", "Rounds played out for each turn.", IntRange(1, 10**7))
    ] = 20_000,
    **shared: Unpack[SharedOptions],
) -> Result:
    """Rank the turns open in a position. `opponents` are their hand sizes, next player first.

    It is the start of the turn, unless the card `drawn` has just been drawn (it is in the hand),
    some cards are already `matched` ("R3 R4 on R7"; they are in neither hand nor row) or the player
    owes `lays`. `scores` has one for each player or team, with the player's own first.
    """
    return play_study("advise", locals())
