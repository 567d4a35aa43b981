"""Filling a World from what a bot has seen, in place of the engine."""

import math
from typing import Annotated

from microvolve.bridges.live.bwapi_orders import order_of
from microvolve.bridges.live.checks import LARGEST, fault_in_spells, fault_in_units
from microvolve.bridges.live.records import (
    HIDDEN,
    INVINCIBLE,
    LIFTED,
    SIEGED,
    UNDETECTED,
    UNIT_STATUS,
    Complaint,
    Fault,
    Sighting,
    SpellSighting,
)
from microvolve.bridges.live.slots import IdTable, assign, clear_table, number_of
from microvolve.compiler import Array, Handle, Link, Record, compiled, records
from microvolve.engine.geometry import FULL_TURN, RIGHT, along, direction, put
from microvolve.engine.model.abilities import (
    BURROWED,
    CARRIED,
    CHANGING_FORM,
    CLOAKED,
    ENSNARE,
    HALLUCINATION,
    INVISIBLE,
    LAUNCHED,
    STASIS,
    STIM,
    YIELDING,
    Action,
    Spell,
)
from microvolve.engine.model.roster import Roster
from microvolve.engine.model.unit_types import FINE, WALKS
from microvolve.engine.state.views import vacate
from microvolve.engine.view.sets import classify, size_world
from microvolve.engine.view.traits import ability_number
from microvolve.engine.view.world import (
    GUARD,
    HOLD,
    LONG_AGO,
    MAX_UNITS,
    NOBODY,
    STOP,
    WORD_BITS,
    Side,
    Unit,
    World,
)

MAX_COOLDOWN = 255  # the game keeps it in a byte
MAX_SPELLS = 128  # any more are passed over
MAX_SPORES = 9
USUAL_ENERGY = 50
STALE_FRAMES = 1440  # after which the slot of a unit that has not been seen may go to another


class Track(Record):
    """What is known of the unit in a slot, besides its record."""

    frame: int  # on which it was last reported
    watched: bool  # it was in view on the step before this one


class LiveView(Handle):
    omniscient: bool  # it shows every unit that is reported, with its energy, and not only what a player could see
    serial: int  # of the last unit to be met
    shots: Annotated[Array[int], 2]  # by side: the attacks seen to start
    damage_taken: Annotated[Array[int], 2]
    complaint: Complaint
    slots: IdTable
    given: IdTable
    tracks: Link[Array[Track]]
    roster: Link[Roster]
    world: World


def open_view(view: LiveView, roster: Roster, slots: int = MAX_UNITS) -> None:
    """Give a view its memory. The caller sets the world's size, and its map and index if anything is to read those."""
    world = view.world
    view.roster, view.tracks, world.types, world.abilities = (
        roster,
        records(Track, slots),
        roster.types,
        roster.abilities,
    )
    world.units, world.spells, world.sides = records(Unit, slots), records(Spell, MAX_SPELLS), records(Side, 2)
    world.frame = -1


@compiled
def clear_view(view: LiveView) -> None:
    """Forget every unit, for a new match."""
    clear_table(view.slots)
    view.world.frame, view.world.spell_count = -1, 0
    size_world(view.world, 0)
    for side in range(2):
        view.shots[side] = view.damage_taken[side] = view.world.sides[side].first = view.world.sides[side].end = 0


@compiled
def usual_type(view: LiveView, side: int, seen: Sighting) -> int:
    """NOBODY for a type that is not modelled."""
    numbers = view.roster.numbers
    return numbers[side, seen.type] if seen.type < numbers.shape[1] else NOBODY


@compiled
def _takes_a_slot(view: LiveView, side: int, seen: Sighting) -> bool:
    """A player sees neither what is hidden, nor what an enemy carries. One of its own with no hit points is dead."""
    kind = usual_type(view, side, seen)
    if kind == NOBODY or (side == 0 and seen.hp == 0):
        return False
    aboard = seen.status & CARRIED != 0 or (seen.carrier != NOBODY and not view.world.types[kind].traits & LAUNCHED)
    return view.omniscient or side == 0 or not (seen.status & HIDDEN or aboard)


@compiled
def _free_slot(view: LiveView) -> int:
    """The next, unless that would make every set a word longer while an old one can be spared."""
    world, count = view.world, view.slots.count
    if count % WORD_BITS and count < len(world.units):
        return count
    stalest = count
    for slot in range(count):
        absence = world.frame - view.tracks[slot].frame
        if absence > 0 and world.types[world.units[slot].type].traits & LAUNCHED:
            return slot
        if absence > (0 if count == len(world.units) else STALE_FRAMES):
            stalest = slot if stalest == count or view.tracks[slot].frame < view.tracks[stalest].frame else stalest
    return stalest


@compiled
def _keep_slots(view: LiveView, side: int, sightings: Array[Sighting]) -> None:
    for seen in sightings:
        slot = number_of(view.slots, seen.id)
        if slot != NOBODY and _takes_a_slot(view, side, seen):
            view.tracks[slot].frame = view.world.frame


