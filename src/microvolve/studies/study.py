"""`study`: every tournament and search that some scenarios, seeds, players, controllers and optimisers make."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from math import comb
from pathlib import Path
from typing import Any

from microvolve.controllers.players import Player, load_player
from microvolve.controllers.policy import Policy
from microvolve.errors import InputError, check_whole_number
from microvolve.evolving import Opponents, Scenarios, start_and_optimizer
from microvolve.files import as_text
from microvolve.games.flat_tables import labelled, stacked
from microvolve.games.own_fitness import Fitness, FitnessLike, load_fitness
from microvolve.games.runners import Runner, open_runner
from microvolve.games.tournament import both_ends, named_players
from microvolve.limits import MAX_BUDGET, MAX_GAMES, MAX_SEED, MIN_BUDGET
from microvolve.names import fold, unused_name
from microvolve.scenario.loading import Scenario, ScenarioLike, load_scenario
from microvolve.search.evaluator import SELF, as_list
from microvolve.search.folder import claim
from microvolve.search.optimizers.planning import DEFAULT_BUDGETS
from microvolve.search.progress import Stages, Watcher
from microvolve.studies.folder import JOBS_FOLDER, STUDY_FILE, StudyFolder
from microvolve.studies.jobs import Contest, Job, Keys, Search
from microvolve.studies.result import Study
from microvolve.studies.rows import CHAMPION, TABLE_NAMES, Tables

MAX_JOBS = 10_000

Players = Player | Sequence[Player] | Mapping[str, Player] | None
Plan = dict[Keys, Contest | Search]
"""The jobs of one seed."""


def study(
    scenarios: Scenarios,
    *,
    players: Sequence[Player] | Mapping[str, Player] | None = None,
    games: int = 200,
    controllers: Players = None,
    optimizers: str | Sequence[str] | None = None,
    opponents: Opponents = None,
    budget: int | None = None,
    by_type: str = "own",
    fitness: FitnessLike | None = None,
    seeds: int = 1,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    force: bool = False,
    threads: int | None = None,
    cluster: Any = None,
    progress: Watcher | None = None,
) -> Study:
    """In each scenario and with each of `seeds` seeds from `seed` on, hold a tournament of the `players`, and evolve
    each of the `controllers` with each of the `optimizers`. Nothing is written unless `out` names a folder.
    """
    if resume and out is None:
        raise InputError("resume: needs `out`, the folder of the study")
    if not (players or controllers or optimizers):
        raise InputError("a study needs players for its tournaments, or controllers or optimizers for its searches")
    check_whole_number("seeds", seeds, 1, MAX_JOBS)
    check_whole_number("seed", seed, 0, MAX_SEED - seeds + 1)
    arenas, scorer = _named_scenarios(scenarios), None if fitness is None else load_fitness(fitness)
    plan = _contests(arenas, players, games, scorer, seeds) if players else {}
    if controllers or optimizers:
        plan |= _searches(arenas, controllers, optimizers, opponents, budget, by_type, scorer)
    elif opponents or budget is not None:
        raise InputError("opponents and a budget apply to searches; give a controller to evolve, or leave them out")
    if len(plan) * seeds > MAX_JOBS:
        raise InputError(f"{len(plan) * seeds:,} tournaments and searches are over the limit of {MAX_JOBS:,}")
    jobs = [Job(keys._replace(seed=int(seed) + turn), work) for turn in range(seeds) for keys, work in plan.items()]
    path = None if out is None else Path(as_text("out", out))
    with (
        claim(path, resume, STUDY_FILE, "study") if path else nullcontext(),
        open_runner(threads, cluster) as runner,
    ):
        for job in jobs:  # bad input of any kind is refused before the first job, and not hours in
            job.digest  # noqa: B018
        folder = StudyFolder(path, force) if path else None
        if folder and (strangers := folder.strangers(jobs)):
            Stages(progress).announce(
                f"{strangers:,} of the jobs in {folder.path / JOBS_FOLDER} had other options, code or rules. "
                "They are kept there, but are left out of the tables."
            )
        rows = [
            _rows_of(job, folder, _stages(progress, job, number, len(jobs)), runner)
            for number, job in enumerate(jobs, 1)
        ]
        finished = _gathered(jobs, rows, folder)
        if folder:
            folder.save_tables(finished.tables)
    return finished


def _named_scenarios(scenarios: Scenarios) -> dict[str, Scenario]:
    asked: list[ScenarioLike] = as_list(scenarios)
    if not asked:
        raise InputError("scenarios: give at least one")
    named: dict[str, Scenario] = {}
    for scenario in map(load_scenario, asked):
        named[unused_name(scenario.name, named)] = scenario
    return named


def _contests(
    scenarios: dict[str, Scenario], players: Players, games: int, fitness: Fitness | None, seeds: int
) -> Plan:
    named = named_players(players)  # type: ignore[arg-type]
    check_whole_number("games", games, 1, MAX_GAMES)
    if (total := comb(len(named), 2) * both_ends(games) * len(scenarios) * seeds) > MAX_GAMES:
        raise InputError(f"games: the tournaments would play {total:,} in all, and a study keeps at most {MAX_GAMES:,}")
    return {Keys(name, 0): Contest(scenario, named, int(games), fitness) for name, scenario in scenarios.items()}


def _searches(
    scenarios: dict[str, Scenario],
    controllers: Players,
    optimizers: str | Sequence[str] | None,
    opponents: Opponents,
    budget: int | None,
    by_type: str,
    fitness: Fitness | None,
) -> Plan:
    if budget is not None:
        check_whole_number("budget", budget, MIN_BUDGET, MAX_BUDGET)
    starts: dict[str, Policy] = {}
    if controllers:
        starts = named_players(controllers if isinstance(controllers, Mapping) else as_list(controllers), fewest=1)
    asked: list[Player] = as_list(opponents)
    rivals: list[Policy | str] = [SELF if fold(str(each)) == SELF else load_player(each) for each in asked]
    methods: list[str | None] = as_list(optimizers)
    plan: Plan = {}
    for name, scenario in scenarios.items():
        for label, controller in starts.items() or [("", None)]:
            for optimizer in methods or [None]:
                start, chosen = start_and_optimizer(controller, optimizer, seeks_front=False)
                games = int(budget or DEFAULT_BUDGETS[chosen])
                search = Search(scenario, start, rivals, chosen, games, by_type, fitness)
                plan[Keys(name, 0, label or start.name, chosen)] = search
    return plan


def _stages(progress: Watcher | None, job: Job, number: int, jobs: int) -> Stages:
    return Stages(progress and (lambda status: progress(status._replace(job=f"{number} of {jobs}: {job.keys.label}"))))


def _rows_of(job: Job, folder: StudyFolder | None, stages: Stages, runner: Runner) -> Tables:
    tables = folder and folder.rows_of(job)
    if not tables:
        tables = job.work.play(job.keys.seed, folder.folder_of(job) if folder else None, stages, runner)
        if folder:
            folder.save_rows(job, tables)
    return tables


def _gathered(jobs: list[Job], rows: list[Tables], folder: StudyFolder | None) -> Study:
    champions = {}
    for job, tables in zip(jobs, rows, strict=True):
        if isinstance(job.work, Search):
            policy = json.loads(tables[CHAMPION]["policy"][0])
            champions[job.keys] = Policy.from_dict(policy, controller=job.work.start.controller, name=job.keys.label)
            run = folder.folder_of(job).relative_to(folder.path).as_posix() if folder else ""
            tables["searches"] |= labelled(tables["searches"], {"folder": run})
    whole = {
        name: stacked(
            [labelled(own[name], job.keys._asdict()) for job, own in zip(jobs, rows, strict=True) if name in own]
        )
        for name in TABLE_NAMES
    }
    return Study(**whole, champions=champions, out=folder.path if folder else None)
