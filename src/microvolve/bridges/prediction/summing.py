"""From a prediction's games to its figures and their 95% intervals, in compiled code, so that C has them too.

The intervals are those of `games/statistics.py`: Wilson's for a rate, and Student's for a mean.
"""

import math
from typing import Annotated

import numpy as np

from microvolve.compiler import Array, Record, compiled
from microvolve.games.statistics import Z

# Student's factor by degrees of freedom. Beyond these, a series gives it to four places.
_STUDENT = np.array([0, 12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060, 2.2622, 2.2281])
_SERIES = (Z**3 + Z) / 4, (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96, (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384


class Figure(Record):
    """A mean over the games, and its 95% interval."""

    estimate: float
    low: float
    high: float


class SideForecast(Record):
    """What becomes of one side."""

    units: int  # at the start. Mines, hallucinations and types that are not modelled do not count
    value: float  # at the start: the sum of each unit's minerals and gas, times its share of its full health
    win_rate: Figure  # the share of the games in which only this side has units left
    value_left: Figure  # as a share of its value at the start
    units_left: Figure


class Forecast(Record):
    """The answer to a question."""

    games: int
    frames: float  # the mean length of a game
    ours: SideForecast
    theirs: SideForecast


class Sums(Record):
    total: float
    squares: float


class SideTally(Record):
    units: int
    first_value: float
    wins: int
    value_left: Sums
    units_left: Sums


class Tally(Record):
    games: int
    frames: int
    sides: Annotated[Array[SideTally], 2]


@compiled
def _add(sums: Sums, sample: float) -> None:
    sums.total += sample
    sums.squares += sample * sample


@compiled
def add_game(side: SideTally, won: bool, value: float, units: int) -> None:
    side.wins += won
    _add(side.value_left, value / side.first_value if side.first_value else 0)
    _add(side.units_left, units)


@compiled
def _student_factor(freedom: int) -> float:
    if freedom < len(_STUDENT):
        return float(_STUDENT[freedom])
    return Z + (_SERIES[0] + (_SERIES[1] + _SERIES[2] / freedom) / freedom) / freedom


@compiled
def _estimate_mean(sums: Sums, games: int, most: float, figure: Figure) -> None:
    """One game says nothing of the spread, so its interval is all that is possible."""
    mean = sums.total / games
    variance = max(sums.squares - sums.total * mean, 0.0) / max(games - 1, 1)
    half = _student_factor(games - 1) * math.sqrt(variance / games) if games > 1 else max(most, mean)
    figure.estimate, figure.low, figure.high = mean, max(mean - half, 0.0), min(mean + half, max(most, mean))


@compiled
def _estimate_rate(wins: int, games: int, figure: Figure) -> None:
    centre = (wins + Z * Z / 2) / (games + Z * Z)
    half = Z * math.sqrt(wins * (games - wins) / games + Z * Z / 4) / (games + Z * Z)
    figure.estimate = wins / games
    figure.low, figure.high = centre - half if wins else 0.0, centre + half if wins < games else 1.0


@compiled
def _sum_up_side(side: SideTally, games: int, forecast: SideForecast) -> None:
    forecast.units, forecast.value = side.units, side.first_value
    _estimate_rate(side.wins, games, forecast.win_rate)
    _estimate_mean(side.value_left, games, 1.0, forecast.value_left)
    _estimate_mean(side.units_left, games, side.units, forecast.units_left)


@compiled
def sum_up(tally: Tally, forecast: Forecast) -> None:
    forecast.games, forecast.frames = tally.games, tally.frames / tally.games
    _sum_up_side(tally.sides[0], tally.games, forecast.ours)
    _sum_up_side(tally.sides[1], tally.games, forecast.theirs)
