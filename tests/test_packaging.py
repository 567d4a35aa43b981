import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

import microvolve as mv
from tests.fixtures.scenarios import DUEL_TOML

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """A wheel built from the checkout, unpacked."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT]
    subprocess.run(build, check=True)
    with zipfile.ZipFile(next(folder.glob(f"microvolve-{mv.__version__}-*.whl"))) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def files_in(package):
    return {path.relative_to(package) for path in package.rglob("*.*") if "__pycache__" not in path.parts}


def test_the_wheel_holds_every_data_file_and_runs_outside_the_checkout(wheel):
    assert files_in(wheel / "microvolve") == files_in(ROOT / "src" / "microvolve")
    assert "microvolve = microvolve.cli:main" in next(wheel.glob("*.dist-info/entry_points.txt")).read_text()
    fight = [sys.executable, "-m", "microvolve", "fight", "vultures-vs-zealots", "--games", "1"]
    output = subprocess.check_output(fight, cwd=wheel.parent, env=os.environ | {"PYTHONPATH": str(wheel)}, text=True)
    assert "of 25" in output


@pytest.mark.parametrize("name", mv.__all__)
def test_every_public_name_can_be_imported(name):
    assert getattr(mv, name).__name__ == name


def test_every_command_runs_on_the_oldest_versions_that_we_declare(wheel, tmp_path, microvolve):
    """Their own dependencies are the newest that they allow, as pip would choose."""
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    oldest = [each.split(",")[0].replace(">=", "==") for each in declared if not each.startswith("numba")]
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target", tmp_path / "oldest"]
    subprocess.run([*install, "--only-binary", ":all:", *oldest], check=True)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (wheel, tmp_path / "oldest")))}
    (tmp_path / "duel.toml").write_text("max_frames = 200" + DUEL_TOML)
    evolve = "evolve duel.toml --controller kite --budget 200"
    for command in (
        "--help",
        "evolve --help",
        "list",
        "tournament --help",
        evolve,
        f"{evolve} --optimizer cma --no-report",
        "tournament duel.toml kite advance --games 2 --html t.html",
        "replay duel.toml --ours kite --last 9 --out game.gif",
    ):
        done = microvolve(*command.split(), env=environment)
        assert done.returncode == 0, done.stderr
    assert "did you mean 'dragoon'?" in microvolve("show", "dragon", env=environment).stderr
