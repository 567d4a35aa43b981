"""Spending games where they decide something."""

import numpy as np

from microvolve.games.runners import Progress
from microvolve.search.evaluator import Evaluator
from microvolve.search.optimizer import best_first
from microvolve.search.space import Floats

CONTENDER_SHARE = 4  # at most one point in this many is played again
ROUNDS = 3
ROUND_SURVIVORS = 3  # one in this many


def race(evaluator: Evaluator, points: Floats, scores: Floats, seed: int, first: int, spare: int) -> tuple[Floats, int]:
    """Give as many games again to the points whose place in the better half is in doubt.

    Returns every point's fitness, and the games used, which are at most `spare`.
    """
    fitness, games = scores.mean(axis=1), scores.shape[1]
    luck = scores - fitness[:, None] - scores.mean(axis=0) + scores.mean()
    doubt = luck.std() / np.sqrt(games - 1) if games > 1 else fitness.std() / 2
    distance = np.abs(fitness - np.median(fitness))
    close = np.argsort(distance, kind="stable")[: min(len(points) // CONTENDER_SHARE, spare // games)]
    close = close[distance[close] < doubt]
    if len(close) < 2:
        return fitness, 0
    again = evaluator.scores(points[close], seed, first, games).mean(axis=1)
    # The new games may be easier or harder, so they count only between the contenders.
    fitness[close] = (fitness[close] + again - again.mean() + fitness[close].mean()) / 2
    return fitness, len(close) * games


def playoff(evaluator: Evaluator, finalists: Floats, seed: int, budget: int, progress: Progress) -> Floats:
    """Return the best point on games that none has seen, dropping the worst after each round."""
    firsts = np.unique(evaluator.space.to_vectors(finalists), axis=0, return_index=True)[1]
    points = finalists[np.sort(firsts)]
    totals, played = np.zeros(len(points)), 0
    for _ in range(ROUNDS):
        if len(points) == 1:
            break
        pairings = len(evaluator.pairings)
        games = max(budget // ROUNDS // len(points) // pairings, 1) * pairings
        totals += evaluator.scores(points, seed, played, games, progress).sum(axis=1)
        played += games
        kept = best_first(totals)[: -(-len(points) // ROUND_SURVIVORS)]
        points, totals = points[kept], totals[kept]
    return points[0]  # type: ignore[no-any-return]
