"""The learner: that it learns, what it learns, and that it is the same player wherever it plays."""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import dossim
from simulator.results.folders import Folder
from simulator.rules.options import Rules
from simulator.running import training
from simulator.running.chunks import new_game, play_chunk
from simulator.running.tables import TableSetup
from strategies.builtin.learners import Learner, evaluation_players
from strategies.learning import self_play
from strategies.learning.evaluation import (
    SHEDDING_BIASES,
    EvaluationSoFar,
    Score,
    only_shedding,
    with_shedding_bias,
)
from strategies.learning.network import (
    COUNTS,
    INPUT_SCALE,
    KEPT,
    OUTPUT_SCALE,
    Network,
    packed,
    unpacked,
)
from strategies.learning.plans import LearnerMemory
from strategies.players import read_players
from tests.strategies.playing import first_turn

QUICK = {"seed": 1, "workers": 1}
GIFT = {"when": "played", "do": "score", "who": "next", "amount": 10}
COUNT = {"when": "played", "cards": ["red"], "do": "count"}
SKIP = {"name": "Stop", "when": "laid", "do": "skip"}
OTHER_VALUES = {"next_starter": "winner", "call_at": 1, "call_penalty": 5}


def training_job(rules=None, size=2, training=600, seed=1):
    return Learner().training_job(
        {"training": training, "training_seed": seed}, rules or Rules(), size
    )


def trained(training_job):
    step = training_job.step_after(None)
    while not step.learnt:
        step = training_job.step_after(step)
    return step.learnt


def wins(players, games=1000, **rules):
    return dossim.run(players, games=games, rules=Rules(**rules), **QUICK).win_rates["value"][0]


def test_brief_training_beats_tuned_and_more_does_better():
    brief, longer = (wins([f"learner:training={n}", "tuned"], 4000) for n in ("3k", "60k"))
    assert longer > 0.68
    assert longer > brief + 0.05


def test_it_learns_the_rule_that_tuned_does_not_know():
    assert wins(["learner", "tuned"], double_match="difference") > 0.87


@pytest.mark.parametrize(
    ("size", "rules"),
    [
        (2, {"scoring": "own-hand", "target_score": 100}),
        (2, {"rounds": 3, "effects": [GIFT]}),
        (3, {"scoring": "own-hand", "elimination": True, "target_score": 100}),
        (4, {"team_size": 2, "triple_match": True, "played_card": "stays"}),
        (2, {"effects": [GIFT | {"cards": ["red"]}]}),
    ],
    ids=["low scores win", "playing costs", "elimination", "teams", "one colour costs"],
)
def test_it_plays_for_whatever_wins(size, rules):
    team = rules.get("team_size", 1)
    players = ["learner"] * team + ["planner"] * (size - team)
    assert wins(players, 600, **rules) > team / size + 0.06


def first_match(rules, hand, other, row):
    """The cards of the learner's first match, if it makes one without drawing."""
    size = len(hand.split())
    players = [f"learner:training=60k,cards={size}", f"greedy:cards={len(other.split())}"]
    event = first_turn(players, f"{hand} {other} {row}", rules)[0]
    return event.get("cards") if event["event"] == "match" else None


def test_it_avoids_a_card_that_makes_it_draw_three():
    penalty = {"when": "played", "cards": [7], "do": "draw", "who": "me", "amount": 3}
    position = "R7 G1 B10 Y10", "R1 G9 B9 Y9 R9", "B7 Y4"
    assert first_match(Rules(), *position) == ["R7"]
    assert first_match(Rules(effects=[penalty]), *position) is None


def test_it_swaps_hands_when_it_holds_more_and_only_then():
    rules = Rules(effects=[{"when": "played", "cards": [7], "do": "swap-hands"}], max_matches=1)
    many, row = "G9 B9 Y9 R9 G10 B10 Y10", "B7 Y4"
    assert first_match(rules, f"R7 R4 {many}", "R1 G1", row) == ["R7"]
    holding_fewer = "R7 R4 G8", "R1 G1 G9 B9 Y9 R9", row
    assert first_match(Rules(max_matches=1), *holding_fewer) == ["R7"]
    assert first_match(rules, *holding_fewer) != ["R7"]


