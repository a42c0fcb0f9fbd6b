"""The text of a rule sheet: every rule has its words, and its figures are the engine's."""

import re
from collections import Counter
from itertools import product

import pytest

import dossim
from reports.sheet.cards import card_rows, card_uses, matching, preparing
from reports.sheet.page import changes, sentences_of
from reports.views.replay.board import CardName
from reports.wording import range_or_list
from simulator.rules.deck import deck_of
from simulator.rules.effects import DO, MATCH, WHEN, WHO
from simulator.rules.options import OPTIONS, Rules
from tests.reports.words.test_options import values_of

OFFICIAL = set(sentences_of(Rules()))
# What some options need, in order to be allowed or to matter.
COMPANIONS = {
    "elimination": {"scoring": "own-hand"},
    "turn_limit": {"round_limit": 50},
    "round_limit": {"turn_limit": 50},
}
DECKS = [
    {"colours": 3},
    {"colours": 1, "wild_dos_copies": 0, "number_copies": [5] * 10},
    {"decks": 2, "wild_number_copies": 1, "wild_dos_copies": 20},
    {"number_copies": [0, 2, 3, 4, 4, 1, 1, 2, 2, 0], "colours": 2},
    {"decks": 3, "cards": [{"name": "Skip"}, {"name": "Zero", "wild": True, "number": 0}]},
]


def text_of(rules):
    return (*sentences_of(rules), *card_rows(rules))


def marked(**options):
    return [each for each in sentences_of(Rules(**options)) if each not in OFFICIAL]


@pytest.mark.parametrize("key", OPTIONS)
def test_each_value_of_each_option_has_its_own_marked_text(key):
    base = Rules(**COMPANIONS.get(key, {}))
    rule_sets = [base.replace(**{key: value}) for value in values_of(OPTIONS[key])]
    texts = [*map(text_of, rule_sets)]
    assert len(set(texts)) == len(texts)
    for rules, text in zip(rule_sets, texts, strict=True):
        if getattr(rules, key) != OPTIONS[key].default:
            assert set(text) - set(text_of(base)) - set(text_of(Rules())), "nothing is marked"


@pytest.mark.parametrize(
    ("field", "values", "others"),
    [
        ("when", WHEN.words, {}),
        ("do", DO.words, {}),
        ("who", WHO.words, {}),
        ("match", MATCH.words, {}),
        ("amount", [1, 2], {}),
        ("amount", [1, 2], {"do": "lay"}),
        ("amount", [1, 2], {"do": "score"}),
        ("amount", [5, -5], {"do": "score"}),
        ("until", [None, ["red"], [7]], {}),
        ("up_to", [None, 3, 4], {}),
        ("which", [None, "same-colour", "same-number"], {"do": "discard"}),
        ("misses_turn", [False, True], {}),
        ("optional", [False, True], {}),
        ("if", [None, "players == 2", "players > 2"], {}),
        ("cards", [[7], ["red"], ["R7"], ["#"], ["G#"], ["W2"], [7, 8]], {}),
    ],
)
def test_each_effect_has_its_own_text(field, values, others):
    effects = [{"when": "played", "do": "draw", **others, field: value} for value in values]
    texts = {text_of(Rules(triple_match=True, effects=[effect])) for effect in effects}
    assert len(texts - {text_of(Rules(triple_match=True))}) == len(values)


def test_each_new_card_has_its_own_text():
    fields = product([1, 2], [5, 20], [{}, {"number": 0}, {"number": 12}], [False, True])
    cards = [{"name": "New", "copies": c, "points": p, "wild": w, **n} for c, p, n, w in fields]
    assert len({text_of(Rules(cards=[card])) for card in cards}) == len(cards)


def test_only_what_changes_is_marked():
    assert marked(hand_size=5) == ["Shuffle, and deal 5 cards to each player."]
    assert marked(colour_bonus="off") == ["There is no colour bonus."]
    assert marked(bonus_draw=0) == ["Opponents draw nothing when a double earns one."]


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ({"colour_bonus": "off"}, "double colour match"),
        ({"colour_bonus": "single"}, "opponent draws"),
        ({"colour_bonus": "off", "lay_after_draw": False}, "Lay"),
        ({"wild_number_copies": 0, "played_card": "stays"}, "Wild # is"),
        ({"single_round": True}, "points"),
        ({"call_penalty": 0}, "catches"),
    ],
)
def test_a_rule_that_is_dropped_is_not_taught(options, word):
    assert any(word in each for each in OFFICIAL)
    assert not any(word in each for each in sentences_of(Rules(**options)))


def test_a_card_with_no_copies_is_left_out_with_its_effect():
    effect = {"name": "Skip", "when": "played", "cards": ["Skip"], "do": "skip"}
    rules = Rules(cards=[{"name": "Skip", "copies": 0}], effects=[effect])
    assert (text_of(rules), changes(rules)) == (text_of(Rules()), [])


