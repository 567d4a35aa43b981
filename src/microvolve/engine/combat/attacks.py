"""Starting an attack, and the animation that lands it."""

from microvolve.compiler import compiled
from microvolve.engine.chance import draw
from microvolve.engine.combat.bullets import launch
from microvolve.engine.combat.damage import hit
from microvolve.engine.combat.weapons import weapon_against, weapon_of
from microvolve.engine.geometry import angle_between, bearing, gap
from microvolve.engine.model.abilities import HALLUCINATION
from microvolve.engine.model.unit_types import MELEE, SCATTERING, SUICIDE, Weapon
from microvolve.engine.movement.steering import break_stride
from microvolve.engine.orders.commands import unlock, unlock_turret
from microvolve.engine.state.game import Game
from microvolve.engine.state.life_cycle import kill
from microvolve.engine.state.private import mind_of, turret_of
from microvolve.engine.view.sets import include
from microvolve.engine.view.world import NOBODY, Unit

COOLDOWN_EARLY, COOLDOWN_LATE = -1, 2
LEAST_SPORE_FRAMES, LONGEST_SPORED_COOLDOWN = 3, 250

# Why a unit did or did not fire.
FIRED, NOT_READY, OUT_OF_RANGE, TURNING = range(4)


@compiled
def start_cooldown(game: Game, unit: Unit, frames: int) -> None:
    unit.cooldown = frames
    include(game.scratch.reloading, unit.id)


@compiled
def reloading_frames(game: Game, unit: Unit, weapon: Weapon) -> int:
    frames = weapon.cooldown
    if unit.spores:
        frames = max(frames, min(frames + unit.spores * max(frames // 8, LEAST_SPORE_FRAMES), LONGEST_SPORED_COOLDOWN))
    return frames + draw(game.state.chance, COOLDOWN_EARLY, COOLDOWN_LATE)


@compiled
def try_to_fire(game: Game, unit: Unit, target: Unit, heading: int) -> int:
    mind, weapon = mind_of(unit), weapon_against(game.world, unit, target)
    if unit.cooldown > 0:
        mind.think_frame = min(mind.think_frame, game.world.frame + unit.cooldown)
        return NOT_READY
    if mind.attacking or mind.disarmed:
        return NOT_READY
    if not (target.seen and weapon.min_range <= gap(unit, target) <= weapon.range):
        return OUT_OF_RANGE
    stacked = unit.x == target.x and unit.y == target.y
    if not stacked and angle_between(heading, bearing(unit, target)) > weapon.attack_angle:
        return TURNING
    mind.repeating = mind.in_stance and mind.air_attack == target.flyer
    mind.attacking = mind.in_stance = True
    mind.air_attack, mind.strikes_made = target.flyer, 0
    if not mind.turreted:
        break_stride(game, unit)
    start_cooldown(game, unit, reloading_frames(game, unit, weapon))
    unit.shot_frame = mind.animation_frame = game.world.frame
    game.state.totals[unit.side].shots += 1
    return FIRED


@compiled
def _strike(game: Game, unit: Unit, first: int, count: int) -> None:
    """Land blows or loose bullets. A swing lands even if its target has since left range."""
    mind, kind = mind_of(unit), game.world.types[unit.type]
    target_id, heading = unit.target, unit.heading
    if mind.turreted:
        target_id, heading = turret_of(unit).target, turret_of(unit).heading
    weapon = weapon_of(kind, mind.air_attack)
    if target_id == NOBODY and weapon.delivery == SCATTERING and first > 0:
        target_id = mind.last_struck
    if target_id == NOBODY or game.world.units[target_id].flyer != mind.air_attack:
        return
    target, mind.last_struck = game.world.units[target_id], target_id
    for number in range(first, first + count):
        if weapon.delivery == MELEE:
            hit(game, unit.id, target, weapon, 1, unit.status & HALLUCINATION != 0)
        elif not mind.disarmed:
            launch(game, unit, target, heading, number)
    if weapon.delivery == SUICIDE and unit.alive:
        kill(game, unit)


@compiled
def animate_attack(game: Game, unit: Unit) -> None:
    mind, kind = mind_of(unit), game.world.types[unit.type]
    weapon = weapon_of(kind, mind.air_attack)
    animation = weapon.again if mind.repeating else weapon.first
    elapsed = game.world.frame - unit.shot_frame
    if elapsed == animation.lock_from:
        mind.locked, turret_of(unit).locked = not mind.turreted, mind.turreted
    if mind.strikes_made < animation.strike_count and elapsed == animation.strikes[mind.strikes_made]:
        count = max(weapon.hits // animation.strike_count, 1)
        _strike(game, unit, mind.strikes_made * count, count)
        mind.strikes_made += 1
    mind.attacking = elapsed < animation.ready
    upcoming = animation.strikes[mind.strikes_made] if mind.strikes_made < animation.strike_count else animation.ready
    for event in (animation.lock_from, animation.lock_until):
        upcoming = min(upcoming, event) if event > elapsed else upcoming
    mind.animation_frame = unit.shot_frame + upcoming
    if elapsed == animation.lock_until and mind.locked:
        unlock(game, unit)
    elif elapsed == animation.lock_until and mind.turreted:
        unlock_turret(unit)
