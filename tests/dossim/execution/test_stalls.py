"""Stalls are warned of, cut short and explained, with one result however the games are shared."""

import json
import logging
import re
import shlex
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import dossim
from dossim.execution import stalls as diagnosis
from reports.page import Code
from simulator.cards import all_cards
from simulator.engine.moves import PASS
from simulator.invocation import program
from simulator.rules.files import load_rules
from simulator.rules.options import differences
from simulator.running.chunks import play_chunk
from simulator.running.positions import set_position
from simulator.running.replays import holds_match
from simulator.running.tables import TableSetup
from strategies.players import Roster
from tests.commands import essence, interrupt, invoke
from tests.source_copies import HOME

PLAYERS = ["child", "casual"]
JAM = {"rules": "simplified", "set": "colour_bonus=off", "seed": 1}


@pytest.fixture(scope="module")
def jammed():
    return dossim.run(PLAYERS, workers=1, **JAM)


def test_the_report_says_why_shows_a_position_and_names_a_cure(jammed):
    _, why, cure, stopped, *_ = jammed.findings
    assert why == (
        "dossim examined 20 stalled games. In all of them, nobody held a match for the row, the "
        "row was nothing but 1s and the only cards left to draw were 1s. The players held 96 of "
        "the deck's 108 cards. One game ended with R1 B1 in the row, while child held 48 cards and "
        "casual held 48 cards."
    )
    assert cure.startswith("Playing with a card laid after a draw that brings no match cures the")
    first = next(each for each in jammed.to_dict()["stalls"]["trials"] if each["cures"])
    assert f"{round(first['minutes'])} minutes; to try it, type --set lay_after_draw=true." in cure
    assert "stopped after 256 games" in stopped
    assert jammed.complete


def test_each_trial_is_what_a_run_of_that_change_gives(jammed):
    trials = jammed.to_dict()["stalls"]["trials"]
    assert Counter(trial["cures"] for trial in trials) == {True: 2, False: 4}
    for trial in trials:
        rules = jammed.rules.replace(**trial["changes"])
        run = dossim.run(PLAYERS, rules=rules, games=trial["games"], seed=1).to_dict()
        assert (run["unfinished"] == 0) == trial["cures"]
        assert run["turns"] / run["rounds"] == pytest.approx(trial["turns_per_round"])
        minutes = (10 * run["turns"] + 45 * run["rounds"]) / 60 / trial["games"]
        assert trial["minutes"] == (pytest.approx(minutes) if trial["cures"] else None)


@pytest.mark.parametrize("changes", ["turn_limit=12", "round_limit=2"])
def test_a_position_is_the_last_of_its_replay(changes):
    players, study = ["greedy", "random", "casual"], {"set": changes, "seed": 2}
    for position in dossim.run(players, games=12, **study).to_dict()["stalls"]["positions"]:
        deal, *events, end = dossim.replay(players, game=position["game"], **study)
        hands, row = last_cards([deal, *events])
        seats = [deal["seating"].index(name) for name in players]
        assert [sorted(hand) for hand in position["hands"]] == [sorted(hands[s]) for s in seats]
        assert sorted(position["row"]) == sorted(row)
        assert position["scores"] == [end["scores"][seat] for seat in seats]
        assert len(position["to_draw"]) == 108 - len(row) - sum(map(len, hands))
        assert (end["winner"], position["limit"]) == (None, changes.partition("=")[0])


def last_cards(events):
    for event in events:
        match event["event"]:
            case "deal":
                hands, row = [list(hand) for hand in event["hands"]], list(event["row"])
            case "match":
                row.remove(event["on"])
                for card in event["cards"]:
                    hands[event["seat"]].remove(card)
            case "draw":
                hands[event["seat"]].append(event["card"])
            case "refill":
                row.append(event["card"])
            case "lay":
                hands[event["seat"]].remove(event["card"])
                row.append(event["card"])
    return hands, row


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"single_match": "off", "triple_match": True},
        {"double_match": "product", "cards": [{"name": "Skip"}]},
    ],
)
def test_a_row_is_dead_when_the_engine_offers_no_match(options):
    rules, random = dossim.Rules(**options), np.random.default_rng(1)
    outcomes = set()
    for _ in range(200):
        *hand, centre = random.choice(all_cards(rules.cards), random.integers(2, 6)).tolist()
        _, moves = set_position(rules, hand, [centre])
        assert holds_match(hand, [centre], rules) == (moves != [PASS])
        outcomes.add(moves == [PASS])
    assert len(outcomes) == 2


