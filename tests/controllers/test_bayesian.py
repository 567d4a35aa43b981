"""The Bayesian model against a plain joint distribution, and the modes away from battle."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

import microvolve as mv
from microvolve.controllers.built_in.bayesian.memory import KITING
from microvolve.engine.geometry import along
from microvolve.engine.view.world import MOVE
from microvolve.games.fight import pair

EXAMPLES = Path(__file__).parents[2] / "examples"
SCOUT, CHOKE, FORMATION = (EXAMPLES / f"{name}.toml" for name in ("scout", "choke", "formation"))
SINGLE_PRECISION = 1e-5
BYSTANDER = {"player": "hold", "units": [{"type": "marine", "at": [2000, 2000]}]}

# Every level of damage and of occupation, with a wall and the map's edge inside some unit's grid.
CROWDED = {
    "map": {"size": [1024, 1024], "walls": [[256, 0, 320, 96]]},
    "ours": {
        "task": "scout",
        "goal": [900, 900],
        "units": [
            {"type": "marine", "count": 3, "at": [220, 40], "spacing": 30},
            {"type": "dragoon", "count": 2, "at": [220, 150]},
            {"type": "wraith", "at": [300, 200]},
        ],
    },
    "theirs": {
        "player": "advance",
        "units": [
            {"type": "zergling", "count": 2, "at": [320, 220]},
            {"type": "dragoon", "count": 2, "at": [370, 150], "columns": 1},
            {"type": "siege-tank-sieged", "at": [270, 250]},
        ],
    },
}


class Scene:
    """The state of game 0 on some frame, read from the engine."""

    def __init__(self, scenario, frame):
        pairing = pair(scenario, "bayesian", None)
        match = pairing.new_match()
        pairing.batch(0, [0]).play(match, frame)
        self.kinds, self.map = pairing.arena.kinds, pairing.arena.scenario.file.map
        self.units = [unit for unit in match.game.world.units[: match.game.world.unit_count] if unit.alive]
        self.goals = [np.array([each.goal_x, each.goal_y]) for each in match.bots[0].squad.members[:64]]
        self.ours = [unit for unit in self.units if unit.side == 0]

    def extent(self, unit):
        left, up, right, down = self.kinds[unit.type].box
        return left + right + 1, up + down + 1


def place(unit):
    return np.array([unit.x, unit.y], float)


def velocity(unit):
    return np.array(along(unit.course, unit.fine_speed)) / 256


def alignment(vector, offset):
    lengths = math.hypot(*vector) * math.hypot(*offset)
    return 0.3 + 0.7 * max(0, np.dot(vector, offset) / lengths) if lengths else 0.3


def damage_factor(scene, unit, point):
    cell, total, kind = point // 32 * 32 + 16, 0, scene.kinds[unit.type]
    for enemy in (each for each in scene.units if each.side != unit.side):
        weapon = getattr(scene.kinds[enemy.type], "air_weapon" if unit.flyer else "ground_weapon")
        apart = math.dist(cell, place(enemy))
        if weapon and (weapon.min_range or -1) < apart <= weapon.range + scene.extent(enemy)[0]:
            total += weapon.damage * weapon.hits
    full = kind.hp + kind.shields
    return 0.9 if total == 0 else 0.06 if total <= full / 2 else 0.03 if total < full else 0.01


def occupation_factor(scene, unit, offset, side):
    frames = min(math.hypot(*offset) / scene.kinds[unit.type].top_speed, 24)
    sizes = [
        scene.kinds[other.type].size
        for other in scene.units
        if other.side == side and other.id != unit.id and not other.flyer
        if math.dist(place(other) + velocity(other) * frames, place(unit) + offset) <= math.hypot(*scene.extent(unit))
    ]
    return 0.9 if not sizes else 0.066 if sizes == ["small"] else 0.033


def terrain_factor(scene, point):
    x, y = point // 8 * 8
    walled = any(
        x < right and x + 8 > left and y < bottom and y + 8 > top for left, top, right, bottom in scene.map.walls
    )
    return 0.000001 if walled else 0.999899


def flock_vector(scene, unit):
    total = np.zeros(2)
    for ally in scene.ours:
        apart = math.dist(place(ally), place(unit))
        if 0 < apart < 192:
            towards = place(ally) + velocity(ally) * 24 - place(unit)
            total += towards / max(math.hypot(*towards), 1) * (1 - apart / 192)
    return total


def plain_factors(scene, unit, rule, objective):
    """The thesis's tables, read for one direction at a time: {offset: {factor: value}}."""
    spacing = min(scene.extent(unit))
    steps = range(-3, 4) if spacing < 24 else range(-2, 3)
    table = {}
    for offset in ((dx * spacing, dy * spacing) for dy in steps for dx in steps):
        point = place(unit) + offset
        if (point < 0).any() or (point >= scene.map.size).any():
            continue
        factors = table[offset] = {"objective": alignment(objective, offset)}
        if rule == "in position":
            factors["objective"] = min(1, 11.32 / max(math.dist(point, scene.goals[unit.id]), 1e-9))
        if rule in ("scouting", "fleeing"):
            factors["damage"] = damage_factor(scene, unit, point)
        if not unit.flyer:
            factors["allies"] = occupation_factor(scene, unit, offset, unit.side)
            factors["enemies"] = occupation_factor(scene, unit, offset, 1 - unit.side)
            factors["terrain"] = terrain_factor(scene, point)
        if rule == "flocking":
            factors["flock"] = alignment(flock_vector(scene, unit), offset)
    return table


