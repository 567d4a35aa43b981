"""The drawings of units and of the ground."""

import io

import numpy as np
import pytest
from PIL import Image, ImageColor

import microvolve as mv
from microvolve.scenario.catalogue import catalogue
from microvolve.scenario.ground.obstacles import Obstacle, obstacle_types
from microvolve.viewer import relief
from microvolve.viewer.palette import FIELD, NEUTRAL, TERRAIN, tones_of
from microvolve.viewer.shapes import drawing_of, obstacle_drawing, shot_style, weapon_name
from tests.fixtures.scenarios import duel, group

PLATEAU = {
    "cell": 32,
    "rows": ["..tt...#11111111"] * 6 + ["........11111111"] * 3 + [".......#11111111"] * 7,
    "obstacles": [{"type": "supply-depot", "at": [400, 400]}],
}
CLIMB = duel(group("marine", (60, 400)), group("zergling", (440, 60)), map=PLATEAU, max_frames=5)
FEATURES = {
    (40, 240): TERRAIN[0][relief.LEVEL],
    (480, 240): TERRAIN[1][relief.LEVEL],
    (232, 100): TERRAIN[0][relief.CLIFF],
    (248, 100): TERRAIN[1][relief.CLIFF],
    (257, 240): TERRAIN[1][relief.STRIPE],
    (102, 102): TERRAIN[0][relief.COVER],
}


def test_every_stock_unit_has_its_own_drawing():
    units, shapes = catalogue().units.values(), set()
    for unit in units:
        drawing = drawing_of(unit.but(box=[16] * 4))
        shapes.add(drawing.parts)
        assert drawing.parts != drawing_of(unit.but(box=[16] * 4, bwapi_id=-1)).parts, unit.name
        assert {part.tone for part in drawing.parts + drawing.turret} <= set(tones_of(NEUTRAL)), unit.name
    assert len(shapes) == len(units)


def test_an_obstacle_fills_its_box():
    for name, (left, up, right, down) in obstacle_types().items():
        base = np.array(obstacle_drawing(Obstacle(name, (0, 0), (0, 0, 0, 0))).parts[0].outline)
        assert [*base.min(axis=0), *base.max(axis=0)] == pytest.approx([-left, -up, right, down], abs=6), name


def test_a_users_type_looks_like_its_base_but_has_no_weapon_name():
    scenario = mv.load_scenario(duel(group("archer"), unit_types={"archer": {"based_on": "marine"}}))
    archer, marine = scenario.armies[0][0].kind, catalogue().units["marine"]
    assert drawing_of(archer) is drawing_of(marine)
    assert (weapon_name(archer, air=False), weapon_name(marine, air=False)) == (None, "Gauss Rifle")


def test_each_way_of_attacking_has_its_mark():
    names = ("zealot", "firebat", "marine", "vulture", "siege-tank-sieged", "dragoon", "lurker", "scarab")
    styles = [shot_style(catalogue().units[name].ground_weapon) for name in names]
    assert styles == ["blow", "flame", "tracer", "missile", "shell", "missile", "spines", "blast"]


def test_the_relief_shows_heights_cliffs_ramps_and_cover():
    shown = relief.relief_of(mv.load_scenario(CLIMB).ground)
    picture = shown.picture.convert("RGB")
    for (x, y), colour in FEATURES.items():
        assert picture.getpixel((x // shown.step_px, y // shown.step_px)) == ImageColor.getrgb(colour), (x, y)
    assert (shown.features, shown.heights) == (["ramp", "cliff", "cover"], [0, 1])
    assert relief.relief_of(mv.load_scenario(duel()).ground) is None


def test_a_gif_shows_the_ground():
    colours = Image.open(io.BytesIO(mv.replay(CLIMB, "hold", "hold").to_gif())).convert("RGB").getcolors()
    wanted = (*set(FEATURES.values()) - {TERRAIN[1][relief.STRIPE]}, NEUTRAL, FIELD["void"])
    assert {ImageColor.getrgb(colour) for colour in wanted} <= {colour for _, colour in colours}


def test_the_page_shows_the_ground_where_it_is_and_the_minimap_leads_there(tab, tmp_path):
    mv.replay(CLIMB, "hold", "hold").save(tmp_path / "x.html")
    tab.open(tmp_path / "x.html", "#frame=0&view=256,256,200")
    for x, y in ((40, 240), (480, 240), (232, 100)):
        tab.click_at(tab.point("#minimap", x / 512, y / 512))
        assert np.abs(tab.points_in(FEATURES[x, y]) - tab.point("#field")).max(axis=1).min() < 15
    for words in ("A ramp", "A cliff", "Cover", "An obstacle", "Higher ground"):
        assert words in tab.text("#key")
