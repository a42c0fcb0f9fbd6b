"""Strategies written in Python. The built-in heuristics come in by this door too."""

import inspect
from dataclasses import dataclass, replace
from typing import Any, Self

import numba

from simulator.compiler.jit import address_of, compiler_lock
from simulator.config.values import Flag, FloatRange, IntRange, plain_key
from simulator.digests import digest
from simulator.errors import InputError, located
from simulator.running.tables import Settings
from strategies.parameters import Parameter
from strategies.policies import best_move, compile_strategy, kernel_from
from strategies.python import faults
from strategies.python.dialect import BUILT_INS, as_constant
from strategies.python.proxies import FACETS, as_move, as_view
from strategies.python.snapshots import Snapshot

MAX_PARAMETERS = 100

# Unlike the engine's own code, a user's is checked for bad indices and for division by zero.
USER_OPTIONS = {"boundscheck": True, "error_model": "python", "no_cfunc_wrapper": True}

NUMBA_TYPES = {"bool": numba.boolean, "int": numba.int64, "float": numba.float64}

choosers: dict[str, Any] = {}


@dataclass(frozen=True)
class PythonStrategy:
    name: str
    about: str
    fingerprint: str
    function: Any
    parameters: dict[str, Parameter]
    code_digest: str
    compiled: bool = True

    @classmethod
    def of(cls, function: Any) -> Self:
        function = getattr(function, "py_func", function)
        with located(faults.place_of(function)):
            snapshot, parameters = Snapshot(function), parameters_of(function)
        about = (inspect.getdoc(function) or "").partition("\n")[0]
        code = snapshot.fingerprint
        return cls(function.__name__, about, code, snapshot.function, parameters, code)

    @property
    def when_rules(self) -> list[str]:
        return []

    def arguments(self, settings: Settings) -> dict[str, Any]:
        return {
            name: parameter.argument(settings.get(name, parameter.default))
            for name, parameter in self.parameters.items()
        }

    def install(self, record: Any, parameters: Settings) -> None:
        arguments = self.arguments(parameters)
        if not self.compiled:
            from strategies.python.uncompiled import install_uncompiled

            return install_uncompiled(record, self.function, arguments)
        record["parameters"][: len(arguments)] = list(arguments.values())
        record["chooser"] = address_of(self.chooser([type(v).__name__ for v in arguments.values()]))
        return None

    def chooser(self, kinds: list[str]) -> Any:
        key = digest(self.code_digest, kinds)
        if key not in choosers:
            with compiler_lock:
                choosers[key] = choosers.get(key) or self.compile(key, kinds)
        return choosers[key]

    def compile(self, key: str, kinds: list[str]) -> Any:
        made: list[Any] = []

        def for_numba(value: Any) -> Any:
            if not inspect.isfunction(value):
                return as_constant(value)
            value.__globals__.update(BUILT_INS)
            value.__qualname__ = f"{value.__name__}_{key}_{len(made)}"
            made.append(numba.njit(forceinline=not made, **USER_OPTIONS)(value))
            return made[-1]

        snapshot = Snapshot(self.function, for_numba)
        extras = "".join(f", {kind}(at.me.parameters[{i}])" for i, kind in enumerate(kinds))
        # The multiplication refuses text, which `float` would try to read.
        body = [f"return float(1.0 * function(as_view(at), as_move(at){extras}))"]
        scope = {"function": snapshot.function, "as_view": as_view, "as_move": as_move}
        uses = {"score_move": kernel_from(f"score_{key}", "at", body, **scope)}
        try:
            # numba cannot load a function that calls itself from its cache.
            return compile_strategy(
                best_move, self.name, key, uses=uses, keep=not snapshot.recursive
            )
        except Exception as error:
            cause = fault_of_its_own(snapshot.function, kinds)
            if cause is None and not isinstance(error, numba.TypingError):
                raise
            raise faults.compile_fault(self.function, snapshot.codes, cause) from None

    def uncompiled(self) -> Self:
        return replace(self, compiled=False)

    def failure(self, error: Exception) -> InputError:
        return InputError(
            f"{faults.place_of(self.function)}: {self.name} failed when compiled "
            f"({type(error).__name__}: {error}), but not in plain Python. Try --uncompiled."
        )


def fault_of_its_own(compiled: Any, kinds: list[str]) -> Exception | None:
    """Compiling a function alone gives an error that is not buried in those of its callers."""
    try:
        compiled.compile((FACETS["view"], FACETS["move"], *(NUMBA_TYPES[kind] for kind in kinds)))
    except Exception as error:
        return error
    return None


def parameters_of(function: Any) -> dict[str, Parameter]:
    declared = list(inspect.signature(function).parameters.values())
    plain = all(each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in declared)
    if not plain or not 2 <= len(declared) <= MAX_PARAMETERS:
        raise InputError(f"A strategy is written def {function.__name__}(view, move).")
    if len({plain_key(each.name) for each in declared}) < len(declared):
        raise InputError("Two parameters differ only in case or spelling. Rename one.")
    return {each.name: parameter_from(each) for each in declared[2:]}


def parameter_from(declared: inspect.Parameter) -> Parameter:
    default = declared.default
    if isinstance(default, bool):
        return Parameter(default, Flag())
    if FloatRange().convert(default) is None or isinstance(default, str):
        raise InputError(
            f"The parameter {declared.name} needs a number or True/False as its default, "
            f"such as {declared.name}=1."
        )
    if declared.annotation in (int, "int"):
        return Parameter(int(default), IntRange(-(10**9), 10**9))
    whole = isinstance(default, int) and declared.annotation not in (float, "float")
    return Parameter(default if whole else float(default))
