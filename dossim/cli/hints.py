"""The table of hints: where each of dossim's names goes, and how to get what designers ask for."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache

import click

from dossim.kinds import STUDIES
from simulator.names import Hint
from simulator.rules.answers import ANSWER_MEANINGS
from simulator.rules.effects import EFFECT_MEANINGS
from simulator.rules.new_cards import CARD_MEANINGS
from simulator.rules.options import OPTIONS, PRESETS

SPELLINGS = {"command": "--{} {}", "batch": '{} = "{}"', "python": '{}="{}"'}
LINKING_WORDS = ("vs", "v", "versus", "against", "and", "with")
STRATEGIES = ("python_strategy", "toml_strategy")
EXAMPLES = "`{dossim} rules official` prints such a file, with examples."

# Each key has some phrases that designers guess, with commas between them.
RULES_FOR = {
    "team, partner, partnership, teammate, 2v2": ("For teams of two", "team_size=2"),
    "multiply, multiplication, product, times table": ("To multiply", "double_match=sum+product"),
    "divide, division, quotient": ("To divide", "double_match=sum+quotient"),
    "subtract, subtraction, minus, difference": ("To subtract", "double_match=sum+difference"),
    "triple, three match": ("To let three cards add up", "triple_match=true"),
    "colour match, same colour": ("To match by colour alone", "single_match=number-or-colour"),
    "colour match bonus": ("To drop the colour bonus", "colour_bonus=off"),
    "double colour match": ("To change what opponents draw for it", "bonus_draw=2"),
    "stay, play on top": ("To leave a played card in the row", "played_card=stays"),
    "draw until, draw till": ("To draw until one can match", "draw_until_match=true"),
    "golf, lowest, low score, penalty points": ("For the lowest score to win", "scoring=own-hand"),
    "lowest starts, loser starts": ("For the lowest score to start", "next_starter=lowest-score"),
    "rounds won, round wins, best": ("To count the rounds won", "scoring=rounds-won"),
    "max score, winning score, goal": ("To change the score that wins", "target_score=100"),
    "fixed rounds, hands played": ("To play five rounds", "rounds=5"),
    "knockout, knock out, eliminate, last standing": ("To have players leave", "elimination=true"),
    "jump, jumpin, cut in, out of turn, interrupt, slap": (
        "To let players jump in",
        "jump_in=true",
    ),
    "call uno, say uno, call one": ("For a call at one card", "call_at=1"),
    "uno penalty": ("To change what a missed call costs", "call_penalty=4"),
}
ACTIONS_FOR = {
    "skip, miss turn, lose turn": ("To make a player miss a turn", "skip"),
    "reverse, direction, clockwise": ("To turn play round", "reverse"),
    "draw two, draw 2, draw2, drawtwo, plus two, plus 2": ("To make a player draw", "draw"),
    "draw four, draw 4, draw4, drawfour, plus four, plus 4": ("To make a player draw", "draw"),
    "swap, seven, switch hands, trade hands": ("To swap hands", "swap-hands"),
    "pass hands, rotate hands, seven zero": ("To pass every hand on", "pass-hands"),
    "again, extra turn, another turn": ("To give another turn", "play-again"),
    "bonus points, extra points": ("To award points in play", "score"),
    "knockout, knock out, eliminate": ("To put a player out of one round", "knock-out"),
    "trade, trading, exchange, gift, give cards, pass cards, swap cards": ("To give cards", "give"),
}
# By its heading in the cookbook: the guesses that lead to a recipe, and what the recipe turns on.
RECIPES = {
    "Stacking": (
        "stack, stacking, stackable, progressive, stack skip, stack draw two, stacking draw two, "
        "stack draw 2, stack draw four, stack draw 4",
        'do = "pass-on" under [[answers]]',
    ),
    "Deflecting": (
        "deflect, deflecting, reflect, bounce, mirror, send back, reverse draw two",
        'do = "reflect" under [[answers]]',
    ),
    "Nope": (
        "nope, block, cancel, counter, shield, veto, defend, defence, defense, reaction",
        'do = "cancel" under [[answers]]',
    ),
    "Swapping with a chosen player": (
        "choose target, choose player, chosen player, choose opponent, pick player, swap anyone",
        'who = "chosen" in an effect',
    ),
    "Skipping two players": ("skip two, skip 2, double skip", 'who = "next-two" in an effect'),
    "Reverse as a Skip for two": (
        "reverse skip, reverse two players, reverse 2 players",
        'if = "players == 2" in an effect',
    ),
    "No going out on an action card": (
        "last card, going out, go out, finish, finishing, finish action card, end action card",
        'when = "last-card" in an effect',
    ),
    "A first card that acts, or is replaced": (
        "first card, starting card, opening card, first row",
        'when = "turned-up" in an effect, or the rule opening_row = "numbers"',
    ),
    "Discard All": ("discard all, discard colour", 'which = "same-colour" in an effect'),
    "Several equal cards at once": (
        "multiple cards, several cards, equal cards, same number, play multiple, multiples",
        'which = "same-number" in an effect',
    ),
    "Stealing": ("steal, stealing, thief, rob, take card", 'do = "steal" in an effect'),
    "A hand limit": (
        "hand limit, hand size limit, mercy",
        'if = "cards_held > 12" in an effect',
    ),
    "Bomb and Defuse": (
        "bomb, defuse, explode, exploding",
        'when = "drawn" and do = "knock-out" in an effect',
    ),
    "Drawing until a colour": (
        "draw colour, draw until colour, draw till colour, roulette, colour roulette",
        'until = ["red"] in an effect',
    ),
    "Refilling the hand": (
        "refill hand, replenish, draw up, minimum hand, min hand",
        "up_to = 3 in an effect",
    ),
    "Points off for going out": (
        "negative points, minus points, points off, going out bonus, go out bonus",
        'do = "score" with an amount below 0 in an effect',
    ),
}
NEW_CARDS = "action cards, special cards, new cards, extra cards, joker, zero, eleven, twelve, uno"
LEFT_OUT = {
    "flip, two sided, double sided, dark side, light side, other side": "two-sided cards",
    "personal pile, own pile, stock pile, stockpile, personal deck, own deck": "personal piles",
    "phase": "phases",
    "push luck, press luck, bust": "push-your-luck",
    "bluff, bluffing, challenge, challenging, challenge draw four, challenge draw 4, cheat, "
    "cheating": "bluffing and challenges",
    "choose colour, name colour, naming colour, pick colour, call colour, change colour, "
    "declare colour, set colour": "naming a colour",
}
LACKING = {
    "time limit, turn time, timer, timed, timeout, clock": (
        "time limit. The rules rounds and target_score set a game's length"
    ),
    "open hands, face up hands, peek, reveal, show hand, see hand": "way to see another's hand",
    "sequence, straight, meld": "runs or melds of cards",
    "bet, betting, bid, bidding": "betting or bidding",
}
# By the place in a rule file: the names that designers guess, and which to write.
FIELDS_FOR = {
    "a card": {
        "colour": "A new card comes in every colour.",
        "action effect": "What a card does goes under [[effects]], with its name in `cards`.",
    },
    "an effect": {
        "trigger event on": "`when` says what sets an effect off.",
        "condition only_if unless": "`if` says what must hold for an effect to happen.",
        "action effect then type": "`do` says what an effect does.",
        "target victim player": "`who` says whom an effect is for.",
        "number points": "In an effect, `amount` says how many.",
        "skip skips": "`misses_turn = true` makes whoever draws miss a turn too.",
        "may choice": "`optional` lets a player decline an effect.",
    },
    "an answer": {
        "effect effects against when on": "`to` lists the effects that an answer meets.",
        "card cards using": "`with` lists the cards that give an answer.",
        "action then type": "`do` says what an answer does.",
        "amount multiply double times": "In an answer, only `add` raises the effect's amount.",
        "who target player": "Only the player on whom an effect falls can answer it.",
    },
    "condition": {"hand hand_size": "`cards_held` is the size of the player's hand."},
}


@cache
def hint_table() -> list[Hint]:
    """List every hint. Its parts import what they need, since `import dossim` should not wait."""
    return [*rule_hints(), *player_hints(), *target_hints(), *option_hints(), *guessed_hints()]


def hint(
    names: Collection[str], sentence: str, option: str = "", value: str = "", **by_place: str
) -> Hint:
    """Make a hint for any study. OPTION in its sentence is an option as it is written there."""
    spelt = {place: spelling.format(option, value) for place, spelling in SPELLINGS.items()}
    if option == "set":  # These commands take the rules to try as they are.
        spelt |= dict.fromkeys(("compare", "sweep", "design"), value)
    return Hint(
        names, {place: sentence.replace("OPTION", spelt[place]) for place in spelt} | by_place
    )


def rule_hints() -> list[Hint]:
    above = "{name} is not part of this entry: its line goes above the first [[heading]]."
    return [
        hint(
            OPTIONS,
            "{name} is a rule: give it as OPTION, with no spaces in it.",
            "set",
            "{name}={value}",
            rule_file="{name} is a rule: give it a line of its own, {name} = {value}.",
            rule_entry=above,
            toml_strategy="{name} is a rule: a rule file is no player, but goes with --rules.",
            python_strategy="{name} is a rule: a strategy reads it as view.rules.{name}.",
        ),
        hint(
            PRESETS,
            "{name} is a rule set: play by it with OPTION, or try `{dossim} compare {name}`.",
            "rules",
            "{name}",
            rule_file='{name} is a rule set: to start from it, write extends = "{name}".',
        ),
        hint(
            ["extends"],
            "{name} is for a rule file: give OPTION.",
            "rules",
            "FILE",
            rule_entry=above,
        ),
        hint(
            ["cards", "effects", "answers"],
            "New {name} go under [[{name}]] in a rule file. " + EXAMPLES,
        ),
        field_hint(CARD_MEANINGS.keys() - {"name"}, "a new card", "cards", "NAME"),
        field_hint(EFFECT_MEANINGS.keys() - {"name", "cards"}, "an effect", "effects", "1"),
        field_hint(ANSWER_MEANINGS.keys() - {"name", "do"}, "an answer", "answers", "1"),
        *(
            Hint(names.split(), {place: sentence}, stands_alone=True)
            for place, hints in FIELDS_FOR.items()
            for names, sentence in hints.items()
        ),
        hint(["study", "studies", "defaults"], "A file with {name} is a batch: give it to batch."),
    ]


def field_hint(fields: Collection[str], what: str, heading: str, entry: str) -> Hint:
    opening = f"{{name}} is a field of {what}: "
    return hint(
        fields,
        opening + f"declare that under [[{heading}]] in a rule file, or change it with OPTION.",
        "set",
        f"{heading}.{entry}.{{name}}={{value}}",
        rule_file=opening + f"put it below a heading [[{heading}]] that has no # before it.",
    )


def player_hints() -> list[Hint]:
    from strategies.builtin.catalogue import NAMES, built_in
    from strategies.features.vocabulary import MOVE_WORDS, WORDS
    from strategies.python.views import CARD_WORDS
    from strategies.settings import TRAITS

    seat = "name it as a player of run, or seat it in compare, sweep or design with OPTION."
    of_move = "{name} belongs to move: write move.{name} in Python, or give it under [weights]."
    of_view = (
        "{name} belongs to view, and takes no weight: write view.{name} in Python, or use it in "
        "the `when` or `add` of a TOML strategy's [[rules]]."
    )
    return [
        hint(NAMES, "{name} is a built-in strategy: " + seat, "play", "{name}"),
        hint(["weights", "based_on"], "A file with {name} is a strategy: " + seat, "play", "FILE"),
        hint(
            TRAITS,
            "{name} is a trait of a player: write it after a colon, as in greedy:{name}={value}. "
            "A sweep varies the first player's as 1.{name}.",
            toml_strategy="{name} is a trait of a player: write it under [traits].",
        ),
        *(
            hint(
                built_in(each).parameters,
                f"{{name}} is a parameter: write {each}:{{name}}={{value}}.",
            )
            for each in NAMES
            if each != "tuned"  # Its parameters are the words.
        ),
        *(
            Hint(
                names,
                dict.fromkeys(
                    STRATEGIES, f"{{name}} is for Python strategies, as {owner}.{{name}}."
                ),
            )
            for owner, names in CARD_WORDS.items()
        ),
        Hint(MOVE_WORDS, dict.fromkeys(STRATEGIES, of_move)),
        Hint(WORDS.keys() - MOVE_WORDS, dict.fromkeys(STRATEGIES, of_view)),
        Hint(
            LINKING_WORDS, {"command": "Leave out the word {name}: put only spaces between names."}
        ),
    ]


def target_hints() -> list[Hint]:
    from reports.measurement.metrics import METRICS
    from reports.measurement.players import PLAYER_FIGURES

    is_metric = (
        "{name} is a metric, which is measured and cannot be set. A sweep or a design finds rules "
        "that give a range of it, with OPTION."
    )
    time = "Did you mean 'minutes' (an average game) or 'long_game_minutes' (nine games in ten)?"
    fairness = "Did you mean 'each.wins' (every player's share) or 'starter_wins_game'?"
    return [
        hint(METRICS, is_metric, "want", "{name}=LOW..HIGH"),
        hint(PLAYER_FIGURES, is_metric, "want", "1.{name}=LOW..HIGH"),
        Hint([*METRICS, *PLAYER_FIGURES], {"command": "Each target needs a --want of its own."}),
        Hint(["time", "length", "duration"], {"target": time}, is_phrase=True),
        Hint(["fair", "fairness", "balance"], {"target": fairness}, is_phrase=True),
    ]


def option_hints() -> list[Hint]:
    """Name the commands that take each flag, and the studies that take each key or argument."""
    from dossim.batch_files import keys_of
    from dossim.cli.main import dossim
    from reports.wording import prose_list

    commands: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    studies: defaultdict[str, list[str]] = defaultdict(list)
    for name, command in dossim.commands.items():
        for flag in (each for each in command.params if isinstance(each, click.Option)):
            commands[flag.opts[0], "" if flag.is_flag else " {value}"].append(name)
        for key in set(keys_of(STUDIES[name])) - {"name", "kind"} if name in STUDIES else ():
            studies[key].append(name)
    hints = []
    for (typed, value), takers in commands.items():
        sentence = (
            f"{{name}} is an option of {prose_list(takers)}: give it there as {typed}{value}."
        )
        hints.append(Hint([typed.lstrip("-")], {"command": sentence}))
    for key, takers in studies.items():
        opening = f"{key} is an option of {prose_list(takers)}: "
        line, argument = "give it a line under such a [[study]].", "pass it by that name."
        # In a batch file, players is also a table's size. In Python it has a hint of its own.
        in_python = {} if key == "players" else {"python": opening + argument}
        hints.append(Hint([key], {"batch": opening + line, **in_python}))
    return [
        *hints,
        Hint(
            dossim.commands.keys() - {"play"},  # Whoever misplaces that means the option.
            {"command": "{name} is a command: it comes straight after {dossim}."},
        ),
        Hint(
            ["out", "overwrite", "workers", "scheduler", "no-report", "json"],
            {"batch": "{name} belongs to the command, not to a file: give it there, as --{name}."},
        ),
        Hint(["games", "precision"], {"advise": "advise plays no whole games: give --rollouts N."}),
        Hint(
            ["players"],
            {
                "run": "In run, name a player for each seat: `{dossim} run greedy greedy random`.",
                "python": "Their number is table_size (table_sizes in compare); play names them.",
            },
        ),
    ]


def guessed_hints() -> list[Hint]:
    """Answer the names that designers guess, with a rule, an effect, a recipe or a refusal."""
    effect = '{}, put do = "{}" under [[effects]] in a rule file. '
    hints = [
        hint(key.split(","), f"{aim}, give OPTION.", "set", rule, rule_file=f"{aim}, write {rule}.")
        for key, (aim, rule) in RULES_FOR.items()
    ]
    hints += [
        hint(key.split(","), effect.format(*do) + EXAMPLES) for key, do in ACTIONS_FOR.items()
    ]
    recipe = 'A rule file can do that, with {}: see the recipe "{}" in docs/invent-a-card.md.'
    hints += [
        hint(guesses.split(","), recipe.format(gist, title))
        for title, (guesses, gist) in RECIPES.items()
    ]
    left_out = "dossim leaves out {}, which would make a different game."
    hints += [hint(key.split(","), left_out.format(what)) for key, what in LEFT_OUT.items()]
    hints += [hint(key.split(","), f"dossim has no {what}.") for key, what in LACKING.items()]
    hints += [
        hint(NEW_CARDS.split(","), "A rule file may add [[cards]] and [[effects]]. " + EXAMPLES)
    ]
    return [each._replace(is_phrase=True) for each in hints]
