"""The built-in controllers by name. Each is imported only when it is asked for."""

import importlib
from dataclasses import replace
from functools import cache

from microvolve.controllers.definition import Controller
from microvolve.names import choose

_HOMES = {
    "guard": "scripts:GUARD_SCRIPT",
    "hold": "scripts:HOLD_SCRIPT",
    "advance": "scripts:ADVANCE",
    "march": "scripts:MARCH",
    "attack-closest": "scripts:ATTACK_CLOSEST",
    "attack-weakest": "scripts:ATTACK_WEAKEST",
    "kite": "scripts:KITE",
    "no-overkill": "no_overkill:NO_OVERKILL",
    "ualbertabot": "ualbertabot:UALBERTABOT",
    "nova": "nova:NOVA",
    "ecsl": "ecsl.control:ECSL",
    "bayesian": "bayesian.modes:BAYESIAN",
    "bayesian-sample": "bayesian.modes:BAYESIAN_SAMPLE",
    "bayesian-heuristic": "bayesian.modes:BAYESIAN_HEURISTIC",
    "tactician": "tactician.controller:TACTICIAN",
    "network": "network.control:NETWORK",
    "look-ahead": "look_ahead.controller:LOOK_AHEAD",
}
BUILT_IN_NAMES = tuple(_HOMES)
CONTROLLER_NAMES = tuple(name for name in _HOMES if name not in ("network", "look-ahead"))  # those that follow rules
_PASSIVE = ("guard", "hold", "march")  # these use no ability
_SCRIPTS = ("advance", "attack-closest", "attack-weakest", "kite")  # under fog, these go only to the enemy's start


def built_in_controller(name: str) -> Controller:
    return _built_in(choose("controller", name, _HOMES))


@cache
def _built_in(name: str) -> Controller:
    module, attribute = _HOMES[name].split(":")
    controller: Controller = getattr(importlib.import_module(f"microvolve.controllers.built_in.{module}"), attribute)
    if name in _PASSIVE or controller.rules or controller.delegates:  # these see to abilities themselves
        return controller
    return replace(controller, shares_rules=True, searches=name not in _SCRIPTS)
