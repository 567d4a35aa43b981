"""The modes away from battle: scout, move, flock and in position."""

import math

from microvolve.compiler import compiled
from microvolve.controllers.bayesian.memory import (
    FLOCKING,
    HEURISTIC,
    IN_POSITION,
    MOVING,
    SCOUTING,
    Notes,
    Plan,
)
from microvolve.controllers.bayesian.model import MAX_LOOK_AHEAD_FRAMES, Question, grid_reach
from microvolve.controllers.bayesian.steering import ask_towards, steer
from microvolve.controllers.bayesian.tables import Tables
from microvolve.controllers.shared.commands import explain, last_order, move
from microvolve.controllers.shared.senses import around, distance, kind_of
from microvolve.controllers.shared.wayfinding import waypoint
from microvolve.engine.geometry import along, square
from microvolve.engine.search import centred_in
from microvolve.engine.squad import SCOUT, Squad
from microvolve.engine.world import FINE, GROUND_UNITS, MOVE, NOBODY, Unit, World

ARRIVED_PX, DISPLACED_PX = 8, 96
ON_SLOT_PX = 1.1  # any further off, and neighbours in a line take each other for passers-by
FLOCK_SIZE = 3


@compiled
def _sense_flock(world: World, squad: Squad, unit: Unit, radius: float, question: Question) -> None:
    """The pull towards where nearby allies are heading, the nearest counting most."""
    count, question.flock_x, question.flock_y = 0, 0.0, 0.0
    for ally in around(world, squad.side, unit, int(radius)):
        if ally.id != unit.id and distance(unit, ally) < radius:
            fine_x, fine_y = along(ally.course, ally.fine_speed)
            dx = ally.x + fine_x * MAX_LOOK_AHEAD_FRAMES / FINE - unit.x
            dy = ally.y + fine_y * MAX_LOOK_AHEAD_FRAMES / FINE - unit.y
            weight = (1 - distance(unit, ally) / radius) / max(math.hypot(dx, dy), 1.0)
            question.flock_x += dx * weight
            question.flock_y += dy * weight
            count += ally.fine_speed > 0
    question.flocking = count >= FLOCK_SIZE


@compiled
def _grid_radius(world: World, unit: Unit) -> int:
    spacing, points = grid_reach(kind_of(world, unit))
    return spacing * points


@compiled
def _touching(unit: Unit) -> float:
    """The distance between centres within which the model counts a point as occupied."""
    return math.hypot(unit.right - unit.left + 1, unit.bottom - unit.top + 1)


@compiled
def _slot_is_free(world: World, squad: Squad, unit: Unit) -> bool:
    """Allies that have stepped aside do not count, or two that stood on each other's slots would wait for ever."""
    member, touching = squad.members[unit.id], _touching(unit)
    for other in centred_in(world, GROUND_UNITS, square(member.goal_x, member.goal_y, int(touching))):
        passing = other.id != unit.id and squad.members[other.id].reason != IN_POSITION
        if passing and math.hypot(other.x - member.goal_x, other.y - member.goal_y) <= touching:
            return unit.flyer
    return True


@compiled
def _formation_ahead(world: World, squad: Squad, unit: Unit, dx: int, dy: int) -> bool:
    """Whether an ally stands on its slot in the unit's way. The model would never go near enough to move it."""
    touching, length = _touching(unit), max(math.hypot(dx, dy), 1.0)
    reach = _grid_radius(world, unit) + touching
    for ally in around(world, squad.side, unit, int(reach)):
        member = squad.members[ally.id]
        ahead = ((ally.x - unit.x) * dx + (ally.y - unit.y) * dy) / length
        aside = abs((ally.x - unit.x) * dy - (ally.y - unit.y) * dx) / length
        if member.reason == IN_POSITION and 0 < ahead <= reach and aside <= touching and not (unit.flyer or ally.flyer):
            return True
    return False


@compiled
def _keep_position(world: World, squad: Squad, unit: Unit, tables: Tables, note: Notes, plan: Plan) -> None:
    member = squad.members[unit.id]
    dx, dy = member.goal_x - unit.x, member.goal_y - unit.y
    if unit.order == MOVE and last_order(squad, unit) == MOVE and unit.fine_speed > 0:
        explain(squad, unit, IN_POSITION, NOBODY)  # it finishes the step that it is taking
    elif math.hypot(dx, dy) > ON_SLOT_PX and _slot_is_free(world, squad, unit):
        move(world, squad, unit, member.goal_x, member.goal_y, IN_POSITION)
    else:
        ask_towards(note.question, dx, dy)
        note.question.holding = True
        steer(world, squad, unit, tables, note, plan, IN_POSITION)


@compiled
def _make_way(world: World, squad: Squad, unit: Unit, tables: Tables, note: Notes, plan: Plan) -> bool:
    """Scout, move or flock towards the next waypoint. Return False if the model cannot lead the unit there."""
    member, question = squad.members[unit.id], note.question
    remaining, wary = math.hypot(member.goal_x - unit.x, member.goal_y - unit.y), member.task == SCOUT
    if remaining <= _grid_radius(world, unit):
        return False  # the grid is too coarse to land on a slot
    x, y, found = waypoint(world, plan.wayfinder, unit, member.goal_x, member.goal_y, wary)
    if not found or _formation_ahead(world, squad, unit, x - unit.x, y - unit.y):
        return False
    ask_towards(question, x - unit.x, y - unit.y)
    question.wary = wary
    if not wary and remaining > tables.flock_radius:
        _sense_flock(world, squad, unit, tables.flock_radius, question)
    steer(world, squad, unit, tables, note, plan, SCOUTING if wary else FLOCKING if question.flocking else MOVING)
    return True


@compiled
def travel(world: World, squad: Squad, unit: Unit, tables: Tables, note: Notes, plan: Plan) -> None:
    member, modelled = squad.members[unit.id], squad.variant != HEURISTIC
    remaining = math.hypot(member.goal_x - unit.x, member.goal_y - unit.y)
    note.in_position = remaining <= (DISPLACED_PX if note.in_position else ARRIVED_PX)
    if modelled and note.in_position:
        _keep_position(world, squad, unit, tables, note, plan)
    elif not (modelled and _make_way(world, squad, unit, tables, note, plan)):
        move(world, squad, unit, member.goal_x, member.goal_y, MOVING)
