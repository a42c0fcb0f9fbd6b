"""How an entry's machine code is laid out."""

from simulator.compiler.jit import cold_kernel, compile_entry


@cold_kernel
def seldom(number: int) -> int:
    return number**number


def usually(number: int) -> int:
    return seldom(number) if number > 2 else 0


def test_a_cold_kernel_has_no_section_of_its_own_for_libgcc_to_crash_on():
    entry = compile_entry(usually, "", cached=False)
    assert entry(3) == 27
    (compiled,) = entry.dispatcher.overloads.values()
    machine_code = compiled.library._get_compiled_object()
    assert b"seldom" in machine_code
    assert b".unlikely" not in machine_code
