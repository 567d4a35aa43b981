"""Which weapon a unit would use on another, and what a hit would do. Public: controllers use it too."""

import numpy as np

from microvolve.compiler import compiled
from microvolve.engine.model.unit_types import FINE, PIERCING, UnitType, Weapon
from microvolve.engine.view.sets import prey
from microvolve.engine.view.world import Unit, World

LEAST_DAMAGE = FINE // 2

_QUARTERS = np.array([[4, 4, 4], [2, 3, 4], [4, 2, 1], [4, 4, 4]])


@compiled
def weapon_of(kind: UnitType, air: bool) -> Weapon:
    return kind.air_weapon if air else kind.ground_weapon


@compiled
def weapon_against(world: World, unit: Unit, other: Unit) -> Weapon:
    """The weapon that the unit would use. Its `hits` is 0 if it has none."""
    return weapon_of(world.types[unit.type], other.flyer)


@compiled
def can_attack(world: World, unit: Unit, other: Unit) -> bool:
    return weapon_against(world, unit, other).hits > 0


@compiled
def is_armed(kind: UnitType) -> bool:
    return kind.ground_weapon.hits + kind.air_weapon.hits > 0


@compiled
def prey_for(kind: UnitType, side: int) -> int:
    """The set of a side's units that this type has a weapon for."""
    return prey(side, kind.ground_weapon.hits > 0, kind.air_weapon.hits > 0)


@compiled
def size_quarters(damage_type: int, size: int) -> int:
    """How many quarters of this type of damage a victim of this size takes."""
    return int(_QUARTERS[damage_type, size])


@compiled
def hit_losses(fine_damage: int, damage_type: int, victim: UnitType, fine_shields: int) -> tuple[int, int]:
    """The hit points and the shields that one hit takes, in 256ths."""
    damage, absorbed, armored = max(fine_damage, LEAST_DAMAGE), 0, FINE * (damage_type != PIERCING)
    if fine_shields >= FINE:
        shield_armor = victim.shield_armor * armored
        damage = damage - shield_armor if damage > shield_armor else LEAST_DAMAGE
        absorbed = min(damage, fine_shields)
    damage = max(damage - absorbed - victim.armor * armored, 0) * size_quarters(damage_type, victim.size_class) // 4
    return damage if absorbed else max(damage, LEAST_DAMAGE), absorbed
