"""The cookbook's recipes, each added to the page's first file as the page says."""

import re
from pathlib import Path

import pytest

from dossim.cli.hints import RECIPES as HINTED
from simulator.rules.files import load_rules
from simulator.rules.idle import idle_warnings

PAGE = (Path(__file__).parents[3] / "docs" / "invent-a-card.md").read_text("utf-8")
BLOCK = re.compile(r"^```toml\n(.*?)^```", re.MULTILINE | re.DOTALL)
FIRST_FILE = BLOCK.findall(PAGE)[0]
RECIPES = {text.partition("\n")[0]: BLOCK.findall(text) for text in PAGE.split("\n### ")[1:]}


def rules_with(blocks, folder):
    parts = [block.partition("[[") for block in blocks]
    options, entries = [part[0] for part in parts], ["".join(part[1:]) for part in parts]
    (folder / "mean.toml").write_text("".join([*options, FIRST_FILE, *entries]), "utf-8")
    return load_rules(folder / "mean.toml")


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_changes_the_rules_and_earns_no_warning(title, tmp_path):
    assert RECIPES[title]
    for block in RECIPES[title]:
        rules = rules_with([block], tmp_path)
        assert rules != rules_with([], tmp_path)
        for players in range(3 if rules.jump_in else 2, 7):
            assert idle_warnings(rules, players) == []


def test_the_recipes_can_all_be_added_at_once(tmp_path):
    blocks = [block for each in RECIPES.values() for block in each]
    assert len(rules_with(blocks, tmp_path).effects) == PAGE.count("[[effects]]\n")


def test_hints_lead_to_every_recipe_that_is_more_than_an_option():
    assert RECIPES.keys() ^ HINTED.keys() == {"Jump-in"}
