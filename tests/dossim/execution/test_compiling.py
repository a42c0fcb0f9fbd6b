"""The second process that compiles while a study does."""

from contextlib import closing, nullcontext
from functools import partial

import pytest

from dossim.execution import playing
from dossim.execution.playing import compiling_alongside, left_to_helper, precompile
from simulator.compiler.jit import compile_entry
from simulator.engine.moves import centre_of
from simulator.processes import start_process
from simulator.results.saved_study import SavedStudy
from simulator.rules.options import Rules
from simulator.running.pools import Threads
from simulator.running.runner import Runner
from simulator.running.tables import TableSetup
from strategies.builtin.fixed import heuristic
from strategies.players import read_players
from strategies.python import strategy


def tables_of(*tables):
    return [TableSetup(Rules(), read_players(specs), 1) for specs in tables]


def test_the_helper_serves_the_first_table_and_then_what_the_study_gets_to_last():
    tables = tables_of(["child"] * 2, ["random", "child"], ["learner", "tuned", "random"])
    assert left_to_helper(tables) == ["child", "learner", "tuned", "random"]


@pytest.mark.parametrize(("workers", "is_cached", "starts"), [(2, 0, 1), (2, 1, 0), (1, 0, 0)])
def test_it_starts_once_and_only_with_work_to_do_and_a_core_to_spare(
    workers, is_cached, starts, tmp_path, monkeypatch
):
    monkeypatch.setenv("DOSSIM_CACHE", str(tmp_path))
    started = []
    monkeypatch.setattr(playing, "in_another_process", lambda c: nullcontext(started.append(c)))
    for key in ["one", "two"] * is_cached:
        compile_entry(centre_of, "", key)
    tables, study = tables_of(["learner", "greedy"]), SavedStudy("run", {})
    monkeypatch.setattr(playing, "compiled_engine", partial(compile_entry, centre_of, "", "one"))
    with closing(Threads(workers)) as pool, compiling_alongside(tables, Runner(study, pool)):
        compile_entry(centre_of, "", "two")
    assert len(started) == starts


@pytest.mark.slow
def test_the_study_loads_what_the_helper_compiled(tmp_path, monkeypatch):
    monkeypatch.setenv("DOSSIM_CACHE", str(tmp_path))
    monkeypatch.setattr(strategy, "compiled_policies", {})
    with start_process(partial(precompile, ["random"])) as helper:
        assert helper.wait() == 0
    assert heuristic("random").policy([]).dispatcher.stats.cache_hits
