"""Every metric, worked out again from replay events by its definition alone."""

from collections import Counter
from itertools import combinations, product
from pathlib import Path
from statistics import mean

import numpy as np
import pytest

import dossim
from reports.measurement.figures import Case
from reports.measurement.metrics import METRICS
from reports.measurement.playing_time import overrun
from reports.studies.compare.habits import DRAWING, KEEPING
from reports.views.replay.board import Board
from simulator.rules.files import load_rules
from strategies.players import read_players
from tests.source_copies import HOME

GAMES, SEED = 120, 11
PACE, ROUND_PACE, CARD_PACE = 7, 30, 1.5
SHOWDOWN = load_rules(HOME / "examples" / "rules" / "showdown.toml")
MEANER = [
    {"name": "Fine", "when": "laid", "do": "score", "amount": -12},
    {"name": "Rob", "when": "matched", "cards": [9], "do": "steal", "who": "chosen"},
    {"name": "Dump", "when": "matched", "cards": [8], "do": "give"},
    {"name": "Tax", "when": "played", "cards": [6], "do": "score", "who": "next", "amount": -25},
    {"name": "Cold", "when": "turned-up", "cards": [1], "do": "skip", "who": "me"},
    {"name": "Shot", "when": "turned-up", "cards": ["R3"], "do": "knock-out", "who": "next"},
]
RARE = {"Reverse for two", "No finishing on a Smash"}
BACK = {"name": "Back", "to": ["Tax", "bonus"], "with": [4], "do": "reflect"}
TABLES = {
    "two players": (["greedy:pace=21", "random"], {}),
    "four who forget": (["greedy:forget=0.3", "random:pace=0", "blocker", "wild-hoarder"], {}),
    "small deck, with stalls": (
        ["random", "greedy", "planner"],
        {"colours": 2, "hand_size": 9, "turn_limit": 22, "target_score": 151},
    ),
    "three teams": (
        ["greedy", "random", "blocker", "planner:pace=30", "random", "wild-hoarder"],
        {"team_size": 2, "target_score": 300},
    ),
    "own hand": (["greedy:head_start=20", "random", "blocker"], {"scoring": "own-hand"}),
    "teams that score their own hands for four rounds": (
        ["greedy", "random", "blocker:head_start=15", "random"],
        {"team_size": 2, "scoring": "own-hand", "rounds": 4},
    ),
    "elimination": (
        ["greedy", "random", "blocker", "planner"],
        {"scoring": "own-hand", "elimination": True, "target_score": 90},
    ),
    "rounds won, with triples and effects": (
        ["greedy", "random", "blocker"],
        {
            "scoring": "rounds-won",
            "target_score": 4,
            "triple_match": True,
            "effects": [
                {"name": "Skip", "when": "played", "cards": [5], "do": "skip"},
                {"name": "Turn", "when": "laid", "do": "reverse"},
                {"name": "Gift", "when": "matched", "cards": [9], "do": "draw", "amount": 2},
                {"name": "Clean", "when": "row-cleared", "do": "score"},
                {"name": "Swap", "when": "laid", "cards": [3], "do": "swap-hands"},
                {"name": "Pass", "when": "laid", "cards": [4], "do": "pass-hands"},
                {"name": "Oops", "when": "played", "cards": [7], "do": "draw", "who": "me"},
            ],
        },
    ),
    "showdown": (["greedy", "random", "casual", "planner"], SHOWDOWN.to_dict()),
    "a meaner showdown, with scores below 0": (
        ["greedy", "random:pace=3", "blocker"],
        SHOWDOWN.to_dict()
        | {"effects": [*SHOWDOWN.effects, *MEANER], "answers": [*SHOWDOWN.answers, BACK]},
    ),
}
NEW_POINTS = {f"-{card.word}": card.points for card in SHOWDOWN.cards}


def numbers(card):
    return range(1, 11) if card[1:] == "#" else [] if card[1] == "-" else [int(card[1:])]


