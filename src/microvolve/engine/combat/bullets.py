"""Shots between the weapon and the victim: misses, flight, splash and bounces."""

from microvolve.compiler import compiled
from microvolve.engine.chance import draw
from microvolve.engine.combat.damage import earshot, hit
from microvolve.engine.combat.weapons import prey_for, weapon_of
from microvolve.engine.geometry import along, angle_between, direction, gap_to_point, length, square, turned
from microvolve.engine.model.unit_types import BOUNCING, FINE, FLAME, NO_SPLASH, ON_TARGET, SPLASH_ALL, THROWN, Weapon
from microvolve.engine.movement.steering import turn_too_sharp
from microvolve.engine.state.game import Bullet, Game
from microvolve.engine.view.nearby import near
from microvolve.engine.view.world import AIR_UNITS, ALL_UNITS, GROUND_UNITS, NOBODY, Unit

MISS_ODDS = 256
MISS_SHORT_PX = 30
FLAME_REACH_PX, FLAME_SPACING_PX = 24, 28
MAX_BOUNCES = 2
BOUNCE_DIVISOR = 3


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
def launch(game: Game, shooter: Unit, target: Unit, heading: int, number: int) -> None:
    """Create the attack's bullet of this number."""
    if game.state.bullet_count == len(game.bullets):
        return  # as in the game, which has room for only 100
    weapon = weapon_of(game.world.types[shooter.type], target.flyer)
    bullet = game.bullets[game.state.bullet_count]
    game.state.bullet_count += 1
    bullet.shooter, bullet.target, bullet.air = shooter.id, target.id, target.flyer
    bullet.side, bullet.weapon_type = shooter.side, shooter.type
    bullet.flying, bullet.bounces = False, 0
    bullet.missed = weapon.delivery != FLAME and draw(game.state.chance, 1, MISS_ODDS) == 1
    bullet.land_frame = game.world.frame + weapon.delay
    x, y = target.x, target.y
    if weapon.delivery == FLAME:
        dx, dy = along(heading, FLAME_REACH_PX + number * FLAME_SPACING_PX)
        x, y = shooter.x + dx, shooter.y + dy
    elif weapon.splash != NO_SPLASH:
        x, y = _impact_point(shooter, target)
    if bullet.missed:
        dx, dy = along(heading, MISS_SHORT_PX)
        x, y = x - dx, y - dy
    bullet.aim_x, bullet.aim_y = x, y
    if weapon.delivery == FLAME or weapon.delivery == ON_TARGET:
        return
    dx, dy = along(heading, weapon.launch_forward)
    bullet.fine_x, bullet.fine_y = (shooter.x + dx) * FINE, (shooter.y + dy) * FINE
    bullet.flying, bullet.turning, bullet.last_victim = True, True, NOBODY
    bullet.land_frame += weapon.bullet_lifetime
    bullet.course = heading + (weapon.launch_angle if number % 2 else -weapon.launch_angle)
    bullet.fine_speed, bullet.turn_rate = 0, weapon.bullet_turn_rate


@compiled
def _fly(game: Game, bullet: Bullet, weapon: Weapon) -> bool:
    """Fly one frame, after the target unless the bullet was thrown. Return whether it has arrived."""
    target = game.world.units[bullet.target]
    if target.alive and not bullet.missed and weapon.delivery != THROWN:
        bullet.turning |= (bullet.aim_x != target.x) | (bullet.aim_y != target.y)
        bullet.aim_x, bullet.aim_y = target.x, target.y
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
def _splash(game: Game, bullet: Bullet, weapon: Weapon) -> None:
    area = square(bullet.aim_x, bullet.aim_y, weapon.splash_outer)
    layer = ALL_UNITS if weapon.splashes_both_layers else AIR_UNITS if bullet.air else GROUND_UNITS
    for victim in near(game.world, layer, area):
        if victim.id == bullet.shooter or (victim.side == bullet.side and weapon.splash != SPLASH_ALL):
            continue
        distance = gap_to_point(victim, bullet.aim_x, bullet.aim_y)
        if distance <= weapon.splash_outer:
            divisor = 1 if distance <= weapon.splash_inner else 2 if distance <= weapon.splash_middle else 4
            hit(game, bullet.shooter, victim, weapon, divisor)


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
def _advance(game: Game, bullet: Bullet) -> bool:
    """Play one frame of a bullet. Return whether it is still in the air."""
    world = game.world
    due = world.frame >= bullet.land_frame
    if not (due or bullet.flying):
        return True
    weapon = weapon_of(world.types[bullet.weapon_type], bullet.air)
    if bullet.flying and not _fly(game, bullet, weapon) and not due:
        return True
    if weapon.splash != NO_SPLASH:
        _splash(game, bullet, weapon)
    elif not bullet.missed:
        divisor = 1 if bullet.bounces == 0 else BOUNCE_DIVISOR**2 if bullet.bounces == 2 else BOUNCE_DIVISOR
        hit(game, bullet.shooter, world.units[bullet.target], weapon, divisor)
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
