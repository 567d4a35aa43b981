"""Reading a PLAYER: a name, a genome, a policy file, a user's own controller or a function of observations."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from microvolve.controllers.definition import Controller
from microvolve.controllers.genome import from_hex, genes_of
from microvolve.controllers.learned.agent import Agent
from microvolve.controllers.policy import Policy
from microvolve.controllers.registry import BUILT_IN_NAMES, built_in_controller
from microvolve.errors import InputError
from microvolve.files import as_text, blame, looks_like_a_file
from microvolve.names import match, unknown
from microvolve.scenario.loading import SIDE_LABELS, Scenario

Player: TypeAlias = Policy | Controller | Agent | Callable[..., Any] | str | os.PathLike[str]

DEFAULT_PLAYERS = ("tactician", "advance")
POLICY_FILE = "policy.json"  # in the folder of a run
GENOME_PREFIX, GENOME_DIGITS = "ecsl:", 15
_OWN_CODE = re.compile(r"(?P<file>.+\.py):(?P<name>\w+)(@(?P<policy>.+))?", re.IGNORECASE)


def load_player(player: Player) -> Policy:
    if isinstance(player, Policy):
        player.check()
        return player
    if isinstance(player, Controller):
        return Policy(player)
    if isinstance(player, Agent) or callable(player):
        agent = player if isinstance(player, Agent) else Agent(player)
        return Policy(agent.controller, name=agent.name)
    text = as_text("player", player).strip()
    if policy := _built_in(text):
        return policy
    if code := _OWN_CODE.fullmatch(text):
        from microvolve.controllers.own.loading import load_controller

        controller = load_controller(Path(code["file"]), code["name"])
        return Policy.load(code["policy"], controller) if code["policy"] else Policy(controller)
    if text.lower().endswith(".py"):
        raise InputError(f"{text}: name the controller in the file too, as in {text}:NAME")
    return _from_file(text, Path())


def player_for(scenario: Scenario, side: int, player: Player | None) -> Policy:
    """The player that was asked for, or else the scenario's own for that side."""
    if player is not None:
        return load_player(player)
    text = ((scenario.file.ours, scenario.file.theirs)[side].player or DEFAULT_PLAYERS[side]).strip()
    with blame(f"{scenario.source}: {SIDE_LABELS[side]}.player"):
        if _OWN_CODE.fullmatch(text) or text.lower().endswith(".py"):
            raise InputError(f"{text!r} is Python code, which a scenario never runs by itself; pass it as an option")
        return _built_in(text) or _from_file(text, scenario.folder)


def values_of(policy: Policy) -> NDArray[np.float64]:
    """By [set, column], laid out as the controller's record of parameters is."""
    controller = policy.controller
    values = np.zeros((1 + len(policy.by_type), controller.width))
    values[:, [controller.columns[key] for key in policy.parameters]] = policy.sets
    for key, array in policy.arrays.items():
        values[:, controller.columns[key] :][:, : array.size] = array.ravel()
    return values


def _built_in(text: str) -> Policy | None:
    if text.lower().startswith(GENOME_PREFIX):
        return _from_genome(text[len(GENOME_PREFIX) :].strip())
    return Policy(text) if match(text, BUILT_IN_NAMES) else None


def _from_file(text: str, folder: Path) -> Policy:
    """A policy file, or the folder of a run."""
    if not looks_like_a_file(text, folder):
        raise InputError(unknown("player", text, BUILT_IN_NAMES))
    path = folder / text
    return Policy.load(path / POLICY_FILE if os.path.isdir(path) else path)  # noqa: PTH112 (never raises)


def _from_genome(digits: str) -> Policy:
    if not re.fullmatch(f"[0-9a-fA-F]{{{GENOME_DIGITS}}}", digits):
        raise InputError(f"ecsl:{digits}: a genome is {GENOME_DIGITS} hexadecimal digits, as in ecsl:1439ead9444adf8")
    table = genes_of(built_in_controller("ecsl"))
    values = from_hex(digits, list(table.values()))
    return Policy("ecsl", dict(zip(table, values, strict=True)), name=f"ecsl:{digits.lower()}")
