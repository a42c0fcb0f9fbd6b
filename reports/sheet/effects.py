"""A rule set's effects, and the fine points that arise from those that it has."""

from collections.abc import Callable, Iterator

from reports.sheet.passages import Part, Passage
from reports.wording import prose_list
from reports.words.additions import effect_sentence
from simulator.cards import COLOUR_WORDS, NewCard, new_card_of
from simulator.rules.deck import deck_of
from simulator.rules.effects import CARD_TRIGGERS, Effect, cards_passing
from simulator.rules.idle import why_never
from simulator.rules.options import Rules

USES = {"played": "Playing it", "matched": "Matching it in the row", "laid": "Laying it"}
# Each is printed if any effect passes its test.
FINE_POINTS: dict[str, Callable[[Effect], object]] = {
    "To play a card is to use it from your hand in a match; laying it in the row, or matching it "
    "there, is not playing it.": lambda effect: effect.when == "played",
    "An effect happens once for each card that sets it off.": (
        lambda effect: effect.when in CARD_TRIGGERS
    ),
    "A Wild # or a Wild DOS does not set off the effect of the number that it stands for.": (
        lambda effect: any(isinstance(item, int) for item in effect.cards or ())
    ),
    "A card that can be any colour does not set off the effect of a colour.": (
        lambda effect: any(item in COLOUR_WORDS for item in effect.cards or ())
    ),
    "A player who draws and then matches has made a match.": lambda effect: (
        effect.when == "no-match"
    ),
    "A player who is due to miss a turn is still the next player, and missed turns add up.": (
        lambda effect: effect.do == "skip"
    ),
    "One turn can earn only one more turn.": lambda effect: effect.do == "play-again",
    "Who is next depends on which way play is going at that moment.": (
        lambda effect: effect.do == "reverse"
    ),
    "If opponents tie for an effect, it falls on the first of them in the order of play.": (
        lambda effect: effect.who in ("fewest-cards", "most-cards", "leader")
    ),
}


def effects_in_play(rules: Rules) -> list[Effect]:
    return [effect for effect in rules.effects if not why_never(effect, rules)]


def waiting_effects(rules: Rules) -> list[Effect]:
    """List the effects that are carried out at the end of a turn, as all but `lay` are."""
    return [effect for effect in effects_in_play(rules) if effect.do != "lay"]


def effects_of(card: NewCard, rules: Rules) -> Iterator[str]:
    """Point from a new card to the effects that single out cards of its kind."""
    own = {each for each in deck_of(rules) if new_card_of(each, rules.cards) == card}
    for effect in effects_in_play(rules):
        passing = cards_passing(effect.cards, rules.cards) if effect.cards else []
        if setting_off := own.intersection(passing):
            sets = "sets" if setting_off == own and not effect.match else "can set"
            yield f"{USES[effect.when]} {sets} off “{effect.name}”: see Effects."


def effects(rules: Rules) -> Part:
    """State each effect, and then what players will want to know of them."""
    in_play = effects_in_play(rules)
    passages = [Passage(each.name, [effect_sentence(each, rules.cards)]) for each in in_play]
    if points := [*fine_points(in_play, rules), *going_out(waiting_effects(rules))]:
        passages.append(Passage("Fine points", points, is_list=True))
    return Part("Effects", passages)


def fine_points(in_play: list[Effect], rules: Rules) -> Iterator[str]:
    yield from (point for point, arises in FINE_POINTS.items() if any(map(arises, in_play)))
    if len(in_play) > 1:
        yield "Effects that are set off together happen in the order above."
    if rules.team_size > 1 and any(effect.do == "score" for effect in in_play):
        yield "A team gets an effect's points once, and not once for each partner."
    if any(effect.do in ("skip", "reverse") for effect in in_play) and not rules.single_round:
        yield "Each new round starts afresh, with play to the left and no turns to miss."


def outlasts_going_out(effect: Effect) -> bool:
    """Say what the engine's function of this name does."""
    return effect.do in ("score", "count") or (effect.do == "draw" and effect.who != "me")


def going_out(waiting: list[Effect]) -> Iterator[str]:
    lasting = [f"“{effect.name}”" for effect in waiting if outlasts_going_out(effect)]
    opening = "Once your hand is empty"
    if len(lasting) < len(waiting):
        exception = f" except {prose_list(lasting)}" if lasting else ""
        yield f"{opening}, carry out no effect{exception}."
    elif lasting:
        yield f"{opening}, you still carry out that turn's effects."
