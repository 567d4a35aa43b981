"""`predict`, and the `Predictor` that keeps a map and upgrades between its calls."""

import os
import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from microvolve import limits
from microvolve.bridges.live.field import Field
from microvolve.bridges.live.records import Fault
from microvolve.bridges.live.states import SIDE_NAMES, Packer, SpellState, UnitState
from microvolve.bridges.prediction.forecasting import LARGE, TO_THE_END, Forecaster, Troupe, play_out, size_up
from microvolve.bridges.prediction.staging import open_forecaster, open_stage, open_troupe, programs_for
from microvolve.bridges.setting import whole_pair
from microvolve.compiler import compile_together
from microvolve.controllers.definition import Controller, blame_own_code
from microvolve.controllers.players import Player, load_player
from microvolve.controllers.policy import Policy
from microvolve.controllers.registry import BUILT_IN_NAMES
from microvolve.engine.model.roster import new_roster, set_level, set_upgrades
from microvolve.engine.state.game import Game
from microvolve.engine.view.sets import small_fight
from microvolve.errors import InputError, brief, check_whole_number
from microvolve.files import blame
from microvolve.scenario.loading import ScenarioLike, load_scenario

USUAL_PLAYERS = ("attack-closest", "attack-closest")
USUAL_GAMES = 8
USUAL_MAP_SIZE = (limits.MAX_MAP_PX // 2,) * 2  # that of most maps for two players
KEPT_TROUPES, KEPT_PREDICTORS = 16, 4

Upgrades = tuple[Iterable[str], Iterable[str]]

_local = threading.local()


class SidePrediction(NamedTuple):
    """What becomes of one side. Each interval is a 95% one, for the mean over all the games that could be played."""

    units: int  # at the start
    value: float  # at the start: the sum of each unit's minerals and gas, times its share of its full health
    win_rate: float
    win_interval: tuple[float, float]
    value_left: float  # as a share of `value`
    value_interval: tuple[float, float]
    units_left: float
    units_interval: tuple[float, float]


class Prediction(NamedTuple):
    """The mean of several games that were played from one moment."""

    games: int
    frames: float  # the mean length of a game
    ours: SidePrediction
    theirs: SidePrediction
    left_out: frozenset[str]  # the types that were given but are not modelled

    @property
    def win_rate(self) -> float:
        """The share of the games in which only our side has units left."""
        return self.ours.win_rate

    @property
    def win_interval(self) -> tuple[float, float]:
        return self.ours.win_interval

    @property
    def lead(self) -> float:
        """Our share of value left, less theirs."""
        return self.ours.value_left - self.theirs.value_left


class _Cast(NamedTuple):
    troupe: Troupe
    policies: list[Policy]  # kept, so that no other can take their `id`
    values: list[Any]


class Predictor:
    """Predicts fights on one map. Making one prepares the map, so keep it for a match. Give each thread its own.

    The arguments that describe the map are as for a `Pilot`. A `scenario` gives own types and upgrades too.
    """

    def __init__(
        self,
        map_size: tuple[int, int] | None = None,
        *,
        walkable: ArrayLike | None = None,
        heights: ArrayLike | None = None,
        obstacles: ArrayLike = (),
        scenario: ScenarioLike | None = None,
        upgrades: Upgrades | None = None,
    ) -> None:
        given = None if scenario is None else load_scenario(scenario)
        self._field = Field.of(map_size, walkable, heights, obstacles, given)
        self._roster = new_roster(given.own_types if given else None)
        compile_together([play_out, size_up, set_level])
        self._forecaster, self._packer = Forecaster(), Packer(self._roster)
        open_forecaster(self._forecaster, self._roster, self._field.terrain)
        self._question, self._forecast = self._forecaster._memory["question"], self._forecaster._memory["forecast"]
        self._no_spells, self._upgrades = self._packer.spells(()), list[tuple[str, ...]](((), ()))
        self._stages: dict[int, Game] = {}
        self._casts: dict[tuple[int, int, int], _Cast] = {}
        self._loaded: dict[Any, Policy] = {}
        if upgrades is None and given:
            upgrades = given.file.ours.upgrades, given.file.theirs.upgrades
        self.set_upgrades(*_both("upgrades", ((), ()) if upgrades is None else upgrades))

    def set_upgrades(self, ours: Iterable[str] = (), theirs: Iterable[str] = ()) -> None:
        """Replace both sides' upgrades and techs, which are named as in a scenario."""
        for side, upgrades in enumerate((ours, theirs)):
            names = _names(upgrades)
            if names != self._upgrades[side]:
                with blame(f"upgrades: {SIDE_NAMES[side]}"):
                    set_upgrades(self._roster, side, names)
                self._upgrades[side] = names

    def predict(
        self,
        ours: Iterable[UnitState],
        theirs: Iterable[UnitState],
        *,
        players: tuple[Player, Player] = USUAL_PLAYERS,
        frames: int = TO_THE_END,
        games: int = USUAL_GAMES,
        latency: int = 0,
        seed: int = 0,
        goal: tuple[int, int] | None = None,
        spells: Iterable[SpellState] = (),
    ) -> Prediction:
        """Play `games` games from these units, each for at most `frames`. `goal` is where our units make for."""
        check_whole_number("frames", frames, 1, limits.MAX_FRAMES)
        check_whole_number("games", games, 1, limits.MAX_GAMES)
        check_whole_number("latency", latency, 0, limits.MAX_LATENCY)
        check_whole_number("seed", seed, 0, limits.MAX_SEED)
        self._question[0] = 0, 1, frames, games, latency, seed, goal is not None, *self._point(goal)
        policies = [self._policy(player) for player in _both("players", players)]
        number = self._size_up(ours, theirs, spells)
        troupe = self._troupe(policies, number)
        with blame_own_code(policies[0].controller, policies[1].controller):
            play_out(self._forecaster, self._stages[number], troupe)
        games, length, *sides = self._forecast.item()
        return Prediction(games, length, _side(*sides[0]), _side(*sides[1]), frozenset(self._packer.left_alone))

    def _point(self, goal: tuple[int, int] | None) -> tuple[int, int]:
        if goal is None:
            return 0, 0
        width, height = self._field.size
        return whole_pair("goal", goal, 0, (width - 1, height - 1))

    def _policy(self, player: Player) -> Policy:
        """A name or a file is read once."""
        if isinstance(player, Policy):
            return player
        if not isinstance(player, str | os.PathLike | Controller):
            return _load(player)
        if player not in self._loaded:
            self._loaded[player] = _load(player)
        return self._loaded[player]

    def _size_up(self, ours: Iterable[UnitState], theirs: Iterable[UnitState], spells: Iterable[SpellState]) -> int:
        packer = self._packer
        packer.forget()
        sides = packer.units(0, ours), packer.units(1, theirs)
        number = size_up(self._forecaster, sides[0], sides[1], packer.spells(spells) if spells else self._no_spells)
        if number == -Fault.EMPTY_SIDE:
            side = SIDE_NAMES[int(self._forecaster.view.world.sides[0].living > 0)]
            raise InputError(f"{side}: has no living unit of a type that microvolve models")
        if number < 0:
            raise packer.error(-number, self._forecaster.view.complaint, sides)
        return number

    def _troupe(self, policies: list[Policy], number: int) -> Troupe:
        """The last few are kept, for as long as their policies are not changed."""
        key, values = (id(policies[0]), id(policies[1]), number), [_values_now(policy) for policy in policies]
        if key not in self._casts or self._casts[key].values != values:
            for policy in policies:
                _load(policy)
            terrain, assumptions = self._field.terrain, () if number & LARGE else (small_fight,)
            compile_together(programs_for(policies, number, len(terrain.listings) > 0, assumptions))
            stage, troupe = self._stages.get(number), Troupe()
            if stage is None:
                open_stage(stage := Game(), self._roster, terrain, number)
            self._stages[number] = stage
            with blame("players"):
                open_troupe(troupe, policies, self._roster, stage, assumptions)
            if len(self._casts) == KEPT_TROUPES:
                del self._casts[next(iter(self._casts))]
            self._casts[key] = _Cast(troupe, policies, values)
        return self._casts[key].troupe


def predict(
    ours: Iterable[UnitState],
    theirs: Iterable[UnitState],
    *,
    upgrades: Upgrades | None = None,
    map_size: tuple[int, int] | None = None,
    walkable: ArrayLike | None = None,
    heights: ArrayLike | None = None,
    obstacles: ArrayLike = (),
    scenario: ScenarioLike | None = None,
    players: tuple[Player, Player] = USUAL_PLAYERS,
    frames: int = TO_THE_END,
    games: int = USUAL_GAMES,
    latency: int = 0,
    seed: int = 0,
    goal: tuple[int, int] | None = None,
    spells: Iterable[SpellState] = (),
) -> Prediction:
    """Play a moment of a fight out, as `Predictor.predict` does. With terrain, keep a `Predictor` instead."""
    if map_size is None and scenario is None:
        map_size = USUAL_MAP_SIZE
    if map_size is not None and walkable is None and heights is None and scenario is None and _is_empty(obstacles):
        predictor = _on_open_ground(whole_pair("map_size", map_size, limits.MIN_MAP_PX, (limits.MAX_MAP_PX,) * 2))
        predictor.set_upgrades(*_both("upgrades", ((), ()) if upgrades is None else upgrades))
    else:
        ground: dict[str, Any] = {"walkable": walkable, "heights": heights, "obstacles": obstacles}
        predictor = Predictor(map_size, **ground, scenario=scenario, upgrades=upgrades)
    first, second = (_afresh(player) for player in _both("players", players))
    return predictor.predict(
        ours,
        theirs,
        players=(first, second),
        frames=frames,
        games=games,
        latency=latency,
        seed=seed,
        goal=goal,
        spells=spells,
    )


def _on_open_ground(map_size: tuple[int, int]) -> Predictor:
    if not hasattr(_local, "predictor"):
        _local.predictor = lru_cache(KEPT_PREDICTORS)(Predictor)
    return _local.predictor(map_size)  # type: ignore[no-any-return]


def _afresh(player: Player) -> Player:
    """A file may have changed since a kept predictor read it."""
    if isinstance(player, Policy | Controller) or (isinstance(player, str) and player in BUILT_IN_NAMES):
        return player
    return _load(player)


def _load(player: Player) -> Policy:
    with blame("players"):
        return load_player(player)


def _values_now(policy: Policy) -> Any:
    """A policy's tables can be written to, though its arrays cannot."""
    sets = [(key, dict(changes)) for key, changes in policy.by_type.items()]
    return dict(policy.parameters), sets, [id(array) for array in policy.arrays.values()]


def _is_empty(obstacles: ArrayLike) -> bool:
    return isinstance(obstacles, tuple | list | np.ndarray) and len(obstacles) == 0


def _both(name: str, pair: Any) -> Sequence[Any]:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"{name}: must be a pair, ours and then theirs, not {brief(pair)}")
    return pair


def _names(upgrades: Any) -> tuple[str, ...]:
    names = tuple(upgrades) if isinstance(upgrades, Iterable) and not isinstance(upgrades, str) else (upgrades,)
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"upgrades: each side's must be a list of names, not {brief(upgrades)}")
    return names


def _side(units: int, value: float, wins: Any, value_left: Any, units_left: Any) -> SidePrediction:
    return SidePrediction(units, value, wins[0], wins[1:], value_left[0], value_left[1:], units_left[0], units_left[1:])
