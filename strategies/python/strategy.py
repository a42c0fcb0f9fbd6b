"""Strategies written in Python, and compiling them. The built-in heuristics are such strategies."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Self

from simulator.compiler.jit import compiler_lock, kernel_from
from simulator.compiler.user_code import TypingError, compile_lazily, error_in
from simulator.config.values import Flag, FloatRange, IntRange, plain_key
from simulator.digests import digest
from simulator.engine.state import PlayerState
from simulator.errors import InputError, located
from simulator.running.tables import ParameterValues
from strategies.memory import as_memory, memory_of
from strategies.parameters import Parameter
from strategies.policies import Policy, Score, compile_policy
from strategies.python import faults
from strategies.python.dialect import BUILT_INS, as_constant
from strategies.python.proxies import PROXIES, as_move, as_view
from strategies.python.snapshots import Snapshot, plain_function

MAX_PARAMETERS = 100

compiled_policies: dict[str, Policy] = {}


@dataclass(frozen=True)
class PythonStrategy:
    """A function that scores a move, as it stood when it was read."""

    name: str
    about: str
    fingerprint: str
    function: FunctionType
    parameters: dict[str, Parameter]
    code_digest: str
    compiled: bool = True
    tunes_as_weights: bool = False  # Whether `tune` should search weights on words instead.

    @classmethod
    def of(cls, given: Callable[..., object]) -> Self:
        function = plain_function(given)
        with located(faults.place_of(function)):
            snapshot, parameters = Snapshot(function), declared_parameters(function)
        about = (inspect.getdoc(function) or "").partition("\n")[0]
        code = snapshot.fingerprint
        return cls(function.__name__, about, code, plain_function(snapshot.root), parameters, code)

    @property
    def conditions(self) -> list[str]:
        return []

    def arguments(self, parameters: ParameterValues) -> dict[str, float]:
        """Return what the function is called with, after `view` and `move`."""
        return {
            name: parameter.argument(parameters.get(name, parameter.default))
            for name, parameter in self.parameters.items()
        }

    def install(self, player: PlayerState, parameters: ParameterValues) -> None:
        arguments = self.arguments(parameters)
        if self.compiled:
            memory_of(player).numbers[: len(arguments)] = list(arguments.values())
            player.policy = self.policy([type(value) for value in arguments.values()]).address
        else:
            from strategies.python.uncompiled import install_uncompiled

            install_uncompiled(player, self.function, arguments)

    def policy(self, types: list[type]) -> Policy:
        """Return the policy for parameters of these types. Their values are data."""
        key = digest(self.code_digest, types)
        if key not in compiled_policies:
            with compiler_lock:
                compiled_policies[key] = compiled_policies.get(key) or self.compile(key, types)
        return compiled_policies[key]

    def compile(self, key: str, types: list[type]) -> Policy:
        """Compile the function, or raise an error that names the user's line."""
        snapshot = Snapshot(self.function, converter_for_numba(key))
        score = scoring_kernel(snapshot.root, key, types)
        try:
            # numba cannot load a function that calls itself from its cache.
            return compile_policy(score, self.name, key, cached=not snapshot.is_recursive)
        except Exception as error:
            cause = error_in(snapshot.root, [PROXIES["view"], PROXIES["move"]], types)
            if cause is None and not isinstance(error, TypingError):
                raise
            raise faults.compile_fault(self.function, snapshot.codes, cause) from None

    def uncompiled(self) -> Self:
        return replace(self, compiled=False)

    def failure(self, error: Exception) -> InputError:
        return InputError(
            f"{faults.place_of(self.function)}: {self.name} failed when compiled "
            f"({type(error).__name__}: {error}), but not in plain Python. Try --uncompiled."
        )


def converter_for_numba(key: str) -> Callable[[object], object]:
    """Make the function that readies each of a strategy's functions and constants for compiling."""
    functions: list[object] = []

    def convert(value: object) -> object:
        if not isinstance(value, FunctionType):
            return as_constant(value)
        value.__globals__.update(BUILT_INS)
        value.__qualname__ = f"{value.__name__}_{key}_{len(functions)}"  # numba links by name.
        functions.append(compile_lazily(value, inline=not functions))
        return functions[-1]

    return convert


def scoring_kernel(function: object, key: str, types: list[type]) -> Score:
    """Write the kernel that calls a user's function with its view, move and parameters."""
    numbers = "as_memory(at.me.memory).numbers"
    extras = "".join(f", {each.__name__}({numbers}[{i}])" for i, each in enumerate(types))
    # The multiplication refuses text, which `float` would try to read.
    body = [f"return float(1.0 * function(as_view(at), as_move(at){extras}))"]
    scope = {"function": function, "as_view": as_view, "as_move": as_move, "as_memory": as_memory}
    return kernel_from(f"score_{key}", "at", body, **scope)


def declared_parameters(function: FunctionType) -> dict[str, Parameter]:
    """Read the parameters that follow `view` and `move` in a function's signature."""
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
