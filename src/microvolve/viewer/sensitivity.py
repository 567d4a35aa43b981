"""Which of a champion's parameters matter: its fitness as each is varied alone."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from microvolve.games.statistics import mean_interval
from microvolve.search.evaluator import Evaluator
from microvolve.search.space import Floats, Space

FEWEST_LEVELS, MOST_LEVELS = 2, 7
WANTED_GAMES = 12  # a level; a larger budget buys more levels first, and then more games
FEWEST_GAMES, MOST_GAMES = 4, 200
FALSE_ALARMS = 0.05


@dataclass(frozen=True)
class Sweep:
    """One parameter set to several shares of its range, for all unit types at once."""

    shares: Floats
    changes: Floats  # in fitness, from the champion's on the same games, by [share, game]

    @property
    def means(self) -> Floats:
        return self.changes.mean(axis=1)  # type: ignore[no-any-return]

    @property
    def intervals(self) -> Floats:
        """By [share, 2]."""
        return np.array([mean_interval(row) for row in self.changes])

    @property
    def effect(self) -> float:
        """The largest change, up or down."""
        return float(self.means[np.abs(self.means).argmax()])

    @property
    def matters(self) -> bool:
        """Whether that is more than chance would give: a paired t-test, with Bonferroni's correction."""
        levels, games = self.changes.shape
        error = self.changes[np.abs(self.means).argmax()].std(ddof=1) / math.sqrt(games)
        normal = NormalDist().inv_cdf(1 - FALSE_ALARMS / levels / 2)
        freedom = games - 1
        student = math.sqrt(freedom * math.expm1(normal**2 * (freedom - 1.5) / (freedom - 1) ** 2))  # Peizer's
        return bool(abs(self.effect) > student * error)


def dimensions_by_name(space: Space) -> dict[str, list[int]]:
    """A parameter has one dimension for each unit type or matchup that has its own value."""
    groups: dict[str, list[int]] = {}
    for dimension, name in enumerate(space.names):
        groups.setdefault(name.partition(" ")[0], []).append(dimension)
    return groups


def sweep_all(evaluator: Evaluator, champion: Floats, budget: int, seed: int) -> dict[str, Sweep]:
    groups = dimensions_by_name(evaluator.space)
    levels = min(max(budget // len(groups) // WANTED_GAMES, FEWEST_LEVELS), MOST_LEVELS)
    games = min(max(budget // (len(groups) * levels + 1), FEWEST_GAMES), MOST_GAMES)
    # Games go round the pairings. If there are too few to reach them all, each parameter takes the next stretch.
    pairings = len(evaluator.pairings)
    firsts = [number * games % pairings if pairings > games else 0 for number in range(len(groups))]
    own = evaluator.scores(champion[None], seed, 0, max(firsts) + games)[0]
    sweeps = {}
    for first, (name, dimensions) in zip(firsts, groups.items(), strict=True):
        parameter = evaluator.space.parameters[dimensions[0]]
        shares = np.unique([parameter.share(parameter.at(share)) for share in np.linspace(0, 1, levels)])
        points = np.repeat(champion[None], len(shares), axis=0)
        points[:, dimensions] = shares[:, None]
        sweeps[name] = Sweep(shares, evaluator.scores(points, seed, first, games) - own[first : first + games])
    return sweeps