def is_wild(card):
    return card == "W2" or card[1:] == "#"


def points(card):
    return 20 if card == "W2" else {"#": 40, **NEW_POINTS}.get(card[1:]) or int(card[1:])


def matches_without_number(centre, play):
    card, *others = play
    is_alike = "W" in (card[0], centre[0]) or card[0] == centre[0] or card[1:] == centre[1:]
    return is_alike and not others and "-" in (card[1], centre[1])


def distinct_matches(hand, row, most):
    plays = {play for size in range(1, most + 1) for play in combinations(sorted(hand), size)}
    return sum(
        matches_without_number(centre, play)
        or any(sum(values) in numbers(centre) for values in product(*map(numbers, play)))
        for centre in set(row)
        for play in plays
    )


class WatchedBoard(Board):
    """Tells on whom each effect falls, once any answers have been given."""

    def __init__(self, falls_on):
        super().__init__([])
        self.falls_on = falls_on

    def fall_on(self, seat, amount):
        super().fall_on(seat, amount)
        self.falls_on(seat, self.effect)


class Game:
    """Follows one game's events, and counts. A side is a team, or a player who has no partner.

    The board says where the cards are. Its own test holds that to the engine.
    """

    def __init__(self, events, rules, head_starts, paces):
        self.rules, self.seen, self.plays = rules, Counter(), Counter()
        self.paces, self.seconds = paces, 0
        self.names = events[0]["seating"]
        self.sides = len(self.names) // rules.team_size
        self.sign = -1 if rules.scoring == "own-hand" else 1
        self.round_winners, self.leader, self.halfway = set(), None, None
        self.largest_hand = self.largest_row = 0
        self.board, self.playing = WatchedBoard(self.falls_on), range(len(self.names))
        own = [head_starts.get(name, 0) for name in self.names]
        starts = [max(own[seat % self.sides :: self.sides]) for seat in self.playing]
        self.follow([max(starts) - each for each in starts] if self.sign < 0 else starts)
        for event in self.board.follow(events):
            if count := getattr(self, event["event"], None):
                count(event)
            self.largest_hand = max(self.largest_hand, *map(len, self.board.hands))
            self.largest_row = max(self.largest_row, len(self.board.row))

    def played(self, seat, what, times=1):
        self.plays[self.names[seat], what] += times

    def partners(self, seat):
        return range(seat % self.sides, len(self.names), self.sides)

    def side_name(self, seat):
        return frozenset(self.names[each] for each in self.partners(seat))

    def deal(self, event):
        self.playing = [seat for seat, hand in enumerate(event["hands"]) if hand]
        self.starter, self.turns_had = event["starter"], dict.fromkeys(self.playing, 0)
        self.seen["rounds"] += 1
        self.seconds += ROUND_PACE
        self.plays[self.side_name(self.starter), "starts"] += 1
        self.has_hit = False

    def begin_turn(self, event):
        board, seat, most = self.board, self.board.to_play, 2 + self.rules.triple_match
        self.on_offer = distinct_matches(board.hands[seat], board.row, most)
        hands = (board.hands[each] for each in board.order_of_play)
        dead = not self.on_offer and not any(distinct_matches(h, board.row, most) for h in hands)
        self.seen.update(turns=1, choice=self.on_offer > 1, stuck=self.on_offer == 0, dead=dead)
        self.seconds += self.paces.get(self.names[seat], PACE)
        self.has_hit = False
        self.turns_had[seat] += 1
        self.played(seat, "turns")

    def jump_in(self, event):
        self.played(event["seat"], "jump_ins")
        self.seen["Jump-in"] += 1

    def match(self, event):
        for card in event["cards"]:
            self.played(event["seat"], {"W2": "wild_dos"}.get(card, card[1:]))
        self.played(event["seat"], ("singles", "doubles", "triples")[len(event["cards"]) - 1])
        self.played(event["seat"], "bonuses", event["bonus"])
        self.seconds += CARD_PACE * len(event["cards"])
        self.seen["sums"] += len(event["cards"]) > 1
        self.has_hit |= event["bonus"] and len(event["cards"]) > 1 and not self.rules.answers

    def draw(self, event):
        self.played(event["seat"], "draws", event["why"] == "turn")
        self.has_hit |= event["why"] == "bonus" and event["seat"] != self.board.to_play
        self.seen["drawn by choice"] += event["why"] == "turn" and self.on_offer > 0
        self.seconds += CARD_PACE

    def reshuffle(self, event):
        self.seen["reshuffles"] += 1

    def lay(self, event):
        self.played(event["seat"], "lays")
        self.seconds += CARD_PACE

    def effect(self, event):
        self.seen[event["name"]] += 1
        self.has_hit |= event["do"] == "pass-hands"

    def falls_on(self, seat, effect):
        is_gift = effect["do"] == "score" and self.sign * effect["amount"] > 0
        is_harmless = is_gift or effect["do"] in ("discard", "steal")
        self.has_hit |= seat not in self.partners(self.board.to_play) and not is_harmless

    def answer(self, event):
        self.played(event["seat"], "answers")
        self.seen[event["name"]] += 1
        self.seconds += CARD_PACE

    def discard(self, event):
        self.seconds += CARD_PACE * (event["seat"] is not None)

    def pass_card(self, event):
        self.seconds += CARD_PACE

    def knock_out(self, event):
        self.played(event["seat"], "knock_outs")
        self.seen["Knock-out"] += 1

    def end_turn(self, event):
        self.seen["hits"] += self.has_hit
        self.seen["wilds kept"] += any(map(is_wild, self.board.hands[event["seat"]]))

    def end_round(self, event):
        if (winner := event["winner"]) is None:
            self.scores = event["scores"]
            return
        losers = set(self.playing) - set(self.partners(winner))
        held = [card for seat in losers for card in self.board.hands[seat]]
        left = [*map(points, held)]
        started = self.starter in self.partners(winner)
        self.seen.update(points=sum(left), wild_points=sum(map(points, filter(is_wild, held))))
        self.seen.update(starter_rounds=started, short=min(self.turns_had.values()) < 2)
        self.round_winners.add(winner % self.sides)
        self.plays[self.side_name(winner), "rounds_won"] += 1
        self.plays[self.side_name(winner), "starts_won"] += started
        for seat in self.partners(winner):
            self.played(seat, "rounds_won")
            self.played(seat, "points", sum(left))
        for seat in losers:
            self.played(seat, "rounds_lost")
            self.played(seat, "points_left", sum(map(points, self.board.hands[seat])))
        self.follow(event["scores"])

    def follow(self, scores):
        """Note how the sides that played the round now stand, with more always better."""
        self.scores = scores
        self.standing = {seat % self.sides: self.sign * scores[seat] for seat in self.playing}
        leaders = [s for s, score in self.standing.items() if score == max(self.standing.values())]
        if len(leaders) == 1:
            self.seen["lead_changes"] += self.leader not in (None, leaders[0])
            self.leader = leaders[0]
        done = max(scores) / self.rules.target_score
        if self.rules.rounds:
            done = self.seen["rounds"] / self.rules.rounds
        if self.halfway is None and done >= 0.5:
            self.halfway = self.standing

    def end_game(self, event):
        self.winner = event["winner"]
        self.finished = self.winner is not None
        self.winners = self.partners(self.winner) if self.finished else []
        self.came_back = self.finished and self.halfway[self.winner] < max(self.halfway.values())
        *_, second, first = sorted(self.standing.values())
        self.margin = first - second
        for seat, score in enumerate(self.scores):
            self.played(seat, "final_score", score)


