"""A game's memory: its State, the Scratch that is rebuilt from that, and the handle that joins them to a Model."""

from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import Array, Grid, Handle, Int16, Int32, Link, Record, laid_out, plain, records, zeroed
from microvolve.engine.box_index import BoxIndex
from microvolve.engine.boxes import Boxes
from microvolve.engine.chance import Stream
from microvolve.engine.model.abilities import Spell
from microvolve.engine.model.model import Model
from microvolve.engine.state.powers import Powers
from microvolve.engine.terrain.walls import Terrain
from microvolve.engine.view.light import light_shape
from microvolve.engine.view.spatial_index import link_index
from microvolve.engine.view.squad import Command
from microvolve.engine.view.world import Side, Unit, UnitSet, World
from microvolve.limits import MAX_LATENCY
from microvolve.scenario.ground.schema import HEIGHTS

AGENDA_FRAMES = 16
MAX_NODES = 1024
NODE_SLOTS = 4093  # a prime, since nodes lie on a lattice
MAX_SPEARED = 16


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
    harmless: bool  # a hallucination's
    offset_x: int  # of its aim from its target
    offset_y: int
    speared: Annotated[Array[Int16], MAX_SPEARED]  # the victims of a line, which `bounces` counts


class Delivery(Record):
    unit: int
    command: Command


class SideTotals(Record):
    full_health: int  # at the start
    counted: int  # living units that keep the side in the fight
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
    spell_count: int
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
    caught: UnitSet  # by the spell that is landing
    avoided: UnitSet  # by the route that is being planned


class Search(Record):
    """Work space for `movement/paths.py`, which holds nothing from one search to the next."""

    node_count: int
    x: Annotated[Array[Int16], MAX_NODES]
    y: Annotated[Array[Int16], MAX_NODES]
    parent: Annotated[Array[Int16], MAX_NODES]
    cost: Annotated[Array[Int32], MAX_NODES]
    key: Annotated[Array[Int32], MAX_NODES]  # the length of the way that a node promises, and then its number
    by_place: Annotated[Array[Int16], NODE_SLOTS]  # see `movement/wall_search.py`
    explored: BoxIndex
    obstacles: Boxes  # round the node in hand
    ahead: Boxes  # those of them in one quadrant


class Game(Handle):
    """Make one with `new_game`. It can play one game after another, or take up any State of its model."""

    world: World
    model: Link[Model]
    terrain: Link[Terrain]
    state: Link[State]  # these six are the State, with the world's units, spells and light, and the views' units
    bullets: Link[Array[Bullet]]
    powers: Link[Array[Powers]]
    deliveries: Link[Grid[Delivery]]  # a ring, by the frame on which they are due
    shuffled: Link[Array[int]]  # the units' ids, in the order in which they are placed, move and act
    turns: Link[Array[int]]  # by id: each unit's place in that order
    search: Link[Search]
    sight_masks: Link[Grid[int]]  # by tile and height, once known; see `vision/discs.py`
    scratch: Scratch
    views: Annotated[Array[World], 2]  # by side, if the model conceals anything

    def __init__(self, memory: Any = None) -> None:
        super().__init__(memory)
        self.state_bytes: NDArray[np.uint8] = np.empty(0, np.uint8)  # the whole State: a copy of it is a clone


@lru_cache
def _layout(*arrays: tuple[str, Any, Any]) -> np.dtype[Any]:
    return laid_out([("fixed", State.dtype), *((name, np.dtype((kind, shape))) for name, kind, shape in arrays)])


def state_layout(model: Model) -> np.dtype[Any]:
    slots, (rows, words) = len(model.recruits) + int(model.reserved_slots), light_shape(model.width, model.height)
    return _layout(
        ("units", Unit.dtype, (slots,)),
        ("shown", Unit.dtype, (2, slots * model.conceals)),
        ("powers", Powers.dtype, (slots * model.has_abilities,)),
        ("bullets", Bullet.dtype, (model.bullet_capacity,)),
        ("spells", Spell.dtype, (model.spell_capacity,)),
        ("lit", np.int64, (2 * rows * model.foggy, words)),
        ("deliveries", Delivery.dtype, (model.latency + 1, slots * (1 + model.has_abilities))),
        ("shuffled", np.int64, (slots,)),
        ("turns", np.int64, (slots,)),
    )


def new_game(model: Model) -> Game:
    game = Game()
    link_game(game, model)
    return game


def link_game(game: Game, model: Model) -> None:
    """Give a game the memory that this model's fights need."""
    slots = len(model.recruits) + model.reserved_slots
    state = zeroed(state_layout(model), 1)
    game.model, game.terrain, game.state_bytes = model, model.terrain, state.view(np.uint8)
    game.state, game.powers, game.bullets, game.deliveries, game.shuffled, game.turns = (
        state[name][0] for name in ("fixed", "powers", "bullets", "deliveries", "shuffled", "turns")
    )
    game.search = records(Search, 1)[0]
    tiles = plain(model.terrain.tile_heights).size if model.foggy and model.terrain.uneven else 0
    game.sight_masks = zeroed(np.dtype((np.int64, 2 * model.sight_tiles + 1)), tiles * HEIGHTS)
    world = game.world
    world.omniscient, world.spells, world.lit = True, state["spells"][0], state["lit"][0]
    _show_model(world, model)
    world.units, world.sides = state["units"][0], game.state.sides
    link_index(world, slots)
    for view, units in zip(game.views if model.conceals else (), state["shown"][0], strict=False):
        _show_model(view, model)
        view.units, view.sides, view.lit = units, records(Side, 2), world.lit
        view.spells = records(Spell, model.spell_capacity)
        view.left_edges, view.top_edges = world.left_edges, world.top_edges
        view.right_edges, view.bottom_edges = world.right_edges, world.bottom_edges


def _show_model(world: World, model: Model) -> None:
    world.width, world.height, world.latency = model.width, model.height, model.latency
    world.foggy, world.lit_rows, world.abilities = (
        model.foggy,
        light_shape(model.width, model.height)[0],
        model.abilities,
    )
    world.types, world.map, world.clearance = model.types, model.terrain.view, model.terrain.view.clearance
