"""The command that reproduces a study, with the rules written out so that it needs no rule file."""

from collections.abc import Mapping

import click

from dossim.limits import CARD_PACE, PACE, ROUND_PACE
from dossim.running.plans.kinds import StudyKind
from simulator.config.values import as_list, written
from simulator.invocation import argument, shell_text
from simulator.rules.changes import changes_text
from simulator.rules.options import PRESETS, Rules

# These change no game, so go unsaid.
USUAL_PACES = {"pace": PACE, "round_pace": ROUND_PACE, "card_pace": CARD_PACE}


def command_for(kind: StudyKind, arguments: Mapping[str, object], seed: int, rules: Rules) -> str:
    """Write the command that is saved with a study. It begins with dossim, whoever played it."""
    words = [kind.name]
    for name, value in arguments.items():
        # An option with no default must be given, even if it is empty.
        is_unset = not value and not kind.defaults.get(name, True) and name not in USUAL_PACES
        if not is_unset and value != USUAL_PACES.get(name):
            words += flag_words(kind.flags[name], value)
    return shell_text(["dossim", *words, "--seed", str(seed), *rule_words(rules)])


def flag_words(flag: click.Parameter, value: object) -> list[str]:
    """Write one argument or option as it is typed."""
    values = [written(each) for each in as_list(value)]
    if isinstance(flag, click.Argument):
        return [argument(each) for each in values]
    if value is True:
        return [flag.opts[0]]
    if flag.multiple:
        return [word for each in values for word in (flag.opts[0], each)]
    return [flag.opts[0], ",".join(values)]


def preset_of(rules: Rules) -> str | None:
    return next((name for name, preset in PRESETS.items() if preset == rules), None)


def rule_words(rules: Rules) -> list[str]:
    """Write a rule set as options: a preset by name, and anything else with --set."""
    if preset := preset_of(rules):
        return [] if preset == "official" else ["--rules", preset]
    return ["--set", changes_text(Rules(), rules)]
