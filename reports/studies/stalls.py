"""Explains stalls: what their positions have in common, one of them, and what cures them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import mean
from typing import Self, TypedDict

from reports.page import Block, Cell, Code, Grid, Prose, cited
from reports.studies.naming import table_phrase
from reports.wording import UNKNOWN_TEXT, count_cell, counted, join_sentences, prose_list
from reports.words.additions import WILD_NAMES
from reports.words.changes import changes_phrase
from simulator.config.values import settings_text
from simulator.digests import digest
from simulator.invocation import command_line, shell_text
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.results.stalls import (
    CureTrial,
    StallDiagnosis,
    StalledPosition,
    feeding_effects,
    is_hopeless,
)
from simulator.results.tags import LEARNER, Json, shared_tags
from simulator.rules.changes import changes_text
from simulator.rules.options import Rules

MOST_CARDS_NAMED = 6  # In a sentence. A longer row is counted.
MOST_KINDS_NAMED, MOST_FACTS = 3, 6
ANSWERS = {True: "yes", False: "no", None: "too slow to tell"}  # To "Cures it".
COMMON = 0.75  # The share of stalled games for which a fact must hold, to be worth telling.


class StallSummary(TypedDict):
    """The key `stalls` of the JSON."""

    players: list[str]
    specs: list[str] | None
    rules: Json
    seed: int | None
    positions: list[StalledPosition]
    trials: list[CureTrial]
    stopped_early: bool


@dataclass(frozen=True)
class Stalls:
    """What was found out at the table that stalls most."""

    table: PlayedTable
    place: str  # Names the table, unless it is the study's only one.
    found: StallDiagnosis
    has_own_rules: bool  # Whether the table's rules differ from those that the study was given.

    @classmethod
    def of(cls, study: SavedStudy) -> Self | None:
        """Read the diagnosis of a pooled study, if it has one."""
        if not (found := study.stalls):
            return None
        table = next(each for each in study.tables if each.tags == shared_tags(found["tags"]))
        place = table_phrase(table, study.tables, study.rules) if len(study.tables) > 1 else ""
        return cls(table, place, found, table.rules != study.rules)

    @property
    def positions(self) -> list[StalledPosition]:
        return self.found["positions"]

    @property
    def trials(self) -> list[CureTrial]:
        return self.found["trials"]

    @property
    def summary(self) -> StallSummary:
        return StallSummary(
            players=self.table.names,
            specs=self.found.get("specs"),
            rules=self.table.rules.to_dict(),
            seed=self.found.get("seed"),
            positions=self.positions,
            trials=self.trials,
            stopped_early=self.found.get("stopped_early", False),
        )

    @property
    def warnings(self) -> list[str]:
        why = join_sentences(
            self.examined, *in_common(self.positions, self.table.rules), self.example
        )
        return [why, *self.cure_findings()]

    @property
    def examined(self) -> str:
        games = cited(counted(len(self.positions), "stalled game"), "stalls-examined")
        whose = (
            " They are those of the learner that stalls most." if self.table.tally.learners else ""
        )
        return Prose("dossim examined ", games, f"{self.place and ' of '}{self.place}.{whose}")

    def cure_findings(self) -> Iterator[str]:
        """Name the changes that cured the stalls, or those that were tried in vain."""
        rules, cures = self.table.rules, [trial for trial in self.trials if trial["cures"]]
        if not cures:
            if self.trials:
                yield no_cure_sentence(self.trials, self.found.get("stopped_early", False))
            return
        yield cure_sentence(rules, cures)
        if self.has_own_rules or LEARNER in self.found["tags"]:
            cured = rules.replace(**cures[0]["changes"])
            if command := self.command("run", cured, "--games", str(cures[0]["games"])):
                yield (
                    "A cure goes with those very rules and players. To play them with "
                    f"{setting_of(cures[0])}, run {command}"
                )

    def command(self, name: str, rules: Rules, *options: str) -> str | None:
        """Write a command that seats the very players whose games stalled, with their deals."""
        if not (specs := self.found.get("specs")):
            return None
        changes = ["--set", changes_text(Rules(), rules)] if rules != Rules() else []
        return command_line([name, *specs, *changes, "--seed", str(self.found["seed"]), *options])

    @property
    def example(self) -> str:
        """Describe the first position."""
        position = self.positions[0]
        game, names = "One game", self.table.names
        if position["limit"] == "round_limit":
            standing = prose_list(
                Prose(f"{name} on ", cited(f"{score:,}", f"stalled-{seat}"))
                for seat, (name, score) in enumerate(zip(names, position["scores"], strict=True))
            )
            return Prose(game, " ended with ", standing, ".")
        row = position["row"]
        shown = " ".join(row) if 0 < len(row) <= MOST_CARDS_NAMED else counted(len(row), "card")
        held = prose_list(
            Prose(f"{name} held ", cited(counted(len(hand), "card"), f"stalled-{seat}"))
            for seat, (name, hand) in enumerate(zip(names, position["hands"], strict=True))
        )
        return Prose(
            game, " ended with ", cited(shown, "stalled-row"), " in the row, while ", held, "."
        )

    @property
    def blocks(self) -> list[Block]:
        cures = [cures_grid(self.trials)] if self.trials else []
        game = self.positions[0]["game"]
        replay = self.command("replay", self.table.rules, "--game", str(game))
        code = [Code(f"To replay game {game}", replay)] if replay else []
        return [examined_grid(self.positions), self.position_grid, *code, *cures]

    @property
    def position_grid(self) -> Grid:
        """Show where every card of the first position is."""
        position = self.positions[0]
        hands = zip(self.table.names, position["hands"], position["scores"], strict=True)
        rows = [
            [Cell("The row", anchor="stalled-row"), Cell(""), *card_cells(position["row"])],
            *(
                [
                    Cell(name, player=name, anchor=f"stalled-{seat}"),
                    count_cell(score),
                    *card_cells(hand),
                ]
                for seat, (name, hand, score) in enumerate(hands)
            ),
            [Cell("Left to draw"), Cell(""), *card_cells(position["to_draw"])],
        ]
        title = f"How game {position['game']} stood when it was given up"
        caption = f"This is a game of {self.place}." if self.place else ""
        return Grid(title, ["Where", "Score", "Cards", "Which"], rows, caption)


def examined_grid(positions: Sequence[StalledPosition]) -> Grid:
    """List what was found in the stalled games, however few it holds for."""
    stuck = [each for each in positions if each["limit"] == "turn_limit"]
    facts = Counter(fact for position in stuck for fact in facts_of(position))
    figures = [("Games examined", len(positions), "examined")]
    if stuck:
        common = facts.most_common(MOST_FACTS)
        figures.append(("Games with a round that never ended", len(stuck), "stuck"))
        figures += [(f"Those in which {fact}", n, digest(fact)) for fact, n in common]
        held = mean(sum(map(len, each["hands"])) for each in stuck)
        figures.append(("Cards in the players' hands in those, on average", round(held), "held"))
        figures.append(("Cards in the deck", deck_size(stuck[0]), "deck"))
    if chained := sum(each["limit"] == "effects" for each in positions):
        figures.append(("Games with a turn whose effects never ended", chained, "chained"))
    if highest := [max(each["scores"]) for each in positions if each["limit"] == "round_limit"]:
        figures.append(("Games that ran out of rounds", len(highest), "out-of-rounds"))
        figures.append(("The highest score in those", max(highest), "highest"))
    rows = [[Cell(label), count_cell(figure, f"stalls-{key}")] for label, figure, key in figures]
    return Grid("The stalled games", ["What", "Number"], rows)


def deck_size(position: StalledPosition) -> int:
    return sum(map(len, [position["row"], position["to_draw"], *position["hands"]]))


def card_cells(cards: Sequence[str]) -> list[Cell]:
    return [count_cell(len(cards)), Cell(" ".join(cards))]


def in_common(positions: Sequence[StalledPosition], rules: Rules) -> list[str]:
    """Say what holds for most of the stalled games, with the number for which it does."""
    limits = Counter(each["limit"] for each in positions)
    chains = [chain_sentence(limits["effects"], len(positions), rules)] if limits["effects"] else []
    if limits["round_limit"] > limits["turn_limit"]:
        return [*chains, rounds_sentence(positions)]
    if limits["effects"] > limits["turn_limit"]:
        return chains
    stuck = [each for each in positions if each["limit"] == "turn_limit"]
    facts = Counter(fact for position in stuck for fact in facts_of(position))
    counts = sorted({n for n in facts.values() if n >= COMMON * len(positions)}, reverse=True)
    sentences = []
    for count in counts:
        own = [fact for fact in facts if facts[fact] == count]
        games = cited(how_many(count, len(positions)), f"stalls-{digest(own[0])}")
        sentences.append(Prose("In ", games, f", {prose_list(own)}."))
    held = [sum(map(len, each["hands"])) for each in stuck]
    cards = Prose(
        "The players held ",
        cited(str(round(mean(held))), "stalls-held"),
        " of the deck's ",
        cited(str(deck_size(stuck[0])), "stalls-deck"),
        " cards on average." if len(set(held)) > 1 else " cards.",
    )
    return [*chains, *sentences, cards]


def chain_sentence(count: int, total: int, rules: Rules) -> str:
    """Describe the games in which a turn had too many effects, and name the likely cause."""
    names = [f"“{effect.name}”" for effect in feeding_effects(rules)]
    cause = (
        f"{prose_list(names)} {'are each' if names[1:] else 'is'} set off by a draw and "
        f"{'cause' if names[1:] else 'causes'} another, so the effects can feed each other without "
        "end."
    )
    games = cited(how_many(count, total), "stalls-chained")
    opening = Prose("In ", games, ", one turn set off so many effects that the round was given up.")
    return join_sentences(opening, cause if names else "")


def facts_of(position: StalledPosition) -> Iterator[str]:
    """Say what might be keeping a round from ending, in words that other positions may share."""
    yield f"{'nobody' if position['is_dead'] else 'somebody'} held a match for the row"
    if 0 < len(kinds := kinds_of(position["row"])) <= MOST_KINDS_NAMED:
        yield f"the row was nothing but {prose_list(kinds)}"
    if not position["to_draw"]:
        yield "no card was left to draw"
    elif len(kinds := kinds_of(position["to_draw"])) <= MOST_KINDS_NAMED:
        yield f"the only cards left to draw were {prose_list(kinds)}"


def kinds_of(cards: Sequence[str]) -> list[str]:
    """Name the kinds of card among some, whatever their colours: "1s", "Wild # cards"."""
    ranks = dict.fromkeys(card if card in WILD_NAMES else card[1:] for card in cards)
    names = (WILD_NAMES.get(rank, rank.removeprefix("-")) for rank in ranks)
    return [f"{name}s" if name.isdigit() else f"{name} cards" for name in names]


def rounds_sentence(positions: Sequence[StalledPosition]) -> str:
    """Describe the games that ran out of rounds."""
    highest = [max(each["scores"]) for each in positions if each["limit"] == "round_limit"]
    scores = Prose("no score was above ", cited(f"{max(highest):,}", "stalls-highest"))
    return Prose(
        "In ",
        cited(how_many(len(highest), len(positions)), "stalls-out-of-rounds"),
        ", every round was won, but the rounds ran out while ",
        scores if any(any(each["scores"]) for each in positions) else "nobody had scored",
        ".",
    )


def how_many(count: int, total: int) -> str:
    return "it" if total == 1 else "all of them" if count == total else f"{count} of them"


def no_cure_sentence(trials: Sequence[CureTrial], stopped_early: bool) -> str:
    """Say what was tried, and whether the search was cut short."""
    tried = f"dossim tried {prose_list(map(setting_of, trials))}."
    if stopped_early or any(trial["cures"] is None for trial in trials):
        return f"The search for a cure was cut short by long games, so there may be one. {tried}"
    return f"No single change that was tried cures the stalls. {tried}"


def cure_sentence(rules: Rules, cures: Sequence[CureTrial]) -> str:
    first, *others = cures
    return join_sentences(
        f"Playing with {cure_phrase(rules, first)} cures the stalls: the same players finished all",
        cited(f"{first['games']:,}", trial_anchor(first)),
        "games of a trial.",
        outcome_sentence(first),
        *(
            Prose(f"So does playing with {cure_phrase(rules, each)}. ", outcome_sentence(each))
            for each in others
        ),
    )


def trial_anchor(trial: CureTrial) -> str:
    return f"trial-{digest(setting_of(trial))}"


def cure_phrase(rules: Rules, trial: CureTrial) -> str:
    cured = rules.replace(**trial["changes"])
    gone = [card.name for card in cured.cards if not card.copies and card not in rules.cards]
    return f"no {prose_list(gone, 'or')} cards" if gone else changes_phrase(rules, cured)


def setting_of(trial: CureTrial) -> str:
    return settings_text(trial["changes"], ",")


def outcome_sentence(cure: CureTrial) -> str:
    """Say how long the cured game lasts, since it may be far too long, and how to play it."""
    return Prose(
        "A whole game then takes about ",
        cited(counted(whole_minutes(cure), "minute"), trial_anchor(cure)),
        f"; to try it, type --set {shell_text([setting_of(cure)])}.",
    )


def whole_minutes(cure: CureTrial) -> int:
    return max(1, round(cure["minutes"] or 0))


def cures_grid(trials: Sequence[CureTrial]) -> Grid:
    rows = [
        [
            Cell(setting_of(trial), strong=bool(trial["cures"]), anchor=trial_anchor(trial)),
            count_cell(trial["games"]),
            count_cell(round(trial["turns_per_round"])),
            count_cell(whole_minutes(trial)) if trial["cures"] else Cell(UNKNOWN_TEXT),
            Cell(ANSWERS[trial["cures"]], strong=bool(trial["cures"])),
        ]
        for trial in trials
    ]
    caption = (
        "Each change was tried alone, with the same players, until a game stalled. A cure leaves "
        "no stall and no other trouble. Rarer stalls may remain, so play the changed rules in full."
    )
    columns = ["Change", "Games", "Turns per round", "Playing time (minutes)", "Cures it"]
    return Grid("Changes that were tried", columns, rows, caption)


def given_up_warnings(tables: Sequence[PlayedTable]) -> list[str]:
    """Say which tables were stopped early because they stall, and how to play on at them."""
    stopped = [t for t in tables if is_hopeless(t.tally) and t.tally.games < t.planned_games]
    if not stopped:
        return []
    games = sorted({table.tally.games for table in stopped})
    after = " to ".join(f"{each:,}" for each in sorted({games[0], games[-1]}))
    where = "Since" if len(stopped) == len(tables) else "Where"
    return [
        f"{where} so many games stall, play was stopped after {after} games. To play on "
        "regardless, give --games a number other than its default."
    ]
