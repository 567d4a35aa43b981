"""Sieging, burrowing and sheltering: giving up movement for range or safety, and when to move again."""

from microvolve.compiler import compiled
from microvolve.controllers.built_in.tactician.memory import SURVEY_FRAMES, Plan
from microvolve.controllers.built_in.tactician.notes import Notes
from microvolve.controllers.built_in.tactician.numbers import Numbers
from microvolve.controllers.built_in.tactician.reasons import (
    AT_POST,
    BOARDING,
    DEPLOYING,
    PACKING,
    RISING,
    STALKING,
    UNLOADING,
)
from microvolve.controllers.built_in.tactician.special.senses import closing_speed
from microvolve.controllers.built_in.tactician.threats import FAR
from microvolve.controllers.shared.ability_commands import load, passengers, revert, unload_all, use
from microvolve.controllers.shared.commands import explain, move
from microvolve.controllers.shared.senses import around, kind_of
from microvolve.controllers.shared.targets import nearest_by_gap
from microvolve.engine.combat.weapons import is_armed, prey_for, weapon_of
from microvolve.engine.geometry import gap, length
from microvolve.engine.model.abilities import Ability
from microvolve.engine.model.unit_types import UnitType
from microvolve.engine.view.nearby import members
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.traits import can_board
from microvolve.engine.view.world import NOBODY, Unit, World

AMBUSH_PX = 96
WAITING_FRAMES = 160  # a deployed unit stays for an enemy that will be in range within this
AT_POST_PX = 24


@compiled
def _coming_prey(world: World, squad: Squad, unit: Unit, kind: UnitType, reach: float, frames: float) -> int:
    """An enemy that this type has a weapon for, and that is within reach or will be in so many frames; or NOBODY."""
    for enemy in members(world, prey_for(kind, squad.enemy_side)):
        apart = gap(unit, enemy)
        if weapon_of(kind, enemy.flyer).min_range <= apart <= reach + frames * closing_speed(enemy, unit):
            return enemy.id
    return NOBODY


@compiled
def _range_of(kind: UnitType) -> int:
    return max(kind.ground_weapon.range, kind.air_weapon.range)


@compiled
def _is_at_post(unit: Unit, note: Notes, plan: Plan) -> bool:
    return plan.position.held and length(note.post_x - unit.x, note.post_y - unit.y) <= AT_POST_PX


@compiled
def _deploy(
    world: World, squad: Squad, unit: Unit, ability: Ability, numbers: Numbers, note: Notes, plan: Plan
) -> bool:
    deployed = world.types[kind_of(world, unit).other_form]
    reach = numbers.deploy_reach * _range_of(deployed)
    prey, nearest = (
        _coming_prey(world, squad, unit, deployed, reach, numbers.deploy_lead),
        nearest_by_gap(world, squad, unit),
    )
    pressed = nearest != NOBODY and gap(unit, world.units[nearest]) < numbers.deploy_room
    if pressed or (prey == NOBODY and not _is_at_post(unit, note, plan)):
        return False
    use(world, squad, unit, ability.tech, DEPLOYING if prey != NOBODY else AT_POST)
    squad.members[unit.id].subject, note.needed_frame = prey, world.frame + ability.frames
    return True


@compiled
def _pack_up(
    world: World, squad: Squad, unit: Unit, ability: Ability, numbers: Numbers, note: Notes, plan: Plan
) -> bool:
    kind = kind_of(world, unit)
    if _coming_prey(world, squad, unit, kind, _range_of(kind), WAITING_FRAMES) != NOBODY or _is_at_post(
        unit, note, plan
    ):
        note.needed_frame = world.frame
    if world.frame - note.needed_frame <= numbers.pack_patience:
        return False
    revert(world, squad, unit, ability.tech, PACKING)
    return True


@compiled
def _spring_ambush(world: World, squad: Squad, unit: Unit, ability: Ability, numbers: Numbers) -> bool:
    """For a unit that cannot fight while it is burrowed."""
    kind = kind_of(world, unit)
    if not kind.is_changed:
        return False
    prey = _coming_prey(world, squad, unit, world.types[kind.other_form], AMBUSH_PX, 0)
    springs = prey != NOBODY or world.frame >= numbers.ambush_frames
    if springs:
        revert(world, squad, unit, ability.tech, RISING)
    return springs


@compiled
def change_form(
    world: World, squad: Squad, unit: Unit, ability: Ability, numbers: Numbers, note: Notes, plan: Plan
) -> bool:
    """Return whether the unit has been given an order."""
    kind = kind_of(world, unit)
    if not is_armed(kind if kind.is_changed else world.types[kind.other_form]):
        return _spring_ambush(world, squad, unit, ability, numbers)
    if kind.is_changed:
        return _pack_up(world, squad, unit, ability, numbers, note, plan)
    return _deploy(world, squad, unit, ability, numbers, note, plan)


@compiled
def stalk(world: World, squad: Squad, unit: Unit) -> bool:
    """For a unit that fights only in its other form. Return False if there is nothing that it could then hit."""
    prey, least = NOBODY, FAR
    for enemy in members(world, prey_for(world.types[kind_of(world, unit).other_form], squad.enemy_side)):
        if gap(unit, enemy) < least:
            prey, least = enemy.id, gap(unit, enemy)
    if prey != NOBODY and world.frame % SURVEY_FRAMES == 0:
        move(world, squad, unit, world.units[prey].x, world.units[prey].y, STALKING)
        explain(squad, unit, STALKING, prey)
    return prey != NOBODY


@compiled
def _has_work(world: World, squad: Squad, shelter: Unit, gunner: UnitType, reach: int, frames: float) -> bool:
    """Passengers fire from the shelter's centre, so its own bulk counts against their reach."""
    return _coming_prey(world, squad, shelter, gunner, reach - (shelter.right - shelter.left) // 2, frames) != NOBODY


@compiled
def enter_shelter(world: World, squad: Squad, unit: Unit, numbers: Numbers) -> bool:
    """A worker can neither fight nor repair from inside."""
    kind = kind_of(world, unit)
    if kind.worker:
        return False
    for shelter in around(world, squad.side, unit, int(numbers.garrison)):
        further = kind_of(world, shelter).shelter_range
        fits = further > 0 and gap(unit, shelter) < numbers.garrison and can_board(world, unit, shelter)
        if fits and _has_work(world, squad, shelter, kind, _range_of(kind) + further, numbers.deploy_lead):
            load(world, squad, unit, shelter, BOARDING)
            return True
    return False


@compiled
def empty_shelter(world: World, squad: Squad, shelter: Unit, numbers: Numbers, note: Notes) -> None:
    """Let the passengers out once they have had nothing to shoot, or to wait for, for a while."""
    manned = False
    for passenger in passengers(world):
        if passenger.carrier == shelter.id:
            kind, manned = kind_of(world, passenger), True
            if _has_work(world, squad, shelter, kind, _range_of(kind), 2 * WAITING_FRAMES):
                note.needed_frame = world.frame
    if not manned:
        note.needed_frame = world.frame
    elif world.frame - note.needed_frame > numbers.pack_patience + WAITING_FRAMES // 2:
        unload_all(world, squad, shelter, shelter.x, shelter.y, UNLOADING)
