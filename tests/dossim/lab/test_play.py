"""The designer's games, played at random without a browser, and held to the oracle."""

import random
import re
from collections import Counter

import pytest

import dossim
from dossim.kinds import STUDIES
from dossim.lab.edition import examples
from dossim.lab.pages import render
from dossim.lab.play import DESIGNER, Decision, Playtest, Record
from dossim.studies import plan_study
from dossim.studies.advise import read_cards
from dossim.studies.positions import Position, read_matches
from reports.views.replay.board import Board, CardName
from simulator.rules.files import load_rules
from simulator.running.positions import legal_moves
from strategies.players import Roster
from tests import oracle
from tests.oracle.mixes import mixed_table
from tests.strategies.builtin.test_contract import Referee

SHORT = {"turn_limit": 40, "round_limit": 3}


def effect(do, cards, when="played", **more):
    return {"name": do, "when": when, "cards": cards, "do": do, **more}


def answer(do, to, cards):
    return {"name": do, "do": do, "to": to, "with": cards}


SWAPS = {
    "effects": [
        effect("swap-hands", ["red", "green"], who="chosen", optional=True),
        effect("pass-hands", [1]),
    ],
    "answers": [answer("cancel", ["swap-hands"], ["blue"])],
}
THEFTS = {
    "effects": [
        effect("steal", ["red"], who="others"),
        effect("give", ["green"], who="chosen", amount=2),
        effect("discard", ["blue"], who="next"),
    ],
    "answers": [answer("cancel", ["steal", "give"], ["yellow"])],
}
FIRST_ROW = {
    "effects": [
        effect("draw", ["red", "blue"], "turned-up", who="others"),
        effect("swap-hands", ["green", "yellow"], "turned-up", who="next"),
        effect("score", ["red"], who="others", amount=5),
    ],
    "answers": [
        answer("reflect", ["draw", "score", "bonus"], ["green", "red"]),
        answer("cancel", ["swap-hands"], ["blue"]),
    ],
}
REVERSES = {"effects": [effect("reverse", ["red", "green"])]}
# The players, the rules, and what the designer must meet in a game under them.
TABLES = {
    "official": (3, {}, {"match", "draw", "lay", "hint", "hint to lay"}),
    "showdown": (4, load_rules(examples()["showdown"]).to_dict(), set()),
    "swaps": (3, SWAPS, {"target", "accept", "answer"}),
    "thefts": (3, THEFTS, {"give", "discard", "answer"}),
    "first row": (4, FIRST_ROW, {"answer"}),
    "knock-outs": (4, {"effects": [effect("knock-out", ["red"], who="chosen")]}, {"no hint"}),
    "jump-ins": (5, {"jump_in": True, "row_size": 6, "max_matches": 1}, {"jump-in"}),
    "elimination": (4, {"elimination": True, "scoring": "own-hand", "target_score": 25}, set()),
    "stays": (2, {"played_card": "stays", "bonus_lay": "optional"}, {"hint to lay"}),
    "no bonus": (2, {"colour_bonus": "off"}, {"hint to lay"}),
    "reversed teams": (6, {"team_size": 2, **REVERSES}, {"hint reversed"}),
}


class Witness(Referee):
    """Also notes how the table stands after each event."""

    def may_overlook(self):
        return self.seating[self.seat].startswith("Casual")

    def begin(self, guesses):
        super().begin(guesses)
        self.after, self.staying = {}, []

    def expect(self, event, **fields):
        table = [sorted(hand) for hand in self.hands], sorted(self.row + self.staying)
        self.after.setdefault(self.at - 1, table)
        if event in ("end_round", "end_game"):  # The next deal is made before it is expected.
            self.after[self.at] = table
        super().expect(event, **fields)

    def refill(self):
        self.staying = []
        super().refill()

    def discard_row(self):
        self.staying = []
        super().discard_row()


def witnessed(record):
    """Hold a saved game to the rules. Anyone may make any legal move, and may forget to call."""
    seating = record["events"][0]["seating"]
    names = [DESIGNER, *sorted({*seating} - {DESIGNER}, key=lambda name: name[-1])]
    players = {name: oracle.Player(None, forget=0.5) for name in names}
    witness = Witness(record["rules"], players, record["events"])
    witness.check()
    return witness


def sit_down(folder, size, options, seed):
    rules = dossim.Rules().to_dict() | options
    bots = ["greedy", "random"] * 5
    record = Record(
        version=1, rules=rules, bots=bots[: size - 1], seed=seed, decisions=[], events=[]
    )
    return Playtest(folder / f"{seed}.json", record)


