"""A turret has orders of its own, which run on every frame. It fires only while its hull stands still."""

from microvolve.compiler import compiled
from microvolve.engine.combat.attacks import try_to_fire
from microvolve.engine.combat.targeting import (
    BY_TURRET,
    HARMLESS,
    NO_TARGET,
    acquire,
    in_place_of,
    target_class,
    within_reach,
)
from microvolve.engine.combat.weapons import can_attack
from microvolve.engine.geometry import FULL_TURN, direction, turn_between, turned
from microvolve.engine.model.unit_types import FIXED
from microvolve.engine.orders.agenda import SCAN_FRAMES
from microvolve.engine.orders.commands import order_turret
from microvolve.engine.state.game import Game
from microvolve.engine.state.private import body_of, mind_of, turret_of
from microvolve.engine.view.world import ATTACK, HOLD, NOBODY, Unit


@compiled
def swivel(game: Game, unit: Unit) -> None:
    """Turn the turret, which the hull has carried round. Once it is idle and in line with the hull, it stays so."""
    turret, kind = turret_of(unit), game.world.types[unit.type]
    turret.stowed = turret.target == NOBODY and (turret.stowed or turret.heading == unit.heading)
    course = (turret.course + turn_between(turret.hull_course, unit.course)) % FULL_TURN
    turret.hull_course = unit.course
    if turret.stowed:
        turret.heading = turret.course = unit.heading
        turret.face_x, turret.face_y = unit.x, unit.y
        return
    heading = turned(unit.heading, course, kind.turret_arc)
    dx, dy = turret.face_x - unit.x, turret.face_y - unit.y
    wanted = direction(dx, dy) if dx | dy else heading
    turret.course = turned(course, wanted, kind.turret_course_rate)
    turret.heading = turned(heading, wanted, kind.turret_turn_rate)


@compiled
def _rank(game: Game, unit: Unit, target: int) -> int:
    if target == NOBODY or not can_attack(game.world, unit, game.world.units[target]):
        return NO_TARGET
    return max(target_class(game.world, unit, game.world.units[target]), HARMLESS)


@compiled
def _review_target(game: Game, unit: Unit) -> None:
    """Take a target of a better class if there is one, and pass the choice on to the hull."""
    turret = turret_of(unit)
    rank = _rank(game, unit, turret.target)
    if _rank(game, unit, turret.attacker) < rank:
        turret.target, rank = turret.attacker, _rank(game, unit, turret.attacker)
    if rank > HARMLESS:
        other = acquire(game, unit, BY_TURRET)
        if _rank(game, unit, other) < rank:
            turret.target = other
    if unit.order == ATTACK or unit.order == HOLD:
        unit.target = turret.target


@compiled
def _guard(game: Game, unit: Unit) -> None:
    turret, body, target = turret_of(unit), body_of(unit), turret_of(unit).attacker
    turret.face_x, turret.face_y = body.face_x, body.face_y
    if target == NOBODY and game.world.frame >= turret.scan_frame:
        turret.scan_frame = game.world.frame + SCAN_FRAMES
        target = acquire(game, unit, BY_TURRET)
    if target != NOBODY:
        turret.attacker = NOBODY
        if can_attack(game.world, unit, game.world.units[target]):
            order_turret(unit, in_place_of(game.world, target))
            turret.self_chosen = mind_of(unit).self_chosen = True


@compiled
def run_turret(game: Game, unit: Unit) -> None:
    turret = turret_of(unit)
    if not turret.engaged:
        _guard(game, unit)
        return
    if turret.self_chosen:
        _review_target(game, unit)
    if turret.target == NOBODY or not can_attack(game.world, unit, game.world.units[turret.target]):
        order_turret(unit, NOBODY)
        return
    target = game.world.units[turret.target]
    hull_pursues = unit.order == ATTACK and game.world.types[unit.type].movement != FIXED
    if not (hull_pursues or within_reach(game, unit, target)):
        order_turret(unit, NOBODY)
        return
    turret.face_x, turret.face_y = target.x, target.y
    if unit.cooldown == 0 and not body_of(unit).moving:
        try_to_fire(game, unit, target, turret.heading)
