"""Interceptors, which strafe their carrier's target, and dock to mend."""

from microvolve.compiler import compiled
from microvolve.engine.abilities.status import bring_forth, set_status
from microvolve.engine.chance import draw
from microvolve.engine.combat.attacks import reloading_frames, start_cooldown
from microvolve.engine.combat.bullets import launch
from microvolve.engine.combat.damage import restore
from microvolve.engine.combat.targeting import in_place_of, reach, slide_towards, within_reach
from microvolve.engine.combat.weapons import weapon_against
from microvolve.engine.geometry import angle_between, direction, gap, length
from microvolve.engine.model.abilities import CARRIED, DISABLED
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.movement.steering import face, roaming_area, set_goal
from microvolve.engine.state.game import Game
from microvolve.engine.state.life_cycle import carry_to, move_to_free_spot, remove
from microvolve.engine.state.powers import Phase
from microvolve.engine.state.private import body_of, mind_of
from microvolve.engine.view.nearby import members
from microvolve.engine.view.world import ATTACK, GUARD, LAUNCHED_UNITS, MOVE, NOBODY, PASSENGERS, STOP, Unit
from microvolve.scenario.specs import ORDER_CYCLE_FRAMES

LEASH_PX = 64  # beyond the carrier's range
LEAVING_FRAMES = 15
TURNING_POINT_PX = 50
SCATTER_PX = 128
DOCKING_PX = 10
FINE_DOCKED_HEALING = FINE // 2
ORPHAN_FRAMES = (15, 45)


@compiled
def _fly_to(game: Game, unit: Unit, x: int, y: int) -> None:
    set_goal(game, unit, x, y, NOBODY)
    face(game, unit, x, y)


@compiled
def _fly_past(game: Game, unit: Unit, target: Unit, multiple: int) -> None:
    dx = draw(game.state.chance, 1 - SCATTER_PX, SCATTER_PX) * multiple
    dy = draw(game.state.chance, 1 - SCATTER_PX, SCATTER_PX) * multiple
    area = roaming_area(game, unit)
    x = target.x + dx if area.left <= target.x + dx <= area.right else target.x - dx
    y = target.y + dy if area.top <= target.y + dy <= area.bottom else target.y - dy
    _fly_to(game, unit, x, y)


@compiled
def _fittest_aboard(game: Game, carrier: Unit) -> int:
    """NOBODY unless one has at least half of its hit points."""
    chosen, most = NOBODY, game.world.types[game.world.types[carrier.type].launches].hp * FINE // 2 - 1
    for unit in members(game.world, PASSENGERS):
        if unit.carrier == carrier.id and unit.flyer and mind_of(unit).fine_hp > most:
            chosen, most = unit.id, mind_of(unit).fine_hp
    return chosen


@compiled
def _set_upon(game: Game, unit: Unit, target_id: int) -> None:
    mind = mind_of(unit)
    unit.order, unit.target, mind.attacker, mind.dying_target = ATTACK, target_id, NOBODY, NOBODY
    game.powers[unit.id].phase, mind.think_frame = Phase.STARTING, game.world.frame + 1


@compiled
def _call_back(game: Game, unit: Unit) -> None:
    if game.powers[unit.id].phase != Phase.RETURNING:
        game.powers[unit.id].phase, unit.order, unit.target = Phase.RETURNING, MOVE, NOBODY
        mind_of(unit).think_frame = game.world.frame + 1


@compiled
def redirect_interceptors(game: Game, carrier: Unit) -> None:
    """Those that are out take their carrier's target, and begin by flying wide of it, as they did when launched."""
    for unit in members(game.world, LAUNCHED_UNITS):
        if unit.carrier == carrier.id and unit.flyer:
            _set_upon(game, unit, carrier.target)


@compiled
def send_interceptor(game: Game, carrier: Unit, target: Unit) -> bool:
    """Return whether there was one to send."""
    world, unit_id = game.world, NOBODY
    if game.powers[carrier.id].unlaunched > 0:
        unit_id = bring_forth(
            game, carrier.side, world.types[carrier.type].launches, carrier.x, carrier.y, carrier.heading
        )
        game.powers[carrier.id].unlaunched -= unit_id != NOBODY
    if unit_id == NOBODY:
        unit_id = _fittest_aboard(game, carrier)
    if unit_id == NOBODY:
        return False
    unit = world.units[unit_id]
    if unit.status & CARRIED:
        move_to_free_spot(game, unit, carrier.x, carrier.y)
        set_status(game, unit, unit.status & ~CARRIED)
        restore(game, unit, 0, world.types[unit.type].shields * FINE)
    unit.carrier = carrier.id
    _set_upon(game, unit, target.id)
    return True


