"""`export`: a player as a shared library, with its header and an example."""

import os
import platform
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import numba
from llvmlite import binding as llvm

from microvolve.compiler import compile_together
from microvolve.compiler.routines import for_export
from microvolve.controllers.players import Player, load_player
from microvolve.controllers.policy import Policy
from microvolve.errors import InputError, brief
from microvolve.files import as_text, blame, check_replaceable, file_errors, write_atomically
from microvolve.names import choose
from microvolve.native.codegen import Generator
from microvolve.native.emitting import Program, emit
from microvolve.native.entries import ENTRIES, PREDICTING, leave
from microvolve.native.example import example, is_untouched
from microvolve.native.glue import glue, programs_in
from microvolve.native.header import constants, header, interface
from microvolve.native.images import take_image
from microvolve.native.library import new_library, programs_of_library
from microvolve.native.linking import check_linker, link_library
from microvolve.native.targets import TARGETS, Target
from microvolve.scenario.loading import Scenario, ScenarioLike, load_scenario

HEADER, EXAMPLE = "microvolve.h", "example.c"
MAX_PLAYERS = 32
SCRIPTS = ("attack-closest", "attack-weakest", "kite", "advance", "march", "hold", "guard")  # every predictor has these

_OTHER_WORDS = {"darwin": "macos", "aarch64": "arm64", "amd64": "x86-64", "x64": "x86-64", "i686": "x86", "i386": "x86"}


def export(
    player: Player,
    out: str | os.PathLike[str],
    *,
    target: str | None = None,
    scenario: ScenarioLike | None = None,
    also: Iterable[Player] = (),
    pilot_only: bool = False,
    quick: bool = False,
    force: bool = False,
) -> list[Path]:
    """Write the library, its header and example.c in the folder `out`, and return their paths.

    `target` is by default this machine. A `scenario` gives own types, upgrades, objectives and goals, as it does to a
    `Pilot`. `also` names more players for the library. With `pilot_only` it cannot predict, and with `quick` its
    code is not optimised.
    """
    chosen, folder = find_target(target), Path(as_text("out", out))
    paths = [folder / name for name in (*chosen.files, HEADER, EXAMPLE)]
    _check_destination(folder, paths, force)
    if numba.config.DISABLE_JIT:
        raise InputError("export needs the compiler, which NUMBA_DISABLE_JIT has turned off")
    check_linker()
    pilots, given = _pilots(player, also), None if scenario is None else load_scenario(scenario)
    scripts = [] if pilot_only else [Policy(name) for name in SCRIPTS]
    entries = [entry for entry in ENTRIES if not (pilot_only and entry in PREDICTING)]
    contents = build_library(Generator(chosen, not quick), entries, pilots, scripts and pilots + scripts, given)
    players = constants("PLAYER", ((policy.name, number) for number, policy in enumerate(pilots)))
    others = constants("SCRIPT", ((policy.name, number) for number, policy in enumerate(scripts, len(pilots))))
    contents.append(header(entries, players + others, len(pilots), given.own_types if given else {}).encode())
    contents.append(example(pilots[0], given, others[0][0] if others else None).encode())
    _check_destination(folder, paths, force)
    with file_errors(f"{folder}: cannot be made"):
        folder.mkdir(parents=True, exist_ok=True)
    for path, content in zip(paths, contents, strict=True):
        write_atomically(path, content)
    return paths


def build_library(
    generator: Generator,
    entries: Sequence[Program],
    pilots: Sequence[Policy],
    predictors: Sequence[Policy],
    scenario: Scenario | None,
) -> list[bytes]:
    """The contents of the target's files."""
    token = for_export.set(True)
    try:
        compile_together([*programs_of_library(pilots, predictors), *entries, leave])
        library = new_library(pilots, predictors, scenario)
    finally:
        for_export.reset(token)
    library.interface, target = interface(), generator.target
    image = take_image(library)
    with tempfile.TemporaryDirectory(prefix="microvolve-") as name:
        folder = Path(name)
        objects = emit(generator, [*programs_in(image), *entries, leave], folder)
        text = glue(image, image.handles[library], entries, target)
        (folder / "glue.o").write_bytes(Generator(target, False).object_file(llvm.parse_assembly(text)))
        link_library(target, [*objects, folder / "glue.o"], folder)
        return [(folder / file).read_bytes() for file in target.files]


def find_target(name: str | None) -> Target:
    """With no name, it is this machine's."""
    text = f"{platform.system()}-{platform.machine()}" if name is None else as_text("target", name)
    words = text.strip().lower().replace("_", "-").split("-")
    spelt = "-".join(_OTHER_WORDS.get(word, word) for word in words)
    if name is None and spelt not in TARGETS:
        raise InputError(f"target: no library can be made for {spelt}; choose one of {', '.join(TARGETS)}")
    return TARGETS[choose("target", spelt, TARGETS)]


def _pilots(player: Player, also: Iterable[Player]) -> list[Policy]:
    if isinstance(also, str) or not isinstance(also, Iterable):
        raise InputError(f"also: must be a list of players, not {brief(also)}")
    others = list(also)
    if len(others) >= MAX_PLAYERS:
        raise InputError(f"also: {len(others) + 1} players is over the limit of {MAX_PLAYERS}")
    first = load_player(player)
    with blame("also"):
        pilots = [first, *map(load_player, others)]
    for policy in pilots:
        if policy.controller.agent:
            raise InputError(f"{policy.name}: is a Python function of observations, and so cannot be exported")
    return pilots


def _check_destination(folder: Path, paths: list[Path], force: bool) -> None:
    """Both before the wait for the compiler, and after it. Of the files, only the example may hold a user's work."""
    with file_errors(f"{folder}: cannot be written"):
        nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise ValueError(f"{nearest} is not a folder that you may write to")
    for path in paths:
        with file_errors(f"{path}: cannot be written"):
            check_replaceable(path)
            if path.name == EXAMPLE and path.exists() and not is_untouched(path):
                raise InputError(f"{path}: is not as export wrote it; rename it, or choose another folder")
    for path in paths:
        if os.path.lexists(path) and not force:
            raise InputError(f"{path}: already exists; choose another folder, or add --force to replace it")
