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

SCREENING_SHARE, SIZING_SHARE = 0.6, 0.2  # of the games; the rest are for trimming

ROUNDS = 8
FIRST_ODDS = 0.75  # that a game has each change
LEAST_ODDS, MOST_ODDS = 0.15, 0.9  # so that every change goes on being measured
MEMORY = 0.85  # a round counts this much less than the next, whose subsets are nearer to the final one
PRICE = 0.015  # a change must earn this share of what all the useful ones earn together
HIGHEST_PRICE = 0.025  # of the standard deviation of fitness: in an even fight, about a point of win rate
EVIDENCE = 1.2  # a change must also earn this many standard errors

SIZES = (1, 1.5, 2.5)  # the subsets to check, as multiples of the number of changes that earn their place
SIZING_PRICE = 0.3  # of the price, for each change in a subset
TRIMMING_EVIDENCE = 2  # the standard errors by which a change must fall short of its price to be trimmed
FEWEST_GAMES = 32  # of a comparison
NUMBERS_AT_ONCE = 4_000_000  # in the points of the games that are played together, which large arrays make long

Changes = NDArray[np.intp]  # places in a point


class Pruner:
    """No game is played twice, except by the points that it compares."""

    def __init__(self, evaluator: Evaluator, candidate: Floats, seed: int, progress: Progress) -> None:
        self._evaluator, self._candidate, self._seed, self._progress = evaluator, candidate, seed, progress
        self._next_game = 0

    def prune(self, budget: int) -> Floats:
        """Return the candidate with its needless changes undone. At least one change stays, if it had any.

        Its arrays are kept as they are, because their numbers work only together.
        """
        changes = self._evaluator.space.changes_in(self._candidate)
        changes = changes[changes < self._evaluator.space.singles]
        if len(changes) > 1:
            ranked, earning, price = self._rank(changes, int(budget * SCREENING_SHARE))
            size = self._choose_size(ranked, earning, price, int(budget * SIZING_SHARE))
            changes = self._trim(ranked[:size], price, int(budget * (1 - SCREENING_SHARE - SIZING_SHARE)))
        return self._with(changes)

    def _rank(self, changes: Changes, budget: int) -> tuple[Changes, int, float]:
        """The changes by falling worth, how many of them earn their place, and the price of a change.

        Each round has more of the changes that look useful, and fewer of the others.
        """
        random, games = np.random.default_rng(self._seed), budget // ROUNDS
        odds, rounds = np.full(len(changes), FIRST_ODDS), []
        for _ in range(ROUNDS):
            kept = random.random((games, len(changes))) < odds
            parts = np.array_split(kept, -(-games * len(self._candidate) // NUMBERS_AT_ONCE))
            scores = np.concatenate([self._play_once([changes[each] for each in part]) for part in parts])
            rounds.append((kept - kept.mean(axis=0), scores - scores.mean()))
            worth, errors = _regress(rounds, 2 * len(self._evaluator.pairings))
            price = float(min(PRICE * worth[worth > EVIDENCE * errors].sum(), HIGHEST_PRICE * scores.std()))
            odds = np.clip((1 + np.tanh((worth - price) / errors)) / 2, LEAST_ODDS, MOST_ODDS)
        earning = int(np.count_nonzero(worth > np.maximum(price, EVIDENCE * errors)))
        return changes[best_first(worth)], max(earning, 1), price

    def _choose_size(self, ranked: Changes, earning: int, price: float, budget: int) -> int:
        """The regression misses changes that work only together, so larger subsets and the whole get a chance."""
        sizes = np.array(sorted({min(math.ceil(earning * each), len(ranked)) for each in SIZES} | {len(ranked)}))
        if len(sizes) == 1:
            return len(ranked)
        scores = self._play([ranked[:size] for size in sizes], budget // len(sizes))
        scores -= SIZING_PRICE * price * sizes[:, None]
        behind = scores[scores.mean(axis=1).argmax()] - scores
        return next(int(size) for size, gaps in zip(sizes, behind, strict=True) if gaps.mean() <= _error(gaps))

    def _trim(self, changes: Changes, price: float, budget: int) -> Changes:
        """Undo each change in turn, the least promising first, if that is seen to cost less than its price.

        Luck can rank a change that does nothing above useful ones, and the same games without it show that quickly.
        """
        most_games = budget // len(changes)
        for change in changes[::-1]:
            others, losses = changes[changes != change], np.empty(0)
            while len(others):
                losses = np.append(losses, np.subtract(*self._play([changes, others], len(losses))))
                if losses.mean() + TRIMMING_EVIDENCE * _error(losses) <= price:
                    changes = others
                    break
                if losses.mean() - _error(losses) > price or 2 * len(losses) > most_games:
                    break
        return changes

    def _play_once(self, subsets: list[Changes]) -> Floats:
        """Each subset's score in one new game of its own."""
        points, first = np.array([self._with(each) for each in subsets]), self._next_game
        self._next_game += len(points)
        return self._evaluator.single_scores(points, self._seed, first, self._progress)

    def _play(self, subsets: list[Changes], games: int) -> Floats:
        """By [subset, game], on the same new games: at least so many, and as many in each pairing."""
        pairings = len(self._evaluator.pairings)
        games = math.ceil(max(games, FEWEST_GAMES) / pairings) * pairings
        points, first = np.array([self._with(each) for each in subsets]), self._next_game
        self._next_game += games
        return self._evaluator.scores(points, self._seed, first, games, self._progress)

    def _with(self, changes: Changes) -> Floats:
        space = self._evaluator.space
        point = np.concatenate([space.start[: space.singles], self._candidate[space.singles :]])
        point[changes] = self._candidate[changes]
        return point


def _error(differences: Floats) -> float:
    """The standard error of their mean."""
    return float(differences.std()) / math.sqrt(len(differences))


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
