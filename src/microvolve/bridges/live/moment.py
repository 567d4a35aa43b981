"""A moment of a live match as a scenario, to evolve on."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import tomlkit

from microvolve import limits
from microvolve.bridges.live.field import Box, Field
from microvolve.bridges.live.records import LIFTED
from microvolve.bridges.live.view import MAX_COOLDOWN, heading_of
from microvolve.compiler import plain
from microvolve.engine.model.abilities import BURROWED, CARRIED, CLOAKED, HALLUCINATION
from microvolve.engine.model.roster import Roster, upgrade_code
from microvolve.engine.view.map_view import UNWALKABLE
from microvolve.engine.view.world import NOBODY
from microvolve.errors import InputError
from microvolve.files import write_atomically
from microvolve.scenario.arsenal import Arsenal
from microvolve.scenario.catalogue import catalogue
from microvolve.scenario.ground.grids import enlarged
from microvolve.scenario.ground.ground import Ground
from microvolve.scenario.ground.obstacles import obstacle_types
from microvolve.scenario.ground.reading import CLIFF, HIGH, LOW, MIDDLE
from microvolve.scenario.ground.schema import CELL_PX, CELLS_PER_TILE, TILE_PX, Map
from microvolve.scenario.loading import SIDE_LABELS, Scenario
from microvolve.scenario.specs import UnitSpec

MARGIN_PX = 640  # of ground that is kept round the units
NUDGE_PX = 48  # how far a unit may be moved off a wall that the game lets it overlap
_NUDGES = sorted(product(range(-NUDGE_PX, NUDGE_PX + 1, 2), repeat=2), key=lambda step: math.hypot(*step))
_STATES = {"burrowed": (BURROWED, "burrow"), "cloaked": (CLOAKED, "cloak")}
_COMMONEST_OBSTACLES = ("mineral-field", "vespene-geyser")


def moment_as_table(roster: Roster, field: Field, sides: Sequence[Any], margin: int | None) -> dict[str, Any]:
    """The map and the armies of a scenario, from each side's sightings. With no margin the whole map is kept."""
    armies = [list(_fighters(roster, side, sightings)) for side, sightings in enumerate(sides)]
    for label, army in zip(SIDE_LABELS, armies, strict=True):
        if not army:
            raise InputError(f"{label}: the last step had no unit that a scenario can hold")
    box = _box_round([seen for army in armies for seen, _ in army], field.size, margin)
    table: dict[str, Any] = {"description": f"Its corner is at ({box[0]}, {box[1]}) on the game's map."}
    table["map"] = _map_table(field, box)
    ground = Ground(Map.check(table["map"], "map"))
    for side, (label, army) in enumerate(zip(SIDE_LABELS, armies, strict=True)):
        upgrades = _upgrades(roster, side, army)
        arsenal = Arsenal(label, upgrades, roster.own_types)
        groups = [
            _group(seen, arsenal.kind(kind.name), army, ground, box) for seen, kind in army if not _is_aboard(seen)
        ]
        table[label] = {"upgrades": upgrades, "units": [group for group in groups if group]}
    return table


def terrain_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}-terrain.txt")


def check_destination(path: Path, force: bool) -> None:
    if path.suffix.lower() != ".toml":
        raise InputError(f"{path}: a scenario's name must end in .toml")
    if not path.absolute().parent.is_dir():
        raise InputError(f"{path}: there is no such folder")
    for each in (path, terrain_path(path)):
        if each.exists() and not force:
            raise InputError(f"{each}: already exists; choose another name, or use --force to replace it")


def save_scenario(scenario: Scenario, path: Path, force: bool) -> None:
    """Terrain goes in a file beside it, since a whole map's is more than a scenario file may hold."""
    check_destination(path, force)
    table: dict[str, Any] = scenario.to_dict() | {"name": path.stem}
    if rows := table.get("map", {}).pop("rows", None):
        write_atomically(terrain_path(path), "\n".join(rows) + "\n")
        table["map"]["terrain"] = terrain_path(path).name
    write_atomically(path, tomlkit.dumps(table))


def _fighters(roster: Roster, side: int, sightings: Any) -> Iterator[tuple[Any, UnitSpec]]:
    """A scenario cannot hold a hallucination, a building in flight, a scarab or an interceptor."""
    numbers = plain(roster.numbers)[side]
    for seen in sightings:
        if seen["type"] < len(numbers) and numbers[seen["type"]] != NOBODY and (side or seen["hp"]):
            kind = roster.kinds[numbers[seen["type"]]]
            if not seen["status"] & (HALLUCINATION | LIFTED) and (kind.trigger_range or "launched" not in kind.traits):
                yield seen, kind


