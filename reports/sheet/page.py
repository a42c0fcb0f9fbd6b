"""Puts a rule sheet together, marks what differs from the official one, and renders it as HTML."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from reports.sheet.components import card_rows, preparing
from reports.sheet.effects import effects, effects_in_play
from reports.sheet.example import best_example
from reports.sheet.handicaps import Start, handicap_phrases, handicaps
from reports.sheet.matches import matching
from reports.sheet.passages import Part
from reports.sheet.scoring import aim, counts_cards, scoring
from reports.sheet.turns import during_play, setting_up, taking_a_turn
from reports.views.html import read_asset, security_policy, templates
from reports.views.replay.phrases import CardName
from reports.wording import prose_list
from reports.words.changes import rule_changes
from simulator.results.saved_study import Event
from simulator.rules.options import Rules
from simulator.version import VERSION

OFFICIAL = Rules()
BEFORE_PLAY = (aim, preparing, setting_up)
IN_PLAY = (matching, taking_a_turn, effects, during_play, scoring)
# Rules longer than this do not fit on one side, so the sheet is set smaller to fit on two.
ONE_SIDE = 2_700  # Characters.


def parts_of(rules: Rules, starts: Sequence[Start] = ()) -> list[Part]:
    before, after = ([write(rules) for write in each] for each in (BEFORE_PLAY, IN_PLAY))
    return [part for part in (*before, handicaps(starts, rules), *after) if part.passages]


def sentences_of(rules: Rules, starts: Sequence[Start] = ()) -> list[str]:
    parts = parts_of(rules, starts)
    return [each for part in parts for it in part.passages for each in it.sentences]


def changes(rules: Rules) -> list[str]:
    """List the changes as reports do, but for the cards and effects that nobody will meet."""
    in_play = effects_in_play(rules)
    unmet = {f"card {card.name}" for card in rules.cards if not card.copies}
    unmet |= {f"effect {effect.name}" for effect in rules.effects if effect not in in_play}
    return [each.phrase for each in rule_changes(OFFICIAL, rules) if each.key not in unmet]


def edition(rules: Rules) -> str:
    if rules.name and rules.name != "official":
        return rules.name
    return "The official rules" if rules == OFFICIAL else "House rules"


def players_phrase(sizes: list[int]) -> str:
    is_range = len(sizes) > 2 and sizes[-1] - sizes[0] < len(sizes)
    return f"{sizes[0]} to {sizes[-1]}" if is_range else prose_list(sizes, "or")


def render(
    rules: Rules, sizes: list[int], starts: Sequence[Start], rounds: Iterable[list[Event]]
) -> bytes:
    """Render the sheet for tables of these sizes, with one of the `rounds` as its example."""
    style = read_asset("sheet.css")
    document = templates().get_template("sheet.html").render(
        edition=edition(rules),
        players=players_phrase(sizes),
        changes=[*changes(rules), *handicap_phrases(starts, rules)],
        has_handicaps=bool(handicap_phrases(starts, rules)),
        parts=parts_of(rules, starts),
        is_long=len("".join(sentences_of(rules, starts))) > ONE_SIDE,
        card_rows=card_rows(rules),
        counts_cards=counts_cards(rules),
        official={*sentences_of(OFFICIAL), *card_rows(OFFICIAL)},
        example=best_example(rounds, rules),
        numbers={card.name: card.number for card in rules.cards},
        is_card=lambda words: isinstance(words, CardName),
        style=Markup(style),
        policy=security_policy(style, ""),
        version=VERSION,
    )  # fmt: skip
    return document.encode()
