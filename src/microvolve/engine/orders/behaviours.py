"""What each order does when it runs: every ninth frame, and sooner when it is waiting to fire."""

from microvolve.compiler import compiled
from microvolve.engine.chance import draw
from microvolve.engine.combat.attacks import OUT_OF_RANGE, TURNING, try_to_fire
from microvolve.engine.combat.targeting import ANY, NEAREST, acquire, in_place_of, reach, reconsider, within_reach
from microvolve.engine.combat.weapons import can_attack, is_armed, weapon_against
from microvolve.engine.geometry import HALF_TURN, angle_between, bearing, gap
from microvolve.engine.model.abilities import CLOAKED, DISCREET
from microvolve.engine.model.unit_types import FIXED, MELEE, SUICIDE
from microvolve.engine.movement.steering import at_goal, face, point_ahead_of, set_goal, stop
from microvolve.engine.orders.agenda import SCAN_FRAMES, think_sooner_if_eager
from microvolve.engine.orders.commands import begin_order, end_order, note_responsiveness, set_target
from microvolve.engine.orders.pursuit import chase, intercept, keep_chasing
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of, mind_of, turret_of
from microvolve.engine.view.squad import write_command
from microvolve.engine.view.traits import traits_of
from microvolve.engine.view.world import ATTACK, ATTACK_MOVE, FOLLOW, GUARD, HOLD, MOVE, NOBODY, PATROL, Unit
from microvolve.scenario.specs import ORDER_CYCLE_FRAMES

UNSEEN_CHASE_PX = 448
FOLLOWING_GAP_PX = 96


@compiled
def _scan_due(game: Game, unit: Unit) -> bool:
    mind = mind_of(unit)
    if game.world.frame < mind.scan_frame:
        return False
    mind.scan_frame = game.world.frame + SCAN_FRAMES
    return True


@compiled
def _engage(game: Game, unit: Unit, target: int, provoked: bool) -> None:
    mind = mind_of(unit)
    begin_order(game, unit, ATTACK, target, 0, 0)
    mind.self_chosen, mind.provoked, turret_of(unit).self_chosen = True, provoked, True
    note_responsiveness(game, unit)


@compiled
def _halt(game: Game, unit: Unit) -> None:
    body = body_of(unit)
    stop(game, unit)
    face(game, unit, body.goal_x, body.goal_y)


@compiled
def _set_out(game: Game, unit: Unit) -> None:
    set_goal(game, unit, unit.order_x, unit.order_y, NOBODY)
    face(game, unit, unit.order_x, unit.order_y)


@compiled
def _look_round(game: Game, unit: Unit) -> int:
    holds_fire = traits_of(game.world, unit) & (DISCREET | CLOAKED) == DISCREET | CLOAKED
    return NOBODY if holds_fire else acquire(game, unit, NEAREST)


@compiled
def _guard(game: Game, unit: Unit, started: bool) -> None:
    mind = mind_of(unit)
    if not started:
        mind.scan_frame = game.world.frame + draw(game.state.chance, 0, SCAN_FRAMES)
    elif mind.attacker != NOBODY and can_attack(game.world, unit, game.world.units[mind.attacker]):
        _engage(game, unit, in_place_of(game.world, mind.attacker), True)
    else:
        mind.attacker = NOBODY
        target = _look_round(game, unit) if _scan_due(game, unit) else NOBODY
        if target != NOBODY:
            _engage(game, unit, in_place_of(game.world, target), False)


@compiled
def _sweep(game: Game, unit: Unit, started: bool) -> None:
    """Attack-move or patrol. Only the first stops before it attacks, which is why patrols shoot on the move."""
    mind = mind_of(unit)
    if unit.order == PATROL and mind.patrol_x == NOBODY:  # it takes a frame to note where it will come back to
        begin_order(game, unit, PATROL, NOBODY, unit.order_x, unit.order_y)
        mind.patrol_x, mind.patrol_y = unit.x, unit.y
        return
    if not started:
        _set_out(game, unit)
    target = mind.attacker if is_armed(game.world.types[unit.type]) else NOBODY
    if target == NOBODY and _scan_due(game, unit):
        if not at_goal(unit, body_of(unit)):
            target = _look_round(game, unit)
        elif unit.order == PATROL:
            begin_order(game, unit, PATROL, NOBODY, mind.patrol_x, mind.patrol_y)
            mind.patrol_x, mind.patrol_y = unit.x, unit.y
        else:
            end_order(game, unit)
    if target != NOBODY:
        if unit.order == ATTACK_MOVE:
            stop(game, unit)
        write_command(mind.resume, unit.order, NOBODY, unit.order_x, unit.order_y)
        _engage(game, unit, target, False)


@compiled
def _review_target(game: Game, unit: Unit) -> None:
    set_target(game, unit, reconsider(game, unit, unit.target), False)
    if turret_of(unit).engaged:
        turret_of(unit).target = unit.target


