"""TOML strategies, against plain Python and as people mistype them."""

import operator
import random
from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dossim
from strategies.features.vocabulary import WORDS
from strategies.players import read_players
from strategies.tuning.parameters import saved_text
from strategies.weighted.strategy import steps_in
from tests import oracle
from tests.strategies.playing import EXAMPLES, play_of, refusal, saved

CAREFUL = """
name = "careful"

[weights]
shed = 10
points = 0.1

[[rules]]
when = "wild_dos >= 1 and fewest_cards > 3"
add = -25
"""
RULES = dossim.Rules(round_limit=4, turn_limit=30)


def words(game, move):
    return SimpleNamespace(
        shed=len(move.cards) + move.bonus,
        points=oracle.points(move.cards),
        is_double=len(move.cards) == 2,
        wild_dos=move.cards.count("W2"),
        cards_held=len(game.hand),
        fewest_cards=len(game.hands[1 - game.seat]),
    )


def check_plays_as(path, score, referee=oracle.Game, games=2):
    """The oracle, scoring moves in plain Python, must make every move that the file makes."""
    players = {
        "subject": oracle.Player(lambda game, move: score(words(game, move))),
        "rival": oracle.Player(oracle.greedy),
    }
    for number in range(games):
        events = play_of(path, rules=RULES, game=number, games=1)
        referee(RULES.to_dict(), players, events).check()


def careful(w):
    return 10 * w.shed + 0.1 * w.points - 25 * (w.wild_dos >= 1 and w.fewest_cards > 3)


def rule(when, add):
    return f'[[rules]]\nwhen = "{when}"\nadd = "{add}"\n'


def test_weights_and_a_rule(tmp_path):
    check_plays_as(saved(tmp_path / "careful.toml", CAREFUL), careful, games=10)


@pytest.mark.parametrize(
    ("when", "in_python"),
    [
        ("points < 7", lambda w: w.points < 7),
        ("points <= 7", lambda w: w.points <= 7),
        ("points ≥ 7", lambda w: w.points >= 7),
        ("points > 7", lambda w: w.points > 7),
        ("shed = 2", lambda w: w.shed == 2),
        ("shed != 2", lambda w: w.shed != 2),
        ("3 < points <= 8", lambda w: 3 < w.points <= 8),
        ("points - shed - 1 > 2 + 2 * shed", lambda w: w.points - w.shed - 1 > 2 + 2 * w.shed),
        ("points / shed / 2 < 2", lambda w: not w.shed or w.points / w.shed < 4),
        ("-points > -(+6)", lambda w: w.points < 6),
        (
            "not is_double and shed or wild_dos",
            lambda w: (not w.is_double and w.shed) or w.wild_dos,
        ),
        ("Move.Is-Double == yes AND view.cards held>4", lambda w: w.is_double and w.cards_held > 4),
    ],
)
def test_conditions_read_as_they_do_in_python(tmp_path, when, in_python):
    path = saved(tmp_path / "rule.toml", "[weights]\nshed = 1\npoints = 1\n" + rule(when, 100))
    check_plays_as(path, lambda w: w.shed + w.points + 100 * bool(in_python(w)), games=4)


OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a / b if b else 0,
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
    "and": lambda a, b: bool(a and b),
    "or": lambda a, b: bool(a or b),
}


def any_expression(chance, depth):
    """Its text, and a function that works it out."""
    if depth == 0:
        if chance.random() < 0.3:
            number = chance.choice([0, 1, 2, 0.5, 7])
            return str(number), lambda w: number
        name = chance.choice(["shed", "points", "is_double", "wild_dos", "cards_held"])
        return name, operator.attrgetter(name)
    (a, left), (b, right) = (any_expression(chance, chance.randrange(depth)) for _ in range(2))
    sign = chance.choice([*OPERATORS, "not", "negative"])
    if sign == "not":
        return f"(not {a})", lambda w: not left(w)
    if sign == "negative":
        return f"(-{a})", lambda w: -left(w)
    return f"({a} {sign} {b})", lambda w: OPERATORS[sign](left(w), right(w))


@pytest.mark.parametrize("seed", range(40))
def test_random_rules_score_as_python_does(tmp_path, seed):
    chance = random.Random(seed)
    pairs = [(any_expression(chance, 3), any_expression(chance, 4)) for _ in range(3)]
    path = saved(tmp_path / "rules.toml", "".join(rule(when[0], add[0]) for when, add in pairs))

    def score(w):
        total = 0.0
        for (_, when), (_, add) in pairs:
            total += add(w) if when(w) else 0
        return total

    check_plays_as(path, score, games=1)


PIECES = [*OPERATORS, *list(WORDS)[:8], *"()[]'\\.,#=%1 \n\0é", "not", "1e999", "if", "lambda:"]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join) | st.text(max_size=20))
def test_any_condition_is_read_or_clearly_refused(text):
    try:
        assert steps_in(text)
    except dossim.InputError as error:
        assert str(error).endswith((".", "?"))


