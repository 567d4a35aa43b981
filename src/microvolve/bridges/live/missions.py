"""Telling a pilot what a scenario says besides its units' places: upgrades, objectives, goals and who counts."""

import numpy as np

from microvolve.bridges.live.briefing import Post
from microvolve.bridges.live.cockpit import Cockpit
from microvolve.compiler import linkable, plain
from microvolve.engine.model.figures import fill_objective
from microvolve.engine.model.roster import Roster, set_upgrades, type_codes
from microvolve.engine.view.world import NOBODY
from microvolve.scenario.catalogue import find_unit
from microvolve.scenario.loading import Scenario
from microvolve.scenario.schema import TASKS


def take_scenario(cockpit: Cockpit, scenario: Scenario, corner: tuple[int, int] = (0, 0)) -> None:
    """Call it before `begin`. The cockpit's roster must have the scenario's own types.

    `corner` is where the scenario's top left corner lies on the map. A place that is off the map goes to its edge.
    """
    world, roster = cockpit.view.world, cockpit.view.roster

    def on_map(x: int, y: int) -> tuple[int, int]:
        return min(x + corner[0], world.width - 1), min(y + corner[1], world.height - 1)

    types = plain(roster.types)
    counts = [find_unit(kind.name, roster.own_types).counts(scenario.file.counts) for kind in roster.kinds]
    types["counted"] = np.array(counts)[types["usual"]]  # by the whole type, as a Lurker is unarmed above ground
    for side, table in enumerate((scenario.file.ours, scenario.file.theirs)):
        set_upgrades(roster, side, table.upgrades)
        if objective := scenario.objectives[side]:
            fill_objective(cockpit.objectives[side], objective)
            for area in (cockpit.objectives[side].hold, cockpit.objectives[side].exit):
                area.x, area.y = on_map(area.x, area.y) if area.radius else (0, 0)
            types["wanted"] |= np.isin(types["usual"], _usual_types(roster, 1 - side, objective.kill))
            types["protected"] |= np.isin(types["usual"], _usual_types(roster, side, objective.protect))
    if any(soldier.goal for soldier in scenario.armies[0]):
        posts = [
            (*on_map(*each.at), TASKS.index(each.task), *(on_map(*each.goal) if each.goal else (NOBODY, NOBODY)))
            for each in scenario.armies[0]
        ]
        cockpit.briefing.posts = linkable(np.array(posts, Post.dtype))


def _usual_types(roster: Roster, side: int, names: tuple[str, ...]) -> list[int]:
    """The game reports a tank that has sieged as a type of its own, so that is named too."""
    codes, numbers = type_codes(roster.own_types), plain(roster.numbers)[side]
    kinds = [roster.kinds[numbers[codes[name]]] for name in names]
    others = [
        each.becomes for kind in kinds for each in kind.abilities if each.becomes and kind.name == kind.stock_name
    ]
    return [int(numbers[codes[name]]) for name in (*names, *others)]
