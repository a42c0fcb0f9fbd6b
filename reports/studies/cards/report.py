"""Reports what each card is worth to whoever is dealt it, and how much the deal decides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import get_args

from reports.analysis import Analysis, Row, to_frame, with_caveats
from reports.measurement.cards import CardKind, Fate, luck_of_deal, usual_chance
from reports.measurement.figures import CUSTOM, SKILLED, TYPICAL, caveat_at
from reports.page import MAX_FINDINGS, CardChart, Cell, Grid, Page, Prose, Section, Series, cited
from reports.stats.statistic import Estimate, Statistic
from reports.stats.verdicts import SAME, best_first, contenders, lone_verdict, shown_ahead
from reports.studies.captions import (
    INTERVALS_NOTE,
    NOTHING_PLAYED,
    introduction,
    players_note,
    subtitle,
)
from reports.studies.cards.saved import DeckTable
from reports.studies.cards.worth import (
    BAND,
    HIGHEST_NUMBER,
    NO_WORD,
    STRONG,
    TRAP,
    WEAK,
    Worth,
    worths_in,
)
from reports.studies.cautions import learning_warnings
from reports.studies.closing import finish_analysis
from reports.studies.tables import total_games
from reports.wording import (
    UNKNOWN_TEXT,
    capitalise,
    counted,
    estimate_cell,
    format_number,
    format_value,
    join_sentences,
    prose_list,
)
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.rules.card_effects import acts_unheld, moves_scores

HOLDERS = {TYPICAL: "casual players", SKILLED: "experts", CUSTOM: "these players"}
FATES: dict[Fate, str] = {
    "played": "Played",
    "laid": "Laid",
    "answered": "Used to answer",
    "left": "Left in a losing hand",
}
ESTIMATES = ("dealt_edge", "effect_worth", *get_args(Fate), "points_cost")
MOST_NAMED = 3
WIDEST_LUCK = 0.2  # A share whose interval is wider is not put into a sentence.
METHOD = (
    "Cards are dealt at random, so what follows from being dealt one is its doing. A card is "
    f"strong or weak if its edge is shown to be beyond {100 * BAND:g} rounds in 100, and fair if "
    "it is shown to be within that, with Holm's correction over the cards. A trap is shown to hurt "
    "casual players and to help experts, by a gap of more than that. An effect's worth is the "
    "card's edge, less its edge under rules in which it does nothing, for which the experts "
    "practise afresh.",
    "For the luck of the deal, each game is played twice, with the same opening hands and row in "
    "every round and the rest of the pile shuffled afresh. The figure is how much more often the "
    "two have the same winner than two games with different openings do, as a share of the most "
    "that this could be. That is the share of the variance in who wins that the opening explains.",
)
POINTS_NOTE = (
    f"Points are high if a card that is not strong scores over {HIGHEST_NUMBER} and over its own "
    "number, and low if a strong one does not."
)
FATES_NOTE = (
    "These are shares of the copies that are dealt or drawn. Any others are discarded, or are held "
    "by the winning side or in a stall. The cost is the points left in losing hands, for each copy "
    "dealt or drawn."
)
LUCK_NOTE = (
    "At 100% the opening hands and row would settle who wins, and at 0% they would tell nothing. "
    "The rest is the luck of the later draws, and how the players play."
)


def analyse(study: SavedStudy) -> Analysis:
    """Report on `cards`."""
    deck = Deck(study, worths_in(study))
    cards = [card_row(each) for worths in deck.levels.values() for each in worths]
    luck = [luck_row(level, table) for level, table in deck.tables.items()]
    summary = {"table_size": deck.size, "games": total_games(study.tables)}
    columns = ["table", "card", "copies", "points", "verdict", "points_verdict"]
    frames = {
        "cards": with_caveats(to_frame(cards, columns, *ESTIMATES), cards),
        "luck": with_caveats(to_frame(luck, ["table"], "round", "game"), luck),
    }
    return finish_analysis(
        study,
        deck.page(),
        summary | {"cards": cards, "luck": luck},
        frames,
        method=METHOD,
        tables=[table for _, table in study.tables_of(DeckTable)],
    )


def card_row(worth: Worth) -> Row:
    return {
        "table": worth.level,
        "card": worth.kind.key,
        "copies": worth.kind.copies,
        "points": worth.kind.points,
        "dealt_edge": worth.edge,
        "effect_worth": worth.effect_worth,
        **{fate: worth.share(fate) for fate in FATES},
        "points_cost": worth.points_cost,
        "verdict": worth.word,
        "points_verdict": worth.points_word,
        "caveat": worth.caveat,
    }


def luck_row(level: str, table: PlayedTable) -> Row:
    luck = {"round": luck_of_deal(table, "round"), "game": luck_of_deal(table, "game")}
    return {"table": level, **luck, "caveat": caveat_at(table)}


def anchor_of(worth: Worth, figure: str = "edge") -> str:
    return f"{figure}-{worth.level}-{worth.kind.rank}"


def edge_cell(edge: Statistic, anchor: str) -> Cell:
    return estimate_cell(edge.scaled(100).estimate, signed=True, anchor=anchor)


def is_narrow(luck: Estimate) -> bool:
    return luck.low is not None and luck.high is not None and luck.high - luck.low <= WIDEST_LUCK


def signed(edge: Statistic) -> str:
    """Write an edge in rounds in 100, briefly: "+3.5", "−12"."""
    return format_number(100 * edge.value, 0 if abs(edge.value) >= 0.0995 else 1, signed=True)


@dataclass(frozen=True)
class Deck:
    """Every kind of card at every level of play, and what the page says of them."""

    study: SavedStudy
    levels: dict[str, list[Worth]]

    @property
    def size(self) -> int:
        return int(self.study.arguments["table_size"])

    @property
    def tables(self) -> dict[str, PlayedTable]:
        return {level: worths[0].table for level, worths in self.levels.items()}

    @cached_property
    def ranked(self) -> list[Sequence[Worth]]:
        """Each kind that was ever dealt, at each level, from the best on average to the worst."""
        kinds = zip(*self.levels.values(), strict=True)
        dealt = [kind for kind in kinds if all(each.edge.known for each in kind)]
        return sorted(dealt, key=lambda kind: -fmean(each.edge.value for each in kind))

    def page(self) -> Page:
        title = f"DOS: what is each card worth, with {self.size} players?"
        if not self.ranked:
            return Page(title, subtitle(self.study), [NOTHING_PLAYED], [])
        sentences = [*self.findings()]
        more, by_level = sentences[MAX_FINDINGS - 1 :], list(zip(*self.ranked, strict=True))
        worths = (each for own in self.levels.values() for each in own)
        others = [each.without_effect for each in worths if each.without_effect]
        return Page(
            title=title,
            subtitle=subtitle(self.study),
            lead=[self.chart(by_level)],
            findings=[*sentences[: MAX_FINDINGS - 1], *self.luck_sentences()],
            sections=[
                Section("Each card's worth", [*more, *map(self.worth_grid, by_level)]),
                Section("What becomes of each card", [*map(self.fates_grid, by_level)]),
                Section("How much the deal decides", [self.luck_grid()]),
            ],
            warnings=learning_warnings(others, self.study.rules),
            next_step=self.next_step(),
            notes=[*self.unmeasured_notes(), self.players_note()],
        )

    def chart(self, by_level: Sequence[Sequence[Worth]]) -> CardChart:
        kinds = [kind[0].kind for kind in self.ranked]
        usual = fmean(map(usual_chance, self.tables.values()))
        return CardChart(
            slug="cards",
            title="From best to worst: extra rounds won in 100 by whoever is dealt the card",
            alt=f"The cards from best to worst: {prose_list(kind.name for kind in kinds)}.",
            caption=(
                f"An average card's holder wins {100 * usual:.0f} rounds in 100. A card is strong "
                f"or weak if it surely moves that by over {100 * BAND:g}, and fair if it surely "
                "does not; otherwise it has no word. The thin line is where the true figure likely "
                "lies."
            ),
            labels=[kind.name for kind in kinds],
            series=[
                Series(HOLDERS[own[0].level], [each.edge.scaled(100).estimate for each in own])
                for own in by_level
            ],
            axis="extra rounds won in 100",
            reference=(0, "an average card"),
            band=(-100 * BAND, 100 * BAND, "fair"),
            figures=[[self.chart_cell(each) for each in kind] for kind in self.ranked],
            points=[kind.points for kind in kinds],
        )

    def chart_cell(self, worth: Worth) -> Cell:
        word = "" if worth.word == NO_WORD else worth.word
        return Cell(cited(signed(worth.edge), anchor_of(worth)), note=word)

    def findings(self) -> Iterator[str]:
        """Say which cards stand out, with those that the designer can change first."""
        if not (sound := [kind for kind in self.ranked if not all(each.caveat for each in kind)]):
            yield "No card can be judged, because of the trouble that is described above."
            return
        strong, weak = self.word_sentence(sound, STRONG), self.word_sentence(sound[::-1], WEAK)
        if not any(each.word != NO_WORD for kind in sound for each in kind):
            yield "Too few games were played to give any card a word."
        elif not (strong or weak):
            yield "No card is shown to be strong or weak."
        if traps := [kind[0].kind for kind in sound if kind[0].word == TRAP]:
            yield Prose(
                capitalise(named(traps)),
                f" {'are traps' if traps[1:] else 'is a trap'}: good for experts, and bad for "
                "casual players.",
            )
        best = self.best_sentence() if strong else ""
        sentences = [best, self.idle_sentence(sound), *self.points_sentences(), strong, weak]
        yield from filter(None, sentences)

    def best_sentence(self) -> str:
        """Name the best card to be dealt at each level, with any that are too close to it."""
        holders: dict[str, list[str]] = {}
        for level, worths in self.levels.items():
            edges = [each.edge for each in worths]
            if not worths[0].caveat and (order := best_first(edges)):
                best = [worths[place].kind for place in contenders(order, shown_ahead(edges))]
                if len(best) <= MOST_NAMED:
                    names = prose_list([kind.phrase for kind in best], "or")
                    holders.setdefault(names, []).append(HOLDERS[level])
        clauses = [f"{names} for {prose_list(whom)}" for names, whom in holders.items()]
        return f"The strongest card is {', and '.join(clauses)}." if clauses else ""

    def word_sentence(self, kinds: Sequence[Sequence[Worth]], word: str) -> str:
        """Name the first few cards that earn a word, for each level of play."""
        if not (earners := [kind for kind in kinds if any(each.word == word for each in kind)]):
            return ""
        groups: dict[str, list[CardKind]] = {}
        for kind in earners:
            levels = [each.level for each in kind if each.word == word]
            whom = "" if len(levels) == len(kind) else f" for {HOLDERS[levels[0]]}"
            groups.setdefault(whom, []).append(kind[0].kind)
        clauses = [
            f"{named(own)} {'are' if own[1:] else 'is'} {word}{whom}"
            for whom, own in sorted(groups.items())
        ]
        return f"{capitalise('; '.join(clauses))}."

    def idle_sentence(self, kinds: Sequence[Sequence[Worth]]) -> str:
        """Name the cards whose effects are shown to do next to nothing for their holder."""
        idle = [
            kind[0]
            for kind in kinds
            if all(lone_verdict(each.effect_worth, BAND) == SAME for each in kind)
            and all(each.tells_all and not each.caveat for each in kind)
        ]
        if not idle:
            return ""
        effects = "effects of {} do" if idle[1:] else "effect of {} does"
        worth = cited("next to nothing", anchor_of(idle[0], "effect"))
        subject = effects.format(named([each.kind for each in idle]))
        return Prose(f"The {subject} ", worth, " for the holder's chance of the round.")

    def points_sentences(self) -> Iterator[str]:
        for word in ("high", "low"):
            if kinds := [k[0].kind for k in self.ranked if all(e.points_word == word for e in k)]:
                names = capitalise(named(kinds, with_points=True))
                cost, is_ = ("cost", "are") if kinds[1:] else ("costs", "is")
                if word == "high":
                    yield f"{names} {cost} more than a 10, yet {is_} not strong."
                else:
                    yield f"{names} {is_} strong, yet {cost} no more than a number."

    def luck_sentences(self) -> list[str]:
        """Say how much the deal settles at the first level whose games are sound."""
        sound = [(level, table) for level, table in self.tables.items() if not caveat_at(table)]
        for level, table in sound[:1]:
            luck = {of: luck_of_deal(table, of) for of in ("round", "game")}
            if all(map(is_narrow, luck.values())):
                round_, game = (
                    cited(format_value(each, percent=True), f"luck-{level}-{of}")
                    for of, each in luck.items()
                )
                opening = f"For {HOLDERS[level]}, the luck of the deal is "
                scale = " in a game; at 100%, the deal alone would pick the winner."
                return [Prose(opening, round_, " in a round and ", game, scale)]
        return []

    def unmeasured_notes(self) -> Iterator[str]:
        kinds, rules = [kind[0].kind for kind in self.ranked], self.study.rules
        if unheld := [kind for kind in kinds if acts_unheld(kind.rank, rules)]:
            yield f"These figures leave out what it does to draw or turn up {named(unheld)}."
        if scoring := [kind for kind in kinds if moves_scores(kind.rank, rules)]:
            yield f"Rounds won leave out the points given or taken by {named(scoring)}."

    def players_note(self) -> str:
        if CUSTOM in self.tables:
            return players_note(self.tables[CUSTOM].players)
        experts = [self.tables[SKILLED].players[0]] if SKILLED in self.tables else []
        who = [f"The expert here: {introduction(each)}" for each in experts if not each.evaluation]
        return join_sentences(
            "The players are computer programs: casual ones make a few mistakes.",
            *(who or ["Experts have practised these rules."] * len(experts)),
        )

    def next_step(self) -> str:
        sound = [each for kind in self.ranked for each in kind if not each.caveat]
        if not sound:
            return "Put right the trouble that is described above, and look again."
        if 2 * sum(each.word == NO_WORD for each in sound) > len(sound):
            return "For surer words, play more games, such as --games 100k."
        return (
            "Change a card's points, copies or effect, and look again. The compare command shows "
            "what that does to the whole game."
        )

    def worth_grid(self, worths: Sequence[Worth]) -> Grid:
        columns = {
            "Card": [Cell(each.kind.name) for each in worths],
            "Extra rounds won in 100": [edge_cell(each.edge, anchor_of(each)) for each in worths],
            "From its effect": [
                edge_cell(each.effect_worth, anchor_of(each, "effect")) for each in worths
            ],
            "Points": [
                Cell(f"{each.kind.points:,}", each.kind.points, each.points_word or "")
                for each in worths
            ],
            "Word": [
                Cell(each.caveat or each.word.replace(NO_WORD, "not sure")) for each in worths
            ],
        }
        caption = join_sentences(POINTS_NOTE, INTERVALS_NOTE)
        title = f"Being dealt each card, for {HOLDERS[worths[0].level]}"
        return grid_of(title, columns, caption, True)

    def fates_grid(self, worths: Sequence[Worth]) -> Grid:
        columns = {
            "Card": [Cell(each.kind.name) for each in worths],
            **{
                heading: [estimate_cell(each.share(fate).estimate, True) for each in worths]
                for fate, heading in FATES.items()
                if fate != "answered" or self.study.rules.answers
            },
            "Cost": [estimate_cell(each.points_cost.estimate) for each in worths],
        }
        caption = join_sentences(FATES_NOTE, INTERVALS_NOTE)
        return grid_of(f"In the hands of {HOLDERS[worths[0].level]}", columns, caption, False)

    def luck_grid(self) -> Grid:
        rows = [
            [
                Cell(capitalise(HOLDERS[level]), note=caveat_at(table) or ""),
                estimate_cell(luck_of_deal(table, "round"), True, anchor=f"luck-{level}-round"),
                estimate_cell(luck_of_deal(table, "game"), True, anchor=f"luck-{level}-game"),
            ]
            for level, table in self.tables.items()
        ]
        columns = ["Players", "A round", "A game"]
        caption = join_sentences(LUCK_NOTE, INTERVALS_NOTE)
        return Grid("The luck of the deal", columns, rows, caption, True, csv="luck")


def grid_of(title: str, columns: dict[str, list[Cell]], caption: str, in_terminal: bool) -> Grid:
    """Make a grid from its columns, leaving out any in which nothing is known."""
    kept = {h: cells for h, cells in columns.items() if any(c.text != UNKNOWN_TEXT for c in cells)}
    rows = [list(row) for row in zip(*kept.values(), strict=True)]
    return Grid(title, list(kept), rows, caption, in_terminal, csv="cards")


def named(kinds: Sequence[CardKind], with_points: bool = False) -> str:
    """Name some kinds of card, and count any beyond the first few."""
    shown = kinds if len(kinds) <= MOST_NAMED + 1 else kinds[:MOST_NAMED]
    names = [kind.phrase + f" ({counted(kind.points, 'point')})" * with_points for kind in shown]
    rest = len(kinds) - len(shown)
    return prose_list([*names, *([counted(rest, "other")] if rest else [])])
