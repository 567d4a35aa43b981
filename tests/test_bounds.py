"""No valid input makes compiled code index out of bounds, hang, or stand ground units on one another.

Bounds checks are chosen when Numba is imported, so the games are played by this file run as a program:
`NUMBA_BOUNDSCHECK=1 python -m tests.test_bounds FIRST END` plays the cases with those seeds.
"""

import json
import os
import random
import subprocess
import sys
from functools import reduce
from operator import or_
from pathlib import Path

import numpy as np
import pytest

from microvolve import InputError, Policy, Scenario, limits
from microvolve.compiler import Array, Routine, compiled
from microvolve.controllers.registry import CONTROLLER_NAMES, built_in_controller
from microvolve.engine.frame import RUNNING, step
from microvolve.engine.model.abilities import UNDER_WEB
from microvolve.engine.view.sets import small_fight
from microvolve.games.fight import pair
from microvolve.scenario.catalogue import catalogue
from tests.bridges.moments import pilot_moments, play_moments
from tests.engine.mayhem import RESEARCH, play_mayhem

CASES = 8 * len(CONTROLLER_NAMES)
MAYHEMS, MOMENTS = 100, 300
FRAMES, LOOKS = 50, 6  # between looks at a game
ATTEMPTS = 100
HANG_SECONDS = 540  # leaves room to compile everything
UNIT_EXTREMES = {
    "hp": (1, 100_000),
    "shields": (0, 100_000),
    "armor": (0, 100_000),
    "regenerates": (False, True),
    "turn_rate": (2, 127),
    "sight": (0, 2048),
    "acquisition": (0, 2048),
    "destroy_score": (0, 100_000),
}


def own_type(chance):
    base = chance.choice(list(catalogue().units.values()))
    extremes = dict(UNIT_EXTREMES)
    extremes["box"] = [[chance.choice([limits.MIN_BOX_PX, limits.MAX_BOX_PX]) for _ in range(4)], [4, 4, 4, 4]]
    if base.weapons:
        shortest = max(weapon.min_range for weapon in base.weapons.values()) + 1
        extremes |= {"damage": (1, 100_000), "cooldown": (2, 1000), "range": (shortest, 2048)}
    if base.top_speed:
        extremes["speed"] = (0.25, 0.999 * limits.MAX_SPEED_PX * base.top_speed / max(base.strides or [base.speed]))
    if base.speed:
        extremes["acceleration"] = (0.01, limits.MAX_SPEED_PX)
    changes = {key: chance.choice(ends) for key, ends in extremes.items() if chance.random() < 0.5}
    return {"based_on": base.name, **changes}


