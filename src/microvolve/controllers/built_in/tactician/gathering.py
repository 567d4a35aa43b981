"""Before contact: form an arc just out of range, at one end of an enemy that stands still, and go in together."""

import math
from typing import Annotated

from microvolve.compiler import Array, Record, compiled
from microvolve.controllers.built_in.tactician.notes import Notes
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.retreat import Ground
from microvolve.controllers.built_in.tactician.targets import UNREACHABLE_PX
from microvolve.controllers.needs import MELEE_PX
from microvolve.controllers.shared.senses import centre_of, enemies, friends, kind_of, longest_range
from microvolve.engine.geometry import FULL_TURN, along, clamp, direction, length, square, turn_between
from microvolve.engine.view.nearby import near
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import MAX_UNITS, NOBODY, Unit, World

PX_A_HEADING = 2 * math.pi / FULL_TURN  # along an arc, for each px of radius
RADIANS_A_DEGREE = math.pi / 180
NEIGHBOURHOOD_PX = 256
ORBIT_HEADINGS = 24  # a unit goes round the ring in steps of this, instead of cutting across it
BODY_PX = 32


class Arc(Record):
    anchor: int  # the enemy that it faces, or NOBODY
    x: int  # its centre
    y: int
    axis: int  # the heading from the centre to its middle
    oncoming: bool
    count: int
    order: Annotated[Array[int], MAX_UNITS]  # unit ids, clockwise
    bearings: Annotated[Array[int], MAX_UNITS]  # by unit id, from the axis
    ranks: Annotated[Array[int], MAX_UNITS]  # by unit id


@compiled
def _outward(world: World, enemy: Unit) -> tuple[int, int]:
    """From the middle of its neighbours to the enemy. It is longest at the end of a line."""
    dx, dy, count = 0, 0, 0
    for other in near(world, enemy.side, square(enemy.x, enemy.y, NEIGHBOURHOOD_PX)):
        dx, dy, count = dx + enemy.x - other.x, dy + enemy.y - other.y, count + 1
    return dx // count, dy // count


@compiled
def _choose_anchor(world: World, squad: Squad, x: int, y: int, flank: float, notes: Array[Notes]) -> int:
    """The nearest enemy, with a discount for one that stands still and is exposed."""
    anchor, least = NOBODY, math.inf
    for enemy in enemies(world, squad):
        cost = float(length(enemy.x - x, enemy.y - y) + notes[enemy.id].detour)
        cost += UNREACHABLE_PX * (world.frame < notes[enemy.id].unreachable_until)
        if enemy.fine_speed == 0 and cost - 2 * flank * NEIGHBOURHOOD_PX < least:
            dx, dy = _outward(world, enemy)
            cost -= 2 * flank * length(dx, dy)
        if cost < least:
            anchor, least = enemy.id, cost
    return anchor


@compiled
def _rank_units(world: World, squad: Squad, arc: Arc) -> None:
    arc.count = 0
    for unit in friends(world, squad):
        arc.bearings[unit.id] = turn_between(arc.axis, direction(unit.x - arc.x, unit.y - arc.y))
        place = arc.count
        while place > 0 and arc.bearings[arc.order[place - 1]] > arc.bearings[unit.id]:
            arc.order[place] = arc.order[place - 1]
            place -= 1
        arc.order[place] = unit.id
        arc.count += 1
    for place in range(arc.count):
        arc.ranks[arc.order[place]] = place


@compiled
def plan_arc(world: World, squad: Squad, arc: Arc, numbers: Numbers, notes: Array[Notes]) -> None:
    x, y = centre_of(world, squad.side)
    gone = arc.anchor == NOBODY or not world.units[arc.anchor].alive
    if gone or world.units[arc.anchor].fine_speed or world.frame < notes[arc.anchor].unreachable_until:
        arc.anchor = _choose_anchor(world, squad, x, y, numbers.flank, notes)
        anchor = world.units[arc.anchor]
        if anchor.fine_speed == 0:
            arc.x, arc.y, arc.oncoming = anchor.x, anchor.y, False
            arc.axis = direction(x - anchor.x, y - anchor.y)
            dx, dy = _outward(world, anchor)
            if dx or dy:
                arc.axis = (arc.axis + int(numbers.flank * turn_between(arc.axis, direction(dx, dy)))) % FULL_TURN
        elif (
            not arc.oncoming
            or length(anchor.x - x, anchor.y - y) > length(arc.x - x, arc.y - y) + numbers.ambush + NEIGHBOURHOOD_PX
        ):
            # Centre the arc on a point that the enemy has yet to reach, and let it walk in.
            arc.axis, arc.oncoming = direction(x - anchor.x, y - anchor.y), True
            dx, dy = along(
                arc.axis, min(int(numbers.ambush), length(anchor.x - x, anchor.y - y) - NEIGHBOURHOOD_PX // 2)
            )
            arc.x, arc.y = anchor.x + dx, anchor.y + dy
    _rank_units(world, squad, arc)


@compiled
def place_on_arc(world: World, unit: Unit, arc: Arc, numbers: Numbers) -> tuple[int, int, int]:
    """Where the unit should make for, and how far it is from its place. Neighbours take turns at the rows."""
    kind = kind_of(world, unit)
    pitch = numbers.spacing * (max(kind.left + kind.right, kind.up + kind.down) + 1)
    radius = (
        max(longest_range(world, unit), longest_range(world, world.units[arc.anchor])) + BODY_PX + int(numbers.standoff)
    )
    degrees = numbers.arc * (numbers.melee_arc if 0 < longest_range(world, unit) <= MELEE_PX else 1.0)
    rows = math.ceil(arc.count / (1 + int(degrees * RADIANS_A_DEGREE * radius / pitch)))
    rank = arc.ranks[unit.id]
    bearing = int((rank // rows - (arc.count - 1) // rows / 2) * pitch / (radius * PX_A_HEADING))
    radius += int(rank % rows * pitch)
    dx, dy = along(arc.axis + bearing, radius)
    off = length(arc.x + dx - unit.x, arc.y + dy - unit.y)
    if not arc.oncoming and length(unit.x - arc.x, unit.y - arc.y) < radius + NEIGHBOURHOOD_PX:
        now = arc.bearings[unit.id]
        dx, dy = along(arc.axis + now + clamp(bearing - now, -ORBIT_HEADINGS, ORBIT_HEADINGS), radius)
    return arc.x + dx, arc.y + dy, off


@compiled
def is_ahead(unit: Unit, ground: Ground, x: int, y: int, numbers: Numbers) -> bool:
    """Whether the unit is so much nearer to a point than the squad is that it should wait."""
    return length(ground.centre_x - x, ground.centre_y - y) - length(unit.x - x, unit.y - y) > numbers.straggle
