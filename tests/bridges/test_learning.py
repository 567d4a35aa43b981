import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

import microvolve as mv
from benchmarks.bridges import attack_closest
from microvolve.bridges.learning.batched import BatchedEnv
from microvolve.bridges.learning.parallel import MicroEnv
from microvolve.controllers.learned.actions import CARRY_ON, FIRST_ATTACK, FIRST_MOVE, HOLD_POSITION
from tests.fixtures.scenarios import duel, group

EXAMPLES = Path(__file__).parents[2] / "examples"


def scenario(ours, theirs, **keys):
    """From each side's (type, x, y), or a group's table."""

    def army(groups):
        return {"units": [each if isinstance(each, dict) else {"type": each[0], "at": [*each[1:]]} for each in groups]}

    return {"jitter": 0, "ours": army(ours), "theirs": army(theirs) | {"player": "guard"}, **keys}


MIXED = scenario(
    [{"type": "marine", "count": [1, 3], "at": [700, 900]}, ("wraith", 700, 1000)],
    [{"type": "zealot", "count": [1, 2], "at": [900, 900]}, ("mutalisk", 900, 1000)],
    max_frames=300,
)


def random_actions(env, generator):
    return (generator.random(env.action_masks.shape) * env.action_masks).argmax(axis=2)


def play_out(env, choose):
    total = 0
    while True:
        step = env.step(choose(env))
        total = total + step.rewards
        if (step.terminated | step.truncated).all():
            return total


def idle(env):
    return np.full(env.alive.shape, CARRY_ON)


@pytest.mark.filterwarnings("error", "ignore:No agents present but not all possible_agents")
@pytest.mark.parametrize(("fight", "both_sides"), [("marines-5v5", False), (MIXED, False), (MIXED, True)])
def test_pettingzoos_own_tests_pass(fight, both_sides):
    parallel_api_test(MicroEnv(fight, both_sides=both_sides), num_cycles=400)
    parallel_seed_test(lambda: MicroEnv(fight, both_sides=both_sides))


def test_observations_and_states_stay_in_their_spaces_and_a_picture_shows_the_game():
    env = MicroEnv(MIXED, both_sides=True, render_mode="rgb_array")
    observations, _ = env.reset(seed=2)
    first = env.render()
    while env.agents:
        assert env.state_space.contains(env.state())
        assert all(env.observation_space(agent).contains(seen) for agent, seen in observations.items())
        observations, *_, infos = env.step(dict.fromkeys(env.agents, FIRST_ATTACK))
    assert (first.shape, first.dtype) == ((768, 768, 3), np.uint8)
    assert not np.array_equal(first, env.render())
    assert all(info["result"] in ("win", "loss", "draw", "timeout") for info in infos.values())


def test_an_observation_holds_what_the_manual_says():
    ours = [("vulture", 512, 1024), {"type": "vulture", "at": [512, 1088], "hp": 20, "heading": 0, "cooldown": 15}]
    env = BatchedEnv(scenario(ours, [("zealot", 640, 1088)]), games=1, both_sides=True)
    env.reset(0)
    rows = env.observations[0, :, :-4].reshape(3, 3, -1)
    own, friend, enemy = (dict(zip(env.unit_features, row.tolist(), strict=True)) for row in rows[1])
    assert own == dict.fromkeys(own, 0) | {
        "alive": 1,
        "x": -0.5,
        "y": 1 / 16,
        "facing_y": -1,
        "hp": 0.25,
        "cooldown": 0.5,
    }
    assert (friend["x"], friend["y"], friend["hp"], friend["in_range"]) == (0, -1 / 8, 1, 0)
    assert (enemy["x"], enemy["y"], enemy["shields"], enemy["in_range"]) == (0.25, 0, 1, 1)
    assert enemy["gap"] * 512 == 128 - 15 - 11 - 1
    assert env.observations[0, 1, -4:].tolist() == [0.25, 0, 1, 1]
    assert rows[2, 1:, 1:3].tolist() == [[-0.25, -1 / 8], [-0.25, 0]]
    assert env.states[0, :-1].reshape(3, -1)[1].tolist() == list(own.values())[:-2]


def test_masks_forbid_walls_and_targets_that_cannot_be_hit():
    theirs = [("wraith", 900, 900), ("photon-cannon", 1500, 900)]
    env = BatchedEnv(scenario([("zealot", 84, 900)], theirs, map={"border": 64}), games=1, both_sides=True)
    env.reset(0)
    zealot, _, cannon = env.action_masks[0].tolist()
    assert zealot[FIRST_MOVE:] == [True] * 5 + [False] * 3 + [False, True]
    assert cannon == [True, True] + [False] * 8 + [True, False]
    for _ in range(5):
        env.step([[FIRST_ATTACK, HOLD_POSITION, FIRST_ATTACK + 1]])
    assert env.matches[0].game.world.units[0].x == 84
    for _ in range(3):
        env.step([[FIRST_MOVE + 2, CARRY_ON, CARRY_ON]])
    assert env.matches[0].game.world.units[0].x > 120


