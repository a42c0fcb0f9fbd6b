"""Every study with new cards, effects, answers and teams, and the command that reproduces it."""

import json
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

import dossim
from dossim.execution.planning import StudyContext
from dossim.studies.axes import Variations, axis_text, read_axes
from dossim.studies.design.space import Space
from simulator.rules.additions import locate
from simulator.rules.changes import changes_text, read_changes
from simulator.rules.entries import fields_of
from simulator.rules.files import load_rules
from strategies.players import Roster
from tests.commands import FIGHTING_RULES, essence, interrupt, invoke
from tests.source_copies import HOME

pytestmark = pytest.mark.slow

QUICK = ["--seed", 1, "--workers", 1, "--json", "--no-report"]
UNTRAINED = "--play greedy --skilled tuned"  # Learners for each rule set would take long.
EXAMPLES = sorted((HOME / "examples" / "rules").glob("*.toml"))


@pytest.fixture(autouse=True)
def files(in_empty_folder):
    shutil.copy(HOME / "examples" / "rules" / "party.toml", ".")
    Path("house.toml").write_text(FIGHTING_RULES, "utf-8")


def played(line):
    return json.loads(invoke(*shlex.split(line), *QUICK))


def rules_played(folder):
    return [table.rules for table in dossim.load(folder)._study.tables]


def evidence(folder):
    return [table.tally.to_json() for table in dossim.load(folder)._study.tables]


@pytest.mark.parametrize(
    "line",
    [
        "run greedy casual greedy random --games 8",
        f"compare cards.Skip.copies=3 effects.2=off {UNTRAINED} --players 4 --games 4",
        f"compare party.toml official {UNTRAINED} --players 4 --games 4",
        f"sweep effects.1.amount=1..3 cards.skip.points=0,9 {UNTRAINED} --games 4",
        f"sweep effects.1.cards=4..5,[red,#] {UNTRAINED} --games 4",
        f"sweep effects.1.optional=on,off 'effects.1.if=turn > 2,turn == 4' {UNTRAINED} --games 4",
        f"sweep answers.Stack.add=1..3 {UNTRAINED} --games 4",
        "cards --play casual --games 4",
        "tournament greedy casual random --games 4",
        "handicap random greedy --games 16",
        "tune --save mine.toml --generations 1 --games 4",
        "advise --hand 'R-Skip, blue skip, R7, swap' --row 'R3 G-Skip' --rollouts 4",
    ],
    ids=lambda line: "-".join(line.split()[:2]),
)
def test_a_study_is_reproduced_by_its_command_without_the_rule_file(line):
    first = played(f"{line} --rules house.toml --out first")
    assert dossim.Rules(**first["rules"]) == load_rules("house.toml")
    for path in Path().glob("*.toml"):
        path.unlink()
    again = played(first["output"]["command"].removeprefix("dossim ") + " --out again")
    assert rules_played("again") == rules_played("first")
    assert evidence("again") == evidence("first")
    assert again.get("moves") == first.get("moves")


def test_a_variant_and_a_sweep_change_just_the_field_named():
    rules = load_rules("house.toml")
    played(f"sweep effects.1.amount=1..3 --rules house.toml {UNTRAINED} --games 1 --out a")
    assert {each.effects[0].amount for each in rules_played("a")} == {1, 2, 3}
    played(f"compare cards.Skip.copies=3 --rules house.toml {UNTRAINED} --games 1 --out b")
    assert set(rules_played("b")) == {rules, rules.replace(**{"cards.Skip.copies": 3})}


