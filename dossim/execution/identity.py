"""Whether a saved study is the one now asked for."""

from dossim.kinds import kind_named
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Json
from simulator.rules.changes import meaning_of
from simulator.rules.options import Rules


def options_of(study: SavedStudy) -> Json:
    """Return a saved study's own options, or refuse it if only a newer dossim knows one."""
    return kind_named(study.kind).saved_options(study.arguments)


def is_same_study(saved: SavedStudy, wanted: SavedStudy) -> bool:
    """Say whether two studies ask the same question, and no strategy is known to have changed."""
    if saved.kind != wanted.kind or saved.engine > wanted.engine:
        return False
    # An unfinished study finds its tables by their names, so it needs the same wording to go on.
    asked = [question_of(each, any_wording=saved.complete) for each in (saved, wanted)]
    return asked[0] == asked[1] and not changed_sources(saved, wanted)


def is_outdated(saved: SavedStudy, wanted: SavedStudy) -> bool:
    """Say whether a study is from another release, engine or version of a player."""
    versions = [(each.output["dossim"], each.engine, each.versions) for each in (saved, wanted)]
    return versions[0] != versions[1]


def may_replace(saved: SavedStudy, wanted: SavedStudy) -> bool:
    """Say whether nothing would be lost if a study took the place of a saved one.

    An outdated result would be, since playing it again may give other figures.
    """
    return is_same_study(saved, wanted) and not (saved.complete and is_outdated(saved, wanted))


def question_of(study: SavedStudy, any_wording: bool) -> tuple[object, ...]:
    """Gather all that a study was asked, with today's options in each of its rule sets.

    With `any_wording`, it does not matter whether a setting calls an effect by name or by place.
    """
    rules, arguments = study.rules, options_of(study)
    variants = [Rules(**each) for each in arguments.pop("variants", [])]
    names = [each.name for each in variants]
    if any_wording:
        axes = (each.partition("=") for each in arguments.get("settings", []))
        arguments["settings"] = [(meaning_of(key, rules), values) for key, _, values in axes]
        names = [name for name in names if "=" not in str(name)]  # Not those called by changes.
    return study.seed, rules.name, rules, variants, names, arguments


def changed_sources(saved: SavedStudy, wanted: SavedStudy) -> list[str]:
    """List the strategies of the wanted study that are known not to be as in the saved one.

    Only one release's fingerprints can be compared.
    """
    if saved.output["dossim"] != wanted.output["dossim"]:
        return []
    then = saved.fingerprints
    return [source for source, now in wanted.fingerprints.items() if then.get(source, now) != now]
