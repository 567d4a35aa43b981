"""Laying mines, and drawing the enemy onto them."""

from microvolve.compiler import compiled
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.reasons import LAYING, LURING
from microvolve.controllers.built_in.tactician.special.senses import steer, threats_to, triggers_mines
from microvolve.controllers.shared.ability_commands import launched_units, use_at
from microvolve.controllers.shared.commands import explain, mid_attack
from microvolve.controllers.shared.senses import around, kind_of
from microvolve.engine.geometry import along, bearing, gap
from microvolve.engine.model.abilities import Ability
from microvolve.engine.model.unit_types import FIXED
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import GUARD, HOLD, NOBODY, Unit, World

MINE_SPACING_PX = 48
FURTHEST_LURE_PX = 448  # from the pursuer to the mine


@compiled
def lay_mine(world: World, squad: Squad, unit: Unit, ability: Ability, numbers: Numbers) -> bool:
    walker = NOBODY
    for enemy in around(world, squad.enemy_side, unit, int(max(numbers.mine_reach, numbers.mine_room))):
        if gap(unit, enemy) < numbers.mine_room:
            return False
        if gap(unit, enemy) <= numbers.mine_reach and triggers_mines(world, enemy):
            walker = enemy.id
    for mine in launched_units(world):
        if mine.side == unit.side and gap(unit, mine) < MINE_SPACING_PX:
            return False
    if walker != NOBODY:
        use_at(world, squad, unit, ability.tech, unit.x, unit.y, LAYING)
        explain(squad, unit, LAYING, walker)
    return walker != NOBODY


@compiled
def lure(world: World, squad: Squad, unit: Unit, numbers: Numbers) -> bool:
    """Keep behind the mine that is nearest to a pursuer, until it has gone off."""
    threat = threats_to(world, squad, unit).closest
    if threat == NOBODY or numbers.lure == 0 or mid_attack(world, unit):
        return False
    enemy, nearest, least = world.units[threat], NOBODY, FURTHEST_LURE_PX
    stands = enemy.order == GUARD or enemy.order == HOLD or kind_of(world, enemy).movement == FIXED
    if stands or not triggers_mines(world, enemy):
        return False
    for mine in launched_units(world):
        if mine.side == unit.side and kind_of(world, mine).trigger_range and gap(mine, enemy) < least:
            nearest, least = mine.id, gap(mine, enemy)
    if nearest == NOBODY or gap(unit, enemy) >= least + numbers.lure:
        return False
    mine = world.units[nearest]
    dx, dy = along(bearing(enemy, mine), 2 * int(numbers.lure))
    steer(world, squad, unit, mine.x + dx, mine.y + dy, LURING, threat)
    return True
