"""An environment can be copied and pickled, as vectorising wrappers do, and the copy goes on alike."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

import microvolve as mv
from microvolve.bridges.learning.parallel import MicroEnv

COPIERS = pytest.mark.parametrize(
    "copier", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))], ids=["deepcopy", "pickle"]
)
OWN_BOT = f"{Path(__file__).parents[2] / 'examples' / 'my_bot.py'}:skirmish"


def play(environment, steps, seed):
    random, seen = np.random.default_rng(seed), []
    for _ in range(steps):
        masks = environment.action_masks
        step = environment.step((random.random(masks.shape) * masks).argmax(axis=2))
        seen.append([part.tobytes() for part in step])
    return seen


@COPIERS
@pytest.mark.parametrize("opponent", ["tactician", "bayesian-sample", OWN_BOT], ids=["tactician", "bayesian", "own"])
def test_a_copy_of_a_batch_goes_on_alike_and_alone(copier, opponent):
    with mv.BatchedEnv("dragoons-zealots", opponent, games=3, threads=2) as original:
        original.reset(4)
        play(original, 15, 0)
        with copier(original) as twin:
            assert play(twin, 150, 1) == play(original, 150, 1)
            assert twin.outcomes["frames"].all()
            assert twin.reset().tobytes() == original.reset().tobytes()


@COPIERS
def test_a_parallel_environment_can_be_copied_before_and_after_a_reset(copier):
    original = MicroEnv("marines-5v5")
    early = copier(original)
    first, _ = original.reset(seed=2)
    assert (early.reset(seed=2)[0]["ours_0"]["observation"] == first["ours_0"]["observation"]).all()
    late = copier(original)
    for environment in (original, late):
        for _ in range(12):
            environment.step({"ours_0": 4})
    assert late.agents == original.agents
    assert late.state().tolist() == original.state().tolist() != early.state().tolist()
