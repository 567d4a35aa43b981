"""A round robin's statistics: scores, their intervals, and which differences are more than luck.

`endings` are results as a player saw them, with the games along the last axis. Ends alternate from game to game.
"""

from dataclasses import dataclass
from math import comb
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.engine.frame import DRAWN, TIMED_OUT
from microvolve.games.loop import LOST, WON
from microvolve.games.statistics import CONFIDENCE, estimate_proportion

ENDS = 2
DRAW_POINTS = 0.5  # a timeout earns nothing, or running away would be a way to score
FEWEST_IN_A_STRATUM = 25  # games; fewer would understate the spread

Endings = NDArray[np.int8]


@dataclass(frozen=True)
class Scoreline:
    """How a player's games ended: against one opponent, or against all."""

    games: int
    wins: int
    losses: int
    draws: int
    timeouts: int
    win_rate: float
    score: float
    win_rate_interval: tuple[float, float]
    score_interval: tuple[float, float]

    def to_dict(self) -> dict[str, Any]:
        return {name: list(value) if isinstance(value, tuple) else value for name, value in vars(self).items()}


@dataclass(frozen=True)
class Standing(Scoreline):
    player: str
    rank: int  # players with equal scores share one
    ahead_of: tuple[str, ...]  # the players at the foot of the ranking whose scores are all really lower


def scoreline_of(endings: Endings) -> Scoreline:
    """From endings by [opponent, game]."""
    strata = _stratified(endings)
    wins, losses, draws, timeouts = (int(np.sum(endings == result)) for result in (WON, LOST, DRAWN, TIMED_OUT))
    rate, score = estimate_proportion(strata == WON), estimate_proportion(_points(strata))
    return Scoreline(
        endings.size, wins, losses, draws, timeouts, rate.value, score.value, rate.interval, score.interval
    )


def real_leads(endings: Endings) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """From endings by [player, opponent, game]: who really beats whom, and whose score is really higher than whose.

    Between equal players, the chance that any lead at all is called real is 5% at most (Bonferroni's correction).
    """
    players = len(endings)
    tests = 1 if players == 2 else 2 * comb(players, 2)  # for two players, both questions are the same
    threshold = NormalDist().inv_cdf(1 - (1 - CONFIDENCE) / 2 / tests)
    points = _points(endings).reshape(players, players, -1, ENDS).sum(axis=3)  # whichever end is better cancels out
    points[range(players), range(players)] = 0
    totals = points.sum(axis=1)
    beats = _clearly_positive(points - points.swapaxes(0, 1), threshold)
    return beats, _clearly_positive(totals[:, None] - totals[None, :], threshold)


def _clearly_positive(differences: NDArray[np.float64], threshold: float) -> NDArray[np.bool_]:
    """McNemar's test, for differences of any size: their sum, against its spread if the signs were random."""
    return np.asarray(differences.sum(axis=-1) > threshold * np.sqrt((differences**2).sum(axis=-1)))


def _points(endings: Endings) -> NDArray[np.float64]:
    return np.asarray((endings == WON) + DRAW_POINTS * (endings == DRAWN))


def _stratified(endings: Endings) -> Endings:
    """Each opponent and each end has a fixed share of the games, so their differences add nothing to the doubt."""
    games = endings.shape[1]
    if games >= ENDS * FEWEST_IN_A_STRATUM:
        return np.concatenate([endings[:, end::ENDS] for end in range(ENDS)])
    return endings if games >= FEWEST_IN_A_STRATUM else endings.reshape(1, -1)
