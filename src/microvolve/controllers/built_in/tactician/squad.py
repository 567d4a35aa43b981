"""The tactician's main program: the squad gathers, and then each unit fights."""

from microvolve.compiler import Array, compiled
from microvolve.controllers.built_in.tactician.fighting import fight, keep_pledge
from microvolve.controllers.built_in.tactician.gathering import is_ahead, place_on_arc, plan_arc
from microvolve.controllers.built_in.tactician.memory import SURVEY_FRAMES, Plan, begin_plan
from microvolve.controllers.built_in.tactician.notes import Notes
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.reasons import GATHERING, TRAVELLING
from microvolve.controllers.built_in.tactician.threats import SHELTER_REACH_PX, lead_over
from microvolve.controllers.shared.commands import attack_move, explain, move, stop
from microvolve.controllers.shared.senses import (
    centre_of,
    clearance_at,
    count_hunters,
    enemies,
    friends,
    health_fraction,
    kind_of,
    longest_range,
)
from microvolve.controllers.shared.targets import nearest_by_gap, withdraw_pledges_of_the_dead
from microvolve.controllers.shared.wayfinding import in_sight
from microvolve.engine.geometry import gap, map_box, nearest_in
from microvolve.engine.model.unit_types import FIXED
from microvolve.engine.view.squad import FIGHT, SCOUT, Squad
from microvolve.engine.view.world import NOBODY, Unit, World

IN_PLACE_PX = 24
CONTACT_LOST_PX = 96  # beyond the alarm
ARRIVING_PX = 128


@compiled
def _in_contact(world: World, squad: Squad, parameters: Array[Numbers], margin: int) -> bool:
    for unit in friends(world, squad):
        enemy = nearest_by_gap(world, squad, unit)
        if world.frame - unit.hurt_frame < SURVEY_FRAMES:
            return True
        if enemy != NOBODY:
            reach = max(longest_range(world, unit), longest_range(world, world.units[enemy]))
            if gap(unit, world.units[enemy]) <= reach + parameters[unit.id].alarm + margin:
                return True
    return False


@compiled
def _can_walk_straight(world: World, unit: Unit, x: int, y: int) -> bool:
    x, y = nearest_in(map_box(world), x, y)
    return unit.flyer or (clearance_at(world, x, y) > 0 and in_sight(world, unit, unit.x, unit.y, x, y))


@compiled
def _go_to_place(world: World, squad: Squad, unit: Unit, numbers: Numbers, plan: Plan) -> int:
    """Return how far the unit is from its place. Walls may make it wait where it is, or go round to the enemy."""
    x, y, off = place_on_arc(world, unit, plan.arc, numbers)
    anchor = world.units[plan.arc.anchor]
    waits = plan.ground.walled and plan.arc.oncoming and gap(unit, anchor) < numbers.lie_in_wait
    if waits and not _can_walk_straight(world, unit, x, y):
        stop(world, squad, unit, GATHERING)
    elif not (waits or in_sight(world, unit, unit.x, unit.y, anchor.x, anchor.y)):
        x, y = anchor.x, anchor.y
        if plan.ground.walled and is_ahead(unit, plan.ground, x, y, numbers):
            x, y = plan.ground.centre_x, plan.ground.centre_y
        attack_move(world, squad, unit, x, y, GATHERING)
    elif off > IN_PLACE_PX // 2:
        move(world, squad, unit, x, y, GATHERING)
    return off


@compiled
def _gather(world: World, squad: Squad, parameters: Array[Numbers], notes: Array[Notes], plan: Plan) -> None:
    """Send each unit to its place, and charge once all are there or patience has run out. Kiters need none."""
    shared = parameters[squad.leader]
    plan_arc(world, squad, plan.arc, shared, notes)
    nearest, furthest, all_lead = ARRIVING_PX, 0, True
    for unit in friends(world, squad):
        member = squad.members[unit.id]
        if member.task != FIGHT or member.reserved or kind_of(world, unit).movement == FIXED:
            continue
        off, anchor = _go_to_place(world, squad, unit, parameters[unit.id], plan), world.units[plan.arc.anchor]
        explain(squad, unit, GATHERING, anchor.id)
        all_lead &= lead_over(world, unit, anchor, parameters[unit.id].kite_speed) > 0
        nearest, furthest = min(nearest, 0 if unit.fine_speed == 0 and not squad.fresh else off), max(furthest, off)
    plan.waited += SURVEY_FRAMES if nearest < ARRIVING_PX else 0
    formed = furthest <= IN_PLACE_PX and not plan.arc.oncoming
    if formed or plan.waited > (0 if all_lead else shared.patience):
        plan.engaged, plan.engaged_until = True, world.frame + int(shared.patience) + 6 * SURVEY_FRAMES


@compiled
def _survey(world: World, squad: Squad, parameters: Array[Numbers], notes: Array[Notes], plan: Plan) -> None:
    plan.squad_health, plan.enemy_range = 0.0, 0
    plan.ground.centre_x, plan.ground.centre_y = centre_of(world, squad.side)
    for unit in friends(world, squad):
        plan.squad_health += health_fraction(world, unit) / world.sides[squad.side].living
    for enemy in enemies(world, squad):
        reach = SHELTER_REACH_PX if kind_of(world, enemy).shelter_range else longest_range(world, enemy)
        plan.enemy_range = max(plan.enemy_range, reach)
    if not plan.engaged:
        _gather(world, squad, parameters, notes, plan)
    elif world.frame > plan.engaged_until and parameters[squad.leader].patience >= SURVEY_FRAMES:
        plan.engaged = _in_contact(world, squad, parameters, CONTACT_LOST_PX)
        plan.waited, plan.arc.anchor, plan.arc.oncoming = 0, NOBODY, False


@compiled
def decide(world: World, squad: Squad, parameters: Array[Numbers], notes: Array[Notes], plan: Plan) -> None:
    if squad.fresh:
        begin_plan(world, squad, plan)
    if not world.sides[squad.enemy_side].living or not world.sides[squad.side].living:
        return
    if not plan.engaged and world.frame % 2 == 0:
        plan.engaged = _in_contact(world, squad, parameters, 0)
    if world.frame % SURVEY_FRAMES == 0 or squad.fresh:
        _survey(world, squad, parameters, notes, plan)
    count_hunters(world, squad, squad.side)
    withdraw_pledges_of_the_dead(world, squad)
    for unit in friends(world, squad):
        member, note = squad.members[unit.id], notes[unit.id]
        keep_pledge(world, squad, unit, note)
        if member.reserved:
            note.chosen_frame = 0
        elif plan.engaged and member.task != SCOUT:
            fight(world, squad, unit, parameters[unit.id], notes, plan)
        elif member.task != FIGHT:
            move(world, squad, unit, member.goal_x, member.goal_y, TRAVELLING)
