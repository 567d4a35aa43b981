"""Giving a unit an order, ending one, and the delay between a player's command and its order."""

from microvolve.compiler import compiled, inlined
from microvolve.engine.combat.weapons import can_attack, weapon_of
from microvolve.engine.model.unit_types import FIXED
from microvolve.engine.orders.agenda import summon
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of, mind_of, turret_of
from microvolve.engine.terrain.goals import commanded_point
from microvolve.engine.view.sets import include_only_if
from microvolve.engine.view.squad import Command, Squad, write_command
from microvolve.engine.view.traits import ability_number, is_ability_order, is_instant, takes_commands
from microvolve.engine.view.world import (
    ATTACK,
    ATTACK_MOVE,
    GUARD,
    HOLD,
    LONG_AGO,
    MOVE,
    NOBODY,
    PATROL,
    STOP,
    UNLOAD,
    Unit,
)

STANCE_CHECK_FRAMES = 11


@inlined
def note_responsiveness(game: Game, unit: Unit) -> None:
    """A unit turns on an attacker unless its player has told it to move, or whom to attack. A turret always does."""
    commanded = (unit.order == MOVE) | ((unit.order == ATTACK) & (not mind_of(unit).self_chosen))
    include_only_if(game.scratch.responsive[unit.side], unit.id, mind_of(unit).turreted | (not commanded))


@compiled
def set_target(game: Game, unit: Unit, target: int, has_acted: bool) -> None:
    """Between attacks a unit looks now and then for its target, and drops its stance if it has none.

    `has_acted` is whether it has had its turn on this frame.
    """
    mind, frame = mind_of(unit), game.world.frame + has_acted
    if target == NOBODY and unit.target != NOBODY:
        weapon = weapon_of(game.world.types[unit.type], mind.air_attack)
        wait = unit.shot_frame + (weapon.again.ready if mind.repeating else weapon.first.ready) - frame
        mind.stance_frame = frame + max(wait, wait % STANCE_CHECK_FRAMES)
    elif target != NOBODY and unit.target == NOBODY:
        mind.in_stance &= frame <= mind.stance_frame
    unit.target = target


@compiled
def order_turret(unit: Unit, target: int) -> None:
    """Have the turret attack a unit, or with NOBODY stand guard, as soon as its animation allows."""
    turret, mind = turret_of(unit), mind_of(unit)
    turret.has_waiting, turret.waiting = turret.locked, target
    if not turret.locked:
        turret.engaged, turret.target, turret.attacker, turret.self_chosen = target != NOBODY, target, NOBODY, False
        mind.attacking = mind.in_stance = False


@compiled
def unlock_turret(unit: Unit) -> None:
    turret = turret_of(unit)
    turret.locked = False
    if turret.has_waiting:
        order_turret(unit, turret.waiting)


@compiled
def begin_order(game: Game, unit: Unit, order: int, target: int, x: int, y: int) -> None:
    """Switch orders now. An attack that has not struck yet is lost, and its cooldown stays spent."""
    mind = mind_of(unit)
    unit.order, unit.target = order, target
    unit.order_x, unit.order_y = x, y
    unit.ability = mind.waiting.ability if is_ability_order(order) else NOBODY
    mind.started = mind.self_chosen = mind.provoked = mind.done_waiting = False
    mind.attacker = mind.dying_target = NOBODY
    note_responsiveness(game, unit)
    mind.think_frame = 0
    summon(game, unit)
    mind.waiting.order = GUARD
    body_of(unit).chase_frame = LONG_AGO
    if not mind.turreted:
        mind.attacking = mind.locked = mind.in_stance = False
    elif order == ATTACK or order == GUARD or order == STOP:
        order_turret(unit, target)


@compiled
def give_order(game: Game, unit: Unit, order: int, target: int, x: int, y: int) -> None:
    """Replace all of a unit's orders, as soon as its animation allows."""
    mind = mind_of(unit)
    mind.resume.order = GUARD
    if order == PATROL:
        mind.patrol_x = NOBODY
    if mind.locked:
        write_command(mind.waiting, order, target, x, y)
    else:
        begin_order(game, unit, order, target, x, y)


