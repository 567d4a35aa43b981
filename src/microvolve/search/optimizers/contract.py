"""The ask/tell contract. An optimiser proposes points and is told their fitness; it plays no games."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from microvolve.search.space import Floats

OPTIMIZER_NAMES = ("forest", "cma", "chc", "es")


def best_first(fitness: Floats) -> NDArray[np.intp]:
    """The places, by falling fitness. Ties keep their order."""
    return np.argsort(-fitness, kind="stable")


class Optimizer(ABC):
    """Points are rows of shares from 0 to 1, and fitness is to be raised.

    What an optimiser asks must follow from its seed and from what it has been told, and nothing else.
    A run is resumed by telling it the same again.
    """

    games: int  # how many to play for each of the points last asked
    turns: int  # its budget gives at least this many games in a row, and so reaches that many pairings
    shares_games = True  # whether those points should all play the same ones
    races = False  # whether close contenders should get as many again
    score_shape: tuple[int, ...] = ()  # of each point's fitness, which for a front is several numbers
    _asked: Floats | None = None

    def ask(self) -> Floats:
        if self._asked is not None:
            raise RuntimeError("ask() was called twice without tell()")
        self._asked = self._propose()
        return self._asked

    def tell(self, fitness: Floats) -> None:
        if self._asked is None:
            raise RuntimeError("tell() was called before ask()")
        if np.shape(fitness) != (len(self._asked), *self.score_shape) or not np.isfinite(fitness).all():
            raise ValueError(f"fitness: must be {len(self._asked)} finite numbers, not {fitness!r}")
        self._learn(self._asked, np.asarray(fitness, float))
        self._asked = None

    @property
    @abstractmethod
    def standing(self) -> tuple[Floats, Floats]:
        """The present population and its fitness."""

    @property
    @abstractmethod
    def finalists(self) -> Floats:
        """The points that deserve a proper test, the likeliest first."""

    @abstractmethod
    def _propose(self) -> Floats: ...

    @abstractmethod
    def _learn(self, points: Floats, fitness: Floats) -> None: ...
