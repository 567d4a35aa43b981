"""Going on with a fight that is under way, from a View, by guessing what the View leaves out.

A weapon's cooldown tells how long ago it fired, and so how far its attack and its shot have come. A unit's speed tells
that it has already set out. Timers that nothing gives away are drawn, so that several games average over them.
"""

from microvolve.compiler import compiled
from microvolve.engine.abilities.resuming import resume_effects
from microvolve.engine.chance import draw
from microvolve.engine.combat.attacks import COOLDOWN_EARLY, COOLDOWN_LATE
from microvolve.engine.combat.bullets import fly, launch
from microvolve.engine.combat.targeting import within_reach
from microvolve.engine.combat.weapons import can_attack, weapon_against
from microvolve.engine.frame import RESHUFFLE_FRAMES
from microvolve.engine.geometry import bearing
from microvolve.engine.model.unit_types import FINE, FIXED, GLIDES, LAUNCHING, MELEE, SUICIDE, WALKS, Weapon
from microvolve.engine.movement.steering import CHASE_FRAMES, face, note_standing, set_goal, stop
from microvolve.engine.orders.agenda import SCAN_FRAMES, think_sooner_if_eager
from microvolve.engine.orders.commands import note_responsiveness
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import MoveState, body_of, mind_of, turret_of
from microvolve.engine.state.start import reseed, take_up_view
from microvolve.engine.view.nearby import members
from microvolve.engine.view.world import ALL_UNITS, ATTACK, ATTACK_MOVE, LONG_AGO, MOVE, NOBODY, Unit, World
from microvolve.scenario.specs import ORDER_CYCLE_FRAMES

BRAKING = 7 / 8  # of its top speed


@compiled
def _relaunch(game: Game, unit: Unit, weapon: Weapon, number: int, age: int) -> None:
    """Put back a bullet that left this many frames ago, unless it would have landed by now."""
    target, count = game.world.units[unit.target], game.state.bullet_count
    launch(game, unit, target, bearing(unit, target), number)
    if game.state.bullet_count == count:
        return
    bullet = game.bullets[count]
    bullet.land_frame -= age
    landed = bullet.land_frame <= game.world.frame
    for _ in range(age + 1 if bullet.flying else 0):
        landed = landed or fly(game, bullet, weapon)
    game.state.bullet_count -= landed


