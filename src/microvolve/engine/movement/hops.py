"""The way across open ground, in hops along the axes and diagonals.

The game finds these by its search too. With nothing in the way, the search nearly always takes the hop that promises
the shortest way, so it is left for the ground where something is.
"""

from microvolve.compiler import inlined
from microvolve.engine.geometry import box_of, fine_length, overlap, widened
from microvolve.engine.lines import Line, swept_box
from microvolve.engine.movement.destinations import HOP_PX, Destination
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import Body, body_of, route_of
from microvolve.engine.terrain.regions import is_off_chain, is_onward, region_at
from microvolve.engine.terrain.walls import fits
from microvolve.engine.view.nearby import first_other
from microvolve.engine.view.world import ATTACK, NOBODY, Unit

MAX_HOPS = 14
SURE_HOPS = 2
PURSUIT_HOPS = 3
NO_HOP = 1 << 40


@inlined
def _is_free(game: Game, unit: Unit, destination: Destination, line: Line) -> bool:
    """Whether nothing is in the rectangle that has this line for its diagonal."""
    area = swept_box(game.world.types[unit.type], line)
    meets_sought = destination.sought != NOBODY and overlap(
        area, widened(box_of(game.world.units[destination.sought]), 1)
    )
    meets_others = first_other(game.world, game.scratch.avoided, area, unit.id) != NOBODY
    return not (meets_sought | meets_others) and fits(game.terrain, area)


@inlined
def _best_hop(game: Game, body: Body, destination: Destination, diagonal: Line) -> tuple[int, int]:
    x, y, far_x, far_y = diagonal
    best_x, best_y, shortest = x, y, NO_HOP
    for to_x, to_y in ((far_x, far_y), (far_x, y), (x, far_y)):
        region = region_at(game.terrain, to_x, to_y)
        cost = fine_length(to_x - x, to_y - y) << is_off_chain(body, region)
        total = cost + fine_length(destination.x - to_x, destination.y - to_y)
        if total < shortest:
            best_x, best_y, shortest = to_x, to_y, total
    return best_x, best_y


@inlined
def is_pursuing(game: Game, unit: Unit) -> bool:
    """Whether the unit is after one that it sees moving. It will then plan afresh before it has made PURSUIT_HOPS."""
    if unit.order != ATTACK or unit.target == NOBODY:
        return False
    target = game.world.units[unit.target]
    return target.seen and body_of(target).moving


@inlined
def plan_hops(game: Game, unit: Unit, destination: Destination) -> bool:
    """Begin the unit's route. Return False if the search is to carry it on."""
    body, route, x, y = body_of(unit), route_of(unit), unit.x, unit.y
    pursuing = is_pursuing(game, unit)
    # The last of three regions counts double, which the first hops need not foresee.
    foresees = pursuing or not destination.final or body.next_region == body.region_after
    while route.count < (PURSUIT_HOPS if pursuing else MAX_HOPS):
        if route.count == SURE_HOPS and not foresees:
            return False
        dx, dy = destination.x - x, destination.y - y
        arrives = max(abs(dx), abs(dy)) <= HOP_PX
        if not arrives:
            dx, dy = HOP_PX if dx > 0 else -HOP_PX, HOP_PX if dy > 0 else -HOP_PX
        diagonal = Line(x, y, x + dx, y + dy)
        if not _is_free(game, unit, destination, diagonal):
            route.count = max(route.count - 1, 0)  # the way round may part a hop sooner
            return False
        x, y = (destination.x, destination.y) if arrives else _best_hop(game, body, destination, diagonal)
        route.x[route.count], route.y[route.count], route.end_x, route.end_y = x, y, x, y
        route.count += 1
        if arrives or (not destination.final and is_onward(body, region_at(game.terrain, x, y))):
            break
    return True