@compiled
def _meet_newcomers(view: LiveView, side: int, sightings: Array[Sighting]) -> None:
    """A unit that has changed sides is a newcomer in its old slot."""
    for seen in sightings:
        slot = number_of(view.slots, seen.id)
        if _takes_a_slot(view, side, seen) and (slot == NOBODY or view.world.units[slot].side != side):
            slot = _free_slot(view) if slot == NOBODY else slot
            assign(view.slots, slot, seen.id)
            vacate(view.world, slot)
            unit, track = view.world.units[slot], view.tracks[slot]
            view.serial += 1
            unit.side, unit.serial, unit.shot_frame, unit.hurt_frame = side, view.serial, LONG_AGO, LONG_AGO
            track.frame, track.watched = view.world.frame, False


@compiled
def _present_slot(view: LiveView, unit_id: int) -> int:
    slot = number_of(view.slots, unit_id)
    return slot if slot != NOBODY and view.tracks[slot].frame == view.world.frame else NOBODY


@compiled
def _present_form(world: World, usual: int, status: int) -> int:
    kind = world.types[usual]
    changed = status & (BURROWED | SIEGED) != 0 and not kind.is_changed
    return world.types[kind.other_form if changed else usual].by_haste[
        1 + (status & STIM != 0) - (status & ENSNARE != 0)
    ]


@compiled
def heading_of(angle: float) -> int:
    """From radians clockwise from east."""
    return (round(angle * FULL_TURN / (2 * math.pi)) + RIGHT) % FULL_TURN


@compiled
def _note_figures(view: LiveView, unit: Unit, seen: Sighting, elapsed: int, alighted: bool) -> None:
    """Attacks and wounds show as changes since the last step. Health that is not known is taken to be full.

    The game also gives a cooldown to a mine that is digging in, and to a unit that has just left a transport.
    """
    world, kind = view.world, view.world.types[unit.type]
    health_before, cooldown_due = unit.hp + unit.shields, max(unit.cooldown - elapsed, 0)
    unit.hp = math.ceil(min(seen.hp, kind.hp)) if seen.hp else kind.hp
    unit.shields = math.ceil(min(seen.shields, kind.shields)) if seen.hp else kind.shields
    unit.cooldown, unit.spores = int(min(seen.cooldown, MAX_COOLDOWN)), min(seen.spores, MAX_SPORES)
    unit.energy = min(int(seen.energy) if seen.energy >= 0 else USUAL_ENERGY, kind.energy)
    unit.ammo, unit.fine_matrix = kind.ammo if seen.ammo < 0 else min(seen.ammo, kind.ammo), round(seen.matrix * FINE)
    watched, counts = view.tracks[unit.id].watched, not kind.traits & LAUNCHED
    if watched and unit.cooldown > cooldown_due and not (alighted or kind.trigger_range):
        unit.shot_frame = world.frame
        view.shots[unit.side] += counts or unit.flyer  # an interceptor's count, and a scarab is its Reaver's
    if watched and unit.hp + unit.shields < health_before:
        unit.hurt_frame = world.frame
        view.damage_taken[unit.side] += counts * (health_before - unit.hp - unit.shields)


@compiled
def _course_of(fine_x: int, fine_y: int, fine_speed: int) -> int:
    """The heading along which the game would give this velocity. Its own `direction` can be a step or two off."""
    guess, best, least = direction(fine_x, fine_y), 0, LARGEST
    for turn in (0, -1, 1, -2, 2):
        x, y = along((guess + turn) % FULL_TURN, fine_speed)
        if (x - fine_x) ** 2 + (y - fine_y) ** 2 < least:
            best, least = (guess + turn) % FULL_TURN, (x - fine_x) ** 2 + (y - fine_y) ** 2
    return best


@compiled
def _note_motion(view: LiveView, unit: Unit, seen: Sighting, moved: bool) -> None:
    """The game can leave a walker's velocity as it was when the unit stopped, so one that stands idle has none.

    One that has stopped to fire keeps it, as it does in the simulator.
    """
    fine_x, fine_y = round(seen.velocity_x * FINE), round(seen.velocity_y * FINE)
    unit.fine_speed = round(math.sqrt(seen.velocity_x * seen.velocity_x + seen.velocity_y * seen.velocity_y) * FINE)
    stands = view.tracks[unit.id].watched and not moved and unit.order in (GUARD, HOLD, STOP) and not unit.cooldown
    if stands and view.world.types[unit.type].movement == WALKS:
        unit.fine_speed = 0
    unit.heading = heading_of(seen.angle)
    unit.course = _course_of(fine_x, fine_y, unit.fine_speed) if unit.fine_speed else unit.heading


@compiled
def _note_order(view: LiveView, unit: Unit, seen: Sighting) -> None:
    world = view.world
    unit.order, unit.ability = order_of(seen)
    unit.target, unit.order_x, unit.order_y = _present_slot(view, seen.target), unit.x, unit.y
    if seen.order_x >= 0 and seen.order_y >= 0:
        unit.order_x, unit.order_y = min(int(seen.order_x), world.width - 1), min(int(seen.order_y), world.height - 1)
    number = NOBODY if unit.ability == NOBODY else ability_number(world, unit, unit.ability)
    if number != NOBODY and world.abilities[number].action in (Action.BURROW, Action.TRANSFORM):
        unit.status |= CHANGING_FORM


