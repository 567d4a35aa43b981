"""Many games of one scenario, stepped together in one compiled call, with NumPy arrays in and out."""

from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from microvolve.bridges.learning.stepping import Environment, Episode, step_games
from microvolve.compiler import compile_together, linkable, records
from microvolve.controllers.definition import blame_own_code
from microvolve.controllers.learned.actions import HOLD_POSITION, STEP_FRAMES
from microvolve.controllers.learned.features import RELATION_COLUMNS
from microvolve.controllers.learned.outlook import Outlook
from microvolve.controllers.learned.surroundings import MAX_TERRAIN_RADIUS
from microvolve.controllers.players import Player
from microvolve.errors import InputError, check_whole_number
from microvolve.games.agents import Umpire
from microvolve.games.batch import Outcomes, Pairing
from microvolve.games.fight import pair
from microvolve.games.layouts import lay_out
from microvolve.games.match import Match, SavedMatch
from microvolve.games.parcels import pack_pairing, unpack_pairing
from microvolve.limits import MAX_FRAMES, MAX_SEED, MAX_THREADS
from microvolve.scenario.loading import SIDE_LABELS, ScenarioLike

ENVIRONMENT_VERSION = 0  # raised when observations, actions or rewards change
MAX_BATCH = 65_536
LEARNER = "guard"  # gives no commands, and so leaves its units to the agents


class Step(NamedTuple):
    observations: NDArray[np.float32]  # by [game, agent, feature]
    rewards: NDArray[np.float32]  # by [game, agent]
    terminated: NDArray[np.bool_]  # by game
    truncated: NDArray[np.bool_]


class _Options(NamedTuple):
    games: int
    both_sides: bool
    frames_per_step: int
    auto_reset: bool
    threads: int
    terrain_radius: int
    abilities: bool
    swap_ends: bool


