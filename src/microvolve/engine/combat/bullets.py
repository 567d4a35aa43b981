"""Shots between the weapon and the victim: misses, flight and bounces."""

import numpy as np

from microvolve.compiler import compiled
from microvolve.engine.chance import draw
from microvolve.engine.combat.damage import earshot, hit
from microvolve.engine.combat.splash import spear, splash
from microvolve.engine.combat.weapons import prey_for, weapon_of
from microvolve.engine.geometry import along, angle_between, bearing, direction, length, turned
from microvolve.engine.model.abilities import HALLUCINATION, UNDER_SWARM
from microvolve.engine.model.unit_types import (
    BOUNCING,
    FINE,
    FLAME,
    LINE,
    NO_SPLASH,
    SCATTERING,
    SUICIDE,
    THROWN,
    Weapon,
)
from microvolve.engine.movement.steering import turn_too_sharp
from microvolve.engine.stages import AFTER_A_SHOT, run_stages
from microvolve.engine.state.game import Bullet, Game
from microvolve.engine.state.private import mind_of
from microvolve.engine.state.spell_list import add_spell
from microvolve.engine.terrain.heights import gives_cover, height_at
from microvolve.engine.view.nearby import near
from microvolve.engine.view.world import NOBODY, Unit

MISS_ODDS = 256
OPEN_MISSES, HINDERED_MISSES = 1, 120  # in MISS_ODDS: the second is uphill, or into cover
MISS_SHORT_PX = 30
FLAME_REACH_PX, FLAME_SPACING_PX = 24, 28
MAX_BOUNCES = 2
BOUNCE_DIVISOR = 3
LINE_OVERSHOOT_PX = 20
LINE_CHECK_FRAMES = 2
_SCATTER_X = np.array([-1, -51, -7, 36, 49, -40, 4, -28, -50, 54, -11, -15, 19, 17])
_SCATTER_Y = np.array([-1, -31, -12, 52, -25, 46, 19, -50, 15, 13, 53, 9, -50, -8])


