import sys
from subprocess import CompletedProcess

import pytest

from microvolve.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Like `microvolve`, but in this process, which spares starting Python."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["microvolve", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return CompletedProcess(arguments, ending.value.code, *capsys.readouterr())

    return run
