"""Reports which strategy is best: ratings, tiers, matchups, cycles and the equilibrium mix."""

from collections.abc import Iterator, Sequence

from reports.analysis import Analysis, Row, to_frame
from reports.page import (
    MAX_FINDINGS,
    Block,
    Cell,
    Grid,
    Heatmap,
    Intervals,
    Page,
    Prose,
    Section,
    Series,
    cited,
)
from reports.stats.matchups import cycles
from reports.studies.captions import (
    INTERVALS_NOTE,
    NOTHING_PLAYED,
    RANGES_NOTE,
    RATINGS_NOTE,
    players_note,
    subtitle,
)
from reports.studies.closing import finish_analysis
from reports.studies.naming import entrant_cell
from reports.studies.tables import total_games
from reports.studies.tournament.standings import Standings
from reports.wording import (
    UNKNOWN_TEXT,
    count_cell,
    counted,
    estimate_cell,
    format_value,
    format_win_rate,
    join_sentences,
    player_cell,
    prose_list,
)
from simulator.results.saved_study import SavedStudy

METHOD = (
    "Ratings come from a Bradley–Terry fit to the games won, with half a win added for each "
    "strategy so that one that never wins has a finite rating. Claims that one strategy is ahead "
    "of another have Holm's correction over all pairs."
)
NOBODY_RATED = "Too few games had a winner for any strategy to be rated."
MAX_ENTRANTS_IN_TERMINAL = 4  # The grid of matchups has a column for each, and must fit.
MAX_MATCHUPS_IN_LEAD = 5  # With more entrants, their heatmap does not fit beside the ranking.
MAX_INTRODUCED = 10  # The best of the entrants. A later section describes them all.
SCALE_NOTE = "A player who is rated 100 above another wins about 64 games in 100 against them."
PARTNERED = "Each strategy played in a team with copies of itself."
TIERS_NOTE = "Everyone in a tier is shown to be ahead of everyone in the tiers below."
BOLD_NOTE = "Bold marks a win that is beyond luck."
MIX_NOTE = (
    "Picking a strategy at random with these chances does at least as well as any other here. "
    "It is worked out from the win rates as measured, so where they are close it could change."
)


def analyse(study: SavedStudy) -> Analysis:
    """Report on `tournament`."""
    standings = Standings.from_study(study)
    ranking, matchups = standings.ranking_rows(), standings.matchup_rows()
    summary: Row = {
        "table_size": standings.table_size,
        "games": total_games(study.tables),
        "ranking": ranking,
        "matchups": matchups,
        "cycles": [standings.names_of(cycle) for cycle in cycles(standings.beats)],
        "identical": [standings.names_of(group) for group in standings.identical],
        "equilibrium": standings.equilibrium_mix or None,
    }
    frames = {
        "ranking": to_frame(ranking, ["name", "tier"], "rating"),
        "matchups": to_frame(matchups, ["player", "opponent", "games"], "win_rate"),
    }
    return finish_analysis(study, build_page(study, standings), summary, frames, method=[METHOD])


def build_page(study: SavedStudy, standings: Standings) -> Page:
    """Open with the ranking, and fold away its figures, the matchups and the mix."""
    title = f"DOS: which strategy is best in games of {standings.table_size} players?"
    about = subtitle(study, counted(len(standings.names), "strategy", "strategies"))
    if not standings.order:
        why = NOBODY_RATED if total_games(study.tables) else NOTHING_PLAYED
        return Page(title, about, [why], sections=[], players=standings.names)
    charts: list[Block] = [ratings_chart(standings), matchups_heatmap(standings)]
    in_lead = 2 if len(standings.order) <= MAX_MATCHUPS_IN_LEAD else 1
    sentences = list(findings(standings))
    sections = [
        Section("The ranking", [*sentences[MAX_FINDINGS:], ranking_grid(standings)]),
        Section("Head to head", [*charts[in_lead:], matchups_grid(standings)]),
        Section("If you had to pick without knowing your opponent", [mix_grid(standings)]),
    ]
    best = (standings.players[entrant] for entrant in standings.order[:MAX_INTRODUCED])
    return Page(
        title=title,
        subtitle=about,
        findings=sentences[:MAX_FINDINGS],
        sections=sections,
        players=standings.names,
        lead=charts[:in_lead],
        next_step=next_step(standings),
        notes=[players_note(best), *([PARTNERED] if standings.team_size > 1 else [])],
    )


