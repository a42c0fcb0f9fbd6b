"""Refusing, before play, a strategy that would silently mean something else.

That is one with a test that is never true, with chance that a seed could not repeat, or with state
kept from move to move. The source is walked without being run, and so a branch that few games reach
is checked like any other. What the walk cannot tell is UNKNOWN, and is never a reason to refuse.
"""

import ast
import builtins
from collections import Counter, deque
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from dis import Instruction
from functools import lru_cache
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace

import numpy as np

from strategies.card_mentions import CardMention
from strategies.features.families import new_card_word
from strategies.python import domains
from strategies.python.domains import (
    UNKNOWN,
    Domain,
    Group,
    Values,
    as_group,
    attribute_of,
    item_at,
    items_of,
    merged,
    tuple_of,
)
from strategies.python.faults import fault_at, start_of
from strategies.python.fingerprints import functions_reached
from strategies.python.source import (
    Definition,
    References,
    Snapshot,
    definition_of,
    is_from,
    is_users,
    line_of,
    outer_values,
    plain_function,
    references,
    steps_in,
)

MOST_CALLS = 2_000
SAME_ITEMS = ("list", "tuple", "set", "frozenset", "sorted", "reversed", "iter", "filter")
ONE_ITEM = ("max", "min", "next")
SEARCHES = ("count", "index", "get", "find", "remove", "discard", "setdefault")
CASES = ("lower", "upper", "title", "capitalize", "casefold")
MUTATORS = (
    *("append", "appendleft", "extend", "insert", "pop", "popleft", "popitem", "remove", "clear"),
    *("add", "discard", "update", "setdefault", "subtract", "sort", "reverse", "rotate", "fill"),
)
CHANGEABLE = (list, dict, set, deque, bytearray, np.ndarray, SimpleNamespace, Iterator)
UNSEEDED = ("random", "numpy.random", "secrets")
# What these names are taken for where values cannot be followed.
BY_NAME: dict[str, Values] = {name: [domains.OWNERS[name]] for name in ("view", "move", "card")}


def review(function: FunctionType) -> tuple[CardMention, ...]:
    """Refuse a strategy that has a mistake, with its line.

    Return the places that name a new card, which only the rules can judge.
    """
    walk = Walk()
    parameters = function.__code__.co_varnames[2 : function.__code__.co_argcount]
    walk.call(
        function, [BY_NAME["view"], BY_NAME["move"]], {name: [UNKNOWN] for name in parameters}
    )
    walk.check_state()
    for each in dict.fromkeys([*functions_reached(function), *Snapshot(function).copies]):
        check_chance(each)
        for node in ast.walk(outline_of(each.__code__)):  # The walk does not enter all of them.
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                walk.note_word(each.__code__.co_filename, node, BY_NAME.get(node.value.id, []))
    return tuple(dict.fromkeys(walk.mentions))


def check_chance(function: FunctionType) -> None:
    """Refuse a function that uses `random` or the like, as a global or by its own import."""
    code, values = function.__code__, outer_values(function)
    uses = [
        (s.argval, (code.co_filename, line_of(s)))
        for s in steps_in(code)
        if s.opname == "IMPORT_NAME"
    ]
    for name, attributes in references(code).items():
        uses += [(origin, start_of(code)) for origin in origins(values.get(name), attributes)]
    for origin, place in uses:
        if is_from(origin, UNSEEDED):
            problem = (
                f"It takes chance from {origin}, so a seed could not repeat its games. "
                "Use view.random, a random number from 0 to 1, as in `if view.random < 0.65`."
            )
            raise fault_at(*place, problem)


def origins(value: object, attributes: References) -> Iterator[str]:
    """Name the module that a value comes from. Of a module, do so for the `attributes` too."""
    if isinstance(value, ModuleType):
        yield value.__name__
        for name, more in attributes.items():
            yield from origins(getattr(value, name, None), more)
    else:
        yield getattr(value, "__module__", "") or type(getattr(value, "__self__", value)).__module__


@dataclass
class Closure:
    """A function defined inside another."""

    definition: Definition
    frame: "Frame"


@dataclass
class Mutation:
    """A line that changes something which outlives the move."""

    file: str
    target: ast.expr
    root: ast.Name | None  # The global that the target starts from, if it is only written to.


