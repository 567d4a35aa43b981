import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import microvolve as mv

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
