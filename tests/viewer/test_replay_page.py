"""The replay page, driven in Chromium. `test_replay_use.py` has what is tried in every browser."""

import re

import numpy as np
import pytest

import microvolve as mv
from microvolve.compiler import Array, compiled
from microvolve.controllers.built_in.ecsl.control import KITING
from microvolve.controllers.definition import Controller, Nothing
from microvolve.controllers.shared.commands import explain
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import World
from microvolve.viewer.packing import pack
from microvolve.viewer.pages import render
from microvolve.viewer.replay.scene import VERDICTS
from tests.fixtures.scenarios import duel, group

expect = pytest.importorskip("playwright.sync_api").expect

PHONE = {"width": 360, "height": 700}
HUNT = duel(
    group("vulture", (300, 300), count=3), group("zealot", (1000, 900), count=4), max_frames=700, swap_ends=True
)


@pytest.fixture(scope="module")
def replay():
    return mv.replay(HUNT, "ecsl", "bayesian")


@pytest.fixture(scope="module")
def file(replay, tmp_path_factory):
    replay.save(path := tmp_path_factory.mktemp("replay") / "replay.html")
    return path


def expect_frame(page, frame):
    expect(page.locator("#clock")).to_contain_text(f"frame {frame} /")


def picture(page):
    drawn = (
        "async () => { await new Promise(requestAnimationFrame); return document.getElementById('field').toDataURL() }"
    )
    return hash(page.evaluate(drawn))


def middle_of(page, selector="#field"):
    box = page.locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_it_plays_pauses_steps_and_scrubs(visit, file, replay):
    page = visit(file)
    expect(page.locator("#clock")).not_to_contain_text("frame 0 /")
    page.get_by_label("Pause").click()
    expect(page.get_by_label("Play")).to_be_visible()
    for key, frame in [("Home", 0), ("ArrowLeft", 0), ("ArrowRight", 1), ("Shift+ArrowRight", 25), ("ArrowLeft", 24)]:
        page.keyboard.press(key)
        expect_frame(page, frame)
    for button, frame in [("#forward", 25), ("#forward", 26), ("#back", 25)]:
        page.click(button)
        expect_frame(page, frame)
    page.mouse.click(*middle_of(page, ".timeline"))
    middle = int(page.input_value("#scrubber"))
    assert abs(middle - replay.frames / 2) <= 1
    page.keyboard.press("ArrowRight")
    expect_frame(page, middle + 1)
    for key in "]]]][]":
        page.keyboard.press(key)
    expect(page.locator("#speed")).to_have_value("16")
    page.keyboard.press("Space")
    expect_frame(page, replay.frames)
    expect(page.get_by_label("Play")).to_be_visible()


def test_speed_is_a_multiple_of_real_time(visit, file):
    page = visit(file, "#frame=0")
    page.select_option("#speed", "4")
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.keyboard.press("Space")
    page.clock.run_for(1000)
    assert int(page.input_value("#scrubber")) == pytest.approx(4 * 24, abs=6)


@pytest.mark.parametrize("game", [0, 1])
def test_the_last_frame_agrees_with_the_fight(visit, tmp_path, game):
    outcome = mv.fight(HUNT, "kite", "advance", games=2, seed=9).per_game[game]
    mv.replay(HUNT, "kite", "advance", seed=9, game=game).save(tmp_path / "x.html")
    page = visit(tmp_path / "x.html", reduced_motion="reduce")
    expect(page.get_by_label("Play")).to_be_visible()
    expect(page.locator("#verdict")).to_be_hidden()
    page.keyboard.press("End")
    expect_frame(page, outcome["frames"])
    expect(page.locator("#verdict").get_by_text(VERDICTS[outcome["result"]])).to_be_visible()
    for side in ("ours", "theirs"):
        expect(page.locator(f"#{side}-living")).to_have_text(f"{outcome[side]['survivors']} / {outcome[side]['units']}")


