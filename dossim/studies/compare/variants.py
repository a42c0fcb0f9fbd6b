"""Reading a comparison's sides: the baseline, and each variant as it was typed."""

import os
from collections.abc import Mapping

from dossim.limits import MAX_VARIANTS
from dossim.running.plans.command_lines import preset_of
from dossim.running.plans.planning import StudyContext
from simulator.errors import InputError, located, quoted
from simulator.rules.changes import changed, changes_text, read_changes
from simulator.rules.files import load_rules
from simulator.rules.options import Rules


def read_sides(context: StudyContext, variants: list[object]) -> list[Rules]:
    """Return the baseline and then the variants, each with a name of its own."""
    if not 1 <= len(variants) <= MAX_VARIANTS:
        raise InputError(
            f"Give 1 to {MAX_VARIANTS} variants to compare, such as no-colour-bonus or hand_size=5."
        )
    sides = [context.rules.replace(name=context.rules.name or "baseline")]
    for variant in (read_variant(context, each) for each in variants):
        name = wanted = (variant.name or changes_text(context.rules, variant) or "no change")[:74]
        number = 1
        while any(name == side.name for side in sides):
            number += 1
            name = f"{wanted} ({number})"
        sides.append(variant.replace(name=name))
    return sides


def read_variant(context: StudyContext, given: object) -> Rules:
    """Read one variant: changes to the baseline, or a whole rule set to which --set applies too."""
    if isinstance(given, Mapping):
        options = dict(given)
        return context.rules.replace(name=options.pop("name", None), **read_changes(options))
    if isinstance(given, str) and given.strip(",") != given:
        raise InputError(
            f"{quoted(given)} has a comma at its end. For one variant of several rules, put no "
            "space after the commas; for several variants, put no commas between them."
        )
    if isinstance(given, str) and "=" in given and not os.path.isfile(context.roster.base / given):
        return context.rules.replace(name=None, **read_changes(given))
    whole = load_rules(given, context.roster.base)
    with located(f"{whole.name or 'A variant'}, to which --set applies too"):
        return changed(whole, context.changes).replace(name=whole.name)


def variant_word(variant: Rules, baseline: Rules) -> str:
    """Write a variant as the command would take it, with no need of a rule file.

    A baseline that is no preset is given with --set, which would change a preset variant too.
    """
    if preset_of(baseline) and variant.name == preset_of(variant):
        return str(variant.name)
    return changes_text(baseline, variant) or f"hand_size={baseline.hand_size}"
