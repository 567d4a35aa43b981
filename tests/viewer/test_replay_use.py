"""The replay as a newcomer uses it, in each browser, both alone and embedded as a report embeds it."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import microvolve as mv
from microvolve.games.fight import pair
from microvolve.viewer.pages import render
from microvolve.viewer.palette import PLAYERS
from microvolve.viewer.replay import reasons
from microvolve.viewer.replay.lives import lives_of
from tests.fixtures.scenarios import duel, group, side
from tests.viewer.tabs import DESKTOP, PHONE

GAMES = {
    "dragoons": ("dragoons-12v12", "bayesian"),
    "hunt": (duel(group("vulture", (300, 300), count=5), group("zealot", (1000, 900), count=2)), "ecsl", "advance"),
    "choke": (Path(__file__).parents[2] / "examples" / "choke.toml",),
    "crowd": (
        duel(
            side(group("marine", (600, 700), count=120), group("wraith", (400, 700), count=30)),
            side(group("mutalisk", (1300, 700), count=50, spacing=4), group("zergling", (1100, 700), count=100)),
            max_frames=140,
        ),
        "advance",
        "advance",
    ),
}


@cache
def game(name):
    return mv.replay(*GAMES[name])


@pytest.fixture(params=[False, True], ids=["alone", "embedded"])
def watch(request, tab, tmp_path):
    def open_replay(replay, fragment, size=DESKTOP):
        head = '<!doctype html><meta charset="utf-8"><body style="margin: 0">'
        host = f"{head}<script>{render('replay/host.js')}</script>{replay.to_frame()}"
        (path := tmp_path / "replay.html").write_text(host if request.param else replay.to_html(), encoding="utf-8")
        tab.open(path, fragment, size, embedded=request.param)
        tab.wait_for("#copy:not([hidden])", "Copy link")
        return path.as_uri()

    return open_replay


def place_of(replay, frame, unit):
    return [int(replay.recording.columns[axis][frame, unit]) for axis in "xy"]


def facts(tab):
    return dict(zip(tab.text("#facts dt").split("\n"), tab.text("#facts dd").split("\n"), strict=True))


def test_the_address_and_the_link_name_the_moment(tab, watch):
    address = watch(game("dragoons"), "#frame=120")
    tab.press("ArrowRight")
    tab.press("n")
    tab.wait_for_address(f"{address}#frame=121&unit=0")
    for key in "d2":
        tab.press(key)
    tab.click("#copy")
    link, before = tab.run("document.getElementById('link').value"), tab.points_in(PLAYERS[1]).mean(axis=0)
    assert re.fullmatch(r"#frame=121&unit=0&view=\d+,\d+,\d+&switch=ranges", link.removeprefix(address))
    watch(game("dragoons"), link.removeprefix(address))
    assert (tab.text("#unit-name"), "frame 121 /" in tab.text("#clock")) == ("Dragoon #0", True)
    assert tab.points_in(PLAYERS[1]).mean(axis=0) == pytest.approx(before, abs=3)


def test_marks_and_overlays_have_a_key_that_says_when_they_are_empty(tab, watch):
    influence, forces = game("hunt").recording.overlays
    last = np.flatnonzero(forces.points[0] >= 0)[-1]
    watch(game("hunt"), f"#frame={last}")
    for mark in ("Hit points", "Shields", "Cooldown", "blow", "wound", "Where one died", "A death", "Its pull"):
        assert mark in tab.text("#key")
    assert tab.text("#key-influence .scale").split()[-1] == f"{influence.maps.max():,}"
    assert not tab.boxes("#switch-forces.idle")
    tab.press("ArrowRight")
    assert tab.boxes("#switch-forces.idle")
    assert f"Forces act only in the approach, on frames 0 to {last}." in tab.text("#key-forces")
    tab.click("#switch-influence")
    assert not tab.boxes("#key-influence")


def test_the_bayesian_panel_adds_up(tab, watch):
    units, decisions = game("dragoons").recording.overlays[0].decisions
    unit, decision = units[-1], decisions[-1]
    watch(game("dragoons"), f"#frame={decision.frame - 1}&unit={unit}")
    sums = re.search(r"to (\S+)\. That is normalised: divided by (\S+),.* probability (\S+)\.$", tab.text("#product"))
    product, total, probability = map(float, sums.groups())
    assert product == pytest.approx(decision.factors[:, decision.chosen].prod(), rel=0.06)
    assert product / total == pytest.approx(probability, rel=0.15)
    assert probability == pytest.approx(decision.probability[decision.chosen], rel=0.06)
    assert len(set(tab.text(".factors small").split("\n"))) == 7
    assert "100%" in tab.text("#key-directions .scale")


def test_a_death_is_reached_from_the_timeline_and_its_cross_explains_it(tab, watch):
    replay = game("hunt")
    first, second, *_ = sorted((life for life in lives_of(replay.recording)), key=lambda life: life.end)
    victim, killer = f"Zealot #{first.slot}", f"Vulture #{first.killer}"
    x, y = place_of(replay, first.end - 1, first.slot)
    watch(replay, f"#frame=0&view={x},{y},600")
    mark = tab.point("#health", first.end / replay.frames, 0.1)
    tab.hover(mark)
    assert tab.text("#tip") == f"{victim}, killed by {killer}"
    tab.click_at(mark)
    assert f"frame {first.end} /" in tab.text("#clock")
    tab.click("#deselect")
    tab.click("#field")
    assert (tab.text("#unit-name"), tab.text("#reason")) == (victim, f"killed by {killer} on frame {first.end}")
    assert facts(tab).items() >= {"With": "Fragmentation Grenade, 20 concussive"}.items()
    assert re.match("advancing|hunting", facts(tab)["Last rule"])
    for button, life in (("#next-death", second), ("#previous-death", first)):
        tab.click(button)
        assert tab.text("#unit-name").endswith(f"#{life.slot}")
    tab.click("#facts button")
    tab.hover(tab.point("#field"))
    assert tab.text("#unit-name") == tab.text("#tip") == killer


def test_zoom_holds_what_is_pointed_at_and_choosing_moves_nothing(tab, watch):
    watch(game("choke"), "#frame=250&switch=directions,trails")
    before = tab.points_in(PLAYERS[0])
    rearmost = before[before[:, 0].argmin()].tolist()
    tab.click_at(rearmost, count=2)
    assert tab.text("#unit-name").startswith("Dragoon")
    assert tab.points_in(PLAYERS[0]).mean(axis=0) == pytest.approx(before.mean(axis=0), abs=8)
    tab.click("#deselect")
    tab.wheel(rearmost, -700)
    tab.wait_for("#follow[aria-pressed=false]", "Follow")
    after = tab.points_in(PLAYERS[0])
    assert np.hypot(*(after - rearmost).T).min() < 12
    assert np.ptp(after[:, 0]) != np.ptp(before[:, 0])


def test_a_phone_has_a_legend_and_large_buttons_and_forgives_a_slip(tab, watch):
    x, y = place_of(game("hunt"), 50, 1)
    watch(game("hunt"), f"#frame=50&view={x},{y},300", PHONE)
    assert tab.run("document.documentElement.scrollWidth") <= PHONE["width"]
    for box in tab.boxes("button, select"):
        assert min(box["width"], box["height"]) >= 44
        assert 0 <= box["left"] < box["right"] <= PHONE["width"]
    (panel,), (field,) = tab.boxes("#panel"), tab.boxes("#field")
    assert tab.text("#hint") == "Tap a unit to see why it acts"
    assert tab.boxes("#legend")[0]["bottom"] < panel["bottom"]
    x, y = tab.point("#field")
    tab.touch((x, y), (x + 8, y + 3))
    tab.wait_for("#unit-name", "Vulture #1")
    assert tab.boxes("#field") == [field]


def test_a_reason_is_true_of_its_frame_and_the_verdict_names_the_goal(tab, watch):
    replay = game("hunt")
    told = reasons.true_reasons(replay.recording, pair(*GAMES["hunt"]))
    frame, unit = np.argwhere(told.activity[:, :5] == reasons.SUBJECT_DEAD)[0]
    watch(replay, f"#frame={frame}&unit={unit}")
    assert tab.text("#reason") == "waiting for a new order, as Zealot is dead"
    frame, unit = np.argwhere((told.activity == reasons.CLOSING) & (replay.recording.players == 1))[0]
    tab.go_to(f"#frame={frame}&unit={unit}")
    tab.wait_for("#reason", f"closing on Vulture at {told.gap[frame, unit]} px, not yet in range")
    assert facts(tab)["Last rule"] == "advancing on the goal"
    watch(game("choke"), "#frame=99999")
    assert tab.text("#verdict").split("\n") == ["Ours win", f"Ours reached their goal on frame {game('choke').frames}"]


def test_a_crowd_keeps_its_colours_and_its_legend_counts_the_living(tab, watch):
    recording = game("crowd").recording
    lost = np.diff(recording.columns["hp"], axis=0) < 0
    mutalisks = recording.columns["type"][0] == 2  # which are drawn on top
    frame, unit = np.argwhere(lost[:-1] & recording.alive[2:] & mutalisks)[-1] + [1, 0]
    x, y = place_of(game("crowd"), frame, unit)
    watch(game("crowd"), f"#frame={frame}&view={x},{y},700")
    assert np.hypot(*(tab.points_in(PLAYERS[1]) - tab.point("#field")).T).min() < 10
    living = np.bincount(recording.columns["type"][frame][recording.alive[frame]])
    assert living.sum() < 300
    assert tab.text("#legend b").split("\n") == [f"{n} / {m}" for n, m in zip(living, (120, 30, 50, 100), strict=True)]
    tab.go_to("#frame=0")
    tab.wait_for("#ours-living", "150 / 150")
    tab.run("""{
      CanvasRenderingContext2D.prototype.fillText = (text) => (window.written = text);
    }""")
    tab.press("ArrowRight")
    assert re.fullmatch(r"\D\d+", tab.run("window.written"))


def test_two_games_share_a_timeline_and_open_where_they_were_told_to(tab, tmp_path):
    replay = mv.replay(*GAMES["hunt"], beside="advance")
    shorter, longer = sorted((replay.frames, replay.beside.frames))
    replay.save(tmp_path / "both.html", frame=shorter, unit=3)
    tab.open(tmp_path / "both.html")
    assert tab.text(".tally.ours span").split() == ["advance", "ecsl"]
    assert (tab.text("#unit-name"), tab.text("#clock").split("frame ")[1]) == ("Vulture #3", f"{shorter} / {longer}")
    assert len(tab.boxes(".pane .verdict")) == 1
    tab.press("End")
    for prefix, each in (("", replay), ("beside-", replay.beside)):
        assert tab.text(f"#{prefix}verdict").endswith(f"on frame {each.frames}")
        assert tab.text(f"#{prefix}ours-living") == f"{each.result.ours.survivors:g} / 5"
