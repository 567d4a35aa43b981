"""What describes a unit, a weapon and an upgrade. Pixels, frames and 256ths of a circle throughout."""

from typing import Annotated, Self

from pydantic import Field

from microvolve.files import Document, exactly, one_of
from microvolve.limits import MAX_BOX_PX, MAX_SPEED_PX, MIN_BOX_PX
from microvolve.scenario.ability_specs import AbilitySpec
from microvolve.scenario.traits import Trait, bits_for

RANGED_PX = 96
ORDER_CYCLE_FRAMES = 9  # between two runs of a unit's order
TICK_FRAMES = 8  # between two steps of a timed effect
SIZES = ("small", "medium", "large")
DAMAGE_TYPES = ("normal", "explosive", "concussive", "piercing")  # the last skips armour
DELIVERIES = (
    "melee",
    "on-target",
    "flame",
    "thrown",
    "homing",
    "bouncing",
    "scattering",
    "line",
    "suicide",
    "launched",
)

Hp = Annotated[int, Field(ge=1, le=100_000)]
Points = Annotated[int, Field(ge=0, le=100_000)]
Cooldown = Annotated[int, Field(ge=2, le=1000)]
Reach = Annotated[int, Field(ge=0, le=2048)]
Speed = Annotated[float, Field(ge=0.25, le=MAX_SPEED_PX)]
Acceleration = Annotated[float, Field(ge=0.01, le=MAX_SPEED_PX)]
TurnRate = Annotated[int, Field(ge=2, le=127)]
Size = Annotated[str, one_of("size", *SIZES)]
DamageType = Annotated[str, one_of("damage type", *DAMAGE_TYPES)]
Extents = Annotated[list[Annotated[int, Field(ge=MIN_BOX_PX, le=MAX_BOX_PX)]], exactly(4)]


class AnimationSpec(Document):
    strikes: list[int]  # the frames on which blows land or bullets leave
    lock: list[int] | None = None  # the frames between which new orders wait
    ready: int  # the frame after which another attack may start


class BulletSpec(Document):
    speed: float
    acceleration: float
    turn_rate: int
    lifetime: int
    forward: int = 0  # how far ahead of the shooter it starts
    angle: int = 0  # how far to the side it is launched


class WeaponSpec(Document):
    damage: int  # of each hit
    hits: int = 1
    damage_type: str
    upgrade: str | None = None
    upgrade_bonus: int = 0
    cooldown: int
    min_range: int = 0
    range: int
    attack_angle: int
    delivery: str
    delay: int = 0
    splash: list[int] | None = None  # the radii of full, half and quarter damage
    friendly_fire: bool = False
    air_splash: bool = False  # one flyer takes the full damage, and the others at most half
    sure: bool = False  # it never misses, though its delivery could
    on_hit: str | None = None  # an ability that takes effect where each shot lands
    bullet: BulletSpec | None = None
    first: AnimationSpec
    repeat: AnimationSpec | None = None  # if it differs


class UnitSpec(Document):
    name: str
    stock_name: str  # itself, or the unit that it is based on
    bwapi_name: str
    bwapi_id: int
    hp: int
    shields: int = 0
    armor: int = 0
    shield_armor: int = 0
    armor_upgrade: str | None = None
    size: str
    flyer: bool = False
    worker: bool = False
    building: bool = False
    regenerates: bool = False
    eager: bool = False
    box: list[int]  # left, up, right and down from the centre pixel
    footprint: list[int] = Field(default=[32, 32])  # its width and height, for being seen through fog
    speed: float = 0  # with the next two, for a unit that glides
    acceleration: float = 0
    halt_distance: float | None = None  # at top speed, where it is not speed² / (2 acceleration)
    strides: list[float] | None = None  # for a unit that walks: its steps on successive frames
    speed_boost: float = 1  # the factor in that speed which an upgrade, or its nature, gives it
    turn_rate: int = 0
    turret_turn_rate: int = 0
    turret_course_rate: int = 0  # if less: it keeps up this rate, and points a full turn's rate ahead
    turret_arc: int = 128
    sight: int
    acquisition: int = 0
    destroy_score: int
    cost: int = 0
    ground_weapon: WeaponSpec | None = None
    air_weapon: WeaponSpec | None = None
    traits: list[str] = Field(default=[])  # see `traits.py`
    energy: int = 0  # the most that it can hold
    starting_energy: int = 50
    ammo: int = 0  # the most mines, scarabs or interceptors that it can hold
    launches: str | None = None  # the type that its weapon sends out
    space: int = 0  # that it takes in a transport, or 0 if it cannot board one
    room: int = 0  # that it has for passengers
    shelter_range: int = 0  # if its passengers can fire out, how much further
    repair_rate: float = 0  # hit points a frame from each repairer
    cloaking_radius: int = 0  # within which it cloaks its allies
    trigger_range: int = 0  # it is a mine, which goes for an enemy this near
    lifetime: int = 0  # frames, or 0 for no limit
    fights_burrowed: bool = False  # and only so
    abilities: list[AbilitySpec] = Field(default=[])

    @property
    def top_speed(self) -> float:
        return sum(self.strides) / len(self.strides) if self.strides else self.speed

    @property
    def breadth(self) -> int:
        """The longer side of its box."""
        left, up, right, down = self.box
        return max(left + right, up + down) + 1

    @property
    def weapons(self) -> dict[str, WeaponSpec]:
        both = {"ground_weapon": self.ground_weapon, "air_weapon": self.air_weapon}
        return {field: weapon for field, weapon in both.items() if weapon}

    @property
    def trait_bits(self) -> int:
        """Those that it lists, and those that follow from its figures."""
        reach = self.ground_weapon.range if self.ground_weapon else 0
        derived = {
            Trait.FLYER: self.flyer,
            Trait.BUILDING: self.building,
            Trait.ARMED: self.weapons,
            Trait.RANGED: reach >= RANGED_PX,
            Trait.CASTER: self.energy,
        }
        return bits_for(self.traits) | sum(trait for trait, holds in derived.items() if holds)

    def counts(self, rule: str) -> bool:
        """Whether it keeps its side in the fight, by a scenario's `counts`."""
        return "launched" not in self.traits and (
            rule == "all" or (bool(self.weapons) and "temporary" not in self.traits)
        )

    def ability(self, *actions: str) -> AbilitySpec | None:
        """Its first with one of these actions."""
        return next((ability for ability in self.abilities if ability.action in actions), None)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class UpgradeSpec(Document):
    bwapi_id: int
    levels: int = 1
    unit: str | None = None  # the only stock unit that it helps; armour and weapon levels are named by units
    ground_range: int = 0
    air_range: int = 0
    speed_factor: float | None = None
    halves_cooldown: bool = False
    armor: int = 0
    shield_armor: int = 0
    sight: int = 0
    energy: int = 0
    ammo: int = 0
    room: int = 0
