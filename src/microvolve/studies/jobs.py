"""A study's jobs, each of which is one tournament or one search."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb
from pathlib import Path
from typing import Any, NamedTuple

from microvolve.controllers.policy import Policy
from microvolve.engine import RULES_VERSION
from microvolve.evolving import evolve
from microvolve.games.fight import fight
from microvolve.games.own_fitness import Fitness
from microvolve.games.runners import Runner
from microvolve.games.tournament import both_ends, tournament
from microvolve.scenario.loading import Scenario
from microvolve.search.evaluator import Evaluator
from microvolve.search.evolution import check_budget
from microvolve.search.optimizers.planning import sufficient_budget
from microvolve.search.progress import Stages
from microvolve.studies.rows import Tables, search_tables, tournament_tables

FINGERPRINT_GAMES = 2


class Keys(NamedTuple):
    """The first columns of every table. A tournament has no controller or optimiser."""

    scenario: str
    seed: int
    controller: str = ""
    optimizer: str = ""

    @property
    def label(self) -> str:
        kind = f"{self.controller} by {self.optimizer}" if self.controller else "tournament"
        return f"{self.scenario}, {kind}, seed {self.seed}"


@dataclass(frozen=True)
class Contest:
    """A tournament, but for its seed."""

    scenario: Scenario
    players: Mapping[str, Policy]
    games: int
    fitness: Fitness | None

    @cached_property
    def inputs(self) -> object:
        """All that decides its results. Python code is known by how it plays and scores a few games."""
        players = []
        for name, policy in self.players.items():
            trial = fight(self.scenario, policy, "advance", games=FINGERPRINT_GAMES, threads=1)
            trial = trial.scored_by(self.fitness) if self.fitness else trial
            players.append([name, _identity(policy), list(trial.outcomes()), trial.fitness_name, trial.fitness])
        return [self.scenario.to_dict(), players, self.games]

    def play(self, seed: int, folder: Path | None, stages: Stages, runner: Runner) -> Tables:
        progress = stages.begin("playing", comb(len(self.players), 2) * both_ends(self.games))
        played = tournament(self.scenario, self.players, games=self.games, seed=seed, progress=progress, cluster=runner)
        return tournament_tables(played, self.fitness)


@dataclass(frozen=True)
class Search:
    """A search, but for its seed."""

    scenario: Scenario
    start: Policy
    opponents: Sequence[Policy | str]
    optimizer: str
    budget: int
    by_type: str
    fitness: Fitness | None

    @cached_property
    def inputs(self) -> object:
        options: dict[str, Any] = {"by_type": self.by_type, "fitness": self.fitness, "panel": self.optimizer != "chc"}
        with Evaluator(self.scenario, self.start, self.opponents, threads=1, **options) as evaluator:
            pairings = len(evaluator.pairings)
            check_budget(
                self.budget, sufficient_budget(self.optimizer, evaluator.space, self.budget, pairings), pairings
            )
            opponents = [[each.theirs.name, _identity(each.theirs)] for each in evaluator.pairings]
            scoring = [evaluator.fitness, evaluator.fingerprint()]
        return [self.scenario.to_dict(), _identity(self.start), opponents, self.budget, self.by_type, scoring]

    def play(self, seed: int, folder: Path | None, stages: Stages, runner: Runner) -> Tables:
        """The folder is an ordinary run's, so the search goes on from where it was stopped."""
        run = evolve(
            self.scenario,
            self.start,
            self.opponents,
            optimizer=self.optimizer,
            budget=self.budget,
            seed=seed,
            by_type=self.by_type,
            fitness=self.fitness,
            held_out=False,
            report=False,
            out=folder,
            resume=folder is not None,
            progress=stages.show,
            cluster=runner,
        )
        return search_tables(run)


@dataclass(frozen=True)
class Job:
    keys: Keys
    work: Contest | Search

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([self.keys, self.work.inputs, RULES_VERSION]).encode()).hexdigest()[:10]


def _identity(policy: Policy) -> object:
    source = policy.controller.source
    return [policy.to_dict(), source and [source.text, source.digest]]
