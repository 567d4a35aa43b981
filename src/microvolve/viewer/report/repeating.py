"""The command that repeats a run, and the files that it reads."""

import shlex
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import tomlkit

from microvolve.controllers.players import GENOME_PREFIX
from microvolve.controllers.policy import Policy
from microvolve.controllers.registry import BUILT_IN_NAMES
from microvolve.files import json_text
from microvolve.names import names_own_code
from microvolve.scenario.loading import Scenario, built_in_scenarios, load_scenario
from microvolve.search.checkpoint import Settings
from microvolve.search.evaluator import Evaluator
from microvolve.viewer.labels import short_name


class Recipe:
    """`files` has the text of every input that is not built in, since files change and Python objects vanish."""

    def __init__(self, evaluator: Evaluator, settings: Settings) -> None:
        self.files: dict[str, str] = {}
        self.needs_code = False
        self._opponents = {pairing.arena.scenario: pairing.theirs for pairing in evaluator.pairings}
        scenarios = [self._scenario(each, is_opponent=not evaluator.opponents) for each in evaluator.scenarios]
        options: list[tuple[str, object]] = [("controller", self._player(evaluator.start, "start.json"))]
        for each in evaluator.opponents:
            options.append(("opponent", self._player(each, "opponent.json") if isinstance(each, Policy) else each))
        options += settings.model_dump(include={"optimizer", "budget", "seed", "by_type"}).items()
        options += [("fitness", short_name(each.option)) for each in evaluator.fitnesses]
        self.needs_code |= any(names_own_code(each.option) for each in evaluator.fitnesses)
        self.command = _command_line(scenarios, options) + ("" if settings.prune else " --no-prune")

    def _scenario(self, scenario: Scenario, is_opponent: bool) -> str:
        """`is_opponent` says whether the player that it names for the enemy is used. Ours never is."""
        table, source = scenario.to_dict(), scenario.source
        if source in built_in_scenarios():
            own_fitness = {"fitness": None}  # the command sets it
            if load_scenario(source).to_dict() | own_fitness == table | own_fitness:
                return source
        name = short_name(source) if source.lower().endswith(".toml") else f"{Path(source).stem}.toml"
        table["ours"].pop("player", None)
        if table["theirs"].pop("player", None) and is_opponent:
            table["theirs"]["player"] = player = self._player(self._opponents[scenario], "opponent.json")
            if player in self.files:
                name = Path(name).name  # side by side, as the path is relative to it
        return self._keep(name, tomlkit.dumps(table))

    def _player(self, policy: Policy, fallback: str) -> str:
        controller = short_name(policy.controller.name)
        built_in = controller in BUILT_IN_NAMES
        self.needs_code |= not built_in
        if policy == Policy(policy.controller):
            return controller
        if policy.name.startswith(GENOME_PREFIX):
            return policy.name
        name = short_name(policy.name) if policy.name.lower().endswith(".json") else fallback
        table = policy.to_dict() | {"controller": controller}
        table.pop("origin", None)  # notes change no game, and may name the user's folders
        file = self._keep(name, json_text(table))
        return file if built_in else f"{controller}@{file}"

    def _keep(self, name: str, text: str) -> str:
        """Return the name, numbered if another text has it."""
        path = Path(name)
        names = (name if number == 1 else str(path.with_stem(f"{path.stem}-{number}")) for number in count(1))
        return next(each for each in names if self.files.setdefault(each, text) == text)


def _command_line(scenarios: Iterable[str], options: Iterable[tuple[str, object]]) -> str:
    words = ["microvolve", "evolve", *(f"./{name}" if name.startswith("-") else name for name in scenarios)]
    for name, value in options:
        words += [f"--{name.replace('_', '-')}", str(value)]
    return shlex.join(words)
