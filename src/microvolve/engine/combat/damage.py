"""A hit and what follows from it: the call for help, flight and death."""

from microvolve.compiler import compiled
from microvolve.engine.combat.regeneration import regenerate, show_health
from microvolve.engine.combat.targeting import within_reach
from microvolve.engine.combat.weapons import can_attack, hit_losses, is_armed
from microvolve.engine.geometry import Box, along, bearing
from microvolve.engine.model.unit_types import FINE, FIXED, Weapon
from microvolve.engine.orders.commands import give_order
from microvolve.engine.state.game import Game
from microvolve.engine.state.life_cycle import kill
from microvolve.engine.state.private import mind_of, turret_of
from microvolve.engine.view.nearby import overlapping
from microvolve.engine.view.sets import include
from microvolve.engine.view.world import GUARD, MOVE, NOBODY, PATROL, Unit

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
    mind.attacker = turret_of(unit).attacker = attacker.id


@compiled
def _call_for_help(game: Game, victim: Unit, attacker: Unit) -> None:
    world = game.world
    kind = world.types[victim.type]
    fights_back = can_attack(world, victim, attacker) and not kind.worker
    if not fights_back and (victim.order == GUARD or victim.order == PATROL) and kind.movement != FIXED:
        dx, dy = along(bearing(attacker, victim), FLIGHT_PX)
        give_order(game, victim, MOVE, NOBODY, victim.x + dx, victim.y + dy)
    for friend in overlapping(world, game.scratch.responsive[victim.side], earshot(victim.x, victim.y)):
        kind = world.types[friend.type]
        if fights_back if friend.id == victim.id else is_armed(kind) and not kind.worker:
            _note_attacker(game, friend, attacker)


@compiled
def hit(game: Game, attacker_id: int, victim: Unit, weapon: Weapon, divisor: int) -> None:
    """The attacker may be dead, or NOBODY."""
    if not victim.alive:
        return
    if attacker_id != NOBODY:
        attacker = game.world.units[attacker_id]
        if attacker.alive and attacker.targetable and attacker.side != victim.side:
            _call_for_help(game, victim, attacker)
    regenerate(game, victim)
    mind, kind = mind_of(victim), game.world.types[victim.type]
    hp, shields = hit_losses(weapon.damage * FINE // divisor, weapon.damage_type, kind, mind.fine_shields)
    hp = min(hp, mind.fine_hp)
    mind.fine_hp -= hp
    mind.fine_shields -= shields
    victim.hurt_frame = game.world.frame
    game.state.totals[victim.side].fine_damage_taken += hp + shields
    if show_health(game, victim):
        include(game.scratch.regenerating, victim.id)
    if mind.fine_hp == 0:
        kill(game, victim)
