import json
from pathlib import Path

import pytest

import microvolve as mv
from microvolve.scenario.catalogue import find_unit
from tests.fixtures.scenarios import duel, group, side

RECORDED = json.loads((Path(__file__).parents[2] / "recordings" / "attacks.json").read_text())
MORE = json.loads((Path(__file__).parents[2] / "recordings" / "abilities.json").read_text())


def with_upgrades(unit, *upgrades, **keys):
    return mv.Scenario(duel(side(group(unit), upgrades=list(upgrades)), **keys)).armies[0][0].kind


@pytest.mark.parametrize("name", RECORDED["targets"])
def test_figures_match_the_real_engines_tables(name):
    unit, real = find_unit(name), RECORDED["targets"][name]
    for key in ("hp", "shields", "size", "flyer", "box", "sight"):
        assert getattr(unit, key) == real[key], key
    assert (unit.armor, unit.regenerates) == (real["armour"], real["hp_regen_per_256_frames"] > 0)
    for layer in ("ground", "air"):
        weapon, attack = getattr(unit, f"{layer}_weapon"), RECORDED["attackers"][name].get(layer)
        assert bool(weapon) == bool(attack)
        for key in ("damage", "cooldown", "damage_type", "min_range", "range", "attack_angle") if weapon else ():
            assert getattr(weapon, key) == attack["table"][key], key


@pytest.mark.parametrize("name", ["SiegeTankSieged", "Terran_Siege_Tank_Siege_Mode", "siege tank SIEGED"])
def test_spellings(name):
    assert find_unit(name).name == "siege-tank-sieged"


@pytest.mark.parametrize("name", MORE["attackers"])
def test_the_rest_of_the_rosters_weapons_match_the_real_engines_tables(name):
    unit = find_unit(name)
    assert {field.removesuffix("_weapon") for field in unit.weapons} == set(MORE["attackers"][name])
    for layer, attack in MORE["attackers"][name].items():
        weapon = getattr(unit, f"{layer}_weapon")
        for key in ("damage", "damage_type", "min_range", "range"):
            assert getattr(weapon, key) == attack["table"][key], key
        assert weapon.cooldown == max(attack["table"]["cooldown"], 2)


@pytest.mark.parametrize("name", ["nuclear-missile", "Zerg_Egg_Morph", "scarab", "interceptor"])
def test_what_cannot_start_a_fight_is_refused_by_name(name):
    with pytest.raises(mv.InputError, match=r"ours.units\[0\].type"):
        with_upgrades(name)


@pytest.mark.parametrize(
    ("unit", "upgrade", "changes"),
    [
        ("marine", "u-238-shells", {"ground_weapon.range": 160, "air_weapon.range": 160, "acquisition": 160}),
        ("hydralisk", "grooved-spines", {"ground_weapon.range": 160, "air_weapon.range": 160, "acquisition": 160}),
        ("dragoon", "singularity-charge", {"ground_weapon.range": 192, "air_weapon.range": 192, "acquisition": 192}),
        ("goliath", "charon-boosters", {"air_weapon.range": 256, "acquisition": 288}),
        ("vulture", "ion-thrusters", {"speed": 10, "acceleration": 0.7812, "turn_rate": 80}),
        ("overlord", "pneumatized-carapace", {"speed": 3.332, "acceleration": 0.2109, "turn_rate": 40}),
        ("scout", "gravitic-thrusters", {"speed": 6.668, "acceleration": 0.375, "turn_rate": 60}),
        ("zergling", "metabolic-boost", {"strides": [3.332, 12, 13.5, 7.5, 9, 10.5, 3.332]}),
        ("hydralisk", "muscular-augments", {"strides": [3.332, 3.332, 3.332, 9, 9, 9, 3.332]}),
        ("ultralisk", "anabolic-synthesis", {"strides": [3.332, 9, 6, 4.5, 3.332, 10.5, 12, 10.5, 12, 10.5]}),
        ("zealot", "leg-enhancements", {"strides": [6]}),
        ("zergling", "adrenal-glands", {"ground_weapon.cooldown": 5}),
        ("ultralisk", "chitinous-plating", {"armor": 3}),
        ("ghost", "ocular-implants", {"sight": 352}),
        ("overlord", "antennae", {"sight": 352}),
        ("scout", "apial-sensors", {"sight": 352}),
        ("zealot", "Protoss_Ground_Weapons 3", {"ground_weapon.damage": 11}),
        ("goliath", "terran-vehicle-weapons-2", {"ground_weapon.damage": 14, "air_weapon.damage": 14}),
        ("zergling", "zerg-carapace", {"armor": 1}),
        ("dragoon", "protoss-plasma-shields-2", {"shield_armor": 2}),
        ("ghost", "u-238-shells", {}),
        ("wraith", "terran-vehicle-plating-3", {}),
        ("scv", "terran-infantry-weapons-3", {}),
    ],
)
def test_an_upgrade_changes_just_what_it_does_in_the_game(unit, upgrade, changes):
    def figures(kind):
        armed = {f"{field}.{key}": value for field, weapon in kind.weapons.items() for key, value in weapon}
        return kind.model_dump(exclude={*kind.weapons, "halt_distance", "speed_boost", "abilities"}) | armed

    before, after = figures(find_unit(unit)), figures(with_upgrades(unit, upgrade))
    changed = {key: value for key, value in after.items() if value != before[key]}
    assert changed == {key: pytest.approx(value, abs=5e-4) for key, value in changes.items()}


def test_upgrades_belong_to_one_side_and_reach_types_based_on_the_unit():
    types = {"archer": {"based_on": "marine", "range": 200}, "ranger": {"based_on": "archer", "hp": 9}}
    scenario = duel(side(group("ranger"), upgrades=["u-238-shells"]), group("ranger", (900, 500)), unit_types=types)
    ours, theirs = (army[0].kind for army in mv.Scenario(scenario).armies)
    assert (ours.ground_weapon.range, theirs.ground_weapon.range, theirs.acquisition, theirs.hp) == (232, 200, 200, 9)
    assert find_unit("marine").ground_weapon.range == 128
