"""Pruning: the fewest of a candidate's changes from the start that keep its strength.

Testing the changes one at a time would take hundreds of games for each. Instead, every game is played with a random
subset of them, and a regression of fitness on the subsets tells what all of them are worth at once.
"""

import math

import numpy as np
from numpy.typing import NDArray

from microvolve.games.runners import Progress
from microvolve.search.evaluator import Evaluator
from microvolve.search.optimizers.contract import best_first
from microvolve.search.space import Floats

ROUNDS = 8
SCREENING_SHARE = 0.65  # of the games; the rest check the result
FIRST_ODDS = 0.75  # that a game has each change
LEAST_ODDS, MOST_ODDS = 0.15, 0.9  # so that every change goes on being measured
MEMORY = 0.85  # a round counts this much less than the next, whose subsets are nearer to the final one
PRICE = 0.02  # a change must earn this share of the candidate's whole gain
EVIDENCE = 1.5  # and this many standard errors
SIZES = (1, 1.5, 2.5)  # the subsets to check, as multiples of the number of changes that earn their place
LUCK_ERRORS = 1.0  # the standard errors by which a smaller subset may trail the best and still be chosen
TELLING_GAMES = 24  # a change that alters none of this many games is dropped


def prune(evaluator: Evaluator, candidate: Floats, seed: int, budget: int, progress: Progress) -> Floats:
    """Return the candidate with its needless changes undone. At least one change stays, if it had any."""
    start, changes = evaluator.space.start, evaluator.space.changes_in(candidate)
    if len(changes) > 1:
        screening = int(budget * SCREENING_SHARE)
        ranked, earning = _rank(evaluator, candidate, changes, seed, screening, progress)
        sizes = sorted({min(math.ceil(max(earning, 1) * each), len(ranked)) for each in SIZES} | {len(ranked)})
        points = np.array([_with(start, candidate, ranked[:size]) for size in sizes])
        size = sizes[_first_as_good(evaluator, points, seed, screening, budget - screening, progress)]
        changes = _that_tell(evaluator, candidate, ranked[:size], seed, progress)
    return _with(start, candidate, changes)


def _with(start: Floats, candidate: Floats, changes: NDArray[np.intp]) -> Floats:
    point = start.copy()
    point[changes] = candidate[changes]
    return point


def _rank(
    evaluator: Evaluator, candidate: Floats, changes: NDArray[np.intp], seed: int, budget: int, progress: Progress
) -> tuple[NDArray[np.intp], int]:
    """The changes by falling worth, and how many of them earn their place.

    Each round has more of the changes that look useful, and fewer of the others.
    """
    random, games = np.random.default_rng(seed), budget // ROUNDS
    odds, rounds = np.full(len(changes), FIRST_ODDS), []
    for number in range(ROUNDS):
        kept = random.random((games, len(changes))) < odds
        points = np.repeat(evaluator.space.start[None], games, axis=0)
        points[:, changes] = np.where(kept, candidate[changes], points[:, changes])
        scores = evaluator.single_scores(points, seed, number * games, progress)
        rounds.append((kept - kept.mean(axis=0), scores - scores.mean()))
        worth, errors = _regress(rounds, 2 * len(evaluator.pairings))
        price = PRICE * np.maximum(worth, 0).sum()
        odds = np.clip((1 + np.tanh((worth - price) / errors)) / 2, LEAST_ODDS, MOST_ODDS)
    earning = np.count_nonzero(worth > np.maximum(price, EVIDENCE * errors))
    return changes[best_first(worth)], int(earning)


def _regress(rounds: list[tuple[Floats, Floats]], cycle: int) -> tuple[Floats, Floats]:
    """Each change's worth and its standard error. Games that are `cycle` apart have the same pairing and end."""
    subsets, scores = (np.concatenate(each) for each in zip(*rounds, strict=True))
    places = np.arange(len(scores)) % cycle
    if len(scores) >= 2 * cycle:
        scores = scores - (np.bincount(places, scores) / np.bincount(places))[places]
    weights = np.repeat(MEMORY ** np.arange(len(rounds))[::-1], len(rounds[0][1]))
    # The ridge keeps the answer finite when there are more changes than games.
    inverse = np.linalg.inv((subsets.T * weights) @ subsets + np.eye(subsets.shape[1]))
    influence = inverse @ (subsets.T * weights)
    worth = influence @ scores
    luck = max(float((scores - subsets @ worth).std()), np.finfo(float).eps)
    return worth, luck * np.maximum(np.linalg.norm(influence, axis=1), np.finfo(float).eps)


def _first_as_good(evaluator: Evaluator, points: Floats, seed: int, first: int, budget: int, progress: Progress) -> int:
    """The first point that does not trail the best by more than luck would explain."""
    if len(points) == 1:
        return 0
    pairings = len(evaluator.pairings)
    games = max(budget // len(points) // pairings, 2) * pairings
    scores = evaluator.scores(points, seed, first, games, progress)
    behind = scores[scores.mean(axis=1).argmax()] - scores
    return int(np.argmax(behind.mean(axis=1) <= LUCK_ERRORS * behind.std(axis=1) / math.sqrt(games)))


def _that_tell(
    evaluator: Evaluator, candidate: Floats, changes: NDArray[np.intp], seed: int, progress: Progress
) -> NDArray[np.intp]:
    """Luck can rank a change that does nothing above useful ones. The same games without it show that exactly."""
    games = max(TELLING_GAMES, 2 * len(evaluator.pairings))

    def scores(kept: NDArray[np.intp]) -> Floats:
        return evaluator.scores(_with(evaluator.space.start, candidate, kept)[None], seed, 0, games, progress)

    whole = scores(changes)
    for change in changes[::-1]:
        others = changes[changes != change]
        if len(others) and np.array_equal(scores(others), whole):
            changes = others
    return changes
