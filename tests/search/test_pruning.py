"""Pruning, on made-up games whose true worths are known."""

import numpy as np
import pytest

import microvolve as mv
from microvolve.search.pruning import Pruner
from tests.fixtures.scenarios import duel, group

SQUADS = duel(group("vulture", count=3), group("zealot", (900, 500), count=3))
LUCK = 150  # the standard deviation of a game's fitness
BUDGET = 5000


class MadeUpGames(mv.Evaluator):
    """`strength` is given the names of the changes that a point has."""

    def __init__(self, strength, seed):
        super().__init__(SQUADS, "tactician", "advance", threads=1)
        self.strength, self.random, self.played = strength, np.random.default_rng(seed), 0

    def changed(self, point):
        return {self.names[each] for each in np.flatnonzero(point != self.space.start)}

    def scores(self, shares, seed, first, games, progress=None):
        self.played += len(shares) * games
        means = np.array([self.strength(self.changed(point)) for point in shares])
        return means[:, None] + self.random.normal(0, LUCK, (len(shares), games))

    def single_scores(self, shares, seed, first, progress=None):
        return self.scores(shares, seed, first, 1)[:, 0]


def pruned(strength, seed):
    with MadeUpGames(strength, seed) as games:
        candidate = (games.space.start + 0.5) % 1
        kept = games.changed(Pruner(games, candidate, seed, lambda count: None).prune(BUDGET))
    assert games.played < 1.5 * BUDGET
    return kept


@pytest.mark.parametrize(
    ("strength", "needed"),
    [
        (lambda has: 120 * ("alarm" in has) + 60 * ("probe" in has) - 80 * ("pause" in has), {"alarm", "probe"}),
        (
            lambda has: 200 * ({"dodge", "wounded", "shelter"} <= has) - 80 * ("pause" in has),
            {"dodge", "wounded", "shelter"},
        ),
    ],
    ids=["each alone", "only together"],
)
def test_what_is_needed_stays_and_little_else(strength, needed):
    outcomes = [pruned(strength, seed) for seed in range(5)]
    assert all(needed <= kept and "pause" not in kept for kept in outcomes)
    with MadeUpGames(strength, 0) as games:
        needless = games.space.can_act.sum() - len(needed)
    assert np.median([len(kept - needed) for kept in outcomes]) <= needless / 6


def test_one_of_two_changes_that_do_the_same_stays():
    assert all(pruned(lambda has: 200 * bool(has & {"arc", "flank"}), seed) & {"arc", "flank"} for seed in range(5))


def test_many_small_changes_that_all_help_mostly_stay():
    useful = set(list(mv.Policy("tactician").parameters)[:16])
    assert len(pruned(lambda has: 40 * len(has & useful), 0) & useful) >= 15


def test_a_parameter_that_cannot_act_is_never_a_change():
    assert "splash_room" not in pruned(lambda has: 50 * len(has), 0)
