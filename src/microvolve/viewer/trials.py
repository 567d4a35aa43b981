"""The report's own games: the champion beside the baselines, and in fights that it was not trained on."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from microvolve.controllers.policy import Policy
from microvolve.engine.geometry import HALF_TURN
from microvolve.engine.setup import build_arena
from microvolve.errors import InputError
from microvolve.games.batch import Pairing
from microvolve.games.fight import fight_all
from microvolve.games.results import FightResult
from microvolve.games.runners import Runner
from microvolve.games.statistics import WinRate, mean_interval
from microvolve.scenario.loading import SIDE_LABELS, Scenario
from microvolve.scenario.schema import Group

BASELINES = ("attack-closest", "kite", "no-overkill", "ualbertabot", "nova")
OTHER_OPPONENTS = ("advance", "guard", "ualbertabot", "nova", "kite", "no-overkill")
MOST_OTHER_OPPONENTS = 3
FEWEST_GAMES, MOST_GAMES = 8, 1000  # for one row of a table
SCATTER_PX, JITTER_PX = 192, 48
REINFORCEMENT = 1.2


@dataclass(frozen=True)
class Tally(WinRate):
    """One player's games, pooled over some pairings."""

    results: Sequence[FightResult]

    @property
    def games(self) -> int:
        return sum(result.games for result in self.results)

    @property
    def wins(self) -> int:
        return sum(result.wins for result in self.results)

    @property
    def killed(self) -> float:
        return self._mean(lambda result: result.theirs.lost)

    @property
    def lost(self) -> float:
        return self._mean(lambda result: result.ours.lost)

    @property
    def fitness(self) -> float:
        return self._mean(lambda result: result.fitness)

    @property
    def fitness_error(self) -> float:
        """Half the width of its 95% interval."""
        low, high = mean_interval(np.concatenate([result.fitness_per_game for result in self.results]))
        return (high - low) / 2

    def _mean(self, figure: Callable[[FightResult], float]) -> float:
        return sum(figure(result) * result.games for result in self.results) / self.games


def games_a_row(budget: int, rows: int) -> int:
    return min(max(budget // rows, FEWEST_GAMES), MOST_GAMES)


def play(runner: Runner, pairings: Sequence[Pairing], player: Policy, games: int, seed: int) -> Tally:
    """About this many games in all, shared between the pairings, with this player as ours."""
    seated = [replace(pairing, ours=player) for pairing in pairings]
    return Tally(fight_all(runner, seated, max(games // len(seated), 1), seed))


def unseen_fights(pairings: Sequence[Pairing], trained_on: Sequence[Pairing]) -> dict[str, list[Pairing]]:
    """By description, these pairings with one thing changed. A change that training had is left out."""
    fights: dict[str, list[Pairing]] = {}
    known = [_layout(pairing.arena.scenario) for pairing in trained_on]
    for description, change in _LAYOUTS.items():
        for pairing in pairings:
            with suppress(InputError):  # the changed armies may not fit the map or the limits
                scenario = change(pairing.arena.scenario)
                if _layout(scenario) not in known:
                    changed = replace(pairing, arena=build_arena(scenario))
                    fights.setdefault(description, []).append(changed)
    strangers = [Policy(name) for name in OTHER_OPPONENTS]
    strangers = [policy for policy in strangers if all(policy != pairing.theirs for pairing in trained_on)]
    for policy in strangers[:MOST_OTHER_OPPONENTS]:
        fights[f"Against {policy.name}"] = [replace(pairing, theirs=policy) for pairing in pairings]
    return fights


def _layout(scenario: Scenario) -> dict[str, Any]:
    return scenario.file.model_dump(exclude={"name", "description"})


def _with_groups(scenario: Scenario, label: str, change: Callable[[Group], dict[str, Any]]) -> Scenario:
    side = getattr(scenario.file, label)
    groups = [group.model_dump() | change(group) for group in side.units]
    return scenario.but(**{label: side.model_dump() | {"units": groups}})


def _scattered(scenario: Scenario) -> Scenario:
    for label in SIDE_LABELS:
        scenario = _with_groups(scenario, label, lambda group: {"scatter": max(group.scatter, SCATTER_PX)})
    return scenario.but(jitter=max(scenario.file.jitter, JITTER_PX))


def _reinforced(scenario: Scenario) -> Scenario:
    return _with_groups(scenario, "theirs", lambda group: {"count": [round(n * REINFORCEMENT) for n in group.count]})


_LAYOUTS: dict[str, Callable[[Scenario], Scenario]] = {
    "From any direction": lambda scenario: scenario.but(rotation=HALF_TURN),
    "From scattered positions": _scattered,
    "With a fifth more enemies": _reinforced,
}