def test_its_traits_cost_it_games():
    plain = wins(["learner", "greedy"])
    for trait in ("slip=0.5", "overlook=0.8", "forget=1", "colour_blind=1"):
        assert wins([f"learner:{trait}", "greedy"]) < plain - 0.03, trait


def test_a_training_job_is_the_same_however_it_is_divided(monkeypatch):
    whole = trained(training_job())
    monkeypatch.setattr(self_play, "STEP_WORK", 7_000)
    assert trained(training_job()) == whole
    assert trained(training_job(seed=2))["weights"] != whole["weights"]


def test_its_games_are_the_same_however_they_are_chunked():
    table = TableSetup(Rules(single_round=True), read_players(["learner", "learner:slip=0.2"]), 3)
    whole, first, rest = (play_chunk(table, *deals).tally for deals in ((0, 90), (0, 31), (31, 59)))
    assert (first + rest).to_json() == whole.to_json()


def test_rules_that_practice_cannot_notice_share_a_training_job():
    counted = Rules(next_starter="winner", effects=[{"when": "laid", "do": "count"}], name="Ours")
    assert training_job(counted).key == training_job().key
    others = [
        training_job(Rules(hand_size=6)),
        training_job(size=3),
        training_job(training=601),
        training_job(seed=2),
    ]
    assert len({each.key for each in [training_job(), *others]}) == 5


@pytest.mark.parametrize(
    ("effects", "change"),
    [
        ([], {"name": "Ours"}),
        ([], {"effects": [COUNT]}),
        ([], {"effects": [COUNT | {"cards": [7]}, {"when": "no-match", "do": "count"}]}),
        ([SKIP], {"effects": [COUNT, SKIP]}),
        ([SKIP], {"effects": [SKIP, COUNT]}),
        *(([], {option: value}) for option, value in OTHER_VALUES.items()),
    ],
)
def test_a_change_of_rules_that_shares_a_learner_leaves_its_games_alone(effects, change):
    def turns(rules):
        return dossim.run(["learner:training=600"] * 4, rules=rules, games=300, **QUICK).to_dict()

    before = Rules(effects=effects, single_round=True)
    assert training_job(before.replace(**change)).key == training_job(before).key
    assert turns(before.replace(**change))["turns"] == turns(before)["turns"]


def test_every_option_that_a_training_job_leaves_out_is_tried():
    assert set(self_play.IGNORED_OPTIONS) == OTHER_VALUES.keys()


def test_rounds_that_never_end_cut_the_practice_short():
    evaluation = trained(
        training_job(
            Rules(single_match="off", double_match="off", lay_after_draw=False), training=2000
        )
    )["exam"]
    assert evaluation["rounds"] < 1000
    assert evaluation["own_stalls"] == evaluation["own_games"] > 0


def test_values_do_not_run_away_where_players_can_put_off_losing_for_ever():
    rules = Rules(decks=2, turn_draw=10, effects=[{"when": "no-match", "do": "pass-hands"}])
    network = unpacked(trained(training_job(rules, training=15_000))["weights"])
    assert max(abs(network.output.units)) < OUTPUT_SCALE


@pytest.mark.parametrize(("wins", "is_patient"), [(249, False), (250, True)])
def test_a_learner_that_loses_its_evaluation_falls_back_on_shedding(wins, is_patient):
    network = Network.zeroed()
    network.patience, network.worth = 50, 0.25
    over = EvaluationSoFar(packed(network), 0, turns_practised=0, among_greedy=Score(1000, wins))
    after = unpacked(training_job(size=4).evaluate(over).learnt["weights"])
    assert (after.patience, after.worth) == (50 * is_patient, 0.25)


def edge_over_greedy(weights):
    learner, greedy, _ = evaluation_players({"weights": weights, "exam": {}})
    tally = play_chunk(TableSetup(Rules(), [learner, greedy], 5), 0, 1000).tally
    return tally["player.wins"][:, 0].sum() / tally.games - 0.5


