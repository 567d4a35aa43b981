"""The figures of a kind of unit, as compiled code reads them."""

from typing import Annotated

from microvolve.compiler import Array, Record
from microvolve.limits import MAX_SIDE_TYPES, MAX_STRIDES, MAX_STRIKES

MAX_TYPES = 2 * MAX_SIDE_TYPES
TYPE_BYTES = 1280

FINE = 256
"""The game keeps positions, speeds and health in 256ths. Fields in that measure are named `fine_...`."""

SMALL, MEDIUM, LARGE = range(3)
NORMAL, EXPLOSIVE, CONCUSSIVE, PIERCING = range(4)
FIXED, WALKS, GLIDES = range(3)  # WALKS: a cycle of strides, with no inertia
# How a weapon's damage is delivered. A LAUNCHING one sends out a unit, which has a weapon of its own.
MELEE, ON_TARGET, FLAME, THROWN, HOMING, BOUNCING, SCATTERING, LINE, SUICIDE, LAUNCHING = range(10)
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
    air_splash: bool  # one flyer takes the full damage, and the others at most half
    sure: bool  # it never misses
    on_hit: int  # the ability that takes effect where a shot lands, or NOBODY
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
    flees: bool  # when it is idle, and is hit by something that it cannot hit back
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
    traits: int  # see `abilities.py`
    counted: bool  # it keeps its side in the fight
    wanted: bool  # the enemy's objective is to kill it
    protected: bool  # its side's objective is to keep it alive
    footprint_width: int  # for being seen through fog
    footprint_height: int
    energy: int  # the most that it holds
    ammo: int
    first_ability: int  # index in `World.abilities`
    ability_count: int
    is_changed: bool  # it is sieged or burrowed
    usual: int  # related types, or NOBODY; see `type_table.py`
    other_form: int
    sheltered_form: int
    converted_form: int
    launches: int
    by_haste: Annotated[Array[int], 3]  # slowed, as usual and hastened
    space: int  # that it takes in a transport
    room: int
    shelter_range: int
    fine_repair_rate: int
    cloaking_radius: int
    trigger_range: int
    lifetime: int
    area: Rectangle  # where its centre may be on this map, walls aside
    ground_weapon: Weapon
    air_weapon: Weapon
