import numpy as np
import pytest

import microvolve as mv
from tests.fixtures.scenarios import duel, group, side

RAID = duel(group("vulture"), group("zealot", (640, 500)), name="raid", max_frames=600)
MIXED = duel(
    side(group("vulture"), group("archer", (400, 560))),
    side(group("zealot", (640, 500)), group("zergling", (640, 560))),
    unit_types={"archer": {"based_on": "marine"}},
    name="mixed",
    max_frames=300,
)
VECTORS = [[8, 4, 128, 0], [8, 31, 1, 1], [2, 10, 60, 200]]


def test_a_vector_scores_what_its_policy_scores_in_a_fight():
    with mv.Evaluator(RAID, "kite") as evaluator:
        assert evaluator.names == ["period", "k", "flee", "radius"]
        assert evaluator.bounds.tolist() == [[1, 32], [0, 31], [1, 256], [0, 511]]
        scores = evaluator(VECTORS, games=6, seed=4)
        assert scores == pytest.approx([mv.fight(RAID, evaluator.policy(v), games=6, seed=4).fitness for v in VECTORS])
        assert len(set(scores)) == 3
        assert evaluator(np.empty((0, 4))).shape == (0,)
        assert np.isfinite(evaluator(VECTORS[0], seed=np.int64(2**63 - 1))).all()


def test_games_go_round_every_scenario_and_opponent():
    with mv.Evaluator([RAID, MIXED], "kite", ["hold", "advance"], by_type="none") as evaluator:
        policy = evaluator.policy(VECTORS[2])
        parts = [
            mv.fight(scenario, policy, opponent, games=3, seed=seed).fitness
            for seed, (scenario, opponent) in enumerate((s, o) for s in (RAID, MIXED) for o in ("hold", "advance"))
        ]
        assert evaluator(VECTORS, games=12)[2] == pytest.approx(np.mean(parts))


def test_single_games_are_those_of_the_round():
    with mv.Evaluator([RAID, MIXED], "kite", by_type="none") as evaluator:
        points = evaluator.space.to_shares(VECTORS)
        assert np.array_equal(evaluator.single_scores(points, 1, 5), evaluator.scores(points, 1, 5, 3).diagonal())


def test_points_that_do_not_share_games_have_their_own_luck_but_the_same_ends():
    lopsided = duel(group("vulture") | {"count": 3}, group("zergling", (640, 500)), swap_ends=True, max_frames=400)
    with mv.Evaluator(lopsided, "kite", "advance", by_type="none", fitness="health") as evaluator:
        twins = np.repeat(evaluator.space.start[None], 3, axis=0)
        together, apart = (evaluator.scores(twins, 1, 0, 6, shared=shared) for shared in (True, False))
    assert len(np.unique(together, axis=0)) == 1
    assert len(np.unique(apart, axis=0)) == 3
    assert apart[:, ::2].min() > apart[:, 1::2].max()


@pytest.mark.parametrize("shared", [True, False])
def test_many_games_are_played_in_parts_with_the_same_scores(monkeypatch, shared):
    with mv.Evaluator([RAID, MIXED], "kite", ["advance", "self"], by_type="none") as evaluator:
        evaluator.rivals = points = evaluator.space.to_shares(VECTORS)
        whole, sizes, play = evaluator.scores(points, 1, 3, 23, shared=shared), [], evaluator.runner.play
        monkeypatch.setattr("microvolve.search.evaluator.GAMES_AT_ONCE", 16, raising=False)
        evaluator.runner.play = lambda batches, progress: sizes.append(sum(map(len, batches))) or play(batches)
        assert np.array_equal(evaluator.scores(points, 1, 3, 23, shared=shared), whole)
    assert sizes == [15, 15, 15, 15, 9]


@pytest.mark.parametrize("vectors", [np.empty((0, 4)), VECTORS])
def test_a_policy_is_made_from_exactly_one_vector(vectors):
    with mv.Evaluator(RAID, "kite") as evaluator, pytest.raises(mv.InputError, match="vector: must be one row"):
        evaluator.policy(vectors)


def test_scenarios_with_different_fitness_share_one_scale():
    with mv.Evaluator([RAID, RAID | {"fitness": "destruction"}], "kite") as evaluator:
        assert evaluator.fitness == "health"


@pytest.mark.parametrize(
    ("by_type", "labels"),
    [
        ("none", [""]),
        ("own", [" (vulture)", " (archer)"]),
        ("matchup", [f" ({own} against {foe})" for own in ("vulture", "archer") for foe in ("zealot", "zergling")]),
    ],
)
def test_sets_by_type_are_searched_saved_and_played_alike(tmp_path, by_type, labels):
    with mv.Evaluator(MIXED, "ecsl", by_type=by_type, fitness="health") as evaluator:
        assert [name for name in evaluator.names if name.startswith("pause")] == [f"pause{label}" for label in labels]
        assert evaluator.names.count("enemy_weight") == 1
        vector = np.random.default_rng(0).uniform(*evaluator.bounds.T)
        evaluator.policy(vector).save(tmp_path / "policy.json")
        played = mv.fight(MIXED | {"fitness": "health"}, tmp_path, games=5)
        assert evaluator(vector, games=5) == pytest.approx([played.fitness])
    with mv.Evaluator(MIXED, tmp_path, by_type=by_type) as again:
        assert again.space.policy(again.space.start) == mv.load_player(tmp_path)


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        ([[8, 4, 128]], r"vectors: must have the shape \(n, 4\), not \(1, 3\)"),
        ([VECTORS[0], [8, 32, 128, 0]], r"vectors\[1\]: k must be from 0 to 31, not 32"),
        ([8, 4, np.nan, 0], r"vectors\[0\]: flee must be from 1 to 256, not nan"),
        ([8, 4, "far", 0], "vectors: must be rows of numbers"),
        ([8, 4, 10**400, 0], "vectors: must be rows of numbers"),
    ],
)
def test_bad_vectors_are_refused(vectors, message):
    with mv.Evaluator(RAID, "kite") as evaluator, pytest.raises(mv.InputError, match=message):
        evaluator(vectors)


def test_a_run_improves_on_a_poor_start_and_reports_every_pairing():
    start, statuses = mv.Policy("kite", {"k": 24, "flee": 30, "radius": 20}), []
    run = mv.evolve(
        [RAID, MIXED], start, ["advance", "attack-closest"], budget=1200, fitness="health", progress=statuses.append
    )
    assert [(result.scenario, result.players[1]) for result in run.results] == [
        (scenario, opponent) for scenario in ("raid", "mixed") for opponent in ("advance", "attack-closest")
    ]
    assert {result.fitness_name for result in run.results} == {"health"}
    assert run.result.fitness > mv.fight(RAID | {"fitness": "health"}, start, games=50).fitness + 10
    assert 0 < run.games <= 1200
    stages = ["evolving", "choosing", "pruning", "testing", "weighing", "holding out"]
    assert list(dict.fromkeys(status.stage for status in statuses)) == stages


@pytest.mark.parametrize("optimizer", ["chc", "cma", "forest"])
def test_a_run_in_which_every_game_ties_is_the_same_on_any_threads(optimizer):
    runs = [mv.evolve(duel(max_frames=1), "kite", optimizer=optimizer, budget=500, threads=n) for n in (1, 3)]
    assert len({score for each in runs[0].history for score in (each.best, each.mean)}) == 1
    assert runs[0].to_dict() == runs[1].to_dict()