class Walk:
    """What is shared by the calls of one strategy."""

    def __init__(self) -> None:
        self.calling: list[Definition] = []
        self.calls = 0
        self.mentions: list[CardMention] = []
        self.changes: list[Mutation] = []
        self.globals_read: set[ast.Name] = set()

    def call(self, callee: object, given: list[Values], named: dict[str, Values]) -> Values:
        """Walk a function of the user's with these arguments, and return what it may return."""
        if isinstance(callee, MethodType):
            return self.call(callee.__func__, [[callee.__self__], *given], named)
        if isinstance(callee, Closure):
            return self.enter(callee.definition, callee.frame.inner(), given, named)
        function = plain_function(callee) if callable(callee) else None
        if not isinstance(function, FunctionType) or not is_users(function):
            return [UNKNOWN]
        code, defaults = function.__code__, function.__defaults__ or ()
        unfilled = code.co_varnames[len(given) : code.co_argcount]
        pairs = zip(reversed(unfilled), reversed(defaults), strict=False)
        named = {name: [default] for name, default in pairs} | named
        frame = Frame(self, function)
        return self.enter(frame.definition, frame, given, named)

    def enter(
        self, definition: Definition, frame: "Frame", given: list[Values], named: dict[str, Values]
    ) -> Values:
        if definition in self.calling or self.calls >= MOST_CALLS:
            return [UNKNOWN]
        self.calls += 1
        self.calling.append(definition)
        result = frame.run(definition, given, named)
        self.calling.pop()
        return result

    def note_word(self, file: str, node: ast.Attribute, owners: Values) -> bool:
        """Note a word such as move.played_Skip, and say whether this is one."""
        word = new_card_word(node.attr)
        if not word or not any(each is BY_NAME[word.owner][0] for each in owners):
            return False
        self.mentions.append(CardMention(word.card, f"{file}, line {node.lineno}", node.attr))
        return True

    def check_state(self) -> None:
        """Refuse the first change that could bear on play. One that is never read is a log."""
        read = {node.id for node in self.globals_read - {each.root for each in self.changes}}
        for change in self.changes:
            if change.root is None or change.root.id in read:
                problem = (
                    f"It keeps state in {ast.unparse(change.target)}, which outlives the move. "
                    "Games are played in any order, so a seed could not repeat them. "
                    "Read what has happened in this round from view.history."
                )
                raise fault_at(change.file, change.target.lineno, problem)


