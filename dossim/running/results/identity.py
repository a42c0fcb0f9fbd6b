"""Whether a saved study is the one now asked for, even if another version of dossim saved it.

Identity rests on what differs from the defaults. So a new rule option, argument, word or trait
leaves every saved study that does not use it the same study.
"""

from reports.studies import arguments_of
from simulator.results.saved_study import SavedStudy
from simulator.rules.changes import meaning_of
from simulator.rules.options import Rules, differences


def is_same_study(saved: SavedStudy, wanted: SavedStudy) -> bool:
    """Say whether two studies ask the same question, of the same strategies."""
    if saved.kind != wanted.kind or saved.engine > wanted.engine:
        return False
    # An unfinished study finds its tables by their names, so it needs the same wording to go on.
    asked = [question_of(each, any_wording=saved.complete) for each in (saved, wanted)]
    return asked[0] == asked[1] and not changed_sources(saved, wanted)


def is_outdated(saved: SavedStudy, wanted: SavedStudy) -> bool:
    """Say whether a study's games came from another engine, or another version of a player."""
    return (saved.engine, saved.versions) != (wanted.engine, wanted.versions)


def question_of(study: SavedStudy, any_wording: bool) -> tuple[object, ...]:
    """Reduce all that a study was asked to what differs from the defaults.

    With `any_wording`, it does not matter whether a setting calls an effect by name or by place.
    """
    rules, arguments = study.rules, arguments_of(study).non_defaults()
    if any_wording:
        axes = (each.partition("=") for each in arguments.get("settings", []))
        arguments["settings"] = [(meaning_of(key, rules), values) for key, _, values in axes]
        for variant in arguments.get("variants", []):
            if "=" in variant["name"]:  # It is called by its changes.
                del variant["name"]
    return study.seed, rules.name, differences(Rules(), rules), arguments


def changed_sources(saved: SavedStudy, wanted: SavedStudy) -> list[str]:
    """List the strategies of the wanted study that are not as they were in the saved one.

    One that the saved study never seated has not changed.
    """
    return [
        source
        for source, fingerprint in wanted.fingerprints.items()
        if saved.fingerprints.get(source, fingerprint)
        not in [fingerprint, *wanted.former_fingerprints.get(source, [])]
    ]
