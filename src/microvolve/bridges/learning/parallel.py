"""One game as a PettingZoo `ParallelEnv`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.bridges.learning.batched import ENVIRONMENT_VERSION, BatchedEnv
from microvolve.controllers.learned.actions import CARRY_ON
from microvolve.controllers.learned.features import LARGEST_FEATURE
from microvolve.controllers.players import Player
from microvolve.errors import InputError, check_whole_number
from microvolve.games.results import RESULT_NAMES
from microvolve.names import choose
from microvolve.scenario.loading import ScenarioLike
from microvolve.viewer.replay.scene import FRAMES_A_SECOND

try:
    from gymnasium import spaces
    from pettingzoo import ParallelEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}; install microvolve with its `rl` extra", name=error.name) from None

Observation = dict[str, NDArray[Any]]
Infos = dict[str, dict[str, Any]]


class MicroEnv(ParallelEnv):  # type: ignore[misc]
    """Each unit is an agent, which is terminated when it dies or the game is decided, and truncated at the limit."""

    metadata: dict[str, Any] = {  # noqa: RUF012 (PettingZoo's convention)
        "name": f"microvolve_v{ENVIRONMENT_VERSION}",
        "render_modes": ["rgb_array"],
        "is_parallelizable": True,
    }

    def __init__(
        self,
        scenario: ScenarioLike,
        opponent: Player | None = None,
        *,
        both_sides: bool = False,
        frames_per_step: int = 8,
        render_mode: str | None = None,
        terrain_radius: int = 0,
        abilities: bool = False,
    ) -> None:
        self.render_mode = render_mode and choose("render_mode", render_mode, self.metadata["render_modes"])
        self._games = games = BatchedEnv(
            scenario,
            opponent,
            games=1,
            both_sides=both_sides,
            frames_per_step=frames_per_step,
            auto_reset=False,
            terrain_radius=terrain_radius,
            abilities=abilities,
        )
        self.metadata = self.metadata | {"render_fps": max(round(FRAMES_A_SECOND / frames_per_step), 1)}
        self.possible_agents = list(games.agents)
        self.agents: list[str] = []
        self._places = {agent: place for place, agent in enumerate(games.agents)}
        self.state_space = _box(games.states)
        self.action_spaces = {agent: spaces.Discrete(games.action_count) for agent in games.agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=_box(games.observations), action_mask=spaces.Box(0, 1, (games.action_count,), np.int8)
            )
            for agent in games.agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        self._games.reset(seed)
        self.agents = [agent for agent, place in self._places.items() if self._games.alive[0, place]]
        return self._observations(), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """An agent that is left out carries on."""
        chosen = np.full((1, len(self._places)), CARRY_ON)
        for agent, action in actions.items():
            if agent not in self._places:
                raise InputError(f"actions: there is no agent {agent!r}")
            check_whole_number(f"actions[{agent!r}]", action, 0, self._games.action_count - 1)
            chosen[0, self._places[agent]] = action
        step = self._games.step(chosen)
        over = step.terminated[0] or step.truncated[0]
        places = {agent: self._places[agent] for agent in self.agents}
        rewards = {agent: float(step.rewards[0, place]) for agent, place in places.items()}
        ended = {agent: bool(step.terminated[0] or not self._games.alive[0, place]) for agent, place in places.items()}
        cut_short = {agent: bool(step.truncated[0]) and not ended[agent] for agent in places}
        infos = {agent: {"result": RESULT_NAMES[self._games.outcomes["result"][0]]} if over else {} for agent in places}
        observations = self._observations()
        self.agents = [agent for agent in places if not ended[agent] and not cut_short[agent]]
        return observations, rewards, ended, cut_short, infos

    def state(self) -> NDArray[np.float32]:
        return self._games.states[0].copy()  # type: ignore[no-any-return]

    def render(self) -> NDArray[np.uint8] | None:
        return self._games.render() if self.render_mode else None

    def close(self) -> None:
        self._games.close()

    def _observations(self) -> dict[str, Observation]:
        observations, masks = self._games.observations[0].copy(), self._games.action_masks[0].astype(np.int8)
        return {
            agent: {"observation": observations[self._places[agent]], "action_mask": masks[self._places[agent]]}
            for agent in self.agents
        }


def _box(array: NDArray[np.float32]) -> spaces.Box:
    return spaces.Box(-LARGEST_FEATURE, LARGEST_FEATURE, array.shape[-1:], np.float32)
