"""Playing a comparison's tables from look to look, until their main verdicts are settled.

A table stops under every rule set at once. Otherwise one variant's games would decide how many of
the baseline's another was judged against, which would be a look that no share of ALPHA pays for.
"""

from collections.abc import Mapping, Sequence

from dossim.running.plans.learners import among_learners
from dossim.running.plans.stopping import TaggedTable
from reports.stats.looks import next_look
from reports.studies.compare.comparison import open_tables
from reports.studies.compare.saved import looks_of, notes_of
from simulator.results.tags import Json, Tags
from simulator.running.runner import Job, Runner

LABEL = "Playing until the verdicts are settled"


def settle(runner: Runner, tables: Sequence[TaggedTable], fewest: Mapping[Tags, int]) -> None:
    """Judge the whole comparison, take each open table to its next look, and repeat.

    `fewest` has the games of any tables that start at a later look than the first.
    The games due are saved before they are played, so a resumed study finishes the same step and
    judges the same games.
    """
    notes = notes_of(runner.study)
    looks = {
        key_of(tags): looks_of(runner.study, bool(table.training_jobs)) for tags, table in tables
    }
    due = {key: own[0].games for key, own in looks.items()}
    due |= {key_of(tags): games for tags, games in fewest.items() if key_of(tags) in due}
    due |= notes.get("games_due", {})
    while True:
        notes["games_due"] = due
        jobs = [Job(tags, table, due[key_of(tags)], may_give_up=True) for tags, table in tables]
        runner.play(among_learners(jobs), LABEL)
        still_open = due.keys() & map(key_in, open_tables(runner.study))
        further = due | {key: next_look(looks[key], due[key]).games for key in still_open}
        if further == due:
            return
        due = further


def key_of(tags: Tags) -> str:
    """Name a table, whichever its side: "main typical 3"."""
    return key_in(tags.to_json())


def key_in(saved: Json) -> str:
    return f"{saved['role']} {saved['table']} {saved['players']}"
