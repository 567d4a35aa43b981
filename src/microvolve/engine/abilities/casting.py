"""The order to cast: approach, face, wait for the last spell's cooldown, and pay."""

from microvolve.compiler import compiled
from microvolve.engine.abilities.status import set_energy
from microvolve.engine.chance import draw
from microvolve.engine.combat.attacks import COOLDOWN_EARLY, COOLDOWN_LATE
from microvolve.engine.combat.damage import wound
from microvolve.engine.combat.regeneration import regenerate
from microvolve.engine.combat.targeting import slide_towards
from microvolve.engine.geometry import angle_between, direction, gap, gap_to_point, length
from microvolve.engine.model.abilities import ANY_RANGE, CARRIED, STASIS, Ability, Aim
from microvolve.engine.model.unit_types import FINE, FIXED
from microvolve.engine.movement.steering import at_goal, face, halt_distance, set_goal, stop
from microvolve.engine.orders.commands import end_order
from microvolve.engine.orders.pursuit import keep_chasing
from microvolve.engine.state.game import Game
from microvolve.engine.state.powers import Phase
from microvolve.engine.state.private import body_of, mind_of
from microvolve.engine.state.spell_list import add_spell
from microvolve.engine.view.traits import can_afford, qualifies
from microvolve.engine.view.world import NOBODY, Unit

CASTING_ANGLE, QUICK_CASTING_ANGLE = 16, 5


@compiled
def approach(game: Game, unit: Unit, target: Unit) -> None:
    keep_chasing(game, unit, target)
    face(game, unit, target.x, target.y)


@compiled
def give_up_order(game: Game, unit: Unit) -> None:
    stop(game, unit)
    end_order(game, unit)


@compiled
def is_thwarted(game: Game, unit: Unit) -> bool:
    """It has come as near to its goal as it can, or cannot move."""
    body = body_of(unit)
    return (body.stuck and at_goal(unit, body)) or game.world.types[unit.type].movement == FIXED


@compiled
def pay_for(game: Game, unit: Unit, number: int, target: int, x: int, y: int) -> None:
    """From here on, no order cancels the spell."""
    ability, powers, frame = game.world.abilities[number], game.powers[unit.id], game.world.frame
    set_energy(game, unit, powers.fine_energy - ability.energy * FINE)
    unit.ammo -= ability.uses_ammo
    if ability.hp_cost or ability.spends_shields:
        regenerate(game, unit)
        wound(game, unit, ability.hp_cost * FINE, mind_of(unit).fine_shields * ability.spends_shields)
    if ability.cooldown:
        powers.spell_frame = frame + ability.cooldown + draw(game.state.chance, COOLDOWN_EARLY, COOLDOWN_LATE)
    add_spell(game, number, unit, target, x, y, False)


@compiled
def _is_fair_target(game: Game, unit: Unit, ability: Ability) -> bool:
    if unit.target == NOBODY or unit.target == unit.id:
        return False
    target = game.world.units[unit.target]
    open_to_it = target.targetable if target.side != unit.side else not target.status & (STASIS | CARRIED)
    return target.alive and open_to_it and qualifies(game.world, unit.side, target, ability.affects)


@compiled
def _is_in_range(game: Game, unit: Unit, ability: Ability, x: int, y: int) -> bool:
    """A moving caster counts the distance that it will slide. One that lays a thing first sets out for the spot."""
    if ability.aim == Aim.UNIT:
        target = game.world.units[unit.target]
        in_sight = target.seen or target.side == unit.side
        return in_sight and gap(unit, target) <= ability.range + slide_towards(game, unit, target)
    if ability.uses_ammo:
        return mind_of(unit).started and length(x - unit.x, y - unit.y) <= ability.range
    slide = halt_distance(game.world.types[unit.type], unit.fine_speed) // FINE
    return length(x - unit.x, y - unit.y) <= ability.range + slide


@compiled
def _close_in(game: Game, unit: Unit, ability: Ability, x: int, y: int) -> None:
    if mind_of(unit).started and is_thwarted(game, unit):
        give_up_order(game, unit)
    elif ability.aim == Aim.UNIT:
        approach(game, unit, game.world.units[unit.target])
    elif game.world.frame >= body_of(unit).chase_frame:
        set_goal(game, unit, x, y, NOBODY)


@compiled
def _take_aim(game: Game, unit: Unit, ability: Ability, x: int, y: int) -> bool:
    """Return whether it may cast. A spell with a cooldown needs a halt, and looks again on each frame as it turns."""
    stop(game, unit)
    turns = not (ability.uses_ammo or (x == unit.x and y == unit.y) or game.world.types[unit.type].turn_rate == 0)
    angle = angle_between(unit.heading, direction(x - unit.x, y - unit.y)) if turns else 0
    if not ability.cooldown:
        return angle <= QUICK_CASTING_ANGLE
    distance = gap(unit, game.world.units[unit.target]) if ability.aim == Aim.UNIT else gap_to_point(unit, x, y)
    if game.world.frame < game.powers[unit.id].spell_frame or distance > ability.range:
        return False
    if angle > CASTING_ANGLE:
        mind_of(unit).think_frame = game.world.frame + 1
    return angle <= CASTING_ANGLE and not body_of(unit).moving


@compiled
def run_cast(game: Game, unit: Unit, number: int) -> None:
    world, mind, powers = game.world, mind_of(unit), game.powers[unit.id]
    ability = world.abilities[number]
    if powers.phase == Phase.PAID:
        if world.frame >= powers.phase_until:
            end_order(game, unit)
        return
    if not can_afford(unit, ability) or (ability.aim == Aim.UNIT and not _is_fair_target(game, unit, ability)):
        give_up_order(game, unit)
        return
    x, y = unit.order_x, unit.order_y
    if ability.aim == Aim.UNIT:
        x, y = world.units[unit.target].x, world.units[unit.target].y
    if ability.range != ANY_RANGE:
        face(game, unit, x, y)
        if not _is_in_range(game, unit, ability, x, y):
            _close_in(game, unit, ability, x, y)
            return
        if not _take_aim(game, unit, ability, x, y):
            return
    elif ability.cooldown and world.frame < powers.spell_frame:
        return
    pay_for(game, unit, number, unit.target if ability.aim == Aim.UNIT else NOBODY, x, y)
    powers.phase, powers.phase_until = Phase.PAID, world.frame + ability.recovery
    if ability.lock:
        mind.locked, powers.unlock_frame = True, world.frame + ability.lock
    elif not (ability.cooldown or ability.recovery):
        end_order(game, unit)
