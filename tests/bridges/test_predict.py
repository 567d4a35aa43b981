import math
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

import microvolve as mv
from benchmarks.predict import armies, score, split_snapshots
from benchmarks.recorded import recording
from microvolve import SpellState, UnitState
from microvolve.bridges.prediction.prices import price_of
from microvolve.scenario.catalogue import find_unit
from tests.bridges.moments import senseless_moment, walled_map

IDLE = ("guard", "guard")


def column(kind, count, x, **more):
    spec = find_unit(kind, {})
    return [
        UnitState((x, row), kind, x, 900 + 36 * row, spec.hp, spec.shields)._replace(**more) for row in range(count)
    ]


MARINES, ZEALOTS = column("marine", 6, 900), column("zealot", 2, 1100)


def test_it_is_near_to_what_openbw_makes_of_the_snapshots():
    working, aside = split_snapshots()
    after_144, at_the_end, right_winner = score(working + aside, games=16)
    assert max(after_144, at_the_end) <= 0.045
    assert right_winner >= 0.98


def test_prices_are_those_of_the_snapshots():
    costs = recording("snapshots")["about"]["cost"]
    assert {name: price_of(find_unit(name, {})) for name in costs} == costs


def test_an_answer_depends_on_its_question_alone():
    first = mv.predict(MARINES, ZEALOTS, map_size=(2048, 2048))
    for snapshot in split_snapshots()[0][:5]:
        mv.predict(*armies(snapshot), upgrades=snapshot["upgrades"], map_size=(2048, 2048), latency=7)
    with ThreadPoolExecutor(2) as threads:
        again = list(threads.map(lambda _: mv.predict(MARINES, ZEALOTS, map_size=(2048, 2048)), range(4)))
    assert again == [first] * 4
    assert (
        first
        == mv.predict(MARINES, ZEALOTS, map_size=(2048, 2048))
        == mv.Predictor((2048, 2048)).predict(MARINES, ZEALOTS)
    )
    assert first != mv.predict(MARINES, ZEALOTS, map_size=(2048, 2048), seed=1)


def test_senseless_moments_leave_nothing_behind_them():
    predictor = mv.Predictor(**walled_map())
    moments = [each for each in map(senseless_moment, range(1, 40)) if 8 <= len(each[0][0]) <= 15]

    def answer(units, upgrades, question):
        predictor.set_upgrades(*upgrades)
        return predictor.predict(*units, **question | {"players": ("advance", "kite")})

    assert [answer(*each) for each in moments] == [answer(*each) for each in moments[::-1]][::-1]


@pytest.mark.parametrize("games", [2, 8, 12, 40])
def test_intervals_are_students_and_wilsons(games):
    """Each game is found from the means of the first few."""
    totals = [0] + [
        count * mv.predict(MARINES, ZEALOTS, games=count, frames=100).ours.value_left for count in range(1, games + 1)
    ]
    left, guess = np.diff(totals), mv.predict(MARINES, ZEALOTS, games=games, frames=100)
    low, high = stats.t.interval(0.95, games - 1, left.mean(), stats.sem(left) + 1e-12)
    assert guess.ours.value_interval == pytest.approx((max(low, 0), min(high, 1)), abs=1e-4)
    guess = mv.predict(MARINES[:5], ZEALOTS, games=games)
    wilson = stats.binomtest(round(guess.win_rate * games), games).proportion_ci(method="wilson")
    assert guess.win_interval == pytest.approx(tuple(wilson), abs=1e-4)


def test_value_is_price_times_health_and_leaves_out_what_is_not_an_army():
    extras = [UnitState("m", "spider-mine", 200, 200, 20), UnitState("h", "Hero_Tassadar", 300, 200, 80)]
    fake = UnitState("f", "zealot", 400, 200, 100, 60, effects=["hallucination"])
    guess = mv.predict([MARINES[0]._replace(hp=10), *extras, fake], ZEALOTS, frames=1)
    assert (guess.ours.units, guess.ours.value, guess.theirs.value, guess.left_out) == (1, 12.5, 200, {"Hero_Tassadar"})
    assert (guess.ours.value_left, guess.win_rate, guess.frames, guess.lead) == (1, 0, 1, 0)


def test_a_shot_that_is_under_way_lands():
    victim = UnitState("v", "scv", 1020, 900, 5)
    dragoon = UnitState("d", "dragoon", 900, 900, 100, 80, order="attack", target="v")
    just_fired, long_ago = (
        mv.predict([dragoon._replace(cooldown=left)], [victim], players=IDLE, frames=14) for left in (24, 13)
    )
    assert (just_fired.win_rate, long_ago.win_rate) == (1, 0)


def test_speed_is_kept():
    vulture, victim = (
        UnitState("a", "vulture", 600, 900, 80, order="attack", target="v"),
        UnitState("v", "scv", 1000, 900, 1),
    )
    standing, moving = (mv.predict([vulture._replace(velocity_x=speed)], [victim], players=IDLE) for speed in (0, 6.67))
    assert moving.frames < standing.frames - 4


