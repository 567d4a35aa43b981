"""What must hold of any fight."""

from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some

import microvolve as mv
from benchmarks.armies import mirrored_army
from benchmarks.fights import facing
from microvolve.compiler import Array, Routine, compiled, plain
from microvolve.engine.arena import build_arena
from microvolve.engine.frame import DRAWN, RUNNING, TIMED_OUT, status_of, step
from microvolve.engine.geometry import Box, direction, length
from microvolve.engine.lines import Line
from microvolve.engine.model.unit_types import FINE, UnitType
from microvolve.engine.movement.crowds import FEW_COLLISIONS
from microvolve.engine.state.private import MoveState
from microvolve.engine.state.start import FIRST_RESHUFFLE_FRAME
from microvolve.engine.terrain.building import fill_terrain
from microvolve.engine.terrain.walls import Terrain, wall_between
from microvolve.engine.view.nearby import near
from microvolve.engine.view.world import ALL_UNITS, ATTACK, MOVE, World
from microvolve.games.batch import Pairing
from microvolve.games.loop import WON
from microvolve.scenario.ground.ground import Ground
from microvolve.scenario.ground.schema import Map
from tests.engine.stage import Stage

CHOKE = Path(__file__).parents[2] / "examples" / "choke.toml"

pixels = some.integers(-60, 60)


def two_groups(ours, theirs, **keys):
    return mv.Scenario({"ours": {"units": [ours]}, "theirs": {"units": [theirs]}, **keys})


def boxes_overlap(a, b):
    return a.left <= b.right and b.left <= a.right and a.top <= b.bottom and b.top <= a.bottom


def test_the_games_measure_of_length():
    assert [length(100, 100), length(-100, 25), length(0, 7)] == [131, 100, 7]


@given(pixels | some.integers(-9000, 9000), pixels | some.integers(-9000, 9000))
def test_a_length_is_never_less_than_its_longer_side(dx, dy):
    assert length(dx, dy) >= max(abs(dx), abs(dy))


@given(some.integers(-9000, 9000), some.integers(-9000, 9000))
def test_direction_is_within_a_heading_of_the_true_one(dx, dy):
    true = np.arctan2(dx, -dy) * 128 / np.pi if dx or dy else 0
    assert abs((direction(dx, dy) - true + 128) % 256 - 128) < 1.2


@cache
def one_wall():
    terrain = Terrain()
    fill_terrain(terrain, Ground(Map(size=[1024, 1024], walls=[[493, 503, 532, 522]])))
    return terrain


@given(pixels, pixels, pixels, pixels)
def test_a_line_crosses_a_box_if_a_point_of_it_is_inside(x, y, to_x, to_y):
    xs, ys = np.linspace((x, y), (to_x, to_y), 50_001).T
    inside = (np.abs(xs) < 20 - 1e-9) & (np.abs(ys) < 10 - 1e-9)
    line, pixel_sized = Line(x + 512, y + 512, to_x + 512, to_y + 512), UnitType.new()
    assert wall_between(one_wall(), pixel_sized, line) == (inside.any() and (x, y) != (to_x, to_y))


@compiled
def mark_near(world: World, area: Box, marks: Array[bool]) -> None:
    for unit in near(world, ALL_UNITS, area):
        marks[unit.id] = True


@pytest.mark.parametrize(
    ("zerglings", "others"),
    [(90, "ultralisk"), (52, "ultralisk"), (53, "ultralisk"), (40, "mutalisk"), (40, "vulture")],
)
def test_a_brawl_keeps_units_apart_and_the_index_exact(zerglings, others):
    """64 units are the most that a small fight has, and boosted Zerglings take steps too long for a nudge."""
    ours = {"units": [{"type": "zergling", "count": zerglings, "at": [700, 1000]}], "upgrades": ["metabolic-boost"]}
    fight = mv.Scenario({"ours": ours, "theirs": {"units": [{"type": others, "count": 12, "at": [1300, 1000]}]}})
    stage, random = Stage(fight, players=("advance", "kite")), np.random.default_rng(1)
    for _ in range(20):
        living = {unit.id: Box(*(int(unit[edge]) for edge in Box._fields)) for unit in stage.units if unit.alive}
        on_the_ground = [box for number, box in living.items() if not stage.units[number].flyer]
        assert not any(boxes_overlap(*pair) for pair in combinations(on_the_ground, 2))
        for box in living.values():
            west, north, x, y = (box + random.integers(-1, 2, 4)).tolist()
            for area in (Box(x, y, x + 90, y + 9000), Box(west - 9000, north - 30, west, north)):
                marks = np.zeros(len(stage.units), bool)
                mark_near(stage.world, area, marks)
                assert list(np.flatnonzero(marks)) == [n for n, each in living.items() if boxes_overlap(each, area)]
        stage.step(15)
    assert len(living) < len(stage.units)


