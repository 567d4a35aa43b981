"""Giving a unit an order, ending one, and the delay between a player's command and its order."""

from microvolve.compiler import compiled, inlined
from microvolve.engine.combat.weapons import can_attack
from microvolve.engine.model.unit_types import FIXED
from microvolve.engine.orders.agenda import summon
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of, mind_of
from microvolve.engine.view.sets import include_only_if
from microvolve.engine.view.squad import Command, Squad, write_command
from microvolve.engine.view.world import ATTACK, GUARD, HOLD, LONG_AGO, MOVE, NOBODY, PATROL, STOP, Unit


@inlined
def note_responsiveness(game: Game, unit: Unit) -> None:
    """A unit turns on an attacker unless its player has told it to move, or whom to attack."""
    commanded = (unit.order == MOVE) | ((unit.order == ATTACK) & (not mind_of(unit).self_chosen))
    include_only_if(game.scratch.responsive[unit.side], unit.id, not commanded)


@compiled
def begin_order(game: Game, unit: Unit, order: int, target: int, x: int, y: int) -> None:
    """Switch orders now. An attack that has not struck yet is lost, and its cooldown stays spent."""
    mind = mind_of(unit)
    unit.order, unit.target = order, target
    unit.order_x, unit.order_y = x, y
    mind.started = mind.self_chosen = mind.provoked = mind.done_waiting = False
    mind.attacker = NOBODY
    note_responsiveness(game, unit)
    mind.think_frame = 0
    summon(game, unit)
    mind.waiting.order = GUARD
    body_of(unit).goal_frame = LONG_AGO
    if not mind.turreted:
        mind.attacking = mind.locked = mind.in_stance = False
    elif order != MOVE:
        mind.turret_target = target


@compiled
def give_order(game: Game, unit: Unit, order: int, target: int, x: int, y: int) -> None:
    """Replace all of a unit's orders, as soon as its animation allows."""
    mind = mind_of(unit)
    mind.resume.order = GUARD
    if order == PATROL:
        mind.patrol_x, mind.patrol_y = unit.x, unit.y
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


@compiled
def post_commands(game: Game, squad: Squad) -> None:
    """Send off what a controller has just decided."""
    slot = game.state.delivery_slot - 1 if game.state.delivery_slot else game.world.latency  # the last to come round
    for number in range(squad.commanded_count):
        delivery = game.deliveries[slot, game.state.delivery_counts[slot]]
        game.state.delivery_counts[slot] += 1
        delivery.unit = squad.commanded[number]
        command = squad.members[delivery.unit].command
        write_command(delivery.command, command.order, command.target, command.x, command.y)
    squad.commanded_count = 0


@compiled
def _obey(game: Game, unit: Unit, command: Command) -> None:
    """Like the game, drop a command that makes no sense by the time that it arrives."""
    order, target_id, x, y = command.order, command.target, command.x, command.y
    if order == ATTACK:
        target = game.world.units[target_id]
        if not (target.alive and target.targetable) or target.side == unit.side:
            return
        if not can_attack(game.world, unit, target):
            order, target_id, x, y = MOVE, NOBODY, target.x, target.y
    if game.world.types[unit.type].movement == FIXED and not (order == ATTACK or order == HOLD or order == STOP):
        return
    body_of(unit).player_ordered = True
    give_order(game, unit, order, target_id, x, y)


@compiled
def deliver_commands(game: Game) -> None:
    slot = game.state.delivery_slot
    for number in range(game.state.delivery_counts[slot]):
        delivery = game.deliveries[slot, number]
        unit = game.world.units[delivery.unit]
        if unit.alive:
            _obey(game, unit, delivery.command)
    game.state.delivery_counts[slot] = 0
    game.state.delivery_slot = slot + 1 if slot < game.world.latency else 0
