"""95% intervals, and even samples of a sequence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Item = TypeVar("Item")

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


@dataclass(frozen=True)
class Estimate:
    """A measured figure and its interval."""

    value: float
    low: float
    high: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def estimate_mean(samples: ArrayLike) -> Estimate:
    """Student's interval. A single sample has no spread, and gives an interval of no width."""
    return _student(samples, 0.0, CONFIDENCE)


def estimate_paired_means(differences: ArrayLike, span: float, confidence: float = CONFIDENCE) -> Estimate:
    """Student's interval, with the spread of one more difference of `span`, the most that one can plausibly be.

    A few routs often make the whole difference between two players, and a sample that lacks them looks too certain.
    """
    return _student(differences, span**2, confidence)


def mean_of_estimates(estimates: Sequence[Estimate]) -> Estimate:
    """For independent estimates. Their doubts add in squares, below and above apart, so a lopsided one stays so."""
    mean = sum(each.value for each in estimates) / len(estimates)
    below = math.hypot(*(each.value - each.low for each in estimates)) / len(estimates)
    above = math.hypot(*(each.high - each.value for each in estimates)) / len(estimates)
    return Estimate(mean, mean - below, mean + above)


def estimate_proportion(successes: ArrayLike) -> Estimate:
    """Wilson's interval from ones and zeros. Each row of a table is a stratum, such as one opponent's games.

    Strata have equal shares of the samples by design, so their differences add nothing to the doubt.
    """
    strata = _as_strata(successes)
    return Estimate(float(strata.mean()), *_wilson(float(strata.sum()), strata.size, _sum_of_squares(strata)))


def estimate_paired_proportions(differences: ArrayLike) -> Estimate:
    """Bonett and Price's interval from differences of 1, 0 and -1, with strata as in `estimate_proportion`.

    It counts one more difference each way, so that two players who won the same games are not called certainly equal.
    """
    strata = _as_strata(differences)
    mean, trials = float(strata.mean()), strata.size + 2
    centre, half = float(strata.sum()) / trials, Z * math.sqrt(_sum_of_squares(strata) + 2) / trials
    return Estimate(mean, max(min(centre - half, mean), -1.0), min(max(centre + half, mean), 1.0))


def proportion_interval(successes: float, trials: int) -> tuple[float, float]:
    """Wilson's interval, which stays honest at 0% and 100%."""
    return _wilson(successes, trials, successes * (trials - successes) / trials)


def mean_interval(samples: ArrayLike) -> tuple[float, float]:
    return estimate_mean(samples).interval


def _student(samples: ArrayLike, more_squares: float, confidence: float) -> Estimate:
    from scipy.special import stdtrit  # slow to import, and most commands never need it

    values = np.asarray(samples, np.float64)
    mean, half, freedom = float(values.mean()), 0.0, values.size - 1
    if freedom:
        variance = float(values.var(ddof=1)) + more_squares / freedom
        half = float(stdtrit(freedom, (1 + confidence) / 2)) * math.sqrt(variance / values.size)
    return Estimate(mean, mean - half, mean + half)


def _wilson(successes: float, trials: int, sum_of_squares: float) -> tuple[float, float]:
    centre = (successes + Z**2 / 2) / (trials + Z**2)
    half = Z * math.sqrt(sum_of_squares + Z**2 / 4) / (trials + Z**2)
    return 0.0 if successes == 0 else centre - half, 1.0 if successes == trials else centre + half


def _as_strata(samples: ArrayLike) -> NDArray[Any]:
    return np.atleast_2d(np.asarray(samples, np.float64))


def _sum_of_squares(strata: NDArray[Any]) -> float:
    """Of each sample's distance from the mean of its own stratum."""
    return float(strata.var(axis=1).sum()) * strata.shape[1]  # type: ignore[no-any-return]


def evenly(items: Sequence[Item], most: int) -> list[Item]:
    """At most this many, evenly spaced, with the first and the last."""
    return [items[number] for number in np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(int)]


class WinRate:
    """For anything that counts its `wins` and `games`."""

    if TYPE_CHECKING:

        @property
        def wins(self) -> int: ...
        @property
        def games(self) -> int: ...

    @property
    def win_rate(self) -> float:
        return self.wins / self.games

    @property
    def win_rate_interval(self) -> tuple[float, float]:
        return proportion_interval(self.wins, self.games)
