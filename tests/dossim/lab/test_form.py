"""All that a rule file can say can be set in the form, and the file then says it."""

import random
import re
from collections import Counter
from pathlib import Path

import pytest

import dossim
from dossim.lab.edits import FIRST_MEASURES, GALLERY
from dossim.lab.form import entries_of, option_groups
from simulator.config.values import Choice, Flag, IntList
from simulator.rules.additions import FIELD_TYPES
from simulator.rules.entries import fields_of
from simulator.rules.files import load_rules, rules_as_file
from simulator.rules.idle import idle_warnings
from simulator.rules.options import DESCRIPTION_TYPES, OPTIONS, Rules
from simulator.rules.terms import ACTIONS, LIKENESSES, MATCH_KINDS, REPLIES, TARGETS, TRIGGERS
from tests.commands import FIGHTING_RULES

ONE_OF_EACH = """
[[cards]]
name = "Zap"
[[cards]]
name = "Nope"
[[effects]]
name = "Hit"
when = "played"
cards = ["Zap"]
do = "draw"
"""
ANSWERED = f"""{ONE_OF_EACH}[[answers]]
name = "Block"
to = ["Hit"]
with = ["Nope"]
do = "pass-on"
"""


def saved():
    return load_rules("house.toml")


def fill_in(lab, path, value):
    """Set a control that the page must have, to a value that it must offer."""
    control = lab.page().controls[path]
    if control.kind in ("menu", "ticks"):
        assert set([value] if control.kind == "menu" else value) <= set(control.offered)
    lab.set(*path, value)


def another_value(option):
    match option.value_type:
        case Choice(words=words):
            return words[-1] if words[-1] != option.default else words[0]
        case Flag():
            return not option.default
        case IntList():
            return (1,) * len(option.default)
    return min(option.default + 1, option.value_type.high - 1)


def test_every_option_can_be_set(open_lab):
    lab = open_lab('scoring = "own-hand"')  # As elimination needs.
    controls = lab.page().controls
    for key, option in OPTIONS.items():
        before, value = controls[key,].value, another_value(option)
        if isinstance(option.value_type, Choice):
            assert controls[key,].offered == list(option.value_type.words)
        typed = [*map(str, value)] if isinstance(value, tuple) else str(value)
        lab.set(key, value if controls[key,].kind == "switch" else typed)
        assert getattr(saved(), key) == value
        lab.set(key, before)
    assert saved() == Rules(scoring="own-hand")


def test_the_description_can_be_set_and_cleared(lab):
    typed = {"name": "Zoë's", "players": "3..5", "ages": "8+", "about": "A # is no comment."}
    for key in ("name", *DESCRIPTION_TYPES):
        fill_in(lab, (key,), typed[key])
    assert {key: getattr(saved(), key) for key in typed} == typed | {"players": (3, 4, 5)}
    for key in DESCRIPTION_TYPES:
        lab.set(key, "")
        assert getattr(saved(), key) is None


# For each field: a value for it, and any choices that must be made before it is shown.
FIELDS = {
    "cards": {"copies": [3], "points": [5], "number": [0], "wild": [True], "text": ["Ouch!"]},
    "effects": {
        "when": ["laid"],
        "cards": [["Nope", 7, "red"]],
        "match": ["double"],
        "if": ["cards_held > 5"],
        "do": ["skip"],
        "who": ["leader"],
        "amount": [4],
        "which": [[*LIKENESSES][-1], ("do", "discard"), ("measure", "which")],
        "until": [["Nope", "#"], ("measure", "until")],
        "up_to": [9, ("measure", "up_to")],
        "misses_turn": [True],
        "optional": [True],
    },
    "answers": {"to": [["Hit", "bonus"]], "with": [["W2"]], "do": ["cancel"], "add": [2]},
}


