"""The disk cache spares compiling, and never runs old code. These tests edit a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import microvolve
from microvolve.compiler import cache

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


def play(package, cache_folder="cache"):
    environment = os.environ | {"MICROVOLVE_CACHE": str(package.parent / cache_folder)}
    return subprocess.check_output([sys.executable, "-B", "-c", PLAY], cwd=package.parent, env=environment, text=True)


def test_editing_a_rule_in_another_module_changes_the_result(package):
    assert play(package) == "9 compiled\n"
    (package / "search" / "run.py").write_text("# nothing compiled imports this")
    assert play(package) == "9 loaded\n"
    (package / "engine" / "probe_figures.py").write_text("ARMOUR = 4")
    assert play(package) == "6 compiled\n"


def test_a_cache_that_cannot_be_written_only_costs_time(package):
    assert play(package, "microvolve/errors.py/cache") == "9 compiled\n"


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
