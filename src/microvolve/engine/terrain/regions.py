"""The long path: a chain of regions, which know nothing of buildings or units.

A unit steers for the centre of the region after next, and keeps out of those that are not on its chain, so that an
army on a long march closes up and arrives in a column. On open ground the regions are squares and the chain has a
formula; with walls, both are looked up.
"""

from microvolve.compiler import compiled, inlined, not_inlined
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.state.private import Body
from microvolve.engine.terrain.chains import are_linked, cell_region, following_region, journey_of
from microvolve.engine.terrain.region_map import NO_REGION, RegionMap
from microvolve.engine.terrain.squares import follow_squares, square_at, square_centre, squares_adjoin
from microvolve.engine.terrain.walls import Terrain, has_walls


@inlined
def region_at(terrain: Terrain, x: int, y: int) -> int:
    return cell_region(terrain.ways, x, y) if has_walls(terrain) else square_at(x, y)


@inlined
def region_centre(terrain: Terrain, region: int) -> tuple[int, int]:
    if has_walls(terrain):
        return terrain.ways.regions[region].x, terrain.ways.regions[region].y
    return square_centre(region)


@not_inlined
def _follow_map(ways: RegionMap, kind: UnitType, body: Body, x: int, y: int) -> int:
    journey, here = journey_of(kind, body.goal_x, body.goal_y), cell_region(ways, x, y)
    moved_on = here == body.next_region and body.region_after != here and here != body.region
    body.region, body.next_region = here, body.region_after if moved_on else following_region(ways, journey, here, x, y)
    body.region_after = body.next_region
    if body.next_region != here:
        centre = ways.regions[body.next_region]
        body.region_after = following_region(ways, journey, body.next_region, centre.x, centre.y)
    if body.region_after == body.next_region:
        return NO_REGION
    centre = ways.regions[body.region_after]
    is_last = following_region(ways, journey, body.region_after, centre.x, centre.y) == body.region_after
    return NO_REGION if is_last else body.region_after


@inlined
def follow_chain(terrain: Terrain, kind: UnitType, body: Body, x: int, y: int) -> int:
    """Bring the unit's place on its chain up to date. Return the region to steer for, or NO_REGION near the end."""
    return _follow_map(terrain.ways, kind, body, x, y) if has_walls(terrain) else follow_squares(body, x, y)


@compiled
def is_onward(body: Body, region: int) -> bool:
    """Whether the region is the next on the unit's chain. There is none if its goal is in the one that it is in."""
    return (region == body.next_region) & (region != body.region)


@compiled
def is_off_chain(body: Body, region: int) -> bool:
    """Whether a way into this region counts double, for a unit that is bound for the next."""
    return (body.region != body.next_region) & (region != body.region) & (region != body.next_region)


@inlined
def is_beside_chain(terrain: Terrain, body: Body, region: int) -> bool:
    """Whether the region adjoins the one that the unit is making for, and is not the one that it is in."""
    elsewhere = (region != body.region) & (region != body.next_region)
    if has_walls(terrain):
        return elsewhere and are_linked(terrain.ways, body.next_region, region)
    return elsewhere & squares_adjoin(region, body.next_region)
