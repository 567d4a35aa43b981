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
from microvolve.controllers.shared.commands import last_order, move
from microvolve.controllers.shared.senses import around, distance, kind_of
from microvolve.controllers.shared.wayfinding import waypoint
from microvolve.engine.geometry import along
from microvolve.engine.squad import SCOUT, Squad
from microvolve.engine.world import FINE, MOVE, Unit, World

ARRIVED_PX, DISPLACED_PX = 8, 96
FLOCK_SIZE = 3


@compiled
def _sense_flock(world: World, squad: Squad, unit: Unit, radius: float, question: Question) -> None:
    """The pull towards where nearby allies are heading, the nearest counting most."""
    count, question.flock_x, question.flock_y = 0, 0.0, 0.0
    for ally in around(world, squad.side, unit, int(radius)):
        if ally.id != unit.id and distance(unit, ally) < radius:
            ahead_x, ahead_y = along(ally.course, ally.fine_speed * MAX_LOOK_AHEAD_FRAMES // FINE)
            dx, dy = ally.x + ahead_x - unit.x, ally.y + ahead_y - unit.y
            weight = (1 - distance(unit, ally) / radius) / max(math.hypot(dx, dy), 1.0)
            question.flock_x += dx * weight
            question.flock_y += dy * weight
            count += ally.fine_speed > 0
    question.flocking = count >= FLOCK_SIZE


@compiled
def travel(world: World, squad: Squad, unit: Unit, tables: Tables, note: Notes, plan: Plan) -> None:
    member, question = squad.members[unit.id], note.question
    dx, dy = member.goal_x - unit.x, member.goal_y - unit.y
    note.in_position = math.hypot(dx, dy) <= (DISPLACED_PX if note.in_position else ARRIVED_PX)
    spacing, points = grid_reach(kind_of(world, unit))
    if squad.variant == HEURISTIC or (not note.in_position and math.hypot(dx, dy) <= spacing * points):
        # The grid is too coarse to land on the slot, so the last step is a plain move.
        move(world, squad, unit, member.goal_x, member.goal_y, MOVING)
    elif note.in_position:
        if unit.order != MOVE or last_order(squad, unit) != MOVE:
            ask_towards(question, dx, dy)
            question.holding = True
            steer(world, squad, unit, tables, note, plan, IN_POSITION)
    else:
        x, y = waypoint(world, plan.wayfinder, unit, member.goal_x, member.goal_y)
        ask_towards(question, x - unit.x, y - unit.y)
        question.wary = member.task == SCOUT
        if not question.wary and math.hypot(dx, dy) > tables.flock_radius:
            _sense_flock(world, squad, unit, tables.flock_radius, question)
        steer(
            world,
            squad,
            unit,
            tables,
            note,
            plan,
            SCOUTING if question.wary else FLOCKING if question.flocking else MOVING,
        )
