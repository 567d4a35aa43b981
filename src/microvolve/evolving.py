"""`evolve`: the search, its folder and its report, put together."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

from microvolve.controllers.players import Player
from microvolve.controllers.policy import Policy
from microvolve.engine import RULES_VERSION
from microvolve.errors import InputError, check_whole_number
from microvolve.files import as_text
from microvolve.limits import MAX_BUDGET, MAX_SEED, MIN_BUDGET
from microvolve.names import choose, names_own_code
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
from microvolve.search.evolution import DEFAULT_BUDGETS, Evolution, Status, Watcher, describe
from microvolve.search.optimizer import OPTIMIZER_NAMES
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
    folder = None if out is None else Path(as_text("out", out))
    with claim(folder, resume) if folder else nullcontext():
        resumed = load_checkpoint(folder) if folder else None
        earlier = resumed.settings.model_dump() if resumed else {}
        if resumed and folder:
            _check_rules(resumed.settings, folder)
        optimizer = choose("optimizer", _given(optimizer, earlier.get("optimizer", DEFAULT_OPTIMIZER)), OPTIMIZER_NAMES)
        budget = _given(budget, earlier.get("budget", DEFAULT_BUDGETS[optimizer]))
        seed = _given(seed, earlier.get("seed", 0))
        check_whole_number("budget", budget, MIN_BUDGET, MAX_BUDGET)
        check_whole_number("seed", seed, 0, MAX_SEED)
        if resumed and folder:
            controller, opponents = _stored_players(resumed, folder, controller, opponents)
        with Evaluator(
            scenarios,
            _given(controller, DEFAULT_CONTROLLERS[optimizer]),
            opponents,
            by_type=_given(by_type, earlier.get("by_type", "own")),
            fitness=_given(fitness, earlier.get("fitness")),
            threads=threads,
            cluster=cluster,
        ) as evaluator:
            names = [each.name if isinstance(each, Policy) else each for each in evaluator.opponents]
            settings = describe(evaluator, optimizer, budget, seed).model_copy(update={"opponent_names": names})
            if resumed and folder:
                _check_same(resumed.settings, settings, folder)
            run = Evolution(evaluator, settings, folder, progress).run(resumed)
            if folder and report:
                if progress:
                    progress(Status("reporting", 0, 0, run.history[-1]))
                from microvolve.viewer.report import write_report

                write_report(run, evaluator, folder / REPORT_FILE)
        return run


def _given(option: Value | None, otherwise: Value) -> Value:
    """Only None is an option left out. An empty name is a mistake, to be refused."""
    return otherwise if option is None else option


def _check_rules(stored: Settings, folder: Path) -> None:
    if stored.rules_version != RULES_VERSION:
        raise InputError(
            f"{folder / CHECKPOINT_FILE}: cannot resume, because rules_version is {RULES_VERSION}, but was "
            f"{stored.rules_version} in the run; start a new run from its policy, with --controller {folder}"
        )


def _stored_players(
    resumed: Checkpoint, folder: Path, controller: Player | None, opponents: Player | Sequence[Player] | None
) -> tuple[Player, Player | Sequence[Player] | None]:
    source, settings = str(folder / CHECKPOINT_FILE), resumed.settings
    names = iter(settings.opponent_names)

    def revive(table: dict[str, Any] | str, name: str | None = None) -> Player:
        if isinstance(table, str):
            return table
        if names_own_code(str(table.get("controller"))):
            raise InputError(f"{source}: the run uses the code {table['controller']}; name it again to resume")
        return Policy.from_dict(table, source, name=name or table.get("controller"))

    return (
        revive(settings.controller) if controller is None else controller,
        [revive(each, next(names, None)) for each in settings.opponents] if opponents is None else opponents,
    )


def _check_same(stored: Settings, given: Settings, folder: Path) -> None:
    for name in reversed(Settings.model_fields):  # the plain ones first, since they can change the others
        before, now = getattr(stored, name), getattr(given, name)
        if before != now and name != "opponent_names":
            change = f"{name} is {now!r}, but was {before!r} in the run"
            if isinstance(now, list | dict):
                change = f"the run had a different setting for {name.removeprefix('own_')}"
            raise InputError(f"{folder / CHECKPOINT_FILE}: cannot resume, because {change}")
