"""95% intervals, and even samples of a sequence."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import ArrayLike

Item = TypeVar("Item")

Z = NormalDist().inv_cdf(0.975)


def proportion_interval(successes: float, trials: int) -> tuple[float, float]:
    """Wilson's interval, which stays honest at 0% and 100%."""
    centre = (successes + Z**2 / 2) / (trials + Z**2)
    half = Z * math.sqrt(successes * (trials - successes) / trials + Z**2 / 4) / (trials + Z**2)
    return 0.0 if successes == 0 else centre - half, 1.0 if successes == trials else centre + half


def mean_interval(samples: ArrayLike) -> tuple[float, float]:
    """The normal approximation."""
    values = np.asarray(samples, np.float64)
    half = Z * float(values.std(ddof=1)) / math.sqrt(values.size) if values.size > 1 else 0.0
    return float(values.mean()) - half, float(values.mean()) + half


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