def test_it_stops_at_the_same_game_on_any_workers_and_when_resumed(jammed, tmp_path):
    rows, out = tmp_path / "games.csv", tmp_path / "out"
    interrupt(dossim.run, PLAYERS, out=out, save_games=rows, report=False, workers=3, **JAM)
    assert essence(dossim.resume(out, report=False).to_dict()) == essence(jammed.to_dict())
    assert essence(dossim.load(out).to_dict()) == essence(jammed.to_dict())
    assert len(rows.read_text().splitlines()) == 1 + 256


def test_games_that_were_asked_for_are_all_played_with_one_warning(caplog):
    with caplog.at_level(logging.WARNING, "dossim"):
        result = dossim.run(PLAYERS, games=600, set="turn_limit=10", seed=1)
    assert result.to_dict()["games"] == 600
    (warning,) = caplog.messages
    assert "games stalled at child v casual" in warning
    assert not any("stopped" in each for each in result.findings)


def test_only_the_tables_that_stall_are_stopped():
    result = dossim.sweep("turn_limit=10,1000", play=PLAYERS, set="target_score=30", seed=1)
    assert [cell["games"] for cell in result.to_dict()["cells"]] == [256, 20_000]
    assert any("type --set turn_limit=1000." in each for each in result.findings)


@pytest.mark.parametrize(
    ("study", "given", "options"),
    [
        (dossim.tournament, [PLAYERS], {}),
        (dossim.handicap, PLAYERS, {}),
        (dossim.compare, [["hand_size=8"]], {"play": PLAYERS}),
        (dossim.cards, [], {"play": PLAYERS}),
        (dossim.tune, ["wild-hoarder"], {}),
    ],
)
def test_no_study_spends_its_default_games_on_stalls(study, given, options):
    result = study(*given, set="turn_limit=10", seed=1, **options)
    assert max(table.tally.deals for table in result._study.tables) == 128
    assert len(result._study.notes.get("history", [])) <= 1
    assert any("cures the stalls" in each for each in result.findings)


def test_a_rare_stall_is_shown_but_no_cure_is_claimed():
    result = dossim.run(["greedy", "casual"], set="turn_limit=25", games=600, seed=1)
    stalls = result.to_dict()["stalls"]
    assert 0 < len(stalls["positions"]) < 8
    assert not stalls["trials"]


def test_it_says_so_when_nothing_cures_the_stalls():
    changes = "single_match=off,double_match=off,lay_after_draw=false,turn_limit=50"
    result = dossim.run(["greedy"] * 2, set=changes + ",hand_size=30", games=16, seed=1)
    assert any(each.startswith("No single change that was tried") for each in result.findings)


PAY_BACK = {"name": "Pay back", "when": "matched", "do": "draw", "who": "me", "amount": 3}
MISS = {"name": "Miss", "when": "played", "cards": [7], "do": "skip"}
BRICK = {"name": "Brick", "number": 20, "copies": 10}
ON_LAYING_A_BRICK = {"when": "laid", "cards": ["Brick"], "amount": 10}
SHORT = {"target_score": 20, "turn_limit": 150}


