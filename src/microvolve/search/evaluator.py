"""Parameter vectors in, fitness out."""

import hashlib
import math
import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from microvolve.controllers.explanations.situations import situations_in
from microvolve.controllers.players import Player, load_player, player_for
from microvolve.controllers.policy import Policy
from microvolve.engine.arena import build_arena
from microvolve.errors import InputError, check_whole_number
from microvolve.games.batch import Outcomes, Pairing
from microvolve.games.fight import result_of
from microvolve.games.own_fitness import Fitnesses, load_fitnesses
from microvolve.games.runners import Progress, check_threads, open_runner
from microvolve.limits import MAX_BUDGET, MAX_GAMES, MAX_SEED
from microvolve.names import choose, fold
from microvolve.scenario.loading import Scenario, ScenarioLike, load_scenario
from microvolve.search.space import BY_TYPE_CHOICES, Floats, Space

Item = TypeVar("Item")

SELF = "self"
# One attack-moves, one chases, one stands still, and one focuses its fire and kites.
PANEL = ("advance", "attack-closest", "guard", "ualbertabot")
HALL_OF_FAME = 12
# Game numbers this far apart have the same end and rival, and no search counts so high.
APART = 2 * math.lcm(*range(1, HALL_OF_FAME + 1)) * MAX_BUDGET
GAMES_AT_ONCE = 250_000  # a game's outcome takes twenty times the memory of its score
FINGERPRINT_POINTS, FINGERPRINT_GAMES = 3, 4
COMMON_FITNESS = "health"  # for scenarios whose own scores are on different scales


def as_list(items: Item | Sequence[Item] | None) -> list[Item]:
    if items is None:
        return []
    if isinstance(items, Sequence) and not isinstance(items, str | os.PathLike):
        return list(items)
    return [items]


def pairing_seed(seed: int, turn: int) -> int:
    """Each pairing has a seed of its own, so that no two games of one player share their luck."""
    return (seed + turn) % MAX_SEED


