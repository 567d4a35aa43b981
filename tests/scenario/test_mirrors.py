"""A scenario and its reflection start alike, so a mirrored fight favours neither end."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some

import microvolve as mv
from microvolve.scenario.loading import built_in_scenarios
from tests.fixtures.scenarios import duel, group, starts

MAP_PX = 2048
SQUARE = {"square": {"based_on": "marine", "box": [9, 9, 9, 9]}}  # stock boxes are a pixel off centre


def places(ours, theirs, **keys):
    scenario = duel(group("square", ours, **keys), group("square", theirs, **keys), unit_types=SQUARE, jitter=0)
    (units,) = starts(scenario, 1)
    return units[["side", "x", "y"]].tolist()


@given(
    count=some.integers(1, 14) | some.just([2, 9]),
    columns=some.integers(1, 5),
    spacing=some.sampled_from([0, 7, 18, 35]),
    axis=some.sampled_from([0, 1]),
    enemy=some.sampled_from([(1500, 1300), (1100, 300), (200, 1700)]),
)
def test_a_reflected_scenario_starts_at_the_reflected_places(count, columns, spacing, axis, enemy):
    def reflected(point):
        return tuple(MAP_PX - each if number == axis else each for number, each in enumerate(point))

    keys = {"count": count, "columns": columns, "spacing": spacing}
    given, mirrored = places((700, 900), enemy, **keys), places(reflected((700, 900)), reflected(enemy), **keys)
    assert sorted((side, *reflected(point)) for side, *point in given) == sorted(mirrored)


def test_a_fixed_count_is_numbered_from_the_top_left_at_either_end():
    theirs = [(y, x) for side, x, y in places((700, 900), (1500, 1300), count=7) if side == 1]
    assert theirs == sorted(theirs)


@pytest.mark.parametrize(
    ("player", "kind", "keys"),
    [
        ("attack-closest", "marine", {"count": 5}),
        ("no-overkill", "dragoon", {"count": 4, "columns": 1, "spacing": 20}),
    ],
    ids=["part-filled row", "overlapping"],
)
def test_a_mirrored_fight_is_even(player, kind, keys):
    scenario = duel(*(group(kind, (x, 1024), **keys) for x in (724, 1324)))
    result = mv.fight(scenario, player, player, games=2000)
    assert result.wins / (result.wins + result.losses) == pytest.approx(0.5, abs=0.06)


def test_built_in_mirrors_swap_ends_unless_a_paper_fixes_them():
    fixed = []
    for name in built_in_scenarios():
        scenario = mv.load_scenario(name)
        ours, theirs = (np.sort([soldier.kind.name for soldier in army]).tolist() for army in scenario.armies)
        if ours == theirs and not scenario.file.swap_ends:
            fixed.append(name)
    assert fixed == ["dragoons-12v12", "dragoons-36v36"]
