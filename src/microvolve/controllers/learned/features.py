"""The numbers that describe a unit to a learned player. `docs/reinforcement-learning.md` lists them."""

from microvolve.compiler import Array, Float32, inlined
from microvolve.controllers.shared.senses import clearance_at, in_range, kind_of
from microvolve.engine.geometry import COSINE, SINE, gap
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import Unit, World

UNIT_FEATURES = ("alive", "x", "y", "velocity_x", "velocity_y", "facing_x", "facing_y", "hp", "shields", "cooldown")
RELATION_FEATURES = ("gap", "in_range")
AGENT_FEATURES = ("goal_x", "goal_y", "room", "time_left")
UNIT_COLUMNS, RELATION_COLUMNS, AGENT_COLUMNS = len(UNIT_FEATURES), len(RELATION_FEATURES), len(AGENT_FEATURES)
ALIVE, X, Y, VELOCITY_X, VELOCITY_Y, FACING_X, FACING_Y, HP, SHIELDS, COOLDOWN = range(UNIT_COLUMNS)

LENGTH_PX = 512  # the length that an observation calls 1
SPEED_PX = 8
ROOM_CELLS = 8
LARGEST_FEATURE = 32.0


@inlined
def describe(world: World, unit: Unit, row: Array[Float32]) -> None:
    """Fill in the UNIT_FEATURES."""
    kind, speed = kind_of(world, unit), unit.fine_speed / (FINE * FINE * SPEED_PX)
    row[ALIVE], row[X], row[Y] = 1, 2 * unit.x / world.width - 1, 2 * unit.y / world.height - 1
    row[VELOCITY_X], row[VELOCITY_Y] = speed * SINE[unit.course], -speed * COSINE[unit.course]
    row[FACING_X], row[FACING_Y] = SINE[unit.heading] / FINE, -COSINE[unit.heading] / FINE
    row[HP], row[SHIELDS] = unit.hp / kind.hp, unit.shields / max(kind.shields, 1)
    row[COOLDOWN] = min(unit.cooldown / max(kind.ground_weapon.cooldown, kind.air_weapon.cooldown, 1), 1.0)


@inlined
def relation(world: World, unit: Unit, other: Unit) -> tuple[float, float, float, bool]:
    """The other unit's offset along each axis, and then the RELATION_FEATURES."""
    within = other.side != unit.side and in_range(world, unit, other)
    return (other.x - unit.x) / LENGTH_PX, (other.y - unit.y) / LENGTH_PX, gap(unit, other) / LENGTH_PX, within


@inlined
def bearings(world: World, squad: Squad, unit: Unit) -> tuple[float, float, float]:
    """The AGENT_FEATURES but for the time left, which only the simulator knows."""
    member, room = squad.members[unit.id], min(clearance_at(world, unit.x, unit.y) / ROOM_CELLS, 1.0)
    return (member.goal_x - unit.x) / LENGTH_PX, (member.goal_y - unit.y) / LENGTH_PX, room
