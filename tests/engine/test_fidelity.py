"""Whole fights, chases and routes, against what OpenBW does."""

import numpy as np
import pytest

import microvolve as mv
from benchmarks import fidelity, recorded
from microvolve.engine.state.private import private_parts
from tests.engine.stage import Stage
from tests.fixtures.scenarios import duel, group, side


def mean_errors(errors):
    return {label: np.mean([row[0] for row in rows]) for label, rows in errors.items()}


def test_a_seeded_sample_of_the_recorded_fights():
    error, right, margin = fidelity.measures([fidelity.compare(entry, 60) for entry in recorded.balanced_fights()[::4]])
    assert error <= 0.07
    assert right >= 0.95
    assert margin <= 0.55


def test_the_recorded_kiting_and_controllers():
    means = mean_errors(fidelity.kiting_errors(10) | fidelity.controller_errors(40))
    limits = dict(zip(means, [0.03, 0.03, 1, 0.09, 1.5], strict=True))
    assert {label: mean for label, mean in means.items() if mean > limits[label]} == {}


def test_the_recorded_chases():
    assert len(fidelity.chase_misses(8)) <= 0.05 * len(recorded.recording("chases")["chases"])


def test_our_controllers_win_here_as_often_as_in_openbw():
    means = mean_errors(fidelity.transfer_errors(80))
    assert {label: mean for label, mean in means.items() if mean > 0.08} == {}


def test_routes_across_open_ground_are_the_games():
    same = []
    for entry in recorded.recording("routes")["routes"]:
        stage = Stage([["Vulture", 0, *entry["from"], 0], ["Overlord", 1, 50, 50, 0]])
        stage.move(0, *entry["to"])
        stage.step(2)
        route = private_parts(stage.world.units)["route"][0]
        same.append(np.c_[route["x"], route["y"]][: route["count"]].tolist() == entry["waypoints"])
    assert np.mean(same) >= 0.95


@pytest.mark.parametrize(("name", "frames"), [("zealot", 462), ("marine", 470)])
def test_a_crowd_passes_a_gap_that_takes_one_at_a_time(name, frames):
    ours = side(group(name, (500, 1024), count=12, columns=4, spacing=40))
    ground = {"walls": [[1000, 0, 1032, 1008], [1000, 1040, 1032, 2048]]}
    fight = duel(ours, side(group("ultralisk", (1800, 1024))), map=ground, latency=0, jitter=2, max_frames=3000)
    result = mv.fight(fight, "advance", "hold", games=100)
    assert result.wins == 100
    assert result.frames == pytest.approx(frames, rel=0.1)


@pytest.mark.parametrize("count", [12, 36])
@pytest.mark.parametrize("walls", [[], [[896, 0, 1024, 576], [896, 704, 1024, 2048]]], ids=["open", "choke"])
def test_a_squad_that_has_arrived_has_arrived(count, walls):
    ours = side(group("dragoon", (400, 500), count=count), goal=[1450, 400], task="move", formation="square")
    fight = duel(ours, side(group("overlord", (30, 2000))), map={"walls": walls})
    assert mv.fight(fight, "march", "hold", games=40).wins == 40


def test_a_unit_that_its_squad_holds_up_far_from_its_place_has_not_arrived():
    plug = group("dragoon", (704, 512), count=3, columns=1, spacing=40, goal=[704, 512], formation="line")
    ours = side(plug, group("dragoon", (300, 512), goal=[1900, 512]), task="move")
    ground = {"size": [2048, 1024], "walls": [[512, 0, 896, 432], [512, 592, 896, 1024]]}
    fight = duel(ours, side(group("overlord", (30, 990))), map=ground, max_frames=1500)
    assert mv.fight(fight, "march", "hold", games=4).timeouts == 4


def test_a_mixed_mirror_is_even():
    """OpenBW's left side wins 52% of 200 games."""
    sides = (
        side(
            group("zealot", (x, 1000), count=3, columns=1, spacing=40),
            group("dragoon", (x, 1000), count=2, columns=1, spacing=160),
        )
        for x in (724, 1324)
    )
    result = mv.fight(duel(*sides, latency=0, jitter=2), "advance", "advance", games=1000)
    assert result.win_rate == pytest.approx(0.52, abs=0.07)


def test_the_left_side_wins_a_mutalisk_mirror_as_in_the_game():
    """Glaives bounce to the leftmost enemy. OpenBW's left side wins 97%."""
    sides = (side(group("mutalisk", (x, 1000), count=6)) for x in (724, 1324))
    assert mv.fight(duel(*sides, latency=0), "attack-closest", "attack-closest", games=200).win_rate >= 0.94


@pytest.mark.parametrize(("apart", "frames"), [(0, [13, 14]), (10, [26, 28]), (25, [17, 21]), (40, [20]), (60, [12])])
def test_a_goliaths_missiles_circle_a_target_at_point_blank(apart, frames):
    stage = Stage([["Goliath", 0, 500, 500, 64], ["Overlord", 1, 500 + apart, 500, 64]], passive=[1])
    stage.attack(0, 1)
    assert [frame for frame, _, _ in stage.losses(1, 30)] == frames


def test_an_archons_splash_hits_the_ground_under_a_flyer():
    stage = Stage([["Archon", 0, 500, 500, 64], ["Wraith", 1, 580, 500, 0], ["Ultralisk", 1, 580, 500, 0]], [1, 2])
    stage.attack(0, 1)
    assert len(stage.losses(2, 15)) == 1


def test_only_the_sixteen_leftmost_enemies_are_considered():
    """The nearest of these Marines is the only one to the right of the Ghost."""
    for count, expected in ((15, 1), (16, 2)):
        others = [["Marine", 1, 880 - row // 8 * 20, 1000 + row % 8 * 21, 0] for row in range(count)]
        stage = Stage([["Ghost", 0, 1000, 1000, 0], ["Marine", 1, 1060, 1000, 0], *others], range(1, count + 2))
        stage.until_shot(0)
        assert stage.units[0].target == expected
