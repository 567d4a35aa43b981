"""Playing to the side's objective: whom to kill, whom to save, where to stand and when to leave."""

from microvolve.compiler import Array, compiled
from microvolve.controllers.built_in.tactician.memory import Plan
from microvolve.controllers.built_in.tactician.notes import Notes
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.reasons import KEEPING_SAFE, LEAVING
from microvolve.controllers.built_in.tactician.retreat import retreat
from microvolve.controllers.built_in.tactician.special.posts import choose_choke, take_position
from microvolve.controllers.built_in.tactician.special.senses import steer, threats_to
from microvolve.controllers.built_in.tactician.threats import reach_of
from microvolve.controllers.needs import MELEE_PX
from microvolve.controllers.shared.senses import enemies, friends, health_fraction
from microvolve.engine.geometry import direction, gap
from microvolve.engine.model.objective import OPEN, Circle
from microvolve.engine.view.objectives import is_inside, is_protected, is_wanted
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import NOBODY, Unit, World


@compiled
def must_wait(world: World, squad: Squad) -> bool:
    """Whether time is on the squad's side: it has only to stay alive, or to stay where it is."""
    objective = world.sides[squad.side].objective
    waits = world.frame < objective.survive_until or objective.frames_held < objective.frames_needed
    return objective.standing == OPEN and waits and objective.kills >= objective.kills_needed


@compiled
def _cover(world: World, squad: Squad, enemy: Unit, raider: Unit) -> int:
    """How many other enemies could shoot a unit that was attacking this one."""
    count = 0
    for other in enemies(world, squad):
        reach = reach_of(world, other, raider)
        count += other.id != enemy.id and reach > MELEE_PX and gap(other, enemy) <= reach
    return count


@compiled
def mark_quarry(world: World, squad: Squad, shared: Numbers, notes: Array[Notes], plan: Plan) -> None:
    """The enemies to be killed, and those that the enemy must protect, count as nearer unless they are well covered."""
    objective = world.sides[squad.side].objective
    for enemy in enemies(world, squad):
        if (is_wanted(world, enemy) and objective.kills < objective.kills_needed) or is_protected(world, enemy):
            cover = _cover(world, squad, enemy, world.units[squad.leader])
            notes[enemy.id].detour += int(shared.exposure * cover - shared.single_mind)
            plan.has_detours = True
    if squad.fresh and objective.kills_needed:
        squad.search_x, squad.search_y = objective.targets_x, objective.targets_y


@compiled
def _has_post_inside(world: World, squad: Squad, notes: Array[Notes], circle: Circle) -> bool:
    found = False
    for unit in friends(world, squad):
        found |= is_inside(circle, notes[unit.id].post_x, notes[unit.id].post_y)
    return found


@compiled
def hold_area(world: World, squad: Squad, parameters: Array[Numbers], notes: Array[Notes], plan: Plan) -> None:
    """Guard the objective's area once nobody is left to kill first: from a choke, if some posts there are inside."""
    objective, enemy, position = world.sides[squad.side].objective, world.sides[squad.enemy_side], plan.position
    wanted = objective.frames_held < objective.frames_needed and objective.kills >= objective.kills_needed
    if not wanted:
        position.held, position.radius = position.held and not position.radius, 0
        return
    if not position.radius and choose_choke(world, squad, parameters[squad.leader].choke_reach, plan):
        take_position(world, squad, parameters, notes, position)
    if not (position.held and _has_post_inside(world, squad, notes, objective.hold)):
        position.x, position.y, position.radius = objective.hold.x, objective.hold.y, objective.hold.radius
        position.rear, position.narrow = direction(position.x - enemy.start_x, position.y - enemy.start_y), False
        take_position(world, squad, parameters, notes, position)
    position.radius = objective.hold.radius


@compiled
def serve_objective(world: World, squad: Squad, unit: Unit, numbers: Numbers, plan: Plan) -> bool:
    """Leave when the rest is done, and keep a wounded unit out of range if the objective needs it alive."""
    objective = world.sides[squad.side].objective
    if objective.standing != OPEN:
        return False
    if objective.leaving:
        steer(world, squad, unit, objective.exit.x, objective.exit.y, LEAVING, NOBODY)
        return True
    precious = is_protected(world, unit) or world.frame < objective.survive_until
    if not precious or health_fraction(world, unit) > numbers.protect_health:
        return False
    threats = threats_to(world, squad, unit)
    if threats.margin < numbers.protect_margin:
        retreat(world, squad, unit, numbers, plan.ground, KEEPING_SAFE, threats.closest)
    return threats.margin < numbers.protect_margin
