"""The disk cache spares compiling, and never runs old code. These tests edit a copy of the package."""

import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

import microvolve
from microvolve.compiler import cache, compiled

RULE = """from microvolve.compiler import compiled
from microvolve.engine import probe_figures

@compiled
def armour() -> int:
    return probe_figures.ARMOUR
"""
GAME = """from microvolve.compiler import compiled
from microvolve.engine.probe_rule import armour

@compiled
def damage(blow: int) -> int:
    return blow - armour()
"""
PLAY = """from microvolve.games.probe import damage
print(damage(10), "loaded" if damage.program.stats.cache_hits else "compiled")
"""


@pytest.fixture
def package(tmp_path):
    copy = shutil.copytree(Path(microvolve.__file__).parent, tmp_path / "microvolve")
    for name, text in {"engine/probe_figures": "ARMOUR = 1", "engine/probe_rule": RULE, "games/probe": GAME}.items():
        (copy / f"{name}.py").write_text(text)
    return copy


def play(package, cache_folder="cache", **options):
    environment = os.environ | {"MICROVOLVE_CACHE": str(package.parent / cache_folder)}
    command = [sys.executable, "-B", "-c", PLAY]
    return subprocess.check_output(command, cwd=package.parent, env=environment, text=True, **options)


def test_editing_a_rule_in_another_module_changes_the_result(package):
    assert play(package) == "9 compiled\n"
    (package / "search" / "run.py").write_text("# nothing compiled imports this")
    assert play(package) == "9 loaded\n"
    (package / "engine" / "probe_figures.py").write_text("ARMOUR = 4")
    assert play(package) == "6 compiled\n"


def test_a_cache_that_cannot_be_written_only_costs_time(package):
    assert play(package, "microvolve/errors.py/cache") == "9 compiled\n"


DAMAGE = {
    "emptied": lambda content: b"",
    "cut": lambda content: content[: len(content) // 2],
    "zeroed within": lambda content: content[: len(content) // 4] + bytes(64) + content[len(content) // 4 + 64 :],
}


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_compiled_again_and_mended(tmp_path, monkeypatch, ending, damage):
    def call():
        routine = compiled(double)
        return routine(21), bool(routine.program.stats.cache_hits)

    monkeypatch.setenv("MICROVOLVE_CACHE", str(tmp_path))
    monkeypatch.setattr(double, "__module__", "microvolve.probe")  # only the package's own functions are cached
    monkeypatch.setitem(sys.modules, "microvolve.probe", ModuleType("microvolve.probe"))  # which loading imports
    assert [call(), call()] == [(42, False), (42, True)]
    (file,) = tmp_path.rglob(f"*.{ending}")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [call(), call()] == [(42, False), (42, True)]


def double(number: int) -> int:
    return 2 * number


def test_a_full_disk_only_costs_time(package):
    def with_room_for(size):
        return play(package, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))

    assert with_room_for(4096) == "9 compiled\n"  # the index fits, and the code does not
    (index,) = (package.parent / "cache").rglob("*.nbi")
    index.write_bytes(b"")
    assert with_room_for(0) == "9 compiled\n"
    assert [play(package), play(package)] == ["9 compiled\n", "9 loaded\n"]


@pytest.mark.parametrize(
    "statement",
    [
        "from microvolve.part.rule import ARMOUR",
        "from microvolve.part import other, rule as renamed",
        "from microvolve.part import (\n    other,\n    rule,\n)",
        "import microvolve.part.rule",
        "from microvolve import via",
    ],
)
def test_every_form_of_import_is_followed(tmp_path, monkeypatch, statement):
    prints = []
    for armour in "12":
        (root := tmp_path / armour).joinpath("part").mkdir(parents=True)
        sources = {"user": statement, "via": "import microvolve.part.rule", "part/rule": f"ARMOUR = {armour}"}
        for name, text in sources.items():
            (root / f"{name}.py").write_text(text)
        monkeypatch.setattr(cache, "_PACKAGE", root)
        prints.append(cache.fingerprint(root / "user.py"))
    assert prints[0] != prints[1]


def test_a_fragment_serves_other_programs_and_is_mended_if_damaged(package):
    def fragment():
        (file,) = (package.parent / "cache").rglob("armour.*.fragment")
        return file

    play(package)
    whole, written = fragment().read_bytes(), fragment().stat().st_mtime_ns
    (package / "games" / "probe.py").write_text(GAME.replace("blow - armour()", "blow - 2 * armour()"))
    assert (play(package), fragment().stat().st_mtime_ns) == ("8 compiled\n", written)
    fragment().write_bytes(DAMAGE["zeroed within"](whole))
    (package / "games" / "probe.py").write_text(GAME.replace("blow - armour()", "blow - 3 * armour()"))
    assert (play(package), len(fragment().read_bytes())) == ("7 compiled\n", len(whole))


def test_an_assistant_compiles_what_another_process_then_loads(package):
    assist = [sys.executable, "-B", "-c", "from microvolve.compiler.together import assist; assist()"]
    environment = os.environ | {"MICROVOLVE_CACHE": str(package.parent / "cache")}
    subprocess.run([*assist, "microvolve.games.probe.damage"], cwd=package.parent, env=environment, check=True)
    assert play(package) == "9 loaded\n"


def test_pruning_removes_only_the_caches_own_old_files(tmp_path, monkeypatch):
    monkeypatch.setenv("MICROVOLVE_CACHE", str(tmp_path))
    old = {"a" * 20 + "/step.nbc", "b" * 20 + "/step.fragment", "b" * 20 + "/notes.txt", "theirs/step.nbc"}
    for name in (*old, "c" * 20 + "/step.nbc"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    for name in old:
        os.utime((tmp_path / name).parent, (0, 0))
    cache.prune()
    left = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("*/*")}
    assert left == {"b" * 20 + "/notes.txt", "theirs/step.nbc", "c" * 20 + "/step.nbc"}
    assert not (tmp_path / ("a" * 20)).exists()
