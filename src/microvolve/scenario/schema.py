"""The scenario file's keys, with the checks that need only one value. `docs/scenarios.md` describes them."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer

from microvolve import limits
from microvolve.errors import brief
from microvolve.files import Document, Versioned, one_of
from microvolve.names import MAX_NAME_LENGTH
from microvolve.scenario import specs
from microvolve.scenario.ability_specs import SIDES
from microvolve.scenario.ground.schema import Map, Pixels, Point
from microvolve.scenario.traits import EFFECTS, OWN_TRAITS

SCENARIO_FORMAT = 1
FITNESS_NAMES = ("survival", "survival-paper", "destruction", "health", "mission", "objective")
TASKS = ("fight", "move", "scout")
COUNTS = ("all", "armed")
STATES = ("burrowed", "cloaked")
FORMATIONS = ("square", "line", "arc")
MIN_AREA_PX = 16  # the radius of an objective's area


def _as_range(count: object) -> object:
    ends: list[Any] = count if isinstance(count, list) else [count, count]
    if len(ends) != 2 or not all(type(each) is int and 1 <= each <= limits.MAX_SIDE_UNITS for each in ends):
        raise ValueError(
            f"must be a whole number from 1 to {limits.MAX_SIDE_UNITS}, or [fewest, most], not {brief(count)}"
        )
    if ends[0] > ends[1]:
        raise ValueError(f"[fewest, most] is the wrong way round: {ends}")
    return ends


def _as_written(count: list[int]) -> int | list[int]:
    return count[0] if count[0] == count[1] else count


def _as_radii(splash: object) -> object:
    """One radius stands for three that are equal, and 0 for none."""
    if type(splash) in (int, float):
        return [splash] * 3 if splash else []
    if (
        isinstance(splash, list)
        and splash
        and not (len(splash) == 3 and all(type(each) is int for each in splash) and splash == sorted(splash))
    ):
        raise ValueError(
            f"must be a radius, or three that rise, for full, half and quarter damage, not {brief(splash)}"
        )
    return splash


def _as_list(names: object) -> object:
    return [names] if isinstance(names, str) else names


def _one_line(text: str) -> str:
    if not text.isprintable():
        raise ValueError(f"must be one line with no control characters, not {brief(text)}")
    return text


Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH), AfterValidator(_one_line)]
Radius = Annotated[int, Field(ge=1, le=512)]
Frames = Annotated[int, Field(ge=0, le=limits.MAX_FRAMES)]
Energy = Annotated[int, Field(ge=0, le=10_000)]
TypeNames = Annotated[list[Name], BeforeValidator(_as_list), Field(max_length=limits.MAX_SIDE_TYPES)]


class WeaponChanges(Document):
    damage: specs.Hp | None = None
    damage_type: specs.DamageType | None = None
    cooldown: specs.Cooldown | None = None
    range: Annotated[specs.Reach, Field(ge=1)] | None = None
    min_range: specs.Reach | None = None
    hits: Annotated[int, Field(ge=1, le=limits.MAX_HITS)] | None = None
    splash: Annotated[list[Radius], BeforeValidator(_as_radii), Field(max_length=3)] | None = None
    friendly_fire: bool | None = None
    projectile_speed: Annotated[float, Field(ge=1, le=256)] | None = None


class OwnType(WeaponChanges):
    """A user's unit. The weapon keys at this level change both of its weapons."""

    based_on: Name
    hp: specs.Hp | None = None
    shields: specs.Points | None = None
    armor: specs.Points | None = None
    size: specs.Size | None = None
    regenerates: bool | None = None
    box: specs.Extents | None = None
    speed: specs.Speed | None = None
    acceleration: specs.Acceleration | None = None
    turn_rate: specs.TurnRate | None = None
    sight: specs.Reach | None = None
    acquisition: specs.Reach | None = None
    destroy_score: specs.Points | None = None
    ground_weapon: WeaponChanges | None = None
    air_weapon: WeaponChanges | None = None
    flying: bool | None = None
    cost: specs.Points | None = None
    energy: Energy | None = None
    space: Annotated[int, Field(ge=0, le=limits.MAX_PASSENGERS)] | None = None
    room: Annotated[int, Field(ge=0, le=limits.MAX_PASSENGERS)] | None = None
    traits: Annotated[list[Annotated[str, one_of("trait", *OWN_TRAITS)]], Field(max_length=len(OWN_TRAITS))] | None = (
        None
    )
    abilities: Annotated[list[Name], Field(max_length=limits.MAX_ABILITIES)] | None = None


