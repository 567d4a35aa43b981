"""The fight mode: fire when loaded; otherwise flee if hard pressed, or reposition."""

from typing import NamedTuple

from microvolve.compiler import compiled
from microvolve.controllers.built_in.bayesian.memory import (
    ADVANCING,
    CLOSING,
    FALLING_BACK,
    FIRING,
    FLEEING,
    HEURISTIC,
    KITING,
    PRESSING_ON,
    REPOSITIONING,
    RETREATING,
    Notes,
    Plan,
)
from microvolve.controllers.built_in.bayesian.model import threat_ring
from microvolve.controllers.built_in.bayesian.selection import is_priority, priority_target, select_target
from microvolve.controllers.built_in.bayesian.steering import ask_towards, may_move, steer
from microvolve.controllers.built_in.bayesian.tables import Tables
from microvolve.controllers.shared.commands import attack, explain, move, point_along
from microvolve.controllers.shared.senses import (
    around,
    cell_centre,
    enemies,
    frames_to_load,
    in_range,
    kind_of,
    raw_damage,
    weapon_range,
)
from microvolve.controllers.shared.stock import DRAGOON, ZEALOT
from microvolve.engine.geometry import gap
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import CELL_PX, NOBODY, Unit, World

BARE_SHIELDS = 10
AIMING_MARGIN_PX = 32
HEURISTIC_FLIGHT_PX = 64


class Hunters(NamedTuple):
    """The enemies that are targeting a unit."""

    dx: int  # the sum of the vectors from them
    dy: int
    volleys: int  # of those that are about to fire
    outrange: bool  # whether any does


@compiled
def _hunters(world: World, squad: Squad, unit: Unit) -> Hunters:
    dx, dy, volleys, outranged = 0, 0, 0, False
    if squad.members[unit.id].hunters:
        for enemy in enemies(world, squad):
            if enemy.target == unit.id:
                dx, dy = dx + unit.x - enemy.x, dy + unit.y - enemy.y
                if gap(enemy, unit) <= weapon_range(world, enemy, unit) + AIMING_MARGIN_PX:
                    volleys += raw_damage(world, enemy, unit)
                outranged |= weapon_range(world, enemy, unit) > weapon_range(world, unit, enemy)
    return Hunters(dx, dy, volleys, outranged)


@compiled
def _coverers(world: World, squad: Squad, unit: Unit, plan: Plan) -> tuple[int, int, bool]:
    """Of the enemies whose damage covers the unit's cell: the sum of the vectors from them, and whether any do."""
    x, y = cell_centre(unit.x // CELL_PX), cell_centre(unit.y // CELL_PX)
    dx, dy, covered = 0, 0, False
    for enemy in around(world, squad.enemy_side, unit, plan.enemy_reach + CELL_PX):
        inner, outer = threat_ring(world, enemy, unit)
        if inner < (x - enemy.x) ** 2 + (y - enemy.y) ** 2 <= outer and raw_damage(world, enemy, unit):
            dx, dy, covered = dx + unit.x - enemy.x, dy + unit.y - enemy.y, True
    return dx, dy, covered


@compiled
def _hard_pressed(world: World, unit: Unit, target: Unit, hunters: Hunters, tables: Tables, note: Notes) -> bool:
    stock = kind_of(world, unit).bwapi_id
    if stock == DRAGOON:
        limit = tables.bare_dragoon_flee_loss if unit.shields < BARE_SHIELDS else tables.dragoon_flee_loss
        return note.recent_loss + hunters.volleys > limit
    if stock == ZEALOT:
        attacked = note.recent_loss > 0 and unit.shields < tables.zealot_flee_shields
        return attacked and not hunters.outrange and not is_priority(world, unit, target)
    return note.recent_loss > tables.flee_loss


@compiled
def _flee(world: World, squad: Squad, unit: Unit, target: Unit, tables: Tables, note: Notes, plan: Plan) -> bool:
    """Return False if the unit is not hard pressed, or is in a cell with no damage, from which nobody flees."""
    hunters = _hunters(world, squad, unit)
    if not _hard_pressed(world, unit, target, hunters, tables, note):
        return False
    dx, dy, covered = _coverers(world, squad, unit, plan)
    if not covered:
        return False
    if squad.members[unit.id].hunters:
        dx, dy = hunters.dx, hunters.dy
    if squad.variant == HEURISTIC:
        x, y = point_along(unit, dx, dy, HEURISTIC_FLIGHT_PX)
        move(world, squad, unit, x, y, FLEEING)
    else:
        ask_towards(note.question, dx, dy)
        note.question.wary = True
        steer(world, squad, unit, tables, note, plan, FLEEING)
    return True


@compiled
def _close_on(world: World, squad: Squad, unit: Unit, target: Unit) -> None:
    move(world, squad, unit, target.x, target.y, CLOSING)
    explain(squad, unit, CLOSING, target.id)


@compiled
def _reposition(world: World, squad: Squad, unit: Unit, target: Unit, tables: Tables, note: Notes, plan: Plan) -> None:
    dx, dy, reason = 0, 0, REPOSITIONING
    if weapon_range(world, unit, target) > weapon_range(world, target, unit):
        dx, dy, _, _ = _hunters(world, squad, unit)
        reason = KITING
    elif plan.stance == RETREATING:
        side = world.sides[squad.side]
        dx, dy, reason = side.start_x - unit.x, side.start_y - unit.y, FALLING_BACK
    elif plan.stance == ADVANCING:
        dx, dy, reason = plan.enemy_x - unit.x, plan.enemy_y - unit.y, PRESSING_ON
    else:
        wanted = priority_target(world, squad, unit)
        if wanted != NOBODY:
            dx, dy = world.units[wanted].x - unit.x, world.units[wanted].y - unit.y
    ask_towards(note.question, dx, dy)
    steer(world, squad, unit, tables, note, plan, reason)
    explain(squad, unit, reason, target.id)


@compiled
def _reposition_heuristically(world: World, squad: Squad, unit: Unit, target: Unit) -> None:
    wanted = priority_target(world, squad, unit)
    if wanted == NOBODY:
        attack(world, squad, unit, target, FIRING)
    else:
        _close_on(world, squad, unit, world.units[wanted])


@compiled
def fight(world: World, squad: Squad, unit: Unit, tables: Tables, note: Notes, plan: Plan) -> bool:
    """Return False if there is no enemy that the unit can attack."""
    if world.frame < note.attack_until:
        return True
    target_id = select_target(world, squad, unit)
    if target_id == NOBODY:
        return False
    target, loaded = world.units[target_id], frames_to_load(world, unit) <= 0
    if loaded and in_range(world, unit, target):
        attack(world, squad, unit, target, FIRING)
        note.attack_until = world.frame + int(tables.attack_frames)
    elif may_move(world, squad, unit, tables):
        if not loaded and _flee(world, squad, unit, target, tables, note, plan):
            return True
        if not in_range(world, unit, target):
            _close_on(world, squad, unit, target)
        elif squad.variant == HEURISTIC:
            _reposition_heuristically(world, squad, unit, target)
        else:
            _reposition(world, squad, unit, target, tables, note, plan)
    return True
