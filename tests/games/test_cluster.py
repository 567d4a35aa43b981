"""Real scheduler and worker processes, bound to the loopback address."""

import logging
import os
import shutil
import socket
import sys
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import microvolve as mv
from microvolve.controllers.definition import OwnSource
from microvolve.games import cluster as clusters

pytest.importorskip("distributed")

from benchmarks.cluster import LOOPBACK, LoopbackCluster

SEARCH = {"scenarios": "vultures-5v6", "optimizer": "chc", "budget": 600, "seed": 2, "report": False}
MIXED = {
    "unit_types": {"archer": {"based_on": "marine", "hp": 60}},
    "map": {"walls": [[700, 400, 720, 600]]},
    "ours": {"units": [{"type": "archer", "count": [2, 4], "at": [500, 500]}, {"type": "vulture", "at": [500, 600]}]},
    "theirs": {"units": [{"type": "zealot", "count": 2, "at": [900, 500]}]},
}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with LoopbackCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_workers(2)
        yield cluster


@pytest.fixture
def own(tmp_path_factory):
    """A cluster for a test to break."""
    with LoopbackCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


def fight_bytes(**options):
    return mv.fight("vultures-5v6", "kite", games=400, seed=1, **options).per_game.tobytes()


@given(st.lists(st.integers(0, 30), max_size=6), st.integers(1, 8), st.integers(1, 9))
def test_every_game_is_dealt_once_and_rounds_are_even(lengths, hands, games_each):
    dealer, dealt = clusters._Dealer(lengths), []
    while dealer.left:
        shares = dealer.deal(hands, games_each)
        cards = [[(batch, game) for batch, games in share for game in range(lengths[batch])[games]] for share in shares]
        sizes = [len(hand) for hand in cards]
        assert 1 <= min(sizes) <= max(sizes) <= min(min(sizes) + 1, games_each)
        dealt += [card for hand in cards for card in hand]
    assert sorted(dealt) == [(batch, game) for batch, length in enumerate(lengths) for game in range(length)]


