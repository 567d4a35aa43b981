"""What bears on one unit: who is after it, and how soon they can hurt it."""

from typing import NamedTuple

from microvolve.compiler import compiled
from microvolve.controllers.shared.senses import around, kind_of, raw_damage, weapon_range
from microvolve.engine.combat.weapons import weapon_against
from microvolve.engine.geometry import gap
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import NOBODY, Unit, World

FAR = 1 << 20


class Threats(NamedTuple):
    closest: int  # the enemy with the least margin, or NOBODY
    margin: int
    pursuers: int  # enemies near that are attacking anyone
    volleys: int  # the damage of one attack by each enemy that is after this unit and nearly in range
    splash: int  # the widest splash that could reach it


@compiled
def sense_threats(world: World, squad: Squad, unit: Unit, radius: int, shelter: int) -> Threats:
    closest, least, pursuers, volleys, splash = NOBODY, FAR, 0, 0, 0
    for enemy in around(world, squad.enemy_side, unit, radius):
        weapon = weapon_against(world, enemy, unit)
        margin = gap(unit, enemy) - weapon.range if weapon.hits else FAR
        if margin < least:
            closest, least = enemy.id, margin
        pursuers += (enemy.target != NOBODY) & (weapon.hits > 0)
        if margin <= shelter:
            volleys += raw_damage(world, enemy, unit) if enemy.target == unit.id else 0
            splash = max(splash, weapon.splash_outer)
    return Threats(closest, least, pursuers, volleys, splash)


@compiled
def lead_over(world: World, unit: Unit, threat: Unit, least_speed: float) -> int:
    """How much further the unit shoots than the threat; 0 if it is too slow to make use of that."""
    if kind_of(world, unit).fine_speed < least_speed * kind_of(world, threat).fine_speed:
        return 0
    return max(weapon_range(world, unit, threat) - weapon_range(world, threat, unit), 0)


@compiled
def crowding_ally(world: World, unit: Unit, room: int) -> int:
    """An ally that one splash could hit together with this unit, or NOBODY."""
    for ally in around(world, unit.side, unit, room):
        if ally.id != unit.id and ally.flyer == unit.flyer and gap(unit, ally) < room:
            return ally.id
    return NOBODY
