"""The part of each unit that no controller sees. It lies in the unit's padding, so it needs no look-up."""

from collections.abc import Callable
from enum import auto
from typing import Annotated, Any

from numpy.typing import NDArray

from microvolve.compiler import PADDING, WORD_BYTES, Array, Enum, Int16, Record, compiled, private_part
from microvolve.engine.view.squad import Command
from microvolve.engine.view.world import Unit

MAX_ROUTE = 20


class MoveState(Enum):
    """What a unit's legs are doing. `movement/ground.py` has the function that serves each."""

    FLYING = auto()
    RESTING = auto()  # it has no route, and may brake, turn or set out
    DELAYED = auto()  # it has a route, and is about to start
    FACING = auto()  # it turns to its waypoint before it walks
    FOLLOWING = auto()  # it steers for its waypoint
    ARRIVED = auto()  # its route has ended, or it was stopped
    RESUMING = auto()  # it was given a new goal on arriving
    LOST = auto()  # it found no way
    RETRYING = auto()  # and will look once more
    BLOCKED = auto()  # it has run into a unit
    WAITING = auto()  # for that unit to leave
    SLIDING = auto()  # along that unit's side
    SCRAPING = auto()  # it has run into a wall
    WALL_SLIDING = auto()
    BACKING_OFF = auto()  # waiting or sliding has failed
    REPLANNING = auto()  # it plans afresh, round standing units and its blocker
    TURNING_BACK = auto()  # the same, and it turns before it walks
    AVOIDING_MOVERS = auto()  # the same again, round moving units too


class Route(Record):
    count: int
    end_x: int  # where the stretch was planned to end, or the goal if it is to go on
    end_y: int
    x: Annotated[Array[Int16], MAX_ROUTE]
    y: Annotated[Array[Int16], MAX_ROUTE]


class Body(Record):
    """A unit's motion."""

    state: MoveState
    moving: bool
    turning: bool  # it has yet to face its waypoint
    braking: bool  # sliding to a halt, and deaf to routes until it has
    striding: bool  # the walking animation runs; a walker that is `moving` without it is frozen
    passing: bool  # the waypoint is not the last, so there is no need to slow for it
    stuck: bool  # the goal is as near as the unit could get to where it was sent
    route_stale: bool  # the goal has changed since the route was planned
    player_ordered: bool
    fine_x: int
    fine_y: int
    goal_x: int
    goal_y: int
    waypoint_x: int
    waypoint_y: int
    face_x: int  # what it turns to when it has nowhere to go
    face_y: int
    stride: int
    unspent_speed: int  # what was left of the last stride, which is all of it if the unit was blocked
    wanted: int  # the direction that it last turned to
    collisions: int
    goal_unit: int
    chase_frame: int  # when it may next follow its target
    route_frame: int
    route_next: int
    delay: int
    futile_plans: int  # made for this goal without getting away from the following place
    stall_x: int
    stall_y: int
    failed_searches: int  # for this goal, with only standing units in the way
    blocker: int
    blocked_speed: int  # of the step that it could not take
    slide_course: int
    drift_course: int  # flyers only
    drift_frames: int
    region: int  # see `regions.py`
    next_region: int
    region_after: int


class Mind(Record):
    """A unit's orders, attack and health."""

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
    dying: bool  # it has been killed, and others have yet to notice
    inactive: bool  # it is disabled, carried, changing form or launched, so that its orders do not run
    disarmed: bool
    gave_itself_away: bool  # it has done damage since the fog was last worked out
    scan_frame: int
    dying_target: int  # its target, while that is dying and so cannot be shown
    attacker: int  # who last hit it, or a friend near it
    killer: int  # once it is dead, or NOBODY
    gunner: int  # the passenger by which enemies rank it, or NOBODY
    struck_frame: int  # when an enemy last hit it
    lit_tile: int  # from which it last lit its disc
    instant: Command  # which the next stage of abilities carries out; GUARD if none
    fine_hp: int
    fine_shields: int
    regenerated_frame: int  # as of which those two hold
    strikes_made: int
    last_struck: int  # the target of its last shot, at whose place a volley goes on
    scatter_place: int  # of its next scattering shot, in their round of offsets
    stance_frame: int  # with no target, the last frame on which it keeps its stance
    waiting: Command  # held back by the animation's lock; GUARD if none
    done_waiting: bool  # the order ended during the lock
    resume: Command  # the attack-move or patrol to go back to; GUARD if none
    patrol_x: int  # the other end of its patrol, or NOBODY until that has begun
    patrol_y: int


class Turret(Record):
    """A turret's own orders and aim. Its attack's animation is kept in the `Mind`."""

    engaged: bool  # its order is to attack, and not to stand guard
    self_chosen: bool
    stowed: bool  # it turns as one with the hull
    locked: bool
    has_waiting: bool
    waiting: int  # the target of the order that the lock holds back
    target: int
    attacker: int
    scan_frame: int
    heading: int
    course: int  # where its turning has got to, which its heading may lead
    hull_course: int  # when it last turned
    face_x: int
    face_y: int


class Mission(Record):
    """What a unit is in the fight for."""

    task: int
    goal_x: int  # NOBODY if it has none
    goal_y: int
    shortfall: int  # how far from the goal it was when its own squad shut it out


class _Private(Record):
    body: Body
    mind: Mind
    turret: Turret
    route: Route
    mission: Mission


body_of: Callable[[Unit], Body] = private_part(Unit, _Private, "body")
mind_of: Callable[[Unit], Mind] = private_part(Unit, _Private, "mind")
turret_of: Callable[[Unit], Turret] = private_part(Unit, _Private, "turret")
route_of: Callable[[Unit], Route] = private_part(Unit, _Private, "route")
mission_of: Callable[[Unit], Mission] = private_part(Unit, _Private, "mission")


def private_parts(units: Any) -> NDArray[Any]:
    """The `body`, `mind` and other private parts of each of an array of units, for code that is not compiled."""
    return units[PADDING][:, : _Private.dtype.itemsize // WORD_BYTES].view(_Private.dtype)[:, 0]  # type: ignore[no-any-return]


@compiled
def facing_of(unit: Unit) -> int:
    """The heading of its turret, if it has one."""
    return turret_of(unit).heading if mind_of(unit).turreted else unit.heading
