"""Each key of a scenario does in a game what it says."""

import math
from itertools import combinations

import numpy as np
import pytest
import tomlkit

import microvolve as mv
from tests.engine.stage import Stage
from tests.fixtures.scenarios import duel, group, match_after, side, starts, units_of

IN_RANGE = 500, 500


def places(units):
    return list(zip(units["x"].tolist(), units["y"].tolist(), strict=True))


def test_groups_stand_in_centred_rows_facing_the_enemy():
    scenario = duel(group(count=5, columns=3, spacing=40), jitter=0)
    units = units_of(match_after(scenario))
    assert places(units) == [(360, 480), (400, 480), (440, 480), (380, 520), (420, 520), (900, 500)]
    assert units["heading"].tolist() == [64] * 5 + [192]


def test_the_papers_layouts():
    vultures, zealots = mv.load_scenario("vultures-vs-zealots").armies
    assert [unit.at for unit in vultures] == [(512 + 48 * step, 512) for step in range(-2, 3)]
    assert {unit.at for unit in zealots} == {
        (1536 + 112 * x, 1536 + 112 * y) for x in range(-2, 3) for y in range(-2, 3)
    }
    assert [unit.at for unit in mv.load_scenario("vultures-5v6").armies[1]] == [(904 + 48 * n, 1536) for n in range(6)]


def test_units_asked_to_start_on_one_point_are_placed_apart():
    for units in starts(duel(group("dragoon", count=10, spacing=0)), 5):
        for one, other in combinations(places(units), 2):
            assert max(abs(one[0] - other[0]), abs(one[1] - other[1])) >= 32


def test_flyers_may_start_over_walls():
    scenario = duel(group("wraith"), map={"walls": [[300, 400, 500, 600]]}, jitter=0)
    assert places(units_of(match_after(scenario)))[0] == (400, 500)


def test_jitter_moves_each_unit_within_its_reach():
    offsets = np.array([places(units) for units in starts(duel(jitter=3), 80)]) - [(400, 500), (900, 500)]
    assert set(offsets.flat) == set(range(-3, 4))
    assert (offsets[:, 0] != offsets[:, 1]).any()


def test_scatter_moves_a_group_as_one():
    games = np.array([places(units) for units in starts(duel(group(count=2, spacing=40, scatter=90), jitter=0), 60)])
    assert (games[:, 1] - games[:, 0] == (40, 0)).all()
    assert 70 < np.abs(games[:, 0] - (380, 500)).max() <= 90
    assert (games[:, 2] == (900, 500)).all()


def test_counts_take_every_value_in_their_range():
    result = mv.fight(duel(side(group(count=[2, 4]), group("ghost", (400, 700))), max_frames=1), "hold", games=60)
    assert set(result.ours.per_game[["units", "full_health"]].tolist()) == {(3, 125), (4, 165), (5, 205)}


def test_rotation_turns_the_whole_fight_about_the_centre():
    bearings = []
    for units in starts(duel(group(at=(724, 1024)), group(at=(1324, 1024)), rotation=32, jitter=0), 60):
        ours, theirs = np.array(places(units)) - 1024
        assert np.abs(ours + theirs).max() <= 2
        assert math.hypot(*theirs) == pytest.approx(300, abs=3)
        bearings.append(math.atan2(theirs[0], -theirs[1]) * 128 / math.pi)
        assert units["heading"][0] == pytest.approx(bearings[-1], abs=1)
    assert 31 <= min(bearings) < 40 and 88 < max(bearings) <= 97


def test_a_fight_can_be_posed_half_way_through():
    wounded = group("dragoon", hp=30, shields=5, cooldown=60)
    scenario = duel(wounded, group("overlord", IN_RANGE))
    assert units_of(match_after(scenario))[["hp", "shields", "cooldown"]][0].tolist() == (30, 5, 60)
    shots = [mv.fight(scenario | {"max_frames": n}, "attack-closest", "hold", games=3).ours.shots for n in (58, 80)]
    assert shots == [0, 1]


def test_own_types_and_upgrades_decide_the_damage():
    types = {
        "sniper": {"based_on": "marine", "damage": 30, "damage_type": "explosive", "cooldown": 1000},
        "dummy": {"based_on": "overlord", "size": "small", "armor": 3, "regenerates": False},
    }
    ours = side(group("sniper"), upgrades=["terran-infantry-weapons-2"])
    theirs = side(group("dummy", IN_RANGE), upgrades=["zerg-flyer-carapace"])
    result = mv.fight(duel(ours, theirs, unit_types=types, max_frames=100), "attack-closest", "hold", games=9)
    assert np.median(result.theirs.per_game["damage_taken"]) == (30 + 2 - 3 - 1) / 2


