"""Where each name belongs, and what to type there, from a command, a file or Python.

Importing this declares every name that dossim knows. It is imported only to explain a mistake.
"""

from collections import defaultdict

import click

import strategies.python.views  # noqa: F401  It and the vocabulary declare the words.
from dossim.batches.files import keys_of
from dossim.cli.ideas import CARDS, EFFECTS
from dossim.cli.main import dossim
from dossim.cli.strays import LINKING_WORDS
from dossim.studies.registry import STUDIES
from dossim.studies.target_names import EACH
from reports.metrics import METRICS
from reports.targets.wanted import PLAYER_FIGURES
from reports.wording import prose_list
from simulator.names import PLAYER_RANGE, SEVERAL_VALUES, declare_names
from simulator.rules.effects import EFFECT_MEANINGS
from simulator.rules.new_cards import CARD_MEANINGS
from simulator.rules.options import OPTIONS
from simulator.rules.presets import PRESETS
from strategies.builtin.catalogue import NAMES, built_in
from strategies.builtin.fixed import HEURISTICS
from strategies.traits import TRAITS

OWN_WANT = "Each target needs a --want of its own."
ABOVE_HEADINGS = (
    "{name} is not part of a card or an effect. In a rule file, its line goes above the first "
    "[[heading]], since every line below a heading belongs to that."
)


def in_any_study(sentence: str) -> dict[str, str]:
    return dict.fromkeys(["command", "batch", "python"], sentence)


def when_varying(sentence: str) -> dict[str, str]:
    """Word some advice for the two commands that take KEY=VALUES. STUDY stands for their name."""
    return {study: sentence.replace("STUDY", study) for study in ("sweep", "design")}


def declare_rules() -> None:
    declare_names(
        OPTIONS,
        command="{name} is a rule: give it as --set {name}={value}, with no spaces round the =. "
        "A file of rules is given with --rules.",
        compare="{name} is a rule: type {name}={value}, with no spaces round the =, as a variant, "
        "or after --set to change both sides.",
        **when_varying(
            "{name} is a rule: type {name}=VALUES, with no spaces round the =, to vary it, or "
            "--set {name}={value} to fix it."
        ),
        batch='{name} is a rule: in the batch file, write set = "{name}={value}". '
        'A file of rules is given as rules = "FILE".',
        python='{name} is a rule: pass set="{name}={value}". '
        'A file of rules is given as rules="FILE".',
        rule_file="{name} is a rule: give it a line of its own, {name} = {value}.",
        rule_entry=ABOVE_HEADINGS,
        python_strategy="{name} is a rule: a strategy reads it as view.rules.{name}.",
    )
    declare_names(
        PRESETS,
        command="{name} is a rule set: play by it with --rules {name}, or see what it changes "
        "with `{dossim} compare {name}`.",
        compare="{name} is a rule set: give it on its own as a variant, or as the baseline with "
        "--rules {name}.",
        batch='{name} is a rule set: in the batch file, write rules = "{name}".',
        python='{name} is a rule set: pass rules="{name}", or call dossim.compare("{name}").',
        rule_file='{name} is a rule set: to start from it, write extends = "{name}".',
    )
    declare_names(
        [SEVERAL_VALUES],
        command="To try several values, run `{dossim} sweep {value}`.",
        **when_varying("To try several values, type {value} straight after STUDY."),
        batch='To try several values, write kind = "sweep" and settings = "{value}".',
        python='To try several values, call dossim.sweep("{value}").',
    )
    declare_names(
        [PLAYER_RANGE],
        command="To try several values, run `{command}`.",
        **when_varying(
            "To try several values, take it out of --play, and type {typed} after STUDY."
        ),
        batch='To try several values, write kind = "sweep", settings = {settings} and '
        "play = {play}.",
        python="To try several values, call dossim.sweep({settings}, play={play}).",
    )


def declare_additions() -> None:
    """Declare new cards and effects, and the fields of each."""
    for heading, what, example in (
        (CARDS, "new card", 'name="Skip"'),
        (EFFECTS, "effect", 'when="played", cards=[7], do="skip"'),
    ):
        key, in_a_file = heading.strip("[]"), f"Each {what} goes under its own {heading} heading"
        examples = "`{dossim} rules official` prints a file with examples."
        declare_names(
            [heading, key],
            command=f"{in_a_file} in a rule file. {examples}",
            batch=f'{in_a_file} in a rule file, which is given as rules = "FILE".',
            python=f"In Python, pass rules=dossim.Rules({key}=[dict({example})]).",
            rule_file=f"{in_a_file}, at the end of the file. {examples}",
        )
    declare_fields(CARDS, "a new card", CARD_MEANINGS.keys() - {"name"}, "cards.NAME")
    declare_fields(EFFECTS, "an effect", EFFECT_MEANINGS.keys() - {"name", "cards"}, "effects.1")
    declare_names(
        ["number", "points"],
        rule_entry="In an effect, amount says how many cards or points, and cards says which.",
    )


def declare_fields(heading: str, what: str, fields: set[str], entry: str) -> None:
    is_field = f"{{name}} is a field of {what}: "
    declare_names(
        fields,
        **in_any_study(
            f"{is_field}declare that under {heading} in a rule file. To change it there without "
            f"editing the file, set {entry}.{{name}}={{value}}."
        ),
        rule_file=f"{is_field}put its line below a heading {heading}, which has no # before it.",
        rule_entry=f"{is_field}give that its own {heading} heading, and put the line below it.",
    )


