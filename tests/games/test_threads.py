"""The same seed gives the same bytes, wherever and however the games are played."""

import json
import os
import random
import threading

import numpy as np
import pytest

import microvolve as mv
from microvolve.controllers.registry import CONTROLLER_NAMES
from microvolve.games.fight import pair
from microvolve.games.runners import open_runner
from tests.fixtures.scenarios import duel, group, side

SKIRMISH = duel(
    side(group("vulture", count=[2, 4], scatter=60), group("mutalisk"), group("siege-tank", (300, 400))),
    side(group("zealot", (800, 500), count=[2, 4]), group("dragoon", (850, 650)), group("zergling", (800, 350))),
    rotation=20,
    max_frames=500,
    map={"size": [1280, 1024], "walls": [[600, 300, 640, 480]]},
)


@pytest.mark.parametrize("player", CONTROLLER_NAMES)
def test_no_game_depends_on_those_played_before_it(player):
    """A thread plays all of its games in one block of memory, so anything left over would show here."""
    pairing = pair(SKIRMISH, player, player)
    used = pairing.new_match()
    pairing.batch(9, [0]).play(used, 150)
    in_a_row = pairing.batch(5, range(6)).play(used)
    alone = np.concatenate([pairing.batch(5, [number]).play(pairing.new_match()) for number in range(6)])
    assert in_a_row.tolist() == alone.tolist()


def test_the_thread_count_changes_nothing():
    results = [mv.fight(SKIRMISH, "ecsl", "kite", games=50, seed=2, threads=threads) for threads in (1, 2, 7, 64)]
    assert len({result.per_game.tobytes() for result in results}) == 1
    assert len(set(results[0].per_game["theirs"]["damage_taken"])) > 10


def test_another_process_gives_the_same_result(microvolve):
    arguments = "fight", "dragoons-zealots", "--ours", "bayesian-sample", "--games", 20, "--seed", 8, "--json"
    process = microvolve(*arguments, "--threads", 3, env=os.environ | {"PYTHONHASHSEED": "77"})
    here = mv.fight("dragoons-zealots", "bayesian-sample", games=20, seed=8, threads=1)
    assert json.loads(process.stdout) == here.to_dict()


@pytest.mark.parametrize("optimizer", ["chc", "cma", "forest"])
def test_global_generators_are_neither_read_nor_moved(optimizer):
    def run(seed):
        random.seed(seed)
        np.random.seed(seed)
        outcome = mv.evolve(SKIRMISH | {"max_frames": 100}, "kite", optimizer=optimizer, budget=200).to_dict()
        assert random.random() == random.Random(seed).random()
        assert np.random.random() == np.random.RandomState(seed).random_sample()
        return outcome

    assert run(1) == run(2)


def test_batches_come_back_in_order_with_every_game_reported():
    pairing, reported = pair(SKIRMISH, "kite", "advance"), []
    batches = [pairing.batch(seed, np.arange(games)) for seed, games in enumerate([0, 9, 0, 1, 20, 0])]
    with open_runner(3) as runner:
        played = runner.play(batches, reported.append)
    assert [each.tobytes() for each in played] == [batch.play().tobytes() for batch in batches]
    assert sum(reported) == 30


def test_a_failure_on_any_thread_stops_the_fight_and_its_threads():
    def fail(games):
        reported.append(games)
        raise KeyboardInterrupt

    reported, before = [], set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        mv.fight(SKIRMISH, "kite", games=100_000, threads=3, progress=fail)
    assert len(reported) <= 3
    assert set(threading.enumerate()) <= before
