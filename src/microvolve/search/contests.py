"""The races that the evolution loop holds, to spend games where they decide something."""

import numpy as np

from microvolve.games.runners import Progress
from microvolve.search.evaluator import Evaluator
from microvolve.search.racing import CONTENDER_SHARE, Race
from microvolve.search.space import Floats

ROUNDS = 3
ROUND_SURVIVORS = 3  # one in this many


def settle_close_places(
    evaluator: Evaluator, points: Floats, scores: Floats, seed: int, first: int, spare: int
) -> tuple[Floats, int]:
    """Give as many games again to the points whose place in the better half is in doubt.

    Returns every point's fitness, and the games used, which are at most `spare`.
    """
    fitness, games, race = scores.mean(axis=1), scores.shape[1], Race(len(points))
    luck = scores - fitness[:, None] - scores.mean(axis=0) + scores.mean()
    doubt = luck.std() / np.sqrt(games - 1) if games > 1 else fitness.std() / 2
    race.record(fitness, games)
    race.keep_near(float(np.median(fitness)), doubt, min(len(points) // CONTENDER_SHARE, spare // games))
    if len(race.runners) < 2:
        return fitness, 0
    race.record(evaluator.scores(points[race.runners], seed, first, games).mean(axis=1), games)
    return race.fitness, len(race.runners) * games


def playoff(evaluator: Evaluator, finalists: Floats, seed: int, budget: int, progress: Progress) -> Floats:
    """Return the best point on games that none has seen, dropping the worst after each round."""
    firsts = np.unique(evaluator.space.to_vectors(finalists), axis=0, return_index=True)[1]
    points, pairings = finalists[np.sort(firsts)], len(evaluator.pairings)
    race, played = Race(len(points)), 0
    for _ in range(ROUNDS):
        if len(race.runners) == 1:
            break
        games = max(budget // ROUNDS // len(race.runners) // pairings, 1) * pairings
        race.record(evaluator.scores(points[race.runners], seed, played, games, progress).mean(axis=1), games)
        race.keep_best(-(-len(race.runners) // ROUND_SURVIVORS))
        played += games
    return points[race.runners[0]]  # type: ignore[no-any-return]
