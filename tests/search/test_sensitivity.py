"""The report's test of each parameter, and how often its intervals and the champion's hold the truth."""

from dataclasses import replace

import numpy as np
import pytest

import microvolve as mv
from microvolve.games.runners import open_runner
from microvolve.games.statistics import estimate_paired_means
from microvolve.search.assessment import sensitivity
from microvolve.search.assessment.comparison import Comparison, PooledResult, play
from microvolve.search.assessment.sensitivity import IN_DOUBT, MATTERS, NO_EFFECT, SLIGHT, Probe, decisive, spend
from tests.fixtures.scenarios import duel, group

CHASE = duel(group("vulture"), group("zealot", (640, 500)), max_frames=900, fitness="health")
SKIRMISH = duel(group(count=3), group(at=(620, 500), count=3), jitter=32, max_frames=500)


def test_probes_replay_the_champions_own_games():
    champion = mv.Policy("ecsl", by_type={"vulture": {"pause": 2}})
    with mv.Evaluator(CHASE, champion, ["advance", "attack-closest"], threads=1) as evaluator:
        pairings = evaluator.seated(champion)
        tested = play(evaluator.runner, pairings, champion, 50, 1)
        probes = sensitivity.plan_probes(champion, tested, ["retreat_length", "repulsion", "pause"], 1000)
        sensitivity.play_probes(probes, evaluator.runner, pairings, tested)
        stalled = play(evaluator.runner, pairings, mv.Policy("ecsl", {"pause": 15}), 50, 1)
    assert [probe.value for probe in probes.by_name["retreat_length"]] == [0, 2, 4, 5]  # 7 is the champion's own
    worst = decisive(probes.by_name["retreat_length"])
    assert (worst.finding, worst.value, worst.fitness.high < 0) == (MATTERS, 0, True)
    assert decisive(probes.by_name["repulsion"]).finding == NO_EFFECT  # a lone unit has no allies to push it
    assert np.isin(
        probes.by_name["pause"][-1].fitness_changes, stalled.fitness_per_game - tested.fitness_per_game
    ).all()


def probed(random, effects, spreads, budget):
    """Made-up games, in which each probe has a true effect and a spread."""
    probes = [Probe("", number, 50, 4 * spread) for number, spread in enumerate(spreads)]

    def replay(group, first, end):
        changes = [random.normal(effects[each.value], spreads[each.value], end - first) for each in group]
        return changes, np.zeros((len(group), end - first))

    spend(probes, replay, budget, 1000)
    return probes


def test_games_go_where_an_effect_is_in_doubt():
    effects, spreads = [0, 5, -2000, -120, *[0] * 30], [0, 10, 300, 300, *[300] * 30]
    idle, slight, huge, doubtful, *noisy = probes = probed(np.random.default_rng(0), effects, spreads, 2500)
    assert [each.finding for each in (idle, slight, huge, doubtful)] == [NO_EFFECT, SLIGHT, MATTERS, MATTERS]
    assert idle.games == slight.games < huge.games <= doubtful.games
    assert sum(each.finding == IN_DOUBT for each in noisy) >= 28
    assert 2500 <= sum(each.games for each in probes) < 3500


def test_intervals_hold_though_games_are_spent_by_what_they_show():
    random, effects = np.random.default_rng(1), [0] * 20 + [-50, -100, -150, -200, -400] * 2
    probes = [each for _ in range(40) for each in probed(random, effects, [300] * 30, 30 * sensitivity.GAMES_A_PROBE)]
    covered = [each.fitness.low <= effects[each.value] <= each.fitness.high for each in probes]
    assert 0.93 < np.mean(covered) < 0.99
    assert np.mean([each.finding == MATTERS for each in probes if not effects[each.value]]) < 0.01


@pytest.fixture(scope="module")
def many_games():
    """Two players on the same real games. Samples drawn from them have these games' own means for their truth."""
    with mv.Evaluator(SKIRMISH, "kite", ["advance", "attack-weakest"]) as evaluator, open_runner() as runner:
        players = mv.Policy("attack-closest"), mv.Policy("attack-weakest")
        return Comparison(*(play(runner, evaluator.pairings, player, 1000, 1) for player in players))


def sample(whole, random, games):
    picks = [random.integers(0, result.games, games) for result in whole.after.results]
    return Comparison(
        *(
            PooledResult(
                [replace(each, per_game=each.per_game[at]) for each, at in zip(side.results, picks, strict=True)]
            )
            for side in (whole.before, whole.after)
        )
    )


def test_the_intervals_of_a_comparison_hold_on_real_games(many_games):
    def estimates(comparison):
        return comparison.after.win_rate, comparison.after.fitness, comparison.win_rate_gain, comparison.fitness_gain

    random, truths = np.random.default_rng(2), [each.value for each in estimates(many_games)]
    samples = [estimates(sample(many_games, random, 100)) for _ in range(1500)]
    for found, truth in zip(zip(*samples, strict=True), truths, strict=True):
        assert 0.92 < np.mean([each.low <= truth <= each.high for each in found]) < 0.985


@pytest.mark.parametrize(("before_rate", "after_rate"), [(0.03, 0.005), (0.01, 0.01), (0.03, 0.0), (0.005, 0.02)])
def test_a_gain_that_comes_from_rare_routs_is_covered(before_rate, after_rate):
    """As when kiters nearly always win unharmed."""
    random = np.random.default_rng(4)
    before, after = (
        random.normal(0, 5, (2000, 400)) - 2000 * (random.random((2000, 400)) < rate)
        for rate in (before_rate, after_rate)
    )
    gains = [estimate_paired_means(one - other, np.ptp([one, other])) for one, other in zip(after, before, strict=True)]
    assert 0.93 < np.mean([each.low <= 2000 * (before_rate - after_rate) <= each.high for each in gains]) < 0.995


def test_the_intervals_of_a_probes_first_games_hold_on_real_games(many_games):
    """So few games cannot be judged closely, and their intervals may only err on the wide side."""
    before, after, random = many_games.before, many_games.after, np.random.default_rng(3)
    fitness, wins = (
        np.ravel(getattr(after, name) - getattr(before, name)) for name in ("fitness_per_game", "won_per_game")
    )
    picks = random.integers(0, len(wins), (1500, sensitivity.FIRST_GAMES))
    probes = [Probe("", 0, 50, np.ptp(before.fitness_per_game), fitness[each], wins[each]) for each in picks]
    assert np.mean([each.fitness.low <= fitness.mean() <= each.fitness.high for each in probes]) > 0.93
    assert np.mean([each.win_rate.low <= wins.mean() <= each.win_rate.high for each in probes]) > 0.92
