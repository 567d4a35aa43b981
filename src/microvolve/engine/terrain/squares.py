"""The regions of open ground, which the game cuts into squares, and the shortest chain of them."""

from microvolve.compiler import compiled
from microvolve.engine.geometry import clamp, length
from microvolve.engine.state.private import Body
from microvolve.engine.terrain.region_map import NO_REGION

REGION_PX = 256
CENTRE_PX = 112
DIAGONAL_EXTRA_PX = 79  # by the game's measure of length
ROW = 64  # regions are numbered row * ROW + column
FAR = 1 << 20


@compiled
def square_at(x: int, y: int) -> int:
    return y // REGION_PX * ROW + x // REGION_PX


@compiled
def square_centre(region: int) -> tuple[int, int]:
    return region % ROW * REGION_PX + CENTRE_PX, region // ROW * REGION_PX + CENTRE_PX


@compiled
def _offset(region: int, other: int) -> tuple[int, int]:
    return other % ROW - region % ROW, other // ROW - region // ROW


@compiled
def _adjoin(columns: int, rows: int) -> bool:
    """Whether two regions at this offset do. A region adjoins itself too."""
    return (columns >= -1) & (columns <= 1) & (rows >= -1) & (rows <= 1)


@compiled
def squares_adjoin(region: int, other: int) -> bool:
    return _adjoin(*_offset(region, other))


@compiled
def _distance_from_centre(region: int, to_x: int, to_y: int) -> int:
    """The length of the shortest chain, which enters the last region from the centre of one beside it."""
    columns, rows = _offset(region, square_at(to_x, to_y))
    x, y = square_centre(region)
    if _adjoin(columns, rows):
        return length(to_x - x, to_y - y)
    across, down, shortest = clamp(columns, -1, 1), clamp(rows, -1, 1), FAR
    for dx, dy in ((columns - across, rows - down), (columns - across, rows), (columns, rows - down)):
        chain = max(abs(dx), abs(dy)) * REGION_PX + min(abs(dx), abs(dy)) * DIAGONAL_EXTRA_PX
        shortest = min(shortest, chain + length(to_x - x - dx * REGION_PX, to_y - y - dy * REGION_PX))
    return shortest


@compiled
def _following(region: int, x: int, y: int, to_x: int, to_y: int) -> int:
    """The next region on the shortest chain from (x, y), which is in this one. Ties go to the straighter."""
    last = square_at(to_x, to_y)
    columns, rows = _offset(region, last)
    if _adjoin(columns, rows):
        return last
    across, down = clamp(columns, -1, 1), clamp(rows, -1, 1)
    if across == 0 or down == 0:
        return region + across + down * ROW
    best, shortest = last, FAR * FAR
    for step in (across + down * ROW, across, down * ROW):
        via_x, via_y = square_centre(region + step)
        there = length(via_x - x, via_y - y)
        total = (
            (there + _distance_from_centre(region + step, to_x, to_y)) * FAR
            + there
            + length(to_x - via_x, to_y - via_y)
        )
        if total < shortest:
            best, shortest = region + step, total
    return best


@compiled
def follow_squares(body: Body, x: int, y: int) -> int:
    """See `follow_chain`."""
    here = square_at(x, y)
    last = square_at(body.goal_x, body.goal_y)
    if squares_adjoin(here, last):
        body.region, body.next_region, body.region_after = here, last, last
        return NO_REGION
    if here != body.region:
        on_chain = here == body.next_region
        body.region = here
        body.next_region = body.region_after if on_chain else _following(here, x, y, body.goal_x, body.goal_y)
        x, y = square_centre(body.next_region)
        body.region_after = _following(body.next_region, x, y, body.goal_x, body.goal_y)
    return NO_REGION if body.region_after == last else body.region_after