@compiled
def _shoot(game: Game, unit: Unit, target: Unit) -> None:
    """It must face the point that it was last sent to, and looks again on every frame while it turns."""
    weapon, mind, body = weapon_against(game.world, unit, target), mind_of(unit), body_of(unit)
    dx, dy = body.face_x - unit.x, body.face_y - unit.y
    if unit.cooldown > 0:
        mind.think_frame = min(mind.think_frame, game.world.frame + unit.cooldown)
    elif gap(unit, target) > weapon.range:
        return
    elif dx | dy and angle_between(unit.heading, direction(dx, dy)) > weapon.attack_angle:
        mind.think_frame = game.world.frame + 1
    else:
        unit.shot_frame = game.world.frame
        game.state.totals[unit.side].shots += 1
        start_cooldown(game, unit, reloading_frames(game, unit, weapon))
        launch(game, unit, target, unit.heading, 0)


@compiled
def _strafe(game: Game, unit: Unit, target: Unit) -> None:
    if within_reach(game, unit, target):
        _shoot(game, unit, target)
    if gap(unit, target) <= TURNING_POINT_PX + slide_towards(game, unit, target):
        game.powers[unit.id].phase = Phase.PASSING
        _fly_past(game, unit, target, 1)
    else:
        _fly_to(game, unit, target.x, target.y)


@compiled
def _attack(game: Game, unit: Unit, target: Unit) -> None:
    powers, body = game.powers[unit.id], body_of(unit)
    turns = length(body.goal_x - unit.x, body.goal_y - unit.y) <= TURNING_POINT_PX
    if powers.phase == Phase.STARTING:
        powers.phase, powers.phase_until = Phase.LEAVING, game.world.frame + LEAVING_FRAMES
        _fly_past(game, unit, target, 3)
    elif powers.phase == Phase.STRAFING or (powers.phase == Phase.LEAVING and game.world.frame >= powers.phase_until):
        powers.phase = Phase.STRAFING
        _strafe(game, unit, target)
    elif powers.phase == Phase.PASSING and turns:
        powers.phase = Phase.WHEELING
        _fly_past(game, unit, target, 2)
    elif powers.phase == Phase.WHEELING and turns:
        powers.phase = Phase.STRAFING
        _fly_to(game, unit, target.x, target.y)


@compiled
def _may_fight_on(game: Game, unit: Unit, carrier: Unit) -> bool:
    """One whose target is gone turns on whoever has hit it, or a friend near it."""
    world, mind = game.world, mind_of(unit)
    if carrier.alive and 4 * unit.shields < world.types[unit.type].shields:
        return False
    if unit.target == NOBODY and mind.attacker != NOBODY:
        _set_upon(game, unit, in_place_of(world, mind.attacker))
    if unit.target == NOBODY or not carrier.alive:
        return unit.target != NOBODY and game.powers[unit.id].phase != Phase.STARTING
    target = world.units[unit.target]
    return gap(carrier, target) <= reach(game, carrier, target) + LEASH_PX


@compiled
def _dock(game: Game, unit: Unit, carrier: Unit) -> None:
    if not carrier.alive:
        remove(game, unit)
    elif length(carrier.x - unit.x, carrier.y - unit.y) > DOCKING_PX:
        _fly_to(game, unit, carrier.x, carrier.y)
    else:
        game.powers[unit.id].phase, unit.order = Phase.DOCKED, GUARD
        set_status(game, unit, unit.status | CARRIED)
        carry_to(game, unit, carrier.x, carrier.y)


@compiled
def _heal_aboard(game: Game, unit: Unit, carrier: Unit) -> None:
    """One at a time."""
    powers = game.powers[carrier.id]
    if powers.docked_frame != game.world.frame and mind_of(unit).fine_hp < game.world.types[unit.type].hp * FINE:
        powers.docked_frame = game.world.frame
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
    if carrier.alive and (carrier.order == STOP or carrier.status & DISABLED):
        _call_back(game, unit)
    if frame < mind.think_frame or unit.status & DISABLED:
        return
    mind.think_frame = frame + ORDER_CYCLE_FRAMES
    if powers.phase == Phase.RETURNING:
        _dock(game, unit, carrier)
    elif _may_fight_on(game, unit, carrier):
        _attack(game, unit, game.world.units[unit.target])
    else:
        _call_back(game, unit)
