"""A unit's life: it is spawned in a slot, may change type, owner or presence, and is removed.

Each of those is one function here, which leaves every set, index and count true. Nothing else may write a unit's
`alive`, `type`, `side`, `flyer`, `solid`, `seen`, `detected` or `targetable`.
"""

from microvolve.compiler import compiled, inlined, wipe
from microvolve.engine.chance import draw
from microvolve.engine.combat.regeneration import regenerate, show_health
from microvolve.engine.geometry import FULL_TURN, put
from microvolve.engine.model.abilities import BURROWED, CARRIED, CHANGING_FORM, HALLUCINATION, LAUNCHED, YIELDING
from microvolve.engine.model.unit_types import FINE, UnitType
from microvolve.engine.movement.steering import aim_at, note_standing, shift, stop
from microvolve.engine.orders.agenda import SCAN_FRAMES, summon, think_sooner_if_eager
from microvolve.engine.orders.commands import give_order, note_responsiveness, set_target
from microvolve.engine.state.game import Game
from microvolve.engine.state.placing import GAME_SEARCH_RINGS, free_spot, spot_for
from microvolve.engine.state.private import MoveState, body_of, mind_of, mission_of, turret_of
from microvolve.engine.view.nearby import members
from microvolve.engine.view.sets import classify, exclude, include_only_if
from microvolve.engine.view.spatial_index import enter_in_index
from microvolve.engine.view.squad import FIGHT, write_command
from microvolve.engine.view.world import GUARD, LIVING_UNITS, LONG_AGO, NOBODY, Unit
from microvolve.scenario.specs import ORDER_CYCLE_FRAMES

FIRST_TURRET_SCAN_FRAME = 12  # as in the recordings, whose units stood for 64 frames before frame 0


@compiled
def file_unit(game: Game, unit: Unit) -> None:
    """Put a unit in just those of the world's and the Scratch's sets that its State says that it belongs to."""
    scratch = game.scratch
    classify(game.world, unit)
    include_only_if(scratch.solid, unit.id, unit.alive and unit.solid and not unit.flyer)
    include_only_if(scratch.awake, game.turns[unit.id], unit.alive and not unit.status & CARRIED)
    note_standing(game, unit)
    include_only_if(scratch.reloading, unit.id, unit.alive)
    include_only_if(scratch.regenerating, unit.id, unit.alive)
    exclude(scratch.responsive[0], unit.id)
    exclude(scratch.responsive[1], unit.id)
    if unit.alive:
        note_responsiveness(game, unit)


@compiled
def _note_change(game: Game, unit: Unit) -> None:
    game.state.changes += 1
    game.world.changes = game.state.changes
    file_unit(game, unit)


@compiled
def _count(game: Game, unit: Unit, change: int) -> None:
    counted = game.world.types[unit.type].counted and not unit.status & HALLUCINATION
    game.state.totals[unit.side].counted += change * counted
    game.state.totals[unit.side].travellers += change * (mission_of(unit).task != FIGHT)


@compiled
def _blocks(kind: UnitType) -> bool:
    return not kind.traits & (LAUNCHED | YIELDING)


@compiled
def prepare(game: Game, slot: int, side: int, unit_type: int) -> Unit:
    """Make a free slot hold a healthy unit, which is not yet alive. Place it, and then `bring_to_life`."""
    unit, kind = game.world.units[slot], game.world.types[unit_type]
    wipe(unit)
    unit.id, unit.side, unit.type, unit.flyer = slot, side, unit_type, kind.flyer
    unit.hp, unit.shields = kind.hp, kind.shields
    unit.solid, unit.ammo = _blocks(kind), kind.ammo
    unit.seen = unit.detected = unit.targetable = True
    unit.order, unit.target, unit.ability, unit.carrier = GUARD, NOBODY, NOBODY, NOBODY
    unit.shot_frame = unit.hurt_frame = LONG_AGO
    mission_of(unit).task, mission_of(unit).goal_x = FIGHT, NOBODY
    return unit


@compiled
def _stand_still(game: Game, unit: Unit) -> None:
    """Give a unit the body and weapons of its type, at rest where it is."""
    body, mind, turret = body_of(unit), mind_of(unit), turret_of(unit)
    body.state = MoveState.FLYING if unit.flyer else MoveState.RESTING
    body.fine_x, body.fine_y, body.face_x, body.face_y = unit.x * FINE, unit.y * FINE, unit.x, unit.y
    aim_at(body, unit.x, unit.y)
    note_standing(game, unit)
    wipe(turret)
    body.goal_unit = body.blocker = turret.target = turret.attacker = NOBODY
    body.moving = body.braking = body.striding = mind.attacking = mind.locked = False
    unit.fine_speed = body.stride = 0
    mind.turreted = game.world.types[unit.type].turret_turn_rate > 0
    turret.heading = turret.course = unit.heading
    turret.hull_course, turret.face_x, turret.face_y = unit.course, unit.x, unit.y


