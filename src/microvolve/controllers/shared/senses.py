"""Questions that a controller asks about the world."""

import math
from collections.abc import Iterable

from microvolve.compiler import compiled, inlined
from microvolve.engine.combat.weapons import hit_losses, prey_for, weapon_against, weapon_of
from microvolve.engine.geometry import box_of, gap, square, squared_distance, widened
from microvolve.engine.model.unit_types import FINE, UnitType, Weapon
from microvolve.engine.view.light import is_lit
from microvolve.engine.view.nearby import members, near
from microvolve.engine.view.sets import includes, owned_by
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import CELL_PX, FOLLOW, MAX_UNITS, NOBODY, Unit, World
from microvolve.limits import MAX_MAP_PX

ANYWHERE = 2 * MAX_MAP_PX
UNRANKED = ANYWHERE * ANYWHERE * MAX_UNITS
FEW = 8  # enemies: it is quicker to look at them all than to narrow the search


@compiled
def friends(world: World, squad: Squad) -> Iterable[Unit]:
    """The squad's living units."""
    return members(world, squad.side)


@compiled
def enemies(world: World, squad: Squad) -> Iterable[Unit]:
    """The living enemies."""
    return members(world, squad.enemy_side)


@compiled
def around(world: World, side: int, unit: Unit, radius: int) -> Iterable[Unit]:
    """A side's units within `radius` of this one along each axis, edge to edge. Those in the corners are further."""
    return near(world, side, widened(box_of(unit), radius + 1))


@compiled
def kind_of(world: World, unit: Unit) -> UnitType:
    return world.types[unit.type]


@compiled
def health(unit: Unit) -> int:
    return unit.hp + unit.shields


@compiled
def full_health(world: World, unit: Unit) -> int:
    return kind_of(world, unit).hp + kind_of(world, unit).shields


@compiled
def health_fraction(world: World, unit: Unit) -> float:
    return health(unit) / full_health(world, unit)


@compiled
def top_speed(world: World, unit: Unit) -> float:
    """In pixels a frame."""
    return kind_of(world, unit).fine_speed / FINE


@compiled
def weapon_range(world: World, unit: Unit, other: Unit) -> int:
    """0 if the unit has no weapon for the other."""
    return weapon_against(world, unit, other).range


@compiled
def in_range(world: World, unit: Unit, other: Unit) -> bool:
    weapon, between = weapon_against(world, unit, other), gap(unit, other)
    return (weapon.hits > 0) & (weapon.min_range <= between) & (between <= weapon.range)


@compiled
def longest_range(world: World, unit: Unit) -> int:
    return max(kind_of(world, unit).ground_weapon.range, kind_of(world, unit).air_weapon.range)


@compiled
def frames_to_load(world: World, unit: Unit) -> int:
    """How long until a command that is given then would find the unit loaded. At 0 or less, one would now."""
    return unit.cooldown - world.latency - 1


@compiled
def main_weapon(world: World, unit: Unit) -> Weapon:
    """Its ground weapon, unless it has none."""
    return weapon_of(kind_of(world, unit), kind_of(world, unit).ground_weapon.hits == 0)


@compiled
def raw_damage(world: World, unit: Unit, other: Unit) -> int:
    """One attack's damage before armour, size and shields."""
    weapon = weapon_against(world, unit, other)
    return weapon.damage * weapon.hits


@compiled
def expected_damage(world: World, unit: Unit, other: Unit) -> int:
    """The health that one attack would take from the other unit as it is now, rounded down."""
    weapon, shields, total = weapon_against(world, unit, other), other.shields * FINE, 0
    for _ in range(weapon.hits):
        lost, absorbed = hit_losses(weapon.damage * FINE, weapon.damage_type, kind_of(world, other), shields)
        shields, total = shields - absorbed, total + lost + absorbed
    return total // FINE


@compiled
def distance(unit: Unit, other: Unit) -> float:
    """The true distance between centres. Weapon ranges are measured by `gap`."""
    return math.sqrt(squared_distance(unit, other))


@compiled
def prey_of(world: World, squad: Squad, unit: Unit) -> int:
    """The enemies that the unit has a weapon for, as a set to give to `around` in place of a side."""
    return prey_for(kind_of(world, unit), squad.enemy_side)


@compiled
def _rank(unit: Unit, enemy: Unit) -> int:
    return squared_distance(unit, enemy) * MAX_UNITS + enemy.id


@inlined
def closest_enemy(world: World, squad: Squad, unit: Unit) -> int:
    """The id of the enemy with the closest centre that the unit has a weapon for, or NOBODY."""
    member, group, least = squad.members[unit.id], prey_of(world, squad, unit), UNRANKED
    if world.sides[squad.enemy_side].living > FEW and includes(world.sets[group], member.nearest):
        for enemy in near(world, group, square(unit.x, unit.y, int(distance(unit, world.units[member.nearest])))):
            least = min(least, _rank(unit, enemy))
    else:
        for enemy in members(world, group):
            least = min(least, _rank(unit, enemy))
    member.nearest = NOBODY if least == UNRANKED else least % MAX_UNITS
    return member.nearest


@compiled
def count_hunters(world: World, squad: Squad, side: int) -> None:
    """Bring `hunters` up to date for the units that this side is attacking."""
    for unit in members(world, owned_by(side)):
        member, target = squad.members[unit.id], unit.target if unit.alive and unit.order < FOLLOW else NOBODY
        if target != member.hunting:
            if member.hunting != NOBODY:
                squad.members[member.hunting].hunters -= 1
            if target != NOBODY:
                squad.members[target].hunters += 1
            member.hunting = target


@compiled
def centre_of(world: World, side: int) -> tuple[int, int]:
    x = y = 0
    for unit in members(world, side):
        x, y = x + unit.x, y + unit.y
    count = max(world.sides[side].living, 1)
    return x // count, y // count


@compiled
def is_visible(world: World, squad: Squad, x: int, y: int) -> bool:
    """Whether the squad's side can see this point of the map, as it always can without fog."""
    return is_lit(world, squad.side, x, y)


@compiled
def clearance_at(world: World, x: int, y: int) -> int:
    """King's moves from the cell at this point of the map to the nearest unwalkable one."""
    return int(world.clearance[y // CELL_PX, x // CELL_PX])


@compiled
def cell_walkable(world: World, column: int, row: int) -> bool:
    on_map = 0 <= column * CELL_PX < world.width and 0 <= row * CELL_PX < world.height
    return on_map and world.clearance[row, column] > 0


@compiled
def cell_centre(cell: int) -> int:
    return cell * CELL_PX + CELL_PX // 2