def games_of(events, rules, head_starts, paces):
    games, current = [], []
    for event in events:
        current.append(event)
        if event["event"] == "end_game":
            games.append(Game(current, rules, head_starts, paces))
            current = []
    return games


@pytest.fixture(scope="module", params=TABLES)
def played(request):
    players, options = TABLES[request.param]
    study = {"games": GAMES, "seed": SEED, "rules": dossim.Rules(**options)}
    helped = (each.partition(":head_start=") for each in players)
    head_starts = {name: int(points) for name, _, points in helped if points}
    paces = {each.name: each.traits.pace for each in read_players(players)}
    paces = {name: pace for name, pace in paces.items() if pace is not None}
    games = games_of(dossim.replay(players, game=0, **study), study["rules"], head_starts, paces)
    assert len(games) == GAMES
    result = dossim.run(players, pace=PACE, round_pace=ROUND_PACE, card_pace=CARD_PACE, **study)
    return result, games


def winners_of(games):
    return Counter(game.names[seat] for game in games for seat in game.winners)


def plays_of(games):
    plays = Counter()
    for game in games:
        plays.update(game.plays)  # Adding them would drop the scores below 0.
    return plays


def starting_advantage(games):
    plays, rounds = plays_of(games), sum(game.seen["rounds"] for game in games)
    differences, weights = [], []
    for name in map(games[0].side_name, range(games[0].sides)):
        starts, won = plays[name, "starts"], plays[name, "starts_won"]
        differences.append(won / starts - (plays[name, "rounds_won"] - won) / (rounds - starts))
        weights.append(starts * (rounds - starts))
    return np.average(differences, weights=weights)


