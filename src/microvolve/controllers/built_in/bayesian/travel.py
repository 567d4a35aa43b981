"""The modes away from battle: scout, move, flock and in position."""

import math

from microvolve.compiler import compiled
from microvolve.controllers.built_in.bayesian.memory import (
    FLOCKING,
    HEURISTIC,
    IN_POSITION,
    MOVING,
    SCOUTING,
    Notes,
    Plan,
)
from microvolve.controllers.built_in.bayesian.model import (
    MAX_LOOK_AHEAD_FRAMES,
    Question,
    grid_radius,
    squared_diagonal,
)
from microvolve.controllers.built_in.bayesian.steering import ask_towards, steer
from microvolve.controllers.built_in.bayesian.tables import Tables
from microvolve.controllers.shared.arithmetic import magnitude
from microvolve.controllers.shared.commands import explain, is_idle, last_order, move, since_command
from microvolve.controllers.shared.senses import around, distance, kind_of
from microvolve.controllers.shared.wayfinding import waypoint
from microvolve.engine.chance import draw
from microvolve.engine.geometry import FULL_TURN, along, square
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.view.nearby import near
from microvolve.engine.view.squad import SCOUT, Squad
from microvolve.engine.view.world import GROUND_UNITS, MOVE, NOBODY, Unit, World

ARRIVED_PX, DISPLACED_PX = 8, 96
ON_SLOT_PX = 1.1  # any further off, and neighbours in a line take each other for passers-by
FLOCK_SIZE = 3
HALF_WIDTH = 1 / 3  # of a box, roughly, over its diagonal
TURNING_FRAMES = 12
HEADWAY_PX, PATIENCE_FRAMES, UNAIDED_FRAMES = 64, 120, 360
SIDESTEP_ODDS = 2  # a stalled unit tries a random step on one decision in this many


@compiled
def _sense_flock(world: World, squad: Squad, unit: Unit, radius: float, question: Question) -> None:
    """The pull towards where nearby allies are heading, the nearest counting most."""
    count, question.flock_x, question.flock_y = 0, 0.0, 0.0
    for ally in around(world, squad.side, unit, int(radius)):
        if ally.id != unit.id and distance(unit, ally) < radius:
            fine_x, fine_y = along(ally.course, ally.fine_speed)
            dx = ally.x + fine_x * MAX_LOOK_AHEAD_FRAMES / FINE - unit.x
            dy = ally.y + fine_y * MAX_LOOK_AHEAD_FRAMES / FINE - unit.y
            weight = (1 - distance(unit, ally) / radius) / max(magnitude(dx, dy), 1.0)
            question.flock_x += dx * weight
            question.flock_y += dy * weight
            count += ally.fine_speed > 0  # a standing formation is no flock to join
    question.flocking = count >= FLOCK_SIZE


@compiled
def _touching(world: World, unit: Unit) -> float:
    """The distance between centres within which the model counts a point as occupied."""
    return math.sqrt(squared_diagonal(kind_of(world, unit)))


@compiled
def _slot_is_free(world: World, squad: Squad, unit: Unit) -> bool:
    """Allies that have stepped aside do not count, or two that stood on each other's slots would wait for ever."""
    member, touching = squad.members[unit.id], _touching(world, unit)
    for other in near(world, GROUND_UNITS, square(member.goal_x, member.goal_y, int(touching))):
        passing = other.id != unit.id and squad.members[other.id].reason != IN_POSITION
        if passing and magnitude(other.x - member.goal_x, other.y - member.goal_y) <= touching:
            return unit.flyer
    return True


@compiled
def _first_in_the_way(world: World, squad: Squad, unit: Unit, x: int, y: int, dx: int, dy: int) -> int:
    """The id of the ally in position whose slot the unit would soon walk into from (x, y), or NOBODY."""
    length, reach = max(magnitude(dx, dy), 1.0), grid_radius(kind_of(world, unit)) + _touching(world, unit)
    first, nearest = NOBODY, reach
    for ally in near(world, squad.side, square(x, y, int(reach) + DISPLACED_PX)):
        member = squad.members[ally.id]
        ahead = ((member.goal_x - x) * dx + (member.goal_y - y) * dy) / length
        aside = abs((member.goal_x - x) * dy - (member.goal_y - y) * dx) / length
        standing = member.reason == IN_POSITION and ally.id != unit.id and not (unit.flyer or ally.flyer)
        if (
            standing
            and ARRIVED_PX < ahead < nearest
            and aside <= (_touching(world, unit) + _touching(world, ally)) * HALF_WIDTH
        ):
            first, nearest = ally.id, ahead
    return first


