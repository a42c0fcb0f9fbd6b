"""Says whether any handicaps make the game even, and how to apply them at a real table."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from reports.measurement.figures import Figure
from reports.measurement.players import handicaps_of
from reports.page import Prose, cited
from reports.studies.handicap.evenness import Attempt, SearchResult
from reports.studies.handicap.saved import UnaidedTable
from reports.studies.naming import full_name
from reports.wording import capitalise, counted, format_value, join_sentences, prose_list
from reports.words.figures import WHY_UNJUDGED
from simulator.invocation import command_line
from simulator.results.saved_study import SavedStudy
from simulator.rules.changes import changes_text
from simulator.rules.options import Rules

UNFINISHED = "The search has not finished, so there is nothing to recommend yet."
UNSURE = "It would take more simulated games to be sure that the game is even."
SCORING = {
    "winner-takes": "These count like points won in play.",
    "own-hand": "Points count against you, so whoever starts with fewer has a head start.",
    "rounds-won": "Each counts as a round already won.",
}


def findings(outcome: SearchResult) -> list[str]:
    """Give the answer, how the players did without it, and how to apply it."""
    unaided, answer = outcome.unaided, outcome.answer
    before = []
    if not unaided.caveat:
        before = [Prose(capitalise(unaided_label(unaided)), ", ", wins_phrase(unaided), ".")]
    if not answer:
        return [UNFINISHED, *before]
    if answer.caveat:
        return [f"No help can be recommended, because {WHY_UNJUDGED[answer.caveat]}.", *before]
    if answer is unaided:
        return [no_help_sentence(outcome), *before]
    if not outcome.helped:
        return ["No help that was tried brings the game any closer to even.", *before]
    doubt = [UNSURE] if answer.is_even and not answer.is_shown_even else []
    return [answer_sentence(answer, unaided), *before, *setting_up(answer), *doubt]


def unaided_label(unaided: Attempt) -> str:
    is_helped = any(map(handicaps_of, unaided.sides.players))
    return "with only the help that you gave" if is_helped else "without help"


def cited_share(share: Figure) -> Prose:
    return cited(format_value(share.statistic.estimate, percent=True, digits=3), share.anchor)


def wins_phrase(trial: Attempt) -> Prose:
    """Give two sides' shares: of more than two, the smallest and the largest."""
    ends, is_group = [0, 1], trial.sides.teams > 2
    if is_group:
        order = sorted(range(trial.sides.teams), key=lambda side: trial.gaps[side].value)
        ends = [order[0], order[-1]]
    # The help that was found is for other sentences to give.
    names = trial.sides.names
    if isinstance(trial.tags, UnaidedTable):
        names = [*map(full_name, trial.sides.players)]
    first, second = (
        Prose(f"{names[side]} wins ", cited_share(trial.shares[side])) for side in ends
    )
    games = "finished games" if trial.sides.tally["game.unfinished"].any() else "games"
    if is_group:
        return Prose(first, f" of {games} (the fewest) and ", second, " (the most)")
    return Prose(first, f" of {games} and ", second)


def answer_sentence(answer: Attempt, unaided: Attempt) -> Prose:
    kinds = {
        "a head start": answer.tags.head_starts != unaided.tags.head_starts,
        "fewer cards": answer.tags.cards != unaided.tags.cards,
    }
    help_given = prose_list(kind for kind, is_given in kinds.items() if is_given)
    opening = f"Giving {help_given} as shown here makes the game about even: "
    if not answer.is_even:
        opening = "makes" if answer.is_shown_uneven else "is shown to make"
        opening = f"No help that was tried {opening} the game even. With the closest, shown here, "
    return Prose(opening, wins_phrase(answer), ".")


def is_wrong_way_round(outcome: SearchResult) -> bool:
    """Say whether the first of two players, who was to be helped, is shown to be ahead."""
    unaided = outcome.unaided
    return outcome.is_pair and unaided.is_shown_unequal and not unaided.is_shown_even


