"""Each kind of interval covers the truth about 95% of the time."""

import numpy as np
import pytest
from scipy import stats

from microvolve.games.statistics import (
    estimate_mean,
    estimate_paired_proportions,
    estimate_proportion,
    mean_interval,
    mean_of_estimates,
    proportion_interval,
)

REPEATS = 1500
WIN_RATES = [[0.5], [0.9], [0.97], [0.05, 0.6, 0.95, 1.0], list(np.linspace(0, 1, 20))]


def coverage(estimate, draws, truth):
    return np.mean([found.low <= truth <= found.high for found in map(estimate, draws)])


def wins(random, rates, games=400):
    """By [repeat, stratum, game]."""
    return (random.random((REPEATS, len(rates), games // len(rates))) < np.array(rates)[:, None]).astype(float)


@pytest.mark.parametrize("samples", [2, 10, 100])
def test_a_mean_of_few_samples(samples):
    draws = np.random.default_rng(1).normal(3, 7, (REPEATS, samples))
    assert 0.93 < coverage(estimate_mean, draws, 3) < 0.97
    assert mean_interval(draws[0]) == pytest.approx(stats.ttest_1samp(draws[0], 0).confidence_interval())


@pytest.mark.parametrize("rates", WIN_RATES, ids=len)
def test_a_win_rate(rates):
    assert 0.93 < coverage(estimate_proportion, wins(np.random.default_rng(2), rates), np.mean(rates)) < 0.97


@pytest.mark.parametrize("rates", WIN_RATES, ids=len)
def test_a_mean_fitness_that_wins_and_losses_split(rates):
    random = np.random.default_rng(3)
    won = wins(random, rates)
    games = 600 * won + random.normal(0, 80, won.shape)
    pooled = coverage(lambda strata: mean_of_estimates([*map(estimate_mean, strata)]), games, 600 * np.mean(rates))
    assert 0.92 < pooled < 0.98


@pytest.mark.parametrize("shared_luck", [0, 0.8])
@pytest.mark.parametrize("rates", WIN_RATES, ids=len)
def test_a_paired_gain_in_win_rate(rates, shared_luck):
    random, rates = np.random.default_rng(4), np.array(rates)[:, None]
    luck, own_luck = random.random((2, REPEATS, len(rates), 400 // len(rates)))
    other_luck = np.where(random.random(luck.shape) < shared_luck, luck, own_luck)
    gains = (luck < rates).astype(float) - (other_luck < 0.9 * rates)
    assert 0.93 < coverage(estimate_paired_proportions, gains, 0.1 * rates.mean()) < 0.975


def test_one_stratum_gives_wilsons_interval():
    assert estimate_proportion([1] * 7 + [0] * 13).interval == pytest.approx(proportion_interval(7, 20))


def test_equal_records_leave_some_doubt():
    gain = estimate_paired_proportions(np.zeros(20))
    assert gain.low < gain.value == 0 < gain.high
