"""`list_names` and `show`: what is built in, and what a name or file stands for.

Controllers bring in the compiler, which is slow to import, so they wait until they are needed.
"""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from microvolve.errors import InputError
from microvolve.files import as_text, looks_like_a_file
from microvolve.names import match, unknown
from microvolve.scenario.ability_specs import AbilitySpec
from microvolve.scenario.catalogue import catalogue, find_unit, find_upgrade, stock_name, vocabulary
from microvolve.scenario.ground.describing import ground_facts
from microvolve.scenario.loading import Scenario, built_in_scenarios, load_scenario
from microvolve.scenario.specs import UnitSpec, UpgradeSpec


def list_names() -> dict[str, dict[str, str]]:
    """Every built-in name with a line about it, by kind."""
    from microvolve.controllers.registry import BUILT_IN_NAMES, built_in_controller

    return {
        "scenarios": {name: load_scenario(name).file.description for name in built_in_scenarios()},
        "players": {name: built_in_controller(name).summary for name in BUILT_IN_NAMES},
        "units": {name: _unit_line(unit) for name, unit in catalogue().units.items()},
        "upgrades": {name: _upgrade_line(upgrade) for name, upgrade in catalogue().upgrades.items()},
        "abilities": {
            name: line for name, ability in catalogue().abilities.items() if (line := _ability_line(ability))
        },
    }


def show(name: str | os.PathLike[str]) -> dict[str, Any]:
    """Describe a scenario, player, unit, upgrade or ability. A file is checked as it would be for playing."""
    text = as_text("name", name)
    if match(text, built_in_scenarios()):
        return _scenario_facts(load_scenario(text))
    if Path(text).suffix.lower() == ".toml":
        return _scenario_facts(_playable(load_scenario(text)))
    is_a_file = looks_like_a_file(text)  # a run's folder may be called "tanks"
    if stock_name(text) or (vocabulary().unit(text) and not (is_a_file or match(text, catalogue().abilities))):
        return {"kind": "unit", **_unit_facts(find_unit(text))}
    if match(text, [*catalogue().upgrades, *catalogue().abilities]) or (vocabulary().upgrade(text) and not is_a_file):
        upgrade, _ = find_upgrade(text)
        if upgrade in catalogue().abilities:
            return {"kind": "ability", **catalogue().abilities[upgrade].model_dump(exclude_defaults=True)}
        return {
            "kind": "upgrade",
            "name": upgrade,
            **catalogue().upgrades[upgrade].model_dump(exclude_defaults=True),
        }
    return _player_facts(text)


def _unit_facts(unit: UnitSpec) -> dict[str, Any]:
    basics = {key: getattr(unit, key) for key in ("hp", "shields", "armor", "top_speed")}
    abilities = {each.name: each.model_dump(exclude_defaults=True, exclude={"name"}) for each in unit.abilities}
    figures = unit.model_dump(exclude_defaults=True, exclude={"stock_name", "abilities"})
    return basics | figures | ({"abilities": abilities} if abilities else {})


def _ability_line(ability: AbilitySpec) -> str:
    users = [
        name for name, unit in catalogue().units.items() if any(each.name == ability.name for each in unit.abilities)
    ]
    cost = [f"{ability.energy} energy"] * (ability.energy > 0) + ["needs no research"] * (not ability.researched)
    return ", ".join(users + cost)


def _playable(scenario: Scenario) -> Scenario:
    from microvolve.games.fight import pair

    return pair(scenario, None, None).arena.scenario


def _unit_line(unit: UnitSpec) -> str:
    health = f"{unit.hp} hp" + (f" + {unit.shields} shields" if unit.shields else "")
    weapons = [
        f"{field.removesuffix('_weapon')} {weapon.damage}{f'x{weapon.hits}' * (weapon.hits > 1)} at {weapon.range} px"
        for field, weapon in unit.weapons.items()
    ]
    return ", ".join([health, *weapons, *(ability.name for ability in unit.abilities)])


def _upgrade_line(upgrade: UpgradeSpec) -> str:
    if upgrade.unit is None:
        return f"levels 1 to {upgrade.levels}"
    effects = upgrade.model_dump(exclude_defaults=True, exclude={"bwapi_id", "unit"})
    return f"{upgrade.unit}: " + ", ".join(
        f"{key.replace('_', ' ')} {value}".removesuffix(" True") for key, value in effects.items()
    )


def _scenario_facts(scenario: Scenario) -> dict[str, Any]:
    return {
        "kind": "scenario",
        **scenario.file.model_dump(exclude_none=True),
        "name": scenario.name,
        "fitness": scenario.fitness,
        "types_as_played": {name: _unit_facts(unit) for name, unit in scenario.own_types.items()},
        **ground_facts(scenario),
    }


def _player_facts(text: str) -> dict[str, Any]:
    from microvolve.controllers.genome import genes_of, to_hex
    from microvolve.controllers.players import load_player
    from microvolve.controllers.registry import BUILT_IN_NAMES

    if not (match(text, BUILT_IN_NAMES) or ":" in text or looks_like_a_file(text)):
        names = [*built_in_scenarios(), *BUILT_IN_NAMES, *catalogue().units, *catalogue().upgrades]
        message = unknown("name", text, names, vocabulary().full_unit_names | vocabulary().full_upgrade_names)
        raise InputError(message if message.endswith("?") else f"{message}; `microvolve list` gives the names")
    policy = load_player(text)
    table = policy.controller.parameters
    facts = {"kind": "player", "name": policy.name, "summary": policy.controller.summary, **policy.to_dict()}
    if policy.controller.name == "ecsl":
        genes = genes_of(policy.controller)
        facts["genome"] = to_hex([policy.parameters[key] for key in genes], list(genes.values()))
    facts["table"] = [{"name": key, "value": value, **asdict(table[key])} for key, value in policy.parameters.items()]
    if arrays := policy.controller.arrays:
        facts["arrays"] = [
            {"name": key, "shape": list(policy.arrays[key].shape)}
            | {field: getattr(array, field) for field in ("low", "high", "step", "meaning")}
            for key, array in arrays.items()
        ]
    return facts
