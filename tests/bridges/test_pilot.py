import math
import re
from pathlib import Path

import numpy as np
import pytest

import microvolve as mv
from microvolve import UnitState
from microvolve.controllers.registry import CONTROLLER_NAMES

MAP = (2048, 2048)
SCOUT, ENEMY = UnitState("a", "vulture", 100, 100, 80), UnitState(7, "Protoss_Zealot", 400, 100, 100, 60)


def test_orders_are_in_the_bots_own_ids_and_only_changes_are_given():
    pilot = mv.Pilot("kite", MAP)
    assert pilot.step(0, [SCOUT], []) == []
    assert pilot.step(1, [SCOUT], [ENEMY]) == [("a", "attack", 7, None)]
    attacking = SCOUT._replace(order=10, target=7)
    assert [pilot.step(frame, [attacking], [ENEMY]) for frame in range(2, 20)] == [[]] * 18
    orders = [
        order
        for frame in range(20, 24)
        for order in pilot.step(frame, [attacking._replace(cooldown=50 - frame)], [ENEMY])
    ]
    assert [(order.kind, order.position[0] < 100) for order in orders] == [("move", True)]
    assert (pilot.world.units[0].shot_frame, pilot.tally(0)) == (20, (1, 0))


def test_a_goal_is_followed_with_no_enemy_in_sight():
    pilot = mv.Pilot("march", MAP)
    pilot.set_goal((900, 700), "move")
    orders = pilot.step(0, [SCOUT, SCOUT._replace(id="b")], [])
    assert len({order.position for order in orders}) == 2
    assert all(math.dist(order.position, (900, 700)) < 100 for order in orders)


def test_parameters_by_type_follow_types_that_appear_later():
    policy = mv.Policy("kite", {"flee": 50}, {("dragoon", None): {"flee": 200}})
    pilot, scout = mv.Pilot(policy, MAP), SCOUT._replace(x=1000, cooldown=30)
    assert pilot.step(0, [scout], [ENEMY])[0].position == (1050, 100)
    orders = pilot.step(1, [scout, scout._replace(id="b", type="dragoon")], [ENEMY])
    assert [order.position for order in orders if order.unit == "b"] == [(1200, 100)]


@pytest.mark.parametrize("player", CONTROLLER_NAMES)
def test_units_come_and_go_and_change_type_under_every_player(player):
    """More units pass through than there are slots, and at times a side has none."""
    generator, pilot, given = np.random.default_rng(1), mv.Pilot(player, (1024, 768)), 0
    kinds = [
        "marine",
        "siege-tank",
        "siege-tank-sieged",
        "mutalisk",
        "photon-cannon",
        "overlord",
        "lurker",
        "Hero_Tassadar",
    ]
    for frame in range(240):
        sides = [], []
        for side, states in enumerate(sides):
            for number in range(3 * frame, 3 * frame + min(frame, 12) * (frame % 50 != 10 * side + 20)):
                kind, x, y = kinds[(number + frame // 30) % len(kinds)], *generator.integers(0, (1024, 768))
                states.append(UnitState((side, number), kind, x, y, 30, 0, frame % 9, target=(1 - side, number)))
        ours, theirs = ({state.id for state in states if state.type != "Hero_Tassadar"} for states in sides)
        for order in pilot.step(frame, *sides):
            given += 1
            assert order.unit in ours
            assert order.target in (theirs if order.kind == "attack" else ours | {None})
        world = pilot.world
        living = [unit for unit in world.units[: world.unit_count] if unit.alive]
        for side, ids in enumerate((ours, theirs)):
            assert {pilot.id_of(unit.id) for unit in living if unit.side == side} == ids
            assert world.sides[side].living == len(ids)
    assert pilot.left_alone == {"Hero_Tassadar"}
    assert (given > 0) == (player != "guard")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"x": 2048}, "unit 'a': x must be from 0 to 2,047"),
        ({"hp": math.nan}, "hp must be"),
        ({"y": "north"}, "must be numbers"),
        ({"type": "vultur"}, "did you mean 'vulture'"),
        ({"order": "atack"}, "did you mean 'attack'"),
        ({"id": 7}, "the same one"),
    ],
)
def test_a_bad_state_is_refused_and_changes_nothing(changes, cause):
    pilot = mv.Pilot("attack-closest", MAP)
    with pytest.raises(mv.InputError, match=cause):
        pilot.step(0, [SCOUT._replace(**changes)], [ENEMY])
    assert len(pilot.step(0, [SCOUT], [ENEMY])) == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mv.Pilot("kite", (64, 64)), "map_size"),
        (lambda: mv.Pilot("kite", MAP, walkable=np.ones((64, 64))), r"walkable.*\(256, 256\)"),
        (lambda: mv.Pilot("kite", MAP, latency=999), "latency"),
        (lambda: mv.Pilot("kite", MAP).set_upgrades(["ion-thruster"]), "ion-thrusters"),
        (lambda: mv.Pilot("kite", MAP).step(0, [(1, 2)], []), "list of UnitState"),
        (lambda: [pilot.step(3, [], []) for pilot in [mv.Pilot("kite", MAP)] * 2], "frame"),
    ],
)
def test_bad_settings_are_refused(call, cause):
    with pytest.raises(mv.InputError, match=cause):
        call()


@pytest.mark.parametrize("page", ["real-game.md", "reinforcement-learning.md"])
def test_the_manuals_python_runs(page):
    blocks = re.findall(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs" / page).read_text(), re.DOTALL)
    assert blocks
    for block in blocks:
        exec(block, {})
