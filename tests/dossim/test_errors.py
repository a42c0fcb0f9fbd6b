"""Bad input gets a clear error before any game, and the parsers know no other way to fail."""

import os
import pickle
import shlex
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import dossim
from dossim.batch_files import keys_of, read_batch
from dossim.batches import entry_for
from dossim.execution.outputs import RunOptions
from dossim.kinds import kind_named
from dossim.studies import plan_study
from dossim.studies.targets import read_target
from simulator.results.folders import Folder
from strategies.players import Roster
from strategies.specs import with_settings
from tests.commands import STUDIES, before_chunk, invoke
from tests.refusals import unless_refused

pytestmark = pytest.mark.usefixtures("in_empty_folder")
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("run gredy random", "Unknown strategy 'gredy'. Did you mean 'greedy'"),
        ("run greedy:slipp=1 random", "Did you mean 'slip'"),
        ("run --set hand_sise=3", "Did you mean 'hand_size'"),
        ("run --set hand_size=99", "hand_size must be a whole number from 1 to 30"),
        ("run --set hand_size=30", "The deck is too small"),
        ("run greedy", "A table seats 2 to 10 players, not 1"),
        ("run --out file", "file is a file"),
        ("run --out file/results", "Cannot write to the folder"),
        ("run --save-games file/games.csv", "Cannot write"),
        ("run --save-games games.xlsx", r"End the name in \.csv or \.parquet"),
        ("run --games 1e11", "games must be a whole number from 1 to 10,000,000,000"),
        ("run --seed 9007199254740992", "seed must be"),
        ("run --workers 0", "workers must be"),
        ("run --scheduler ' '", "address is empty"),
        ("sweep target_score=1..10000", "900 values at most"),
        ("sweep target_score=1..100 hand_size=1..10", "900 cells at most"),
        ("sweep hand_size=1..20 target_score=1..50", "900 cells at most"),
        ("sweep hand_size=28..30", "The deck is too small"),
        ("compare hand_size=30", "The deck is too small"),
        ("tune --save file/mine.toml", "Cannot write"),
        ("resume nowhere", "There are no results in nowhere"),
        ("report nowhere", "There are no results in nowhere"),
    ],
)
def test_bad_input_is_refused_before_any_game(typed, message):
    Path("file").touch()
    with before_chunk(0, pytest.fail), pytest.raises(dossim.InputError, match=message):
        invoke(*shlex.split(typed))
    assert os.listdir() == ["file"]


def test_a_misspelt_keyword_is_named():
    with pytest.raises(dossim.InputError, match="Did you mean 'workers'"):
        dossim.run(worker=2)


SKIP = {"when": "played", "do": "skip"}
DRAW_11 = {"when": "played", "do": "draw", "amount": 11}


@pytest.mark.parametrize(
    ("kind", "options", "option", "field"),
    [
        ("run", {"games": "lots"}, "games", "games"),
        ("run", {"players": ["gredy", "random"]}, "players", "players"),
        ("run", {"players": ["greedy:slip=2", "random"]}, "players", "slip"),
        ("run", {"rules": "simplifed"}, "rules", "rules"),
        ("run", {"rules": {"effects": [SKIP, DRAW_11]}}, "rules", "effects.2.amount"),
        ("run", {"rules": {"effects": [{"do": "skip"}]}}, "rules", "effects.1.when"),
        ("run", {"set": "Hand-Size=99"}, "set", "hand_size"),
        ("run", {"set": "hand_sise=5"}, "set", "hand_sise"),
        ("run", {"set": {"elimination": True}}, "set", "elimination"),
        ("run", {"set": "cards=[{name=A}],cards.A.copies=11"}, "set", "cards.1.copies"),
        ("compare", {"variants": ["decks=2", "row_size=0"]}, "variants", "row_size"),
        ("compare", {"variants": "decks=2", "table_sizes": [2, 11]}, "table_sizes", "table_sizes"),
        ("sweep", {"settings": ["decks=1,2", "rounds=4..2"]}, "settings", "rounds"),
        ("sweep", {"settings": "decks=1,2", "want": "minutes=9"}, "want", "want"),
        ("sweep", {"settings": "decks=1,2", "play": "gredy"}, "play", "play"),
        ("advise", {"hand": "R3 X", "row": "R7"}, "hand", "hand"),
        ("advise", {"hand": "R3", "row": "R7", "opponents": "0"}, "opponents", "opponents"),
        ("run", {"players": "greedy"}, None, None),
    ],
)
def test_an_error_names_its_option_and_its_field(kind, options, option, field):
    with pytest.raises(dossim.InputError) as caught:
        getattr(dossim, kind)(**options)
    error = caught.value
    assert (error.option, error.field, error.file, error.line) == (option, field, None, None)


