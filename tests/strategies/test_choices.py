"""Who makes the choices that house rules add, and what the others can learn of them."""

from collections import Counter
from dataclasses import replace

import pytest

import dossim
from simulator.rules.files import load_rules
from simulator.running.replays import events_of
from simulator.running.tables import TableSetup
from strategies.players import read_players
from tests.strategies.playing import EXAMPLES, first_turn, saved

SHOWDOWN = load_rules(EXAMPLES / "rules" / "showdown.toml")
GIVE = {"name": "Gift", "when": "laid", "cards": ["red"], "do": "give", "who": "chosen"}
EVERY_CHOICE = SHOWDOWN.replace(effects=[*SHOWDOWN.effects, GIVE])
CONTRARY = """
[weights]
shed = 100
points = -1
is_answer = -1000
is_jump_in = -1000
is_accept = -1
is_target = 1
target_cards = 0.001
is_discard = 1
"""


def contrary(view, move):
    """Makes the choices that common sense does not."""
    declined = 1000 * (move.is_answer + move.is_jump_in) + move.is_accept
    picked = move.is_target + 0.001 * move.target_cards + move.is_discard
    return 100 * move.shed - move.points + picked - declined


def events_at(players, rules, games=20, is_compiled=True):
    table = TableSetup(rules, read_players(players), seed=1)
    table = table if is_compiled else table.uncompiled()
    return [event for game in range(games) for event in events_of(table, game)]


def kinds_in(events):
    return Counter(event.get("name") or event["event"] for event in events)


def test_a_strategy_that_reads_a_choice_s_word_makes_it_alike_in_every_form(tmp_path):
    def played(strategy, **how):
        players = [(strategy, {"label": name}) for name in "ABC"]
        return events_at(players, EVERY_CHOICE, games=5, **how)

    compiled = played(contrary)
    assert compiled == played(contrary, is_compiled=False)
    assert compiled == played(saved(tmp_path / "contrary.toml", CONTRARY))
    seen, usual = kinds_in(compiled), kinds_in(played("greedy"))
    assert seen["Draw two"] and seen["pass_card"]
    assert not any(seen[kind] for kind in ("Stack", "Nope", "jump_in", "Seven swap"))
    assert all(usual[kind] for kind in ("Stack", "Nope", "jump_in", "Seven swap"))


def test_common_sense_makes_the_kinds_of_choice_that_a_strategy_does_not_read():
    seen = kinds_in(events_at(["tuned:is_jump_in=-1000"] * 3, SHOWDOWN))
    assert seen["Nope"] and not seen["jump_in"]


@pytest.mark.parametrize(
    ("player", "least", "most"),
    [("greedy:overlook=1", 0, 0), ("greedy:slip=1", 0.3, 0.8), ("random", 0.3, 0.8)],
)
def test_some_players_miss_answers_or_decline_them_at_random(player, least, most):
    """Any card answers, and every turn sends an effect, so the share answered is the chance."""
    effects = [{"name": "Poke", "when": "turn-end", "do": "score", "who": "next"}]
    answers = [{"to": "Poke", "with": ["red"], "do": "cancel"}]
    only_ones = {"colours": 1, "wild_dos_copies": 0, "wild_number_copies": 0, "decks": 4}
    deck = {"number_copies": [10, *[0] * 9], "single_match": "off", **only_ones}
    rules = dossim.Rules(effects=effects, answers=answers, hand_size=15, single_round=True, **deck)
    seen = kinds_in(events_at([player] * 2, rules))
    assert least <= seen["answer 1"] / seen["Poke"] <= most and seen["Poke"] > 200


def test_nothing_that_a_strategy_reads_shows_who_could_have_answered_or_jumped_in():
    """Where everyone declines, a game is in every way one in which nobody was asked."""

    def readings(rules):
        log, asked = [], []

        def spy(view, move):
            if move.is_answer or move.is_jump_in:
                asked.append(move)
                return -1
            # A pass is also offered to the spy when it is asked itself.
            if move.is_target or move.is_accept or move.is_discard or not move.is_pass:
                log.append((repr(view), repr(move), view.history, view.hand_sizes, view.discards))
            return view.random

        (player,) = read_players([contrary])
        player = replace(player, strategy=replace(player.strategy, plain=spy, compiled=False))
        players = [replace(player, name=name) for name in "ABC"]
        table = TableSetup(rules, [*players, *read_players(["casual:overlook=1"])], seed=2)
        return [list(events_of(table, game)) for game in range(3)], log, len(asked)

    *with_asking, asked = readings(EVERY_CHOICE)
    *without, never = readings(EVERY_CHOICE.replace(answers=[], jump_in=False))
    assert with_asking == without and asked > 20 and never == 0


