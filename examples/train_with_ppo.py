"""Train one small policy, shared by all of our units, with sb3-contrib's PPO for masked actions."""

import argparse

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv

from microvolve.bridges.learning.batched import BatchedEnv


class UnitsAsEnvs(VecEnv):
    """Shows each agent of each game as an environment. A dead unit waits, and still shares its side's reward."""

    def __init__(self, games):
        self.games = games
        observations = spaces.Box(-np.inf, np.inf, games.observations.shape[-1:], np.float32)
        super().__init__(games.games * len(games.agents), observations, spaces.Discrete(games.action_count))

    def reset(self):
        return self.games.reset(seed=0).reshape(self.num_envs, -1).copy()

    def step_async(self, actions):
        self.actions = actions.reshape(self.games.games, -1)

    def step_wait(self):
        observations, rewards, terminated, truncated = self.games.step(self.actions)
        agents = len(self.games.agents)
        finals, infos = self.games.final_observations.reshape(self.num_envs, -1), [{}] * self.num_envs
        for number in np.flatnonzero(truncated.repeat(agents)):
            infos[number] = {"TimeLimit.truncated": True, "terminal_observation": finals[number].copy()}
        ended = (terminated | truncated).repeat(agents)
        return observations.reshape(self.num_envs, -1).copy(), rewards.flatten(), ended, infos

    def env_method(self, name, *arguments, **options):
        assert name == "action_masks"
        return self.games.action_masks.reshape(self.num_envs, -1).copy()

    def get_attr(self, name, indices=None):
        return [None] * self.num_envs

    def set_attr(self, name, value, indices=None):
        setattr(self, name, value)

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False] * self.num_envs

    def close(self):
        self.games.close()


def win_rate(choose):
    """Over 1,000 games that training has not seen."""
    with BatchedEnv(options.scenario, options.opponent, games=1000, auto_reset=False) as games:
        games.reset(seed=1)
        over = np.zeros(games.games, bool)
        while not over.all():
            step = games.step(choose(games.observations, games.action_masks))
            over = step.terminated | step.truncated
        return np.mean(games.outcomes["result"] == 0)


def at_random(observations, masks):
    return (generator.random(masks.shape) * masks).argmax(axis=2)


def as_trained(observations, masks):
    actions, _ = model.predict(np.vstack(observations), action_masks=np.vstack(masks), deterministic=True)
    return actions.reshape(masks.shape[:2])


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("scenario", nargs="?", default="marines-5v5")
parser.add_argument("--opponent", help="default: the scenario's")
parser.add_argument("--steps", type=int, default=1_500_000, help="of single agents")
options = parser.parse_args()

torch.set_num_threads(1)
generator = np.random.default_rng(0)
print(f"random play wins {win_rate(at_random):.1%}")
env = UnitsAsEnvs(BatchedEnv(options.scenario, options.opponent, games=64))
model = MaskablePPO("MlpPolicy", env, learning_rate=2e-3, n_steps=64, batch_size=1024, n_epochs=4, seed=0)
model.learn(options.steps)
print(f"after {options.steps:,} steps, the policy wins {win_rate(as_trained):.1%}")
