"""Translating a checked scenario into the engine's records."""

import threading
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import Assumptions, plain
from microvolve.engine import world
from microvolve.engine.frame import step
from microvolve.engine.geometry import quadrant
from microvolve.engine.index import small_fight
from microvolve.engine.obstacles import no_walls
from microvolve.engine.start import Setup, find_room
from microvolve.engine.state import Game, Rectangle
from microvolve.engine.world import CELL_PX, FAR_FROM_WALLS, FINE, NOBODY, Animation, UnitType, Weapon
from microvolve.errors import InputError
from microvolve.scenario.loading import SIDE_LABELS, Scenario
from microvolve.scenario.schema import TASKS, Map
from microvolve.scenario.specs import DAMAGE_TYPES, DELIVERIES, SIZES, AnimationSpec, UnitSpec, WeaponSpec

_local = threading.local()


@dataclass(frozen=True)
class Arena:
    """A scenario that is ready to be played."""

    scenario: Scenario
    setup: Setup
    kinds: list[UnitSpec]  # as numbered in `World.types`

    @property
    def assumptions(self) -> Assumptions:
        """What the code that plays its games may take for granted."""
        return (small_fight,) if sum(map(len, self.scenario.armies)) <= world.WORD_BITS else ()

    @cached_property
    def playable(self) -> Setup:
        """The set-up, with the engine compiled for it."""
        ground = () if self.setup.terrain.wall_count else (no_walls,)
        self.setup.step_address = step.assuming(*self.assumptions, *ground).address
        return self.setup


def scratch_game() -> Game:
    """A game that belongs to this thread, for work that is over by the time that the caller returns."""
    if not hasattr(_local, "game"):
        _local.game = Game.new()
    return _local.game  # type: ignore[no-any-return]


def build_arena(scenario: Scenario) -> Arena:
    file, setup = scenario.file, Setup.new()
    setup.max_frames, setup.latency = file.max_frames, file.latency
    setup.jitter, setup.rotation = file.jitter, file.rotation
    _fill_terrain(setup, file.map)
    kinds = _fill_armies(setup, scenario)
    crowded_out = find_room(scratch_game(), setup, _placing_order(scenario))
    if crowded_out != NOBODY:
        side = int(crowded_out >= len(scenario.armies[0]))
        soldier = [*scenario.armies[0], *scenario.armies[1]][crowded_out]
        raise InputError(
            f"{scenario.source}: {SIDE_LABELS[side]}.units[{soldier.group}]: "
            f"there is no room to place the group around {soldier.at}"
        )
    return Arena(scenario, setup, kinds)


def _placing_order(scenario: Scenario) -> Any:
    """Group by group, each from the corner that it faces away from."""
    keys = []
    for side, army in enumerate(scenario.armies):
        for soldier in army:
            across, down = quadrant.python(soldier.heading)
            keys.append((side, soldier.group, down * soldier.at[1], across * soldier.at[0]))
    return np.array(sorted(range(len(keys)), key=keys.__getitem__))


def clearance(walkable: NDArray[np.bool_]) -> NDArray[np.int8]:
    """King's moves from each cell to the nearest unwalkable one, as in `World.clearance`."""
    distances = np.zeros(walkable.shape, np.int8)
    inner = walkable
    for _ in range(FAR_FROM_WALLS):
        distances += inner
        padded = np.pad(inner, 1, constant_values=True)
        rows = padded[:-2] & padded[1:-1] & padded[2:]
        shrunk = rows[:, :-2] & rows[:, 1:-1] & rows[:, 2:]
        if np.array_equal(shrunk, inner):
            break
        inner = shrunk
    distances[inner] = FAR_FROM_WALLS
    return distances


def fill_type(kind: UnitType, spec: UnitSpec) -> None:
    _copy(spec, kind, "bwapi_id hp shields armor shield_armor flyer worker building regenerates eager")
    _copy(spec, kind, "turn_rate turret_turn_rate turret_arc sight acquisition destroy_score cost")
    kind.size_class = SIZES.index(spec.size)
    kind.left, kind.up, kind.right, kind.down = spec.box
    kind.movement = world.WALKS if spec.strides else world.GLIDES if spec.speed else world.FIXED
    kind.fine_speed, kind.fine_acceleration = _fine(spec.top_speed), _fine(spec.acceleration)
    if spec.halt_distance is not None:
        kind.fine_halt_distance = _fine(spec.halt_distance)
    elif spec.speed:
        kind.fine_halt_distance = kind.fine_speed**2 // kind.fine_acceleration // 2
    strides = [_fine(stride) for stride in spec.strides] if spec.strides else [kind.fine_speed]
    kind.stride_count = len(strides)
    plain(kind.fine_strides)[: len(strides)] = strides
    for field, weapon in spec.weapons.items():
        _fill_weapon(getattr(kind, field), weapon, cancellable=not spec.turret_turn_rate)


