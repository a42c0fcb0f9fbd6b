"""What is refused before play: comparisons that are never true, and state kept between moves."""

import pytest

import dossim
from strategies.players import Roster, read_players
from tests.strategies.playing import from_cell, plug_in, saved

ABOVE = """
import collections, enum, functools, itertools
import numpy as np
FAVOURITE, WILDS, WORTH = "red", {"W2", "R#"}, {"red": 3, "blue": 1}
NAMES = {"R": "red", "G": "green", "B": "blue", "Y": "yellow", "": "wild"}
Colour = enum.Enum("Colour", {"RED": "R"})
Letter = enum.StrEnum("Letter", {"RED": "R"})
class Taste:
    colour = "Red"
def same(one, other): return one == other
def first_colour(view): return view.hand[0].colour
seen, table, counts, log, answers, ticks = [], {}, np.zeros(11), [], {}, itertools.count()
total = calls = 0
def note(where, what): where.append(what)
def recall(what, before=[]): before.append(what); return len(before)
class Diary:
    last = 0
    def write(self, what): self.last = what
diary = Diary()
def square(n):
    if n not in answers:
        answers[n] = n * n
    return answers[n]
@functools.cache
def cube(n): return n**3
"""
FIRST_LINE = ABOVE.count("\n") + 6


def load(tmp_path, body, uses_file=True):
    source = plug_in(f"card = move.centre if move.is_match else view.hand[0]\n{body}", ABOVE)
    return read_players([saved(tmp_path / "mine.py", source) if uses_file else from_cell(source)])


def refused(tmp_path, body, uses_file=True):
    with pytest.raises(dossim.InputError) as caught:
        load(tmp_path, body, uses_file)
    return str(caught.value)


NEVER_TRUE = {
    "card == 'W2'": 'card.name == "W2"',
    "'wild dos' != card": 'card.name == "W2"',
    "card == 'R-Skip'": 'card.name == "Skip" and card.colour == "R"',
    "card == 'W-Swap'": 'card.name == "Swap"',
    "view.rules.scoring == 'own_hand'": 'Write "own-hand"',
    "card == 7": "card.number == 7",
    "card == 'red'": 'card.colour == "R"',
    "card in WILDS": "card.name ==",
    "card in ['R7', 'G7']": 'card.name == "R7"',
    "'W2' in view.hand": 'card.name == "W2"',
    "view.row.count('R7')": 'card.name == "R7"',
    "move.cards == ['W2']": 'card.name == "W2"',
    "card == ('R', 7)": "A card",
    "str(card) == 'W2'": 'card.name == "W2"',
    "card == card.colour": "never equals a colour",
    "card.name == 'r7'": 'Write "R7"',
    "card.name == 'R11'": 'never "R11"',
    "card.number == '7'": "is a number",
    "card.colour == 'red'": 'Write "R"',
    "card.color != 'r'": 'Write "R"',
    "card.colour == 'purple'": 'never "purple"',
    "card.colour == 'wild'": 'Write ""',
    "card.colour is None": "never None",
    "card.colour == 1": "never 1",
    "card[1] == 'red'": 'Write "R"',
    "card.colour == FAVOURITE": 'Write "R"',
    "card.colour == Taste.colour": 'Write "R"',
    "card.colour == Colour.RED": "never Colour.RED",
    "card.colour in ('R', 'green')": 'Write "G"',
    "card.colour not in {'red', 'blue'}": "A colour is",
    "card.colour in 'red green'": "A colour is",
    "card.colour.lower() == 'red'": 'Write "r"',
    "card.colour.startswith('red')": "is never true",
    "WORTH.get(card.colour, 0)": 'Write "R"',
    "WORTH[card.colour]": 'Write "R"',
    "collections.Counter(c.colour for c in view.hand)['red']": 'Write "R"',
    "'red' in [c.colour for c in view.hand]": 'Write "R"',
    "{c.colour for c in view.hand} & {'red'}": 'Write "R"',
    "(card.colour, card.number) == ('red', 7)": 'Write "R"',
    "any(colour == 'red' for _, colour, *_ in view.hand) or first_colour(view) == 'red'": '"R"',
    "max(view.hand, key=lambda c: c.colour == 'blue')": 'Write "B"',
    "not view.rules.colour_bonus": 'view.rules.colour_bonus != "off"',
    "view.rules.color_bonus and move.shed": 'view.rules.colour_bonus != "off"',
    "1 if view.rules.after_draw else 0": 'view.rules.after_draw != "none"',
    "bool(view.rules.double_match)": 'view.rules.double_match != "off"',
    "view.rules.colour_bonus == False": 'view.rules.colour_bonus != "off"',
    "view.rules.colour_bonus == 'none'": 'Write "off"',
    "view.rules.after_draw == 'drawn_card'": 'Write "drawn-card"',
    "view.rules.must_match == 'yes'": "True or False",
    "view.rules.max_matches == 'off'": "a number",
    "move.colour_bonus == 'off'": "True or False",
    "not move.centre": "move.is_match",
    "move.centre is None": "move.is_match",
    "view.history[-1].kind == 'drew'": '"draw"',
}


