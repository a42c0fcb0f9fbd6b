"""Presets and rule files, with name and extends."""

import tomllib
from pathlib import Path

import pytest

from simulator.config.toml_files import read_text
from simulator.errors import InputError
from simulator.rules.files import MAX_EXTENDS, load_rules, rules_as_file
from simulator.rules.options import OPTIONS, PRESETS, Rules

EXAMPLES = Path(__file__).parents[3] / "examples" / "rules"


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def test_rules_come_from_nothing_a_preset_a_mapping_or_themselves():
    assert load_rules(None).name == "official"
    assert load_rules("No_Color Bonus") is PRESETS["no-colour-bonus"]
    assert load_rules(Rules(decks=2)) == Rules(decks=2)
    mapping = {"Hand Size": "5", "extends": "first-out"}
    assert load_rules(mapping) == Rules(hand_size=5, single_round=True)


def test_a_file_extends_another_beside_it_and_is_named_after_itself(tmp_path):
    write(tmp_path / "sub" / "base.toml", "name = Base\nextends = first-out\ndecks = 2\ncolors = 2")
    write(tmp_path / "sub" / "middle.toml", "extends = base.toml\ncolours = 3")
    write(tmp_path / "Zoë's rules.toml", 'extends = "sub\\middle.toml"\nhand size = 5.0')
    rules = load_rules("Zoë's rules.toml", tmp_path)
    assert rules == Rules(single_round=True, decks=2, colours=3, hand_size=5)
    assert rules.name == "Zoë's rules"
    assert load_rules(tmp_path / "sub" / "base.toml").name == "Base"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hand_sise = 5", "Did you mean 'hand_size'"),
        ("extend = official", "Did you mean 'extends'"),
        ("hand_size = 50", "from 1 to 30"),
        ("hand_size = 5,5", "not '5,5'"),
        ("target_score = 1.000", "not '1.000'"),
        ("turn_limit = 100000", "Lower one"),
        ("[rules]\nhand_size = 5", "no heading"),
        ('name = ""', "one line of text"),
        ("extends = simplifed", "Did you mean 'simplified'"),
        ("extends = absent.toml", "no file"),
        ("extends = [official]", "one preset or rule file"),
        ("extends = ./house.toml", "loop: house.toml extends house.toml"),
    ],
)
def test_errors_name_the_file_and_line(tmp_path, line, cause):
    with pytest.raises(InputError, match=rf"house\.toml, line 2: .*{cause}"):
        load_rules(write(tmp_path / "house.toml", f"decks = 1\n{line}"))


def test_an_empty_file_is_not_taken_for_the_official_rules(tmp_path):
    with pytest.raises(InputError, match=r"house\.toml is empty"):
        load_rules(write(tmp_path / "house.toml", "\n"))


def test_an_error_in_an_extended_file_names_that_file(tmp_path):
    write(tmp_path / "base.toml", "\n\ndecks = 9")
    with pytest.raises(InputError, match=r"base\.toml, line 3: decks"):
        load_rules(write(tmp_path / "house.toml", "extends = base.toml"))


def test_rules_inside_another_file_are_located_there():
    with pytest.raises(InputError, match=r"^batch\.toml, line 2: decks"):
        load_rules(read_text("[rules]\ndecks = 9", "batch.toml")["rules"])


def test_a_chain_of_files_has_a_limit(tmp_path):
    for link in range(MAX_EXTENDS):
        write(tmp_path / f"{link}.toml", f"extends = {link + 1}.toml")
    write(tmp_path / f"{MAX_EXTENDS}.toml", "decks = 2")
    assert load_rules("1.toml", tmp_path).decks == 2
    with pytest.raises(InputError, match=f"At most {MAX_EXTENDS} files"):
        load_rules("0.toml", tmp_path)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("no-colour-bonsu", "Did you mean 'no-colour-bonus'"),
        ("house", "Did you mean 'house.toml'"),
        ("", "Choose from: official"),
        ("~\0", "Unknown rule set"),
        (5, "must be a preset"),
        ({"colours": 1, "colors": 2}, "given twice"),
        ({5: 5}, "Unknown rule"),
    ],
)
def test_a_source_that_is_not_rules_is_explained(tmp_path, source, cause):
    write(tmp_path / "house.toml", "decks = 2")
    with pytest.raises(InputError, match=cause):
        load_rules(source, tmp_path)


@pytest.mark.parametrize("rules", [*PRESETS.values(), Rules(name='"Zoë" \\n #1 🂡', decks=2)])
def test_rules_written_as_a_file_read_back_and_a_copy_of_a_preset_is_renamed(tmp_path, rules):
    text = rules_as_file(rules)
    again = load_rules(write(tmp_path / "copy.toml", text))
    assert again == rules
    assert again.name == ("copy" if rules.name in PRESETS else rules.name)
    assert set(OPTIONS) <= set(tomllib.loads(text))


def test_the_examples_are_valid_toml_and_all_differ():
    paths = list(EXAMPLES.glob("*.toml"))
    for path in paths:
        assert load_rules(path) == load_rules(tomllib.loads(path.read_text(encoding="utf-8")))
    assert len({*map(load_rules, paths)} - {*PRESETS.values()}) == len(paths) >= 5