def recomputed(games):
    seen, fair = sum((game.seen for game in games), Counter()), 1 / games[0].sides
    winners = winners_of(games)
    starter_games = mean(game.winner == 0 for game in games)
    return {
        "minutes": mean(game.seconds for game in games) / 60,
        "turns_per_round": seen["turns"] / seen["rounds"],
        "rounds_per_game": seen["rounds"] / GAMES,
        "starter_wins_round": seen["starter_rounds"] / seen["rounds"],
        "starter_wins_game": starter_games,
        "starter_edge_round": seen["starter_rounds"] / seen["rounds"] - fair,
        "starter_edge_game": starter_games - fair,
        "starting_advantage": starting_advantage(games),
        "skill": (max(winners.values()) / GAMES - fair) / (1 - fair),
        "lead_changes": seen["lead_changes"] / GAMES,
        "comebacks": mean(game.came_back for game in games),
        "winning_margin": mean(game.margin for game in games if game.finished),
        "shutouts": mean(len(game.round_winners) < game.sides for game in games),
        "turns_with_choice": seen["choice"] / seen["turns"],
        "turns_without_match": seen["stuck"] / seen["turns"],
        "dead_row_turns": seen["dead"] / seen["turns"],
        "turns_with_hit": seen["hits"] / seen["turns"],
        "sums_per_turn": seen["sums"] / seen["turns"],
        "short_rounds": seen["short"] / seen["rounds"],
        "points_per_round": seen["points"] / seen["rounds"],
        "wild_points": seen["wild_points"] / seen["points"],
        "largest_hand": mean(game.largest_hand for game in games),
        "largest_row": mean(game.largest_row for game in games),
        "reshuffles": seen["reshuffles"] / GAMES,
        "unfinished": mean(not game.finished for game in games),
    }


def test_every_metric_matches_the_events(played):
    result, games = played
    reported = result.metrics.set_index("metric")["value"].to_dict()
    lengths = sorted(game.seen["turns"] for game in games)
    for name, share in (("median_turns", 0.5), ("long_game_turns", 0.9)):
        exact = lengths[round(share * GAMES) - 1]
        assert reported.pop(name) == pytest.approx(exact, abs=max(0.5, exact / 32))
    minutes = sorted(game.seconds / 60 for game in games)
    for name, share in (("median_minutes", 0.5), ("long_game_minutes", 0.9)):
        assert reported.pop(name) == pytest.approx(minutes[round(share * GAMES) - 1], rel=1 / 32)
    assert reported == pytest.approx(recomputed(games))