def check_against_the_joint_distribution(scenario, frames):
    """Return the rules and the tables' entries that were met."""
    met, scenario = set(), mv.load_scenario(scenario)
    for frame in frames:
        scene = Scene(scenario, frame)
        for unit in scene.ours:
            answer = mv.direction_probabilities(scenario, unit=unit.id, frame=frame)
            rule = answer.rule.split(":")[0]
            if rule == "flocking" and answer.chosen is None:
                continue  # its flock's pull is that of an earlier frame
            plain = plain_factors(scene, unit, rule, answer.objective)
            assert answer.position == (unit.x, unit.y)
            assert list(map(tuple, answer.offsets)) == list(plain)
            assert set(answer.factors) == set(plain[0, 0])
            for name, values in answer.factors.items():
                assert values == pytest.approx([factors[name] for factors in plain.values()], rel=SINGLE_PRECISION), (
                    name
                )
                met |= {(name, factors[name]) for factors in plain.values()}
            weights = np.array([math.prod(factors.values()) for factors in plain.values()])
            assert answer.probabilities == pytest.approx(weights / weights.sum(), rel=SINGLE_PRECISION)
            if answer.chosen is not None:
                assert weights[list(plain).index(answer.chosen)] == pytest.approx(weights.max(), rel=SINGLE_PRECISION)
            met.add(rule)
    return met


def test_scouts_in_a_crowd_follow_every_entry_of_the_tables():
    met = check_against_the_joint_distribution(CROWDED, [0, 6, 15, 30])
    assert {("damage", value) for value in (0.9, 0.06, 0.03, 0.01)} <= met
    assert {(name, value) for name in ("allies", "enemies") for value in (0.9, 0.066, 0.033)} <= met
    assert ("terrain", 0.000001) in met


@pytest.mark.parametrize(
    ("scenario", "frames", "rules"),
    [
        (CHOKE, [0, 30, 60, 150], {"moving", "flocking"}),
        (FORMATION, [0, 72, 81, 90], {"in position"}),
        ("dragoons-12v12", range(60, 300, 20), {"approaching the battle", "fleeing"}),
    ],
)
def test_every_mode_follows_the_joint_distribution(scenario, frames, rules):
    assert rules <= check_against_the_joint_distribution(scenario, frames)


def test_on_open_ground_the_objective_is_the_goal_and_decides_alone():
    alone = {"jitter": 0, "ours": {"goal": [900, 500], "units": [{"type": "dragoon", "at": [500, 500]}]}}
    answer = mv.direction_probabilities(alone | {"theirs": BYSTANDER})
    assert (answer.objective, answer.chosen, answer.likeliest[1]) == ((400, 0), (64, 0), 0)
    assert answer.shares == {"objective": 1, "allies": 0, "enemies": 0, "terrain": 0}
    assert json.loads(json.dumps(answer.to_dict()))["probabilities"] == answer.probabilities.tolist()
    assert answer._repr_html_().count("%") == 25 + 4


def test_a_policys_own_tables_are_used_and_move_the_shares():
    usual, fearless = (
        mv.direction_probabilities(CROWDED, player, unit=3)
        for player in (
            "bayesian",
            mv.Policy("bayesian", {f"damage_{level}": 0.9 for level in ("low", "medium", "high")}),
        )
    )
    assert usual.shares["damage"] > 0 == fearless.shares["damage"]
    assert sum(usual.shares.values()) == pytest.approx(1)


def test_the_other_player_can_be_asked_about_whichever_end_it_has():
    ends = [
        mv.direction_probabilities("vultures-5v5", "guard", "bayesian-sample", side="theirs", game=game).position[1]
        for game in (0, 1)
    ]
    assert ends == pytest.approx([1280, 768], abs=4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ours": "kite"}, "no model"),
        ({"ours": "bayesian-heuristic"}, "no model"),
        ({"side": "theirs"}, "no model"),
        ({"unit": 6}, "unit: must be a whole number from 0 to 5"),
        ({"frame": -1}, "frame"),
        ({"frame": 2500}, "when this game ended"),
    ],
)
def test_questions_with_no_answer_are_refused(options, message):
    with pytest.raises(mv.InputError, match=message):
        mv.direction_probabilities(CROWDED, **options)


