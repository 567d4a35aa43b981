"""Walls, regions and routes, against plain references and OpenBW's probes."""

from statistics import fmean

import numpy as np
import pytest

from benchmarks import recorded, terrain, terrain_probes
from microvolve.engine.boxes import Boxes, box_number
from microvolve.engine.geometry import Box
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.terrain.building import fill_terrain
from microvolve.engine.terrain.walls import Terrain, fits, list_walls
from microvolve.engine.view.world import GUARD
from microvolve.errors import InputError
from microvolve.scenario.ground.ground import Ground
from microvolve.scenario.ground.schema import Map
from tests.engine.stage import Stage


def built(**table):
    ground, made = Ground(Map.check(table, "map")), Terrain()
    fill_terrain(made, ground)
    return ground, made


def rows_of(cliffs):
    return ["".join(row) for row in np.where(cliffs, "#", ".")]


def rocky(seed, cells=96, rocks=40):
    """Cliffs in discs of all sizes, which leave passages of every width."""
    chance, (y, x) = np.random.default_rng(seed), np.mgrid[:cells, :cells]
    discs = zip(*chance.integers(0, cells, (2, rocks)), chance.uniform(1, 9, rocks), strict=True)
    return np.any([np.hypot(x - across, y - down) < radius for across, down, radius in discs], axis=0)


def walk(kind, start, goal, frames=900, **ground):
    (stage,) = terrain_probes.send(ground, [[kind, 0, *start, 64]], goal)
    stage.step(frames)
    return stage.units[0]


@pytest.mark.parametrize("seed", range(3))
def test_a_box_fits_where_none_of_its_pixels_is_blocked(seed):
    cliffs, walls, depot = rocky(seed, rocks=12), [[101, 203, 110, 391], [300, 37, 555, 45]], [501, 603]
    _, made = built(rows=rows_of(cliffs), walls=walls, border=13, obstacles=[{"type": "depot", "at": depot}])
    blocked = np.pad(np.kron(cliffs, np.ones((8, 8), bool))[13:-13, 13:-13], 13, constant_values=True)
    for left, top, right, bottom in [*walls, [463, 581, 540, 630]]:
        blocked[top:bottom, left:right] = True
    chance = np.random.default_rng(seed)
    for left, top, width, height in chance.integers((0, 0, 1, 1), (700, 700, 68, 68), (3000, 4)).tolist():
        box = Box(left, top, left + width - 1, top + height - 1)
        assert fits.python(made, box) == (not blocked[top : top + height, left : left + width].any())


def test_the_walls_of_an_area_are_each_listed_once():
    _, made = built(rows=rows_of(rocky(0)))
    walls, point = set(np.asarray(made.listings)["wall"].tolist()), UnitType.new()
    for left, top in np.random.default_rng(0).integers(0, 600, (40, 2)).tolist():
        boxes = Boxes.new()
        list_walls(made, point, Box(left, top, left + 160, top + 160), boxes)
        listed = [tuple(np.add(box_number.python(boxes, number), (1, 1, -1, -1))) for number in range(boxes.count)]
        near = [w for w in walls if w[0] <= left + 160 and w[2] >= left and w[1] <= top + 160 and w[3] >= top]
        assert sorted(listed) == sorted(near)


def test_open_ground_is_cut_into_the_squares_that_its_formula_assumes():
    _, made = built(rows=["." * 32] * 32 + ["#" * 32], cell=32)
    centres = np.asarray(made.ways.regions)[["x", "y"]][: len(made.ways.distances)].tolist()
    assert sorted(centres) == [(112 + 256 * column, 112 + 256 * row) for column in range(4) for row in range(4)]


def test_ground_in_too_many_pieces_is_refused():
    with pytest.raises(InputError, match="4,096 small pieces, over the limit of 2,500"):
        built(rows=[".#" * 64, "##" * 64] * 64, cell=32)


def test_ground_with_no_open_tile_still_plays():
    unit = walk("Zergling", (40, 8), (200, 8), rows=(["." * 40] * 3 + ["#" * 40]) * 10)
    assert (unit.x, unit.y) == (200, 8)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ramp", [(640, 560, 96)]),
        ("bridge", [(640, 560, 96), (624, 1024, 64)]),
        ("natural", [(528, 432, 96), (848, 720, 160)]),
    ],
)
def test_chokes_are_found_where_the_maps_were_drawn_with_them(name, expected):
    chokes = np.asarray(built(terrain=name)[1].view.chokes).tolist()
    assert [width for *_, width in chokes] == [width for *_, width in expected]
    assert np.abs(np.subtract(chokes, expected)).max() < 72


def test_walks_take_as_long_as_in_the_game():
    arrivals, frames = terrain.walk_errors(None, games=1).values()
    assert [name for error, name, *_ in arrivals if error] == []
    assert fmean(error for error, *_ in frames) < 0.05


@pytest.mark.parametrize("section", ["groups", "throughput"])
def test_crowds_pass_chokes_as_in_the_game(section):
    counts, frames = terrain.crowd_errors(section, None, games=4).values()
    assert fmean(error for error, *_ in counts) < 0.06
    assert fmean(error for error, *_ in frames) < 0.1


def test_units_pass_the_gaps_that_they_do_in_the_game():
    """The game's search overlooks three gaps that a Zealot fits to the pixel, and ours does not."""
    wrong = [(entry.get("gap"), kind, kind in entry["passes"]) for entry, kind in terrain.wrong_gaps()]
    assert wrong == [(23, "Zealot", False)] * 3


@pytest.mark.parametrize("name", ["goal-on-an-island", "goal-inside-a-block", "only-gap-shut-by-a-building"])
def test_a_move_that_cannot_arrive_ends_where_it_does_in_the_game(name):
    (entry,) = (each for each in recorded.recording("terrain")["walks"] if each["id"] == name)
    for real in entry["results"]:
        unit = walk(real["type"], entry["start"], entry["goal"], 250, **terrain_probes.map_table(entry))
        assert unit.order == GUARD
        assert np.hypot(unit.x - real["end"][0], unit.y - real["end"][1]) <= 32


def test_an_attack_on_an_unreachable_target_ends_on_the_shore():
    units = [["Zealot", 0, 300, 420, 64], ["Marine", 1, 900, 420, 0]]
    stage = Stage(units, passive=[1], map=terrain_probes.map_table({"map": "island"}))
    stage.attack(0, 1)
    stage.step(600)
    zealot = stage.units[0]
    assert zealot.order == GUARD
    assert np.hypot(zealot.x - 900, zealot.y - 420) < 200


@pytest.mark.parametrize(("kind", "gap_px"), [("Zergling", 16), ("Marine", 21), ("Dragoon", 35)])
def test_a_narrow_gap_far_off_is_used_if_it_is_the_only_way(kind, gap_px):
    walls = [[1000, 0, 1070, 1717], [1000, 1717 + gap_px, 1070, 2048]]
    unit = walk(kind, (700, 200), (1400, 200), 1500, walls=walls)
    assert (unit.x, unit.y) == (1400, 200)


@pytest.mark.parametrize("seed", range(3))
def test_a_zergling_gets_wherever_it_fits(seed):
    assert terrain.failed_journeys({"rows": rows_of(rocky(seed, 160, 110))}, 15, seed) == []
