"""The terms of effects and answers: each trigger, target and action is declared once, here.

Checks, help and sentences are made from these declarations. The engine numbers each list in order.
A term's `fine_points` are printed on the rule sheet of any rules that use it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from simulator.config.values import IntRange

CARDS, POINTS = IntRange(1, 10), IntRange(-1_000, 1_000)


@dataclass(frozen=True)
class Trigger:
    """One word for an effect's `when`."""

    phrase: str  # Follows "when".
    use: str = ""  # If a card fires it, how that card says so: "When played".
    is_match: bool = False  # If so, `match` can narrow it.
    may_earn_lays: bool = False  # It fires in the player's own turn, before their lays.
    needs_match: bool = False
    # When its effects are carried out: before the first turn, or after a step of a turn.
    stage: Literal["start", "step 5", "step 6", "step 7"] = "step 6"
    fine_points: tuple[str, ...] = ()


ONCE_EACH = "An effect happens once for each card that sets it off."
TRIGGERS = {
    "played": Trigger(
        "a player plays {card}{match}",
        "When played",
        is_match=True,
        may_earn_lays=True,
        needs_match=True,
        fine_points=(
            "To play a card is to use it from your hand in a match; laying it in the row, or "
            "matching it there, is not playing it.",
            ONCE_EACH,
        ),
    ),
    "matched": Trigger(
        "a player matches {card} in the row{match}",
        "When matched in the row",
        is_match=True,
        may_earn_lays=True,
        needs_match=True,
        fine_points=(ONCE_EACH,),
    ),
    "laid": Trigger("a player lays {card}", "When laid", fine_points=(ONCE_EACH,)),
    "row-cleared": Trigger(
        "a player matches every card in the row", may_earn_lays=True, needs_match=True
    ),
    "no-match": Trigger(
        "a player makes no match in their turn",
        may_earn_lays=True,
        fine_points=("A player who draws and then matches has made a match.",),
    ),
    "drawn": Trigger(
        "a player draws {card}",
        "When drawn",
        fine_points=(
            ONCE_EACH,
            "Every card taken from the pile into a hand is drawn, in anyone's turn, but those "
            "that are dealt are not.",
        ),
    ),
    "turned-up": Trigger(
        "a player starts a round with {card} in the row",
        "When in the first row",
        stage="start",
        fine_points=(ONCE_EACH,),
    ),
    "last-card": Trigger(
        "a player empties their hand by playing or laying {card}",
        "As a last card",
        stage="step 5",
    ),
    "turn-end": Trigger("a player ends their turn", stage="step 7"),
}


@dataclass(frozen=True)
class MatchKind:
    """One word for an effect's `match`."""

    phrase: str
    sizes: tuple[int, ...] = (1, 2, 3)  # The numbers of cards played.
    needs_bonus: bool = False


MATCH_KINDS = {
    None: MatchKind(""),
    "single": MatchKind(" in a single match", (1,)),
    "double": MatchKind(" in a double match", (2,)),
    "triple": MatchKind(" in a triple match", (3,)),
    "bonus": MatchKind(" in a match that earns a colour bonus", needs_bonus=True),
    "double-bonus": MatchKind(
        " in a match of two or more cards that earns a colour bonus", (2, 3), needs_bonus=True
    ),
}


@dataclass(frozen=True)
class Target:
    """One word for an effect's `who`."""

    phrase: str
    is_several: bool = False
    is_ranked: bool = False  # It is the opponent who leads in something, so there can be a tie.
    fine_points: tuple[str, ...] = ()


TIES = "If opponents tie for an effect, it falls on the first of them in the order of play."
TARGETS = {
    "me": Target("the player"),
    "next": Target("the next player"),
    "previous": Target("the previous player"),
    "others": Target("each opponent", is_several=True),
    "fewest-cards": Target(
        "the opponent with the fewest cards", is_ranked=True, fine_points=(TIES,)
    ),
    "most-cards": Target("the opponent with the most cards", is_ranked=True, fine_points=(TIES,)),
    "leader": Target("the opponent with the best score", is_ranked=True, fine_points=(TIES,)),
    "chosen": Target(
        "an opponent whom they choose",
        fine_points=("Choose an opponent when the effect is carried out, and not before.",),
    ),
    "next-two": Target(
        "each of the next two players",
        is_several=True,
        fine_points=("With only one other player, “the next two” are just that one, once.",),
    ),
}


@dataclass(frozen=True)
class Action:
    """One word for an effect's `do`."""

    meaning: str  # In the terms of a rule file.
    phrase: str
    who: str | None = None  # The default, if it takes a `who`.
    amounts: IntRange | None = None
    unit: str = "card"  # Of its amount.
    # The keys that it takes in place of `amount`, each with the phrase that then stands.
    forms: Mapping[str, str] = field(default_factory=dict)
    extras: Mapping[str, str] = field(default_factory=dict)  # Switches, and what each adds to it.
    harm: int = 0  # To its target: 1 if it sets them back, −1 if it helps, 0 if that depends.
    changes_hands: bool = False
    is_between_hands: bool = False  # Cards pass between the effect's player and its target.
    takes_one_target: bool = False
    outlasts_going_out: bool = False
    sheds: bool = False  # Cards leave a hand unplayed, and none come back for them.
    fine_points: tuple[str, ...] = ()


