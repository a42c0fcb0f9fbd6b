"""PLAYER specs, traits, and files that are based on another strategy."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dossim
from simulator.running.tables import Traits
from strategies.players import read_players
from strategies.python import loading
from strategies.specs import split_spec, with_settings
from tests.strategies.playing import command, play_of, plug_in, refusal, saved

SEEDED = settings(derandomize=True, max_examples=200, deadline=None, database=None)
PIECES = ["greedy", "wild-hoarder", "slip", "label", "release_at", "0.5", "3", *":,='\"[] .\0é~"]


def player(spec):
    return read_players([spec])[0]


def test_settings_as_people_type_them():
    found = player("Wild_Hoarder: Release At = 3, slip=0.1, head-start=20, label='Mum, tired'")
    assert (found.name, found.parameters["release_at"]) == ("Mum, tired", 3)
    assert found.traits == Traits(slip=0.1, head_start=20)
    assert player("child:slip=0").traits == Traits(overlook=0.2, forget=0.15)


def test_a_windows_path_has_no_settings():
    assert split_spec(r"C:\bots\mine.py::big") == (r"C:\bots\mine.py::big", {})
    assert split_spec(r"C:\bots\mine.py::big:k=1") == (r"C:\bots\mine.py::big", {"k": "1"})


def test_repeated_names_are_numbered():
    players = read_players(["greedy", "greedy", "random:label='greedy (2)'"])
    assert [each.name for each in players] == ["greedy", "greedy (3)", "greedy (2)"]


@pytest.mark.parametrize(("typed", "chance"), [("10%", 0.1), ("7 %", 0.07), ("100%", 1), ("0%", 0)])
def test_a_chance_may_be_a_percentage(typed, chance):
    assert player(f"greedy:slip={typed}").traits.slip == chance


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("gready", "Did you mean 'greedy'?"),
        ("greedy:slipp=1", "Did you mean 'slip'?"),
        ("greedy:slip", "Write settings as greedy:slip=0.1"),
        ("mine.toml:slip", "Write settings as mine.toml:slip=0.1"),
        ("greedy:slip=2", "slip must be a number"),
        ("wild-hoarder:release_at=1.5", "release_at must be a whole number"),
        ("expert:rollouts=0", "rollouts must be a whole number from 1"),
        ("greedy:slip=101%", "slip must be a number"),
        ("greedy:cards=50%", "cards must be a whole number"),
        ("nowhere.py", "There is no file nowhere.py"),
        (7, "'7' is not a player"),
    ],
)
def test_a_bad_player_is_explained(spec, message):
    with pytest.raises(dossim.InputError) as caught:
        player(spec)
    assert message in str(caught.value)


@SEEDED
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_spec_is_read_or_clearly_refused(spec):
    try:
        assert player(spec).name
    except dossim.InputError as error:
        assert str(error).endswith((".", "?"))


@SEEDED
@given(st.text("ab,=:[('\"é", min_size=1, max_size=6).filter(lambda t: not {"'", '"'} <= set(t)))
def test_a_label_survives_being_written_into_a_spec(label):
    assert player(with_settings("greedy:slip=1", {"label": label})).name == label


def own_events(spec, kind, **options):
    events = play_of(spec, **options)
    for event in events:
        if event["event"] == "deal":
            seat = event["seating"].index("subject")
        if event["event"] == kind and event.get("seat", seat) == seat:
            yield event | {"seat": seat}


def test_always_slipping_leaves_nothing_of_the_strategy():
    assert play_of("greedy:slip=1") == play_of("blocker:slip=1") != play_of("greedy")


def test_overlook():
    doubles = [
        sum(len(event["cards"]) == 2 for event in own_events(f"greedy:overlook={chance}", "match"))
        for chance in (0, 0.8, 1)
    ]
    assert doubles[0] > doubles[1] > doubles[2] == 0


def test_forget():
    assert "call" in {event["why"] for event in own_events("greedy:forget=1", "draw")}
    assert "call" not in {event["why"] for event in own_events("greedy", "draw")}


def test_cards_and_head_start():
    deals = own_events("greedy:cards=3", "deal")
    assert {len(deal["hands"][deal["seat"]]) for deal in deals} == {3}
    ends = own_events("greedy:head_start=199", "end_game", set="round_limit=1")
    assert min(end["scores"][end["seat"]] for end in ends) >= 199


def test_a_parameter_hides_the_trait_of_its_name(tmp_path):
    path = saved(tmp_path / "mine.py", plug_in("return cards", parameters=", cards=1"))
    found = player(f"{path}:cards=99,slip=0.5")
    assert (found.parameters, found.traits) == ({"cards": 99}, Traits(slip=0.5))


def test_traits_in_a_file_are_defaults(tmp_path):
    path = saved(tmp_path / "a.toml", "[weights]\nshed = 1\n[traits]\nslip = 0.5\ncards = 4")
    assert player(f"{path}:cards=5").traits == Traits(slip=0.5, cards=5)


@pytest.mark.parametrize("source", ["wild-hoarder", "mine.py"])
def test_a_tuned_file_plays_as_its_original_does_with_those_values(tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "mine.py", plug_in("return move.shed + k * move.points", parameters=", k=0.5"))
    budget = "--generations", 2, "--games", 200, "--seed", 1, "--no-report"
    command("tune", source, "--save", "sub/x.toml", *budget)
    tuned = player("sub/x.toml")
    assert (tuned.name, tuned.parameters.keys()) == ("x", player(source).parameters.keys())
    assert play_of("sub/x.toml") == play_of((source, tuned.parameters))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('based_on = "wild-horder"', "line 1: Unknown strategy to be based on"),
        ('based_on = "a.toml"', "line 1: Unknown strategy to be based on"),
        ('based_on = "gone.py"', "line 1: There is no file"),
        ('based_on = "greedy"\n[weights]\nshed = 1', "line 2: A file with based_on sets"),
        ('based_on = "greedy"\n[parameters]\nk = 1', "line 2: greedy has no parameters"),
        ('based_on = "wild-hoarder"\n[parameters]\nrelease = 1', "line 3: Unknown parameter"),
        ('based_on = "wild-hoarder"\n[parameters]\nrelease_at = x', "line 3: release_at must be"),
    ],
)
def test_a_mistake_in_a_based_on_file(tmp_path, text, message):
    assert f"a.toml, {message}" in refusal(saved(tmp_path / "a.toml", text))


def test_a_toml_strategy_runs_only_python_that_the_user_has_named(tmp_path, monkeypatch):
    monkeypatch.setenv("DOSSIM_CACHE", str(tmp_path / "cache"))
    mark = tmp_path / "ran"
    theirs = saved(tmp_path / "theirs.py", plug_in("return 1", f"open({str(mark)!r}, 'w').close()"))
    player(saved(tmp_path / "mine.py", plug_in("return 1")))
    for source in ("theirs.py", "theirs.py::mine", "theirs.py:label=/../mine.py"):
        with pytest.raises(dossim.InputError):
            player(saved(tmp_path / "gift.toml", f'based_on = "{source}"'))
    assert not mark.exists()

    gift = saved(tmp_path / "gift.toml", 'based_on = "theirs.py"')
    assert "never runs Python that you have not named" in refusal(gift)
    player(theirs)
    monkeypatch.setattr(loading, "named_in_this_process", set())  # As at a later start,
    monkeypatch.setenv("DOSSIM_CACHE", str(tmp_path / "empty"))  # with the cache deleted.
    assert player(gift).name == "gift"


@pytest.mark.parametrize(
    ("spec", "chances"),
    [
        ("child", ["50%", "20%", "15%"]),
        ("child:slip=0.7", ["70%", "20%", "15%"]),
        ("casual:forget=0,colour_blind=0.125", ["15%", "5%", "12.5%"]),
        ("greedy:overlook=0.3,head_start=20", ["30%"]),
        ("greedy", []),
    ],
)
def test_a_player_is_described_with_their_own_mistakes(spec, chances):
    (player,) = read_players(spec)
    assert [word for word in player.entrant.about.split() if "%" in word] == chances
