"""What each kind of card is worth at a table, and how much of a result the deal settles.

Cards are dealt at random, so a kind's dealt edge is its effect on the chance of winning, and no
mere correlation. docs/statistics.md has the method.
"""

from dataclasses import astuple, dataclass
from typing import Literal

import numpy as np

from reports.stats.estimates import Numbers, jackknife, leave_one_out_totals, rate, with_learners
from reports.stats.statistic import UNKNOWN, Estimate, Statistic
from simulator.cards import (
    WILD_DOS_RANK,
    WILD_NUMBER_RANK,
    Rank,
    first_card_of,
    new_card_of,
    rank_of,
)
from simulator.results.saved_study import PlayedTable
from simulator.results.tallies import Tally
from simulator.rules.card_effects import answers_of_kind, effects_of_kind
from simulator.rules.deck import deck_of, points_of, ranks_in_deck
from simulator.rules.options import Rules

Fate = Literal["played", "laid", "answered", "left"]
WILDS = {WILD_NUMBER_RANK: ("#", "Wild #"), WILD_DOS_RANK: ("W2", "Wild DOS")}
# Unless chance alone would give this many games another winner the second time, there is too
# little variance to explain. Where one side always wins, the share would come out as 100%.
FEWEST_DIFFERING = 20


@dataclass(frozen=True)
class CardKind:
    """The cards of a deck that differ only in colour."""

    rank: Rank
    key: str  # In the JSON: 1 to 10, #, W2 or a new card's name.
    name: str
    copies: int
    points: int

    @property
    def is_plain_number(self) -> bool:
        return self.rank < WILD_NUMBER_RANK

    @property
    def phrase(self) -> str:
        """Its name in a sentence: the 7, Wild DOS or “Smash”."""
        if self.is_plain_number:
            return f"the {self.name}"
        return self.name if self.rank in WILDS else f"“{self.name}”"


def kinds_in(rules: Rules) -> list[CardKind]:
    """List the kinds of card of which the deck has any, lowest first."""
    ranks = [rank_of(card) for card in deck_of(rules)]

    def kind(rank: Rank) -> CardKind:
        card = first_card_of(rank)
        own_name = new.name if (new := new_card_of(card, rules.cards)) else str(rank)
        key, name = WILDS.get(rank, (own_name, own_name))
        return CardKind(rank, key, name, ranks.count(rank), points_of(card, rules))

    return [*map(kind, ranks_in_deck(rules))]


def kinds_added(before: Rules, after: Rules) -> list[CardKind]:
    """List the kinds that some rules add to the deck, or give an effect or an answer."""
    known = {kind.key for kind in kinds_in(before)}
    return [
        kind
        for kind in kinds_in(after)
        if kind.key not in known
        or not set(before.effects).issuperset(effects_of_kind(kind.rank, after))
        or not set(before.answers).issuperset(answers_of_kind(kind.rank, after))
    ]


def counts_cards(table: PlayedTable) -> bool:
    return "cards.dealt" in table.tally.counts


def from_replicates(values: Numbers, non_empty: Numbers, tally: Tally) -> Statistic:
    if not np.isfinite(values[0]):
        return UNKNOWN
    return with_learners(jackknife(values, non_empty > 0, tally.deals), tally)


def dealt_edge(table: PlayedTable, kind: CardKind) -> Statistic:
    """Measure the chance of a round when a given dealt card is of a kind, less that for any."""
    tally = table.tally
    won, dealt = (leave_one_out_totals(tally[f"cards.{n}"]) for n in ("dealt_to_winner", "dealt"))
    with np.errstate(invalid="ignore", divide="ignore"):
        edges = won[:, kind.rank] / dealt[:, kind.rank] - won.sum(axis=1) / dealt.sum(axis=1)
    return from_replicates(edges, tally["game.games"], tally)


def usual_chance(table: PlayedTable) -> float:
    """Return the chance of a round from which edges are measured."""
    return float(table.tally["cards.dealt_to_winner"].sum() / table.tally["cards.dealt"].sum())


def fate_share(table: PlayedTable, kind: CardKind, fate: Fate) -> Statistic:
    """Measure the share of the copies that are dealt or drawn which end in one way."""
    tally = table.tally
    reached = (tally["cards.dealt"] + tally["cards.drawn"])[:, kind.rank]
    return with_learners(rate(tally[f"cards.{fate}"][:, kind.rank], reached, tally.deals), tally)


def luck_of_deal(table: PlayedTable, of: Literal["round", "game"]) -> Estimate:
    """Measure the share of the variance in who wins that the opening hands and row explain.

    Two playings of one opening have the same winner more often than two of different openings do.
    That excess, as a share of the most that it could be, is the share explained, however few the
    playings of each opening. What the players and their seats explain is left out of both.
    """
    tally = table.tally
    games, same, wins = (
        leave_one_out_totals(tally[name])
        for name in ("game.games", f"cards.same_{of}_winner", f"cards.{of}_winners")
    )
    stalls = games - wins.sum(axis=(1, 2))
    # The pairs of games with the same outcome. A player has a given seat in 1/players of them.
    pairs = len(table.players) * (wins * (wins - 1)).sum(axis=(1, 2)) + stalls * (stalls - 1)
    with np.errstate(invalid="ignore", divide="ignore"):
        by_chance = pairs / (games * (games - 1))
        explained = (same / games - by_chance) / (1 - by_chance)
    if not (1 - by_chance[0]) * games[0] >= FEWEST_DIFFERING:
        return Estimate()
    luck = from_replicates(explained, tally["game.games"], tally).estimate
    # Noise can take it below 0. It is no rate, so Wilson's bounds would not serve.
    return Estimate(*(each and min(max(each, 0.0), 1.0) for each in astuple(luck)))