def test_upgrades_effects_energy_and_spells_all_count():
    def lead(ours=MARINES, **more):
        return mv.predict(ours, ZEALOTS, games=32, **more).lead

    plain = lead()
    assert lead(upgrades=(["terran-infantry-weapons-3"], [])) > plain + 0.1
    assert lead(upgrades=([], ["protoss-ground-armor-3"])) < plain - 0.1
    assert lead([unit._replace(effects=["stim"]) for unit in MARINES]) > plain + 0.1
    assert lead([unit._replace(effects=["matrix"], matrix=250) for unit in MARINES]) > 0.9
    assert lead([unit._replace(effects=["maelstrom"]) for unit in MARINES]) < plain - 0.1
    assert lead(spells=[SpellState("psionic-storm", 900, 990)]) < plain - 0.1
    empty, full = (lead([*MARINES, *column("medic", 2, 860, energy=energy)]) for energy in (0, 200))
    assert full > empty + 0.05


def test_a_bunkers_passengers_fire_and_a_cloaked_unit_is_safe():
    bunker = UnitState("b", "bunker", 900, 950, 350)
    assert mv.predict([bunker, *column("marine", 4, 900, carrier="b")], ZEALOTS).win_rate == 1
    assert mv.predict([bunker], ZEALOTS).theirs.win_rate == 1
    assert mv.predict(column("dark-templar", 1, 1000), MARINES[:2]).ours.value_left == 1


def test_a_squad_has_its_parameters_though_its_first_unit_is_left_out():
    scarab, players = UnitState("s", "scarab", 100, 100, 20), (mv.Policy("attack-closest", {"period": 32}), "guard")
    first, last = (mv.Predictor((2048, 2048)) for _ in range(2))
    first.predict([scarab, *MARINES], ZEALOTS, players=players, frames=1)
    last.predict([*MARINES, scarab], ZEALOTS, players=players, frames=1)
    for predictor in (first, last):
        bot = next(iter(predictor._casts.values())).troupe.bots[0]
        assert bot.parameters[bot.squad.leader].period == 32


def test_retreat_is_a_second_question():
    vultures, dragoons = column("vulture", 2, 900), column("dragoon", 4, 1200)
    fight = mv.predict(vultures, dragoons, frames=120)
    flight = mv.predict(vultures, dragoons, frames=120, players=("march", "attack-closest"), goal=(40, 900))
    assert fight.ours.value_left < 0.5 < 0.9 < flight.ours.value_left


def test_a_cliff_keeps_zealots_from_marines():
    walkable = np.ones((256, 256), bool)
    walkable[118:124] = False
    assert mv.predict(MARINES[:2], ZEALOTS, map_size=(2048, 2048), walkable=walkable, frames=200).ours.value_left == 1
    assert mv.predict(MARINES[:2], ZEALOTS, map_size=(2048, 2048), frames=200).ours.value_left == 0


def test_a_scenario_gives_its_own_types_and_their_prices():
    scenario = mv.load_scenario("marines-5v5").but(unit_types={"giant": {"based_on": "marine", "hp": 4000}})
    guess = mv.predict([UnitState(1, "giant", 500, 500, 4000)], column("zealot", 1, 600, y=500), scenario=scenario)
    assert (guess.win_rate, guess.ours.value) == (1, 50)


def test_the_largest_armies_are_played():
    ours, theirs = (
        [UnitState((x, n), "marine", x + n // 64 * 20, 200 + n % 64 * 24, 40) for n in range(512)] for x in (800, 1060)
    )
    guess = mv.predict(ours, theirs, frames=60, games=1)
    assert guess.ours.units == 512 > guess.ours.units_left > 256


def test_a_changed_policy_or_file_takes_effect(tmp_path):
    vulture, policy, path = column("vulture", 1, 900), mv.Policy("kite"), tmp_path / "kite.json"

    def left(player):
        return mv.predict(vulture, ZEALOTS, players=(player, "attack-closest"), frames=300).ours.value_left

    policy.save(path)
    assert left(path) == (before := left(policy))
    policy.parameters["k"] = 31
    path.unlink()
    policy.save(path)
    assert left(path) == left(policy) != before


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"ours": []}, "ours: has no living unit"),
        ({"theirs": [UnitState(1, "Hero_Tassadar", 5, 5, 80)]}, "theirs: has no living unit"),
        ({"ours": [MARINES[0]._replace(x=math.nan)]}, "x must be from 0 to 4,095, not nan"),
        ({"ours": [MARINES[0]._replace(type="marnie")]}, "did you mean 'marine'"),
        ({"theirs": MARINES}, "two units have the same"),
        ({"ours": [{"id": 1}]}, "ours: must be a list of UnitState"),
        ({"upgrades": ["stim-packs"]}, "upgrades: must be a pair"),
        ({"upgrades": (["stim-pack"], [])}, "upgrades: ours: "),
        ({"upgrades": ([1], [])}, "must be a list of names"),
        ({"players": "kite"}, "players: must be a pair"),
        ({"players": ("kyte", "kite")}, "players: unknown player"),
        ({"frames": 0}, "frames: must be a whole number"),
        ({"games": 1.5}, "games: must be a whole number"),
        ({"latency": 25}, "latency: must be a whole number from 0 to 24"),
        ({"goal": (5000, 0)}, "goal: must be a whole number from 0 to 4,095"),
        ({"map_size": (100, 100)}, "map_size: must be"),
        ({"spells": [SpellState("psionic-storm", -1, 0)]}, "spells[0]: must be on the map"),
    ],
)
def test_bad_input_is_refused(changes, cause):
    with pytest.raises(mv.InputError, match=re.escape(cause)):
        mv.predict(**{"ours": MARINES, "theirs": ZEALOTS} | changes)
