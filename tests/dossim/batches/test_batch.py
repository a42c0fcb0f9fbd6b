"""Batch files: reading them, checking them first, and playing only what is new."""

import json
import shutil
from pathlib import Path

import pytest

import dossim
from dossim.batch_files import read_batch
from dossim.batches import slug
from tests import commands
from tests.commands import essence, files_in, interrupt, invoke

pytestmark = pytest.mark.usefixtures("in_empty_folder")

FILE, OUT = Path("my plans/night.toml"), Path("my plans/dossim-results/night")
TWO_STUDIES = """\
[defaults]
games = 200
players = ["greedy", "random"]
[[study]]
kind = "run"
rules = "house.toml"
save_games = "games.csv"
[[study]]
kind = "tournament"
"""


def write(text):
    FILE.parent.mkdir(exist_ok=True)
    FILE.with_name("house.toml").write_text("hand_size = 5")
    FILE.write_text(text, "utf-8")
    return FILE


def options_read(text):
    return [{k: v for k, v in each.options.items() if v != {}} for each in read_batch(write(text))]


def played_by_batch(caplog):
    caplog.clear()
    with caplog.at_level("INFO", "dossim"):
        dossim.batch(FILE, report=False)
    return [line.split()[0] for line in caplog.messages if line.endswith(": playing")]


@pytest.mark.slow
def test_a_batch_gives_what_the_single_studies_give():
    results = dossim.batch(
        write(f"seed = 4\n{TWO_STUDIES}".replace("[defaults]", "")), report=False
    )
    alone = dossim.run(["greedy", "random"], games=200, seed=4, rules=FILE.with_name("house.toml"))
    assert list(results) == ["run greedy random", "tournament greedy random"]
    assert essence(results["run greedy random"].to_dict()) == essence(alone.to_dict())
    assert FILE.with_name("games.csv").exists()


@pytest.mark.slow
def test_only_what_has_changed_is_played_again(caplog):
    write(TWO_STUDIES)
    assert played_by_batch(caplog) == ["run", "tournament"]
    before = files_in(FILE.parent)
    assert played_by_batch(caplog) == []
    assert files_in(FILE.parent) == before
    FILE.with_name("house.toml").write_text("hand_size = 6")
    assert played_by_batch(caplog) == ["run"]
    FILE.with_name("games.csv").unlink()
    assert played_by_batch(caplog) == ["run"]
    inserted = '[[study]]\nkind = "sweep"\nsettings = "row_size=1,2"\nskilled = "tuned"\n[[study]]'
    FILE.write_text(TWO_STUDIES.replace("[[study]]", inserted, 1))
    assert played_by_batch(caplog) == ["sweep"]


def test_an_interrupted_batch_goes_on_and_its_index_says_where_it_stands():
    write('[[study]]\nname = "<b>Zoë"\nkind = tournament\nplayers = greedy, random\ngames = 900')
    assert interrupt(dossim.batch, FILE).endswith("dossim batch 'my plans/night.toml'")
    assert "This batch is incomplete" in (OUT / "index.html").read_text("utf-8")
    (study,) = json.loads(invoke("batch", FILE, "--json"))["studies"]
    assert study["timing"]["resumed"] and study["complete"]
    index = (OUT / "index.html").read_text("utf-8")
    assert "incomplete" not in index and "<b>" not in index
    assert 'href="b-zoe/report.html"' in index
    assert (OUT / "b-zoe/report.html").exists()


@pytest.mark.slow
def test_a_strategy_that_fails_in_play_does_not_stop_the_other_studies():
    commands.write_plug_in(FILE.parent)
    FILE.with_name("weights.py").write_text("def worth(move):\n    return 1 / move.is_double")
    write(TWO_STUDIES.replace('kind = "run"', 'kind = "run"\nplayers = ["mine.py", "greedy"]'))
    with pytest.raises(dossim.InputError, match=r"(?s)1 of the 2 studies failed.*ZeroDivision"):
        dossim.batch(FILE, report=False)
    assert dossim.load(OUT / "tournament-greedy-random").complete


def test_a_batch_leaves_other_results_in_its_folder_alone():
    dossim.run(["greedy", "greedy"], games=4, out=OUT / "run-greedy-random", report=False)
    with pytest.raises(dossim.InputError, match="another study"):
        dossim.batch(write(TWO_STUDIES))


