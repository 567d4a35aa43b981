"""A controller that casts and dodges. Try it on a fight with High Templar and `psionic-storm` among the upgrades."""

from microvolve import toolkit as kit

REASONS = ("attacking {subject} at {gap} px", "storming {subject} at {gap} px", "leaving a storm")
ATTACKING, STORMING, DODGING = range(len(REASONS))
STORM = kit.tech("psionic-storm")


def stormer(world, squad, unit, own: kit.Nothing):
    """Storm the first enemy that is not in a storm already, and stay out of storms."""
    if unit.order == kit.USE or not kit.takes_commands(world, unit):
        return
    if kit.danger_at(world, unit.x, unit.y, 16) == STORM:
        home = world.sides[squad.side]
        kit.move(world, squad, unit, home.start_x, home.start_y, DODGING)
        return
    if kit.can_use(world, unit, STORM):
        for enemy in kit.around(world, squad.enemy_side, unit, 256):
            if kit.danger_at(world, enemy.x, enemy.y, 0) == kit.NOBODY:
                kit.use_on(world, squad, unit, STORM, enemy, STORMING)
                return
    elif kit.use_abilities(world, squad, unit):
        return
    closest = kit.closest_enemy(world, squad, unit)
    if closest != kit.NOBODY and not kit.mid_attack(world, unit):
        kit.attack(world, squad, unit, world.units[closest], ATTACKING)
