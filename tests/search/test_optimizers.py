import subprocess
import sys

import numpy as np
import pytest

import microvolve as mv
from microvolve.controllers.definition import Parameter
from microvolve.search.optimizers.chc import CHC, roulette_weights
from microvolve.search.optimizers.cma import CMA
from microvolve.search.optimizers.es import ES
from microvolve.search.optimizers.forest import Forest
from microvolve.search.optimizers.planning import make_optimizer
from microvolve.search.racing import Race

BITS = [Parameter(0, 1, 0, "", "")] * 60  # so that a point is its genome


def chc(dimensions, seed):
    return CHC([Parameter(0, 63, 0, "", "")] * dimensions, seed)


def cma(dimensions, seed):
    return CMA(np.full(dimensions, 0.9), seed, 10_000)


def forest(dimensions, seed):
    return Forest(np.full(dimensions, 0.9), seed, 1500)


def es(dimensions, seed):
    return ES(np.full(dimensions, 0.5), np.full(dimensions, 0.001), seed, 1500)


def closeness(points):
    return -np.abs(points - 0.25).mean(axis=1)


def course(optimizer, fitness, generations):
    asked = []
    for _ in range(generations):
        asked.append(optimizer.ask().copy())
        optimizer.tell(fitness(asked[-1]))
    return np.concatenate(asked)


@pytest.mark.parametrize("make", [chc, cma, forest, es])
class TestContract:
    @pytest.mark.parametrize("dimensions", [1, 6, 150])
    def test_points_and_finalists_lie_in_the_unit_cube(self, make, dimensions):
        optimizer = make(dimensions, 0)
        for points in (course(optimizer, closeness, 3), optimizer.finalists, optimizer.standing[0]):
            assert points.shape[1] == dimensions
            assert 0 <= points.min() <= points.max() <= 1
        assert optimizer.standing[1] == pytest.approx(closeness(optimizer.standing[0]))

    def test_it_climbs(self, make):
        optimizer = make(5, 1)
        course(optimizer, closeness, 40)
        assert closeness(optimizer.finalists)[0] > -0.08  # a random point is at -0.31

    @pytest.mark.parametrize("fitness", [closeness, lambda points: np.full(len(points), -0.1)], ids=["slope", "tied"])
    def test_its_course_follows_from_its_seed(self, make, fitness):
        first, again, other = (course(make(4, seed), fitness, 30) for seed in (7, 7, 8))
        assert first.tobytes() == again.tobytes() != other.tobytes()
        assert np.isfinite(first).all()

    def test_calls_out_of_order_are_refused(self, make):
        optimizer = make(3, 0)
        with pytest.raises(RuntimeError, match="before ask"):
            optimizer.tell(np.zeros(20))
        optimizer.ask()
        with pytest.raises(RuntimeError, match="twice"):
            optimizer.ask()

    def test_bad_fitness_is_refused_and_can_be_told_again(self, make):
        optimizer = make(3, 0)
        count = len(optimizer.ask())
        for fitness in (np.zeros(count - 1), np.zeros((count, 1)), np.full(count, np.nan)):
            with pytest.raises(ValueError, match=f"must be {count} finite numbers"):
                optimizer.tell(fitness)
        optimizer.tell(np.zeros(count))


def spend(optimizer, budget, fitness):
    """As the evolution loop does. Return the games played in each generation."""
    spent = []
    while sum(spent) + len(points := optimizer.ask()) * optimizer.games <= budget:
        spent.append(len(points) * optimizer.games)
        optimizer.tell(fitness(points))
    return spent


@pytest.mark.parametrize("budget", [100, 137, 1550, 10_000, 10**9])
def test_the_forest_ends_its_race_within_any_budget(budget):
    optimizer = Forest(np.full(3, 0.9), 0, budget)
    assert sum(spend(optimizer, budget, closeness)) > 0.85 * budget
    assert optimizer.shares_games
    assert len(optimizer.finalists) <= 18


@pytest.mark.parametrize(
    "disturbance",
    [lambda random, count: random.normal(0, 0.15, count), lambda random, count: random.normal(0, 5)],
    ids=["each game's luck", "each generation's level"],
)
def test_the_forest_sees_through(disturbance):
    """Two of ten numbers matter. A random point is at -0.31."""
    optimizer, random = Forest(np.full(10, 0.9), 2, 1500), np.random.default_rng(2)
    spend(optimizer, 1500, lambda points: closeness(points[:, :2]) + disturbance(random, len(points)))
    assert closeness(optimizer.finalists[:, :2]).mean() > -0.06


