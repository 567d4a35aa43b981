"""An interval for the mean of a game's figure, such as the units lost, which is seldom near normal.

Most games lose nothing and a few lose everything. Student's interval then misses far more than 5% of the time,
and has no width at all until one of those few has been played.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from microvolve.games.statistics import CONFIDENCE, mean_interval

Interval = tuple[float, float]


def bounded_mean_interval(samples: ArrayLike, lowest: float, highest: float, games: int | None = None) -> Interval:
    """For a figure that can be anything from `lowest` to `highest`. With `games`, as if that many had been played.

    Student's interval is moved towards the longer tail, as Wilson's is for a rate. Each end also leaves room for
    the most extreme game, at the highest rate at which a sample of this size could well have missed it.
    """
    values = np.asarray(samples, np.float64)
    mean, games = float(values.mean()), games or values.size
    half = (mean_interval(values)[1] - mean) * math.sqrt(values.size / games)
    shift, variance = 0.0, float(values.var())
    if half and variance:
        shift = half**2 * float(np.mean((values - mean) ** 3)) / variance**2 / 2
    reach, unseen = math.hypot(half, shift), 1 - (1 - CONFIDENCE) ** (1 / games)
    low = min(mean + shift - reach, mean - unseen * (mean - lowest))
    high = max(mean + shift + reach, mean + unseen * (highest - mean))
    return max(low, lowest), min(high, highest)
