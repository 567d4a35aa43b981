"""The network does what its page says of its weights, and the search improves them."""

import numpy as np
import pytest

import microvolve as mv
from microvolve.controllers.built_in.network import weights as layout
from microvolve.engine.view.world import ATTACK, HOLD, MOVE
from tests.fixtures.scenarios import duel, group, match_after, side

BIAS, GAP = layout.INPUTS.index("bias"), layout.INPUTS.index("gap")
ITS_HP = layout.FIRST_TRAIT + layout.TRAITS.index("hp")
ENEMIES = side(group(at=(500, 500)), group(at=(560, 500), hp=10))


def network(**changes):
    """Every weight is zero but these, which are given as {(row, column): weight} for each array."""
    arrays = {name: np.zeros(array.shape) for name, array in mv.Policy("network").arrays.items()}
    for name, entries in changes.items():
        for place, weight in entries.items():
            arrays[name][place] = weight
    return mv.Policy("network", arrays)


def first_command(policy, ours=None, theirs=ENEMIES):
    match = match_after(duel(ours, theirs, jitter=0), 1, policy)
    command = match.bots[0].squad.members[0].command
    return command.order, command.target, command.x, command.y


@pytest.mark.parametrize(("feature", "weight", "target"), [(GAP, -0.5, 1), (GAP, 0.5, 2), (ITS_HP, -0.5, 2)])
def test_the_enemy_with_the_best_score_is_attacked(feature, weight, target):
    policy = network(enemy_layer={(BIAS, 0): 1, (feature, 0): weight}, output_layer={(layout.ATTACK_SCORE, 0): 1})
    assert first_command(policy)[:2] == (ATTACK, target)


@pytest.mark.parametrize(("pull", "x"), [(1, 528), (-1, 272)])
def test_an_enemy_pulls_or_pushes(pull, x):
    order, _, *place = first_command(network(enemy_layer={(BIAS, 0): 1}, output_layer={(layout.ENEMY_PULL, 0): pull}))
    assert (order, place) == (MOVE, [x, 500])


@pytest.mark.parametrize(("friend_y", "order"), [(560, MOVE), (760, HOLD)])
def test_only_a_friend_nearby_pulls(friend_y, order):
    policy = network(
        friend_layer={(BIAS, 0): 1},
        output_layer={(layout.FRIEND_PULL, 0): 1},
        own_layer={(layout.HOLD_SCORE, BIAS): 0.5},
    )
    assert first_command(policy, side(group(), group(at=(400, friend_y))), group(at=(900, 500)))[0] == order


def test_a_unit_does_not_hold_with_an_enemy_in_range():
    policy = network(own_layer={(layout.HOLD_SCORE, BIAS): 1})
    assert first_command(policy, theirs=group(at=(900, 500)))[0] == HOLD
    assert first_command(policy)[0] != HOLD


def test_a_short_search_improves_on_the_random_weights(tmp_path):
    options = {"budget": 10_000, "prune": False, "held_out": False, "out": tmp_path / "run"}
    run = mv.evolve("marines-5v5", "network", "attack-closest", **options)
    assert sum(array.size for array in run.policy.arrays.values()) == 516
    assert mv.load_player(tmp_path / "run") == run.policy
    before, after = (
        mv.fight("marines-5v5", each, "attack-closest", games=100, seed=9).per_game["theirs"]["health"].mean()
        for each in ("network", run.policy)
    )
    assert after < 0.8 * before
