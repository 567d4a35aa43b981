"""Boarding and leaving transports and shelters. A shelter's passengers fire from its centre, as on Hold Position."""

from microvolve.compiler import compiled
from microvolve.engine.abilities.casting import approach, give_up_order, is_thwarted
from microvolve.engine.abilities.dropping import landing_place
from microvolve.engine.abilities.status import set_status
from microvolve.engine.combat.attacks import start_cooldown
from microvolve.engine.geometry import gap, length, square
from microvolve.engine.model.abilities import CARRIED, LAUNCHED, UNDER_WEB
from microvolve.engine.model.unit_types import FIXED
from microvolve.engine.movement.steering import at_goal, set_goal
from microvolve.engine.orders.commands import begin_order, end_order
from microvolve.engine.state.game import Game
from microvolve.engine.state.life_cycle import (
    carry_to,
    change_figures,
    interrupt,
    move_to_free_spot,
    remove,
    set_presence,
)
from microvolve.engine.state.powers import Phase
from microvolve.engine.state.private import body_of, mind_of
from microvolve.engine.terrain.walls import touches_wall
from microvolve.engine.view.nearby import members
from microvolve.engine.view.traits import can_board, space_used
from microvolve.engine.view.world import GUARD, HOLD, NOBODY, PASSENGERS, UNLOAD, Unit

BOARDING_PX = 1
UNLOADING_PX = 16
UNLOAD_ALL_FRAMES, UNLOAD_ONE_FRAMES = 18, 15
SPELL_FRAMES_AFTER_A_DROP = 30


@compiled
def _first_aboard(game: Game, carrier: Unit) -> int:
    """The passenger that has been there longest, or NOBODY."""
    first, earliest = NOBODY, game.world.frame + 1
    for passenger in members(game.world, PASSENGERS):
        if passenger.carrier == carrier.id and game.powers[passenger.id].boarded_frame < earliest:
            first, earliest = passenger.id, game.powers[passenger.id].boarded_frame
    return first


@compiled
def _note_gunner(game: Game, carrier: Unit) -> None:
    """Enemies rank a shelter by its first passenger."""
    mind_of(carrier).gunner = _first_aboard(game, carrier) if game.world.types[carrier.type].shelter_range else NOBODY


@compiled
def board(game: Game, unit: Unit, carrier: Unit) -> None:
    sheltered_form = game.world.types[unit.type].sheltered_form
    fires = game.world.types[carrier.type].shelter_range > 0 and sheltered_form != NOBODY
    unit.carrier, game.powers[unit.id].boarded_frame = carrier.id, game.world.frame
    if fires:
        change_figures(game, unit, sheltered_form)
    interrupt(game, unit)
    set_status(game, unit, unit.status | CARRIED)
    carry_to(game, unit, carrier.x, carrier.y)
    if fires:
        begin_order(game, unit, HOLD, NOBODY, 0, 0)
    _note_gunner(game, carrier)


@compiled
def _step_out(game: Game, unit: Unit, carrier: Unit) -> bool:
    if not carrier.alive:
        return move_to_free_spot(game, unit, carrier.x, carrier.y)
    x, y = landing_place(game, unit)
    if x != NOBODY:
        carry_to(game, unit, x, y)
    return x != NOBODY


@compiled
def _alight(game: Game, unit: Unit) -> bool:
    """Return False if there is no room. One that is dropped from the air must wait before it fires or casts."""
    world, kind = game.world, game.world.types[unit.type]
    carrier = world.units[unit.carrier]
    if not _step_out(game, unit, carrier):
        return False
    if kind.sheltered_form == unit.type:
        change_figures(game, unit, kind.other_form)
    unit.carrier = NOBODY
    interrupt(game, unit)
    set_status(game, unit, unit.status & ~CARRIED)
    set_presence(game, unit, True, unit.detected, unit.targetable)
    _note_gunner(game, carrier)
    if carrier.flyer:
        game.powers[unit.id].spell_frame = world.frame + SPELL_FRAMES_AFTER_A_DROP
        cooldown = max(kind.ground_weapon.cooldown, kind.air_weapon.cooldown)
        start_cooldown(game, unit, SPELL_FRAMES_AFTER_A_DROP if kind.launches != NOBODY else cooldown)
    return True


