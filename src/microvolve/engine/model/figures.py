"""Translating a unit's checked figures into the engine's record."""

from itertools import cycle, islice
from typing import Any

from microvolve.compiler import plain
from microvolve.engine.model.unit_types import (
    FINE,
    FIXED,
    GLIDES,
    SPLASH_ALL,
    SPLASH_ENEMIES,
    WALKS,
    Animation,
    UnitType,
    Weapon,
)
from microvolve.scenario.specs import DAMAGE_TYPES, DELIVERIES, SIZES, AnimationSpec, UnitSpec, WeaponSpec

SLIDE_STRIDES = 32  # a walker slides at the mean of this many, which the game doubles for one with a speed upgrade


def fill_type(kind: UnitType, spec: UnitSpec) -> None:
    copy_fields(spec, kind, "bwapi_id hp shields armor shield_armor flyer worker building regenerates eager")
    copy_fields(spec, kind, "turn_rate turret_turn_rate turret_arc sight acquisition destroy_score cost")
    kind.size_class = SIZES.index(spec.size)
    kind.left, kind.up, kind.right, kind.down = spec.box
    kind.movement = WALKS if spec.strides else GLIDES if spec.speed else FIXED
    kind.fine_speed, kind.fine_acceleration = _fine(spec.top_speed), _fine(spec.acceleration)
    if spec.halt_distance is not None:
        kind.fine_halt_distance = _fine(spec.halt_distance)
    elif spec.speed:
        kind.fine_halt_distance = kind.fine_speed**2 // kind.fine_acceleration // 2
    strides = [_fine(stride) for stride in spec.strides] if spec.strides else [kind.fine_speed]
    kind.stride_count = len(strides)
    kind.fine_slide_speed = sum(islice(cycle(strides), SLIDE_STRIDES)) * (2 if spec.hastened else 1) // SLIDE_STRIDES
    kind.turret_course_rate = spec.turret_course_rate or spec.turret_turn_rate
    plain(kind.fine_strides)[: len(strides)] = strides
    for field, weapon in spec.weapons.items():
        _fill_weapon(getattr(kind, field), weapon, cancellable=not spec.turret_turn_rate)
        getattr(kind, field).splashes_both_layers = spec.ground_weapon == spec.air_weapon


def _fine(pixels: float) -> int:
    return round(pixels * FINE)


def copy_fields(source: Any, record: Any, fields: str) -> None:
    for field in fields.split():
        record[field] = getattr(source, field)


def _fill_weapon(weapon: Weapon, spec: WeaponSpec, cancellable: bool) -> None:
    copy_fields(spec, weapon, "hits damage cooldown min_range range attack_angle delay")
    weapon.damage_type, weapon.delivery = (
        DAMAGE_TYPES.index(spec.damage_type),
        DELIVERIES.index(spec.delivery),
    )
    if cancellable:
        weapon.windup = spec.first.lock[0] if spec.first.lock else spec.first.strikes[-1]
    if spec.splash:
        weapon.splash = SPLASH_ALL if spec.friendly_fire else SPLASH_ENEMIES
        weapon.splash_inner, weapon.splash_middle, weapon.splash_outer = spec.splash
    if bullet := spec.bullet:
        weapon.fine_bullet_speed, weapon.fine_bullet_acceleration = (
            _fine(bullet.speed),
            _fine(bullet.acceleration),
        )
        weapon.bullet_turn_rate, weapon.bullet_lifetime = bullet.turn_rate, bullet.lifetime
        weapon.launch_forward, weapon.launch_angle = bullet.forward, bullet.angle
    _fill_animation(weapon.first, spec.first)
    _fill_animation(weapon.again, spec.repeat or spec.first)


def _fill_animation(animation: Animation, spec: AnimationSpec) -> None:
    animation.strike_count, animation.ready = len(spec.strikes), spec.ready
    plain(animation.strikes)[: len(spec.strikes)] = spec.strikes
    animation.lock_from, animation.lock_until = spec.lock or (-1, -1)
