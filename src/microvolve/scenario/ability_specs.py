"""What describes an ability. `abilities.toml` has the game's own, and `docs/abilities.md` explains the keys."""

from typing import Self

from pydantic import Field

from microvolve.files import Document

ACTIONS = ("cast", "mend", "transform", "burrow", "cloak")
TARGETS = ("self", "unit", "point")
SIDES = ("any", "own", "enemy")
OUTCOMES = ("none", "drain", "feedback", "kill", "convert", "cleanse", "teleport", "copy")
ZONES = ("none", "pulse", "cover", "disarm", "detect")
CHOICES = ("never", "ambush", "in-range", "near", "strongest", "closest", "cluster", "hidden")


class UseSpec(Document):
    """When the built-in players use an ability, and on what."""

    choice: str = "never"
    side: str = "enemy"  # of the units that it looks for,
    among: list[str] = Field(default=[])  # and a condition on them
    within: int = 0
    beyond: int = 0  # none of them may be this near
    until: int = 0  # it undoes a change of form once none of them is this near
    least_health: int = 0
    least_shields: int = 0
    least_wounds: int = 0  # hit points short of full
    least_energy: int = 0  # its own
    most_energy: int = 0
    once: bool = False  # on each enemy
    spares_friends: bool = True  # each of them in a cluster counts against it


class AbilitySpec(Document):
    name: str
    tech: int  # BWAPI's id of the technology, by which controllers know it
    researched: bool = True  # it must be among its side's upgrades
    action: str = "cast"
    target: str = "unit"
    side: str = "any"  # of the units that it affects,
    affects: list[str] = Field(default=[])  # and a condition on them
    # The order.
    energy: int = 0
    hp_cost: int = 0
    uses_ammo: bool = False
    spends_shields: bool = False
    range: int | None = None  # None for any distance, with no turning
    cooldown: int = 0  # with 0 it needs no halt, and takes effect as it is paid for
    windup: int = 0  # frames from paying until it leaves
    lock: int = 0  # and until the caster takes orders,
    recovery: int = 0  # and until it is idle
    delay: int = 0  # frames from leaving until it takes effect, besides its flight
    missile_acceleration: float = 0
    missile_forward: int = 0
    # Its area, and how long that lasts.
    radius: int = 0  # half of the side of a square; 0 for the target alone
    half_height: int | None = None  # if that differs
    round: bool = False
    hurts_caster: bool = False
    zone: str = "none"
    lasts: int = 0
    pulse: int = 0  # frames between the pulses of a zone
    # What it does to each unit.
    damage: int = 0
    damage_type: str = "piercing"
    effect: str | None = None
    duration: int = 0  # of the effect, in frames; 0 for good
    strength: float = 0  # the points that a matrix absorbs, or the damage of each tick
    outcome: str = "none"
    energy_gain: int = 0
    spawns: str | None = None
    count: int = 1  # of the units that it spawns, or the copies that it makes
    # Mending, which goes on frame after frame.
    rate: float = 0  # points a frame; 0 for the target's own repair rate
    mends_shields: bool = False
    energy_per_point: float = 0
    automatic_within: int = 0  # an idle mender looks this far for patients, and each takes only one
    patient_comes: bool = False  # the order is the patient's, which walks to the mender
    # Changing form, and cloaking.
    becomes: str | None = None
    heading: int | None = None  # to which it turns first
    frames: int = 0
    frames_back: int = 0
    drain: float = 0  # energy a frame
    use: UseSpec = UseSpec()

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)
