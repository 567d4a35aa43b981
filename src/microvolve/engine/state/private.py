"""The part of each unit that no controller sees. It lies in the unit's padding, so it needs no look-up."""

from collections.abc import Callable
from enum import auto
from typing import Annotated, Any

from numpy.typing import NDArray

from microvolve.compiler import PADDING, WORD_BYTES, Array, Enum, Record, private_part
from microvolve.engine.view.squad import Command
from microvolve.engine.view.world import Unit

MAX_ROUTE = 9


class MoveState(Enum):
    """What a unit's legs are doing. The numbers mean nothing; `movement/states.py` sorts the states into kinds."""

    FLYING = auto()
    SLEEPING = auto()  # it stands still, and nothing needs doing
    RESTING = auto()  # it has no route, and may brake, turn or set out
    RETRYING = auto()  # it found no way, and will look once more
    DELAYED = auto()  # it has a route, and is about to start
    FACING = auto()  # it turns to its waypoint before it walks
    FOLLOWING = auto()  # it steers for its waypoint
    CRUISING = auto()  # it goes straight on, with no need to steer
    BLOCKED = auto()  # it has just run into a unit
    WAITING = auto()  # for that unit to leave
    QUEUEING = auto()  # the same, once it has nothing left to turn to
    SLIDING = auto()  # along that unit's side
    REPLANNING = auto()  # it plans afresh, round standing units and its blocker
    AVOIDING_MOVERS = auto()  # the same, round moving units too
    TURNING_BACK = auto()  # like REPLANNING, and it turns before it walks


class Point(Record):
    x: int
    y: int


class Route(Record):
    count: int
    points: Annotated[Array[Point], MAX_ROUTE]


class Body(Record):
    """A unit's motion."""

    state: MoveState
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
    stall_x: int
    stall_y: int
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
    attacker: int  # who last hit it, or a friend near it
    fine_hp: int
    fine_shields: int
    regenerated_frame: int  # as of which those two hold
    strikes_made: int
    target_lost_frame: int  # when its target last died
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


class Mission(Record):
    """What a unit is in the fight for."""

    task: int
    goal_x: int  # NOBODY if it has none
    goal_y: int


class _Private(Record):
    body: Body
    mind: Mind
    route: Route
    mission: Mission


body_of: Callable[[Unit], Body] = private_part(Unit, _Private, "body")
mind_of: Callable[[Unit], Mind] = private_part(Unit, _Private, "mind")
route_of: Callable[[Unit], Route] = private_part(Unit, _Private, "route")
mission_of: Callable[[Unit], Mission] = private_part(Unit, _Private, "mission")


def private_parts(units: Any) -> NDArray[Any]:
    """The `body`, `mind`, `route` and `mission` of each of an array of units, for code that is not compiled."""
    return units[PADDING][:, : _Private.dtype.itemsize // WORD_BYTES].view(_Private.dtype)[:, 0]  # type: ignore[no-any-return]
