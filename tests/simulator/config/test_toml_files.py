"""Files as people type them, and valid TOML exactly as tomllib reads it."""

import json
import pickle
import re
import time
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.config.toml_files import MAX_NESTING, TomlTable, read_file, read_text
from simulator.errors import InputError, Location

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def read(text):
    return read_text(text, "house.toml")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("colour_bonus = off", {"colour_bonus": "off"}),
        ("Color-Bonus = off  # for the children", {"colour_bonus": "off"}),
        ("hand size = 5", {"hand_size": 5}),
        ("hand_size: 5", {"hand_size": 5}),
        ("hand_size=5#five", {"hand_size": 5}),
        ("\xa0hand\xa0size\xa0=\u202f5\u200b", {"hand_size": 5}),
        ("name = Kids' table", {"name": "Kids' table"}),
        ("name = Zoë’s “best” table", {"name": "Zoë’s “best” table"}),
        ('name = "“Fair” # table"', {"name": "“Fair” # table"}),
        ("when = wild_dos >= 1 and turn > 3", {"when": "wild_dos >= 1 and turn > 3"}),
        ("hand = R7 G# W2 # mine", {"hand": "R7 G# W2"}),
        ("games = 1M", {"games": "1M"}),
        ("games = 1,000", {"games": "1,000"}),
        ("points = 0,5", {"points": "0,5"}),
        ("target_score = 1.000", {"target_score": "1.000"}),
        ("must_match = True", {"must_match": "True"}),
        ("play = [greedy, hoarder:at=3]", {"play": ["greedy", "hoarder:at=3"]}),
        ("try = [\n a=[1,2], # one\n b=3,\n]", {"try": ["a=[1,2]", "b=3"]}),
        ("set = {hand size: 5, bonus = off}", {"set": {"hand_size": 5, "bonus": "off"}}),
        ("[[Rules]]\nadd = 1\n[[ rules ]]\nadd = 2", {"rules": [{"add": 1}, {"add": 2}]}),
        ("; a remark\n// another\na = 1", {"a": 1}),
        ("```toml\na = 1\n```", {"a": 1}),
        ("set = {\n a = 1, # one\n b = 2,\n}", {"set": {"a": 1, "b": 2}}),
        ("set.a = 1\nSet.b = 2", {"set": {"a": 1, "b": 2}}),
        ("a = [{b: x, c = [y, {d = 1,},], # e\n}]", {"a": [{"b": "x", "c": ["y", {"d": 1}]}]}),
        ('"a LINE" = 7\na = 8', {"a_line": 7, "a": 8}),
        ("a = [1#one, and more\n, 2]", {"a": [1, 2]}),
        ('"1.Slip" = 0.5', {"1.slip": 0.5}),
        ("\ufeffa = 1\r\nb = 2\rc = 3", {"a": 1, "b": 2, "c": 3}),
    ],
)
def test_a_line_with_one_plain_meaning_is_read_that_way(line, expected):
    assert repr(read(line)) == repr(expected)


