"""`cards`: its figures against recounts, and its words for cards whose worth is known."""

from collections import defaultdict
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

import dossim
from dossim.cli.main import dossim as commands
from dossim.execution.planning import StudyContext
from reports.views import html
from reports.views.replay.board import Board
from simulator.compiler.intrinsics import call_address, widen
from simulator.compiler.jit import compile_entry
from simulator.engine.games import begin_game, begin_round, compiled_step, end_round
from simulator.engine.moves import PASS
from simulator.engine.play import is_deciding
from simulator.engine.rng import deal_key, randbelow, subkey
from simulator.engine.state import Address, GameState
from simulator.running.chunks import new_game
from strategies.players import Roster
from tests.commands import FIGHTING_RULES, SHORT, essence, interrupt, invoke, saved
from tests.reports.synthetic import checked_analysis

pytestmark = pytest.mark.usefixtures("in_empty_folder")

EXAMPLES = Path(__file__).parents[3] / "examples" / "rules"
LEARNER = "learner:training=2000"
FATES = ("played", "laid", "answered", "left")
CASUAL, UNLIKE = ["casual"] * 4, ["tuned", "child:cards=5", "casual", "random"]
TABLES = {
    "official": (CASUAL, {}),
    "showdown": (CASUAL, {"rules": EXAMPLES / "showdown.toml"}),
    "teams": (UNLIKE, {"rules": EXAMPLES / "partners.toml"}),
    "teams that fight": (CASUAL, {"rules": "fighting.toml"}),
    "elimination": (UNLIKE, {"set": "scoring=own-hand,elimination=true,target_score=60"}),
    "stalls": (CASUAL, {"set": "turn_limit=20"}),
}


def rows_of(result, table="custom"):
    return {row["card"]: row for row in result.to_dict()["cards"] if row["table"] == table}


def said(result):
    return " ".join(result.findings)


def card(name, number=5, **fields):
    return {"name": name, "number": number, **fields}


def effect(cards, do, when="played", **fields):
    return {"when": when, "cards": cards, "do": do, **fields}


# The figures


def recount(events, games_a_deal):
    """Count what becomes of each kind of card: by what, kind, and deal number mod 64."""
    counts, board = defaultdict(lambda: defaultdict(lambda: np.zeros(64))), Board([])
    points = {"#": 40, "W2": 20} | {str(number): number for number in range(1, 11)}

    def kind_of(name):
        names = {new.name.replace(" ", ""): new.name for new in board.new_cards}
        return name if name == "W2" else names[name[2:]] if name[1] == "-" else name[1:]

    def count(what, cards):
        for each in cards:
            counts[what][kind_of(each)][bucket] += 1

    for event in board.follow(events):
        match event:
            case {"event": "deal", "hands": dealt}:
                if "game" in event:
                    bucket = event["game"] // games_a_deal % 64
                    points |= {new.name: new.points for new in board.new_cards}
                count("dealt", chain(*dealt))
            case {"event": "match", "cards": cards}:
                count("played", cards)
            case {"event": "draw" | "lay" | "answer" as what, "card": str(name)}:
                count({"draw": "drawn", "lay": "laid", "answer": "answered"}[what], [name])
            case {"event": "end_round", "winner": int(winner)}:
                (team,) = (seats for seats in board.teams if winner in seats)
                count("won", [name for seat in team for name in dealt[seat]])
                left = [
                    c for seat, hand in enumerate(board.hands) if seat not in team for c in hand
                ]
                count("left", left)
                assert sum(points[kind_of(name)] for name in left) == event["points"]
    return counts, points


def edge_with_bounds(counts, kind):
    def edge(kept):
        won, dealt = ({k: n[kept].sum() for k, n in counts[w].items()} for w in ("won", "dealt"))
        return won.get(kind, 0) / dealt[kind] - sum(won.values()) / sum(dealt.values())

    filled = np.flatnonzero(sum(counts["dealt"].values()))
    value, df = edge(filled), len(filled) - 1
    error = np.sqrt(df * np.var([edge(filled[filled != out]) for out in filled]))
    margin = stats.t.ppf(0.975, df) * error
    return {"value": value, "low": value - margin, "high": value + margin}


