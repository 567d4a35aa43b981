"""Turrets think every frame, aim by themselves, and fire only while the hull stands still."""

from microvolve.compiler import compiled
from microvolve.engine.combat.attacks import try_to_fire
from microvolve.engine.combat.targeting import BY_TURRET, acquire, within_reach
from microvolve.engine.combat.weapons import can_attack
from microvolve.engine.geometry import FULL_TURN, bearing, turn_between, turned
from microvolve.engine.model.unit_types import FIXED
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of, mind_of
from microvolve.engine.view.world import NOBODY, Unit

TURRET_SCAN_FRAMES = 15


@compiled
def _swivel(game: Game, unit: Unit) -> None:
    """Turn the turret, which the hull has carried round with it."""
    mind, kind = mind_of(unit), game.world.types[unit.type]
    heading = (mind.turret_heading + turn_between(mind.hull_heading, unit.heading)) % FULL_TURN
    mind.hull_heading = unit.heading
    wanted = unit.heading if mind.turret_target == NOBODY else bearing(unit, game.world.units[mind.turret_target])
    mind.turret_heading = turned(turned(unit.heading, heading, kind.turret_arc), wanted, kind.turret_turn_rate)


@compiled
def _can_pursue(game: Game, unit: Unit, target: int) -> bool:
    if target == NOBODY or not can_attack(game.world, unit, game.world.units[target]):
        return False
    return game.world.types[unit.type].movement != FIXED or within_reach(game, unit, game.world.units[target])


@compiled
def run_turret(game: Game, unit: Unit) -> None:
    world, mind = game.world, mind_of(unit)
    _swivel(game, unit)
    if mind.self_chosen and not _can_pursue(game, unit, unit.target):
        unit.target = mind.attacker if _can_pursue(game, unit, mind.attacker) else acquire(game, unit, BY_TURRET)
    if unit.target != NOBODY:
        mind.turret_target = unit.target
    elif mind.turret_target != NOBODY:
        if not within_reach(game, unit, world.units[mind.turret_target]):
            mind.turret_target = NOBODY
    elif world.frame >= mind.turret_scan_frame:
        mind.turret_scan_frame = world.frame + TURRET_SCAN_FRAMES
        mind.turret_target = acquire(game, unit, BY_TURRET)
        return
    if mind.turret_target != NOBODY and unit.cooldown == 0 and not body_of(unit).moving:
        try_to_fire(game, unit, world.units[mind.turret_target], mind.turret_heading)