def no_help_sentence(outcome: SearchResult) -> str:
    """Explain why nothing was searched for."""
    if outcome.unaided.is_shown_even:
        return "The game is already even, so there is no help to add."
    if is_wrong_way_round(outcome):
        weak = outcome.unaided.sides.names[0]
        return f"{weak} was named as the weaker player but is ahead, so no help was looked for."
    return f"Nobody is clearly far enough behind to need help. {UNSURE}"


def setup_anchor(what: str, side: int) -> str:
    return f"{what}-{side + 1}"


def setting_up(answer: Attempt) -> Iterator[str]:
    """Say what to write on the score sheet, and what to deal."""
    rules, is_teams = answer.sides.rules, answer.case.table.rules.team_size > 1
    if rules.single_round:
        yield "No score is kept: the first to get rid of their cards wins."
    elif any(answer.starting_scores):
        scores = amounts_phrase(answer, "score", answer.starting_scores, 0, "for")
        sentence = Prose("Before the first round, write on the score sheet ", scores, ".")
        yield join_sentences(sentence, SCORING[rules.scoring], "Partners share a score." * is_teams)
    else:
        yield "Start every score at zero, as usual."
    if set(answer.tags.cards) == {rules.hand_size}:
        usual = cited(counted(rules.hand_size, "card"), setup_anchor("cards", 0))
        yield Prose("Deal everyone the usual ", usual, "." if rules.single_round else " a round.")
    else:
        to = "to each player in" if is_teams else "to"
        hands = amounts_phrase(answer, "cards", answer.tags.cards, rules.hand_size, to)
        yield Prose("Deal " if rules.single_round else "In every round, deal ", hands, ".")


def amounts_phrase(
    answer: Attempt, what: str, amounts: Sequence[int], usual: int, to: str
) -> Prose:
    """List who gets what, with the usual amount last: "5 cards to Jo and 7 cards to Mum"."""
    noun = "card" if what == "cards" else "point"
    rest = [side for side, amount in enumerate(amounts) if amount == usual]
    names = {side: name for side, name in enumerate(answer.sides.names) if side not in rest}
    if rest:
        others = "everyone else" if answer.case.table.rules.team_size == 1 else "every other team"
        names[rest[0]] = others if rest[1:] else answer.sides.names[rest[0]]
    return prose_list(
        Prose(cited(counted(amounts[side], noun), setup_anchor(what, side)), f" {to} {name}")
        for side, name in names.items()
    )


def sheet_command(study: SavedStudy, answer: Attempt) -> str:
    """Write the command that makes a rule sheet with a table's rules and handicaps."""
    table = answer.case.table
    changes = ["--set", changes_text(Rules(), table.rules)] if table.rules != Rules() else []
    seats = [word for player in table.players for word in ("--play", player.spec)]
    path = PurePath(study.output.get("directory", ""), "sheet.html")
    return command_line(["rules", "--sheet", path, *seats, *changes])


def next_step(outcome: SearchResult) -> str:
    """Say what a parent might do with the answer."""
    if not (answer := outcome.answer):
        return ""
    if answer.caveat:
        return "Put right what the warning above describes, and run it again."
    again = f"for a surer answer, run it again with --games {4 * answer.sides.tally.games}"
    if answer.is_shown_uneven:
        is_limited = outcome.study.arguments["by"] != "either"
        other = "without --by, to allow both points and cards" if is_limited else "with other rules"
        again = f"run it again {other}"
    if answer is outcome.unaided and is_wrong_way_round(outcome):
        return f"Run it again, naming {outcome.study.arguments['strong']} first."
    step = "Try this when you play" if outcome.helped else "Play as you are"
    step += "." if answer.is_shown_even else f"; or {again}."
    return f"{step} To print the rules with this help on them, run:" if outcome.helped else step