def test_folders_have_names_that_any_file_system_can_hold():
    assert slug("Kids' tablé (2)") == "kids-table-2"
    assert slug("дом").isascii() and slug("дом") != slug("стол")


HAND_SIZES = {"Hand size +1": 8, "Hand size -1": 6, "hand size 1": 1}


def folders_after_batch(*names, sizes=HAND_SIZES):
    """Run a batch of these studies. Return each one's folder, and the time of its result."""
    studies = [f'[[study]]\nname = "{name}"\nset.hand_size = {sizes[name]}\n' for name in names]
    results = dossim.batch(write("kind = run\ngames = 4\n" + "".join(studies)), report=False)
    assert [results[name].rules.hand_size for name in names] == [sizes[name] for name in names]
    folders = {name: Path(results[name].to_dict()["output"]["directory"]) for name in names}
    return {
        name: (at.name, (at / "result.json").stat().st_mtime_ns) for name, at in folders.items()
    }


@pytest.mark.slow
def test_names_that_differ_keep_separate_folders_as_studies_are_added_and_moved():
    plus, minus, one = HAND_SIZES
    first = folders_after_batch(plus, minus)
    second = folders_after_batch(one, minus, plus)
    assert first.items() < second.items()
    assert len({folder for folder, _ in second.values()}) == 3
    assert folders_after_batch(minus) == {minus: first[minus]}
    assert folders_after_batch(plus, one, minus) == second


def test_a_study_keeps_its_folder_when_one_of_a_like_name_is_put_first():
    plus, minus, _ = HAND_SIZES
    alone = folders_after_batch(plus)
    assert alone[plus][0] == "hand-size-1"
    both = folders_after_batch(minus, plus)
    assert both[plus] == alone[plus]
    edited = folders_after_batch(minus, plus, sizes=HAND_SIZES | {plus: 9})
    assert (edited[plus][0], edited[minus]) == ("hand-size-1", both[minus])


@pytest.mark.parametrize(
    "name", ["games.csv", "dossim-results/night/run-greedy-random/tables/seats.csv"]
)
def test_an_edited_file_stops_only_the_study_that_would_replace_it(name, caplog):
    edited = write(TWO_STUDIES).parent / name
    played_by_batch(caplog)
    edited.write_text("mine")
    assert played_by_batch(caplog) == []
    FILE.with_name("house.toml").write_text("hand_size = 6")
    with pytest.raises(dossim.InputError, match=rf"line 4: .*{edited.name} has been .*--overwrite"):
        dossim.batch(FILE, report=False)
    assert edited.read_text() == "mine"
    dossim.batch(FILE, report=False, overwrite=True)
    assert edited.read_text() != "mine"


def test_a_study_that_saves_its_games_is_skipped_however_the_batch_file_is_named():
    dossim.batch(write(TWO_STUDIES), report=False)
    before = files_in(FILE.parent)
    dossim.batch(FILE.parent / ".." / FILE, report=False)
    assert files_in(FILE.parent) == before


def test_a_file_made_while_an_earlier_study_plays_fails_only_its_own_study():
    rows = write(TWO_STUDIES + 'save_games = "later.csv"').with_name("later.csv")
    with (
        commands.before_chunk(1, lambda: rows.write_text("mine")),
        pytest.raises(dossim.InputError, match=r"(?s)1 of the 2 .*later\.csv already exists"),
    ):
        dossim.batch(FILE, report=False)
    assert rows.read_text() == "mine"
    assert dossim.load(OUT / "run-greedy-random").complete


KINDS = """
[[study]]
kind = run
[[study]]
kind = tournament
[[study]]
kind = compare
variants = first-out
[[study]]
kind = tune
[[study]]
kind = handicap
weak = child
strong = casual
"""


@pytest.mark.parametrize(
    ("typed", "meanings"),
    [
        ("4", [None, "table_size", "table_sizes", "table_size", None]),
        ("[4]", [None, "table_size", "table_sizes", "table_size", None]),
        ("[2, 3]", [None, None, "table_sizes", None, None]),
        ("2, 3", [None, None, "table_sizes", None, None]),
        ('["greedy", "random"]', ["players", "players", None, None, None]),
    ],
)
def test_a_default_for_players_goes_to_the_studies_that_it_suits(typed, meanings):
    for options, meaning in zip(options_read(f"players = {typed}{KINDS}"), meanings, strict=True):
        assert options.keys() & {"players", "table_size", "table_sizes"} == {meaning} - {None}


