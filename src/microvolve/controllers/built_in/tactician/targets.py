"""Whom to shoot: the enemy whose death is cheapest, counted in this unit's shots."""

import math

from microvolve.compiler import Array, compiled, inlined, not_inlined
from microvolve.controllers.built_in.tactician.notes import Notes
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.threats import warhead
from microvolve.controllers.shared.senses import (
    UNRANKED,
    around,
    expected_damage,
    kind_of,
    longest_range,
    main_weapon,
    prey_of,
    raw_damage,
    weapon_range,
)
from microvolve.controllers.shared.targets import unpledged_health
from microvolve.engine.combat.weapons import weapon_against
from microvolve.engine.geometry import gap, square
from microvolve.engine.model.abilities import UNDER_SWARM
from microvolve.engine.model.unit_types import FINE, FIXED, MELEE, SPLASH_ALL, Weapon
from microvolve.engine.view.nearby import members, near
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import AIR_UNITS, CELL_PX, GROUND_UNITS, NOBODY, Unit, World

FUTILE_COST = 1000.0  # of an enemy that is inside the minimum range, or that no shot would hit
UNREACHABLE_PX = 8192  # the detour to an enemy that cannot be reached
IMMUNE_PX = 96  # and to one that no shot would hit
LEAST_SPLASH_GAIN = 0.25


@inlined
def is_immune(world: World, unit: Unit, enemy: Unit) -> bool:
    """It is under cover that makes all of the unit's shots miss."""
    if not enemy.status & UNDER_SWARM:
        return False
    weapon = warhead(world, unit, enemy)
    return not (weapon.delivery == MELEE or weapon.sure or weapon.splash)


@inlined
def _detour(world: World, unit: Unit, enemy: Unit, note: Notes) -> int:
    walled_off = world.frame < note.unreachable_until and not unit.flyer
    return note.detour + (UNREACHABLE_PX if walled_off and gap(unit, enemy) > weapon_range(world, unit, enemy) else 0)


@not_inlined
def nearest_quarry(world: World, squad: Squad, unit: Unit, notes: Array[Notes]) -> int:
    """Of the enemies that the unit has a weapon for, the nearest once detours are counted; or NOBODY."""
    chosen, least = NOBODY, UNRANKED
    for enemy in members(world, prey_of(world, squad, unit)):
        distance = gap(unit, enemy) + _detour(world, unit, enemy, notes[enemy.id])
        distance += longest_range(world, unit) + IMMUNE_PX if is_immune(world, unit, enemy) else 0
        if distance < least:
            chosen, least = enemy.id, distance
    return chosen


@not_inlined
def _bystanders(world: World, enemy: Unit, weapon: Weapon) -> int:
    """The other enemies that a shot at this one would splash, less the friends."""
    count = -1
    for other in near(
        world, AIR_UNITS if enemy.flyer else GROUND_UNITS, square(enemy.x, enemy.y, weapon.splash_middle)
    ):
        count += 1 if other.side == enemy.side else -int(weapon.splash == SPLASH_ALL)
    return count


@compiled
def _damage_rate(world: World, unit: Unit, other: Unit) -> float:
    return raw_damage(world, unit, other) / max(weapon_against(world, unit, other).cooldown, 1)


@inlined
def _cost(world: World, squad: Squad, unit: Unit, enemy: Unit, numbers: Numbers, note: Notes) -> float:
    left, apart = unpledged_health(squad, enemy), gap(unit, enemy)
    its_weapon = main_weapon(world, enemy)
    threat = (
        its_weapon.damage
        * its_weapon.hits
        / (max(its_weapon.cooldown, 1) * max(_damage_rate(world, unit, enemy), 1e-3))
    )
    shots = (
        left
        / max(expected_damage(world, unit, enemy), 1)
        * (1 + numbers.threat_weight)
        / (1 + numbers.threat_weight * threat)
    )
    weapon = warhead(world, unit, enemy)
    if weapon.splash:
        shots /= max(1 + numbers.splash_bonus * _bystanders(world, enemy, weapon), LEAST_SPLASH_GAIN)
    cost = shots if left > 0 else numbers.overkill_cost
    cost += (
        numbers.chase_cost * max(apart - weapon_range(world, unit, enemy), 0) + numbers.distance_cost * apart
    ) / CELL_PX
    cost -= numbers.company * squad.members[enemy.id].hunters + (numbers.loyalty if unit.target == enemy.id else 0)
    cost += (1 + numbers.chase_cost) * _detour(world, unit, enemy, note) / CELL_PX
    futile = apart < weapon_against(world, unit, enemy).min_range or is_immune(world, unit, enemy)
    return cost + FUTILE_COST if futile else cost


@compiled
def choose_target(world: World, squad: Squad, unit: Unit, nearest: Unit, numbers: Numbers, notes: Array[Notes]) -> int:
    radius = max(longest_range(world, unit), gap(unit, nearest)) + int(numbers.search)
    radius = radius if kind_of(world, unit).movement != FIXED else longest_range(world, unit)
    cheapest, least = nearest.id, math.inf
    for enemy in around(world, prey_of(world, squad, unit), unit, radius):
        if gap(unit, enemy) <= radius:
            cost = _cost(world, squad, unit, enemy, numbers, notes[enemy.id])
            cheapest, least = enemy.id if cost < least else cheapest, min(least, cost)
    return cheapest


@compiled
def frames_to_land(world: World, unit: Unit, target: Unit) -> int:
    """About how long after it starts an attack does its damage."""
    weapon = weapon_against(world, unit, target)
    frames = weapon.first.strikes[max(weapon.first.strike_count - 1, 0)] + weapon.delay
    if weapon.fine_bullet_acceleration:
        frames += int(math.sqrt(2 * (gap(unit, target) + CELL_PX // 2) * FINE / weapon.fine_bullet_acceleration))
    return frames
