"""Which strategy is best: ratings, tiers, matchups, cycles and the equilibrium mix."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reports.analysis import Analysis
from reports.frames import frame
from reports.page import Block, Cell, Grid, Heatmap, Intervals, Page, Section, Series
from reports.stats.estimates import Statistic
from reports.stats.matchups import (
    Matchup,
    cycles,
    equilibrium,
    identical_groups,
    matchups,
    shown_to_beat,
)
from reports.stats.ratings import RATING_MEANS, ratings
from reports.stats.verdicts import Pairs, best_first, contenders, shown_ahead, tiers
from reports.studies.common import INTERVALS, NOTHING_PLAYED, conclude, games_in, subtitle
from reports.wording import (
    UNKNOWN_TEXT,
    cell,
    count_cell,
    counted,
    figure,
    joined,
    percentage,
    player_cell,
    prose_list,
)
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Json

METHOD = (
    "Ratings come from a Bradley–Terry fit to the games won, with half a win added for each "
    "strategy so that one that never wins has a finite rating. Claims that one strategy is ahead "
    "of another have Holm's correction over all pairs."
)


@dataclass(frozen=True)
class Standings:
    names: list[str]
    size: int
    ratings: list[Statistic]
    order: list[int]  # those with a rating, best first
    ahead: Pairs  # in rating
    met: dict[tuple[int, int], Matchup]
    beats: Pairs  # head to head
    identical: list[list[int]]

    @classmethod
    def of(cls, record: SavedStudy) -> Self:
        names, tables = record.notes.get("entrants", []), record.tagged(role="matchup")
        rated, met = ratings(tables, len(names)), matchups(tables)
        return cls(
            names,
            record.arguments["table_size"],
            rated,
            best_first(rated),
            shown_ahead(rated),
            met,
            shown_to_beat(met),
            identical_groups(tables),
        )

    def named(self, entrants: list[int]) -> list[str]:
        return [self.names[entrant] for entrant in entrants]

    def ranking(self) -> list[Json]:
        found = tiers(self.order, self.ahead)
        tier = {entrant: number for number, group in enumerate(found, 1) for entrant in group}
        unrated = [entrant for entrant in range(len(self.names)) if entrant not in tier]
        return [
            {"name": self.names[k], "tier": tier.get(k), "rating": self.ratings[k]}
            for k in self.order + unrated
        ]

    def mix(self) -> list[Json]:
        """The equilibrium, once every pair has met at a table of two."""
        count = len(self.names)
        if self.size != 2 or not self.order or len(self.met) < count * (count - 1):
            return []
        wins = np.zeros((count, count))
        for pair, matchup in self.met.items():
            wins[pair] = matchup.win_rate.value
        shares = equilibrium(wins - wins.T)
        return [{"name": self.names[k], "share": shares[k]} for k in self.order if shares[k] > 0]


def analyse(record: SavedStudy) -> Analysis:
    table = Standings.of(record)
    ranking, mix = table.ranking(), table.mix()
    pairs = [
        {"player": table.names[i], "opponent": table.names[j]}
        | {"games": matchup.games, "win_rate": matchup.win_rate}
        for (i, j), matchup in table.met.items()
    ]
    summary = {
        "table_size": table.size,
        "games": games_in(record.tables),
        "ranking": ranking,
        "matchups": pairs,
        "cycles": [table.named(cycle) for cycle in cycles(table.beats)],
        "identical": [table.named(group) for group in table.identical],
        "equilibrium": mix or None,
    }
    frames = {
        "ranking": frame(ranking, ["name", "tier"], "rating"),
        "matchups": frame(pairs, ["player", "opponent", "games"], "win_rate"),
    }
    about = subtitle(record, counted(len(table.names), "strategy", "strategies"))
    page = Page(f"DOS: a tournament at tables of {table.size}", about, [], [], table.names)
    if table.order:
        sections = [
            Section("The ranking", ranking_blocks(table, ranking)),
            Section("Head to head", matchup_blocks(table)),
            Section("If you had to pick without knowing your opponent", mix_blocks(mix)),
        ]
        page = replace(page, findings=findings(table, mix) + twins(record), sections=sections)
    else:
        stalled = "Too few games had a winner for any strategy to be rated."
        page = replace(page, findings=[stalled if summary["games"] else NOTHING_PLAYED])
    return conclude(record, page, summary, frames, method=[METHOD])


def headline(table: Standings) -> str:
    leaders = contenders(table.order, table.ahead)
    if sorted(leaders) in table.identical:
        return f"{prose_list(table.named(leaders))} share first place"
    if len(leaders) == len(table.order):
        return "No strategy is shown to be the strongest"
    if len(leaders) == 1:
        return f"{table.names[leaders[0]]} is the strongest"
    return f"{prose_list(table.named(leaders))} are too close to call for first place"


def record_against(table: Standings, player: int, opponent: int) -> str:
    share = percentage(table.met[player, opponent].win_rate.estimate)
    if table.size == 2:
        return f"{share} of games against {table.names[opponent]}"
    return f"{share} of the games won by it or by {table.names[opponent]}"


def findings(table: Standings, mix: list[Json]) -> list[str]:
    first, last = table.order[0], table.order[-1]
    leaders, groups = contenders(table.order, table.ahead), tiers(table.order, table.ahead)
    said = headline(table)
    if len(leaders) == len(table.order):
        said += "; more games might separate them" * (len(table.identical) == 0)
    elif len(leaders) == 1:
        rivals = [k for k in dict.fromkeys([table.order[1], last]) if (first, k) in table.met]
        if records := [record_against(table, first, rival) for rival in rivals]:
            said += f", taking {prose_list(records)}"
    sentences = [f"{said}."]
    if len(groups) > 1 and len(table.order) > 2:
        order = ", then ".join(" = ".join(table.named(group)) for group in groups)
        unsettled = " (= joins those whose order is not settled)" * (len(groups) < len(table.order))
        sentences.append(f"The order by rating is {order}{unsettled}.")
    sentences += [
        f"{prose_list(table.named(group))} play identically under these rules."
        for group in table.identical
    ]
    return sentences + upsets(table, mix)


def twins(record: SavedStudy) -> list[str]:
    """Entrants who differ in name only, whom luck may yet put in different tiers."""
    entrants, alike = record.notes["entrants"], defaultdict[str, set[int]](set)
    for table in record.tagged(role="matchup"):
        for entrant, player in zip(table.tags["entrants"], table.players, strict=True):
            alike[player.identity].add(entrant)
    return [
        f"{prose_list(entrants[k] for k in sorted(group))} are one strategy, so any gap "
        "between them is luck."
        for group in alike.values()
        if len(group) > 1
    ]


def upsets(table: Standings, mix: list[Json]) -> list[str]:
    """What a single order hides."""
    if found := cycles(table.beats):
        names = table.named(found[0])
        links = [f"{a} beats {b}" for a, b in zip(names, names[1:] + names[:1], strict=True)]
        others = f" (one of {len(found)} such cycles)" * (len(found) > 1)
        said = [f"No single order fits every matchup: {prose_list(links)}{others}."]
        beaten = {loser for _, loser in table.beats}
        if mix and len(beaten) == len(table.names):
            shares = prose_list(f"{row['name']} {row['share']:.0%}" for row in mix)
            said.append(f"Every strategy can be beaten, so the safest is a mix, roughly {shares}.")
        return said
    return [
        f"Though rated lower, {table.names[i]} takes {record_against(table, i, j)}."
        for i, j in sorted(table.beats)
        if (j, i) in table.ahead
    ][:1]


def ranking_blocks(table: Standings, ranking: list[Json]) -> list[Block]:
    chart = Intervals(
        slug="ratings",
        title=headline(table),
        alt=f"Ratings with intervals, best first: {prose_list(table.named(table.order))}.",
        caption=RATING_MEANS,
        labels=table.named(table.order),
        series=[Series("rating", [table.ratings[k].estimate for k in table.order])],
        axis="rating (Elo points)",
        reference=(0, "average"),
    )
    rows = [
        [
            player_cell(row["name"]),
            count_cell(row["tier"]) if row["tier"] else Cell(UNKNOWN_TEXT),
            cell(row["rating"].estimate, signed=True),
        ]
        for row in ranking
    ]
    tiered = "Everyone in a tier is shown to be ahead of everyone in the tiers below."
    caption = joined(tiered, RATING_MEANS, INTERVALS)
    return [chart, Grid("Ranking", ["Strategy", "Tier", "Rating"], rows, caption, True)]


def matchup_blocks(table: Standings) -> list[Block]:
    names, order = table.named(table.order), table.order
    rates = {pair: matchup.win_rate.estimate for pair, matchup in table.met.items()}
    grid = [[rates.get((i, j)) for j in order] for i in order]
    meaning = "The share of games that the row's strategy wins against the column's."
    if table.size > 2:
        meaning = "Of the games that either won at a table they shared, the row's share."
    beaten = sum((order[0], other) in table.beats for other in order)
    title = f"{names[0]} is shown to beat {beaten} of its {counted(len(order) - 1, 'rival')}"
    if beaten == len(order) - 1:
        title = f"{names[0]} is shown to beat every rival"
    chart = Heatmap(
        slug="matchups",
        title=title if beaten else "The top-rated strategy is not shown to beat any rival",
        alt=f"A grid of win rates. {meaning}",
        caption=meaning,
        percent=True,
        rows=names,
        columns=names,
        values=[[rate.value if rate else None for rate in row] for row in grid],
        texts=[[figure(rate, percent=True) if rate else "" for rate in row] for row in grid],
        row_axis="strategy",
        column_axis="opponent",
        scale="share won",
        centre=0.5,
    )
    rows = [
        [player_cell(table.names[i])]
        + [
            cell(rates[i, j], True, strong=(i, j) in table.beats) if (i, j) in rates else Cell("")
            for j in order
        ]
        for i in order
    ]
    caption = joined(meaning, "Bold marks a win that is beyond luck.", INTERVALS)
    small = len(order) <= 4
    return [chart, Grid("Win rates", ["Strategy", *names], rows, caption, in_terminal=small)]


def mix_blocks(mix: list[Json]) -> list[Block]:
    rows = [[player_cell(row["name"]), Cell(f"{row['share']:.0%}", row["share"])] for row in mix]
    caption = (
        "Picking a strategy at random with these chances does at least as well as any other here. "
        "It is worked out from the win rates as measured, so where they are close it could change."
    )
    return [Grid("The equilibrium mix", ["Strategy", "Chance"], rows, caption)] if mix else []
