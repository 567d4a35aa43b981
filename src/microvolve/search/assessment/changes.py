"""A pruned champion's changes from its start, each with what it is worth."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from microvolve.controllers.definition import Parameter
from microvolve.games.runners import Progress
from microvolve.search.assessment.comparison import Comparison, PooledResult, play
from microvolve.search.evaluator import Evaluator
from microvolve.search.space import Floats


@dataclass(frozen=True)
class Change:
    """Of one number, or of a whole array. An array's `start` and `value` are the root mean squares of its numbers."""

    name: str  # as in `Evaluator.names`
    parameter: Parameter
    start: float
    value: float
    worth: Comparison  # of the champion with this change undone, and the champion
    count: int = 1  # of the numbers that changed

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("name", "start", "value", "count")} | {
            "worth": self.worth.to_dict()
        }


def weigh_changes(evaluator: Evaluator, champion: Floats, tested: PooledResult, progress: Progress) -> list[Change]:
    """Undo each change alone, and play the champion's `tested` games again. The most valuable comes first."""
    space, (first, *_), changes = evaluator.space, tested.results, []
    for place in space.changes_in(champion):
        undone, places = champion.copy(), space.arrays.get(space.keys[place], slice(place, place + 1))
        undone[places] = space.start[places]
        policy, parameter = space.policy(undone), space.parameters[place]
        without = play(evaluator.runner, evaluator.seated(policy), policy, first.games, first.seed, progress)
        worth = Comparison(without, tested)
        before, after = (space.to_vectors(point)[places] for point in (space.start, champion))
        if place < space.singles:
            start, value = parameter.tidy(before[0]), parameter.tidy(after[0])
            changes.append(Change(space.names[place], parameter, start, value, worth))
        else:
            whole = replace(parameter, unit=f"root mean square of {len(after):,} numbers")
            count = int(np.count_nonzero(before != after))
            changes.append(Change(space.keys[place], whole, typical(before), typical(after), worth, count))
    return sorted(changes, key=lambda change: -change.worth.fitness_gain.value)


def typical(numbers: Floats) -> float:
    """Their root mean square, to three digits."""
    return float(f"{np.sqrt(np.mean(numbers**2)):.3g}")
