"""The figures of each kind of card at each level of play, and the words that they earn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, Literal

from reports.measurement.cards import CardKind, Fate, counts_cards, dealt_edge, fate_share, kinds_in
from reports.measurement.figures import Caveat, caveat_at
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import HIGHER, LOWER, SAME, difference_claim, shown_signs, verdicts
from reports.studies.cards.saved import DeckTable, NoEffectTable
from reports.studies.tables import table_with_games, tables_with_games
from simulator.cards import first_card_of, printed_number
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.rules.card_effects import acts_unheld, moves_scores
from simulator.rules.options import Rules

BAND = 0.02  # The least edge that matters.
HIGHEST_NUMBER = 10

Word = Literal["strong", "fair", "weak", "trap", "undecided"]
STRONG: Final = "strong"
FAIR: Final = "fair"
WEAK: Final = "weak"
TRAP: Final = "trap"
NO_WORD: Final = "undecided"
WORDS: dict[str, Word] = {HIGHER: STRONG, SAME: FAIR, LOWER: WEAK}


@dataclass(frozen=True, eq=False)
class Worth:
    """One kind of card at one level of play."""

    level: str
    table: PlayedTable
    kind: CardKind
    without_effect: PlayedTable | None
    word: Word = NO_WORD
    is_not_strong: bool = False  # That is shown, even if it may be either fair or weak.

    @cached_property
    def edge(self) -> Statistic:
        return dealt_edge(self.table, self.kind)

    @cached_property
    def effect_worth(self) -> Statistic:
        """Its edge, less that of the same card with no effect."""
        plain = self.without_effect
        if not plain or not counts_cards(plain) or caveat_at(plain):
            return UNKNOWN
        return self.edge - dealt_edge(plain, self.kind)

    @property
    def tells_all(self) -> bool:
        """Whether all that the card does can show in its holder's chance of the round."""
        rank, rules = self.kind.rank, self.table.rules
        return not (acts_unheld(rank, rules) or moves_scores(rank, rules))

    @cached_property
    def caveat(self) -> Caveat | None:
        return caveat_at(self.table)

    def share(self, fate: Fate) -> Statistic:
        return fate_share(self.table, self.kind, fate)

    @property
    def points_cost(self) -> Statistic:
        """The points that a copy which reaches a hand costs its holder, on average."""
        if not points_count(self.table.rules):
            return UNKNOWN
        return replace(self.share("left"), limits=None).scaled(self.kind.points)

    @property
    def points_word(self) -> str | None:
        """Whether its points suit it: only a strong card should cost more than a number card.

        A plain number's points cannot be changed, and a trap's worth depends on who holds it.
        """
        rules = self.table.rules
        is_judged = points_count(rules) and self.tells_all and not self.kind.is_plain_number
        if not is_judged or self.word == TRAP or not (self.word == STRONG or self.is_not_strong):
            return None
        number = printed_number(first_card_of(self.kind.rank), rules.cards)
        is_costly = self.kind.points > max(HIGHEST_NUMBER, number or 0)
        if is_costly == (self.word == STRONG):
            return "in line"
        return "high" if is_costly else "low"


def points_count(rules: Rules) -> bool:
    return rules.scoring != "rounds-won" and not rules.single_round


def worths_in(study: SavedStudy) -> dict[str, list[Worth]]:
    """Measure and judge every kind at each level that has games. Each list has the same order."""
    levels = {
        tags.table: with_words(
            [
                Worth(tags.table, table, kind, table_with_games(study, no_effect))
                for kind in kinds_in(study.rules)
                for no_effect in [NoEffectTable(tags.table, kind.key)]
            ]
        )
        for tags, table in tables_with_games(study, DeckTable)
        if counts_cards(table)
    }
    traps = traps_among(*levels.values()) if len(levels) == 2 else []
    return {
        level: [replace(each, word=TRAP) if each.kind in traps else each for each in worths]
        for level, worths in levels.items()
    }


def with_words(worths: Sequence[Worth]) -> list[Worth]:
    """Judge the kinds at one table together, unless that table has a caveat."""
    if worths[0].caveat:
        return list(worths)
    judged = verdicts([difference_claim(each.edge, BAND) for each in worths])
    signs = shown_signs([each.edge.scaled(1, -BAND) for each in worths])
    words = [WORDS.get(verdict, NO_WORD) for verdict in judged]
    return [
        replace(each, word=word, is_not_strong=sign < 0 or word in (FAIR, WEAK))
        for each, word, sign in zip(worths, words, signs, strict=True)
    ]


def traps_among(casual: Sequence[Worth], experts: Sequence[Worth]) -> list[CardKind]:
    """List the kinds shown to hurt casual players and help experts, by a gap that matters."""
    if casual[0].caveat or experts[0].caveat:
        return []
    hurts, helps = (shown_signs([each.edge for each in level]) for level in (casual, experts))
    gaps = verdicts(
        [difference_claim(b.edge - a.edge, BAND) for a, b in zip(casual, experts, strict=True)]
    )
    return [
        each.kind
        for each, *signs in zip(casual, hurts, helps, gaps, strict=True)
        if signs == [-1, 1, HIGHER]
    ]