def _is_aboard(seen: Any) -> bool:
    return bool(seen["carrier"] != NOBODY or seen["status"] & CARRIED)


def _box_round(units: list[Any], size: tuple[int, int], margin: int | None) -> Box:
    """It begins on a tile, so that heights stay as they are."""
    ends = []
    for axis, whole in zip("xy", size, strict=True):
        reach = whole if margin is None else max(margin, limits.MIN_MAP_PX)
        low, high = (int(pick(seen[axis] for seen in units)) for pick in (min, max))
        ends.append((max(low - reach, 0) // TILE_PX * TILE_PX, min(-(-(high + reach) // TILE_PX) * TILE_PX, whole)))
    (left, right), (top, bottom) = ends
    return left, top, right // CELL_PX * CELL_PX, bottom // CELL_PX * CELL_PX


def _map_table(field: Field, box: Box) -> dict[str, Any]:
    """An obstacle takes the name of a type of its size. One that the edge cuts, or of no type's size, is a cliff."""
    left, top, right, bottom = box
    occupation, heights = plain(field.terrain.view.occupation), plain(field.terrain.view.heights)
    walkable, obstacles = occupation != UNWALKABLE, []
    types = sorted(obstacle_types().items(), key=lambda each: each[0] in _COMMONEST_OBSTACLES)
    by_size = {(reach[0] + reach[2], reach[1] + reach[3]): (name, reach) for name, reach in types}
    for x, y, last_x, last_y in field.obstacles:
        name, reach = by_size.get((last_x - x, last_y - y), ("", [0, 0]))
        if name and left <= x and top <= y and last_x < right and last_y < bottom:
            obstacles.append({"type": name, "at": [x + reach[0] - left, y + reach[1] - top]})
        else:
            walkable[y // CELL_PX : last_y // CELL_PX + 1, x // CELL_PX : last_x // CELL_PX + 1] = False
    squares = np.where(walkable, np.array([LOW, MIDDLE, HIGH])[enlarged(heights, CELLS_PER_TILE)], CLIFF)
    squares = squares[top // CELL_PX : bottom // CELL_PX, left // CELL_PX : right // CELL_PX].astype(np.uint8)
    rows = {} if (squares == LOW).all() else {"rows": [row.tobytes().decode() for row in squares]}
    return {"size": [right - left, bottom - top], "obstacles": obstacles, **rows}


def _upgrades(roster: Roster, side: int, army: list[tuple[Any, UnitSpec]]) -> list[str]:
    """A unit that is burrowed or cloaked shows that its side has the tech, even if the pilot was not told."""
    levels, names = plain(roster.levels)[side], []
    for name, upgrade in catalogue().upgrades.items():
        if level := levels[upgrade.bwapi_id]:
            names.append(f"{name}-{level}" if upgrade.levels > 1 else name)
    names += [name for name, each in catalogue().abilities.items() if each.researched and levels[upgrade_code(name)]]
    for seen, kind in army:
        shown = (kind.ability(action) for bit, action in _STATES.values() if seen["status"] & bit)
        names += [ability.name for ability in shown if ability and ability.researched]
    return list(dict.fromkeys(names))


def _group(seen: Any, kind: UnitSpec, army: list[tuple[Any, UnitSpec]], ground: Ground, box: Box) -> dict[str, Any]:
    """Empty if there is no ground near the unit on which it could stand."""
    x, y = int(seen["x"]) - box[0], int(seen["y"]) - box[1]
    at = next(([x + dx, y + dy] for dx, dy in _NUDGES if not ground.obstruction(kind, x + dx, y + dy)), None)
    if at is None:
        return {}
    heading = heading_of.python(float(seen["angle"]))
    group = {"type": kind.name, "at": at, "heading": heading, "cooldown": int(min(seen["cooldown"], MAX_COOLDOWN))}
    known = {"hp": seen["hp"] > 0, "shields": seen["hp"] > 0, "energy": seen["energy"] >= 0, "ammo": seen["ammo"] >= 0}
    for figure in (name for name, is_known in known.items() if is_known and getattr(kind, name)):
        group[figure] = min(math.ceil(seen[figure]), getattr(kind, figure))
    for state, (bit, action) in _STATES.items():
        if seen["status"] & bit and (kind.ability(action) or (kind.trigger_range and bit == BURROWED)):
            group["state"] = state
    return group | {"cargo": [other.name for each, other in army if kind.room and each["carrier"] == seen["id"]]}
