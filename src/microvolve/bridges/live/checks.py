"""Refusing states that make no sense, before any of them is used. Compiled code trusts all that passes."""

from microvolve.bridges.live.records import (
    ANY_STATUS,
    FIRST_KIND,
    UNKNOWN,
    Complaint,
    Fault,
    Sighting,
    SpellSighting,
)
from microvolve.bridges.live.slots import IdTable, assign, clear_table, number_of
from microvolve.compiler import Array, compiled
from microvolve.engine.view.squad import MAX_TECHS
from microvolve.engine.view.world import NOBODY, UNLOAD_ALL, World
from microvolve.limits import MAX_SIDE_UNITS

LARGEST = 2**31 - 1  # of frames, and of figures that have no limit of their own
LARGEST_ID = 2**63 - 1
MAX_VELOCITY_PX = 64
MAX_ANGLE = 1000
MAX_LIVE_LATENCY = 240


@compiled
def _within(complaint: Complaint, value: float, lowest: int, highest: int) -> bool:
    """Go on to the next field, and note its limits. NaN is within none."""
    complaint.field, complaint.lowest, complaint.highest = complaint.field + 1, lowest, highest
    return lowest <= value <= highest


@compiled
def _is_sound(world: World, seen: Sighting, complaint: Complaint) -> bool:
    """The tests are in the order of the fields. A point beyond the map is no fault in an order."""
    complaint.field = -1
    return (
        _within(complaint, seen.id, 0, LARGEST_ID)
        and _within(complaint, seen.type, 0, LARGEST)
        and _within(complaint, seen.order, 0, FIRST_KIND + UNLOAD_ALL)
        and _within(complaint, seen.tech, NOBODY, MAX_TECHS - 1)
        and _within(complaint, seen.target, NOBODY, LARGEST_ID)
        and _within(complaint, seen.carrier, NOBODY, LARGEST_ID)
        and _within(complaint, seen.status, 0, ANY_STATUS)
        and _within(complaint, seen.ammo, UNKNOWN, LARGEST)
        and _within(complaint, seen.spores, 0, LARGEST)
        and _within(complaint, seen.x, 0, world.width - 1)
        and _within(complaint, seen.y, 0, world.height - 1)
        and _within(complaint, seen.hp, 0, LARGEST)
        and _within(complaint, seen.shields, 0, LARGEST)
        and _within(complaint, seen.cooldown, 0, LARGEST)
        and _within(complaint, seen.angle, -MAX_ANGLE, MAX_ANGLE)
        and _within(complaint, seen.velocity_x, -MAX_VELOCITY_PX, MAX_VELOCITY_PX)
        and _within(complaint, seen.velocity_y, -MAX_VELOCITY_PX, MAX_VELOCITY_PX)
        and _within(complaint, seen.energy, UNKNOWN, LARGEST)
        and _within(complaint, seen.matrix, 0, LARGEST)
        and _within(complaint, seen.order_x, -LARGEST, LARGEST)
        and _within(complaint, seen.order_y, -LARGEST, LARGEST)
    )


@compiled
def fault_in_units(
    world: World, ours: Array[Sighting], theirs: Array[Sighting], given: IdTable, complaint: Complaint
) -> int:
    """`given` is work space."""
    clear_table(given)
    for side in range(2):
        sightings = theirs if side else ours
        complaint.side, complaint.highest = side, min(MAX_SIDE_UNITS, len(world.units) - given.count)
        if len(sightings) > complaint.highest:
            return Fault.TOO_MANY
        for row in range(len(sightings)):
            complaint.row = row
            if not _is_sound(world, sightings[row], complaint):
                return Fault.OUT_OF_RANGE
            if number_of(given, sightings[row].id) != NOBODY:
                return Fault.REPEATED_ID
            assign(given, given.count, sightings[row].id)
    return Fault.NONE


@compiled
def fault_in_spells(world: World, spells: Array[SpellSighting], complaint: Complaint) -> int:
    for row in range(len(spells)):
        spell, complaint.row = spells[row], row
        on_map = 0 <= spell.x < world.width and 0 <= spell.y < world.height
        if not (on_map and 0 <= spell.side <= 1 and 0 <= spell.tech < MAX_TECHS and -LARGEST <= spell.age <= LARGEST):
            return Fault.SPELL
    return Fault.NONE
