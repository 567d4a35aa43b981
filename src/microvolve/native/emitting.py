"""Turning the package's compiled programs into object files, on all cores. Our own are kept in the disk cache."""

import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm

from microvolve.compiler import Routine, on_compile, usable_cores
from microvolve.compiler.cache import cache_folder, fingerprint
from microvolve.compiler.fragments import link, relink
from microvolve.errors import InputError
from microvolve.files import write_atomically
from microvolve.native import codegen
from microvolve.native.codegen import Generator, NeedsPythonError

MOST_ASSISTANTS = 7

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_SLOT = re.compile(r"= alloca ([^\n]+?), align")

Program = Routine[..., Any]


def symbol_of(program: Program) -> str:
    """The name that its object file gives it."""
    return "mv." + re.sub(r"\W+", ".", program.symbol)


def emit(generator: Generator, programs: Sequence[Program], folder: Path) -> list[Path]:
    """Write an object file for each program in the folder."""
    files, jobs = [folder / f"{number}.o" for number in range(len(programs))], {}
    for program, file in zip(programs, files, strict=True):
        if code := _stored(generator, program):
            file.write_bytes(code)
        else:
            jobs[file.with_suffix(".bc")] = program
    if jobs:
        with on_compile.get()() as show:
            for job, program in jobs.items():
                job.write_bytes(_module_of(program, generator).as_bitcode())
            _work_through(generator, sorted(jobs, key=lambda job: -job.stat().st_size), show)
    for job, program in jobs.items():
        _store(generator, program, job.with_suffix(".o").read_bytes())
    return files


def _module_of(program: Program, generator: Generator) -> llvm.ModuleRef:
    module = link([program.original], program.assumed)
    if not program.is_cached and generator.target.is_narrow:
        # Numba has already optimised a user's function, with the offsets of this machine's wider pointers.
        module = llvm.parse_assembly(_SLOT.sub(r"= alloca [2 x \1], align", str(module)))
    entry = module.get_function(program.original.symbol)
    entry.name, entry.visibility = symbol_of(program), "hidden"
    relink(module, llvm.Linkage.internal, but=[entry.name])
    for variable in module.global_variables:
        if not variable.is_declaration and variable.linkage != llvm.Linkage.private:
            variable.linkage = llvm.Linkage.internal
    return module


def _work_through(generator: Generator, jobs: list[Path], show: Any) -> None:
    """Assistants are silent. Whatever they fail at, this process does itself, and reports."""
    script = f"from {codegen.__name__} import assist; assist()"
    command = [sys.executable, "-P", "-c", script, generator.target.name, str(int(generator.optimise)), *map(str, jobs)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    count = min(usable_cores() - 1, MOST_ASSISTANTS, len(jobs) - 1)
    assistants = [subprocess.Popen(command, env=environment, **quiet) for _ in range(count)]
    try:
        for done, job in enumerate(jobs):
            if show:
                show(done, len(jobs))
            codegen.take_job(generator, job)
        for assistant in assistants:
            assistant.wait()
        for job in jobs:
            if not job.with_suffix(".o").exists():
                codegen.do_job(generator, job)
    except NeedsPythonError as error:
        raise InputError(
            f"the controller needs Python while it plays (it calls {error}), and so cannot be exported. "
            "It may not print, run in debug mode, or draw from NumPy's generator"
        ) from None
    finally:
        for assistant in assistants:
            assistant.kill()
            assistant.wait()


def _cache_file(generator: Generator, program: Program) -> Path:
    """It lies among the program's fragments, and so is pruned with them."""
    making = f"{program.symbol} {generator.target} {generator.optimise} {fingerprint(Path(__file__))}"
    key = hashlib.sha256(making.encode()).hexdigest()[:20]
    return cache_folder() / fingerprint(Path(program.python.__code__.co_filename)) / f"{key}.o"


def _stored(generator: Generator, program: Program) -> bytes | None:
    with suppress(OSError):
        stored = _cache_file(generator, program).read_bytes() if program.is_cached else b""
        if hashlib.sha256(stored[_CHECKSUM_BYTES:]).digest() == stored[:_CHECKSUM_BYTES]:
            return stored[_CHECKSUM_BYTES:]
    return None


def _store(generator: Generator, program: Program, code: bytes) -> None:
    if program.is_cached:
        with suppress(InputError, OSError):
            write_atomically(_cache_file(generator, program), hashlib.sha256(code).digest() + code)
