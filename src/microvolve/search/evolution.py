"""The evolution loop: ask, play, tell and save, until the budget is spent and a champion can be chosen."""

import hashlib
import time
from contextlib import suppress

import numpy as np

from microvolve.controllers.policy import Policy
from microvolve.engine import RULES_VERSION
from microvolve.errors import InputError
from microvolve.files import json_text
from microvolve.games.statistics import evenly
from microvolve.search.champion import Finals, evolved_policy
from microvolve.search.checkpoint import CHECKPOINT_FILE, CHECKPOINT_FORMAT, Checkpoint, Generation, Restart, Settings
from microvolve.search.contests import settle_close_places
from microvolve.search.evaluator import HALL_OF_FAME, SELF, Evaluator
from microvolve.search.folder import POLICY_FILE, RunFolder
from microvolve.search.optimizers.contract import Optimizer
from microvolve.search.optimizers.planning import make_optimizer, sufficient_budget
from microvolve.search.progress import Stages, Watcher
from microvolve.search.progress import Status as Status
from microvolve.search.resuming import why_outdated
from microvolve.search.run import Run, Snapshot
from microvolve.search.seeds import seeds_of
from microvolve.search.space import Floats

SAVE_SECONDS = 1.0


def describe(evaluator: Evaluator, optimizer: str, budget: int, seed: int, prune: bool = True) -> Settings:
    return Settings(
        rules_version=RULES_VERSION,
        fingerprint="" if all(each.is_built_in for each in evaluator.fitnesses) else evaluator.fingerprint(),
        scenarios=[scenario.to_dict() for scenario in evaluator.scenarios],
        controller=evaluator.start.to_dict(),
        opponents=[each.to_dict() if isinstance(each, Policy) else SELF for each in evaluator.opponents],
        own_opponents=[] if evaluator.opponents else [pairing.theirs.to_dict() for pairing in evaluator.pairings],
        optimizer=optimizer,
        budget=int(budget),
        seed=int(seed),
        by_type=evaluator.by_type,
        fitness=evaluator.fitness,
        more_fitnesses=[each.name for each in evaluator.fitnesses[1:]],
        panel=evaluator.panel,
        prune=bool(prune),
        controller_name=evaluator.start.name,
        opponent_names=[each.name if isinstance(each, Policy) else each for each in evaluator.opponents],
    )


def check_budget(budget: int, sufficient: int, pairings: int) -> None:
    if sufficient > budget:
        raise InputError(
            f"budget: {budget:,} games cannot reach all {pairings:,} pairings of scenario and opponent; "
            f"give {sufficient:,}, or fewer scenarios or opponents"
        )


