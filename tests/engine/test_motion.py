"""Single units against motion.json and abilities.json: timings within a frame or two, paths within a few pixels."""

import math
from statistics import fmean

import pytest

from benchmarks.recorded import recording
from microvolve.engine.view.world import STOP
from tests.engine.stage import Stage

UNITS = recording("motion")["units"] | recording("abilities")["motion"]
X, Y = 600, 1100
SEEDS = 12
every_unit = pytest.mark.parametrize("name", UNITS)
# In the game a Broodling pauses at random as it walks, and a High Templar does not brake for its goal.
even_walkers = pytest.mark.parametrize("name", [name for name in UNITS if name != "Broodling"])
braking_units = pytest.mark.parametrize("name", [name for name in UNITS if name not in ("Broodling", "HighTemplar")])


def alone(name, heading=64):
    return Stage([[name, 0, X, Y, heading], ["Overlord", 1, 100, 100, 0]], tiles=(256, 64))


def path(stage, frames):
    origin, points = stage.position(0), [(0, 0)]
    for _ in range(frames):
        stage.step()
        points.append((stage.position(0)[0] - origin[0], stage.position(0)[1] - origin[1]))
    return points


def first(points, condition):
    return next(frame for frame, point in enumerate(points) if condition(*point))


def last_move(points):
    return max(frame for frame in range(1, len(points)) if points[frame] != points[frame - 1])


def glides(name):
    return UNITS[name]["table"]["movement"] == "physics"


def seeds(name):
    """Chance has no part in a lone glider's way."""
    return range(1 if glides(name) else SEEDS)


def paths(name, frames, order, heading=64, run_up=0):
    stage = alone(name, heading)
    for seed in seeds(name):
        stage.begin(seed)
        if run_up:
            stage.move(0, X + 1000, Y)
            stage.step(run_up)
        order(stage, stage.units[0])
        yield path(stage, frames)


@even_walkers
@pytest.mark.parametrize(("start", "heading"), [("start_ahead", 64), ("start_side", 0), ("start_behind", 192)])
def test_setting_out(name, start, heading):
    real = UNITS[name]["summary"][start]
    runs = list(paths(name, real["to_300"][2] + 10, lambda stage, unit: stage.move(0, X + 1000, Y), heading))
    assert fmean(first(run, lambda x, y: x or y) for run in runs) == pytest.approx(real["first_move"][1], abs=1)
    for distance in (100, 300):
        ours = fmean(first(run, lambda x, y, distance=distance: x >= distance) for run in runs)
        assert ours == pytest.approx(real[f"to_{distance}"][1], abs=1.5)


@every_unit
def test_cruising_speed(name):
    stage = alone(name)
    stage.move(0, 8100, Y)
    stage.step(120)
    assert path(stage, 1000)[-1][0] / 1000 == pytest.approx(UNITS[name]["summary"]["top_speed"], rel=0.02)


@every_unit
@pytest.mark.parametrize(("turn", "dx", "dy"), [("reverse", -700, 0), ("turn_90", 0, 700)])
def test_turning(name, turn, dx, dy):
    real = UNITS[name]["summary"][turn]
    runs = list(
        paths(name, real["to_100"][2] + 10, lambda stage, unit: stage.move(0, unit.x + dx, unit.y + dy), run_up=60)
    )
    assert fmean(max(x for x, _ in run) for run in runs) == pytest.approx(real["overshoot_px"][1], abs=3)
    ours = fmean(first(run, lambda x, y: (x * dx + y * dy) / 700 >= 100) for run in runs)
    # A walker's spread on reversing comes from the game's choice between equally short routes.
    assert real["to_100"][0] - 2 <= ours <= real["to_100"][2] + 2


@every_unit
def test_stopping(name):
    real = UNITS[name]["summary"]["stop"]
    runs = list(paths(name, real["frames"][2] + 10, lambda stage, unit: stage.command(0, STOP), run_up=60))
    assert fmean(map(last_move, runs)) == pytest.approx(real["frames"][1], abs=1)
    assert fmean(run[-1][0] for run in runs) == pytest.approx(real["px"][1], abs=3)


@braking_units
@pytest.mark.parametrize("distance", [24, 64, 200])
def test_arriving(name, distance):
    real = UNITS[name]["summary"][f"goal_{distance}"]["frames"]
    runs = list(paths(name, real[2] + 10, lambda stage, unit: stage.move(0, X + distance, Y)))
    assert fmean(map(last_move, runs)) == pytest.approx(real[1], abs=1)
    assert {int(run[-1][0]) for run in runs} == {distance}


@braking_units
@pytest.mark.parametrize(("ahead", "period"), [(128, 1), (128, 8), (32, 4), (32, 8)])
def test_repeated_orders(name, ahead, period):
    stage, covered = alone(name), []
    for seed in seeds(name):
        stage.begin(seed)
        for _ in range(120 // period):
            stage.move(0, stage.units[0].x + ahead, Y)
            stage.step(period)
        covered.append(stage.position(0)[0] - X)
    real = UNITS[name]["summary"]["reissue"][f"goal_{ahead}_ahead"][str(period)]
    assert fmean(covered) == pytest.approx(real, rel=0.06)


TRACES = {
    "start_side": (0, 0, 1000, 0),
    "start_behind": (192, 0, 1000, 0),
    "reverse": (64, 60, -700, 0),
    "turn_90": (64, 60, 0, 700),
}


@pytest.mark.parametrize(
    ("name", "trace"),
    [(name, trace) for name in filter(glides, UNITS) for trace in TRACES if trace in UNITS[name]["traces"]],
)
def test_gliders_follow_the_recorded_paths(name, trace):
    heading, run_up, dx, dy = TRACES[trace]
    real = UNITS[name]["traces"][trace]
    ours = next(paths(name, 24, lambda stage, unit: stage.move(0, unit.x + dx, unit.y + dy), heading, run_up))
    # A reversal may swing to either hand.
    assert (
        max(math.dist((x, abs(y)), (a, abs(b))) for (x, y), a, b in zip(ours, real["x"], real["y"], strict=False)) < 4
    )
