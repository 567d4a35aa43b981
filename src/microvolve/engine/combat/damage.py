"""A hit and what follows from it: the call for help, flight and death."""

from microvolve.compiler import compiled
from microvolve.engine.combat.regeneration import regenerate, show_health
from microvolve.engine.combat.targeting import within_reach
from microvolve.engine.combat.weapons import LEAST_DAMAGE, can_attack, hit_losses, is_armed
from microvolve.engine.geometry import Box, along, bearing
from microvolve.engine.model.abilities import BURROWED, CARRIED, HALLUCINATION, STASIS, UNDER_SWARM
from microvolve.engine.model.unit_types import FINE, Weapon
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
    """An idle unit that cannot hit back flees. Nobody answers an attacker that is undetected."""
    world = game.world
    kind = world.types[victim.type]
    fights_back = attacker.targetable and can_attack(world, victim, attacker) and not kind.worker
    free = kind.flees and not (mind_of(victim).inactive or victim.status & UNDER_SWARM)
    if not fights_back and (victim.order == GUARD or victim.order == PATROL) and free:
        dx, dy = along(bearing(attacker, victim), FLIGHT_PX)
        give_order(game, victim, MOVE, NOBODY, victim.x + dx, victim.y + dy)
    if attacker.targetable:
        for friend in overlapping(world, game.scratch.responsive[victim.side], earshot(victim.x, victim.y)):
            kind = world.types[friend.type]
            aloof = kind.worker or kind.cloaking_radius > 0 or friend.status & BURROWED != 0
            if fights_back if friend.id == victim.id else is_armed(kind) and not aloof:
                _note_attacker(game, friend, attacker)


@compiled
def _is_scarab(unit: Unit) -> bool:
    return unit.carrier != NOBODY and not (unit.flyer or unit.status & CARRIED)


@compiled
def alert(game: Game, attacker_id: int, victim: Unit) -> None:
    """The attacker may be dead, or NOBODY. The blame for a passenger or a scarab falls on its carrier."""
    if attacker_id == NOBODY:
        return
    attacker = game.world.units[attacker_id]
    if attacker.status & CARRIED or _is_scarab(attacker):
        attacker = game.world.units[attacker.carrier]
    if attacker.side != victim.side:
        mind_of(victim).struck_frame, mind_of(attacker).gave_itself_away = game.world.frame, True
        if attacker.alive:
            _call_for_help(game, victim, attacker)


@compiled
def _take_health(game: Game, victim: Unit, fine_hp: int, fine_shields: int) -> None:
    mind = mind_of(victim)
    fine_hp = min(fine_hp, mind.fine_hp)
    mind.fine_hp -= fine_hp
    mind.fine_shields -= fine_shields
    victim.hurt_frame = game.world.frame
    if victim.id < game.state.sides[1].end:
        game.state.totals[victim.side].fine_damage_taken += fine_hp + fine_shields
    if show_health(game, victim):
        include(game.scratch.regenerating, victim.id)
    if mind.fine_hp == 0:
        kill(game, victim)


@compiled
def wound(game: Game, unit: Unit, fine_hp: int, fine_shields: int) -> None:
    """Take just this much, past all armour and with no alarm."""
    if unit.alive and fine_hp + fine_shields > 0:
        regenerate(game, unit)
        _take_health(game, unit, fine_hp, fine_shields)


@compiled
def restore(game: Game, unit: Unit, fine_hp: int, fine_shields: int) -> None:
    mind, kind = mind_of(unit), game.world.types[unit.type]
    regenerate(game, unit)
    mind.fine_hp = min(mind.fine_hp + fine_hp, kind.hp * FINE)
    mind.fine_shields = min(mind.fine_shields + fine_shields, kind.shields * FINE)
    show_health(game, unit)


@compiled
def _past_effects(victim: Unit, fine_damage: int) -> int:
    doubled = fine_damage * (2 if victim.status & HALLUCINATION else 1)
    fine_damage = max(doubled + victim.spores * FINE, LEAST_DAMAGE)
    absorbed = min(fine_damage, victim.fine_matrix)
    victim.fine_matrix -= absorbed
    return fine_damage - absorbed


@compiled
def harm(game: Game, attacker_id: int, victim: Unit, fine_damage: int, damage_type: int) -> None:
    if not victim.alive or victim.status & STASIS or _is_scarab(victim):
        return
    alert(game, attacker_id, victim)
    regenerate(game, victim)
    if victim.status:
        fine_damage = _past_effects(victim, fine_damage)
    hp, shields = hit_losses(fine_damage, damage_type, game.world.types[victim.type], mind_of(victim).fine_shields)
    _take_health(game, victim, hp, shields)
    if not victim.alive:
        mind_of(victim).killer = attacker_id


@compiled
def hit(game: Game, attacker_id: int, victim: Unit, weapon: Weapon, divisor: int, harmless: bool) -> None:
    """A harmless hit, a hallucination's, only raises the alarm."""
    if victim.alive and not victim.status & CARRIED:
        if harmless:
            alert(game, attacker_id, victim)
        else:
            harm(game, attacker_id, victim, weapon.damage * FINE // divisor, weapon.damage_type)
