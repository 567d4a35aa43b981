"""The scenario file's keys, with the checks that need only one value. `docs/scenarios.md` describes them."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer

from microvolve import limits
from microvolve.errors import brief
from microvolve.files import Document, Versioned, one_of
from microvolve.names import MAX_NAME_LENGTH
from microvolve.scenario import specs
from microvolve.scenario.ground.schema import Map, Pixels, Point

SCENARIO_FORMAT = 1
FITNESS_NAMES = ("survival", "survival-paper", "destruction", "health", "mission")
TASKS = ("fight", "move", "scout")
FORMATIONS = ("square", "line", "arc")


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


def _one_line(text: str) -> str:
    if not text.isprintable():
        raise ValueError(f"must be one line with no control characters, not {brief(text)}")
    return text


Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH), AfterValidator(_one_line)]


class WeaponChanges(Document):
    damage: specs.Hp | None = None
    damage_type: specs.DamageType | None = None
    cooldown: specs.Cooldown | None = None
    range: Annotated[specs.Reach, Field(ge=1)] | None = None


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


class Side(Mission):
    player: Annotated[str, Field(min_length=1, max_length=1000)] | None = None
    upgrades: Annotated[list[Name], Field(max_length=100)] = Field(default=[])
    units: Annotated[list[Group], Field(min_length=1, max_length=limits.MAX_SIDE_UNITS)]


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
    fitness: Annotated[str, one_of("fitness", *FITNESS_NAMES)] | None = None
    map: Map = Field(default_factory=Map)
    unit_types: Annotated[dict[Name, OwnType], Field(max_length=2 * limits.MAX_SIDE_TYPES)] = Field(default={})
    ours: Side
    theirs: Side