@pytest.mark.parametrize(
    "scenario",
    [facing("vulture", 5, "zealot", 59), facing("mutalisk", 9, "goliath", 6), CHOKE],
    ids=["full word", "flyers", "walls"],
)
def test_every_edition_of_the_engine_plays_the_same_games(scenario, monkeypatch):
    def outcomes():
        pairing = Pairing(build_arena(mv.load_scenario(scenario)), mv.Policy("kite"), mv.Policy("attack-closest"))
        return pairing.batch(1, range(5)).play().tobytes(), pairing.arena.playable.step_address

    special, address = outcomes()
    monkeypatch.setattr(Routine, "assuming", lambda routine, *conditions: routine)
    assert outcomes() == (special, step.address)
    assert address != step.address


def test_a_reshuffle_never_makes_a_loaded_zergling_wait():
    ours, theirs = {"type": "zergling", "count": 8, "at": [900, 1000]}, {"type": "ultralisk", "at": [1000, 1000]}
    stage, reloading = Stage(two_groups(ours, theirs), passive=[8], players=("attack-closest", "guard")), 0
    for number in range(10):
        stage.begin(number).losses(8, FIRST_RESHUFFLE_FRAME)
        for unit, mind in zip(stage.units[:8], stage.minds, strict=False):
            assert mind.think_frame <= stage.frame + unit.cooldown
            reloading += unit.cooldown > 0
    assert reloading > 20