def findings(standings: Standings) -> Iterator[str]:
    """Say who is strongest, and then what a single order hides. At least two have ratings."""
    order = standings.order
    yield f"{headline(standings)}."
    rivals = [
        k for k in dict.fromkeys([order[1], order[-1]]) if (order[0], k) in standings.matchups
    ]
    if len(standings.leaders) == 1 and rivals:
        results = prose_list(head_to_head_phrase(standings, order[0], rival) for rival in rivals)
        yield Prose("It wins ", results, ".")
    yield from cycle_findings(standings) or upset_findings(standings)
    for group in standings.identical:
        yield f"{prose_list(standings.full_names(group))} played identically whenever they met."
    # Luck may put two copies of a strategy in different tiers, which would mislead.
    for group in standings.duplicates:
        names = prose_list(standings.full_names(group))
        yield f"{names} are one strategy, so any gap between them is luck."
    if len(standings.tiers) > 1 and len(order) > 2:
        tiers = (tier_phrase(standings.full_names(tier)) for tier in standings.tiers)
        yield f"From strongest to weakest: {'; '.join(tiers)}."


def tier_phrase(names: Sequence[str]) -> str:
    return f"{prose_list(names)} (in no sure order)" if names[1:] else names[0]


def next_step(standings: Standings) -> str:
    """Say what a designer might do with the answer."""
    leaders = standings.leaders
    if leaders[1:] and sorted(leaders) not in [*standings.identical, *standings.duplicates]:
        return "To tell the best apart, play the tournament again with a larger --games."
    return (
        f"Name {standings.names[leaders[0]]} wherever you want a strong computer opponent. To "
        "watch its games against any of the others, use the run command."
    )


def headline(standings: Standings) -> str:
    """Say who is in first place, in few enough words for a chart's title.

    The top-rated entrant is called the strongest only if no other is shown to beat it.
    """
    leaders = standings.leaders
    names = prose_list(standings.full_names(leaders))
    if sorted(leaders) in standings.identical:
        return f"{names} share first place"
    if len(leaders) == len(standings.order):
        return "No strategy is clearly the strongest"
    if len(leaders) > 1:
        return f"{names} are too close to call for first place"
    if any(loser in leaders for _, loser in standings.beats):
        return f"{names} has the highest rating, though it can be beaten"
    return f"{names} is the strongest of these strategies"


def head_to_head_phrase(standings: Standings, player: int, opponent: int) -> Prose:
    """Write one entrant's win rate against another: "61% of games against greedy"."""
    win_rate = standings.matchups[player, opponent].win_rate.estimate
    share = cited(format_win_rate(win_rate), matchup_anchor(player, opponent))
    (name,) = standings.full_names([opponent])
    if standings.is_head_to_head:
        return Prose(share, f" of games against {name}")
    return Prose(share, f" of the games that go to either it or {name}")


def matchup_anchor(player: int, opponent: int) -> str:
    return f"matchup-{player}-{opponent}"


def cycle_findings(standings: Standings) -> list[str]:
    """Describe a cycle, if there is one, and the safest mix if every strategy can be beaten."""
    all_cycles = cycles(standings.beats)
    if not all_cycles:
        return []
    names = standings.full_names(all_cycles[0])
    wins = [f"{a} beats {b}" for a, b in zip(names, names[1:] + names[:1], strict=True)]
    others = " There are other such circles too." if len(all_cycles) > 1 else ""
    cycle = f"No single order fits every pair: {prose_list(wins)}.{others}"
    beaten, mix = {loser for _, loser in standings.beats}, standings.equilibrium_mix
    if not mix or len(beaten) < len(standings.names):
        return [cycle]
    # The mix's shares have no intervals, so they stay in their grid, beside its caution.
    members = prose_list(row["name"] for row in mix)
    safest = f"Each of these strategies can be beaten, so it is safest to switch among {members}."
    return [cycle, safest]


def upset_findings(standings: Standings) -> list[str]:
    """Describe the first case, if any, of an entrant who beats one that is rated higher."""
    for winner, loser in sorted(standings.beats):
        if (loser, winner) in standings.rated_above:
            (name,) = standings.full_names([winner])
            result = head_to_head_phrase(standings, winner, loser)
            return [Prose(f"Though rated lower, {name} wins ", result, ".")]
    return []