def point(chance, size):
    """Often near an edge or a corner."""
    return [chance.choice([chance.randint(66, length - 66), 66, length - 66, length // 2]) for length in size]


def side(chance, size, types):
    total = chance.choice([1, 3, 20, 65, limits.MAX_SIDE_UNITS if min(size) > 2000 else 2])
    groups = min(chance.choice([1, 2, limits.MAX_SIDE_TYPES]), total)
    units = [
        {
            "type": chance.choice(types),
            "count": chance.choice([total // groups, total // groups, [1, total // groups]]),
            "at": point(chance, size),
            "spacing": 0,
            "scatter": chance.choice([0, 0, limits.MAX_MAP_PX]),
            "cooldown": chance.choice([0, 0, 0, 1000]),
            **({"hp": 1} if chance.random() < 0.2 else {}),
        }
        for _ in range(groups)
    ]
    mission = {
        "goal": point(chance, size),
        "task": chance.choice(["fight", "move", "scout"]),
        "formation": chance.choice(["square", "line", "arc"]),
    }
    upgrades = [f"{name}-{each.levels}" for name, each in catalogue().upgrades.items() if chance.random() < 0.5]
    upgrades += RESEARCH
    return {
        "units": units,
        "upgrades": upgrades * (chance.random() < 0.3),
        **(mission if chance.random() < 0.3 else {}),
    }


def wall(chance, size):
    spans = [chance.choice([limits.MIN_WALL_PX, length // 16, length // 4]) for length in size]
    left, top = (chance.randint(0, length - span) for length, span in zip(size, spans, strict=True))
    return [left, top, left + spans[0], top + spans[1]]


def free_of(walls, sides):
    """The walls that leave room round every start and goal."""
    points = [group["at"] for each in sides for group in each["units"]] + [each.get("goal") for each in sides]
    return [
        w
        for w in walls
        if not any(w[0] - 66 < x < w[2] + 66 and w[1] - 66 < y < w[3] + 66 for x, y in filter(None, points))
    ]


def extreme_scenario(chance):
    size = chance.choice([[256, 256], [257, 8191], [8192, 256], [700, 700], [2048, 2048], [8192, 8192]])
    types = {f"type{number}": own_type(chance) for number in range(chance.choice([1, 4, 2 * limits.MAX_SIDE_TYPES]))}
    sides = [side(chance, size, chance.choice([list(types), list(catalogue().units)])) for _ in range(2)]
    walls = free_of([wall(chance, size) for _ in range(4 * limits.MAX_WALLS)], sides)
    return {
        "max_frames": chance.choice([1, FRAMES * LOOKS, *[limits.MAX_FRAMES] * 6]),
        "latency": chance.choice([0, 2, limits.MAX_LATENCY]),
        "jitter": chance.choice([0, 256]),
        "rotation": chance.choice([0, 128]),
        "swap_ends": True,
        "fog": chance.random() < 0.3,
        "map": {
            "size": size,
            "border": chance.choice([0, 1]),
            "walls": walls[: chance.choice([0, 3, limits.MAX_WALLS])],
        },
        "unit_types": types,
        "ours": sides[0],
        "theirs": sides[1],
    }


def fullest_scenario():
    """Every limit at once, with everyone in range and as many bullets in the air as there can be."""
    size = limits.MAX_MAP_PX
    gunner = {"based_on": "dragoon", "hp": 100_000, "cooldown": 2, "range": 2048, "box": [4, 4, 4, 4]}
    kinds = [
        gunner,
        gunner | {"based_on": "mutalisk"},
        gunner | {"based_on": "goliath"},
        gunner | {"based_on": "ghost"},
    ]
    numbers = range(limits.MAX_SIDE_TYPES)
    each = limits.MAX_SIDE_UNITS // limits.MAX_SIDE_TYPES
    return {
        "latency": limits.MAX_LATENCY,
        "map": {
            "size": [size, size],
            "walls": [[7400, size - 16 * n - 8, 7408, size - 16 * n] for n in range(limits.MAX_WALLS)],
        },
        "unit_types": {f"type{number}": kinds[number % len(kinds)] for number in numbers},
        **{
            label: {
                "units": [
                    {"type": f"type{n}", "count": each, "at": [x, size - 50 - 40 * n], "columns": 8} for n in numbers
                ]
            }
            for label, x in (("ours", 6600), ("theirs", size - 110))
        },
    }


def corner_policy(chance, name, scenario):
    """Every parameter at one of its bounds, with a second corner for one type of enemy."""
    table = built_in_controller(name).parameters
    corners = [{key: chance.choice([each.low, each.high]) for key, each in table.items()} for _ in range(2)]
    foe = scenario.armies[1][0].kind.name
    special = {key: value for key, value in corners[1].items() if not table[key].shared}
    return Policy(name, corners[0], {(None, foe): special}, unit_types=[foe])


def valid_pairing(seed):
    """Draw until validation accepts. Each controller's first case is the fullest."""
    name = CONTROLLER_NAMES[seed % len(CONTROLLER_NAMES)]
    for attempt in range(ATTEMPTS):
        chance = random.Random(f"{seed} {attempt}")
        try:
            scenario = Scenario(fullest_scenario() if seed < len(CONTROLLER_NAMES) else extreme_scenario(chance))
            players = [corner_policy(chance, each, scenario) for each in (name, chance.choice(CONTROLLER_NAMES))]
            return pair(scenario, *players)
        except InputError:
            continue
    raise AssertionError(f"validation refused every draw of case {seed}")


def check_positions(world, ground):
    units = np.asarray(world.units)[: world.unit_count]
    units = units[units["alive"]]
    assert ((units["x"] >= 0) & (units["x"] < world.width) & (units["y"] >= 0) & (units["y"] < world.height)).all()
    walkers = units[~units["flyer"] & units["solid"]]
    boxes = np.stack([walkers[edge] for edge in ("left", "top", "right", "bottom")], axis=1)
    obstacles = np.concatenate([boxes, np.array(ground.walls, int).reshape(-1, 4) - [0, 0, 1, 1]])
    meet = ((boxes[:, None, :2] <= obstacles[:, 2:]) & (boxes[:, None, 2:] >= obstacles[:, :2])).all(axis=2)
    np.fill_diagonal(meet, False)
    pairs = [(boxes[one].tolist(), obstacles[other].tolist()) for one, other in np.argwhere(meet)[:1]]
    assert not pairs, f"on frame {world.frame} these boxes overlap: {pairs}"


def play_case(seed):
    pairing = valid_pairing(seed)
    print(json.dumps([seed, pairing.ours.name, pairing.theirs.name, repr(pairing.arena.scenario)]), flush=True)
    batch = pairing.batch(limits.MAX_SEED - seed, [limits.MAX_BUDGET + seed])
    match = pairing.new_match()
    outcome = batch.play(match, 0)
    for _ in range(1 if seed < len(CONTROLLER_NAMES) else LOOKS):
        check_positions(match.game.world, pairing.arena.scenario.file.map)
        outcome = batch.play_on(match, FRAMES)
    check_positions(match.game.world, pairing.arena.scenario.file.map)
    assert outcome["result"][0] != RUNNING or outcome["frames"][0] >= FRAMES
    for label in ("ours", "theirs"):
        assert 0 <= outcome[label]["survivors"][0] <= outcome[label]["health"][0]
        assert 0 <= outcome[label]["damage_taken"][0] < np.inf


@compiled
def read_past_the_end(numbers: Array[int]) -> int:
    return numbers[len(numbers)]


def test_extreme_valid_scenarios_play_safely():
    process = subprocess.run(
        [sys.executable, "-m", "tests.test_bounds", "0", str(CASES)],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
        timeout=HANG_SECONDS,
    )
    played = process.stdout.splitlines()
    assert process.returncode == 0, f"{played[-1:]}\n{process.stderr}"
    assert len(played) == CASES


def with_fewer_editions(routine, *conditions, assuming=Routine.assuming):
    """Only the frame indexes otherwise in a small fight, and a map without walls only leaves code out."""
    return assuming(routine, small_fight) if routine is step and small_fight in conditions else routine


if __name__ == "__main__":
    Routine.assuming = with_fewer_editions
    with pytest.raises(IndexError):
        read_past_the_end(np.zeros(1, np.int64))
    for case in range(*map(int, sys.argv[1:])):
        play_case(case)
    statuses = reduce(or_, map(play_mayhem, range(MAYHEMS)))
    assert statuses == 2 * UNDER_WEB - 1, "the fights never met some effect or status"
    assert play_moments(range(MOMENTS)) > MOMENTS // 2
    assert pilot_moments("tactician", range(MOMENTS))
