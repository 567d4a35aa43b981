"""The evolution loop: ask, play, tell and save; then choose a champion and test it on fresh games."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from microvolve.controllers.policy import Policy
from microvolve.engine import RULES_VERSION
from microvolve.errors import InputError
from microvolve.games.fight import fight_all
from microvolve.games.statistics import evenly
from microvolve.search.chc import CHC
from microvolve.search.checkpoint import (
    CHECKPOINT_FILE,
    CHECKPOINT_FORMAT,
    POLICY_FILE,
    Checkpoint,
    Generation,
    Settings,
)
from microvolve.search.cma import CMA
from microvolve.search.contests import playoff, race
from microvolve.search.evaluator import HALL_OF_FAME, SELF, Evaluator
from microvolve.search.forest import Forest
from microvolve.search.optimizer import Optimizer
from microvolve.search.run import Run, Snapshot
from microvolve.search.space import Floats

DEFAULT_BUDGETS = {"forest": 10_000, "cma": 10_000, "chc": 3100}  # by optimiser
SAVE_SECONDS = 1.0
PLAYOFF_SHARE, TEST_SHARE = 10, 20  # the budget over these, on top of it
FEWEST_TEST_GAMES, MOST_TEST_GAMES = 200, 1000
FEWEST_GAMES_A_PAIRING = 20


class Status(NamedTuple):
    stage: str  # "evolving", "choosing", "testing" or "reporting"
    done: int  # games, within the stage
    total: int
    latest: Snapshot | None


Watcher = Callable[[Status], None]


def describe(evaluator: Evaluator, optimizer: str, budget: int, seed: int) -> Settings:
    return Settings(
        rules_version=RULES_VERSION,
        scenarios=[scenario.to_dict() for scenario in evaluator.scenarios],
        controller=evaluator.start.to_dict(),
        opponents=[each.to_dict() if isinstance(each, Policy) else SELF for each in evaluator.opponents],
        own_opponents=[] if evaluator.opponents else [pairing.theirs.to_dict() for pairing in evaluator.pairings],
        optimizer=optimizer,
        budget=int(budget),
        seed=int(seed),
        by_type=evaluator.by_type,
        fitness=evaluator.fitness,
    )


class Evolution:
    def __init__(self, evaluator: Evaluator, settings: Settings, out: Path | None, watcher: Watcher | None) -> None:
        self._evaluator, self._settings, self._out = evaluator, settings, out
        self._watcher = watcher or (lambda status: None)
        seeds = (np.random.SeedSequence(settings.seed).generate_state(5) >> 1).tolist()
        optimizer_seed, self._training_seed, self._race_seed, self._playoff_seed, self._test_seed = seeds
        self._optimizer: Optimizer
        if settings.optimizer == "chc":
            self._optimizer = CHC(evaluator.space.parameters, optimizer_seed)
        else:
            kind = CMA if settings.optimizer == "cma" else Forest
            self._optimizer = kind(evaluator.space.start, optimizer_seed, settings.budget)
        self._next_game = 0
        self._generations: list[Generation] = []
        self._history: list[Snapshot] = []
        self._leaders = [evaluator.space.start]
        self._saved_generations: int | None = None

    def run(self, resumed: Checkpoint | None = None) -> Run:
        if resumed:
            for generation in resumed.generations:
                self._repeat(generation)
            self._saved_generations = len(self._generations)
        try:
            self._search()
        finally:
            self._save()
        budget = self._settings.budget // PLAYOFF_SHARE
        point = playoff(
            self._evaluator,
            self._optimizer.finalists,
            self._playoff_seed,
            budget,
            self._stage("choosing", budget),
        )
        policy = self._policy(point)
        if self._out:
            policy.save(self._out / POLICY_FILE)
        pairings = [replace(pairing, ours=policy) for pairing in self._evaluator.pairings]
        games = int(np.clip(self._settings.budget // TEST_SHARE, FEWEST_TEST_GAMES, MOST_TEST_GAMES))
        games = max(games // len(pairings), FEWEST_GAMES_A_PAIRING)
        progress = self._stage("testing", games * len(pairings))
        results = fight_all(self._evaluator.runner, pairings, games, self._test_seed, progress)
        return Run(policy, results, self._history, self._settings, self._evaluator.space, point, pairings, self._out)

    def _search(self) -> None:
        """No generation plays the games of an earlier one."""
        budget, saved = self._settings.budget, -np.inf
        while True:
            if time.monotonic() - saved > SAVE_SECONDS:
                self._save()
                saved = time.monotonic()
            played = self._history[-1].games if self._history else 0
            self._watcher(Status("evolving", played, budget, self._history[-1] if self._history else None))
            points = self._optimizer.ask()
            first, games = self._next_game, self._optimizer.games
            played += len(points) * games
            if played > budget:
                return
            scores = self._evaluator.scores(
                points, self._training_seed, first, games, shared=self._optimizer.shares_games
            )
            fitness, extra = scores.mean(axis=1), 0
            if self._optimizer.races:
                fitness, extra = race(self._evaluator, points, scores, self._race_seed, first, budget - played)
            self._learn(Generation(games=played + extra, digest=self._digest(points), fitness=fitness.tolist()))

    def _repeat(self, generation: Generation) -> None:
        points = self._optimizer.ask()
        if self._digest(points) != generation.digest or len(points) != len(generation.fitness):
            raise InputError(
                f"{self._out}/{CHECKPOINT_FILE}: generations[{len(self._generations)}]: the optimiser no longer "
                "takes the same course here; start a new run from its policy, "
                f"with --controller {self._out}/{POLICY_FILE}"
            )
        self._learn(generation)

    def _learn(self, generation: Generation) -> None:
        self._next_game += self._optimizer.games
        self._optimizer.tell(np.array(generation.fitness))
        points, fitness = self._optimizer.standing
        self._history.append(
            Snapshot(
                generation.games,
                float(fitness.max()),
                float(fitness.mean()),
                points.mean(axis=0),
                points.std(axis=0),
            )
        )
        self._leaders.append(self._optimizer.finalists[0])
        self._generations.append(generation)
        self._evaluator.rivals = np.array(evenly(self._leaders, HALL_OF_FAME))

    def _digest(self, points: Floats) -> str:
        return hashlib.sha256(self._evaluator.space.to_vectors(points).tobytes()).hexdigest()[:12]

    def _policy(self, point: Floats) -> Policy:
        origin = self._settings.model_dump(include={"optimizer", "seed", "fitness"}) | {
            "scenarios": [scenario.name for scenario in self._evaluator.scenarios],
            "games": self._history[-1].games if self._history else 0,
        }
        return self._evaluator.space.policy(point, f"evolved {self._evaluator.start.controller.name}", origin)

    def _save(self) -> None:
        """Only if there is something new, so that a finished run's champion is not replaced by its last leader."""
        if self._out and self._saved_generations != len(self._generations):
            checkpoint = Checkpoint(version=CHECKPOINT_FORMAT, settings=self._settings, generations=self._generations)
            checkpoint.save(self._out)
            self._policy(self._leaders[-1]).save(self._out / POLICY_FILE)
            self._saved_generations = len(self._generations)

    def _stage(self, name: str, total: int) -> Callable[[int], None]:
        done = 0

        def progress(games: int) -> None:
            nonlocal done
            done += games
            self._watcher(Status(name, min(done, total), total, self._history[-1]))

        progress(0)
        return progress
