"""Questions that a controller asks about the ground. Any point may be asked about, on the map or off it."""

from microvolve.compiler import compiled
from microvolve.engine.geometry import box_moved, contains, encloses, map_box, nearest_in
from microvolve.engine.view.map_view import FREE, UNWALKABLE, WALK_CELL_PX
from microvolve.engine.view.world import CELL_PX, NOBODY, Unit, World
from microvolve.limits import MAX_MAP_PX

_UNRANKED = 1 << 62


@compiled
def occupation_at(world: World, x: int, y: int) -> int:
    """FREE, BUILDING or UNWALKABLE, for the 8 px cell."""
    if not contains(map_box(world), x, y):
        return UNWALKABLE
    return int(world.map.occupation[y // WALK_CELL_PX, x // WALK_CELL_PX])


@compiled
def is_walkable(world: World, x: int, y: int) -> bool:
    """Whether the 8 px cell is clear of cliffs, walls and obstacles."""
    return occupation_at(world, x, y) == FREE


@compiled
def can_stand(world: World, unit: Unit, x: int, y: int) -> bool:
    """Whether the unit's box would lie wholly on walkable cells, or for a flyer on the map. Units do not count."""
    box = box_moved(unit, x, y)
    if not encloses(map_box(world), box):
        return False
    if not unit.flyer:
        for row in range(box.top // WALK_CELL_PX, box.bottom // WALK_CELL_PX + 1):
            for column in range(box.left // WALK_CELL_PX, box.right // WALK_CELL_PX + 1):
                if world.map.occupation[row, column] != FREE:
                    return False
    return True


@compiled
def ground_height(world: World, x: int, y: int) -> int:
    """0, 1 or 2, for the nearest 32 px tile."""
    x, y = nearest_in(map_box(world), x, y)
    return int(world.map.heights[y // CELL_PX, x // CELL_PX])


@compiled
def nearest_choke(world: World, x: int, y: int, skipped: int) -> tuple[int, int, int]:
    """The middle and width of the nearest choke as the crow flies, after skipping so many. With none, all are 0."""
    x, y = min(max(x, -MAX_MAP_PX), 2 * MAX_MAP_PX), min(max(y, -MAX_MAP_PX), 2 * MAX_MAP_PX)
    chokes, rank = world.map.chokes, NOBODY
    if not 0 <= skipped < len(chokes):
        return 0, 0, 0
    for _ in range(skipped + 1):
        passed, rank = rank, _UNRANKED
        for number, choke in enumerate(chokes):
            own = ((choke.x - x) ** 2 + (choke.y - y) ** 2) * len(chokes) + number
            rank = min(rank, own) if own > passed else rank
    found = chokes[rank % len(chokes)]
    return found.x, found.y, found.width
