"""What a BWAPI bot can see of a fight, which is all that a controller may read.

Lengths are pixels with y downward, times are frames, and a circle has 256 headings, clockwise from up.
"""

from typing import Annotated

from microvolve.compiler import Array, Grid, Handle, Int8, Link, Record
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.view.map_view import MapView
from microvolve.limits import MAX_MAP_PX, MAX_SIDE_UNITS

MAX_UNITS = 2 * MAX_SIDE_UNITS
UNIT_BYTES = 1088  # with room for the engine's own state; an odd number of cache lines
NOBODY = -1
LONG_AGO = -1_000_000

CELL_PX = 32
MAX_CELLS = MAX_MAP_PX // CELL_PX
FAR_FROM_WALLS = 127

# Orders. GUARD is a unit with nothing to do.
GUARD, MOVE, ATTACK, ATTACK_MOVE, PATROL, HOLD, STOP = range(7)
ORDER_NAMES = ("guard", "move", "attack", "attack-move", "patrol", "hold", "stop")

# The numbers of `World.sets`. A side's living units have the side's number; see `sets.py` for the last two kinds.
GROUND_UNITS, AIR_UNITS, ALL_UNITS = 2, 3, 4
OWNED_SETS = 5
PREY_SETS = OWNED_SETS + 2
SET_COUNT = PREY_SETS + 2 * 4
WORD_BITS = 64
MAX_WORDS = MAX_UNITS // WORD_BITS


class Unit(Record, size=UNIT_BYTES):
    id: int  # its slot: its index in `World.units`
    side: int
    type: int  # index in `World.types`
    alive: bool
    flyer: bool
    solid: bool  # ground units cannot walk through it
    seen: bool  # by its enemies
    targetable: bool
    x: int
    y: int
    left: int  # the outermost pixels of its box
    top: int
    right: int
    bottom: int
    heading: int
    course: int  # the direction of travel, which lags the heading in a turn
    fine_speed: int
    hp: int  # rounded up, like shields
    shields: int
    cooldown: int
    order: int
    target: int  # the unit that it is attacking, or NOBODY
    order_x: int  # where its order sends it
    order_y: int
    shot_frame: int  # when its last attack started
    hurt_frame: int  # when it last lost health
    serial: int  # differs for each unit that has had this slot, and for each of its owners; 0 if none has


class Side(Record):
    first: int  # it began with the ids from `first` up to, not including, `end`
    end: int
    living: int
    start_x: int  # the centre of its starting positions
    start_y: int


class UnitSet(Record):
    """One bit for each unit."""

    words: Annotated[Array[int], MAX_WORDS]


class World(Handle):
    """A View. The engine has one in which everything shows."""

    frame: int
    latency: int
    width: int
    height: int
    unit_count: int  # of the slots in `units`, how many this game has
    word_count: int  # of the words in a `UnitSet`, how many those take
    changes: int  # rises whenever a unit comes, goes or changes its nature, and on every frame of a real game
    units: Link[Array[Unit]]
    types: Link[Array[UnitType]]
    sides: Link[Array[Side]]
    # For each pixel along an axis, the units that have this edge of their box before it. See `nearby.py`.
    left_edges: Link[Array[int]]
    top_edges: Link[Array[int]]
    right_edges: Link[Array[int]]
    bottom_edges: Link[Array[int]]
    # By [row, column] of 32 px cell: king's moves to the nearest unwalkable cell, at most FAR_FROM_WALLS.
    clearance: Link[Grid[Int8]]
    map: Link[MapView]
    sets: Annotated[Array[UnitSet], SET_COUNT]
