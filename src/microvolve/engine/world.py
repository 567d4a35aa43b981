"""The public state of a fight: what a BWAPI bot can see, which is all that a controller may read.

Lengths are pixels with y downward, times are frames, and a circle has 256 headings, clockwise from up.
"""

from typing import Annotated

from microvolve.compiler import RUN, Array, Grid, Int8, Record
from microvolve.limits import MAX_MAP_PX, MAX_SIDE_TYPES, MAX_SIDE_UNITS, MAX_STRIDES, MAX_STRIKES

MAX_UNITS = 2 * MAX_SIDE_UNITS
MAX_TYPES = 2 * MAX_SIDE_TYPES
UNIT_BYTES = 960  # with room for the engine's own state; an odd number of cache lines
TYPE_BYTES = 1024
NOBODY = -1
LONG_AGO = -1_000_000

FINE = 256
"""The game keeps positions, speeds and health in 256ths. Fields in that measure are named `fine_...`."""

CELL_PX = 32
MAX_CELLS = MAX_MAP_PX // CELL_PX
FAR_FROM_WALLS = 127

# Orders. GUARD is a unit with nothing to do.
GUARD, MOVE, ATTACK, ATTACK_MOVE, PATROL, HOLD, STOP = range(7)
ORDER_NAMES = ("guard", "move", "attack", "attack-move", "patrol", "hold", "stop")

SMALL, MEDIUM, LARGE = range(3)
NORMAL, EXPLOSIVE, CONCUSSIVE = range(3)
FIXED, WALKS, GLIDES = range(3)  # WALKS: a cycle of strides, with no inertia
MELEE, ON_TARGET, FLAME, THROWN, HOMING, BOUNCING = range(6)  # how a weapon's damage is delivered
NO_SPLASH, SPLASH_ENEMIES, SPLASH_ALL = range(3)

# The sets of living units that can be searched. A side's set has the side's number.
GROUND_UNITS, AIR_UNITS, ALL_UNITS = 2, 3, 4
# For the simulator only: units that stand or are jammed, and the ground units that a route must avoid.
STANDING_UNITS, SOLID_UNITS = 5, 6
FIRST_HEEDFUL = 7  # and for each side, its units whose orders let them turn on an attacker
FIRST_PREY = 9  # and then, for each side, its units that can be hit by no weapon, by ground, by air and by both
SET_COUNT = FIRST_PREY + 2 * 4
MARGIN_PX = 256  # the search index reaches this far off the map, which is further than any route is tried
ROUGH_PX, NUDGE_PX = 64, 2 * RUN  # see `index.py`
INDEXED_PX = MAX_MAP_PX + 2 * MARGIN_PX + ROUGH_PX
WORD_BITS = 64
MAX_WORDS = MAX_UNITS // WORD_BITS


class Animation(Record):
    """One attack's timing, in frames from its start."""

    strikes: Annotated[Array[int], MAX_STRIKES]
    strike_count: int
    lock_from: int  # new orders wait from here until `lock_until`; both are -1 if they never do
    lock_until: int
    ready: int


class Weapon(Record):
    hits: int  # strikes or bullets in one attack; 0 if the unit has no such weapon
    damage: int  # of one hit
    damage_type: int
    cooldown: int
    min_range: int
    range: int
    attack_angle: int
    windup: int  # frames after an attack starts in which a new order would cancel it
    delivery: int
    delay: int  # frames from strike to damage, when nothing flies
    splash: int
    splash_inner: int
    splash_middle: int
    splash_outer: int
    fine_bullet_speed: int
    fine_bullet_acceleration: int
    bullet_turn_rate: int
    bullet_lifetime: int
    launch_forward: int
    launch_angle: int
    first: Animation  # after a new order or a walk
    again: Animation


class UnitType(Record, size=TYPE_BYTES):
    """A kind of unit, with its side's upgrades applied."""

    bwapi_id: int  # of the stock unit that it is, or is based on
    hp: int
    shields: int
    armor: int
    shield_armor: int
    size_class: int
    flyer: bool
    worker: bool
    building: bool
    regenerates: bool
    eager: bool  # thinks every frame while loaded, as Zerglings do
    left: int  # the box's extent from the centre pixel
    up: int
    right: int
    down: int
    movement: int
    fine_speed: int
    fine_acceleration: int
    fine_halt_distance: int
    turn_rate: int
    fine_strides: Annotated[Array[int], MAX_STRIDES]
    stride_count: int
    turret_turn_rate: int  # 0 without a turret
    turret_arc: int  # how far the turret can point from the hull
    sight: int
    acquisition: int
    destroy_score: int
    cost: int  # minerals + gas + 50 * supply
    ground_weapon: Weapon
    air_weapon: Weapon


class Unit(Record, size=UNIT_BYTES):
    id: int  # its index in `World.units`
    side: int
    type: int  # index in `World.types`
    alive: bool
    flyer: bool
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
    shot_frame: int  # when its last attack started
    hurt_frame: int  # when it last lost health


class Side(Record):
    first: int  # its units' ids run from `first` up to, not including, `end`
    end: int
    living: int
    start_x: int  # the centre of its starting positions
    start_y: int


class Edge(Record):
    """For each pixel along one axis, the units that have this edge of their box before it."""

    before: Annotated[Array[int], MAX_WORDS * INDEXED_PX]  # `Index.words` for each pixel


class Index(Record):
    """Sets of units, one bit each. See `search.py`."""

    changes: int  # rises whenever a unit comes or goes, and on every frame of a real game
    words: int
    sets: Annotated[Grid[int], (SET_COUNT, MAX_WORDS)]
    ramps: Annotated[Array[int], 2 * NUDGE_PX * WORD_BITS]  # see `index.py`
    left: Edge
    top: Edge
    right: Edge
    bottom: Edge


class World(Record):
    frame: int
    latency: int
    width: int
    height: int
    sides: Annotated[Array[Side], 2]
    types: Annotated[Array[UnitType], MAX_TYPES]
    units: Annotated[Array[Unit], MAX_UNITS]
    index: Index
    # By [row, column] of 32 px cell: king's moves to the nearest unwalkable cell, at most FAR_FROM_WALLS.
    clearance: Annotated[Grid[Int8], (MAX_CELLS, MAX_CELLS)]
