"""What a BWAPI bot can see of a fight, which is all that a controller may read.

Lengths are pixels with y downward, times are frames, and a circle has 256 headings, clockwise from up.
"""

from typing import Annotated

from microvolve.compiler import Array, Grid, Handle, Int8, Link, Record
from microvolve.engine.model.abilities import Ability, Spell
from microvolve.engine.model.objective import Objective
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.view.map_view import MapView
from microvolve.limits import MAX_MAP_PX, MAX_SIDE_UNITS
from microvolve.scenario.ground.schema import TILE_PX

MAX_UNITS = 2 * MAX_SIDE_UNITS
UNIT_BYTES = 1216  # with room for the engine's own state; an odd number of cache lines
NOBODY = -1
LONG_AGO = -1_000_000

CELL_PX = TILE_PX  # controllers see the ground in cells of a whole tile
MAX_CELLS = MAX_MAP_PX // CELL_PX
FAR_FROM_WALLS = 127

# Orders. GUARD is a unit with nothing to do.
GUARD, MOVE, ATTACK, ATTACK_MOVE, PATROL, HOLD, STOP, FOLLOW = range(8)
USE, REVERT, LOAD, UNLOAD, UNLOAD_ALL = range(8, 13)  # those that `abilities/` carries out
ORDER_NAMES = (
    *("guard", "move", "attack", "attack-move", "patrol", "hold", "stop", "follow"),
    *("use", "revert", "load", "unload", "unload-all"),
)

# The numbers of `World.sets`. A side's own number stands for its living units that are neither carried nor launched.
GROUND_UNITS, AIR_UNITS, ALL_UNITS = 2, 3, 4  # on the field
LIVING_UNITS, PASSENGERS, LAUNCHED_UNITS, GLIMPSED_UNITS = 5, 6, 7, 8
OWNED_SETS = 9  # see `sets.py` for these two kinds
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
    seen: bool  # its enemies have light on it
    detected: bool  # no cloak, burrow or carrier hides it from them
    glimpsed: bool  # in a View: its type and place show, but it is not detected, and so not `alive`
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
    target: int  # the unit that its order is aimed at, or NOBODY
    ability: int  # the tech that its order uses, or NOBODY
    order_x: int  # where its order sends it
    order_y: int
    shot_frame: int  # when its last attack started
    hurt_frame: int  # when it last lost health
    status: int  # see `model/abilities.py`
    energy: int
    ammo: int
    spores: int
    fine_matrix: int  # what its Defensive Matrix can still absorb
    carrier: int  # the unit that holds it or launched it, or NOBODY
    serial: int  # differs for each unit that has had this slot, and for each of its owners; 0 if none has


class Side(Record):
    first: int  # it began with the ids from `first` up to, not including, `end`
    end: int
    living: int
    start_x: int  # the centre of its starting positions
    start_y: int
    objective: Objective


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
    omniscient: bool  # it is the engine's own, whose units also prey on mines and interceptors
    foggy: bool
    lit_rows: int  # of `lit`, for each side
    spell_count: int
    units: Link[Array[Unit]]
    spells: Link[Array[Spell]]
    abilities: Link[Array[Ability]]
    lit: Link[Grid[int]]  # see `light.py`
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
