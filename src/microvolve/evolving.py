"""`evolve`: the search, its folder and its report, put together."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, overload

from microvolve.controllers.players import Player, load_player
from microvolve.controllers.policy import Policy
from microvolve.errors import InputError, check_whole_number
from microvolve.files import as_text
from microvolve.games.own_fitness import Fitnesses, FitnessLike, load_fitnesses
from microvolve.limits import MAX_BUDGET, MAX_SEED, MIN_BUDGET
from microvolve.names import choose
from microvolve.scenario.loading import ScenarioLike
from microvolve.search.checkpoint import CHECKPOINT_FILE, FRONT_OPTIMIZER
from microvolve.search.evaluator import Evaluator
from microvolve.search.evolution import Evolution, describe
from microvolve.search.folder import REPORT_FILE, RunFolder, claim
from microvolve.search.front.evolution import FrontEvolution
from microvolve.search.front.result import Front
from microvolve.search.optimizers.contract import OPTIMIZER_NAMES
from microvolve.search.optimizers.planning import DEFAULT_BUDGETS, default_optimizer
from microvolve.search.progress import Stages, Watcher
from microvolve.search.resuming import check_same_run, stored_controller, stored_fitnesses, stored_opponents
from microvolve.search.run import Run

Value = TypeVar("Value")

DEFAULT_CONTROLLER = "tactician"
USUAL_CONTROLLERS = {"chc": "ecsl"}  # by optimiser, where that is not the default
FRONT_BUDGET = 10_000

Scenarios: TypeAlias = ScenarioLike | Sequence[ScenarioLike]
Opponents: TypeAlias = Player | Sequence[Player] | None


@overload
def evolve(
    scenarios: Scenarios,
    controller: Player | None = None,
    opponents: Opponents = None,
    *,
    fitness: FitnessLike | None = None,
    **options: Any,
) -> Run: ...
@overload
def evolve(
    scenarios: Scenarios, controller: Player | None = None, opponents: Opponents = None, **options: Any
) -> Run | Front: ...
def evolve(  # type: ignore[misc]
    scenarios: Scenarios,
    controller: Player | None = None,
    opponents: Opponents = None,
    *,
    optimizer: str | None = None,
    budget: int | None = None,
    seed: int | None = None,
    by_type: str | None = None,
    fitness: Fitnesses | None = None,
    prune: bool | None = None,
    held_out: bool = True,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    force: bool = False,
    report: bool = True,
    threads: int | None = None,
    cluster: Any = None,
    progress: Watcher | None = None,
) -> Run | Front:
    """Evolve a controller's parameters. Nothing is written unless `out` names a folder.

    With two or more fitnesses, the result is a `Front` of policies that trade them against each other.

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
        if resumed:
            controller = stored_controller(resumed.settings, source) if controller is None else controller
            opponents = stored_opponents(resumed.settings, source) if opponents is None else opponents
            fitness = stored_fitnesses(resumed.settings, source) if fitness is None else fitness
        fitnesses = None if fitness is None else load_fitnesses(fitness)
        seeks_front = fitnesses is not None and len(fitnesses) > 1
        if optimizer is None and seeks_front == (earlier.get("optimizer") == FRONT_OPTIMIZER):
            optimizer = earlier.get("optimizer")
        start, optimizer = start_and_optimizer(controller, optimizer, seeks_front)
        budget = _given(budget, earlier.get("budget", FRONT_BUDGET if seeks_front else DEFAULT_BUDGETS[optimizer]))
        seed = _given(seed, earlier.get("seed", 0))
        check_whole_number("budget", budget, MIN_BUDGET, MAX_BUDGET)
        check_whole_number("seed", seed, 0, MAX_SEED)
        with Evaluator(
            scenarios,
            start,
            opponents,
            by_type=_given(by_type, earlier.get("by_type", "own")),
            fitness=fitnesses,
            panel=earlier.get("panel", optimizer != "chc"),  # the paper's method has one opponent
            threads=threads,
            cluster=cluster,
        ) as evaluator:
            settings = describe(evaluator, optimizer, budget, seed, _given(prune, earlier.get("prune", True)))
            if resumed and folder:
                check_same_run(resumed, settings, evaluator, source)
                folder.refuse_edits([name for name in resumed.written if report or name != REPORT_FILE])
            if seeks_front:
                front = FrontEvolution(evaluator, settings, folder, stages.show).front()
                if folder and report:
                    from microvolve.viewer.report.front_page import front_page

                    folder.finish(REPORT_FILE, front_page(front, evaluator))
                return front
            run = Evolution(evaluator, settings, folder, stages.show).run(held_out)
            if folder and report:
                from microvolve.viewer.report.page import report_page

                folder.finish(REPORT_FILE, report_page(run, evaluator, stages))
        return run


def start_and_optimizer(controller: Player | None, optimizer: str | None, seeks_front: bool) -> tuple[Policy, str]:
    """Whichever of the two is left out is the one that suits the other."""
    if optimizer is not None:
        optimizer = choose("optimizer", optimizer, (*OPTIMIZER_NAMES, FRONT_OPTIMIZER))
        if seeks_front and optimizer != FRONT_OPTIMIZER:
            raise InputError(f"optimizer: {optimizer} takes one fitness; for several, leave it out")
        if optimizer == FRONT_OPTIMIZER and not seeks_front:
            raise InputError(f"optimizer: {optimizer} finds a front, and so needs two or more fitnesses")
    start = load_player(_given(controller, USUAL_CONTROLLERS.get(optimizer or "", DEFAULT_CONTROLLER)))
    return start, optimizer or (FRONT_OPTIMIZER if seeks_front else default_optimizer(start.controller))


def _given(option: Value | None, otherwise: Value) -> Value:
    """Only None is an option left out. An empty name is a mistake, to be refused."""
    return otherwise if option is None else option