@pytest.mark.parametrize(("condition", "advice"), NEVER_TRUE.items(), ids=list(NEVER_TRUE))
def test_a_condition_that_is_never_true_is_refused_with_its_line(tmp_path, condition, advice):
    said = refused(tmp_path, f"return {condition}")
    assert f"mine.py, line {FIRST_LINE}: " in said
    assert advice in said.splitlines()[0]


def test_a_name_that_begins_like_a_colour_is_refused_unless_the_rules_have_that_card(tmp_path):
    roster, source = Roster(), plug_in("return view.hand[0].name == 'G-Force'")
    roster.players([roster.spec_of(saved(tmp_path / "mine.py", source))])
    roster.check_new_cards([dossim.Rules(cards=[{"name": "G-Force"}])])
    advice = r'mine.py, line 5: .* card.name == "Force" and card.colour == "G"'
    with pytest.raises(dossim.InputError, match=advice):
        roster.check_new_cards([dossim.Rules(cards=[{"name": "Force"}])])


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("match card.colour:\n    case 'R' | 'green':\n        return 1", "case 'R' | 'green':"),
        ("match card:\n    case 'W2':\n        return 1", "case 'W2':"),
        ("rules = view.rules\nbonus = rules.colour_bonus\nwhile bonus:\n    pass", "while bonus:"),
        (
            "number, colour, points, _, _, _, _ = card\nreturn colour == 'red'",
            "return colour == 'red'",
        ),
        ("if view.turn > 9999:\n    return card == 'W2'", "return card == 'W2'"),
        ("return same(card.colour, 'red')", "def same(one, other): return one == other"),
        ("for c in ['red', 'blue']:\n    x = card.colour == c", "x = card.colour == c"),
        ("n = {'red': 0}\nn[card.colour] += 1", "n[card.colour] += 1"),
        ("n = {}\nn[card.colour] = 1\nreturn n.get('red', 0)", "return n.get('red', 0)"),
        ("b = ''\nfor c in view.hand:\n    b = c.colour\nreturn b == 'red'", "return b == 'red'"),
    ],
    ids=range(10),
)
def test_a_value_is_followed_to_the_line_that_compares_it(tmp_path, body, line):
    assert refused(tmp_path, body).splitlines()[1].strip() == line


