"""A hit and what follows from it: the call for help, flight and death."""

from microvolve.compiler import compiled
from microvolve.engine.arms import can_attack, hit_losses, is_armed
from microvolve.engine.geometry import Box, along, bearing
from microvolve.engine.healing import regenerate, show_health
from microvolve.engine.index import remove_from_index
from microvolve.engine.orders import give_order
from microvolve.engine.rosters import enrol, keep_if, set_state
from microvolve.engine.search import members, near
from microvolve.engine.squad import FIGHT
from microvolve.engine.state import HEALING, RELOADING, SLEEPING, Game, body_of, mind_of
from microvolve.engine.targeting import within_reach
from microvolve.engine.world import ALL_UNITS, FINE, FIRST_HEEDFUL, FIXED, GUARD, MOVE, NOBODY, Unit, Weapon

EARSHOT_PX = 96
FLIGHT_PX = 192


@compiled
def earshot(x: int, y: int) -> Box:
    return Box(x - EARSHOT_PX, y - EARSHOT_PX, x + EARSHOT_PX - 1, y + EARSHOT_PX - 1)


@compiled
def _note_attacker(game: Game, unit: Unit, attacker: Unit) -> None:
    """Remember the attacker, unless the one already in mind is no further out of reach."""
    mind = mind_of(unit)
    if mind.attacker == attacker.id:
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
    fights_back = can_attack(world, victim, attacker) and not kind.worker
    if not fights_back and victim.order == GUARD and kind.movement != FIXED:
        dx, dy = along(bearing(attacker, victim), FLIGHT_PX)
        give_order(game, victim, MOVE, NOBODY, victim.x + dx, victim.y + dy)
    for friend in near(world, FIRST_HEEDFUL + victim.side, earshot(victim.x, victim.y)):
        kind = world.types[friend.type]
        if fights_back if friend.id == victim.id else is_armed(kind) and not kind.worker:
            _note_attacker(game, friend, attacker)


@compiled
def _kill(game: Game, victim: Unit) -> None:
    victim.hp = victim.shields = 0
    set_state(game, victim, SLEEPING)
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
    regenerate(game, victim)
    mind, kind = mind_of(victim), game.world.types[victim.type]
    hp, shields = hit_losses(weapon.damage * FINE // divisor, weapon.damage_type, kind, mind.fine_shields)
    hp = min(hp, mind.fine_hp)
    mind.fine_hp -= hp
    mind.fine_shields -= shields
    victim.hurt_frame = game.world.frame
    game.tallies[victim.side].fine_damage_taken += hp + shields
    if show_health(game, victim):
        enrol(game, HEALING, victim)
    if mind.fine_hp == 0:
        _kill(game, victim)
