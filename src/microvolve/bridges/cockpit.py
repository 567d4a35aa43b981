"""Filling a controller's view of the world from what a bot has seen, in place of the engine."""

import math
from typing import Annotated

from microvolve.compiler import Array, Grid, Record, compiled
from microvolve.controllers.seat import Seat, Ticket, admit, consult
from microvolve.controllers.shared.senses import health
from microvolve.controllers.shared.targets import withdraw_pledge
from microvolve.engine.geometry import FULL_TURN, RIGHT, put
from microvolve.engine.index import add_to_index, clear_index, finish_index
from microvolve.engine.squad import FIGHT, Squad, enlist, write_command
from microvolve.engine.world import FINE, GUARD, LONG_AGO, MAX_UNITS, NOBODY, Unit, World

MAX_COOLDOWN = 255  # the game keeps it in a byte


class Sighting(Record):
    """One unit on one frame. Every field is a float, so that a table of numbers can be viewed as these."""

    slot: float  # its id in the world
    newcomer: float  # the slot was another unit's, or nobody's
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


class Cockpit(Record):
    shots: Annotated[Array[int], 2]  # by side
    damage_taken: Annotated[Array[int], 2]
    watched: Annotated[Array[int], MAX_UNITS]  # in view on the frame before
    world: World
    squad: Squad
    seat: Seat


@compiled
def _heading(angle: float) -> int:
    """From radians clockwise from east."""
    return (round(angle * FULL_TURN / (2 * math.pi)) + RIGHT) % FULL_TURN


@compiled
def _forget(world: World, squad: Squad, slot: int) -> None:
    """Drop all that the squad knows of the unit that had this slot."""
    for unit in world.units[: world.sides[0].end]:
        member = squad.members[unit.id]
        if unit.id == slot or member.promised_to == slot:
            withdraw_pledge(squad, unit)
        if member.command.target == slot:
            write_command(member.command, GUARD, NOBODY, 0, 0)
        if member.nearest == slot:
            member.nearest = NOBODY
    for member in squad.members[: world.sides[1].end]:
        member.hunters, member.hunting = 0, NOBODY  # `count_hunters` will count afresh


@compiled
def _update(cockpit: Cockpit, unit: Unit, seen: Sighting, elapsed: int) -> None:
    world = cockpit.world
    kind, health_before, cooldown_due = world.types[unit.type], health(unit), max(unit.cooldown - elapsed, 0)
    put(world, unit, int(seen.x), int(seen.y))
    unit.hp, unit.shields = math.ceil(min(seen.hp, kind.hp)), math.ceil(min(seen.shields, kind.shields))
    unit.cooldown, unit.order, unit.target = int(min(seen.cooldown, MAX_COOLDOWN)), int(seen.order), int(seen.target)
    unit.fine_speed = round(math.sqrt(seen.velocity_x**2 + seen.velocity_y**2) * FINE)
    unit.heading = _heading(seen.angle)
    unit.course = _heading(math.atan2(seen.velocity_y, seen.velocity_x)) if unit.fine_speed else unit.heading
    if cockpit.watched[unit.id] and unit.cooldown > cooldown_due:
        unit.shot_frame = world.frame
        cockpit.shots[unit.side] += 1
    if cockpit.watched[unit.id] and health(unit) < health_before:
        unit.hurt_frame = world.frame
        cockpit.damage_taken[unit.side] += health_before - health(unit)


@compiled
def see(cockpit: Cockpit, ticket: Ticket, sets: Grid[float], sightings: Array[Sighting], frame: int) -> None:
    """Make the world hold these units and no others. One that is out of view looks like one that has died."""
    world, squad = cockpit.world, cockpit.squad
    elapsed, world.frame = frame - world.frame, frame
    for unit in world.units[: world.sides[1].end]:
        cockpit.watched[unit.id], unit.alive = int(unit.alive), False
    clear_index(world)
    for seen in sightings:
        unit = world.units[int(seen.slot)]
        if seen.newcomer:
            unit.side, unit.type = int(unit.id >= world.sides[0].end), int(seen.type)
            unit.flyer, cockpit.watched[unit.id] = world.types[unit.type].flyer, 0
            unit.shot_frame = unit.hurt_frame = LONG_AGO
            _forget(world, squad, unit.id)
            enlist(squad, unit, FIGHT, NOBODY, 0)
            admit(cockpit.seat, ticket, unit, sets)
        _update(cockpit, unit, seen, elapsed)
        add_to_index(world, unit)
    finish_index(world)
    for unit in world.units[: world.sides[1].end]:
        if not unit.alive:
            unit.hp, unit.shields, unit.target = 0, 0, NOBODY


@compiled
def decide(cockpit: Cockpit, ticket: Ticket, sets: Grid[float], commands: Grid[int]) -> int:
    """Consult the controller. Write a row of unit, order, target, x and y for each command, and count them."""
    squad, count = cockpit.squad, 0
    squad.commanded_count = 0
    consult(cockpit.seat, ticket, cockpit.world, squad, sets)
    for slot in squad.commanded[: squad.commanded_count]:
        command = squad.members[slot].command
        if cockpit.world.units[slot].alive and (command.target == NOBODY or cockpit.world.units[command.target].alive):
            for column, value in enumerate((slot, command.order, command.target, command.x, command.y)):
                commands[count, column] = value
            count += 1
    return count
