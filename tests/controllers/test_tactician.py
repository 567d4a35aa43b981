"""The untuned tactician in small fights that each call for one of its rules."""

import re
from pathlib import Path

import numpy as np
import pytest

import microvolve as mv
from benchmarks import contests, recorded
from benchmarks.ablation import SWITCHES
from microvolve.controllers.built_in import tactician
from microvolve.controllers.built_in.tactician import reasons
from microvolve.controllers.built_in.tactician.upgrading import upgrade
from microvolve.games.fight import pair
from microvolve.scenario.catalogue import catalogue
from tests.engine.stage import Stage
from tests.fixtures.scenarios import duel, group, side

NEAR, FAR = (600, 1024), (1200, 1024)
CORRIDOR = {"walls": [[900, 0, 1030, 992], [900, 1056, 1030, 2048]]}


def play(scenario, opponent="advance", games=20, **parameters):
    return mv.fight(scenario, mv.Policy("tactician", parameters), opponent, games=games, seed=3, threads=1)


def reasons_given(scenario, opponent, **parameters):
    pairing = pair(scenario, mv.Policy("tactician", parameters), opponent)
    match, batch, given = pairing.new_match(), pairing.batch(1, [0]), set()
    batch.play(match, frames=0)
    for _ in range(900):
        batch.play_on(match, 1)
        given.update(np.asarray(match.bots[0].squad.members)["reason"].tolist())
    return given


@pytest.mark.parametrize(("ours", "theirs", "count"), contests.DUELS)
def test_a_lone_gunner_kites_what_it_outruns_to_death(ours, theirs, count):
    assert play(contests.duel(ours, theirs, count)).win_rate >= 0.85


def test_a_walled_in_enemy_is_left_for_those_that_can_be_reached():
    cell = [[960, 960, 1088, 1000], [960, 1048, 1088, 1088], [960, 1000, 1000, 1048], [1048, 1000, 1088, 1048]]
    drones = side(group("drone", (1024, 1024)), group("drone", (1700, 1024), count=3))
    fight = duel(group("zergling", NEAR, count=8), drones, map={"walls": cell}, jitter=0, max_frames=1200)
    assert play(fight, "hold", games=4).theirs.lost == 3


def test_an_outnumbered_squad_goes_to_a_choke_and_holds_it():
    ours, theirs = group("zealot", (750, 1024), count=2, columns=1), group("zergling", (1800, 1024), count=10)
    fight = duel(ours, theirs, map=CORRIDOR)
    stage = Stage(mv.Scenario(fight), players=("tactician", "advance"))
    for _ in range(2):  # before the Zerglings come, and well into the fight
        stage.step(130)
        assert all(unit.alive and 880 < unit.x < 1030 and 992 < unit.y < 1056 for unit in stage.units[:2])
    assert play(fight).theirs.lost > play(fight, choke_reach=0, lie_in_wait=0).theirs.lost + 1.5
    assert play(fight, choke_stand=107, leash=0, choke_patience=424, wounded=1.07).win_rate >= 0.3  # as evolved


def test_raiders_kill_the_workers_and_live():
    raid = {"kill": ["scv"], "kills": 6, "leave": {"at": [400, 600], "radius": 192}}
    ours = side(group("mutalisk", (400, 600), count=6), objective=raid)
    theirs = side(
        group("scv", (1250, 1024), count=12, columns=1, spacing=40),
        group("missile-turret", (1400, 800), count=4, spacing=64),
        group("goliath", (1500, 800), count=3),
    )
    result = play(duel(ours, theirs, max_frames=1500), "hold")
    assert result.win_rate >= 0.9
    assert result.ours.lost < 1


def test_enemies_far_from_where_their_army_started_are_found_under_fog():
    probes = side(group("probe", (1700, 300)), group("probe", (1700, 1700)))
    assert play(duel(group("wraith", count=2), probes, fog=True, max_frames=6000), "hold", games=4).win_rate == 1


