"""Abilities as compiled code reads them. `scenario/ability_specs.py` says what each figure means."""

from enum import auto

from microvolve.compiler import Enum, Record
from microvolve.scenario.traits import Trait

ANY_RANGE = -1  # the range of an ability that needs no approach

# Each unit's `status`, and each type's `traits`, is a sum of these bits.
STIM, ENSNARE, LOCKDOWN, MAELSTROM, STASIS = map(
    int, (Trait.STIM, Trait.ENSNARE, Trait.LOCKDOWN, Trait.MAELSTROM, Trait.STASIS)
)
MATRIX, IRRADIATE, PLAGUE = map(int, (Trait.MATRIX, Trait.IRRADIATE, Trait.PLAGUE))
BLIND, PARASITE, ACID_SPORES = map(int, (Trait.BLIND, Trait.PARASITE, Trait.ACID_SPORES))
CLOAKED, BURROWED, CARRIED, CHANGING_FORM = map(
    int, (Trait.CLOAKED, Trait.BURROWED, Trait.CARRIED, Trait.CHANGING_FORM)
)
HALLUCINATION, UNDER_SWARM, UNDER_WEB = map(int, (Trait.HALLUCINATION, Trait.UNDER_SWARM, Trait.UNDER_WEB))
ORGANIC, MECHANICAL, TERRAN, HOVERING = map(int, (Trait.ORGANIC, Trait.MECHANICAL, Trait.TERRAN, Trait.HOVERING))
DETECTOR, INVISIBLE, BURNS, LAUNCHED = map(int, (Trait.DETECTOR, Trait.INVISIBLE, Trait.BURNS, Trait.LAUNCHED))
INERT, YIELDING, ARMED, TEMPORARY = map(int, (Trait.INERT, Trait.YIELDING, Trait.ARMED, Trait.TEMPORARY))
DISCREET = int(Trait.DISCREET)

EFFECT_COUNT = ACID_SPORES.bit_length()
ANY_EFFECT = 2**EFFECT_COUNT - 1
DISABLED = LOCKDOWN | MAELSTROM | STASIS


class Action(Enum):
    CAST = auto()
    MEND = auto()
    TRANSFORM = auto()
    BURROW = auto()
    CLOAK = auto()


class Aim(Enum):
    SELF = auto()
    UNIT = auto()
    POINT = auto()


class Whose(Enum):
    ANY = auto()
    OWN = auto()
    ENEMY = auto()


class Consequence(Enum):
    """What a spell does to a unit, besides its damage and its effect."""

    NONE = auto()
    DRAIN = auto()
    FEEDBACK = auto()
    KILL = auto()
    CONVERT = auto()
    CLEANSE = auto()
    TELEPORT = auto()
    COPY = auto()


class Zone(Enum):
    NONE = auto()
    PULSE = auto()
    COVER = auto()
    DISARM = auto()
    DETECT = auto()


class Choice(Enum):
    """How the built-in players choose when to use an ability."""

    NEVER = auto()
    AMBUSH = auto()
    IN_RANGE = auto()
    NEAR = auto()
    STRONGEST = auto()
    CLOSEST = auto()
    CLUSTER = auto()
    HIDDEN = auto()


class Filter(Record):
    """Which units qualify, by their side, status and traits."""

    side: Whose
    required: int
    one_of: int
    barred: int


class Usage(Record):
    choice: Choice
    among: Filter
    within: int
    beyond: int
    until: int
    least_health: int
    least_shields: int
    least_wounds: int
    least_energy: int
    most_energy: int
    once: bool
    spares_friends: bool


class Ability(Record):
    tech: int
    action: Action
    aim: Aim
    affects: Filter
    energy: int
    hp_cost: int
    uses_ammo: bool
    spends_shields: bool
    range: int
    cooldown: int
    windup: int
    lock: int
    recovery: int
    delay: int
    fine_missile_acceleration: int
    missile_forward: int
    radius: int
    half_height: int
    circular: bool
    hurts_caster: bool
    zone: Zone
    lasts: int
    pulse: int
    damage: int
    damage_type: int
    effect: int  # a bit of a status, or 0
    duration: int
    fine_strength: int
    consequence: Consequence
    energy_gain: int
    spawns: int  # a type, or NOBODY
    count: int
    fine_rate: int
    mends_shields: bool
    patient_comes: bool
    energy_per_point: float
    automatic_within: int
    heading: int  # NOBODY for any
    frames: int
    frames_back: int
    fine_drain: int
    usage: Usage


class Spell(Record):
    """One use of an ability, from when it is paid for until its effect, or its zone, has ended."""

    ability: int  # index in `World.abilities`
    caster: int
    side: int
    target: int  # NOBODY for a point
    x: int
    y: int
    from_x: int  # where it left its caster
    from_y: int
    released: bool
    landed: bool
    land_frame: int  # until it is released, the frame on which it will be
