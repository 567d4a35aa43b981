"""A game's memory: its State, the Scratch that is rebuilt from that, and the handle that joins them to a Model."""

from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import Array, Grid, Handle, Int16, Int32, Link, Record, laid_out, records, zeroed
from microvolve.engine.boxes import Boxes
from microvolve.engine.chance import Stream
from microvolve.engine.model.model import Model
from microvolve.engine.terrain.walls import Terrain
from microvolve.engine.view.spatial_index import link_index
from microvolve.engine.view.squad import Command
from microvolve.engine.view.world import Side, Unit, UnitSet, World
from microvolve.limits import MAX_LATENCY

AGENDA_FRAMES = 16
MAX_NODES = 1024


class Bullet(Record):
    shooter: int  # NOBODY once its slot is another's
    side: int
    weapon_type: int  # the type whose weapon it is, as the shooter then was
    target: int
    air: bool
    missed: bool
    flying: bool
    turning: bool
    land_frame: int  # at the latest, if it is flying
    aim_x: int
    aim_y: int
    fine_x: int
    fine_y: int
    course: int
    fine_speed: int
    turn_rate: int
    bounces: int
    last_victim: int


class Delivery(Record):
    unit: int
    command: Command


class SideTotals(Record):
    full_health: int  # at the start
    shots: int
    fine_damage_taken: int
    travellers: int  # living units whose task is to reach a goal
    arrival_frame: int


class State(Record):
    """The part of a State whose size is fixed. `state_layout` adds the arrays that are sized to the fight."""

    frame: int  # the world shows these three
    unit_count: int
    changes: int
    chance: Stream
    reshuffle_frame: int
    regeneration_frame: int  # when some unit next gains a whole point
    bullet_count: int
    delivery_slot: int  # the one due on the next frame
    sides: Annotated[Array[Side], 2]
    totals: Annotated[Array[SideTotals], 2]
    delivery_counts: Annotated[Array[int], MAX_LATENCY + 1]
    urgent: UnitSet  # see `agenda.py`
    agenda: Annotated[Array[UnitSet], AGENDA_FRAMES]


class Scratch(Record):
    """With the world's sets and index, this is all that `rebuild` works out from a State."""

    solid: UnitSet  # the ground units that block others
    responsive: Annotated[Array[UnitSet], 2]  # by side: the units whose orders let them turn on an attacker
    standing: UnitSet  # the units that are at their goals, which routes go round
    awake: UnitSet  # by turn: the units that may have to move. This and the next two may hold more than they need.
    reloading: UnitSet
    regenerating: UnitSet
    # Work space, which holds nothing from one stage to the next.
    avoided: UnitSet  # by the route that is being planned


class Search(Record):
    """Work space for `movement/paths.py`, which holds nothing from one search to the next."""

    node_count: int
    x: Annotated[Array[Int16], MAX_NODES]
    y: Annotated[Array[Int16], MAX_NODES]
    parent: Annotated[Array[Int16], MAX_NODES]
    cost: Annotated[Array[Int32], MAX_NODES]
    key: Annotated[Array[Int32], MAX_NODES]  # the length of the way that a node promises, and then its number
    explored: Boxes
    obstacles: Boxes  # round the node in hand
    ahead: Boxes  # those of them in one quadrant


class Game(Handle):
    """Make one with `new_game`. It can play one game after another, or take up any State of its model."""

    world: World
    model: Link[Model]
    terrain: Link[Terrain]
    state: Link[State]  # with the world's units, these five are the State
    bullets: Link[Array[Bullet]]
    deliveries: Link[Grid[Delivery]]  # a ring, by the frame on which they are due
    shuffled: Link[Array[int]]  # the units' ids, in the order in which they are placed, move and act
    turns: Link[Array[int]]  # by id: each unit's place in that order
    search: Link[Search]
    scratch: Scratch
    views: Annotated[Array[World], 2]  # by side, if the model conceals anything

    def __init__(self, memory: Any = None) -> None:
        super().__init__(memory)
        self.state_bytes: NDArray[np.uint8] = np.empty(0, np.uint8)  # the whole State: a copy of it is a clone


@lru_cache
def state_layout(slots: int, bullets: int, latency: int) -> np.dtype[Any]:
    arrays = {
        "units": (Unit.dtype, slots),
        "bullets": (Bullet.dtype, bullets),
        "deliveries": (Delivery.dtype, (latency + 1, slots)),
        "shuffled": (np.int64, slots),
        "turns": (np.int64, slots),
    }
    return laid_out([("fixed", State.dtype), *((name, np.dtype(array)) for name, array in arrays.items())])


def new_game(model: Model) -> Game:
    game = Game()
    link_game(game, model)
    return game


def link_game(game: Game, model: Model) -> None:
    """Give a game the memory that this model's fights need."""
    slots = len(model.recruits) + model.reserved_slots
    state = zeroed(state_layout(slots, model.bullet_capacity, model.latency), 1)
    game.model, game.terrain, game.state_bytes = model, model.terrain, state.view(np.uint8)
    game.state, game.bullets, game.deliveries, game.shuffled, game.turns = (
        state[name][0] for name in ("fixed", "bullets", "deliveries", "shuffled", "turns")
    )
    game.search = records(Search, 1)[0]
    world = game.world
    _show_model(world, model)
    world.units, world.sides = state["units"][0], game.state.sides
    link_index(world, slots)
    for view in game.views if model.conceals else ():
        _show_model(view, model)
        view.units, view.sides = records(Unit, slots), records(Side, 2)
        view.left_edges, view.top_edges = world.left_edges, world.top_edges
        view.right_edges, view.bottom_edges = world.right_edges, world.bottom_edges


def _show_model(world: World, model: Model) -> None:
    world.width, world.height, world.latency = model.width, model.height, model.latency
    world.types, world.map, world.clearance = model.types, model.terrain.view, model.terrain.view.clearance
