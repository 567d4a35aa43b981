"""Single units against attacks.json and abilities.json: damage exactly, timings within a frame or two."""

from collections import Counter
from itertools import pairwise
from statistics import fmean

import pytest

from benchmarks.recorded import recording
from microvolve.engine.geometry import gap as edge_distance
from microvolve.scenario.catalogue import find_unit
from tests.engine.stage import Stage, at_gap

RECORDING = recording("attacks")
ATTACKERS = RECORDING["attackers"] | recording("abilities")["attackers"]
X, Y = 600, 1000
WEAPONS = [
    pytest.param(name, entry[kind], id=f"{name}-{kind}")
    for name, entry in ATTACKERS.items()
    for kind in ("ground", "air")
    if kind in entry
]
every_weapon = pytest.mark.parametrize(("name", "real"), WEAPONS)
reloading_weapons = pytest.mark.parametrize(
    ("name", "real"), [each for each in WEAPONS if "interval" in each.values[1]]
)
kiting_weapons = pytest.mark.parametrize(
    ("name", "real"), [each for each in WEAPONS if "move_after_shot" in each.values[1] and "approach" in each.values[1]]
)
mobile_weapons = pytest.mark.parametrize(("name", "real"), [each for each in WEAPONS if "approach" in each.values[1]])


def duel(name, target, gap, heading=64, others=()):
    x = X + at_gap(name, target, gap)
    rows = [
        [name, 0, X, Y, heading, {"state": "burrowed"} if find_unit(name).fights_burrowed else {}],
        [target, 1, x, Y, 192],
        *([kind, 1, x + dx, Y + dy, 192] for kind, dx, dy in others),
    ]
    return Stage(rows, passive=range(1, len(rows)))


def first_attack(stage, victim=1, frames=26, shields=0):
    """[frames after the shot, hp, shields] of each hit of one attack, by a seed on which it does not miss."""
    results = []
    for seed in range(3):
        stage.begin(seed).attack(0, 1)
        hits = stage.losses(victim, 1, shields)
        shot, stage.units[0].cooldown = stage.units[0].shot_frame, 999
        results.append(
            tuple((frame - shot, hp, lost) for frame, hp, lost in hits + stage.losses(victim, frames, shields))
        )
    return Counter(results).most_common(1)[0][0]


@pytest.mark.parametrize(
    ("name", "real", "start"),
    [
        pytest.param(*each.values, start, id=f"{each.id}-{start}")
        for each in WEAPONS
        for start in each.values[1]["first_shot"]
        if each.values[0] != "MissileTurret"  # which spins while it is idle, and so may face anywhere
    ],
)
def test_first_shot(name, real, start):
    stage = duel(name, real["target"], real["gap"], {"facing": 64, "side": 0, "away": 192}[start])
    stage.attack(0, 1)
    usual = int(max(real["first_shot"][start], key=real["first_shot"][start].get))
    assert stage.until_shot(0) == pytest.approx(usual, abs=1)


@reloading_weapons
def test_hits_land_on_time(name, real):
    for gap, hits in real["hits"].items():
        ours = first_attack(duel(name, real["target"], int(gap)), frames=100 if name == "Valkyrie" else 26)
        assert sum(hp for _, hp, _ in ours) == sum(hp for _, hp in hits["first"])
        circles = name == "Valkyrie" or (name, real["target"], gap) == ("Goliath", "Wraith", "2")
        if not circles:  # missiles that wheel round a point beside them land at other times than the game's
            assert [frame for frame, _, _ in ours] == pytest.approx([frame for frame, _ in hits["first"]], abs=1)


@reloading_weapons
def test_rate_of_fire_and_repeat_attacks(name, real):
    gap = list(real["hits"])[:2][-1]
    stage, shots, hits = duel(name, real["target"], int(gap)), [], []
    stage.attack(0, 1)
    while len(shots) < 80:
        hits += [frame for frame, _, _ in stage.losses(1, 1)]
        if stage.units[0].shot_frame == stage.frame:
            shots.append(stage.frame)
    intervals = [later - earlier for earlier, later in pairwise(shots)]
    assert fmean(intervals) == pytest.approx(real["interval_mean"], abs=0.8)
    assert set(intervals) <= set(map(int, real["interval"]))
    delays = Counter(next(hit for hit in hits if hit >= shot) - shot for shot in shots[1:20])
    assert delays.most_common(1)[0][0] == pytest.approx(
        (real["hits"][gap]["repeat"] or real["hits"][gap]["first"])[0][0], abs=1
    )


@pytest.mark.parametrize("name", RECORDING["attackers"])
def test_damage_to_every_target(name):
    for target, cases in ATTACKERS[name]["damage"].items():
        real = ATTACKERS[name]["air" if RECORDING["targets"][target]["flyer"] else "ground"]
        for case in ("no_shields", "full_shields"):
            if case in cases and not cases.get("lethal"):
                shields = RECORDING["targets"][target]["shields"] * (case == "full_shields")
                ours = first_attack(duel(name, target, real["gap"]), shields=shields)
                totals = [sum(hit[1] for hit in ours), sum(hit[2] for hit in ours)]
                assert totals == pytest.approx(
                    [sum(column) for column in zip(*cases[case], strict=True)], abs=1 / 16
                ), (target, case)