def _fine(pixels: float) -> int:
    return round(pixels * FINE)


def _copy(source: Any, record: Any, fields: str) -> None:
    for field in fields.split():
        record[field] = getattr(source, field)


def _fill_weapon(weapon: Weapon, spec: WeaponSpec, cancellable: bool) -> None:
    _copy(spec, weapon, "hits damage cooldown min_range range attack_angle delay")
    weapon.damage_type, weapon.delivery = (
        DAMAGE_TYPES.index(spec.damage_type),
        DELIVERIES.index(spec.delivery),
    )
    if cancellable:
        weapon.windup = spec.first.lock[0] if spec.first.lock else spec.first.strikes[-1]
    if spec.splash:
        weapon.splash = world.SPLASH_ALL if spec.friendly_fire else world.SPLASH_ENEMIES
        weapon.splash_inner, weapon.splash_middle, weapon.splash_outer = spec.splash
    if bullet := spec.bullet:
        weapon.fine_bullet_speed, weapon.fine_bullet_acceleration = (
            _fine(bullet.speed),
            _fine(bullet.acceleration),
        )
        weapon.bullet_turn_rate, weapon.bullet_lifetime = bullet.turn_rate, bullet.lifetime
        weapon.launch_forward, weapon.launch_angle = bullet.forward, bullet.angle
    _fill_animation(weapon.first, spec.first)
    _fill_animation(weapon.again, spec.repeat or spec.first)


def _fill_animation(animation: Animation, spec: AnimationSpec) -> None:
    animation.strike_count, animation.ready = len(spec.strikes), spec.ready
    plain(animation.strikes)[: len(spec.strikes)] = spec.strikes
    animation.lock_from, animation.lock_until = spec.lock or (-1, -1)


def _fill_rectangle(rectangle: Rectangle, left: int, top: int, right: int, bottom: int) -> None:
    rectangle.left, rectangle.top, rectangle.right, rectangle.bottom = left, top, right - 1, bottom - 1


def _fill_terrain(setup: Setup, ground: Map) -> None:
    """A cell counts as walkable only if all of it is."""
    (width, height), border = ground.size, ground.border
    setup.width, setup.height = width, height
    _fill_rectangle(setup.terrain.field, border, border, width - border, height - border)
    walkable = np.zeros((-(-height // CELL_PX), -(-width // CELL_PX)), bool)
    first = -(-border // CELL_PX)
    walkable[first : (height - border) // CELL_PX, first : (width - border) // CELL_PX] = True
    setup.terrain.wall_count = len(ground.walls)
    for number, (left, top, right, bottom) in enumerate(ground.walls):
        _fill_rectangle(setup.terrain.walls[number], left, top, right, bottom)
        walkable[top // CELL_PX : -(-bottom // CELL_PX), left // CELL_PX : -(-right // CELL_PX)] = False
    plain(setup.clearance)[: walkable.shape[0], : walkable.shape[1]] = clearance(walkable)


def _fill_armies(setup: Setup, scenario: Scenario) -> list[UnitSpec]:
    kinds: list[UnitSpec] = []
    recruits = iter(setup.recruits)
    first = 0
    for side, (army, table) in enumerate(zip(scenario.armies, (scenario.file.ours, scenario.file.theirs), strict=True)):
        for entry in table.units:
            group = setup.groups[setup.group_count]
            group.side, group.first, group.scatter = side, first, entry.scatter
            group.fewest, group.most = entry.count
            setup.group_count += 1
            first += entry.count[1]
        numbers: dict[str, int] = {}
        for soldier, recruit in zip(army, recruits, strict=False):
            if soldier.kind.name not in numbers:
                numbers[soldier.kind.name] = len(kinds)
                fill_type(setup.types[len(kinds)], soldier.kind)
                kinds.append(soldier.kind)
            _copy(soldier, recruit, "heading hp shields cooldown")
            recruit.type, recruit.task = numbers[soldier.kind.name], TASKS.index(soldier.task)
            recruit.x, recruit.y = soldier.at
            recruit.has_goal = soldier.goal is not None
            recruit.goal_x, recruit.goal_y = soldier.goal or (0, 0)
    setup.type_count = len(kinds)
    return kinds
