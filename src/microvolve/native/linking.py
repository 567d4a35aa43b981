"""Linking object files into a shared library for any target, with the linker that comes with Zig."""

import importlib.util
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from microvolve.compiler.cache import cache_folder
from microvolve.errors import InputError, MicrovolveError
from microvolve.native.targets import IMPORT_LIBRARY, Target

MAX_COMPLAINT_CHARACTERS = 2000


def check_linker() -> None:
    if importlib.util.find_spec("ziglang") is None:
        raise InputError('export needs a linker; install it with: pip install "microvolve[native]"')


def link_library(target: Target, objects: Sequence[Path], folder: Path) -> None:
    """Write the target's files in the folder."""
    options = {
        "linux": [f"-Wl,-soname,{target.library}", "-Wl,-z,defs", "-lm"],
        "macos": ["-install_name", f"@rpath/{target.library}"],
        "windows": [f"-Wl,--out-implib,{IMPORT_LIBRARY}"],
    }[target.system]
    zig_cc(target, ["-shared", "-s", "-o", target.library, *objects, *options], folder)


def zig_cc(target: Target, arguments: Sequence[str | Path], folder: Path) -> None:
    """Zig builds a target's start-up code when it is first needed, and keeps that in our cache if it can."""
    cache = cache_folder().absolute() / "zig"
    try:
        cache.mkdir(parents=True, exist_ok=True)
    except OSError:
        cache = folder
    caches = dict.fromkeys(
        ("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), str(cache if os.access(cache, os.W_OK) else folder)
    )
    command = [
        sys.executable,
        "-P",
        "-m",
        "ziglang",
        "cc",
        "-O2",
        "-target",
        target.linker_target,
        *map(str, arguments),
    ]
    paths = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    done = subprocess.run(
        command, cwd=folder, env=caches | os.environ | paths, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise MicrovolveError(f"the linker failed for {target.name}:\n{done.stderr[:MAX_COMPLAINT_CHARACTERS]}")