def holds(units, number):
    return bool(units.words[number // 64] >> number % 64 & 1)


@pytest.mark.parametrize("count", [5, 100])
def test_each_of_two_units_acts_first_in_half_of_all_games(count):
    stage = Stage(facing("marine", count, "marine", count))
    turns = np.array([plain(stage.begin(number).game.turns).copy() for number in range(600)])
    firsts = (turns[:, :, None] < turns[:, None, :]).mean(axis=0)
    assert np.abs(firsts[~np.eye(2 * count, dtype=bool)] - 0.5).max() < 0.1
    assert [stage.game.shuffled[turn] for turn in turns[-1]] == list(range(2 * count))


@pytest.mark.parametrize("name", ["zealot", "ultralisk"])
def test_health_is_what_healing_on_every_frame_would_give(name):
    ours, theirs = {"type": name, "at": [1000, 1000]}, {"type": "vulture", "count": 2, "at": [1100, 1000]}
    stage = Stage(two_groups(ours, theirs), passive=[0], players=("guard", "attack-closest"))
    unit, kind, totals = stage.units[0], stage.world.types[stage.units[0].type], stage.game.state.totals[0]
    hp, shields, taken, seen = kind.hp * FINE, kind.shields * FINE, 0, set()
    while stage.frame < 700:
        if stage.frame == 70:  # a pause in which to heal
            stage.units[1].cooldown = stage.units[2].cooldown = 500
        stage.step()
        hp, shields = min(hp + 4 * kind.regenerates, kind.hp * FINE), min(shields + 7, kind.shields * FINE)
        if totals.fine_damage_taken > taken:
            loss, taken = totals.fine_damage_taken - taken, totals.fine_damage_taken
            assert hp + shields - loss == stage.minds[0].fine_hp + stage.minds[0].fine_shields
            hp, shields = stage.minds[0].fine_hp, stage.minds[0].fine_shields
        if not unit.alive:
            break
        assert (unit.hp, unit.shields) == (-(-hp // FINE), -(-shields // FINE))
        seen.add((unit.hp, unit.shields))
    assert len(seen) > 10


def test_a_controller_that_rests_plays_as_if_it_did_not():
    def frames_and_health(rests):
        stage = Stage(facing("vulture", 5, "zealot", 12), players=("attack-closest", "attack-closest"))
        rested = 0
        while status_of(stage.game) == RUNNING:
            for squad in stage.squads:
                rested += squad.rest_until > stage.frame
                squad.rest_until *= rests
            stage.step()
        assert rested > 20
        return stage.frame, [(unit.x, unit.y, unit.hp) for unit in stage.units]

    assert frames_and_health(True) == frames_and_health(False)


def test_no_unit_is_left_out_of_a_stage():
    """A unit whose order, attack, weapon or legs need a frame must be called on it."""
    stage = Stage(mirrored_army(2003), players=("kite", "advance"))
    while status_of(stage.game) == RUNNING and stage.frame < 400:
        cooldowns = [int(unit.cooldown) for unit in stage.units]
        stage.step()
        for unit, body, mind, cooldown in zip(stage.units, stage.bodies, stage.minds, cooldowns, strict=True):
            if unit.alive:
                assert unit.shot_frame == stage.frame or unit.cooldown == max(cooldown - 1, 0)
                assert mind.think_frame == 0 or mind.think_frame >= stage.frame
                assert not mind.attacking or mind.animation_frame > stage.frame
                assert holds(stage.game.scratch.standing, unit.id) == ((unit.x, unit.y) == (body.goal_x, body.goal_y))
                if not holds(stage.game.scratch.awake, stage.game.turns[unit.id]):
                    assert (unit.x, unit.y) == (body.goal_x, body.goal_y) == (body.face_x, body.face_y)
                    assert (body.state, body.moving) == (MoveState.RESTING, False)
                assert (body.state == MoveState.FLYING) == unit.flyer
                commanded = unit.order == MOVE or (unit.order == ATTACK and not mind.self_chosen)
                assert holds(stage.game.scratch.responsive[unit.side], unit.id) == (mind.turreted or not commanded)
            else:
                assert not holds(stage.game.scratch.awake, stage.game.turns[unit.id])
    assert not all(unit.alive for unit in stage.units)


def crossing_crowds(seed, **keys):
    """Two mixed groups, with a place among the other for each unit to go to."""
    random, names = np.random.default_rng(seed), ["marine", "zergling", "zealot", "dragoon", "vulture", "ultralisk"]
    rows = [
        [str(random.choice(names)), side, 500 + side * 350 + place % 4 * 45, 500 + place // 4 * 45, 0]
        for side in (0, 1)
        for place in range(28)
    ]
    return Stage(rows, **keys), [random.integers(-40, 40, 2) + np.array([1100 - row[1] * 700, 600]) for row in rows]


@pytest.mark.parametrize("first_seed", [0, 100, 220])
def test_every_move_through_a_crowd_comes_to_an_end(first_seed):
    for seed in range(first_seed, first_seed + 20):
        stage, goals = crossing_crowds(seed, passive=range(56))
        for number, goal in enumerate(goals):
            stage.move(number, *goal)
        stage.step(6000)
        assert [unit.id for unit in stage.units if unit.order == MOVE] == []


def test_a_unit_that_has_queued_for_long_has_stopped_its_legs():
    stage, queued = crossing_crowds(0, players=("attack-closest", "attack-closest"))[0], 0
    for _ in range(300):
        before = [(int(body.state), int(body.collisions)) for body in stage.bodies]
        stage.step()
        for body, mind, (state, collisions) in zip(stage.bodies, stage.minds, before, strict=True):
            if (
                state == body.state == MoveState.WAITING
                and FEW_COLLISIONS < collisions < body.collisions
                and not mind.locked
            ):
                queued += 1
                assert not body.moving
    assert queued > 20


def test_idle_sides_time_out_at_exactly_the_limit():
    result = mv.fight("vultures-5v6", "guard", "guard", games=3)
    assert (result.timeouts, result.frames) == (3, 2500)


def test_a_kill_on_the_last_frame_wins_and_a_double_kill_draws():
    for max_frames, their_hp, result in [(3, 1, WON), (2, 1, TIMED_OUT)]:
        ours, theirs = {"type": "marine", "at": [500, 500]}, {"type": "overlord", "at": [600, 500], "hp": their_hp}
        fight = two_groups(ours, theirs, max_frames=max_frames, latency=0, jitter=0)
        assert np.median(mv.fight(fight, "attack-closest", "guard", games=9).per_game["result"]) == result
    both = two_groups(*({"type": "marine", "at": [x, 500], "hp": 1} for x in (500, 600)), jitter=0)
    assert np.median(mv.fight(both, "attack-closest", "attack-closest", games=9).per_game["result"]) == DRAWN


@pytest.mark.parametrize("latency", [0, 2, 7])
def test_a_command_acts_after_the_latency(latency):
    stage = Stage([["Marine", 0, 500, 500, 64], ["Overlord", 1, 600, 500, 0]], latency=latency)
    stage.minds[0].think_frame = 99
    stage.attack(0, 1)
    assert stage.until_shot(0) == 1 + latency


@pytest.mark.parametrize(("latency", "frame"), [(0, 1), (1, 1), (2, 2), (7, 7)])
def test_an_order_shows_on_the_frame_that_it_does_in_a_real_game(latency, frame):
    stage = Stage([["Marine", 0, 500, 500, 64], ["Overlord", 1, 1600, 500, 0]], latency=latency)
    stage.move(0, 900, 500)
    assert stage.until(lambda: stage.units[0].order == MOVE) == frame


@pytest.mark.parametrize("player", ["tactician", "ecsl", "bayesian", "nova", "no-overkill"])
def test_corpses_are_inert(player):
    stage, ends = Stage(mv.load_scenario("dragoons-12v12"), players=(player, "advance")), []
    for disturb in (False, True):
        stage.begin(4)
        for _ in range(60):
            stage.step(10)
            for unit in stage.units:
                if disturb and not (unit.alive or stage.minds[unit.id].dying):
                    living = next(other for other in stage.units if other.alive)
                    for field in ("x", "y", "left", "top", "right", "bottom"):
                        unit[field] = living[field]
        ends.append(stage.outcome.tobytes())
    assert stage.outcome["theirs"]["survivors"] < 12
    assert ends[0] == ends[1]


def test_one_step_of_eight_frames_is_eight_of_one():
    stage, ends = Stage(mv.load_scenario("marines-15v16"), players=("kite", "advance")), []
    for frames in (1, 8):
        stage.begin(0)
        for _ in range(160 // frames):
            stage.step(frames)
        ends.append(plain(stage.world.units)[:31].tobytes())
    assert ends[0] == ends[1]


@pytest.mark.parametrize(
    ("name", "player", "apart"),
    [
        ("marine", "advance", 600),
        ("marine", "attack-closest", 100),
        ("zealot", "guard", 36),
        ("vulture", "attack-weakest", 150),
    ],
)
def test_neither_side_acts_first(name, player, apart):
    groups = ({"type": name, "count": 3, "columns": 1, "at": [1024 + sign * apart // 2, 1100]} for sign in (-1, 1))
    result = mv.fight(two_groups(*groups), player, player, games=10_000)
    assert result.wins / (result.wins + result.losses) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(("ours", "theirs"), [(1, 1), (1, 50), (50, 1)])
def test_lopsided_armies_far_apart_meet(ours, theirs):
    groups = (
        {"type": "marine", "count": count, "at": at} for count, at in ((ours, [300, 300]), (theirs, [7900, 7900]))
    )
    result = mv.fight(two_groups(*groups, map={"size": [8192, 8192]}, max_frames=6000), "tactician", "advance", games=4)
    assert result.timeouts == 0
    assert (result.per_game["ours"]["shots"] + result.per_game["theirs"]["shots"] > 0).all()
    assert (result.per_game["ours"]["survivors"] * result.per_game["theirs"]["survivors"] == 0).all()
    if ours != theirs:
        assert result.wins == (4 if ours > theirs else 0)


@pytest.mark.parametrize("name", ["Vulture", "Wraith", "Archon", "SiegeTank", "Zergling"])
def test_a_goal_inside_the_turning_circle_is_reached_from_any_corner(name):
    for x, y in [(100, 100), (1940, 100), (100, 1940), (1940, 1940)]:
        stage = Stage([[name, 0, x, y, 0], ["Overlord", 1, 1000, 1000, 0]], border=64)
        unit, inward = stage.units[0], (1 if x < 1000 else -1, 1 if y < 1000 else -1)
        for heading in range(0, 256, 32):
            stage.begin(heading)
            unit.heading = unit.course = heading
            stage.move(0, x + 300 * inward[0], y + 20 * inward[1])
            stage.step(25)
            goal = unit.x, unit.y + 9 * inward[1]
            stage.move(0, *goal)
            assert stage.until(lambda goal=goal, unit=unit: (unit.x, unit.y) == goal, 120), (x, y, heading)


def test_a_crowd_driven_into_a_wall_stays_on_its_side():
    ours, theirs = {"type": "zergling", "count": 100, "at": [700, 1000]}, {"type": "overlord", "at": [1500, 1000]}
    ground = {"walls": [[1000, 0, 1008, 2048]]}
    stage = Stage(
        two_groups(ours, theirs, map=ground).but(ours={"units": [ours], "upgrades": ["metabolic-boost"]}),
        players=("march", "guard"),
    )
    stage.step(600)
    assert 990 < max(unit.right for unit in stage.units[:100]) < 1000


@pytest.mark.parametrize("name", ["marine", "vulture", "dragoon", "ultralisk"])
def test_an_army_finds_its_way_through_a_choke_and_round_a_wall(name):
    ground = {"walls": [[900, 0, 960, 1500], [900, 1600, 960, 2048], [1300, 500, 1360, 2048]]}
    ours, theirs = {"type": name, "count": 12, "at": [400, 600]}, {"type": "probe", "at": [1800, 1700]}
    stage = Stage(two_groups(ours, theirs, map=ground, max_frames=9000), passive=[12], players=("advance", "guard"))
    stage.world.types[stage.units[12].type].hp = 10**9
    stage.minds[12].fine_hp = 10**9 * FINE
    stage.step(2200)
    assert all(unit.x > 1360 for unit in stage.units[:12])


def test_melee_units_surround_their_target():
    ours, theirs = {"type": "zergling", "count": 16, "at": [700, 1000]}, {"type": "ultralisk", "at": [1000, 1000]}
    stage = Stage(two_groups(ours, theirs), passive=[16], players=("attack-closest", "guard"))
    stage.losses(16, 200)
    biting = [unit for unit in stage.units[:16] if unit.shot_frame > 185]
    assert len(biting) >= 9
    assert any(unit.left > stage.units[16].right for unit in biting)
