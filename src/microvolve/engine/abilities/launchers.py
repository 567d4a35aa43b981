"""Units that send out scarabs or interceptors. This takes the place of their orders to attack, hold and stand guard."""

from microvolve.compiler import compiled
from microvolve.engine.abilities.explosives import send_scarab
from microvolve.engine.abilities.interceptors import redirect_interceptors, send_interceptor
from microvolve.engine.combat.attacks import start_cooldown
from microvolve.engine.combat.targeting import ANY, acquire, reconsider, within_reach
from microvolve.engine.combat.weapons import weapon_against
from microvolve.engine.geometry import angle_between, bearing
from microvolve.engine.model.abilities import HALLUCINATION, LAUNCHED
from microvolve.engine.movement.steering import face, note_standing, set_goal, stop
from microvolve.engine.orders.commands import end_order, note_responsiveness
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of, mind_of
from microvolve.engine.view.nearby import members
from microvolve.engine.view.world import ATTACK, GUARD, HOLD, LAUNCHED_UNITS, NOBODY, PASSENGERS, Unit
from microvolve.scenario.specs import ORDER_CYCLE_FRAMES


@compiled
def _count_launched(game: Game, unit: Unit, group: int) -> int:
    count = 0
    for other in members(game.world, group):
        count += other.carrier == unit.id and game.world.types[other.type].traits & LAUNCHED != 0
    return count


@compiled
def _sends_flyers(game: Game, unit: Unit) -> bool:
    return game.world.types[game.world.types[unit.type].launches].flyer


@compiled
def _keep_in_range(game: Game, unit: Unit) -> bool:
    """It goes after a target only if it was told to. Return False if it has let one go."""
    mind, target = mind_of(unit), game.world.units[unit.target]
    if within_reach(game, unit, target):
        stop(game, unit)
    elif unit.order == HOLD or mind.self_chosen:
        mind.attacker = NOBODY if mind.attacker == target.id else mind.attacker
        unit.target = NOBODY
    else:
        set_goal(game, unit, target.x, target.y, NOBODY)
        face(game, unit, target.x, target.y)
    return unit.target != NOBODY


@compiled
def _choose_target(game: Game, unit: Unit) -> None:
    """Its first choice is at random within the best class, and later ones are the nearest."""
    mind, before = mind_of(unit), unit.target
    mind.dying_target = NOBODY
    if mind.self_chosen:
        unit.target = reconsider(game, unit, before)
        if unit.target != before:
            redirect_interceptors(game, unit)
    elif before == NOBODY:
        unit.target = acquire(game, unit, ANY)
        mind.self_chosen = unit.target != NOBODY
    if unit.order != HOLD:
        unit.order = GUARD if unit.target == NOBODY else ATTACK
    note_responsiveness(game, unit)


@compiled
def _launch(game: Game, unit: Unit, target: Unit) -> None:
    weapon = weapon_against(game.world, unit, target)
    if _sends_flyers(game, unit):
        sent = send_interceptor(game, unit, target)
    else:
        face(game, unit, target.x, target.y)
        if angle_between(unit.heading, bearing(unit, target)) > weapon.attack_angle:
            mind_of(unit).think_frame = game.world.frame + 1
            return
        ready = unit.ammo > 0 and not mind_of(unit).disarmed and _count_launched(game, unit, LAUNCHED_UNITS) == 0
        sent = ready and send_scarab(game, unit, target)
    if sent:
        unit.shot_frame = game.world.frame
        game.state.totals[unit.side].shots += 1
        start_cooldown(game, unit, weapon.cooldown)


@compiled
def _fight(game: Game, unit: Unit) -> None:
    mind = mind_of(unit)
    if unit.order == HOLD and body_of(unit).moving:
        stop(game, unit)
    if unit.target != NOBODY and not _keep_in_range(game, unit):
        return
    if unit.status & HALLUCINATION or unit.ammo + _count_launched(game, unit, LAUNCHED_UNITS) == 0:
        stop(game, unit)
        if unit.order == ATTACK:
            end_order(game, unit)
    elif unit.cooldown > 0 or game.world.frame < mind.scan_frame:
        return
    elif unit.target == NOBODY and mind.resume.order != GUARD:
        end_order(game, unit)
    else:
        _choose_target(game, unit)
        if unit.target != NOBODY and within_reach(game, unit, game.world.units[unit.target]):
            _launch(game, unit, game.world.units[unit.target])


@compiled
def run_launcher(game: Game, unit: Unit) -> None:
    mind, frame, order = mind_of(unit), game.world.frame, unit.order
    if frame >= mind.think_frame and (order == ATTACK or order == HOLD or order == GUARD) and not mind.inactive:
        begins, mind.started, mind.think_frame = order == ATTACK and not mind.started, True, frame + ORDER_CYCLE_FRAMES
        if begins:
            mind.think_frame = frame + 1
            redirect_interceptors(game, unit)
        else:
            _fight(game, unit)
        mind.think_frame = max(mind.think_frame, frame + 1)
        note_standing(game, unit)
    if _sends_flyers(game, unit):
        docked, out = _count_launched(game, unit, PASSENGERS), _count_launched(game, unit, LAUNCHED_UNITS)
        unit.ammo = game.powers[unit.id].unlaunched + docked + out