def move_at_random(playtest, chance, called=True):
    moves = playtest.question().moves
    move = moves[0] if chance.random() < 0.5 else chance.choice(moves)
    playtest.play(Decision(move=str(move), called=called, seconds=2))


def drawn(playtest, frame, question=None):
    shown = {"playtest": playtest, "frame": frame, "question": question, "is_now": bool(question)}
    return render("table.html", **shown, current=1, pace=None)


def cards_named(text, playtest):
    board = Board([])
    board.begin_game(playtest.game.events[0])
    words = {CardName(name).in_words(board.new_cards): name for name in board.cards}
    found = re.findall(r"Wild DOS|(?:red|green|blue|yellow) (?:Wild #|\d+)", text)
    in_notation = re.findall(r"(?<![\w-])[RGBYW](?:\d+|#|-\w+)", re.sub(r' d="[^"]*"', "", text))
    return {words[each] for each in found} | set(in_notation)


def cards_shown_by(events, place, seat):
    """List the cards that a seat sees in an event, and in the like ones just before it."""
    cards, kind = [], events[place]["event"]
    while place and (event := events[place])["event"] == kind:
        if kind not in ("draw", "pass_card") or seat in (event["seat"], event.get("to")):
            cards += [event.get("card"), event.get("on"), *event.get("cards", [])]
        place -= 1
    return cards


def check_question(playtest):
    question, view = playtest.question(), playtest.game.view()
    words = {
        "match": "can match|Pick your cards",
        "draw": "no match",
        "lay": "[Ll]ay \\d+ card",
        "target": "a player of your choice.*Which player",
        "accept": "Do you want",
        "answer": "Do you answer",
        "discard": "card to discard",
        "give": "card to give to (Greedy|Random)",
        "jump-in": "jump in",
    }
    assert re.search(words[question.kind], question.text), question.text
    assert not view.effect or view.effect.name in question.text
    buttons = [(question.label(move), move.cards, move.on) for move in question.moves]
    assert len(set(buttons)) == len(playtest.game.moves())
    assert all(label or cards for label, cards, _ in buttons)
    return question.kind


def check_position(playtest):
    """`advise` accepts it, and finds there the moves and the table that the game has."""
    given, rules, view = playtest.position(), playtest.rules, playtest.game.view()
    if not given:
        return "no hint"
    plan_study(STUDIES["advise"], Roster(), given)
    cards = [read_cards(key, given[key], rules) for key in ("hand", "row", "discards", "drawn")]
    rest = [given[key] for key in ("opponents", "lays", "scores", "round")]
    position = Position(rules, *cards, read_matches(given["matched"], rules), *rest)
    state = position.set_turn()
    texts = [position.move_text(move) for move in legal_moves(state)]
    offered = [
        text.removesuffix(" (colour bonus)") for text in texts if re.search("[A-Z].*[A-Z]", text)
    ]
    real = [move for move in playtest.game.moves() if move.cards]
    assert len(texts) == len(playtest.game.moves())
    assert {*offered} == {f"Play {m}" if m.on else f"Lay {m.cards[0]}" for m in real}
    assert (state.public.drew, state.public.matched) == (view.has_drawn, view.has_matched)
    assert sorted(position.names(position.all_discards).split()) == sorted(view.discards)
    board = Board([])
    list(board.follow(playtest.game.events))
    at = board.order_of_play.index(playtest.seat)
    order = board.order_of_play[at:] + board.order_of_play[:at]
    assert position.opponents == [len(board.hands[seat]) for seat in order[1:]]
    assert position.scores * rules.team_size == [view.scores[seat] for seat in order]
    return f"hint{' reversed' * board.is_reversed}{' to lay' * bool(position.lays)}"


def check_game(playtest, chance):
    """Play a game to its end, checking all that is shown. Count the kinds of decision."""
    seen, shown, first, seat = Counter(), {}, 0, playtest.seat
    while True:
        events, view, now = (
            playtest.game.events,
            playtest.game.view(seat),
            playtest.frames(first)[-1],
        )
        assert (now.hand, sorted(now.row)) == (view.hand, sorted(view.row + view.staying))
        assert (now.hand_sizes, now.scores) == (view.hand_sizes, view.scores)
        shown |= playtest.follow(events, first)
        if playtest.game.over:
            break
        if view.effect:  # It has not fallen yet, as it may have by the oracle's next event.
            shown.pop(len(events) - 1, None)
        seen.update([check_question(playtest), check_position(playtest)])
        first = len(events)
        move_at_random(playtest, chance, called=chance.random() < 0.7)
    playtest.save()
    witness = witnessed(playtest.record)
    for place, frame in shown.items():
        hands, row = witness.after[place]
        assert (sorted(frame.hand), sorted(frame.row)) == (hands[seat], row)
        assert frame.hand_sizes == [len(hand) for hand in hands]
        assert set(frame.event) <= {"event", "seat", "to"}
        if frame.event["event"] != "effect":  # Whose words are those of the rules.
            named = cards_named(frame.sentence, playtest) | set(frame.cards)
            assert named <= set(cards_shown_by(events, place, seat)), frame
    return seen


