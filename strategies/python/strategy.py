"""Strategies written in Python, and compiling them. The built-in heuristics are such strategies."""

import dis
import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from types import CodeType, FunctionType
from typing import Self

from simulator.compiler.jit import compiler_lock, kernel_from
from simulator.compiler.runaways import Guard, forget_calls
from simulator.compiler.user_code import TypingError, compile_lazily, error_in
from simulator.config.values import Flag, FloatRange, IntRange, plain_key
from simulator.digests import digest
from simulator.engine.state import PlayerState
from simulator.errors import InputError, located
from simulator.rules.options import Rules
from simulator.running.tables import ParameterValues
from strategies.card_mentions import CardMention
from strategies.features.vocabulary import EFFECT_WORDS
from strategies.memory import as_memory, memory_of
from strategies.parameters import Parameter
from strategies.policies import Policy, Score, compile_policy
from strategies.python import faults
from strategies.python.checks.review import review
from strategies.python.dialect import BUILT_INS, HELPERS, as_constant, compilable_code
from strategies.python.fingerprints import fingerprint_of
from strategies.python.proxies import PROXIES, add_new_card_word, as_move, as_view
from strategies.python.snapshots import Snapshot, codes_in, plain_function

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
    bytecode_digest: str
    compile_key: str
    rewritten: dict[CodeType, CodeType]  # For numba. A cluster's workers have no source to do it.
    mentions: tuple[CardMention, ...] = ()
    compiled: bool = True
    tunes_as_weights: bool = False  # Whether `tune` should search weights on words instead.

    @classmethod
    def of(cls, given: Callable[..., object]) -> Self:
        function = plain_function(given)
        with located(faults.place_of(function)):
            snapshot, parameters = Snapshot(function), declared_parameters(function)
        mentions = review(function)
        fingerprint = fingerprint_of(function, [each.default for each in parameters.values()])
        return cls(
            name=function.__name__,
            about=(inspect.getdoc(function) or "").partition("\n")[0],
            fingerprint=fingerprint,
            function=plain_function(snapshot.root),
            parameters=parameters,
            bytecode_digest=snapshot.bytecode_digest,
            compile_key=digest(fingerprint, snapshot.bytecode_digest, runaway_places(snapshot)),
            mentions=mentions,
            rewritten={
                each.__code__: compilable_code(each)
                for each in map(plain_function, snapshot.copies.values())
            },
        )

    @property
    def names_read(self) -> set[object]:
        """Every attribute and constant in its code, among which are the words that it reads."""
        codes = (inner for code in self.rewritten for inner in codes_in(code))
        return {name for code in codes for name in (*code.co_names, *code.co_consts)}

    @property
    def reads_history(self) -> bool:
        return not self.compiled or "history" in self.names_read

    @property
    def heeds_effects(self) -> bool:
        return bool(self.mentions or EFFECT_WORDS & self.names_read)

    @property
    def conditions(self) -> list[str]:
        return []

    def arguments(self, parameters: ParameterValues) -> dict[str, float]:
        """Return what the function is called with, after `view` and `move`."""
        return {
            name: parameter.argument(parameters.get(name, parameter.default))
            for name, parameter in self.parameters.items()
        }

    def install(self, player: PlayerState, parameters: ParameterValues, rules: Rules) -> None:
        arguments = self.arguments(parameters)
        player.reads_history = self.reads_history
        if self.compiled:
            memory_of(player).numbers[: len(arguments)] = list(arguments.values())
            player.policy = self.policy([type(value) for value in arguments.values()]).address
        else:
            from strategies.python.uncompiled import install_uncompiled

            install_uncompiled(player, self.function, arguments)

    def policy(self, types: list[type]) -> Policy:
        """Return the policy for parameters of these types. Their values are data."""
        key = digest(self.compile_key, types)
        if key not in compiled_policies:
            with compiler_lock:
                compiled_policies[key] = compiled_policies.get(key) or self.compile(key, types)
        return compiled_policies[key]

    def compile(self, key: str, types: list[type]) -> Policy:
        """Compile the function, or raise an error that names the user's line."""
        for word in filter(None, (mention.word for mention in self.mentions)):
            add_new_card_word(word)
        snapshot = Snapshot(self.function, self.converter_for_numba(key))
        score = scoring_kernel(snapshot.root, key, types, bool(snapshot.recursive))
        try:
            # numba cannot load a function that calls itself from its cache.
            return compile_policy(score, self.name, key, cached=not snapshot.recursive)
        except Exception as error:
            cause = error_in(snapshot.root, [PROXIES["view"], PROXIES["move"]], types)
            if cause is None and not isinstance(error, TypingError):
                raise
            raise faults.compile_fault(self.function, snapshot.codes, cause) from None

    def converter_for_numba(self, key: str) -> Callable[[object], object]:
        """Make the function that readies each function and constant for compiling."""
        functions: list[object] = []
        recursive = Snapshot(self.function).recursive

        def convert(value: object) -> object:
            if not isinstance(value, FunctionType):
                return as_constant(value)
            code = value.__code__
            recursion = faults.endless_recursion(code) if code in recursive else None
            guard = Guard(partial(faults.endless_loop, code.co_filename), recursion)
            value.__code__ = self.rewritten.get(code, code)
            value.__globals__.update(BUILT_INS | HELPERS)
            value.__qualname__ = f"{value.__name__}_{key}_{len(functions)}"  # numba links by name.
            functions.append(compile_lazily(value, guard, inline=not functions))
            return functions[-1]

        return convert

    def uncompiled(self) -> Self:
        return replace(self, compiled=False)

    def failure(self, error: Exception) -> InputError:
        return InputError(
            f"{faults.place_of(self.function)}: {self.name} failed when compiled "
            f"({type(error).__name__}: {error}), but not in plain Python. Try --uncompiled."
        )


def runaway_places(snapshot: Snapshot) -> list[object]:
    """List the files and lines of code that could run away, which its messages will name."""
    return [
        (code.co_filename, code.co_firstlineno, list(code.co_lines()))
        for code in snapshot.codes
        if code in snapshot.recursive
        or any("BACKWARD" in step.opname for step in dis.get_instructions(code))
    ]


def scoring_kernel(function: object, key: str, types: list[type], is_recursive: bool) -> Score:
    """Write the kernel that calls a user's function with its view, move and parameters."""
    numbers = "as_memory(at.me.memory).numbers"
    extras = "".join(f", {each.__name__}({numbers}[{i}])" for i, each in enumerate(types))
    # The multiplication refuses text, which `float` would try to read.
    body = [f"return float(1.0 * function(as_view(at), as_move(at){extras}))"]
    scope = {"function": function, "as_view": as_view, "as_move": as_move, "as_memory": as_memory}
    reset = ["forget_calls()"] if is_recursive else []
    return kernel_from(f"score_{key}", "at", reset + body, forget_calls=forget_calls, **scope)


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