@kiting_weapons
@pytest.mark.parametrize("attack", ["first", "repeat"])
def test_moving_after_a_shot(name, real, attack):
    stage = duel(name, real["target"], real["gap"])
    for delay, damage, earliest, latest in real["move_after_shot"][attack]["by_delay"][:9]:
        stage.begin(delay).attack(0, 1)
        stage.world.types[stage.units[1].type].hp = 10_000
        shots, hits, moved = [], [], None
        while not shots[attack == "repeat" :] or stage.frame < shots[-1] + max(35, latest + 2):
            if len(shots) == 1 + (attack == "repeat") and stage.frame == shots[-1] + delay:
                stage.move(0, 100, Y)
            hits += stage.losses(1, 1)
            if stage.units[0].shot_frame == stage.frame:
                shots.append(stage.frame)
            moved = moved or (stage.position(0) != (X, Y) and stage.frame)
        assert earliest - 1 <= moved - shots[-1] <= latest + 1, delay
        assert (sum(hp for frame, hp, _ in hits if frame >= shots[-1]) > 0) == (damage > 0), delay


@mobile_weapons
def test_approach(name, real):
    stage, frames, distances = duel(name, real["target"], real["table"]["range"] + 300), [], []
    for seed in range(40):
        stage.begin(seed).attack(0, 1)
        frames.append(stage.until_shot(0))
        distances.append(edge_distance(*stage.units))
    slack = 2 if name in RECORDING["attackers"] else 3  # the others were recorded on ten seeds, in one phase of orders
    assert fmean(frames) == pytest.approx(real["approach"]["shot_frame"][1], abs=slack)
    assert fmean(distances) == pytest.approx(real["approach"]["shot_distance"][1], abs=6)


@reloading_weapons
@pytest.mark.parametrize("period", [1, 8])
def test_repeating_an_attack_order_can_cancel_it(name, real, period):
    stage, damage = duel(name, real["target"], real["gap"]), 0
    for seed in range(3):
        stage.begin(seed)
        for _ in range(600 // period):
            stage.attack(0, 1)
            damage += sum(hp for _, hp, _ in stage.losses(1, period)) / 3
    assert damage == pytest.approx(real["reissue_damage"][str(period)], abs=0.14 * real["reissue_damage"]["once"])


@every_weapon
def test_range(name, real):
    least, most = real["fire_distance"]
    for gap, fires in [(most, True), (most + 1, False), (least, True), *([(least - 2, False)] if least else [])]:
        stage = duel(name, real["target"], gap)
        stage.attack(0, 1)
        assert (stage.until_shot(0, 2) is not None) == fires, gap


@pytest.mark.parametrize("name", RECORDING["splash"])
@pytest.mark.parametrize(
    ("side", "dx", "dy"), [("behind", 1, 0), ("below", 0, 1), ("above", 0, -1), ("diagonal", 1, 1)]
)
def test_splash(name, side, dx, dy):
    real = RECORDING["splash"][name]
    for low, high, damage in real[side]:
        middle = (low + high) // 2
        stage = duel(name, "Marine", real["gap"], others=[("Marine", dx * middle, dy * middle)])
        stage.world.types[stage.units[1].type].hp = 10_000
        assert sum(hp for _, hp, _ in first_attack(stage, victim=2)) == damage, middle


def test_only_a_sieged_tank_splashes_its_own_side():
    for name, real in RECORDING["splash"].items():
        x = X + at_gap(name, "Marine", real["gap"])
        stage = Stage([[name, 0, X, Y, 64], ["Marine", 0, x, Y + 22, 0], ["Marine", 1, x, Y, 0]], passive=(1, 2))
        stage.attack(0, 2)
        assert sum(hp for _, hp, _ in stage.losses(1, 15)) == real["own_unit_below"][0][2]


@pytest.mark.parametrize("chain", RECORDING["bounce"]["chains"])
def test_bounce(chain):
    stage = duel("Mutalisk", chain["target"], 72, others=[(chain["target"], *offset) for offset in chain["others"]])
    real = {number: (frame, damage) for number, frame, damage in chain["hits"]}
    for number in range(1 + len(chain["others"])):
        ours = [(frame, hp) for frame, hp, _ in first_attack(stage, victim=1 + number)]
        assert ours == [(pytest.approx(real[number][0], abs=1), real[number][1])] if number in real else ours == []


@pytest.mark.parametrize("name", RECORDING["targets"])
def test_regeneration(name):
    real, stage = RECORDING["targets"][name], Stage([[name, 0, X, Y, 0], ["Overlord", 1, 1900, 100, 0]])
    mind = stage.minds[0]
    mind.fine_hp, mind.fine_shields = 256, 0
    stage.step(256)
    assert (stage.units[0].hp - 1, stage.units[0].shields) == (
        real["hp_regen_per_256_frames"],
        real["shield_regen_per_256_frames"],
    )