@compiled
def end_order(game: Game, unit: Unit) -> None:
    """Go back to the attack-move or patrol that was interrupted, or else stand guard."""
    mind = mind_of(unit)
    if mind.locked:
        mind.done_waiting = True
        return
    begin_order(game, unit, mind.resume.order, NOBODY, mind.resume.x, mind.resume.y)
    mind.resume.order = GUARD


@compiled
def unlock(game: Game, unit: Unit) -> None:
    mind = mind_of(unit)
    mind.locked = False
    if mind.waiting.order != GUARD:
        begin_order(game, unit, mind.waiting.order, mind.waiting.target, mind.waiting.x, mind.waiting.y)
    elif mind.done_waiting:
        end_order(game, unit)


@inlined
def _post(game: Game, slot: int, unit_id: int, command: Command) -> None:
    delivery = game.deliveries[slot, game.state.delivery_counts[slot]]
    game.state.delivery_counts[slot] += 1
    delivery.unit, delivery.command.ability = unit_id, command.ability
    write_command(delivery.command, command.order, command.target, command.x, command.y)


@compiled
def post_commands(game: Game, squad: Squad) -> None:
    """Send off what a controller has just decided."""
    slot = game.state.delivery_slot - 1 if game.state.delivery_slot else game.world.latency  # the last to come round
    for unit_id in squad.commanded[: squad.commanded_count]:
        member = squad.members[unit_id]
        if member.instant.order != GUARD:
            _post(game, slot, unit_id, member.instant)
            member.instant.order = GUARD
        if member.command_frame == game.world.frame:
            _post(game, slot, unit_id, member.command)
    squad.commanded_count = 0


@compiled
def _obey_ability(game: Game, unit: Unit, command: Command) -> None:
    world, mind = game.world, mind_of(unit)
    if not game.model.has_abilities or (command.target != NOBODY and not world.units[command.target].alive):
        return
    number = ability_number(world, unit, command.ability)
    if command.order == UNLOAD or (number != NOBODY and is_instant(world.abilities[number])):
        write_command(mind.instant, command.order, command.target, 0, 0)
        mind.instant.ability = command.ability
    else:
        mind.waiting.ability = command.ability
        give_order(game, unit, command.order, command.target, command.x, command.y)


@compiled
def _obey(game: Game, unit: Unit, command: Command) -> None:
    """Like the game, drop a command that makes no sense by the time that it arrives."""
    order, target_id, x, y = command.order, command.target, command.x, command.y
    if is_ability_order(order):
        _obey_ability(game, unit, command)
        return
    if order == ATTACK:
        target = game.world.units[target_id]
        if not (target.alive and target.targetable) or target.side == unit.side:
            return
        if not can_attack(game.world, unit, target):
            order, target_id, x, y = MOVE, NOBODY, target.x, target.y
    if game.world.types[unit.type].movement == FIXED and not (order == ATTACK or order == HOLD or order == STOP):
        return
    if order == MOVE or order == ATTACK_MOVE or order == PATROL:
        x, y = commanded_point(game.terrain, game.world.types[unit.type], unit, x, y)
    body_of(unit).player_ordered |= order != HOLD and order != STOP
    give_order(game, unit, order, target_id, x, y)


@compiled
def deliver_commands(game: Game) -> None:
    slot = game.state.delivery_slot
    for number in range(game.state.delivery_counts[slot]):
        delivery = game.deliveries[slot, number]
        unit = game.world.units[delivery.unit]
        if unit.alive and takes_commands(game.world, unit):
            _obey(game, unit, delivery.command)
    game.state.delivery_counts[slot] = 0


@compiled
def advance_commands(game: Game) -> None:
    """End a frame. As in a real game, the orders that will act in the next step already show on this one."""
    slot = game.state.delivery_slot
    game.state.delivery_slot = slot + 1 if slot < game.world.latency else 0
    deliver_commands(game)