@pytest.mark.parametrize(
    ("own", "phrase", "settings"),
    [
        (
            {"effects": [MISS, PAY_BACK]},
            "the effect “Pay back” taken out",
            ["effects.Pay back=off", "effects.Pay back.amount=1"],
        ),
        (
            {"effects": [MISS | {"name": "2"}, PAY_BACK]},
            "the effect “Pay back” taken out",
            ["effects.Pay back=off", "effects.Pay back.amount=1"],
        ),
        (
            {"effects": [PAY_BACK, PAY_BACK | {"name": "Again"}]},
            "the effect “Pay back” taken out and the effect “Again” taken out",
            ["effects.Pay back=off,effects.Again=off"],
        ),
        (
            {"cards": [BRICK], "effects": [PAY_BACK | ON_LAYING_A_BRICK]},
            "the effect “Pay back” taken out",
            ["effects.Pay back=off", "cards.Brick.copies=0"],
        ),
    ],
)
def test_cures_change_the_designers_own_cards_and_effects(own, phrase, settings):
    study = {"rules": dossim.Rules(**SHORT, **own), "games": 200, "seed": 1}
    cure = dossim.run(PLAYERS, **study).findings[2]
    assert cure.startswith(f"Playing with {phrase} cures the stalls")
    typed = [shlex.split(each) for each in re.findall(r"type --set (.*?)\.(?: So|$)", cure)]
    assert typed == [[each] for each in settings]
    for each in settings:
        assert dossim.run(PLAYERS, set=each, **study).to_dict()["unfinished"] == 0


def test_effects_that_feed_each_other_are_named_and_taken_out_first():
    effects = [
        {"name": "Skip", "when": "played", "cards": [5], "do": "skip"},
        {"name": "Shed", "when": "drawn", "do": "discard"},
        {"name": "More", "when": "drawn", "do": "draw", "who": "me"},
    ]
    result = dossim.run(PLAYERS, rules=dossim.Rules(effects=effects), games=200, seed=1)
    stalls, why, cure, *_ = result.findings
    assert "given up at the limit of 1,000 effects in one turn." in stalls
    assert "In all of them, one turn set off so many effects" in why and "“More” is set off" in why
    assert result.to_dict()["stalls"]["trials"][0]["changes"] == {"effects.More": False}
    assert cure.startswith("Playing with the effect “More” taken out cures the stalls")


def test_the_search_for_a_cure_reaches_answers_and_jump_ins():
    rules = load_rules(HOME / "examples" / "rules" / "showdown.toml")
    table = TableSetup(rules, Roster().players(PLAYERS), 1)
    tables = diagnosis.changed_tables(table, diagnosis.likely_cures(table, [{"limit": "effects"}]))
    tried = [differences(rules, each.rules) for each in tables]
    for changes in ({"answers.Nope": False}, {"answers.Stack.add": 1}, {"jump_in": False}):
        assert changes in tried
    assert not any("turn_limit" in changes for changes in tried)


def test_a_trial_of_very_long_games_is_cut_short_and_proves_nothing():
    result = dossim.run(PLAYERS, set="rounds=1000,round_limit=999", games=60, seed=1)
    first, second, *_ = result.to_dict()["stalls"]["trials"]
    assert (first["changes"], first["cures"]) == ({"round_limit": 1000}, None)
    assert first["games"] * 1000 * first["turns_per_round"] <= 60 * diagnosis.TURNS_FOR_EACH_GAME
    assert (second["changes"], second["cures"]) == ({"rounds": 0}, True)


def test_a_search_that_runs_out_of_turns_does_not_deny_a_cure(monkeypatch):
    monkeypatch.setattr(diagnosis, "TURNS_FOR_EACH_GAME", 5)
    one, three = (dossim.run(PLAYERS, games=100, workers=n, **JAM) for n in (1, 3))
    stalls = one.to_dict()["stalls"]
    assert stalls == three.to_dict()["stalls"]
    assert stalls["stopped_early"]
    assert len(stalls["trials"]) < 6
    assert one.findings[2].startswith("The search for a cure was cut short")


def printed(command):
    """Run a command as a report printed it, for its lines of JSON."""
    return invoke(*shlex.split(command.removeprefix(program())), "--json")


def replay_command(result):
    blocks = (block for section in result._analysis.page.sections for block in section.blocks)
    codes = (b.text for b in blocks if isinstance(b, Code) and b.title.startswith("To replay"))
    return next(codes, None)


