"""Translating the checked figures of units, abilities and objectives into the engine's records."""

from itertools import cycle, islice
from typing import Any

from microvolve.compiler import plain
from microvolve.engine.model.abilities import (
    ANY_RANGE,
    Ability,
    Action,
    Aim,
    Choice,
    Consequence,
    Filter,
    Usage,
    Whose,
    Zone,
)
from microvolve.engine.model.objective import EVERY_TARGET, OPEN, Objective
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
from microvolve.engine.view.world import NOBODY
from microvolve.scenario import objectives
from microvolve.scenario.ability_specs import ACTIONS, CHOICES, OUTCOMES, SIDES, TARGETS, ZONES, AbilitySpec, UseSpec
from microvolve.scenario.specs import DAMAGE_TYPES, DELIVERIES, SIZES, AnimationSpec, UnitSpec, WeaponSpec
from microvolve.scenario.traits import bits_for, read_condition

SLIDE_STRIDES = 32  # a walker slides at the mean of this many, which the game doubles for one with a speed upgrade
_SURE_DELIVERIES = ("flame", "line", "suicide")


def fill_type(kind: UnitType, spec: UnitSpec) -> None:
    copy_fields(spec, kind, "bwapi_id hp shields armor shield_armor flyer worker building regenerates eager")
    copy_fields(spec, kind, "turn_rate turret_turn_rate turret_arc sight acquisition destroy_score cost")
    copy_fields(spec, kind, "energy ammo space room shelter_range cloaking_radius trigger_range lifetime")
    kind.traits, kind.fine_repair_rate, kind.counted = spec.trait_bits, _fine(spec.repair_rate), True
    kind.footprint_width, kind.footprint_height = spec.footprint
    kind.sheltered_form = kind.launches = NOBODY
    kind.size_class = SIZES.index(spec.size)
    kind.left, kind.up, kind.right, kind.down = spec.box
    kind.movement = WALKS if spec.strides else GLIDES if spec.speed else FIXED
    stands_firm = any(ability.automatic_within for ability in spec.abilities) or (spec.launches and not spec.flyer)
    kind.flees = kind.movement != FIXED and not stands_firm
    kind.fine_speed, kind.fine_acceleration = _fine(spec.top_speed), _fine(spec.acceleration)
    if spec.halt_distance is not None:
        kind.fine_halt_distance = _fine(spec.halt_distance)
    elif spec.speed:
        kind.fine_halt_distance = kind.fine_speed**2 // kind.fine_acceleration // 2
    strides = [_fine(stride) for stride in spec.strides] if spec.strides else [kind.fine_speed]
    kind.stride_count = len(strides)
    kind.fine_slide_speed = (
        sum(islice(cycle(strides), SLIDE_STRIDES)) * (2 if spec.speed_boost > 1 else 1) // SLIDE_STRIDES
    )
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
    copy_fields(spec, weapon, "hits damage cooldown min_range range attack_angle delay air_splash")
    weapon.sure, weapon.on_hit = spec.sure or spec.delivery in _SURE_DELIVERIES, NOBODY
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


def fill_ability(ability: Ability, spec: AbilitySpec, spawns: int) -> None:
    copy_fields(spec, ability, "tech energy hp_cost uses_ammo spends_shields cooldown windup lock recovery delay")
    copy_fields(spec, ability, "missile_forward radius hurts_caster lasts pulse damage duration energy_gain count")
    copy_fields(spec, ability, "mends_shields patient_comes energy_per_point automatic_within frames frames_back")
    ability.action, ability.aim = Action(ACTIONS.index(spec.action)), Aim(TARGETS.index(spec.target))
    ability.zone, ability.consequence = Zone(ZONES.index(spec.zone)), Consequence(OUTCOMES.index(spec.outcome))
    ability.damage_type, ability.effect = DAMAGE_TYPES.index(spec.damage_type), bits_for(filter(None, [spec.effect]))
    ability.range = ANY_RANGE if spec.range is None else spec.range
    ability.heading = NOBODY if spec.heading is None else spec.heading
    ability.half_height, ability.circular, ability.spawns = spec.half_height or spec.radius, spec.round, spawns
    ability.fine_missile_acceleration, ability.fine_drain = _fine(spec.missile_acceleration), _fine(spec.drain)
    ability.fine_strength, ability.fine_rate = _fine(spec.strength), _fine(spec.rate)
    _fill_filter(ability.affects, spec.side, spec.affects)
    _fill_usage(ability.usage, spec.use, spec.affects if spec.target != "self" else [])


def _fill_filter(wanted: Filter, side: str, terms: list[str]) -> None:
    wanted.side = Whose(SIDES.index(side))
    wanted.required, wanted.one_of, wanted.barred = read_condition(terms)


def _fill_usage(usage: Usage, spec: UseSpec, valid_targets: list[str]) -> None:
    copy_fields(spec, usage, "within beyond until least_health least_shields least_wounds least_energy most_energy")
    usage.choice, usage.once, usage.spares_friends = Choice(CHOICES.index(spec.choice)), spec.once, spec.spares_friends
    _fill_filter(usage.among, spec.side, list(dict.fromkeys([*spec.among, *valid_targets])))


def fill_objective(objective: Objective, spec: objectives.Objective) -> None:
    objective.standing, objective.survive_until = OPEN, spec.survive or 0
    objective.kills_needed = (spec.kills or EVERY_TARGET) if spec.kill else 0
    objective.protects, objective.losses_allowed = bool(spec.protect), spec.losses
    objective.frames_needed = spec.hold.frames if spec.hold else 0
    for circle, area in ((objective.hold, spec.hold), (objective.exit, spec.leave)):
        if area:
            (circle.x, circle.y), circle.radius = area.at, area.radius
