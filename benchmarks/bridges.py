"""The speed of the batched environment."""

import time

import numpy as np

from benchmarks.fights import against_smax
from microvolve.bridges.learning.batched import BatchedEnv
from microvolve.controllers.learned.actions import FIRST_ATTACK

FRAMES_A_STEP = 12  # half a game-second, as in SMAX
BATCH_SIZES = (16, 32, 64, 128, 256)
LARGE_BATCH = 4096


def attack_closest(env):
    """Each agent's action, from its observation."""
    games, agents, _ = env.observations.shape
    width, enemies = len(env.unit_features), env.action_count - FIRST_ATTACK
    rows = env.observations[:, :, agents * width : (agents + enemies) * width].reshape(games, agents, enemies, width)
    gaps = np.where(env.action_masks[:, :, FIRST_ATTACK:], rows[..., env.unit_features.index("gap")], np.inf)
    return FIRST_ATTACK + gaps.argmin(axis=2)


def environment_frames_a_second(scenario, games, seconds=1.0):
    """Game frames per CPU-second of `step`, with observations, masks and states, both sides attacking the closest.

    Finished games restart at once. Choosing the agents' actions is the learner's cost, and is left out.
    """
    with BatchedEnv(scenario, "attack-closest", games=games, frames_per_step=FRAMES_A_STEP) as env:
        env.reset(0)
        spent, frames, finished = 0.0, 0, 0
        while spent < seconds or finished < games:
            actions = attack_closest(env)
            started = time.process_time()
            step = env.step(actions)
            spent += time.process_time() - started
            ended = step.terminated | step.truncated
            frames, finished = frames + env.outcomes["frames"][ended].sum(), finished + ended.sum()
        return (frames + sum(match.game.world.frame for match in env.matches)) / spent


def best_environment_frames_a_second(scenario, seconds=1.0):
    """At the best of a few batch sizes, as SMAX is timed."""
    return max(environment_frames_a_second(scenario, games, seconds) for games in BATCH_SIZES)


def main():
    for label, scenario in against_smax().items():
        best, large = best_environment_frames_a_second(scenario), environment_frames_a_second(scenario, LARGE_BATCH)
        print(f"environment, {label}: {best:,.0f} frames per CPU-second; {large:,.0f} with {LARGE_BATCH:,} games")


if __name__ == "__main__":
    main()
