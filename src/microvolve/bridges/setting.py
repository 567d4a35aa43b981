"""The setting of a real game: its terrain, from a bot's grids, and a Model in which any units may fight on it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from microvolve import limits
from microvolve.compiler import Handle, Routine, compile_together, linkable, records
from microvolve.compiler.memory import pool_for
from microvolve.engine.abilities.stage import run_abilities
from microvolve.engine.frame import step
from microvolve.engine.model.capacities import SPELLS_EACH
from microvolve.engine.model.model import Group, Model, Recruit
from microvolve.engine.model.roster import Roster
from microvolve.engine.model.unit_types import Rectangle
from microvolve.engine.terrain.building import check_region_count, fill_terrain, fit_to_map
from microvolve.engine.terrain.charting import Sketch, chart, is_on_map
from microvolve.engine.terrain.walls import Terrain, no_walls
from microvolve.engine.view.map_view import MapView
from microvolve.engine.view.sets import small_fight
from microvolve.engine.view.world import MAX_UNITS, WORD_BITS
from microvolve.errors import InputError, brief, check_whole_number
from microvolve.scenario.ground.ground import Ground
from microvolve.scenario.ground.schema import CELL_PX, HEIGHTS, TILE_PX, Map

BULLETS_EACH = 8


def whole_pair(name: str, pair: Sequence[int], low: int, highs: tuple[int, int]) -> tuple[int, int]:
    if not isinstance(pair, Sequence | np.ndarray) or len(pair) != 2:
        raise InputError(f"{name}: must be two whole numbers of pixels, not {brief(pair)}")
    for value, high in zip(pair, highs, strict=True):
        check_whole_number(name, value, low, high)
    return int(pair[0]), int(pair[1])


def terrain_of(ground: Ground) -> Terrain:
    terrain = Terrain()
    fill_terrain(terrain, ground)
    return terrain


def chart_terrain(
    map_size: tuple[int, int],
    walkable: ArrayLike | None = None,
    heights: ArrayLike | None = None,
    obstacles: ArrayLike = (),
) -> Terrain:
    """The grids go by [x, y], as BWAPI's do. An obstacle is its outermost pixels: left, top, right and bottom."""
    width, height = whole_pair("map_size", map_size, limits.MIN_MAP_PX, (limits.MAX_MAP_PX,) * 2)
    cells = _grid("walkable", walkable, (width // CELL_PX, height // CELL_PX), f"{CELL_PX} px cell")
    levels = _grid("heights", heights, (-(-width // TILE_PX), -(-height // TILE_PX)), f"{TILE_PX} px tile")
    if not np.isin(levels, range(HEIGHTS)).all():
        raise InputError("heights: must each be 0, 1 or 2, which is half of what BWAPI's getGroundHeight gives")
    boxes = _boxes(obstacles, width, height)
    if cells.all() and not levels.any() and not len(boxes):  # so that there is no wait for the compiler
        return terrain_of(Ground(Map(size=[width, height])))
    terrain = Terrain()
    terrain.view = MapView()
    sketch = Sketch(width, height, linkable(cells != 0), boxes)
    compile_together([chart])
    with pool_for(terrain, terrain.ways, terrain.view) as pool:
        check_region_count(chart(pool, terrain, sketch, linkable(levels.astype(np.int8))))
    return terrain


def _numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name}: its rows must all have the same length") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name}: must hold only numbers, not {brief(values)}")
    return array


def _grid(name: str, grid: ArrayLike | None, shape: tuple[int, int], square: str) -> NDArray[Any]:
    """In reading order, or empty if there is none."""
    if grid is None:
        return np.zeros(0, np.int8)
    array = _numbers(name, grid)
    if array.shape != shape:
        raise InputError(f"{name}: must have the shape {shape}, by [x, y] of {square}, not {array.shape}")
    return array.T.ravel()


def _boxes(obstacles: ArrayLike, width: int, height: int) -> Any:
    edges = _numbers("obstacles", obstacles)
    if edges.size and (edges.ndim != 2 or edges.shape[1] != 4 or not (np.abs(edges) <= limits.MAX_MAP_PX).all()):
        raise InputError("obstacles: must be rows of left, top, right and bottom, in px")
    if len(edges) > limits.MAX_OBSTACLES:
        raise InputError(f"obstacles: {len(edges):,} is over the limit of {limits.MAX_OBSTACLES:,}")
    boxes = np.ascontiguousarray(edges, np.int64).reshape(-1).view(Rectangle.dtype)
    for number, box in enumerate(boxes):
        if not is_on_map.python(box, width, height):
            raise InputError(f"obstacles[{number}]: {edges[number].tolist()} is no box on the {width} x {height} map")
    return boxes


def size_of(terrain: Terrain) -> tuple[int, int]:
    return int(terrain.bounds.right) + 1, int(terrain.bounds.bottom) + 1


def engine_programs(slots: int, abilities: bool, walls: bool) -> dict[str, Routine[..., Any]]:
    """By the Model's field for each address."""
    edition = step.assuming(*[small_fight] * (slots <= WORD_BITS), *[no_walls] * (not walls))
    return {"step_address": edition} | ({"abilities_address": run_abilities} if abilities else {})


def open_model(
    roster: Roster, terrain: Terrain, slots: int = MAX_UNITS, abilities: bool = True, walls: bool = False
) -> Model:
    """A model that is ready to play whatever `start_from` is shown, with no fog and with room for any latency.

    `walls` asks for the engine that knows walls even if this terrain has none, since another will take its place.
    """
    model = Model()
    _copy_handle(model.terrain, terrain)
    model.width, model.height = size_of(terrain)
    model.max_frames, model.latency, model.reserved_slots = 2**62, limits.MAX_LATENCY, slots
    model.bullet_capacity, model.spell_capacity = BULLETS_EACH * slots, SPELLS_EACH * slots * abilities
    model.has_abilities = model.conceals = abilities
    model.types, model.abilities, model.discs = roster.types, roster.abilities, linkable(np.zeros((0, 0), np.int64))
    model.groups, model.recruits = records(Group, 0), records(Recruit, 0)
    fit_to_map(model.types, model.width, model.height)
    programs = engine_programs(slots, abilities, walls or len(terrain.listings) > 0)
    compile_together(programs.values())
    for field, program in programs.items():
        setattr(model, field, program.address)
    return model


def _copy_handle(target: Handle, source: Handle) -> None:
    """The copy's links refer to the same memory."""
    for name in source.dtype.names or ():
        value = getattr(source, name)
        if isinstance(value, Handle) and name not in source.links:
            _copy_handle(getattr(target, name), value)
        else:
            setattr(target, name, value)
