"""A scenario in the engine's terms."""

from microvolve.compiler import Array, Handle, Link, Record
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.terrain.walls import Terrain


class Recruit(Record):
    """One unit of a scenario."""

    type: int
    x: int
    y: int
    heading: int
    hp: int
    shields: int
    cooldown: int
    task: int
    has_goal: bool
    goal_x: int
    goal_y: int


class Group(Record):
    side: int
    first: int  # its recruits, of which between `fewest` and `most` take part
    fewest: int
    most: int
    scatter: int


class Model(Handle):
    step_address: int  # of the edition of `frame.step` that suits it
    width: int
    height: int
    max_frames: int
    latency: int
    jitter: int
    rotation: int
    reserved_slots: int  # for units that are born in the fight
    bullet_capacity: int
    conceals: bool  # a side may not know of every unit, and so needs a view of its own
    terrain: Terrain
    types: Link[Array[UnitType]]
    groups: Link[Array[Group]]
    recruits: Link[Array[Recruit]]
