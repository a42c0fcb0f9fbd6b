"""Finding the syntax tree of a user's function, in a file or a notebook cell."""

import ast
import copy
import linecache
import os
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import CodeType

from simulator.config.text_files import text_of
from simulator.errors import InputError
from strategies.python.reading.snapshots import codes_in, stable_form

Definition = ast.FunctionDef | ast.Lambda


def definition_of(code: CodeType) -> Definition | None:
    """Return the tree that some code was compiled from, which must not be changed.

    There is none for code given to `exec`, or whose file has been edited since it was imported.
    """
    with suppress(InputError, SyntaxError, ValueError):
        file = code.co_filename
        source = text_of(Path(file)) if os.path.isfile(file) else "".join(linecache.getlines(file))
        return definition_in(source, code)
    return None


@lru_cache(maxsize=1_000)
def definition_in(source: str, code: CodeType) -> Definition | None:
    module = parsed(source)
    for statement in module.body:
        found = [node for node in ast.walk(statement) if begins_like(node, code)]
        # A notebook compiles each statement alone, which can give other bytecode.
        alone = ast.Module([statement], [])
        if len(found) == 1 and (compiles_to(alone, code) or compiles_to(module, code)):
            return found[0] if isinstance(found[0], Definition) else None
    return None


@lru_cache(maxsize=20)
def parsed(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # Loading it has given them already.
        return ast.parse(source)


def begins_like(node: ast.AST, code: CodeType) -> bool:
    """Say whether a node defines a function with this code's name and first line."""
    if isinstance(node, ast.FunctionDef):
        first = node.decorator_list[0] if node.decorator_list else node
        return (node.name, first.lineno) == (code.co_name, code.co_firstlineno)
    is_lambda = code.co_name == "<lambda>"
    return is_lambda and isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno


def compiled(module: ast.Module, file: str) -> list[CodeType]:
    """Compile a tree without running it, and list the code of all that it defines."""
    with warnings.catch_warnings(action="ignore"):
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        return list(codes_in(compile(module, file, "exec", flags, dont_inherit=True)))


def compiles_to(module: ast.Module, code: CodeType) -> bool:
    namesakes = (each for each in compiled(module, "") if each.co_name == code.co_name)
    return stable_form(code) in map(stable_form, namesakes)


def helper_call(name: str, *arguments: ast.expr) -> ast.expr:
    """Write a call of one of our helpers, by a name that no user's can clash with."""
    return ast.Call(ast.Name(f"<{name}>", ast.Load()), list(arguments), [])


def values_assigned(definition: Definition) -> dict[str, list[ast.expr | None]]:
    """List what each name in a function is set to: None unless it is by a plain `name = value`."""
    plain: dict[ast.AST, ast.expr | None] = {}
    updated: set[ast.AST] = set()
    values: dict[str, list[ast.expr | None]] = {}
    for node in ast.walk(definition):  # It meets a statement before the names in it.
        match node:
            case ast.Assign(targets=[ast.Tuple(names)], value=ast.Tuple(parts)):
                plain.update(zip(names, parts, strict=False))
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
                plain[target] = node.value
            case ast.AugAssign():
                updated.add(node.target)
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) if node not in updated:
                values.setdefault(name, []).append(plain.get(node))
    return values


def rewritten(code: CodeType, change: Callable[[Definition], object]) -> CodeType:
    """Return some code as it is once `change` has been at a copy of its tree, if it has one."""
    if not (definition := definition_of(code)):
        return code
    changed = copy.deepcopy(definition)
    change(changed)
    return code if ast.dump(changed) == ast.dump(definition) else recompiled(changed, code)


def recompiled(definition: Definition, code: CodeType) -> CodeType:
    """Compile a changed definition as a stand-in for `code`, with the same closure and lines."""
    module = ast.parse(f"def outer({', '.join(code.co_freevars)}): pass")
    (outer,) = module.body
    assert isinstance(outer, ast.FunctionDef)
    outer.body = [ast.Expr(definition) if isinstance(definition, ast.Lambda) else definition]
    if isinstance(definition, ast.FunctionDef) and definition.name not in code.co_freevars:
        outer.body.insert(0, ast.Global([definition.name]))  # In case it calls itself.
    codes = compiled(ast.fix_missing_locations(module), code.co_filename)
    return next(each for each in codes[2:] if each.co_name == code.co_name)
