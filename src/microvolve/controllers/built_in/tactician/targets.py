"""Whom to shoot: the enemy whose death is cheapest, counted in this unit's shots."""

import math

from microvolve.compiler import compiled
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.shared.senses import expected_damage, longest_range, main_weapon, raw_damage, weapon_range
from microvolve.controllers.shared.targets import chooser, unpledged_health
from microvolve.engine.combat.weapons import weapon_against
from microvolve.engine.geometry import gap
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import CELL_PX, NOBODY, Unit, World

TOO_CLOSE_COST = 1000.0


@compiled
def _damage_rate(world: World, unit: Unit, other: Unit) -> float:
    return raw_damage(world, unit, other) / max(weapon_against(world, unit, other).cooldown, 1)


@compiled
def _cost(world: World, squad: Squad, unit: Unit, enemy: Unit, numbers: Numbers) -> float:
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
    cost = shots if left > 0 else numbers.overkill_cost
    cost += (
        numbers.chase_cost * max(apart - weapon_range(world, unit, enemy), 0) + numbers.distance_cost * apart
    ) / CELL_PX
    cost -= numbers.company * squad.members[enemy.id].hunters + (numbers.loyalty if unit.target == enemy.id else 0)
    return cost + TOO_CLOSE_COST if apart < weapon_against(world, unit, enemy).min_range else cost


_cheapest = chooser(_cost)


@compiled
def choose_target(world: World, squad: Squad, unit: Unit, nearest: Unit, numbers: Numbers) -> int:
    radius = max(longest_range(world, unit), gap(unit, nearest)) + int(numbers.search)
    cheapest = _cheapest(world, squad, unit, radius, numbers)
    return nearest.id if cheapest == NOBODY else cheapest


@compiled
def frames_to_land(world: World, unit: Unit, target: Unit) -> int:
    """About how long after it starts an attack does its damage."""
    weapon = weapon_against(world, unit, target)
    frames = weapon.first.strikes[weapon.first.strike_count - 1] + weapon.delay
    if weapon.fine_bullet_acceleration:
        frames += int(math.sqrt(2 * (gap(unit, target) + CELL_PX // 2) * FINE / weapon.fine_bullet_acceleration))
    return frames