class Evolution:
    """A folder that holds a checkpoint is resumed."""

    def __init__(
        self, evaluator: Evaluator, settings: Settings, folder: RunFolder | None, watcher: Watcher | None
    ) -> None:
        self._evaluator, self._settings, self._folder = evaluator, settings, folder
        self._stages, self._seeds = Stages(watcher), seeds_of(settings.seed)
        self._notes: list[str] = []
        self._saved_generations: int | None = None

    def run(self, held_out: bool = False) -> Run:
        finalists = self.search()
        finals = Finals(self._evaluator, self._settings, self._history, self._stages)
        champion = finals.crown(finalists, first_leader=self._leaders[1])
        if self._folder:
            self._folder.finish(POLICY_FILE, json_text(champion.policy.to_dict()))
        return finals.assess(champion, held_out, self._notes, self._folder.path if self._folder else None)

    def search(self) -> Floats:
        """Spend the budget, and return the finalists."""
        if self._folder and self._folder.checkpoint:
            self._resume(self._folder, self._folder.checkpoint)
        else:
            self._begin(None)
            check_budget(self._settings.budget, self._budget, len(self._evaluator.pairings))
        try:
            self._search()
        finally:
            self._save()
        return np.array([*self._optimizer.finalists, *([self._leaders[0]] if self._restart else [])])

    def _new_optimizer(self, start: Floats, budget: int) -> tuple[Optimizer, int]:
        """With its budget, which is larger than this one if that cannot reach every pairing."""
        name, space, pairings = self._settings.optimizer, self._evaluator.space, len(self._evaluator.pairings)
        budget = sufficient_budget(name, space, budget, pairings)
        return make_optimizer(name, space, start, self._seeds.optimizer, budget, pairings), budget

    def _begin(self, restart: Restart | None) -> None:
        """A new optimiser, for the games that are left."""
        evaluator = self._evaluator
        start, self._played, self._restart = evaluator.space.start, 0, restart
        if restart and self._folder:
            source = f"{self._folder.path / CHECKPOINT_FILE}: restart.policy"
            start = evaluator.space.point_of(Policy.from_dict(restart.policy, source, evaluator.start.controller))
            self._played = restart.games
        self._optimizer, budget = self._new_optimizer(start, self._settings.budget - self._played)
        self._budget, self._next_game = self._played + budget, 0
        self._generations: list[Generation] = []
        self._history: list[Snapshot] = []
        self._leaders = [start]
        evaluator.rivals = start[None]

    def _resume(self, folder: RunFolder, stored: Checkpoint) -> None:
        """Tell a new optimiser what the old one was told. If it asks for other points, begin again from the best."""
        self._notes = list(stored.notes)
        self._begin(stored.restart)
        followed = all(self._repeat(generation) for generation in stored.generations)
        reason = why_outdated(stored)
        if followed and not reason:
            self._saved_generations = len(self._generations) or None
            return
        course = f"It keeps its {self._played:,} games so far"
        if not followed:
            self._begin(Restart(games=stored.generations[-1].games, policy=self._best_so_far(folder).to_dict()))
            course = f"After {self._played:,} games, its search begins again from its best policy so far"
        reason = reason or "the optimiser no longer takes the stored course"
        self._notes.append(f"This run was taken forward: {reason}. {course}, and may end otherwise than it would have.")
        self._stages.announce(self._notes[-1])
        folder.keep_results()
        if not followed:
            folder.set_aside(CHECKPOINT_FILE)

    def _best_so_far(self, folder: RunFolder) -> Policy:
        with suppress(InputError):  # it may have been deleted
            return Policy.load(folder.path / POLICY_FILE, self._evaluator.start.controller)
        return self._evaluator.space.policy(self._leaders[-1])

    def _search(self) -> None:
        """No generation plays the games of an earlier one."""
        saved = -np.inf
        while True:
            if time.monotonic() - saved > SAVE_SECONDS:
                self._save()
                saved = time.monotonic()
            latest = self._history[-1] if self._history else None
            self._stages.show(Status("evolving", self._played, self._budget, latest))
            points = self._optimizer.ask()
            first, games = self._next_game, self._optimizer.games
            played = self._played + len(points) * games
            if played > self._budget:
                return
            scores = self._evaluator.scores(
                points, self._seeds.training, first, games, shared=self._optimizer.shares_games
            )
            fitness, extra = scores.mean(axis=1), 0
            if self._optimizer.races:
                spare = self._budget - played
                fitness, extra = settle_close_places(self._evaluator, points, scores, self._seeds.race, first, spare)
            self._learn(Generation(games=played + extra, digest=self._digest(points), fitness=fitness.ravel().tolist()))

    def _repeat(self, generation: Generation) -> bool:
        """Return whether the optimiser asked for the points that it did before."""
        points = self._optimizer.ask()
        scores = len(points) * len(self._evaluator.fitnesses)
        same = self._digest(points) == generation.digest and scores == len(generation.fitness)
        if same:
            self._learn(generation)
        return same

    def _learn(self, generation: Generation) -> None:
        self._played, self._next_game = generation.games, self._next_game + self._optimizer.games
        self._optimizer.tell(np.reshape(generation.fitness, (-1, *self._optimizer.score_shape)))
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

    def _save(self) -> None:
        """Only if there is something new, so that a finished run's champion is not replaced by its last leader."""
        if self._folder and self._saved_generations != len(self._generations):
            checkpoint = Checkpoint(
                version=CHECKPOINT_FORMAT,
                settings=self._settings,
                generations=self._generations,
                restart=self._restart,
                notes=self._notes,
            )
            leader = self._evaluator.space.policy(self._leaders[-1])
            policy = evolved_policy(leader, self._evaluator, self._settings, self._played)
            self._folder.save(checkpoint, json_text(policy.to_dict()))
            self._saved_generations = len(self._generations)
