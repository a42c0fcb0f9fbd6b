"""The compile cache: what it is keyed on, what is pruned, and going on when it is broken."""

import os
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


def is_loaded_and_right():
    """With a function far smaller than the engine, which goes through the same door."""
    entry = compile_entry(centre_of, "a test")
    assert entry(12345678) == centre_of(12345678)
    return bool(entry.dispatcher.stats.cache_hits)


def test_a_damaged_byte_anywhere_is_noticed_and_the_entry_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("DOSSIM_CACHE", str(tmp_path))
    assert not is_loaded_and_right()
    (file,) = tmp_path.glob("*/*")
    whole = file.read_bytes()
    places = range(0, len(whole), len(whole) // 10)
    flipped = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in places]
    for damaged in [*flipped, whole[:-1], b""]:
        file.write_bytes(damaged)
        assert not is_loaded_and_right()
        assert is_loaded_and_right()


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path, monkeypatch, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DOSSIM_CACHE", str(tmp_path / "file/cache"))
    with caplog.at_level("INFO", "dossim"):
        assert [is_loaded_and_right(), is_loaded_and_right()] == [False, False]
    assert caplog.messages == ["Compiling a test."] * 2
