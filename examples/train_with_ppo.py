"""Train one small policy, shared by all of our units, with sb3-contrib's PPO, and enter it in a tournament."""

import argparse

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

import microvolve as mv

RIVALS = ("advance", "attack-closest", "attack-weakest", "tactician")


class UnitsAsEnvs(VecEnv):
    """Shows each agent of each game as an environment. A dead unit waits, and still shares its side's reward."""

    def __init__(self, games, seed):
        self.games, self.first_seed = games, seed
        observations = spaces.Box(-np.inf, np.inf, games.observations.shape[-1:], np.float32)
        super().__init__(games.games * len(games.agents), observations, spaces.Discrete(games.action_count))

    def reset(self):
        return self.games.reset(seed=self.first_seed).reshape(self.num_envs, -1).copy()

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


def train(scenario, opponent=None, steps=1_500_000, seed=0, callback=None):
    """Return the trained policy as a player. If the two armies are alike, it learns to play from either end."""
    scenario = mv.load_scenario(scenario)
    ours, theirs = ([soldier.kind.name for soldier in army] for army in scenario.armies)
    abilities = any(soldier.kind.abilities for soldier in scenario.armies[0])
    games = mv.BatchedEnv(scenario, opponent, games=64, abilities=abilities, swap_ends=ours == theirs)
    env = VecNormalize(UnitsAsEnvs(games, seed))
    torch.distributions.Distribution.set_default_validate_args(False)  # these checks are slow
    model = MaskablePPO("MlpPolicy", env, learning_rate=2e-3, n_steps=64, batch_size=1024, n_epochs=4, seed=seed)
    model.learn(steps, callback)

    def ppo(observations, masks):
        scaled = env.normalize_obs(np.vstack(observations))
        actions, _ = model.predict(scaled, action_masks=np.vstack(masks), deterministic=True)
        return actions.reshape(masks.shape[:2])

    return mv.Agent(ppo, scenario=scenario, abilities=abilities)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", default="marines-5v5")
    parser.add_argument("--opponent", help="default: the scenario's")
    parser.add_argument("--steps", type=int, default=1_500_000, help="of single agents")
    parser.add_argument("--games", type=int, default=1000, help="for each test")
    options = parser.parse_args()

    torch.set_num_threads(1)
    player = train(options.scenario, options.opponent, options.steps)
    test = mv.fight(options.scenario, player, options.opponent, games=options.games, seed=1)  # on fresh games
    print(f"after {options.steps:,} steps, the policy wins {test.win_rate:.1%} against {test.players[1]}")
    for standing in mv.tournament(options.scenario, [player, *RIVALS], games=options.games, seed=1).ranking:
        print(f"{standing.rank}. {standing.player:<16}{standing.score:.1%}")


if __name__ == "__main__":
    main()
