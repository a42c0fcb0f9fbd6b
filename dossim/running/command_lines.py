"""The command that reproduces a study, with the rules written out so that it needs no rule file."""

import os
import shlex
import subprocess

from reports.metrics import PACE, ROUND_PACE
from simulator.config.values import written
from simulator.results.tags import Json
from simulator.rules.changes import changes_text
from simulator.rules.options import PRESETS, Rules

POSITIONAL = {
    "run": ["players"],
    "tournament": ["players"],
    "compare": ["variants"],
    "sweep": ["settings"],
    "handicap": ["weak", "strong"],
    "tune": ["player"],
}
FLAGS = {"table_size": "players", "table_sizes": "players"}
JOINED = ("table_sizes", "opponents")
USUAL = {"pace": PACE, "round_pace": ROUND_PACE, "lays": 0}


def command_line(words: list[str]) -> str:
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(["dossim", *words])


def preset_of(rules: Rules) -> str | None:
    return next((name for name, preset in PRESETS.items() if preset == rules), None)


def rule_words(rules: Rules) -> list[str]:
    """A preset could not stand as a variant beside --set, which would apply to it too."""
    if preset := preset_of(rules):
        return [] if preset == "official" else ["--rules", preset]
    return ["--set", changes_text(Rules(), rules)]


def variant_word(variant: Rules, baseline: Rules) -> str:
    if preset_of(baseline) and variant.name == preset_of(variant):
        return str(variant.name)
    return changes_text(baseline, variant) or f"hand_size={baseline.hand_size}"


def command_for(kind: str, arguments: Json) -> str:
    rules, words = Rules(**arguments["rules"]), [kind]
    if kind == "tune" and not arguments["save"]:  # Only the command insists on one.
        arguments = arguments | {"save": "tuned.toml"}
    for key, value in arguments.items():
        flag = "--" + FLAGS.get(key, key).replace("_", "-")
        values = value if isinstance(value, list) else [value]
        if key == "rules":
            words += rule_words(rules)
        elif key == "rules_name" or value is None or value is False or USUAL.get(key) == value:
            continue
        elif key == "variants":
            words += [variant_word(Rules(**variant), rules) for variant in value]
        elif key in POSITIONAL.get(kind, []):
            words += values
        elif key in JOINED:
            words += [flag, ",".join(map(written, values))]
        else:
            words += [flag] if value is True else [w for v in values for w in (flag, written(v))]
    return command_line(words)
