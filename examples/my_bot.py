"""A controller of one's own. Try `microvolve fight vultures-vs-zealots --ours examples/my_bot.py:skirmish`."""

from typing import Annotated

from microvolve import toolkit as kit

REASONS = ("attacking {subject} at {gap} px", "backing away from {subject} at {gap} px")
ATTACKING, BACKING_AWAY = range(len(REASONS))


class Parameters(kit.Record):
    danger: Annotated[float, kit.Parameter(0, 255, 40, "px", "Back away from an enemy this near")]
    step: Annotated[float, kit.Parameter(16, 255, 48, "px", "Length of each step back")]
    turn_back: Annotated[float, kit.Parameter(0, 31, 12, "frames", "Cooldown left on turning back to fire")]


def skirmish(world, squad, unit, own: Parameters):
    """Shoot the weakest enemy in range, and back away while reloading."""
    closest = kit.closest_enemy(world, squad, unit)
    if closest == kit.NOBODY or kit.mid_attack(world, unit):
        return
    threat = target = world.units[closest]
    if unit.cooldown > own.turn_back and kit.gap(unit, threat) < own.danger:
        x, y = kit.point_away(unit, threat, own.step)
        kit.move(world, squad, unit, x, y, BACKING_AWAY)
        kit.mention(squad, unit, threat)
        return
    for enemy in kit.around(world, squad.enemy_side, unit, kit.longest_range(world, unit)):
        if kit.in_range(world, unit, enemy) and kit.health(enemy) < kit.health(target):
            target = enemy
    kit.attack(world, squad, unit, target, ATTACKING)
