"""The figures of a kind of unit, as compiled code reads them."""

from typing import Annotated

from microvolve.compiler import Array, Record
from microvolve.limits import MAX_SIDE_TYPES, MAX_STRIDES, MAX_STRIKES

MAX_TYPES = 2 * MAX_SIDE_TYPES
TYPE_BYTES = 1024

FINE = 256
"""The game keeps positions, speeds and health in 256ths. Fields in that measure are named `fine_...`."""

SMALL, MEDIUM, LARGE = range(3)
NORMAL, EXPLOSIVE, CONCUSSIVE = range(3)
FIXED, WALKS, GLIDES = range(3)  # WALKS: a cycle of strides, with no inertia
MELEE, ON_TARGET, FLAME, THROWN, HOMING, BOUNCING = range(6)  # how a weapon's damage is delivered
NO_SPLASH, SPLASH_ENEMIES, SPLASH_ALL = range(3)


class Rectangle(Record):
    """Outermost pixels, inclusive."""

    left: int
    top: int
    right: int
    bottom: int


class Animation(Record):
    """One attack's timing, in frames from its start."""

    strikes: Annotated[Array[int], MAX_STRIKES]
    strike_count: int
    lock_from: int  # new orders wait from here until `lock_until`; both are -1 if they never do
    lock_until: int
    ready: int


class Weapon(Record):
    hits: int  # strikes or bullets in one attack; 0 if the unit has no such weapon
    damage: int  # of one hit
    damage_type: int
    cooldown: int
    min_range: int
    range: int
    attack_angle: int
    windup: int  # frames after an attack starts in which a new order would cancel it
    delivery: int
    delay: int  # frames from strike to damage, when nothing flies
    splash: int
    splashes_both_layers: bool  # it is the one weapon for the air and the ground
    splash_inner: int
    splash_middle: int
    splash_outer: int
    fine_bullet_speed: int
    fine_bullet_acceleration: int
    bullet_turn_rate: int
    bullet_lifetime: int
    launch_forward: int
    launch_angle: int
    first: Animation  # after a new order or a walk
    again: Animation


class UnitType(Record, size=TYPE_BYTES):
    """A kind of unit, with its side's upgrades applied."""

    bwapi_id: int  # of the stock unit that it is, or is based on
    hp: int
    shields: int
    armor: int
    shield_armor: int
    size_class: int
    flyer: bool
    worker: bool
    building: bool
    regenerates: bool
    eager: bool  # thinks every frame while loaded, as Zerglings do
    left: int  # the box's extent from the centre pixel
    up: int
    right: int
    down: int
    movement: int
    fine_speed: int
    fine_slide_speed: int  # of a walker that edges round another unit
    fine_acceleration: int
    fine_halt_distance: int
    turn_rate: int
    fine_strides: Annotated[Array[int], MAX_STRIDES]
    stride_count: int
    turret_turn_rate: int  # 0 without a turret
    turret_course_rate: int
    turret_arc: int  # how far the turret can point from the hull
    sight: int
    acquisition: int
    destroy_score: int
    cost: int  # minerals + gas + 50 * supply
    area: Rectangle  # where its centre may be on this map, walls aside
    ground_weapon: Weapon
    air_weapon: Weapon
