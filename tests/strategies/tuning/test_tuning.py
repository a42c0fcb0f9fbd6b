from dataclasses import replace

import pytest

import dossim
from simulator.running.replays import events_of
from simulator.running.tables import TableSetup
from strategies.players import Roster, read_players
from strategies.tuning.tips import by_rank, habits_of

BACKWARDS = "[weights]\nshed = -1\npoints = 0.01\n"


def value(frame, stage):
    return frame.iloc[0][stage]


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuning")
    (folder / "start.toml").write_text(BACKWARDS)
    result = dossim.tune(
        folder / "start.toml",
        against="random",
        save=folder / "found.toml",
        rules=dossim.Rules(target_score=50, turn_limit=60),
        generations=12,
        trial_games=60,
        games=600,
        seed=1,
    )
    return result, folder / "found.toml"


def test_tuning_turns_a_backwards_weight_round(tuned):
    result, saved = tuned
    assert Roster().player(str(saved)).parameters["shed"] > 0
    assert value(result.strength, "before") < 0.2 < 0.55 < value(result.strength, "after")


def test_the_saved_file_is_the_strategy_that_was_measured(tuned):
    result, saved = tuned
    again = dossim.run([saved, "random"], games=600, seed=1, rules=result.rules)
    assert again.win_rates["value"][0] == value(result.strength, "after")


def test_strength_is_measured_on_deals_that_the_search_never_saw(monkeypatch):
    from simulator.running import runner

    seeds = {}
    real_play = runner.Runner.play

    def watched(self, jobs, *rest):
        for job in jobs:
            seeds.setdefault(job.tags.role, set()).add(job.table.seed)
        return real_play(self, jobs, *rest)

    monkeypatch.setattr(runner.Runner, "play", watched)
    dossim.tune("wild-hoarder", generations=3, games=20, seed=1)
    assert len(seeds["training"]) == 3
    assert not seeds["training"] & seeds["after"]


def test_the_saved_file_keeps_the_traits_that_it_was_tuned_with(tmp_path):
    dossim.tune("wild-hoarder:slip=0.25,cards=5", save=tmp_path / "x.toml", generations=1, games=4)
    (player,) = read_players([tmp_path / "x.toml"])
    assert (player.traits.slip, player.traits.cards) == (0.25, 5)


def test_a_strategy_with_nothing_to_tune_is_refused():
    with pytest.raises(dossim.InputError, match="no weights or parameters"):
        dossim.tune("blocker")


def test_moving_weights_into_the_ranks_changes_no_move():
    rules = dossim.Rules(wild_dos_points=7)
    spec = "tuned:points=1,centre_points=2,wild_dos=-64,wild_numbers=16"
    player, greedy = read_players([spec, "greedy"])
    whole = {name: float(round(weight)) for name, weight in player.parameters.items()}
    whole["narrows_hand"] = 0.0  # Whole numbers add up exactly, in any order.
    before, after = (
        [
            list(
                events_of(TableSetup(rules, [replace(player, parameters=weights), greedy], 1), game)
            )
            for game in range(5)
        ]
        for weights in (whole, by_rank(dict(whole), rules))
    )
    assert before == after


@pytest.mark.parametrize(
    ("setting", "tip"),
    [
        ("played_wild_number=-500", "Keep Wild # until you need it."),
        ("played_wild_number=500", "Match with Wild # early."),
        ("laid_1=5000", "Lay low numbers first."),
        ("laid_10=5000", "Lay your high numbers in the row, and keep the low ones."),
    ],
)
def test_a_tip_follows_the_weights(setting, tip):
    player, start = read_players([f"tuned:{setting}", "tuned"])
    (habit,) = [each for each in habits_of(player, start, dossim.Rules()) if each.tip == tip]
    name = setting.partition("=")[0]
    assert abs(habit.without[name]) < abs(player.parameters[name]) / 5


def test_no_tip_is_read_from_a_weight_that_a_rule_overrides(tmp_path):
    rule = '[[rules]]\nwhen = "wild_dos >= 1 and fewest_cards > 2"\nadd = -15\n'
    (tmp_path / "mine.toml").write_text(f"[weights]\nshed = 10\npoints = 0.5\n{rule}")
    (player,) = read_players([tmp_path / "mine.toml"])
    tips = [habit.tip for habit in habits_of(player, player, dossim.Rules())]
    assert "Avoid a move when wild_dos >= 1 and fewest_cards > 2." in tips
    assert "Match with Wild # early." in tips
    assert [tip for tip in tips if "Wild DOS" in tip] == []


@pytest.mark.parametrize(
    ("text", "tips"),
    [
        ("played_Draw_Two = 50", ["Match with Draw Two early."]),
        ("played_DrawTwo = 50", ["Match with Draw Two early."]),
        ('played_DrawTwo = 50\n[[rules]]\nwhen = "played_draw_two"\nadd = -99', []),
        ('played_DrawTwo = 50\n[[rules]]\nwhen = "points > 10"\nadd = -99', []),
    ],
)
def test_a_tip_on_a_new_card_follows_its_weight_in_any_spelling(tmp_path, text, tips):
    (tmp_path / "mine.toml").write_text(f"[weights]\nplayed_1 = 9\n{text}")
    (player,) = read_players([tmp_path / "mine.toml"])
    habits = habits_of(player, player, dossim.Rules(cards=[{"name": "Draw Two"}]))
    assert [habit.tip for habit in habits if "Draw Two" in habit.tip] == tips


def test_the_built_in_result_beats_greedy():
    assert dossim.run(["tuned", "greedy"], games=20_000, seed=77).win_rates["value"][0] > 0.85