@compiled
def ride(game: Game, unit: Unit) -> None:
    """Passengers die with a transport, and step out of a shelter's ruins."""
    carrier = game.world.units[unit.carrier]
    if carrier.alive:
        if carrier.x != unit.x or carrier.y != unit.y:
            carry_to(game, unit, carrier.x, carrier.y)
        if not mind_of(unit).inactive:
            mind_of(unit).disarmed = carrier.status & UNDER_WEB != 0
    elif not (game.world.types[carrier.type].shelter_range and _alight(game, unit)):
        mind_of(unit).killer = mind_of(carrier).killer
        remove(game, unit)


@compiled
def run_boarding(game: Game, unit: Unit) -> None:
    """An idle transport comes to meet its passenger, and flies on to where that last stood."""
    carrier = game.world.units[unit.id if unit.target == NOBODY else unit.target]
    if not can_board(game.world, unit, carrier):
        give_up_order(game, unit)
    elif gap(unit, carrier) <= BOARDING_PX:
        board(game, unit, carrier)
    elif mind_of(unit).started and is_thwarted(game, unit) and not carrier.flyer:
        give_up_order(game, unit)
    else:
        approach(game, unit, carrier)
        if carrier.order == GUARD and carrier.flyer:
            set_goal(game, carrier, unit.x, unit.y, NOBODY)


@compiled
def unload(game: Game, carrier: Unit, passenger: Unit, pause: int) -> None:
    """The passenger steps out at the place to which it last rode."""
    powers = game.powers[carrier.id]
    aboard = passenger.alive and passenger.status & CARRIED != 0 and passenger.carrier == carrier.id
    if aboard and game.world.frame >= powers.drop_frame and not game.world.types[passenger.type].traits & LAUNCHED:
        over_ground = not (carrier.flyer and touches_wall(game.terrain, square(passenger.x, passenger.y, 0)))
        if over_ground and _alight(game, passenger) and carrier.flyer:
            powers.drop_frame = game.world.frame + pause


@compiled
def obey_unload_commands(game: Game) -> None:
    """The game obeys these before anything moves, so this must come before the passengers' `ride`."""
    for passenger in members(game.world, PASSENGERS):
        carrier = game.world.units[passenger.carrier]
        command = mind_of(carrier).instant
        if command.order == UNLOAD and command.target == passenger.id and carrier.alive:
            unload(game, carrier, passenger, UNLOAD_ONE_FRAMES)


@compiled
def run_unloading(game: Game, carrier: Unit) -> None:
    """A transport flies to the point first, and drops one at a time. All leave a shelter together."""
    x, y, powers = carrier.order_x, carrier.order_y, game.powers[carrier.id]
    mobile = game.world.types[carrier.type].movement != FIXED
    if mobile and powers.phase == Phase.STARTING and length(x - carrier.x, y - carrier.y) > UNLOADING_PX:
        if mind_of(carrier).started and at_goal(carrier, body_of(carrier)):
            powers.phase = Phase.CHANGING  # it can come no nearer
        set_goal(game, carrier, x, y, NOBODY)
        return
    powers.phase, aboard = Phase.CHANGING, space_used(game.world, carrier)
    for passenger in members(game.world, PASSENGERS):
        if passenger.carrier == carrier.id:
            ride(game, passenger)
    if aboard:
        unload(game, carrier, game.world.units[_first_aboard(game, carrier)], UNLOAD_ALL_FRAMES)
    for passenger in members(game.world, PASSENGERS):
        unload(game, carrier, passenger, UNLOAD_ALL_FRAMES)
    left = space_used(game.world, carrier)
    if left == 0 or (left == aboard and game.world.frame >= powers.drop_frame):
        end_order(game, carrier)
