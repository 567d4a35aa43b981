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

# What a unit's legs are doing. From BLOCKED on, it has run into something. The last three are ways of planning afresh.
FLYING, SLEEPING, RESTING, RETRYING, DELAYED, FACING, FOLLOWING, CRUISING = range(8)
BLOCKED, WAITING, QUEUEING, SLIDING, REPLANNING, AVOIDING_MOVERS, TURNING_BACK = range(8, 15)

# Each of those states has the roster of its number, except that the last three share one, and that nothing reads or
# tidies that of the sleeping. These are the other rosters.
RELOADING, HEALING = REPLANNING + 1, REPLANNING + 2
ACTING, URGENT, AGENDA = range(HEALING + 1, HEALING + 4)  # see `agenda.py`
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
    moving: bool
    braking: bool  # sliding to a halt, and deaf to routes until it has
    striding: bool  # the walking animation runs; a walker that is `moving` without it is frozen
    passing: bool  # the waypoint is not the last, so there is no need to slow for it
    stuck: bool  # the goal is as near as the unit could get to where it was sent
    player_ordered: bool
    fine_x: int
    fine_y: int
    goal_x: int
    goal_y: int
    waypoint_x: int
    waypoint_y: int
    next_x: int  # the step that it is cruising or waiting to take, in 256ths
    next_y: int
    next_stride: int
    next_speed: int
    run_x: float  # a cruising unit's direction, as a unit vector
    run_y: float
    run_left: int  # how far it is from its waypoint, in 256ths
    run_end: int  # and how far when it must steer again
    face_x: int  # what it turns to when it has nowhere to go
    face_y: int
    stride: int
    wanted: int  # the direction of the waypoint, while it has a route
    goal_unit: int
    goal_frame: int  # when the goal last changed
    route_frame: int
    delay: int
    collisions: int
    slides: int  # how many it has begun on the way to this waypoint
    futile_plans: int  # made for this goal without getting away from the following place
    haunt_x: int
    haunt_y: int
    jams: int  # how many times running it has planned afresh at about one place
    jam_x: int
    jam_y: int
    blocker: int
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
    healed_frame: int  # as of which those two hold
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


class Game(Record):
    chance: Stream
    step_address: int  # see `Setup`
    max_frames: int
    turn_mask: int  # see `agenda.py`
    turns_backwards: bool
    reshuffle_frame: int
    healing_frame: int  # when some unit next gains a whole point
    bullet_count: int
    delivery_slot: int  # the one due on the next frame
    tallies: Annotated[Array[Tally], 2]
    delivery_counts: Annotated[Array[int], MAX_LATENCY + 1]
    terrain: Terrain
    areas: Annotated[Array[Rectangle], MAX_TYPES]  # see `roaming_area`
    trails: Annotated[Array[Route], 2]  # work space: the ways round an obstacle to each hand
    shuffled: Annotated[Array[int], MAX_UNITS]  # the units' ids, in the order in which places and phases are dealt
    rosters: Annotated[Grid[int], (ROSTER_COUNT, MAX_WORDS)]
    world: World
    squads: Annotated[Array[Squad], 2]
    bullets: Annotated[Array[Bullet], MAX_BULLETS]
    deliveries: Annotated[Grid[Delivery], (MAX_LATENCY + 1, MAX_UNITS)]  # a ring, by the frame they are due
    corners: Annotated[Array[Corner], MAX_CORNERS]  # work space
    sight_lines: Annotated[Grid[Int8], (MAX_TYPES, MAX_CORNERS**2)]  # by unit type and pair of corners, once known


def slots(game: Game) -> NDArray[Any]:
    """The game's units as `Slot` records, for code that is not compiled."""
    return plain(game.world.units).view(Slot.dtype)


body_of, mind_of, route_of = companion(Slot, Body), companion(Slot, Mind), companion(Slot, Route)
