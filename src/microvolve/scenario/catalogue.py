"""The stock units and upgrades, by name."""

import math
import re
import tomllib
from functools import cache
from pathlib import Path

from microvolve.errors import InputError
from microvolve.files import Document
from microvolve.names import choose, fold, match, unknown
from microvolve.scenario.specs import UnitSpec, UnmodelledSpec, UpgradeSpec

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


def stock_name(name: str) -> str | None:
    """The catalogue's name for a unit, modelled or not, given that or its name in BWAPI."""
    return _spellings().get(fold(name))


def find_unit(name: str, own_types: dict[str, UnitSpec] | None = None) -> UnitSpec:
    own_types = own_types or {}
    if own := match(name, own_types):
        return own_types[own]
    stock = stock_name(name)
    if stock is None:
        raise InputError(unknown("unit", name, [*own_types, *catalogue().units]))
    if stock in catalogue().unmodelled:
        needs = catalogue().unmodelled[stock].needs
        nearest = unknown("unit", name, catalogue().units).split("; ")[-1]
        raise InputError(f"{stock} needs {needs}, which microvolve does not model; {nearest}")
    return catalogue().units[stock]


def find_upgrade(text: str) -> tuple[str, int]:
    """Read an upgrade's name, which may end in a level: `zerg-carapace-2`."""
    level = re.search(r"\d{1,3}$", text.strip())
    name = choose("upgrade", text.strip()[: level.start()] if level else text, catalogue().upgrades)
    number, most = int(level[0]) if level else 1, catalogue().upgrades[name].levels
    if not 1 <= number <= most:
        raise InputError(f"{name} has no level {number}; its highest is {most}")
    return name, number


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
        unit = unit.but(strides=[_hastened(stride, factor) for stride in unit.strides])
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