@compiled
def _resume_animation(game: Game, unit: Unit, weapon: Weapon) -> None:
    """The attack is taken to be a repeat, as most are."""
    mind, frame, animation = mind_of(unit), game.world.frame, weapon.again
    if unit.shot_frame == LONG_AGO:
        reloading = weapon.cooldown + draw(game.state.chance, COOLDOWN_EARLY, COOLDOWN_LATE)
        unit.shot_frame = frame - max(reloading - unit.cooldown, 0)
    elapsed, count = frame - unit.shot_frame, max(weapon.hits // animation.strike_count, 1)
    mind.repeating, mind.strikes_made = True, 0
    while mind.strikes_made < animation.strike_count and animation.strikes[mind.strikes_made] <= elapsed:
        for number in range(mind.strikes_made * count, (mind.strikes_made + 1) * count):
            if weapon.delivery != MELEE:
                _relaunch(game, unit, weapon, number, elapsed - animation.strikes[mind.strikes_made])
        mind.strikes_made += 1
    mind.attacking, mind.animation_frame = elapsed < animation.ready, frame + 1
    locked = mind.attacking and 0 <= animation.lock_from <= elapsed < animation.lock_until
    mind.locked, turret_of(unit).locked = locked and not mind.turreted, locked and mind.turreted


@compiled
def _resume_travel(game: Game, unit: Unit, x: int, y: int, goal_unit: int) -> None:
    body, kind = body_of(unit), game.world.types[unit.type]
    set_goal(game, unit, x, y, goal_unit)
    face(game, unit, x, y)
    body.chase_frame = game.world.frame + draw(game.state.chance, -CHASE_FRAMES, CHASE_FRAMES)
    if not unit.flyer:
        body.state = MoveState.REPLANNING
    if kind.movement == WALKS:
        body.stride = draw(game.state.chance, 0, kind.stride_count - 1)
        unit.fine_speed = kind.fine_strides[body.stride]


@compiled
def _resume_approach(game: Game, unit: Unit, target: Unit, in_reach: bool) -> None:
    """A glider in reach is braking if it has fired, or has lost some of its speed."""
    kind = game.world.types[unit.type]
    if in_reach and kind.movement == GLIDES and (unit.cooldown > 0 or unit.fine_speed < BRAKING * kind.fine_speed):
        stop(game, unit)
        face(game, unit, target.x, target.y)
    else:
        _resume_travel(game, unit, target.x, target.y, target.id)


@compiled
def _resume_attack(game: Game, unit: Unit) -> None:
    """A unit that cannot move is taken to have chosen its own target, and any other to have been given one."""
    mind, turret, target = mind_of(unit), turret_of(unit), game.world.units[unit.target]
    weapon, kind = weapon_against(game.world, unit, target), game.world.types[unit.type]
    if weapon.delivery == LAUNCHING or weapon.delivery == SUICIDE or not can_attack(game.world, unit, target):
        return
    turret.heading = turret.course = bearing(unit, target)
    turret.face_x, turret.face_y = target.x, target.y
    mind.self_chosen = turret.self_chosen = kind.movement == FIXED
    mind.started, mind.think_frame = True, game.world.frame + draw(game.state.chance, 1, ORDER_CYCLE_FRAMES)
    note_responsiveness(game, unit)
    think_sooner_if_eager(game, unit)
    in_reach, walks = within_reach(game, unit, target), unit.fine_speed > 0 and kind.movement == WALKS
    if unit.fine_speed:
        _resume_approach(game, unit, target, in_reach)
    if in_reach and unit.cooldown and not walks:
        mind.think_frame = min(mind.think_frame, game.world.frame + unit.cooldown)
        mind.in_stance, mind.air_attack = True, target.flyer
        _resume_animation(game, unit, weapon)


@compiled
def _draw_fractions(game: Game, unit: Unit) -> None:
    """A View rounds health up, and places down."""
    mind, body, kind, chance = mind_of(unit), body_of(unit), game.world.types[unit.type], game.state.chance
    if kind.regenerates and unit.hp < kind.hp:
        mind.fine_hp -= draw(chance, 0, FINE - 1)
    if 0 < unit.shields < kind.shields:
        mind.fine_shields -= draw(chance, 0, FINE - 1)
    body.fine_x += draw(chance, 0, FINE - 1)
    body.fine_y += draw(chance, 0, FINE - 1)


@compiled
def resume(game: Game, view: World, frame: int, spare_slots: int) -> None:
    """Like `take_up_view`, but the View's attacks, journeys, effects and zones go on."""
    take_up_view(game, view, frame, spare_slots)
    if game.model.has_abilities:
        resume_effects(game, view)
    game.state.reshuffle_frame = frame + draw(game.state.chance, 1, RESHUFFLE_FRAMES)
    for unit in members(game.world, ALL_UNITS):
        _draw_fractions(game, unit)
        turret_of(unit).scan_frame = frame + draw(game.state.chance, 1, SCAN_FRAMES)
        if unit.order == ATTACK and unit.target != NOBODY:
            _resume_attack(game, unit)
        elif unit.fine_speed and (unit.order == MOVE or unit.order == ATTACK_MOVE):
            _resume_travel(game, unit, unit.order_x, unit.order_y, NOBODY)
        note_standing(game, unit)


@compiled
def resume_from(game: Game, view: World, seed: int, game_number: int) -> None:
    """The same in place of `start_from`: on the View's frame, and with its slots."""
    reseed(game, seed, game_number)
    resume(game, view, view.frame, 0)