def army(kind, at=NEAR, upgrades=(), **keys):
    return side(group(kind, at, **keys), upgrades=list(upgrades))


ZEALOTS = army("zealot", FAR, count=4)
CALLS_FOR = {
    "LEAVING_SPELL SHAKING_OFF": ("hydras-storm", "advance", {}),
    "SIDESTEPPING ESCORTING HUNTING": ("marines-lurkers", "advance", {}),
    "SWEEPING": ("siege-line", "guard", {}),
    "CASTING": ("storm-hydras", "advance", {}),
    "LAYING LURING": ("vulture-mines", "advance", {}),
    "BOARDING HOVERING_OVER CARRYING KEEPING_SAFE": ("reaver-drop", "attack-closest", {}),
    "GOING_TO_POST AT_POST": ("ramp-hold", "advance", {}),
    "DUCKING": (duel(army("mutalisk", count=4), army("marine", FAR, count=6)), "advance", {"duck": 2}),
    "SCATTERING": (duel(army("zergling", count=10), army("reaver", FAR, ammo=5)), "advance", {}),
    "SHUNNING": (duel(army("vulture", count=2), army("dark-templar", FAR)), "attack-closest", {}),
    "STALKING DEPLOYING PACKING": (
        duel(army("lurker", count=2), side(group("probe", (1000, 1024)), group("probe", (1900, 1900)))),
        "hold",
        {},
    ),
    "RISING": (duel(army("hydralisk", upgrades=["burrowing"], state="burrowed"), ZEALOTS), "advance", {}),
    "REPAIRING": (duel(side(group("goliath", NEAR, hp=60), group("scv", (540, 1024))), ZEALOTS), "guard", {}),
    "SCANNING": (
        duel(
            side(group("marine", NEAR, count=6), group("comsat-station", (300, 1024), energy=200)),
            army("dark-templar", FAR),
        ),
        "attack-closest",
        {},
    ),
}


@pytest.mark.parametrize("names", CALLS_FOR)
def test_a_fight_that_calls_for_a_rule_brings_it_into_play(names):
    scenario, opponent, parameters = CALLS_FOR[names]
    given = reasons_given(scenario, opponent, **parameters)
    assert [name for name in names.split() if getattr(reasons, name) not in given] == []


@pytest.mark.parametrize(
    ("fight", "without"),
    [
        ("storm-hydras", {"cast_worth": 8, "cast_reach": -128}),
        ("vulture-mines", {"mine_reach": 0}),
        ("reaver-drop", {"lift_margin": -128, "lift_health": 0}),
    ],
)
def test_the_rule_that_a_hard_fight_is_about_pays(fight, without):
    assert play(fight, games=60).theirs.lost > 1.1 * play(fight, games=60, **without).theirs.lost


def test_there_are_a_dozen_hard_fights_and_a_plain_chase_loses_each():
    rates = [mv.fight(name, "attack-closest", "attack-closest", games=4).win_rate for name in contests.hard_fights()]
    assert len(rates) == 12
    assert max(rates) <= 0.25


def test_the_ablation_switches_off_parameters_that_exist():
    assert {name for each in SWITCHES.values() for name in each} <= mv.Policy("tactician").parameters.keys()


def test_its_code_names_no_unit():
    names = "|".join(f'"{name}"' for name in catalogue().units)
    for path in Path(tactician.__file__).parent.rglob("*.py"):
        assert not re.search(f"{names}|scenario\\.catalogue", path.read_text(encoding="utf-8")), path


def test_a_policy_with_only_the_first_parameters_keeps_its_values_and_leaves_out_the_later_rules():
    stored = recorded.recording("transfer")["champions"][0]["policy"]
    loaded = mv.Policy.from_dict(stored).parameters
    assert len(stored["parameters"]) == 36
    assert loaded.items() >= stored["parameters"].items()
    assert (loaded["rotation"], loaded["walker_stride"], loaded["shake_off"]) == (0, 1, 0)
    assert upgrade({"press": 0.5}) == {"press": 0.5}