@compiled
def _cross_formation(world: World, squad: Squad, unit: Unit, dx: int, dy: int) -> bool:
    """The model would never go near enough to an ally in position to make it step aside, so walk at its slot.

    One with another behind it has nowhere to step, and is left to the game to walk round.
    Return False if no such ally is in the way.
    """
    ally = _first_in_the_way(world, squad, unit, unit.x, unit.y, dx, dy)
    if ally == NOBODY:
        return False
    slot = squad.members[ally]
    if _first_in_the_way(world, squad, unit, slot.goal_x, slot.goal_y, dx, dy) != NOBODY:
        slot = squad.members[unit.id]
    move(world, squad, unit, slot.goal_x, slot.goal_y, MOVING)
    return True


@compiled
def _keep_position(world: World, squad: Squad, unit: Unit, tables: Tables, note: Notes, plan: Plan) -> None:
    member = squad.members[unit.id]
    dx, dy = member.goal_x - unit.x, member.goal_y - unit.y
    if unit.order == MOVE and last_order(squad, unit) == MOVE and unit.fine_speed > 0:
        explain(squad, unit, IN_POSITION, NOBODY)  # it finishes the step that it is taking
    elif magnitude(dx, dy) > ON_SLOT_PX and _slot_is_free(world, squad, unit):
        move(world, squad, unit, member.goal_x, member.goal_y, IN_POSITION)
    else:
        ask_towards(note.question, dx, dy)
        note.question.holding = True
        steer(world, squad, unit, tables, note, plan, IN_POSITION)


@compiled
def _make_way(world: World, squad: Squad, unit: Unit, tables: Tables, note: Notes, plan: Plan) -> bool:
    """Scout, move or flock towards the next waypoint. Return False to leave the way to the game."""
    member, question = squad.members[unit.id], note.question
    remaining, wary = magnitude(member.goal_x - unit.x, member.goal_y - unit.y), member.task == SCOUT
    if remaining <= grid_radius(kind_of(world, unit)):
        return False  # the grid is too coarse to land on a slot
    x, y, found = waypoint(world, plan.wayfinder, unit, member.goal_x, member.goal_y, wary)
    if not found or _cross_formation(world, squad, unit, x - unit.x, y - unit.y):
        return found
    ask_towards(question, x - unit.x, y - unit.y)
    question.wary = wary
    if not wary and remaining > tables.flock_radius:
        _sense_flock(world, squad, unit, tables.flock_radius, question)
    steer(world, squad, unit, tables, note, plan, SCOUTING if wary else FLOCKING if question.flocking else MOVING)
    return True


@compiled
def _stalled(world: World, squad: Squad, unit: Unit) -> bool:
    """It stands well short of where it was sent, and has given up or had time to turn."""
    command = squad.members[unit.id].command
    short = command.order == MOVE and magnitude(command.x - unit.x, command.y - unit.y) > ARRIVED_PX
    waited = is_idle(world, squad, unit) or since_command(world, squad, unit) >= world.latency + TURNING_FRAMES
    return short and waited and unit.fine_speed == 0


@compiled
def _dithers(world: World, unit: Unit, note: Notes) -> bool:
    """It has stayed near one spot for long, as when two of the model's choices undo each other.

    That then holds for a while, so that the game has time to lead it out.
    """
    unaided = PATIENCE_FRAMES < world.frame - note.mark_frame <= PATIENCE_FRAMES + UNAIDED_FRAMES
    if note.in_position or (not unaided and magnitude(unit.x - note.mark_x, unit.y - note.mark_y) > HEADWAY_PX):
        note.mark_x, note.mark_y, note.mark_frame = unit.x, unit.y, world.frame
    return world.frame - note.mark_frame > PATIENCE_FRAMES


@compiled
def travel(world: World, squad: Squad, unit: Unit, tables: Tables, note: Notes, plan: Plan) -> None:
    member, modelled = squad.members[unit.id], squad.variant != HEURISTIC
    remaining = magnitude(member.goal_x - unit.x, member.goal_y - unit.y)
    note.in_position = remaining <= (DISPLACED_PX if note.in_position else ARRIVED_PX)
    dithers = _dithers(world, unit, note)
    if modelled and _stalled(world, squad, unit) and draw(squad.chance, 1, SIDESTEP_ODDS) == 1:
        # Two units that each want the other's place would otherwise face each other for ever.
        dx, dy = along(draw(squad.chance, 0, FULL_TURN - 1), grid_radius(kind_of(world, unit)))
        move(world, squad, unit, unit.x + dx, unit.y + dy, IN_POSITION if note.in_position else MOVING)
    elif modelled and note.in_position:
        _keep_position(world, squad, unit, tables, note, plan)
    elif dithers or not (modelled and _make_way(world, squad, unit, tables, note, plan)):
        move(world, squad, unit, member.goal_x, member.goal_y, MOVING)
