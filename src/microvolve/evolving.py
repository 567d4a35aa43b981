"""`evolve`: the search, its folder and its report, put together."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from microvolve.controllers.players import Player
from microvolve.controllers.policy import Policy
from microvolve.errors import InputError, check_whole_number
from microvolve.limits import MAX_BUDGET, MAX_SEED
from microvolve.names import choose
from microvolve.scenario.loading import ScenarioLike
from microvolve.search.checkpoint import (
    CHECKPOINT_FILE,
    REPORT_FILE,
    Checkpoint,
    Settings,
    claim,
    load_checkpoint,
)
from microvolve.search.evaluator import Evaluator
from microvolve.search.evolution import DEFAULT_BUDGETS, MIN_BUDGET, Evolution, Status, Watcher, describe
from microvolve.search.run import Run

DEFAULT_OPTIMIZER = "cma"
DEFAULT_CONTROLLERS = {"cma": "tactician", "chc": "ecsl"}  # by optimiser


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
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    report: bool = True,
    threads: int | None = None,
    cluster: Any = None,
    progress: Watcher | None = None,
) -> Run:
    """Evolve a controller's parameters. Nothing is written unless `out` names a folder.

    With `resume`, the options that are left out are those of the run in that folder.
    """
    if resume and out is None:
        raise InputError("resume: needs `out`, the folder of the run")
    folder = None if out is None else Path(out)
    with claim(folder, resume) if folder else nullcontext():
        resumed = load_checkpoint(folder) if folder else None
        earlier = resumed.settings.model_dump() if resumed else {}
        optimizer = choose("optimizer", optimizer or earlier.get("optimizer", DEFAULT_OPTIMIZER), DEFAULT_BUDGETS)
        budget = earlier.get("budget", DEFAULT_BUDGETS[optimizer]) if budget is None else budget
        seed = earlier.get("seed", 0) if seed is None else seed
        check_whole_number("budget", budget, MIN_BUDGET, MAX_BUDGET)
        check_whole_number("seed", seed, 0, MAX_SEED)
        if resumed and folder:
            controller, opponents = _stored_players(resumed, folder, controller, opponents)
        with Evaluator(
            scenarios,
            controller or DEFAULT_CONTROLLERS[optimizer],
            opponents,
            by_type=by_type or earlier.get("by_type", "own"),
            fitness=fitness or earlier.get("fitness"),
            threads=threads,
            cluster=cluster,
        ) as evaluator:
            settings = describe(evaluator, optimizer, budget, seed)
            if resumed and folder:
                _check_same(resumed.settings, settings, folder)
            run = Evolution(evaluator, settings, folder, progress).run(resumed)
            if folder and report:
                if progress:
                    progress(Status("reporting", 0, 0, run.history[-1]))
                from microvolve.viewer.report import write_report

                write_report(run, evaluator, folder / REPORT_FILE)
        return run


def _stored_players(
    resumed: Checkpoint, folder: Path, controller: Player | None, opponents: Player | Sequence[Player] | None
) -> tuple[Player, Player | Sequence[Player] | None]:
    source, settings = str(folder / CHECKPOINT_FILE), resumed.settings

    def revive(table: dict[str, Any] | str) -> Player:
        if isinstance(table, str):
            return table
        if ".py:" in str(table.get("controller")):
            raise InputError(f"{source}: the run uses the code {table['controller']}; name it again to resume")
        policy = Policy.from_dict(table, source)
        return Policy(
            policy.controller,
            policy.parameters,
            policy.by_type,
            origin=policy.origin,
            unit_types=table.get("unit_types", ()),
        )

    return controller or revive(settings.controller), opponents or [revive(each) for each in settings.opponents]


def _check_same(stored: Settings, given: Settings, folder: Path) -> None:
    for name in Settings.model_fields:
        before, now = getattr(stored, name), getattr(given, name)
        if before != now:
            change = (
                "differs from the run's"
                if isinstance(now, list | dict)
                else f"is {now!r}, but was {before!r} in the run"
            )
            raise InputError(f"{folder / CHECKPOINT_FILE}: cannot resume, because {name} {change}")