class Evaluator:
    """Scores a controller's parameters on every pairing of some scenarios and opponents.

    `controller` is any player; its values are the search's start. With no opponents, each scenario's own is
    used; with `panel`, a scenario that names none meets each of PANEL. The opponent "self" plays the points in
    `rivals` in turn, which begin as the start alone. With several fitnesses, all scores have a last axis for them.
    """

    def __init__(
        self,
        scenarios: ScenarioLike | Sequence[ScenarioLike],
        controller: Player = "tactician",
        opponents: Player | Sequence[Player] | None = None,
        *,
        by_type: str = "own",
        fitness: Fitnesses | None = None,
        panel: bool = False,
        threads: int | None = None,
        cluster: Any = None,
    ) -> None:
        check_threads(threads)
        asked: list[ScenarioLike] = as_list(scenarios)
        loaded = [load_scenario(each) for each in asked]
        if not loaded:
            raise InputError("scenarios: give at least one")
        own_fitness = {scenario.fitness for scenario in loaded}
        common = "objective" if "objective" in own_fitness else COMMON_FITNESS
        fallback = own_fitness.pop() if len(own_fitness) == 1 else common
        self.fitnesses = load_fitnesses(fallback if fitness is None else fitness)
        first, *others = self.fitnesses
        self.fitness, self._score_shape = first.name, (len(self.fitnesses),) if others else ()
        formula = fallback if first.function else first.option
        self.scenarios = [each if each.fitness == formula else each.but(fitness=formula) for each in loaded]
        self.by_type = choose("by_type", by_type, BY_TYPE_CHOICES)
        self.start, self.panel = load_player(controller), panel
        named: list[Player] = as_list(opponents)
        self.opponents = [SELF if isinstance(each, str) and fold(each) == SELF else load_player(each) for each in named]
        self.space = self._space()
        self.rivals = self.space.start[None]
        self.pairings: list[Pairing] = []
        self._against_self: list[bool] = []
        lineups = [self.opponents or self._own_opponents(scenario) for scenario in self.scenarios]
        for scenario, players in zip(self.scenarios, lineups, strict=True):
            arena = build_arena(scenario)
            for each in players:
                theirs = each if isinstance(each, Policy) else self.space.template
                self.pairings.append(Pairing(arena, self.space.template, theirs, first))
                self._against_self.append(each == SELF)
        self._resources = ExitStack()
        self.runner = self._resources.enter_context(open_runner(threads, cluster))

    @property
    def names(self) -> list[str]:
        """What each entry of a vector is."""
        return self.space.names

    @property
    def bounds(self) -> Floats:
        """Each entry's lowest and highest value, by [entry, 2]."""
        return np.stack([self.space.low, self.space.high], axis=1)

    def __call__(self, vectors: ArrayLike, games: int = 10, seed: int = 0) -> Floats:
        """Return each vector's mean fitness over the same games. Values are rounded to their parameter's step."""
        check_whole_number("seed", seed, 0, MAX_SEED)
        shares = self._checked_shares(vectors)
        check_whole_number("games", games, 1, MAX_GAMES // max(len(shares), 1))
        return self.scores(shares, int(seed), 0, games).mean(axis=1)  # type: ignore[no-any-return]

    def policy(self, vector: ArrayLike) -> Policy:
        shares = self._checked_shares(vector)
        if len(shares) != 1:
            raise InputError(f"vector: must be one row of numbers, not {len(shares)}")
        return self.space.policy(shares[0])

    def scores(
        self, shares: Floats, seed: int, first: int, games: int, progress: Progress | None = None, shared: bool = True
    ) -> Floats:
        """Fitness by [point, game]. The seed's games go round the pairings, and all points play the same ones.

        If they are not `shared`, the points still meet the same opponents from the same ends, each with its own luck.
        """
        scores = np.empty((len(shares), games, *self._score_shape))
        step = max(GAMES_AT_ONCE // max(len(shares), 1), 1)
        for start in range(0, games, step):
            slots = first + np.arange(start, min(start + step, games))
            scores[:, start : start + step] = self._play(shares, seed, slots, progress, shared)
        return scores

    def single_scores(self, shares: Floats, seed: int, first: int, progress: Progress | None = None) -> Floats:
        """Each point plays one game: the next of the seed's, which go round the pairings."""
        numbers, turns = np.divmod(first + np.arange(len(shares)), len(self.pairings))
        games = {
            turn: (numbers[turns == turn], self.space.values(shares[turns == turn]))
            for turn in np.unique(turns).tolist()
        }
        scores = np.empty((len(shares), *self._score_shape))
        for turn, played in self._play_pairings(seed, games, progress).items():
            scores[turns == turn] = played
        return scores

    def seated(self, policy: Policy) -> list[Pairing]:
        """The pairings with this policy as ours, for a test. In place of "self" it meets the start."""
        return [
            replace(pairing, ours=policy, theirs=self.start if against_self else pairing.theirs)
            for pairing, against_self in zip(self.pairings, self._against_self, strict=True)
        ]

    def fingerprint(self) -> str:
        """A digest of the scores of a few games, which an edit to a user's code is very likely to change."""
        points = np.vstack([self.space.start, np.random.default_rng(0).random((FINGERPRINT_POINTS, len(self.space)))])
        scores = self.scores(points, 0, 0, FINGERPRINT_GAMES)
        return hashlib.sha256(scores.astype(np.float32).tobytes()).hexdigest()[:12]

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def _play(
        self, shares: Floats, seed: int, slots: NDArray[np.int_], progress: Progress | None, shared: bool
    ) -> Floats:
        offsets = np.arange(len(shares))[:, None] * (0 if shared else APART)
        values = self.space.values(shares)
        numbers, turns = np.divmod(slots, len(self.pairings))
        games = {turn: ((offsets + numbers[turns == turn]).ravel(), values) for turn in np.unique(turns).tolist()}
        scores = np.empty((len(shares), len(slots), *self._score_shape))
        for turn, played in self._play_pairings(seed, games, progress).items():
            scores[:, turns == turn] = played.reshape(scores[:, turns == turn].shape)
        return scores

    def _play_pairings(
        self, seed: int, games: dict[int, tuple[NDArray[np.int_], Floats]], progress: Progress | None
    ) -> dict[int, Floats]:
        """By pairing, the games' numbers and the values that share them out; and in return the games' fitness."""
        batches = [
            self.pairings[turn].batch(
                pairing_seed(seed, turn),
                numbers,
                values,
                self.space.values(self.rivals) if self._against_self[turn] else None,
                swap_ends=True if self._against_self[turn] else None,
            )
            for turn, (numbers, values) in games.items()
        ]
        played = zip(games, self.runner.play(batches, progress), strict=True)
        return {turn: self._score(self.pairings[turn], outcomes) for turn, outcomes in played}

    def _score(self, pairing: Pairing, outcomes: Outcomes) -> Floats:
        result = result_of(pairing, 0, outcomes)
        scores = [result.scored_by(each).fitness_per_game for each in self.fitnesses]
        return np.stack(scores, axis=-1).reshape(-1, *self._score_shape)

    def _space(self) -> Space:
        situations = [
            situation
            for scenario in self.scenarios
            for situation in situations_in(scenario, scenario.file.swap_ends or SELF in self.opponents)
        ]
        return Space(self.start, situations, self.by_type)

    def _own_opponents(self, scenario: Scenario) -> list[Policy]:
        if self.panel and scenario.file.theirs.player is None:
            return [Policy(name) for name in PANEL]
        return [player_for(scenario, 1, None)]

    def _checked_shares(self, vectors: ArrayLike) -> Floats:
        try:
            rows = np.atleast_2d(np.asarray(vectors, float))
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"vectors: must be rows of numbers: {error}") from None
        if rows.ndim != 2 or rows.shape[1] != len(self.space):
            raise InputError(f"vectors: must have the shape (n, {len(self.space)}), not {rows.shape}")
        for row, column in np.argwhere(~((rows >= self.space.low - 1e-9) & (rows <= self.space.high + 1e-9)))[:1]:
            low, high = self.bounds[column]
            raise InputError(
                f"vectors[{row}]: {self.names[column]} must be from {low:g} to {high:g}, not {rows[row, column]}"
            )
        return self.space.to_shares(rows)