class OwnAbility(Document):
    """A user's ability: one of the game's, with some figures changed."""

    based_on: Name
    energy: Energy | None = None
    hp_cost: specs.Points | None = None
    range: specs.Reach | None = None
    cooldown: Annotated[int, Field(ge=2, le=10_000)] | None = None
    delay: Annotated[int, Field(ge=0, le=255)] | None = None
    radius: Radius | None = None
    lasts: Annotated[Frames, Field(ge=1)] | None = None
    side: Annotated[str, one_of("side", *SIDES)] | None = None
    affects: Annotated[list[Name], Field(max_length=16)] | None = None
    damage: specs.Points | None = None
    damage_type: Annotated[str, one_of("damage type", *specs.DAMAGE_TYPES)] | None = None
    effect: Annotated[str, one_of("effect", *EFFECTS)] | None = None
    duration: Frames | None = None
    strength: Annotated[float, Field(ge=0, le=100_000)] | None = None
    spawns: Name | None = None
    count: Annotated[int, Field(ge=1, le=8)] | None = None
    rate: Annotated[float, Field(ge=0.01, le=1000)] | None = None
    energy_per_point: Annotated[float, Field(ge=0, le=100)] | None = None
    drain: Annotated[float, Field(ge=0, le=100)] | None = None
    frames: Annotated[int, Field(ge=1, le=1000)] | None = None


class Mission(Document):
    task: Annotated[str, one_of("task", *TASKS)] | None = None
    goal: Point | None = None
    formation: Annotated[str, one_of("formation", *FORMATIONS)] | None = None


class Group(Mission):
    type: Name
    count: Annotated[list[int], BeforeValidator(_as_range), PlainSerializer(_as_written)] = Field(default=[1, 1])
    at: Point
    columns: Annotated[int, Field(ge=1, le=limits.MAX_SIDE_UNITS)] | None = None
    spacing: Pixels | None = None
    heading: Annotated[int, Field(ge=0, le=255)] | None = None
    scatter: Pixels = 0
    hp: specs.Hp | None = None
    shields: specs.Points | None = None
    cooldown: Annotated[int, Field(ge=0, le=1000)] = 0
    energy: Energy | None = None
    ammo: Annotated[int, Field(ge=0)] | None = None
    state: Annotated[str, one_of("state", *STATES)] | None = None
    cargo: Annotated[list[Name], Field(max_length=limits.MAX_PASSENGERS)] = Field(default=[])


class Area(Document):
    at: Point
    radius: Annotated[Pixels, Field(ge=MIN_AREA_PX)]


class HeldArea(Area):
    frames: Annotated[Frames, Field(ge=1)]


class ObjectiveTable(Document):
    kill: TypeNames = Field(default=[])
    kills: Annotated[int, Field(ge=1, le=limits.MAX_SIDE_UNITS)] | None = None
    protect: TypeNames = Field(default=[])
    losses: Annotated[int, Field(ge=0, le=limits.MAX_SIDE_UNITS)] = 0
    hold: HeldArea | None = None
    survive: Annotated[Frames, Field(ge=1)] | None = None
    leave: Area | None = None

    @property
    def has_tasks(self) -> bool:
        """Whether it gives its side something to do. Protecting units is only a way to lose."""
        return bool(self.kill or self.hold or self.survive)


class Side(Mission):
    player: Annotated[str, Field(min_length=1, max_length=1000)] | None = None
    upgrades: Annotated[list[Name], Field(max_length=100)] = Field(default=[])
    units: Annotated[list[Group], Field(min_length=1, max_length=limits.MAX_SIDE_UNITS)]
    objective: ObjectiveTable | None = None


class ScenarioFile(Versioned):
    FORMAT = SCENARIO_FORMAT

    version: int = Field(default=SCENARIO_FORMAT, ge=1)
    name: Name | None = None
    description: Annotated[str, Field(max_length=2000)] = ""
    max_frames: Annotated[int, Field(ge=1, le=limits.MAX_FRAMES)] = 2500
    latency: Annotated[int, Field(ge=0, le=limits.MAX_LATENCY)] = 2
    jitter: Annotated[int, Field(ge=0, le=256)] = 4
    rotation: Annotated[int, Field(ge=0, le=128)] = 0
    swap_ends: bool = False
    fog: bool = False
    counts: Annotated[str, one_of("value", *COUNTS)] = "all"
    fitness: Annotated[str, one_of("fitness", *FITNESS_NAMES)] | None = None
    map: Map = Field(default_factory=Map)
    unit_types: Annotated[dict[Name, OwnType], Field(max_length=2 * limits.MAX_SIDE_TYPES)] = Field(default={})
    abilities: Annotated[dict[Name, OwnAbility], Field(max_length=2 * limits.MAX_SIDE_TYPES)] = Field(default={})
    ours: Side
    theirs: Side
