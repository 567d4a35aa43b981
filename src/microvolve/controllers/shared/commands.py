"""The commands that a BWAPI bot can give. Each takes the number of the rule behind it, for replays.

A command acts after the game's latency. One that repeats the unit's last is dropped, unless the unit has
gone idle, because in the game it would restart the attack.
"""

import math

from microvolve.compiler import compiled, inlined
from microvolve.controllers.shared.senses import kind_of
from microvolve.engine.geometry import clamp
from microvolve.engine.view.sets import includes, prey
from microvolve.engine.view.squad import Squad, write_command
from microvolve.engine.view.world import (
    ATTACK,
    ATTACK_MOVE,
    FOLLOW,
    GUARD,
    HOLD,
    MOVE,
    NOBODY,
    PATROL,
    STOP,
    Unit,
    World,
)


@compiled
def since_command(world: World, squad: Squad, unit: Unit) -> int:
    return world.frame - squad.members[unit.id].command_frame


@compiled
def last_order(squad: Squad, unit: Unit) -> int:
    """The order last commanded, which may not have reached the unit yet."""
    return squad.members[unit.id].command.order


@compiled
def commanded_target(world: World, squad: Squad, unit: Unit) -> int:
    """The living enemy that the unit was last told to attack, or NOBODY."""
    command = squad.members[unit.id].command
    stands = (command.order == ATTACK) & includes(world.sets[prey(squad.enemy_side, True, True)], command.target)
    return command.target if stands else NOBODY


@compiled
def is_idle(world: World, squad: Squad, unit: Unit) -> bool:
    """It has no order, and none is on its way."""
    return unit.order == GUARD and since_command(world, squad, unit) >= max(world.latency, 1)


@compiled
def windup(world: World, unit: Unit) -> int:
    kind = kind_of(world, unit)
    return max(kind.ground_weapon.windup, kind.air_weapon.windup)


@compiled
def mid_attack(world: World, unit: Unit) -> bool:
    """The unit's attack has just started, or has not yet struck. Bots leave such a unit alone."""
    return world.frame - unit.shot_frame < max(windup(world, unit), 1)


@compiled
def explain(squad: Squad, unit: Unit, reason: int, subject: int) -> None:
    """Say which rule is guiding the unit, and which other unit the rule has in mind (or NOBODY)."""
    member = squad.members[unit.id]
    if not member.reserved:
        member.reason, member.subject = reason, subject


@compiled
def list_as_commanded(world: World, squad: Squad, unit: Unit) -> None:
    member = squad.members[unit.id]
    if member.command_frame != world.frame and member.instant_frame != world.frame:
        squad.commanded[squad.commanded_count] = unit.id
        squad.commanded_count += 1


@compiled
def give_command(world: World, squad: Squad, unit: Unit, order: int, target: int, x: int, y: int, tech: int) -> None:
    member = squad.members[unit.id]
    last = member.command
    x, y = clamp(x, 0, world.width - 1), clamp(y, 0, world.height - 1)
    repeats = last.order == order and last.target == target and last.x == x and last.y == y and last.ability == tech
    if unit.side != squad.side or member.reserved or (repeats and not is_idle(world, squad, unit)):
        return
    list_as_commanded(world, squad, unit)
    write_command(last, order, target, x, y)
    last.ability, member.command_frame = tech, world.frame


@inlined
def _command(world: World, squad: Squad, unit: Unit, order: int, target: int, x: int, y: int) -> None:
    give_command(world, squad, unit, order, target, x, y, NOBODY)


@compiled
def attack(world: World, squad: Squad, unit: Unit, target: Unit, reason: int) -> None:
    explain(squad, unit, reason, target.id)
    _command(world, squad, unit, ATTACK, target.id, 0, 0)


@compiled
def move(world: World, squad: Squad, unit: Unit, x: int, y: int, reason: int) -> None:
    explain(squad, unit, reason, NOBODY)
    _command(world, squad, unit, MOVE, NOBODY, x, y)


@compiled
def attack_move(world: World, squad: Squad, unit: Unit, x: int, y: int, reason: int) -> None:
    explain(squad, unit, reason, NOBODY)
    _command(world, squad, unit, ATTACK_MOVE, NOBODY, x, y)


@compiled
def follow(world: World, squad: Squad, unit: Unit, leader: Unit, reason: int) -> None:
    explain(squad, unit, reason, leader.id)
    _command(world, squad, unit, FOLLOW, leader.id, 0, 0)


@compiled
def patrol(world: World, squad: Squad, unit: Unit, x: int, y: int, reason: int) -> None:
    explain(squad, unit, reason, NOBODY)
    _command(world, squad, unit, PATROL, NOBODY, x, y)


@compiled
def hold(world: World, squad: Squad, unit: Unit, reason: int) -> None:
    explain(squad, unit, reason, NOBODY)
    _command(world, squad, unit, HOLD, NOBODY, 0, 0)


@compiled
def stop(world: World, squad: Squad, unit: Unit, reason: int) -> None:
    explain(squad, unit, reason, NOBODY)
    _command(world, squad, unit, STOP, NOBODY, 0, 0)


@compiled
def point_along(unit: Unit, dx: float, dy: float, pixels: float) -> tuple[int, int]:
    """The point this far from the unit in the direction of (dx, dy); the unit's own if that is zero."""
    scale = pixels / max(math.sqrt(dx * dx + dy * dy), 1e-9)
    return unit.x + round(dx * scale), unit.y + round(dy * scale)


@compiled
def point_away(unit: Unit, threat: Unit, pixels: float) -> tuple[int, int]:
    """Where a kiting unit steps back to: directly away from the threat."""
    return point_along(unit, unit.x - threat.x, unit.y - threat.y, pixels)
