"""A roster's upgrades, which are sums of differences, against tables that are built with those upgrades."""

import numpy as np
import pytest

import microvolve as mv
from microvolve.compiler import plain
from microvolve.engine.model.roster import FIRST_OWN_TYPE, new_roster, set_level, set_upgrades, type_codes
from microvolve.engine.model.type_table import TypeTable
from microvolve.scenario.arsenal import Arsenal
from microvolve.scenario.catalogue import catalogue

RELATED = ("usual", "other_form", "sheltered_form", "converted_form", "launches", "by_haste")


def random_upgrades(generator):
    levels = {name: each.levels for name, each in catalogue().upgrades.items()} | dict.fromkeys(
        catalogue().abilities, 1
    )
    drawn = {name: generator.integers(highest + 1) for name, highest in levels.items()}
    return [name + f"-{level}" * (levels[name] > 1) for name, level in drawn.items() if level]


def figures(types, abilities, number):
    """All of a type that does not depend on how its table is numbered."""
    kind = types[number : number + 1].copy()
    own = abilities[kind["first_ability"][0] :][: kind["ability_count"][0]].copy()
    for field in (*RELATED, "first_ability"):
        kind[field] = 0
    kind["is_changed"] &= len(own) > 0  # a sieged tank that cannot unsiege
    own["spawns"] = kind["ground_weapon"]["on_hit"] = kind["air_weapon"]["on_hit"] = 0
    return repr(kind.tolist()), repr(own.tolist())


def test_every_type_and_form_has_the_figures_that_a_scenario_gives_it():
    generator, roster = np.random.default_rng(0), new_roster()
    for _ in range(3):  # so that levels also go down
        upgrades = [[*random_upgrades(generator), "mind-control", "ensnare"] for _ in range(2)]
        for side in range(2):
            set_upgrades(roster, side, upgrades[side])
    names = type_codes({})
    table = TypeTable([Arsenal("", each, {}) for each in upgrades], [(s, n) for s in (0, 1) for n in names], "all")
    wanted, found = table.fill(), (plain(roster.types), plain(roster.abilities))
    for side in range(2):
        for name, code in names.items():
            one, other = wanted[0][table.number(side, name)], found[0][roster.numbers[side, code]]
            pairs = {(one[link], other[link]) for link in ("usual", "converted_form", "sheltered_form")}
            pairs |= {(one["by_haste"][0], other["by_haste"][0])}
            if one["other_form"] != one["usual"]:
                pairs |= {(one["other_form"], other["other_form"])}
            for number, its_number in pairs - {(-1, -1)}:
                assert figures(*wanted, number) == figures(*found, its_number), name


def test_a_level_that_does_not_exist_is_refused_and_changes_nothing():
    roster = new_roster()
    before = plain(roster.types).tobytes()
    assert not any(set_level(roster, *bad) for bad in [(2, 0, 1), (0, -1, 1), (0, 128, 1), (0, 0, 4), (0, 16, 2)])
    with pytest.raises(mv.InputError, match="two levels"):
        set_upgrades(roster, 0, ["u-238-shells", "zerg-carapace-1", "zerg-carapace-2"])
    assert plain(roster.types).tobytes() == before


def test_own_types_are_numbered_after_bwapis_and_take_upgrades():
    own = mv.load_scenario("marines-5v5").but(unit_types={"guard": {"based_on": "marine", "hp": 77}}).own_types
    roster = new_roster(own)
    set_upgrades(roster, 1, ["u-238-shells"])
    kinds = [roster.types[roster.numbers[side, FIRST_OWN_TYPE]] for side in range(2)]
    assert [(kind.hp, kind.ground_weapon.range) for kind in kinds] == [(77, 128), (77, 160)]
