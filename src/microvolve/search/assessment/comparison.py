"""One player's games over several pairings, and two players' on the same games."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from microvolve.controllers.policy import Policy
from microvolve.games.batch import Pairing
from microvolve.games.fight import result_of
from microvolve.games.loop import WON
from microvolve.games.results import FightResult
from microvolve.games.runners import Progress, Runner
from microvolve.games.statistics import (
    Estimate,
    estimate_paired_means,
    estimate_paired_proportions,
    estimate_proportion,
    mean_of_estimates,
)
from microvolve.search.evaluator import pairing_seed
from microvolve.search.space import Floats

FEWEST_GAMES_A_PAIRING = 20


@dataclass(frozen=True)
class PooledResult:
    """The same number of games in each of some pairings."""

    results: list[FightResult]

    @property
    def games(self) -> int:
        return sum(result.games for result in self.results)

    @cached_property
    def fitness_per_game(self) -> Floats:
        """By [pairing, game]."""
        return np.array([result.fitness_per_game for result in self.results])

    @cached_property
    def won_per_game(self) -> Floats:
        """One or zero, by [pairing, game]."""
        return np.array([result.per_game["result"] == WON for result in self.results], float)

    @cached_property
    def win_rate(self) -> Estimate:
        return estimate_proportion(self.won_per_game)

    @cached_property
    def fitness(self) -> Estimate:
        return mean_of_estimates([Estimate(result.fitness, *result.fitness_interval) for result in self.results])

    @property
    def killed(self) -> float:
        return float(np.mean([result.theirs.lost for result in self.results]))

    @property
    def lost(self) -> float:
        return float(np.mean([result.ours.lost for result in self.results]))

    def first(self, games: int) -> "PooledResult":
        """Only this many games of each pairing."""
        return PooledResult([replace(result, per_game=result.per_game[:games]) for result in self.results])

    def to_dict(self) -> dict[str, Any]:
        estimates = _as_entries(win_rate=self.win_rate, fitness=self.fitness)
        return {**estimates, "killed": self.killed, "lost": self.lost}


@dataclass(frozen=True)
class Comparison:
    """Two players on the same games. A gain is the mean of the differences, game by game."""

    before: PooledResult
    after: PooledResult

    @property
    def games(self) -> int:
        """Those that each played."""
        return self.after.games

    @cached_property
    def fitness_gain(self) -> Estimate:
        pairs = zip(self.before.fitness_per_game, self.after.fitness_per_game, strict=True)
        return mean_of_estimates(
            [estimate_paired_means(after - before, float(np.ptp([before, after]))) for before, after in pairs]
        )

    @cached_property
    def win_rate_gain(self) -> Estimate:
        return estimate_paired_proportions(self.after.won_per_game - self.before.won_per_game)

    def by_pairing(self) -> list["Comparison"]:
        pairs = zip(self.before.results, self.after.results, strict=True)
        return [Comparison(PooledResult([before]), PooledResult([after])) for before, after in pairs]

    def to_dict(self) -> dict[str, Any]:
        gains = _as_entries(win_rate_gain=self.win_rate_gain, fitness_gain=self.fitness_gain)
        return {"games": self.games, **gains, "before": self.before.to_dict(), "after": self.after.to_dict()}


def games_for_each(pairings: Sequence[Pairing], games: int) -> int:
    """Enough to make at least this many in all, and to give each pairing an interval of its own."""
    return max(-(-games // len(pairings)), FEWEST_GAMES_A_PAIRING)


def play(
    runner: Runner, pairings: Sequence[Pairing], player: Policy, games: int, seed: int, progress: Progress | None = None
) -> PooledResult:
    """This many games in each pairing, with this player as ours. `fight` repeats a result from its seed."""
    seated = [(replace(pairing, ours=player), pairing_seed(seed, turn)) for turn, pairing in enumerate(pairings)]
    played = runner.play([pairing.batch(own_seed, np.arange(games)) for pairing, own_seed in seated], progress)
    return PooledResult([result_of(*seat, outcomes) for seat, outcomes in zip(seated, played, strict=True)])


def compare(
    runner: Runner, pairings: Sequence[Pairing], start: Policy, games: int, seed: int, progress: Progress
) -> Comparison:
    """The start and the pairings' own player, on the same games. If they are equal, one set of games serves both."""
    player, before = pairings[0].ours, play(runner, pairings, start, games, seed, progress)
    return Comparison(before, before if player == start else play(runner, pairings, player, games, seed, progress))


def _as_entries(**estimates: Estimate) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for name, estimate in estimates.items():
        entries |= {name: estimate.value, f"{name}_interval": list(estimate.interval)}
    return entries
