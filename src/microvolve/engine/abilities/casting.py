"""The order to cast: approach, face, wait for the last spell's cooldown, and pay."""

from microvolve.compiler import compiled
from microvolve.engine.abilities.status import set_energy
from microvolve.engine.chance import draw
from microvolve.engine.combat.attacks import COOLDOWN_EARLY, COOLDOWN_LATE
from microvolve.engine.combat.damage import wound
from microvolve.engine.combat.regeneration import regenerate
from microvolve.engine.geometry import angle_between, direction, gap, length
from microvolve.engine.model.abilities import ANY_RANGE, CARRIED, STASIS, Ability, Aim
from microvolve.engine.model.unit_types import FINE, FIXED
from microvolve.engine.movement.steering import at_goal, face, halt_distance, set_goal, stop
from microvolve.engine.orders.commands import end_order
from microvolve.engine.state.game import Game
from microvolve.engine.state.powers import Phase
from microvolve.engine.state.private import body_of, mind_of
from microvolve.engine.state.spell_list import add_spell
from microvolve.engine.view.traits import can_afford, qualifies
from microvolve.engine.view.world import NOBODY, Unit

CASTING_ANGLE, QUICK_CASTING_ANGLE = 16, 5


@compiled
def approach(game: Game, unit: Unit, target: Unit) -> None:
    set_goal(game, unit, target.x, target.y, target.id)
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
def _get_in_range(game: Game, unit: Unit, ability: Ability, x: int, y: int) -> bool:
    """Return whether it is there. A moving caster counts the distance that it will slide."""
    reach = ability.range
    if body_of(unit).moving and not ability.uses_ammo:
        reach += halt_distance(game.world.types[unit.type], unit.fine_speed) // FINE
    at_a_unit = ability.aim == Aim.UNIT
    if at_a_unit:
        target = game.world.units[unit.target]
        if gap(unit, target) <= reach and (target.seen or target.side == unit.side):
            return True
    elif length(x - unit.x, y - unit.y) <= reach:
        return True
    if mind_of(unit).started and is_thwarted(game, unit):
        give_up_order(game, unit)
    elif at_a_unit:
        approach(game, unit, game.world.units[unit.target])
    else:
        set_goal(game, unit, x, y, NOBODY)
        face(game, unit, x, y)
    return False


@compiled
def _take_aim(game: Game, unit: Unit, ability: Ability, x: int, y: int) -> bool:
    """Return whether it faces the point. Only a spell with a cooldown looks again on every frame as it turns."""
    stop(game, unit)
    if ability.uses_ammo or (x == unit.x and y == unit.y) or game.world.types[unit.type].turn_rate == 0:
        return True
    face(game, unit, x, y)
    angle = angle_between(unit.heading, direction(x - unit.x, y - unit.y))
    if ability.cooldown and angle > CASTING_ANGLE:
        mind_of(unit).think_frame = game.world.frame + 1
    return angle <= (CASTING_ANGLE if ability.cooldown else QUICK_CASTING_ANGLE)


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
    if ability.range != ANY_RANGE and not (
        _get_in_range(game, unit, ability, x, y) and _take_aim(game, unit, ability, x, y)
    ):
        return
    if ability.cooldown and world.frame < powers.spell_frame:
        mind.think_frame = min(mind.think_frame, powers.spell_frame)
        return
    pay_for(game, unit, number, unit.target if ability.aim == Aim.UNIT else NOBODY, x, y)
    powers.phase, powers.phase_until = Phase.PAID, world.frame + ability.recovery
    if ability.lock:
        mind.locked, powers.unlock_frame = True, world.frame + ability.lock
    elif not (ability.cooldown or ability.recovery):
        end_order(game, unit)
