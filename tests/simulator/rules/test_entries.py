"""Reading new cards, effects and answers: their defaults, `extends`, and what is refused."""

import random

import pytest

from simulator.cards import NewCard, card_name
from simulator.errors import InputError
from simulator.rules.answers import Answer
from simulator.rules.deck import deck_of
from simulator.rules.effects import Effect
from simulator.rules.files import load_rules, rules_as_file, short_rule_file
from simulator.rules.options import Rules
from tests.oracle.mixes import mixed_table

SKIP = '[[cards]]\nname = "Skip"\n'
PLAYED = '[[effects]]\nwhen = "played"\n'
OUCH = f'{PLAYED}name = "Ouch"\ndo = "draw"\n'
ANSWER = '[[answers]]\nto = ["Ouch"]\nwith = [7]\n'
BASE = f"""{SKIP}
[[cards]]
name = "Dozen"
number = 12

{PLAYED}name = "Red skip"
cards = ["R-Skip"]
do = "skip"

{PLAYED}do = "count"
"""


@pytest.fixture
def read(tmp_path):
    """Reads some text as house.toml, which may extend base.toml or stack.toml."""
    (tmp_path / "base.toml").write_text(BASE, encoding="utf-8")
    (tmp_path / "stack.toml").write_text(f'{OUCH}{ANSWER}do = "pass-on"', encoding="utf-8")

    def read_text(text):
        (tmp_path / "house.toml").write_text(text, encoding="utf-8")
        return load_rules(tmp_path / "house.toml")

    return read_text


def test_what_is_left_out_takes_its_default(read):
    rules = read(BASE + PLAYED + 'do = "draw"\n' + PLAYED + 'do = "score"')
    assert rules.cards == (NewCard("Skip", 2, 20), NewCard("Dozen", 2, 12, number=12))
    assert rules.effects == (
        Effect("Red skip", "played", "skip", cards=("R-Skip",), who="next"),
        Effect("effect 2", "played", "count"),
        Effect("effect 3", "played", "draw", who="next", amount=1),
        Effect("effect 4", "played", "score", who="me", amount=1),
    )


def test_decks_and_colours_apply_to_new_cards():
    cards = [{"name": "Skip", "copies": 1}, {"name": "Swap", "copies": 3, "wild": True}]
    rules = Rules(cards=cards, decks=2, colours=2)
    names = [card_name(card, rules.cards) for card in deck_of(rules)]
    assert names[-11:] == ["W2"] + ["R-Skip"] * 2 + ["G-Skip"] * 2 + ["W-Swap"] * 6


def test_the_cards_of_an_effect_are_read_in_any_spelling(read):
    typed = '["7", 7, "Red", "r7", "wild #", "wild dos", "skip", "blue skip"]'
    [effect] = read(f'{SKIP}{PLAYED}do = "count"\ncards = {typed}').effects
    assert effect.cards == (7, "red", "R7", "#", "W2", "Skip", "B-Skip")


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("difference+sum", "either"),
        ("Product + sum", "sum+product"),
        ("quotient+either", "sum+difference+quotient"),
        (["sum", "sum"], "sum"),
    ],
)
def test_each_set_of_operations_has_one_word(typed, word):
    assert Rules(double_match=typed).double_match == word


def test_a_file_adds_to_what_it_extends_and_replaces_by_name_in_place(read):
    added = f'[[cards]]\nname = "Swap"\n{PLAYED}cards = ["Dozen", "Swap"]\ndo = "reverse"\n'
    replaced = f'{SKIP}points = 5\n{PLAYED}name = "Red skip"\ndo = "draw"\n'
    rules = read(f"extends = base.toml\n{added}{replaced}")
    assert [(card.name, card.points) for card in rules.cards] == [
        ("Skip", 5),
        ("Dozen", 12),
        ("Swap", 20),
    ]
    assert [(effect.name, effect.do, effect.cards) for effect in rules.effects] == [
        ("Red skip", "draw", None),
        ("effect 2", "count", None),
        ("effect 3", "reverse", ("Dozen", "Swap")),
    ]


def test_any_rules_written_as_a_file_or_as_json_read_back(read):
    chance = random.Random(1)
    for _ in range(25):
        rules = mixed_table(chance, ["greedy"]).rules
        assert read(rules_as_file(rules)) == rules == Rules(**rules.to_dict())
        assert read(short_rule_file(rules.replace(name="Mix"), [])) == rules


def test_an_answer_is_read_in_any_spelling(read):
    typed = '[[answers]]\nto = "OUCH, Bonus, ouch"\nwith = draw-two\ndo = "Pass on"'
    rules = read(f'[[cards]]\nname = "Draw Two"\n{OUCH}{typed}')
    assert rules.answers == (Answer("answer 1", ("Ouch", "bonus"), ("Draw Two",), "pass-on", 0),)


