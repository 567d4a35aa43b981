"""What controllers are told of the ground, and that the built-in ones find their way on it."""

import json
import pickle

import numpy as np
import pytest

import microvolve as mv
from microvolve.controllers.registry import CONTROLLER_NAMES
from microvolve.controllers.shared.ground import can_stand, ground_height, is_walkable, nearest_choke
from tests.fixtures.scenarios import duel, group, match_after, side

PEACEFUL = ("guard", "hold", "march")


def narrow_ramp():
    """A cliff from north to south, with a slanting ramp near its end that is too narrow to hold a whole tile."""
    y, x = np.mgrid[:128, :160]
    cells = np.where(x < 80, ".", "1")
    cells[(abs(x - 80) < 10) & (abs(x - 80 + y - 100) > 5)] = "#"
    return {"rows": ["".join(row) for row in cells]}


def test_a_controller_can_ask_about_any_point():
    match = match_after(duel(group(at=(600, 700)), group("wraith", (900, 500)), map={"terrain": "natural"}))
    world = match.game.world
    marine, wraith = world.units[:2]
    points = (600, 700), (352, 688), (10, 700), (-1, 5), (5, 10**9)  # open, the Nexus, a cliff, and off the map
    assert [is_walkable(world, *point) for point in points] == [True, False, False, False, False]
    assert [can_stand(world, wraith, *point) for point in points] == [True, True, False, False, False]
    assert [can_stand(world, marine, x, 500) for x in (71, 72)] == [False, True]
    assert [ground_height(world, *point) for point in ((600, 700), (100, 100), (-500, -500))] == [0, 1, 1]
    assert [nearest_choke(world, 900, 700, skipped)[2] for skipped in (0, 1, 2, -1)] == [160, 96, 0, 0]


def test_a_pilot_is_told_heights_by_x_and_y():
    heights = np.zeros((16, 8), int)
    heights[12, 3] = 2
    world = mv.Pilot("advance", (512, 256), heights=heights).world
    assert [ground_height(world, 400, y) for y in (90, 100)] == [0, 2]
    with pytest.raises(mv.InputError, match="heights: must each be 0, 1 or 2"):
        mv.Pilot("advance", (512, 256), heights=heights * 2)


@pytest.mark.parametrize("player", [name for name in CONTROLLER_NAMES if name not in PEACEFUL])
def test_every_player_finds_a_narrow_ramp_and_wins_at_its_top(player):
    fight = duel(group("hydralisk", (300, 200), count=8), group("marine", (1100, 200), count=2), map=narrow_ramp())
    assert mv.fight(fight | {"max_frames": 4000}, player, "guard", games=10).win_rate >= 0.9


@pytest.mark.parametrize("player", ["advance", "bayesian", "bayesian-sample", "tactician"])
@pytest.mark.parametrize("task", ["move", "scout"])
def test_a_squad_reaches_a_goal_beyond_a_narrow_ramp(player, task):
    ours = side(group("marine", (300, 200), count=4), goal=[1100, 200], task=task)
    result = mv.fight(duel(ours, group("overlord", (60, 960)), map=narrow_ramp()), player, "guard", games=10)
    assert result.win_rate >= 0.7  # as in the game, two can wedge in so narrow a ramp


def test_runs_and_environments_go_on_without_the_terrains_file(tmp_path):
    (tmp_path / "map.txt").write_text("\n".join(narrow_ramp()["rows"]))
    table = duel(group(at=(500, 800), count=3), group(at=(760, 700), count=3), map={"terrain": "map.txt"})
    scenario, options = mv.Scenario(table, "fight.toml", tmp_path), {"held_out": False, "report": False}
    environment = mv.BatchedEnv(scenario, games=2, terrain_radius=4)
    environment.reset()
    saved = pickle.dumps(environment)
    run = mv.evolve(scenario, "kite", budget=300, out=tmp_path / "run", **options)
    (tmp_path / "map.txt").unlink()
    actions = np.full((2, 3), 4)
    assert np.array_equal(pickle.loads(saved).step(actions).observations, environment.step(actions).observations)
    (stored,) = json.loads((tmp_path / "run" / "checkpoint.json").read_text())["settings"]["scenarios"]
    assert mv.evolve(stored, out=tmp_path / "run", resume=True, **options).policy == run.policy


def test_bayesian_units_do_not_stand_in_the_empty_middle_of_a_divided_army():
    theirs = side(group("marine", (1100, 100), count=2), group("marine", (1100, 1900), count=2))
    assert mv.fight(duel(group("zealot", (300, 1000), count=6), theirs), "bayesian", "hold", games=4).win_rate == 1


def test_a_bayesian_unit_does_not_dither_behind_the_minerals():
    ours = side(group("zealot", (769, 1043), count=8), goal=[665, 312])
    fight = duel(ours, group("overlord", (30, 30)), map={"terrain": "mineral-line"})
    assert mv.fight(fight, "bayesian", "hold", games=8).win_rate == 1


@pytest.mark.parametrize(
    ("kind", "start", "enemy"), [("dragoon", (222, 385), (809, 85)), ("zealot", (375, 158), (634, 1042))]
)
def test_ecsl_gathers_beyond_a_bridge(kind, start, enemy):
    fight = duel(group(kind, start, count=5), group("marine", enemy, count=2), map={"terrain": "bridge"})
    assert mv.fight(fight, "ecsl", "hold", games=4).win_rate == 1
