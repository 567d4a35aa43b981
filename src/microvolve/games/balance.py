"""How large an enemy army a player breaks even against."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from microvolve.controllers.players import Player
from microvolve.errors import InputError, check_whole_number
from microvolve.games.batch import Pairing
from microvolve.games.fight import fight_all, pair
from microvolve.games.notebook import html_table
from microvolve.games.results import FightResult
from microvolve.games.runners import Progress, check_threads, open_runner
from microvolve.limits import MAX_GAMES, MAX_SEED
from microvolve.scenario.loading import Scenario, ScenarioLike

EVEN = 0.5
GROWTH = 1.5  # from one army to the next, until one is too strong or too weak
PRECISION = 0.03  # the search tells apart armies whose sizes differ by this share
MOST_WIDENINGS = 6  # further armies to try on each side, for the interval


@dataclass(frozen=True)
class Balance:
    """`factor` is the multiple of the enemy's counts at which our player wins half of its games.

    If it beats the largest army that the scenario can hold, `factor` is that army's, and `interval` has no upper end.
    """

    scenario: str
    players: tuple[str, str]
    seed: int
    enemies: int  # in the scenario as written, apart from any that stay as they are for an objective
    results: dict[int, FightResult] = field(repr=False)  # by the number of enemies, rising

    @property
    def factor(self) -> float:
        return min(self._crossings(lambda result: result.win_rate)[0], max(self.results) / self.enemies)

    @property
    def interval(self) -> tuple[float, float]:
        """From where the win rate could first be a half, to where it last could."""
        first = self._crossings(lambda result: result.win_rate_interval[0])[0]
        return min(first, self.factor), self._crossings(lambda result: result.win_rate_interval[1])[-1]

    def _crossings(self, rate_of: Callable[[FightResult], float]) -> list[float]:
        """The factors at which a rate falls through a half, on straight lines between the armies that were played."""
        points = [(0, 1.0), *((size, rate_of(result)) for size, result in self.results.items())]
        sizes = [
            size + (larger - size) * (rate - EVEN) / (rate - lower)
            for (size, rate), (larger, lower) in pairwise(points)
            if rate >= EVEN > lower
        ]
        return [size / self.enemies for size in sizes] + [math.inf] * (points[-1][1] >= EVEN)

    def to_dict(self) -> dict[str, Any]:
        counts = ("games", "wins", "timeouts", "win_rate")
        return {
            "scenario": self.scenario,
            "players": list(self.players),
            "seed": self.seed,
            "enemies": self.enemies,
            "factor": self.factor,
            "interval": [end if math.isfinite(end) else None for end in self.interval],
            "armies": [
                {"enemies": size, **{name: getattr(result, name) for name in counts}}
                | {"win_rate_interval": list(result.win_rate_interval)}
                for size, result in self.results.items()
            ],
        }

    @property
    def title(self) -> str:
        return f"{self.scenario}: {self.players[0]} against {self.players[1]}"

    def summary(self) -> list[tuple[str, str]]:
        """Labelled lines for people to read."""
        low, high = self.interval
        army = f"{self.factor:.2f} times the enemy's {self.enemies}, which is {self.factor * self.enemies:.1f} units"
        doubt = f"{low:.2f} to {high:.2f}" if math.isfinite(high) else f"{low:.2f} or more"
        lines = [("Breaks even at", f"{army}  (95%: {doubt})")]
        for size, result in self.results.items():
            timeouts = f", {result.timeouts:,} timed out" * (result.timeouts > 0)
            lines.append((f"Against {size}", f"{result.win_rate:.1%} of {result.games:,} games won{timeouts}"))
        return lines

    def _repr_html_(self) -> str:
        return html_table(self.title, [("Measure", "Result"), *self.summary()])


def balance(
    scenario: ScenarioLike,
    ours: Player | None = None,
    theirs: Player | None = None,
    *,
    games: int = 200,
    seed: int = 0,
    threads: int | None = None,
    cluster: Any = None,
    progress: Progress | None = None,
) -> Balance:
    """Grow and shrink the enemy's army, to find where our player wins half. `games` is for each size of army."""
    check_whole_number("games", games, 1, MAX_GAMES)
    check_whole_number("seed", seed, 0, MAX_SEED)
    check_threads(threads)
    written = pair(scenario, ours, theirs)
    with open_runner(threads, cluster) as runner:
        ladder = _Ladder(written, lambda pairing: fight_all(runner, [pairing], games, int(seed), progress)[0])
        beaten, unbeaten = ladder.narrow(*ladder.bracket())
        ladder.widen(beaten, -1, lambda result: result.win_rate_interval[0] >= EVEN)
        ladder.widen(unbeaten, 1, lambda result: result.win_rate_interval[1] < EVEN)
    players, results = (written.ours.name, written.theirs.name), dict(sorted(ladder.results.items()))
    return Balance(written.arena.scenario.name, players, int(seed), ladder.enemies, results)


