"""A player for somebody else's bot: unit states in and orders out, once a frame."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from microvolve import limits
from microvolve.bridges import live_view
from microvolve.bridges.bwapi.layout import ORDERS
from microvolve.bridges.slots import Entry, Kinds, Slots
from microvolve.compiler import WORD_BYTES, plain, records
from microvolve.controllers.bot import begin_playing, equip, instruct
from microvolve.controllers.definition import blame_own_code
from microvolve.controllers.players import Player, load_player, values_of
from microvolve.engine.model.unit_types import MAX_TYPES, UnitType
from microvolve.engine.terrain.surveying import survey_map
from microvolve.engine.view.map_view import WALK_CELL_PX
from microvolve.engine.view.spatial_index import link_index
from microvolve.engine.view.squad import FIGHT
from microvolve.engine.view.world import (
    ATTACK,
    CELL_PX,
    HOLD,
    MAX_UNITS,
    MOVE,
    NOBODY,
    ORDER_NAMES,
    STOP,
    Side,
    Unit,
    World,
)
from microvolve.errors import InputError, brief, check_whole_number
from microvolve.files import blame
from microvolve.names import choose
from microvolve.scenario import formations
from microvolve.scenario.schema import TASKS

LAST_FRAME = 2**31 - 1
MAX_VELOCITY_PX = 64
MAX_ANGLE = 1000


class UnitState(NamedTuple):
    """A unit as BWAPI reports it."""

    id: Hashable
    type: int | str  # BWAPI's id or name, or a name from `microvolve list`
    x: float
    y: float
    hp: float
    shields: float = 0
    cooldown: float = 0
    angle: float = 0  # radians, clockwise from east
    velocity_x: float = 0
    velocity_y: float = 0
    order: int | str = "guard"  # BWAPI's id, or "guard", "move", "attack", "attack-move", "patrol", "hold" or "stop"
    target: Hashable = None  # the id of its order's target


class Order(NamedTuple):
    unit: Hashable
    kind: str  # "move", "attack", "attack-move", "patrol", "hold" or "stop"
    target: Hashable = None  # for "attack"
    position: tuple[int, int] | None = None  # for "move", "attack-move" and "patrol"


_MEASURES = slice(UnitState._fields.index("x"), UnitState._fields.index("order"))
_MEASURE_NAMES = UnitState._fields[_MEASURES]
_ORDER_NUMBERS: dict[int | str, int] = {name: number for number, name in enumerate(ORDER_NAMES)} | ORDERS


class Pilot:
    """Plays one squad through one match, with the same compiled controller as the simulator.

    `walkable` is BWAPI's grid of 8 px cells, by [x, y]; without it the map is open. `heights` is 0, 1 or 2 for each
    32 px tile, by [x, y]; without it the map is flat. With the same `seed`, `game` and states,
    the orders are those that the simulator's first side gives in that game.
    """

    def __init__(
        self,
        player: Player,
        map_size: tuple[int, int],
        *,
        walkable: ArrayLike | None = None,
        heights: ArrayLike | None = None,
        latency: int = 2,
        seed: int = 0,
        game: int = 0,
    ) -> None:
        width, height = _pair("map_size", map_size, limits.MIN_MAP_PX, (limits.MAX_MAP_PX,) * 2)
        check_whole_number("latency", latency, 0, limits.MAX_LATENCY)
        check_whole_number("seed", seed, 0, limits.MAX_SEED)
        check_whole_number("game", game, 0, limits.MAX_SEED)
        self.policy = load_player(player)
        self._live = live_view.LiveView()
        self._world, self._squad = world, squad = self._live.world, self._live.bot.squad
        world.width, world.height, world.latency, world.frame = width, height, latency, -1
        world.units, world.types, world.sides = records(Unit, MAX_UNITS), records(UnitType, MAX_TYPES), records(Side, 2)
        cells = _walkable_cells(walkable, width, height)
        world.map = survey_map(cells, cells, _tile_heights(heights, width, height))
        world.clearance = world.map.clearance
        link_index(world, MAX_UNITS)
        equip(self._live.bot, self.policy.controller, MAX_UNITS)
        self._units, self._members = plain(world.units), plain(squad.members)
        self._units["id"], self._units["side"], world.unit_count = np.arange(MAX_UNITS), NOBODY, MAX_UNITS
        begin_playing(self._live.bot, world, 0, seed, game)
        world.unit_count = 0
        self._kinds, self._slots = Kinds(world), Slots(world)
        instruct(self._live.bot, self.policy, [])
        self._values: Any = values_of(self.policy)
        self._commands: Any = np.zeros((limits.MAX_SIDE_UNITS, 5), np.int64)
        self._goal: tuple[int, int] | None = None
        self._task, self._briefed, self._started = FIGHT, False, [False, False]
        self._lowest = np.array([0, 0, 0, 0, 0, -MAX_ANGLE, -MAX_VELOCITY_PX, -MAX_VELOCITY_PX])
        self._highest = np.array([width - 1, height - 1, *[LAST_FRAME] * 3, MAX_ANGLE, *[MAX_VELOCITY_PX] * 2])
        live_view.see.program, live_view.decide.program  # noqa: B018 (compiles them now, and not in the first frame)

    @property
    def world(self) -> World:
        """What the controller saw on the last frame. `id_of` translates its ids."""
        return self._world

    @property
    def left_alone(self) -> set[str]:
        """The names of the types met so far that microvolve does not model. Such units are ignored."""
        return self._kinds.left_alone

    def id_of(self, slot: int) -> Hashable:
        return self._slots.ids.get(slot)

    def tally(self, side: int) -> tuple[int, int]:
        """The attacks that a side (0 is ours) has been seen to start, and the damage seen on its units."""
        return int(self._live.shots[side]), int(self._live.damage_taken[side])

    def set_upgrades(self, ours: Iterable[str] = (), theirs: Iterable[str] = ()) -> None:
        """Replace both sides' upgrades, which are named as in a scenario."""
        for side, upgrades in enumerate((ours, theirs)):
            self._kinds.upgrade(side, [upgrades] if isinstance(upgrades, str) else upgrades)

    def set_goal(self, goal: tuple[int, int], task: str = "fight") -> None:
        """Send the squad to a point, to "fight", "move" or "scout". By default it fights towards the first enemies."""
        point = _pair("goal", goal, 0, (self._world.width - 1, self._world.height - 1))
        self._task, self._goal, self._briefed = TASKS.index(choose("task", task, TASKS)), point, False

    def step(self, frame: int, ours: Iterable[UnitState], theirs: Iterable[UnitState]) -> list[Order]:
        """Take the squad and the visible enemies, and return the orders that have changed. Call it every frame."""
        check_whole_number("frame", frame, int(self._world.frame) + 1, LAST_FRAME)
        sides = self._modelled(0, ours), self._modelled(1, theirs)
        states = [*sides[0].values(), *sides[1].values()]
        table = np.empty((len(states), live_view.Sighting.dtype.itemsize // WORD_BYTES))
        table[:, -len(_MEASURE_NAMES) :] = self._measures(states)
        orders = [self._order_number(state) for state in states]
        if len({state.id for state in states}) < len(states):
            raise InputError("id: two units have the same one")

        their_first = self._world.sides[1].first
        newcomers = self._slots.assign(sides[0].keys(), sides[1].keys())
        self._squad.fresh |= self._world.sides[1].first != their_first  # a plan may hold ids that have just changed
        slots = {
            entry[0]: known[entry] for known, side in zip(self._slots.by_entry, sides, strict=True) for entry in side
        }
        table[:, : -len(_MEASURE_NAMES)].T[:] = (
            list(slots.values()),
            [slot in newcomers for slot in slots.values()],
            [number for number, side in enumerate(sides) for _ in side],
            [kind for _, kind in chain(*sides)],
            orders,
            [slots.get(state.target, NOBODY) for state in states],
        )
        if len(plain(self._live.bot.places)) != len(self._kinds.specs):
            instruct(self._live.bot, self.policy, self._kinds.specs)
        sightings: Any = table.reshape(-1).view(live_view.Sighting.dtype)
        live_view.see(self._live, self._values, sightings, frame)
        if newcomers or not self._briefed:
            self._brief(newcomers)
        return self._orders() if self._goal and sides[0] else []

    def _modelled(self, side: int, states: Iterable[UnitState]) -> dict[Entry, UnitState]:
        """BWAPI gives no hit points for a unit that is cloaked and undetected, and so it counts as hidden."""
        number, label = self._kinds.number, ("ours", "theirs")[side]
        with blame(label):
            try:
                typed = [(state, number(side, state.type)) for state in states if state.hp != 0]
                entries = {(state.id, kind): state for state, kind in typed if kind is not None}
            except (AttributeError, TypeError) as error:
                raise InputError(f"must be a list of UnitState: {error}") from None
            if len(entries) < sum(kind is not None for _, kind in typed):
                raise InputError("id: two units have the same one")
            if len(entries) > limits.MAX_SIDE_UNITS:
                raise InputError(f"{len(entries)} units is over the limit of {limits.MAX_SIDE_UNITS} a side")
        return entries

    def _measures(self, states: list[Any]) -> NDArray[np.float64]:
        try:
            flat = np.fromiter(chain.from_iterable([state[_MEASURES] for state in states]), np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"{', '.join(_MEASURE_NAMES)}: must be numbers: {error}") from None
        measures = flat.reshape(-1, len(_MEASURE_NAMES))
        valid = (measures >= self._lowest) & (measures <= self._highest)
        if not valid.all():
            row, column = np.argwhere(~valid)[0]
            raise InputError(
                f"unit {states[row].id!r}: {_MEASURE_NAMES[column]} must be from {self._lowest[column]:,} "
                f"to {self._highest[column]:,}, not {measures[row, column]:g}"
            )
        return measures

    @staticmethod
    def _order_number(state: UnitState) -> int:
        """A BWAPI order that is not a fighting one, such as mining, counts as a move."""
        number = _ORDER_NUMBERS.get(state.order)
        if number is None and isinstance(state.order, str):
            with blame(f"unit {state.id!r}"):
                return ORDER_NAMES.index(choose("order", state.order, ORDER_NAMES))
        return MOVE if number is None else number

    def _brief(self, newcomers: set[int]) -> None:
        """Note where each side was first seen, and tell our units their task."""
        for number, side in enumerate(self._world.sides):
            if side.living and not self._started[number]:
                self._started[number] = True
                units = self._units[side.first : side.end]
                side.start_x, side.start_y = (units[axis][units["alive"]].sum() // side.living for axis in "xy")
        ours, theirs = self._world.sides
        if self._goal is None and self._started[1]:
            self._goal = int(theirs.start_x), int(theirs.start_y)
        if self._goal is None or not ours.living:
            return
        slots = [slot for slot in range(ours.end) if slot in newcomers or not self._briefed]
        self._members["task"][slots] = self._task
        self._members["goal_x"][slots], self._members["goal_y"][slots] = self._goal
        if self._task != FIGHT and not self._briefed:
            self._form_up(self._goal, np.flatnonzero(self._units["alive"][: ours.end]))
        self._briefed = True

    def _form_up(self, goal: tuple[int, int], slots: NDArray[np.intp]) -> None:
        world, units = self._world, self._units[slots]

        def fits(x: int, y: int) -> bool:
            on_map = 0 <= x < world.width and 0 <= y < world.height
            return bool(on_map and (world.clearance[y // CELL_PX, x // CELL_PX] > 0 or units["flyer"].all()))

        breadth = max(self._kinds.specs[number].breadth for number in units["type"])
        with suppress(InputError):  # with no room for a formation, they all make for the one point
            places = formations.slots("square", units[["x", "y"]].tolist(), goal, goal, breadth, fits)
            self._members["goal_x"][slots], self._members["goal_y"][slots] = zip(*places, strict=True)

    def _orders(self) -> list[Order]:
        with blame_own_code(self.policy.controller):
            count = live_view.decide(self._live, self._values, self._commands)
        ids = self._slots.ids
        return [
            Order(ids[slot], ORDER_NAMES[order], ids.get(target), None if order in (ATTACK, HOLD, STOP) else (x, y))
            for slot, order, target, x, y in self._commands[:count].tolist()
        ]


def _pair(name: str, pair: Sequence[int], low: int, highs: tuple[int, int]) -> tuple[int, int]:
    if not isinstance(pair, Sequence | np.ndarray) or len(pair) != 2:
        raise InputError(f"{name}: must be two whole numbers of pixels, not {brief(pair)}")
    for value, high in zip(pair, highs, strict=True):
        check_whole_number(name, value, low, high)
    return int(pair[0]), int(pair[1])


def _walkable_cells(walkable: ArrayLike | None, width: int, height: int) -> NDArray[np.bool_]:
    """By [row, column], to the end of the last tile."""
    shape, across = (width // WALK_CELL_PX, height // WALK_CELL_PX), CELL_PX // WALK_CELL_PX
    fine = np.ones(shape, bool) if walkable is None else np.asarray(walkable, bool)
    if fine.shape != shape:
        raise InputError(f"walkable: must have the shape {shape}, by [x, y] of 8 px cell, not {fine.shape}")
    columns, rows = -(-width // CELL_PX), -(-height // CELL_PX)
    padded = np.pad(fine, ((0, columns * across - shape[0]), (0, rows * across - shape[1])))
    return np.ascontiguousarray(padded.T)


def _tile_heights(heights: ArrayLike | None, width: int, height: int) -> NDArray[np.int8]:
    shape = -(-width // CELL_PX), -(-height // CELL_PX)
    levels = np.zeros(shape) if heights is None else np.asarray(heights)
    if levels.shape != shape:
        raise InputError(f"heights: must have the shape {shape}, by [x, y] of 32 px tile, not {levels.shape}")
    if not np.isin(levels, (0, 1, 2)).all():
        raise InputError("heights: must each be 0, 1 or 2, which is half of what BWAPI's getGroundHeight gives")
    return levels.T.astype(np.int8)
