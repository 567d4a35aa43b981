"""Interceptors, which strafe their carrier's target, and dock to mend."""

from microvolve.compiler import compiled
from microvolve.engine.abilities.status import bring_forth, set_status
from microvolve.engine.chance import draw
from microvolve.engine.combat.bullets import launch
from microvolve.engine.combat.damage import restore
from microvolve.engine.combat.targeting import reach
from microvolve.engine.combat.weapons import weapon_against
from microvolve.engine.geometry import angle_between, bearing, gap, length
from microvolve.engine.model.abilities import CARRIED, DISABLED
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.movement.steering import roaming_area, set_goal
from microvolve.engine.orders.agenda import ORDER_CYCLE_FRAMES
from microvolve.engine.state.game import Game
from microvolve.engine.state.life_cycle import carry_to, move_to_free_spot, remove
from microvolve.engine.state.powers import Phase
from microvolve.engine.state.private import body_of, mind_of
from microvolve.engine.view.nearby import members
from microvolve.engine.view.world import ATTACK, GUARD, MOVE, NOBODY, PASSENGERS, STOP, Unit

LEASH_PX = 64  # beyond the carrier's range
LEAVING_FRAMES = 15
TURNING_POINT_PX = 50
SCATTER_PX = 128
DOCKING_PX = 10
FINE_DOCKED_HEALING = FINE // 2
ORPHAN_FRAMES = (15, 45)


@compiled
def _fly_past(game: Game, unit: Unit, target: Unit, multiple: int) -> None:
    dx = draw(game.state.chance, 1 - SCATTER_PX, SCATTER_PX) * multiple
    dy = draw(game.state.chance, 1 - SCATTER_PX, SCATTER_PX) * multiple
    area = roaming_area(game, unit)
    x = target.x + dx if area.left <= target.x + dx <= area.right else target.x - dx
    y = target.y + dy if area.top <= target.y + dy <= area.bottom else target.y - dy
    set_goal(game, unit, x, y, NOBODY)


@compiled
def _ready_interceptor(game: Game, carrier: Unit) -> int:
    """One that is docked with at least half of its hit points, or NOBODY."""
    for unit in members(game.world, PASSENGERS):
        if unit.carrier == carrier.id and unit.flyer and 2 * unit.hp >= game.world.types[unit.type].hp:
            return unit.id
    return NOBODY


@compiled
def has_an_interceptor_ready(game: Game, carrier: Unit) -> bool:
    return game.powers[carrier.id].unlaunched > 0 or _ready_interceptor(game, carrier) != NOBODY


@compiled
def send_interceptor(game: Game, carrier: Unit, target: Unit) -> None:
    world, unit_id = game.world, NOBODY
    if game.powers[carrier.id].unlaunched > 0:
        unit_id = bring_forth(
            game, carrier.side, world.types[carrier.type].launches, carrier.x, carrier.y, carrier.heading
        )
        game.powers[carrier.id].unlaunched -= unit_id != NOBODY
    if unit_id == NOBODY:
        unit_id = _ready_interceptor(game, carrier)
    if unit_id == NOBODY:
        return
    unit, powers = world.units[unit_id], game.powers[unit_id]
    if unit.status & CARRIED:
        move_to_free_spot(game, unit, carrier.x, carrier.y)
        set_status(game, unit, unit.status & ~CARRIED)
        restore(game, unit, 0, world.types[unit.type].shields * FINE)
    unit.carrier, unit.order, unit.target = carrier.id, ATTACK, target.id
    powers.phase, powers.phase_until = Phase.LEAVING, world.frame + LEAVING_FRAMES
    mind_of(unit).think_frame = world.frame + ORDER_CYCLE_FRAMES
    _fly_past(game, unit, target, 3)