def test_a_condition_is_never_run_as_python(tmp_path):
    mark = tmp_path / "ran"
    path = saved(tmp_path / "a.toml", rule(f"open('{mark.as_posix()}', 'w')", 1))
    assert "line 2: Cannot read" in refusal(path)
    assert not mark.exists()


@pytest.mark.parametrize("rules", [None, "simplified", dossim.Rules(wild_dos_points=1000)])
@pytest.mark.parametrize("file", ["greedy.toml", "greedy.py"])
def test_the_example_greedies_play_exactly_as_greedy(file, rules):
    example = play_of(EXAMPLES / "strategies" / file, rules=rules, games=10)
    assert example == play_of("greedy", rules=rules, games=10)


def test_how_often_each_rule_applied(tmp_path):
    path = saved(tmp_path / "careful.toml", CAREFUL + rule("shed > 3", 1) + rule("is_double", 0))
    counts = Counter()

    class Counting(oracle.Game):
        def choose(self, moves, may_pass):
            if self.seating[self.seat] == "subject" and moves and len(moves) + bool(may_pass) > 1:
                offered = [words(self, move) for move in moves]
                counts["decisions"] += 1
                counts[1] += any(w.wild_dos and w.fewest_cards > 3 for w in offered)
                counts[3] += any(w.is_double for w in offered)
            return super().choose(moves, may_pass)

    check_plays_as(path, careful, Counting, games=6)
    result = dossim.run([path, "greedy"], games=6, seed=1, rules=RULES)
    assert list(result.when_rules["fired"]) == [counts[1], 0, counts[3]]
    assert set(result.when_rules["decisions"]) == {counts["decisions"]}
    [warning] = [finding for finding in result.findings if "never applied" in finding]
    assert "Rule 2 of careful (when shed > 3)" in warning


def test_weights_and_amounts_are_parameters(tmp_path):
    path = saved(tmp_path / "a.toml", CAREFUL)
    edited = saved(tmp_path / "b.toml", CAREFUL.replace("-25", "9").replace("0.1", "-1"))
    assert play_of(f"{path}:rule_1=9,points=-1") == play_of(edited) != play_of(path)


def test_a_strategy_survives_being_written_out(tmp_path):
    text = CAREFUL + rule("is_lay", "-points / 3") + "[traits]\nslip = 0.25"
    (player,) = read_players([saved(tmp_path / "a.toml", text)])
    (again,) = read_players([saved(tmp_path / "b.toml", saved_text(player))])
    assert (again.strategy, again.traits) == (player.strategy, player.traits)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[weights]\nshedd = 1", "line 2: Unknown weight 'shedd'. Did you mean 'shed'?"),
        ("[weights]\nshed = lots", "line 2: shed must be a number"),
        ("[weights]\nshed = nan", "line 2: shed must be a number"),
        (
            "[weights]\ncards_held = 1",
            "line 2: Unknown weight 'cards_held'. cards_held belongs",
        ),
        ("[weights]\nrandom = 1", "random belongs to view, and takes no weight"),
        ("[weight]\nshed = 1", "line 1: Unknown key 'weight'. Did you mean 'weights'?"),
        ("shed = 1", "line 1: Unknown key 'shed'. shed belongs to move"),
        ("weights = 3", "line 1: Write [weights] on a line of its own."),
        ('name = "a"', "The strategy is empty"),
        ('\n[[rules]]\nwhen = "is_lay"', "line 2: The rule has no add"),
        (rule("is_duble", 1), "line 2: Unknown word 'is_duble'. Did you mean 'is_double'?"),
        (rule("shed => 1", 1), "line 2: Cannot read 'shed => 1'"),
        (rule("shed > 1 # or 2", 1), "line 2: Cannot read"),
        (rule("is_lay", "2 points"), "line 3: Cannot read '2 points'"),
        (rule("1+(" * 70 + "1" + ")" * 70, 1), "line 2: The rule has too many brackets"),
        (rule("is_lay", 1) * 61, "may have 60 rules"),
        ("[weights]\nshed = 1\n[traits]\nslip = 2", "line 4: slip must be a number"),
        ("from dossim import strategy\n@strategy", "is written in Python. Rename it bad.py."),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_named_with_its_place(tmp_path, text, message):
    said = refusal(saved(tmp_path / "bad.toml", text))
    assert "bad.toml" in said
    assert message in said


def test_the_deepest_rule_allowed_is_worked_out_correctly(tmp_path):
    path = saved(tmp_path / "deep.toml", rule("yes", "1+(" * 60 + "points" + ")" * 60))
    check_plays_as(path, lambda w: w.points)