MISSED_TURNS = (
    "A player who is due to miss a turn is still the next player, and missed turns add up."
)
SHEDDING = (
    "A card that an effect takes from a hand sets off no effect.",
    "A hand with too few cards for an effect parts with all that it has.",
)
ACTIONS = {
    "draw": Action(
        "who draws amount cards",
        "{who} draws {cards}",
        "next",
        CARDS,
        forms={
            "until": "{who} draws until they get {until}",
            "up_to": "{who} draws until they hold {up_to}",
        },
        extras={"misses_turn": ", and misses a turn"},
        harm=1,
        changes_hands=True,
        outlasts_going_out=True,
    ),
    "skip": Action(
        "who misses a turn",
        "{who} misses a turn",
        "next",
        harm=1,
        fine_points=(MISSED_TURNS,),
    ),
    "reverse": Action(
        "play goes the other way round the table",
        "play turns to go the other way",
        fine_points=("Who is next depends on which way play is going at that moment.",),
    ),
    "play-again": Action(
        "the player takes the next turn too",
        "the player takes another turn",
        fine_points=("One turn can earn only one more turn.",),
    ),
    "swap-hands": Action(
        "the player swaps hands with who",
        "the player swaps hands with {who}",
        "next",
        changes_hands=True,
        is_between_hands=True,
        takes_one_target=True,
    ),
    "pass-hands": Action(
        "every hand moves to the next player",
        "everyone passes their hand to the next player",
        changes_hands=True,
    ),
    "clear-row": Action(
        "the row is discarded and refilled", "the row is discarded and dealt again"
    ),
    "lay": Action("the player lays amount more cards", "the player lays {more}", amounts=CARDS),
    "score": Action(
        "amount is added to the score of who",
        "{points} the score of {who}",
        "me",
        POINTS,
        unit="point",
        outlasts_going_out=True,
    ),
    "count": Action(
        "nothing, but reports say how often it happened",
        "it is only counted, and nothing happens",
        outlasts_going_out=True,
    ),
    "discard": Action(
        "who discards amount cards of their choice",
        "{who} discards {cards} of their choice",
        "me",
        CARDS,
        forms={"which": "{who} discards every card that they hold of that card's {which}"},
        harm=-1,
        changes_hands=True,
        sheds=True,
        fine_points=SHEDDING,
    ),
    "give": Action(
        "the player gives who amount cards of their choice",
        "the player picks {cards} from their hand to give to {who}",
        "next",
        CARDS,
        harm=1,
        changes_hands=True,
        is_between_hands=True,
        sheds=True,
        fine_points=SHEDDING,
    ),
    "steal": Action(
        "the player takes amount cards from who, at random",
        "the player takes {cards} at random from {who}",
        "next",
        CARDS,
        harm=-1,
        changes_hands=True,
        is_between_hands=True,
        sheds=True,
        fine_points=SHEDDING,
    ),
    "knock-out": Action("who is out of this round", "{who} is out of the round", "me", harm=1),
}
LIKENESSES = {"same-colour": "colour", "same-number": "number"}  # The words for `which`.


@dataclass(frozen=True)
class Quantity:
    """One word of an effect's `if`, which is about the effect's player."""

    phrase: str
    clause: str = ""  # Says how many there are, if it counts things: "they hold {}".
    unit: str = "card"


CONDITION_WORDS = {
    "players": Quantity("the number of players in the round", "{} are in the round", "player"),
    "cards_held": Quantity("the size of their hand", "they hold {}"),
    "cards_in_row": Quantity("the size of the row", "the row has {}"),
    "cards_in_pile": Quantity("the size of the pile", "the pile has {}"),
    "fewest_cards": Quantity(
        "the size of the smallest opposing hand", "the smallest opposing hand has {}"
    ),
    "next_cards": Quantity("the size of the next player's hand", "the next player holds {}"),
    "score": Quantity("their score"),
    "best_other_score": Quantity("the best opposing score"),
    "turn": Quantity("the number of this turn in the round"),
}


@dataclass(frozen=True)
class Reply:
    """One word for an answer's `do`."""

    phrase: str  # What becomes of the effect.
    redirects: bool = True
    fine_points: tuple[str, ...] = ()


REPLIES = {
    "cancel": Reply("does not happen", redirects=False),
    "reflect": Reply(
        "goes back to whoever sent it",
        fine_points=(
            "The sender of an effect is the last to answer it, or else whoever set it off.",
        ),
    ),
    "pass-on": Reply("passes to the player after them"),
}