def test_a_dead_unit_is_refused():
    frame = next(frame for frame in range(0, 500, 10) if len(Scene(CROWDED, frame).ours) < 6)
    dead = min(set(range(6)) - {unit.id for unit in Scene(CROWDED, frame).ours})
    with pytest.raises(mv.InputError, match="is dead"):
        mv.direction_probabilities(CROWDED, unit=dead, frame=frame)


def tracks(scenario):
    """Our units' places in game 0, by [frame, unit, axis]."""
    batch, places = pair(scenario, None, None).batch(0, [0]), []
    match = batch.pairing.new_match()
    batch.play(match, 0)
    world = match.game.world
    while len(places) == world.frame:
        units = world.units[: world.sides[0].end]
        places.append(np.stack([units["x"], units["y"]], axis=1))
        batch.play_on(match, 1)
    return np.array(places)


def test_the_scout_takes_under_half_the_damage_of_a_straight_march():
    scout, marcher = mv.fight(SCOUT, games=20), mv.fight(SCOUT, "march", games=20)
    assert scout.wins == 20
    assert scout.ours.damage_taken < marcher.ours.damage_taken / 2


@pytest.mark.parametrize(
    ("kind", "gun"), [("zealot", "siege-tank-sieged"), ("marine", "dragoon"), ("wraith", "goliath")]
)
def test_scouts_find_their_way_round_guns_that_stand_dead_ahead(kind, gun):
    scenario = {
        "ours": {"task": "scout", "goal": [1850, 1024], "units": [{"type": kind, "count": 3, "at": [200, 1024]}]},
        "theirs": {"player": "guard", "units": [{"type": gun, "count": 3, "at": [1024, 1024], "spacing": 96}]},
    }
    result = mv.fight(scenario, "bayesian", games=5)
    assert (result.wins, result.ours.damage_taken) == (5, 0)


def test_the_flock_passes_through_the_choke():
    assert mv.fight(CHOKE, games=10).wins >= 8
    places = tracks(CHOKE)
    in_the_wall = (places[..., 0] > 896) & (places[..., 0] < 1024)
    assert in_the_wall.any(axis=0).all()
    assert np.abs(places[in_the_wall][:, 1] - 640).max() < 64


@pytest.mark.parametrize(
    "walls",
    [[[600, 200, 632, 700], [100, 700, 632, 732], [100, 168, 632, 200]], [[896, 0, 910, 580], [896, 630, 910, 2048]]],
    ids=["a dead end", "a gap with no whole cell"],
)
def test_a_traveller_gets_past_awkward_walls(walls):
    ours = {"goal": [1400, 400], "units": [{"type": "zealot", "at": [400, 400]}]}
    assert mv.fight({"map": {"walls": walls}, "ours": ours, "theirs": BYSTANDER}, "bayesian", games=3).wins == 3


@pytest.mark.parametrize("formation", ["square", "line", "arc"])
def test_a_crowd_neither_jams_in_a_narrow_gap_nor_while_forming_up(formation):
    ours = {"goal": [1400, 400], "formation": formation, "units": [{"type": "vulture", "count": 12, "at": [300, 400]}]}
    ground = {"walls": [[896, 0, 910, 580], [896, 630, 910, 2048]]}
    assert mv.fight({"map": ground, "ours": ours, "theirs": BYSTANDER}, "bayesian", games=20).wins >= 18


def test_the_line_steps_aside_and_re_forms():
    assert mv.fight(FORMATION, games=10).wins >= 8
    assert mv.fight(FORMATION, "march", games=2).wins == 0  # a line that does not give way cannot be crossed
    slots = [soldier.goal for soldier in mv.load_scenario(FORMATION).armies[0][:-1]]
    off_slot = np.linalg.norm(tracks(FORMATION)[:, :-1] - slots, axis=2).max(axis=1)
    assert off_slot[:20].max() <= 8 < 24 < off_slot.max()
    assert off_slot[-1] <= 8


def test_a_kiter_heads_away_from_a_melee_attacker_that_is_still_far_off():
    ours, theirs = {"type": "vulture", "at": [1000, 1000]}, {"type": "zealot", "at": [1175, 1000]}
    fight = mv.Scenario({"ours": {"units": [ours]}, "theirs": {"units": [theirs]}})
    batch = pair(fight, "bayesian", "attack-closest").batch(1, [0])
    match = batch.pairing.new_match()
    batch.play(match, 0)
    vulture, zealot = match.game.world.units[:2]
    member = match.bots[0].squad.members[0]
    while member.reason != KITING:
        assert batch.play_on(match, 1)["frames"][0] < 200
    assert zealot.left - vulture.right > 100
    assert (member.command.order, member.command.x < vulture.x) == (MOVE, True)