def declare_players() -> None:
    is_strategy = "{name} is a built-in strategy: "
    declare_names(
        NAMES,
        command=is_strategy + "name it as a player, as in `{dossim} run {name} casual`.",
        compare=is_strategy + "seat it with --play {name}. To compare strategies and not rules, "
        "name them after run, as in `{dossim} run {name} casual`.",
        **when_varying(is_strategy + "seat it with --play {name}."),
        batch=is_strategy + "in the batch file, name it in players, or for a compare or a sweep "
        "in play.",
        python=is_strategy + 'name it as a player, as in dossim.run(["{name}", "casual"]), or '
        'pass play="{name}" to compare or sweep.',
    )
    is_trait = "{name} is a trait of a player: "
    declare_names(
        TRAITS,
        **in_any_study(is_trait + "write it after a colon, as in greedy:{name}={value}."),
        compare=is_trait + "write it after a colon, as in --play casual:{name}={value}.",
        **when_varying(
            is_trait + "vary the first player's with 1.{name}={value}, or fix it as in "
            "--play casual:{name}=VALUE."
        ),
        toml_strategy=is_trait + "write it under [traits], or after a colon as in "
        "greedy:{name}={value}.",
    )
    for strategy in [*HEURISTICS, "learner", "expert"]:
        declare_names(
            built_in(strategy).parameters,
            **in_any_study(
                f"{{name}} is a parameter of {strategy}: write {strategy}:{{name}}={{value}}."
            ),
        )
    declare_names(
        LINKING_WORDS,
        command="Leave out the word {name}: put only spaces between the names.",
        compare="Leave out the word {name}: each variant is compared with the baseline (--rules).",
        tune="Name each opponent with --against PLAYER.",
    )
    declare_names(
        ["players"],
        run="In run, the table is as large as the players you name: for three, name three, as "
        "in `{dossim} run greedy greedy random`.",
        replay="In replay, name the same players as in the run.",
    )


def declare_files() -> None:
    """Declare the keys by which a file of one kind is known when it is given as another."""
    declare_names(
        ["extends"],
        command="{name} belongs in a rule file, which is given with --rules.",
        batch='{name} belongs in a rule file, which is given as rules = "FILE".',
        python='{name} belongs in a rule file, which is given as rules="FILE".',
        rule_entry=ABOVE_HEADINGS,
    )
    declare_names(
        ["weights", "based_on"],
        **in_any_study("A file with {name} is a strategy: name it as a player."),
        compare="A file with {name} is a strategy: seat it with --play FILE.",
    )
    declare_names(
        ["study", "studies", "defaults"],
        command="A file with {name} is a batch: play it with `{dossim} batch FILE`.",
        python='A file with {name} is a batch: play it with dossim.batch("FILE").',
    )


def declare_metrics() -> None:
    declare_measured([*METRICS, *(EACH + figure for figure in PLAYER_FIGURES)], "{name}")
    declare_measured(list(PLAYER_FIGURES), "1.{name}")


def declare_measured(names: list[str], target: str) -> None:
    is_metric = "{name} is a metric, which is measured and cannot be set. To find rules that give "
    wanted = f"{target}=LOW..HIGH"
    declare_names(
        names,
        command=is_metric + f"a range of it, add --want {wanted} to a sweep or a design.",
        compare=is_metric + f"a range of it, type --want {wanted}. {OWN_WANT}",
        **when_varying(is_metric + f"a range of it, type --want {wanted}. {OWN_WANT}"),
        batch=is_metric + f'a range of it, write want = "{wanted}" in a sweep or a design.',
        python=is_metric + f'a range of it, pass want="{wanted}" to dossim.sweep or design.',
    )


def declare_commands() -> None:
    declare_names(
        dossim.commands,
        command="{name} is a command: it comes first, as in `{dossim} {name} --help`.",
    )


def declare_flags() -> None:
    """Declare each option of the command line, with the commands that take it."""
    takers: defaultdict[tuple[str, bool], list[str]] = defaultdict(list)
    for name, command in dossim.commands.items():
        for option in command.params:
            if isinstance(option, click.Option):
                takers[option.opts[0].removeprefix("--"), option.is_flag].append(name)
    for (name, is_flag), commands in takers.items():
        typed = "--{name}" if is_flag else "--{name} {value}"
        here = f"{{name}} is an option: give it as {typed}."
        declare_names(
            [name],
            command=f"--{{name}} is an option of {prose_list(commands)}.",
            **dict.fromkeys(commands, here) | {"batch": ""},
        )
    declare_names(
        ["games", "precision"], advise="advise plays no whole games: give --rollouts N instead."
    )
    declare_names(
        ["out", "overwrite", "workers", "scheduler", "no-report", "json"],
        batch="{name} belongs to the command, not to a file: give it there, as --{name}.",
    )


def declare_arguments() -> None:
    """Declare each option of a study, as a batch file and Python name it."""
    takers: defaultdict[str, list[str]] = defaultdict(list)
    for kind in STUDIES.values():
        for key in set(keys_of(kind)) - {"name", "kind"}:
            takers[key].append(kind.name)
    for key, kinds in takers.items():
        of_kinds = f"{{name}} is an option of {prose_list(kinds)}: "
        declare_names(
            [key],
            batch=of_kinds + "in the batch file, give it a line under such a [[study]].",
            python=of_kinds + "pass it by that name." if key != "players" else "",
        )
    declare_names(
        ["players"],
        python="The size of the table is table_size, or table_sizes in compare. In run and "
        "tournament, players lists who plays; in compare, sweep and design, play does.",
    )


declare_rules()
declare_additions()
declare_players()
declare_files()
declare_metrics()
declare_commands()
declare_flags()
declare_arguments()