@pytest.mark.parametrize(
    ("defaults", "lines"),
    [
        ("", "players = [child, casual, planner]"),
        ("", "weak = child;strong = casual;players = [planner]"),
        ("players = [child, casual, planner]", ""),
        ("weak = random;strong = tuned", "players = [child, casual, planner]"),
    ],
)
def test_a_handicap_takes_its_table_from_players(defaults, lines):
    text = f"[defaults];{defaults};[[study]];kind = handicap;{lines}".replace(";", "\n")
    (options,) = options_read(text)
    assert [options["weak"], options["strong"], *options["players"]] == [
        "child",
        "casual",
        "planner",
    ]


def test_a_study_overrides_the_defaults_and_adds_to_their_set():
    text = (
        "games = 9\nset = hand_size=5,decks=2\n[[study]]\nkind = run\nprecision = 1\nset.decks = 3"
    )
    assert options_read(text) == [{"precision": 1, "set": {"hand_size": 5, "decks": 3}}]


@pytest.mark.parametrize(
    ("last_study", "message"),
    [
        ("kind = rnu", "line 11: Unknown kind of study 'rnu'. Did you mean 'run'"),
        ("games = 5", "line 10: The study has no kind"),
        ("kind = run\ngame = 5", "line 12: Unknown option of run 'game'. Did you mean 'games'"),
        ("kind = run\ngames = lots", "line 12: games must be a whole number"),
        ("kind = run\nplayers = [gredy, random]", "line 12: Unknown strategy 'gredy'"),
        ("kind = run\nplayers = 4", "line 12: players cannot be '4' here. Name them"),
        ("kind = tune\nplayers = 11", "line 12: players must be a whole number from 2 to 10"),
        ("kind = run\nset = hand_sise=3", "line 12: Unknown rule 'hand_sise'"),
        ("kind = run\nworkers = 2", "line 12: .* workers belongs to the command"),
        ("kind = compare", "line 10: This study needs a line that begins variants ="),
        ("kind = run\nsave_games = games.csv", "line 10: An earlier study also writes"),
        ("kind = run\nname = run greedy random", "line 10: An earlier study also writes"),
        (
            "kind = run\nsave_games = dossim-results/night/run-greedy-random/tables/seats.csv",
            "line 10: Cannot save .* is one of the files of the results",
        ),
        ("kind = run\nplayers = [bad.py, greedy]", r"(?s)line 10: .*cannot be compiled"),
    ],
)
def test_a_fault_in_the_last_study_is_named_before_the_first_game(last_study, message):
    write(f"{TWO_STUDIES}[[study]]\n{last_study}")
    FILE.with_name("bad.py").write_text(commands.PLUG_IN.replace("import weights", ""))
    with pytest.raises(dossim.InputError, match=message):
        dossim.batch(FILE)
    assert not OUT.exists()


@pytest.mark.parametrize(
    ("default", "message"),
    [
        ("weak = child", "No study in the file can use weak"),
        ("players = 3", "No study in the file can use players = 3"),
        ("name = x", "Studies cannot share name"),
        ("gmaes = 3", "Did you mean 'games'"),
    ],
)
def test_no_default_is_silently_ignored(default, message):
    with pytest.raises(dossim.InputError, match=f"line 2: .*{message}"):
        options_read(f"[defaults]\n{default}\n[[study]]\nkind = run")


def test_too_many_studies_are_refused():
    with pytest.raises(dossim.InputError, match="1 to 1,000 studies"):
        options_read("[[study]]\nkind = run\n" * 1_001)


@pytest.mark.slow
def test_the_example_plays():
    shutil.copytree(Path(__file__).parents[3] / "examples/rules", FILE.with_name("rules"))
    text = (Path(__file__).parents[3] / "examples/batch.toml").read_text("utf-8")
    small = text.replace("20_000", "20").replace("precision = 1", "precision = 20")
    small = small.replace("[defaults]", '[defaults]\nskilled = "tuned"')  # It needs no training.
    assert len(dossim.batch(write(small), report=False)) == text.count("[[study]]")
