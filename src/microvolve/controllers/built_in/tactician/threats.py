"""What bears on one unit: who is after it, and how soon they can hurt it."""

from typing import NamedTuple

from microvolve.compiler import compiled, inlined
from microvolve.controllers.shared.senses import around, kind_of, raw_damage, weapon_range
from microvolve.engine.combat.weapons import weapon_against
from microvolve.engine.geometry import gap
from microvolve.engine.model.abilities import DISABLED
from microvolve.engine.model.unit_types import LAUNCHING, Weapon
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import NOBODY, Unit, World

FAR = 1 << 20
# An enemy's passengers cannot be seen, so its shelters are taken to be full of riflemen.
SHELTER_REACH_PX, SHELTER_VOLLEY, SHELTER_FIRE_FRAMES = 176, 24, 16


class Threats(NamedTuple):
    closest: int  # the enemy with the least margin, or NOBODY
    margin: int
    pursuers: int  # enemies near that are attacking anyone
    volleys: int  # the damage of one attack by each enemy that is after this unit and nearly in range
    splash: int  # the widest splash that could reach it
    chaser: int  # like `closest`, among those that are after this unit and that it outranges
    chaser_margin: int


@inlined
def reach_of(world: World, enemy: Unit, unit: Unit) -> int:
    """From how far the enemy can now hurt the unit, or NOBODY if it cannot."""
    weapon = weapon_against(world, enemy, unit)
    if weapon.hits == 0:
        return SHELTER_REACH_PX if kind_of(world, enemy).shelter_range else NOBODY
    return NOBODY if enemy.status & DISABLED else weapon.range


@inlined
def warhead(world: World, unit: Unit, other: Unit) -> Weapon:
    """The weapon that does the unit's damage, which for a launcher is that of what it launches."""
    weapon = weapon_against(world, unit, other)
    return world.types[kind_of(world, unit).launches].ground_weapon if weapon.delivery == LAUNCHING else weapon


@compiled
def sense_threats(world: World, squad: Squad, unit: Unit, radius: int, shelter: int) -> Threats:
    closest, least, pursuers, volleys, splash = NOBODY, FAR, 0, 0, 0
    chaser, chaser_margin = NOBODY, FAR
    for enemy in around(world, squad.enemy_side, unit, radius):
        reach = reach_of(world, enemy, unit)
        margin = FAR if reach == NOBODY else gap(unit, enemy) - reach
        if margin < least:
            closest, least = enemy.id, margin
        if enemy.target == unit.id and margin < chaser_margin and reach < weapon_range(world, unit, enemy):
            chaser, chaser_margin = enemy.id, margin
        pursuers += (enemy.target != NOBODY) & (reach != NOBODY)
        if margin <= shelter:
            volleys += raw_damage(world, enemy, unit) if enemy.target == unit.id else 0
            splash = max(splash, warhead(world, enemy, unit).splash_outer)
            if kind_of(world, enemy).shelter_range and world.frame - unit.hurt_frame < SHELTER_FIRE_FRAMES:
                volleys += SHELTER_VOLLEY
    return Threats(closest, least, pursuers, volleys, splash, chaser, chaser_margin)


@compiled
def lead_over(world: World, unit: Unit, threat: Unit, least_speed: float) -> int:
    """How much further the unit shoots than the threat; 0 if it is too slow to make use of that."""
    if kind_of(world, unit).fine_speed < least_speed * kind_of(world, threat).fine_speed:
        return 0
    return max(weapon_range(world, unit, threat) - max(reach_of(world, threat, unit), 0), 0)


@compiled
def crowding_ally(world: World, unit: Unit, room: int) -> int:
    """An ally that one splash could hit together with this unit, or NOBODY."""
    for ally in around(world, unit.side, unit, room):
        if ally.id != unit.id and ally.flyer == unit.flyer and gap(unit, ally) < room:
            return ally.id
    return NOBODY