@pytest.mark.parametrize("name", TABLES)
def test_every_figure_agrees_with_a_recount_of_replays(name):
    Path("fighting.toml").write_text(FIGHTING_RULES, "utf-8")
    players, rules = TABLES[name]
    result = dossim.cards(play=players, games=80, seed=5, **rules)
    events = dossim.replay(players, games=80, seed=5, **rules)
    counts, points = recount(events, games_a_deal=1 if players == CASUAL else 4)
    rows = rows_of(result)
    assert rows.keys() == counts["dealt"].keys()
    assert bool(counts["answered"]) == bool(result.rules.answers)
    for kind, row in rows.items():
        assert row["dealt_edge"] == pytest.approx(edge_with_bounds(counts, kind))
        reached = counts["dealt"][kind].sum() + counts["drawn"][kind].sum()
        shares = {fate: counts[fate][kind].sum() / reached for fate in FATES}
        assert {fate: row[fate]["value"] for fate in FATES} == pytest.approx(shares)
        assert row["points"] == points[kind]
        assert row["points_cost"]["value"] == pytest.approx(shares["left"] * points[kind])
    usual = sum(counts["won"].values()).sum() / sum(counts["dealt"].values()).sum()
    assert f"wins {100 * usual:.0f} rounds in 100" in result._analysis.page.lead[0].caption


@pytest.mark.parametrize("name", ["official", "showdown", "teams", "elimination"])
def test_counting_cards_changes_no_game(name):
    players, rules = TABLES[name]
    counting = dossim.cards(play=players, games=300, seed=5, **rules)._study.tables[0].tally
    plain = dossim.run(players, games=300, seed=5, **rules)._study.tables[0].tally
    assert [key for key in plain.counts if not np.array_equal(plain[key], counting[key])] == []


SKIP = effect(["Lucky"], "skip", name="Skip")
SHED = effect([7], "discard", name="Shed")
NOPE = {"to": ["Skip", "bonus"], "with": ["Nope"], "do": "cancel"}
ALL_SEVENS = ["R7", "G7", "B7", "Y7"]


@pytest.mark.parametrize(
    ("kind", "effects", "answers"),
    [
        ("7", [SKIP, SHED | {"cards": ["Lucky"]}], [NOPE]),
        ("Lucky", [SHED | {"cards": ALL_SEVENS}], [NOPE | {"to": ["bonus"]}]),
        ("Nope", [SKIP, SHED], []),
    ],
)
def test_an_effect_is_worth_the_card_s_edge_less_its_edge_without_it(kind, effects, answers):
    """“Lucky” is a 7 too, and each must keep its effect when the other is stripped of it."""
    rules = dossim.Rules(
        cards=[card("Lucky", 7), {"name": "Nope"}], effects=[SKIP, SHED], answers=[NOPE]
    )
    whole, stripped = (
        rows_of(dossim.cards(each, play="casual", games=200, **SHORT))
        for each in (rules, rules.replace(effects=effects, answers=answers))
    )
    gap = whole[kind]["dealt_edge"]["value"] - stripped[kind]["dealt_edge"]["value"]
    assert gap and whole[kind]["effect_worth"]["value"] == pytest.approx(gap)
    assert whole["8"]["effect_worth"]["value"] is None


# The words