@pytest.mark.parametrize(
    "path",
    [r"C:\new\table.toml", r"C:\Users\zoë\a.toml", r"\\server\rules", r"out\new", "D:\\results\\"],
)
def test_a_windows_path_keeps_its_backslashes(path):
    for typed in (f'"{path}"', f"'{path}'", path, json.dumps(path)):
        assert read(f'a = {typed}\nb = [{typed}, "x"]') == {"a": path, "b": [path, "x"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name = “Kids”", "Curly quotes"),
        ('name = "Kids”', "Curly quotes"),
        ("‘name’ = 1", "Curly quotes"),
        ("play = [‘greedy’]", "Curly quotes"),
        ("weights.“shed” = 1", "Curly quotes"),
        ('"name = 1', "Close each quote"),
        ('name = """C:\\Users\n"""', "Cannot read"),
        ("set = {a = 1, A = 2}", "given twice"),
        ("play = [a\n b]", "commas between"),
        ("set = {a = 1\n[[study]]", "runs on to line 4"),
        ('name = "Kids', "Close each quote"),
        ('name = Kids"', "without its pair"),
        ("name = 'Kids' table'", "Close each quote"),
        ('name = """Kids\n\n', "Close each quote"),
        ("name = Table #1", "Put the text in quotes"),
        ("Color Bonus = on", "'Color Bonus = on' is given twice"),
        ("[colour-bonus]", "given twice"),
        ("[[colour_bonus]]", "given twice"),
        ("colour_bonus.x = 1", "given twice"),
        ("hand_size =", "key = value"),
        ("hand_size 5", "key = value"),
        ("= 5", "key = value"),
        ("[weights", "heading"),
        ("[[rules]", "heading"),
        ("play = [a, b\nseed = 1", "Close each quote and bracket"),
        ("play = [a, b\ngames = 1,000", "runs on to line 4"),
        ("play = [a,\n", "Close each quote and bracket"),
        ("days = [2024-01-01\n12:00:00]", "commas between"),
        ("play = [a,, b]", "Invalid value"),
        ("games = [1,000, 2,000]", "comma separates"),
        ("try = [hand_size=5,row_size=3]", "each item of the list in quotes"),
        ("weights = {points = 0,5}", "key = value"),
        ("name = a\x00b", "control character"),
        ("a = " + "[" * 100_000, "nested at most"),
        ("a = " + "{a=" * 100_000, "nested at most"),
        ("a" + ".a" * (MAX_NESTING + 1) + " = 1", "nested at most"),
    ],
    ids=lambda text: text[:30],
)
def test_what_is_ambiguous_or_wrong_is_named_with_its_line(text, cause):
    with pytest.raises(InputError, match=r"^house\.toml, line 3: ") as raised:
        read(f"colour_bonus = off\n\n{text}")
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    "text",
    [
        "[weights]\nshed = 1\n[Weights]\npoints = 1",
        "[weights.a]\n[weights]\n[weights]",
        "[[weights]]\n\n[weights]",
        "weights = [{a = 1}]\n\n[[weights]]",
        "weights = {a = 1}\n\n[weights]",
        "weights = {a = 1}\n\nWeights.b = 2",
        "weights.a = 1\n\n[Weights]\nb = 2",
        "a = '''\n'''\nset = {\nweights = 1,\nWeights = 2,\n}",
    ],
)
def test_a_heading_or_key_given_twice_is_refused(text):
    with pytest.raises(InputError, match=r"line 3: .* is given twice.* \[\[double brackets]]"):
        read(text)


def test_an_empty_file_is_refused(tmp_path):
    (tmp_path / "house.toml").write_text(" \n")
    with pytest.raises(InputError, match=r"house\.toml is empty"):
        read_file(tmp_path / "house.toml")


def test_headings_dots_and_brackets_count_together_towards_the_nesting_limit():
    start = "[" + ".".join("a" * (MAX_NESTING - 2)) + "]\n"
    assert read(start + "b.c = [1]") == tomllib.loads(start + "b.c = [1]")
    with pytest.raises(InputError, match=r"line 2: .* nested at most"):
        read(start + "b.c = [[1]]")


@pytest.mark.parametrize("start", ["", "[", 'a = "', 'a = """', "a = [", "a = {"])
@pytest.mark.parametrize("piece", [" ", "a.", "(", '\\"', "\t\u200b", "`"])
def test_a_long_unfinished_line_is_refused_quickly(start, piece):
    began = time.process_time()
    with pytest.raises(InputError, match="line 1"):
        read(start + piece * 100_000 + "x")
    assert time.process_time() - began < 2


def test_huge_input_is_refused_or_left_as_text():
    with pytest.raises(InputError, match="limit"):
        read("#" * 2_000_000)
    assert read("a = " + "9" * 5_000) == {"a": "9" * 5_000}


def test_tables_know_their_lines():
    top = read('a = """\n\n"""\nb = [\n1]\n\n[[rules]]\nAdd = 1\n[[rules]]\nset = {\nc = 1}')
    first, second = pickle.loads(pickle.dumps(top))["rules"]
    assert top.where() == Location("house.toml")
    assert top.where("absent") == Location("house.toml", None, "absent")
    assert top.where("b") == Location("house.toml", 4, "b")
    assert first.where().line == first.where("absent").line == 7
    assert first.where("ADD") == Location("house.toml", 8, "rules.1.add")
    assert second["set"].where("c") == Location("house.toml", 11, "rules.2.set.c")


