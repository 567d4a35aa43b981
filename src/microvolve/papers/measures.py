"""The papers' measures, worked out in the same way for OpenBW's games and for ours."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from microvolve.games.bounded_means import Interval, bounded_mean_interval
from microvolve.games.loop import LOST, WON
from microvolve.games.results import FightResult
from microvolve.games.statistics import mean_interval, proportion_interval
from microvolve.papers.published import Recorded

ZEALOT_POINTS, VULTURE_POINTS = 200, 150  # in the ECSL paper's equation 4


class Fate(NamedTuple):
    """What became of the first player: means, or arrays by game."""

    won: Any
    drawn: Any
    killed: Any
    lost: Any
    units: Any


class Measure(NamedTuple):
    label: str
    of: Callable[[Fate], Any]
    style: str  # a format specification

    @property
    def is_rate(self) -> bool:
        return self.style.endswith("%")

    def in_openbw(self, recorded: Recorded, units: float) -> float:
        won, drawn = recorded.wins / recorded.games, recorded.draws / recorded.games
        return round(float(self.of(Fate(won, drawn, recorded.killed, recorded.lost, units))), 9)

    def here(self, results: Sequence[FightResult], of_champions: bool) -> tuple[float, Interval | None]:
        """The mean and its interval. Champions differ from run to run, so theirs is also over the runs."""
        by_game = [self._by_game(result) for result in results]
        games, (lowest, highest) = np.concatenate(by_game), self._limits(results[0])
        if self.is_rate:
            low, high = proportion_interval(float(games.sum()), len(games))
        else:
            low, high = bounded_mean_interval(games, lowest, highest)
        if not of_champions:
            return float(games.mean()), (low, high)
        if over_runs := interval_over_runs([each.mean() for each in by_game]):
            return float(games.mean()), (max(min(low, over_runs[0]), lowest), min(max(high, over_runs[1]), highest))
        return float(games.mean()), None

    def in_paper(self, figure: float, games: int, results: Sequence[FightResult]) -> Interval:
        """The interval of a published figure. The papers give no spreads, so a mean is taken to have that of ours."""
        if self.is_rate:
            return proportion_interval(figure * games, games)
        ours, (lowest, highest) = np.concatenate([self._by_game(each) for each in results]), self._limits(results[0])
        low, high = bounded_mean_interval(ours - ours.mean() + figure, lowest, highest, games)
        one_fluke = figure - (highest - figure) / games, figure + (figure - lowest) / games  # which ours may never show
        return max(min(low, one_fluke[0]), lowest), min(max(high, one_fluke[1]), highest)

    def _by_game(self, result: FightResult) -> NDArray[np.float64]:
        return np.asarray(self.of(_fate(result)), np.float64)

    def _limits(self, result: FightResult) -> Interval:
        """The figure's values when either side is destroyed at no cost to the other."""
        own, enemies = (int(side.per_game["units"].max()) for side in (result.ours, result.theirs))
        ends = self.of(Fate(0, 0, 0, own, own)), self.of(Fate(1, 1, enemies, 0, own))
        return float(min(ends)), float(max(ends))


def interval_over_runs(
    figures: Sequence[float], runs: int | None = None, centre: float | None = None
) -> Interval | None:
    """Student's interval, or that of a mean of `runs` with the same spread. One run shows no spread, and has none."""
    if len(figures) < 2:
        return None
    low, high = mean_interval(figures)
    half = (high - low) / 2 * math.sqrt(len(figures) / (runs or len(figures)))
    centre = (low + high) / 2 if centre is None else centre
    return centre - half, centre + half


MEASURES = {
    "win_rate": Measure("wins", lambda fate: fate.won, ".1%"),
    "draw_rate": Measure("draws", lambda fate: fate.drawn, ".1%"),
    "killed": Measure("killed", lambda fate: fate.killed, ".2f"),
    "lost": Measure("lost", lambda fate: fate.lost, ".2f"),
    "survivors": Measure("survivors", lambda fate: fate.units - fate.lost, ".2f"),
    "score": Measure("score", lambda fate: ZEALOT_POINTS * fate.killed - VULTURE_POINTS * fate.lost, ".0f"),
}


def _fate(result: FightResult) -> Fate:
    endings, units = result.per_game["result"], result.ours.per_game["units"]
    drawn = (endings != WON) & (endings != LOST)
    return Fate(endings == WON, drawn, result.theirs.lost_per_game, result.ours.lost_per_game, units)
