"""Says in sentences which handicaps to give a group, or why there are none to give."""

from collections.abc import Iterator

from reports.measurement.players import HANDICAPS, handicaps_of
from reports.page import Finding
from reports.studies.handicap.group.evenness import (
    Search,
    is_even,
    is_shown_even,
    is_shown_uneven,
)
from reports.studies.handicap.players import (
    RESULT_GRID,
    describe,
    games_counted,
    handicaps_at,
    shares,
)
from reports.studies.naming import full_name
from reports.wording import format_exact_share, format_win_rate, prose_list
from simulator.invocation import argument, shell_text
from simulator.results.saved_study import PlayedTable

UNSURE = "It would take more games to be sure that this is even."


def findings(search: Search, unaided: PlayedTable) -> list[Finding]:
    """Give the answer first, and then how the players do as they were given."""
    if not has_winners(unaided):
        return [Finding("No game had a winner, so no handicap can be found under these rules.")]
    baseline, confirming = baseline_finding(unaided), search.confirming
    if search.needs_no_handicap:
        return [no_handicap_finding(unaided), baseline]
    if not confirming or not has_winners(confirming):
        return [Finding("No handicap has been confirmed."), baseline]
    how = [Finding(each, [RESULT_GRID]) for each in how_to_apply(confirming)]
    if not is_even(confirming.by_team.tally):
        return [uneven_finding(confirming), *how, baseline]
    specs = shell_text([argument(each.spec) for each in confirming.players])
    usage = f"To use those handicaps in another study, give the players as {specs}"
    return [even_finding(confirming), *how, baseline, Finding(usage)]


def has_winners(table: PlayedTable) -> bool:
    return bool(table.tally["player.wins"].any())


def is_unhandicapped(table: PlayedTable) -> bool:
    return not any(map(handicaps_of, table.players))


def starting_scores(table: PlayedTable) -> list[int]:
    """Work out the first scores where the lowest wins, and so a head start goes on the others'."""
    starts = [each["head_start"] for each in handicaps_at(table)]
    return [max(starts) - own for own in starts]


def needs_starting_scores(table: PlayedTable) -> bool:
    return table.rules.scoring == "own-hand" and any(starting_scores(table))


def how_to_apply(table: PlayedTable) -> Iterator[str]:
    """Say what the handicaps mean at the table, where the rules make that less than plain."""
    rules = table.rules
    if needs_starting_scores(table):
        pairs = zip(table.by_team.names, starting_scores(table), strict=True)
        scores = prose_list(f"{name} at {score:,}" for name, score in pairs)
        yield f"The lowest score wins, so a head start goes on the others' scores: start {scores}."
    if rules.team_size > 1 and any(own["cards"] != rules.hand_size for own in handicaps_at(table)):
        yield "Each partner is dealt that many cards."


def handicaps_phrase(table: PlayedTable) -> str:
    """List who gets what, as words that can follow "give". Those who get nothing come last."""
    gifts = [
        (full_name(player, without=HANDICAPS), describe(handicap, table.rules))
        for player, handicap in zip(table.by_team.players, handicaps_at(table), strict=True)
    ]
    *others, last = (" ".join(each) for each in sorted(gifts, key=lambda g: g[1] == "no handicap"))
    separator = "; " if any(" and " in each for each in [*others, last]) else ", "
    return f"{separator.join(others)}{separator}and {last}"


def wins_phrase(table: PlayedTable, names: list[str]) -> str:
    """Write every share: "child wins 10% of games, casual 27% and planner 63%"."""
    first, *rest = (format_win_rate(share.estimate) for share in shares(table.by_team.tally))
    others = (f"{name} {share}" for name, share in zip(names[1:], rest, strict=True))
    return prose_list([f"{names[0]} wins {first} of {games_counted(table)}", *others])


def fresh_wins_sentence(confirming: PlayedTable) -> str:
    wins = wins_phrase(confirming, confirming.by_team.names)
    fair = format_exact_share(confirming.fair_share)
    return f"On fresh deals {wins}, where a fair share is {fair}."


def baseline_finding(unaided: PlayedTable) -> Finding:
    """Say how the players do before the search adds to any handicaps that were given."""
    opening = "With no handicap" if is_unhandicapped(unaided) else "As given"
    names = [*map(full_name, unaided.by_team.players)]
    return Finding(f"{opening}, {wins_phrase(unaided, names)}.", [RESULT_GRID])


def no_handicap_finding(unaided: PlayedTable) -> Finding:
    """Explain why no handicap was searched for."""
    text = "The game is already even, so no handicap was searched for."
    if not is_shown_even(unaided.by_team.tally):
        text = (
            "Nobody is shown to be far enough behind to need a handicap, so none was searched for. "
            "It would take more games to be sure that the game is even."
        )
    return Finding(text, [RESULT_GRID])


def even_finding(confirming: PlayedTable) -> Finding:
    """Recommend the handicaps, with a doubt if any interval is too wide to be sure of them."""
    text = f"Give {handicaps_phrase(confirming)}. {fresh_wins_sentence(confirming)}"
    sure = is_shown_even(confirming.by_team.tally)
    return Finding(text if sure else f"{text} {UNSURE}", [RESULT_GRID])


def uneven_finding(confirming: PlayedTable) -> Finding:
    """Say that even the closest handicaps did not make the game even."""
    opening = "No handicaps that were tried make the game even"
    if not is_shown_uneven(confirming.by_team.tally):
        opening = "No handicaps are shown to make the game even, though more games might find some"
    closest = f"The closest is to give {handicaps_phrase(confirming)}"
    return Finding(f"{opening}. {closest}. {fresh_wins_sentence(confirming)}", [RESULT_GRID])
