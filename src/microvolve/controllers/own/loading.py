"""Loading a user's own controller: one function for one unit, in a Python file with its parameter table."""

import ast
import copy
import importlib.util
import inspect
import math
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, get_args, get_type_hints

import numba

from microvolve import toolkit
from microvolve.compiler import WORD_BYTES, Record
from microvolve.controllers.definition import (
    MAX_ARRAY_NUMBERS,
    ArrayParameter,
    Controller,
    Nothing,
    OwnSource,
    Parameter,
)
from microvolve.controllers.learned.agent import Agent, argument_count
from microvolve.controllers.needs import NEEDS
from microvolve.controllers.own.checks import compiled_checks, nested, plain_checks
from microvolve.controllers.own.compiling import (
    FEWEST_ARGUMENTS,
    MOST_ARGUMENTS,
    callable_from_python,
    checked_jit,
    compiled_routine,
    plain_routine,
    refuse_comprehensions,
)
from microvolve.controllers.own.digest import digest_of
from microvolve.controllers.own.rewriting import with_checks
from microvolve.errors import InputError
from microvolve.files import blame
from microvolve.names import choose, unknown

DEBUG_VARIABLE = "MICROVOLVE_DEBUG"
REMEMBERED_CONTROLLERS = 32
MAX_NOTE_WORDS, MAX_PLAN_WORDS = 320, 128 * 1024

_module_numbers = count()
_compiled: dict[OwnSource, Controller] = {}  # the latest comes last
_building = threading.RLock()


