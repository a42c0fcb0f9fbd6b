"""Works out a tournament's standings: ratings, tiers, matchups and the equilibrium mix."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypedDict

import numpy as np

from reports.stats.matchups import (
    EntrantTable,
    Matchups,
    equilibrium,
    identical_groups,
    matchups,
    shown_to_beat,
)
from reports.stats.ratings import ratings
from reports.stats.statistic import Statistic
from reports.stats.verdicts import OrderedPairs, best_first, contenders, shown_ahead, tiers
from reports.studies.naming import full_name
from reports.studies.tournament.saved import MatchupTable, notes_of
from simulator.results.saved_study import Entrant, SavedStudy


class RankingRow(TypedDict):
    """One entrant's tier and rating."""

    name: str
    tier: int | None  # From 1, or None for an entrant who has no rating.
    rating: Statistic


class MatchupRow(TypedDict):
    """How one entrant did against another."""

    player: str
    opponent: str
    games: int
    win_rate: Statistic


class MixRow(TypedDict):
    """How often the equilibrium mix picks one entrant."""

    name: str
    share: float


@dataclass(frozen=True)
class Standings:
    """How a tournament's entrants compare. An entrant is known by their index in `names`."""

    names: list[str]
    players: dict[int, Entrant]  # Those who have been seated so far.
    table_size: int
    team_size: int
    ratings: list[Statistic]
    order: list[int]  # The entrants who have a rating, best first.
    rated_above: OrderedPairs
    matchups: Matchups
    beats: OrderedPairs  # Head to head, which need not agree with the ratings.
    identical: list[list[int]]  # Groups who were seen to play identically.
    duplicates: list[list[int]]  # Groups who differ in name only.

    @classmethod
    def from_study(cls, study: SavedStudy) -> Self:
        names = notes_of(study).get("entrants", [])
        tables = [
            EntrantTable(tags.entrants, table.by_team.tally)
            for tags, table in study.tables_of(MatchupTable)
        ]
        rated, by_pair = ratings(tables, len(names)), matchups(tables)
        players = seated_players(study, names)
        return cls(
            names=names,
            players=players,
            table_size=study.arguments["table_size"],
            team_size=study.rules.team_size,
            ratings=rated,
            order=best_first(rated),
            rated_above=shown_ahead(rated),
            matchups=by_pair,
            beats=shown_to_beat(by_pair),
            identical=identical_groups(tables),
            duplicates=duplicate_groups(players),
        )

    @property
    def is_head_to_head(self) -> bool:
        """Whether each table has just two players, or two teams."""
        return self.table_size == 2 * self.team_size

    def names_of(self, entrants: list[int]) -> list[str]:
        return [self.names[entrant] for entrant in entrants]

    def full_names(self, entrants: list[int]) -> list[str]:
        """Name some entrants who have played, each with their handicaps and changed settings."""
        return [full_name(self.players[entrant]) for entrant in entrants]

    @property
    def leaders(self) -> list[int]:
        """The top-rated entrant, and all who are not shown to be rated lower."""
        return contenders(self.order, self.rated_above)

    @property
    def tiers(self) -> list[list[int]]:
        return tiers(self.order, self.rated_above)

    def ranking_rows(self) -> list[RankingRow]:
        """List the entrants from best to worst, followed by those who have no rating."""
        tier_of = {entrant: number for number, tier in enumerate(self.tiers, 1) for entrant in tier}
        unrated = [entrant for entrant in range(len(self.names)) if entrant not in tier_of]
        return [
            RankingRow(name=self.names[k], tier=tier_of.get(k), rating=self.ratings[k])
            for k in self.order + unrated
        ]

    def matchup_rows(self) -> list[MatchupRow]:
        """List every pair of entrants who met, in both directions."""
        return [
            MatchupRow(
                player=self.names[player],
                opponent=self.names[opponent],
                games=matchup.games,
                win_rate=matchup.win_rate,
            )
            for (player, opponent), matchup in self.matchups.items()
        ]

    @cached_property
    def equilibrium_mix(self) -> list[MixRow]:
        """The mix that no entrant beats. It is empty until every pair has met head to head."""
        count = len(self.names)
        if not self.is_head_to_head or not self.order or len(self.matchups) < count * (count - 1):
            return []
        win_rates = np.zeros((count, count))
        for pair, matchup in self.matchups.items():
            win_rates[pair] = matchup.win_rate.value
        shares = equilibrium(win_rates - win_rates.T)
        return [MixRow(name=self.names[k], share=shares[k]) for k in self.order if shares[k] > 0]


def seated_players(study: SavedStudy, names: list[str]) -> dict[int, Entrant]:
    """Find each entrant at the tables, where one who fills several seats has several names."""
    return {
        entrant: replace(player, name=names[entrant])
        for tags, table in study.tables_of(MatchupTable)
        for entrant, player in zip(tags.entrants, table.by_team.players, strict=True)
    }


def duplicate_groups(players: dict[int, Entrant]) -> list[list[int]]:
    """Group the entrants who are the same strategy under different names."""
    by_identity: dict[str, list[int]] = {}
    for entrant, player in sorted(players.items()):
        by_identity.setdefault(player.identity, []).append(entrant)
    return [group for group in by_identity.values() if len(group) > 1]
