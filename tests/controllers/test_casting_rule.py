"""The casting rule that ECSL and the Bayesian controller can evolve."""

import numpy as np
import pytest

import microvolve as mv
from tests.fixtures.scenarios import duel, group, side

pytestmark = pytest.mark.parametrize("name", ["ecsl", "bayesian"])


def storms(name, victims, **numbers):
    """How many Storms a High Templar casts at some Overlords that are in range from the start."""
    ours = side(group("high-templar", (500, 500), energy=100), upgrades=["psionic-storm"])
    fight = duel(ours, group("overlord", (700, 500), count=victims, spacing=8), max_frames=40)
    return len(mv.replay(fight, mv.Policy(name, numbers), "hold").recording.casts)


def test_off_it_casts_as_the_scripts_do_and_on_it_weighs_the_gain(name):
    """A Storm takes 112 health from each victim, for 75 energy."""
    assert [storms(name, victims) for victims in (1, 2)] == [0, 1]
    assert [storms(name, victims, cast_worth=1) for victims in (1, 2)] == [1, 1]
    assert [storms(name, victims, cast_worth=4) for victims in (2, 3)] == [0, 1]


def test_while_it_is_off_its_other_numbers_change_nothing(name):
    other = mv.Policy(name, {"cast_friendly_fire": 0, "cast_reach": 240, "cast_lead": 30})
    games = (mv.fight("storm-hydras", player, games=4).per_game for player in (name, other))
    assert np.array_equal(*games)


def test_it_is_searched_only_where_a_unit_has_a_spell(name):
    for scenario, expected in (("storm-hydras", ["cast_worth (high-templar)"]), ("vultures-5v6", [])):
        with mv.Evaluator(scenario, name) as evaluator:
            assert [each for each in evaluator.names if each.startswith("cast_worth")] == expected
