"""The look-ahead player repeats itself, keeps to its budget, and reads its enemy."""

import pytest

import microvolve as mv
from microvolve.compiler import plain
from microvolve.controllers.built_in.look_ahead.controller import PORTFOLIO
from microvolve.games.fight import pair
from microvolve.games.match import SavedMatch
from tests.fixtures.scenarios import duel, group, match_after

FIGHT = "marines-5v5"


def test_its_games_repeat_on_any_threads_and_in_any_order():
    games = mv.fight(FIGHT, "look-ahead", "kite", games=4, threads=2).per_game
    backwards = pair(FIGHT, "look-ahead", "kite").batch(0, [3, 2, 1, 0]).play()
    assert games.tolist() == backwards[::-1].tolist()


def test_a_copy_of_a_match_goes_on_as_the_original_does():
    pairing = pair(FIGHT, "look-ahead", "kite")
    batch, match, other = pairing.batch(0, [0]), pairing.new_match(), pairing.new_match()
    batch.play(match, 101)
    SavedMatch.of(match).restore(other)
    assert batch.play_on(other, 5000).tolist() == batch.play_on(match, 5000).tolist()


def test_with_no_budget_it_is_the_tactician():
    players = mv.Policy("look-ahead", {"budget": 0}), "tactician", "look-ahead"
    idle, tactician, searching = (mv.fight(FIGHT, each, "kite", games=4).per_game.tolist() for each in players)
    assert idle == tactician != searching


@pytest.mark.parametrize("enemy", ["tactician", "no-overkill", "kite"])
def test_it_recognises_the_enemys_script(enemy):
    fight = duel(group("dragoon", count=3), group("vulture", (700, 500), count=4))
    plan = match_after(fight, 120, "look-ahead", enemy).bots[0].plan
    assert PORTFOLIO[plan.enemy_script].name == enemy


@pytest.mark.parametrize(("count", "searches"), [(5, True), (30, False)])
def test_a_frame_of_a_large_fight_costs_more_of_the_budget(count, searches):
    fight = duel(group(count=count), group(at=(650, 500), count=count))
    plan = match_after(fight, 1, mv.Policy("look-ahead", {"budget": 800}), "hold").bots[0].plan
    assert (0 <= plan.frames_left < 400) if searches else plan.frames_left == 800


def test_it_plays_out_nothing_more_while_no_shot_is_in_prospect():
    plan = match_after(duel(theirs=group(at=(1900, 1900))), 1, "look-ahead", "hold").bots[0].plan
    assert plan.frames_left == mv.Policy("look-ahead").parameters["budget"] - plan.dearest


def test_a_script_has_its_shared_values_before_it_has_seen_its_leader():
    """With a period of 0, `attack-closest` would divide by zero."""
    plan = match_after(FIGHT, 0, "look-ahead").bots[0].plan
    script = [each.name for each in PORTFOLIO].index("attack-closest")
    for bots in (plan.shadows, plan.enemies, plan.friends):
        assert plain(bots[script].parameters).view(float)[0] == mv.Policy("attack-closest").parameters["period"]
