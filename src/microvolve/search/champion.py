"""From a search's finalists to its champion: the play-off, pruning, the test against the start, and the figures."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from microvolve.controllers.policy import Policy
from microvolve.engine import RULES_VERSION
from microvolve.search.assessment.changes import Change, weigh_changes
from microvolve.search.assessment.comparison import Comparison, PooledResult, compare, games_for_each
from microvolve.search.assessment.held_out import held_out_fights
from microvolve.search.assessment.verdict import Verdict
from microvolve.search.checkpoint import Settings
from microvolve.search.contests import playoff
from microvolve.search.evaluator import Evaluator
from microvolve.search.progress import Stages
from microvolve.search.pruning import Pruner
from microvolve.search.run import Run, Snapshot
from microvolve.search.seeds import seeds_of
from microvolve.search.space import Floats


class Allowance(NamedTuple):
    """Games on top of the search's: a share of its budget, within limits."""

    share: float
    fewest: int
    most: int

    def of(self, budget: int) -> int:
        return min(max(int(budget * self.share), self.fewest), self.most)


PLAYOFF_SHARE = 10  # the budget over this
PRUNING = Allowance(0.7, 2500, 40_000)
TEST = Allowance(0.1, 400, 2000)  # for each of the start and the candidate
TEST_FROM_RANDOM_BITS = Allowance(0.05, 200, 1000)  # nothing is decided by these
WEIGHING = Allowance(0.4, 0, 40_000)  # for all the changes together
HELD_OUT = Allowance(0.02, 200, 1000)  # for each of the two, in each fight
FEWEST_GAMES_A_CHANGE = 400


class Champion(NamedTuple):
    policy: Policy
    point: Floats
    start: Policy
    unpruned: Policy
    verdict: Verdict

    @property
    def tested(self) -> PooledResult:
        return self.verdict.comparison.before if self.verdict.keeps_start else self.verdict.comparison.after


def evolved_policy(policy: Policy, evaluator: Evaluator, settings: Settings, games: int) -> Policy:
    """The policy's values, labelled with the run that they came from."""
    origin = settings.model_dump(include={"optimizer", "seed"}) | {
        "fitness": ", ".join(settings.fitnesses),
        "scenarios": [scenario.name for scenario in evaluator.scenarios],
        "latencies": sorted({scenario.file.latency for scenario in evaluator.scenarios}),
        "games": games,
    }
    table = policy.to_dict() | {"origin": origin, "rules_version": RULES_VERSION}
    return Policy.from_dict(table, controller=policy.controller, name=f"evolved {policy.controller.name}")


class Finals:
    def __init__(self, evaluator: Evaluator, settings: Settings, history: list[Snapshot], stages: Stages) -> None:
        self._evaluator, self._settings, self._history, self._stages = evaluator, settings, history, stages
        self._space, self._seeds = evaluator.space, seeds_of(settings.seed)
        self._prunes = settings.prune and not settings.from_random_bits

    def crown(self, finalists: Floats, first_leader: Floats) -> Champion:
        """Choose one candidate, and test it against the start. From random bits, the start is the first leader."""
        start = self._evaluator.start
        if self._settings.from_random_bits:
            start = self._space.policy(first_leader, "best of the first generation")
        winner = self._playoff(finalists)
        point = self._prune(winner) if self._prunes else winner
        candidate = self._labelled(self._space.policy(point))
        minds_wins = not self._evaluator.fitnesses[0].function
        verdict = Verdict(self._test(start, candidate), self._settings.from_random_bits, minds_wins)
        if verdict.keeps_start:
            candidate, point = self._labelled(start), self._space.start
        return Champion(candidate, point, start, self._labelled(self._space.policy(winner)), verdict)

    def assess(self, champion: Champion, held_out: bool, notes: list[str], out: Path | None) -> Run:
        return Run(
            policy=champion.policy,
            results=champion.tested.results,
            verdict=champion.verdict,
            start=champion.start,
            unpruned=champion.unpruned,
            changes=self._weigh(champion) if self._prunes else None,
            held_out=self._hold_out(champion) if held_out else {},
            notes=notes,
            history=self._history,
            settings=self._settings,
            space=self._space,
            point=champion.point,
            pairings=self._evaluator.seated(champion.policy),
            out=out,
        )

    def _playoff(self, finalists: Floats) -> Floats:
        """The start stays out of it, as it gets a test of its own."""
        if not self._settings.from_random_bits:
            finalists = np.array(
                [each for each in finalists if len(self._space.changes_in(each))] or [self._space.start]
            )
        budget = self._settings.budget // PLAYOFF_SHARE
        return playoff(self._evaluator, finalists, self._seeds.playoff, budget, self._stages.begin("choosing", budget))

    def _prune(self, point: Floats) -> Floats:
        budget = PRUNING.of(self._settings.budget)
        return Pruner(self._evaluator, point, self._seeds.pruning, self._stages.begin("pruning", budget)).prune(budget)

    def _test(self, start: Policy, candidate: Policy) -> Comparison:
        pairings = self._evaluator.seated(candidate)
        games = (TEST_FROM_RANDOM_BITS if self._settings.from_random_bits else TEST).of(self._settings.budget)
        games = games_for_each(pairings, games)
        progress = self._stages.begin("testing", 2 * games * len(pairings))
        return compare(self._evaluator.runner, pairings, start, games, self._seeds.test, progress)

    def _weigh(self, champion: Champion) -> list[Change]:
        count = len(self._space.changes_in(champion.point))
        if not count:
            return []
        games = max(WEIGHING.of(self._settings.budget) // count, FEWEST_GAMES_A_CHANGE)
        tested = champion.tested.first(games_for_each(self._evaluator.pairings, games))
        progress = self._stages.begin("weighing", count * tested.games)
        return weigh_changes(self._evaluator, champion.point, tested, progress)

    def _hold_out(self, champion: Champion) -> dict[str, Comparison]:
        fights, games = held_out_fights(self._evaluator.seated(champion.policy)), HELD_OUT.of(self._settings.budget)
        players = 1 if champion.verdict.keeps_start else 2
        progress = self._stages.begin("holding out", players * games * len(fights))
        runner, seed = self._evaluator.runner, self._seeds.held_out
        return {
            description: compare(runner, pairings, champion.start, games_for_each(pairings, games), seed, progress)
            for description, pairings in fights.items()
        }

    def _labelled(self, policy: Policy) -> Policy:
        return evolved_policy(policy, self._evaluator, self._settings, self._history[-1].games)