def learners_sweep(limit, **options):
    learners = ["learner:training=3000"] * 2
    return dossim.sweep(f"turn_limit={limit},1000", play=learners, set="target_score=30", **options)


def stalls_by_learner(result):
    tables = (t for t in result._study.tables if t.tags["cell"] == 0 and t.tags["role"] == "main")
    return [(t.tally.games, int(t.tally["game.unfinished"].sum())) for t in tables]


def only_later_learners_stall(result):
    stalling = [t.tags for t in result._study.tables if t.tally["game.unfinished"].any()]
    return stalling and all("learner" in tags for tags in stalling)


def test_the_games_of_a_later_learner_are_examined_and_replayed():
    sweeps = (learners_sweep(19, games=200, seed=seed) for seed in range(1, 40))
    result = next(filter(only_later_learners_stall, sweeps))
    stalls = result.to_dict()["stalls"]
    *events, end = map(json.loads, printed(replay_command(result)).splitlines())
    hands, row = last_cards(events)
    assert end["winner"] is None
    assert sorted(row) == sorted(stalls["positions"][0]["row"])
    assert sorted(map(sorted, hands)) == sorted(map(sorted, stalls["positions"][0]["hands"]))


@pytest.mark.usefixtures("in_empty_folder")
def test_a_cure_at_a_learners_table_is_what_its_command_plays():
    result = learners_sweep(10, games=400, seed=2)
    cure = next(each for each in result.to_dict()["stalls"]["trials"] if each["cures"])
    (command,) = (each.partition(", run ")[2] for each in result.findings if "very rules" in each)
    run = json.loads(printed(f"{command} --no-report"))
    assert (run["games"], run["unfinished"]) == (cure["games"], 0)
    assert run["turns"] / run["rounds"] == pytest.approx(cure["turns_per_round"])


def test_learners_who_share_a_table_are_given_up_together():
    given_up = learners_sweep(10, seed=1)
    assert [games for games, _ in stalls_by_learner(given_up)] == [128] * 4
    assert any("was stopped after 512" in each for each in given_up.findings)


def test_one_learner_who_stalls_often_is_not_given_up_alone():
    first_deals = [
        stalled for _, stalled in stalls_by_learner(learners_sweep(11, games=512, seed=1))
    ]
    assert max(first_deals) > 128 / 4 > np.mean(first_deals)
    assert [games for games, _ in stalls_by_learner(learners_sweep(11, seed=1))] == [5000] * 4


@pytest.mark.parametrize("spec", ["starting weights", "tuned"])
def test_a_player_that_the_study_tuned_cannot_be_named_in_a_command(spec):
    roster = Roster()
    child, casual = roster.players(PLAYERS)
    assert diagnosis.specs_of(TableSetup(dossim.Rules(), [child, casual], 1), roster) == PLAYERS
    tuned = TableSetup(dossim.Rules(), [child, replace(casual, spec=spec)], 1)
    assert diagnosis.specs_of(tuned, roster) is None


def test_a_diagnosis_saved_without_its_players_and_seed_is_still_shown(jammed):
    old = {key: jammed._study.stalls[key] for key in ("tags", "positions", "trials")}
    opened = dossim.Result(replace(jammed._study, stalls=old))
    assert opened.findings == jammed.findings
    assert replay_command(jammed) and not replay_command(opened)


def test_a_higher_turn_limit_is_not_tried_if_its_games_would_be_too_slow(monkeypatch):
    """Each turn is made to seem to take a second, so 1,000 of them would be too many."""

    def slow_chunk(*arguments):
        chunk = play_chunk(*arguments)
        limits.append(arguments[0].rules.turn_limit)
        return replace(chunk, seconds=int(chunk.tally["game.turns"].sum()))

    limits = []
    monkeypatch.setattr("dossim.execution.stalls.play_chunk", slow_chunk)
    rules = dossim.Rules(turn_limit=10, single_match="off", double_match="off")
    stalls = dossim.run(["greedy"] * 2, rules=rules, games=20, seed=1).to_dict()["stalls"]
    assert stalls["stopped_early"] and limits == [20]
