"""The stock units and upgrades, by name."""

import math
import tomllib
from functools import cache
from pathlib import Path

from microvolve.errors import InputError, brief
from microvolve.files import Document
from microvolve.names import fold, match, unknown
from microvolve.scenario.specs import UnitSpec, UnmodelledSpec, UpgradeSpec
from microvolve.scenario.vocabulary import Vocabulary, split_level

SPEED_GRAIN_PX = 1 / 256
SLOWEST_UPGRADED_PX = 3.332
SHORTEST_HALVED_COOLDOWN = 5


class Catalogue(Document):
    units: dict[str, UnitSpec]
    unmodelled: dict[str, UnmodelledSpec]
    upgrades: dict[str, UpgradeSpec]


@cache
def catalogue() -> Catalogue:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for name, unit in table["units"].items():
        unit.update(name=name, stock_name=name)
    return Catalogue.model_validate(table)


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(catalogue().units, catalogue().unmodelled, catalogue().upgrades)


def stock_name(name: str) -> str | None:
    """The catalogue's name for a unit, modelled or not, given that or its name in BWAPI."""
    return _spellings().get(fold(name))


def find_unit(text: str, own_types: dict[str, UnitSpec] | None = None) -> UnitSpec:
    """A user's own type comes before a nickname, so that one may be called "tank"."""
    own_types = own_types or {}
    if own := match(text, own_types):
        return own_types[own]
    name = stock_name(text) or vocabulary().unit(text)
    if name is None and vocabulary().upgrade(text):
        raise InputError(f"{brief(text)} is an upgrade, not a unit")
    if name is None:
        raise InputError(unknown("unit", text, [*own_types, *catalogue().units], vocabulary().full_unit_names))
    if name in catalogue().unmodelled:
        raise InputError(f"{name} needs {catalogue().unmodelled[name].needs}, which microvolve does not model")
    if name not in catalogue().units:
        raise InputError(f"{name} is a Brood War unit that microvolve does not model")
    return catalogue().units[name]


def find_upgrade(text: str) -> tuple[str, int]:
    """Read an upgrade's name, which may have a level: `zerg-carapace-2`."""
    upgrades, found = catalogue().upgrades, vocabulary().upgrade(text)
    if found is None and vocabulary().unit(text):
        raise InputError(f"{brief(text)} is a unit, not an upgrade")
    if found is None:
        raise InputError(unknown("upgrade", split_level(text)[0], upgrades, vocabulary().full_upgrade_names))
    name, level = found
    if name not in upgrades:
        raise InputError(f"{name} is a Brood War upgrade or ability that microvolve does not model")
    if not 1 <= level <= upgrades[name].levels:
        raise InputError(f"{name} has no level {level}; its highest is {upgrades[name].levels}")
    return name, level


def upgraded(unit: UnitSpec, levels: dict[str, int]) -> UnitSpec:
    for name, level in levels.items():
        upgrade = catalogue().upgrades[name]
        if upgrade.unit == unit.stock_name:
            unit = _with_own_upgrade(unit, upgrade)
        weapons = {
            field: weapon.model_copy(update={"damage": weapon.damage + level * weapon.upgrade_bonus})
            for field, weapon in unit.weapons.items()
            if weapon.upgrade == name
        }
        armor = unit.armor + level * (unit.armor_upgrade == name)
        unit = unit.but(armor=armor, shield_armor=unit.shield_armor + level * upgrade.shield_armor, **weapons)
    return unit


def _with_own_upgrade(unit: UnitSpec, upgrade: UpgradeSpec) -> UnitSpec:
    for field, weapon in unit.weapons.items():
        bonus = upgrade.air_range if field == "air_weapon" else upgrade.ground_range
        halved = min(weapon.cooldown, max(weapon.cooldown // 2, SHORTEST_HALVED_COOLDOWN))
        changes = {
            "range": weapon.range + bonus,
            "cooldown": halved if upgrade.halves_cooldown else weapon.cooldown,
        }
        unit = unit.but(**{field: weapon.model_copy(update=changes)})
    factor = upgrade.speed_factor
    if factor and unit.strides:
        unit = unit.but(strides=[_hastened(stride, factor) for stride in unit.strides], hastened=True)
    elif factor:
        speed = _hastened(unit.speed, factor)
        unit = unit.but(
            speed=speed, acceleration=2 * unit.acceleration, turn_rate=2 * unit.turn_rate, halt_distance=None
        )
    return unit.but(
        armor=unit.armor + upgrade.armor,
        sight=max(unit.sight, upgrade.sight),
        acquisition=unit.acquisition + upgrade.air_range,
    )


def _hastened(speed: float, factor: float) -> float:
    """The game works in whole grains, and rounds down."""
    return max(math.floor(round(speed / SPEED_GRAIN_PX) * factor) * SPEED_GRAIN_PX, SLOWEST_UPGRADED_PX)


@cache
def _spellings() -> dict[str, str]:
    every: dict[str, UnitSpec | UnmodelledSpec] = {**catalogue().units, **catalogue().unmodelled}
    return {fold(spelling): name for name, unit in every.items() for spelling in (name, unit.bwapi_name)}
