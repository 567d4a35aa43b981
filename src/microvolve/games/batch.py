"""A batch: games of one scenario between two controllers, each game with its own parameter values."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import Routine, compile_together, linkable
from microvolve.controllers.bot import equip, instruct, programs_of
from microvolve.controllers.definition import Controller, blame_own_code
from microvolve.controllers.learned.agent import IDLE, Agent
from microvolve.controllers.needs import is_met_for_either_side
from microvolve.controllers.players import values_of
from microvolve.controllers.policy import Policy
from microvolve.engine.arena import Arena
from microvolve.engine.state.game import link_game
from microvolve.games import agents
from microvolve.games.loop import Outcome, ScheduledGame, play_games
from microvolve.games.match import Match
from microvolve.games.own_fitness import Fitness
from microvolve.limits import MAX_FRAMES
from microvolve.scenario.loading import SIDE_LABELS

Outcomes: TypeAlias = NDArray[Any]  # of `loop.Outcome`

Progress = Callable[[int], None]
"""Told how many more games have finished."""

KEPT_MATCHES = 8

_local = threading.local()


@dataclass(frozen=True)
class Pairing:
    """A scenario and two players. Other values may be played in place of the policies' own."""

    arena: Arena
    ours: Policy
    theirs: Policy
    fitness: Fitness | None = None  # in place of the scenario's

    def __post_init__(self) -> None:
        """An agent keeps the shapes of the first fight that it is paired in."""
        for label, agent in zip(SIDE_LABELS, self.agents, strict=True):
            if agent and not agent.outlooks:
                policy = getattr(self, label)
                controller = replace(policy.controller, agent=agent.accustomed_to(self.arena))
                object.__setattr__(self, label, Policy(controller, name=policy.name))

    @property
    def agents(self) -> list[Agent | None]:
        """By player: the Python function that it is, if any."""
        return [self.ours.controller.agent, self.theirs.controller.agent]

    @property
    def programs(self) -> list[Routine[..., Any]]:
        """All that its games call, for `compile_together`."""
        return _programs(self.arena, self.ours.controller, self.theirs.controller)

    def new_match(self, match: Match | None = None) -> Match:
        """Give a match, or a new one, the memory for this pairing's games. This compiles whatever they need."""
        return self.instruct_bots(_equipped(self.arena, self.ours.controller, self.theirs.controller, match))

    def instruct_bots(self, match: Match) -> Match:
        for bot, policy in zip(match.bots, (self.ours, self.theirs), strict=True):
            instruct(bot, policy, self.arena.kinds)
        return match

    def batch(
        self,
        seed: int,
        numbers: Sequence[int] | NDArray[np.int64],
        ours: NDArray[np.float64] | None = None,
        theirs: NDArray[np.float64] | None = None,
        swap_ends: bool | None = None,
    ) -> "Batch":
        """The games with these numbers, shared out evenly, in order, between our candidates.

        `ours` and `theirs` are values by [candidate, set, parameter]. Their candidates take turns by game
        number, so the same number always meets the same one.
        """
        ours = values_of(self.ours)[None] if ours is None else ours
        theirs = values_of(self.theirs)[None] if theirs is None else theirs
        our_rows = ours.shape[0] * ours.shape[1]
        width = max(self.ours.controller.width, self.theirs.controller.width)
        values = np.zeros((our_rows + theirs.shape[0] * theirs.shape[1], width))
        values[:our_rows, : ours.shape[2]] = ours.reshape(our_rows, ours.shape[2])
        values[our_rows:, : theirs.shape[2]] = theirs.reshape(len(values) - our_rows, theirs.shape[2])
        schedule = np.zeros(len(numbers), ScheduledGame.dtype)
        schedule["number"] = numbers
        if self.arena.scenario.file.swap_ends if swap_ends is None else swap_ends:
            schedule["swapped"] = schedule["number"] % 2
        schedule["ours"] = np.arange(len(schedule)) * len(ours) // max(len(schedule), 1) * ours.shape[1]
        schedule["theirs"] = our_rows + schedule["number"] // 2 % len(theirs) * theirs.shape[1]
        return Batch(self, values, seed, schedule)


