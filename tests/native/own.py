"""A user's controller for the library's tests. It passes units between functions, and fails on request."""

from typing import Annotated

from microvolve import toolkit as kit

FATAL_HP = 13


class Parameters(kit.Record):
    danger: Annotated[float, kit.Parameter(0, 255, 40, "px", "Back away from an enemy this near")]


def weakest(world, squad, unit, target):
    for enemy in kit.around(world, squad.enemy_side, unit, kit.longest_range(world, unit)):
        if kit.in_range(world, unit, enemy) and kit.health(enemy) < kit.health(target):
            target = enemy
    return target.id, kit.gap(unit, target)


def wary(world, squad, unit, own: Parameters):
    if unit.hp == FATAL_HP and world.frame > 10_000:
        raise ValueError("an unlucky number")
    closest = kit.closest_enemy(world, squad, unit)
    if closest == kit.NOBODY or kit.mid_attack(world, unit):
        return
    chosen, gap = weakest(world, squad, unit, world.units[closest])
    target = world.units[chosen]
    if unit.cooldown > 8 and gap < own.danger:
        x, y = kit.point_away(unit, target, 48)
        kit.move(world, squad, unit, x, y, 0)
    else:
        kit.attack(world, squad, unit, target, 0)


def chatty(world, squad, unit, own: Parameters):
    print(unit.hp)