@pytest.mark.parametrize(
    ("axis", "values"),
    [
        ("answers.stack.add=1..3", [1, 2, 3]),
        ("answers.Nope.with=7,[Nope,Discard All]", [[7], ["Nope", "Discard All"]]),
        ("effects.Seven swap.optional=on,off", [True, None]),
        ("effects.no-finishing-on-a-smash.up_to=2,3", [2, 3]),
        ("effects.Mercy.if=cards_held>=9,cards_held>=12", ["cards_held>=9", "cards_held>=12"]),
        ("effects.10.amount=-20..-5:5", [-20, -15, -10, -5]),
        ("cards.discard all.copies=0,2", [0, 2]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_sweep_and_a_design_reach_the_fields_of_effects_and_answers(axis, values):
    showdown = load_rules(HOME / "examples" / "rules" / "showdown.toml")
    rules = showdown.replace(effects=[*showdown.effects, {"when": "no-match", "do": "score"}])
    varied = variations_of(axis, rules)
    ((key, tried),) = varied.axes.items()
    place, field = locate(key, rules.entries(key))
    tables = [varied.table({key: value}) for value in tried]
    assert [fields_of(each.rules.entries(key)[place]).get(field) for each in tables] == values
    assert variations_of(axis_text(key, tried), rules).axes == varied.axes
    space = Space.of(varied, pace=1)
    unchanged = [not space.changes((index,)) for index in range(space.size)]
    assert sum(unchanged) == sum(each.rules == rules for each in tables)


def variations_of(axis, rules):
    context = StudyContext.read(Roster(), rules, None, 1)
    return Variations(context, ["greedy"], 3, read_axes(context, [axis], ["greedy"]))


def test_a_variant_that_changes_a_card_along_with_its_effect_can_be_typed():
    before = load_rules("house.toml")
    after = before.replace(cards=[{"name": "Other"}], effects=before.effects[:1])
    assert before.replace(**read_changes(changes_text(before, after))) == after
    effect = {"when": "laid", "cards": ["R-Swap"], "do": "count"}
    after = before.replace(**{"cards.Swap.wild": False}).replace(effects=[effect])
    assert before.replace(**read_changes(changes_text(before, after))) == after


@pytest.mark.parametrize(("team_size", "players"), [(2, 8), (3, 9), (5, 10)])
def test_the_usual_players_form_as_many_teams_as_fit(team_size, players):
    assert len(next(dossim.replay(set={"team_size": team_size}))["seating"]) == players


def test_a_study_warns_only_of_what_cannot_matter_at_any_of_its_tables():
    def warnings(rules, sizes):
        options = {"play": "greedy", "skilled": "tuned", "games": 20, "seed": 1, "workers": 1}
        return " ".join(dossim.compare(rules, table_sizes=sizes, **options).to_dict()["warnings"])

    duel = dossim.Rules(effects=[{"when": "played", "if": "players == 2", "do": "draw"}])
    assert "never" not in warnings(duel, [2, 4])
    assert warnings(duel, 4).count("never") == 2  # It never matters, since its `if` never holds.
    assert "Reverse" not in warnings(HOME / "examples" / "rules" / "action-cards.toml", 4)


def test_advice_reads_new_cards_in_words():
    moves = played("advise --hand 'red skip' --row 'R3 G-Skip' --rules party.toml --rollouts 2")
    texts = {move["text"] for move in moves["moves"]}
    assert texts == {"Play R-Skip on R3", "Play R-Skip on G-Skip", "Draw a card"}


def test_legal_matches_has_triples_and_new_cards():
    cards = [{"name": "Skip"}, {"name": "Twelve", "number": 12}]
    rules = dossim.Rules(cards=cards, triple_match=True, double_match="product")
    assert set(dossim.legal_matches("R4 R4 R4 B3, green skip", "R-Twelve G9", rules)) == {
        ("R-Twelve", ("R4", "R4", "R4"), True),
        ("R-Twelve", ("B3", "R4"), False),
        ("G9", ("G-Skip",), False),
    }


@pytest.mark.parametrize(
    "line",
    [
        'set = "cards.Skip.copies=3,effects.3.amount=4"',
        "set = { cards.Skip.copies = 3, effects.3.amount = 4 }",
        'set = { "cards.Skip.copies" = 3, "effects.Draw two.amount" = 4 }',
        "set.cards.Skip.copies = 3\nset.effects.3.amount = 4",
    ],
)
def test_a_batch_file_sets_the_fields_of_cards_and_effects(line):
    Path("b.toml").write_text(f"[[study]]\nkind = run\nrules = party.toml\ngames = 1\n{line}\n")
    (result,) = dossim.batch("b.toml", report=False, workers=1).values()
    assert (result.rules.cards[0].copies, result.rules.effects[2].amount) == (3, 4)


def test_a_batch_file_sweeps_and_compares_them():
    Path("b.toml").write_text(
        "rules = party.toml\ngames = 1\nplay = greedy\nskilled = tuned\nplayers = 2\n"
        "[[study]]\nkind = sweep\nsettings = { effects.3.amount = [1, 3] }\n"
        "[[study]]\nkind = compare\nvariants = [{ effects.4 = off }]\n"
    )
    sweep, compare = (r._study.tables for r in dossim.batch("b.toml", report=False).values())
    assert {table.rules.effects[2].amount for table in sweep} == {1, 3}
    assert {len(table.rules.effects) for table in compare} == {3, 4}


def test_saved_games_credit_each_partner_and_survive_a_resume():
    players = ["greedy:label==A", "casual:label=B", "casual:label=C", "greedy:label=D"]
    options = {"rules": "house.toml", "games": 400, "seed": 1, "report": False, "workers": 1}
    whole = dossim.run(players, **options, save_games="whole.csv").to_dict()
    wins = [player["wins"] for player in whole["players"]]
    counts = pd.read_csv("whole.csv").winner.value_counts()
    assert wins == [counts["'=A & B"]] * 2 + [counts["C & D"]] * 2

    interrupt(dossim.run, players, **options, save_games="games.csv", out="out", after=1)
    Path("house.toml").unlink()
    assert essence(dossim.resume("out", report=False).to_dict()) == essence(whole)
    assert Path("games.csv").read_bytes() == Path("whole.csv").read_bytes()


@pytest.mark.parametrize("file", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_is_a_game_that_finishes(file):
    result = dossim.run(["casual"] * 4, rules=file, games=100, seed=1, workers=1).to_dict()
    assert result["unfinished"] == 0