@compiled
def _aim(game: Game, unit: Unit, target: Unit) -> int:
    """Try to fire, and think again next frame if only the heading was wrong."""
    outcome = try_to_fire(game, unit, target, unit.heading)
    if outcome == TURNING:
        mind_of(unit).think_frame = 0
    return outcome


@compiled
def _follow(game: Game, unit: Unit, target: Unit) -> None:
    """A unit that strikes by touch makes for the place of a target that is moving, and not for the target itself."""
    if game.world.frame < body_of(unit).chase_frame:
        return
    delivery = weapon_against(game.world, unit, target).delivery
    if body_of(target).moving and (delivery == MELEE or delivery == SUICIDE):
        x, y = point_ahead_of(game, unit, target)
        set_goal(game, unit, x, y, NOBODY)
    else:
        chase(game, unit, target)


@compiled
def _stay_in_range(game: Game, unit: Unit, target: Unit, started: bool) -> None:
    """A hull leaves the aiming to its turret. It turns only when standing, and only if the turret cannot."""
    body = body_of(unit)
    if not within_reach(game, unit, target):
        keep_chasing(game, unit, target)
    elif started:
        _halt(game, unit)
    if (
        not body.moving
        and angle_between(unit.heading, bearing(unit, target)) >= game.world.types[unit.type].turret_arc < HALF_TURN
    ):
        face(game, unit, target.x, target.y)


@compiled
def _keep_up(game: Game, unit: Unit) -> None:
    if unit.target == NOBODY or not game.world.units[unit.target].alive:
        stop(game, unit)
        end_order(game, unit)
    elif gap(unit, game.world.units[unit.target]) <= FOLLOWING_GAP_PX:
        stop(game, unit)
    else:
        keep_chasing(game, unit, game.world.units[unit.target])


@compiled
def _attack(game: Game, unit: Unit, started: bool) -> None:
    world, mind, body = game.world, mind_of(unit), body_of(unit)
    if mind.self_chosen and not mind.turreted:
        _review_target(game, unit)
    if unit.target == NOBODY:
        if mind.turreted:
            _halt(game, unit)
        else:
            stop(game, unit)
        end_order(game, unit)
        return
    target = world.units[unit.target]
    kind = world.types[unit.type]
    if kind.movement == FIXED and (not within_reach(game, unit, target) or (kind.building and mind.disarmed)):
        end_order(game, unit)
        return
    if not target.seen and gap(unit, target) > UNSEEN_CHASE_PX:
        if at_goal(unit, body):
            end_order(game, unit)
        return
    if mind.turreted:
        _stay_in_range(game, unit, target, started)
        return
    face(game, unit, target.x, target.y)
    if not started:
        if not within_reach(game, unit, target):
            chase(game, unit, target)
    elif weapon_against(world, unit, target).delivery == SUICIDE:  # it never stops short of its target
        if unit.flyer:
            _follow(game, unit, target)
        else:
            intercept(game, unit, target, 2 * kind.fine_speed)
    elif target.seen and gap(unit, target) <= reach(game, unit, target):
        stop(game, unit)
    else:
        outflown = mind.self_chosen and not mind.provoked and target.flyer and not unit.flyer
        if outflown or (body.stuck and at_goal(unit, body)):
            _halt(game, unit)
            end_order(game, unit)
        else:
            _follow(game, unit, target)
        return
    _aim(game, unit, target)


@compiled
def _hold(game: Game, unit: Unit, started: bool) -> None:
    world, mind = game.world, mind_of(unit)
    if not started:
        _halt(game, unit)
        turret_of(unit).self_chosen = True
    if unit.target != NOBODY:
        _review_target(game, unit)
    if unit.target != NOBODY:
        target = world.units[unit.target]
        kind = world.types[unit.type]
        if mind.turreted and kind.turret_arc == HALF_TURN:
            return
        if mind.turreted or _aim(game, unit, target) != OUT_OF_RANGE:
            face(game, unit, target.x, target.y)
            return
    if _scan_due(game, unit):
        set_target(game, unit, acquire(game, unit, ANY), False)
        if unit.target != NOBODY:
            mind.think_frame = 0


@compiled
def think(game: Game, unit: Unit) -> None:
    mind = mind_of(unit)
    mind.think_frame = game.world.frame + ORDER_CYCLE_FRAMES
    order, started = unit.order, mind.started
    mind.started = True
    if order == ATTACK:
        _attack(game, unit, started)
    elif order == HOLD or (order == GUARD and game.world.types[unit.type].building):
        _hold(game, unit, started)
    elif order == GUARD:
        _guard(game, unit, started)
    elif order == ATTACK_MOVE or order == PATROL:
        _sweep(game, unit, started)
    elif order == MOVE and not started:
        _set_out(game, unit)
    elif order == MOVE:
        if at_goal(unit, body_of(unit)):
            end_order(game, unit)
    elif order == FOLLOW:
        _keep_up(game, unit)
    else:
        _halt(game, unit)
        end_order(game, unit)
    think_sooner_if_eager(game, unit)