@compiled
def _strafe(game: Game, unit: Unit, target: Unit) -> None:
    weapon, powers = weapon_against(game.world, unit, target), game.powers[unit.id]
    slide = reach(game, unit, target) - weapon.range
    aimed = angle_between(unit.heading, bearing(unit, target)) <= weapon.attack_angle
    if aimed and target.seen and gap(unit, target) <= weapon.range:
        unit.shot_frame = game.world.frame
        game.state.totals[unit.side].shots += 1
        launch(game, unit, target, unit.heading, 0)
    if gap(unit, target) <= TURNING_POINT_PX + slide:
        powers.phase = Phase.PASSING
        _fly_past(game, unit, target, 1)
    else:
        set_goal(game, unit, target.x, target.y, NOBODY)


@compiled
def _attack(game: Game, unit: Unit, target: Unit) -> None:
    powers, body = game.powers[unit.id], body_of(unit)
    turns = length(body.goal_x - unit.x, body.goal_y - unit.y) <= TURNING_POINT_PX
    if powers.phase == Phase.LEAVING and game.world.frame >= powers.phase_until:
        powers.phase = Phase.STRAFING
    if powers.phase == Phase.STRAFING:
        _strafe(game, unit, target)
    elif powers.phase == Phase.PASSING and turns:
        powers.phase = Phase.WHEELING
        _fly_past(game, unit, target, 2)
    elif powers.phase == Phase.WHEELING and turns:
        powers.phase = Phase.STRAFING
        set_goal(game, unit, target.x, target.y, NOBODY)


@compiled
def _may_fight_on(game: Game, unit: Unit, carrier: Unit) -> bool:
    """One whose target is gone turns on whoever has just hit it."""
    world, mind = game.world, mind_of(unit)
    if unit.target == NOBODY and mind.attacker != NOBODY:
        unit.target, mind.attacker = mind.attacker, NOBODY
    if unit.target == NOBODY or 4 * unit.shields < world.types[unit.type].shields:
        return False
    target = world.units[unit.target]
    return not carrier.alive or gap(carrier, target) <= reach(game, carrier, target) + LEASH_PX


@compiled
def _dock(game: Game, unit: Unit, carrier: Unit) -> None:
    if not carrier.alive:
        remove(game, unit)
    elif length(carrier.x - unit.x, carrier.y - unit.y) > DOCKING_PX:
        set_goal(game, unit, carrier.x, carrier.y, NOBODY)
    else:
        game.powers[unit.id].phase, unit.order = Phase.DOCKED, GUARD
        set_status(game, unit, unit.status | CARRIED)
        carry_to(game, unit, carrier.x, carrier.y)


@compiled
def _heal_aboard(game: Game, unit: Unit, carrier: Unit) -> None:
    """One at a time."""
    powers = game.powers[carrier.id]
    if powers.mended_frame != game.world.frame and mind_of(unit).fine_hp < game.world.types[unit.type].hp * FINE:
        powers.mended_frame = game.world.frame
        restore(game, unit, FINE_DOCKED_HEALING, 0)


@compiled
def run_interceptor(game: Game, unit: Unit) -> None:
    powers, mind, frame = game.powers[unit.id], mind_of(unit), game.world.frame
    carrier = game.world.units[unit.carrier]
    if powers.phase == Phase.DOCKED:
        _heal_aboard(game, unit, carrier)
        return
    if not carrier.alive and not powers.expiry_frame:
        powers.expiry_frame = frame + draw(game.state.chance, *ORPHAN_FRAMES)
    ordered_afresh = carrier.order == ATTACK and not (mind_of(carrier).started or mind_of(carrier).self_chosen)
    if carrier.alive and (carrier.order == STOP or carrier.status & DISABLED):
        powers.phase = Phase.RETURNING
    elif ordered_afresh and carrier.target != NOBODY:
        unit.target = carrier.target
        powers.phase = Phase.STRAFING if powers.phase == Phase.RETURNING else powers.phase
    if frame < mind.think_frame or unit.status & DISABLED:
        return
    mind.think_frame = frame + ORDER_CYCLE_FRAMES
    if powers.phase != Phase.RETURNING and _may_fight_on(game, unit, carrier):
        unit.order = ATTACK
        _attack(game, unit, game.world.units[unit.target])
    else:
        powers.phase, unit.order, unit.target = Phase.RETURNING, MOVE, NOBODY
        _dock(game, unit, carrier)
