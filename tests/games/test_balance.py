import json
import math
from itertools import pairwise

import pytest

import microvolve as mv
from microvolve.games.balance import resized
from tests.fixtures.scenarios import duel, group, side


def marines(ours, theirs, **keys):
    return duel(group("marine", (700, 1024), count=ours), group("marine", (1300, 1024), count=theirs), **keys)


@pytest.mark.parametrize("written", [2, 8, 30])
def test_a_mirror_match_breaks_even_against_an_army_of_its_own_size(written):
    even = mv.balance(marines(8, written), "attack-closest", "attack-closest")
    low, high = (end * written for end in even.interval)
    assert 7 < low <= even.factor * written <= high < 9
    assert even.factor * written == pytest.approx(8, abs=0.3)


def test_a_better_player_breaks_even_against_more():
    better, worse = (mv.balance("vultures-vs-zealots", each, "advance", games=16) for each in ("kite", "hold"))
    assert better.interval[0] > worse.interval[1]


def test_a_player_that_never_wins_gets_less_than_one_unit():
    hopeless = duel(group("zealot", (700, 1024)), group("mutalisk", (900, 1024), count=3))
    assert mv.balance(hopeless, "advance", games=8).factor == 0.5 / 3


def test_a_player_that_beats_all_that_fits_has_no_upper_end():
    types = {"giant": {"based_on": "ultralisk", "box": [40] * 4}}
    sides = group("mutalisk", (70, 70), count=4), group("giant", (200, 200), spacing=0, hp=1)
    even = mv.balance(duel(*sides, unit_types=types, map={"size": [400, 400]}), "attack-closest", "hold", games=8)
    assert even.interval[1] == math.inf
    assert even.factor == max(even.results) > 1
    assert json.loads(json.dumps(even.to_dict(), allow_nan=False))["interval"][1] is None


def test_armies_keep_their_mix_and_only_grow():
    theirs = side(
        group("marine", (900, 900), count=10), group("medic", (900, 1100), count=[1, 3]), group("ghost", (1100, 900))
    )
    scenario = mv.Scenario(duel(group("zealot", (200, 900)), theirs))
    armies = [{each.type: each.count for each in resized(scenario, size).file.theirs.units} for size in range(1, 29)]
    assert armies[13] == {"marine": [10, 10], "medic": [1, 3], "ghost": [1, 1]}
    assert armies[27] == {"marine": [20, 20], "medic": [2, 6], "ghost": [2, 2]}
    assert all(larger[name] >= count for smaller, larger in pairwise(armies) for name, count in smaller.items())


def test_the_command_prints_the_factor(microvolve):
    arguments = "balance", "marines-5v5", "--ours", "attack-closest", "--games", 20
    factor = json.loads(microvolve(*arguments, "--json").stdout)["factor"]
    assert f"{factor:.2f} times the enemy's 5" in microvolve(*arguments).stdout
