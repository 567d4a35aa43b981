"""The stock units, upgrades and abilities, by name."""

import tomllib
from functools import cache
from pathlib import Path

from microvolve.errors import InputError, brief
from microvolve.files import Document
from microvolve.names import fold, match, unknown
from microvolve.scenario.ability_specs import AbilitySpec
from microvolve.scenario.specs import UnitSpec, UpgradeSpec
from microvolve.scenario.vocabulary import Vocabulary, split_level


class Catalogue(Document):
    units: dict[str, UnitSpec]
    abilities: dict[str, AbilitySpec]
    upgrades: dict[str, UpgradeSpec]


@cache
def catalogue() -> Catalogue:
    table, buildings, abilities = (
        tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
        for name in ("catalogue", "buildings", "abilities")
    )
    table["units"] |= buildings["units"]
    table["abilities"] = abilities
    for name, unit in table["units"].items():
        unit.update(name=name, stock_name=name, abilities=[])
    for name, ability in abilities.items():
        users = ability.pop("users", {})
        ability["name"] = name
        for user, changes in users.items():
            table["units"][user]["abilities"].append(ability | changes)
    return Catalogue.model_validate(table)


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(catalogue().units, catalogue().upgrades, catalogue().abilities)


def stock_name(name: str) -> str | None:
    """The catalogue's name for a unit, given that or its name in BWAPI."""
    return _spellings().get(fold(name))


def find_unit(text: str, own_types: dict[str, UnitSpec] | None = None) -> UnitSpec:
    """A user's own type comes before a stock one, so that it may be called "tank" or "bunker"."""
    own_types = own_types or {}
    if own := match(text, own_types):
        return own_types[own]
    name = stock_name(text) or vocabulary().unit(text)
    if name is None and vocabulary().upgrade(text):
        raise InputError(f"{brief(text)} is an upgrade, not a unit")
    if name is None:
        raise InputError(unknown("unit", text, [*own_types, *catalogue().units], vocabulary().full_unit_names))
    if own := match(name, own_types):
        return own_types[own]
    if name not in catalogue().units:
        raise InputError(f"{name} is a Brood War unit that microvolve does not model")
    return catalogue().units[name]


def find_upgrade(text: str) -> tuple[str, int]:
    """Read the name of an upgrade or a researched ability, which may have a level: `zerg-carapace-2`."""
    upgrades, found = catalogue().upgrades, vocabulary().upgrade(text)
    if found is None and vocabulary().unit(text):
        raise InputError(f"{brief(text)} is a unit, not an upgrade")
    if found is None:
        raise InputError(unknown("upgrade", split_level(text)[0], upgrades, vocabulary().full_upgrade_names))
    name, level = found
    if name not in upgrades and name not in catalogue().abilities:
        raise InputError(f"{name} is a Brood War ability that microvolve does not model")
    highest = upgrades[name].levels if name in upgrades else 1
    if not 1 <= level <= highest:
        raise InputError(f"{name} has no level {level}; its highest is {highest}")
    return name, level


@cache
def _spellings() -> dict[str, str]:
    units = catalogue().units.items()
    return {fold(spelling): name for name, unit in units for spelling in (name, unit.bwapi_name)}
