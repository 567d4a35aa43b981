"""Translating between the simulator's orders and BWAPI's, by the numbers in BWAPI 4.4's headers."""

import numpy as np
from numpy.typing import NDArray

from microvolve.bridges.live.records import FIRST_KIND, Directive, Sighting
from microvolve.compiler import Enum, compiled
from microvolve.engine.combat.weapons import can_attack, is_armed
from microvolve.engine.model.abilities import Ability, Action, Aim
from microvolve.engine.model.unit_types import FIXED
from microvolve.engine.view.traits import abilities_of, ability_number
from microvolve.engine.view.world import (
    ATTACK,
    ATTACK_MOVE,
    FOLLOW,
    GUARD,
    HOLD,
    LOAD,
    MOVE,
    NOBODY,
    PATROL,
    REVERT,
    STOP,
    UNLOAD,
    UNLOAD_ALL,
    USE,
    Unit,
    World,
)
from microvolve.limits import FIRST_OWN_TECH
from microvolve.scenario.catalogue import catalogue

# BWAPI's order ids, by what they are to the simulator. The usual one is first. Any other, such as mining, is a move.
ORDER_IDS = {
    GUARD: (3, 2, 4, 5, 18, 20, 23, 50, 58, 68, 77, 93, 95, 101, 102, 117, 156, 160, 162, 175, 179),
    MOVE: (6,),
    ATTACK: (10, 11, 19, 21, 64, 65),
    ATTACK_MOVE: (14, 177),
    PATROL: (152,),
    HOLD: (107,),
    STOP: (1,),
    FOLLOW: (49,),
    LOAD: (92,),
    UNLOAD_ALL: (112, 111),
}
USING_IDS = {
    **{"tank-siege-mode": 98, "burrowing": 116, "healing": 176, "repair": 34, "recharge-shields": 66},
    **{"yamato-gun": 113, "lockdown": 115, "dark-swarm": 119, "parasite": 120, "spawn-broodlings": 121},
    **{"emp-shockwave": 122, "spider-mines": 132, "recall": 137, "scanner-sweep": 139, "defensive-matrix": 141},
    **{"psionic-storm": 142, "irradiate": 143, "plague": 144, "consume": 145, "ensnare": 146, "stasis-field": 147},
    **{"hallucination": 148, "restoration": 180, "disruption-web": 181, "mind-control": 182, "feedback": 184},
    **{"optical-flare": 185, "maelstrom": 186},
}
REVERTING_IDS = {"tank-siege-mode": 99, "burrowing": 118}
INFESTED_TERRAN = catalogue().units["infested-terran"].bwapi_id
REPAIR_TECH = catalogue().abilities["repair"].tech


class CommandType(Enum):
    """Those of BWAPI's UnitCommandTypes that a pilot gives."""

    ATTACK_MOVE = 0
    ATTACK_UNIT = 1
    MOVE = 10
    PATROL = 11
    HOLD_POSITION = 12
    STOP = 13
    FOLLOW = 14
    REPAIR = 17
    BURROW = 18
    UNBURROW = 19
    CLOAK = 20
    DECLOAK = 21
    SIEGE = 22
    UNSIEGE = 23
    LOAD = 26
    UNLOAD = 27
    UNLOAD_ALL = 28
    UNLOAD_ALL_POSITION = 29
    RIGHT_CLICK_UNIT = 31
    USE_TECH = 40
    USE_TECH_POSITION = 41
    USE_TECH_UNIT = 42
    NONE = 44  # for a user's own ability, which the game does not have


def _meanings() -> NDArray[np.int64]:
    table = np.full((FIRST_KIND, 2), (MOVE, NOBODY))
    for order, ids in ORDER_IDS.items():
        table[list(ids), 0] = order
    for order, by_name in ((USE, USING_IDS), (REVERT, REVERTING_IDS)):
        for name, order_id in by_name.items():
            table[order_id] = order, catalogue().abilities[name].tech
    return table


_MEANINGS = _meanings()
_PLAIN_COMMANDS = np.full(UNLOAD_ALL + 1, CommandType.STOP, np.int64)
_PLAIN_COMMANDS[[MOVE, ATTACK, ATTACK_MOVE]] = CommandType.MOVE, CommandType.ATTACK_UNIT, CommandType.ATTACK_MOVE
_PLAIN_COMMANDS[[PATROL, HOLD, FOLLOW]] = CommandType.PATROL, CommandType.HOLD_POSITION, CommandType.FOLLOW
_PLAIN_COMMANDS[[LOAD, UNLOAD, UNLOAD_ALL]] = CommandType.LOAD, CommandType.UNLOAD, CommandType.UNLOAD_ALL_POSITION


@compiled
def order_of(seen: Sighting) -> tuple[int, int]:
    """The simulator's order for a unit's, and the tech that it uses or NOBODY."""
    if seen.order < FIRST_KIND:
        return _MEANINGS[seen.order, 0], _MEANINGS[seen.order, 1]
    order = seen.order - FIRST_KIND
    return order, seen.tech if order == USE or order == REVERT else NOBODY


@compiled
def _command_to_use(ability: Ability, reverts: bool) -> int:
    if ability.action == Action.CLOAK:
        return CommandType.DECLOAK if reverts else CommandType.CLOAK
    if ability.action == Action.BURROW:
        return CommandType.UNBURROW if reverts else CommandType.BURROW
    if ability.action == Action.TRANSFORM:
        return CommandType.UNSIEGE if reverts else CommandType.SIEGE
    if reverts or ability.tech >= FIRST_OWN_TECH:
        return CommandType.NONE
    if ability.tech == REPAIR_TECH:
        return CommandType.REPAIR
    if ability.aim == Aim.SELF:
        return CommandType.USE_TECH
    return CommandType.USE_TECH_UNIT if ability.aim == Aim.UNIT else CommandType.USE_TECH_POSITION


@compiled
def _can_attack_move(world: World, unit: Unit) -> bool:
    kind = world.types[unit.type]
    for ability in abilities_of(world, kind):
        if ability.automatic_within:
            return True
    return is_armed(kind)


@compiled
def add_bwapi_command(world: World, unit: Unit, target: int, directive: Directive) -> None:
    """`target` is a slot. BWAPI refuses an attack that cannot be made, where a player's click would move the unit."""
    order, command, extra = directive.kind, _PLAIN_COMMANDS[directive.kind], 0
    if order == USE or order == REVERT:
        number = ability_number(world, unit, directive.tech)
        if number == NOBODY:  # it is sent to a Shield Battery
            command = CommandType.NONE if target == NOBODY else CommandType.RIGHT_CLICK_UNIT
        else:
            command = _command_to_use(world.abilities[number], order == REVERT)
            extra = directive.tech if CommandType.USE_TECH <= command <= CommandType.USE_TECH_UNIT else 0
    elif order == ATTACK and not can_attack(world, unit, world.units[target]):
        command, directive.x, directive.y = CommandType.MOVE, world.units[target].x, world.units[target].y
    elif order == ATTACK_MOVE and not _can_attack_move(world, unit):
        command = CommandType.MOVE
    elif order == ATTACK_MOVE and world.types[unit.type].bwapi_id == INFESTED_TERRAN:
        command = CommandType.PATROL  # BWAPI's attack-move would walk it past the enemy, to blow up at the point
    elif order == UNLOAD_ALL and world.types[unit.type].movement == FIXED:
        command = CommandType.UNLOAD_ALL
    directive.bwapi_type, directive.bwapi_extra = command, extra