def test_idle_agents_play_the_games_that_fight_plays():
    scenario = mv.load_scenario("marines-5v5").but(swap_ends=False)
    expected = mv.fight(scenario, "guard", "kite", games=12, seed=3).per_game
    env, outcomes = BatchedEnv(scenario, "kite", games=4), [[], [], [], []]
    env.reset(3)
    while min(map(len, outcomes)) < 3:
        for place in np.flatnonzero(env.step(idle(env)).terminated):
            outcomes[place].append(env.outcomes[place].item())
            assert env.states[place, -1] == 1 > env.final_states[place, -1]
    assert [outcomes[number % 4][number // 4] for number in range(12)] == expected.tolist()


def test_one_step_of_eight_frames_equals_eight_of_one():
    long, short = (BatchedEnv(MIXED, "advance", games=6, frames_per_step=n, auto_reset=False) for n in (8, 1))
    long.reset(1), short.reset(1)
    generator = np.random.default_rng(0)
    for _ in range(40):
        actions = random_actions(long, generator)
        rewards = short.step(actions).rewards + sum(short.step(idle(short)).rewards for _ in range(7))
        assert np.allclose(long.step(actions).rewards, rewards, atol=1e-6)
        assert np.array_equal(long.observations, short.observations)


def test_results_depend_on_neither_threads_nor_batch_size():
    few, many = BatchedEnv(MIXED, games=3), BatchedEnv(MIXED, games=2000, threads=2)
    few.reset(4), many.reset(4)
    generator = np.random.default_rng(0)
    for _ in range(8):
        actions = random_actions(many, generator)
        assert np.array_equal(few.step(actions[:3]).observations, many.step(actions).observations[:3])
    assert many.states[-1, -1] < 1
    assert not np.array_equal(few.reset().copy(), few.reset(4))


def test_the_limit_truncates_and_a_finished_game_pays_nothing():
    env = BatchedEnv(scenario([("marine", 100, 100)], [("marine", 900, 900)], max_frames=20), auto_reset=False, games=1)
    env.reset(0)
    steps = [env.step([[FIRST_MOVE + 2]]) for _ in range(3)]
    assert [(step.terminated[0], step.truncated[0]) for step in steps] == [(False, False)] * 2 + [(False, True)]
    last = env.states.copy()
    assert env.step([[FIRST_MOVE]]).rewards.tolist() == [[0]]
    assert np.array_equal(env.states, last)
    assert env.outcomes["frames"][0] == 20


def test_rewards_add_up_to_the_documented_return():
    env = BatchedEnv("dragoons-zealots", "attack-closest", games=16, auto_reset=False)
    env.reset(0)
    total, games = play_out(env, attack_closest)[:, 0], env.outcomes
    ours, theirs = (1 - games[side]["health"] / games[side]["full_health"] for side in ("ours", "theirs"))
    assert np.allclose(total, theirs - ours / 2 + 2 * (games["result"] == 0), atol=1e-4)
    assert not env.observations[~env.alive].any()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda env: env.step(np.zeros((2, 4), int)), r"shape \(2, 5\)"),
        (lambda env: env.step(np.zeros((2, 5))), "whole numbers"),
        (lambda env: env.step(np.full((2, 5), 15)), "from 0 to 14"),
        (lambda env: env.step(np.full((2, 5), -1)), "from 0 to 14"),
        (lambda env: env.reset(-1), "seed"),
        (lambda env: BatchedEnv("marines-5v5", games=1).step([[0] * 5]), "reset first"),
        (lambda env: BatchedEnv("marines-5v5", "kite", both_sides=True), "opponent"),
        (lambda env: MicroEnv("marines-5v5").step({"ours_9": 0}), "no agent"),
        (lambda env: MicroEnv("marines-5v5", render_mode="human"), "rgb_array"),
    ],
)
def test_bad_input_is_refused(call, cause):
    env = BatchedEnv("marines-5v5", games=2)
    env.reset(0)
    with pytest.raises(mv.InputError, match=cause):
        call(env)


@pytest.mark.parametrize("threads", [1, 2])
def test_an_opponents_mistake_names_its_line_and_calls_for_a_reset(tmp_path, threads):
    head = "from microvolve.toolkit import Nothing\ndef bot(world, squad, unit, own: Nothing):\n"
    (tmp_path / "bot.py").write_text(head + "    return unit.hp // unit.shields\n")
    env = BatchedEnv("marines-5v5", f"{tmp_path / 'bot.py'}:bot", games=2, threads=threads)
    env.reset(0)
    for cause in (r"bot\.py:3: division by zero", "reset first"):
        with pytest.raises(mv.InputError, match=cause):
            env.step(idle(env))


def run_example(name, *arguments, folder):
    done = subprocess.run([sys.executable, EXAMPLES / name, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_optuna_example_saves_a_policy(tmp_path):
    printed = run_example("tune_with_optuna.py", "--rounds=2", "--trials=3", "--games=2", folder=tmp_path)
    assert "after: fitness" in printed
    assert mv.load_player(tmp_path / "tuned.json").parameters != mv.load_player("kite").parameters


def test_the_training_example_runs(tmp_path):
    pytest.importorskip("sb3_contrib")
    printed = run_example("train_with_ppo.py", "--steps=1", "--games=4", folder=tmp_path)
    assert "the policy wins" in printed
    assert ". ppo " in printed


def test_terrain_follows_the_usual_observation_for_those_who_ask():
    ground = {"rows": ["." * 10 + "#" + "2" * 21] * 20, "cell": 32, "obstacles": [{"type": "pylon", "at": [272, 80]}]}
    fight = duel(group(at=(272, 48)), group(at=(900, 500)), map=ground, jitter=0)
    usual, shown = (mv.BatchedEnv(fight, games=1, terrain_radius=radius).reset()[0, 0] for radius in (0, 3))
    assert np.array_equal(shown[: len(usual)], usual)
    walkable, heights = shown[len(usual) :].reshape(2, 7, 7)
    open_row = [1, 1, 1, 1, 1, 0, 1]
    assert walkable.tolist() == [[0] * 7] * 2 + [open_row] * 2 + [[1, 1, 1, 0, 1, 0, 1]] + [open_row] * 2
    assert heights.tolist() == [[0] * 6 + [1]] * 7
