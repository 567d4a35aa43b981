"""The papers' measures, worked out in the same way for OpenBW's games and for ours."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from microvolve.games.loop import LOST, WON
from microvolve.games.results import FightResult
from microvolve.games.statistics import mean_interval, proportion_interval
from microvolve.papers.published import Recorded

ZEALOT_POINTS, VULTURE_POINTS = 200, 150  # in the ECSL paper's equation 4

Interval = tuple[float, float]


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
    lowest: float = 0

    @property
    def is_rate(self) -> bool:
        return self.style.endswith("%")

    def in_openbw(self, recorded: Recorded, units: float) -> float:
        won, drawn = recorded.wins / recorded.games, recorded.draws / recorded.games
        return round(float(self.of(Fate(won, drawn, recorded.killed, recorded.lost, units))), 9)

    def here(self, results: Sequence[FightResult]) -> tuple[float, Interval]:
        """The mean and its interval. Several results are several champions', so the interval is over those."""
        by_game = [np.asarray(self.of(_fate(result)), float) for result in results]
        samples = by_game[0] if len(results) == 1 else np.array([games.mean() for games in by_game])
        if self.is_rate and (len(results) == 1 or not np.ptp(samples)):
            games = np.concatenate(by_game)
            return float(games.mean()), proportion_interval(float(games.sum()), len(games))
        low, high = mean_interval(samples)
        return float(samples.mean()), (max(low, self.lowest), min(high, 1.0) if self.is_rate else high)


MEASURES = {
    "win_rate": Measure("wins", lambda fate: fate.won, ".1%"),
    "draw_rate": Measure("draws", lambda fate: fate.drawn, ".1%"),
    "killed": Measure("killed", lambda fate: fate.killed, ".2f"),
    "lost": Measure("lost", lambda fate: fate.lost, ".2f"),
    "survivors": Measure("survivors", lambda fate: fate.units - fate.lost, ".2f"),
    "score": Measure("score", lambda fate: ZEALOT_POINTS * fate.killed - VULTURE_POINTS * fate.lost, ".0f", -np.inf),
}


def _fate(result: FightResult) -> Fate:
    endings, units = result.per_game["result"], result.ours.per_game["units"]
    drawn = (endings != WON) & (endings != LOST)
    return Fate(endings == WON, drawn, result.theirs.lost_per_game, result.ours.lost_per_game, units)
