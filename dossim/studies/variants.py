"""Reading a comparison's sides: the baseline, and each variant as it was typed."""

import os
from collections.abc import Mapping

from dossim.execution.planning import StudyContext, preset_of
from dossim.limits import MAX_VARIANTS
from simulator.config.values import MAX_NAME, composed, settings_text
from simulator.errors import InputError, located, quoted, reading
from simulator.rules.changes import changed, changes_as_typed, changes_text, read_changes
from simulator.rules.files import load_rules
from simulator.rules.options import DESCRIPTION_TYPES, Rules, take_description

LONGEST_NAME = MAX_NAME - 6  # This leaves room for a number in brackets.


def read_sides(context: StudyContext, variants: list[object]) -> list[Rules]:
    """Return the baseline and then the variants, each with a name of its own."""
    if not 1 <= len(variants) <= MAX_VARIANTS:
        raise InputError(
            f"Give 1 to {MAX_VARIANTS} variants to compare, such as no-colour-bonus or hand_size=5."
        )
    sides = [context.rules.replace(name=context.rules.name or "baseline")]
    for given in variants:
        with reading(given):
            variant = read_variant(context, given)
        name = variant.name or changes_text(context.rules, variant) or "no change"
        name = wanted = name[:LONGEST_NAME]
        number = 1
        while any(composed(name) == composed(str(side.name)) for side in sides):
            number += 1
            name = f"{wanted} ({number})"
        sides.append(variant.replace(name=name))
    return sides


def read_variant(context: StudyContext, given: object) -> Rules:
    """Read one variant: changes to the baseline, or a whole rule set to which --set applies too."""
    if isinstance(given, Mapping):
        options = dict(given)
        name = options.pop("name", None)
        description = take_description(options)
        variant = with_changes(context.rules, read_changes(options), name)
        return variant.replace(name=variant.name, **description)
    if isinstance(given, str) and given.strip(",") != given:
        raise InputError(
            f"{quoted(given)} has a comma at its end. For one variant of several rules, put no "
            "space after the commas; for several variants, put no commas between them."
        )
    if isinstance(given, str) and "=" in given and not os.path.isfile(context.roster.base / given):
        return with_changes(context.rules, read_changes(given))
    whole = load_rules(given, context.roster.base)
    with located(f"{whole.name or 'A variant'}, to which --set applies too"):
        return changed(whole, context.changes).replace(name=whole.name)


def with_changes(baseline: Rules, changes: Mapping[str, object], name: str | None = None) -> Rules:
    """Change the baseline. Unless the variant has a name, it is called by its changes."""
    variant = baseline.replace(name=name, **changes)
    typed = settings_text(changes_as_typed(baseline, variant, changes), ",")
    return variant.replace(name=variant.name or typed[:LONGEST_NAME] or None)


def as_saved(variant: Rules) -> dict[str, object]:
    """Write a variant in full, so that it takes nothing from the baseline when it is read again."""
    return {
        "name": variant.name,
        **dict.fromkeys(DESCRIPTION_TYPES),
        **variant.to_dict(described=True),
    }


def variant_word(variant: Rules, baseline: Rules) -> str:
    """Write a variant as the command would take it, with no need of a rule file.

    A baseline that is no preset is given with --set, which would change a preset variant too.
    """
    if preset_of(baseline) and variant.name == preset_of(variant):
        return str(variant.name)
    return changes_text(baseline, variant) or f"hand_size={baseline.hand_size}"