@pytest.mark.parametrize("name", TABLES)
def test_odd_rules_show_the_truth_and_no_hidden_card(tmp_path, name):
    size, options, expected = TABLES[name]
    seen = Counter()
    for seed in range(10):
        seen += check_game(sit_down(tmp_path, size, options | SHORT, seed), random.Random(seed))
        if expected <= set(seen):
            break
    assert expected <= set(seen)


@pytest.mark.parametrize("seed", range(8))
def test_random_rules_show_the_truth_and_no_hidden_card(tmp_path, seed):
    chance = random.Random(seed)
    mix = mixed_table(chance, ["random"], base={"turn_limit": 25, "round_limit": 2}, traits={})
    check_game(sit_down(tmp_path, len(mix.seats), mix.options, seed), chance)


def test_the_drawn_table_names_only_cards_that_have_been_seen(tmp_path):
    playtest, chance = sit_down(tmp_path, 5, THEFTS, 3), random.Random(3)
    seat, known = playtest.seat, set()
    for _ in range(3):
        events = playtest.game.events
        for deal in (each for each in events if each["event"] == "deal"):
            known |= {*deal["hands"][seat], *deal["row"]}
        known |= {card for at in range(len(events)) for card in cards_shown_by(events, at, seat)}
        *frames, now = playtest.frames(0)
        pages = [drawn(playtest, now, playtest.question()), *(drawn(playtest, f) for f in frames)]
        assert set(now.hand) <= cards_named("".join(pages), playtest) <= known
        move_at_random(playtest, chance)
    assert {card for hand in events[0]["hands"] for card in hand} - known


@pytest.mark.parametrize("name", ["showdown", "swaps"])
def test_undo_and_loading_give_the_same_table_again(tmp_path, name):
    playtest, chance, before = sit_down(tmp_path, *TABLES[name][:2], 1), random.Random(1), []
    for _ in range(12):
        before.append((playtest.place, playtest.game.events, playtest.frames(10**6)))
        move_at_random(playtest, chance, called=False)
    assert Playtest.load(playtest.path).frames(0) == playtest.frames(0)
    while before:
        playtest.undo()
        assert (playtest.place, playtest.game.events, playtest.frames(10**6)) == before.pop()
    assert not playtest.can_undo
    assert Playtest.load(playtest.path).record["decisions"] == []


def test_each_other_move_after_an_undo_leads_to_a_place_of_its_own(tmp_path):
    """Or the hint for one would be shown for another."""
    playtest, places = sit_down(tmp_path, 2, {"hand_size": 15}, 1), set()
    moves = playtest.game.moves()
    for move in moves:
        playtest.play(Decision(move=str(move), called=True, seconds=1))
        places.add(playtest.place)
        playtest.undo()
    assert len(places) == len(moves) > 3


@pytest.mark.parametrize("called", [False, True])
def test_a_call_is_missed_only_where_it_was_offered(tmp_path, called):
    options = {"hand_size": 1, "call_at": 3, "draw_until_match": True, **SHORT}
    options["answers"] = [answer("cancel", ["bonus"], ["red"])]
    penalties = 0
    for seed in range(6):
        playtest, chance = sit_down(tmp_path, 3, options, seed), random.Random(seed)
        was_offered, first = False, 0
        while question := playtest.question():
            was_offered |= question.needs_call
            first = len(playtest.game.events)
            move_at_random(playtest, chance, called)
            for event in playtest.game.events[first:]:
                if event.get("seat") == playtest.seat:
                    assert was_offered or event.get("why") != "call"
                    penalties += event.get("why") == "call"
                    was_offered &= event["event"] != "end_turn"
    assert bool(penalties) != called


def test_the_pace_counts_a_long_break_as_a_minute(tmp_path):
    playtest = sit_down(tmp_path, 2, {}, 1)
    assert playtest.pace is None
    while not playtest.pace:
        playtest.play(Decision(move=str(playtest.question().moves[0]), called=True, seconds=3_600))
    assert playtest.pace == 60 * len(playtest.record["decisions"])
