"""What a bot tells a pilot, and what it is told back. The native library's header is made from these records."""

from enum import auto

from microvolve.compiler import Enum, Record
from microvolve.engine.model.abilities import UNDER_WEB

UNKNOWN = -1  # for a figure that the bot does not have
FIRST_KIND = 200  # `Sighting.order` is one of BWAPI's order ids, or this plus one of the simulator's orders

# `Sighting.status` has the bits of `Unit.status`, and these after them.
UNIT_STATUS = 2 * UNDER_WEB - 1
SIEGED = UNDER_WEB << 1  # for a user's own type. A stock tank has a type for each mode
LIFTED = UNDER_WEB << 2
INVINCIBLE = UNDER_WEB << 3
UNDETECTED = UNDER_WEB << 4  # its type and place show, but it cannot be attacked. No hit points says the same
HIDDEN = UNDER_WEB << 5  # it is known to be alive, but is out of sight
ANY_STATUS = 2 * HIDDEN - 1


class Sighting(Record):
    """One unit on one frame."""

    id: int  # 0 or more, and no other unit's
    type: int  # BWAPI's id, or the code of a user's own type
    order: int
    tech: int  # that the order uses, if that is not one of BWAPI's; or -1
    target: int  # the id of the order's target, or -1
    carrier: int  # the id of the unit that holds it or launched it, or -1
    status: int
    ammo: int  # mines, scarabs or interceptors. UNKNOWN is taken for a full load
    spores: int
    x: float
    y: float
    hp: float
    shields: float
    cooldown: float
    angle: float  # radians, clockwise from east
    velocity_x: float
    velocity_y: float
    energy: float  # UNKNOWN is taken for what a new unit has
    matrix: float  # what its Defensive Matrix can still absorb
    order_x: float  # where its order sends it, or UNKNOWN
    order_y: float


class SpellSighting(Record):
    """A spell that covers an area, such as a storm or a Dark Swarm."""

    tech: int
    side: int  # 0 if it is ours
    x: int
    y: int
    age: int  # frames since it landed; less than 0 while it is on its way


class Directive(Record):
    """An order for one unit. With `bwapi_type` and `bwapi_extra` it has all the parts of a BWAPI UnitCommand."""

    unit: int
    kind: int  # one of the simulator's orders
    target: int  # a unit's id, or -1
    x: int
    y: int
    tech: int  # for USE and REVERT, or -1
    bwapi_type: int
    bwapi_extra: int


class Fault(Enum):
    """Why a call was refused. Entry points return its negative, and change nothing."""

    NONE = auto()  # nothing is wrong
    FRAME = auto()  # the frame must be later than the last one
    TOO_MANY = auto()  # a side has more units than the limit
    REPEATED_ID = auto()  # two units have the same id
    OUT_OF_RANGE = auto()  # one of a unit's figures is out of range
    SPELL = auto()  # a spell is off the map, or has no such side or tech
    GOAL = auto()  # the goal is off the map, or there is no such task
    EMPTY_SIDE = auto()  # a side has no unit that is modelled


class Complaint(Record):
    """Where the last fault in a list of units lay."""

    side: int
    row: int
    field: int  # its place among the fields of `Sighting`
    lowest: int
    highest: int
