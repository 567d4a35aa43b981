"""A scenario in the engine's terms."""

from typing import Annotated

from microvolve.compiler import Array, Grid, Handle, Link, Record
from microvolve.engine.model.abilities import Ability
from microvolve.engine.model.objective import Objective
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
    energy: int
    ammo: int
    status: int  # a passenger is in the last recruit before it that is not one
    task: int
    has_goal: bool
    goal_x: int
    goal_y: int


class Group(Record):
    side: int
    first: int  # its recruits, of which between `fewest` and `most` parties take part
    party: int  # a unit and its passengers
    fewest: int
    most: int
    scatter: int


class Model(Handle):
    step_address: int  # of the edition of `frame.step` that suits it
    abilities_address: int  # of `run_abilities`, or 0 if the fight has none
    fog_address: int  # of `run_fog`, or 0
    objectives_address: int  # of `run_objectives`, or 0
    width: int
    height: int
    max_frames: int
    latency: int
    jitter: int
    rotation: int
    reserved_slots: int  # for units that are born in the fight
    bullet_capacity: int
    spell_capacity: int
    has_abilities: bool
    foggy: bool
    sight_tiles: int  # the widest radius that a unit lights
    conceals: bool  # a side may not know of every unit, and so needs a view of its own
    objectives: Annotated[Array[Objective], 2]  # by side, as a game begins
    terrain: Terrain
    types: Link[Array[UnitType]]
    abilities: Link[Array[Ability]]
    discs: Link[Grid[int]]  # see `vision/discs.py`
    groups: Link[Array[Group]]
    recruits: Link[Array[Recruit]]
