"""`evolve`: the search, its folder and its report, put together."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

from microvolve.controllers.players import Player
from microvolve.errors import InputError, check_whole_number
from microvolve.files import as_text
from microvolve.limits import MAX_BUDGET, MAX_SEED, MIN_BUDGET
from microvolve.names import choose
from microvolve.scenario.loading import ScenarioLike
from microvolve.search.checkpoint import CHECKPOINT_FILE
from microvolve.search.evaluator import Evaluator
from microvolve.search.evolution import Evolution, describe
from microvolve.search.folder import POLICY_FILE, REPORT_FILE, RunFolder, claim
from microvolve.search.optimizers.contract import OPTIMIZER_NAMES
from microvolve.search.optimizers.planning import DEFAULT_BUDGETS
from microvolve.search.progress import Stages, Watcher
from microvolve.search.resuming import check_same_run, stored_controller, stored_opponents
from microvolve.search.run import Run

Value = TypeVar("Value")

DEFAULT_OPTIMIZER = "forest"
DEFAULT_CONTROLLERS = {"forest": "tactician", "cma": "tactician", "chc": "ecsl"}  # by optimiser


def evolve(
    scenarios: ScenarioLike | Sequence[ScenarioLike],
    controller: Player | None = None,
    opponents: Player | Sequence[Player] | None = None,
    *,
    optimizer: str | None = None,
    budget: int | None = None,
    seed: int | None = None,
    by_type: str | None = None,
    fitness: str | None = None,
    prune: bool | None = None,
    held_out: bool = True,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    force: bool = False,
    report: bool = True,
    threads: int | None = None,
    cluster: Any = None,
    progress: Watcher | None = None,
) -> Run:
    """Evolve a controller's parameters. Nothing is written unless `out` names a folder.

    With `resume`, the options that are left out are those of the run in that folder, and `force` lets it replace
    files that have been edited since.
    """
    if resume and out is None:
        raise InputError("resume: needs `out`, the folder of the run")
    path, stages = None if out is None else Path(as_text("out", out)), Stages(progress)
    with claim(path, resume) if path else nullcontext():
        folder = RunFolder(path, force, stages.announce) if path else None
        resumed, source = folder and folder.checkpoint, str(path and path / CHECKPOINT_FILE)
        earlier = resumed.settings.model_dump() if resumed else {}
        optimizer = choose("optimizer", _given(optimizer, earlier.get("optimizer", DEFAULT_OPTIMIZER)), OPTIMIZER_NAMES)
        budget = _given(budget, earlier.get("budget", DEFAULT_BUDGETS[optimizer]))
        seed = _given(seed, earlier.get("seed", 0))
        check_whole_number("budget", budget, MIN_BUDGET, MAX_BUDGET)
        check_whole_number("seed", seed, 0, MAX_SEED)
        if resumed:
            controller = stored_controller(resumed.settings, source) if controller is None else controller
            opponents = stored_opponents(resumed.settings, source) if opponents is None else opponents
        with Evaluator(
            scenarios,
            _given(controller, DEFAULT_CONTROLLERS[optimizer]),
            opponents,
            by_type=_given(by_type, earlier.get("by_type", "own")),
            fitness=_given(fitness, earlier.get("fitness")),
            panel=earlier.get("panel", optimizer != "chc"),  # the paper's method has one opponent
            threads=threads,
            cluster=cluster,
        ) as evaluator:
            settings = describe(evaluator, optimizer, budget, seed, _given(prune, earlier.get("prune", True)))
            if resumed and folder:
                check_same_run(resumed, settings, evaluator, source)
                folder.refuse_edits([POLICY_FILE, REPORT_FILE] if report else [POLICY_FILE])
            run = Evolution(evaluator, settings, folder, stages.show).run(held_out)
            if folder and report:
                from microvolve.viewer.report.page import report_page

                folder.finish(REPORT_FILE, report_page(run, evaluator, stages))
        return run


def _given(option: Value | None, otherwise: Value) -> Value:
    """Only None is an option left out. An empty name is a mistake, to be refused."""
    return otherwise if option is None else option
