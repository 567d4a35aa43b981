import subprocess
import sys

import pytest
from hypothesis import settings

from microvolve.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

LONGEST = ("test_bounds.py", "test_other_compilers.py", "test_packaging.py")


def pytest_collection_modifyitems(items):
    """These compile or install for themselves. They go first, so that no core is left waiting for one at the end."""
    items.sort(key=lambda item: item.path.name not in LONGEST)


@pytest.fixture
def microvolve(tmp_path):
    """Run the command line in a scratch folder."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "microvolve", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300, **options)

    return run


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Like `microvolve`, but in this process, which spares starting Python."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["microvolve", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return subprocess.CompletedProcess(arguments, ending.value.code, *capsys.readouterr())

    return run
