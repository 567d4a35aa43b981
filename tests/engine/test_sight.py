"""Misses, sight and fog, against OpenBW's probes."""

import numpy as np
import pytest

from benchmarks import recorded
from benchmarks.terrain_probes import map_table
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.view.light import is_tile_lit
from microvolve.engine.view.world import HOLD
from tests.engine.stage import Stage, at_gap

PROBES = recorded.recording("terrain")
FRAMES_OF_FIRE = 30_000
FOG_PROBES = {probe["id"]: probe for probe in PROBES["fog"]}
# The probes whose sightings do not hang on when a unit's timers and cooldowns fall.
UNTIMED = (
    "scout-comes-and-goes",
    "chase-ends-beyond-448",
    "scout-leaves-just-after-a-wipe",
    "target-walks-out-of-sight",
    "tank-outranges-its-sight",
    "no-fire-up-a-cliff-without-a-spotter",
    "ordered-target-hides-within-range",
    "turret-loses-an-ordered-target",
)


def under_fire(attacker, target, ground):
    """The attacker has been told to fire at a target that cannot die. The ground changes at x = 256."""
    rows = [ground[0] * 8 + ground[1] * 8] * 32
    units = [[attacker[0], 0, *attacker[1:], 64], [target[0], 1, *target[1:], 192]]
    stage = Stage(units, passive=[1], map={"rows": rows, "cell": 32})
    kind = stage.world.types[stage.units[1].type]
    kind.hp, kind.regenerates, stage.minds[1].fine_hp = 10**6, False, 10**6 * FINE
    stage.attack(0, 1)
    return stage


def lit_tiles(world, side):
    tiles = np.ndindex(world.width // 32, world.height // 32)
    return {(x, y) for x, y in tiles if is_tile_lit(world, side, x, y)}


def tiles_of(mask):
    left, top = mask["origin"]
    return {(x, y) for y, row in enumerate(mask["rows"], top) for x, mark in enumerate(row, left) if mark == "x"}


@pytest.mark.parametrize("probe", PROBES["misses"], ids=lambda each: f"{each['attacker']}{''.join(each['ground'])}")
def test_shots_miss_as_often_as_in_the_game(probe):
    attacker, target = probe["attacker"], probe["target"]
    apart = at_gap(attacker, target, probe["edge_distance"])
    stage = under_fire((attacker, 256 - apart // 2, 600), (target, 256 + apart - apart // 2, 600), probe["ground"])
    stage.step(FRAMES_OF_FIRE)
    ours, theirs = stage.game.state.totals
    real = np.repeat(list(map(float, probe["damage"])), list(probe["damage"].values()))
    noise = real.std() * (1 / len(real) + 1 / ours.shots) ** 0.5
    assert ours.shots > 300
    assert theirs.fine_damage_taken / FINE / ours.shots == pytest.approx(
        real.mean(), abs=4 * noise + 0.005 * real.mean()
    )


@pytest.mark.parametrize("probe", PROBES["miss_points"], ids=lambda each: each["attacker"][0])
def test_a_missed_shot_lands_where_it_does_in_the_game(probe):
    stage, points = under_fire(probe["attacker"], probe["target"], ".1"), {False: set(), True: set()}
    stage.step(100)  # by when it has turned to face the target
    for _ in range(900):
        stage.step()
        bullet = stage.game.bullets[0]  # which keeps its aim after it has landed
        points[bool(bullet.missed)].add((bullet.aim_x, bullet.aim_y))
    (hit,), (miss,) = points.values()
    assert np.subtract(miss, hit).tolist() == np.subtract(*probe["miss"], *probe["hit"]).tolist()
    if probe["attacker"][0] not in ("Marine", "SiegeTank"):  # these neither fly nor splash, and here aim at the centre
        assert [list(hit)] == probe["hit"]


@pytest.mark.parametrize("probe", [each for each in PROBES["sight"] if map_table(each)], ids=lambda each: each["map"])
def test_a_unit_lights_the_tiles_that_it_does_in_the_game(probe):
    kind, x, y = probe["unit"]
    stage = Stage([[kind, 0, x, y, 0], ["Overlord", 1, 32, 32, 0]], map=map_table(probe), fog=True)
    assert lit_tiles(stage.world, 0) == tiles_of(probe)


def spans(flags):
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return (edges.reshape(-1, 2) - (0, 1)).tolist()


def play_fog_probe(probe):
    """Each unit's frames in sight and its shots, and the lit tiles at the frames of the probe's masks."""
    order = sorted(range(len(probe["units"])), key=lambda unit: probe["units"][unit][1])
    rows = [probe["units"][unit] for unit in order]
    passive = [place for place, row in enumerate(rows) if row[1] == probe.get("passive")]
    stage = Stage(rows, passive, map=map_table(probe), fog=True)
    seen, shots, masks = [], [], []
    for frame in range(probe["frames"] + 1):
        units = [stage.units[order.index(unit)] for unit in range(len(order))]
        seen.append([unit.alive and unit.seen for unit in units])
        shots.append([unit.shot_frame == frame for unit in units])
        masks += [lit_tiles(stage.world, mask["owner"]) for mask in probe.get("masks", []) if mask["frame"] == frame]
        for when, unit, command, argument in probe["commands"]:
            if when == frame and command == "move":
                stage.move(order.index(unit), *argument)
            elif when == frame and command == "attack":
                stage.attack(order.index(unit), order.index(argument))
            elif when == frame:
                stage.command(order.index(unit), HOLD)
        stage.step()
    return np.transpose(seen), np.transpose(shots), masks


@pytest.mark.parametrize("name", UNTIMED)
def test_units_are_seen_and_shot_at_when_they_are_in_the_game(name):
    seen, shots, _ = play_fog_probe(FOG_PROBES[name])
    for frames, fired, real in zip(seen, shots, FOG_PROBES[name]["result"], strict=True):
        assert np.ravel(spans(frames)).tolist() == pytest.approx(np.ravel(real["seen"]).tolist(), abs=2)
        assert fired.sum() == len(real.get("shots", []))


@pytest.mark.parametrize("name", ["hit-reveals-the-shooter", "slow-shooter-blinks"])
def test_damage_lights_the_tiles_round_the_attacker(name):
    *_, masks = play_fog_probe(FOG_PROBES[name])
    assert masks == [tiles_of(mask) for mask in FOG_PROBES[name]["masks"]]
