"""A spell from the moment that it is paid for: its flight, its area, and what it does to each unit there."""

from microvolve.compiler import compiled, not_inlined
from microvolve.engine.abilities.effects import CURABLE, afflict, end_effects
from microvolve.engine.abilities.status import bring_forth, set_energy
from microvolve.engine.combat.damage import alert, harm, wound
from microvolve.engine.combat.regeneration import regenerate
from microvolve.engine.geometry import DOWN, Box, gap_to_point, length
from microvolve.engine.model.abilities import (
    ACID_SPORES,
    ANY_EFFECT,
    CARRIED,
    DISABLED,
    HALLUCINATION,
    MATRIX,
    PLAGUE,
    STASIS,
    STIM,
    Ability,
    Aim,
    Consequence,
    Spell,
    Zone,
)
from microvolve.engine.model.unit_types import FINE, PIERCING
from microvolve.engine.orders.commands import give_order
from microvolve.engine.state.game import Game
from microvolve.engine.state.life_cycle import (
    become_hallucination,
    change_figures,
    change_owner,
    interrupt,
    move_to_free_spot,
    remove,
)
from microvolve.engine.state.private import mind_of
from microvolve.engine.view.nearby import members, near, units_in
from microvolve.engine.view.sets import empty, include, owned_by
from microvolve.engine.view.traits import qualifies
from microvolve.engine.view.world import ALL_UNITS, HOLD, NOBODY, Unit
from microvolve.scenario.specs import TICK_FRAMES

FINE_MISSILE_SPEED = 8533
ENDS_A_HALLUCINATION = ANY_EFFECT & ~(STIM | MATRIX | ACID_SPORES)


@compiled
def _flight_frames(ability: Ability, distance: int) -> int:
    frames, fine_speed, fine_left = -1, 0, (distance - ability.missile_forward) * FINE
    while ability.fine_missile_acceleration and fine_left > 0:
        fine_speed = min(fine_speed + ability.fine_missile_acceleration, FINE_MISSILE_SPEED)
        frames, fine_left = frames + 1, fine_left - fine_speed
    return max(frames, 0)


@compiled
def _convert(game: Game, unit: Unit, side: int) -> None:
    """With all that it carries or has launched."""
    for other in members(game.world, owned_by(unit.side)):
        if other.alive and (other.id == unit.id or other.carrier == unit.id):
            change_figures(game, other, game.world.types[other.type].converted_form)
            change_owner(game, other, side)
            if other.status & CARRIED and not mind_of(other).inactive:
                give_order(game, other, HOLD, NOBODY, 0, 0)


@compiled
def _copy(game: Game, spell: Spell, ability: Ability, unit: Unit) -> None:
    for _ in range(ability.count):
        copy_id = bring_forth(game, spell.side, game.world.types[unit.type].usual, unit.x, unit.y, unit.heading)
        if copy_id != NOBODY:
            copy = game.world.units[copy_id]
            become_hallucination(game, copy)
            game.powers[copy_id].expiry_frame = game.world.frame + ability.duration if ability.duration else 0


@compiled
def _teleport(game: Game, spell: Spell, unit: Unit) -> None:
    caster = game.world.units[spell.caster]
    if caster.alive and move_to_free_spot(game, unit, caster.x, caster.y):
        interrupt(game, unit)


@compiled
def _bring_about(game: Game, spell: Spell, ability: Ability, unit: Unit) -> None:
    consequence = ability.consequence
    if consequence == Consequence.DRAIN:
        regenerate(game, unit)
        wound(game, unit, 0, mind_of(unit).fine_shields)
        set_energy(game, unit, 0)
    elif consequence == Consequence.FEEDBACK:
        harm(game, spell.caster, unit, game.powers[unit.id].fine_energy, PIERCING)
        set_energy(game, unit, 0)
    elif consequence == Consequence.KILL:
        mind_of(unit).killer = spell.caster
        regenerate(game, unit)
        wound(game, unit, mind_of(unit).fine_hp, mind_of(unit).fine_shields)
    elif consequence == Consequence.CONVERT:
        _convert(game, unit, spell.side)
    elif consequence == Consequence.CLEANSE:
        end_effects(game, unit, CURABLE)
    elif consequence == Consequence.TELEPORT:
        _teleport(game, spell, unit)
    elif consequence == Consequence.COPY:
        _copy(game, spell, ability, unit)


@compiled
def _dispels(ability: Ability) -> bool:
    consequence = ability.consequence
    probing = (
        consequence == Consequence.DRAIN or consequence == Consequence.CLEANSE or consequence == Consequence.CONVERT
    )
    return probing or ability.zone == Zone.PULSE or ability.effect & ENDS_A_HALLUCINATION != 0