def test_a_file_adds_answers_to_those_it_extends_and_may_answer_their_effects(read):
    replaced = f'{ANSWER}name = "Answer 1"\ndo = "reflect"\n'
    rules = read(f'extends = stack.toml\n{ANSWER}do = "cancel"\n{replaced}')
    assert [(a.name, a.do) for a in rules.answers] == [
        ("Answer 1", "reflect"),
        ("answer 2", "cancel"),
    ]


WRONG_CARDS = [
    ("[[cards]]\ncopies = 1", 1, "Give this card its `name`"),
    ('[[cards]]\nname = "Draw +2"', 2, "such as Skip or Draw Two"),
    ('[[cards]]\nname = "2x"', 2, "starting with a letter"),
    (f'[[cards]]\nname = "{"x" * 31}"', 2, "up to 30 letters"),
    ('[[cards]]\nname = "red"', 2, "Choose another name"),
    ('[[cards]]\nname = "R7"', 2, "Choose another name"),
    (SKIP + "copies = 11", 3, "from 0 to 10"),
    (SKIP + "wild = true\ncopies = 49", 4, "from 0 to 48"),
    (SKIP + "number = 21", 3, "from 0 to 20"),
    (SKIP + "points = 1001", 3, "from 0 to 1,000"),
    (SKIP + "wild = maybe", 3, "true or false"),
    (SKIP + "copys = 2", 3, "Did you mean 'copies'"),
    (SKIP + SKIP.lower(), 4, "Rename one"),
    ("".join(SKIP.replace("Skip", name) for name in "ACDEFHIJKLMNO"), 25, "12 new cards at most"),
    (SKIP + SKIP.replace("Skip", "Sk ip"), 4, "Rename one"),
    ("[cards.Skip]\ncopies = 2", 1, "its own [[cards]] heading"),
    ('cards = ["Skip"]', 1, "its own [[cards]] heading"),
    ('[[card]]\nname = "Skip"', 1, "Did you mean 'cards'"),
]
WRONG_EFFECTS = [
    ('[[effects]]\ndo = "skip"', 1, "Give this effect its `when`: played, matched"),
    (PLAYED, 1, "Give this effect its `do`: draw, skip"),
    ('[[effects]]\nwhen = "dealt"\ndo = "skip"', 2, "must be played, matched"),
    (PLAYED + 'do = "jump"', 3, "must be draw, skip"),
    (PLAYED + 'do = "skip"\nwho = "all"', 4, "must be me, next"),
    (PLAYED + 'do = "skip"\nmatch = "quad"', 4, "must be single, double"),
    (PLAYED + 'do = "skip"\ncard = [7]', 4, "Did you mean 'cards'"),
    (PLAYED + 'do = "draw"\namount = 11', 4, "from 1 to 10,"),
    (PLAYED + 'do = "lay"\namount = 0', 4, "from 1 to 10,"),
    (PLAYED + 'do = "score"\namount = 1001', 4, "from -1,000 to 1,000"),
    (PLAYED + 'do = "score"\namount = 0', 4, 'write do = "count"'),
    (PLAYED + 'do = "draw"\namount = 2\nup_to = 5', 5, "Keep one"),
    (PLAYED + 'do = "skip"\nuntil = ["red"]', 4, "these do: draw"),
    (PLAYED + 'do = "draw"\nuntil = ["pink"]', 4, "not a card of these rules"),
    (PLAYED + 'do = "give"\nwho = "me"', 4, "Choose next, previous, others"),
    (PLAYED + 'do = "skip"\nif = "player == 2"', 4, "Did you mean 'players'"),
    (PLAYED + 'do = "skip"\nif = "hand_size > 2"', 4, "`cards_held` is"),
    (PLAYED + 'do = "skip"\nif = "players is two"', 4, "Use words and numbers"),
    ('[[effects]]\nwhen = "turn-end"\ndo = "discard"\nwhich = same-colour', 4, "Remove `which`"),
    (PLAYED + 'do = "reverse"\nwho = "me"', 4, "Remove `who`"),
    (PLAYED + 'do = "skip"\namount = 2', 4, "repeat the effect"),
    (PLAYED + 'do = "swap-hands"\nwho = "me"', 4, "Choose next, previous"),
    (PLAYED + 'do = "swap-hands"\nwho = "others"', 4, "with pass-hands"),
    (PLAYED + 'do = "skip"\ncards = []', 4, "List some cards, or remove it"),
    (PLAYED + 'do = "skip"\ncards = [21]', 4, "list numbers (7)"),
    (PLAYED + 'do = "skip"\ncards = ["R7 R8"]', 4, "With commas between them"),
    (PLAYED + 'do = "skip"\ncards = ["Skip"]', 4, "under [[cards]] (there are none)"),
    (SKIP + PLAYED + 'do = "skip"\ncards = ["Skipp"]', 6, "Did you mean 'Skip'"),
    ('[[effects]]\nwhen = "laid"\ndo = "lay"', 3, "Make `when` played"),
    ('[[effects]]\nwhen = "laid"\ndo = "skip"\nmatch = "single"', 4, "Remove `match`"),
    ('[[effects]]\nwhen = "no-match"\ndo = "skip"\ncards = [7]', 4, "Remove `cards`"),
    (f'{PLAYED}do = "skip"\nname = "A"\n' * 2, 8, "Rename one"),
    (f'{PLAYED}do = "skip"\n' * 33, 97, "32 effects at most"),
]
WRONG_ANSWERS = [
    (OUCH + ANSWER, 5, "Give this answer its `do`: cancel, reflect"),
    ('[[answers]]\nto = ["bonus"]\ndo = "cancel"', 1, "Give this answer its `with`"),
    ('[[answers]]\nto = ["bonus"]\ncards = [7]', 3, "`with` lists the cards"),
    (ANSWER + 'do = "cancel"', 2, "no effect named 'Ouch'"),
    (OUCH + ANSWER.replace("7", '"Nope"') + 'do = "cancel"', 7, "not a card of these rules"),
    (OUCH + ANSWER + 'do = "cancel"\nadd = 2', 9, "Remove `add`"),
    (OUCH + ANSWER + 'do = "reflect"\nadd = 11', 9, "from 0 to 10,"),
    (OUCH.replace("draw", "skip") + ANSWER + 'do = "reflect"\nadd = 1', 9, "Remove `add`"),
    (OUCH.replace("draw", "reverse") + ANSWER + 'do = "cancel"', 6, "Take it out of `to`"),
    (OUCH.replace("draw", "steal") + ANSWER + 'do = "reflect"', 8, 'Write do = "cancel"'),
    (OUCH.replace("draw", "knock-out") + ANSWER + 'do = "pass-on"', 8, "its own player"),
    ((OUCH + ANSWER).replace("Ouch", "Bonus") + 'do = "cancel"', 6, "Rename the effect"),
    (OUCH + f'{ANSWER}do = "cancel"\n' * 9, 37, "8 answers at most"),
    ("extends = stack.toml\n" + OUCH.replace("draw", "give"), 2, "'answer 1', so replace that"),
    ("extends = stack.toml\nanswers = []", 2, "--set answers=off"),
]
WRONG_COMBINATIONS = [
    ("after_draw = none\ndraw_until_match = true", 2, "Remove one of them"),
    ("single_round = true\nrounds = 2", 2, "Set rounds=0 or single_round=false"),
    ("extends = first-out\nrounds = 2", 2, "Set rounds=0 or single_round=false"),
    ("decks = 1\nelimination = true", 2, "Set scoring=own-hand, or"),
    ("scoring = own-hand\nelimination = true\nrounds = 3", 2, "Set rounds=0"),
    ("scoring = own-hand\nelimination = true\nteam_size = 2", 2, "Set team_size=1"),
    ("elimination = true\nteam_size = 2", 1, "Set scoring=own-hand and team_size=1"),
    ("double_match = sum+off", 1, "several of those joined by +"),
    (f"extends = base.toml\n{SKIP}wild = true", 2, "the effect 'Red skip', so replace that too"),
    ("extends = base.toml\neffects = off", 2, "--set effects=off"),
    ("extends = base.toml\ncards = []", 2, "--set cards=off"),
    ("extends = base.toml\n" + f'{PLAYED}do = "skip"\n' * 31, 92, "they extend"),
]


@pytest.mark.parametrize(
    ("text", "line", "remedy"),
    WRONG_CARDS + WRONG_EFFECTS + WRONG_ANSWERS + WRONG_COMBINATIONS,
    ids=lambda value: str(value)[-30:],
)
def test_a_mistake_is_refused_with_its_file_line_and_remedy(read, text, line, remedy):
    with pytest.raises(InputError, match=rf"house\.toml, line {line}: ") as caught:
        read(text)
    assert remedy in str(caught.value)


def test_a_mistake_in_python_names_its_entry():
    with pytest.raises(InputError, match=r"^effect 2: Remove `who`"):
        Rules(effects=[{"when": "laid", "do": do, "who": "me"} for do in ("skip", "count")])
