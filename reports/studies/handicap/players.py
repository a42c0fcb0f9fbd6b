"""What a handicap's report says of each player, however many there are."""

from collections.abc import Sequence
from typing import TypedDict

from reports.measurement.players import handicaps_of
from reports.page import Finding
from reports.stats.estimates import rate, win_rate
from reports.stats.statistic import UNKNOWN, Statistic
from reports.studies.handicap.saved import FoundHandicap, notes_of
from reports.wording import counted, prose_list
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.results.tallies import Tally
from simulator.rules.options import Rules

EVEN_WITHIN = 0.02  # A game is even if each player's share is this close to a fair one.
RESULT_GRID = "even-game"
SEARCH_NOTE = "The closest of many tries may be flattered by luck: trust the result above."


class PlayerRow(TypedDict):
    """One player's handicap and wins. With teams, the player stands for a whole one."""

    name: str
    player: str | None  # The spec with the closest handicap, if the game is then even.
    closest: str | None  # The same spec, whether it is even or not.
    cards: int | None
    head_start: int | None
    win_rate: Statistic
    share_of_finished: Statistic
    unaided_win_rate: Statistic


def shares(tally: Tally) -> list[Statistic]:
    """Measure each player's share of the games that had a winner."""
    wins = tally["player.wins"]
    return [rate(own, wins.sum(axis=1), tally.deals) for own in wins.T]


def handicaps_at(table: PlayedTable) -> list[FoundHandicap]:
    """Read the handicap that each player, or each team, had at a table."""
    return [
        FoundHandicap(
            player=each.spec,
            cards=int(handicaps_of(each).get("cards", table.rules.hand_size)),
            head_start=int(handicaps_of(each).get("head_start", 0)),
        )
        for each in table.players[:: table.rules.team_size]
    ]


def describe(handicap: FoundHandicap, rules: Rules) -> str:
    """Put a handicap in words: "5 cards instead of 7 and a head start of 90 points"."""
    parts = []
    if handicap["cards"] != rules.hand_size:
        parts.append(f"{counted(handicap['cards'], 'card')} instead of {rules.hand_size}")
    if handicap["head_start"]:
        parts.append(f"a head start of {counted(handicap['head_start'], 'point')}")
    return prose_list(parts) or "no handicap"


def games_counted(table: PlayedTable) -> str:
    return "finished games" if table.tally["game.unfinished"].any() else "games"


def retry_findings(study: SavedStudy) -> list[Finding]:
    """Say why more games were played than were asked for, if they were."""
    return [
        Finding(
            "The games that were asked for left the answer in doubt, so the search was made again "
            f"with {games:,} at each table."
        )
        for games in notes_of(study).get("retries", [])[-1:]
    ]


def player_rows(
    unaided: PlayedTable | None, final: PlayedTable | None, even: bool
) -> Sequence[PlayerRow]:
    """Describe each player. `final` is the table that has the answer, once there is one."""
    if not unaided:
        return []
    before, after = unaided.by_team, final.by_team.tally if final else None
    found: Sequence[FoundHandicap | None] = handicaps_at(final) if final else [None] * before.teams
    return [
        PlayerRow(
            name=before.names[at],
            player=each["player"] if each and even else None,
            closest=each["player"] if each else None,
            cards=each["cards"] if each else None,
            head_start=each["head_start"] if each else None,
            win_rate=win_rate(after, at) if after else UNKNOWN,
            share_of_finished=shares(after)[at] if after else UNKNOWN,
            unaided_win_rate=win_rate(before.tally, at),
        )
        for at, each in enumerate(found)
    ]