def load_controller(path: Path, name: str) -> Controller:
    """The file is run afresh each time, and compiled again only if it, or a value that it reads, has changed."""
    try:
        text = importlib.util.decode_source(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except (SyntaxError, UnicodeDecodeError):
        raise InputError(f"{path}: is not UTF-8 text; save it as UTF-8") from None
    return build_controller(OwnSource(text, str(path), name))


def build_controller(source: OwnSource) -> Controller:
    """Make a controller from its text. This runs the text, unless its digest shows that it has been compiled."""
    debugging = os.environ.get(DEBUG_VARIABLE, "0") not in ("", "0") or bool(numba.config.DISABLE_JIT)
    with _building:
        controller = (None if debugging else _compiled.get(source)) or _built(source, debugging)
        if controller.source and not (debugging or controller.agent):
            _compiled.pop(controller.source, None)
            _compiled[controller.source] = controller
            if len(_compiled) > REMEMBERED_CONTROLLERS:
                del _compiled[next(iter(_compiled))]
    return controller


def _built(source: OwnSource, debugging: bool) -> Controller:
    module = ModuleType(f"_own_controller_{next(_module_numbers)}")
    sys.modules[module.__name__] = module  # where the annotations of its classes are looked up
    module.__file__, names = source.file, vars(module)
    with _running(source):
        tree = ast.parse(source.text, source.file)
    _run(tree.body, source, names)
    if controller := _agent_in(names, source):
        return controller
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    with blame(source.file):
        if not functions:
            raise InputError(f"has no function, so {source.name!r} is unknown")
        name = source.name if source.name in functions else choose("function", source.name, functions)
        reasons = _checked_reasons(names.get("REASONS", (name,)))
    with _running(source):
        function = inspect.unwrap(names[name])
        hints = get_type_hints(function)
    arguments = [hints.get(each) for each in inspect.signature(function).parameters]
    records = _record_types(arguments, lambda cause: InputError(source.fault(functions[name].lineno, cause)))
    with blame(source.file):
        _check_parameters(records[0])

    source = _with_digest(source, digest_of(function, records, reasons))
    if source in _compiled and not debugging:
        del sys.modules[module.__name__]
        return _compiled[source]

    used = _used_by(name, functions)
    _run([with_checks(functions[each], source, names, len(reasons), debugging) for each in used], source, names)
    if debugging:
        names.update({key: _for_python(value) for key, value in names.items()} | plain_checks(records[0]))
        routine = plain_routine(names[name], len(arguments), records)
    else:
        for each in used:
            refuse_comprehensions(functions[each], source)
        names.update({each: checked_jit(names[each]) for each in used} | compiled_checks(records[0]))
        routine = compiled_routine(names[name], len(arguments), records, source)
    summary = (inspect.getdoc(function) or "A user's own controller").splitlines()[0].rstrip(".")
    return Controller(f"{source.file}:{name}", summary, routine, reasons, source=source)


def _agent_in(names: dict[str, Any], source: OwnSource) -> Controller | None:
    """If the name is that of an `Agent`, or of anything that can be called with observations and masks."""
    value: Any = names.get(source.name)
    if not (isinstance(value, Agent) or argument_count(value)):
        return None
    agent = copy.copy(value) if isinstance(value, Agent) else Agent(value)
    agent.name = f"{source.file}:{source.name}"
    return replace(agent.controller, name=agent.name, source=source)


def _with_digest(source: OwnSource, digest: str) -> OwnSource:
    """A source that has one already has come from another process, as to a cluster's worker."""
    if source.digest not in ("", digest):
        raise InputError(
            f"{source.file}: {source.name} reads other values here than where it was loaded; "
            "give every machine the same data files, and seed any random numbers that the file draws"
        )
    return replace(source, digest=digest)


@contextmanager
def _running(source: OwnSource) -> Iterator[None]:
    try:
        yield
    except SyntaxError as error:
        if error.filename != source.file:
            raise source.blame(error) from error
        raise InputError(source.fault(error.lineno, f"is not valid Python: {error.msg}")) from None
    except (Exception, SystemExit) as error:
        raise source.blame(error) from error


def _run(statements: list[Any], source: OwnSource, names: dict[str, Any]) -> None:
    with _running(source):
        exec(compile(ast.Module(statements, []), source.file, "exec", dont_inherit=True), names)


def _used_by(name: str, functions: dict[str, ast.FunctionDef]) -> list[str]:
    """The function and the helpers that it names, however indirectly. The file's others are left alone."""
    used = [name]
    for each in used:
        named = {node.id for node in ast.walk(functions[each]) if isinstance(node, ast.Name)}
        used += sorted(named.intersection(functions).difference(used))
    return used


def _for_python(value: Any) -> Any:
    if value is toolkit:
        return SimpleNamespace(**{name: callable_from_python(getattr(toolkit, name)) for name in toolkit.__all__})
    return callable_from_python(value)


def _record_types(arguments: list[Any], refusal: Callable[[str], InputError]) -> list[type[Record]]:
    """Those of the parameters, the notes and the plan, from the function's annotations."""
    records = arguments[FEWEST_ARGUMENTS - 1 :] + [Nothing] * (MOST_ARGUMENTS - len(arguments))
    are_records = all(isinstance(each, type) and issubclass(each, Record) and each is not Record for each in records)
    if not FEWEST_ARGUMENTS <= len(arguments) <= MOST_ARGUMENTS or not are_records:
        raise refusal(
            "a controller takes (world, squad, unit, parameters), and then notes and a plan if it wants them; "
            "from `parameters` on, each is annotated with its Record class; an agent takes (observations, masks)"
        )
    for what, record, words in (("notes", records[1], MAX_NOTE_WORDS), ("plan", records[2], MAX_PLAN_WORDS)):
        size, limit = record.dtype.itemsize, words * WORD_BYTES
        if size > limit:
            raise refusal(f"{record.__name__} takes {size:,} bytes; the limit for the {what} is {limit:,}")
        if any(
            part[name].shape and part[name].base.kind == "b" for part in nested(record.dtype) for name in part.names
        ):
            raise refusal(f"{record.__name__} has an array of bool, which cannot be compiled; use one of int")
    return records


def _check_parameters(record: type[Record]) -> None:
    hints = get_type_hints(record, include_extras=True)
    fields = {name: get_args(hints[name]) for name in record.dtype.names or () if name in hints}
    numbers = sum(math.prod(shape) for name in fields if (shape := record.dtype[name].shape))
    if numbers > MAX_ARRAY_NUMBERS:
        raise InputError(f"{record.__name__}: its arrays hold {numbers:,} numbers; the limit is {MAX_ARRAY_NUMBERS:,}")
    for name, parts in fields.items():
        with blame(f"{record.__name__}.{name}"):
            if record.dtype[name].shape or any(isinstance(part, ArrayParameter) for part in parts):
                _check_array(parts, record.dtype[name].shape)
            else:
                _check_single(parts)


def _check_single(parts: tuple[Any, ...]) -> None:
    """`parts` are those of its annotation."""
    if len(parts) != 2 or parts[0] is not float or not isinstance(parts[1], Parameter):
        raise InputError("must be Annotated[float, Parameter(low, high, default, unit, meaning)]")
    parameter = parts[1]
    _check_range(parameter)
    with blame(f"default, with a step of {parameter.step:g}"):
        parameter.check(parameter.default)
    for need in str(parameter.needs).replace("|", " ").split():
        if need not in NEEDS:
            raise InputError(f"needs: {unknown('need', need, NEEDS)}")


def _check_array(parts: tuple[Any, ...], shape: tuple[int, ...]) -> None:
    is_declared = len(parts) == 3 and isinstance(parts[2], ArrayParameter) and get_args(parts[0]) == (float,)
    if not is_declared or 0 in shape or len(shape) != getattr(parts[0], "dimensions", None):
        raise InputError(
            "must be Annotated[Array[float], length, ArrayParameter(low, high, default, meaning)], "
            "or the same with Grid[float] and (rows, columns)"
        )
    _check_range(parts[2].each)
    with blame("default"):
        parts[2].check(parts[2].default, shape)


def _check_range(parameter: Parameter) -> None:
    numbers = low, high, step = parameter.low, parameter.high, parameter.step
    if not all(isinstance(each, int | float) and math.isfinite(each) for each in numbers):
        raise InputError("low, high and step must be numbers")
    if not 0 < step <= high - low:
        raise InputError(f"low must be below high by at least the step, which is {step:g} and must exceed 0")
    with blame(f"low, with a step of {step:g}"):
        parameter.check(low)


def _checked_reasons(reasons: Any) -> tuple[str, ...]:
    if not isinstance(reasons, tuple | list) or not reasons or not all(isinstance(each, str) for each in reasons):
        raise InputError("REASONS: must be a tuple of one or more strings")
    for number, reason in enumerate(reasons):
        try:
            reason.format(subject="marine", gap=0)
        except (LookupError, ValueError, AttributeError, TypeError):
            raise InputError(f"REASONS[{number}]: only {{subject}} and {{gap}} may be in braces") from None
    return tuple(reasons)
