"""Names as players say them. A real name is known as such, and a suggestion is right or absent."""

import re
from itertools import product

import pytest

import microvolve as mv
from microvolve.controllers.registry import CONTROLLER_NAMES
from microvolve.names import fold
from microvolve.scenario.catalogue import catalogue, find_unit, find_upgrade, vocabulary
from microvolve.scenario.loading import built_in_scenarios
from tests.fixtures.scenarios import duel, group, side

UNITS = {
    "lings": "zergling",
    "Zerglings": "zergling",
    "goons": "dragoon",
    "muta": "mutalisk",
    "SCVs": "scv",
    "BCs": "battlecruiser",
    "tanks": "siege-tank",
    "sieged tanks": "siege-tank-sieged",
    "sunken colonies": "sunken-colony",
}
UPGRADES = {
    "dragoon range": ("singularity-charge", 1),
    "Goon Range upgrade": ("singularity-charge", 1),
    "zergling speed": ("metabolic-boost", 1),
    "ling attack speed": ("adrenal-glands", 1),
    "hydra range": ("grooved-spines", 1),
    "hydra speed": ("muscular-augments", 1),
    "overlord vision": ("antennae", 1),
    "U-238": ("u-238-shells", 1),
    "ultra armour": ("chitinous-plating", 1),
    "+1 ultra armour": ("zerg-carapace", 1),
    "chitinous-plating-1": ("chitinous-plating", 1),
    "+2 carapace": ("zerg-carapace", 2),
    "muta attack +3": ("zerg-flyer-attacks", 3),
    "infantry weapons level 2": ("terran-infantry-weapons", 2),
    "vehicle armor 2": ("terran-vehicle-plating", 2),
    "zealot weapons": ("protoss-ground-weapons", 1),
}


def refusal(find, text):
    with pytest.raises(mv.InputError) as caught:
        find(text)
    return str(caught.value)


def suggestions(find, text):
    return re.findall("'(.*?)'", refusal(find, text).partition("did you mean")[2])


@pytest.mark.parametrize(("said", "name"), UNITS.items())
def test_a_units_nickname_works_wherever_its_name_does(said, name):
    assert mv.Scenario(duel(group(said))).armies == mv.Scenario(duel(group(name))).armies
    assert mv.Policy("kite", by_type={said: {"k": 2}}) == mv.Policy("kite", by_type={name: {"k": 2}})
    assert mv.show(said) == mv.show(name)


@pytest.mark.parametrize(("said", "meant"), UPGRADES.items())
def test_an_upgrade_is_known_by_what_it_does(said, meant):
    assert find_upgrade(said) == meant
    assert mv.show(said) == mv.show(meant[0])


def test_every_name_and_nickname_leads_to_its_own_thing():
    words = vocabulary()._words
    for name in vocabulary().full_unit_names.values():
        assert {vocabulary().unit(each) for each in (name, *words.unit_nicknames.get(name, []))} == {name}
    for name in vocabulary().full_upgrade_names.values():
        assert {vocabulary().upgrade(each) for each in (name, *words.upgrade_nicknames.get(name, []))} == {(name, 1)}
    assert set(words.unit_nicknames) <= set(vocabulary().full_unit_names)
    assert set(words.upgrade_nicknames) <= set(vocabulary().full_upgrade_names)
    assert {mv.show(name)["kind"] for name in CONTROLLER_NAMES} == {"player"}


@pytest.mark.parametrize(
    ("find", "said", "name"),
    [
        (find_unit, "Terran_Nuclear_Missile", "nuclear-missile"),
        (find_unit, "Mineral_Field", "mineral-field"),
        (find_upgrade, "Nuclear_Strike", "nuclear-strike"),
        (find_upgrade, "archon warp", "archon-warp"),
    ],
)
def test_a_real_name_that_is_not_modelled_is_known_as_such(find, said, name):
    for each in (find, mv.show):
        assert re.fullmatch(f"{name} .* microvolve does not model", refusal(each, said))


def test_a_name_of_the_other_kind_is_known_as_such():
    assert refusal(find_unit, "dragoon range") == "'dragoon range' is an upgrade, not a unit"
    assert refusal(find_upgrade, "lings") == "'lings' is a unit, not an upgrade"


@pytest.mark.parametrize("name", ["tank", "ling", "bunker", "storm"])
def test_a_users_own_type_may_have_a_nickname_for_its_name(name):
    scenario = mv.Scenario(duel(side(group(name)), unit_types={name: {"based_on": "marine"}}))
    policy = mv.Policy("kite", by_type={name: {"k": 2}}, unit_types=[name])
    assert scenario.armies[0][0].kind.stock_name == "marine"
    assert mv.Policy.from_dict(policy.to_dict()).set_number(scenario.armies[0][0].kind, None) == 1


@pytest.mark.parametrize(
    ("find", "names"),
    [
        (find_unit, catalogue().units),
        (find_upgrade, catalogue().upgrades),
        (mv.load_player, CONTROLLER_NAMES),
        (mv.load_scenario, built_in_scenarios()),
    ],
    ids=["units", "upgrades", "players", "scenarios"],
)
def test_a_slip_of_the_fingers_gets_the_name_that_was_meant(find, names):
    for name in (name for name in names if len(name) > 3):
        first, second, third, *rest = fold(name)
        for slip in ([first, third, second], [first, second, second, third], [first, "q", third], [first, third]):
            typed = "".join(slip + rest)
            assert typed == fold(name) or suggestions(find, typed) == [name]


def test_a_name_of_nothing_that_we_have_gets_no_suggestion():
    for text in ("marauder", "stalker", "roach", "viking", "hellion", "baneling", "knight", "king", "archer", "x"):
        assert suggestions(find_unit, text) == suggestions(mv.show, text) == []
    phrases = map(
        " ".join,
        product(
            (name for name, unit in catalogue().units.items() if not unit.building),
            ("range", "speed", "sight", "armor"),
        ),
    )
    for text in ("combat-shield", "blink", "+1 attack", "ground armor", *phrases):
        assert vocabulary().upgrade(text) or suggestions(find_upgrade, text) == [], text
    assert not vocabulary().upgrade("ground armor")
    assert suggestions(mv.load_player, "attack-strongest") == []


def test_the_start_of_a_name_gets_all_that_it_could_be():
    assert suggestions(mv.load_player, "attack") == ["attack-closest", "attack-weakest"]
