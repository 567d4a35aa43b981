"""One frame of the common rules."""

from microvolve.compiler import compiled
from microvolve.controllers.common_rules.abilities import use_abilities
from microvolve.controllers.common_rules.reasons import FOLLOWING, SEARCHING
from microvolve.controllers.common_rules.searching import plan_search
from microvolve.controllers.shared.commands import attack_move, is_idle, last_order, move, since_command
from microvolve.controllers.shared.senses import friends, kind_of, prey_of
from microvolve.engine.combat.weapons import is_armed
from microvolve.engine.model.abilities import ARMED, HALLUCINATION, LAUNCHED, TEMPORARY
from microvolve.engine.model.unit_types import FIXED
from microvolve.engine.view.nearby import members
from microvolve.engine.view.sets import owned_by
from microvolve.engine.view.squad import FIGHT, Squad
from microvolve.engine.view.traits import is_ability_order, takes_commands, traits_of
from microvolve.engine.view.world import ATTACK, FOLLOW, NOBODY, USE, Unit, World

RULE_FRAMES = 8
FOLLOWING_FRAMES = 16
FOLLOWING_PX = 64


@compiled
def is_occupied(world: World, squad: Squad, unit: Unit) -> bool:
    """With an order that another would spoil. A mender that found its patient by itself may be called away."""
    if not takes_commands(world, unit):
        squad.members[unit.id].command.target = NOBODY
        return True
    told = is_ability_order(last_order(squad, unit)) or last_order(squad, unit) == FOLLOW
    under_way = unit.order == last_order(squad, unit) and unit.ability == squad.members[unit.id].command.ability
    return told and (under_way or since_command(world, squad, unit) <= world.latency)


@compiled
def _centre_of_the_armed(world: World, side: int) -> tuple[int, int]:
    """NOBODY twice if there are none."""
    x = y = count = 0
    for unit in members(world, owned_by(side)):
        traits = traits_of(world, unit)
        if unit.alive and traits & (ARMED | LAUNCHED | TEMPORARY | HALLUCINATION) == ARMED:
            x, y, count = x + unit.x, y + unit.y, count + 1
    return (x // count, y // count) if count else (NOBODY, NOBODY)


@compiled
def _heals_unbidden(world: World, unit: Unit) -> bool:
    kind = kind_of(world, unit)
    for ability in world.abilities[kind.first_ability : kind.first_ability + kind.ability_count]:
        if ability.automatic_within:
            return True
    return False


@compiled
def _follow_the_army(world: World, squad: Squad, unit: Unit, x: int, y: int) -> None:
    if (x - unit.x) ** 2 + (y - unit.y) ** 2 <= FOLLOWING_PX**2:
        return
    if not _heals_unbidden(world, unit):
        move(world, squad, unit, x, y, squad.first_common_reason + FOLLOWING)
    elif unit.order != USE:
        attack_move(world, squad, unit, x, y, squad.first_common_reason + FOLLOWING)


@compiled
def _search(world: World, squad: Squad, unit: Unit) -> None:
    """A script goes no further than the enemy's start, and only when idle."""
    member, reason = squad.members[unit.id], squad.first_common_reason + SEARCHING
    if last_order(squad, unit) == ATTACK:
        member.command.target = NOBODY
    if not squad.searches:
        if is_idle(world, squad, unit):
            attack_move(world, squad, unit, member.goal_x, member.goal_y, reason)
    elif unit.order != ATTACK and world.frame % RULE_FRAMES == 0:
        attack_move(world, squad, unit, squad.search_x, squad.search_y, reason)


@compiled
def _sees_prey(world: World, squad: Squad, unit: Unit) -> bool:
    """A unit that has no weapon in its present form has any enemy for prey."""
    for _ in members(world, prey_of(world, squad, unit) if is_armed(kind_of(world, unit)) else squad.enemy_side):
        return True
    return False


@compiled
def _take_charge(world: World, squad: Squad, unit: Unit, centre_x: int, centre_y: int) -> bool:
    kind = kind_of(world, unit)
    if is_occupied(world, squad, unit) or (world.frame % RULE_FRAMES == 0 and use_abilities(world, squad, unit)):
        return True
    if kind.movement == FIXED or squad.members[unit.id].task != FIGHT:
        return False
    if not kind.traits & ARMED and centre_x != NOBODY:
        if world.frame % FOLLOWING_FRAMES == 0:
            _follow_the_army(world, squad, unit, centre_x, centre_y)
        return True
    if world.foggy and not _sees_prey(world, squad, unit):
        _search(world, squad, unit)
        return True
    return kind.traits & ARMED != 0 and not is_armed(kind)  # it fights only in its other form


@compiled
def run_common_rules(world: World, squad: Squad) -> None:
    if squad.fresh or world.frame % RULE_FRAMES == 0:
        squad.centre_x, squad.centre_y = _centre_of_the_armed(world, squad.side)
        if world.foggy and squad.searches:
            plan_search(world, squad)
    for unit in friends(world, squad):
        squad.members[unit.id].reserved = False
    for unit in friends(world, squad):
        squad.members[unit.id].reserved = _take_charge(world, squad, unit, squad.centre_x, squad.centre_y)
    for unit in friends(world, squad):
        member = squad.members[unit.id]
        member.reserved |= member.command.order == FOLLOW and member.command_frame == world.frame  # by another's rule
        squad.rest_until = 0 if member.reserved else squad.rest_until