def test_cards_that_help_hurt_and_do_nothing_get_their_words():
    rules = dossim.Rules(
        cards=[card("Boon"), card("Curse", points=30), card("Blank", 4)],
        effects=[
            effect(["Boon"], "discard", amount=2),
            effect(["Curse"], "draw", who="me", amount=3),
            effect(["Curse"], "draw", "laid", who="me", amount=3),
            effect(["Blank"], "count"),
        ],
    )
    result = dossim.cards(rules, skilled="tuned", games=2000, seed=1)
    for rows in (rows_of(result, "typical"), rows_of(result, "skilled")):
        words = {name: (rows[name]["verdict"], rows[name]["points_verdict"]) for name in rows}
        assert words["Boon"] == ("strong", "low") and rows["Boon"]["effect_worth"]["low"] > 0.02
        assert words["Curse"] == ("weak", "high") and rows["Curse"]["effect_worth"]["high"] < 0
        assert words["Blank"] == ("fair", "in line") and words["4"] == ("fair", None)
        assert all(abs(end) < 0.002 for end in rows["Blank"]["effect_worth"].values())
    assert "The effect of “Blank” does next to nothing" in said(result)
    assert "“Curse” (30 points) costs more" in said(result)
    assert "“Boon” (5 points) is strong, yet" in said(result)
    assert "The strongest card is “Boon” for casual players, and Wild # or “Boon”" in said(result)
    order = checked_analysis(result._study).page.lead[0].labels
    assert (order[0], order[-1]) == ("Boon", "Curse")


def test_an_effect_that_does_nothing_is_worth_nothing_to_a_learner():
    rules = dossim.Rules(effects=[effect([7], "count")])
    result = dossim.cards(rules, play=LEARNER, games=200, **SHORT)
    assert rows_of(result)["7"]["effect_worth"] == {"value": 0, "low": 0, "high": 0}


def test_a_card_that_hurts_whoever_plays_it_early_is_a_trap():
    """`tuned` keeps its wilds to go out with, when a missed turn costs nothing."""
    rules = dossim.Rules(effects=[effect(["#"], "skip", who="me")], target_score=60)
    result = dossim.cards(rules, skilled="tuned", games=2000, seed=1)
    casual, expert = rows_of(result, "typical"), rows_of(result, "skilled")
    assert casual["#"]["dealt_edge"]["high"] < 0 < expert["#"]["dealt_edge"]["low"]
    assert [name for name, row in casual.items() if row["verdict"] == "trap"] == ["#"]
    assert (expert["#"]["verdict"], expert["#"]["points_verdict"]) == ("trap", None)
    assert "Wild # is a trap" in said(result)


def test_points_are_not_called_high_for_a_number_or_for_what_rounds_cannot_show():
    rules = dossim.Rules(
        cards=[card("Twelve", 12), card("Gold", 10, points=30), card("Mine", 10, points=30)],
        effects=[effect(["Gold"], "score", amount=50), effect(["Mine"], "skip", "drawn")],
    )
    result = dossim.cards(rules, play="casual", games=3000, seed=1)
    rows = rows_of(result)
    assert {rows[name]["verdict"] for name in ("Twelve", "Gold", "Mine")} == {"weak"}
    assert [rows[n]["points_verdict"] for n in ("Twelve", "Gold", "Mine")] == [
        "in line",
        None,
        None,
    ]
    assert "next to nothing" not in said(result)
    notes = " ".join(result._analysis.page.notes)
    assert "“Gold”" in notes and "“Mine”" in notes


@pytest.mark.parametrize("rule", ["single_round=true", "scoring=rounds-won,target_score=2"])
def test_points_that_do_not_count_cost_nothing_and_are_not_judged(rule):
    rows = rows_of(dossim.cards(play="casual", set=rule, games=4000, seed=1))
    assert rows["W2"]["verdict"] == "strong"
    assert {(row["points_verdict"], row["points_cost"]["value"]) for row in rows.values()} == {
        (None, None)
    }


@pytest.mark.parametrize("games", [1, 3])
def test_a_few_games_show_nothing(games):
    result = dossim.cards(skilled="tuned", games=games, seed=1)
    assert set(result.cards.verdict) == {"undecided"} and "settle" not in said(result)
    luck = result.luck.select_dtypes("number")
    assert not ((luck < 0) | (luck > 1)).any(axis=None)
    assert "<table" in html.fragment(result._analysis.page)


