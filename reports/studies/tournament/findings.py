"""Says in sentences which strategy is strongest, and what a single order of them hides."""

from reports.page import Finding
from reports.stats.matchups import cycles
from reports.studies.naming import condition_findings
from reports.studies.tournament.standings import Standings
from reports.wording import format_win_rate, prose_list

RANKING_GRID, MATCHUPS_GRID, MIX_GRID = "ranking", "head-to-head", "equilibrium-mix"
PARTNERED = "Each strategy played in a team with copies of itself."


def findings(standings: Standings) -> list[str]:
    """Give the findings of a tournament in which at least two entrants have ratings."""
    identical = [
        Finding(
            f"{prose_list(standings.full_names(group))} played identically whenever they met.",
            [MATCHUPS_GRID],
        )
        for group in standings.identical
    ]
    # Luck may put two copies of a strategy in different tiers, which would mislead.
    duplicates = [
        Finding(
            f"{prose_list(standings.full_names(group))} are one strategy, so any gap between them "
            "is luck.",
            [RANKING_GRID],
        )
        for group in standings.duplicates
    ]
    opening = [leader_finding(standings), *order_findings(standings)]
    return [
        *opening,
        *condition_findings(standings.players.values(), " ".join(opening)),
        *identical,
        *(cycle_findings(standings) or upset_findings(standings)),
        *duplicates,
        *([Finding(PARTNERED)] if standings.team_size > 1 else []),
    ]


def headline(standings: Standings) -> str:
    """Say who is in first place, in few enough words for a chart's title.

    The top-rated entrant is called the strongest only if no other is shown to beat it.
    """
    leaders = standings.leaders
    names = prose_list(standings.full_names(leaders))
    if sorted(leaders) in standings.identical:
        return f"{names} share first place"
    if len(leaders) == len(standings.order):
        return "No strategy is shown to be the strongest"
    if len(leaders) > 1:
        return f"{names} are too close to call for first place"
    if any(loser in leaders for _, loser in standings.beats):
        return f"{names} has the highest rating, though it can be beaten"
    return f"{names} is the strongest of these strategies"


def leader_finding(standings: Standings) -> Finding:
    """Say who is in first place, and how a sole leader does against the second and the last."""
    text, order = f"{headline(standings)}.", standings.order
    if len(standings.leaders) == len(order) and not standings.identical:
        text += " More games might separate them."
    elif len(standings.leaders) == 1:
        results = [
            head_to_head_phrase(standings, order[0], rival)
            for rival in dict.fromkeys([order[1], order[-1]])
            if (order[0], rival) in standings.matchups
        ]
        if results:
            return Finding(f"{text} It takes {prose_list(results)}.", [MATCHUPS_GRID, RANKING_GRID])
    return Finding(text, [RANKING_GRID])


def head_to_head_phrase(standings: Standings, player: int, opponent: int) -> str:
    """Write one entrant's win rate against another: "61% of games against greedy"."""
    share = format_win_rate(standings.matchups[player, opponent].win_rate.estimate)
    (name,) = standings.full_names([opponent])
    if standings.is_head_to_head:
        return f"{share} of games against {name}"
    return f"{share} of the games won by it or by {name}"


def order_findings(standings: Standings) -> list[Finding]:
    """List the tiers in order, if that says more than the first finding has."""
    tiers, rated = standings.tiers, len(standings.order)
    if len(tiers) < 2 or rated <= 2:
        return []
    order = ", then ".join(" = ".join(standings.full_names(tier)) for tier in tiers)
    legend = " (= joins those whose order is not settled)" if len(tiers) < rated else ""
    return [Finding(f"The order by rating is {order}{legend}.", [RANKING_GRID])]


def cycle_findings(standings: Standings) -> list[Finding]:
    """Describe a cycle, if there is one, and the safest mix if every strategy can be beaten."""
    all_cycles = cycles(standings.beats)
    if not all_cycles:
        return []
    names = standings.full_names(all_cycles[0])
    wins = [f"{a} beats {b}" for a, b in zip(names, names[1:] + names[:1], strict=True)]
    others = " There are other such cycles too." if len(all_cycles) > 1 else ""
    cycle = f"No single order fits every matchup: {prose_list(wins)}.{others}"
    beaten, mix = {loser for _, loser in standings.beats}, standings.equilibrium_mix
    if not mix or len(beaten) < len(standings.names):
        return [Finding(cycle, [MATCHUPS_GRID])]
    # The mix's shares have no intervals, so they stay in their grid, beside its caution.
    members = prose_list(row["name"] for row in mix)
    safest = f"Each of these strategies can be beaten, so the safest choice is a mix of {members}."
    return [Finding(cycle, [MATCHUPS_GRID]), Finding(safest, [MIX_GRID])]


def upset_findings(standings: Standings) -> list[Finding]:
    """Describe the first case, if any, of an entrant who beats one that is rated higher."""
    for winner, loser in sorted(standings.beats):
        if (loser, winner) in standings.rated_above:
            (name,) = standings.full_names([winner])
            result = head_to_head_phrase(standings, winner, loser)
            return [Finding(f"Though rated lower, {name} takes {result}.", [MATCHUPS_GRID])]
    return []