def test_an_error_in_a_file_has_the_line_at_which_it_is_mended():
    Path("house.toml").write_text("[[effects]]\nwhen = played\ndo = draw\namount = 11")
    Path("night.toml").write_text("[[study]]\nkind = run\nrules = house.toml")
    with pytest.raises(dossim.InputError) as caught:
        dossim.batch("night.toml")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.field) == ("house.toml", 4, "effects.1.amount")
    assert error.reason.startswith("amount must be")
    assert str(error) == f"night.toml, line 3: house.toml, line 4: {error.reason}"


def made_of(*pieces):
    """Text that is nearly right, which reaches further into a parser than any text does."""
    piece = st.sampled_from([*pieces, *NUMBERS, *",=: []\"'"]) | st.text(max_size=2)
    return st.lists(piece, max_size=6).map("".join)


NUMBERS = ["0", "1", "2", "5", "0.5", "-1", "1e999", "1e-999", "nan", "9" * 30, "3k"]


@seeded
@given(
    st.sampled_from(["", "greedy", "greedy:slip=", "wild-hoarder:release_at=", "expert:", "C:\\"]),
    made_of("label=", "cards=", "rollouts=", ".py", ".toml", "::", "~", "<f>", "/"),
)
def test_a_player_is_read_or_refused(start, rest):
    if player := unless_refused(Roster().player, start + rest):
        assert 0 <= player.traits.slip <= 1
        assert Roster().player(with_settings(player.spec, {})).identity == player.identity


@seeded
@given(
    st.sampled_from(["hand_size=", "1.slip=", "players=", "colour_bonus=", "number_copies=", ""]),
    made_of("..", "0..1:", "2..4", "off", "1.label="),
)
def test_a_sweep_is_refused_or_is_planned_the_same_from_its_own_record(key, values):
    def planned(settings):
        return plan_study(kind_named("sweep"), Roster(), {"settings": settings}).study

    if first := unless_refused(planned, key + values):
        assert planned(first.arguments["settings"]).notes == first.notes


@seeded
@given(st.sampled_from(["minutes=", "comebacks=", "1.wins=", ""]), made_of("..", "%", "1..", "..2"))
def test_a_target_is_read_or_refused(metric, bounds):
    if want := unless_refused(read_target, metric + bounds):
        ends = [end for end in (want["low"], want["high"]) if end is not None]
        assert ends and ends == sorted(ends)


def games_read(typed):
    return kind_named("run").read({"games": typed})["games"]


@seeded
@given(made_of("M", "k", "e", "_", "."))
def test_a_number_of_games_is_read_or_refused(typed):
    if games := unless_refused(games_read, typed):
        assert type(games) is int and 1 <= games <= 10**10


@pytest.mark.parametrize("typed", ["250000", "2.5e5", "250k", "0.25M", "250_000", "250,000"])
def test_the_ways_to_write_a_number_of_games(typed):
    assert games_read(typed) == 250_000


ODD_VALUES = [
    *("true", "-1", "2", "0.5", "nan", "1979-05-27", "[]", "[[1]]", "[true, 2]", '["greedy", 2]'),
    *(
        "{}",
        "{a = 1}",
        "{hand_size = {}}",
        "[{name = []}]",
        '""',
        '"\\u0000.csv"',
        '"\\u0000.toml"',
    ),
    *('"~nobody/\\u0000"', f'"{"x" * 300}.csv"', f'"{"x" * 300}.toml"', '","'),
]


@pytest.mark.parametrize("kind", STUDIES)
def test_any_value_for_any_key_of_a_batch_is_read_or_refused_with_its_line(kind):
    file = Path("night.toml")
    for key in keys_of(kind_named(kind)):
        lines = {name: repr(value) for name, value in STUDIES[kind].items()} | {"kind": kind}
        for value in ODD_VALUES:
            study = "".join(f"\n{name} = {text}" for name, text in (lines | {key: value}).items())
            file.write_text(f"[[study]]{study}", "utf-8")
            try:
                entry_for(read_batch(file)[0], file, Folder("out"), RunOptions())
            except dossim.InputError as error:
                assert str(error).startswith("night.toml, line ")