def test_the_games_that_overrun_whole_minutes_are_counted_exactly(played):
    result, games = played
    (table,) = result._study.tables
    for minutes in range(65):
        longer = mean(game.seconds > 60 * minutes for game in games)
        assert overrun(table, minutes).value == pytest.approx(longer)


def test_effects_and_answers_are_counted_as_the_events_show_them(played):
    result, games = played
    rules, keys = games[0].rules, {"effects": "fired", "answers": "given", "incidents": "times"}
    counted = {row["name"]: row[keys[key]] for key in keys for row in result.to_dict().get(key, [])}
    names = [each.name for each in (*rules.effects, *rules.answers)]
    names += ["Jump-in", "Knock-out"] * rules.jump_in
    assert counted == {name: sum(game.seen[name] for game in games) for name in names}
    assert {name for name in names if not counted[name]} <= RARE


def test_the_habits_of_a_whole_table_match_the_events(played):
    result, games = played
    seen = sum((game.seen for game in games), Counter())
    case = Case("", "", *result._study.tables, result._study.pace)
    free_turns = seen["turns"] - seen["stuck"] - seen["Jump-in"]
    assert case.figure(KEEPING).statistic.value == pytest.approx(seen["wilds kept"] / seen["turns"])
    assert case.figure(DRAWING).statistic.value == pytest.approx(
        seen["drawn by choice"] / free_turns
    )


