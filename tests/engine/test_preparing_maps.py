"""The compiled stages that prepare a map, against SciPy's algorithms."""

import numpy as np
import pytest
from scipy import ndimage
from scipy.sparse import csgraph

from microvolve.bridges.setting import chart_terrain
from microvolve.compiler import plain
from microvolve.engine.geometry import fine_length
from microvolve.engine.terrain.linking import NO_WAY
from microvolve.engine.view.world import FAR_FROM_WALLS
from microvolve.scenario.ground.grids import count_by_tile
from tests.engine.test_terrain import built, rocky, rows_of


@pytest.mark.parametrize("seed", range(4))
def test_distances_and_landmasses_follow_from_the_borders(seed):
    ways = built(rows=rows_of(rocky(seed, cells=128, rocks=60 + 30 * seed)))[1].ways
    regions, count = plain(ways.regions), len(ways.distances)
    lengths = np.full((count, count), np.inf)
    for number, region in enumerate(regions[:count]):
        for other, toll in plain(ways.borders)[region.first_border : region.end_border].tolist():
            if other < count:
                lengths[number, other] = toll + fine_length.python(*(regions[other][c] - region[c] for c in "xy"))
    graph = csgraph.csgraph_from_dense(lengths, null_value=np.inf)
    assert np.array_equal(ways.distances, np.minimum(csgraph.dijkstra(graph), NO_WAY))
    assert np.array_equal(regions["landmass"][:count, -1], csgraph.connected_components(graph)[1])


@pytest.mark.parametrize("seed", range(3))
def test_clearance_is_the_kings_moves_to_a_blocked_tile(seed):
    ground, terrain = built(rows=rows_of(rocky(seed, cells=200, rocks=5)))
    moves = ndimage.distance_transform_cdt(count_by_tile(~ground.passable) == 0, "chessboard")
    assert np.array_equal(terrain.view.clearance, np.minimum(moves, FAR_FROM_WALLS))


def test_a_bots_grids_give_the_terrain_that_a_scenario_does():
    depot = {"type": "supply-depot", "at": [400, 320]}
    rows = [row.replace(".", "1" if number < 32 else ".") for number, row in enumerate(rows_of(rocky(1, cells=96)))]
    ground, wanted = built(rows=rows, obstacles=[depot])
    boxes = [np.subtract(each.box, [0, 0, 1, 1]) for each in ground.obstacles]
    found = chart_terrain((ground.width, ground.height), ground.walkable.T, ground.tile_heights.T, boxes)
    assert found.uneven and found.bounds == wanted.bounds
    for (name, one), (_, other) in zip(wanted.linked_memory(), found.linked_memory(), strict=True):
        assert name == "heights" or np.array_equal(one, other), name  # a scenario's heights may change within a tile
