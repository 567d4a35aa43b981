"""Resuming: reading a stored run's players back, and deciding whether what is asked now is the same run."""

from typing import Any

from microvolve.controllers.policy import Policy
from microvolve.engine import RULES_VERSION
from microvolve.errors import InputError
from microvolve.files import blame
from microvolve.games.own_fitness import BUILT_IN_NAMES
from microvolve.names import choose, names_own_code
from microvolve.scenario.loading import Scenario, built_in_scenarios
from microvolve.search.checkpoint import CHECKPOINT_FORMAT, Checkpoint, Settings
from microvolve.search.evaluator import Evaluator

LABELS = ("rules_version", "controller_name", "opponent_names")  # settings that do not tell one run from another


def why_outdated(checkpoint: Checkpoint) -> str | None:
    """Why the run cannot end on the bytes that it would have, if it cannot."""
    rules = checkpoint.settings.rules_version
    if rules != RULES_VERSION:
        return f"it was stopped under version {rules} of the rules, and goes on under version {RULES_VERSION}"
    return "it was stopped by an earlier release's search" if checkpoint.version < CHECKPOINT_FORMAT else None


def stored_controller(settings: Settings, source: str) -> Policy:
    return _revive(settings.controller, source, settings.controller_name)


def stored_opponents(settings: Settings, source: str) -> list[Policy | str]:
    names = iter(settings.opponent_names)
    named = [(each, next(names, None)) for each in settings.opponents]
    return [each if isinstance(each, str) else _revive(each, source, name) for each, name in named]


def stored_fitnesses(settings: Settings, source: str) -> list[str]:
    if settings.fingerprint:
        names = ", ".join(settings.fitnesses)
        raise InputError(f"{source}: the run has a fitness of your own; give {names} again to resume")
    with blame(f"{source}: settings.fitness"):
        return [choose("fitness", name, BUILT_IN_NAMES) for name in settings.fitnesses]


def check_same_run(checkpoint: Checkpoint, given: Settings, evaluator: Evaluator, source: str) -> None:
    stored = checkpoint.settings
    if stored.rules_version > RULES_VERSION:
        raise InputError(
            f"{source}: cannot resume, because the run has version {stored.rules_version} of the rules, "
            "and needs a newer microvolve"
        )
    if why_outdated(checkpoint):
        stored = _as_read_today(stored, evaluator, source).model_copy(update={"fingerprint": given.fingerprint})
    for name in reversed(Settings.model_fields):  # the plain ones first, since they can change the others
        before, now = getattr(stored, name), getattr(given, name)
        if before != now and name not in LABELS:
            change = f"{name} is {now!r}, but was {before!r} in the run"
            if isinstance(now, list | dict):
                change = f"the run had a different setting for {name.removeprefix('own_')}"
            if name == "fingerprint":
                change = "the fitness gives other scores than it did in the run"
            raise InputError(f"{source}: cannot resume, because {change}")


def _revive(table: dict[str, Any], source: str, name: str | None) -> Policy:
    if names_own_code(str(table.get("controller"))):
        raise InputError(f"{source}: the run uses the code {table['controller']}; name it again to resume")
    return Policy.from_dict(table, source, name=name or table.get("controller"))


def _as_read_today(stored: Settings, evaluator: Evaluator, source: str) -> Settings:
    """The stored settings, without the differences that a release makes.

    Those are changes to the built-in scenarios, to the way in which a scenario is written out, and to the
    controllers' parameters and defaults.
    """
    scenarios = [Scenario(table, f"{source}: settings.scenarios").to_dict() for table in stored.scenarios]
    for place, (table, today) in enumerate(zip(scenarios, evaluator.scenarios, strict=False)):
        if today.source in built_in_scenarios() and today.name == table["name"]:
            scenarios[place] = today.to_dict()
    own_opponents = [] if evaluator.opponents else [pairing.theirs for pairing in evaluator.pairings]
    players = {
        "controller": _same_players([stored.controller], [evaluator.start])[0],
        "opponents": _same_players(stored.opponents, evaluator.opponents),
        "own_opponents": _same_players(stored.own_opponents, own_opponents),
    }
    return stored.model_copy(update={"scenarios": scenarios, **players})


def _same_players(tables: list[Any], players: list[Any]) -> list[Any]:
    """The stored tables, with today's in place of each that is the same player."""
    if len(tables) != len(players):
        return tables
    return [
        player.to_dict() if isinstance(player, Policy) and _is_stored_as(player, table) else table
        for table, player in zip(tables, players, strict=True)
    ]


def _is_stored_as(policy: Policy, table: dict[str, Any] | str) -> bool:
    """A controller that is named without values counts as the same, though its defaults may have changed."""
    if isinstance(table, str) or table.get("controller") != policy.controller.name:
        return False
    return policy in (Policy(policy.controller), Policy.from_dict(table, controller=policy.controller))