@pytest.mark.parametrize("heading", FIELD_TYPES)
def test_every_field_can_be_set(open_lab, heading):
    lab = open_lab(ANSWERED if heading == "answers" else ONE_OF_EACH)
    name = saved().entries(heading)[0].name
    for key in FIELD_TYPES[heading]:
        value, *first = ["Other"] if key == "name" else FIELDS[heading][key]
        for field, choice in first:
            fill_in(lab, (heading, name, field), choice)
        typed = [*map(str, value)] if isinstance(value, list) else value
        fill_in(lab, (heading, name, key), typed)
        assert fields_of(saved().entries(heading)[0])[key] == value
        lab.do("restore", 1)


@pytest.mark.parametrize(
    ("heading", "key", "words"),
    [
        ("effects", "when", TRIGGERS),
        ("effects", "do", ACTIONS),
        ("effects", "who", TARGETS),
        ("effects", "match", MATCH_KINDS),
        ("effects", "which", LIKENESSES),
        ("answers", "do", REPLIES),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_every_term_can_be_chosen(open_lab, heading, key, words):
    lab = open_lab(ANSWERED if heading == "answers" else ONE_OF_EACH)
    name = saved().entries(heading)[0].name
    if key == "which":
        lab.set("effects", name, "do", "discard")
        lab.set("effects", name, "measure", "which")
    for word in reversed(words):
        fill_in(lab, (heading, name, key), word or "")
        assert getattr(saved().entries(heading)[0], key) == word


def controls_of(entry):
    parts = (entry.name, *entry.kinds, *entry.parts, *entry.extras)
    return [each for each in parts if not isinstance(each, str)]


def test_every_action_shows_all_its_fields():
    for word, action in ACTIONS.items():
        for measure in [{}, *({key: FIRST_MEASURES[key]} for key in action.forms)]:
            rules = Rules(effects=[{"when": "played", "do": word, **measure}])
            (entry,) = entries_of(rules)["effects"]
            shown = {each.path[2] for each in controls_of(entry)}
            assert shown >= {*fields_of(rules.effects[0]), *action.extras}


def test_renaming_keeps_every_reference(open_lab):
    lab = open_lab(ANSWERED)
    lab.set("effects", "Hit", "until", ["R-Zap", "Nope"])
    lab.set("answers", "Block", "with", ["G-Zap", "Nope"])
    lab.set("cards", "Zap", "name", " Big  Zap ")
    lab.set("effects", "Hit", "name", "Hit, hard")
    (effect,), (answer,) = saved().effects, saved().answers
    assert (effect.cards, effect.until) == (("Big Zap",), ("R-BigZap", "Nope"))
    assert (answer.to, answer.with_) == (("Hit, hard",), ("G-BigZap", "Nope"))
    assert "Rename one" in lab.attempt("set", "cards", "Nope", "name", value="big zap")["error"]
    assert "Reload" in lab.attempt("set", "cards", "Zap", "copies", value=1)["error"]


@pytest.mark.parametrize(
    ("entry", "left"),
    [
        (("cards", "Zap"), ["Nope"]),
        (("cards", "Nope"), ["Zap", "Hit"]),
        (("effects", "Hit"), ["Zap", "Nope"]),
        (("answers", "Block"), ["Zap", "Nope", "Hit"]),
    ],
)
def test_removing_takes_away_whatever_has_nothing_left_to_do(open_lab, entry, left):
    open_lab(ANSWERED).do("remove", *entry)
    assert [each.name for heading in FIELD_TYPES for each in saved().entries(heading)] == left


@pytest.mark.parametrize("entry", [("effects", "Hit"), ("cards", "Zap")])
def test_an_answer_stops_adding_once_it_has_no_amount_to_raise(open_lab, entry):
    lab = open_lab(ANSWERED)
    lab.do("ready", "Skip")
    lab.set("answers", "Block", "to", ["Hit", "Skip"])
    lab.set("answers", "Block", "add", "2")
    lab.do("remove", *entry)
    assert [(each.to, each.add) for each in saved().answers] == [(("Skip",), 0)]


def test_a_second_press_of_a_button_does_nothing(lab):
    for _ in range(2):
        lab.do("add", "cards", version=1)
        lab.do("ready", "Skip")
    assert [card.name for card in saved().cards] == ["Surprise", "Skip"]


def test_every_ready_card_works_alone(lab):
    for name in GALLERY:
        assert ("ready", name) in lab.page().buttons
        lab.do("ready", name)
        assert [card.name for card in saved().cards] == [name]
        assert saved().effects or saved().answers
        assert not idle_warnings(saved(), 4)
        lab.do("undo")


@pytest.mark.parametrize("order", [list, reversed])
def test_the_ready_cards_work_together_in_any_order(lab, order):
    for name in order(GALLERY):
        lab.do("ready", name)
    answered = {each.name: set(each.to) for each in saved().answers}
    attacks = {"bonus", "Skip", "Draw Two", "Swap", "Draw Four"}
    assert answered == {"Stack": {"Draw Two"}, "Nope": attacks}
    played = dossim.run(["casual"] * 3, rules="house.toml", games=30, seed=1)
    assert played.to_dict()["games"] >= 30


TEXTS = ["Zoë", 'a "b", c', "C:\\new\\", "x # y", "it's", "effect 2", "2", "Skip", "red", "bonus"]
TEXTS += ["", " ", "a\nb", "a\u2028b", "[[cards]]", "score > 3", "3..4", "R-Skip", '\\", x']
ODD = [
    None,
    True,
    -1,
    1e99,
    float("nan"),
    [],
    [[]],
    [None],
    {},
    {"a": 1},
    "Played",
    "\0",
    "9" * 5000,
]
STARTS = {
    "explained": rules_as_file(Rules()),
    "inline": FIGHTING_RULES,
    "extending": 'extends = "base.toml"\n\n[[effects]]\nwhen = "laid"\ndo = "skip"\n',
    "forgiving": "hand size: 5\n[[cards]]\nname: Zap\n[[effects]]\nwhen: played\ndo: skip\n",
}


def random_edit(chance, page):
    if chance.random() < 0.3:
        return chance.choice(page.buttons), {}
    in_entries = chance.random() < 0.8
    paths = [path for path in page.controls if (len(path) > 1) == in_entries]
    path = chance.choice(paths or [*page.controls])
    control = page.controls[path]
    values = {
        "menu": control.offered,
        "ticks": [chance.sample(control.offered, min(n, len(control.offered))) for n in (0, 1, 3)],
        "switch": [True, False],
        "number": ["", "0", "1", "2", "3", "11"],
        "numbers": [[str(chance.randrange(4)) for _ in range(10)]],
        "text": TEXTS,
    }
    return ("set", *path), {
        "value": chance.choice(values[control.kind] if chance.random() < 0.9 else ODD)
    }


def remarks_in(text):
    return Counter(re.findall(r"# remark \d+", text))


@pytest.mark.parametrize("start", STARTS)
def test_after_any_edits_the_file_has_the_rules_shown_and_every_comment(
    open_lab, start, seed=1, steps=16
):
    lines = enumerate(STARTS[start].splitlines())
    text = "".join(f"{line}  # remark {number % 7}\n" for number, line in lines)
    Path("base.toml").write_text(ANSWERED)
    lab, chance = open_lab(text), random.Random(f"{start} {seed}")
    page = lab.page()
    for _ in range(steps):
        before, (edit, values) = Path("house.toml").read_bytes(), random_edit(chance, page)
        if "error" in lab.attempt(*edit, **values):
            assert Path("house.toml").read_bytes() == before
            continue
        page, rules = lab.page(), saved()
        entries = [controls_of(each) for group in entries_of(rules).values() for each in group]
        expected = [each for group in (*option_groups(rules).values(), *entries) for each in group]
        for each in expected:
            value = "" if each.value is None else each.value
            typed = {"switch": bool, "numbers": lambda v: [*map(str, v)], "ticks": sorted}
            as_typed = typed.get(each.kind, str)
            assert as_typed(page.controls[each.path].value) == as_typed(value), (edit, values)
        assert len(page.controls) == len(expected) + 1 + len(DESCRIPTION_TYPES)
        assert remarks_in(Path("house.toml").read_text("utf-8")) == remarks_in(text), edit
    assert lab.version > 3 and "outside" not in lab.get("versions")
