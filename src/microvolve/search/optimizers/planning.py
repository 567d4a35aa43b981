"""Making an optimiser whose budget reaches every pairing of scenario and opponent."""

import math

from microvolve.controllers.definition import Controller
from microvolve.limits import MIN_BUDGET
from microvolve.search.optimizers.chc import CHC, PAPER_BUDGET
from microvolve.search.optimizers.cma import CMA
from microvolve.search.optimizers.contract import Optimizer
from microvolve.search.optimizers.es import ES
from microvolve.search.optimizers.forest import Forest
from microvolve.search.optimizers.restricted import Restricted
from microvolve.search.space import Floats, Space

DEFAULT_BUDGETS = {"forest": 10_000, "cma": 10_000, "chc": PAPER_BUDGET, "es": 100_000}  # by optimiser
BUDGET_GROWTH = 1.1


def default_optimizer(controller: Controller | None) -> str:
    """The one that suits a controller, or the default controller."""
    return "es" if controller and controller.arrays else "forest"


def make_optimizer(name: str, space: Space, start: Floats, seed: int, budget: int, pairings: int) -> Optimizer:
    if name == "chc":
        return CHC(space.parameters, seed, budget)
    free = space.can_act if space.can_act.any() else ~space.can_act
    optimizer: Optimizer
    if name == "es":
        optimizer = ES(start[free], (space.step / (space.high - space.low))[free], seed, budget, pairings)
    else:
        optimizer = (CMA if name == "cma" else Forest)(start[free], seed, budget, pairings)
    return optimizer if free.all() else Restricted(optimizer, start, free)


def sufficient_budget(name: str, space: Space, budget: int, pairings: int) -> int:
    """This budget if the search would play every pairing within it, or else a round one that is a little larger."""
    budget = max(budget, MIN_BUDGET)
    while make_optimizer(name, space, space.start, 0, budget, pairings).turns < pairings:
        budget = math.ceil(budget * BUDGET_GROWTH / MIN_BUDGET) * MIN_BUDGET
    return budget