def test_only_the_two_players_see_a_card_that_is_passed_and_everyone_sees_a_bomb():
    seen = set()

    def spy(view, move):
        for event in view.history:
            if event.kind in ("pass_card", "draw", "penalty"):
                is_party = event.kind == "pass_card" and 0 in (event.player, event.to)
                is_shown = is_party or event.card.name == "Bomb"
                assert bool(event.cards) == is_shown
                seen.add((event.kind == "pass_card", is_shown))
        return move.shed

    (player,) = read_players([contrary])
    player = replace(player, strategy=replace(player.strategy, plain=spy, compiled=False))
    table = TableSetup(EVERY_CHOICE, [player, *read_players(["greedy"] * 3)], seed=1)
    for game in range(5):
        list(events_of(table, game))
    assert len(seen) == 4


@pytest.mark.parametrize(("size", "least"), [(2, 0.7), (4, 0.32)])
def test_the_learner_beats_planner_at_showdown(size, least):
    result = dossim.run(["learner", *["planner"] * (size - 1)], rules=SHOWDOWN, games=4000, seed=1)
    assert result.win_rates["low"][0] > least


def learners_choices(effect, size):
    """Yield the seat, the hand sizes and any target, whenever a learner has set an effect off."""
    rules = dossim.Rules(effects=[{"name": "It", "when": "played", "cards": [7]} | effect])
    events = events_at(["learner:training=60k"] * size, rules, games=150 * size)
    for event in events:
        if event["event"] == "deal":
            sizes, sevens = [*map(len, event["hands"])], 0
        elif event["event"] == "match":
            sizes[event["seat"]] -= len(event["cards"])
            sevens += sum(card[1:] == "7" for card in event["cards"])
        elif event["event"] in ("lay", "draw"):
            sizes[event["seat"]] += 1 if event["event"] == "draw" else -1
        elif event["event"] == "effect":
            me, (target,) = event["seat"], event["targets"]
            yield me, sizes.copy(), target
            sevens -= 1
            if event["do"] == "swap-hands":
                sizes[me], sizes[target] = sizes[target], sizes[me]
        elif event["event"] == "end_turn":
            if sevens and sizes[event["seat"]]:
                yield event["seat"], sizes.copy(), None
            sevens = 0


def test_the_learner_learns_to_aim_a_draw_at_whoever_is_about_to_go_out():
    aimed = [
        sizes[target] <= 2
        for me, sizes, target in learners_choices({"do": "draw", "who": "chosen", "amount": 3}, 3)
        if sizes[me] and min(others := sizes[:me] + sizes[me + 1 :]) <= 2 and max(others) >= 5
    ]
    assert len(aimed) > 30 and sum(aimed) / len(aimed) > 0.8, (len(aimed), sum(aimed))


def test_the_learner_learns_to_swap_for_a_smaller_hand_and_to_decline_a_larger():
    swaps = {True: [], False: []}
    for me, sizes, target in learners_choices({"do": "swap-hands", "optional": True}, 2):
        if abs(gain := sizes[me] - sizes[1 - me]) >= 3:
            swaps[gain > 0].append(target is not None)
    accepted = {is_smaller: sum(own) / len(own) for is_smaller, own in swaps.items()}
    assert accepted[True] > 0.8 and accepted[False] < 0.2, accepted


def test_the_expert_searches_its_choices():
    """With so little training, it is the search that finds whom to knock out."""
    out = {"when": "played", "cards": [7], "do": "knock-out", "who": "chosen"}
    rules = dossim.Rules(effects=[out], hand_size=5, single_round=True)
    players = ["expert:rollouts=200,training=3000,cards=3", "greedy:cards=9", "greedy:cards=1"]
    cards = "R7 G9 B10 | R1 R1 R3 R3 R4 R4 R5 R5 R6 | Y8 | B7 Y1 | Y1 Y1"
    assert {"event": "knock_out", "seat": 2} in first_turn(players, cards, rules)
