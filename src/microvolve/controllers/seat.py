"""Running a controller: its memory, and the choice of parameters for each unit.

The simulator and the real game both call controllers through a seat.
"""

from typing import Annotated

from microvolve.compiler import Array, Grid, Record, call_routine, compiled, inlined
from microvolve.controllers.shared.senses import closest_enemy, friends
from microvolve.engine.squad import Squad
from microvolve.engine.world import MAX_TYPES, MAX_UNITS, NOBODY, Unit, World
from microvolve.limits import MAX_PARAMETERS

MAX_NOTE_WORDS = 320
MAX_PLAN_WORDS = 128 * 1024
SWITCH_FRAMES = 8


class Ticket(Record):
    """A player, as compiled code needs it for one scenario."""

    address: int
    variant: int
    parameter_count: int
    note_words: int
    set_count: int
    switches: bool  # whether some unit's parameters depend on the type that it is fighting
    set_for: Annotated[Grid[int], (MAX_TYPES, MAX_TYPES + 1)]  # by own type and enemy type; the last is none


class Plan(Record):
    words: Annotated[Array[int], MAX_PLAN_WORDS]


class Seat(Record):
    sets: Annotated[Array[int], MAX_UNITS]  # the parameter set that each unit is using
    parameters: Annotated[Array[float], MAX_UNITS * MAX_PARAMETERS]
    notes: Annotated[Array[int], MAX_UNITS * MAX_NOTE_WORDS]
    plan: Plan


@compiled
def _use_set(seat: Seat, ticket: Ticket, unit: Unit, sets: Grid[float], number: int) -> None:
    seat.sets[unit.id] = number
    for column in range(ticket.parameter_count):
        seat.parameters[unit.id * ticket.parameter_count + column] = sets[number, column]


@compiled
def admit(seat: Seat, ticket: Ticket, unit: Unit, sets: Grid[float]) -> None:
    """Give a new unit, of either side, blank notes and its type's parameters."""
    for word in range(unit.id * ticket.note_words, (unit.id + 1) * ticket.note_words):
        seat.notes[word] = 0
    _use_set(seat, ticket, unit, sets, ticket.set_for[unit.type, MAX_TYPES])


@compiled
def take_seat(seat: Seat, ticket: Ticket, world: World, squad: Squad, sets: Grid[float]) -> None:
    squad.fresh, squad.variant, squad.rest_until = True, ticket.variant, 0
    for side in world.sides:
        for unit_id in range(side.first, side.end):
            admit(seat, ticket, world.units[unit_id], sets)


@inlined
def consult(seat: Seat, ticket: Ticket, world: World, squad: Squad, sets: Grid[float]) -> None:
    """Let the controller give this frame's commands. The type being fought is that of the closest enemy."""
    if ticket.switches and world.frame % SWITCH_FRAMES == 0:
        for unit in friends(world, squad):
            enemy = closest_enemy(world, squad, unit)
            number = ticket.set_for[unit.type, MAX_TYPES if enemy == NOBODY else world.units[enemy].type]
            if number != seat.sets[unit.id]:
                _use_set(seat, ticket, unit, sets, number)
    if world.frame < squad.rest_until and world.index.changes == squad.rest_changes:
        return
    squad.rest_until = 0
    call_routine(ticket.address, (world, squad, seat.parameters[:], seat.notes[:], seat.plan))
    squad.fresh = False
