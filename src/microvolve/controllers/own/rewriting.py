"""Writing checks into a user's function, so that a mistake stops the game and names its line.

Compiled code has no tracebacks, and left alone it would read past an array or use a variable that was never
set. Here `items[index]` becomes `items[guard(index, outside, items, "my_bot.py:12: ...")]`, and so on.
The optimiser removes the checks that cannot fail. No part of the user's code that has a call in it runs twice.

Numba's own checks, with the failing game replayed in Python to find the line, cannot take the place of this. They
notice nothing when an index is NOBODY, a variable is unset, a number is NaN, the world is written to or a loop never
ends, so there would be no failure to replay.
"""

import ast
import builtins
import copy
import inspect
import math
from itertools import count
from typing import Any, get_type_hints

from microvolve.compiler import Routine
from microvolve.controllers.definition import OwnSource
from microvolve.controllers.own.checks import INTERNAL_FIELDS
from microvolve.errors import InputError
from microvolve.names import unknown

MAX_LOOP_TURNS = 10_000_000
INNER_TURNS_A_TURN = 10  # this many turns of the loops inside a `while` loop count as one of its own

_DIVISIONS = (ast.Div, ast.FloorDiv, ast.Mod)
_ROUNDINGS = (int, round, math.floor, math.ceil, math.trunc)
_FOR_OWN_UNITS = (
    *("attack", "attack_move", "follow", "hold", "move", "patrol", "stop", "mention", "pledge", "withdraw_pledge"),
    *("use", "use_on", "use_at", "revert", "use_abilities", "load", "unload", "unload_all"),
)
_UNUSABLE = "is NaN, infinite or too large"


def with_checks(
    function: ast.FunctionDef, source: OwnSource, names: dict[str, Any], reasons: int, debugging: bool
) -> ast.FunctionDef:
    """Return a checked copy of a function, without its decorators. `names` are its file's globals."""
    function = copy.deepcopy(function)
    function.decorator_list = []
    function.body = _Rewriter(function, source, names, reasons, debugging).body()
    return ast.fix_missing_locations(function)


