"""A player that is a Python function from batches of observations to actions."""

import copy
import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.controllers.built_in.scripts import GUARD_SCRIPT
from microvolve.controllers.definition import Controller
from microvolve.controllers.learned.actions import CARRY_ON, HOLD_POSITION, REASONS, STEP_FRAMES
from microvolve.controllers.learned.outlook import Outlook
from microvolve.controllers.learned.surroundings import MAX_TERRAIN_RADIUS
from microvolve.engine.arena import Arena, build_arena
from microvolve.errors import InputError, MicrovolveError, brief, check_whole_number
from microvolve.files import as_text
from microvolve.limits import MAX_FRAMES
from microvolve.scenario.loading import ScenarioLike, load_scenario

IDLE = replace(GUARD_SCRIPT, reasons=REASONS)  # the compiled controller of a side whose units are agents


class Agent:
    """`function(observations, masks)` returns an action for each [game, agent]. It may leave out `masks`.

    The options are those of the environment in which it was trained. With `scenario`, it is shown every fight in the
    shapes that our side has in that one.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        name: str | None = None,
        scenario: ScenarioLike | None = None,
        frames_per_step: int = STEP_FRAMES,
        terrain_radius: int = 0,
        abilities: bool = False,
    ) -> None:
        check_whole_number("frames_per_step", frames_per_step, 1, MAX_FRAMES)
        check_whole_number("terrain_radius", terrain_radius, 0, MAX_TERRAIN_RADIUS)
        own_name = getattr(function, "__name__", type(function).__name__).strip("<>")
        self.function, self.name = function, own_name if name is None else as_text("name", name)
        self.frames_per_step, self.terrain_radius = int(frames_per_step), int(terrain_radius)
        self.abilities, self._arguments = bool(abilities), argument_count(function)
        if not self._arguments:
            raise InputError(f"{self.name}: a player that is a function must take (observations, masks)")
        self.outlooks: list[Outlook] = []  # by side, once it has met a fight
        if scenario is not None:
            self.outlooks = [Outlook.of(build_arena(load_scenario(scenario)), 0)] * 2

    @property
    def controller(self) -> Controller:
        """Its name is that of a user's code, which no stored run or policy will try to load by itself."""
        name = f"{getattr(self.function, '__module__', None) or 'agent'}.py:{self.name}"
        return replace(IDLE, name=name, summary="A Python function of observations", agent=self)

    def accustomed_to(self, arena: Arena) -> "Agent":
        """A copy that is shown this fight's shapes in any other that derives from it, as in `balance`."""
        agent = copy.copy(self)
        agent.outlooks = [Outlook.of(arena, side) for side in range(2)]
        return agent

    def choose(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[np.int64]:
        """Call the function, with arrays that it may keep or change, and check its answer."""
        try:
            answer = self.function(*(each.copy() for each in (observations, masks)[: self._arguments]))
        except MicrovolveError:
            raise
        except Exception as error:
            shapes = f"observations of shape {observations.shape} and masks of shape {masks.shape}"
            raise InputError(
                f"{self.name}: given {shapes}, it raised {type(error).__name__}: {error!s:.300}"
            ) from error
        try:
            return _checked(answer, masks)
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None


def argument_count(function: Any) -> int:
    """How many of (observations, masks) it takes: 0 if it cannot be called with either."""
    try:
        signature = inspect.signature(getattr(function, "forward", function))  # a PyTorch module hides its own
    except (TypeError, ValueError):
        return 2 * callable(function)
    for count in (2, 1):
        try:
            signature.bind(*range(count))
        except TypeError:
            continue
        return count
    return 0


def _checked(answer: Any, masks: NDArray[np.bool_]) -> NDArray[np.int64]:
    """What is chosen for a dead unit is ignored, provided that it is a number."""
    shape, count = masks.shape[:2], masks.shape[2]
    wanted = f"it must return whole numbers in the shape {shape}, one action for each game and agent"
    try:
        actions = np.asarray(answer)
    except (TypeError, ValueError, RuntimeError):
        actions = np.asarray(None)
    if actions.dtype.kind not in "iuf":
        raise InputError(f"returned {' '.join(brief(answer).split())}; {wanted}")
    if actions.shape != shape:
        raise InputError(f"returned an array of shape {actions.shape}; {wanted}")
    if actions.dtype.kind == "f":
        _refuse(~np.isfinite(actions) | (actions != np.floor(actions)), actions, "is not a whole number")
    actions = np.where(masks[..., HOLD_POSITION], actions, CARRY_ON)
    _refuse((actions < 0) | (actions >= count), actions, f"is not an action: they run from 0 to {count - 1}")
    actions = actions.astype(np.int64)
    allowed = np.take_along_axis(masks, actions[..., None], axis=2)[..., 0]
    _refuse(~allowed, actions, "is masked; choose among the actions whose mask is True")
    return actions


def _refuse(wrong: NDArray[np.bool_], actions: NDArray[Any], cause: str) -> None:
    if wrong.any():
        game, agent = np.argwhere(wrong)[0]
        raise InputError(f"returned {actions[game, agent]:g} at [{game}, {agent}], which {cause}")