@compiled
def bring_to_life(game: Game, unit: Unit) -> None:
    """A prepared unit begins as one that has been standing guard for some time. The index is the caller's to update."""
    state, body, mind = game.state, body_of(unit), mind_of(unit)
    unit.alive, unit.serial = True, state.changes + 1
    _count(game, unit, 1)
    _note_change(game, unit)
    _stand_still(game, unit)
    mind.attacker = mind.dying_target = mind.killer = mind.gunner = NOBODY
    mind.started, mind.struck_frame = True, LONG_AGO
    mind.fine_hp, mind.fine_shields, mind.regenerated_frame = unit.hp * FINE, unit.shields * FINE, state.frame
    state.regeneration_frame = min(state.regeneration_frame, state.frame)
    body.drift_course = draw(state.chance, 0, FULL_TURN - 1)
    mind.think_frame = state.frame + draw(state.chance, 1, ORDER_CYCLE_FRAMES)
    last_scan = mind.think_frame - ORDER_CYCLE_FRAMES * draw(state.chance, 1, 2)
    mind.scan_frame, turret_of(unit).scan_frame = last_scan + SCAN_FRAMES, state.frame + FIRST_TURRET_SCAN_FRAME
    think_sooner_if_eager(game, unit)
    summon(game, unit)
    write_command(mind.waiting, GUARD, NOBODY, 0, 0)


@compiled
def _cancel_commands(game: Game, unit_id: int) -> None:
    """Drop the commands on their way that are for this unit, or that name it."""
    for slot in range(game.world.latency + 1):
        kept = 0
        for number in range(game.state.delivery_counts[slot]):
            delivery = game.deliveries[slot, number]
            if delivery.unit != unit_id and delivery.command.target != unit_id:
                game.deliveries[slot, kept] = delivery
                kept += 1
        game.state.delivery_counts[slot] = kept


@compiled
def _forget_last_occupant(game: Game, slot: int) -> None:
    """What was meant for the slot's last unit must not reach its next."""
    _cancel_commands(game, slot)
    for bullet in game.bullets[: game.state.bullet_count]:
        bullet.shooter = NOBODY if bullet.shooter == slot else bullet.shooter
        bullet.missed |= bullet.target == slot
    for spell in game.world.spells[: game.state.spell_count]:
        spell.target = NOBODY if spell.target == slot else spell.target


@compiled
def _is_vacant(game: Game, slot: int) -> bool:
    for spell in game.world.spells[: game.state.spell_count]:
        if spell.caster == slot:
            return False
    return not (game.world.units[slot].alive or mind_of(game.world.units[slot]).dying)


@compiled
def spawn(game: Game, side: int, unit_type: int, x: int, y: int, heading: int) -> int:
    """Add a unit to a game that is under way, on the nearest free spot.

    Return its id, or NOBODY if there is no room or every reserved slot holds a living unit.
    """
    for slot in range(game.state.sides[1].end, game.state.unit_count):
        if _is_vacant(game, slot):
            kind = game.world.types[unit_type]
            x, y = spot_for(game, kind, _blocks(kind), x, y, heading, GAME_SEARCH_RINGS, False)
            if x == NOBODY:
                break
            _forget_last_occupant(game, slot)
            unit = prepare(game, slot, side, unit_type)
            unit.heading = unit.course = heading
            put(game.world, unit, x, y)
            bring_to_life(game, unit)
            enter_in_index(game.world, unit)
            return slot
    return NOBODY


@inlined
def hide_dying_target(game: Game, unit: Unit) -> None:
    """A bot never sees an order against a unit that has been killed."""
    if unit.target != NOBODY and not game.world.units[unit.target].alive:
        mind_of(unit).dying_target, unit.target = unit.target, NOBODY


@inlined
def recall_dying_target(unit: Unit) -> None:
    mind = mind_of(unit)
    if mind.dying_target != NOBODY:
        unit.target, mind.dying_target = mind.dying_target, NOBODY


@compiled
def _shake_off(game: Game, lost: Unit, friends_too: bool) -> None:
    """Have every enemy give up this unit as a target."""
    for unit in members(game.world, LIVING_UNITS):
        mind, body = mind_of(unit), body_of(unit)
        if unit.side == lost.side and not friends_too:
            continue
        if mind.dying_target == lost.id:
            recall_dying_target(unit)
        if unit.target == lost.id:
            set_target(game, unit, NOBODY, game.turns[unit.id] < game.turns[lost.id])
        if mind.attacker == lost.id:
            mind.attacker = NOBODY
        if mind.turreted:
            turret = turret_of(unit)
            turret.has_waiting &= turret.waiting != lost.id
            turret.target = NOBODY if turret.target == lost.id else turret.target
            turret.attacker = NOBODY if turret.attacker == lost.id else turret.attacker
        if mind.waiting.target == lost.id:
            mind.waiting.order = GUARD
        if body.goal_unit == lost.id:
            body.goal_unit = NOBODY


