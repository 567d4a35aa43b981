"""Changing a unit's status, and all that follows from it: its figures, its presence, and whether it may act."""

from microvolve.compiler import compiled, wipe
from microvolve.engine.chance import draw
from microvolve.engine.geometry import clamp, gap, length, square
from microvolve.engine.model.abilities import (
    ACID_SPORES,
    BURROWED,
    CARRIED,
    CHANGING_FORM,
    CLOAKED,
    DISABLED,
    ENSNARE,
    INVISIBLE,
    IRRADIATE,
    LAUNCHED,
    MATRIX,
    PARASITE,
    PLAGUE,
    STASIS,
    STIM,
    UNDER_WEB,
    Zone,
)
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.movement.obstacles import has_room
from microvolve.engine.movement.steering import stop
from microvolve.engine.orders.agenda import summon
from microvolve.engine.orders.commands import order_turret, unlock
from microvolve.engine.state.game import Game
from microvolve.engine.state.life_cycle import change_figures, interrupt, set_presence, spawn
from microvolve.engine.state.private import mind_of, turret_of
from microvolve.engine.view.nearby import near
from microvolve.engine.view.traits import is_ability_order, is_detector, traits_of
from microvolve.engine.view.world import ALL_UNITS, GUARD, LONG_AGO, NOBODY, Unit
from microvolve.scenario.specs import TICK_FRAMES

DETECTION_FRAMES = 31
DETECTION_SQUARE_PX = 352
BUILDING_DETECTION_PX = 224
SWEEP_BOX_PX, SWEEP_BOX_BELOW_PX = 13, 17  # a zone detects from the edge of a box this far round its centre
FOR_GOOD = 1 << 40
REVEALING = MATRIX | IRRADIATE | ENSNARE | PLAGUE | ACID_SPORES | DISABLED


@compiled
def _detected_by_unit(game: Game, unit: Unit) -> bool:
    world = game.world
    for detector in near(world, ALL_UNITS, square(unit.x, unit.y, DETECTION_SQUARE_PX)):
        if is_detector(world, detector) and (detector.side != unit.side or detector.status & PARASITE):
            kind = world.types[detector.type]
            if gap(unit, detector) <= (BUILDING_DETECTION_PX if kind.building else kind.sight):
                return True
    return False


@compiled
def _detected_by_zone(game: Game, unit: Unit) -> bool:
    for spell in game.world.spells[: game.state.spell_count]:
        ability = game.world.abilities[spell.ability]
        if spell.landed and ability.zone == Zone.DETECT and spell.side != unit.side:
            dx = max(unit.left - spell.x - SWEEP_BOX_PX, spell.x - SWEEP_BOX_PX - unit.right, 1) - 1
            dy = max(unit.top - spell.y - SWEEP_BOX_BELOW_PX, spell.y - SWEEP_BOX_PX - unit.bottom, 1) - 1
            if length(dx, dy) <= ability.radius:
                return True
    return False


@compiled
def check_presence(game: Game, unit: Unit) -> None:
    """Look for detectors, if the unit needs one, and settle whether it is solid and can be targeted."""
    traits = traits_of(game.world, unit)
    game.powers[unit.id].detection_frame = game.world.frame + DETECTION_FRAMES
    carried, hidden = traits & CARRIED != 0, traits & (CLOAKED | BURROWED) != 0
    revealed = not hidden or traits & REVEALING != 0
    detected = not carried and (revealed or _detected_by_unit(game, unit) or _detected_by_zone(game, unit))
    is_scarab = traits & LAUNCHED != 0 and unit.carrier != NOBODY and not unit.flyer
    targetable = detected and not (traits & STASIS or is_scarab)
    solid = unit.solid and not traits & (CARRIED | BURROWED)  # only finding it room makes a unit solid again
    if unit.solid != solid or unit.detected != detected or unit.targetable != targetable or carried:
        set_presence(game, unit, solid, detected, targetable)


@compiled
def take_up_room(game: Game, unit: Unit) -> None:
    """Have a mine or a scarab block others, if none is standing on it."""
    if not unit.solid and has_room(game, unit, unit.x, unit.y):
        set_presence(game, unit, True, unit.detected, unit.targetable)


@compiled
def _settle_activity(game: Game, unit: Unit) -> None:
    """The rest of the engine leaves an inactive unit alone, and lets no disarmed one fire."""
    mind, kind = mind_of(unit), game.world.types[unit.type]
    sheltered = unit.status & CARRIED != 0 and kind.sheltered_form == unit.type
    stilled = (kind.traits | unit.status) & (DISABLED | CHANGING_FORM | LAUNCHED) != 0
    inactive = stilled or (unit.status & CARRIED != 0 and not sheltered)
    if mind.inactive and not inactive:
        summon(game, unit)
    mind.inactive = inactive
    mind.disarmed = (game.world.units[unit.carrier] if sheltered else unit).status & UNDER_WEB != 0


@compiled
def _disable(game: Game, unit: Unit) -> None:
    """It loses its target and its way, but keeps a plain order, and the attack-move that it would go back to."""
    mind = mind_of(unit)
    stop(game, unit)
    if game.world.types[unit.type].traits & LAUNCHED:
        return
    if is_ability_order(unit.order) or mind.waiting.order != GUARD:
        interrupt(game, unit)
        return
    unit.target = mind.dying_target = NOBODY
    mind.attacking = mind.in_stance = turret_of(unit).locked = False
    order_turret(unit, NOBODY)
    unlock(game, unit)


@compiled
def set_status(game: Game, unit: Unit, status: int) -> None:
    changed, unit.status = unit.status ^ status, status
    if changed & (STIM | ENSNARE):
        haste = int(status & STIM != 0) - int(status & ENSNARE != 0)
        change_figures(game, unit, game.world.types[unit.type].by_haste[1 + haste])
    if changed & status & DISABLED:
        _disable(game, unit)
    if changed & (CLOAKED | BURROWED | CARRIED | STASIS):
        check_presence(game, unit)
    _settle_activity(game, unit)


@compiled
def set_energy(game: Game, unit: Unit, fine_energy: int) -> None:
    fine_energy = clamp(fine_energy, 0, game.world.types[unit.type].energy * FINE)
    game.powers[unit.id].fine_energy, unit.energy = fine_energy, fine_energy // FINE


@compiled
def empower(game: Game, unit: Unit) -> None:
    """Begin the powers of a unit that has just come to life."""
    powers, kind = game.powers[unit.id], game.world.types[unit.type]
    wipe(powers)
    powers.fine_energy, powers.unlaunched = unit.energy * FINE, unit.ammo
    powers.tick_phase = draw(game.state.chance, 0, TICK_FRAMES - 1)
    powers.patient = powers.irradiated_by = NOBODY
    powers.pulsed_tick = powers.docked_frame = powers.unlock_frame = LONG_AGO
    powers.expiry_frame = game.world.frame + kind.lifetime if kind.lifetime else 0
    powers.cloaked_until = FOR_GOOD if kind.traits & INVISIBLE else 0
    set_status(game, unit, unit.status | (CLOAKED if kind.traits & INVISIBLE else 0))


@compiled
def bring_forth(game: Game, side: int, unit_type: int, x: int, y: int, heading: int) -> int:
    """Like `spawn`, for a unit that has its powers too."""
    unit_id = spawn(game, side, unit_type, x, y, heading)
    if unit_id != NOBODY:
        empower(game, game.world.units[unit_id])
    return unit_id