@compiled
def _show(view: LiveView, unit: Unit, seen: Sighting, elapsed: int) -> None:
    world = view.world
    unit.type = _present_form(world, usual_type(view, unit.side, seen), seen.status)
    kind, moved = world.types[unit.type], unit.x != int(seen.x) or unit.y != int(seen.y)
    unit.flyer = kind.flyer or seen.status & LIFTED != 0
    put(world, unit, int(seen.x), int(seen.y))
    if unit.side and not view.omniscient and (seen.hp == 0 or seen.status & UNDETECTED):
        unit.glimpsed = True
        return
    alighted = unit.status & CARRIED != 0 and seen.carrier == NOBODY
    unit.status = seen.status & UNIT_STATUS | (CLOAKED if kind.traits & INVISIBLE else 0)
    unit.carrier = _present_slot(view, seen.carrier)
    unit.alive = unit.seen = unit.detected = True
    unit.targetable = not seen.status & (STASIS | INVINCIBLE)
    _note_figures(view, unit, seen, elapsed, alighted)
    _note_order(view, unit, seen)
    _note_motion(view, unit, seen, moved)
    if unit.side and not view.omniscient:
        unit.energy, unit.status = 0, unit.status & ~HALLUCINATION


@compiled
def _show_side(view: LiveView, side: int, sightings: Array[Sighting], elapsed: int) -> None:
    for seen in sightings:
        if _takes_a_slot(view, side, seen):
            _show(view, view.world.units[number_of(view.slots, seen.id)], seen, elapsed)


@compiled
def _settle_carriage(world: World, unit: Unit) -> None:
    """A passenger needs a transport of its own side. A scarab or an interceptor whose launcher is unseen is its own."""
    kind = world.types[unit.type]
    if kind.traits & LAUNCHED:
        unit.carrier = NOBODY if kind.trigger_range else unit.id if unit.carrier == NOBODY else unit.carrier
        unit.targetable &= unit.flyer or kind.trigger_range > 0
    elif unit.carrier != NOBODY or unit.status & CARRIED:
        carrier = world.units[unit.id if unit.carrier == NOBODY else unit.carrier]
        holder = world.types[carrier.type]
        unit.status |= CARRIED
        unit.alive = holder.room > 0 and kind.room == 0 and carrier.side == unit.side
        if holder.shelter_range and kind.sheltered_form != NOBODY:
            unit.type = kind.sheltered_form
    unit.targetable &= not unit.status & CARRIED
    unit.solid = not (unit.flyer or (kind.traits | unit.status) & (CARRIED | BURROWED | YIELDING))


@compiled
def _show_spells(view: LiveView, spells: Array[SpellSighting]) -> None:
    world = view.world
    world.spell_count = 0
    for seen in spells[:MAX_SPELLS]:
        for number in range(len(world.abilities)):
            if world.abilities[number].tech == seen.tech:
                spell = world.spells[world.spell_count]
                spell.ability, spell.side, spell.caster, spell.target = number, seen.side, NOBODY, NOBODY
                spell.x, spell.y, spell.from_x, spell.from_y = seen.x, seen.y, seen.x, seen.y
                spell.released, spell.landed, spell.land_frame = True, seen.age >= 0, world.frame - seen.age
                world.spell_count += 1
                break


@compiled
def see(
    view: LiveView, frame: int, ours: Array[Sighting], theirs: Array[Sighting], spells: Array[SpellSighting]
) -> int:
    """Make the world hold these units and no others. Return 0, or the negative of a `Fault`.

    A unit that is out of view looks like one that has died. Those of the first frames take the slots from 0, ours and
    then theirs, as in the simulator. The index of places is the caller's to rebuild.
    """
    world = view.world
    if not world.frame < frame <= LARGEST:
        return -Fault.FRAME
    fault = fault_in_units(world, ours, theirs, view.given, view.complaint)
    fault = fault if fault else fault_in_spells(world, spells, view.complaint)
    if fault:
        return -fault
    elapsed, world.frame = frame - world.frame, frame
    world.changes += 1
    for unit in world.units[: world.unit_count]:
        view.tracks[unit.id].watched, unit.alive, unit.glimpsed = unit.alive, False, False
    for side in range(2):
        _keep_slots(view, side, theirs if side else ours)
    for side in range(2):
        first = view.slots.count
        _meet_newcomers(view, side, theirs if side else ours)
        if world.sides[side].end == world.sides[side].first:
            world.sides[side].first, world.sides[side].end = first, view.slots.count
    size_world(world, view.slots.count)
    for side in range(2):
        _show_side(view, side, theirs if side else ours, elapsed)
    for unit in world.units[: world.unit_count]:
        if unit.alive:
            _settle_carriage(world, unit)
    for unit in world.units[: world.unit_count]:
        if not unit.alive:
            unit.hp, unit.shields, unit.target = 0, 0, NOBODY
        elif unit.target != NOBODY and not world.units[unit.target].alive:
            unit.target = NOBODY
        classify(world, unit)
    _show_spells(view, spells)
    return 0
