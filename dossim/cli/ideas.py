"""What designers ask for under names of their own, and how to get it, or that it cannot be had.

Each phrase is recognised by its words, wherever they come in a name: `skip` finds skip_cards.
"""

from simulator.names import declare_idea

CARDS, EFFECTS = "[[cards]]", "[[effects]]"  # Declared like names, since each has a home.


def declare_option(phrases: str, purpose: str, setting: str) -> None:
    declare_idea(phrases, f"{purpose}, set {setting}.", leads_to=setting.split()[0])


def declare_effect(phrases: str, purpose: str, fields: str) -> None:
    declare_idea(phrases, f"{purpose}, use an effect with {fields}.", leads_to=EFFECTS)


def declare_lacking(phrases: str, what: str, nearest: str = "") -> None:
    declare_idea(phrases, f"dossim has no {what}. {nearest}".strip())


def declare_options() -> None:
    declare_option(
        "team, partner, partnership, teammate, 2v2, tag team", "For teams of two", "team_size=2"
    )
    for phrases, verb, operation in (
        ("multiply, multiplication, product, times table", "multiply", "product"),
        ("divide, division, quotient", "divide", "quotient"),
        ("subtract, subtraction, minus, difference", "subtract", "difference"),
    ):
        declare_option(phrases, f"To let two cards {verb} too", f"double_match=sum+{operation}")
    declare_option("triple, three match", "To let three cards add up", "triple_match=true")
    declare_option(
        "colour match, colour single, same colour",
        "To let a card match by its colour alone",
        "single_match=number-or-colour",
    )
    declare_option("colour match bonus", "To drop the colour bonus", "colour_bonus=off")
    declare_option("double colour match", "To change what opponents draw for it", "bonus_draw=2")
    declare_option("stay, play on top", "To leave a played card in the row", "played_card=stays")
    declare_option("draw until, draw till", "To draw until one can match", "draw_until_match=true")
    declare_option(
        "golf, lowest, low score, own hand, penalty points",
        "For the lowest score to win",
        "scoring=own-hand",
    )
    declare_option(
        "lowest starts, lowest score starts, loser starts",
        "For the lowest score to start a round",
        "next_starter=lowest-score",
    )
    declare_option("rounds won, round wins, best", "To count the rounds won", "scoring=rounds-won")
    declare_option("fixed rounds, hands played", "To play five rounds", "rounds=5")
    declare_option(
        "knockout, knock out, eliminate, eliminated, last standing, survivor",
        "To have players drop out",
        "elimination=true and scoring=own-hand",
    )
    declare_option("call uno, say uno, call one", "For a call at one card", "call_at=1")
    declare_option("uno penalty", "To change what a missed call costs", "call_penalty=4")


def declare_effects() -> None:
    for phrases, purpose, fields in (
        ("skip, miss turn, lose turn", "To make a player miss a turn", 'do = "skip"'),
        ("reverse, direction, clockwise", "To turn play round", 'do = "reverse"'),
        (
            "draw two, draw 2, draw2, drawtwo, plus two, plus 2, draw three, draw 3, draw four, "
            "draw 4, draw4, drawfour, plus four, plus 4",
            "To make the next player draw",
            'do = "draw" and an amount',
        ),
        ("swap, seven, switch hands, trade hands", "To swap hands", 'do = "swap-hands"'),
        ("pass hands, rotate hands, seven zero", "To pass every hand on", 'do = "pass-hands"'),
        ("again, extra turn, another turn", "To give another turn", 'do = "play-again"'),
        ("bonus points, extra points", "To award points in play", 'do = "score" and an amount'),
    ):
        declare_effect(phrases, purpose, fields)
    declare_idea(
        "action cards, special cards, power cards, new cards, extra cards, custom cards, joker, "
        "zero, eleven, twelve, uno",
        "A house rule may add new cards, with or without a number, and effects that they set off.",
        leads_to=CARDS,
    )


def declare_fields() -> None:
    """Declare other words for the fields of a card or an effect."""
    for phrases, sentence in (
        ("trigger, event, on, if", "An effect's `when` says what sets it off."),
        ("action, effect, does, then, type", "What happens is `do`, under an [[effects]] heading."),
        ("target, victim, player, whom", "An effect's `who` says whom it happens to."),
        ("colour", 'A new card comes in every colour. An effect picks one with cards = ["red"].'),
    ):
        declare_idea(phrases, sentence, only_in="rule_entry")


def declare_what_is_lacking() -> None:
    declare_lacking(
        "jump, jumpin, cut in, out turn, interrupt, slap, simultaneous, real time",
        "jump-in, or any other play out of turn",
    )
    declare_lacking(
        "stack, stacking, stackable, stacked, progressive, stack draw two, stacking draw two, "
        "stack draw 2, stack skip",
        "stacking: a player cannot answer an effect, or pass it on",
    )
    declare_lacking(
        "trade, trading, steal, stealing, gift, give cards, exchange, pass cards, swap cards",
        "trading or stealing of single cards",
        'An effect with do = "swap-hands" or "pass-hands" moves whole hands.',
    )
    declare_lacking(
        "time limit, turn time, timer, timed, timeout, clock, minutes limit, seconds limit",
        "time limit, since its players take no time",
        "The rules rounds and target_score set a game's length, and reports estimate its minutes.",
    )
    declare_lacking("hand limit, mercy", "limit on the size of a hand")
    declare_lacking("bluff, bluffing, challenge, cheat, cheating", "bluffing or challenges")
    declare_lacking(
        "open hands, face up hands, peek, reveal, show hand, see hand", "way to see another's hand"
    )
    declare_lacking(
        "choose target, choose player, choose opponent, choose colour",
        "choice of a target or a colour",
        "An effect's `who` picks its target by a fixed rule.",
    )
    declare_lacking("sequence, straight, meld", "runs or melds of cards")
    declare_lacking("bet, betting, bid, bidding", "betting or bidding")


declare_options()
declare_effects()
declare_fields()
declare_what_is_lacking()
