"""A hit and what follows from it: the call for help, flight, death and healing."""

from microvolve.compiler import compiled
from microvolve.engine.arms import can_attack, hit_losses, is_armed
from microvolve.engine.geometry import Box, along, bearing
from microvolve.engine.index import remove_from_index
from microvolve.engine.orders import give_order
from microvolve.engine.rosters import enrol, keep_if, set_routine
from microvolve.engine.search import members, near
from microvolve.engine.squad import FIGHT
from microvolve.engine.state import HEALING, RELOADING, SLEEPING, Game, Mind, body_of, mind_of
from microvolve.engine.targeting import within_reach
from microvolve.engine.world import ALL_UNITS, ATTACK, FINE, FIXED, GUARD, MOVE, NOBODY, Unit, Weapon

EARSHOT_PX = 96
FLIGHT_PX = 192
SHIELD_REGENERATION = 7  # 256ths a frame
HP_REGENERATION = 4


@compiled
def earshot(x: int, y: int) -> Box:
    return Box(x - EARSHOT_PX, y - EARSHOT_PX, x + EARSHOT_PX - 1, y + EARSHOT_PX - 1)


@compiled
def show_health(unit: Unit, mind: Mind) -> None:
    unit.hp, unit.shields = (mind.fine_hp + FINE - 1) // FINE, (mind.fine_shields + FINE - 1) // FINE


@compiled
def regenerate(game: Game, unit: Unit) -> None:
    mind, kind = mind_of(unit), game.world.types[unit.type]
    mind.fine_shields = min(mind.fine_shields + SHIELD_REGENERATION, kind.shields * FINE)
    whole = mind.fine_shields == kind.shields * FINE
    if kind.regenerates:
        mind.fine_hp = min(mind.fine_hp + HP_REGENERATION, kind.hp * FINE)
        whole &= mind.fine_hp == kind.hp * FINE
    keep_if(game, HEALING, unit, not whole)
    show_health(unit, mind)


@compiled
def _note_attacker(game: Game, unit: Unit, attacker: Unit) -> None:
    """Remember the attacker, unless the one already in mind is no further out of reach."""
    mind = mind_of(unit)
    heedless = unit.order == MOVE or (unit.order == ATTACK and not mind.self_chosen)
    if heedless or mind.attacker == attacker.id:
        return
    if mind.attacker != NOBODY:
        earlier = game.world.units[mind.attacker]
        if can_attack(game.world, unit, earlier) and (
            within_reach(game, unit, earlier) or not within_reach(game, unit, attacker)
        ):
            return
    mind.attacker = attacker.id


@compiled
def _call_for_help(game: Game, victim: Unit, attacker: Unit) -> None:
    world = game.world
    kind = world.types[victim.type]
    if can_attack(world, victim, attacker) and not kind.worker:
        _note_attacker(game, victim, attacker)
    elif victim.order == GUARD and kind.movement != FIXED:
        dx, dy = along(bearing(attacker, victim), FLIGHT_PX)
        give_order(game, victim, MOVE, NOBODY, victim.x + dx, victim.y + dy)
    for friend in near(world, victim.side, earshot(victim.x, victim.y)):
        kind = world.types[friend.type]
        if friend.id != victim.id and is_armed(kind) and not kind.worker:
            _note_attacker(game, friend, attacker)


@compiled
def _kill(game: Game, victim: Unit) -> None:
    victim.hp = victim.shields = 0
    set_routine(game, victim, SLEEPING)
    for roster in (RELOADING, HEALING):
        keep_if(game, roster, victim, False)
    remove_from_index(game.world, victim)
    if game.squads[victim.side].members[victim.id].task != FIGHT:
        game.tallies[victim.side].travellers -= 1
    for unit in members(game.world, ALL_UNITS):
        mind, body = mind_of(unit), body_of(unit)
        if unit.target == victim.id:
            unit.target, mind.bereft_frame = NOBODY, game.world.frame
        if mind.attacker == victim.id:
            mind.attacker = NOBODY
        if mind.turret_target == victim.id:
            mind.turret_target = NOBODY
        if mind.waiting.target == victim.id:
            mind.waiting.order = GUARD
        if body.goal_unit == victim.id:
            body.goal_unit = NOBODY


@compiled
def hit(game: Game, attacker: Unit, victim: Unit, weapon: Weapon, divisor: int) -> None:
    if not victim.alive:
        return
    if attacker.alive and attacker.side != victim.side:
        _call_for_help(game, victim, attacker)
    mind, kind = mind_of(victim), game.world.types[victim.type]
    hp, shields = hit_losses(weapon.damage * FINE // divisor, weapon.damage_type, kind, mind.fine_shields)
    hp = min(hp, mind.fine_hp)
    mind.fine_hp -= hp
    mind.fine_shields -= shields
    if kind.shields or kind.regenerates:
        enrol(game, HEALING, victim)
    victim.hurt_frame = game.world.frame
    game.tallies[victim.side].fine_damage_taken += hp + shields
    show_health(victim, mind)
    if mind.fine_hp == 0:
        _kill(game, victim)