@compiled
def _impact_point(shooter: Unit, target: Unit) -> tuple[int, int]:
    """Where the line from the shooter enters the middle half of the target's box."""
    width, height = target.right - target.left, target.bottom - target.top
    half_width, half_height = (width - width // 4 * 2) // 2, (height - height // 4 * 2) // 2
    x, y = target.left + width // 4 + half_width, target.top + height // 4 + half_height
    dx, dy = shooter.x - x, shooter.y - y
    half_width, half_height = half_width + (dx > 0) * (width % 2), half_height + (dy > 0) * (height % 2)
    if abs(dy) > half_height:
        dx, dy = int(dx * half_height / abs(dy)), half_height if dy > 0 else -half_height
    if abs(dx) > half_width:
        dx, dy = half_width if dx > 0 else -half_width, int(dy * half_width / abs(dx))
    return x + dx, y + dy


@compiled
def _misses(game: Game, shooter: Unit, target: Unit) -> bool:
    terrain, misses = game.terrain, OPEN_MISSES
    if terrain.uneven and not target.flyer:
        uphill = not shooter.flyer and height_at(terrain, target.x, target.y) > height_at(terrain, shooter.x, shooter.y)
        misses = HINDERED_MISSES if uphill or gives_cover(terrain, target.x, target.y) else misses
    return draw(game.state.chance, 1, MISS_ODDS) <= misses or target.status & UNDER_SWARM != 0


@compiled
def _aim_point(shooter: Unit, target: Unit, weapon: Weapon, heading: int, number: int) -> tuple[int, int]:
    if weapon.delivery == FLAME:
        dx, dy = along(heading, FLAME_REACH_PX + number * FLAME_SPACING_PX)
    elif weapon.delivery == LINE:
        dx, dy = along(heading, weapon.range + LINE_OVERSHOOT_PX)
    elif weapon.delivery == SUICIDE:
        dx = dy = 0
    else:
        at_centre = weapon.splash == NO_SPLASH or weapon.delivery == SCATTERING
        return (target.x, target.y) if at_centre else _impact_point(shooter, target)
    return shooter.x + dx, shooter.y + dy


@compiled
def launch(game: Game, shooter: Unit, target: Unit, heading: int, number: int) -> None:
    """Create the attack's bullet of this number."""
    if game.state.bullet_count == len(game.bullets):
        return  # as in the game, which has room for only 100
    weapon = weapon_of(game.world.types[shooter.type], target.flyer)
    bullet = game.bullets[game.state.bullet_count]
    game.state.bullet_count += 1
    bullet.shooter, bullet.target, bullet.air = shooter.id, target.id, target.flyer
    bullet.side, bullet.weapon_type, bullet.harmless = shooter.side, shooter.type, shooter.status & HALLUCINATION != 0
    bullet.flying, bullet.bounces, bullet.offset_x, bullet.offset_y = False, 0, 0, 0
    bullet.missed = not weapon.sure and _misses(game, shooter, target)
    bullet.land_frame = game.world.frame + weapon.delay
    if weapon.delivery == LINE:
        heading = bearing(shooter, target)
    elif weapon.delivery == SCATTERING:
        place = mind_of(shooter).scatter_place
        mind_of(shooter).scatter_place = (place + 1) % len(_SCATTER_X)
        bullet.offset_x, bullet.offset_y = _SCATTER_X[place], _SCATTER_Y[place]
    x, y = _aim_point(shooter, target, weapon, heading, number)
    x, y = x + bullet.offset_x, y + bullet.offset_y
    if bullet.missed:
        dx, dy = along(heading, MISS_SHORT_PX)
        x, y = x - dx, y - dy
    bullet.aim_x, bullet.aim_y = x, y
    if weapon.bullet_lifetime == 0:
        return
    dx, dy = along(heading, weapon.launch_forward)
    bullet.fine_x, bullet.fine_y = (shooter.x + dx) * FINE, (shooter.y + dy) * FINE
    bullet.flying, bullet.turning, bullet.last_victim = True, True, NOBODY
    bullet.land_frame += weapon.bullet_lifetime
    bullet.course = heading + (weapon.launch_angle if number % 2 else -weapon.launch_angle)
    bullet.fine_speed, bullet.turn_rate = 0, weapon.bullet_turn_rate


@compiled
def fly(game: Game, bullet: Bullet, weapon: Weapon) -> bool:
    """Fly one frame, after the target unless the bullet was thrown. Return whether it has arrived."""
    target = game.world.units[bullet.target]
    if target.alive and not bullet.missed and weapon.delivery != THROWN and weapon.delivery != LINE:
        x, y = target.x + bullet.offset_x, target.y + bullet.offset_y
        bullet.turning |= (bullet.aim_x != x) | (bullet.aim_y != y)
        bullet.aim_x, bullet.aim_y = x, y
    dx, dy = bullet.aim_x - bullet.fine_x // FINE, bullet.aim_y - bullet.fine_y // FINE
    if dx | dy == 0:
        return True
    wanted = direction(dx, dy)
    bullet.course = turned(bullet.course, wanted, bullet.turn_rate // 2)
    if turn_too_sharp(angle_between(bullet.course, wanted), bullet.turn_rate, bullet.fine_speed, length(dx, dy)):
        bullet.fine_speed = max(bullet.fine_speed - weapon.fine_bullet_acceleration, 0)
    else:
        bullet.fine_speed = min(bullet.fine_speed + weapon.fine_bullet_acceleration, weapon.fine_bullet_speed)
    bullet.turn_rate += bullet.turning
    bullet.turning &= bullet.course != wanted
    dx, dy = bullet.aim_x * FINE - bullet.fine_x, bullet.aim_y * FINE - bullet.fine_y
    if bullet.fine_speed < length(dx, dy):
        dx, dy = along(bullet.course, bullet.fine_speed)
    bullet.fine_x += dx
    bullet.fine_y += dy
    return (bullet.fine_x // FINE == bullet.aim_x) & (bullet.fine_y // FINE == bullet.aim_y)


@compiled
def _bounce(game: Game, bullet: Bullet) -> bool:
    """Send the bullet on to the leftmost fresh enemy near it. Return False if there is none."""
    world = game.world
    if bullet.bounces == MAX_BOUNCES or bullet.shooter == NOBODY or not world.units[bullet.shooter].alive:
        return False
    area = earshot(bullet.aim_x, bullet.aim_y)
    chosen, leftmost = NOBODY, world.width
    for enemy in near(world, prey_for(world.types[bullet.weapon_type], 1 - bullet.side), area):
        fresh = enemy.id != bullet.target and enemy.id != bullet.last_victim
        edge = enemy.left if enemy.left >= area.left else enemy.right
        if fresh and edge < leftmost:
            chosen, leftmost = enemy.id, edge
    bullet.last_victim, bullet.target = bullet.target, chosen
    bullet.bounces += 1
    return chosen != NOBODY


@compiled
def _cast_on_hit(game: Game, bullet: Bullet, weapon: Weapon) -> None:
    if add_spell(
        game, weapon.on_hit, game.world.units[bullet.shooter], bullet.target, bullet.aim_x, bullet.aim_y, True
    ):
        run_stages(game, AFTER_A_SHOT)


@compiled
def _advance(game: Game, bullet: Bullet) -> bool:
    """Play one frame of a bullet. Return whether it is still in the air."""
    world = game.world
    due = world.frame >= bullet.land_frame
    if not (due or bullet.flying):
        return True
    weapon = weapon_of(world.types[bullet.weapon_type], bullet.air)
    flies_on = bullet.flying and not fly(game, bullet, weapon) and not due
    if weapon.delivery == LINE:
        if (bullet.land_frame - world.frame) % LINE_CHECK_FRAMES == 0 or not flies_on:
            spear(game, bullet, weapon)
        return flies_on
    if flies_on:
        return True
    if weapon.splash != NO_SPLASH:
        splash(game, bullet, weapon)
    elif not bullet.missed:
        divisor = 1 if bullet.bounces == 0 else BOUNCE_DIVISOR**2 if bullet.bounces == 2 else BOUNCE_DIVISOR
        hit(game, bullet.shooter, world.units[bullet.target], weapon, divisor, bullet.harmless)
    if weapon.on_hit != NOBODY and not (bullet.missed or bullet.harmless or bullet.shooter == NOBODY):
        _cast_on_hit(game, bullet, weapon)
    return weapon.delivery == BOUNCING and not due and _bounce(game, bullet)


@compiled
def move_bullets(game: Game) -> None:
    number = 0
    while number < game.state.bullet_count:
        if _advance(game, game.bullets[number]):
            number += 1
        else:
            game.state.bullet_count -= 1
            game.bullets[number] = game.bullets[game.state.bullet_count]
