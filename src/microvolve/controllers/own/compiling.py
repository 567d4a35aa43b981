"""Turning a user's function for one unit into a controller's routine, compiled or calling plain Python."""

import ast
import ctypes
import re
import threading
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import Any, get_origin, get_type_hints

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from microvolve.compiler import Array, Record, Routine, on_compile, wipe
from microvolve.controllers.definition import Acquaintance, OwnSource
from microvolve.controllers.own.checks import GAME_RECORDS
from microvolve.controllers.shared.senses import friends
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import MAX_UNITS, World
from microvolve.errors import InputError
from microvolve.names import unknown

FEWEST_ARGUMENTS, MOST_ARGUMENTS = 4, 6
MAX_CAUSE_CHARACTERS = 300

_NO_MEMORY = "lists, dictionaries and new arrays need memory, which a game cannot allocate; use notes or a plan"
_NUMBA_PREAMBLES = ("Failed in ", "During: ", "File ", "Pass ")
_ONE_AT_A_TIME = threading.RLock()  # so that other threads' games wait while a debugger has stopped one

checked_jit: Callable[[Callable[..., Any]], Any] = numba.njit(_nrt=False, boundscheck=True, no_cfunc_wrapper=True)


def compiled_routine(steer: Any, arguments: int, records: list[type[Record]], source: OwnSource) -> Routine[..., None]:
    """Compile the loop that calls `steer`, with its first few `arguments`, for each of the squad's units."""

    def decide(world: World, squad: Squad, parameters: Any, notes: Any, plan: Any) -> None:
        if squad.fresh:
            wipe(plan)
        for unit in friends(world, squad):
            steer(*(world, squad, unit, parameters[unit.id], notes[unit.id], plan)[:arguments])

    def decide_by_set(
        world: World, squad: Squad, parameters: Any, notes: Any, plan: Any, known: Array[Acquaintance]
    ) -> None:
        if squad.fresh:
            wipe(plan)
        for unit in friends(world, squad):
            steer(*(world, squad, unit, parameters[known[unit.id].parameter_set], notes[unit.id], plan)[:arguments])

    try:
        return _routine(decide_by_set if _has_arrays(records[0]) else decide, records)
    except Exception as error:
        raise InputError(source.fault(*_explained(error, source, records))) from error


def refuse_comprehensions(function: ast.FunctionDef, source: OwnSource) -> None:
    """Numba fails on some of these without saying where."""
    for node in ast.walk(function):
        if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp):
            raise InputError(source.fault(node.lineno, f"cannot be compiled: {_NO_MEMORY}"))


def plain_routine(steer: Callable[..., Any], arguments: int, records: list[type[Record]]) -> Routine[..., None]:
    """The same loop in Python, which a compiled game calls back on every frame."""

    def steer_squad(world: World, squad: Squad, parameters: Any, notes: Any, plan: Any, known: Any = None) -> None:
        if squad.fresh:
            wipe(plan)
        with _ONE_AT_A_TIME:
            for unit in callable_from_python(friends)(world, squad):
                own = parameters[unit.id if known is None else known[unit.id].parameter_set]
                steer(*(world, squad, unit, own, notes[unit.id], plan)[:arguments])

    def called_back(world_address: int, squad_address: int, *addresses: int) -> None:
        world, squad = World.at(world_address), Squad.at(squad_address)
        slots = len(world.units)
        known = _records_at(addresses[3], (Acquaintance, slots)) if addresses[3:] else None
        counts = slots if known is None else 1 + int(known["parameter_set"].max()), slots, 1
        parameters, notes, plans = map(_records_at, addresses, zip(records, counts, strict=True))
        steer_squad(world, squad, parameters, notes, plans[0], known)

    if numba.config.DISABLE_JIT:
        return _routine(steer_squad, records)
    callback = id(called_back)

    def decide(world: World, squad: Squad, parameters: Any, notes: Any, plan: Any) -> None:
        _call_python(callback, (world, squad, parameters[0], notes[0], plan))

    def decide_by_set(
        world: World, squad: Squad, parameters: Any, notes: Any, plan: Any, known: Array[Acquaintance]
    ) -> None:
        _call_python(callback, (world, squad, parameters[0], notes[0], plan, known[0]))

    chosen: Callable[..., None] = decide_by_set if _has_arrays(records[0]) else decide
    chosen.__dict__["callback"] = called_back  # keeps it alive
    return _routine(chosen, records)


def callable_from_python(value: Any) -> Any:
    """A routine that yields units can only be looped over in compiled code, so give Python a list instead."""
    if isinstance(value, Routine) and numba.config.DISABLE_JIT:
        return _converting(value)
    yields = isinstance(value, Routine) and get_origin(get_type_hints(value.python).get("return")) is Iterable
    return _listing(value) if yields else value


