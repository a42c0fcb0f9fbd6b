"""Says in sentences which handicap to give, or why there is none to give."""

from reports.stats.statistic import ALPHA
from reports.stats.verdicts import HIGHER, SAME, UNDECIDED
from reports.studies.handicap.evenness import Search, evenness_verdict, is_even, weak_share
from reports.wording import format_win_rate
from simulator.results.saved_study import PlayedTable


def findings(search: Search, unaided: PlayedTable) -> list[str]:
    """Give the answer first, and then how the weak player does without a handicap."""
    weak, strong = unaided.names
    if not weak_share(unaided).known:
        return ["No game had a winner, so no handicap can be found under these rules."]
    baseline = f"With no handicap, {weak} wins {wins_phrase(unaided)} against {strong}"
    if search.needs_no_handicap:
        return [no_handicap_finding(unaided), f"{baseline}."]
    baseline += ", so it may need none." if weak_share(unaided).p_value(0.5) > ALPHA else "."
    closest, confirming = search.closest, search.confirming
    if not closest or not confirming or not weak_share(confirming).known:
        return ["No handicap has been confirmed.", baseline]
    handicap = search.describe(closest)
    if not is_even(confirming):
        return [uneven_finding(weak, handicap, confirming), baseline]
    usage = f"To use that handicap in another study, give the player as {closest['player']}"
    return [even_finding(weak, handicap, confirming), baseline, usage]


def no_handicap_finding(unaided: PlayedTable) -> str:
    """Explain why the weak player needs no handicap."""
    weak, strong = unaided.names
    if evenness_verdict(unaided) == HIGHER:
        return f"{weak} is already ahead: to even the game, name {strong} first."
    return f"{weak} is not shown to be behind, so it needs no handicap."


def even_finding(weak: str, handicap: str, confirming: PlayedTable) -> str:
    """Recommend a handicap, with a doubt if its interval is too wide to be sure of it."""
    doubt = ""
    if evenness_verdict(confirming) != SAME:
        doubt = ", though more games are needed to be sure it is even"
    return f"Give {weak} {handicap}: it then wins {wins_phrase(confirming)} on fresh deals{doubt}."


def uneven_finding(weak: str, handicap: str, confirming: PlayedTable) -> str:
    """Say that even the closest handicap did not make the game even."""
    opening = "No handicap makes the game even"
    if evenness_verdict(confirming) == UNDECIDED:
        opening = "No handicap is shown to make the game even, though more games might find one"
    wins = wins_phrase(confirming)
    return f"{opening}: with the closest, {handicap}, {weak} wins {wins} on fresh deals."


def wins_phrase(table: PlayedTable) -> str:
    """Write the weak player's share: "49% of games", or "of finished games" if any stalled."""
    games = "finished games" if table.tally["game.unfinished"].any() else "games"
    return f"{format_win_rate(weak_share(table).estimate)} of {games}"