def test_a_round_of_a_race_counts_by_its_games_and_only_between_its_runners():
    race = Race(4)
    race.record(np.array([0.0, 30, 20, 10]), 1)
    race.keep_best(2)
    race.record(np.array([1000.0, 1020]), 3)  # easier games
    assert race.fitness.tolist() == [0, 18.75, 31.25, 10]
    race.keep_near(30, 5, 2)
    assert race.runners.tolist() == [2]


@pytest.mark.parametrize(
    ("fitness", "weights"),
    [
        ([0, 10, 20], [0.8, 1, 1.2]),
        ([-30, -20, -10], [0.8, 1, 1.2]),
        ([0, 7, 7, 7, 7, 7, 7], [0, *[7 / 6] * 6]),
        ([0.1] * 3, [1, 1, 1]),
    ],
)
def test_linear_scaling(fitness, weights):
    assert roulette_weights(np.array(fitness, float)) == pytest.approx(weights)


def broods(generations, fitness=None, **settings):
    """The first parents, and children that are always worse and so never replace them."""
    optimizer = CHC(BITS, 3, **settings)
    parents = optimizer.ask()
    optimizer.tell(np.zeros(len(parents)) if fitness is None else fitness)
    children = course(optimizer, lambda points: np.full(len(points), -1.0), generations)
    return parents, children


def test_the_papers_generation_is_twenty_random_genomes_of_five_games():
    optimizer = CHC(BITS, 0)
    points = optimizer.ask()
    assert (points.shape, optimizer.games) == ((20, 60), 5)
    assert points.mean() == pytest.approx(0.5, abs=0.05)


def test_one_bit_in_a_hundred_mutates():
    parents, children = broods(100, crossover=0)
    flips = (children[:, None] != parents).sum(axis=2).min(axis=1)
    assert flips.mean() == pytest.approx(0.6, rel=0.1)


def test_parents_are_drawn_by_their_scaled_fitness():
    parents, children = broods(300, np.repeat([5.0, 0.0], 10), crossover=0, mutation=0)
    assert (children[:, None] == parents[:10]).all(axis=2).any(axis=1).mean() == pytest.approx(0.6, abs=0.02)


def test_crossover_exchanges_alternate_segments_between_three_cuts():
    parents, children = broods(100, mutation=0)
    cuts = []
    for one, other in children.reshape(-1, 2, 60):
        mother, _ = np.argwhere((parents[:, None] + parents == one + other).all(axis=2))[0]
        inherited = (one == parents[mother])[one != other]
        if len(inherited):
            cuts.append(np.count_nonzero(np.diff(inherited)))
    assert max(cuts) == 3 == np.median(cuts)
    assert cuts.count(0) / len(cuts) == pytest.approx(0.12, abs=0.04)


def test_the_best_of_parents_and_children_survive_and_parents_win_ties():
    optimizer = CHC(BITS, 0, population=4, mutation=0.5)
    parents = optimizer.ask()
    optimizer.tell(np.array([1.0, 9.0, 5.0, 3.0]))
    children = optimizer.ask()
    optimizer.tell(np.array([3.0, 7.0, 0.0, 3.0]))
    points, fitness = optimizer.standing
    assert fitness.tolist() == [9, 7, 5, 3]
    assert (points == [parents[1], children[1], parents[2], parents[3]]).all()


@pytest.mark.parametrize("name", ["forest", "cma", "es"])
def test_only_the_numbers_that_can_act_are_searched(name):
    with mv.Evaluator("marines-5v5") as evaluator:
        space = evaluator.space
    varied = course(make_optimizer(name, space, space.start, 0, 1000, 1), closeness, 3).std(axis=0) > 1e-9
    assert varied.tolist() == space.can_act.tolist()
    assert not varied.all()


def test_importing_the_forests_library_leaves_the_global_generators_alone():
    """It has to be the first import, and so needs a process of its own."""
    script = """if True:
        import random, numpy as np
        from microvolve.search.optimizers.forest import Forest
        def states(): return random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]
        before, forest = states(), Forest(np.zeros(3), 0, 1000)
        for _ in range(8): forest.tell(forest.ask().sum(axis=1))
        assert states() == before
    """
    subprocess.run([sys.executable, "-c", script], check=True)
