"""What compiled code knows by its address is one object, however many threads ask for it."""

import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from simulator.compiler.lifetimes import made_once


class Thing:
    pass


def test_threads_that_ask_together_get_one_object_which_is_kept():
    asked = []

    @made_once
    def thing(name):
        asked.append(name)
        time.sleep(0.02)  # Lets the other threads in, as unpacking and compiling do.
        return Thing()

    with ThreadPoolExecutor(6) as pool:
        given = list(pool.map(lambda name: weakref.ref(thing(name)), "aaabbb"))
    assert [each() for each in given] == [thing("a")] * 3 + [thing("b")] * 3
    assert thing("a") is not thing("b")
    assert sorted(asked) == ["a", "b"]


def test_what_is_ready_does_not_wait_for_what_is_being_made():
    has_begun, may_end = Event(), Event()

    @made_once
    def was_let_go(is_slow):
        if is_slow:
            has_begun.set()
            return may_end.wait(30)
        return False

    was_let_go(False)
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(was_let_go, True)
        has_begun.wait()
        was_let_go(False)
        may_end.set()
        assert slow.result()


def test_an_interrupted_attempt_is_made_again():
    interruptions = [KeyboardInterrupt]

    @made_once
    def thing():
        if interruptions:
            raise interruptions.pop()
        return Thing()

    with pytest.raises(KeyboardInterrupt):
        thing()
    assert thing() is thing()