def test_clicking_a_unit_shows_its_state_and_rule(visit, file, replay):
    columns = replay.recording.columns
    frame, unit = np.argwhere(columns["reason"][:, :3] == KITING)[0]
    page = visit(file, f"#frame={frame}&unit={unit}")
    page.click("#follow")  # which leaves the unit in the middle
    page.keyboard.press("Escape")
    expect(page.locator("#unit")).to_be_hidden()
    page.mouse.click(*middle_of(page))
    expect(page.locator("#unit-name")).to_have_text(f"Vulture #{unit}")
    expect(page.locator("#reason")).to_have_text(f"kiting: reloading, Zealot at {columns['gap'][frame, unit]} px")
    x, y, hp, cooldown = (columns[name][frame, unit] for name in ("x", "y", "hp", "cooldown"))
    influence = replay.recording.overlays[0].maps[frame, y // 32, x // 32]
    for fact in (f"{hp} / 80", f"{cooldown} frames", f"{x}, {y}", f"Influence{influence} in its cell"):
        expect(page.locator("#facts")).to_contain_text(fact)
    for key, number in [("n", unit + 1), ("p", unit)]:
        page.keyboard.press(key)
        expect(page.locator("#unit-name")).to_contain_text(f"#{number}")


def test_a_bayesian_unit_shows_each_factor(visit, file, replay):
    units, decisions = replay.recording.overlays[2].decisions
    unit, decision = units[-1], decisions[-1]
    page = visit(file, f"#frame={decision.frame - 1}&unit={unit}")
    shown = dict(zip(*(page.locator(f".factors {tag}").all_inner_texts() for tag in ("span", "b")), strict=True))
    assert list(shown) == ["probability", "objective", "damage", "allies", "enemies", "terrain", "flock"]
    assert float(shown["probability"]) == pytest.approx(decision.probability[decision.chosen], rel=0.06)
    assert float(shown["allies"]) == pytest.approx(decision.factors[2, decision.chosen], rel=0.06)
    assert shown["flock"] == "no effect"


def test_zoom_pan_and_follow(visit, file):
    page = visit(file, "#frame=100")
    seen, (x, y) = [picture(page)], middle_of(page)

    def drag():
        page.mouse.down()
        page.mouse.move(x + 90, y + 40, steps=3)
        page.mouse.up()

    page.mouse.move(x, y)
    actions = [lambda: page.mouse.wheel(0, -200), drag, *(lambda key=key: page.keyboard.press(key) for key in "+d0")]
    for action in [*actions, lambda: page.click("#zoom-out"), lambda: page.click("#zoom-in", click_count=2)]:
        action()
        picture(page)  # a wheel's event arrives a frame late
        assert picture(page) not in seen
        seen.append(picture(page))
    expect(page.locator("#follow")).to_have_attribute("aria-pressed", "false")
    page.keyboard.press("f")
    assert picture(page) == seen[0]


def test_every_overlay_draws_something(visit, file, replay):
    fighting = replay.recording.overlays[2].decisions[1]["frame"][-1]
    targeting = np.argwhere(replay.recording.columns["target"] >= 0)[0, 0]
    page = visit(file, "#frame=0")
    frames = {
        "Trails": 20,
        "Ranges": 20,
        "Targets": targeting,
        "Influence (ours)": 20,
        "Forces (ours)": 20,
        "Directions (theirs)": fighting,
    }
    for key, (name, frame) in enumerate(frames.items(), 1):
        page.fill("#scrubber", str(frame))
        before = picture(page)
        page.get_by_role("button", name=name).click()
        assert picture(page) != before, name
        page.keyboard.press(str(key))
        assert picture(page) == before, name


def test_it_fits_a_phone_and_answers_a_tap(visit, file):
    page = visit(file, "#frame=50&unit=1", PHONE, has_touch=True, is_mobile=True)
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [360, 700]
    assert page.locator("#field").bounding_box()["height"] > 200
    page.tap("#follow")
    page.tap("#deselect")
    expect(page.locator("#unit")).to_be_hidden()
    page.touchscreen.tap(*middle_of(page))
    expect(page.locator("#unit-name")).to_have_text("Vulture #1")


@pytest.mark.parametrize("name", ["</script><b>x", "[red]x $& {gap}", "=1+1"])
def test_names_stay_text(visit, tmp_path, name):
    scenario = duel(group(name), group(name, (520, 500)), name=name, unit_types={name: {"based_on": "marine"}})
    mv.replay(scenario, mv.Policy("attack-closest", name=name), "guard").save(tmp_path / "x.html")
    page = visit(tmp_path / "x.html", "#frame=5&unit=0")
    assert page.title() == f"{name}: {name} against guard"
    for selector in ("h1", ".tally.ours", "#unit-name", "#reason", "#legend"):
        expect(page.locator(selector)).to_contain_text(name)
    assert page.locator("b", has_text=re.compile("^x")).count() == 0


def test_a_controller_need_not_explain_itself(visit, tmp_path):
    @compiled
    def decide(world: World, squad: Squad, parameters: Array[Nothing], notes: Array[Nothing], plan: Nothing) -> None:
        if world.frame == 3:
            explain(squad, world.units[0], 70, 99_999)

    mv.replay(duel(max_frames=9), Controller("mine", "", decide), "guard").save(tmp_path / "x.html")
    page = visit(tmp_path / "x.html", "#frame=2&unit=0")
    expect(page.locator("#reason")).to_have_text(re.compile("^no rule"))
    page.keyboard.press("ArrowRight")
    expect(page.locator("#reason")).to_have_text("rule 70")


def test_packed_numbers_come_back_whole(browser):
    script = render("replay/data.js").partition("const replay =")[0]
    page = browser.new_page()
    for values in ([], [127, -127, 0], [128, -128], [32767, -32767, 5], [32768], [2**31 - 1, -(2**31), 2**31 - 1, -1]):
        for lag in (1, 2):
            unpacked = page.evaluate(
                f"async (packed) => {{ {script}; return [...await unpack(packed)] }}", pack(values, lag)
            )
            assert unpacked == values
    page.close()
