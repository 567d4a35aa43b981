"""Which of a champion's parameters matter: its own fresh games, played again with one of them set otherwise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from microvolve.controllers.players import values_of
from microvolve.controllers.policy import Policy
from microvolve.games.batch import Pairing
from microvolve.games.runners import Progress, Runner
from microvolve.games.statistics import Estimate, estimate_paired_means, estimate_paired_proportions
from microvolve.search.assessment.comparison import PooledResult
from microvolve.search.space import Floats

MATTERS, IN_DOUBT, SLIGHT, NO_EFFECT = FINDINGS = ("matters", "too few games", "slight", "no effect")

FEWEST_LEVELS, MOST_LEVELS = 3, 5
FIRST_GAMES = 16  # for each value; those in doubt then get as many again, and again
GAMES_A_PROBE = 3 * FIRST_GAMES  # on average, at the least
MEASURING_GAMES = 64
FOLLOWED_AT_ONCE = 6
STRICT_CONFIDENCE = 0.999  # a report asks about a hundred values, several times each
SLIGHT_SPREADS, SLIGHT_SHARE = 0.25, 0.02  # of the standard deviation of the champion's fitness, and of its mean


@dataclass
class Probe:
    """One parameter at one value, for all unit types at once. Changes are from the champion, game by game."""

    name: str
    value: float
    slight: float  # a change in fitness that is too small to care about
    span: float  # from the worst fitness of the champion's games to the best
    fitness_changes: Floats = field(default_factory=lambda: np.empty(0))
    win_changes: Floats = field(default_factory=lambda: np.empty(0))

    @property
    def games(self) -> int:
        return len(self.fitness_changes)

    @property
    def fitness(self) -> Estimate:
        return estimate_paired_means(self.fitness_changes, self.span)

    @property
    def win_rate(self) -> Estimate:
        return estimate_paired_proportions(self.win_changes)

    @property
    def bound(self) -> float:
        """The largest effect that the games leave likely, up or down."""
        return max(map(abs, self.fitness.interval))

    @property
    def finding(self) -> str:
        if not (self.fitness_changes.any() or self.win_changes.any()):
            return NO_EFFECT
        strict = estimate_paired_means(self.fitness_changes, self.span, STRICT_CONFIDENCE)
        if strict.excludes_zero and abs(strict.value) > self.slight:
            return MATTERS
        return SLIGHT if self.bound <= self.slight else IN_DOUBT

    @property
    def wants_games(self) -> bool:
        """An effect that shows at once is still measured further, as luck may be why it showed."""
        finding = self.finding
        return finding == IN_DOUBT or (finding == MATTERS and self.games < MEASURING_GAMES)


Replayer = Callable[[Sequence[Probe], int, int], tuple[Floats, Floats]]
"""Plays the champion's games from a first to an end with each probe: the changes in fitness and in wins."""


@dataclass(frozen=True)
class Probes:
    by_name: dict[str, list[Probe]]
    slight: float  # as each of them has it
    budget: int  # games

    @property
    def every(self) -> list[Probe]:
        return [probe for probes in self.by_name.values() for probe in probes]


def plan_probes(champion: Policy, tested: PooledResult, names: Sequence[str], budget: int) -> Probes:
    """Values across each parameter's range, other than the champion's own. A small budget is raised to suit."""
    table, own_values = champion.controller.parameters, values_of(champion)
    spread = float(np.sqrt(tested.fitness_per_game.var(axis=1).mean()))
    slight = max(SLIGHT_SPREADS * spread, SLIGHT_SHARE * abs(tested.fitness.value))
    span = float(np.ptp(tested.fitness_per_game, axis=1).mean())
    levels = MOST_LEVELS if budget >= len(names) * MOST_LEVELS * GAMES_A_PROBE else FEWEST_LEVELS
    by_name = {}
    for name in names:
        values = sorted({table[name].at(share) for share in np.linspace(0, 1, levels)})
        own = own_values[:, champion.controller.columns[name]]
        if probes := [Probe(name, value, slight, span) for value in values if (own != value).any()]:
            by_name[name] = probes
    return Probes(by_name, slight, max(budget, GAMES_A_PROBE * sum(map(len, by_name.values()))))


def play_probes(
    probes: Probes, runner: Runner, pairings: Sequence[Pairing], tested: PooledResult, progress: Progress | None = None
) -> None:
    """`tested` has the games of the pairings' own player, the champion."""
    spend(probes.every, _replayer(runner, pairings, tested, progress), probes.budget, tested.games)


def spend(probes: Sequence[Probe], replay: Replayer, budget: int, most_games: int) -> None:
    """Give every probe its first games. Then keep doubling the games of those in doubt that could matter most."""
    chosen = list(probes)
    while chosen:
        groups: dict[int, list[Probe]] = {}
        for probe in chosen:
            groups.setdefault(probe.games, []).append(probe)
        for games, group in groups.items():
            end = min(max(2 * games, FIRST_GAMES), most_games)
            for probe, fitness_changes, win_changes in zip(group, *replay(group, games, end), strict=True):
                probe.fitness_changes = np.append(probe.fitness_changes, fitness_changes)
                probe.win_changes = np.append(probe.win_changes, win_changes)
            budget -= len(group) * (end - games)
        doubtful = [probe for probe in probes if probe.wants_games and probe.games < most_games]
        chosen = sorted(doubtful, key=lambda probe: -probe.bound)[:FOLLOWED_AT_ONCE] if budget > 0 else []


def decisive(probes: Sequence[Probe]) -> Probe:
    """The probe that speaks for its parameter: the one with the gravest finding, and then the largest effect."""
    return min(probes, key=gravity)


def gravity(probe: Probe) -> tuple[int, float]:
    """A key that sorts the gravest first."""
    return FINDINGS.index(probe.finding), -(abs(probe.fitness.value) if probe.finding == MATTERS else probe.bound)


def _replayer(runner: Runner, pairings: Sequence[Pairing], tested: PooledResult, progress: Progress | None) -> Replayer:
    """The games are taken in a shuffled order, so that any first few are a fair sample of the pairings."""
    champion = pairings[0].ours
    columns, order = (
        champion.controller.columns,
        np.random.default_rng(tested.results[0].seed).permutation(tested.games),
    )

    def replay(probes: Sequence[Probe], first: int, end: int) -> tuple[Floats, Floats]:
        values = np.repeat(values_of(champion)[None], len(probes), axis=0)
        for row, probe in zip(values, probes, strict=True):
            row[:, columns[probe.name]] = probe.value
        numbers, turns = np.divmod(order[first:end], len(pairings))
        playing = np.unique(turns).tolist()
        batches = [
            pairings[turn].batch(tested.results[turn].seed, np.tile(numbers[turns == turn], len(probes)), values)
            for turn in playing
        ]
        scores, wins = np.empty((2, len(probes), end - first))
        for turn, outcomes in zip(playing, runner.play(batches, progress), strict=True):
            played = PooledResult([replace(tested.results[turn], per_game=outcomes)])
            scores[:, turns == turn] = played.fitness_per_game.reshape(len(probes), -1)
            wins[:, turns == turn] = played.won_per_game.reshape(len(probes), -1)
        return scores - tested.fitness_per_game[turns, numbers], wins - tested.won_per_game[turns, numbers]

    return replay
