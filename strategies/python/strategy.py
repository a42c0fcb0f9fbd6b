"""Strategies written in Python, and compiling them. The built-in heuristics are such strategies."""

import inspect
import logging
import warnings
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from types import CodeType, FunctionType
from typing import Self

from simulator.compiler.jit import Entry, compiling, kernel_from
from simulator.compiler.user_code import Guard, TypingError, compile_lazily, error_in, forget_calls
from simulator.config.values import Flag, FloatRange, IntRange, plain_key
from simulator.digests import digest
from simulator.engine.state import PlayerState
from simulator.errors import InputError, located, quoted
from simulator.rules.options import Rules
from simulator.running.tables import ParameterValues
from strategies.card_mentions import CardMention
from strategies.features.vocabulary import EFFECT_WORDS, choices_made_with
from strategies.memory import as_memory, memory_of
from strategies.policies import Policy, Score, compile_policy
from strategies.python import faults
from strategies.python.checks import review
from strategies.python.dialect import (
    BUILT_INS,
    HELPERS,
    as_constant,
    compilable_code,
    in_order,
    plain_code,
)
from strategies.python.fingerprints import fingerprint_of
from strategies.python.source import Snapshot, codes_in, plain_function, stable_form, steps_in
from strategies.python.views import PROXIES, add_new_card_word, as_move, as_view
from strategies.settings import Parameter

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
    compile_key: str  # Changes whenever the compiled code would.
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
            parameters = declared_parameters(function)
        mentions, snapshot = review(function), Snapshot(function)
        rewritten = {each.__code__: compilable_code(each) for each in snapshot.copies}
        fingerprint = fingerprint_of(function, [each.default for each in parameters.values()])
        return cls(
            name=function.__name__,
            about=(inspect.getdoc(function) or "").partition("\n")[0],
            fingerprint=fingerprint,
            function=plain_function(snapshot.root),
            plain=ready_for_python(function),
            parameters=parameters,
            compile_key=compile_key(fingerprint, snapshot, rewritten),
            rewritten=rewritten,
            mentions=mentions,
        )

    @property
    def names_read(self) -> set[object]:
        """Every attribute and constant in its code, among which are the words that it reads."""
        codes = (inner for code in self.rewritten for inner in codes_in(code))
        return {name for code in codes for name in (*code.co_names, *code.co_consts)}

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
        player.own_choices = choices_made_with(self.names_read)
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
                    known[key] = self.compile(types, known.values())
        return known[key]

    def compile(self, types: list[type], earlier: Collection[Policy | None]) -> Policy | None:
        """Compile the function. If it cannot be, warn of that, or raise an error for a mistake.

        `earlier` are the outcomes for other types of parameter, which the user has been told of.
        """
        functions = list(Snapshot(self.function).copies)
        name, obstacle = self.function.__name__, faults.stalling_generator(functions)
        if not obstacle:
            outcome = self.attempt(types, announced_as="" if earlier else self.name)
            if isinstance(outcome, Entry):
                return outcome
            if refusal := faults.refusal(functions, outcome):
                raise refusal
            obstacle = faults.obstacle_in(functions, outcome)
        if None not in earlier:
            logging.getLogger("dossim").warning(
                f"Warning: {name} cannot be compiled, so it runs as plain Python. That plays the "
                "same games, but tens or hundreds a second and not thousands. For full speed:\n"
                f"{obstacle}"
            )
        return None

    def attempt(self, types: list[type], announced_as: str) -> Policy | Exception:
        """Return the compiled policy, or the reason why the user's code does not compile."""
        key = digest(self.compile_key, types)
        for word in filter(None, (mention.word for mention in self.mentions)):
            add_new_card_word(word)
        try:
            snapshot = Snapshot(self.function, self.converter_for_numba(key))
        except Exception as error:  # It reads a constant of which nothing can be made.
            return error
        score = scoring_kernel(snapshot.root, key, types, bool(snapshot.recursive))
        try:
            # numba cannot load a function that calls itself from its cache.
            return compile_policy(score, announced_as, key, cached=not snapshot.recursive)
        except Exception as error:
            with warnings.catch_warnings(action="ignore"):
                if cause := error_in(snapshot.root, [PROXIES["view"], PROXIES["move"]], types):
                    return cause
            if not isinstance(error, TypingError):
                raise
        problem = f"{self.function.__name__} must return one number: the move's score."
        raise faults.fault_at(*faults.start_of(self.function.__code__), problem)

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
        each.__code__ = plain_code(each)
        each.__globals__["<in_order>"] = in_order
    return plain_function(snapshot.root)


def compile_key(fingerprint: str, snapshot: Snapshot, rewritten: dict[CodeType, CodeType]) -> str:
    """Digest all that goes into the machine code.

    Beyond the fingerprint, that is the helpers from installed packages, and the places that the
    messages about an endless loop or recursion will name.
    """
    helpers = [(rewritten[f.__code__], f.__defaults__, f.__kwdefaults__) for f in snapshot.copies]
    places = [
        (code.co_filename, code.co_firstlineno, [list(each.co_lines()) for each in codes_in(code)])
        for code in rewritten
        if code in snapshot.recursive or any("BACKWARD" in step.opname for step in steps_in(code))
    ]
    return digest(fingerprint, stable_form([helpers, snapshot.constants]), places)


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
