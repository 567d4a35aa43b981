"""Units left to themselves, against guard.json."""

from collections import Counter
from statistics import fmean

import pytest

from benchmarks.recorded import recording
from microvolve.engine.geometry import gap as edge_distance
from microvolve.engine.view.world import ATTACK, ATTACK_MOVE, HOLD
from tests.engine.stage import Stage, at_gap

REAL = recording("guard")
X, Y = 1000, 1000


def facing_a_goliath(name, gap, kind="Goliath"):
    return Stage([[name, 0, X, Y, 64], [kind, 1, X + at_gap(name, kind, gap), Y, 192]], passive=[1])


@pytest.mark.parametrize("name", REAL["engage"])
def test_engaging(name):
    real = REAL["engage"][name]
    for case, kind in (("idle", "Goliath"), ("idle_vs_air", "Wraith"), ("hold", "Goliath")):
        for extra in (0, 1) if case in real else ():
            stage = facing_a_goliath(name, real[case] + extra, kind)
            if case == "hold":
                stage.command(0, HOLD)
            assert (stage.until_shot(0, 80) is not None) == (extra == 0), (case, extra)


@pytest.mark.parametrize(
    "name", [name for name, real in REAL["engage"].items() if real.get("attack_move_passed_by") == 0]
)
def test_an_attack_move_notices_late(name):
    gaps = []
    for extra in range(0, 480, 11):
        stage = facing_a_goliath(name, 300 + extra)
        stage.command(0, ATTACK_MOVE, 2000, Y)
        stage.until(lambda stage=stage: stage.units[0].order == ATTACK)
        gaps.append(edge_distance(*stage.units))
    assert fmean(gaps) == pytest.approx(REAL["engage"][name]["attack_move"][1], abs=12)


def test_reaction_to_an_enemy_in_range():
    stage = facing_a_goliath("Vulture", 100)
    delays = [stage.begin(seed).until(lambda: stage.units[0].order == ATTACK) for seed in range(300)]
    assert set(delays) == set(map(int, REAL["delay"]["enemy_in_range"]))
    assert fmean(delays) == pytest.approx(REAL["delay"]["enemy_in_range_mean"], abs=1)


def sniped(victim, others=(), sniper="Ghost", distance=230, before=None):
    """A stage just after one hit on the victim, which is unit 1. The sniper is leaving."""
    rows = [
        [sniper, 0, X - distance, Y, 64],
        [victim, 1, X, Y, 0],
        *([kind, 1, X + dx, Y + dy, 0] for kind, dx, dy in others),
    ]
    stage = Stage(rows, tiles=(128, 64))
    for number in range(1, len(rows)):
        stage.world.types[stage.units[number].type].acquisition = 0
    if before:
        before(stage)
    stage.attack(0, 1)
    stage.until(lambda: stage.units[1].hurt_frame == stage.frame)
    stage.units[0].cooldown = 999
    return stage


def responders(stage, frames):
    stage.step(frames)
    return [unit.target == 0 for unit in stage.units[2:]]


@pytest.mark.parametrize("name", ["Zealot", "Zergling", "Vulture", "Dragoon", "Mutalisk"])
@pytest.mark.parametrize(("side", "dx", "dy"), [("right", 1, 0), ("below", 0, 1), ("above", 0, -1), ("diagonal", 1, 1)])
def test_reach_of_the_call_for_help(name, side, dx, dy):
    offset = REAL["help"]["max_offset"][name][side]
    assert responders(sniped("Marine", [(name, dx * offset, dy * offset)]), 12) == [True]
    assert responders(sniped("Marine", [(name, dx * (offset + 1), dy * (offset + 1))]), 12) == [False]


def test_who_answers_the_call():
    cases = REAL["help"]["cases"]
    assert responders(sniped("Marine", [("SCV", 60, 0)]), 12) == [cases["worker"]]
    assert responders(sniped("SCV", [("Zealot", 60, 0)]), 12) == [cases["victim_is_worker"]]
    for case, order in (("on_hold", (HOLD,)), ("on_move", (1, 2000, Y)), ("on_attack_move", (ATTACK_MOVE, 2000, Y))):
        stage = sniped("Marine", [("Zealot", 60, 0)], before=lambda stage, order=order: stage.command(2, *order))
        assert responders(stage, 12) == [cases[case]], case


@pytest.mark.parametrize(("spacing", "count"), REAL["help"]["pull"].items())
def test_the_call_is_not_passed_on(spacing, count):
    stage = sniped("Vulture", [("Vulture", int(spacing) * number, 0) for number in range(1, 6)])
    assert 1 + sum(responders(stage, 30)) == count


@pytest.mark.parametrize(("case", "distance"), REAL["flee"].items())
def test_flight(case, distance):
    victim, *_, sniper = case.split()
    hold = (lambda stage: stage.command(1, HOLD)) if "on hold" in case else None
    stage = sniped(victim, sniper=sniper, distance=130, before=hold)
    stage.step(200)
    assert stage.units[1].x - X == distance


@pytest.mark.parametrize("case", REAL["pick"])
def test_choice_of_target(case):
    real = REAL["pick"][case]
    rows = [[real["unit"], 0, X, Y, 64], *([kind, 1, X + dx, Y + dy, 0] for kind, dx, dy, *_ in real["enemies"])]
    stage, picks = Stage(rows, passive=range(1, len(rows))), Counter()
    for seed in range(100):
        stage.begin(seed)
        if real["state"] == "hold":
            stage.command(0, HOLD)
        stage.until_shot(0)
        picks[str(stage.units[0].target - 1)] += 1
    assert dict(picks) == pytest.approx(real["first_target"], abs=0 if len(real["first_target"]) == 1 else 20)


@pytest.mark.parametrize("how", ["idle", "ordered"])
def test_only_a_self_chosen_target_is_given_up_when_it_leaves(how):
    stage = Stage([["Dragoon", 0, X, Y, 64], ["Goliath", 1, X + 140, Y, 64], ["Marine", 1, X, Y + 148, 0]], passive=[2])
    stage.units[1].cooldown = 9999
    if how == "ordered":
        stage.attack(0, 1)
    stage.until_shot(0)
    stage.step(40)
    assert stage.units[0].target == 1
    stage.move(1, 2000, Y)
    switched = stage.until(lambda: stage.units[0].target == 2, 200) is not None
    assert switched == bool(REAL["switch"][how]["first_leaves"]["switched"])


def test_a_provoked_chaser_never_turns_back():
    stage = sniped("Zealot", sniper="Vulture", distance=-150)
    stage.move(0, 4000, Y)
    stage.step(740)
    assert stage.units[1].x > 3800
