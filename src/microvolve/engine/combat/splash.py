"""Shots that harm more than their target: round a point, among flyers, or along a line."""

from microvolve.compiler import compiled, inlined
from microvolve.engine.chance import draw
from microvolve.engine.combat.damage import hit
from microvolve.engine.geometry import gap_to_point, square
from microvolve.engine.model.abilities import BURROWED
from microvolve.engine.model.unit_types import FINE, SPLASH_ALL, Weapon
from microvolve.engine.state.game import MAX_SPEARED, Bullet, Game
from microvolve.engine.view.nearby import near
from microvolve.engine.view.world import AIR_UNITS, ALL_UNITS, GROUND_UNITS, NOBODY, Unit


@inlined
def _is_exposed(bullet: Bullet, weapon: Weapon, victim: Unit) -> bool:
    return victim.id != bullet.shooter and (victim.side != bullet.side or weapon.splash == SPLASH_ALL)


@compiled
def _chief_victim(game: Game, bullet: Bullet, weapon: Weapon) -> int:
    """Of an air splash: the target if it is within the inner radius, or else any flyer within the outer, or NOBODY."""
    chosen, rivals = NOBODY, 0
    for victim in near(game.world, AIR_UNITS, square(bullet.aim_x, bullet.aim_y, weapon.splash_outer)):
        distance = gap_to_point(victim, bullet.aim_x, bullet.aim_y)
        if _is_exposed(bullet, weapon, victim) and distance <= weapon.splash_outer:
            if victim.id == bullet.target and distance <= weapon.splash_inner:
                return victim.id
            rivals += 1
            chosen = victim.id if draw(game.state.chance, 1, rivals) == 1 else chosen
    return chosen


@compiled
def splash(game: Game, bullet: Bullet, weapon: Weapon) -> None:
    """A burrowed unit takes only a full hit.

    An air splash has one full hit. Besides that, it reaches every flyer but its target and interceptors.
    """
    area = square(bullet.aim_x, bullet.aim_y, weapon.splash_outer)
    layer = ALL_UNITS if weapon.splashes_both_layers else AIR_UNITS if bullet.air else GROUND_UNITS
    chief = _chief_victim(game, bullet, weapon) if weapon.air_splash else NOBODY
    if chief != NOBODY:
        hit(game, bullet.shooter, game.world.units[chief], weapon, 1, bullet.harmless)
    for victim in near(game.world, layer, area):
        distance = gap_to_point(victim, bullet.aim_x, bullet.aim_y)
        if _is_exposed(bullet, weapon, victim) and distance <= weapon.splash_outer:
            full = distance <= weapon.splash_inner and not weapon.air_splash
            passed_over = weapon.air_splash and (victim.id == bullet.target or victim.carrier != NOBODY)
            if full or not (passed_over or victim.status & BURROWED):
                divisor = 1 if full else 2 if distance <= weapon.splash_middle else 4
                hit(game, bullet.shooter, victim, weapon, divisor, bullet.harmless)


@compiled
def _was_speared(bullet: Bullet, victim: Unit) -> bool:
    for number in range(min(bullet.bounces, MAX_SPEARED)):
        if bullet.speared[number] == victim.id:
            return True
    return False


@compiled
def spear(game: Game, bullet: Bullet, weapon: Weapon) -> None:
    """A line hits each unit that it passes once, unless its shooter has died: then, on every check."""
    x, y = bullet.fine_x // FINE, bullet.fine_y // FINE
    remembers = bullet.shooter != NOBODY and game.world.units[bullet.shooter].alive
    for victim in near(game.world, GROUND_UNITS, square(x, y, weapon.splash_outer)):
        passed = _is_exposed(bullet, weapon, victim) and gap_to_point(victim, x, y) <= weapon.splash_outer
        if passed and not (remembers and _was_speared(bullet, victim)):
            bullet.speared[bullet.bounces % MAX_SPEARED] = victim.id
            bullet.bounces += 1
            hit(game, bullet.shooter, victim, weapon, 1, bullet.harmless)