def test_a_fight_is_the_same_bytes_and_both_workers_play(shared):
    counted = []
    assert fight_bytes(cluster=shared.address, progress=counted.append) == fight_bytes()
    assert sum(counted) == 400
    assert all(shared.client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_a_study_under_a_fitness_that_cannot_be_pickled_gives_the_same_tables(shared):
    lock = threading.Lock()
    jobs = {"players": ["kite", "hold"], "games": 4, "controllers": "kite", "opponents": "advance", "budget": 100}
    jobs |= {"optimizers": "chc", "fitness": lambda game: game.theirs.lost_by_type["zealot"] + lock.locked()}
    assert mv.study(MIXED, cluster=shared.client, **jobs).to_dict() == mv.study(MIXED, **jobs).to_dict()


def test_a_users_client_serves_a_tournament_and_stays_open(shared):
    players = ["guard", "attack-closest", mv.Policy("kite", {"k": 2}, {("vulture", "zealot"): {"k": 9}})]
    remote = mv.tournament(MIXED, players, games=10, cluster=shared.client)
    assert remote.to_dict() == mv.tournament(MIXED, players, games=10).to_dict()
    assert shared.client.status == "running"


def test_candidates_with_several_sets_and_rivals_score_alike(shared):
    scores = []
    for cluster in (None, shared.client):
        with mv.Evaluator(MIXED, "kite", ["self", "advance"], by_type="matchup", cluster=cluster) as evaluator:
            random = np.random.default_rng(0)
            evaluator.rivals = random.random((3, len(evaluator.names)))
            scores.append(evaluator(random.uniform(*evaluator.bounds.T, (7, len(evaluator.names))), games=12))
    assert np.ptp(scores[0]) > 0
    assert scores[0].tobytes() == scores[1].tobytes()


def test_a_users_controller_reaches_workers_that_lack_its_file(shared, tmp_path):
    file = Path(shutil.copy(Path(__file__).parents[2] / "examples/my_bot.py", tmp_path))
    player = mv.Policy(mv.load_player(f"{file}:skirmish").controller, {"danger": 200})
    file.unlink()
    remote, local = (mv.fight(MIXED, player, games=2, cluster=cluster) for cluster in (shared.client, None))
    assert remote.per_game.tobytes() == local.per_game.tobytes()
    assert remote.ours.shots > 0


def test_a_failure_of_a_users_code_on_a_worker_names_its_line(shared):
    source = OwnSource("import a_module_that_workers_lack\n", "bot.py", "kite")
    with pytest.raises(mv.InputError, match=r"bot\.py:1: ModuleNotFoundError"):
        mv.fight(MIXED, replace(mv.Policy("kite").controller, source=source), games=2, cluster=shared.client)


def test_a_controller_that_only_shares_a_built_in_name_is_not_swapped_for_it(shared):
    impostor = replace(mv.Policy("guard").controller, name="advance")
    with pytest.raises(mv.InputError, match="cannot be sent to workers"):
        mv.fight(MIXED, impostor, games=2, cluster=shared.client)


def test_the_command_line_reaches_the_cluster(shared, microvolve):
    def tasks():
        return sum(shared.client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    before = tasks()
    done = microvolve("tournament", "vultures-5v5", "kite", "guard", "--games", 10, "--cluster", shared.address)
    assert (done.returncode, tasks() > before) == (0, True)


def test_a_worker_killed_in_the_middle_changes_nothing(own):
    victim, _ = own.add_workers(2)
    assert fight_bytes(cluster=own.address, progress=lambda games: victim.kill()) == fight_bytes()
    assert victim.wait() != 0


def test_a_dead_scheduler_is_one_clear_error_and_the_run_resumes(own, shared, tmp_path, caplog, monkeypatch):
    def kill_the_scheduler(status):
        if status.done >= 300:
            own.scheduler.kill()

    own.add_workers()
    monkeypatch.setattr(logging.getLogger("distributed"), "propagate", True)
    with pytest.raises(mv.MicrovolveError, match=r"lost the scheduler at tcp://127.0.0.1.*--resume"):
        mv.evolve(**SEARCH, out=tmp_path / "cut", cluster=own.address, progress=kill_the_scheduler)
    assert not [record for record in caplog.records if record.exc_info]
    mv.evolve(**SEARCH, out=tmp_path / "cut", cluster=shared.address, resume=True)
    mv.evolve(**SEARCH, out=tmp_path / "whole")
    for name in ("policy.json", "checkpoint.json"):
        assert (tmp_path / "cut" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


def test_no_workers_is_an_error_and_so_is_a_worker_with_other_code(own, tmp_path, monkeypatch):
    monkeypatch.setattr(clusters, "WORKER_SECONDS", 0.5)
    with pytest.raises(mv.MicrovolveError, match="has had no workers"):
        fight_bytes(cluster=own.address)

    shutil.copytree(Path(mv.__file__).parent, tmp_path / "microvolve")
    with (tmp_path / "microvolve/engine/damage.py").open("a") as file:
        file.write("EDITED = True\n")
    with mv.Evaluator("vultures-5v6", "kite", cluster=own.address) as connected_earlier:
        own.add_workers(env=os.environ | {"PYTHONPATH": str(tmp_path)})
        refusal = f"refused the worker at {next(iter(own.client.nthreads()))}"
        with pytest.raises(mv.MicrovolveError, match=refusal):
            connected_earlier(connected_earlier.bounds[:, 0])
    with pytest.raises(mv.MicrovolveError, match=refusal):
        clusters.ClusterRunner(own.address)


def test_an_address_with_no_scheduler_is_bad_input(monkeypatch):
    monkeypatch.setattr(clusters, "SCHEDULER_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind((LOOPBACK, 0))
        with pytest.raises(mv.InputError, match="no Dask scheduler answers"):
            fight_bytes(cluster=f"tcp://{LOOPBACK}:{deaf.getsockname()[1]}")


@pytest.mark.parametrize("cluster", ["", " ", 8786, f"tcp://{LOOPBACK}:port", f"pigeon://{LOOPBACK}"])
def test_what_is_no_address_is_bad_input(cluster):
    with pytest.raises(mv.InputError, match="cluster: "):
        fight_bytes(cluster=cluster)


def test_the_missing_extra_is_named(shared, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(mv.InputError, match="`cluster` extra"):
        clusters.ClusterRunner(shared.address)
