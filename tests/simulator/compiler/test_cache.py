"""The compile cache: what it is keyed on, what is pruned, and going on when it is broken."""

import os
import subprocess
import sys
import time

import pytest

from simulator.compiler import cache
from simulator.compiler.jit import compile_entry
from simulator.engine.moves import centre_of

DAY = 24 * 3600


@pytest.mark.parametrize(
    ("owner", "name", "other"),
    [(cache, "processor", lambda: ("znver1", "+avx2")), (sys, "version", "3.99.0")],
)
def test_another_processor_or_python_has_entries_of_its_own(owner, name, other, monkeypatch):
    here = cache.entry_name("play", "key")
    assert cache.entry_name("play", "key") == here
    monkeypatch.setattr(owner, name, other)
    assert cache.entry_name("play", "key") != here


def test_compiling_prunes_our_entries_that_have_gone_unused_and_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setenv("DOSSIM_CACHE", str(tmp_path))
    compile_entry(centre_of, "a test", "used again")
    (used_again,) = os.listdir(tmp_path)
    stale, recent = cache.entry_name("stale", ""), cache.entry_name("recent", "")
    for name in (used_again, stale, recent, "trusted", "holiday photos"):
        (tmp_path / name / "inside").mkdir(parents=True)
        days = cache.KEPT_DAYS + (-1 if name == recent else 1)
        os.utime(tmp_path / name, (time.time() - days * DAY,) * 2)
    compile_entry(centre_of, "a test", "used again")
    compile_entry(centre_of, "a test", "new")
    kept = {used_again, recent, "trusted", "holiday photos", cache.entry_name("centre_of", "new")}
    assert set(os.listdir(tmp_path)) == kept


def test_a_damaged_or_unwritable_cache_still_gives_a_normal_run(in_empty_folder):
    """With a function far smaller than the engine, which goes through the same door."""
    code = """
import os, pathlib
from simulator.compiler.jit import compile_entry
from simulator.engine.moves import centre_of

def answer(cache):
    os.environ["DOSSIM_CACHE"] = cache
    return compile_entry(centre_of, "a test")(12345)

answers = {answer("cache")}
for ending in ("nbc", "nbi"):
    (file,) = pathlib.Path("cache").rglob(f"*.{ending}")
    file.write_bytes(file.read_bytes()[:40])
    answers.add(answer("cache"))
pathlib.Path("file").touch()
print(answers | {answer("file/cache")} == {centre_of(12345)})
"""
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (process.stdout, process.stderr) == ("True\n", "")