@compiled
def _strike(game: Game, spell: Spell, ability: Ability, unit: Unit) -> None:
    if unit.status & HALLUCINATION and _dispels(ability):
        remove(game, unit)
        return
    if ability.damage:
        harm(game, spell.caster, unit, ability.damage * FINE, ability.damage_type)
    if ability.effect == PLAGUE:
        alert(game, spell.caster, unit)
    if ability.effect and unit.alive:
        afflict(game, unit, ability, spell.caster)
    if unit.alive:
        _bring_about(game, spell, ability, unit)
    if ability.energy_gain and game.world.units[spell.caster].alive:
        set_energy(
            game, game.world.units[spell.caster], game.powers[spell.caster].fine_energy + ability.energy_gain * FINE
        )


@compiled
def _is_caught(game: Game, spell: Spell, ability: Ability, unit: Unit) -> bool:
    spared = unit.id == spell.caster and not (
        ability.hurts_caster or ability.aim == Aim.SELF or ability.zone != Zone.NONE
    )
    if spared or unit.status & (STASIS | CARRIED) or not unit.alive:
        return False
    if ability.effect == ACID_SPORES and not unit.detected:
        return False
    return qualifies(game.world, spell.side, unit, ability.affects)


@compiled
def _touch(game: Game, spell: Spell, ability: Ability, unit: Unit) -> None:
    """A zone that pulses hurts a unit only once in each of its ticks, so two in one place do not add up."""
    powers, frame = game.powers[unit.id], game.world.frame
    if ability.zone == Zone.COVER:
        powers.covered_until = frame + 2
    elif ability.zone == Zone.DISARM:
        powers.webbed_until = frame + 2
    elif ability.zone == Zone.NONE or powers.pulsed_tick != (frame + powers.tick_phase) // TICK_FRAMES:
        if ability.zone == Zone.PULSE:
            powers.pulsed_tick = (frame + powers.tick_phase) // TICK_FRAMES
        _strike(game, spell, ability, unit)


@compiled
def _sweep_area(game: Game, spell: Spell, ability: Ability) -> None:
    """Those in the area are listed first, since what the spell does may move them or add to them."""
    world, caught = game.world, game.scratch.caught
    across, down = ability.radius, ability.half_height
    short = int(not ability.circular)  # a square leaves out its right and lower edges
    area = Box(spell.x - across, spell.y - down, spell.x + across - short, spell.y + down - short)
    empty(world, caught)
    for unit in near(world, ALL_UNITS, area):
        if not ability.circular or gap_to_point(unit, spell.x, spell.y) <= ability.radius:
            include(caught, unit.id)
    for unit in units_in(world, caught):
        if _is_caught(game, spell, ability, unit):
            _touch(game, spell, ability, unit)


@compiled
def _land(game: Game, spell: Spell, ability: Ability) -> None:
    if ability.radius:
        _sweep_area(game, spell, ability)
    elif spell.target != NOBODY and _is_caught(game, spell, ability, game.world.units[spell.target]):
        _strike(game, spell, ability, game.world.units[spell.target])
    elif ability.aim != Aim.POINT:
        return
    for _ in range(ability.count if ability.spawns != NOBODY else 0):
        bring_forth(game, spell.side, ability.spawns, spell.x, spell.y, DOWN)


@compiled
def _leave_caster(game: Game, spell: Spell, ability: Ability) -> bool:
    """Return False if the caster can no longer let it go."""
    caster = game.world.units[spell.caster]
    flight = _flight_frames(ability, length(spell.x - caster.x, spell.y - caster.y))
    spell.released, spell.land_frame = True, game.world.frame + ability.delay + flight
    spell.from_x, spell.from_y = caster.x, caster.y
    return caster.alive and not caster.status & DISABLED


@compiled
def _acts_at(zone: Ability, age: int) -> bool:
    if zone.zone == Zone.PULSE:
        return age > 0 and age % zone.pulse == 0
    return zone.zone != Zone.DETECT


@compiled
def _advance(game: Game, spell: Spell) -> bool:
    """Play one frame of a spell. Return whether it goes on."""
    world = game.world
    ability = world.abilities[spell.ability]
    if spell.target != NOBODY and not spell.landed and world.units[spell.target].alive:
        spell.x, spell.y = world.units[spell.target].x, world.units[spell.target].y
    if not spell.released and world.frame >= spell.land_frame and not _leave_caster(game, spell, ability):
        return False
    age = world.frame - spell.land_frame
    if age < 0:
        return True
    spell.landed = True
    if ability.zone == Zone.NONE:
        _land(game, spell, ability)
    elif _acts_at(ability, age):
        _sweep_area(game, spell, ability)
    return age + 1 < ability.lasts


@not_inlined
def advance_spells(game: Game, first: int) -> None:
    state, number = game.state, first
    while number < state.spell_count:
        if _advance(game, game.world.spells[number]):
            number += 1
        else:
            state.spell_count -= 1
            game.world.spells[number] = game.world.spells[state.spell_count]
    game.world.spell_count = state.spell_count