class Frame(ast.NodeVisitor):
    """One call of a function. Visiting an expression returns what it may be."""

    def __init__(self, walk: Walk, function: FunctionType) -> None:
        source = definition_of(function.__code__)
        self.walk, self.function = walk, function
        self.definition = source or outline_of(function.__code__)
        self.names = {} if source else dict(BY_NAME)
        self.outer = vars(builtins) | outer_values(function)
        self.file = function.__code__.co_filename
        self.unsettled: set[str] = set()  # Names that a later line may give another value.
        self.returned: list[Values] = []

    def inner(self) -> "Frame":
        """Make the frame of a comprehension or an inner function, which sees this one's names."""
        frame = copy(self)
        frame.names, frame.returned = dict(self.names), []
        return frame

    def run(self, definition: Definition, given: list[Values], named: dict[str, Values]) -> Values:
        self.unsettled = self.unsettled | unsettled_names(definition)
        declared = [each.arg for each in ast.walk(definition.args) if isinstance(each, ast.arg)]
        in_order = [each.arg for each in (*definition.args.posonlyargs, *definition.args.args)]
        arguments = named | dict(zip(in_order, given, strict=False))
        for name in declared:
            self.names[name] = []
            self.assign(ast.Name(name), arguments.get(name, [UNKNOWN]))
        if isinstance(definition, ast.Lambda):
            return self.visit(definition.body)
        for statement in definition.body:
            self.visit(statement)
        return merged(self.returned) or [UNKNOWN]

    def refuse(self, node: ast.expr | ast.pattern, problem: str | None) -> None:
        if problem:
            raise fault_at(self.file, node.lineno, problem)

    def compare(self, node: ast.expr | ast.pattern, one: Values, other: Values) -> None:
        """Check `one == other`."""
        place = f"{self.file}, line {node.lineno}"
        for these, those in ((one, other), (other, one)):
            self.refuse(node, domains.impossible_match(these, those))
            if these == [domains.CARD_NAME]:
                names = filter(domains.names_new_card, those)
                self.walk.mentions += [CardMention(str(name), place) for name in names]

    def search(self, node: ast.expr, sought: Values, within: Values) -> None:
        """Check `sought in within`."""
        if len(within) == 1 and isinstance(text := within[0], str):
            is_letters = sought == [domains.COLOUR] and text.isupper() and len(text) < 3
            parts = [*text] if is_letters else [text, *text, *text.replace(",", " ").split()]
            words = [w for each in sought if isinstance(each, Domain) for w in each.words if w]
            self.compare(node, sought, [w for w in words if w in text] or [*parts])
        else:
            self.compare(node, sought, items_of(within))

    def test(self, node: ast.expr) -> Values:
        """Visit an expression that is taken as true or false."""
        if isinstance(node, ast.BoolOp):
            return merged(map(self.test, node.values))
        values = self.visit(node)
        self.refuse(node, domains.impossible_test(values))
        return values

    def change(self, target: ast.expr, owners: Values, is_read: bool = False) -> None:
        """Note that `target`, which may be any of `owners`, is changed in place."""
        if any(map(outlives_a_move, owners)):
            root = next((node for node in ast.walk(target) if isinstance(node, ast.Name)), None)
            is_only_written = root in self.walk.globals_read and not is_read
            self.walk.changes.append(Mutation(self.file, target, root if is_only_written else None))

    def is_memo(self, target: ast.expr) -> bool:
        """Say whether a helper that sees no `view` only keeps answers that it first looked for."""
        tests = [node for node in ast.walk(self.definition) if isinstance(node, ast.Compare)]
        searched = [
            each.comparators[0] for each in tests if type(each.ops[0]) in (ast.In, ast.NotIn)
        ]
        looks = ast.unparse(target) in map(ast.unparse, searched)
        return looks and "view" not in self.function.__code__.co_varnames

    def assign(self, target: ast.expr, values: Values, replaces: bool = False) -> None:
        match target:
            case ast.Name(id=name) if replaces:
                self.names[name] = values
            case ast.Name(id=name):
                doubt = [UNKNOWN] if name in self.unsettled else []
                self.names[name] = merged([self.names.get(name, []), values, doubt])
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                is_ragged = any(isinstance(part, ast.Starred) for part in parts)
                if not is_ragged:
                    self.refuse(target, domains.unpacking_problem(values, len(parts)))
                for place, part in enumerate(parts):
                    self.assign(
                        part, [UNKNOWN] if is_ragged else item_at(values, [place]), replaces
                    )
            case ast.Starred():
                self.assign(target.value, [UNKNOWN], replaces)
            case ast.Subscript():
                self.store(target, values)
            case ast.Attribute():
                self.change(target.value, self.visit(target.value))

    def store(self, target: ast.Subscript, values: Values) -> None:
        owners, keys = self.visit(target.value), self.visit(target.slice)
        if not self.is_memo(target.value):
            self.change(target.value, owners)
        for group in (each for each in owners if isinstance(each, Group)):
            if group.values is None:
                add_items(group, values)
            else:
                add_items(group, keys)
                group.values = merged([group.values, values])

    def generic_visit(self, node: ast.AST) -> Values:
        for field, child in ast.iter_fields(node):
            for each in child if isinstance(child, list) else [child]:
                if isinstance(each, ast.expr) and field in ("test", "guard"):
                    self.test(each)
                elif isinstance(each, ast.AST):
                    self.visit(each)
        return [UNKNOWN]

    def visit_Constant(self, node: ast.Constant) -> Values:
        return [node.value]

    def visit_Name(self, node: ast.Name) -> Values:
        if not isinstance(node.ctx, ast.Load):
            self.names[node.id] = [UNKNOWN]
        if node.id in self.names:
            return self.names[node.id]
        self.walk.globals_read.add(node)
        return [self.outer.get(node.id, UNKNOWN)]

    def visit_Attribute(self, node: ast.Attribute) -> Values:
        owners = self.visit(node.value)
        if self.walk.note_word(self.file, node, owners):
            return [domains.NUMBER]
        return merged([attribute_of(value, node.attr)] for value in owners)

    def visit_Subscript(self, node: ast.Subscript) -> Values:
        owners, keys = self.visit(node.value), self.visit(node.slice)
        if isinstance(node.slice, ast.Slice):
            return [Group(items_of(owners))]
        if all(as_group(each).values is not None for each in owners):
            self.search(node, keys, owners)
        return item_at(owners, keys)

    def visit_Tuple(self, node: ast.Tuple | ast.List | ast.Set) -> Values:
        places = [self.visit(each) for each in node.elts]
        is_ragged = any(isinstance(each, ast.Starred) for each in node.elts)
        return [Group(merged(places)) if is_ragged else tuple_of(places)]

    visit_List = visit_Set = visit_Tuple

    def visit_Dict(self, node: ast.Dict) -> Values:
        keys = merged(self.visit(key) if key else [UNKNOWN] for key in node.keys)
        return [Group(keys, merged(map(self.visit, node.values)))]

    def within_loops(self, loops: list[ast.comprehension]) -> "Frame":
        frame = self.inner()
        for loop in loops:
            frame.assign(loop.target, items_of(frame.visit(loop.iter)), replaces=True)
            for condition in loop.ifs:
                frame.test(condition)
        return frame

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> Values:
        return [Group(self.within_loops(node.generators).visit(node.elt))]

    visit_SetComp = visit_GeneratorExp = visit_ListComp

    def visit_DictComp(self, node: ast.DictComp) -> Values:
        frame = self.within_loops(node.generators)
        return [Group(frame.visit(node.key), frame.visit(node.value))]

    def visit_IfExp(self, node: ast.IfExp) -> Values:
        self.test(node.test)
        return merged([self.visit(node.body), self.visit(node.orelse)])

    def visit_BoolOp(self, node: ast.BoolOp) -> Values:
        return merged([*map(self.test, node.values[:-1]), self.visit(node.values[-1])])

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Values:
        (self.test if isinstance(node.op, ast.Not) else self.visit)(node.operand)
        return [UNKNOWN]

    def visit_BinOp(self, node: ast.BinOp) -> Values:
        sides = [self.visit(node.left), self.visit(node.right)]
        if not all(isinstance(each, Group | set | frozenset) for side in sides for each in side):
            return [UNKNOWN]
        if isinstance(node.op, ast.BitAnd):
            self.compare(node, *map(items_of, sides))
        return [Group(merged(map(items_of, sides)))]

    def visit_Compare(self, node: ast.Compare) -> Values:
        sides = [self.visit(each) for each in (node.left, *node.comparators)]
        for sign, one, other in zip(node.ops, sides, sides[1:], strict=False):
            if isinstance(sign, ast.In | ast.NotIn):
                self.search(node, one, other)
            elif isinstance(sign, ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
                self.compare_whole(node, one, other)
        return [UNKNOWN]

    def compare_whole(self, node: ast.expr, one: Values, other: Values) -> None:
        """Check `one == other`, going into tuples such as `(card.colour, card.number)`."""
        self.compare(node, one, other)
        if Group not in map(type, one + other):
            return
        lengths = [{len(as_group(each).places or ()) for each in side} for side in (one, other)]
        if 0 in lengths[0] | lengths[1]:
            self.compare(node, items_of(one), items_of(other))
        elif lengths[0] == lengths[1]:
            for place in range(min(lengths[0])):
                self.compare(node, item_at(one, [place]), item_at(other, [place]))
        elif domains.are_cards(one) or domains.are_cards(other):
            self.refuse(node, f"A card never equals such a tuple.{domains.CARD.advice(None)}")

    def visit_Lambda(self, node: ast.Lambda) -> Values:
        return [Closure(node, self)]

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        self.names[node.name] = [Closure(node, self)]

    def visit_Return(self, node: ast.Return) -> None:
        self.returned.append(self.visit(node.value) if node.value else [None])

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign | ast.NamedExpr) -> Values:
        values = self.visit(node.value) if node.value else []
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            self.assign(target, values)
        return values

    visit_AnnAssign = visit_NamedExpr = visit_Assign

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.visit(node.value)
        if isinstance(node.target, ast.Subscript):
            self.visit(node.target)
        self.assign(node.target, [UNKNOWN])

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> None:
        outer = set(node.names) - self.names.keys()
        uses = [n for n in ast.walk(self.definition) if isinstance(n, ast.Name) and n.id in outer]
        read = {use.id for use in uses if isinstance(use.ctx, ast.Load)}
        for use in (each for each in uses if isinstance(each.ctx, ast.Store)):
            self.walk.changes.append(Mutation(self.file, use, None if use.id in read else use))

    visit_Nonlocal = visit_Global

    def visit_For(self, node: ast.For) -> None:
        is_settled = getattr(node.target, "id", None) not in self.unsettled
        self.assign(node.target, items_of(self.visit(node.iter)), replaces=is_settled)
        for statement in (*node.body, *node.orelse):
            self.visit(statement)

    def visit_Match(self, node: ast.Match) -> None:
        subject = self.visit(node.subject)
        for case in node.cases:
            self.match(case.pattern, subject)
            self.generic_visit(case)

    def match(self, pattern: ast.pattern, subject: Values) -> None:
        match pattern:
            case ast.MatchValue():
                self.compare(pattern, subject, self.visit(pattern.value))
            case ast.MatchSingleton():
                self.compare(pattern, subject, [pattern.value])
            case ast.MatchOr():
                for each in pattern.patterns:
                    self.match(each, subject)
            case ast.MatchSequence(patterns=parts) if ast.MatchStar not in map(type, parts):
                for place, each in enumerate(parts):
                    self.match(each, item_at(subject, [place]))
            case ast.MatchAs():
                self.match(pattern.pattern or ast.MatchStar(), subject)
                self.names[pattern.name or "_"] = subject

    def visit_Call(self, node: ast.Call) -> Values:
        given = [self.visit(each) for each in node.args]
        named = {each.arg or "": self.visit(each.value) for each in node.keywords}
        if any(isinstance(each, ast.Starred) for each in node.args):
            given = [[UNKNOWN] for _ in given]
        if isinstance(node.func, ast.Attribute):
            owners = self.visit(node.func.value)
            callees = merged([attribute_of(each, node.func.attr)] for each in owners)
            if not any(is_users(getattr(each, "__func__", each)) for each in callees):
                return self.call_method(node.func, owners, given)
        else:
            callees = self.visit(node.func)
        module = getattr(callees[0], "__module__", "") if len(callees) == 1 else ""
        if module in ("builtins", "collections"):
            return self.call_built_in(node, getattr(callees[0], "__name__", ""), given, named)
        return merged(self.walk.call(each, given, named) for each in callees)

    def call_method(self, method: ast.Attribute, owners: Values, given: list[Values]) -> Values:
        """Return what a method of text or of a collection may give."""
        name, owner = method.attr, owners[0] if len(owners) == 1 else UNKNOWN
        if name in MUTATORS:
            is_read = name.startswith(("pop", "setdefault"))
            self.change(method.value, owners, is_read=is_read)
            for group in (each for each in owners if isinstance(each, Group)):
                add_items(group, given[0] if name in ("append", "add") and given else [UNKNOWN])
        if isinstance(owner, Domain) and owner.words:
            if name in ("startswith", "endswith") and given:
                self.refuse(method, domains.impossible_end(owner, name, given[0]))
            return [owner.in_case(name) if name in CASES else UNKNOWN]
        if name in SEARCHES and given:
            self.search(method, given[0], owners)
        keys, values = items_of(owners), item_at(owners, [UNKNOWN])
        results: dict[str, Values] = {
            "get": merged([item_at(owners, given[0]), *(given[1:] or [[None]])]) if given else [],
            "keys": [Group(keys)],
            "values": [Group(values)],
            "items": [Group([tuple_of([keys, values])])],
            "Counter": [Group(items_of(given[0]), [domains.NUMBER])] if given else [],
        }
        return results.get(name) or [UNKNOWN]

    def call_built_in(
        self, node: ast.Call, name: str, given: list[Values], named: dict[str, Values]
    ) -> Values:
        """Return what one of Python's own functions may give."""
        if not given:
            return [Group([], [])] if name in ("dict", "Counter") and not named else [UNKNOWN]
        takes_function = name in ("filter", "map")
        is_one_by_one = name in ("max", "min") and len(given) > 1
        items = (
            merged(given) if is_one_by_one else items_of(given[takes_function and len(given) > 1])
        )
        keys = given[0] if takes_function else named.get("key", [])
        mapped = merged(self.walk.call(key, [items], {}) for key in keys)
        if name in ("bool", "any", "all"):
            self.refuse(node, domains.impossible_test(given[0] if name == "bool" else items))
        if name == "next":
            self.change(node.args[0], given[0], is_read=True)
        results: dict[str, Values] = {
            **{each: [Group(items)] for each in SAME_ITEMS},
            **{each: merged([items, named.get("default", []), *given[1:]]) for each in ONE_ITEM},
            "map": [Group(mapped)],
            "enumerate": [Group([tuple_of([[UNKNOWN], items])])],
            "zip": [Group([tuple_of([items_of(each) for each in given])])],
            "Counter": [Group(items, [domains.NUMBER])],
            "str": [domains.CARD_AS_TEXT if domains.are_cards(given[0]) else UNKNOWN],
        }
        return results.get(name) or [UNKNOWN]


