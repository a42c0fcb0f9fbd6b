"""Strategies written in Python, and compiling them. The built-in heuristics are such strategies."""

import dis
import inspect
import logging
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from types import CodeType, FunctionType
from typing import Self

from simulator.compiler.jit import compiling, kernel_from
from simulator.compiler.runaways import Guard, forget_calls
from simulator.compiler.user_code import TypingError, compile_lazily, error_in
from simulator.config.values import Flag, FloatRange, IntRange, plain_key
from simulator.digests import digest
from simulator.engine.state import PlayerState
from simulator.errors import InputError, located, quoted
from simulator.rules.options import Rules
from simulator.running.tables import ParameterValues
from strategies.card_mentions import CardMention
from strategies.features.vocabulary import EFFECT_WORDS
from strategies.memory import as_memory, memory_of
from strategies.parameters import Parameter
from strategies.policies import Policy, Score, compile_policy
from strategies.python.checks.review import review
from strategies.python.dialect import BUILT_INS, HELPERS, as_constant, compilable_code
from strategies.python.explaining import diagnosis, faults
from strategies.python.explaining.obstacles import obstacles_in, stalls_numba
from strategies.python.proxies import PROXIES, add_new_card_word, as_move, as_view
from strategies.python.reading.fingerprints import fingerprint_of
from strategies.python.reading.snapshots import Snapshot, codes_in, plain_function
from strategies.python.set_order import in_order, with_ordered_sets

MAX_PARAMETERS = 100

# By a strategy's `compile_key`, and then the types of its parameters. None if it does not compile.
compiled_policies: dict[str, dict[tuple[type, ...], Policy | None]] = {}


@dataclass(frozen=True)
class PythonStrategy:
    """A function that scores a move, as it stood when it was read."""

    name: str
    about: str
    fingerprint: str
    function: FunctionType
    plain: FunctionType  # The same, ready to run uncompiled.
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
        if not isinstance(function, FunctionType):
            raise InputError(
                f"@strategy goes on a function, and {quoted(getattr(given, '__name__', given))} "
                "is not one. Put it on one such as: def mine(view, move): return BOT(view, move)"
            )
        with located(faults.place_of(function)):
            snapshot, parameters = Snapshot(function), declared_parameters(function)
        mentions = review(function)
        fingerprint = fingerprint_of(function, [each.default for each in parameters.values()])
        return cls(
            name=function.__name__,
            about=(inspect.getdoc(function) or "").partition("\n")[0],
            fingerprint=fingerprint,
            function=plain_function(snapshot.root),
            plain=ready_for_python(function),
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
    def functions(self) -> list[FunctionType]:
        """The strategy's function, and then the helpers that it calls by name."""
        return list(map(plain_function, Snapshot(self.function).copies.values()))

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
        if policy := self.policy_for(parameters):
            memory_of(player).numbers[: len(arguments)] = list(arguments.values())
            player.policy, player.reads_history = policy.address, "history" in self.names_read
        else:
            from strategies.python.uncompiled import install_uncompiled

            install_uncompiled(player, self.plain, arguments, rules)

    def policy_for(self, parameters: ParameterValues) -> Policy | None:
        """Return the compiled policy, or None if the strategy is to run as plain Python."""
        types = [type(value) for value in self.arguments(parameters).values()]
        return self.policy(types) if self.compiled else None

    def policy(self, types: list[type]) -> Policy | None:
        """Return the policy for parameters of these types, if it compiles. Values are data."""
        known, key = compiled_policies.setdefault(self.compile_key, {}), tuple(types)
        if key not in known:
            with compiling():
                if key not in known:
                    known[key] = self.compile(types, is_first=not known)
        return known[key]

    def compile(self, types: list[type], is_first: bool) -> Policy | None:
        """Compile the function. If it cannot be, warn of that, or raise an error for a mistake."""
        if any(map(stalls_numba, self.functions)):
            self.give_up(NotImplementedError())
            return None
        key = digest(self.compile_key, types)
        for word in filter(None, (mention.word for mention in self.mentions)):
            add_new_card_word(word)
        try:
            snapshot = Snapshot(self.function, self.converter_for_numba(key))
        except Exception as error:  # It reads a constant of which nothing can be made.
            self.give_up(error)
            return None
        score = scoring_kernel(snapshot.root, key, types, bool(snapshot.recursive))
        # It is tried even with an obstacle, which may be in a line that numba can leave out.
        is_hopeful = not any(any(obstacles_in(each)) for each in self.functions)
        announced_as = self.name if is_first and is_hopeful else ""
        try:
            # numba cannot load a function that calls itself from its cache.
            return compile_policy(score, announced_as, key, cached=not snapshot.recursive)
        except Exception as error:
            with warnings.catch_warnings(action="ignore"):
                cause = error_in(snapshot.root, [PROXIES["view"], PROXIES["move"]], types)
            if cause is None and not isinstance(error, TypingError):
                raise
        self.give_up(cause)
        return None

    def give_up(self, cause: Exception | None) -> None:
        """Refuse a strategy that has a mistake, and otherwise warn that it will run uncompiled."""
        functions = self.functions
        if refusal := diagnosis.refusal(functions, cause):
            raise refusal from None
        if cause and None not in compiled_policies[self.compile_key].values():
            logging.getLogger("dossim").warning(diagnosis.fallback_warning(functions, cause))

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
            f"({type(error).__name__}: {error}), but not in plain Python, so it needs "
            f"--uncompiled. {faults.ADD_UNCOMPILED}"
        )


def ready_for_python(function: FunctionType) -> FunctionType:
    """Copy a function and its helpers, to be run uncompiled."""
    snapshot = Snapshot(function)
    for each in map(plain_function, snapshot.copies.values()):
        each.__code__ = with_ordered_sets(each)
        each.__globals__["<in_order>"] = in_order
    return plain_function(snapshot.root)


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
    # The subtraction refuses text, and makes a whole number of True or False.
    body = [f"return function(as_view(at), as_move(at){extras}) - 0"]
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
