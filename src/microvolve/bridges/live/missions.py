"""Telling a pilot what a scenario says besides its units' places: upgrades, objectives, goals and who counts."""

import numpy as np

from microvolve.bridges.live.briefing import Post
from microvolve.bridges.live.cockpit import Cockpit
from microvolve.compiler import linkable, plain
from microvolve.engine.model.figures import fill_objective
from microvolve.engine.model.roster import Roster, set_upgrades, type_codes
from microvolve.engine.view.world import NOBODY
from microvolve.scenario.loading import Scenario
from microvolve.scenario.schema import TASKS


def take_scenario(cockpit: Cockpit, scenario: Scenario) -> None:
    """Call it before `begin`. The cockpit's roster must have the scenario's own types."""
    roster = cockpit.view.roster
    types = plain(roster.types)
    types["counted"] = np.array([kind.counts(scenario.file.counts) for kind in roster.kinds])[types["usual"]]
    for side, table in enumerate((scenario.file.ours, scenario.file.theirs)):
        set_upgrades(roster, side, table.upgrades)
        if objective := scenario.objectives[side]:
            fill_objective(cockpit.objectives[side], objective)
            types["wanted"] |= np.isin(types["usual"], _usual_types(roster, 1 - side, objective.kill))
            types["protected"] |= np.isin(types["usual"], _usual_types(roster, side, objective.protect))
    if any(soldier.goal for soldier in scenario.armies[0]):
        posts = [(*each.at, TASKS.index(each.task), *(each.goal or (NOBODY, NOBODY))) for each in scenario.armies[0]]
        cockpit.briefing.posts = linkable(np.array(posts, Post.dtype))


def _usual_types(roster: Roster, side: int, names: tuple[str, ...]) -> list[int]:
    """The game reports a tank that has sieged as a type of its own, so that is named too."""
    codes, numbers = type_codes(roster.own_types), plain(roster.numbers)[side]
    kinds = [roster.kinds[numbers[codes[name]]] for name in names]
    others = [
        each.becomes for kind in kinds for each in kind.abilities if each.becomes and kind.name == kind.stock_name
    ]
    return [int(numbers[codes[name]]) for name in (*names, *others)]
