"""A unit's figures with its side's upgrades, and with the effects that change its pace."""

import math
from collections.abc import Mapping

from microvolve.scenario.catalogue import catalogue
from microvolve.scenario.specs import UnitSpec, UpgradeSpec, WeaponSpec

SPEED_GRAIN_PX = 1 / 256
BOOST = 1.5
SLOWEST_BOOSTED_PX = 3.332
SHORTEST_HALVED_COOLDOWN = 5


def upgraded(unit: UnitSpec, levels: Mapping[str, int], haste: int = 0) -> UnitSpec:
    """`haste` is 1 under Stim Pack and -1 under Ensnare. Either cancels the other, and Ensnare cancels an upgrade."""
    upgrades = {name: catalogue().upgrades[name] for name in levels if name in catalogue().upgrades}
    own = [upgrade for upgrade in upgrades.values() if upgrade.unit == unit.stock_name]
    for upgrade in own:
        unit = _with_own_upgrade(unit, upgrade)
    for name, upgrade in upgrades.items():
        unit = _with_level(unit, name, levels[name], upgrade)
    factors = [upgrade.speed_factor for upgrade in own if upgrade.speed_factor]
    unit = _with_pace(unit, haste + len(factors), factors[0] if factors else BOOST)
    rate = haste + any(upgrade.halves_cooldown for upgrade in own)
    weapons = {
        field: _with_rate(weapon, 0 if unit.turret_turn_rate else rate) for field, weapon in unit.weapons.items()
    }
    return unit.but(
        abilities=[each for each in unit.abilities if each.name in levels or not each.researched], **weapons
    )


def _with_own_upgrade(unit: UnitSpec, upgrade: UpgradeSpec) -> UnitSpec:
    for field, weapon in unit.weapons.items():
        bonus = upgrade.air_range if field == "air_weapon" else upgrade.ground_range
        unit = unit.but(**{field: weapon.model_copy(update={"range": weapon.range + bonus})})
    raised = {
        field: max(getattr(unit, field), getattr(upgrade, field)) for field in ("sight", "energy", "ammo", "room")
    }
    return unit.but(armor=unit.armor + upgrade.armor, acquisition=unit.acquisition + upgrade.air_range, **raised)


def _with_level(unit: UnitSpec, name: str, level: int, upgrade: UpgradeSpec) -> UnitSpec:
    weapons = {
        field: weapon.model_copy(update={"damage": weapon.damage + level * weapon.upgrade_bonus})
        for field, weapon in unit.weapons.items()
        if weapon.upgrade == name
    }
    armor = unit.armor + level * (unit.armor_upgrade == name)
    return unit.but(armor=armor, shield_armor=unit.shield_armor + level * upgrade.shield_armor, **weapons)


def _with_pace(unit: UnitSpec, boosts: int, factor: float) -> UnitSpec:
    if boosts == 0 or (boosts > 0 and unit.speed_boost > 1):
        return unit
    if boosts < 0:
        factor = 1 / unit.speed_boost if unit.speed_boost > 1 else 1 / 2
    if unit.strides:
        return unit.but(
            strides=[_scaled(stride, factor) for stride in unit.strides], speed_boost=unit.speed_boost * factor
        )
    if not unit.speed:
        return unit
    agility = 2 if boosts > 0 else 3 / 4
    acceleration, turn_rate = agility * unit.acceleration, math.ceil(agility * unit.turn_rate)
    return unit.but(
        speed=_scaled(unit.speed, factor), acceleration=acceleration, turn_rate=turn_rate, halt_distance=None
    )


def _scaled(speed: float, factor: float) -> float:
    """The game works in whole grains, and rounds down."""
    scaled = math.floor(round(speed / SPEED_GRAIN_PX) * factor) * SPEED_GRAIN_PX
    return max(scaled, SLOWEST_BOOSTED_PX) if factor > 1 else scaled


def _with_rate(weapon: WeaponSpec, boosts: int) -> WeaponSpec:
    if boosts == 0 or weapon.delivery == "launched":
        return weapon
    halved = min(weapon.cooldown, max(weapon.cooldown // 2, SHORTEST_HALVED_COOLDOWN))
    return weapon.model_copy(update={"cooldown": halved if boosts > 0 else weapon.cooldown + weapon.cooldown // 4})