def test_the_fallback_beats_greedy_whatever_was_learnt():
    assert edge_over_greedy(only_shedding(hoarding_weights(), Rules())) > 0.05


def hoarding_weights():
    """Those of a learner who has got it the wrong way round, and slightly prefers a large hand."""
    network = Network.zeroed()
    network.patience, network.output.units[0] = 200, OUTPUT_SCALE
    for kept in range(COUNTS):
        network.inputs[KEPT + kept].units[0] = kept * INPUT_SCALE // 16
    return packed(network)


def test_the_trials_give_a_shedding_bias_to_a_learner_who_needs_it():
    weights = hoarding_weights()
    state = EvaluationSoFar.after_practice(unpacked(weights), 1, turns=1_000_000, cut_short=True)
    while state.trials:
        state = training_job().evaluate(state).state
    assert unpacked(state.weights).shedding_bias == max(SHEDDING_BIASES)
    assert edge_over_greedy(state.weights) > edge_over_greedy(weights) + 0.15


def test_only_practice_that_was_cut_short_is_followed_by_trials():
    def after_practice(training_job):
        step = training_job.step_after(None)
        while isinstance(step.state, bytes):
            step = training_job.step_after(step)
        return step.state

    assert not after_practice(training_job()).trials
    assert after_practice(training_job(Rules(hand_size=20, turn_draw=10, decks=4))).trials


def test_a_training_job_runs_once_and_again_if_the_cache_is_damaged(monkeypatch):
    first = training.learnt_here(training_job(seed=77))
    file = training.cache_file(training_job(seed=77))
    whole = file.read_bytes()
    in_weights, in_exam = whole.index(b"weights") + 99, whole.index(b"wins") + 7
    changed = [
        whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in (in_weights, in_exam)
    ]
    for damaged in [*changed, whole[:200], b"[]", b"\xff", b""]:
        file.write_bytes(damaged)
        assert training.learnt_here(training_job(seed=77)) == first
    monkeypatch.delattr(self_play.SelfPlay, "step_after")
    assert training.learnt_here(training_job(seed=77)) == first


def test_a_study_s_own_weights_play_again_whatever_training_would_now_give(tmp_path, monkeypatch):
    players, study = ["learner:training=600,training_seed=78", "greedy"], {"games": 40, **QUICK}
    played = dossim.run(players, out=tmp_path, report=False, **study)
    events = list(dossim.replay(players, games=3, seed=1))
    assert json.loads((tmp_path / "result.json").read_text())["evidence"]["learnt"]
    shutil.rmtree(training.cache_file(training_job(seed=78)).parent)
    monkeypatch.delattr(self_play.SelfPlay, "step_after")
    assert list(dossim.replay(players, games=3, seed=1, learnt=tmp_path)) == events
    with pytest.raises(dossim.InputError, match="No learner in"):
        dossim.replay(players, set="hand_size=5", learnt=tmp_path)
    unfinished = played._study
    unfinished.complete, unfinished.tables = False, []
    (tmp_path / "result.json").unlink()
    Folder(tmp_path).save_checkpoint(unfinished)
    assert dossim.resume(tmp_path, report=False).win_rates.equals(played.win_rates)


def test_workers_that_meet_a_learner_together_all_play_on_weights_that_are_kept(monkeypatch):
    """Players hold only an address, so weights that one worker unpacked must not be dropped."""
    learnt = trained(training_job(seed=79))
    unseen = learnt | {"weights": with_shedding_bias(learnt["weights"], 1)}  # As if from the cache.
    table, from_bytes = (
        TableSetup(Rules(), list(evaluation_players(unseen)), seed=1),
        Network.from_bytes,
    )

    def slowly(content):
        time.sleep(0.05)
        return from_bytes(content)

    monkeypatch.setattr(Network, "from_bytes", slowly)
    with ThreadPoolExecutor(4) as pool:
        games = list(pool.map(new_game, [table] * 4))
    in_use = {LearnerMemory.within(game.players[0].memory).network for game in games}
    assert in_use == {unpacked(unseen["weights"]).address}
