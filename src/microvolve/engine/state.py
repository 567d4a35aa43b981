"""The engine's private state, which no controller sees."""

from typing import Annotated, Any

from numpy.typing import NDArray

from microvolve.compiler import PADDING, WORD_BYTES, Array, Grid, Int8, Record, companion, plain
from microvolve.engine.chance import Stream
from microvolve.engine.squad import Command, Squad
from microvolve.engine.world import MAX_TYPES, MAX_UNITS, MAX_WORDS, UNIT_BYTES, Unit, World
from microvolve.limits import MAX_LATENCY, MAX_WALLS

MAX_BULLETS = 8 * MAX_UNITS
MAX_ROUTE = 9
MAX_CORNERS = 4 * MAX_WALLS

# What a unit's legs are doing. From BLOCKED on, it has run into something.
RESTING, DELAYED, FOLLOWING, FACING, RETRYING = range(5)
BLOCKED, WAITING, SLIDING, REPLANNING, AVOIDING_MOVERS, TURNING_BACK = range(5, 11)

# Rosters. A unit is on one of the first four, which is its routine. Only in STEERING is its motion worked out afresh,
# and the SLEEPING are never called.
SLEEPING, STEERING, CRUISING, QUEUEING = range(4)
RELOADING, HEALING, ACTING, URGENT, AGENDA = range(4, 9)  # URGENT units act at the next chance
AGENDA_FRAMES = 16  # a ring of rosters from AGENDA on, by the frame on which their units are to act
ROSTER_COUNT = AGENDA + AGENDA_FRAMES


class Point(Record):
    x: int
    y: int


class Rectangle(Record):
    """Outermost pixels, inclusive."""

    left: int
    top: int
    right: int
    bottom: int


class Route(Record):
    count: int
    points: Annotated[Array[Point], MAX_ROUTE]


class Body(Record):
    """A unit's motion."""

    state: int
    routine: int
    moving: bool
    braking: bool  # sliding to a halt, and deaf to routes until it has
    striding: bool  # the walking animation runs; a walker that is `moving` without it is frozen
    passing: bool  # the waypoint is not the last, so there is no need to slow for it
    stuck: bool  # the goal is as near as the unit could get to where it was sent
    route_stale: bool
    player_ordered: bool
    fine_x: int
    fine_y: int
    goal_x: int
    goal_y: int
    goal_unit: int
    waypoint_x: int
    waypoint_y: int
    face_x: int  # what it turns to when it has nowhere to go
    face_y: int
    stride: int
    clear_run: int  # how much further it can go straight on with no need to steer, in 256ths of a pixel
    run_x: float  # its direction on that run, as a unit vector
    run_y: float
    goal_frame: int  # when the goal last changed
    route_frame: int
    delay: int
    collisions: int
    jams: int  # how many times running it has planned afresh at about one place
    jam_x: int
    jam_y: int
    blocker: int
    blocked_speed: int
    wanted_x: int  # where it is queueing to go
    wanted_y: int
    slide_course: int
    drift_course: int  # flyers only
    drift_frames: int
    route_next: int
    region: int  # see `regions.py`
    next_region: int
    region_after: int


class Mind(Record):
    """A unit's orders, attack and health."""

    turn: int  # its place in the order in which units act
    think_frame: int  # when its order next runs
    animation_frame: int  # when something next happens in its attack
    attacking: bool  # an attack animation is under way and not yet ready for the next
    locked: bool
    turreted: bool  # its type's, kept at hand
    started: bool  # the order has run at least once
    self_chosen: bool  # the unit picked its target, and may pick another
    provoked: bool
    in_stance: bool  # its next attack is a repeat
    repeating: bool
    air_attack: bool
    scan_frame: int
    order_x: int
    order_y: int
    attacker: int  # who last hit it, or a friend near it
    fine_hp: int
    fine_shields: int
    strikes_made: int
    bereft_frame: int  # when its target last died
    retarget_frame: int  # when it next had one
    waiting: Command  # held back by the animation's lock; GUARD if none
    done_waiting: bool  # the order ended during the lock
    resume: Command  # the attack-move or patrol to go back to; GUARD if none
    patrol_x: int  # the other end of its patrol
    patrol_y: int
    turret_heading: int
    hull_heading: int  # when the turret last turned
    turret_target: int
    turret_scan_frame: int


class Slot(Record, size=UNIT_BYTES):
    """What the engine keeps in a unit's padding. It lies at a fixed offset, so it needs no look-up."""

    public: Annotated[Array[int], (UNIT_BYTES - Unit.dtype[PADDING].itemsize) // WORD_BYTES]
    body: Body
    mind: Mind
    route: Route


class Bullet(Record):
    shooter: int
    target: int
    air: bool
    missed: bool
    flying: bool
    land_frame: int  # at the latest, if it is flying
    aim_x: int
    aim_y: int
    fine_x: int
    fine_y: int
    course: int
    fine_speed: int
    turn_rate: int
    bounces: int
    last_victim: int


class Delivery(Record):
    unit: int
    command: Command


class Terrain(Record):
    field: Rectangle  # the ground inside the border
    wall_count: int
    walls: Annotated[Array[Rectangle], MAX_WALLS]


class Corner(Record):
    """A node of the search for a way round walls."""

    x: int
    y: int
    cost: int
    first: int  # the corner through which the best way here leaves the start
    settled: bool


class Tally(Record):
    """One side's totals."""

    shots: int
    fine_damage_taken: int
    travellers: int  # living units whose task is to reach a goal
    arrival_frame: int


class Pace(Record):
    """A step that a cruising unit is about to take."""

    unit: int
    stride: int
    fine_speed: int
    fine_x: int
    fine_y: int


class Game(Record):
    chance: Stream
    step_address: int  # see `Setup`
    max_frames: int
    reshuffle_frame: int
    bullet_count: int
    delivery_slot: int  # the one due on the next frame
    tallies: Annotated[Array[Tally], 2]
    delivery_counts: Annotated[Array[int], MAX_LATENCY + 1]
    terrain: Terrain
    trails: Annotated[Array[Route], 2]  # work space: the ways round an obstacle to each hand
    turns: Annotated[Array[int], MAX_UNITS]  # the units' ids, in the order that they act
    rosters: Annotated[Grid[int], (ROSTER_COUNT, MAX_WORDS)]
    world: World
    paces: Annotated[Array[Pace], MAX_UNITS]  # work space
    squads: Annotated[Array[Squad], 2]
    bullets: Annotated[Array[Bullet], MAX_BULLETS]
    deliveries: Annotated[Grid[Delivery], (MAX_LATENCY + 1, MAX_UNITS)]  # a ring, by the frame they are due
    corners: Annotated[Array[Corner], MAX_CORNERS]  # work space
    sight_lines: Annotated[Grid[Int8], (MAX_TYPES, MAX_CORNERS**2)]  # by unit type and pair of corners, once known


def slots(game: Game) -> NDArray[Any]:
    """The game's units as `Slot` records, for code that is not compiled."""
    return plain(game.world.units).view(Slot.dtype)


body_of, mind_of, route_of = companion(Slot, Body), companion(Slot, Mind), companion(Slot, Route)
