"""Over many real studies: findings can be traced, and no spelling changes a number."""

import re
from typing import NamedTuple

import pytest

import dossim
from reports.measurement.metrics import METRICS
from reports.page import Grid, Prose, Scorecard, cited, pieces_of
from simulator.rules.options import differences
from tests.reports.synthetic import anchors_of, checked_analysis
from tests.test_samples import numbers_in

pytestmark = pytest.mark.slow

SHORT, ONE_ROUND = "target_score=60", "single_round=true"
PILE_UP = "hand_size=15,single_round=true,bonus_draw=3,double_match=either,call_penalty=1"
NO_WILDS = "wild_dos_copies=0,wild_number_copies=0,target_score=40"
HELPED = "child:head_start=30,cards=5"
TEAMS, OWN_HAND = f"team_size=2,{SHORT}", f"scoring=own-hand,{SHORT}"
SWAP = f"effects=[{{name=Swap,when=played,cards=[7],do=swap-hands}}],{SHORT}"
TUNING = {"generations": 2, "trial_games": 10, "games": 600}
POSITION = {"hand": "R3 G4 W2 B5 G9 Y#", "row": "R7 Y9", "rollouts": 400}

# Each study's kind, its rules and its other arguments.
STUDIES = {
    "a duel": ("run", SHORT, {"players": ["tuned", "child"], "games": 4000}),
    "a handicapped duel": ("run", SHORT, {"players": [HELPED, "tuned"]}),
    "four in one round": ("run", ONE_ROUND, {"players": ["tuned", HELPED, "casual", "random"]}),
    "five alike": ("run", "target_score=1", {"players": ["greedy"] * 5, "games": 4000}),
    "no wilds": ("run", NO_WILDS, {"players": ["greedy", "casual:label=Mum 2", "random"]}),
    "one card": ("run", f"hand_size=1,colours=1,{SHORT}", {"players": ["greedy", "casual"]}),
    "some stalls": ("run", f"turn_limit=24,{SHORT}", {"players": ["greedy", "casual"]}),
    "a pile-up": ("run", PILE_UP, {"players": ["casual"] * 4, "games": 100}),
    "partners": ("run", TEAMS, {"players": ["tuned", HELPED, "casual", "casual"]}),
    "last one in": ("run", f"elimination=true,{OWN_HAND}", {"players": ["greedy", "child"] * 2}),
    "best of three": ("run", "scoring=rounds-won,rounds=3", {"players": ["greedy", "child"]}),
    "a swap": ("run", SWAP, {"players": ["greedy", "casual", "child"]}),
    "teams head to head": ("tournament", TEAMS, {"players": ["tuned", "child", "random"]}),
    "helping a team": (
        "handicap",
        f"team_size=2,{OWN_HAND}",
        {"weak": "child", "strong": "casual"},
    ),
    "tuning a team": ("tune", TEAMS, TUNING),
    "into teams": ("compare", SHORT, {"variants": ["team_size=2"], "play": ["casual"]}),
    "teams of any size": ("sweep", SHORT, {"settings": ["team_size=1..3"], "table_size": 6}),
    "pairs": ("tournament", SHORT, {"players": ["greedy", "greedy:slip=0.5", HELPED, "tuned"]}),
    "threes": ("tournament", ONE_ROUND, {"players": ["tuned", "child", "random"], "table_size": 3}),
    "a head start": ("handicap", SHORT, {"weak": "child", "strong": "casual:slip=0.1"}),
    "fewer cards": ("handicap", ONE_ROUND, {"weak": "random", "strong": "tuned"}),
    "from a blank slate": ("tune", SHORT, TUNING),
    "among three": ("tune", ONE_ROUND, TUNING | {"against": ["casual", HELPED], "table_size": 3}),
    "a position": ("advise", SHORT, POSITION),
    "a last round": ("advise", ONE_ROUND, POSITION | {"opponents": [2, 3]}),
    "three levels": ("compare", SHORT, {"variants": ["colour_bonus=off"], "table_sizes": [2, 4]}),
    "two variants": (
        "compare",
        SHORT,
        {"variants": ["next_starter=winner", "hand_size=3"], "play": [HELPED, "tuned"]},
    ),
    "stalls at four": (
        "compare",
        SHORT,
        {"variants": ["turn_limit=14"], "play": ["casual"], "table_sizes": [2, 4]},
    ),
    "never two rounds": (
        "compare",
        ONE_ROUND,
        {"variants": ["hand_size=12"], "play": ["casual"], "table_sizes": [3]},
    ),
    "good play": ("compare", SHORT, {"variants": ["double_match=difference"], "play": ["learner"]}),
    "two settings": ("sweep", "", {"settings": ["players=2..4", "target_score=30,60"]}),
    "a trait": ("sweep", SHORT, {"settings": ["1.slip=0,1"], "play": ["greedy", "casual"]}),
    "hands in one round": ("sweep", ONE_ROUND, {"settings": ["hand_size=2,10"], "table_size": 3}),
}

NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
FIGURE = re.compile(rf"(?<![\w.])({NUMBER})(%?)(?!\w)")
SIZES = r"\d+(?:(?:, | or | and | to )\d+)*"
# Numbers that were put into a study, and so need no grid.
INPUTS = re.compile(
    "|".join(
        [
            r"[\w.]+=[\w.\-]+",
            rf"(?:head start|hand) of {NUMBER}",
            rf"\b(?:tables? of|[Ss]eat|[Pp]layer|Game) {SIZES}",
            rf"\b{SIZES}(?: of the \d+)?(?: \S+)? "
            r"(?:players?|children|experts|variants|moves|checks)\b",
            rf"\b(?:in|only|all|the) {NUMBER} games\b",
            rf"fair share (?:is|of) {NUMBER}%(?: instead of {NUMBER}%)?",
            rf"{NUMBER} seconds|runs over {NUMBER} minutes|the targets? \(.*?\)|\d\.toml",
            r"every 100 games|within 2 percentage points|In all, \d+",
        ]
    )
)
# How a sentence might speak of a metric, besides by its label and phrases.
WORDS_FOR = {
    "rounds_per_game": r"\d rounds",
    "starting_advantage": r"start\w* a round",
    "lead_changes": r"\bthe lead\b",
    "comebacks": r"comeback|was behind|from behind",
    "shutouts": r"shut-out|without winning a round",
    "points_per_round": r"round is worth \d|points a round|left with \d",
    "wild_points": r"from wilds",
}


class Figure(NamedTuple):
    """A number without its sign, and the most that rounding can have moved it."""

    value: float
    slack: float
    percent: bool


def figures_in(text):
    figures = []
    for number, percent in FIGURE.findall(text):
        whole, point, decimals = number.replace(",", "").partition(".")
        place = 10.0 ** -len(decimals)
        if not (point or percent):  # A sentence may round to two digits, as in "1,200 turns".
            place = 10.0 ** min(len(whole) - len(whole.rstrip("0")), max(0, len(whole) - 2))
        figures.append(Figure(float(whole + point + decimals), place / 2, bool(percent)))
    return figures


def cell_shows(cell, figure):
    """Only a cell with an interval counts, unless its value is whole and so never varied."""
    if cell.sort is None or not (" to " in cell.note or float(cell.sort).is_integer()):
        return False
    if figure.percent and "%" not in cell.text:
        return False
    exact = abs(cell.sort) * (100 if "%" in cell.text else 1)
    bounds = [bound.value for bound in figures_in(cell.note) if bound.slack <= figure.slack]
    return abs(exact - figure.value) <= figure.slack + 1e-9 or figure.value in bounds


def measured_figures(text, page, study):
    """List the figures in some words, without those in names and those that are inputs."""
    grids = [block for block in page.blocks if isinstance(block, Grid)]
    labels = {cell.text for grid in grids for row in grid.rows for cell in row if cell.sort is None}
    names = {name for table in study.tables for name in table.names}
    text = INPUTS.sub("", text)
    for words in sorted(labels | names, key=len, reverse=True):
        if re.search("[A-Za-z]", words):
            text = text.replace(INPUTS.sub("", words), "")
    rule_values = {
        value
        for table in study.tables
        for pair in ((study.rules, table.rules), (table.rules, study.rules))
        for value in differences(*pair).values()
        if type(value) is int
    }
    return [each for each in figures_in(text) if each.percent or each.value not in rule_values]