class BatchedEnv:
    """Our units are the agents, against a player. With `both_sides`, the enemy's are agents too.

    `observations`, `action_masks` and `states` always describe the games as they stand, and each step writes over
    them. With `auto_reset`, a game that ends is replaced within the same step, and its last sight is left in
    `final_observations` and `final_states`. Without it, a game that has ended stays as it is and pays nothing.
    """

    def __init__(
        self,
        scenario: ScenarioLike,
        opponent: Player | None = None,
        *,
        games: int = 256,
        both_sides: bool = False,
        frames_per_step: int = STEP_FRAMES,
        auto_reset: bool = True,
        threads: int = 1,
        terrain_radius: int = 0,
        abilities: bool = False,
        swap_ends: bool = False,
    ) -> None:
        check_whole_number("games", games, 1, MAX_BATCH)
        check_whole_number("frames_per_step", frames_per_step, 1, MAX_FRAMES)
        check_whole_number("threads", threads, 1, MAX_THREADS)
        check_whole_number("terrain_radius", terrain_radius, 0, MAX_TERRAIN_RADIUS)
        if both_sides and opponent is not None:
            raise InputError("opponent: there is none when both sides learn")
        pairing = pair(scenario, LEARNER, LEARNER if both_sides else opponent)
        ours, theirs = ([soldier.kind.name for soldier in army] for army in pairing.arena.scenario.armies)
        if swap_ends and ours != theirs:
            raise InputError("swap_ends: the two armies must have the same units, in the same order")
        rival = pairing.theirs.controller.agent
        if rival and rival.frames_per_step % frames_per_step:
            raise InputError(f"frames_per_step: must divide the {rival.frames_per_step} of the opponent, {rival.name}")
        options = int(games), both_sides, int(frames_per_step), auto_reset, threads, int(terrain_radius)
        self._set_up(pairing, _Options(*options, bool(abilities), swap_ends))

    def _set_up(self, pairing: Pairing, options: _Options) -> None:
        self.pairing, self._options, arena = pairing, options, pairing.arena
        games, both_sides, self.frames_per_step, auto_reset, threads, terrain_radius, abilities, swap_ends = options
        self.games = games
        slots = [len(army) for army in arena.scenario.armies]
        learning = range(2 if both_sides else 1)
        self.agents = [f"{SIDE_LABELS[side]}_{slot}" for side in learning for slot in range(slots[side])]
        self._sides = np.repeat(learning, slots[: len(learning)])

        self._environment = environment = Environment()
        environment.frames, environment.auto_reset, environment.swap_ends = self.frames_per_step, auto_reset, swap_ends
        layout, types = environment.layout, len(Outlook.of(arena, 0).shown_types)
        self.unit_features = lay_out(layout, arena, list(learning), types, terrain_radius, abilities)
        layout.swapped_types = types // 2
        self.state_features, self.action_count = self.unit_features[:-RELATION_COLUMNS], int(layout.actions)
        compile_together([step_games, *pairing.programs])
        try:
            observations = np.zeros((2, games, layout.agents, layout.observation_size), np.float32)
            states = np.zeros((2, games, layout.state_size), np.float32)
            masks = np.zeros((2, games, layout.agents, layout.actions), bool)
            environment.matches = self.matches = Match.many(games)
            for match in self.matches:
                pairing.new_match(match)
            self._umpire = Umpire(arena, pairing.agents, self.matches)
        except MemoryError:
            raise InputError(f"games: there is not enough memory for {games:,} of this scenario") from None
        (self.observations, self.final_observations), (self.states, self.final_states) = observations, states
        self.action_masks = masks[0]
        self.action_masks.flags.writeable = False  # the next step relies on them to refuse actions
        environment.episodes = self._episodes = records(Episode, games)
        self._actions = np.zeros((games, layout.agents), np.int64)
        self._outputs = observations.reshape(-1), states.reshape(-1), masks.reshape(-1, layout.actions)
        self._opening = self.pairing.batch(0, np.arange(games), swap_ends=False)
        environment.values = linkable(self._opening.values)
        self._parts = np.linspace(0, games, min(threads, games) + 1).astype(int).tolist()
        self._pool = ThreadPoolExecutor(threads, "microvolve")
        self._begun = self._ready = False

    @property
    def alive(self) -> NDArray[np.bool_]:
        """By [game, agent]."""
        return self.action_masks[:, :, HOLD_POSITION]  # type: ignore[no-any-return]

    @property
    def outcomes(self) -> Outcomes:
        """The last game to have ended in each place, as in `FightResult.per_game`. A `result` of 0 is our win."""
        return self._episodes["outcome"]  # type: ignore[no-any-return]

    def reset(self, seed: int | None = None) -> NDArray[np.float32]:
        """Begin games 0, 1, 2 ... of a seed or, with none, the next games of the last. They start as `fight`'s do."""
        numbers = self._episodes["scheduled"]["number"]
        if seed is not None:
            check_whole_number("seed", seed, 0, MAX_SEED)
            self._environment.seed = seed
        if seed is None and self._begun:
            numbers += self.games
        else:
            self._episodes["scheduled"] = self._opening.schedule
        self._episodes["due"] = self._begun = True
        self._run()
        return np.asarray(self.observations)

    def step(self, actions: ArrayLike) -> Step:
        """Take an action for each [game, agent], and play `frames_per_step` frames."""
        if not self._ready:
            raise InputError("step: call reset first")
        chosen = np.asarray(actions)
        if chosen.shape != self._actions.shape or chosen.dtype.kind not in "iu":
            raise InputError(
                f"actions: must be whole numbers in the shape {self._actions.shape}, not {chosen.dtype} {chosen.shape}"
            )
        for extreme in (chosen.min(), chosen.max()):
            check_whole_number("actions", int(extreme), 0, self.action_count - 1)
        self._actions[:] = chosen
        self._umpire.ask()
        self._run()
        episodes = self._episodes
        rewards = episodes["rewards"].astype(np.float32)[:, self._sides]
        return Step(self.observations, rewards, episodes["terminated"].copy(), episodes["truncated"].copy())

    def render(self, game: int = 0) -> NDArray[np.uint8]:
        """A picture of one game, by [row, column, colour]."""
        from microvolve.bridges.learning.picture import picture_of

        check_whole_number("game", game, 0, self.games - 1)
        return picture_of(self.matches[game].game.world, self.pairing.arena)

    def close(self) -> None:
        self._pool.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        """A copy, in this process or another, goes on from the same moment as the original would."""
        return {
            "pairing": pack_pairing(self.pairing),
            "options": self._options,
            "progress": (int(self._environment.seed), self._begun, self._ready),
            "matches": [SavedMatch.of(match) for match in self.matches] if self._ready else [],
            "arrays": [self._episodes, *self._outputs],
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        self._set_up(unpack_pairing(saved["pairing"]), saved["options"])
        self._environment.seed, self._begun, self._ready = saved["progress"]
        for match, clone in zip(self.matches, saved["matches"], strict=False):
            clone.restore(match)
        for array, contents in zip([self._episodes, *self._outputs], saved["arrays"], strict=True):
            array[...] = contents

    def _run(self) -> None:
        program = step_games.program

        def run(first: int, end: int) -> None:
            program(self._environment, self._actions, *self._outputs, first, end)

        self._ready = False  # an opponent's mistake leaves the games half stepped
        with blame_own_code(self.pairing.theirs.controller):
            if len(self._parts) == 2:
                run(*self._parts)
            else:
                parts = [self._pool.submit(run, *ends) for ends in pairwise(self._parts)]
                for part in wait(parts).done:
                    part.result()
        self._ready = True
