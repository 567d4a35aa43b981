"""What `show` tells of a scenario's ground: its keys, and a drawing in characters with the starts and goals."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.scenario.ground.ground import Ground
from microvolve.scenario.ground.schema import CELL_PX, TILE_PX
from microvolve.scenario.loading import Scenario

MOST_COLUMNS = 72
LABEL_COLUMNS, LABEL_ROWS = 8, 2  # between the numbers on the axes
_MEANINGS = {
    "O": "ours",
    "X": "theirs",
    "*": "goal",
    ".": "low ground",
    "1": "height 1",
    "2": "height 2",
    "t": "cover",
    "#": "unwalkable",
    "B": "obstacle",
}


def ground_facts(scenario: Scenario) -> dict[str, Any]:
    """The drawing stands in for the terrain's rows, which may be a million characters."""
    table = scenario.ground.table
    left_out = {"rows"} if table.rows else {"rows", "cell"}
    return {"map": table.model_dump(exclude_none=True, exclude=left_out), "drawing": _drawing(scenario)}


def _drawing(scenario: Scenario) -> list[str]:
    """A character stands for twice as much ground down as across, since that is its own shape."""
    ground = scenario.ground
    across = CELL_PX
    while ground.width > across * MOST_COLUMNS or ground.height > 2 * across * MOST_COLUMNS:
        across *= 2
    down = 2 * across
    picture = _ground_characters(ground, across, down)
    goals = [soldier.goal for army in scenario.armies for soldier in army if soldier.goal]
    starts = ([soldier.at for soldier in army] for army in scenario.armies)
    for mark, points in zip("*OX", (goals, *starts), strict=True):
        for x, y in points:
            picture[y // down, x // across] = mark
    ruler = "".join(f"{'|' + str(x):<{LABEL_COLUMNS}}" for x in range(0, ground.width, LABEL_COLUMNS * across))
    rows = [f"{'' if number % LABEL_ROWS else number * down:>4} {''.join(row)}" for number, row in enumerate(picture)]
    legend = ", ".join(f"{mark} {meaning}" for mark, meaning in _MEANINGS.items() if mark in picture)
    return [f"     {ruler.rstrip()}", *rows, f"Each character is {across} x {down} px: {legend}"]


def _ground_characters(ground: Ground, across: int, down: int) -> NDArray[np.str_]:
    """A character shows a wall if one fills half of it, or cuts right across it."""
    tops, lefts = np.arange(0, ground.height, down), np.arange(0, ground.width, across)
    rows, columns = tops // CELL_PX, lefts // CELL_PX

    def barred(cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
        cells = cells[: -(-ground.height // CELL_PX), : -(-ground.width // CELL_PX)]
        upright = np.logical_or.reduceat(np.logical_and.reduceat(cells, rows, 0), columns, 1)
        level = np.logical_or.reduceat(np.logical_and.reduceat(cells, columns, 1), rows, 0)
        counts = np.add.reduceat(np.add.reduceat(cells, rows, 0, int), columns, 1)
        return np.asarray(upright | level | (2 * counts * CELL_PX**2 >= across * down))

    y, x = np.ix_(np.minimum(tops + across, ground.height - 1), np.minimum(lefts + across // 2, ground.width - 1))
    picture: NDArray[np.str_] = np.array(list(".12"))[ground.cell_heights[y // CELL_PX, x // CELL_PX]]
    picture[ground.cover[y // TILE_PX, x // TILE_PX]] = "t"
    picture[barred(ground.walkable & ~ground.passable)] = "B"
    picture[barred(~ground.walkable)] = "#"
    return picture