def add_items(group: Group, items: Values) -> None:
    if group is not domains.CARD_LIST:  # Each reading of view.hand makes a new list.
        group.items, group.places = merged([group.items, items]), None


def outlives_a_move(value: object) -> bool:
    """Say whether a value is a real and changeable object, as only one made on loading can be."""
    if isinstance(value, FunctionType | type | ModuleType):
        return is_users(value)
    is_ours = isinstance(value, Domain | Group | Closure)
    return isinstance(value, CHANGEABLE) or (is_users(type(value)) and not is_ours)


def unsettled_names(definition: Definition) -> set[str]:
    """Find the names that are given a value in several places, not counting loops' own."""
    nodes = list(ast.walk(definition))
    loops = [node.target for node in nodes if isinstance(node, ast.For | ast.comprehension)]
    in_loops = [name for target in loops for name in ast.walk(target)]
    stores = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    assigned = Counter(node.id for node in stores if node not in in_loops)
    others = {getattr(node, "id", None) for node in in_loops} | {
        getattr(n, "arg", None) for n in nodes if isinstance(n, ast.arg)
    }
    return {name for name, count in assigned.items() if count + (name in others) > 1}


@lru_cache(maxsize=1_000)
def outline_of(code: CodeType) -> ast.FunctionDef:
    """Rebuild the plainest expressions of some code, to be walked in place of missing source."""
    steps = [step for step in steps_in(code) if step.opname != "EXTENDED_ARG"]
    stores = {step.positions: step.argval for step in steps if step.opname == "STORE_GLOBAL"}
    parts: list[ast.expr] = []
    for step in steps:
        if step.opname != "LOAD_GLOBAL" or step.positions not in stores:  # n += 1 is no reading.
            part = expression_for(step, parts)
            part.lineno = line_of(step)
            parts.append(ast.fix_missing_locations(part))
    (outline,) = ast.parse("def outline(): pass").body
    assert isinstance(outline, ast.FunctionDef)
    outline.body = [ast.Global(list(stores.values())), *map(ast.Expr, parts)]
    return outline


