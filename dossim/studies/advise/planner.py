from collections import Counter
from dataclasses import dataclass
from typing import Any

from dossim import limits
from dossim.running.execution import study
from dossim.running.planning import Plan, StudyContext
from simulator.cards import NO_CARD, card_name, parse_cards
from simulator.config.values import IntRange, as_list, read_value
from simulator.digests import derived_seed
from simulator.engine.moves import PASS, centre_of
from simulator.errors import InputError, located
from simulator.results.tags import Json
from simulator.rules.options import MAX_PLAYERS, Rules, copies_of, deck_of
from simulator.running.positions import has_bonus, set_position
from simulator.running.replays import cards_played
from simulator.running.runner import Runner
from strategies.builtin.catalogue import built_in
from strategies.builtin.search import compiled_sampler


@study
def advise(
    setting: StudyContext,
    hand: Any,
    row: Any,
    *,
    opponents: Any = None,
    discards: Any = None,
    drawn: str | None = None,
    lays: int = 0,
    rollouts: int | str = 20_000,
) -> Plan:
    """What should I play here? `opponents` are their hand sizes, from the next player on.

    It is the start of the turn, unless the card `drawn` has just been drawn (it is in the hand) or
    the player owes `lays`.
    """
    situation = Situation(
        setting.rules,
        read_cards("hand", hand),
        read_cards("row", row),
        read_cards("discards", discards),
        read_cards("drawn", drawn),
        read_sizes(opponents) or [setting.rules.hand_size],
        read_value("lays", IntRange(0, 100), lays),
    )
    rollouts = read_value("rollouts", limits.ROLLOUTS, rollouts)
    situation.check_turn()
    situation.check_cards()

    def play(runner: Runner) -> None:
        found = runner.record.notes.setdefault("moves", [])
        left = situation.set_out()[1][len(found) :]
        calls = [(situation, move, rollouts, setting.seed) for move in left]
        for move, (wins, points, squares) in zip(left, runner.answers(sample, calls), strict=True):
            sums = {"wins": wins, "points": points, "points_squared": squares}
            found.append({"text": situation.move_text(move), "rollouts": rollouts, **sums})

    arguments = situation.arguments() | {"rollouts": rollouts}
    return Plan(arguments, play, [], notes={"situation": situation.in_words()})


def read_cards(name: str, typed: Any) -> list[int]:
    with located(name):
        return parse_cards("" if typed is None else typed)


def read_sizes(typed: Any) -> list[int]:
    sizes = typed.replace(",", " ").split() if isinstance(typed, str) else as_list(typed)
    return [read_value("An opponent's hand size", IntRange(1, 2_000), size) for size in sizes]


def names(cards: list[int]) -> str:
    return " ".join(map(card_name, cards))


@dataclass(frozen=True)
class Situation:
    rules: Rules
    hand: list[int]
    row: list[int]
    discards: list[int]
    drawn: list[int]
    opponents: list[int]
    lays: int

    def check_turn(self) -> None:
        for name, cards in (("hand", self.hand), ("row", self.row)):
            if not cards:
                raise InputError(f"The {name} is empty. Give its cards, such as 'R7 B10'.")
        if len(self.drawn) > 1 or not set(self.drawn) <= set(self.hand):
            raise InputError("drawn must be one card, and the hand must include it.")
        if self.drawn and self.lays > self.rules.lay_after_draw:
            owed = "one lay" if self.rules.lay_after_draw else "no lay under these rules"
            raise impossible(
                f"a player who draws and makes no match owes {owed}. For the lays that a colour "
                "bonus earns, leave out drawn."
            )
        if self.lays and not self.drawn and self.rules.colour_bonus == "off":
            raise impossible(
                "these rules have no colour bonus, so a lay is owed only after a draw. Give drawn."
            )

    def check_cards(self) -> None:
        if len(self.opponents) >= MAX_PLAYERS:
            raise InputError(
                f"There can be {MAX_PLAYERS - 1} opponents at most, not {len(self.opponents)}."
            )
        seen = Counter(self.hand + self.row + self.discards)
        for card, count in seen.items():
            if count > (copies := copies_of(card, self.rules)):
                is_two = card // 4 == 2 and not copies
                raise impossible(
                    f"it shows {count} of {card_name(card)}, and the deck has {copies or 'none'}. "
                    + ("Did you mean Wild DOS, W2?" if is_two else "Check the cards.")
                )
        if sum(self.opponents) > (unseen := len(deck_of(self.rules)) - seen.total()):
            raise impossible(
                f"the opponents hold {sum(self.opponents)} cards, and only {unseen} are out of "
                "sight. Check their hand sizes."
            )

    def arguments(self) -> Json:
        piles = {name: getattr(self, name) for name in ("hand", "row", "discards", "drawn")}
        cards = {name: names(pile) or None for name, pile in piles.items()}
        return cards | {"opponents": self.opponents, "lays": self.lays}

    def in_words(self) -> str:
        others = "opponent holds" if len(self.opponents) == 1 else "opponents hold"
        sentences = [
            f"You hold {names(self.hand)}, the row is {names(self.row)}, and the {others} "
            f"{', '.join(map(str, self.opponents))} {'card' if self.opponents == [1] else 'cards'}."
        ]
        if self.drawn:
            sentences.append(f"You have just drawn {names(self.drawn)}.")
        if self.lays:
            sentences.append(f"You have {self.lays} to lay.")
        return " ".join(sentences)

    def set_out(self) -> tuple[Any, list[int]]:
        """The engine's record of the position, and the legal moves."""
        drawn = self.drawn[0] if self.drawn else NO_CARD
        games, moves = set_position(self.rules, self.hand, self.row, drawn, self.lays)
        table, me = games["table"][0], games["players"][0, 0]
        table["size"], table["discarded"] = 1 + len(self.opponents), len(self.discards)
        table["hand_sizes"][: table["size"]] = [len(self.hand), *self.opponents]
        table["discards"][: len(self.discards)] = self.discards
        built_in("tuned").install(me, {})
        me["helper"] = me["chooser"]
        return games, moves

    def move_text(self, move: int) -> str:
        if move == PASS:
            return "Lay nothing" if self.lays else "Make no match" if self.drawn else "Draw a card"
        cards = " + ".join(cards_played(move))
        if centre_of(move) == NO_CARD:
            return f"Lay {cards}"
        bonus = " (colour bonus)" if has_bonus(move, self.rules) else ""
        return f"Play {cards} on {card_name(centre_of(move))}{bonus}"


def impossible(why: str) -> InputError:
    return InputError(f"That position is impossible: {why}")


def sample(situation: Situation, move: int, rollouts: int, seed: int) -> Any:
    """The position is set out here, since it holds addresses that mean nothing on a cluster."""
    games, _ = situation.set_out()
    return compiled_sampler()(games, move, rollouts, derived_seed(seed, move))
