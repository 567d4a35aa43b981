"""The units that stand on a map when its match begins."""

from collections.abc import Iterator

from chklib import Unit
from chklib.enums import UnitStateFlags, UnitValidFieldFlags

from microvolve.bridges.bwapi.layout import MAP_REVEALER, RESOURCES, START_LOCATION
from microvolve.scenario.armies import Point, Soldier
from microvolve.scenario.catalogue import catalogue
from microvolve.scenario.ground.schema import TILE_PX
from microvolve.scenario.loading import Scenario

NEUTRAL_PLAYER = 11
REVEALER_SPACING_PX = 12 * TILE_PX  # each sees for 10 tiles, so this leaves no dark corner
RESOURCE_AMOUNT = 1500
_STATES = {None: 0, "burrowed": UnitStateFlags.Burrow, "cloaked": UnitStateFlags.Cloak}
_FIGURES = UnitValidFieldFlags.Owner | UnitValidFieldFlags.Hitpoints | UnitValidFieldFlags.Shields


def placed_units(scenario: Scenario, corner: Point) -> list[Unit]:
    """Each side is the player of its number. Buildings come first, since the game moves others out of their way."""
    soldiers = [(side, soldier) for side, army in enumerate(scenario.armies) for soldier in army]
    soldiers.sort(key=lambda each: not each[1].kind.building)
    units = [*_obstacles(scenario), *(soldier_unit(side, soldier) for side, soldier in soldiers), *_markers(scenario)]
    for number, unit in enumerate(units, 1):
        unit.class_id, unit.xc, unit.yc = number, unit.xc + corner[0], unit.yc + corner[1]
    return units


def centre_of(army: list[Soldier]) -> Point:
    return sum(each.at[0] for each in army) // len(army), sum(each.at[1] for each in army) // len(army)


def soldier_unit(side: int, soldier: Soldier) -> Unit:
    """A map holds health and energy as whole percentages."""
    kind, unit = soldier.kind, _unit(soldier.kind.bwapi_id, side, soldier.at)
    unit.valid_field_flags = _FIGURES | UnitValidFieldFlags.Energy | UnitValidFieldFlags.Hangar * bool(kind.launches)
    unit.hitpoint_percent = max(_percentage(soldier.hp, kind.hp), 1)
    unit.shield_percent = _percentage(soldier.shields, kind.shields)
    unit.energy_percent = _percentage(soldier.energy, kind.energy)
    unit.hangar_amount = soldier.ammo if kind.launches else 0
    unit.valid_state_flags = unit.state_flags = 0 if kind.trigger_range else _STATES[soldier.state]  # a mine digs in
    return unit


def _percentage(part: int, whole: int) -> int:
    return round(100 * part / whole) if whole else 100


def _unit(kind: int, owner: int, at: Point) -> Unit:
    unit = Unit.from_bytes(bytes(Unit.SIZE))
    unit.type, unit.owner, (unit.xc, unit.yc) = kind, owner, at
    return unit


def _obstacles(scenario: Scenario) -> Iterator[Unit]:
    ids = {name: kind.bwapi_id for name, kind in catalogue().units.items()}
    ids |= {name: kind for kind, name in RESOURCES.items()}
    for obstacle in scenario.ground.obstacles:
        unit = _unit(ids[obstacle.type], NEUTRAL_PLAYER, obstacle.at)
        unit.valid_state_flags = unit.state_flags = UnitStateFlags.Invincible
        if unit.type in RESOURCES:
            unit.valid_field_flags, unit.resource_amount = UnitValidFieldFlags.Resources, RESOURCE_AMOUNT
        yield unit


def _markers(scenario: Scenario) -> Iterator[Unit]:
    """A fight without fog needs Map Revealers, as the game lets no unit attack what its player cannot see."""
    for side, army in enumerate(scenario.armies):
        yield _unit(START_LOCATION, side, centre_of(army))
        for x in () if scenario.file.fog else _spread(scenario.ground.width):
            yield from (_unit(MAP_REVEALER, side, (x, y)) for y in _spread(scenario.ground.height))


def _spread(length: int) -> list[int]:
    count = -(-length // REVEALER_SPACING_PX)
    return [(2 * place + 1) * length // (2 * count) for place in range(count)]
