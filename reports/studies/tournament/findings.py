"""Says in sentences which strategy is strongest, and what a single order of them hides."""

from reports.stats.matchups import cycles
from reports.studies.tournament.standings import Standings
from reports.wording import format_win_rate, prose_list


def findings(standings: Standings) -> list[str]:
    """Give the findings of a tournament in which at least two entrants have ratings."""
    identical = [
        f"{prose_list(standings.names_of(group))} play identically under these rules."
        for group in standings.identical
    ]
    # Luck may put two copies of a strategy in different tiers, which would mislead.
    duplicates = [
        f"{prose_list(standings.names_of(group))} are one strategy, so any gap between them is "
        "luck."
        for group in standings.duplicates
    ]
    return [
        leader_finding(standings),
        *order_findings(standings),
        *identical,
        *(cycle_findings(standings) or upset_findings(standings)),
        *duplicates,
    ]


def headline(standings: Standings) -> str:
    """Say who is in first place, in few enough words for a chart's title."""
    leaders = standings.leaders
    names = prose_list(standings.names_of(leaders))
    if sorted(leaders) in standings.identical:
        return f"{names} share first place"
    if len(leaders) == len(standings.order):
        return "No strategy is shown to be the strongest"
    if len(leaders) == 1:
        return f"{names} is the strongest"
    return f"{names} are too close to call for first place"


def leader_finding(standings: Standings) -> str:
    """Say who is in first place, and how a sole leader does against the second and the last."""
    text, order = headline(standings), standings.order
    if len(standings.leaders) == len(order) and not standings.identical:
        text += "; more games might separate them"
    elif len(standings.leaders) == 1:
        results = [
            head_to_head_phrase(standings, order[0], rival)
            for rival in dict.fromkeys([order[1], order[-1]])
            if (order[0], rival) in standings.matchups
        ]
        if results:
            text += f", taking {prose_list(results)}"
    return f"{text}."


def head_to_head_phrase(standings: Standings, player: int, opponent: int) -> str:
    """Write one entrant's win rate against another: "61% of games against greedy"."""
    share = format_win_rate(standings.matchups[player, opponent].win_rate.estimate)
    if standings.table_size == 2:
        return f"{share} of games against {standings.names[opponent]}"
    return f"{share} of the games won by it or by {standings.names[opponent]}"


def order_findings(standings: Standings) -> list[str]:
    """List the tiers in order, if that says more than the first finding has."""
    tiers, rated = standings.tiers, len(standings.order)
    if len(tiers) < 2 or rated <= 2:
        return []
    order = ", then ".join(" = ".join(standings.names_of(tier)) for tier in tiers)
    legend = " (= joins those whose order is not settled)" if len(tiers) < rated else ""
    return [f"The order by rating is {order}{legend}."]


def cycle_findings(standings: Standings) -> list[str]:
    """Describe a cycle, if there is one, and the safest mix if every strategy can be beaten."""
    all_cycles = cycles(standings.beats)
    if not all_cycles:
        return []
    names = standings.names_of(all_cycles[0])
    wins = [f"{a} beats {b}" for a, b in zip(names, names[1:] + names[:1], strict=True)]
    others = f" (one of {len(all_cycles)} such cycles)" if len(all_cycles) > 1 else ""
    sentences = [f"No single order fits every matchup: {prose_list(wins)}{others}."]
    beaten, mix = {loser for _, loser in standings.beats}, standings.equilibrium_mix
    if mix and len(beaten) == len(standings.names):
        shares = prose_list(f"{row['name']} {row['share']:.0%}" for row in mix)
        sentences.append(f"Every strategy can be beaten, so the safest is a mix, roughly {shares}.")
    return sentences


def upset_findings(standings: Standings) -> list[str]:
    """Describe the first case, if any, of an entrant who beats one that is rated higher."""
    for winner, loser in sorted(standings.beats):
        if (loser, winner) in standings.rated_above:
            result = head_to_head_phrase(standings, winner, loser)
            return [f"Though rated lower, {standings.names[winner]} takes {result}."]
    return []
