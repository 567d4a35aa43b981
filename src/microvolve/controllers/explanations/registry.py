"""Each controller's explanation. A built-in with parameters must have one here, and a test holds it to its table."""

import importlib
import math
from collections.abc import Sequence

from microvolve.controllers.definition import Controller
from microvolve.controllers.explanations.definition import Explanation, Rule, Section
from microvolve.controllers.explanations.situations import Situation

_HOMES = {
    "attack-closest": "baselines:ATTACK_CLOSEST",
    "attack-weakest": "baselines:ATTACK_WEAKEST",
    "kite": "baselines:KITE",
    "ualbertabot": "baselines:UALBERTABOT",
    "ecsl": "ecsl:ECSL",
    "bayesian": "bayesian:BAYESIAN",
    "bayesian-sample": "bayesian:BAYESIAN_SAMPLE",
    "bayesian-heuristic": "bayesian:BAYESIAN_HEURISTIC",
    "tactician": "tactician:TACTICIAN",
}


def explanation_of(controller: Controller) -> Explanation:
    if controller.name not in _HOMES:
        return _from_its_declarations(controller)
    module, attribute = _HOMES[controller.name].split(":")
    explanation: Explanation = getattr(importlib.import_module(f"{__package__}.{module}"), attribute)
    return explanation


def inert_in(controller: Controller, situation: Situation) -> dict[str, str]:
    """The reason, for each parameter that cannot act: a need that the fight does not meet, or its explanation's."""
    lacks = {needs: situation.lacks(needs) for needs in {each.needs for each in controller.parameters.values()}}
    unmet = {name: lack for name, each in controller.parameters.items() if (lack := lacks[each.needs])}
    return explanation_of(controller).inert_in(situation) | unmet


def inert_parameters(controller: Controller, situations: Sequence[Situation]) -> dict[str, str]:
    """The reasons, for each parameter that can act in none of these situations."""
    reasons = [inert_in(controller, situation) for situation in situations]
    inert = [name for name in controller.parameters if all(name in each for each in reasons)]
    return {name: " ".join(dict.fromkeys(each[name] for each in reasons)) for name in inert}


def _from_its_declarations(controller: Controller) -> Explanation:
    """For a user's own: its summary, the reasons that it gives with its commands, and its parameters' meanings."""
    reasons = [each.replace("{subject}", "another unit").replace("{gap}", "some") for each in controller.reasons]
    numbers = [
        Rule(
            name, f"{_literal(each.meaning.rstrip('.') or 'Its value')}: {{{name}}} {_literal(each.unit)}".strip() + "."
        )
        for name, each in controller.parameters.items()
    ]
    numbers += [
        Rule(
            name,
            f"{_literal(each.meaning.rstrip('.') or 'An array')}: {math.prod(controller.shape_of(name)):,} numbers.",
        )
        for name, each in controller.arrays.items()
    ]
    return Explanation(
        [
            Section("What it does", [Rule("", _literal(f"{controller.summary}."))]),
            Section("The reasons that it gives", [Rule("", _literal(each)) for each in reasons if len(reasons) > 1]),
            Section("Its numbers", numbers),
        ]
    )


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