def test_final_scores_are_distributed_as_the_events_show_them(played):
    result, games = played
    for name in games[0].names:
        scores = sorted(game.scores[game.names.index(name)] for game in games)
        (row,) = result.quartiles.query("habit == 'final_score' and name == @name").itertuples()
        exact = [scores[GAMES * quarters // 4 - 1] for quarters in (1, 2, 3)]
        assert [row.lower_quartile, row.median, row.upper_quartile] == pytest.approx(
            exact, rel=0.03
        )
        bins = result.distributions.query("measure == 'final_scores' and name == @name")
        assert bins["count"].sum() == GAMES
        for each in bins.itertuples():
            assert each.count == sum(each.least <= score <= each.most for score in scores)


def test_wins_and_habits_match_the_events(played):
    result, games = played
    plays = plays_of(games)
    winners = winners_of(games)
    assert result.win_rates.set_index("name")["wins"].to_dict() == {
        name: winners[name] for name in games[0].names
    }
    seats = Counter(seat for game in games for seat in game.winners)
    assert result.seats["wins"].tolist() == [seats[seat] for seat in range(len(games[0].names))]
    for name, habits in result.habits.set_index("habit").groupby("name")["value"]:
        own = Counter({what: times for (who, what), times in plays.items() if who == name})
        own["wild_numbers"] = own["#"]
        kinds = ("singles", "doubles", "bonuses", "wild_dos", "wild_numbers", "draws", "lays")
        kinds += ("triples",) * games[0].rules.triple_match
        kinds += ("answers", "jump_ins") * games[0].rules.jump_in
        expected = {f"{kind}_per_turn": own[kind] / own["turns"] for kind in kinds} | {
            "round_points": own["points"] / own["rounds_won"],
            "points_left": own["points_left"] / own["rounds_lost"],
            "final_score": own["final_score"] / GAMES,
        }
        if own["knock_outs"]:
            expected["knock_out_rate"] = own["knock_outs"] / result.to_dict()["rounds"]
        assert habits[list(expected)].to_dict() == pytest.approx(expected)


@pytest.mark.slow
def test_intervals_cover_with_the_real_engine():
    """The mean of a hundred runs stands in for the truth: its error is a tenth of each one's."""
    players = ["greedy", "wild-hoarder", "random"]
    runs = [dossim.run(players, games=450, seed=seed, workers=1) for seed in range(100)]
    bounds = ["value", "low", "high"]
    found = np.array([np.vstack([run.metrics[bounds], run.win_rates[bounds]]) for run in runs])
    truth = found[:, :, 0].mean(axis=0)
    covered = (found[:, :, 1] <= truth) & (truth <= found[:, :, 2])
    common = (found[:, :, 0] != 0).all(axis=0)
    assert common.sum() >= len(METRICS)
    assert 0.935 <= covered[:, common].mean() <= 0.97
    assert covered[:, common].mean(axis=0).min() >= 0.87


@pytest.mark.parametrize("next_starter", ["after-winner", "rotate", "winner"])
def test_the_advantage_of_starting_does_not_depend_on_who_gets_to_start(next_starter):
    rules = dossim.Rules(next_starter=next_starter)
    result = dossim.run(["tuned", "child"], rules=rules, games=3000, seed=SEED, workers=1)
    metrics = result.metrics.set_index("metric")["value"]
    assert metrics["starting_advantage"] == pytest.approx(0.08, abs=0.015)
    confounded = {"after-winner": 0.45, "rotate": 0.54, "winner": 0.61}[next_starter]
    assert metrics["starter_wins_round"] == pytest.approx(confounded, abs=0.025)
    assert "Starting a round raises" in repr(result._analysis.page)


OF_STARTERS = {"starter_wins_round", "starter_edge_round"}
OF_HANDS = {"winning_margin", "points_per_round", "wild_points"}
ELIMINATION = {"scoring": "own-hand", "elimination": True}
OF_SEVERAL_ROUNDS = OF_STARTERS | {
    *("rounds_per_game", "starting_advantage", "lead_changes", "comebacks", "winning_margin"),
    *("shutouts", "points_per_round", "wild_points"),
}


@pytest.mark.parametrize(
    ("players", "rules", "left_out"),
    [
        (["greedy"] * 2, {}, set()),
        (["greedy"] * 2, {"colours": 1}, set()),
        (["greedy"] * 2, {"hand_size": 1}, set()),
        (["greedy", "random"], {}, OF_STARTERS),
        (["greedy:head_start=99", "greedy"], {}, OF_STARTERS),
        (["greedy:head_start=100", "greedy"], {}, OF_STARTERS | {"comebacks"}),
        (["greedy"] * 2, {"single_round": True}, OF_SEVERAL_ROUNDS),
        (["greedy"] * 2, {"target_score": 1}, OF_SEVERAL_ROUNDS),
        (["greedy"] * 2, {"round_limit": 1, "target_score": 20}, OF_SEVERAL_ROUNDS),
        (["greedy"] * 2, {"wild_dos_copies": 0, "wild_number_copies": 0}, {"wild_points"}),
        (["greedy"] * 2, {"wild_dos_points": 0, "wild_number_points": 0}, {"wild_points"}),
        (["greedy"] * 2, {"number_copies": [0] * 10, "wild_dos_copies": 40}, {"wild_points"}),
        (["greedy"] * 8, {}, {"shutouts"}),
        (["greedy"] * 8, {"team_size": 4}, set()),
        (["greedy", "random"] * 2, {"team_size": 2}, set()),
        (["greedy"] * 2, {"rounds": 1, "scoring": "own-hand"}, OF_SEVERAL_ROUNDS),
        (["greedy:head_start=300", "greedy"], {"rounds": 9}, OF_STARTERS),
        (["greedy"] * 2, {"scoring": "rounds-won", "rounds": 3}, OF_HANDS),
        (["greedy"] * 2, ELIMINATION, set()),
        (["greedy"] * 3, ELIMINATION, OF_STARTERS | {"starting_advantage"}),
    ],
)
def test_a_metric_applies_unless_the_table_settles_it(players, rules, left_out):
    result = dossim.run(players, rules=dossim.Rules(**rules), games=200, seed=SEED, workers=1)
    (table,) = result._study.tables
    assert {name for name, metric in METRICS.items() if not metric.applies(table)} == left_out
    assert result.to_dict()["metrics"].keys() == METRICS.keys()


def test_the_manual_defines_every_metric():
    manual = (Path(__file__).parents[3] / "docs" / "metrics.md").read_text(encoding="utf-8")
    for name, metric in METRICS.items():
        assert f"| `{name}` | {metric.label} | {metric.definition} |" in manual
