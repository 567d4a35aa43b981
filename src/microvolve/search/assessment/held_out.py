"""The champion and its start in fights that the search never played: other opponents, and other layouts."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from microvolve.controllers.policy import Policy
from microvolve.engine.arena import build_arena
from microvolve.engine.geometry import HALF_TURN
from microvolve.errors import InputError
from microvolve.games.batch import Pairing
from microvolve.games.statistics import evenly
from microvolve.scenario.loading import SIDE_LABELS, Scenario
from microvolve.scenario.schema import Group

OTHER_OPPONENTS = ("attack-closest", "advance", "guard", "ualbertabot", "no-overkill", "kite", "nova", "hold")
MOST_OTHER_OPPONENTS = 3
MOST_PAIRINGS_CHANGED = 8
SCATTER_PX, JITTER_PX = 192, 48
REINFORCEMENT = 1.2


def held_out_fights(trained_on: Sequence[Pairing]) -> dict[str, list[Pairing]]:
    """By description, some of the pairings with one thing changed. A change that training had is left out."""
    arenas = list({pairing.arena.scenario: pairing for pairing in trained_on}.values())
    strangers = [Policy(name) for name in OTHER_OPPONENTS]
    strangers = [policy for policy in strangers if all(policy != pairing.theirs for pairing in trained_on)]
    fights = {
        f"against {policy.name}": [replace(each, theirs=policy) for each in evenly(arenas, MOST_PAIRINGS_CHANGED)]
        for policy in strangers[:MOST_OTHER_OPPONENTS]
    }
    known = [_layout(pairing.arena.scenario) for pairing in arenas]
    for description, change in _LAYOUTS.items():
        for pairing in evenly(trained_on, MOST_PAIRINGS_CHANGED):
            with suppress(InputError):  # the changed armies may not fit the map or the limits
                scenario = change(pairing.arena.scenario)
                if _layout(scenario) not in known:
                    fights.setdefault(description, []).append(replace(pairing, arena=build_arena(scenario)))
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
    "from any direction": lambda scenario: scenario.but(rotation=HALF_TURN),
    "from scattered positions": _scattered,
    "with a fifth more enemies": _reinforced,
}