@compiled
def kill(game: Game, unit: Unit) -> None:
    """The unit is gone at once, but others keep it as their target until its next turn, and may waste a shot on it."""
    unit.alive, unit.hp, unit.shields, mind_of(unit).dying = False, 0, 0, True
    _count(game, unit, -1)
    _note_change(game, unit)
    summon(game, unit)
    for other in members(game.world, LIVING_UNITS):
        hide_dying_target(game, other)


@compiled
def finish_dying(game: Game, unit: Unit) -> None:
    mind_of(unit).dying = False
    _shake_off(game, unit, True)


@compiled
def remove(game: Game, unit: Unit) -> None:
    kill(game, unit)
    finish_dying(game, unit)


@compiled
def set_presence(game: Game, unit: Unit, solid: bool, detected: bool, targetable: bool) -> None:
    """A unit must have room before it turns solid."""
    if unit.targetable and not targetable:
        _shake_off(game, unit, False)
    unit.solid, unit.detected, unit.targetable = solid, detected, targetable
    _note_change(game, unit)


@compiled
def set_seen(game: Game, unit: Unit, seen: bool) -> None:
    unit.seen = seen
    _note_change(game, unit)


@compiled
def become_hallucination(game: Game, unit: Unit) -> None:
    _count(game, unit, -1)
    unit.status |= HALLUCINATION


@compiled
def interrupt(game: Game, unit: Unit) -> None:
    """Have the unit stand guard at once, whatever its animation. Nothing interrupts a change of form."""
    if not unit.status & CHANGING_FORM:
        mind_of(unit).locked = turret_of(unit).locked = False
        give_order(game, unit, GUARD, NOBODY, 0, 0)
        stop(game, unit)


@compiled
def carry_to(game: Game, unit: Unit, x: int, y: int) -> None:
    """Set the unit down at rest on this very spot, whatever is there."""
    shift(game, unit, x * FINE, y * FINE)
    _stand_still(game, unit)


@compiled
def _find_room(game: Game, unit: Unit, kind: UnitType, x: int, y: int) -> tuple[int, int]:
    exclude(game.scratch.solid, unit.id)
    x, y = free_spot(game, kind, x, y, unit.heading, GAME_SEARCH_RINGS, False)
    file_unit(game, unit)
    return x, y


@compiled
def move_to_free_spot(game: Game, unit: Unit, x: int, y: int) -> bool:
    """Return False if there is none near the point."""
    x, y = _find_room(game, unit, game.world.types[unit.type], x, y)
    if x != NOBODY:
        carry_to(game, unit, x, y)
    return x != NOBODY


@compiled
def change_figures(game: Game, unit: Unit, unit_type: int) -> None:
    """Take a type with the same box and health, and go on as before."""
    unit.type = unit_type
    _note_change(game, unit)


@compiled
def change_type(game: Game, unit: Unit, unit_type: int) -> bool:
    """The unit stands guard, with as much of its health as the new type can hold. Return False if it has no room."""
    kind, mind, buried = game.world.types[unit_type], mind_of(unit), unit.status & BURROWED != 0
    x, y = (unit.x, unit.y) if buried else _find_room(game, unit, kind, unit.x, unit.y)
    if x == NOBODY:
        return False
    regenerate(game, unit)
    if unit.flyer != kind.flyer:
        _shake_off(game, unit, True)
    _count(game, unit, -1)
    unit.type, unit.flyer, unit.solid = unit_type, kind.flyer, _blocks(kind) and not buried
    _count(game, unit, 1)
    put(game.world, unit, x, y)
    enter_in_index(game.world, unit)
    _stand_still(game, unit)
    give_order(game, unit, GUARD, NOBODY, 0, 0)
    mind.fine_hp, mind.fine_shields = min(mind.fine_hp, kind.hp * FINE), min(mind.fine_shields, kind.shields * FINE)
    show_health(game, unit)
    _note_change(game, unit)
    return True


@compiled
def change_owner(game: Game, unit: Unit, side: int) -> None:
    """The unit stands guard, with no task but to fight."""
    _count(game, unit, -1)
    unit.side, unit.serial, mind_of(unit).lit_tile = side, game.state.changes + 1, 0
    mission_of(unit).task, mission_of(unit).goal_x = FIGHT, NOBODY
    _count(game, unit, 1)
    _shake_off(game, unit, True)
    _cancel_commands(game, unit.id)
    _stand_still(game, unit)
    interrupt(game, unit)
    _note_change(game, unit)
