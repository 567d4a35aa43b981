"""Users' own types and abilities do what their files say."""

import tomllib
from pathlib import Path

import pytest

import microvolve as mv
from microvolve.engine.model.abilities import CLOAKED, ENSNARE
from microvolve.engine.view.world import MAX_UNITS, USE
from microvolve.limits import FIRST_OWN_TECH
from tests.engine.stage import Stage

EXAMPLES = Path(__file__).parents[2] / "examples"
FANTASY = tomllib.loads((EXAMPLES / "fantasy.toml").read_text(encoding="utf-8"))


def staged(ours, theirs, players=("guard", "hold"), **keys):
    roster = {key: FANTASY[key] | keys.pop(key, {}) for key in ("unit_types", "abilities")}
    sides = {"ours": {"units": ours}, "theirs": {"units": theirs}}
    return Stage(mv.Scenario(roster | sides | {"latency": 0, "jitter": 0} | keys), players=players)


def at(kind, x, y=1000, **keys):
    return {"type": kind, "at": [x, y], **keys}


def test_a_mages_spell_costs_and_hurts_what_its_file_says():
    stage = staged([at("mage", 1000, energy=100)], [at("orc", 1200), at("orc", 1200, 1030), at("orc", 1200, 1100)])
    stage.command(0, USE, 1200, 1000, ability=FIRST_OWN_TECH)
    stage.step(30)
    assert [unit.hp for unit in stage.units[1:4]] == [75, 75, 120]
    assert stage.units[0].energy == 60


def test_a_healer_heals_unbidden():
    stage = staged([at("healer", 1000), at("knight", 1060, hp=100)], [at("orc", 1900)])
    stage.step(120)
    assert stage.units[1].hp == 160


def test_a_catapult_walks_into_range_and_its_stone_takes_time():
    stage = staged([at("catapult", 500)], [at("orc", 1000)])
    stage.attack(0, 1)
    fired = stage.until_shot(0)
    assert 1000 - 288 - 32 <= stage.units[0].x <= 1000 - 288
    assert stage.until(lambda: stage.units[1].hp < 120) - fired == pytest.approx(288 / 8, abs=4)


def test_a_rogue_cloaks_by_the_common_rules_and_is_not_fought():
    stage = staged([at("rogue", 1000, energy=200)], [at("orc", 1200)], ("attack-closest", "hold"))
    assert stage.until(lambda: not stage.units[1].alive)
    assert stage.units[0].status & CLOAKED
    assert stage.units[0].hp == 35


def test_an_effect_can_be_given_to_another_spell_for_a_time():
    frost = {"based_on": "lockdown", "affects": ["organic"], "effect": "ensnare", "duration": 80, "energy": 10}
    types = {"witch": {"based_on": "high-templar", "abilities": ["frost"]}}
    stage = staged([at("witch", 1000)], [at("orc", 1100)], abilities={"frost": frost}, unit_types=types)
    stage.command(0, USE, target=1, ability=FIRST_OWN_TECH + 1)
    began = stage.until(lambda: stage.units[1].status & ENSNARE)
    assert stage.world.types[stage.units[1].type].fine_speed == 2 * 256
    assert 73 <= stage.until(lambda: not stage.units[1].status) - began <= 80


def test_births_stop_at_the_limit_of_units_and_harm_nothing():
    summon = {"based_on": "spider-mines", "spawns": "mutalisk", "count": 8}
    swarm = {"based_on": "hallucination", "energy": 0, "count": 8, "duration": 0}
    types = {"queen-bee": {"based_on": "overlord", "abilities": ["swarm", "summon"]}}
    stage = staged(
        [at("queen-bee", 1000), at("overlord", 1000)],
        [at("orc", 100, 100)],
        abilities={"swarm": swarm, "summon": summon},
        unit_types=types,
    )
    for _ in range(MAX_UNITS // 8 + 20):
        stage.command(0, USE, target=1, ability=FIRST_OWN_TECH + 1)
        stage.until(lambda: stage.units[0].order != USE)
    assert stage.world.sides[0].living == MAX_UNITS - 1
    assert stage.outcome["ours"]["survivors"] == 2


def test_show_prints_what_a_type_really_does():
    played = mv.show(EXAMPLES / "fantasy.toml")["types_as_played"]
    assert played["catapult"]["top_speed"] == 1.5
    assert played["catapult"]["ground_weapon"]["bullet"]["speed"] == 8
    assert played["mage"]["abilities"]["fireball"]["damage"] == 45


def test_results_give_losses_by_type():
    result = mv.fight(EXAMPLES / "fantasy.toml", "advance", "advance", games=20)
    assert list(result.ours.lost_by_type) == ["knight", "healer", "mage", "rogue", "catapult"]
    assert sum(result.ours.lost_by_type.values()) == pytest.approx(result.ours.lost)
    assert result.theirs.lost_by_type == {"orc": pytest.approx(result.theirs.lost)}
    assert result.theirs.lost > 0


def test_a_users_controller_can_cast():
    ours = {"upgrades": ["psionic-storm"], "units": [at("high-templar", 1000, energy=75)]}
    fight = {"max_frames": 200, "ours": ours, "theirs": {"units": [at("marine", 1260, count=4, spacing=20)]}}
    assert mv.fight(fight, f"{EXAMPLES / 'storm_bot.py'}:stormer", "hold", games=5).wins == 5
