"""Terrain files, their faults, and the grids that come of them."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import microvolve as mv
from microvolve.scenario.ground.obstacles import obstacle_types
from microvolve.scenario.ground.schema import Map
from microvolve.scenario.ground.terrain import built_in_maps

ROWS = ["." * 16 + "##" + "1" * 14 + "2" * 8] * 30 + ["." * 8 + "t" * 4 + "." * 28] * 6
COLOURS = {"#": "black", ".": "white", "1": "yellow", "2": "red", "t": "green"}
ROOT = Path(__file__).parents[2]


def table(at=(40, 40), **ground):
    armies = {
        "ours": {"units": [{"type": "marine", "at": at}]},
        "theirs": {"units": [{"type": "wraith", "at": [99, 99]}]},
    }
    return {"map": ground, **armies}


def from_file(folder, content, name="map.txt", at=(40, 40), **keys):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return mv.Scenario(table(at, terrain=name, **keys), "fight.toml", folder)


def text(rows=ROWS):
    return "\n".join(rows) + "\n"


def moving_ai(rows, height=36, width=40):
    return f"type octile\nheight {height}\nwidth {width}\nmap\n{text(rows)}"


def picture(rows=ROWS):
    image = Image.new("RGB", (len(rows[0]), len(rows)))
    for y, row in enumerate(rows):
        for x, character in enumerate(row):
            image.paste(COLOURS[character], (x, y, x + 1, y + 1))
    return image


def from_picture(folder, image):
    image.save(folder / "drawn.png")
    return mv.Scenario(table(terrain="drawn.png"), "fight.toml", folder)


def changed(line, column, characters):
    return text([row[: column - 1] + characters + row[column:] if n == line else row for n, row in enumerate(ROWS, 1)])


@pytest.mark.parametrize(
    "content",
    [
        text(),
        text().rstrip(),
        "\ufeff" + text().replace("\n", "\r\n") + "\r\n\r\n",
        text().replace("\n", "\r"),
        "\n" + text().replace("\n", " \t\n") + "  \n",
    ],
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, content):
    assert from_file(tmp_path, content).to_dict()["map"] == {"size": [320, 288], "rows": ROWS}


def test_rows_may_be_one_indented_string():
    assert mv.Scenario(table(rows="\n  " + "\n  ".join(ROWS) + "\n")).file.map.rows == ROWS


def test_a_moving_ai_map_is_flat(tmp_path):
    content = "\ufeff" + moving_ai(["." * 33 + "GS@OTW."] * 36).replace("\n", "\r\n")
    assert from_file(tmp_path, content, "arena.map").file.map.rows == ["." * 35 + "####."] * 36


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_a_picture_reads_as_its_text(tmp_path, mode):
    assert from_picture(tmp_path, picture().convert(mode)).file.map.rows == ROWS


def test_greys_and_transparency_are_flat_ground_or_cliff(tmp_path):
    greys = np.tile(np.r_[np.full(20, 255), np.linspace(255, 0, 20)].astype(np.uint8), (36, 1))
    ink = np.zeros((36, 40, 4), np.uint8)
    ink[..., 3] = 255 - greys
    for pixels in (greys, greys.astype(np.uint16) * 257, ink):
        assert from_picture(tmp_path, Image.fromarray(pixels)).file.map.rows == ["." * 30 + "#" * 10] * 36


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (changed(3, 5, "x"), "map.txt, line 3, column 5: unknown character 'x'"),
        (changed(3, 5, "\x1b"), "map.txt, line 3, column 5: unknown character '\\x1b'"),
        (changed(3, 5, " "), "map.txt, line 3, column 5: unknown character ' '"),
        (changed(7, 5, ""), "map.txt, line 7, column 40: this row has 39 characters, and the first has 40"),
        (changed(7, 5, ".."), "map.txt, line 7, column 41: this row has 41"),
        (text([*ROWS[:4], "", *ROWS[4:]]), "map.txt, line 5, column 1: this row has 0"),
        (changed(5, 6, "#"), "a marine at (40, 40) would be on unwalkable ground (map.txt, line 5, column 6)"),
        ("\n \n", "map.txt, line 1, column 1: there are no rows"),
        (text(["." * 1025] * 40), "map.txt, line 1, column 1025: 1,025 columns is over the limit of 1,024"),
        (text(["." * 40] * 1025), "map.txt, line 1025, column 1: 1,025 rows is over the limit"),
        (text(ROWS[:31]), "map.txt: at 8 px a cell the map is 320 x 248 px"),
        (text().encode("utf-16"), "map.txt: is not UTF-8 text"),
        (moving_ai(["." * 40] * 35), "map.txt, line 40, column 1: there are 35 rows, and the header says 36"),
        (moving_ai(["." * 39] * 36), "map.txt, line 5, column 40: the rows have 39 characters"),
        (moving_ai(ROWS), "map.txt, line 5, column 17: unknown character '#'"),
        (moving_ai([], height="tall"), "map.txt, line 2, column 1: a Moving AI map has height and a number here"),
        (moving_ai([]), "map.txt, line 5, column 1: there are 0 rows"),
        (b"\x89PNG\r\n\x1a\n and no more", "map.txt: is a damaged PNG"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) and len(value) < 100 else "",
)
def test_a_faulty_file_is_refused_at_its_line_and_column(tmp_path, content, message):
    with pytest.raises(mv.InputError) as refusal:
        from_file(tmp_path, content)
    assert str(refusal.value).startswith("fight.toml: ")
    assert message in str(refusal.value)


def test_a_faulty_picture_is_refused_at_its_pixel(tmp_path):
    image = picture()
    image.putpixel((6, 2), (255, 0, 255))
    with pytest.raises(mv.InputError, match=r"drawn\.png, line 3, column 7: #ff00ff is none of"):
        from_picture(tmp_path, image)
    with pytest.raises(mv.InputError, match="9,000 columns is over the limit"):
        from_picture(tmp_path, Image.new("1", (9000, 40)))


@pytest.mark.parametrize(
    ("ground", "message"),
    [
        ({"rows": ROWS, "terrain": "ramp"}, "map: give `terrain` or `rows`, not both"),
        ({"rows": [*ROWS, "?" * 40]}, "map.rows, line 37, column 1: unknown character"),
        ({"rows": ROWS, "cell": 16}, "map.cell: must be 8 or 32, not 16"),
        ({"rows": ROWS, "size": [512, 512]}, "map.size: the terrain is 320 x 288 px"),
        ({"rows": ROWS, "crop": [0, 0, 300, 256]}, "map.crop: must be [left, top, right, bottom] in multiples of 8"),
        ({"rows": ROWS, "crop": [0, 0, 328, 256]}, "map.crop: reaches outside map.rows, which is 320 x 288 px"),
        ({"rows": ["." * 257] * 9, "cell": 32}, "map.rows, line 1, column 257: the map is 8224 x 288 px, over the"),
        ({"crop": [0, 0, 256, 256]}, "map.crop: needs `terrain` or `rows`"),
        ({"terrain": "brigde"}, "map.terrain: unknown map 'brigde'; did you mean 'bridge'?"),
        ({"terrain": "absent.txt"}, "map.terrain: absent.txt: cannot be read"),
        ({"terrain": "ramp", "cell": 8}, "map.cell: the map 'ramp' has cells of 32 px"),
        ({"obstacles": [{"type": "baracks", "at": [500, 500]}]}, "map.obstacles[0]: type: unknown building or res"),
        ({"obstacles": [{"type": "nexus", "at": [2040, 500]}]}, "a nexus at (2040, 500) would be off the 2048 x"),
        ({"obstacles": [{"type": "pylon", "at": [64, 40]}]}, "would be inside the pylon at (64, 40)"),
    ],
)
def test_faulty_keys_are_refused(ground, message):
    with pytest.raises(mv.InputError) as refusal:
        mv.Scenario(table(**ground))
    assert message in str(refusal.value)


def test_a_crop_moves_the_origin_and_errors_still_name_the_files_own_line(tmp_path):
    whole = from_file(tmp_path, text(), cell=32).ground
    part = from_file(tmp_path, text(), cell=32, crop=[328, 64, 808, 1000]).ground
    assert (part.width, part.height) == (480, 936)
    assert np.array_equal(part.walkable[:117], whole.walkable[8:125, 41:101])
    with pytest.raises(mv.InputError, match=r"map\.txt, line 3, column 17"):
        from_file(tmp_path, text(), at=(180, 16), cell=32, crop=[328, 64, 808, 1000])


def test_a_built_in_maps_obstacles_are_cropped_with_it():
    ground = mv.Scenario(table((400, 40), terrain="Mineral Line", crop=[512, 480, 1280, 736])).ground
    assert [(each.type, each.at) for each in ground.obstacles] == [
        ("command-center", (96, 80)),
        ("supply-depot", (240, 192)),
    ]


def test_the_terrain_outlives_its_file(tmp_path):
    scenario = from_file(
        tmp_path, text(), cell=32, crop=[32, 0, 1280, 1152], obstacles=[{"type": "rax", "at": [300, 300]}]
    )
    (tmp_path / "map.txt").unlink()
    stored = mv.Scenario(json.loads(json.dumps(scenario.to_dict())))
    for copy in (stored, scenario.but(jitter=4), pickle.loads(pickle.dumps(scenario))):
        assert copy.to_dict() == scenario.to_dict()
        assert np.array_equal(copy.ground.passable, scenario.ground.passable)
        assert np.array_equal(copy.ground.cell_heights, scenario.ground.cell_heights)


@pytest.mark.parametrize("seed", range(4))
def test_heights_and_cover_follow_their_definitions(seed):
    chance = np.random.default_rng(seed)
    cells = chance.choice(list("#.12t"), (18, 20), p=[0.7, 0.08, 0.1, 0.1, 0.02]).repeat(2, 0).repeat(2, 1)
    cells[:8, :8] = "."
    ground = mv.Scenario(table((20, 20), rows=["".join(row) for row in cells])).ground
    standing = [(y, x, ".12t".index(cells[y, x]) % 3) for y, x in np.argwhere(cells != "#").tolist()]
    for (y, x), height in np.ndenumerate(ground.cell_heights):
        assert height == min(standing, key=lambda cell: (abs(cell[0] - y) + abs(cell[1] - x), -cell[2]))[2]
    for (y, x), height in np.ndenumerate(ground.tile_heights):
        tile = np.s_[4 * y : 4 * y + 4, 4 * x : 4 * x + 4]
        assert height == sorted(ground.cell_heights[tile].flat, reverse=True)[11]
        assert ground.cover[y, x] == ("t" in cells[tile])


@pytest.mark.parametrize("name", ["Supply_Depot", "Terran_Supply_Depot", "supply depot", "depot"])
def test_obstacles_go_by_their_usual_names(name):
    (depot,) = mv.Scenario(table(obstacles=[{"type": name, "at": [720, 544]}])).ground.obstacles
    assert (depot.type, depot.box) == ("supply-depot", (682, 522, 759, 571))


def test_show_draws_the_ground_and_the_starts(tmp_path):
    (tmp_path / "map.txt").write_text(text())
    armies = '[[ours.units]]\ntype="marine"\nat=[40, 40]\n[[theirs.units]]\ntype="marine"\nat=[200, 40]'
    (tmp_path / "fight.toml").write_text(f'[map]\nterrain = "map.txt"\n{armies}')
    drawing = mv.show(tmp_path / "fight.toml")["drawing"]
    assert drawing[0] == "     |0      |64     |128    |192    |256"
    assert drawing[3] == "  32 .....O..........##1111111X11111122222222"
    assert drawing[-1].startswith("Each character is 8 x 16 px: O ours, X theirs, . low ground")


def test_the_manual_names_every_key_map_and_obstacle():
    page = (ROOT / "docs" / "terrain.md").read_text(encoding="utf-8")
    assert not [name for name in (*Map.model_fields, *built_in_maps(), *obstacle_types()) if f"`{name}`" not in page]