@pytest.mark.parametrize("base", ["marine", "vulture", "wraith"])
@pytest.mark.parametrize("speed", [2, 8])
def test_an_own_type_travels_at_its_speed(base, speed):
    runner = group("runner", (100, 1500), goal=[1900, 1500], heading=64)
    scenario = duel(runner, unit_types={"runner": {"based_on": base, "speed": speed}})
    early, late = (units_of(match_after(scenario, frames, "march"))["x"][0] for frames in (60, 200))
    assert (late - early) / 140 == pytest.approx(speed, rel=0.03)


def test_a_walker_keeps_its_gait_at_another_speed():
    scenario = mv.Scenario(duel(group("runner"), unit_types={"runner": {"based_on": "zergling", "speed": 39 / 14}}))
    assert scenario.armies[0][0].kind.strides == pytest.approx([1, 4, 4.5, 2.5, 3, 3.5, 1])


def goals_of(formation, count, **keys):
    party = group(at=(400, 1000), count=count, goal=[1000, 1000], formation=formation)
    army = mv.Scenario(duel(party, group(at=(1400, 1000)), **keys)).armies[0]
    return np.array([unit.at for unit in army]), np.array([unit.goal for unit in army])


def test_a_line_lies_across_the_way_that_it_came():
    places, goals = goals_of("line", 9)
    assert sorted(goals.tolist()) == [[1000, 1000 + 48 * step] for step in range(-4, 5)]
    assert goals[places[:, 1] < 1000, 1].max() < goals[places[:, 1] > 1000, 1].min()


def test_a_square_is_a_grid_round_the_goal():
    _, goals = goals_of("square", 8)
    assert len(set(map(tuple, goals))) == 8
    assert set(goals.flat) == {956, 1000, 1044}


def test_an_arc_keeps_its_distance_from_the_enemy():
    _, goals = goals_of("arc", 9)
    assert np.hypot(*(goals - (1400, 1000)).T) == pytest.approx(np.full(9, 405), abs=6)
    assert np.ptp(goals[:, 1]) > 300


@pytest.mark.parametrize("formation", ["square", "line", "arc"])
def test_formations_leave_out_places_inside_walls(formation):
    _, goals = goals_of(formation, 8, map={"walls": [[900, 900, 1100, 980]]})
    assert len(set(map(tuple, goals))) == 8
    assert not ((abs(goals[:, 0] - 1000) < 108) & (abs(goals[:, 1] - 940) < 49)).any()


def test_a_side_with_a_goal_wins_by_arriving():
    scenario = mv.Scenario(duel(side(group(count=3), goal=[400, 1100])))
    result = mv.fight(scenario, "march", "hold", games=3)
    assert (scenario.fitness, result.wins, result.theirs.lost) == ("mission", 3, 0)
    assert result.ours.arrival_frame == result.frames > (600 - 100) / 4


KNIGHT = {"based_on": "zealot", "shields": 0, "damage": 18}


def blows_of(knight, frames):
    """The damage that a knight does to a target without armour, by frame."""
    types = {"knight": knight, "post": {"based_on": "zealot", "hp": 10_000, "shields": 0, "armor": 0}}
    scenario = mv.Scenario(duel(group("knight", (400, 500)), group("post", (430, 500)), unit_types=types, jitter=0))
    stage = Stage(scenario, players=("guard", "guard"), passive=[1])
    stage.attack(0, 1)
    return {frame: lost for frame, lost, _ in stage.losses(1, frames)}


@pytest.mark.parametrize(("hits", "attack"), [({}, 36), ({"hits": 1}, 18), ({"hits": 3}, 54)])
def test_show_gives_the_hits_that_a_type_really_deals(hits, attack, tmp_path):
    knight = KNIGHT | hits | {"cooldown": 100}
    assert sum(blows_of(knight, 60).values()) == attack
    (file := tmp_path / "knights.toml").write_text(tomlkit.dumps(duel(group("knight"), unit_types={"knight": knight})))
    weapon = mv.show(file)["types_as_played"]["knight"]["ground_weapon"]
    assert weapon["damage"] * weapon.get("hits", 1) == attack


@pytest.mark.parametrize("cooldown", [2, 4, 8])
def test_a_cooldown_that_is_shorter_than_the_bases_animation_is_honoured(cooldown):
    frames = list(blows_of(KNIGHT | {"hits": 1, "cooldown": cooldown}, 300))
    assert np.diff(frames).mean() == pytest.approx(cooldown + 0.5, abs=0.6)
