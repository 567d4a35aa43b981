"""Playing games in step with each other, so that a player that is a Python function sees many at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import Array, linkable
from microvolve.compiler.handles import HandleArray
from microvolve.controllers.learned.agent import Agent
from microvolve.controllers.learned.outlook import Outlook, fit
from microvolve.engine.arena import Arena
from microvolve.engine.frame import RUNNING
from microvolve.games.layouts import lay_out
from microvolve.games.match import Match
from microvolve.games.seats import Matches, Seat, play_each, show_due_games, take_actions

PROGRAMS = (play_each, show_due_games, take_actions)
MOST_GAMES = 64  # at once; each needs a match, which takes longer to make than a small game takes to play
MOST_ROWS = 1_000_000  # of units, in the observations of all those games

Choices = dict[tuple[int, int], NDArray[np.int64]]
"""One game's actions, by frame and player."""


def games_at_once(arena: Arena) -> int:
    slots = [len(army) for army in arena.scenario.armies]
    return min(max(MOST_ROWS // (max(slots) * sum(slots)), 1), MOST_GAMES)


def only(match: Match) -> Any:
    """One match as an array of them."""
    array = HandleArray(Match, match._memory[:0])
    array.append(match)
    array.memory = match._memory
    return array


class Umpire:
    """Asks the agents for their actions in some matches. `agents` is by player, with None for a compiled one."""

    def __init__(self, arena: Arena, agents: Sequence[Agent | None], matches: Array[Match]) -> None:
        self._games = Matches()
        self._games.matches, self._games.count = matches, len(matches)
        self._steps = [agent.frames_per_step for agent in agents if agent]
        self._seats = [
            _SeatedAgent(arena, agent, player, swapped, len(matches))
            for player, agent in enumerate(agents)
            for swapped in (False, True)
            if agent
        ]

    def ask(self, choices: Choices | None = None) -> None:
        """Have the agents give their commands, in each game where they are due.

        `choices` is for a single game. It keeps them, so that the game goes the same way when it is played again,
        even if a function draws at random.
        """
        for seat in self._seats:
            seat.play(self._games, choices)

    def play(
        self,
        values: Any,
        seed: int,
        schedule: Any,
        outcomes: Any,
        losses: Any,
        frames: int,
        choices: Choices | None = None,
    ) -> None:
        """As `play_games`, for no more games than there are matches."""

        def play_on(beginning: Any, frames: int) -> None:
            losses[:] = 0
            play_each(self._games, values, seed, beginning, outcomes, losses, losses.shape[1] // 2, frames)

        self._games.count = len(outcomes)
        play_on(schedule, 0)
        frame = int(outcomes["frames"].max(initial=0))
        end = frame + frames
        while frame < end and (outcomes["result"] == RUNNING).any():
            self.ask(choices)
            stop = min(end, *(frame - frame % step + step for step in self._steps))
            play_on(schedule[:0], stop - frame)
            frame = stop


class _SeatedAgent:
    def __init__(self, arena: Arena, agent: Agent, player: int, swapped: bool, games: int) -> None:
        self._agent, self._seat, side = agent, Seat(), player ^ swapped
        self._real, self._wanted = Outlook.of(arena, side), agent.outlooks[side]
        self._fits = self._real.looks_like(self._wanted)
        seat, layout = self._seat, self._seat.layout
        seat.swapped, seat.frames, seat.due = swapped, agent.frames_per_step, linkable(np.zeros(games, np.int64))
        types = len(self._real.shown_types if self._fits else self._real.types)
        self._row_width = len(lay_out(layout, arena, [side], types, agent.terrain_radius, agent.abilities))
        layout.player = player
        self._observations = np.zeros((games, layout.agents, layout.observation_size), np.float32)
        self._masks = np.zeros((games, layout.agents, layout.actions), bool)
        states = np.zeros(games * layout.state_size, np.float32)
        self._outputs: Any = self._observations.reshape(-1), states, self._masks.reshape(-1, layout.actions)

    def play(self, games: Matches, choices: Choices | None) -> None:
        count = show_due_games(games, self._seat, *self._outputs)
        if not count:
            return
        kept = {} if choices is None else choices
        key = int(games.matches[0].game.world.frame), int(self._seat.layout.player)
        if key not in kept:
            kept[key] = self._choose(self._observations[:count], self._masks[:count])
        take_actions(games, self._seat, linkable(kept[key]))

    def _choose(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[np.int64]:
        if self._fits:
            return self._agent.choose(observations, masks)
        fitted = fit(observations, masks, self._real, self._wanted, self._row_width)
        actions = self._agent.choose(fitted.observations, fitted.masks)
        return np.take_along_axis(fitted.meanings, actions[..., None], axis=2)[..., 0]