def ratings_chart(standings: Standings) -> Intervals:
    """Draw the ratings with their intervals, best first."""
    names = standings.names_of(standings.order)
    return Intervals(
        slug="ratings",
        title=headline(standings),
        alt=f"Ratings with their ranges, best first: {prose_list(names)}.",
        caption=join_sentences(SCALE_NOTE, RANGES_NOTE),
        labels=names,
        series=[Series("rating", [standings.ratings[k].estimate for k in standings.order])],
        axis="rating (higher is stronger)",
        reference=(0, "average"),
    )


def ranking_grid(standings: Standings) -> Grid:
    """List every entrant's tier and rating."""
    name_cells = {player.name: entrant_cell(player) for player in standings.players.values()}
    rows = [
        [
            name_cells.get(row["name"], player_cell(row["name"])),
            count_cell(row["tier"]) if row["tier"] else Cell(UNKNOWN_TEXT),
            estimate_cell(row["rating"].estimate, signed=True),
        ]
        for row in standings.ranking_rows()
    ]
    caption = join_sentences(TIERS_NOTE, RATINGS_NOTE, INTERVALS_NOTE)
    columns = ["Strategy", "Tier", "Rating"]
    return Grid("Ranking", columns, rows, caption, in_terminal=True, csv="ranking")


def matchups_note(standings: Standings) -> str:
    """Explain what a matchup's win rate is a share of, which depends on the table size."""
    if not standings.is_head_to_head:
        return "Of the games that both played and either won, the share won by the row's strategy."
    return "The share of games that the row's strategy wins against the column's."


def matchups_title(standings: Standings) -> str:
    """Say how many rivals the top-rated entrant is shown to beat."""
    top, *rivals = standings.order
    beaten = sum((top, rival) in standings.beats for rival in rivals)
    if not beaten:
        return "The top-rated strategy clearly beats none of the others"
    (name,) = standings.full_names([top])
    if beaten == len(rivals):
        return f"{name} clearly beats {'every rival' if rivals[1:] else 'its rival'}"
    return f"{name} clearly beats {beaten} of its {counted(len(rivals), 'rival')}"


def matchups_heatmap(standings: Standings) -> Heatmap:
    """Draw each entrant's win rate against each other one."""
    order, names = standings.order, standings.names_of(standings.order)
    by_pair = {pair: matchup.win_rate.estimate for pair, matchup in standings.matchups.items()}
    rates = [[by_pair.get((player, opponent)) for opponent in order] for player in order]
    return Heatmap(
        slug="matchups",
        title=matchups_title(standings),
        alt=f"A grid of win rates. {matchups_note(standings)}",
        caption=matchups_note(standings),
        percent=True,
        rows=names,
        columns=names,
        values=[[rate.value if rate else None for rate in row] for row in rates],
        texts=[[format_value(rate, percent=True) if rate else "" for rate in row] for row in rates],
        row_axis="strategy",
        column_axis="opponent",
        scale="share won",
        centre=0.5,
    )


def matchups_grid(standings: Standings) -> Grid:
    """List each entrant's win rate against each other one."""
    order = standings.order
    columns = ["Strategy", *standings.names_of(order)]
    rows = [
        [player_cell(standings.names[i]), *(matchup_cell(standings, (i, j)) for j in order)]
        for i in order
    ]
    caption = join_sentences(matchups_note(standings), BOLD_NOTE, INTERVALS_NOTE)
    fits = len(order) <= MAX_ENTRANTS_IN_TERMINAL
    return Grid("Win rates", columns, rows, caption, in_terminal=fits, csv="matchups")


def matchup_cell(standings: Standings, pair: tuple[int, int]) -> Cell:
    """Make the cell for one matchup: bold if the win is shown, and blank if the two never met."""
    if pair not in standings.matchups:
        return Cell("")
    win_rate, anchor = standings.matchups[pair].win_rate.estimate, matchup_anchor(*pair)
    return estimate_cell(win_rate, percent=True, strong=pair in standings.beats, anchor=anchor)


def mix_grid(standings: Standings) -> Grid:
    mix = standings.equilibrium_mix
    rows = [[player_cell(row["name"]), Cell(f"{row['share']:.0%}", row["share"])] for row in mix]
    return Grid("The safest mix", ["Strategy", "Chance"], rows, MIX_NOTE)