@dataclass(frozen=True)
class Batch:
    pairing: Pairing
    values: NDArray[np.float64]
    seed: int
    schedule: NDArray[Any]
    _choices: agents.Choices = field(default_factory=dict, init=False)  # in a game that has a match of its own

    def __len__(self) -> int:
        return len(self.schedule)

    @property
    def dtype(self) -> np.dtype[Any]:
        """Of its outcomes."""
        return outcome_dtype(self.pairing.arena.counted_types)

    @property
    def games_in_step(self) -> int:
        """If a player is a Python function, how many games it is shown at once, and otherwise 0."""
        return agents.games_at_once(self.pairing.arena) if any(self.pairing.agents) else 0

    def part(self, first: int, end: int) -> "Batch":
        return replace(self, schedule=self.schedule[first:end])

    def play(self, match: Match | None = None, frames: int = MAX_FRAMES, progress: Progress | None = None) -> Outcomes:
        """Play on this thread. A match of the pairing that is passed in is left as the last game ended.

        `progress` is only for games that are played in step. Their matches are dear to make, so they are not played
        as separate parts.
        """
        return self._run(match, self.schedule, len(self), frames, progress)

    def play_on(self, match: Match, frames: int) -> Outcomes:
        """Go on with a game that `play` left unfinished."""
        return self._run(match, self.schedule[:0], 1, frames)

    def _play_with_agents(
        self, match: Match | None, schedule: Any, outcomes: Any, losses: Any, frames: int, progress: Progress | None
    ) -> None:
        pairing, values = self.pairing, linkable(self.values)
        compile_together([*agents.PROGRAMS, *pairing.programs])
        if match:
            umpire = agents.Umpire(pairing.arena, pairing.agents, agents.only(match))
            umpire.play(
                values, self.seed, schedule, outcomes, losses, frames, self._choices if len(self) == 1 else None
            )
            return
        matches = Match.many(min(len(schedule), self.games_in_step))
        for each in matches:
            pairing.new_match(each)
        umpire = agents.Umpire(pairing.arena, pairing.agents, matches)
        for first in range(0, len(schedule), self.games_in_step):
            part = slice(first, first + self.games_in_step)
            umpire.play(values, self.seed, schedule[part], outcomes[part], losses[part], frames)
            if progress:
                progress(len(schedule[part]))

    def _run(
        self, match: Match | None, schedule: Any, count: int, frames: int, progress: Progress | None = None
    ) -> Outcomes:
        types = self.pairing.arena.counted_types
        outcomes: Any = np.zeros(count, Outcome.dtype)
        losses: Any = np.zeros((count, 2 * types), np.int64)
        with blame_own_code(self.pairing.ours.controller, self.pairing.theirs.controller):
            if self.games_in_step:
                self._play_with_agents(match, schedule, outcomes, losses, frames, progress)
            else:
                match = match or _this_threads_match(self.pairing)
                play_games(match, linkable(self.values), self.seed, schedule, outcomes, losses, types, frames)
        if not types:
            return outcomes  # type: ignore[no-any-return]
        whole = np.zeros(count, self.dtype)
        whole[list(outcomes.dtype.names)] = outcomes
        whole["losses"] = losses.astype(np.int16).view(self.dtype["losses"])[:, 0]
        return whole


@cache
def outcome_dtype(types: int) -> np.dtype[Any]:
    if not types:
        return Outcome.dtype
    losses = [(f"{player}_{number}", np.int16) for player in SIDE_LABELS for number in range(types)]
    return np.dtype(
        [*((name, Outcome.dtype[name]) for name in Outcome.dtype.names or ()), ("losses", losses)], align=True
    )


def _equipped(arena: Arena, ours: Controller, theirs: Controller, match: Match | None = None) -> Match:
    loops = [] if match else [play_games]  # an environment brings its own matches, and its own loop
    compile_together([*_programs(arena, ours, theirs), *loops])
    match = match or Match()
    link_game(match.game, arena.playable)
    for bot, controller in zip(match.bots, (ours, theirs), strict=True):
        compiled = IDLE if controller.agent else controller
        equip(bot, compiled, arena.slots, arena.assumptions, *_rules_for(arena, controller), arena.playable)
    return match


def _programs(arena: Arena, *controllers: Controller) -> list[Routine[..., Any]]:
    everyone = [each for controller in controllers for each in (controller, *controller.delegates)]
    bots = [programs_of(each, arena.assumptions, *_rules_for(arena, each)) for each in everyone]
    return [program for part in (arena.programs, *bots) for program in part.values()]


@lru_cache(KEPT_MATCHES)
def _rules_for(arena: Arena, controller: Controller) -> tuple[bool, bool]:
    """Whether the fight has a use for the common rules, and whether it meets the needs of the controller's own."""
    needs = controller.rules_needs
    return arena.needs_common_rules, bool(needs) and is_met_for_either_side(needs, arena.scenario)


def _this_threads_match(pairing: Pairing) -> Match:
    """Searches and loops of fights come back to the same few, so each thread keeps the memory for its last few."""
    if not hasattr(_local, "equipped"):
        _local.equipped = lru_cache(KEPT_MATCHES)(_equipped)
    return pairing.instruct_bots(_local.equipped(pairing.arena, pairing.ours.controller, pairing.theirs.controller))
