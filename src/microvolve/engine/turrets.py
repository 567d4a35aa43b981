"""Turrets think every frame, aim by themselves, and fire only while the hull stands still."""

from microvolve.compiler import compiled
from microvolve.engine.attacks import try_to_fire
from microvolve.engine.geometry import FULL_TURN, HALF_TURN, bearing, turn_between, turned
from microvolve.engine.state import Game
from microvolve.engine.targeting import acquire, within_reach
from microvolve.engine.world import ATTACK, NOBODY, Unit

TURRET_SCAN_FRAMES = 15


@compiled
def swivel(game: Game, unit: Unit, old_heading: int) -> None:
    """Turn the turret, after the hull has turned from `old_heading`."""
    mind, kind = game.minds[unit.id], game.world.types[unit.type]
    heading = mind.turret_heading
    if game.bodies[unit.id].moving or kind.turret_arc < HALF_TURN:
        heading = (heading + turn_between(old_heading, unit.heading)) % FULL_TURN
    wanted = unit.heading if mind.turret_target == NOBODY else bearing(unit, game.world.units[mind.turret_target])
    mind.turret_heading = turned(unit.heading, turned(heading, wanted, kind.turret_turn_rate), kind.turret_arc)


@compiled
def run_turret(game: Game, unit: Unit) -> None:
    world, mind = game.world, game.minds[unit.id]
    if unit.target != NOBODY:
        mind.turret_target = unit.target
    elif mind.turret_target != NOBODY:
        if unit.order != ATTACK and not within_reach(game, unit, world.units[mind.turret_target]):
            mind.turret_target = NOBODY
    elif world.frame >= mind.turret_scan_frame:
        mind.turret_scan_frame = world.frame + TURRET_SCAN_FRAMES
        mind.turret_target = acquire(game, unit, False)
        return
    if mind.turret_target != NOBODY and unit.cooldown == 0 and not game.bodies[unit.id].moving:
        try_to_fire(game, unit, world.units[mind.turret_target], mind.turret_heading)
