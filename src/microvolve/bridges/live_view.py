"""Filling a controller's view of the world from what a bot has seen, in place of the engine."""

import math
from typing import Annotated

from microvolve.compiler import Array, Grid, Handle, Record, compiled
from microvolve.controllers.bot import Bot, consult, meet_new_units
from microvolve.controllers.shared.senses import health
from microvolve.engine.geometry import FULL_TURN, RIGHT, put
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.view.sets import classify, size_world
from microvolve.engine.view.spatial_index import rebuild_index
from microvolve.engine.view.world import LONG_AGO, MAX_UNITS, NOBODY, STOP, Unit, World

MAX_COOLDOWN = 255  # the game keeps it in a byte


class Sighting(Record):
    """One unit on one frame. Every field is a float, so that a table of numbers can be viewed as these."""

    slot: float  # its id in the world
    newcomer: float  # the slot was another unit's, or nobody's
    side: float
    type: float
    order: float
    target: float
    x: float
    y: float
    hp: float
    shields: float
    cooldown: float
    angle: float
    velocity_x: float
    velocity_y: float


class LiveView(Handle):
    shots: Annotated[Array[int], 2]  # by side
    damage_taken: Annotated[Array[int], 2]
    watched: Annotated[Array[int], MAX_UNITS]  # in view on the frame before
    world: World
    bot: Bot


@compiled
def _heading(angle: float) -> int:
    """From radians clockwise from east."""
    return (round(angle * FULL_TURN / (2 * math.pi)) + RIGHT) % FULL_TURN


@compiled
def _update(live: LiveView, unit: Unit, seen: Sighting, elapsed: int) -> None:
    world = live.world
    kind, health_before, cooldown_due = world.types[unit.type], health(unit), max(unit.cooldown - elapsed, 0)
    put(world, unit, int(seen.x), int(seen.y))
    unit.hp, unit.shields = math.ceil(min(seen.hp, kind.hp)), math.ceil(min(seen.shields, kind.shields))
    unit.cooldown, unit.order, unit.target = int(min(seen.cooldown, MAX_COOLDOWN)), int(seen.order), int(seen.target)
    unit.fine_speed = round(math.sqrt(seen.velocity_x**2 + seen.velocity_y**2) * FINE)
    unit.heading, unit.order_x, unit.order_y = _heading(seen.angle), unit.x, unit.y
    unit.course = _heading(math.atan2(seen.velocity_y, seen.velocity_x)) if unit.fine_speed else unit.heading
    if live.watched[unit.id] and unit.cooldown > cooldown_due:
        unit.shot_frame = world.frame
        live.shots[unit.side] += 1
    if live.watched[unit.id] and health(unit) < health_before:
        unit.hurt_frame = world.frame
        live.damage_taken[unit.side] += health_before - health(unit)


@compiled
def see(live: LiveView, values: Grid[float], sightings: Array[Sighting], frame: int) -> None:
    """Make the world hold these units and no others. One that is out of view looks like one that has died."""
    world = live.world
    elapsed, world.frame = frame - world.frame, frame
    world.changes += 1
    size_world(world, world.sides[1].end)
    for unit in world.units[: world.unit_count]:
        live.watched[unit.id], unit.alive = int(unit.alive), False
    for seen in sightings:
        unit = world.units[int(seen.slot)]
        if seen.newcomer:
            unit.side, unit.type, unit.serial = int(seen.side), int(seen.type), world.changes
            unit.flyer, live.watched[unit.id] = world.types[unit.type].flyer, 0
            unit.shot_frame, unit.hurt_frame, unit.carrier, unit.ability = LONG_AGO, LONG_AGO, NOBODY, NOBODY
        _update(live, unit, seen, elapsed)
        unit.alive = unit.solid = unit.seen = unit.detected = unit.targetable = True
    for unit in world.units[: world.unit_count]:
        if not unit.alive:
            unit.hp, unit.shields, unit.target = 0, 0, NOBODY
        classify(world, unit)
    rebuild_index(world)
    live.bot.squad.rest_until = 0
    meet_new_units(live.bot, world, values)


@compiled
def decide(live: LiveView, values: Grid[float], commands: Grid[int]) -> int:
    """Consult the controller. Write a row of unit, order, target, x and y for each command, and count them.

    Orders to follow, and those for abilities and transports, are left out.
    """
    squad, count = live.bot.squad, 0
    squad.commanded_count = 0
    consult(live.bot, live.world, values)
    for slot in squad.commanded[: squad.commanded_count]:
        command = squad.members[slot].command
        able = live.world.units[slot].alive and command.order <= STOP
        if able and (command.target == NOBODY or live.world.units[command.target].alive):
            for column, value in enumerate((slot, command.order, command.target, command.x, command.y)):
                commands[count, column] = value
            count += 1
    return count