@pytest.mark.parametrize(
    "body",
    [
        "return card.colour == 'R' or card.colour != '' or not card.colour",
        "return card.colour in 'RG' or card.colour in ('R', 'red') or card.colour in 'RGBY'",
        "return 'RGBY'.index(card.colour) + 'RGBY'.find(card.colour)",
        "return card.colour == Letter.RED or card.colour == Colour.RED.value",
        "return NAMES[card.colour] == 'red' or WORTH.get(NAMES[card.colour], 0)",
        "return card == move.centre or card in view.hand or card[:2] == (7, 'R')",
        "return card.name in WILDS or card.name.startswith('W') or '#' in card.name",
        "return view.rules.colour_bonus == 'off' or not view.rules.must_match",
        "return view.rules.must_match == True or view.rules.max_matches == 0",
        "return same(card.colour, 'R') + same('red', FAVOURITE) + same(card.number, 7)",
        "last = 'none'\nfor c in view.hand:\n    x = last == 'none'\n    last = c.colour",
        "c = card.colour or 'wild'\nreturn c == 'wild'",
        "best = None\nfor c in view.hand:\n    if best is None or not best:\n        best = c",
        "for c in view.hand:\n    pass\nfor c in ('a', 'b'):\n    x = c == 'a'",
        "n = {'total': 0}\nn[card.colour] = 1\nreturn n['total'] + n[card.colour]",
        "mine = view.hand\nmine.append(card)\nmine.sort()\nreturn len(mine)",
        "seen = []\nnote(seen, 1)\nreturn len(seen) + recall(1, [])",
        "mine = list(WILDS)\nmine.pop()\nours = counts.copy()\nours[1] = 2\nreturn len(mine)",
        "global calls\ncalls += 1\nlog.append(move.shed)\nreturn square(2) + cube(2)",
        "return next(c.number for c in view.hand) + np.add(1, 2) + np.sort(counts)[0]",
    ],
    ids=range(20),
)
@pytest.mark.parametrize("uses_file", [True, False])
def test_what_means_what_it_says_is_let_through(tmp_path, body, uses_file):
    assert load(tmp_path, body, uses_file)[0].name == "mine"


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("seen.append(view.next_cards)\nreturn seen[0]", "seen"),
        ("mine = seen\nmine.extend(view.row)\nreturn len(mine)", "mine"),
        ("note(seen, 1)\nreturn len(seen)", "where"),
        ("return seen.pop()", "seen"),
        ("table[view.turn] = 1\nreturn len(table)", "table"),
        ("if view.turn not in table:\n    table[view.turn] = 1", "table"),
        ("counts[card.number] += 1\nreturn counts[3]", "counts"),
        ("global total\ntotal += 1\nreturn total", "total"),
        ("return recall(1)", "before"),
        ("diary.write(1)\nreturn diary.last", "self"),
        ("Diary.last += 1\nreturn Diary.last", "Diary"),
        ("mine.last = 1\nreturn mine.last", "mine"),
        ("return next(ticks)", "ticks"),
    ],
    ids=range(13),
)
def test_state_kept_between_moves_is_named(tmp_path, body, name):
    said = refused(tmp_path, body)
    assert f"It keeps state in {name}," in said
    assert "view.history" in said


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("return card.colour in ('red', 'G')", 'Write "R"'),
        ("return card == 'W2'", 'card.name == "W2"'),
        ("return not view.rules.colour_bonus", '!= "off"'),
        ("return view.hand[0].colour == FAVOURITE", 'Write "R"'),
        ("seen.append(1); return len(seen)", "view.history"),
        ("global total; total += 1; return total", "view.history"),
    ],
)
def test_code_with_no_source_is_checked_for_the_plainest_mistakes(tmp_path, body, advice):
    said = refused(tmp_path, body, uses_file=False)
    assert said.startswith(f"<cell 3>, line {FIRST_LINE}: ")
    assert advice in said


def test_a_new_cards_word_is_found_in_a_method_that_is_not_followed(tmp_path):
    above = "class Bot:\n    def score(self, move): return move.played_Skip"
    path = saved(tmp_path / "mine.py", plug_in("return Bot().score(move)", above))
    (mention,) = read_players([path])[0].strategy.mentions
    assert (mention.word, mention.place) == ("played_Skip", f"{path}, line 3")


@pytest.mark.parametrize("line", ["colour, number = card", "[n for c, n in move.cards]"])
def test_unpacking_a_card_is_refused_at_its_own_line(tmp_path, line):
    message = refused(tmp_path, f"{line}\nreturn 1")
    assert f"line {FIRST_LINE}: A card cannot be unpacked" in message and "card.number" in message
