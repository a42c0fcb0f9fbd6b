"""Says in sentences which handicap to give, or why there is none to give."""

from collections.abc import Iterator

from reports.measurement.players import HANDICAPS, handicaps_of
from reports.page import Finding
from reports.stats.statistic import ALPHA
from reports.stats.verdicts import HIGHER, SAME, UNDECIDED
from reports.studies.handicap.pair.evenness import Search, evenness_verdict, is_even, weak_share
from reports.studies.handicap.players import RESULT_GRID, describe, games_counted
from reports.studies.handicap.saved import FoundHandicap
from reports.studies.naming import full_name
from reports.wording import format_win_rate
from simulator.results.saved_study import PlayedTable
from simulator.rules.options import Rules


def findings(search: Search, unaided: PlayedTable) -> list[Finding]:
    """Give the answer first, and then how the weak player does as they were given."""
    if not weak_share(unaided).known:
        return [Finding("No game had a winner, so no handicap can be found under these rules.")]
    baseline = baseline_finding(unaided)
    if search.needs_no_handicap:
        return [no_handicap_finding(unaided), baseline]
    if weak_share(unaided).p_value(0.5) > ALPHA:
        baseline = Finding(f"{baseline} So it may need no help.", baseline.grids)
    closest, confirming = search.closest, search.confirming
    if not closest or not confirming or not weak_share(confirming).known:
        return [Finding("No handicap has been confirmed."), baseline]
    handicap = describe(closest, search.rules)
    if not is_even(confirming):
        return [uneven_finding(handicap, confirming), baseline]
    usage = f"To use that handicap in another study, give the player as {closest['player']}"
    how = [Finding(each) for each in how_to_apply(closest, search.rules)]
    return [even_finding(handicap, confirming), *how, baseline, Finding(usage)]


def how_to_apply(handicap: FoundHandicap, rules: Rules) -> Iterator[str]:
    """Say what a handicap means at the table, where the rules make that less than plain."""
    if handicap["head_start"] and rules.scoring == "own-hand":
        yield "The lowest score wins, so the head start goes on the other side's score."
    if handicap["cards"] != rules.hand_size and rules.team_size > 1:
        yield "Each partner is dealt that many cards."


def baseline_finding(unaided: PlayedTable) -> Finding:
    """Say how the weak player does before the search adds to any handicap that was given."""
    weak, strong = map(full_name, unaided.by_team.players)
    opening = "As given" if any(map(handicaps_of, unaided.by_team.players)) else "With no handicap"
    text = f"{opening}, {weak} wins {wins_phrase(unaided)} against {strong}."
    return Finding(text, [RESULT_GRID])


def no_handicap_finding(unaided: PlayedTable) -> Finding:
    """Explain why no handicap was searched for."""
    weak, strong = map(full_name, unaided.by_team.players)
    text = f"{weak} is not shown to be behind, so no handicap was searched for."
    if evenness_verdict(unaided) == HIGHER:
        text = f"{weak} is already ahead: to even the game, name {strong} first."
    return Finding(text, [RESULT_GRID])


def names_in_answer(confirming: PlayedTable) -> tuple[str, str]:
    """Name the two players, leaving the weak one's handicap for the sentence to give."""
    weak, strong = confirming.by_team.players
    return full_name(weak, without=HANDICAPS), full_name(strong)


def even_finding(handicap: str, confirming: PlayedTable) -> Finding:
    """Recommend a handicap, with a doubt if its interval is too wide to be sure of it."""
    (weak, strong), wins = names_in_answer(confirming), wins_phrase(confirming)
    text = f"Give {weak} {handicap}. On fresh deals it then wins {wins} against {strong}."
    if evenness_verdict(confirming) != SAME:
        text += " It would take more games to be sure that this is even."
    return Finding(text, [RESULT_GRID])


def uneven_finding(handicap: str, confirming: PlayedTable) -> Finding:
    """Say that even the closest handicap did not make the game even."""
    opening = "No handicap that was tried makes the game even"
    if evenness_verdict(confirming) == UNDECIDED:
        opening = "No handicap is shown to make the game even, though more games might find one"
    (weak, strong), wins = names_in_answer(confirming), wins_phrase(confirming)
    closest = f"With the closest, {handicap}, {weak} wins {wins} against {strong} on fresh deals."
    return Finding(f"{opening}. {closest}", [RESULT_GRID])


def wins_phrase(table: PlayedTable) -> str:
    """Write the weak player's share: "49% of games", or "of finished games" if any stalled."""
    return f"{format_win_rate(weak_share(table).estimate)} of {games_counted(table)}"