def trace(sentence, page, study):
    """Assert that each of a sentence's figures links to a row that shows it, and count them."""
    rows, count = anchors_of(page), 0
    unlinked = "".join("@" if anchor else words for words, anchor in pieces_of(sentence))
    assert not measured_figures(unlinked, page, study), sentence
    for words, anchor in pieces_of(sentence):
        assert not anchor or anchor in rows, sentence
        for figure in measured_figures(words, page, study) if anchor else ():
            assert any(cell_shows(cell, figure) for cell in rows[anchor]), (figure, sentence)
            count += 1
    return count


def spoken_of(finding):
    """Name the metrics that a finding's words give away."""
    names = set()
    for name, metric in METRICS.items():
        phrases = filter(None, (metric.label, metric.rise_phrase, metric.fall_phrase))
        patterns = [*map(re.escape, phrases), *filter(None, [WORDS_FOR.get(name)])]
        if re.search("|".join(patterns), finding, re.IGNORECASE):
            names.add(name)
    return names


def play(kind, rules, arguments):
    shared = {"seed": 5, "set": rules or None}
    if kind != "advise":
        shared |= {"games": 600, "workers": 1}
    return getattr(dossim, kind)(**shared | arguments)


@pytest.fixture(scope="module", params=STUDIES)
def played(request):
    result = play(*STUDIES[request.param])
    return checked_analysis(result._study).page, result._study


def test_every_figure_links_to_a_row_that_shows_it(played):
    page, study = played
    linked = [each for each in [*page.warnings, *page.blocks] if isinstance(each, Prose)]
    cards = [each for each in page.lead if isinstance(each, Scorecard)]
    scores = [cell.text for card in cards for row in card.rows for cell in row]
    linked += [text for text in scores if isinstance(text, Prose)]
    assert sum(trace(each, page, study) for each in [*linked, *page.findings]) > 0


def test_no_finding_speaks_of_a_metric_that_does_not_apply(played):
    page, study = played
    assert page.findings
    for finding in page.findings:
        for name in spoken_of(finding):
            assert any(map(METRICS[name].applies, study.tables)), (name, finding)


def test_the_checks_catch_a_false_finding():
    result = play(*STUDIES["four in one round"])
    page, study = result._analysis.page, result._study
    true = page.findings[0]
    assert trace(true, page, study) >= 1
    words, anchor = next(piece for piece in true.pieces if piece[1])
    for false in (str(true), cited(words, "nowhere"), cited(f"1{words}", anchor)):
        with pytest.raises(AssertionError):
            trace(false, page, study)
    assert spoken_of("Comebacks are rarer.") == {"comebacks"}


SPELLINGS = {
    "child": [
        "CHILD",
        "child:label=Jo",
        "child:forget=0.15",
        "greedy:slip=.5,overlook=.2,forget=.15",
    ],
    "casual": ["Casual", "casual:label=Mum", "casual:Slip=0.15", "casual:head_start=0"],
}
SPELT_STUDIES = {
    "run": lambda a, b: ("run", {"players": [a, b, b]}),
    "tournament": lambda a, b: ("tournament", {"players": [a, b, "tuned"]}),
    "handicap": lambda a, b: ("handicap", {"weak": a, "strong": b}),
    "tune": lambda a, b: ("tune", {"player": a, "against": [b], "generations": 1, "games": 10}),
    "compare alike": lambda a, b: (
        "compare",
        {"variants": ["colour_bonus=off"], "play": [a], "table_sizes": 2},
    ),
    "compare mixed": lambda a, b: ("compare", {"variants": ["colour_bonus=off"], "play": [a, b]}),
    "sweep": lambda a, b: ("sweep", {"settings": ["hand_size=5,6"], "play": [b], "table_size": 2}),
}


@pytest.mark.parametrize("name", SPELT_STUDIES)
def test_a_label_letter_case_or_spelt_out_traits_change_no_number(name):
    def numbers(child, casual):
        kind, arguments = SPELT_STUDIES[name](child, casual)
        saved = play(kind, "target_score=30", {"games": 120} | arguments).to_dict()
        return [number for _, number in numbers_in(saved | {"timing": {}})]

    plain = numbers("child", "casual")
    assert len(plain) > 60
    for child, casual in zip(*SPELLINGS.values(), strict=True):
        assert numbers(child, casual) == plain, (child, casual)
