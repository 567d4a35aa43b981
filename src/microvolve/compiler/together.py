"""Compiling several programs on all cores.

Numba compiles on one thread, so other processes assist. Each goes down the same list of fragments and programs,
takes the next that nobody has claimed, and leaves the result in the disk cache.
"""

import dis
import importlib
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numba

from microvolve.compiler.cache import FRAGMENT, PROGRAM, claim, is_stored, prune
from microvolve.compiler.routines import Condition, Routine, for_export, on_compile

FRAGMENTS_FOR_AN_ASSISTANT = 40  # starting one takes about as long as this many fragments
FRAGMENTS_IN_A_PROGRAM = 30  # and optimising a program as long as this many
MOST_ASSISTANTS = 7

AnyRoutine = Routine[..., Any]
Job = tuple[AnyRoutine, str]  # and whether its fragment or its program is wanted


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def compile_together(programs: Iterable[AnyRoutine]) -> None:
    """Make sure that the disk cache has these, or for a library their fragments. The largest should come first."""
    kind = FRAGMENT if for_export.get() else PROGRAM
    wanted = [each.original if kind == FRAGMENT else each for each in programs]
    unloaded = [each for each in wanted if each.is_cached and "program" not in vars(each)]
    missing = [] if numba.config.DISABLE_JIT else [each for each in unloaded if not is_stored(each.python, kind)]
    if not missing:
        return
    jobs = _jobs_for(missing, kind)
    spare_work = len(jobs) + FRAGMENTS_IN_A_PROGRAM * (len(missing) - 1)
    count = min(usable_cores() - 1, MOST_ASSISTANTS, spare_work // FRAGMENTS_FOR_AN_ASSISTANT)
    with on_compile.get()() as show, _assistants(count, missing, kind):
        _work_through(jobs, show)
        for routine in missing:
            getattr(routine, kind)  # waits for an assistant that is still at it
    prune()


def _jobs_for(programs: list[AnyRoutine], last_kind: str = PROGRAM) -> list[Job]:
    """Each program follows its fragments. Those that call the least come first, so that few jobs wait for another."""
    jobs: list[Job] = []
    heights: dict[AnyRoutine, int] = {}

    def height(routine: AnyRoutine) -> int:
        if routine not in heights:
            heights[routine] = 1 + max(map(height, _named_by(routine)), default=0)
        return heights[routine]

    for program in programs:
        known = len(heights)
        for callee in _named_by(program):
            height(callee)
        jobs += [(routine, FRAGMENT) for routine in sorted(list(heights)[known:], key=height) if routine.is_cached]
        jobs.append((program, last_kind))
    return [(routine, kind) for routine, kind in jobs if not is_stored(routine.python, kind)]


def _named_by(routine: AnyRoutine) -> list[AnyRoutine]:
    function = routine.python
    names = [each.argval for each in dis.get_instructions(function) if each.opname == "LOAD_GLOBAL"]
    values = list(map(function.__globals__.get, names))
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    return [value for value in values if isinstance(value, Routine)]


def _work_through(jobs: list[Job], show: Callable[[int, int], None] | None = None) -> None:
    for done, (routine, kind) in enumerate(jobs):
        if show:
            show(done, len(jobs))
        with claim(routine.python, kind, patience=0) as is_free:
            wanted = is_free and not is_stored(routine.python, kind)
        if wanted:
            getattr(routine, kind)


@contextmanager
def _assistants(count: int, programs: list[AnyRoutine], kind: str) -> Iterator[None]:
    """They are silent. Whatever they fail at, this process does itself, and reports."""
    names = [",".join(each.symbol for each in (program.original, *program.assumed)) for program in programs]
    command = [sys.executable, "-P", "-c", f"from {__name__} import assist; assist({kind!r})", *names]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    processes = [subprocess.Popen(command, env=environment, **quiet) for _ in range(count)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def assist(kind: str = PROGRAM) -> None:
    """Each argument names a routine, and then the conditions that its edition assumes."""

    def find(symbol: str) -> Any:
        importlib.import_module(symbol.rpartition(".")[0])
        return Routine.named(symbol)

    programs = []
    for argument in sys.argv[1:]:
        routine, *symbols = argument.split(",")
        conditions: list[Condition] = list(map(find, symbols))
        programs.append(find(routine).assuming(*conditions))
    _work_through(_jobs_for(programs, kind))
