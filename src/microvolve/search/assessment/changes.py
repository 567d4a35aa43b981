"""A pruned champion's changes from its start, each with what it is worth."""

from dataclasses import dataclass
from typing import Any

from microvolve.controllers.definition import Parameter
from microvolve.games.runners import Progress
from microvolve.search.assessment.comparison import Comparison, PooledResult, play
from microvolve.search.evaluator import Evaluator
from microvolve.search.space import Floats


@dataclass(frozen=True)
class Change:
    name: str  # as in `Evaluator.names`
    parameter: Parameter
    start: float
    value: float
    worth: Comparison  # of the champion with this change undone, and the champion

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "start": self.start, "value": self.value, "worth": self.worth.to_dict()}


def weigh_changes(evaluator: Evaluator, champion: Floats, tested: PooledResult, progress: Progress) -> list[Change]:
    """Undo each change alone, and play the champion's `tested` games again. The most valuable comes first."""
    space, (first, *_), changes = evaluator.space, tested.results, []
    for place in space.changes_in(champion):
        undone = champion.copy()
        undone[place] = space.start[place]
        policy, parameter = space.policy(undone), space.parameters[place]
        without = play(evaluator.runner, evaluator.seated(policy), policy, first.games, first.seed, progress)
        start, value = (parameter.tidy(space.to_vectors(point)[place]) for point in (space.start, champion))
        changes.append(Change(space.names[place], parameter, start, value, Comparison(without, tested)))
    return sorted(changes, key=lambda change: -change.worth.fitness_gain.value)