def test_each_table_in_a_list_knows_its_own_line():
    studies = read("study = [\n{kind = run},\n{kind = sweep},\n]")["study"]
    assert [study.where().line for study in studies] == [2, 3]


def test_a_table_with_no_heading_of_its_own_has_the_line_that_first_names_it():
    top = read("\na.b.c = 1\na.d = 2\n[e.f]\n[e]")
    assert top.lines == {"a": 2, "e": 4}
    assert top["a"].lines == {"b": 2, "d": 3}


def test_a_misspelt_key_is_named_with_the_nearest():
    section = read("shed = 1\npionts = 2")
    section.only(["shed", "pionts", "unused"])
    with pytest.raises(InputError, match=r"line 2: Unknown weight 'pionts'\. Did you mean 'points"):
        section.only(["shed", "points"], "weight")


def test_the_corners_of_toml_read_as_tomllib_reads_them():
    text = "\n".join([
        "numbers = [0x1f, 0o7, 0b1, 1_000, +1, -0.5, 1e3, inf, [0,1,10], []]",
        "times = [1979-05-27 07:32:00Z, 1979-05-27,07:32:00]",
        r'escapes = "\"a\" \\ \u00e9"',
        'long = """\none \\\n   line ""with"" \\t# quotes"""""',
        "raw = '''\n[a]\n'b' = \\n''''",
        "a . b.'c.d' = {e.f = 1, e.g = {}}",
        "a.h = true#comment",
        "[x.y]\n'' = 0\nz = 1\n[x]\nw = 2",
        "[[p]]\n[p.q]\nr = 1\n[[p.s]]\n[[p]]\n[p.q]\nr = 2",
    ])  # fmt: skip
    assert read(text) == tomllib.loads(text)


keys = st.text("abc1", min_size=1, max_size=3)
scalars = (
    st.integers()
    | st.floats(allow_nan=False)
    | st.booleans()
    | st.dates()
    | st.text(st.sampled_from("ant é#=:,.'\"\\[]{}“”\xa0"), max_size=8)
)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)


def inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", # [\n".join(map(inline, value)) + "]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)


def with_headings(table, path=""):
    tables = {key: value for key, value in table.items() if isinstance(value, dict)}
    text = "".join(f"{key} = {inline(v)} # '\n" for key, v in table.items() if key not in tables)
    for key, inner in tables.items():
        text += f"[{path}{key}]\n" + with_headings(inner, f"{path}{key}.")
    return text


@seeded
@given(st.dictionaries(keys, values, max_size=4))
def test_valid_toml_reads_as_tomllib_reads_it(table):
    text = with_headings(table)
    assert repr(read(text)) == repr(tomllib.loads(text))


PIECES = [*"[]{}=:,.#\"'\\\n\r \xa0“’a1", "[[a]]\n", "[a.b]\n", "\na = ", "\na.b = ", '"""', "0x"]


@seeded
@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_any_text_gives_a_table_or_an_error_with_its_line(text):
    for start in ("", "b = ", "b = [", "b = {"):
        try:
            table = read(start + text)
        except InputError as error:
            assert re.match(r"house\.toml, line \d+: .*\w", str(error))
        else:
            assert isinstance(table, TomlTable) and table.lines.keys() == table.keys()


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        (r'"rules\easy.toml"', r"rules\easy.toml"),
        (r'"rules\x41.toml"', r"rules\x41.toml"),
        (r'"rules\\easy.toml"', r"rules\easy.toml"),
        ("12:30", "12:30"),
    ],
)
def test_a_file_means_the_same_to_a_python_that_reads_toml_1_1(typed, text, monkeypatch):
    loads = tomllib.loads

    def newer_loads(toml):
        """Stand in for Python 3.15, on these few texts."""
        toml = re.sub(r"(?<!\\)\\e", r"\\u001b", toml)
        toml = re.sub(r"(?<!\\)\\x", r"\\u00", toml)
        return loads(toml.replace("= 12:30", "= 12:30:00"))

    monkeypatch.setattr(tomllib, "loads", newer_loads)
    assert read_text(f"extends = {typed}", "house.toml") == {"extends": text}