def _filled(template: str, at: Any, **parts: Any) -> Any:
    """The template's statement or expression, placed on a node's line, with its capitals replaced by parts."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            part = parts.get(node.id, node)
            return part if isinstance(part, ast.AST) else ast.copy_location(ast.Constant(part), at)

    statement = ast.parse(template).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, at)
    statement = Filler().visit(statement)
    return statement.value if isinstance(statement, ast.Expr) else statement


def _stored(node: ast.AST) -> list[str]:
    return [each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)]


def _bound_by(statement: ast.AST) -> list[str]:
    if isinstance(statement, ast.Assign):
        return [name for target in statement.targets for name in _stored(target)]
    binds = isinstance(statement, ast.For) or (isinstance(statement, ast.AnnAssign) and statement.value)
    return _stored(statement.target) if binds else []  # type: ignore[attr-defined]


def _declared_by(node: ast.AST) -> list[str]:
    """The name that an import, a definition or an `except` makes."""
    name = getattr(node, "asname", None) or getattr(node, "name", None)
    return [name.split(".")[0]] if name else []


def _through_a_branch(value: ast.expr) -> Any:
    """Numba loses the value of `(name := call())` unless it comes out of a branch. The second is never taken."""
    return _filled("VALUE if _mv_always else TWIN", value, VALUE=value, TWIN=copy.deepcopy(value))


def _has_effects(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Call | ast.NamedExpr) for each in ast.walk(node))


def _whole_constant(node: ast.expr) -> int | None:
    try:
        value = ast.literal_eval(node)
    except (ValueError, TypeError):
        return None
    return value if isinstance(value, int) else None


class _Rewriter(ast.NodeTransformer):
    def __init__(
        self, function: ast.FunctionDef, source: OwnSource, names: dict[str, Any], reasons: int, debugging: bool
    ) -> None:
        self._function, self._source, self._names, self._debugging = function, source, names, debugging
        self._limits = {"reason": reasons, "side": 2}  # arguments of the toolkit that are used as indices
        self._numbers = count()
        self._counters: list[str] = []  # of the turns of the `while` loops around the present statement
        nodes = list(ast.walk(function))
        arguments = {node.arg for node in nodes if isinstance(node, ast.arg)}
        self._locals = arguments | set(_stored(function))
        self._locals |= {name for node in nodes for name in _declared_by(node)}
        others = [node for node in nodes if isinstance(node, ast.NamedExpr | ast.comprehension | ast.withitem)]
        self._tracked = {name for node in nodes for name in _bound_by(node)} - arguments
        self._tracked -= {name for node in others for name in _stored(node)}
        iterables = [node.iter for node in nodes if isinstance(node, ast.comprehension)]
        self._cannot_keep = {part for node in iterables for part in ast.walk(node)}  # Python allows no := there
        self._certain: set[str] = set()  # set earlier in this block, or in one around it

    def body(self) -> list[ast.stmt]:
        flags = [_filled(f"_mv_has_{name} = False", self._function) for name in sorted(self._tracked)]
        return flags + self._block(self._function.body)

    def _block(self, statements: list[ast.stmt], loop: ast.For | None = None) -> list[ast.stmt]:
        outer = set(self._certain)
        block = self._now_set(loop) if loop else []
        for statement in statements:
            rewritten = self.visit(statement)
            block += rewritten if isinstance(rewritten, list) else [rewritten]
            block += [] if isinstance(statement, ast.For) else self._now_set(statement)
        self._certain = outer
        return block

    def _now_set(self, statement: ast.stmt) -> list[ast.stmt]:
        names = sorted(self._tracked.intersection(_bound_by(statement)) - self._certain)
        self._certain.update(names)
        return [_filled(f"_mv_has_{name} = True", statement) for name in names]

    def _guarded(self, value: ast.expr, test: str, cause: str, **parts: Any) -> ast.expr:
        """Check a value. `test` is the source of the guard's test and detail."""
        message = self._source.fault(value.lineno, cause)
        guard: ast.expr = _filled(f"_mv_guard(VALUE, {test}, MESSAGE)", value, VALUE=value, MESSAGE=message, **parts)
        return guard

    def _refusal(self, node: ast.expr | ast.stmt, cause: str) -> InputError:
        return InputError(self._source.fault(node.lineno, cause))

    def _global(self, node: ast.expr) -> Any:
        """What a dotted name stands for, if it is not a local variable."""
        if isinstance(node, ast.Attribute):
            return getattr(self._global(node.value), node.attr, None)
        if not isinstance(node, ast.Name) or node.id in self._locals:
            return None
        return self._names.get(node.id, vars(builtins).get(node.id))

    def _kept(self, node: ast.expr) -> tuple[ast.expr, ast.expr]:
        """The expression, and a name by which a later check can use its value without working it out again."""
        name = f"_mv_kept_{next(self._numbers)}"
        return _filled(f"({name} := VALUE)", node, VALUE=_through_a_branch(node)), _filled(name, node)

    def _counting_turns(self, loop: ast.stmt) -> list[ast.stmt]:
        return [_filled(f"{counter} += 1", loop) for counter in self._counters]

    def _storable(self, value: ast.expr, target: ast.expr) -> ast.expr:
        """Compiled code would store NaN in a whole number as anything. In Python, NumPy refuses it."""
        if self._debugging or isinstance(value, ast.Starred):
            return value
        if isinstance(value, ast.Tuple) and isinstance(target, ast.Tuple) and len(value.elts) == len(target.elts):
            value.elts = list(map(self._storable, value.elts, target.elts))
        if not isinstance(target, ast.Attribute | ast.Subscript) or _has_effects(target):
            return value
        cause, present = f"the value for {ast.unparse(target)} {_UNUSABLE}", copy.deepcopy(target)
        present.ctx = ast.Load()
        return self._guarded(value, "_mv_does_not_fit, PRESENT", cause, PRESENT=self.visit(present))

    def _present(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Name) and node.id in self._locals:
            return self._guarded(self.visit(node), f"None, {node.id} is None", f"{node.id} is None")
        if isinstance(node, ast.Call) and inspect.isfunction(self._global(node.func)):
            cause = f"{ast.unparse(node.func)} has returned None"
            return self._guarded(self.visit(node), "_mv_is_none, 0", cause)
        return self.visit(node)  # type: ignore[no-any-return]

    def _writable(self, owner: ast.expr, node: ast.Attribute | ast.Subscript, text: str) -> ast.expr:
        if not isinstance(node.ctx, ast.Store):
            return owner
        cause = f"{text} is read-only; a controller acts by commands, and keeps what it likes in its notes and plan"
        return self._guarded(owner, "_mv_is_given, 0", cause)

    def _divisor(self, node: ast.expr) -> ast.expr:
        return node if _whole_constant(node) else self._guarded(node, "_mv_equals, 0", "division by zero")

    def visit_If(self, node: ast.If) -> ast.If:
        node.test, node.body, node.orelse = self.visit(node.test), self._block(node.body), self._block(node.orelse)
        return node

    def visit_For(self, node: ast.For) -> ast.For:
        node.iter, node.target = self.visit(node.iter), self.visit(node.target)
        node.body, node.orelse = self._counting_turns(node) + self._block(node.body, node), self._block(node.orelse)
        return node

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        turns = f"_mv_turns_{next(self._numbers)}"
        cause = f"this loop has run {MAX_LOOP_TURNS:,} times without ending, or the loops in it have run far more"
        counted = _filled(f"{turns} + {INNER_TURNS_A_TURN}", node)
        counted = self._guarded(counted, f"_mv_beyond, {MAX_LOOP_TURNS * INNER_TURNS_A_TURN}", cause)
        node.test, node.orelse = self.visit(node.test), self._block(node.orelse)
        counting = [_filled(f"{turns} = VALUE", node, VALUE=counted), *self._counting_turns(node)]
        self._counters.append(turns)
        node.body = counting + self._block(node.body)
        self._counters.pop()
        return [_filled(f"{turns} = 0", node), node]

    def _visit_other_blocks(self, node: ast.stmt) -> ast.stmt:
        """Seldom met, and so simply left out of the tracking of variables."""
        self._certain.update(_stored(node))
        flags = [_filled(f"_mv_has_{name} = True", node) for name in sorted(self._tracked.intersection(_stored(node)))]
        return [*flags, self.generic_visit(node)]  # type: ignore[return-value]

    visit_Try = visit_With = visit_Match = _visit_other_blocks  # noqa: N815

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        """An inner function cannot add to the counters of the loops around it."""
        around, self._counters = self._counters, []
        statements = self._visit_other_blocks(node)
        self._counters = around
        return statements

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.NamedExpr:
        node.value = _through_a_branch(self.visit(node.value))
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.Assign:
        node.value = self.visit(node.value)
        for target in node.targets:
            node.value = self._storable(node.value, target)
        node.targets = [self.visit(target) for target in node.targets]
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        known = [*self._locals, *self._names, *vars(builtins)]
        if node.id not in known:
            raise self._refusal(node, unknown("name", node.id, known))
        if isinstance(node.ctx, ast.Load) and node.id in self._tracked - self._certain:
            return self._guarded(node, f"None, not _mv_has_{node.id}", f"{node.id} is used before it has been set")
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AnnAssign:
        node.target, node.value = self.visit(node.target), node.value and self.visit(node.value)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        checks: list[ast.stmt] = []
        if isinstance(node.target, ast.Name) and node.target.id in self._tracked - self._certain:
            checks.append(ast.copy_location(ast.Expr(self.visit(_filled(node.target.id, node))), node))
        node.value = self.visit(node.value)
        if not isinstance(node.op, _DIVISIONS):
            node.value = self._storable(node.value, node.target)
        node.target = self.visit(node.target)
        if isinstance(node.op, _DIVISIONS):
            node.value = self._divisor(node.value)
        return [*checks, node]

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        text = ast.unparse(node) if isinstance(node.op, ast.Pow) else ""
        formats_text = isinstance(node.left, ast.Constant) and isinstance(node.left.value, str)
        self.generic_visit(node)
        if isinstance(node.op, _DIVISIONS) and not formats_text:
            node.right = self._divisor(node.right)
        if isinstance(node.op, ast.Pow) and _whole_constant(node.right) is None:
            return self._guarded(node, "_mv_is_nan, 0", f"{text} has no answer for these values")
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        if self._global(node) is not None:
            return node
        if inspect.ismodule(module := self._global(node.value)) and not hasattr(module, node.attr):
            raise self._refusal(node, unknown("name", node.attr, dir(module)))
        text = ast.unparse(node)
        node.value = self._writable(self._present(node.value), node, text)
        if node.attr in INTERNAL_FIELDS:
            cause = f"{text} is internal; use the toolkit's functions, such as kind_of, member_of and cell_walkable"
            node.value = self._guarded(node.value, "_mv_is_games, 0", cause)
        if node.attr == "units" and isinstance(node.ctx, ast.Load):
            return _filled("_mv_units(OWNER)", node, OWNER=node.value)  # type: ignore[no-any-return]
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.Subscript:
        text, constant = ast.unparse(node), _whole_constant(node.slice)
        sliced = any(isinstance(each, ast.Slice) for each in [node.slice, *getattr(node.slice, "elts", [])])
        repeatable = not _has_effects(node.value)
        self.generic_visit(node)
        if isinstance(node.value, ast.Attribute):  # an array that is a field is as read-only as its record
            node.value.value = self._writable(node.value.value, node, text)
        node.value = self._writable(node.value, node, text)
        cause = f"the index in {text} is out of range" + ("" if constant is not None else ", or is NOBODY")
        if constant is not None:
            node.value = self._guarded(node.value, f"_mv_lacks, {max(constant, ~constant)}", cause)
        elif not sliced and (repeatable or node not in self._cannot_keep):
            node.value, items = (node.value, copy.deepcopy(node.value)) if repeatable else self._kept(node.value)
            node.slice = self._guarded(node.slice, "_mv_outside, ITEMS", cause, ITEMS=items)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        called, text = self._global(node.func), ast.unparse(node.func)
        if text == self._function.name:
            raise self._refusal(node, f"{text} calls itself, which a controller may not; use a loop")
        if isinstance(called, Routine) and called.python.__module__.startswith("microvolve."):
            return self._toolkit_call(node, text, called)
        self.generic_visit(node)
        if (text, len(node.args)) == ("divmod", 2):
            node.args[1] = self._divisor(node.args[1])
        if (text, len(node.args)) == ("range", 3):
            node.args[2] = self._guarded(node.args[2], "_mv_equals, 0", "the step of a range is zero")
        if (
            any(called is each for each in _ROUNDINGS)
            and len(node.args) == 1
            and not isinstance(node.args[0], ast.Starred)
        ):
            node.args[0] = self._guarded(node.args[0], "_mv_is_unusable, 0", f"the value given to {text} {_UNUSABLE}")
        elif getattr(called, "__module__", None) == "math":
            return self._guarded(node, "_mv_is_nan, 0", f"{text} has no answer for this value")
        return node

    def _toolkit_call(self, node: ast.Call, text: str, routine: Routine[..., Any]) -> ast.Call:
        wanted, hints = list(inspect.signature(routine.python).parameters), get_type_hints(routine.python)
        unpacks = any(isinstance(argument, ast.Starred) for argument in node.args)
        if node.keywords or unpacks or len(node.args) != len(wanted):
            raise self._refusal(node, f"{text} takes these arguments, one by one and in order: {', '.join(wanted)}")
        given = dict(zip(wanted, copy.deepcopy(node.args), strict=True))
        node.args = [self._present(argument) for argument in node.args]
        for place, name in enumerate(wanted):
            if limit := self._limits.get(name):
                cause = f"the {name} must be from 0 to {limit - 1}" + (", an index in REASONS" * (name == "reason"))
                node.args[place] = self._guarded(node.args[place], f"_mv_beyond, {limit}", cause)
            elif hints[name] in (int, float):
                cause = f"the {name} given to {text} {_UNUSABLE}"
                node.args[place] = self._guarded(node.args[place], "_mv_is_unusable, 0", cause)
            elif (
                name == "unit"
                and routine.python.__name__ in _FOR_OWN_UNITS
                and not _has_effects(squad := given["squad"])
            ):
                cause = f"{text} is for the squad's own units, and was given an enemy"
                node.args[place] = self._guarded(node.args[place], "_mv_is_enemy, SQUAD", cause, SQUAD=squad)
        return node
