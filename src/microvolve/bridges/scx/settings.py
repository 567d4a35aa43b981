"""A map's tables: each side's upgrades and techs, and the figures of users' own unit types."""

from collections.abc import Iterator

from chklib import USE_DEFAULT_NO, TechRestrictionsExpansion, UnitSettingsExpansion, UpgradeRestrictionsExpansion

from microvolve.errors import InputError
from microvolve.scenario.catalogue import catalogue, find_unit, find_upgrade
from microvolve.scenario.loading import Scenario
from microvolve.scenario.specs import UnitSpec

# BWAPI's ids of each stock unit's ground and air weapons. A map sets damage by weapon, and the rest by unit.
WEAPON_IDS: dict[str, tuple[int | None, int | None]] = {
    **{"marine": (0, 0), "ghost": (2, 2), "vulture": (4, None), "spider-mine": (6, None), "goliath": (7, 8)},
    **{"siege-tank": (11, None), "scv": (13, None), "wraith": (16, 15), "battlecruiser": (19, 20)},
    **{"firebat": (25, None), "siege-tank-sieged": (27, None), "missile-turret": (None, 29), "valkyrie": (None, 103)},
    **{"zergling": (35, None), "hydralisk": (38, 38), "ultralisk": (40, None), "broodling": (42, None)},
    **{"drone": (43, None), "guardian": (46, None), "mutalisk": (48, 48), "spore-colony": (None, 52)},
    **{"sunken-colony": (53, None), "infested-terran": (54, None), "scourge": (None, 55), "devourer": (None, 104)},
    **{"lurker": (109, None), "probe": (62, None), "zealot": (64, None), "dragoon": (66, 66), "archon": (70, 70)},
    **{"scout": (73, 74), "arbiter": (77, 77), "interceptor": (79, 79), "photon-cannon": (80, 81)},
    **{"scarab": (82, None), "corsair": (None, 100), "dark-templar": (111, None)},
}
BUILT_SHARE = 0.9  # of its hit points that a unit gains while it is built, at the rate at which it is also repaired
USUAL_BUILD_FRAMES = 360
_WEAPONS = ("ground_weapon", "air_weapon")
_WRITTEN = {"name", "hp", "shields", "armor", "cost", "destroy_score", "repair_rate", *_WEAPONS}


def research(scenario: Scenario) -> dict[str, bytes]:
    upgrades, techs = UpgradeRestrictionsExpansion(), TechRestrictionsExpansion()
    for player, side in enumerate((scenario.file.ours, scenario.file.theirs)):
        for name, level in map(find_upgrade, side.upgrades):
            if upgrade := catalogue().upgrades.get(name):
                upgrades.set_at("player_upgrade_uses_default", player, upgrade.bwapi_id, USE_DEFAULT_NO)
                upgrades.set_at("player_max_upgrade_level", player, upgrade.bwapi_id, upgrade.levels)
                upgrades.set_at("player_start_upgrade_level", player, upgrade.bwapi_id, level)
            elif (ability := catalogue().abilities[name]).researched:
                techs.set_at("player_uses_defaults_for_tech", player, ability.tech, USE_DEFAULT_NO)
                techs.set_at("tech_available_for_player", player, ability.tech, True)
                techs.set_at("tech_researched_for_player", player, ability.tech, True)
    return {"PUPx": upgrades.to_bytes(), "PTEx": techs.to_bytes()}


def own_types_in(scenario: Scenario) -> list[UnitSpec]:
    """Without upgrades. The game has one set of figures for each stock unit, which both sides share."""
    by_stock_name: dict[str, UnitSpec] = {}
    for soldier in (*scenario.armies[0], *scenario.armies[1]):
        for name in (soldier.kind.name, *(each.becomes for each in soldier.kind.abilities if each.becomes)):
            kind = find_unit(name, scenario.own_types)
            if (other := by_stock_name.setdefault(kind.stock_name, kind)).name != kind.name:
                both = f"{other.name} and {kind.name} would both be the game's {kind.stock_name}"
                raise InputError(f"unit_types: {both}; base one of them on another unit")
    return [kind for kind in by_stock_name.values() if kind.name in scenario.own_types]


def unit_settings(kinds: list[UnitSpec]) -> bytes:
    table = UnitSettingsExpansion()
    for kind in kinds:
        frames = round(BUILT_SHARE * kind.hp / kind.repair_rate) if kind.repair_rate else USUAL_BUILD_FRAMES
        figures = {"hitpoints": table.stored_hitpoints(kind.hp), "shield_points": kind.shields}
        figures |= {"armor_level": kind.armor, "build_time": max(frames, 1), "mineral_cost": kind.cost}
        entries = [(field, kind.bwapi_id, value) for field, value in figures.items()]
        for field, number in zip(_WEAPONS, WEAPON_IDS.get(kind.stock_name, (None, None)), strict=True):
            if number is not None and (weapon := getattr(kind, field)):
                entries += [("base_damage", number, weapon.damage), ("upgrade_damage", number, weapon.upgrade_bonus)]
        for field, index, value in (*entries, ("use_default", kind.bwapi_id, USE_DEFAULT_NO)):
            try:
                table.set(field, index, value)
            except ValueError:
                raise InputError(f"unit_types.{kind.name}: a map cannot hold {value:,} as its {field}") from None
    return table.to_bytes()


def unwritten_changes(kind: UnitSpec) -> Iterator[str]:
    """The figures in which an own type differs from its stock unit, and which no map can change."""
    stock = catalogue().units[kind.stock_name]
    yield from (field for field, value in kind if field not in _WRITTEN and value != getattr(stock, field))
    for field in _WEAPONS:
        own, usual = getattr(kind, field), getattr(stock, field)
        if own and usual:
            written = "damage" if kind.stock_name in WEAPON_IDS else None
            yield from (f"{field}.{name}" for name, value in own if name != written and value != getattr(usual, name))
        elif own or usual:
            yield field
