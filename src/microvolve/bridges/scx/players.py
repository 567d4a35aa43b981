"""A map's two players, and the triggers that run as its match begins."""

from chklib import TOTAL_PLAYERS, Location, Trigger
from chklib.enums import ActionType, ConditionType, Race, SlotType, UnitGroup

from microvolve.scenario.armies import Point, Soldier
from microvolve.scenario.loading import Scenario

ENEMIES = ("advance", "guard", "client")
MONEY = 10_000  # of minerals and of gas, for repairs
LOCATIONS, ANYWHERE, OUR_START = 255, 64, 1  # locations are numbered from 1
_SET_TO, _MINERALS_AND_GAS, _ATTACK = 7, 2, 2  # what actions' arguments mean
_RACES = {"zerg": Race.Zerg, "terran": Race.Terran, "protoss": Race.Protoss}


def slots(scenario: Scenario, enemy: str) -> dict[str, bytes]:
    others = TOTAL_PLAYERS - 2
    owners = bytes([SlotType.GameOpen, SlotType.GameOpen if enemy == "client" else SlotType.Computer]) + bytes(others)
    races = bytes([*map(_race, scenario.armies), *[Race.Inactive] * (others - 1), Race.Neutral])
    return {"IOWN": owners, "OWNR": owners, "SIDE": races}


def _race(army: list[Soldier]) -> Race:
    return next((_RACES[trait] for trait in army[0].kind.traits if trait in _RACES), Race.Terran)


def triggers(size: Point, our_start: Point, enemy: str) -> dict[str, bytes]:
    """Both sides get money. An enemy that is to advance gets one order, to attack-move to where we start."""
    locations = [Location(0, 0, 0, 0, 0, 0)] * LOCATIONS
    locations[ANYWHERE - 1], locations[OUR_START - 1] = Location(0, 0, *size, 0, 0), Location(*our_start * 2, 0, 0)
    opening = Trigger.from_bytes(bytes(Trigger.SIZE))
    opening.conditions[0].condition_type, opening.owners = ConditionType.Always, b"\1" + opening.owners[1:]
    for player, gift in enumerate(opening.actions[:2]):
        gift.action_type, gift.group, gift.number = ActionType.SetResources, player, MONEY
        gift.type, gift.type2 = _MINERALS_AND_GAS, _SET_TO
    if enemy == "advance":
        order = opening.actions[2]
        order.action_type, order.group, order.type, order.type2 = ActionType.Order, 1, UnitGroup.AnyUnit, _ATTACK
        order.location_id, order.number = ANYWHERE, OUR_START
    return {"MRGN": b"".join(each.to_bytes() for each in locations), "TRIG": opening.to_bytes()}
