"""The tactician and the baselines do what their pages say."""

import numpy as np
import pytest

import microvolve as mv
from benchmarks.armies import mirrored_army
from microvolve.compiler import records
from microvolve.controllers.built_in import nova
from microvolve.controllers.built_in.tactician import reasons
from microvolve.engine.combat.weapons import can_attack
from microvolve.engine.geometry import gap
from microvolve.engine.view.world import ATTACK, MOVE, NOBODY, PATROL
from tests.engine.stage import Stage


def fight_of(ours, theirs, **keys):
    sides = ({"units": [{"type": kind, "at": [x, y], **more} for kind, x, y, more in rows]} for rows in (ours, theirs))
    return mv.Scenario(dict(zip(("ours", "theirs"), sides, strict=True), jitter=0, **keys))


def first_commands(player, ours, theirs):
    stage = Stage(fight_of(ours, theirs), players=(player, "guard"))
    stage.step()
    return [member.command for member in stage.squads[0].members[: len(ours)]]


def rules_used(scenario, policy, opponent):
    stage, used = Stage(mv.load_scenario(scenario), players=(policy, opponent)), set()
    for _ in range(700):
        stage.step()
        used |= {int(stage.squads[0].members[unit.id].reason) for unit in stage.units if unit.side == 0}
    return used


@pytest.mark.parametrize("player", ["no-overkill", "bayesian", "tactician"])
def test_no_shot_is_wasted_on_a_doomed_enemy(player):
    ours = [("marine", 500, 500, {}), ("marine", 500, 530, {})]
    theirs = [("marine", 600, 515, {"hp": 3}), ("marine", 620, 550, {"hp": 12})]
    assert sorted(command.target for command in first_commands(player, ours, theirs)) == [2, 3]


def test_attack_weakest_counts_shields_and_ualbertabot_does_not():
    theirs = [("zealot", 620, 480, {"hp": 10}), ("zealot", 620, 520, {"hp": 30, "shields": 0})]
    for player, target in (("attack-weakest", 2), ("ualbertabot", 1)):
        assert first_commands(player, [("vulture", 500, 500, {})], theirs)[0].target == target


@pytest.mark.parametrize(
    ("enemy", "x", "order"), [("zealot", 580, MOVE), ("zealot", 640, ATTACK), ("vulture", 580, ATTACK)]
)
def test_ualbertabot_backs_off_only_from_what_it_outranges(enemy, x, order):
    (command,) = first_commands("ualbertabot", [("vulture", 500, 500, {})], [(enemy, x, 500, {})])
    assert (command.order, command.x) == (order, 1000 - x if order == MOVE else 0)


def test_nova_patrols_past_a_zealot_and_leaves_one_that_is_too_close():
    (command,) = first_commands("nova", [("vulture", 500, 500, {})], [("zealot", 700, 500, {})])
    assert (command.order, command.x, command.y) == (PATROL, 693, 551)
    (command,) = first_commands("nova", [("vulture", 500, 500, {})], [("zealot", 600, 500, {})])
    assert command.order == MOVE
    assert np.hypot(command.x // 32 - 600 // 32, command.y // 32 - 500 // 32) > 7


@pytest.mark.parametrize("army", [*range(3000, 3006), "dragoons-36v36"])
def test_novas_narrowed_search_finds_the_best_target_anywhere(army):
    scenario = mv.load_scenario(army) if isinstance(army, str) else mirrored_army(army)
    stage, checked = Stage(scenario, players=("nova", "attack-closest")), 0
    world, notes = stage.world, records(nova.Notes, len(stage.units))
    for _ in range(40):
        stage.step(13)
        ours, theirs = ([unit for unit in stage.units if unit.alive and unit.side == side] for side in (0, 1))
        for unit in ours:
            favourite, next_highest = nova.rate_enemies(world, stage.squads[0], unit, notes)
            costs = [
                (nova.DISTANCE_WEIGHT * gap(unit, enemy) - notes[enemy.id].score, enemy.id)
                for enemy in theirs
                if can_attack(world, unit, enemy)
            ]
            if costs:
                chosen = nova.choose_target(world, stage.squads[0], unit, notes, favourite, next_highest)
                assert chosen == min(costs)[1]
                notes[unit.id].has_target, notes[unit.id].target, checked = True, chosen, checked + 1
            else:
                assert favourite == NOBODY
    assert checked


def test_attack_closest_retargets_at_once_between_beats():
    player = mv.Policy("attack-closest", {"period": 32})
    ours, theirs = [("marine", 500, 500, {})], [("marine", 560, 500, {"hp": 1}), ("overlord", 500, 620, {})]
    stage = Stage(fight_of(ours, theirs), players=(player, "hold"))
    assert stage.until(lambda: not stage.units[1].alive) < 25
    assert stage.until(lambda: stage.squads[0].members[0].command.target == 2) < 30


def test_every_rule_of_the_tactician_comes_into_play():
    eager = mv.Policy("tactician", {"wounded": 1.2, "press": 0.5, "splash_room": 1.5, "swing_frames": 3})
    used = rules_used("vultures-vs-zealots", eager, "advance") | rules_used("dragoons-12v12", eager, "advance")
    used |= rules_used(
        fight_of([("marine", 500, 500, {"count": 12})], [("archon", 900, 500, {"count": 2})]), eager, "advance"
    )
    used |= rules_used(fight_of([("zealot", 500, 500, {})], [("wraith", 900, 500, {})]), eager, "advance")
    used |= rules_used(
        fight_of([("marine", 500, 500, {"goal": [500, 900]})], [("probe", 1900, 500, {})]), eager, "guard"
    )
    assert used >= set(range(reasons.DUCKING))


def test_the_defaults_kite_the_zealots_down():
    for opponent in ("guard", "advance"):
        result = mv.fight("vultures-vs-zealots", "tactician", opponent, games=40, seed=5)
        assert result.theirs.lost > 22
        assert result.ours.lost < 1


@pytest.mark.parametrize("opponent", ["advance", "attack-weakest", "no-overkill", "ualbertabot", "bayesian"])
def test_the_defaults_win_on_armies_that_they_were_not_trained_on(opponent):
    results = [mv.fight(mirrored_army(seed), "tactician", opponent, games=6) for seed in range(3000, 3015)]
    assert sum(result.wins for result in results) > 1.5 * sum(result.losses for result in results)


def test_the_tactician_finds_an_enemy_behind_a_wall():
    ground = {"walls": [[900, 0, 960, 1500]]}
    fight = fight_of([("dragoon", 500, 500, {"count": 4})], [("zealot", 1100, 500, {})], map=ground)
    assert mv.fight(fight, "tactician", "guard", games=10).wins == 10


def test_evolution_beats_its_start():
    run = mv.evolve("vultures-5v6", budget=2000, seed=3)
    assert run.result.win_rate > 0.85
    assert run.result.fitness > mv.fight("vultures-5v6", games=200, seed=run.result.seed).fitness


def test_march_gives_no_order_to_a_unit_that_cannot_move():
    ours, theirs = [("photon-cannon", 500, 500, {}), ("zealot", 500, 600, {})], [("probe", 1500, 500, {})]
    assert [command.order == MOVE for command in first_commands("march", ours, theirs)] == [False, True]