def test_no_card_is_judged_where_games_stall():
    result = dossim.cards(play="casual", set="turn_limit=12", games=600, seed=1)
    assert set(result.cards.verdict) == {"undecided"} and "settle" not in said(result)
    assert {*result.cards.caveat, *result.luck.caveat} == {"distorted by stalls"}


ONLY_FIVES = dossim.Rules(
    number_copies=[0, 0, 0, 0, 10, 0, 0, 0, 0, 0], wild_number_copies=0, wild_dos_copies=0
)


def test_the_only_kind_of_card_is_an_average_one():
    (row,) = rows_of(dossim.cards(ONLY_FIVES, play="casual", games=200, **SHORT)).values()
    assert (row["card"], row["dealt_edge"]["value"], row["verdict"]) == ("5", 0, "fair")


# The luck of the deal


def luck_in(result):
    (row,) = result.to_dict()["luck"]
    return row["round"], row["game"]


def test_luck_is_near_all_where_the_opening_decides():
    """The first player whose one card matches the row goes out."""
    rules = "hand_size=1,row_size=10,after_draw=none,lay_after_draw=false,single_round=true"
    result = dossim.cards(play="greedy", set=rules, games=2000, seed=1)
    assert all(luck["low"] > 0.95 for luck in luck_in(result))


ONE_OPENING = ONLY_FIVES.replace(
    colours=1, decks=4, hand_size=8, colour_bonus="off", target_score=30
)


def test_luck_is_none_where_every_opening_is_alike_whoever_sits_where():
    players = ["greedy:forget=0.3", "greedy:forget=0.6"]
    result = dossim.cards(ONE_OPENING, play=players, games=20_000, seed=2)
    assert all(luck["value"] < 0.04 for luck in luck_in(result))


@pytest.mark.parametrize("players", [["greedy"], ["greedy", "tuned"]])
def test_luck_is_not_known_where_one_seat_always_wins(players):
    result = dossim.cards(ONE_OPENING, play=players, games=400, seed=1)
    assert [luck["value"] for luck in luck_in(result)] == [None, None]


def play_opening(game: GameState, step: Address, opening: int, playing: int) -> int:
    """Play a game's openings with the pile shuffled here. The digits are its two winners."""
    begin_game(game, 77, opening, 0)
    public, first, is_over = game.public, 0, False
    while not is_over:
        begin_round(game)
        key = subkey(deal_key(playing, opening), public.rounds)
        for place in range(1, game.in_pile):
            other, held = randbelow(subkey(key, place), place + 1), widen(game.pile[place])
            game.pile[place] = game.pile[other]
            game.pile[other] = held
        public.player_rng = public.round_key = subkey(key, 0)
        move = call_address(step, (game, widen(PASS)))
        while is_deciding(public):
            move = call_address(step, (game, widen(move)))
        if public.rounds == 0:
            first = widen(public.to_play)
        is_over = end_round(game)
    return 10 * first + game.winner


def nested_luck(openings, playings):
    """Return the share of variance between openings, in who wins the first round and the game."""
    game = new_game(StudyContext.read(Roster(), None, None, 1).table(CASUAL))
    play, step = compile_entry(play_opening, "", cached=False), compiled_step().address
    winners = [[play(game, step, o, p) for p in range(playings)] for o in range(openings)]
    wins = np.eye(len(CASUAL))[np.array(np.divmod(winners, 10))]
    within = wins.var(axis=2, ddof=1).mean(axis=1).sum(axis=1)
    between = wins.mean(axis=2).var(axis=1, ddof=1).sum(axis=1) - within / playings
    return between / (between + within)


@pytest.mark.slow
def test_luck_agrees_with_a_nested_recount():
    luck = luck_in(dossim.cards(play="casual", games=20_000, seed=2))
    assert [each["value"] for each in luck] == pytest.approx(nested_luck(600, 25), abs=0.015)


# As a study