@cache
def _converting(routine: Routine[..., Any]) -> Callable[..., Any]:
    """With nothing compiled, a float must still become whole where the routine takes a whole number."""
    hints = get_type_hints(routine.python)
    yields = get_origin(hints.pop("return", None)) is Iterable

    def call(*arguments: Any) -> Any:
        pairs = zip(arguments, hints.values(), strict=True)
        result = routine(*(int(each) if hint is int else each for each, hint in pairs))
        return list(result) if yields else result

    return call


@cache
def _listing(routine: Routine[..., Any]) -> Callable[..., Any]:
    def collect(ids: Any, *arguments: Any) -> int:
        found = 0
        for unit in routine(*arguments):
            ids[found] = unit.id
            found += 1
        return found

    collector = checked_jit(collect)

    def listed(world: World, *others: Any) -> Any:
        ids = np.empty(MAX_UNITS, np.int64)
        numbers = [int(each) if isinstance(each, float) else each for each in others]
        return [world.units[number] for number in ids[: collector(ids, world, *numbers)]]

    return listed


def _has_arrays(parameters: type[Record]) -> bool:
    return any(parameters.dtype[name].shape for name in parameters.dtype.names or ())


def _routine(decide: Callable[..., None], records: list[type[Record]]) -> Routine[..., None]:
    arrays: Any = Array
    decide.__annotations__.update(parameters=arrays[records[0]], notes=arrays[records[1]], plan=records[2])
    routine = Routine(decide)
    announcer = on_compile.set(nullcontext)  # this is brief and happens in every process, unlike what is announced
    try:
        routine.address  # noqa: B018 (compiles it)
    finally:
        on_compile.reset(announcer)
    return routine


def _records_at(address: int, layout: tuple[type[Record], int]) -> Any:
    kind, count = layout
    memory = (ctypes.c_char * (count * kind.dtype.itemsize)).from_address(address)
    return np.frombuffer(memoryview(memory), kind.dtype)


def _explained(error: Exception, source: OwnSource, records: list[type[Record]]) -> tuple[int | None, str]:
    """The user's line and one sentence, from a report of Numba's that may run to pages."""
    report = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    known = [*records, *(each for each in Record.__subclasses__() if each.dtype in GAME_RECORDS)]
    if isinstance(error, KeyError) and (use := re.search(rf"\.{re.escape(str(error.args[0]))}\b", source.text)):
        # All that Numba says of a field that a record lacks.
        dtypes = [World.dtype, Squad.dtype, *(record.dtype for record in known)]
        fields = {name for dtype in dtypes for name in dtype.names or ()} - {error.args[0]}
        return source.text.count("\n", 0, use.start()) + 1, unknown("field", error.args[0], sorted(fields))
    for handle in (World, Squad):
        report = report.replace(str(handle._numba_type_), handle.__name__)
    for record in sorted(known, key=lambda record: -len(str(numba.from_dtype(record.dtype)))):
        report = report.replace(str(numba.from_dtype(record.dtype)), record.__name__)
    place = re.search(rf'{re.escape(Path(source.file).name)}(?:", line | \(|:)(\d+)', report)
    lines = [line.strip(" >") for line in report.splitlines() if line.strip(" >")]
    lines = [line for line in lines if not line.startswith(_NUMBA_PREAMBLES)] or [type(error).__name__]
    cause = " ".join(lines[:2]) if lines[0].endswith(":") else lines[0]
    if "NRT required" in report or "Only accept returning of array" in report:
        cause = _NO_MEMORY
    elif "_outside" in cause or "getitem(array" in cause:
        cause = "only an array or a tuple can be indexed, and only by whole numbers"
    cause = re.sub(r"Function\(<[^()]*Routine[^()]*>\)", "a toolkit function", cause)
    return int(place[1]) if place else None, f"cannot be compiled: {cause[:MAX_CAUSE_CHARACTERS]}"


def _type_call_python(typing_context: Any, callback: Any, records: Any) -> Any:
    """Call the Python object at an address with the addresses of some records. What it raises is raised here."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        pointers = cgutils.unpack_tuple(builder, values[1])
        addresses = [python.long_from_ssize_t(builder.ptrtoint(each, python.py_ssize_t)) for each in pointers]
        result = python.call_function_objargs(builder.inttoptr(values[0], python.pyobj), addresses)
        for each in (*addresses, result):
            python.decref(each)
        python.gil_release(lock)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(types.intp, records), generate


_call_python: Callable[[int, Any], None] = intrinsic(_type_call_python)
