"""Moving every unit that is not asleep, one after another, each through as many states as the frame takes."""

from microvolve.compiler import inlined, not_inlined
from microvolve.engine.movement.crowds import back_off, respond_to_blocker, slide, wait_for_room
from microvolve.engine.movement.flight import fly
from microvolve.engine.movement.scraping import scrape_wall, slide_along_wall
from microvolve.engine.movement.steering import at_goal, note_standing, pick_stride
from microvolve.engine.movement.walking import (
    arrive,
    avoid_movers,
    face_waypoint,
    follow,
    hesitate,
    lose_way,
    replan,
    rest,
    resume,
    retry,
    turn_back,
)
from microvolve.engine.orders.agenda import in_turn
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import MoveState, body_of
from microvolve.engine.view.world import NOBODY, Unit


@inlined
def _keeps_route(unit: Unit, obstructed: bool) -> bool:
    """If an order has stopped the unit or changed its goal, pass to the state that deals with that."""
    body = body_of(unit)
    if at_goal(unit, body) | body.braking:
        body.state = MoveState.ARRIVED
    elif not body.route_stale:
        return True
    elif obstructed:
        body.collisions += body.state != MoveState.BLOCKED  # the other states count the frame first
        body.state = MoveState.TURNING_BACK
    else:
        body.state, body.blocker = MoveState.REPLANNING, NOBODY
    return False


@inlined
def _run_state(game: Game, unit: Unit) -> bool:
    """Return whether the unit's next state runs on this frame too."""
    body = body_of(unit)
    state = body.state
    if state == MoveState.FOLLOWING:
        return not _keeps_route(unit, False) or follow(game, unit)
    if state == MoveState.WAITING:
        return not _keeps_route(unit, True) or wait_for_room(game, unit)
    if state == MoveState.RESTING:
        return rest(game, unit)
    if state == MoveState.BLOCKED:
        return not _keeps_route(unit, True) or respond_to_blocker(game, unit)
    if state == MoveState.SLIDING:
        return not _keeps_route(unit, True) or slide(game, unit)
    if state == MoveState.FACING:
        return not _keeps_route(unit, False) or face_waypoint(game, unit)
    if state == MoveState.DELAYED:
        return not _keeps_route(unit, False) or hesitate(body)
    if state == MoveState.SCRAPING:
        return not _keeps_route(unit, True) or scrape_wall(game, unit)
    if state == MoveState.WALL_SLIDING:
        return not _keeps_route(unit, True) or slide_along_wall(game, unit)
    if state == MoveState.ARRIVED:
        return arrive(unit)
    if state == MoveState.REPLANNING:
        return replan(game, unit)
    if state == MoveState.TURNING_BACK:
        return turn_back(game, unit)
    if state == MoveState.AVOIDING_MOVERS:
        return avoid_movers(game, unit)
    if state == MoveState.BACKING_OFF:
        return back_off(unit)
    if state == MoveState.RESUMING:
        return resume(game, unit)
    if state == MoveState.LOST:
        return lose_way(unit)
    if state == MoveState.RETRYING:
        return retry(game, unit)
    fly(game, unit)
    return False


@not_inlined
def move_units(game: Game) -> None:
    for unit in in_turn(game, game.scratch.awake):
        while _run_state(game, unit):
            pass
        pick_stride(game, unit)
        note_standing(game, unit)