def test_an_interrupted_study_opens_and_resumes_with_its_learners():
    options = {"rules": dossim.Rules(effects=[effect([7], "skip")]), "skilled": LEARNER}
    options |= {"games": 200, "report": False, **SHORT}
    unbroken = dossim.cards(**options)
    for after in (0, 5):
        interrupt(dossim.cards, **options, out=f"out-{after}", after=after)
        assert "incomplete" in dossim.load(f"out-{after}").findings[0]
        resumed = dossim.resume(f"out-{after}", report=False)
        assert essence(resumed.to_dict()) == essence(unbroken.to_dict())


def test_rules_may_be_a_word_a_flag_or_a_line_of_a_batch():
    words = ["--play", "casual", "--players", "3", "--games", "50", "--seed", "1", "--no-report"]
    invoke("cards", "simplified", *words, "--out", "word")
    invoke("cards", "--rules", "simplified", *words, "--out", "flag")
    Path("night.toml").write_text(
        "[[study]]\nkind = cards\nrules = simplified\nplay = casual\n"
        "players = 3\ngames = 50\nseed = 1"
    )
    (batched,) = dossim.batch("night.toml", report=False).values()
    assert saved("word") == saved("flag") and saved("word")["cards"] == batched.to_dict()["cards"]
    assert "2" in rows_of(batched) and "#" not in rows_of(batched)
    twice = CliRunner().invoke(commands, ["cards", "simplified", "--rules", "first-out", *words])
    assert "given twice" in f"{twice.output}{twice.exception}"


def test_too_many_players_for_the_table_are_refused():
    with pytest.raises(dossim.InputError, match="cannot seat"):
        dossim.cards(play=["casual", "greedy", "random"], table_size=2)


@dossim.strategy
def brittle(view, move):
    """From turn 14, compiled code overflows to 0. Plain Python does not, and finds no fault."""
    return 1 / (2**62 * (1 + 3 * (view.turn >= 14)))


@pytest.mark.slow
def test_a_strategy_that_fails_only_in_the_second_playing_is_named():
    options = {"games": 2, "set": "single_round=true"}
    failures = []
    for seed in range(30):
        with suppress(dossim.InputError):
            dossim.run(["random", brittle], seed=seed, **options)
            try:
                dossim.cards(play=["random", brittle], seed=seed, **options)
            except dossim.InputError as error:
                failures.append(str(error))
    assert failures and all("brittle failed when compiled" in each for each in failures)


# In a comparison


def compared(variant, **options):
    options = {"play": "casual", "table_sizes": 4, "games": 2000, "seed": 1} | options
    return dossim.compare([variant], skilled="tuned", **options).findings


def test_a_comparison_names_the_new_card_that_matters_most():
    rules = dossim.Rules(
        cards=[card("Blank"), card("Boon")], effects=[effect(["Boon"], "discard", amount=3)]
    )
    sentence = compared(rules)[-1]
    edge = rows_of(dossim.cards(rules, play="casual", games=2000, seed=1))["Boon"]["dealt_edge"]
    assert "“Boon” is the new card that matters most" in sentence and "cards command" in sentence
    figure = float(sentence.split(" wins ")[1].split(" more rounds")[0])
    assert figure == pytest.approx(100 * edge["value"], abs=0.5)


def test_a_comparison_says_what_a_card_of_the_box_loses_and_among_whom():
    variant = {"effects": [effect([1], "draw", who="me", amount=2)]}
    sentence = compared(variant, table_sizes=[2, 3, 4])[-1]
    assert "whoever is dealt the 1 wins" in sentence
    assert "fewer rounds in 100 than before, among 3 casual players" in sentence


def test_a_comparison_counts_a_new_effect_that_belongs_to_no_card():
    variant = {"effects": [{"name": "Tax", "when": "no-match", "do": "draw"}]}
    assert "“Tax” happens" in compared(variant, games=200)[-1]


def test_a_comparison_that_adds_nothing_does_not_point_here():
    findings = compared("hand_size=5", rules=EXAMPLES / "party.toml", games=200)
    assert "cards command" not in " ".join(findings)