class _Ladder:
    """The enemy's army at each size that has been tried."""

    def __init__(self, written: Pairing, play: Callable[[Pairing], FightResult]) -> None:
        self._written, self._play = written, play
        self.enemies = sum(_growing_groups(written.arena.scenario).values())
        self.results: dict[int, FightResult] = {}

    def _result(self, size: int) -> FightResult | None:
        """None for an army that the scenario cannot hold."""
        if size not in self.results:
            try:
                pairing = pair(resized(self._written.arena.scenario, size), self._written.ours, self._written.theirs)
            except InputError:
                return None
            self.results[size] = self._play(pairing)
        return self.results[size]

    def _beats(self, size: int) -> bool:
        result = self._result(size)
        return result is not None and result.win_rate >= EVEN

    def bracket(self) -> tuple[int, int]:
        """An army that our player beats, which may be none at all, and a larger one that it does not."""
        beaten = unbeaten = self.enemies
        while self._beats(unbeaten):
            beaten, unbeaten = unbeaten, math.ceil(unbeaten * GROWTH)
        while beaten and not self._beats(beaten):
            beaten, unbeaten = math.floor(beaten / GROWTH), beaten
        return beaten, unbeaten

    def narrow(self, beaten: int, unbeaten: int) -> tuple[int, int]:
        while unbeaten - beaten > max(1, PRECISION * beaten):
            middle = (beaten + unbeaten) // 2
            beaten, unbeaten = (middle, unbeaten) if self._beats(middle) else (beaten, middle)
        return beaten, unbeaten

    def widen(self, size: int, direction: int, is_clear: Callable[[FightResult], bool]) -> None:
        """Go on in ever longer steps until an army gives a clear result."""
        step = math.ceil(PRECISION * size)
        for _ in range(MOST_WIDENINGS):
            result = self._result(size) if size > 0 else None
            if result is None or is_clear(result):
                return
            size, step = size + direction * step, 2 * step


def _growing_groups(scenario: Scenario) -> dict[int, int]:
    """The counts of the enemy's groups that grow and shrink, by their numbers.

    More workers would make a raid on them no harder. So the groups that an objective names stay, if there are others.
    """
    ours, theirs = scenario.objectives
    named = {*(ours.kill if ours else ()), *(theirs.protect if theirs else ())}
    staying = {soldier.group for soldier in scenario.armies[1] if soldier.kind.name in named}
    counts = {number: group.count[1] for number, group in enumerate(scenario.file.theirs.units)}
    return {number: count for number, count in counts.items() if number not in staying} or counts


def resized(scenario: Scenario, size: int) -> Scenario:
    """With this many enemies, shared among their groups in proportion. Each larger army contains every smaller one."""
    growing, table = _growing_groups(scenario), scenario.to_dict()
    most = np.array(list(growing.values()))
    due = (np.arange(size) + 0.5) / most[:, None]  # Webster's method: the factor at which each group gains each unit
    shares = np.bincount(np.argsort(due, axis=None, kind="stable")[:size] // size, minlength=len(most))
    counts = [list(group.count) for group in scenario.file.theirs.units]
    for number, count in zip(growing, shares.tolist(), strict=True):
        counts[number] = [min(max(round(count * counts[number][0] / counts[number][1]), 1), count), count]
    groups = zip(table["theirs"]["units"], counts, strict=True)
    table["theirs"]["units"] = [group | {"count": count} for group, count in groups if count[1]]
    ours, theirs = scenario.objectives
    if ours and ours.kill:
        types, share, fewest = _named_units(scenario, ours.kill, counts)
        kills = ours.kills and min(max(round(ours.kills * share), 1), fewest)
        table["ours"]["objective"] |= {"kill": types, "kills": kills if types else None}
    if theirs and theirs.protect:
        types, share, _ = _named_units(scenario, theirs.protect, counts)
        table["theirs"]["objective"] |= {"protect": types, "losses": int(theirs.losses * share)}
    return scenario.but(ours=table["ours"], theirs=table["theirs"], swap_ends=False)


def _named_units(scenario: Scenario, names: tuple[str, ...], counts: list[list[int]]) -> tuple[list[str], float, int]:
    """Of the enemies of these types, once their groups have these counts: the types that are left, their number as a
    multiple of what it was, and the fewest that a game has.
    """
    groups = scenario.file.theirs.units
    named = [soldier for soldier in scenario.armies[1] if soldier.kind.name in names]
    fewest, most = np.sum([np.divide(counts[each.group], groups[each.group].count[1]) for each in named], axis=0)
    types = dict.fromkeys(each.kind.name for each in named if counts[each.group][1])
    return list(types), round(most) / len(named), round(fewest)
