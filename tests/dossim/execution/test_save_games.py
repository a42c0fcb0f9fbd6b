"""--save-games, and through it that a seed's games are the same however they are played."""

import os
from pathlib import Path

import pandas as pd
import pytest

import dossim
from dossim.studies import compare
from tests.commands import SHORT, STUDIES, before_chunk, essence, interrupt

pytestmark = pytest.mark.usefixtures("in_empty_folder")

PLAYERS = ["greedy", "casual", "random"]
RUN = {"players": PLAYERS, "games": 600, "seed": 5, "report": False}


def test_any_number_of_workers_plays_the_same_games():
    results = [dossim.run(**RUN, workers=n, save_games=f"{n}.csv").to_dict() for n in (1, 2, 7)]
    assert essence(results[0]) == essence(results[1]) == essence(results[2])
    assert len({Path(f"{n}.csv").read_bytes() for n in (1, 2, 7)}) == 1


def test_rows_add_up_to_the_result_and_match_their_replays():
    result, rows = dossim.run(**RUN, save_games="games.csv").to_dict(), pd.read_csv("games.csv")
    assert rows.game.tolist() == list(range(600))
    assert rows.deal.tolist() == [game // 3 for game in range(600)]
    assert rows.winner.value_counts().to_dict() == {p["name"]: p["wins"] for p in result["players"]}
    assert (rows.rounds.sum(), rows.turns.sum()) == (result["rounds"], result["turns"])
    for game in (0, 1, 2, 317, 599):
        row, events = rows.iloc[game], list(dossim.replay(PLAYERS, seed=5, game=game))
        seating, end = events[0]["seating"], events[-1]
        assert seating[end["winner"]] == row.winner
        assert sum(event["event"] == "end_turn" for event in events) == row.turns
        for number in (1, 2, 3):
            seat = row[f"seat_{number}"]
            assert seating[seat] == row[f"player_{number}"]
            assert end["scores"][seat] == row[f"score_{number}"]


def test_parquet_holds_the_same_rows_as_csv():
    for name in ("games.csv", "games.parquet"):
        dossim.sweep(
            ["players=2,3", "hand_size=4,5"], skilled="tuned", games=20, **SHORT, save_games=name
        )
    rows = pd.read_csv("games.csv")
    pd.testing.assert_frame_equal(pd.read_parquet("games.parquet"), rows, check_dtype=False)
    assert rows.player_3.isna().equals(rows.variant.str.startswith("players=2,"))
    assert set(os.listdir()) == {"games.csv", "games.parquet"}


def test_a_comparison_names_its_variants_and_leaves_out_the_search(monkeypatch):
    monkeypatch.setattr(compare, "RETUNE_GENERATIONS", 1)
    monkeypatch.setattr(compare.Tuning, "population", 6)
    dossim.compare(**STUDIES["compare"], **SHORT, retune=True, save_games="games.csv")
    rows = pd.read_csv("games.csv")
    assert set(rows.variant) == {"baseline", "no-colour-bonus"}
    assert set(rows.role) == {"main", "skill"}
    assert not rows.duplicated(["table", "game"]).any()


def test_names_stay_text_and_an_unfinished_game_has_no_winner():
    players = ["greedy:label==1+1", "random:label='Nguyễn, 100%'"]
    dossim.run(players, games=2, set="round_limit=1,target_score=9000", save_games="games.csv")
    rows = pd.read_csv("games.csv")
    assert (rows.player_1[0], rows.player_2[0]) == ("'=1+1", "Nguyễn, 100%")
    assert rows.winner.isna().all()
    assert Path("games.csv").read_text("utf-8").startswith("\ufefftable,")


def test_an_earlier_file_stays_until_its_replacement_is_whole():
    Path("games.csv").write_text("mine")
    with pytest.raises(dossim.InputError, match="already exists"):
        dossim.run(**RUN, save_games="games.csv")
    interrupt(dossim.run, **RUN, save_games="games.csv", out="out", overwrite=True)
    assert Path("games.csv").read_text() == "mine"
    dossim.resume("out", report=False)
    assert len(pd.read_csv("games.csv")) == 600


def test_two_studies_never_mix_their_rows(caplog):
    interrupt(dossim.run, **RUN, save_games="games.csv", out="first")
    other = RUN | {"seed": 6, "save_games": "games.csv", "out": "second"}
    with pytest.raises(dossim.InputError, match="An unfinished study is saving its games"):
        dossim.run(**other)
    interrupt(dossim.run, **other, overwrite=True, after=5)
    assert dossim.resume("first", report=False).complete
    assert "no rows will be saved" in caplog.text
    assert not Path("games.csv").exists()


def test_rows_that_something_else_adds_to_are_an_error():
    def meddle():
        with next(Path().glob("*.partial")).open("a") as rows:
            rows.write("more\n")

    with before_chunk(1, meddle), pytest.raises(dossim.DossimError, match="Something else"):
        dossim.run(**RUN, save_games="games.csv")


def test_asking_for_rows_only_after_an_interruption_gives_them_all():
    interrupt(dossim.run, **RUN, out="out")
    dossim.run(**RUN, out="out", save_games="games.csv")
    assert pd.read_csv("games.csv").game.tolist() == list(range(600))
