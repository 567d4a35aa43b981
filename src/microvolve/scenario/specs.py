"""What describes a unit, a weapon and an upgrade. Pixels, frames and 256ths of a circle throughout."""

from typing import Annotated, Self

from pydantic import Field

from microvolve.files import Document, exactly, one_of
from microvolve.limits import MAX_BOX_PX, MAX_SPEED_PX, MIN_BOX_PX

SIZES = ("small", "medium", "large")
DAMAGE_TYPES = ("normal", "explosive", "concussive")
DELIVERIES = ("melee", "on-target", "flame", "thrown", "homing", "bouncing")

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
    bullet: BulletSpec | None = None
    first: AnimationSpec
    repeat: AnimationSpec | None = None  # if it differs


class UnitSpec(Document):
    name: str
    stock_name: str  # itself, or the unit that it is based on
    bwapi_name: str
    bwapi_id: int
    recorded: bool = False  # checked against recordings from the real engine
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
    speed: float = 0  # with the next two, for a unit that glides
    acceleration: float = 0
    halt_distance: float | None = None  # at top speed, where it is not speed² / (2 acceleration)
    strides: list[float] | None = None  # for a unit that walks: its steps on successive frames
    hastened: bool = False  # its strides have a speed upgrade
    turn_rate: int
    turret_turn_rate: int = 0
    turret_course_rate: int = 0  # if less: it keeps up this rate, and points a full turn's rate ahead
    turret_arc: int = 128
    sight: int
    acquisition: int = 0
    destroy_score: int
    cost: int = 0
    ground_weapon: WeaponSpec | None = None
    air_weapon: WeaponSpec | None = None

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

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class UnmodelledSpec(Document):
    bwapi_name: str
    bwapi_id: int
    needs: str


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