def expression_for(step: Instruction, earlier: list[ast.expr]) -> ast.expr:
    """Rebuild one step, taking its operands off the `earlier` ones. Most give only `...`."""
    action, value = step.opname, step.argval
    if action == "LOAD_CONST":
        return ast.Constant(value)
    if action == "LOAD_GLOBAL" or (
        action.startswith(("LOAD_FAST", "LOAD_DEREF")) and value in BY_NAME
    ):
        return ast.Name(value, ast.Load())
    if action == "STORE_GLOBAL":
        return ast.Name(value, ast.Store())
    if action in ("LOAD_ATTR", "LOAD_METHOD"):
        owner, evident = earlier.pop(), {"colour": "card", "color": "card", "rules": "view"}
        owner = ast.Name(evident[value], ast.Load()) if value in evident else owner
        attribute = ast.Attribute(owner, value, ast.Load())
        return ast.Call(attribute, [], []) if value in MUTATORS else attribute
    if action == "CONTAINS_OP" or (action == "COMPARE_OP" and value in ("==", "!=")):
        right, left = earlier.pop(), earlier.pop()
        return ast.Compare(left, [ast.In() if action == "CONTAINS_OP" else ast.Eq()], [right])
    if action.endswith(("IF_TRUE", "IF_FALSE", "UNARY_NOT", "TO_BOOL")):
        return ast.UnaryOp(ast.Not(), earlier.pop())
    return ast.Constant(...)
