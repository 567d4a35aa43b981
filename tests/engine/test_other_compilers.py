"""Our changes to Numba's lowering, and Numba itself, change no outcome."""

import json
import os
import subprocess
import sys
from pathlib import Path

from microvolve.controllers.registry import CONTROLLER_NAMES
from tests.engine import golden

STOCK_NUMBA = """
from numba.core import compiler
from microvolve.compiler import Routine
from microvolve.compiler import intrinsics
from microvolve.compiler import lowering
from microvolve.compiler import together

lowering.Compiler.define_pipelines = compiler.Compiler.define_pipelines
intrinsics.name_access = lambda *arguments: None
together.MOST_ASSISTANTS = 0  # they would not be stock
Routine.assuming = lambda routine, *conditions: routine
"""


def digests_elsewhere(digest, cases, prelude="", **environment):
    program = f"{prelude}\nimport json\nfrom tests.engine import golden\n"
    program += f"print(json.dumps([golden.{digest}(*case) for case in {cases!r}]))"
    command, root = [sys.executable, "-W", "error::RuntimeWarning", "-c", program], Path(__file__).parents[2]
    process = subprocess.run(command, cwd=root, env=os.environ | environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def test_stock_numba_gives_the_golden_outcomes(tmp_path):
    """The whole engine, with a script, the Bayesian model and the tactician. Each player takes long to compile."""
    cases = [(fight, player) for fight, player in golden.CASES if player in ("attack-closest", "bayesian-heuristic")]
    digests = digests_elsewhere("digest", cases, STOCK_NUMBA, MICROVOLVE_CACHE=str(tmp_path))
    assert digests == [golden.stored()["digests"][fight][player] for fight, player in cases]


def test_plain_python_plays_the_same_games():
    """Each player meets the next, so every second one covers them all."""
    cases = [("small, walls", player, 110) for player in CONTROLLER_NAMES[::2]]
    cases += [("large", "attack-closest", 70), ("mission", "bayesian", 100), ("abilities", "advance", 130)]
    in_python = digests_elsewhere("state_digest", cases, NUMBA_DISABLE_JIT="1")
    assert in_python == [golden.state_digest(*case) for case in cases]