def test_a_new_card_is_explained_once_with_what_is_its_alone():
    effects = [
        {"name": "Fire", "when": "played", "cards": ["Dragon"], "do": "draw"},
        {"name": "Nap", "when": "matched", "cards": ["red"], "do": "skip"},
    ]
    cards = [{"name": "Dragon", "wild": True}, {"name": "Cat"}]
    purr = {"name": "Purr", "to": ["Fire"], "with": ["Cat"], "do": "cancel"}
    rules = Rules(cards=cards, effects=effects, answers=[purr])
    entries = {each.lead: each.sentences for each in card_uses(rules).passages}
    assert {name: [each.split(":")[0] for each in own] for name, own in entries.items()} == {
        "Dragon": ["“Fire”"],
        "Cat": ["“Purr”"],
    }
    text = " ".join(sentences_of(rules))
    for once in ("plays a Dragon card", "discard a Cat card", "matches a red card"):
        assert text.count(once) == 1
    assert "in this order: “Fire” and “Nap”." in text


def ouch(**fields):
    return {"effects": [{"name": "Ouch", "when": "played", "do": "draw"} | fields]}


def answer(**fields):
    return {"answers": [{"to": ["Ouch"], "with": [7], "do": "cancel"} | fields]}


@pytest.mark.parametrize(
    ("without", "more", "words"),
    [
        (ouch(), answer(), "An answer is not a turn"),
        (ouch() | answer(), answer(do="pass-on"), "may answer in turn"),
        (ouch() | answer(do="pass-on"), answer(do="reflect"), "The sender of an effect"),
        (ouch() | answer(), answer(to=["bonus"]), "each answers apart"),
        (ouch(), ouch(do="knock-out"), "only one player is left"),
        (ouch(do="knock-out"), {"team_size": 2}, "only one team"),
        (ouch(), ouch(do="steal"), "empty after an effect"),
        (ouch(), ouch(when="turned-up"), "Before the first turn, carry out “Ouch”"),
        (ouch(), ouch(when="last-card"), "you have not gone out"),
        (ouch(), ouch(when="turn-end"), "end your turn by carrying out “Ouch”"),
        (ouch(when="drawn"), ouch(when="drawn", cards=[7]), "show it to everyone"),
        (ouch(do="score"), ouch(do="score", amount=-5), "below 0"),
        (ouch() | {"jump_in": True}, ouch(misses_turn=True), "jump in while you are due to miss"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_point_is_taught_only_where_the_rules_have_it(without, more, words):
    assert words not in " ".join(sentences_of(Rules(**without)))
    assert words in " ".join(sentences_of(Rules(**without | more)))


def test_what_cannot_happen_is_not_taught_as_something_to_answer():
    never = ouch(cards=["yellow"]) | {"colours": 3}
    assert text_of(Rules(**never | answer())) == text_of(Rules(colours=3))
    partly = Rules(**never | answer(to=["Ouch", "bonus"]))
    assert text_of(partly) == text_of(Rules(colours=3, **answer(to=["bonus"])))


def test_a_call_without_a_penalty_is_not_demanded():
    assert [each for each in sentences_of(Rules(call_penalty=0)) if "call" in each.lower()] == [
        "This is just for fun: you may call it when you are left with exactly 2 cards, but you do "
        "not have to."
    ]


def test_what_to_take_out_and_to_make():
    rules = Rules(
        colours=3,
        number_copies=[3, 2, 3, 3, 3, 1, 1, 2, 2, 2],
        wild_dos_copies=11,
        cards=[{"name": "Dozen", "number": 12, "copies": 1}, {"name": "Joker", "wild": True}],
    )
    lists = {each.lead: each.sentences for each in preparing(rules).passages}
    assert lists["Take out"] == [
        "Every yellow card.",
        "6 cards numbered 6 and 7: 1 of each number in each of red, green and blue.",
        "1 Wild DOS card.",
    ]
    assert lists["Make"] == [
        "6 cards numbered 2: 2 in each of red, green and blue.",
        "3 Dozen cards numbered 12: 1 in each of red, green and blue.",
        "2 Joker cards, wild in colour.",
    ]


@pytest.mark.parametrize("options", DECKS)
def test_following_the_sheet_gives_the_engine_s_deck(options):
    rules, counts = Rules(**options), Counter()
    for passage in preparing(rules).passages:
        firsts = (re.match(r"\d*", each)[0] for each in passage.sentences)
        counts[passage.lead] += sum(int(each or 0) for each in firsts)
    in_boxes = rules.decks * (24 * rules.colours + 12)
    assert in_boxes - counts["Take out"] + counts["Make"] == len(deck_of(rules))
    assert sum(int(row.in_all) for row in card_rows(rules)) == len(deck_of(rules))


@pytest.mark.parametrize("options", [{}, *DECKS])
@pytest.mark.parametrize("doubles", ["sum+difference+product+quotient", "product"])
def test_illustrations_are_matches(options, doubles):
    rules = Rules(double_match=doubles, triple_match=True, **options)
    shown = [(it.lead, each) for it in matching(rules).passages for each in it.illustrations]
    assert shown
    for lead, phrase in shown:
        *cards, centre = (each for each in phrase if isinstance(each, CardName))
        (match,) = (
            m for m in dossim.legal_matches(cards, centre, rules) if len(m.cards) == len(cards)
        )
        assert match.bonus or lead != "Colour bonus"


def test_table_sizes_in_words():
    sizes = [[2], [2, 3], [2, 3, 4], [4, 6, 8]]
    assert [*map(range_or_list, sizes)] == ["2", "2 or 3", "2 to 4", "4, 6 or 8"]
